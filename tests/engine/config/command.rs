//! `headroom check`.

use std::process::{Command, Output};

use headroom::scenario::{Change, NodeGroup, Scenario};
use serde_json::{Value, json};

use super::{properties, scenario};

/// Checks these properties on ten nodes of 10 GB.
fn check(lines: &str, flags: &[&str]) -> Output {
    check_scenario(scenario(lines), flags)
}

fn check_scenario(scenario: Scenario, flags: &[&str]) -> Output {
    let nodes = NodeGroup {
        name: "worker".to_owned(),
        count: 10,
        memory_mb: 10_240,
        vcores: 8,
        ..NodeGroup::default()
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    serde_json::to_writer(&file, &Scenario { node_groups: vec![nodes], ..scenario }).unwrap();
    Command::new(env!("CARGO_BIN_EXE_headroom")).arg("check").arg(file.path()).args(flags).output().unwrap()
}

#[test]
fn json_gives_each_leaf_in_percent_of_the_cluster() {
    let output = check(
        "~root.a.maximum-capacity=50\n~root.a.queues=x,y\n~root.a.x.capacity=25\n~root.a.y.capacity=75",
        &["--json"],
    );
    let leaves = json!({
        "root.a.x": {"capacity": 10.0, "maximum": 50.0},
        "root.a.y": {"capacity": 30.0, "maximum": 50.0},
        "root.b": {"capacity": 60.0, "maximum": 100.0},
    });
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["leaves"], leaves);
    assert!(output.status.success());
}

#[test]
fn people_get_the_limits_of_one_user_and_of_masters() {
    let printed = String::from_utf8(
        check("~root.a.capacity=25\n~root.b.capacity=75\n~root.a.user-limit-factor=2", &[]).stdout,
    )
    .unwrap();
    let row = printed.lines().find(|line| line.contains("root.a")).unwrap();
    let cells: Vec<_> = row.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect();
    assert_eq!(cells, ["root.a", "25%", "100%", "25 GB", "100 GB", "50 GB", "10 GB", "5 GB", "2,500"]);
}

#[test]
fn a_refusal_is_exit_status_1_and_a_warning_is_not() {
    let refused = check("~root.a.capacity=10", &["--json"]);
    assert_eq!(refused.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("root.queues: the capacities"));
    assert_eq!(
        serde_json::from_slice::<Value>(&refused.stdout).unwrap()["problems"][0]["severity"],
        "refused"
    );
    let warned = check("~root.a.capacty=10", &[]);
    assert!(warned.status.success() && !warned.stderr.is_empty());
}

#[test]
fn a_change_that_hadoop_would_refuse_is_named_and_left_out() {
    let change = |at_s, lines| Change {
        at_s,
        properties: properties(lines).into_iter().map(|(key, value)| (key, Some(value))).collect(),
    };
    let changes = vec![change(20, ""), change(10, "~root.a.maximum-allocation-mb=4096")];
    let output = check_scenario(Scenario { changes, ..scenario("") }, &["--json"]);
    let problems = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["problems"];
    assert_eq!((&problems[0]["place"], &problems[1]), (&json!("changes[1]"), &Value::Null));
}
