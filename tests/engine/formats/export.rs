//! What is written, and that it reads back.

use headroom::formats::export::{Format, export};
use headroom::scenario::{PropertyEdits, apply_edits};

use super::*;

fn cluster() -> Scenario {
    scenario(&[file("capacity-scheduler.xml"), file("yarn-site.xml")])
}

pub fn edited(mut scenario: Scenario, edits: &[(&str, Option<&str>)]) -> Scenario {
    let edits: PropertyEdits =
        edits.iter().map(|(key, value)| (full(key), value.map(str::to_owned))).collect();
    apply_edits(&mut scenario.properties, &edits);
    scenario
}

pub fn exported(scenario: &Scenario, format: Format) -> String {
    export(scenario, format).unwrap().text
}

fn reimported(original: &Scenario, formats: &[Format]) -> Scenario {
    scenario(&formats.iter().map(|format| text("export", exported(original, *format))).collect::<Vec<_>>())
}

/// The text without its indentation and line ends.
fn flat(text: &str) -> String {
    text.lines().map(str::trim).collect()
}

#[test]
fn every_whole_format_reads_back_with_the_same_settings() {
    let original =
        edited(cluster(), &[("~root.etl.acl_administer_queue", Some(" <img onerror=x>,a&\"b]]>\\é\r\n"))]);
    let files = [Format::CapacityScheduler, Format::YarnSite];
    for formats in [&files[..], &[Format::Ambari], &[Format::Emr]] {
        assert_eq!(reimported(&original, formats).properties, original.properties);
    }
    let quoted = edited(cluster(), &[("~root.etl.acl_administer_queue", Some(" a,b#c'd\"$e\\"))]);
    assert_eq!(reimported(&quoted, &[Format::Dataproc]).properties, quoted.properties);
    let blueprint = scenario(&[file("blueprint.json")]);
    assert_eq!(reimported(&blueprint, &[Format::Ambari]).node_groups, blueprint.node_groups);
}

#[test]
fn an_empty_acl_still_lets_nobody_in_after_export() {
    let original = edited(cluster(), &[("~root.acl_submit_applications", Some(""))]);
    assert_eq!(
        get(&reimported(&original, &[Format::CapacityScheduler]), "~root.acl_submit_applications"),
        Some(" ")
    );
}

#[test]
fn each_change_says_what_it_needs_and_how_to_roll_it_back() {
    let changed = edited(
        cluster(),
        &[
            ("~root.etl.user-limit-factor", Some("2")),
            ("yarn.scheduler.minimum-allocation-mb", Some("256")),
            ("yarn.nodemanager.resource.cpu-vcores", None),
        ],
    );
    let expected = "# 3 changes since the import

# yarn-site.xml; needs a restart of the NodeManagers
- yarn.nodemanager.resource.cpu-vcores=6
# Rollback: set it to 6

# capacity-scheduler.xml; needs refreshQueues
+ yarn.scheduler.capacity.root.etl.user-limit-factor=2
# Rollback: remove the key

# yarn-site.xml; needs a restart of the ResourceManager
- yarn.scheduler.minimum-allocation-mb=512
+ yarn.scheduler.minimum-allocation-mb=256
# Rollback: set it to 512
";
    assert_eq!(exported(&changed, Format::Changes), expected);
    let steps = export(&changed, Format::SchedulerConf).unwrap().steps;
    assert_eq!(steps.iter().map(|step| step.body.is_some()).collect::<Vec<_>>(), [true, false, false]);
    assert!(steps[1].action.contains("set yarn.scheduler.minimum-allocation-mb to 256"));
}

#[test]
fn the_api_body_adds_and_updates_queues_and_its_rollback_undoes_that() {
    let changed = edited(
        cluster(),
        &[
            ("~root.queues", Some("etl,adhoc,ml")),
            ("~root.ml.capacity", Some("10")),
            ("~root.etl.capacity", Some("60")),
            ("~maximum-applications", Some("500")),
        ],
    );
    let queue = |tag, path, capacity| {
        format!(
            "<{tag}><queue-name>{path}</queue-name><params><entry><key>capacity</key><value>{capacity}</value></entry></params></{tag}>"
        )
    };
    let global = |value| {
        format!(
            "<global-updates><entry><key>{PREFIX}maximum-applications</key>{value}</entry></global-updates></sched-conf>"
        )
    };
    let body = [
        "<sched-conf>".to_owned(),
        queue("add-queue", "root.ml", 10),
        queue("update-queue", "root.etl", 60),
        global("<value>500</value>"),
    ];
    assert!(flat(&exported(&changed, Format::SchedulerConf)).ends_with(&body.concat()));
    let rollback = [
        "<sched-conf><remove-queue>root.ml</remove-queue>".to_owned(),
        queue("update-queue", "root.etl", 70),
        global(""),
    ];
    assert!(flat(&exported(&changed, Format::SchedulerConfRollback)).ends_with(&rollback.concat()));
}

#[test]
fn after_a_partial_import_only_changes_are_exported() {
    let changed = edited(scenario(&[file("scheduler.xml")]), &[("~root.adhoc.maximum-capacity", Some("60"))]);
    for format in [Format::CapacityScheduler, Format::YarnSite, Format::Ambari, Format::Emr] {
        assert!(export(&changed, format).err().unwrap().message.contains("partial"));
    }
    assert_eq!(exported(&changed, Format::SchedulerConf).matches("<entry>").count(), 1);
}

#[test]
fn settings_that_hadoop_would_refuse_are_not_exported() {
    let refused = edited(cluster(), &[("~root.etl.capacity", Some("1"))]);
    assert_eq!(
        export(&refused, Format::CapacityScheduler).err().map(|problem| problem.severity),
        Some(Severity::Refused)
    );
}

#[test]
fn an_old_version_gets_only_settings_that_it_has() {
    let mut old = edited(
        cluster(),
        &[
            ("~root.etl.capacity", Some("2w")),
            ("~root.adhoc.capacity", Some("1w")),
            ("~root.etl.max-parallel-apps", Some("5")),
            ("~root.etl.user-limit-factor", Some("-1")),
        ],
    );
    old.hadoop_version = Some("2.7.3".to_owned());
    let back = reimported(&old, &[Format::CapacityScheduler]);
    let values = ["etl.capacity", "adhoc.capacity", "etl.max-parallel-apps", "etl.user-limit-factor"]
        .map(|key| get(&back, &format!("~root.{key}")));
    assert_eq!(values, [Some("66.667"), Some("33.333"), None, Some("1000")]);
    let absolute = edited(old, &[("~root.etl.capacity", Some("[memory=1024,vcores=1]"))]);
    assert!(export(&absolute, Format::Emr).err().unwrap().message.contains("was added in Hadoop 3.1"));
}

#[test]
fn a_key_goes_back_to_the_file_that_it_came_from() {
    let wait = "yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill";
    let scheduler = [
        ("~root.queues", "default,tokenizer"),
        ("~root.default.capacity", "50"),
        ("~root.tokenizer.capacity", "50"),
        ("~root.tokenizer.vendor-quota", "5"),
        ("yarn.scheduler.queue-placement-rules.app-name", "nightly:default"),
        (wait, "60000"),
    ];
    let site = [("yarn.nodemanager.resource.memory-mb", "4096"), ("~maximum-applications", "7")];
    let types = [("yarn.resource-types.memory-mb.minimum-allocation", "512")];
    let imported = scenario(&[xml(&scheduler), xml(&site), xml(&types)]);
    for (format, own) in [
        (Format::CapacityScheduler, &scheduler[..]),
        (Format::YarnSite, &site),
        (Format::ResourceTypes, &types),
    ] {
        assert_eq!(
            read(&[text("export", exported(&imported, format))]).properties,
            properties(own),
            "{format:?}"
        );
    }
    let changed = edited(imported, &[(wait, Some("1000")), ("~maximum-applications", None)]);
    let diff = exported(&changed, Format::Changes);
    assert!(
        diff.contains(&format!("# capacity-scheduler.xml; needs refreshQueues\n- {wait}=60000")),
        "{diff}"
    );
    assert!(
        diff.contains(&full("# yarn-site.xml; needs refreshQueues\n- ~maximum-applications=7")),
        "{diff}"
    );
    // The API's store lies over yarn-site.xml, and can't unset a key of that file.
    let export = export(&changed, Format::SchedulerConf).unwrap();
    assert!(export.text.contains(wait) && !export.text.contains("maximum-applications"));
    assert!(export.steps[1].action.contains(&full("remove ~maximum-applications")));
}

#[test]
fn final_marks_and_variables_are_written_as_they_were() {
    let original = full(
        "<configuration><property><name>~root.queues</name><value>a,b</value><final>true</final></property>\
         <property name='team.share' value='3'/><property name='~root.a.user-limit-factor' value='${team.share}'/>\
         <property name='~root.a.capacity' value='40'/><property name='~root.b.capacity' value='60'/>\
         <property name='~root.a.maximum-capacity' value='${~root.a.capacity}'/></configuration>",
    );
    let imported = scenario(&[text("a.xml", original)]);
    let written = flat(&exported(&imported, Format::CapacityScheduler));
    for part in
        ["<value>a,b</value><final>true</final>", "team.share</name><value>3<", "<value>${team.share}<"]
    {
        assert!(written.contains(part), "{written} lacks {part}");
    }
    // The maximum was simulated at 40, and would follow the capacity if it were written as a variable.
    let changed = edited(imported, &[("~root.a.capacity", Some("30")), ("~root.b.capacity", Some("70"))]);
    assert_eq!(reimported(&changed, &[Format::CapacityScheduler]).properties, changed.properties);
    assert!(
        exported(&changed, Format::SchedulerConf).contains("<key>maximum-capacity</key><value>40</value>")
    );
}

#[test]
fn a_changed_node_size_is_a_change() {
    let mut changed = cluster();
    let before_mb = changed.node_groups[0].memory_mb;
    changed.node_groups[0].memory_mb = 65_536;
    let key = "yarn.nodemanager.resource.memory-mb";
    let expected = format!(
        "# 1 change since the import\n\n# yarn-site.xml on the nodes of worker; needs a restart of the NodeManagers\n\
         - {key}={before_mb}\n+ {key}=65536\n# Rollback: set it to {before_mb}\n"
    );
    assert_eq!(exported(&changed, Format::Changes), expected);
    assert_eq!(get(&reimported(&changed, &[Format::YarnSite]), key), Some("65536"));
    assert!(export(&changed, Format::SchedulerConf).unwrap().steps[1].action.contains("to 65536"));
    // A scenario of the first release does not remember its nodes.
    changed.imported.as_mut().unwrap().node_groups.clear();
    assert_eq!(exported(&changed, Format::Changes), expected);
}

#[test]
fn what_differs_between_pools_is_named_and_an_assumed_size_is_no_rollback() {
    let mut changed = scenario(&[file("blueprint.json")]);
    (changed.node_groups[0].count, changed.node_groups[1].vcores) = (5, 16);
    let site = export(&changed, Format::YarnSite).unwrap();
    let said = site.problems.iter().map(|problem| problem.message.as_str()).collect::<Vec<_>>().join("\n");
    assert!(said.contains("cpu-vcores becomes 16, in yarn-site.xml on the nodes of large"), "{said}");
    assert!(said.contains("small from 3 nodes to 5 nodes") && !site.text.contains(">16<"), "{said}");
    let mut assumed = scenario(&[file("capacity-scheduler.xml")]);
    assumed.node_groups[0].memory_mb += 1;
    assert!(exported(&assumed, Format::Changes).contains("which the import did not give"));
    assert!(!exported(&assumed, Format::Changes).contains("Give the pool"));
    assumed.node_groups[0].count = 37;
    let changes = exported(&assumed, Format::Changes);
    assert!(changes.contains(" 37 nodes, unless it has that many already"), "{changes}");
}

#[test]
fn the_changes_say_what_a_refresh_would_refuse() {
    let lowered = edited(cluster(), &[("~root.adhoc.maximum-allocation-mb", Some("1024"))]);
    assert!(
        exported(&lowered, Format::Changes)
            .contains("capacity-scheduler.xml; needs a restart of the ResourceManager")
    );
    let split = edited(
        cluster(),
        &[("~queue-mappings", None), ("~root.etl.queues", Some("a")), ("~root.etl.a.capacity", Some("100"))],
    );
    assert!(exported(&split, Format::Changes).contains("First stop root.etl"));
    // Making the queue anew would lose the ACLs that a scheduler reply does not show.
    let partial =
        edited(scenario(&[file("scheduler.xml")]), &[("~root.adhoc.maximum-allocation-mb", Some("1024"))]);
    assert!(export(&partial, Format::SchedulerConf).unwrap_err().message.contains("would lose the keys"));
}
