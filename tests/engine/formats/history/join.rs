//! Several sources of one app, and apps of several sources.

use super::*;

#[test]
fn the_richest_source_gives_the_work_and_the_resource_manager_the_delays() {
    let app = only_app(&[log("rm.log"), log("json.jhist")]);
    assert_eq!(app, only_app(&[log("json.jhist"), log("rm.log")]));
    let job = app.mapreduce.as_ref().unwrap();
    assert_eq!((job.maps.count, job.properties["yarn.app.mapreduce.am.resource.mb"].as_str()), (2, "2048"));
    // It was granted at 59 s and launched at 66 s. Each container lived 2 s longer than its attempt. It
    // finished at 109 s and was released at 116 s.
    assert_eq!(tenths(app.delays), [Some(70), Some(20), Some(70)]);
    assert_eq!(app.observed.map(|observed| (observed.memory_mb_s, observed.preempted)), Some((391_168, 1)));
}

#[test]
fn the_audit_logs_time_zone_follows_from_an_app_that_it_shares() {
    let audit: String =
        contents("rm.log").split_inclusive('\n').filter(|line| line.contains("OPERATION")).collect();
    // Another app, an hour later, that only the audit log has.
    let later = audit.replace("_0002", "_0003").replace(" 03:", " 04:");
    let scenario = scenario(&[text("rm-audit.log", audit + &later), log("json.jhist")]);
    let submitted: Vec<_> = scenario.apps.iter().map(|app| (app.submit_s, app.queue.as_str())).collect();
    assert_eq!(submitted, [(0, "root.etl"), (3600, "root.etl")]);
}

#[test]
fn only_the_last_attempt_of_an_app_is_replayed() {
    let second = contents("events")
        .replace("\"App Attempt ID\":\"1\"", "\"App Attempt ID\":\"2\"")
        .replace("3g", "5g");
    let import = import(&[text("logs.zip", zip(&[text("app_2", second), log("events")]))]);
    let [app] = &import.scenario.apps[..] else { panic!("{:?}", import.scenario.apps) };
    assert_eq!(app.spark.as_ref().unwrap().properties["spark.executor.memory"], "5g");
    assert_says(&import, Severity::Note, "Only the last attempt");
}

#[test]
fn a_logs_nodes_give_way_to_any_other_files_and_to_known_ones() {
    assert_eq!(pools(&scenario(&[log("events")]))[0].1, 1);
    let listed = scenario(&[file("nodes.json"), file("capacity-scheduler.xml")]);
    assert_eq!(pools(&scenario(&[log("events"), file("nodes.json")])), pools(&listed));
    assert_eq!(pools(&on_page(&[log("events")], &listed).scenario), pools(&listed));
}

#[test]
fn logs_that_are_years_apart_keep_their_times_of_day() {
    let import = import(&[log("json.jhist"), log("binary.jhist.gz")]);
    // They were submitted at 22:15:00 and at 16:51:55.
    assert_eq!(import.scenario.apps[1].submit_s, 18 * 3600 + 36 * 60 + 55);
    assert_says(&import, Severity::Note, "skips 1,140 days");
}

#[test]
fn a_note_on_many_files_is_made_once() {
    let job = |number| {
        text(&format!("{number}.jhist"), contents("json.jhist").replace("_0002", &format!("_000{number}")))
    };
    let import = import(&(1..=5).map(job).collect::<Vec<_>>());
    let about_settings = import.remarks.iter().filter(|remark| remark.problem.message.contains("_conf.xml"));
    assert_eq!(
        about_settings.map(|remark| remark.file.as_str()).collect::<Vec<_>>(),
        ["1.jhist and 4 other files"]
    );
    assert_eq!(import.scenario.apps.len(), 5);
}

/// The log `events`, of an app that takes 65 s with a driver of 2 GB, as that of another with this executor.
fn other_app(number: u32, executor_memory: &str) -> Input {
    let events = contents("events").replace("_0001", &format!("_{number:04}")).replace("3g", executor_memory);
    text(&format!("app_{number}"), events)
}

/// Checks that each app completes within a tenth of the 65 s in its log.
#[track_caller]
fn assert_no_app_waits(scenario: &Scenario) {
    let times_s: Vec<_> = sim::run(scenario).unwrap().apps.iter().map(|app| app.completed_s()).collect();
    let elapsed_s =
        times_s.iter().zip(&scenario.apps).map(|(end_s, app)| end_s.map(|end_s| end_s - app.submit_s));
    assert!(
        elapsed_s.clone().all(|elapsed_s| elapsed_s.is_some_and(|elapsed_s| elapsed_s.abs_diff(65) <= 6)),
        "{times_s:?}"
    );
}

#[test]
fn logs_alone_get_the_nodes_on_which_their_apps_ran_together() {
    let import = import(&(1..=6).map(|number| other_app(number, "3g")).collect::<Vec<_>>());
    // Six drivers of 2 GB are a tenth of 120 GB. A node has one driver and one executor of 4 GB.
    assert_eq!(pools(&import.scenario), [("worker", 20, 6144, 2)]);
    assert_no_app_waits(&import.scenario);
    assert_says(&import, Severity::Warning, "History alone does not give the cluster's size");
}

#[test]
fn a_logs_nodes_are_raised_until_its_queue_may_hold_it() {
    let queues = xml(&[
        ("~root.queues", "etl,other"),
        ("~root.etl.capacity", "10"),
        ("~root.etl.maximum-capacity", "10"),
        ("~root.other.capacity", "90"),
    ]);
    let scenario = scenario(&[log("events"), queues]);
    assert_eq!(pools(&scenario), [("worker", 10, 6144, 2)]);
    assert_no_app_waits(&scenario);
}

#[test]
fn a_later_log_is_not_held_to_what_was_assumed_for_an_earlier_one() {
    let earlier = scenario(&[other_app(1, "10g")]);
    assert_no_app_waits(&on_page(&[other_app(2, "20g")], &earlier).scenario);
}
