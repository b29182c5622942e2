//! Asynchronous scheduling, multi-node placement and heartbeats of under a second.

use std::sync::Arc;

use headroom::analysis::upgrade::Upgrade;
use headroom::config::{self, MULTI_NODE_KEY, PREFIX, java};
use headroom::editing::Inherited;
use headroom::platform::{Switch, Version};
use headroom::scenario::{Place, Scenario, Severity};
use headroom::scheduler::view::Reason;
use headroom::sim::{self, Recorder, Simulation, Wait};
use serde_json::{Value, json};

use crate::generated;

/// One app that asks for 20 long tasks on two nodes, each with room for 16, and these other fields.
fn scenario(fields: &Value) -> Scenario {
    let mut document = json!({
        "version": 1, "duration_s": 30,
        "node_groups": [{"name": "worker", "count": 2, "memory_mb": 16_384, "vcores": 16}],
        "apps": [{
            "name": "job", "user": "ann", "am": {"memory_mb": 1024},
            "stages": [{"count": 20, "memory_mb": 1024, "duration_s": 100}],
        }],
    });
    fields.as_object().unwrap().iter().for_each(|(field, value)| document[field] = value.clone());
    document["properties"][[PREFIX, "root.queues"].concat()] = json!("default");
    document["properties"][[PREFIX, "root.default.capacity"].concat()] = json!("100");
    serde_json::from_value(document).unwrap()
}

fn granted_in_first_second(scenario: &Scenario) -> usize {
    sim::decisions(scenario).unwrap().lines().filter(|line| line.starts_with("1,allocated")).count()
}

generated::tests_of_releases! {
    prefix: "fast-", least_cases: 15,
    generated_scenarios_give_the_logs_of_2_10: "2.10.2",
    generated_scenarios_give_the_logs_of_3_1: "3.1.1",
    generated_scenarios_give_the_logs_of_3_2: "3.2.4",
    generated_scenarios_give_the_logs_of_3_3: "3.3.6",
    generated_scenarios_give_the_logs_of_3_4: "3.4.2",
    generated_scenarios_give_the_logs_of_3_5: "3.5.0",
}

#[test]
fn a_version_and_a_platform_schedule_as_their_defaults_say() {
    // Each of two nodes gives one container a heartbeat, and 100 passes or more give all.
    for (fields, granted) in [
        (json!({}), 2),
        (json!({"platform": "emr-6.15.0"}), 2 * 4),
        (json!({"hadoop_version": "3.5"}), 20),
        (json!({"platform": "hdp-3.1"}), 20),
    ] {
        assert_eq!(granted_in_first_second(&scenario(&fields)), granted, "{fields}");
    }
}

#[test]
fn a_heartbeat_interval_of_0_is_refused_up_to_3_1_and_then_runs_as_the_default_with_a_warning() {
    let properties = json!({"yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": "0"});
    let [old, new] =
        ["3.1", "3.2"].map(|version| scenario(&json!({"hadoop_version": version, "properties": properties})));
    assert!(config::check(&old).problems.iter().any(|problem| problem.stops_run()));
    let severities: Vec<_> = config::check(&new).problems.iter().map(|problem| problem.severity).collect();
    assert_eq!(severities, [Severity::Warning]);
    assert_eq!(granted_in_first_second(&new), 2);
}

#[test]
fn a_form_shows_that_3_5_schedules_asynchronously() {
    let place = Place::Property([PREFIX, "schedule-asynchronously.enable"].concat());
    let inherited = |version| Inherited::at(&scenario(&json!({"hadoop_version": version})), &place);
    assert_eq!(inherited("3.5").unwrap().value, "true");
    assert!(inherited("3.4").is_none());
}

#[test]
fn an_upgrade_to_3_5_names_asynchronous_scheduling() {
    let [from, to] = ["3.4", "3.5"].map(|version| Version::parse(version).unwrap());
    let mut upgrade = Upgrade::new(&scenario(&json!({})), from, to).unwrap();
    while !upgrade.step() {}
    let named: Vec<_> = upgrade.causes().iter().map(|cause| cause.switch).collect();
    assert_eq!(named, [Some(Switch::AsynchronousByDefault)]);
}

#[test]
fn multi_node_placement_without_a_sorting_policy_is_named_as_what_holds_an_app() {
    let scenario = scenario(&json!({"properties": {MULTI_NODE_KEY: "true"}}));
    let mut simulation = Simulation::new(Arc::new(scenario)).unwrap();
    let mut recorder = Recorder::new(&simulation);
    simulation.run_to_end(&mut recorder);
    let scheduler = simulation.scheduler();
    let mut free_mb: Vec<_> = scheduler.nodes().iter().map(|node| node.free.memory_mb()).collect();
    free_mb.sort_unstable();
    assert_eq!(free_mb, [0, 16_384]);
    let (app, _) = scheduler.apps().next().unwrap();
    assert!(matches!(scheduler.why(app), Some(Reason::MultiNode { .. })));
    assert_eq!(recorder.finish().apps[0].waits.points.last().unwrap().1, Some(Wait::Reservation));
}

#[test]
fn skipping_draws_leaves_the_random_numbers_as_drawing_them_does() {
    for draws in [0, 1, 200, 12_345] {
        let (mut drawn, mut skipped) = (java::Random::default(), java::Random::default());
        (0..draws).for_each(|_| _ = drawn.below(7));
        skipped.skip(draws);
        assert_eq!(skipped.below(1_000_003), drawn.below(1_000_003));
    }
}
