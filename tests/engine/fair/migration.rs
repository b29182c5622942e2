//! From the Fair Scheduler to the Capacity Scheduler.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Command;
use std::sync::Arc;

use headroom::analysis::migrate::{Comparison, Migration, Request};
use headroom::config::{self, PREFIX};
use headroom::editing::runs_fair;
use headroom::formats::export::{self, Format};
use headroom::scenario::{Imported, Properties, Scenario, Severity};
use headroom::sim::{self, Run};

use super::{case, json_of, path};

const CASES: [&str; 11] = [
    "assignmultiple",
    "before-fs2cs",
    "drf-and-fifo",
    "fair-share-preemption",
    "max-am-share",
    "max-running-apps",
    "min-max-resources",
    "min-share-preemption",
    "placement-rules",
    "reservations-and-node-loss",
    "weights",
];

/// What Hadoop's converter makes of the queues of `before-fs2cs`, as far as it bears on the run.
const FS2CS: [(&str, &str); 7] = [
    ("root.queues", "adhoc,default,etl"),
    ("root.adhoc.capacity", "1.0w"),
    ("root.default.capacity", "1.0w"),
    ("root.etl.capacity", "3.0w"),
    ("root.adhoc.user-limit-factor", "-1.0"),
    ("root.etl.user-limit-factor", "-1.0"),
    ("per-node-heartbeat.multiple-assignments-enabled", "false"),
];

fn finished(scenario: &Scenario, request: Request) -> Migration {
    let mut migration = Migration::new(Arc::new(scenario.clone()), request).unwrap();
    while !migration.step() {}
    migration
}

/// The result must load without a warning on its version.
fn migrated(scenario: &Scenario, version: &str) -> (Scenario, Comparison) {
    let migration = finished(scenario, Request { version: Some(version.to_owned()), own: None });
    let (after, comparison) =
        migration.result().unwrap_or_else(|problems| panic!("{version}: {problems:?}")).unwrap();
    let mut problems = config::check(after).problems;
    problems.retain(|problem| problem.severity <= Severity::Warning);
    assert!(problems.is_empty() && !runs_fair(after), "{version}: {problems:?}");
    (after.clone(), comparison)
}

fn with_file(name: &str, queues: &str) -> Scenario {
    Scenario { fair_scheduler_xml: Some(format!("<allocations>{queues}</allocations>")), ..case(name) }
}

fn value<'a>(scenario: &'a Scenario, key: &str) -> &'a str {
    scenario.properties.get(&[PREFIX, key].concat()).map_or("-", String::as_str)
}

/// When each app completes in Hadoop's own log of a case.
fn hadoops_ends(name: &str) -> BTreeMap<String, u32> {
    let log = fs::read_to_string(path(name).with_extension("csv")).unwrap();
    let rows = log.lines().map(|line| line.split(',').collect::<Vec<_>>());
    rows.filter(|row| row[1] == "completed").map(|row| (row[2].to_owned(), row[0].parse().unwrap())).collect()
}

fn queues_of_apps(run: &Run) -> Vec<Option<&str>> {
    run.apps.iter().map(|app| Some(run.queues[app.queue?.index()].path.as_str())).collect()
}

fn peak_mb(run: &Run, path: &str) -> i64 {
    let queue = run.queues.iter().find(|queue| queue.path == path).unwrap();
    queue.tracks[0].used.0[0].points.iter().map(|point| point.1).max().unwrap_or(0)
}

#[test]
fn where_fs2cs_halves_an_apps_time_every_app_stays_within_15_percent_of_hadoops() {
    let ends = hadoops_ends("before-fs2cs");
    assert_eq!(ends["small"], 366);
    for version in ["2.10.2", "3.1.1", "3.2.4", "3.3.6", "3.4.2", "3.5.0"] {
        let (after, comparison) = migrated(&case("before-fs2cs"), version);
        let run = sim::run(&after).unwrap();
        for app in &run.apps {
            let (before_s, after_s) = (ends[&app.name], app.completed_s().unwrap());
            assert!(
                before_s.abs_diff(after_s) * 100 <= before_s * 15,
                "{version}: {} ends at {after_s}",
                app.name
            );
        }
        assert_eq!((value(&after, "root.adhoc.maximum-capacity"), peak_mb(&run, "root.adhoc")), ("25", 8192));
        assert!(comparison.is_close && after.apps == case("before-fs2cs").apps);
    }
}

#[test]
fn every_case_loads_with_and_without_weights_and_its_apps_complete_in_their_queues() {
    for (name, version) in
        CASES.into_iter().flat_map(|name| ["3.1.1", "3.4.2"].map(|version| (name, version)))
    {
        let (before, after) =
            (sim::run(&case(name)).unwrap(), sim::run(&migrated(&case(name), version).0).unwrap());
        assert_eq!(queues_of_apps(&before), queues_of_apps(&after), "{name} on {version}");
        let completed = after.apps.iter().filter(|app| app.completed_s().is_some()).count();
        assert_eq!(completed, hadoops_ends(name).len(), "{name} on {version}");
    }
}

#[test]
fn weights_stay_weights_or_become_percentages_and_a_minimum_raises_its_queue() {
    let capacities = |name, version, queues: &[&str]| {
        let (after, _) = migrated(&case(name), version);
        queues
            .iter()
            .map(|queue| value(&after, &format!("root.{queue}.capacity")))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(capacities("weights", "3.4.2", &["etl", "adhoc"]), "3w 1w");
    // Of 32 GB, prod has its minimum of 20, capped its maximum of 4, and dev the other 8.
    assert_eq!(capacities("min-max-resources", "3.4.2", &["prod", "dev", "capped"]), "2.5w 1w 0.5w");
    // New users, who can no longer get a queue of their own, need `default`.
    assert_eq!(capacities("drf-and-fifo", "3.3.6", &["mixed", "line", "default"]), "50 25 25");
}

#[test]
fn a_nested_maximum_is_a_part_of_its_parents_and_what_maximums_leave_goes_to_a_stopped_queue() {
    let mut scenario = with_file(
        "weights",
        "<queue name='p'><weight>4</weight><maxResources>50%</maxResources>
           <queue name='etl'><maxResources>8192 mb, 8 vcores</maxResources></queue>
           <queue name='adhoc'><maxResources>4096 mb, 32 vcores</maxResources></queue></queue>
         <queue name='etl'/>",
    );
    scenario.apps.iter_mut().for_each(|app| app.queue = format!("p.{}", app.queue));
    let (after, comparison) = migrated(&scenario, "3.2.4");
    let maximums =
        ["p", "p.p-etl", "p.adhoc"].map(|queue| value(&after, &format!("root.{queue}.maximum-capacity")));
    // Hadoop 3.2 knows a queue by its own name alone, so one of the two named etl needs another.
    assert_eq!(maximums, ["50", "50", "25"]);
    assert_eq!(value(&after, "root.p.unused1.state"), "STOPPED");
    let run = sim::run(&after).unwrap();
    assert_eq!([peak_mb(&run, "root.p.p-etl"), peak_mb(&run, "root.p.adhoc")], [8192, 4096]);
    assert!(
        comparison.notes.iter().any(|note| note.contains("adhoc in place of p.adhoc")),
        "{:?}",
        comparison.notes
    );
}

const PREEMPTION_KEY: &str = "yarn.scheduler.fair.preemption";

/// The user ann gets `root.users.ann` beside the listed `root.ann`, and bob names one of two queues named etl.
fn with_shared_names(preempts: bool) -> Scenario {
    let mut scenario = with_file(
        "weights",
        "<defaultFairSharePreemptionTimeout>10</defaultFairSharePreemptionTimeout>
         <queue name='ann'/><queue name='users' type='parent'/>
         <queue name='prod'><queue name='etl'/></queue><queue name='dev'><queue name='etl'/></queue>
         <queuePlacementPolicy><rule name='specified'/>
           <rule name='nestedUserQueue'><rule name='default' queue='users'/></rule></queuePlacementPolicy>",
    );
    scenario.properties.insert(PREEMPTION_KEY.to_owned(), preempts.to_string());
    for (app, queue) in scenario.apps.iter_mut().zip(["default", "root.dev.etl"]) {
        queue.clone_into(&mut app.queue);
        app.stages.iter_mut().for_each(|stage| stage.count = 4);
    }
    scenario
}

#[test]
fn no_two_queues_share_a_name_where_preemption_or_mappings_would_fail_on_it() {
    for (version, preempts) in [("3.3.6", false), ("3.3.6", true), ("3.4.2", true), ("3.5.0", true)] {
        let (after, comparison) = migrated(&with_shared_names(preempts), version);
        let run = sim::run(&after).unwrap();
        let names: BTreeSet<_> = run.queues.iter().map(|queue| queue.path.rsplit('.').next()).collect();
        assert_eq!(names.len(), run.queues.len(), "{version}: {names:?}");
        let (queues, notes) = (queues_of_apps(&run), comparison.notes.join(" "));
        assert_eq!((queues[0], after.apps[0].queue.as_str()), (Some("root.users.users-ann"), "default"));
        assert!(queues[1].is_some_and(|path| path.starts_with("root.dev.")), "{version}: {queues:?}");
        assert!(notes.contains("root.users.ann is root.users.users-ann"), "{version}: {notes}");
        assert_eq!(notes.contains("preemption fails"), preempts, "{version}: {notes}");
    }
}

#[test]
fn without_preemption_shared_names_stay_and_with_it_the_users_own_settings_get_a_note() {
    let (after, _) = migrated(&with_shared_names(false), "3.4.2");
    assert_eq!(queues_of_apps(&sim::run(&after).unwrap()), [Some("root.users.ann"), Some("root.dev.etl")]);

    let mut own = after.properties;
    own.insert("yarn.resourcemanager.scheduler.monitor.enable".to_owned(), "true".to_owned());
    let migration = finished(&with_shared_names(true), Request { version: None, own: Some(own) });
    let notes = migration.result().unwrap().unwrap().1.notes;
    assert!(notes.iter().any(|note| note.ends_with("before you deploy this: ann, etl.")), "{notes:?}");
}

#[test]
fn the_cost_of_a_setting_that_is_not_simulated_is_not_known() {
    let mut scenario = case("weights");
    scenario
        .properties
        .insert("yarn.scheduler.fair.continuous-scheduling-enabled".to_owned(), "true".to_owned());
    let gaps = migrated(&scenario, "3.4.2").1.no_equivalent;
    let gap = gaps.iter().find(|gap| gap.setting == "continuous-scheduling-enabled").unwrap();
    assert_eq!(gap.cost, "Not known: it is not simulated.");
}

#[test]
fn a_hidden_principal_is_named_and_does_not_stop_the_export_of_the_new_file() {
    let mut before = with_file(
        "weights",
        "<queue name='etl'><aclSubmitApps>ann,hive/[hidden]</aclSubmitApps></queue><queue name='adhoc'/>",
    );
    before.imported = Some(Imported { properties: before.properties.clone(), ..Imported::default() });
    let export = export::export(&migrated(&before, "3.4.2").0, Format::CapacityScheduler).unwrap();
    assert!(export.text.contains("hive/[hidden]"));
    assert!(export.problems.iter().any(|problem| problem.message.contains("Kerberos principal")));
}

#[test]
fn queues_for_users_are_created_as_before_or_else_listed() {
    let mut scenario = with_file(
        "weights",
        "<queue name='users' type='parent'><maxChildResources>25%</maxChildResources></queue>
         <queuePlacementPolicy><rule name='nestedUserQueue'><rule name='default' queue='users'/></rule></queuePlacementPolicy>",
    );
    scenario.apps.iter_mut().for_each(|app| app.queue = "default".to_owned());
    for version in ["3.1.1", "3.3.6", "3.4.2"] {
        let (after, _) = migrated(&scenario, version);
        let run = sim::run(&after).unwrap();
        assert_eq!(queues_of_apps(&run), [Some("root.users.ann"), Some("root.users.bob")], "{version}");
        assert_eq!((peak_mb(&run, "root.users.ann"), &after.apps), (8192, &scenario.apps), "{version}");
    }
}

#[test]
fn acls_are_switched_on_since_the_fair_scheduler_always_checks_them() {
    let closed = "<aclSubmitApps> </aclSubmitApps><aclAdministerApps> </aclAdministerApps>";
    let queues = "<queue name='etl'><aclSubmitApps>ann</aclSubmitApps></queue><queue name='adhoc'/>";
    let (after, _) =
        migrated(&with_file("weights", &format!("<queue name='root'>{closed}{queues}</queue>")), "3.4.2");
    assert_eq!(queues_of_apps(&sim::run(&after).unwrap()), [Some("root.etl"), None]);
}

#[test]
fn a_limit_on_running_apps_is_kept_where_it_can_be_and_else_listed_with_its_cost() {
    let (after, comparison) = migrated(&case("max-running-apps"), "3.3.6");
    assert_eq!(
        [value(&after, "root.etl.max-parallel-apps"), value(&after, "user.bob.max-parallel-apps")],
        ["2", "1"]
    );
    assert!(comparison.no_equivalent.iter().all(|gap| !gap.setting.contains("maxRunningApps")));

    let (_, comparison) = migrated(&case("max-running-apps"), "3.2.4");
    let gap = comparison.no_equivalent.iter().find(|gap| gap.setting == "maxRunningApps of etl").unwrap();
    assert!(gap.cost.starts_with("The setting affects"), "{}", gap.cost);
    assert!(comparison.tuned.iter().any(|tuned| tuned.key.ends_with("root.etl.maximum-am-resource-percent")));
}

#[test]
fn the_output_of_fs2cs_is_compared_as_it_is_and_its_lost_maximum_is_named() {
    let own: Properties = FS2CS.map(|(key, value)| ([PREFIX, key].concat(), value.to_owned())).into();
    let migration = finished(&case("before-fs2cs"), Request { version: None, own: Some(own.clone()) });
    let (after, comparison) = migration.result().unwrap().unwrap();
    assert!(own.iter().all(|(key, value)| after.properties[key] == *value) && comparison.tuned.is_empty());
    // Hadoop ends `small` at 183 s with these settings, and at 366 s before.
    assert!(
        comparison.headline.contains("small takes 3 min 3 s (today it takes 6 min 6 s)"),
        "{}",
        comparison.headline
    );
    let gap = &comparison.no_equivalent[0];
    assert_eq!(
        (gap.setting.as_str(), gap.instead.as_str()),
        ("maxResources of adhoc", "It is not kept: adhoc may now take 100% of the cluster.")
    );

    let too_old =
        finished(&case("before-fs2cs"), Request { version: Some("3.3.6".to_owned()), own: Some(own) });
    assert_eq!(too_old.result().unwrap_err()[0].severity, Severity::Refused);
}

#[test]
fn the_changes_of_a_migrated_import_need_one_restart_and_no_stopped_queue() {
    let mut before = case("weights");
    before.imported =
        Some(Imported { properties: before.properties.clone(), partial: true, ..Imported::default() });
    let (after, _) = migrated(&before, "3.4.2");
    let changes = export::changes(&after).unwrap();
    assert!(matches!(&changes.conditions[..], [only] if only.contains("restart the ResourceManager")));
    assert!(export::export(&after, Format::CapacityScheduler).unwrap().text.contains("<value>3w</value>"));
    assert!(export::export(&after, Format::SchedulerConf).is_err());
}

#[test]
fn the_command_prints_a_scenario_and_refuses_one_that_has_nothing_to_migrate() {
    let migrate = |file: &std::path::Path| {
        Command::new(env!("CARGO_BIN_EXE_headroom")).arg("migrate").arg(file).output().unwrap()
    };
    let output = migrate(&path("before-fs2cs"));
    let after = Scenario::from_json(&output.stdout).unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("Settings without an equivalent"));
    let report = json_of("migrate", &case("before-fs2cs"));
    assert_eq!(report["scenario"]["properties"], serde_json::json!(after.properties));
    assert_eq!(report["queues"][0]["before"]["mean_elapsed_s"], 366.0);

    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, after.to_json()).unwrap();
    let again = migrate(file.path());
    assert!(
        again.status.code() == Some(1)
            && String::from_utf8_lossy(&again.stderr).contains("nothing to migrate")
    );
}
