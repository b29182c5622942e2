//! What requests are granted, and which are refused.

use headroom::config::DOMINANT_CALCULATOR;
use headroom::workload::spark::key;
use serde_json::{Value, json};

use super::{Trial, app, trial};

const MINIMUM_MB: &str = "yarn.scheduler.minimum-allocation-mb";
const MAXIMUM_MB: &str = "yarn.scheduler.maximum-allocation-mb";
const MAXIMUM_VCORES: &str = "yarn.scheduler.maximum-allocation-vcores";
const CALCULATOR: &str = "yarn.scheduler.capacity.resource-calculator";

fn nodes(memory_mb: u32, vcores: u32) -> Value {
    json!([{ "name": "worker", "count": 1, "memory_mb": memory_mb, "vcores": vcores }])
}

fn ask(groups: Value, properties: Value, memory_mb: u32, vcores: u32) -> Trial {
    let stage = json!({ "count": 20, "memory_mb": memory_mb, "vcores": vcores, "duration_s": 1000 });
    trial(
        json!({ "duration_s": 60, "properties": properties, "node_groups": groups, "apps": [app("job", stage, json!({}))] }),
    )
}

/// The memory and vcores of the first task, unless the request fails the app.
fn granted(properties: Value, memory_mb: u32, vcores: u32) -> Option<String> {
    let trial = ask(nodes(32_768, 16), properties, memory_mb, vcores);
    trial.times("failed", "job").is_empty().then(|| trial.lines("allocated", "job")[1][4..].join(" "))
}

#[test]
fn a_request_above_the_maximum_is_refused_under_both_calculators() {
    for mut properties in [json!({}), json!({ CALCULATOR: DOMINANT_CALCULATOR })] {
        (properties[MAXIMUM_MB], properties[MAXIMUM_VCORES]) = (json!(8192), json!(4));
        assert_eq!([granted(properties.clone(), 8193, 1), granted(properties, 1024, 5)], [None, None]);
    }
    let of_queue = json!({ "yarn.scheduler.capacity.root.default.maximum-allocation-mb": 4096 });
    assert_eq!(
        [granted(of_queue.clone(), 4096, 1), granted(of_queue, 4097, 1)],
        [Some("4096 1".to_owned()), None]
    );
}

#[test]
fn the_largest_live_node_lowers_the_maximum() {
    let fails = |node_mb| {
        !ask(nodes(node_mb, 4), json!({ MAXIMUM_MB: 30_720 }), 20_480, 1).times("failed", "job").is_empty()
    };
    assert_eq!([fails(14_336), fails(30_720)], [true, false]);
}

#[test]
fn a_request_is_rounded_up_and_only_that_rounding_is_capped() {
    let two_vcores = "yarn.scheduler.minimum-allocation-vcores";
    assert_eq!(granted(json!({ two_vcores: 2 }), 1408, 3).unwrap(), "2048 1");
    assert_eq!(
        granted(json!({ two_vcores: 2, CALCULATOR: DOMINANT_CALCULATOR }), 1408, 3).unwrap(),
        "2048 4"
    );
    assert_eq!(granted(json!({ MAXIMUM_MB: 8000 }), 7500, 1).unwrap(), "8000 1");
    assert_eq!(
        [1023, 1568].map(|mb| granted(json!({ MINIMUM_MB: 128 }), mb, 1).unwrap()),
        ["1024 1", "1664 1"]
    );
}

#[test]
fn a_minimum_or_a_queues_maximum_above_the_clusters_does_not_load() {
    for key in [MINIMUM_MB, "yarn.scheduler.capacity.root.default.maximum-allocation-mb"] {
        let scenario = super::scenario(json!({ "properties": { MAXIMUM_MB: 8192, key: 9216 } }));
        assert!(headroom::sim::decisions(&scenario).unwrap().ends_with("0,refused,,,,\n"));
    }
}

#[test]
fn a_node_below_the_minimum_never_joins_and_the_default_calculator_ignores_vcores() {
    assert!(!ask(nodes(512, 4), json!({}), 1024, 1).run.nodes[0].live.at(60));
    assert_eq!(ask(nodes(14_336, 4), json!({}), 1024, 4).times("allocated", "job").len(), 14);
}

#[test]
fn a_master_waits_if_it_would_pass_the_limit() {
    let stage = json!({ "count": 1, "memory_mb": 512, "duration_s": 100 });
    let job = |name, memory_mb| app(name, stage.clone(), json!({ "am": { "memory_mb": memory_mb } }));
    let properties = json!({ MINIMUM_MB: 512, "yarn.scheduler.capacity.maximum-am-resource-percent": 0.25 });
    let apps = [job("first", 1536), job("second", 2048)];
    let trial = trial(json!({ "properties": properties, "node_groups": nodes(12_288, 4), "apps": apps }));
    assert!(trial.times("allocated", "second")[0] > trial.times("completed", "first")[0]);
}

#[test]
fn sparks_containers_are_rounded_to_the_step_and_packed() {
    let spark = |properties: Value| {
        let groups = json!([{ "name": "edge", "count": 1, "memory_mb": 8192 }, { "name": "worker", "count": 1, "memory_mb": 57_344 }]);
        let job = json!({ "name": "job", "user": "analyst", "spark": { "properties": properties, "session_s": 30 } });
        trial(
            json!({ "duration_s": 40, "properties": { MINIMUM_MB: 32 }, "node_groups": groups, "apps": [job] }),
        )
    };
    let driver = |heap| {
        spark(json!({ key::DEPLOY_MODE: "cluster", key::DRIVER_MEMORY: heap })).lines("allocated", "job")[0]
            [4]
        .to_owned()
    };
    assert_eq!(["6144m", "4096m"].map(driver), ["6784", "4512"]);
    let executors = |heap| {
        let properties = json!({ key::EXECUTOR_MEMORY: heap, "spark.executor.memoryOverheadFactor": 0.1875, key::INSTANCES: 9 });
        spark(properties).times("allocated", "job").len() - 1
    };
    assert_eq!(["16384m", "12288m", "16088m", "16089m"].map(executors), [2, 3, 3, 2]);
}
