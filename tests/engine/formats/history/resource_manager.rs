//! The audit log and the app summary.

use super::*;

fn clock(at_s: f64) -> String {
    format!("2024-03-04 08:{:02}:{:06.3}", (at_s / 60.0) as u32, at_s % 60.0).replace('.', ",")
}

/// The audit lines of an app, from each container's memory, grant and release. The first is the ApplicationMaster's,
/// which registers 4 s after its grant.
fn audit(app: u32, containers: &[(u32, f64, f64)]) -> Vec<String> {
    let id = format!("1700000000000_{app:04}");
    let line = |at_s, operation: &str, rest: String| {
        let start =
            format!("{} INFO resourcemanager.RMAuditLogger: USER=ana\tOPERATION={operation}", clock(at_s));
        format!("{start}\tTARGET=SchedulerApp\tRESULT=SUCCESS\tAPPID=application_{id}\t{rest}\n")
    };
    let mut lines = vec![
        line(0.0, "Submit Application Request", "QUEUENAME=etl".to_owned()),
        line(containers[0].1 + 4.0, "Register App Master", format!("APPATTEMPTID=appattempt_{id}_000001")),
    ];
    for (number, (mb, from_s, to_s)) in (1..).zip(containers) {
        let rest = format!("CONTAINERID=container_{id}_01_{number:06}\tRESOURCE=<memory:{mb}, vCores:1>");
        lines.extend([
            line(*from_s, "AM Allocated Container", rest.clone()),
            line(*to_s, "AM Released Container", rest),
        ]);
    }
    lines.sort();
    lines
}

/// Each stage's count, memory, duration, pause and parallelism.
fn shape(lines: &[String]) -> Vec<(u32, u32, u32, u32, Option<u32>)> {
    let stages = scenario(&[text("rm-audit.log", lines.concat())]).apps.remove(0).stages;
    stages
        .iter()
        .map(|stage| (stage.count, stage.memory_mb, stage.duration_s, stage.pause_s, stage.parallelism))
        .collect()
}

#[test]
fn containers_that_queued_for_their_own_room_are_one_stage() {
    let starved = audit(1, &[(1024, 0.0, 68.0), (2048, 5.0, 25.0), (2048, 25.1, 45.1), (2048, 45.2, 65.2)]);
    assert_eq!(shape(&starved), [(3, 2048, 20, 0, None)]);
    assert_eq!(tenths(only_app(&[text("log", starved.concat())]).delays), [Some(40), Some(0), Some(28)]);
}

#[test]
fn an_app_that_left_its_room_unused_keeps_its_own_limit() {
    let tasks = [(1024, 0.0, 42.0), (2048, 5.0, 20.0), (2048, 5.0, 35.0), (2048, 22.0, 37.0)];
    assert_eq!(shape(&audit(1, &tasks)), [(3, 2048, 20, 0, Some(2))]);
}

#[test]
fn a_gap_is_the_apps_own_unless_room_came_free_just_then() {
    let own = audit(1, &[(1024, 0.0, 70.0), (2048, 5.0, 15.0), (4096, 46.0, 66.0)]);
    assert_eq!(shape(&own), [(1, 2048, 10, 0, None), (1, 4096, 20, 30, None)]);
    let blocker = audit(2, &[(1024, 1.0, 50.0), (8192, 6.0, 45.9)]);
    assert_eq!(shape(&[own, blocker].concat())[1], (1, 4096, 20, 0, None));
}

#[test]
fn an_app_without_tasks_holds_its_application_master() {
    let scenario = scenario(&[text("log", audit(1, &[(1024, 0.0, 64.0)]).concat())]);
    assert_eq!((scenario.apps[0].has_tasks(), scenario.apps[0].stages[0].pause_s), (false, 60));
    assert!((64..=65).contains(&assert_completes(&scenario).apps[0].completed_s().unwrap()));
}

#[test]
fn rolled_files_come_in_any_order_and_may_overlap() {
    let lines = audit(1, &[(1024, 0.0, 70.0), (2048, 5.0, 15.0), (2048, 5.0, 25.0), (4096, 46.0, 66.0)]);
    let rolled =
        [text("rm.log", lines[4..].concat()), text("rm.log.1.gz", gzip(lines[..6].concat().as_bytes()))];
    assert_eq!(scenario(&rolled), scenario(&[text("rm.log", lines.concat())]));
}

#[test]
fn apps_that_the_log_shows_in_part_are_said() {
    let (early, late) = (
        audit(1, &[(1024, 0.0, 30.0), (2048, 5.0, 25.0)]),
        audit(2, &[(1024, 1.0, 99.0), (2048, 10.0, 98.0)]),
    );
    let import = import(&[text("log", [&early[3..], &late[..4]].concat().concat())]);
    // The log ends at second 30.
    assert_eq!((import.scenario.apps.len(), stages(&import.scenario, 0)), (1, vec![(1, 2048, 20)]));
    assert_says(&import, Severity::Note, "does not show the ApplicationMaster's start for 1 app");
    assert_says(&import, Severity::Note, "had not ended");
}

#[test]
fn the_summary_names_an_app_and_tells_what_was_preempted() {
    let app = only_app(&[log("rm.log")]);
    assert_eq!((app.name.as_str(), app.queue.as_str()), ("load, then =sum", "root.etl"));
    // The maps' containers lived 12 s and 32 s, and the reducer's outlived them by 8 s.
    let stages: Vec<_> =
        app.stages.iter().map(|stage| (stage.count, stage.memory_mb, stage.duration_s)).collect();
    assert_eq!(stages, [(2, 3072, 22), (1, 4096, 8)]);
    let observed = app.observed.unwrap();
    assert_eq!((observed.wait_s, observed.elapsed_s, observed.preempted), (Some(59), Some(110), 1));
    assert_eq!(observed.allocated_mb[0], (59, 2048));
}

#[test]
fn the_summary_alone_is_replayed_as_a_reply_is() {
    let app = only_app(&[text("rm-appsummary.log", contents("rm.log").lines().last().unwrap())]);
    assert!(app.is_estimated() && app.has_tasks());
    assert_eq!(app.observed.unwrap().memory_mb_s, 391_168);
    assert_unreadable(
        &[text("rm.log", contents("rm.log").lines().next().unwrap())],
        &["no line of RMAuditLogger"],
    );
}

#[test]
fn containers_whose_release_is_not_logged_end_with_their_app() {
    let mut lines = audit(1, &[(1024, 0.0, 30.0), (2048, 5.0, 25.0)]);
    lines[4] = lines[4].replace("AM Released Container", "Application Finished - Killed");
    lines.truncate(5);
    lines.extend(audit(2, &[(1024, 1.0, 600.0)]));
    assert_eq!(shape(&lines), [(1, 2048, 20, 0, None)]);
}
