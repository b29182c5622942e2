//! MapReduce jobs. The ApplicationMaster is granted 2,048 MB, a map 1,024 MB and a reducer 2,048 MB.

use headroom::sim::KillCause;
use headroom::workload::mapreduce::key;
use serde_json::{Value, json};

use super::{Trial, trial};

fn job_on(groups: Value, mut job: Value) -> Trial {
    job["properties"]["mapreduce.reduce.memory.mb"] = json!(2048);
    trial(
        json!({ "duration_s": 1000, "node_groups": groups, "apps": [{ "name": "job", "user": "analyst", "mapreduce": job }] }),
    )
}

fn nodes(count: u32, memory_mb: u32) -> Value {
    json!([{ "name": "worker", "count": count, "memory_mb": memory_mb }])
}

fn starts(trial: &Trial, size: &str) -> Vec<u32> {
    let lines = trial.lines("allocated", "job");
    lines.iter().skip(1).filter(|fields| fields[4] == size).map(|fields| fields[0].parse().unwrap()).collect()
}

#[test]
fn reducers_start_after_the_slow_start_and_work_after_the_last_map() {
    let with = |slow_start| {
        let (maps, reduces) =
            (json!({ "count": 10, "duration_s": 50 }), json!({ "count": 1, "duration_s": 20 }));
        job_on(
            nodes(1, 16384),
            json!({ "properties": { key::SLOW_START: slow_start }, "maps": maps, "reduces": reduces }),
        )
    };
    // The maps start at 1 to 10 s, and so end at 51 to 60 s.
    let (early, late) = (with(0.5), with(1.0));
    assert_eq!((starts(&early, "2048"), early.times("completed", "job")), (vec![56], vec![80]));
    assert_eq!((starts(&late, "2048"), late.times("completed", "job")), (vec![61], vec![81]));
}

#[test]
fn reducers_take_at_most_half_of_the_room_while_maps_wait() {
    let job =
        json!({ "maps": { "count": 200, "duration_s": 30 }, "reduces": { "count": 30, "duration_s": 10 } });
    let trial = job_on(nodes(1, 22_528), job);
    let last_map_s = *starts(&trial, "1024").last().unwrap();
    let before = |until_s| starts(&trial, "2048").iter().filter(|&&at_s| at_s < until_s).count();
    assert_eq!((before(31), before(last_map_s - 60)), (0, 5));
    assert_eq!(trial.times("completed", "job").len(), 1);
}

#[test]
fn maps_whose_output_is_lost_run_again_and_reducers_are_killed_for_them() {
    let groups = json!([
        { "name": "edge", "count": 1, "memory_mb": 2048 },
        { "name": "spot", "count": 1, "memory_mb": 3072, "leave_s": 100 },
        { "name": "worker", "count": 1, "memory_mb": 20_480, "join_s": 30 },
    ]);
    let trial = job_on(
        groups,
        json!({ "maps": { "count": 3, "duration_s": 10 }, "reduces": { "count": 12, "duration_s": 200 } }),
    );
    let for_maps: Vec<_> = trial
        .run
        .kills
        .iter()
        .filter(|kill| kill.cause == KillCause::ForMaps)
        .map(|kill| kill.at_s)
        .collect();
    assert_eq!(for_maps, [100, 100]);
    assert_eq!(starts(&trial, "1024").len(), 6);
    assert_eq!(trial.times("completed", "job").len(), 1);
}

#[test]
fn a_job_fails_when_a_task_has_been_killed_four_times() {
    let trial = job_on(
        nodes(1, 8192),
        json!({ "maps": { "count": 1, "duration_s": 60, "uses": { "memory_mb": 1100 } } }),
    );
    assert_eq!((trial.times("killed", "job"), trial.times("failed", "job")), (vec![6, 12, 18, 24], vec![24]));
    assert!(trial.cause().contains("mapreduce.map.maxattempts"));
}

#[test]
fn lost_nodes_count_against_neither_tasks_nor_masters_and_done_maps_are_kept() {
    let restarts: Vec<_> = (1..=5).map(|nth| json!({ "at_s": nth * 30, "action": "restart" })).collect();
    let groups = json!([{ "name": "worker", "count": 1, "memory_mb": 3072, "events": restarts }]);
    let trial = job_on(groups, json!({ "maps": { "count": 6, "duration_s": 20 } }));
    // One map is done between two restarts.
    assert_eq!(trial.times("completed", "job"), [171]);
}

#[test]
fn a_job_with_too_large_a_reducer_is_killed_before_it_asks_for_maps() {
    let job = json!({ "properties": { "mapreduce.reduce.cpu.vcores": 2 }, "maps": { "count": 5, "duration_s": 10 }, "reduces": { "count": 1, "duration_s": 10 } });
    let trial = job_on(nodes(1, 8192), job);
    assert_eq!((trial.times("allocated", "job"), trial.times("failed", "job")), (vec![0], vec![0]));
}
