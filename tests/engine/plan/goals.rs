use headroom::analysis::plan::{self, GoalResult, questions};
use headroom::sim;
use serde_json::{Value, json};

use super::{app, document, one_wave, read};

fn results(document: &Value) -> Vec<GoalResult> {
    let scenario = read(document);
    plan::judge(&scenario, &sim::run(&scenario).unwrap())
}

fn values(document: &Value) -> Vec<(Option<f64>, bool)> {
    results(document).iter().map(|result| (result.value, result.is_met)).collect()
}

#[test]
fn a_deadline_is_met_to_the_second() {
    // One container a heartbeat: the first task starts at 1 s, and the seventh in its place at 201 s.
    let goals = json!([{ "app": "nightly", "done_by_s": 301 }, { "app": "nightly", "done_by_s": 300 }, { "wait_s": 1 }]);
    let expected = [(Some(301.0), true), (Some(301.0), false), (Some(1.0), true)];
    assert_eq!(values(&document(json!({ "goals": goals }))), expected);
}

#[test]
fn a_percentile_is_the_nearest_rank() {
    let goal = |percentile| json!({ "queue": "etl", "run_s": 25, "percentile": percentile });
    let mut document = document(json!({ "goals": [goal(50), goal(51), goal(100)] }));
    let apps = [10, 20, 30, 40].map(|duration_s| {
        let mut app = app("job", 1, duration_s);
        app["submit_s"] = json!(duration_s * 10);
        app
    });
    document["apps"] = json!(apps);
    assert_eq!(values(&document), [(Some(21.0), true), (Some(31.0), false), (Some(41.0), false)]);
}

#[test]
fn a_run_goes_on_for_as_long_as_its_goals_need() {
    // The app ends at 301 s.
    for (goal, expected) in [
        (json!({ "done_by_s": 9000 }), (Some(301.0), true)),
        (json!({ "run_s": 9000 }), (Some(301.0), true)),
        (json!({ "done_by_s": 250 }), (None, false)),
        (json!({ "app": "other", "done_by_s": 9000 }), (None, false)),
        (json!({ "queue": "none", "no_failures": true }), (None, false)),
    ] {
        let mut document = document(json!({ "goals": [goal] }));
        document["duration_s"] = json!(200);
        assert_eq!(values(&document), [expected], "{goal}");
    }
}

#[test]
fn an_app_that_is_still_going_at_the_end_counts_and_a_later_one_does_not() {
    let met = |submit_s| {
        let mut document = document(json!({ "goals": [{ "run_s": 150 }] }));
        document["apps"] = json!([app("quick", 1, 10), app("slow", 1, 200), app("last", 1, 100)]);
        (document["apps"][1]["submit_s"], document["apps"][2]["submit_s"]) = (json!(submit_s), json!(590));
        values(&document)[0].1
    };
    assert_eq!([met(599), met(601)], [false, true]);
}

#[test]
fn a_budget_is_not_met_by_nodes_without_a_price() {
    let mut document = document(json!({ "goals": [{ "budget_per_month": 1 }] }));
    document["node_groups"][0]["price_per_hour"] = Value::Null;
    assert_eq!(values(&document), [(None, false)]);
    document["plan"]["owned"] = json!({ "worker": 1 });
    assert_eq!(values(&document), [(Some(0.0), true)]);
}

#[test]
fn a_rejected_app_is_a_failure_of_the_queue_that_it_named() {
    let mut document = document(json!({ "goals": [{ "queue": "etl", "no_failures": true }] }));
    document["apps"][0]["am"]["memory_mb"] = json!(5000);
    assert_eq!(values(&document), [(Some(1.0), false)]);
    assert!(results(&document)[0].cause.contains("nightly is rejected"));
}

#[test]
fn a_deadlock_is_a_failure() {
    let mut document = document(json!({ "goals": [{ "no_failures": true }] }));
    document["properties"]["yarn.scheduler.capacity.maximum-am-resource-percent"] = json!("1");
    document["apps"][0]["am"]["memory_mb"] = json!(4096);
    assert!(results(&document)[0].cause.contains("deadlocked"));
}

#[test]
fn lost_work_is_a_share_of_all_that_was_used() {
    let mut document = document(json!({ "goals": [{ "lost_work_percent": 10 }] }));
    document["apps"] = json!([app("nightly", 1, 100)]);
    let group =
        |name, leave_s: Value| json!({ "name": name, "count": 1, "memory_mb": 1024, "leave_s": leave_s });
    document["node_groups"] =
        json!([group("master", Value::Null), group("lost", json!(51)), group("spare", Value::Null)]);
    // The task runs from 1 s to 51 s and from 52 s to 152 s, and its ApplicationMaster from 0 s to 153 s.
    let value = results(&document)[0].value.unwrap();
    assert!((value - 100.0 * 50.0 / (50.0 + 100.0 + 153.0)).abs() < 1e-9, "{value}");
}

#[test]
fn a_guarantee_is_restored_when_the_borrowers_tasks_end() {
    let mut document = document(json!({ "goals": [{ "queue": "late", "guarantee_within_s": 30 }] }));
    let queues = [
        ("queues", "etl,late"),
        ("etl.capacity", "75"),
        ("late.capacity", "25"),
        ("etl.user-limit-factor", "2"),
    ];
    for (key, value) in queues {
        document["properties"][format!("yarn.scheduler.capacity.root.{key}")] = json!(value);
    }
    let mut late = app("late", 0, 0);
    (late["queue"], late["submit_s"]) = (json!("late"), json!(41));
    document["apps"] = json!([app("nightly", 3, 100), late]);
    assert_eq!(values(&document), [(Some(60.0), false)]);
}

#[test]
fn load_may_grow_until_it_needs_a_second_wave() {
    let mut document = one_wave(json!({}));
    document["node_groups"][0]["count"] = json!(3);
    let assessments: Vec<_> = questions::growth(&read(&document))
        .into_iter()
        .map(|case| plan::assess(case.scenario, false))
        .collect();
    // Eleven tasks fit beside the ApplicationMaster: 7 × 1.5 rounds up to 11, and 7 × 1.75 to 13.
    let held = assessments.iter().take_while(|assessment| assessment.is_met).count();
    assert_eq!(questions::growth(&read(&document))[held - 1].label, "+50%");
}

#[test]
fn executors_strand_what_rounding_adds_and_what_is_left_on_a_node() {
    let mut document = document(json!({}));
    document["node_groups"][0]["memory_mb"] = json!(14336);
    let spark = json!({ "properties": { "spark.executor.memory": "4g", "spark.executor.cores": "2", "spark.executor.instances": "3" }, "stages": [] });
    document["apps"] = json!([{ "name": "job", "user": "etl", "queue": "etl", "spark": spark }]);
    let cases = questions::executors(&read(&document));
    // 2,432 MB are granted 3,072, four to a node; 4,505 MB are granted 5,120, two to a node.
    let stranded = [0, 1].map(|case| questions::stranded_by_executors(&cases[case].scenario));
    assert_eq!(stranded, [Some(1.0 - 4.0 * 2432.0 / 14336.0), Some(1.0 - 2.0 * 4505.0 / 14336.0)]);
    assert_eq!(cases[0].scenario.apps[0].spark.as_ref().unwrap().properties["spark.executor.instances"], "6");
}

#[test]
fn each_fault_of_a_plan_is_named_at_its_field() {
    let faults = [
        (json!({ "goals": [] }), "plan.goals: "),
        (json!({ "goals": [{ "app": "nightly" }] }), "plan.goals[0]: give exactly one"),
        (
            json!({ "goals": [{ "app": "nighty", "done_by_s": 5 }] }),
            "plan.goals[0].app: no app is named `nighty`",
        ),
        (json!({ "counts": { "workers": [0, 1] } }), "plan.counts: no group is named `workers`"),
        (json!({ "counts": { "worker": [2, 1] } }), "plan.counts: the first number"),
        (json!({ "counts": { "worker": [0, 4_000_000_000u32] } }), "over the limit of 20,000"),
        (json!({ "instance_types": { "worker": ["m4.huge"] } }), "the catalogue has no `m4.huge`"),
        (json!({ "spot_shares": { "worker": [0.5] } }), "has no `spot`"),
        (json!({ "growth": { "etl": 0 } }), "plan.growth: a growth factor"),
    ];
    for (over, expected) in faults {
        let problems = plan::problems(&read(&one_wave(over)));
        assert!(
            problems.iter().any(|problem| problem.to_string().contains(expected)),
            "{expected}: {problems:?}"
        );
    }
}
