use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::one_wave;

/// The exit status and standard output of a subcommand on a scenario.
pub fn headroom(args: &[&str], scenario: &Value) -> (i32, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, scenario.to_string()).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_headroom")).args(args).arg(file.path()).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn run_exits_with_3_until_it_is_given_the_planned_scenario() {
    let today = one_wave(json!({}));
    let (status, text) = headroom(&["run"], &today);
    assert_eq!(status, 3);
    assert!(text.contains("MISSED  nightly done by 0:02:30: 0:05:01"), "{text}");
    assert_eq!(headroom(&["run", "--decisions"], &today).0, 3);

    let (status, text) = headroom(&["plan", "--json"], &today);
    let answer: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(
        (status, &answer["proved"], &answer["plans"][0]["cost_per_hour"]),
        (0, &json!(true), &json!(1.0))
    );
    let (status, text) = headroom(&["run", "--json"], &answer["plans"][0]["scenario"]);
    assert_eq!(
        (status, &serde_json::from_str::<Value>(&text).unwrap()["goals"][0]["met"]),
        (0, &json!(true))
    );
}

#[test]
fn the_answer_is_the_same_on_any_number_of_threads() {
    let scenario = one_wave(
        json!({ "counts": { "worker": [0, 40] }, "instance_types": { "worker": ["c5.xlarge", "m4.xlarge"] } }),
    );
    let answer = |threads| headroom(&["plan", "--json", "--threads", threads], &scenario);
    assert_eq!(answer("1").0, 0);
    assert_eq!(answer("1"), answer("5"));
}

#[test]
fn plan_exits_with_3_without_a_plan_and_with_1_on_a_bad_one() {
    let (status, text) = headroom(&["plan"], &one_wave(json!({ "goals": [{ "done_by_s": 50 }] })));
    assert_eq!(status, 3);
    assert!(text.contains("The closest") && text.contains("HDFS, disks and the network are not"), "{text}");
    assert_eq!(headroom(&["plan"], &one_wave(json!({ "counts": { "nobody": [0, 1] } }))).0, 1);
}

#[cfg(unix)]
#[test]
fn plan_shows_its_first_plan_at_once_and_prints_the_best_after_an_interrupt() {
    // Two nodes have the memory for three such tasks but hold only two, and each of 10,000 values is tried on them.
    let values: Vec<_> = (100..10_100).map(|apps: u32| apps.to_string()).collect();
    let mut scenario =
        one_wave(json!({ "properties": { "yarn.scheduler.capacity.maximum-applications": values } }));
    scenario["apps"][0]["stages"][0]["count"] = json!(3);
    scenario["apps"][0]["stages"][0]["memory_mb"] = json!(2560);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, scenario.to_string()).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_headroom"));
    command.args(["plan", "--json"]).arg(file.path()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("Best so far: worker: ")));
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    let output = child.wait_with_output().unwrap();
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (output.status.code(), &answer["interrupted"], &answer["proved"]),
        (Some(130), &json!(true), &json!(false))
    );
    assert_eq!(answer["plans"][0]["goals"][0]["met"], true);
}
