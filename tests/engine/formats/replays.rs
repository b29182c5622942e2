//! The work that is estimated from an `apps` reply, and what is said of a replay's error.

use headroom::analysis::accuracy::{Accuracy, measure};
use headroom::analysis::plots::allocation;
use headroom::analysis::series::{RunView, Scope};
use headroom::formats::anonymize;
use headroom::formats::import::replay::assume;
use headroom::scenario::{Replay, ReplayError, Work};
use serde_json::{Value, json};

use super::*;

/// A MapReduce job that waited, then ran, and held containers of 2 GB for `container_s` in all.
fn job(name: &str, queue: &str, [submit_s, wait_s, run_s]: [u64; 3], container_s: u64) -> Value {
    let epoch_ms = |at_s: u64| 1_700_000_000_000 + at_s * 1000;
    json!({
        "name": name, "user": name, "queue": queue, "applicationType": "MAPREDUCE", "startedTime": epoch_ms(submit_s),
        "launchTime": epoch_ms(submit_s + wait_s), "finishedTime": epoch_ms(submit_s + wait_s + run_s),
        "memorySeconds": container_s * 2048, "vcoreSeconds": container_s,
    })
}

/// Nine containers on three nodes, and two queues that may each fill them.
fn cluster(jobs: &[Value]) -> Scenario {
    let node = json!({"state": "RUNNING", "totalResource": {"memory": 6144, "vCores": 8}});
    scenario(&[
        xml(&[
            ("~root.queues", "a,b"),
            ("~root.a.capacity", "50"),
            ("~root.b.capacity", "50"),
            ("~root.a.user-limit-factor", "2"),
            ("~root.b.user-limit-factor", "2"),
        ]),
        text("nodes", json!({"nodes": {"node": vec![node; 3]}}).to_string()),
        text("apps", json!({"apps": {"app": jobs}}).to_string()),
    ])
}

/// Eight maps of 200 s fill the cluster, and a job of one map of 30 s waits for their end.
fn starved() -> Scenario {
    cluster(&[job("hog", "a", [0, 0, 208], 214 + 8 * 200), job("late", "b", [50, 156, 36], 42 + 30)])
}

fn times(scenario: &Scenario, app: usize) -> (u32, u32) {
    let app = &assert_completes(scenario).apps[app];
    (app.am_s.unwrap() - app.submit_s, app.completed_s().unwrap() - app.submit_s)
}

#[test]
fn a_starved_job_waits_as_long_again_and_not_once_there_is_room() {
    let mut scenario = starved();
    assert_eq!(stages(&scenario, 0), [(8, 2048, 200)]);
    let (wait_s, elapsed_s) = times(&scenario, 1);
    assert!(wait_s.abs_diff(156) <= 2 && elapsed_s.abs_diff(192) <= 3, "{wait_s} and {elapsed_s}");

    scenario.node_groups[0].count = 4;
    assert_eq!(times(&scenario, 1), (0, 5 + 1 + 30));
}

#[test]
fn an_app_that_nothing_held_back_is_no_faster_on_a_larger_cluster() {
    // Two and a half tasks at once, and a session that ran one for a tenth of its time.
    let mut scenario =
        cluster(&[job("narrow", "a", [0, 0, 605], 611 + 1500), job("idle", "b", [700, 0, 605], 611 + 60)]);
    for count in [3, 30] {
        scenario.node_groups[0].count = count;
        for app in 0..2 {
            assert!(times(&scenario, app).1.abs_diff(605) <= 25, "{:?}", times(&scenario, app));
        }
    }
}

#[test]
fn waiting_for_tasks_in_a_full_cluster_is_not_replayed() {
    // The second job's ApplicationMaster started at once, and its one map of 30 s only after the first job.
    let mut scenario =
        cluster(&[job("hog", "a", [0, 0, 208], 214 + 7 * 200), job("late", "b", [0, 0, 238], 244 + 30)]);
    scenario.apps.remove(0);
    assert_eq!(times(&scenario, 0), (0, 5 + 1 + 30));
}

#[test]
fn work_that_preemption_threw_away_is_not_replayed() {
    // Of eight maps of 100 s, two were killed after 50 s and ran again.
    let mut hog = job("hog", "a", [0, 0, 208], 214 + 8 * 100 + 2 * 50);
    (hog["numNonAMContainerPreempted"], hog["preemptedMemorySeconds"]) = (json!(2), json!(2 * 50 * 2048));
    assert_eq!(stages(&cluster(&[hog]), 0), [(8, 2048, 100)]);
}

/// Two jobs that are replayed in 5 + 1 + 94 s, but are said to have taken 80 and 200.
fn misreported() -> Scenario {
    let mut scenario =
        cluster(&[job("one", "a", [0, 0, 100], 106 + 94), job("two", "a", [300, 0, 100], 106 + 94)]);
    for (app, elapsed_s) in scenario.apps.iter_mut().zip([80, 200]) {
        app.stages.truncate(1);
        (app.stages[0].count, app.stages[0].duration_s) = (1, 94);
        app.observed.as_mut().unwrap().elapsed_s = Some(elapsed_s);
    }
    scenario.mark_as_recorded(None);
    scenario
}

const ERROR: Option<ReplayError> = Some(ReplayError { apps: 2, percent: (25.0 + 50.0) / 2.0 });

fn accuracy(scenario: &Scenario) -> Accuracy {
    Accuracy::of(scenario, Some(&sim::run(scenario).unwrap()))
}

#[test]
fn the_error_is_that_of_the_scenario_as_it_was_recorded() {
    let mut scenario = misreported();
    assert_eq!((accuracy(&scenario).as_recorded, accuracy(&scenario).error), (true, ERROR));
    assert!(accuracy(&scenario).summary.starts_with("The replay is off by 37.5% on average"));

    let mut unmeasured = scenario.clone();
    measure(&mut scenario);
    for changed in [&mut scenario, &mut unmeasured] {
        changed.apps[0].stages[0].duration_s = 500;
    }
    assert_eq!((accuracy(&scenario).as_recorded, accuracy(&scenario).error), (false, ERROR));
    assert!(accuracy(&scenario).summary.starts_with("These times are predictions"));
    assert_eq!(accuracy(&unmeasured).error, None);
}

#[test]
fn only_a_change_of_the_cluster_or_its_work_is_a_change() {
    let stays = |edit: &dyn Fn(&mut Scenario)| {
        let mut scenario = starved();
        edit(&mut scenario);
        Scenario::from_json(scenario.to_json().as_bytes()).unwrap().is_as_recorded()
    };
    assert!(stays(&|scenario| (scenario.name, scenario.duration_s) = ("Monday".to_owned(), 9999)));
    assert!(stays(&|scenario| assume(scenario, "a", Replay { memory_mb: 1024, ..scenario.replay["a"] })));
    assert!(stays(&|scenario| *scenario = anonymize(&scenario.clone().into()).scenario));
    assert!(!stays(&|scenario| scenario.node_groups[0].count += 1));
    assert!(!stays(
        &|scenario| _ = scenario.properties.insert(full("~root.a.maximum-capacity"), "60".to_owned())
    ));
    assert!(!stays(&|scenario| _ = scenario.apps.pop()));
}

#[test]
fn an_app_that_never_ends_is_a_whole_error_and_a_fitted_one_is_none() {
    let mut scenario = misreported();
    scenario.apps[0].work = Work::Fitted;
    scenario.apps[1].queue = "missing".to_owned();
    scenario.mark_as_recorded(None);
    let accuracy = accuracy(&scenario);
    assert_eq!(accuracy.error, Some(ReplayError { apps: 1, percent: 100.0 }));
    assert!(accuracy.summary.contains("The work of 1 app is fitted"), "{}", accuracy.summary);
}

#[test]
fn work_that_was_typed_in_is_said_to_be_assumed() {
    let accuracy = accuracy(&scenario(&[file("capacity-scheduler.xml")]));
    assert!(accuracy.error.is_none() && accuracy.summary.starts_with("The work is assumed"));
}

#[test]
fn the_chart_of_allocation_has_what_was_observed() {
    let mut scenario = cluster(&[job("one", "a", [0, 10, 100], 300), job("two", "b", [60, 0, 100], 200)]);
    scenario.apps[1].observed.as_mut().unwrap().allocated_mb = vec![(0, 1024), (20, 4096), (100, 0)];
    let run = sim::run(&scenario).unwrap();
    let plot =
        allocation(&RunView::new(&run, &Scope { to_s: 200, points: 200, ..Scope::default() })).unwrap();
    let line = plot.lines.iter().find(|line| line.name == "Observed (app averages)").unwrap();
    assert_eq!(
        [9, 10, 60, 80, 110, 160].map(|at_s| line.values[at_s]),
        [0.0, 6144.0, 7168.0, 10_240.0, 4096.0, 0.0]
    );
}
