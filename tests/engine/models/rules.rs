//! The rules that need no run.

use headroom::config::Resources;
use headroom::nodes::{
    CpuDemand, CpuMode, LINUX_EXECUTOR, MemoryProfile, Settings, key, quota_and_period_us,
};
use headroom::scenario::{AmLimit, Uses};
use headroom::scheduler::view::AppCountBasis;
use headroom::workload::mapreduce::{self, Counts, JobState};
use headroom::workload::spark::{self, ExecutorTarget, TaskLoad};
use serde_json::{Value, json};

use super::{properties, scenario};

fn node(mut group: Value) -> Settings {
    (group["name"], group["count"]) = (json!("worker"), json!(1));
    let scenario = scenario(json!({ "node_groups": [group] }));
    Settings::of_group(&scenario, &scenario.node_groups[0])
}

/// What the monitor says of a container that uses this much from its start.
fn verdict(ratio: &str, granted_mb: u32, resident_mb: u32, virtual_mb: u32) -> Option<String> {
    let node = node(json!({ "memory_mb": 65536, "properties": { key::VIRTUAL_RATIO: ratio } }));
    let uses = Uses { memory_mb: Some(resident_mb), virtual_mb: Some(virtual_mb), ..Uses::default() };
    node.memory
        .first_kill(&MemoryProfile { uses, granted_mb, started_s: 0 })
        .map(|(_, kill)| kill.to_string())
}

#[test]
fn a_physical_kill_gives_the_bytes_over_and_both_uses() {
    assert_eq!(
        verdict("2.1", 2048, 2253, 4000).unwrap(),
        "Exit -104: 214958080 B over the physical memory limit. \
         It used 2.2 GB of 2 GB physical and 3.9 GB of 4.2 GB virtual memory."
    );
}

#[test]
fn the_virtual_limit_is_checked_first_and_equal_survives() {
    assert!(verdict("2.1", 2048, 2253, 4400).unwrap().starts_with("Exit -103"));
    assert_eq!(verdict("2.1", 2048, 2048, 4300), None);
}

#[test]
fn the_virtual_limit_is_the_grant_times_the_ratio() {
    assert!(
        verdict("2.1", 1024, 264, 2867).unwrap().contains("264 MB of 1 GB physical and 2.8 GB of 2.1 GB")
    );
    assert_eq!(verdict("2.1", 1024, 264, 2150), None);
    assert_eq!(verdict("6", 1024, 264, 6144), None);
    assert!(
        verdict("5", 320, 200, 2048).unwrap().starts_with(&format!("Exit -103: {} B", (2048 - 1600) << 20))
    );
}

fn cores(node: &Settings, demands: &[(f64, u32)]) -> Vec<f64> {
    let demands: Vec<_> = demands.iter().map(|&(cores, vcores)| CpuDemand { cores, vcores }).collect();
    node.cpu.share(&demands).iter().map(|cores| (cores * 1e6).round() / 1e6).collect()
}

fn cpu_node(cores: u32, vcores: u32, percent: &str, cgroups: bool, strict: bool) -> Settings {
    node(
        json!({ "memory_mb": 8192, "vcores": vcores, "machine": { "memory_mb": 16384, "cores": cores }, "properties": {
            key::CPU_PERCENT: percent, key::EXECUTOR: LINUX_EXECUTOR, key::CPU_CGROUPS: cgroups, key::STRICT: strict,
        }}),
    )
}

#[test]
fn cores_go_by_threads_then_by_vcores_then_up_to_a_cap() {
    let demands = [(8.0, 1), (8.0, 3)];
    assert_eq!(cores(&cpu_node(8, 16, "80", false, false), &demands), [4.0, 4.0]);
    assert_eq!(cores(&cpu_node(8, 16, "80", true, false), &demands), [1.6, 4.8]);
    assert_eq!(cores(&cpu_node(8, 16, "80", true, true), &demands), [0.4, 1.2]);
    // What the second leaves unused goes to the others, one part and three.
    assert_eq!(cores(&cpu_node(8, 16, "80", true, false), &[(8.0, 1), (0.4, 3), (8.0, 3)]), [1.5, 0.4, 4.5]);
}

#[test]
fn only_strict_cgroups_hold_a_container_back_on_an_idle_node() {
    let (soft, strict) = (cpu_node(40, 40, "100", true, false), cpu_node(40, 40, "100", true, true));
    let (idle, busy) = ([(20.0, 2)], [(20.0, 2), (38.0, 38)]);
    assert_eq!([cores(&soft, &idle)[0], cores(&soft, &busy)[0]], [20.0, 2.0]);
    assert_eq!([cores(&strict, &idle)[0], cores(&strict, &busy)[0]], [2.0, 2.0]);
    assert_eq!(strict.cpu.cap(40), None);
}

#[test]
fn a_cap_is_written_as_a_quota_and_a_period() {
    let cap = |vcores| cpu_node(8, 16, "80", true, true).cpu.cap(vcores).unwrap();
    assert_eq!(quota_and_period_us(cap(2)), (800_000, 1_000_000));
    assert_eq!(quota_and_period_us(cap(3)), (1_000_000, 833_333));
}

#[test]
fn cpu_cgroups_need_the_linux_executor() {
    let mode = |properties| node(json!({ "memory_mb": 8192, "properties": properties })).cpu.mode;
    assert_eq!(mode(json!({ key::CPU_CGROUPS: true })), CpuMode::None);
    let handler = "org.apache.hadoop.yarn.server.nodemanager.util.CgroupsLCEResourcesHandler";
    assert_eq!(mode(json!({ key::EXECUTOR: LINUX_EXECUTOR, key::HANDLER: handler })), CpuMode::Soft);
}

#[test]
fn detection_sizes_a_node_from_its_machine_unless_a_value_is_set() {
    let size = |more: (&str, &str)| {
        let node = node(json!({ "machine": { "memory_mb": 16384, "cores": 8 }, "properties": {
            key::DETECT: true, key::CPU_PERCENT: 80, key::MULTIPLIER: 2, more.0: more.1,
        }}));
        (node.memory_mb, node.vcores)
    };
    assert_eq!(size((key::MEMORY_MB, "-1")), (11_507, 13));
    assert_eq!(size((key::RESERVED_MB, "2048")), (14_336, 13));
    assert_eq!(size((key::VCORES, "6")), (11_507, 6));
    assert_eq!(size((key::DETECT, "false")), (8192, 8));
}

#[test]
fn spark_adds_overhead_to_each_heap() {
    let settings = |pairs: &[(&str, &str)]| spark::Settings::new(&properties(pairs));
    let executor = |heap, more| settings(&[(spark::key::EXECUTOR_MEMORY, heap), more]).executor.memory_mb();
    let tenth = ("spark.executor.memoryOverheadFactor", "0.1");
    assert_eq!(["4g", "9309m", "15G"].map(|heap| executor(heap, tenth)), [4505, 10_239, 16_896]);
    let more = ("spark.executor.memoryOverheadFactor", "0.1875");
    assert_eq!(
        ["16g", "12g", "16088", "16089"].map(|heap| executor(heap, more)),
        [19_456, 14_592, 19_104, 19_105]
    );
    assert_eq!(
        ["16g", "9472m"].map(|heap| executor(heap, (spark::key::EXECUTOR_OVERHEAD, "2048"))),
        [18_432, 11_520]
    );

    let cluster = (spark::key::DEPLOY_MODE, "cluster");
    let driver = |heap| settings(&[cluster, (spark::key::DRIVER_MEMORY, heap)]).am.memory_mb();
    assert_eq!(["1g", "6g", "4096m"].map(driver), [1408, 6758, 4505]);
    assert_eq!(settings(&[(spark::key::DRIVER_MEMORY, "6g")]).am.memory_mb(), 896);

    let off_heap = [("spark.memory.offHeap.size", "1g"), ("spark.executor.pyspark.memory", "512m")];
    assert_eq!(settings(&off_heap).executor.memory_mb(), 1408 + 512);
    let enabled = ("spark.memory.offHeap.enabled", "true");
    assert_eq!(settings(&[off_heap[0], off_heap[1], enabled]).executor.memory_mb(), 1408 + 512 + 1024);
}

#[test]
fn the_failure_limit_is_twice_the_executors_and_at_least_three() {
    let limit = |pairs: &[(&str, &str)]| spark::Settings::new(&properties(pairs)).max_executor_failures;
    assert_eq!([limit(&[]), limit(&[(spark::key::INSTANCES, "5")])], [3, 10]);
    assert_eq!(limit(&[(spark::key::DYNAMIC, "true"), (spark::key::MAX_EXECUTORS, "20")]), 40);
}

#[test]
fn dynamic_allocation_doubles_its_step_up_to_the_need() {
    let rule = spark::Settings::new(&properties(&[(spark::key::DYNAMIC, "true")])).dynamic.unwrap();
    let mut target = ExecutorTarget::new(0);
    let mut target = |second: u64, pending_tasks| {
        target.update(
            &rule,
            TaskLoad { pending_tasks, running_tasks: 0, executors: 0, slots: 4 },
            second * 1000,
        );
        target.count
    };
    assert_eq!([0, 1, 2, 3, 4, 5, 6].map(|second| target(second, 100)), [0, 1, 3, 7, 15, 25, 25]);
    assert_eq!(target(7, 8), 2);
    assert_eq!([8, 9].map(|second| target(second, 100)), [3, 5]);
}

#[test]
fn a_task_and_its_heap_size_each_other() {
    let map = |pairs: &[(&str, &str)]| {
        let map = mapreduce::Settings::new(&properties(pairs)).map;
        (map.memory_mb, map.heap_mb)
    };
    assert_eq!(map(&[]), (1024, 820));
    assert_eq!(map(&[("mapreduce.map.java.opts", "-server -Xmx2048m")]), (2560, 2048));
}

/// A job of maps of 1,024 MB and reducers of 2,048 MB, whose tasks hold all of its 20,480 MB.
fn with_job<T>(maps: Counts, reduces: Counts, look: fn(JobState) -> T) -> T {
    let settings = &mapreduce::Settings::new(&properties(&[("mapreduce.reduce.memory.mb", "2048")]));
    look(JobState { settings, maps, reduces, headroom: Resources::NONE, counts_vcores: false })
}

#[test]
fn reducers_ramp_up_with_the_maps_that_are_done() {
    let maps = |done| Counts { total: 100, done, asked: 80 - done, assigned: 20 };
    let reduces = Counts { total: 30, ..Counts::default() };
    assert_eq!(
        [20, 60, 80].map(|done| with_job(maps(done), reduces, |job| job.reducers_to_ask())),
        [2, 5, 30]
    );
    assert_eq!(
        [4, 5].map(|done| with_job(maps(done), reduces, |job| job.is_past_slow_start())),
        [false, true]
    );
}

#[test]
fn reducers_are_killed_only_for_the_maps_that_wait() {
    let maps = Counts { total: 100, done: 97, asked: 3, assigned: 0 };
    let reduces = Counts { total: 10, assigned: 10, ..Counts::default() };
    assert_eq!(with_job(maps, reduces, |job| job.reducers_to_kill(|_| 0)), 2);
    assert_eq!(with_job(Counts { assigned: 1, ..maps }, reduces, |job| job.reducers_to_kill(|_| 0)), 0);
}

#[test]
fn mapreduce_3897_lowers_only_the_users_limit() {
    let basis = AppCountBasis {
        cluster_mb: 102_400,
        minimum_allocation_mb: 1024,
        am_share: 0.1,
        absolute_capacity: 0.2,
        absolute_maximum: 0.8,
        user_limit_percent: 100.0,
        user_limit_factor: 1.0,
    };
    let limits = [AmLimit::Apps023, AmLimit::Apps22].map(|rule| basis.limit(rule).unwrap());
    assert_eq!(limits.map(|limit| (limit.queue, limit.user)), [(8, 8), (8, 2)]);
}
