//! What is said of an allocation file and of the keys beside it.

use headroom::config::fair::{ALLOCATIONS_FIELD, FAIR_SCHEDULER, Maximum, SCHEDULER_KEY};
use headroom::config::{self, Resources};
use headroom::scenario::{Place, Scenario, Severity};

use crate::common::only_problem;

/// The body begins on line 2.
fn scenario(body: &str, version: &str) -> Scenario {
    Scenario {
        properties: [(SCHEDULER_KEY.to_owned(), FAIR_SCHEDULER.to_owned())].into(),
        fair_scheduler_xml: Some(format!("<allocations>\n{body}\n</allocations>")),
        hadoop_version: Some(version.to_owned()),
        ..Scenario::default()
    }
}

/// The setting is on line 3.
fn in_queue(setting: &str) -> String {
    format!("<queue name=\"a\">\n{setting}\n</queue>")
}

#[track_caller]
fn assert_says(body: &str, severity: Severity, line: usize, cause: &str) {
    let problem = only_problem(&scenario(body, "3.4"));
    assert_eq!(
        (problem.severity, &problem.place),
        (severity, &Place::Field(ALLOCATIONS_FIELD.to_owned())),
        "{problem}"
    );
    assert!(
        problem.message.starts_with(&format!("line {line}: ")) && problem.message.contains(cause),
        "{problem}"
    );
}

#[test]
fn a_bad_setting_is_refused_with_its_line_and_cause() {
    for (setting, cause) in [
        ("<weight>heavy</weight>", "\"heavy\" in <weight> is not a number"),
        ("<maxRunningApps>2.0</maxRunningApps>", "not a whole number"),
        ("<maxResources>4 gb, 4 vcores</maxResources>", "`4096 mb, 4 vcores`"),
        ("<maxResources>memory=4096, vcores=4</maxResources>", "memory-mb, vcores"),
        ("<schedulingPolicy>capacity</schedulingPolicy>", "fair, drf or fifo"),
        ("<aclSubmitApps></aclSubmitApps>", "a space means nobody"),
        ("<maxAMShare>0.5</maxAMShare><queue name=\"b\"/>", "only a leaf"),
        ("<queue name=\"b.c\"/>", "without a period"),
        ("<weight>1</wieght>", "mismatched tag"),
        ("<weight>1 & 2</weight>", "&amp;"),
    ] {
        assert_says(&in_queue(setting), Severity::Refused, 3, cause);
    }
    assert_says("<queue name=\"root\"/>\n<queue name=\"a\"/>", Severity::Refused, 2, "no other at the top");
    assert_says(
        "<defaultQueueSchedulingPolicy>fifo</defaultQueueSchedulingPolicy>",
        Severity::Refused,
        2,
        "fifo",
    );
}

#[test]
fn placement_rules_must_end_with_the_only_one_that_takes_every_app() {
    let policy = |rules: &str| format!("<queuePlacementPolicy>\n{rules}</queuePlacementPolicy>");
    assert_says(
        &policy("<rule name=\"user\"/>\n<rule name=\"default\"/>"),
        Severity::Refused,
        3,
        "never be reached",
    );
    assert_says(&policy("<rule name=\"specified\"/>"), Severity::Refused, 3, "get past");
    assert_says(&policy("<rule name=\"users\"/>"), Severity::Refused, 3, "no rule is named");
    assert_says(&policy("<rule name=\"nestedUserQueue\"/>"), Severity::Refused, 3, "a rule inside");
}

#[test]
fn what_hadoop_passes_over_or_misreads_is_told() {
    for (setting, cause) in [
        ("<maxRunningapps>1</maxRunningapps>", "Hadoop ignores <maxRunningapps>"),
        ("<minResources>25%</minResources>", "ignores a percentage"),
        ("<maxResources>memory-mb=4096</maxResources>", "names no vcores"),
        ("<queue name=\"b\"><schedulingPolicy>drf</schedulingPolicy></queue>", "starts without root.a.b"),
    ] {
        assert_says(&in_queue(setting), Severity::Warning, 3, cause);
    }
    assert_says(&in_queue("<reservation/>"), Severity::NotSimulated, 3, "no effect on the simulation");
}

#[test]
fn each_version_loads_what_its_hadoop_loads() {
    let loads = |setting: &str| {
        ["2.10", "3.1", "3.2", "3.3"]
            .map(|version| config::check(&scenario(&in_queue(setting), version)).config.is_some())
    };
    assert_eq!(loads("<maxResources>memory-mb=4096, vcores=4</maxResources>"), [false, false, true, true]);
    assert_eq!(loads("<maxResources>-4096 mb, 4 vcores</maxResources>"), [true, true, true, false]);
    assert_eq!(loads("<maxAMShare>0.5</maxAMShare><queue name=\"b\"/>"), [true, true, false, false]);
}

#[test]
fn an_amount_may_be_written_in_each_of_hadoops_ways() {
    let cluster = Resources::new(8192, 16);
    for text in [
        "4096 mb, 4 vcores",
        "4vcores 4096.5MB",
        "vcores=4, memory-mb=4096",
        "25% cpu, 50% memory",
        "memory-mb=50%, vcores=25%",
    ] {
        let config =
            config::check(&scenario(&in_queue(&format!("<maxResources>{text}</maxResources>")), "3.4"))
                .config;
        let maximum: Maximum = config.unwrap().queues[1].fair.as_ref().unwrap().max_resources;
        assert_eq!(maximum.in_cluster(&cluster).0[..2], [4096, 4], "{text}");
    }
}

#[test]
fn the_settings_of_the_scheduler_that_does_not_run_are_named() {
    let with = |key: &str, value: &str| {
        let mut scenario = scenario("", "3.4");
        scenario.properties.insert(key.to_owned(), value.to_owned());
        scenario
    };
    let ignored = only_problem(&with("yarn.scheduler.capacity.root.a.capacity", "nonsense"));
    assert!(
        ignored.severity == Severity::Warning && ignored.message.contains("ignores the Capacity"),
        "{ignored}"
    );
    let continuous = only_problem(&with("yarn.scheduler.fair.continuous-scheduling-enabled", "true"));
    assert_eq!(continuous.severity, Severity::NotSimulated);
    let mut capacity = with("yarn.scheduler.capacity.root.queues", "a");
    capacity.properties.insert("yarn.scheduler.capacity.root.a.capacity".to_owned(), "100".to_owned());
    capacity.properties.remove(SCHEDULER_KEY);
    assert!(only_problem(&capacity).message.contains("fair_scheduler_xml is not read"));
}

#[test]
fn a_setting_that_needs_another_to_have_any_effect_is_told() {
    let with = |body: &str, keys: &[(&str, &str)]| {
        let mut scenario = scenario(body, "3.4");
        let keys = keys.iter().map(|(key, value)| (format!("yarn.scheduler.fair.{key}"), value.to_string()));
        scenario.properties.extend(keys);
        scenario
    };
    let (timeout, on) =
        (in_queue("<fairSharePreemptionTimeout>5</fairSharePreemptionTimeout>"), [("preemption", "true")]);
    assert!(config::check(&with(&timeout, &on)).problems.is_empty());
    assert!(only_problem(&with("", &on)).message.starts_with("nothing is preempted"));
    assert!(only_problem(&with(&timeout, &[])).message.starts_with("preemption is off"));
    assert!(
        only_problem(&with("", &[("locality.threshold.node", "0.5")])).message.contains("threshold.rack")
    );
    let bounds =
        "<minResources>8192 mb, 1 vcores</minResources><maxResources>4096 mb, 4 vcores</maxResources>";
    assert_says(&in_queue(bounds), Severity::Warning, 3, "its minimum is its maximum too");
}

#[test]
fn more_queues_than_the_limit_are_refused() {
    let queues: String = (0..5002).map(|number| format!("<queue name=\"q{number}\"/>")).collect();
    assert_says(&queues, Severity::Error, 2, "the limit of 5,000");
}
