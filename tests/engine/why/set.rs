//! `headroom set`, which applies a fix in a terminal.

use std::process::{Command, Output};

use headroom::scenario::Scenario;

use super::{case, in_tests};

const STUCK: &str = "cases/lesson-user-limit-stuck.json";

fn headroom(command: &str, file: &str, args: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_headroom")).arg(command).arg(in_tests(file)).args(args).output().unwrap()
}

fn set(file: &str, args: &[&str]) -> Scenario {
    let output = headroom("set", file, args);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Scenario::from_json(&output.stdout).unwrap()
}

#[test]
fn the_line_that_why_prints_changes_that_property_and_nothing_else() {
    let printed = String::from_utf8(headroom("why", STUCK, &[]).stdout).unwrap();
    let line = printed.lines().map(str::trim).find(|line| line.starts_with("yarn.")).unwrap();
    let (key, value) = line.split_once('=').unwrap();
    let mut expected = case("lesson-user-limit-stuck");
    assert_ne!(expected.properties.insert(key.to_owned(), value.to_owned()).as_deref(), Some(value));
    assert_eq!(set(STUCK, &[line]), expected);
}

#[test]
fn it_changes_the_allocation_file_and_the_nodes_and_removes_a_setting() {
    let weight = "fair_scheduler_xml.root.adhoc.weight=2.5";
    let args = [weight, "node_groups[0].count=12", "--remove", "fair_scheduler_xml.root.etl.weight"];
    let changed = set("fair/weights.json", &args);
    let file = changed.fair_scheduler_xml.unwrap();
    assert!(file.contains("<weight>2.5</weight>") && !file.contains("<weight>3</weight>"), "{file}");
    assert_eq!(changed.node_groups[0].count, 12);
}

#[test]
fn it_takes_lines_as_they_are_copied_and_warns_of_a_new_queue() {
    let acl = "yarn.scheduler.capacity.root.acl_administer_queue";
    assert_eq!(set(STUCK, &[&format!("    {acl}= admins\r")]).properties[acl], " admins");
    let changed = set("fair/weights.json", &["  remove fair_scheduler_xml.root.etl.weight"]);
    assert!(!changed.fair_scheduler_xml.unwrap().contains("<weight>3</weight>"));
    for (queue, is_new) in [("elt", true), ("etl", false)] {
        let output =
            headroom("set", "fair/weights.json", &[&format!("fair_scheduler_xml.root.{queue}.weight=2")]);
        assert_eq!(String::from_utf8_lossy(&output.stderr).contains("so it is added"), is_new);
    }
}

#[test]
fn a_change_that_cannot_be_made_prints_its_cause_and_no_scenario() {
    for (args, status, cause) in [
        (&["yarn.scheduler.minimum-allocation-mb=lots"][..], 1, "`lots` is not"),
        (&["node_groups[0].cuont=3"], 1, "cuont"),
        (&["--remove", "yarn.scheduler.capacity.root.nowhere.capacity"], 1, "it is not set"),
        (&["user-limit-factor"], 2, "NAME=VALUE"),
        (&["user-limit-factor=2"], 2, "full key"),
        (&["root.Q1.capacity=2"], 2, "full key"),
        (&["apps[9].user=ann"], 1, "has no apps[9]"),
        (&["apps[0].stages[7].count=2"], 1, "has no apps[0].stages[7]"),
        (&["properties.yarn.scheduler.minimum-allocation-mb=512"], 1, "by its key alone"),
        (&["fair_scheduler_xml=<allocations/>"], 1, "edit the file"),
        (&["version=2"], 1, "edit the file"),
        (&["\u{1b}[31m=1"], 1, "`\\u{1b}[31m`"),
        (&[], 2, "NAME=VALUE"),
    ] {
        let output = headroom("set", STUCK, args);
        let errors = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(status), 0), "{args:?}: {errors}");
        assert!(errors.contains(cause), "{args:?}: {errors}");
    }
}
