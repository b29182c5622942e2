use headroom::analysis::plan::lateness::{Lateness, explain};
use headroom::config::fair::{FAIR_SCHEDULER, SCHEDULER_KEY};
use headroom::scenario::Scenario;
use headroom::sim::{self, Wait};
use serde_json::{Value, json};

use super::{DAY_S, HOUR_S, goals, headroom, job, scenario, with};

fn late(scenario: &Scenario, name: &str) -> Lateness {
    let late = explain(scenario, &sim::run(scenario).unwrap(), name).unwrap();
    for step in late.path.iter().chain([&late.split]) {
        let sum_s = step.upstream_s + step.delay_s + step.all_yarn_s() + step.slowed_s + step.own_s;
        assert_eq!(sum_s, step.end_s - step.due_s, "{step:?}");
    }
    late
}

fn names(late: &Lateness) -> Vec<&str> {
    late.path.iter().map(|step| step.app.as_str()).collect()
}

/// One app runs at a time, and a long one is there first.
fn night() -> Scenario {
    let apps = json!([
        job("other", "@daily", 3 * HOUR_S, &[]),
        job("quick", "30 0 * * *", 60, &[]),
        job("load", "0 1 * * *", 2 * HOUR_S, &[]),
        job("report", "0 2 * * *", HOUR_S, &["quick", "load"]),
    ]);
    let over = with(goals(json!([{ "app": "report", "deadline": "06:00" }])), json!({ "duration_s": DAY_S }));
    let mut scenario = scenario(apps, over);
    scenario
        .properties
        .insert("yarn.scheduler.capacity.maximum-am-resource-percent".to_owned(), "0.01".to_owned());
    scenario
}

#[test]
fn the_time_is_split_along_the_critical_path() {
    let late = late(&night(), "report");
    assert_eq!(names(&late), ["load-1", "report-1"]);
    let near =
        |time_s: u32, expected_s: u32| assert!(time_s.abs_diff(expected_s) <= 5, "{time_s} for {expected_s}");
    assert_eq!(
        (late.path[0].own_s, late.path[0].yarn_s[0].0, late.split.own_s),
        (2 * HOUR_S, Wait::AmLimit, HOUR_S)
    );
    near(late.path[0].all_yarn_s(), 2 * HOUR_S + 60);
    near(late.split.upstream_s, 3 * HOUR_S + 60);
    assert_eq!((late.deadline_s, late.earliest_end_s), (Some(6 * HOUR_S), 4 * HOUR_S));
    assert!(late.headline().contains("after its deadline") && !late.verdict().contains("cannot"));
}

#[test]
fn lacking_a_few_containers_costs_only_the_time_that_it_adds() {
    // 31 of the 32 tasks fit, so the job takes two waves where one would do.
    let stages = json!({ "stages": [{ "count": 32, "memory_mb": 1024, "duration_s": 1000 }] });
    let wide = late(&scenario(json!([with(job("wide", "", 9, &[]), stages)]), json!({})), "wide").split;
    assert!((1001..1004).contains(&wide.own_s) && (995..1005).contains(&wide.all_yarn_s()), "{wide:?}");
    // 35 of 36 executors fit. The last is lacked all the time, and 360 tasks take 11 waves for 10.
    let properties = json!({ "spark.executor.instances": 36, "spark.executor.memory": "600m" });
    let spark = json!({ "name": "a", "user": "u", "spark": { "properties": properties, "stages": [{ "count": 360, "duration_s": 100 }] } });
    let groups = json!({ "node_groups": [{ "name": "worker", "count": 9, "memory_mb": 4096, "vcores": 8 }] });
    let split = late(&scenario(json!([spark]), groups), "a").split;
    assert!((95..110).contains(&split.all_yarn_s()) && (1005..1020).contains(&split.own_s), "{split:?}");
}

#[test]
fn a_chain_that_is_too_long_by_itself_is_not_blamed_on_yarn() {
    let child = with(job("child", "", 4 * HOUR_S, &[]), json!({ "launched_by": "launcher" }));
    let apps = json!([
        job("launcher", "0 1 * * *", 60, &[]),
        child,
        job("last", "0 1 * * *", 2 * HOUR_S, &["launcher"])
    ]);
    let late = late(&scenario(apps, goals(json!([{ "app": "last", "deadline": "06:00" }]))), "last-2");
    assert_eq!(names(&late), ["launcher-2", "child-2", "last-2"]);
    assert!(late.verdict().contains("more nodes alone cannot meet"), "{}", late.verdict());
}

#[test]
fn a_run_that_is_still_held_names_what_holds_it() {
    let apps =
        json!([job("endless", "@monthly", 9 * DAY_S, &[]), job("next", "0 1 * * *", 60, &["endless"])]);
    let late = late(&scenario(apps, json!({})), "next-2");
    assert_eq!((names(&late), late.split.upstream_s), (vec!["endless-1", "next-2"], 23 * HOUR_S));
}

#[test]
fn why_prints_the_late_runs() {
    let answer: Value = serde_json::from_str(&headroom("why", &night(), &["--late", "--json"]).1).unwrap();
    let late = &answer["late"][0];
    assert_eq!((&late["app"], &late["own_s"]), (&json!("report-1"), &json!(HOUR_S)));
    assert!(late["critical_path"][0]["yarn_s"]["master_limit"].as_u64() > Some(7200), "{late}");
    let (status, text) = headroom("why", &night(), &["--late", "report"]);
    assert!(status == 0 && text.contains("Waiting for upstream jobs") && text.contains("AM limit"), "{text}");
    assert_eq!(headroom("why", &night(), &["--late", "nobody"]).0, 1);
}

#[test]
fn under_the_fair_scheduler_a_maximum_is_blamed_for_the_second_wave() {
    // The queue holds the ApplicationMaster and four of the eight tasks. Only this scheduler takes a minimum of 0.
    let stages = json!({ "queue": "etl", "stages": [{ "count": 8, "memory_mb": 1024, "duration_s": 1000 }] });
    let fair = json!({
        "properties": { SCHEDULER_KEY: FAIR_SCHEDULER, "yarn.scheduler.minimum-allocation-mb": "0" },
        "fair_scheduler_xml": r#"<allocations><queue name="etl"><maxResources>5120 mb, 8 vcores</maxResources></queue></allocations>"#,
    });
    let split = late(&scenario(json!([with(job("wide", "", 9, &[]), stages)]), fair), "wide").split;
    assert!((1001..1010).contains(&split.own_s) && (990..1010).contains(&split.all_yarn_s()), "{split:?}");
}
