//! Allocation by user, team and app.

use std::sync::Arc;

use headroom::analysis::plots::{Form, Line, Plot, stacked};
use headroom::analysis::series::{RunView, Scope};
use headroom::config::Resources;
use headroom::formats::anonymize;
use headroom::scenario::link::{Link, Selection};
use headroom::scenario::{Chart, Scenario, StackBy, setting};
use headroom::sim::{Recorder, Run, Simulation};
use headroom::ui::{examples, lessons};
use serde_json::{Value, json};

use super::{app, case, hadoops_log, one_queue, scope};
use crate::invariants::{for_random_fair_scenarios, for_random_scenarios};

const GB: f64 = 1024.0;
const PREFIX: &str = "yarn.scheduler.capacity.root.";

fn with_holdings(scenario: &Scenario) -> Run {
    let mut simulation = Simulation::new(Arc::new(scenario.clone())).unwrap();
    let mut recorder = Recorder::new(&simulation);
    recorder.record_holdings();
    simulation.run_to_end(&mut recorder);
    recorder.finish()
}

fn plot_in(scenario: &Scenario, stack_by: StackBy, queue: &str, scope: &Scope) -> Plot {
    let chart = Chart { stack_by, queue: queue.to_owned() };
    stacked(&RunView::new(&with_holdings(scenario), scope), scenario, &chart).unwrap()
}

/// With a value for each second.
fn plot(scenario: &Scenario, stack_by: StackBy, queue: &str) -> Plot {
    plot_in(scenario, stack_by, queue, &scope(scenario.duration_s, scenario.duration_s))
}

fn bands(plot: &Plot) -> impl Iterator<Item = &Line> {
    plot.lines.iter().filter(|line| line.form == Form::Band)
}

fn bands_gb(plot: &Plot, at_s: usize) -> Vec<(&str, f64)> {
    bands(plot).map(|line| (line.name.as_str(), line.values[at_s] / GB)).collect()
}

fn limit(plot: &Plot) -> Option<&Line> {
    plot.lines.iter().find(|line| line.form == Form::Limit)
}

fn job(name: &str, user: &str, queue: &str, tasks: u32) -> Value {
    let mut job = app(name, tasks, 1024, 500);
    (job["user"], job["queue"]) = (json!(user), json!(queue));
    job
}

/// 80 GB, of which `a` is guaranteed 20 and `b` 60.
fn two_queues(apps: Value) -> Scenario {
    let properties = [("queues", "a,b"), ("a.capacity", "25"), ("b.capacity", "75")];
    let properties = properties.map(|(key, value)| (format!("{PREFIX}{key}"), value.to_owned())).into();
    Scenario { properties, ..one_queue(10, apps) }
}

#[test]
fn each_apps_band_follows_hadoops_log() {
    let name = "lesson-user-limit-fixed";
    let (plot, log) = (plot(&case(name), StackBy::App, ""), hadoops_log(name));
    assert!(bands(&plot).count() > 1);
    for band in bands(&plot) {
        assert_eq!(band.subject, Some(Selection::App(band.name.clone())));
        for at_s in [0, 5, 100, 200, 300, 600] {
            let lines = log.iter().filter(|line| line.app == band.name && line.at_s <= at_s);
            let sign = |event: &str| if event == "allocated" { 1.0 } else { -1.0 };
            let held_mb: f64 = lines.map(|line| sign(&line.event) * f64::from(line.memory_mb)).sum();
            assert_eq!(band.values[at_s as usize], held_mb, "{} at {at_s}", band.name);
        }
    }
}

#[test]
fn every_stack_is_as_high_as_that_of_the_queues() {
    for example in examples::ALL.iter().chain(lessons::ALL) {
        let scenario = example.scenario();
        let scenario = Scenario { duration_s: scenario.duration_s.min(1200), ..scenario };
        let run = with_holdings(&scenario);
        let partitions = run.partitions.iter().map(|partition| Some(partition.label.clone()));
        for (partition, resource) in partitions.map(|label| (label, "")).chain([(None, "vcores")]) {
            let scope = Scope { partition, resource: resource.to_owned(), ..scope(1200, 1200) };
            let heights = StackBy::ALL.map(|stack_by| {
                let chart = Chart { stack_by, queue: String::new() };
                let plot = stacked(&RunView::new(&run, &scope), &scenario, &chart).unwrap();
                let height = |at_s| bands(&plot).map(|line| line.values[at_s] as i64).sum::<i64>();
                (0..plot.grid.count()).map(height).collect::<Vec<_>>()
            });
            assert!(heights.iter().all(|other| *other == heights[0]), "{}", example.name);
        }
    }
}

#[test]
fn in_any_run_the_apps_of_a_leaf_add_up_to_it_in_every_resource() {
    let check = |simulation: Simulation| {
        let run = with_holdings(simulation.scenario());
        for (queue, leaf) in run.queues.iter().enumerate().filter(|(_, queue)| queue.is_leaf) {
            for (partition, track) in leaf.tracks.iter().enumerate() {
                let apps = run.holdings.as_ref().unwrap().apps.iter().filter(|((app, held_in), _)| {
                    held_in.index() == partition && run.apps[app.index()].queue.unwrap().index() == queue
                });
                for at_s in (0..=run.until_s).step_by(3) {
                    let held: Resources = apps.clone().map(|(_, series)| series.at(at_s)).sum();
                    assert_eq!(held, track.used.at(at_s), "{} at {at_s}", leaf.path);
                }
            }
        }
    };
    for_random_scenarios(21, check);
    for_random_fair_scenarios(21, check);
}

#[test]
fn the_lesson_of_many_users_shows_them_before_and_after_its_fix() {
    let mut scenario = lessons::ALL.iter().find(|lesson| lesson.name == "many-users").unwrap().scenario();
    assert_eq!(scenario.chart.stack_by, StackBy::User);
    let before = plot(&scenario, StackBy::User, "");
    assert_eq!(bands_gb(&before, 590)[1..], [("user-2", 0.0), ("user-3", 0.0), ("user-4", 0.0)]);
    assert_eq!(limit(&before).unwrap().values[590], 100.0 * GB);

    scenario.properties.insert(format!("{PREFIX}default.minimum-user-limit-percent"), "25".to_owned());
    let after = plot(&scenario, StackBy::User, "");
    // Four users share 100 GB, and one container more: 25.25 GB, rounded up. Each may pass it by a container.
    assert!((25.0 * GB..=26.0 * GB).contains(&limit(&after).unwrap().values[590]));
    assert!(bands_gb(&after, 590).iter().all(|band| (19.0..=27.0).contains(&band.1)));
}

#[test]
fn the_line_is_the_limit_that_holds_a_user() {
    let scenario = two_queues(json!([job("other", "bob", "b", 4), job("big", "ann", "a", 100)]));
    let all = plot(&scenario, StackBy::User, "");
    // The factor of 1 times the guarantee of 20 GB, which the user passes by one container.
    assert_eq!(bands_gb(&all, 100), [("ann", 21.0), ("bob", 5.0)]);
    assert_eq!(limit(&all).map(|line| (&*line.name, line.values[100])), Some(("User limit in a", 20.0 * GB)));

    let only_b = plot(&scenario, StackBy::User, "b");
    assert_eq!((&*only_b.title, bands_gb(&only_b, 100)), ("Allocation by user in b", vec![("bob", 5.0)]));
    assert_eq!(limit(&only_b).unwrap().value(100), None, "nobody asks for more");
}

#[test]
fn with_the_dominant_calculator_the_line_is_the_limits_largest_share() {
    let mut heavy = job("heavy", "ann", "a", 100);
    heavy["stages"][0]["vcores"] = json!(4);
    let mut scenario = two_queues(json!([heavy, job("light", "bob", "a", 100)]));
    let calculator = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";
    scenario.properties.extend([
        ("yarn.scheduler.capacity.resource-calculator".to_owned(), calculator.to_owned()),
        (format!("{PREFIX}a.user-limit-factor"), "4".to_owned()),
        (format!("{PREFIX}a.minimum-user-limit-percent"), "10".to_owned()),
        (format!("{PREFIX}a.maximum-am-resource-percent"), "1".to_owned()),
    ]);
    let size = with_holdings(&scenario).partitions[0].size.at(100).0;
    let shares = [(0, ""), (1, "vcores")].map(|(kind, resource)| {
        let plot =
            plot_in(&scenario, StackBy::User, "a", &Scope { resource: resource.into(), ..scope(200, 200) });
        assert!(plot.note.contains("any one resource") && plot.note.contains("each band"), "{}", plot.note);
        limit(&plot).unwrap().values[100] / size[kind] as f64
    });
    assert!(shares[0] > 0.0 && (shares[0] - shares[1]).abs() * (size[1] as f64) < 1.0, "{shares:?}");
}

#[test]
fn the_line_names_its_label() {
    let mut labelled = job("big", "ann", "a", 100);
    (labelled["am"]["label"], labelled["stages"][0]["label"]) = (json!("gpu"), json!("gpu"));
    let mut scenario = two_queues(json!([labelled]));
    setting::set(&mut scenario, "node_groups[0].label", &json!("gpu")).unwrap();
    for (queue, percent) in [("", "100"), ("a.", "50"), ("b.", "50")] {
        scenario
            .properties
            .insert(format!("{PREFIX}{queue}accessible-node-labels.gpu.capacity"), percent.to_owned());
    }
    let plot = plot(&scenario, StackBy::User, "");
    let found = limit(&plot).map(|line| (&*line.name, line.values[100]));
    assert_eq!(found, Some(("User limit on gpu nodes", 40.0 * GB)), "{}", plot.note);
}

#[test]
fn a_stretch_has_the_limit_of_the_seconds_in_which_there_is_one() {
    let mut late = job("big", "ann", "a", 100);
    late["submit_s"] = json!(25);
    let plot = plot_in(&two_queues(json!([late])), StackBy::User, "", &scope(100, 10));
    assert_eq!(
        [1, 2, 3].map(|index| limit(&plot).unwrap().value(index)),
        [None, Some(20.0 * GB), Some(20.0 * GB)]
    );
}

#[test]
fn no_line_is_drawn_where_it_would_mislead() {
    let scenario = two_queues(json!([job("other", "ann", "b", 4), job("big", "ann", "a", 100)]));
    let all = plot(&scenario, StackBy::User, "");
    assert!(limit(&all).is_none() && all.note.contains("Choose a leaf queue"));
    assert!(limit(&plot(&scenario, StackBy::User, "root.a")).is_some());
    let vcores =
        plot_in(&scenario, StackBy::User, "a", &Scope { resource: "vcores".into(), ..scope(100, 100) });
    assert!(limit(&vcores).is_none() && vcores.note.contains("only memory"));
    assert!(plot(&scenario, StackBy::App, "gone").note.contains("no queue “gone”"));

    let mut fair = one_queue(2, json!([app("job", 100, 1024, 500)]));
    let class = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler";
    fair.properties = [("yarn.resourcemanager.scheduler.class".to_owned(), class.to_owned())].into();
    let fair = plot(&fair, StackBy::User, "");
    assert_eq!(bands_gb(&fair, 100), [("ann", 16.0)]);
    assert!(limit(&fair).is_none() && fair.note.contains("Fair Scheduler"));
}

#[test]
fn an_app_without_a_team_counts_for_its_queue() {
    let mut apps = [job("one", "ann", "a", 1), job("two", "bob", "b", 2), job("three", "cy", "b", 3)];
    (apps[0]["team"], apps[1]["team"]) = (json!("search"), json!("search"));
    assert_eq!(
        bands_gb(&plot(&two_queues(json!(apps)), StackBy::Team, ""), 100),
        [("search", 5.0), ("b", 4.0)]
    );
}

#[test]
fn many_apps_leave_their_bands_to_the_largest() {
    let mut scenario =
        one_queue(40, (1..=20).map(|tasks| app(&format!("job{tasks}"), tasks, 1024, 500)).collect());
    scenario.properties.insert(format!("{PREFIX}default.maximum-am-resource-percent"), "1".to_owned());
    let plot = plot(&scenario, StackBy::App, "");
    let bands = bands_gb(&plot, 100);
    // The smallest have 1 to 9 tasks, and an ApplicationMaster each.
    assert_eq!((bands.len(), bands[0], bands[11]), (12, ("job10", 11.0), ("9 other apps", 54.0)));
}

#[test]
fn a_step_can_choose_the_chart_and_a_link_without_names_hides_its_queue() {
    let mut scenario = two_queues(json!([]));
    setting::set(&mut scenario, "chart.stack_by", &json!("user")).unwrap();
    setting::set(&mut scenario, "chart.queue", &json!("b")).unwrap();
    assert_eq!(scenario.chart, Chart { stack_by: StackBy::User, queue: "b".to_owned() });
    let mut link = Link::from(scenario);
    link.view.chart = Some(Chart { stack_by: StackBy::App, queue: "root.a".to_owned() });
    let hidden = anonymize(&link);
    assert_eq!(hidden.scenario.properties[&format!("{PREFIX}queues")], "block1,block2");
    assert_eq!([hidden.scenario.chart.queue, hidden.view.chart.unwrap().queue], ["block2", "root.block1"]);
}
