//! What a plan must withstand: growth, and the loss of nodes at the peak.

use std::cmp::Reverse;
use std::sync::Arc;

use super::cost::loses_nodes;
use super::goals::is_within;
use crate::config;
use crate::nodes::Settings;
use crate::scenario::{Action, App, GroupEvent, Pattern, Plan, Scenario, Seconds};
use crate::scheduler::Topology;
use crate::scheduler::tree::QueueTree;
use crate::sim::Run;

/// By entry of `apps`, the full path of the queue that it goes to; the name that it gives, if that is not listed.
pub fn queue_paths(scenario: &Scenario) -> Vec<String> {
    let tree = config::load(&scenario.properties)
        .config
        .map(|config| QueueTree::new(Arc::new(config), Topology::of(scenario).labels()));
    let path = |app: &App| {
        let tree = tree.as_ref()?;
        let route = if app.admitted {
            tree.route_admitted(&app.queue)
        } else {
            tree.route(&app.user, &app.name, &app.queue).ok()?
        };
        Some(tree[route.existing?].config.path.clone())
    };
    scenario.apps.iter().map(|app| path(app).unwrap_or_else(|| app.queue.clone())).collect()
}

/// Multiplies the tasks of each app by the growth of its queue and of those above it.
pub fn grow(scenario: &mut Scenario, plan: &Plan) {
    if plan.growth.is_empty() {
        return;
    }
    for (path, app) in queue_paths(scenario).iter().zip(&mut scenario.apps) {
        let factors = plan.growth.iter().filter(|(queue, _)| *queue == "root" || is_within(path, queue));
        let factor: f64 = factors.map(|(_, factor)| factor).product();
        let stages = app.stages.iter_mut().map(|stage| &mut stage.count);
        let spark = app.spark.iter_mut().flat_map(|spark| &mut spark.stages).map(|stage| &mut stage.count);
        let tasks = app.mapreduce.iter_mut().flat_map(|job| [&mut job.maps.count, &mut job.reduces.count]);
        for count in stages.chain(spark).chain(tasks) {
            *count = (f64::from(*count) * factor - 1e-9).ceil() as u32;
        }
    }
}

/// The first second in which the cluster holds and is asked for the most memory.
fn peak_s(run: &Run) -> Seconds {
    let tracks = run.queues.first().map_or(&[][..], |root| &root.tracks);
    let memory = || {
        tracks.iter().flat_map(|track| [&track.used, &track.pending]).filter_map(|series| series.0.first())
    };
    let seconds = memory().flat_map(|steps| &steps.points).map(|point| point.0);
    seconds
        .max_by_key(|&at_s| (memory().map(|steps| steps.at(at_s)).sum::<i64>(), Reverse(at_s)))
        .unwrap_or(0)
}

/// The scenario with the plan's nodes lost at the peak of `run`, if it names any. They do not come back.
pub fn with_nodes_down(scenario: &Scenario, plan: &Plan, run: &Run) -> Option<Scenario> {
    if plan.nodes_down == 0 && plan.group_down.is_none() {
        return None;
    }
    let (mut damaged, at_s, mut left) = (scenario.clone(), peak_s(run), plan.nodes_down);
    let mut groups: Vec<_> = (0..).zip(&mut damaged.node_groups).collect();
    groups.sort_by_cached_key(|(_, group)| Reverse(Settings::of_group(scenario, group).memory_mb));
    for (index, group) in groups {
        let live = run.nodes.iter().filter(|node| node.group == index && node.live.at(at_s)).count() as u32;
        let is_lost = plan.group_down.as_ref() == Some(&group.name);
        let count = if is_lost { live } else { live.min(left) };
        left -= if is_lost { 0 } else { count };
        if count > 0 {
            group.events.push(GroupEvent {
                at_s,
                action: Action::Remove,
                count: Some(count),
                timeout_s: None,
            });
        }
    }
    Some(damaged)
}

/// Whether another seed could give another run.
pub fn has_chance(scenario: &Scenario) -> bool {
    let has_spread = |app: &App| {
        let spark = app.spark.iter().flat_map(|spark| &spark.stages).map(|stage| stage.duration_spread);
        let tasks =
            app.mapreduce.iter().flat_map(|job| [job.maps.duration_spread, job.reduces.duration_spread]);
        app.stages
            .iter()
            .map(|stage| stage.duration_spread)
            .chain(spark)
            .chain(tasks)
            .any(|spread| spread.is_some())
    };
    let arrives_by_chance =
        |app: &App| app.repeat.as_ref().is_some_and(|repeat| repeat.pattern != Pattern::Periodic);

    scenario.apps.iter().any(|app| has_spread(app) || arrives_by_chance(app))
        || scenario.node_groups.iter().any(loses_nodes)
}
