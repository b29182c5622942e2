//! What findings and fixes call things, and which fixes are worth showing.

use headroom::analysis::accuracy::Accuracy;
use headroom::analysis::fixes::Fix;
use headroom::analysis::target::Target;
use headroom::formats::import::{self, Choices, Input};
use headroom::scenario::Scenario;
use headroom::sim;
use serde_json::{Value, json};

use super::{explain, found, search, why};

/// `early` fills 18 GB with containers of 2 GB for 300 s. A round may preempt a tenth of that, which is less than
/// one container, so `late` cannot start until second 300.
fn blocked(change: impl FnOnce(&mut Value)) -> Scenario {
    let app = |name: &str, queue: &str, submit_s: u32, count: u32, duration_s: u32| {
        json!({
            "name": name, "user": name, "queue": queue, "submit_s": submit_s, "am": {"memory_mb": 2048},
            "stages": [{"count": count, "memory_mb": 2048, "duration_s": duration_s}],
        })
    };
    let mut scenario = json!({
        "version": 1,
        "duration_s": 900,
        "properties": {
            "yarn.resourcemanager.scheduler.monitor.enable": "true",
            "yarn.scheduler.capacity.root.queues": "batch,adhoc",
            "yarn.scheduler.capacity.root.batch.capacity": "50",
            "yarn.scheduler.capacity.root.batch.user-limit-factor": "2",
            "yarn.scheduler.capacity.root.adhoc.capacity": "50",
        },
        "node_groups": [{"name": "worker", "count": 3, "memory_mb": 6144}],
        "apps": [app("early", "batch", 0, 8, 300), app("late", "adhoc", 20, 1, 30)],
    });
    change(&mut scenario);
    Scenario::from_json(scenario.to_string().as_bytes()).unwrap()
}

fn fixes(scenario: &Scenario) -> Vec<Fix> {
    search(scenario, Target::for_app("late", 100)).fixes
}

#[test]
fn a_second_setting_that_adds_nothing_is_not_offered() {
    let fixes = fixes(&blocked(|_| {}));
    assert!(fixes[0].title.contains("total_preemption_per_round"), "{fixes:#?}");
    for (small, large) in fixes.iter().flat_map(|small| fixes.iter().map(move |large| (small, large))) {
        let is_part = small.edits.iter().all(|(name, value)| large.edits.get(name) == Some(value));
        assert!(small == large || !is_part || small.gain != large.gain, "{large:#?}");
    }
}

/// One user gets 12 GB of `a`, so 20 tasks take two waves. More capacity still leaves two, and slows `b`.
#[test]
fn a_change_that_gains_a_moment_at_a_high_cost_is_not_offered() {
    let app = |queue: &str, submit_s: u32, count: u32| {
        json!({
            "name": queue, "user": queue, "queue": queue, "submit_s": submit_s, "am": {"memory_mb": 1024},
            "stages": [{"count": count, "memory_mb": 1024, "duration_s": 20}],
        })
    };
    let scenario = blocked(|scenario| {
        scenario["properties"] = json!({
            "yarn.scheduler.capacity.root.queues": "a,b",
            "yarn.scheduler.capacity.root.a.capacity": "50",
            "yarn.scheduler.capacity.root.a.user-limit-factor": "0.7",
            "yarn.scheduler.capacity.root.b.capacity": "50",
        });
        scenario["node_groups"] = json!([{"name": "worker", "count": 4, "memory_mb": 8192, "vcores": 8}]);
        scenario["apps"] = json!([app("a", 0, 20), app("b", 30, 30)]);
    });
    let fixes = search(&scenario, Target::for_app("a", 10)).fixes;
    assert!(
        !fixes.is_empty() && fixes.iter().all(|fix| fix.title.contains("user-limit-factor")),
        "{fixes:#?}"
    );
}

#[test]
fn with_a_calendar_a_gain_is_a_length_of_time() {
    let fixes = fixes(&blocked(|scenario| scenario["calendar"] = json!({"start": "2026-06-01"})));
    let Fix { gain, cost, .. } = &fixes[0];
    assert!(gain.contains(" sooner") && cost.contains(" later") && !gain.contains("Jun"), "{gain} {cost}");
}

#[test]
fn the_containers_of_a_replayed_spark_app_are_executors() {
    let scenario = blocked(|scenario| {
        scenario["apps"][1]["observed"] = json!({"memory_mb_s": 122_880, "framework": "spark"});
        scenario["apps"][1]["queue"] = json!("batch");
        scenario["properties"]["yarn.scheduler.capacity.maximum-am-resource-percent"] = json!("1");
    });
    let headlines: Vec<_> = found(&scenario).findings.into_iter().map(|finding| finding.headline).collect();
    assert!(headlines.iter().any(|headline| headline.contains("first executor")), "{headlines:?}");
}

#[test]
fn findings_say_that_the_nodes_are_assumed_until_they_are_given() {
    let bytes = "yarn.scheduler.capacity.root.queues=a\nyarn.scheduler.capacity.root.a.capacity=100\n".into();
    let files = import::read(&[Input { name: "settings.txt".to_owned(), bytes }]);
    let mut scenario = import::assemble(&files, &Choices::suggested(&files, None), None).scenario;
    let summary = |scenario: &Scenario| Accuracy::of(scenario, Some(&sim::run(scenario).unwrap())).summary;
    assert!(summary(&scenario).contains("The nodes are assumed"));
    scenario.node_groups[0].count += 1;
    assert!(!summary(&scenario).contains("nodes"));
}

#[test]
fn the_keys_of_a_round_stay_whatever_its_headings_are() {
    let round = why("preemption-for-blocked-app-fixed", &["--preemption", "--at", "45"]);
    let keys = |table: &str| {
        let mut keys: Vec<_> = round[table][0].as_object().unwrap().keys().cloned().collect();
        keys.sort();
        keys.join(" ")
    };
    assert_eq!(keys("queues"), "asked_for counted_as_pending guarantee ideal_share queue to_give_up used");
    assert_eq!(keys("containers"), "app because fate for marked node queue size");
}

/// Hadoop 2.10 rounds a quarter of 21 GB up to 6 GB, before it applies the factor.
#[test]
fn a_user_limit_is_explained_with_the_guarantee_that_decided_it() {
    let scenario = blocked(|scenario| {
        scenario["hadoop_version"] = json!("2.10.2");
        scenario["node_groups"][0]["memory_mb"] = json!(7168);
        scenario["properties"]["yarn.scheduler.capacity.root.batch.capacity"] = json!("25");
        scenario["properties"]["yarn.scheduler.capacity.root.adhoc.capacity"] = json!("75");
    });
    let steps = explain(&scenario, "early", 15).steps;
    assert_eq!(steps[0], "Limit: user-limit-factor 2 × the guarantee of 6 GB, rounded up = 12 GB.");
}
