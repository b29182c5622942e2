//! Operators' reports: `headroom why` names the limit, and its first fix works on Hadoop itself.
//!
//! `tests/fixed` holds each report with that fix made, and the log that Hadoop gave for it. After a change to
//! the search, write the scenarios with `UPDATE=1` and their logs with `tests/hadoop/decide tests/fixed/*.json`.

use std::fs;

use headroom::analysis::fixes::apply;
use headroom::scenario::{PropertyEdits, Scenario};
use serde_json::Value;

use super::{case, in_tests, why};

/// Hadoop's log of a report with its first fix.
struct Log(String);

impl Log {
    fn rows(&self, event: &str, app: &str) -> Vec<Vec<&str>> {
        let rows = self.0.lines().map(|line| line.split(',').collect::<Vec<_>>());
        rows.filter(|row| row[1] == event && (app.is_empty() || row[2] == app)).collect()
    }

    fn first_s(&self, event: &str, app: &str) -> u32 {
        self.rows(event, app)[0][0].parse().unwrap()
    }

    /// The containers that start, ApplicationMasters included.
    fn starts(&self, app: &str) -> usize {
        self.rows(ALLOCATED, app).len()
    }
}

/// An app's first is its ApplicationMaster.
const ALLOCATED: &str = "allocated";

/// Checks the limit that is named, in full if there is one, and makes the first fix.
fn fixed(name: &str, app: &str, at_s: u32, property: Option<&str>) -> Log {
    let answer = why(name, &["--app", app, "--at", &at_s.to_string()]);
    let key = property.map(|key| {
        if key.starts_with("yarn.") { key.to_owned() } else { format!("yarn.scheduler.capacity.{key}") }
    });
    assert_eq!(answer["property"].as_str(), key.as_deref(), "{answer:#}");
    with_first_fix(name, &answer)
}

fn with_first_fix(name: &str, answer: &Value) -> Log {
    let fix =
        answer["fixes"].get(0).or(answer["other_changes"].get(0)).unwrap_or_else(|| panic!("{answer:#}"));
    let (mut scenario, file) = (case(name), in_tests(&format!("fixed/{name}.json")));
    for part in ["properties", "fields"] {
        apply(&mut scenario, &serde_json::from_value::<PropertyEdits>(fix[part].clone()).unwrap()).unwrap();
    }
    if std::env::var_os("UPDATE").is_some() {
        fs::write(&file, scenario.to_json()).unwrap();
    }
    assert_eq!(scenario, Scenario::from_json(&fs::read(&file).unwrap()).unwrap(), "Hadoop ran another fix");
    let log = fs::read_to_string(file.with_extension("csv")).unwrap();
    assert_eq!(headroom::sim::decisions(&scenario).unwrap(), log);
    Log(log)
}

#[test]
fn the_fifth_session_starts_at_once_with_a_larger_am_share() {
    let log =
        fixed("am-limit-fifth-session", "session5", 60, Some("root.default.maximum-am-resource-percent"));
    assert_eq!(log.first_s(ALLOCATED, "session5"), 40);
}

#[test]
fn an_am_limit_from_a_full_parent_is_named_after_the_parent_has_emptied() {
    let log =
        fixed("am-limit-full-parent", "report3", 130, Some("root.team.reports.maximum-am-resource-percent"));
    assert_eq!(log.first_s(ALLOCATED, "report3"), 101);
}

#[test]
fn the_second_driver_on_a_label_starts_at_once() {
    let log = fixed("core-label-am-limit", "spark2", 50, Some("maximum-am-resource-percent"));
    assert_eq!(log.first_s(ALLOCATED, "spark2"), 10);
}

#[test]
fn a_queue_without_capacity_on_the_masters_label_is_given_some() {
    let key = Some("root.default.accessible-node-labels.CORE.capacity");
    assert_eq!(fixed("core-label-zero-capacity", "spark2", 50, key).first_s(ALLOCATED, "spark2"), 10);
    assert_eq!(fixed("core-label-unset-capacity", "spark1", 50, key).first_s(ALLOCATED, "spark1"), 0);
}

#[test]
fn one_user_gets_the_idle_tenth() {
    assert_eq!(
        fixed("user-limit-idle-tenth", "first", 50, Some("root.main.user-limit-factor")).starts("first"),
        100
    );
}

#[test]
fn finer_rounding_frees_stranded_memory() {
    let log = fixed("rounding-strands-memory", "batch", 30, Some("yarn.scheduler.minimum-allocation-mb"));
    assert!(log.first_s("completed", "batch") <= 127);
}

#[test]
fn no_limit_holds_the_second_notebook_and_a_queue_of_its_own_starts_it() {
    assert_eq!(fixed("first-notebook-keeps-all", "notebook2", 100, None).first_s(ALLOCATED, "notebook2"), 20);
}

#[test]
fn fair_ordering_starts_the_second_notebook_at_the_first_turnover() {
    let log = fixed("notebooks-turnover-fifo", "notebook2", 50, Some("root.default.ordering-policy"));
    assert_eq!(log.first_s(ALLOCATED, "notebook2"), 31);
}

#[test]
fn the_dominant_calculator_grants_the_vcores_that_are_asked_for() {
    let log = fixed("vcores-granted-one", "compute", 20, Some("resource-calculator"));
    assert_eq!(log.rows(ALLOCATED, "compute")[1].last(), Some(&"2"));
}

#[test]
fn overcommitted_vcores_are_a_finding_that_the_dominant_calculator_mends() {
    let finding = &why("negative-vcores", &[])["findings"][0];
    assert_eq!(finding["property"], "yarn.scheduler.capacity.resource-calculator");
    assert_eq!(with_first_fix("negative-vcores", finding).starts("batch"), 16);
}

#[test]
fn a_slightly_smaller_executor_fits_three_times_on_a_node() {
    let log = fixed("two-executors-per-node", "import", 50, Some("yarn.nodemanager.resource.memory-mb"));
    assert_eq!(log.starts("import"), 1 + 29);
}

#[test]
fn a_request_above_the_largest_node_must_shrink() {
    let key = "yarn.scheduler.maximum-allocation-mb";
    assert_eq!(
        fixed("above-maximum-allocation", "bigexecutor", 30, Some(key))
            .rows("completed", "bigexecutor")
            .len(),
        1
    );
    let rejected = why("above-maximum-allocation", &["--app", "bigdriver", "--at", "60"]);
    assert_eq!((&rejected["property"], &rejected["fixes"]), (&Value::from(key), &Value::Array(Vec::new())));
    assert_eq!(rejected["other_changes"][0]["fields"]["apps[1].am.memory_mb"], "11520");
}

#[test]
fn executors_that_fit_the_replacement_nodes_finish() {
    let log =
        fixed("replacement-nodes-too-small", "batch", 100, Some("yarn.scheduler.maximum-allocation-mb"));
    assert_eq!(log.rows("completed", "batch").len(), 1);
}

#[test]
fn balancing_is_turned_on_together_with_a_wait_that_marks_outlive() {
    let key = "yarn.resourcemanager.monitor.capacity.preemption.preemption-to-balance-queue-after-satisfied.";
    let log = fixed("equal-queues-stay-uneven", "extra", 200, Some(&format!("{key}enabled")));
    assert_eq!((log.rows("preempted", "greedy").len(), log.starts("extra")), (20, 20));
    let answer = why("equal-queues-stay-uneven-balancing", &["--app", "extra", "--at", "200"]);
    assert_eq!(answer["property"], format!("{key}max-wait-before-kill"));
}

#[test]
fn an_app_that_preemption_kills_for_in_vain_is_let_in() {
    let log =
        fixed("preemption-for-blocked-app", "blocked", 100, Some("root.default.maximum-am-resource-percent"));
    assert_eq!(
        (log.first_s(ALLOCATED, "blocked"), log.starts("blocked"), log.rows("preempted", "").len()),
        (47, 5, 5)
    );
}

#[test]
fn a_maximum_below_the_capacity_is_raised() {
    assert!(
        fixed("capacity-above-maximum", "batch", 50, Some("root.default.maximum-capacity")).starts("batch")
            >= 24
    );
}

#[test]
fn children_with_absolute_zeros_are_given_resources() {
    assert!(fixed("absolute-zero-children", "batch", 10, Some("root.team.one.capacity")).starts("batch") > 1);
}

#[test]
fn a_queue_whose_share_of_apps_is_zero_is_given_a_number() {
    assert_eq!(
        fixed("absolute-zero-parent", "batch", 10, Some("root.team.one.maximum-applications"))
            .starts("batch"),
        40
    );
}

#[test]
fn mixed_capacities_load_outside_legacy_mode() {
    assert!(
        fixed("mixed-capacity-modes", "batch", 10, Some("legacy-queue-mode.enabled")).starts("batch") > 1
    );
}

#[test]
fn an_app_for_a_missing_default_queue_is_mapped_to_another() {
    assert_eq!(fixed("no-default-queue", "query", 10, Some("root.queues")).first_s("completed", "query"), 21);
}
