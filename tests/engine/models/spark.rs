//! Spark apps. In client mode the ApplicationMaster is granted 1,024 MB and an executor 2,048 MB.

use headroom::nodes::key::{MEMORY_CGROUPS, VIRTUAL_CHECK};
use headroom::workload::spark::key;
use serde_json::{Value, json};

use super::{Trial, trial};

fn spark_on(mut over: Value, spark: Value) -> Trial {
    over["apps"] = json!([{ "name": "job", "user": "analyst", "spark": spark }]);
    trial(over)
}

fn nodes(count: u32, memory_mb: u32) -> Value {
    json!({ "node_groups": [{ "name": "worker", "count": count, "memory_mb": memory_mb, "vcores": 16 }] })
}

fn spark(spark: Value) -> Trial {
    spark_on(nodes(30, 16384), spark)
}

fn executors(trial: &Trial, at_s: u32) -> i64 {
    (trial.held_mb(at_s) - 1024) / 2048
}

#[test]
fn tasks_run_in_the_slots_of_executors_that_stay() {
    let stages = json!([{ "count": 20, "duration_s": 10 }, { "count": 8, "duration_s": 5 }]);
    let trial = spark(json!({ "properties": { key::EXECUTOR_CORES: 4 }, "stages": stages }));
    assert_eq!(trial.times("allocated", "job"), [0, 1, 1]);
    assert_eq!(trial.times("completed", "job"), [1 + 3 * 10 + 5]);
    assert!(trial.run.kills.is_empty());
}

#[test]
fn a_node_of_14_gb_holds_two_or_three_executors_of_4_gb() {
    let held_mb = |step_mb: u32| {
        let mut over = nodes(1, 14336 + 1024);
        over["properties"] = json!({ "yarn.scheduler.minimum-allocation-mb": step_mb });
        let properties = json!({ key::EXECUTOR_MEMORY: "4g", key::INSTANCES: 9 });
        spark_on(over, json!({ "properties": properties, "session_s": 100 })).held_mb(50) - 1024
    };
    assert_eq!([held_mb(1024), held_mb(512)], [2 * 5120, 3 * 4608]);
}

#[test]
fn a_larger_heap_survives_but_halves_the_executors() {
    let with = |heap| {
        let mut over = nodes(6, 21_299);
        over["properties"] = json!({ "yarn.scheduler.minimum-allocation-mb": 32, VIRTUAL_CHECK: false });
        over["node_groups"]
            .as_array_mut()
            .unwrap()
            .insert(0, json!({ "name": "edge", "count": 1, "memory_mb": 896 }));
        let properties = json!({ key::EXECUTOR_MEMORY: heap, key::INSTANCES: 12 });
        spark_on(
            over,
            json!({ "properties": properties, "uses": { "memory_mb": 10_854 }, "stages": [{ "count": 12, "duration_s": 100 }] }),
        )
    };
    let (small, large) = (with("9309m"), with("15360m"));
    assert_eq!(small.held_mb(4), 896 + 12 * 10_240);
    assert!(
        small.cause().contains("failed 4 times (spark.task.maxFailures), the last time with exit code -104"),
        "{}",
        small.cause()
    );
    assert_eq!((large.held_mb(50), large.run.kills.len()), (896 + 6 * 16_896, 0));
    // With half its executors, the driver first waits 30 s for the rest.
    assert_eq!(large.times("completed", "job"), [30 + 200]);
}

#[test]
fn the_client_refuses_an_executor_above_the_maximum() {
    let with = |heap| {
        let over = json!({ "properties": { "yarn.scheduler.maximum-allocation-mb": 11_520, "yarn.scheduler.minimum-allocation-mb": 32 } });
        spark_on(over, json!({ "properties": { key::EXECUTOR_MEMORY: heap, key::EXECUTOR_OVERHEAD: 2048 } }))
    };
    assert_eq!(with("16g").times("rejected", "job"), [0]);
    assert!(with("9473m").cause().starts_with("Spark refuses to submit it. It asks for 11521 MB"));
    assert_eq!(with("9472m").times("completed", "job"), [30]);
}

#[test]
fn dynamic_allocation_ramps_up_and_releases_idle_executors() {
    let properties = json!({ key::DYNAMIC: true, key::EXECUTOR_CORES: 4, key::MIN_EXECUTORS: 0 });
    let trial = spark(
        json!({ "properties": properties, "stages": [{ "count": 100, "duration_s": 100 }], "session_s": 400 }),
    );
    // Each target is granted in the next second.
    assert_eq!([1, 2, 3, 4, 5, 6, 7].map(|at_s| executors(&trial, at_s)), [0, 1, 3, 7, 15, 25, 25]);
    assert_eq!([161, 162, 165, 166].map(|at_s| executors(&trial, at_s)), [25, 24, 10, 0]);
    assert_eq!(trial.times("completed", "job"), [400]);
}

#[test]
fn the_minimum_cached_data_and_live_shuffle_output_each_hold_executors() {
    let left = |more: (&str, &str), stages: Value| {
        let properties = json!({ key::DYNAMIC: true, key::INSTANCES: 4, more.0: more.1 });
        executors(&spark(json!({ "properties": properties, "stages": stages, "session_s": 500 })), 200)
    };
    let (wide, straggler) =
        (json!({ "count": 4, "duration_s": 10 }), json!({ "count": 1, "duration_s": 400 }));
    assert_eq!(left((key::MIN_EXECUTORS, "2"), json!([wide])), 2);
    assert_eq!(left((key::MIN_EXECUTORS, "0"), json!([{ "count": 4, "duration_s": 10, "caches": true }])), 4);
    assert_eq!(left((key::SHUFFLE_SERVICE, "false"), json!([wide, straggler])), 4);
    assert_eq!(left((key::SHUFFLE_SERVICE, "true"), json!([wide, straggler])), 1);
}

#[test]
fn only_the_kernels_kills_count_to_the_limit_on_executor_failures() {
    let idle = json!({ "uses": { "memory_mb": 3000 }, "session_s": 300 });
    let polled = spark(idle.clone());
    assert!(polled.run.kills.len() > 20 && polled.times("completed", "job") == [300]);

    let mut over = nodes(30, 16384);
    over["properties"] = json!({ MEMORY_CGROUPS: true });
    let cause = spark_on(over, idle).cause().to_owned();
    assert!(cause.contains("attempt 2 of 2") && cause.contains("3 executors failed"), "{cause}");
}

#[test]
fn a_lost_master_costs_a_cluster_mode_app_its_progress_but_not_a_client() {
    let end_s = |mode| {
        let edge = json!({ "name": "edge", "count": 1, "memory_mb": 2048, "leave_s": 150 });
        let over = json!({ "node_groups": [edge, { "name": "worker", "count": 3, "memory_mb": 2048 }] });
        let job = json!({ "properties": { key::DEPLOY_MODE: mode }, "stages": [{ "count": 4, "duration_s": 100 }] });
        spark_on(over, job).times("completed", "job")[0]
    };
    assert_eq!([end_s("client") / 10, end_s("cluster") / 10], [25, 35]);
}

#[test]
fn a_streaming_job_runs_a_batch_at_each_interval_and_falls_behind_if_they_are_long() {
    let end_s = |duration_s| {
        spark(json!({ "stages": [{ "count": 2, "duration_s": duration_s }], "batch_every_s": 20, "session_s": 100 })).times("completed", "job")
    };
    assert_eq!([end_s(10), end_s(30)], [[100], [1 + 5 * 30]]);
}

#[test]
fn an_executors_tasks_share_its_nodes_cores() {
    let over = json!({ "node_groups": [{ "name": "worker", "count": 1, "memory_mb": 8192, "vcores": 8, "machine": { "memory_mb": 16384, "cores": 2 } }] });
    let properties = json!({ key::INSTANCES: 1, key::EXECUTOR_CORES: 8 });
    let trial = spark_on(
        over,
        json!({ "properties": properties, "uses": { "cores": 1 }, "stages": [{ "count": 10, "duration_s": 10 }] }),
    );
    assert_eq!(trial.times("completed", "job"), [1 + 40 + 10]);
}

#[test]
fn on_a_known_machine_a_task_keeps_its_cores_busy_unless_told_otherwise() {
    // Eight tasks of 2 cores each run at once on 4 cores.
    let end_s = |machine: (&str, Value), uses: Value| {
        let over = json!({ "node_groups": [{ "name": "worker", "count": 1, "memory_mb": 8192, "vcores": 16, machine.0: machine.1 }] });
        let properties = json!({ key::INSTANCES: 1, key::EXECUTOR_CORES: 16, key::TASK_CPUS: 2 });
        let job =
            json!({ "properties": properties, "uses": uses, "stages": [{ "count": 8, "duration_s": 10 }] });
        spark_on(over, job).times("completed", "job")[0]
    };
    let machine = || ("machine", json!({ "memory_mb": 16384, "cores": 4 }));
    assert_eq!(end_s(machine(), Value::Null), 1 + 40);
    assert_eq!(end_s(machine(), json!({ "memory_mb": 100 })), 1 + 40);
    assert_eq!(end_s(("instance_type", json!("m4.xlarge")), Value::Null), 1 + 40);
    assert_eq!(end_s(machine(), json!({ "cores": 1 })), 1 + 20);
    assert_eq!(end_s(machine(), json!({ "cores": 0 })), 1 + 10);
    assert_eq!(end_s(("machine", Value::Null), Value::Null), 1 + 10);
}

#[test]
fn without_a_shuffle_service_executors_stay_until_the_shuffle_is_collected() {
    // The job ends at 21 s. The driver collects garbage every 30 minutes from 0 s.
    let held = |more: (&str, &str), seconds: [u32; 2]| {
        let properties = json!({ key::DYNAMIC: true, key::INSTANCES: 4, more.0: more.1 });
        let stage = json!({ "count": 4, "duration_s": 10 });
        let mut over = nodes(30, 16384);
        over["duration_s"] = json!(2000);
        let trial =
            spark_on(over, json!({ "properties": properties, "stages": [stage, stage], "session_s": 2000 }));
        seconds.map(|at_s| executors(&trial, at_s))
    };
    assert_eq!(held((key::SHUFFLE_SERVICE, "false"), [1799, 1801]), [4, 0]);
    assert_eq!(held((key::PERIODIC_GC, "5min"), [299, 301]), [4, 0]);
    assert_eq!(held(("spark.dynamicAllocation.shuffleTracking.timeout", "200s"), [220, 222]), [4, 0]);
    assert_eq!(held((key::SHUFFLE_SERVICE, "true"), [80, 82]), [4, 0]);
}

#[test]
fn gpus_limit_both_the_executors_and_the_tasks_in_each() {
    let with = |task_gpus: &str| {
        let calculator = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";
        let over = json!({
            "properties": { "yarn.scheduler.capacity.resource-calculator": calculator, "yarn.resource-types": "yarn.io/gpu" },
            "node_groups": [{ "name": "gpu", "count": 3, "memory_mb": 65536, "vcores": 16, "resources": { "yarn.io/gpu": 1 } }],
        });
        let properties = json!({ key::INSTANCES: 6, key::EXECUTOR_CORES: 4, "spark.executor.resource.gpu.amount": 1, "spark.task.resource.gpu.amount": task_gpus });
        let trial = spark_on(
            over,
            json!({ "properties": properties, "stages": [{ "count": 24, "duration_s": 30 }] }),
        );
        (executors(&trial, 20), trial.times("completed", "job")[0])
    };
    assert_eq!(["0.1", "0.5", "1"].map(with), [2, 4, 8].map(|waves| (3, 30 + waves * 30)));
}
