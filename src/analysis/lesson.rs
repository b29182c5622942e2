//! Tests a run against a lesson's checks.

use super::costs::HOURS_IN_MONTH;
use super::plan::dollars;
use super::series::{hundredths, is_under};
use crate::nodes::price_per_hour;
use crate::scenario::lesson::{Check, Measure};
use crate::scenario::{Problem, Scenario, Seconds, units};
use crate::sim::{AppRecord, Outcome, Run, Series, Track};

/// The places of memory and vcores among a run's resources.
const MEMORY: usize = 0;
const VCORES: usize = 1;

/// The figure of each check in a run, or why there is no run.
pub type Measured = Result<Vec<Option<f64>>, String>;

/// Runs a scenario for the figures of some checks. It may give none, and is then asked again later.
pub type Measurer<'a> = &'a mut dyn FnMut(&Scenario, &[Check]) -> Option<Measured>;

/// Why a scenario with these problems has no figures.
pub fn does_not_run(problems: &[Problem]) -> String {
    let cause = problems.iter().find(|problem| problem.stops_run()).map(Problem::to_string);
    format!("The scenario does not run. {}", cause.unwrap_or_default())
}

/// For each step of the scenario's lesson, the figure of each of its checks.
pub fn figures(scenario: &Scenario, run: &Run) -> Vec<Vec<Option<f64>>> {
    let steps = scenario.lesson.iter().flat_map(|lesson| &lesson.steps);
    steps.map(|step| step.checks.iter().map(|check| figure(check, scenario, run)).collect()).collect()
}

/// What `check` measures. There is none if the run lacks its queue, its app or its second, so that
/// deleting the work or cutting the run short passes no step.
pub fn figure(check: &Check, scenario: &Scenario, run: &Run) -> Option<f64> {
    let at_s = Some(check.at_s.unwrap_or(scenario.duration_s)).filter(|&at_s| at_s <= run.until_s)?;
    let name = if check.queue.is_empty() { "root" } else { &check.queue };
    let is_named =
        |path: &str| path.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    let queue = run.queues.iter().find(|queue| is_named(&queue.path))?;
    let sum = |tracks: &[Track], series: fn(&Track) -> &Series, kind: usize| -> i64 {
        tracks.iter().map(|track| series(track).at(at_s).0[kind]).sum()
    };
    let offered_mb: i64 = run.partitions.iter().map(|partition| partition.size.at(at_s).0[MEMORY]).sum();
    let amount = match check.measure {
        Measure::MemoryMb => sum(&queue.tracks, |track| &track.used, MEMORY),
        Measure::Vcores => sum(&queue.tracks, |track| &track.used, VCORES),
        Measure::PendingMb => sum(&queue.tracks, |track| &track.pending, MEMORY),
        Measure::IdleMb => offered_mb - sum(&run.queues.first()?.tracks, |track| &track.used, MEMORY),
        Measure::OfferedMb => offered_mb,
        Measure::CostPerMonth => return cost_per_month(scenario, run, at_s),
        _ => of_apps(check, scenario, run, &queue.path, at_s)? as i64,
    };
    Some(amount as f64)
}

/// In whole cents. There is none if a node that is up has no price.
fn cost_per_month(scenario: &Scenario, run: &Run, at_s: Seconds) -> Option<f64> {
    let mut per_hour = 0.0;
    for nodes in run.nodes.chunk_by(|left, right| left.group == right.group) {
        for (index, node) in (0..).zip(nodes).filter(|(_, node)| node.live.at(at_s)) {
            per_hour += price_per_hour(&scenario.node_groups[node.group as usize], index)?;
        }
    }
    Some(hundredths(per_hour * HOURS_IN_MONTH))
}

/// A figure of the apps that `check` counts, in the queue at `path` or below it.
fn of_apps(check: &Check, scenario: &Scenario, run: &Run, path: &str, at_s: Seconds) -> Option<usize> {
    let counts = |app: &&AppRecord| {
        let series = scenario.apps.get(app.entry as usize).map(|entry| &entry.name);
        let its_path = app.queue.map_or("root", |queue| &run.queues[queue.index()].path);
        app.submit_s <= at_s
            && (check.app.is_empty() || app.name == check.app || series == Some(&check.app))
            && is_under(its_path, path)
    };
    let apps = run.apps.iter().filter(counts);
    apps.clone().next()?;
    let outcome = |app: &AppRecord| app.end.as_ref().filter(|end| end.at_s <= at_s).map(|end| end.outcome);
    let number = |test: &dyn Fn(&AppRecord) -> bool| apps.clone().filter(|app| test(app)).count();
    Some(match check.measure {
        Measure::AppsRunning => number(&|app| app.am_s.is_some_and(|s| s <= at_s) && outcome(app).is_none()),
        Measure::AppsCompleted => number(&|app| outcome(app) == Some(Outcome::Completed)),
        Measure::AppsFailed => {
            number(&|app| outcome(app).is_some_and(|outcome| outcome != Outcome::Completed))
        }
        Measure::LongestWaitS => {
            apps.map(|app| app.started_s().unwrap_or(at_s).min(at_s) - app.submit_s).max()? as usize
        }
        _ => {
            run.kills.iter().filter(|kill| kill.at_s <= at_s && counts(&&run.apps[kill.app.index()])).count()
        }
    })
}

/// Every measure, with its name for people.
pub const MEASURES: [(Measure, &str); 11] = [
    (Measure::MemoryMb, "Memory allocated"),
    (Measure::Vcores, "Vcores allocated"),
    (Measure::PendingMb, "Memory pending"),
    (Measure::IdleMb, "Idle memory"),
    (Measure::OfferedMb, "Total memory of the nodes"),
    (Measure::AppsRunning, "Apps running"),
    (Measure::AppsCompleted, "Apps completed"),
    (Measure::AppsFailed, "Apps failed"),
    (Measure::LongestWaitS, "Longest wait before work starts"),
    (Measure::Kills, "Containers killed"),
    (Measure::CostPerMonth, "Monthly cost of the nodes"),
];

/// The unit of a measure's bounds; empty for a count.
pub fn unit(measure: Measure) -> &'static str {
    match measure {
        Measure::MemoryMb | Measure::PendingMb | Measure::IdleMb | Measure::OfferedMb => "MB",
        Measure::LongestWaitS => "s",
        Measure::CostPerMonth => "$",
        _ => "",
    }
}

/// Whether a measure is of the whole cluster, whatever queue a check names.
pub fn is_of_cluster(measure: Measure) -> bool {
    matches!(measure, Measure::IdleMb | Measure::OfferedMb | Measure::CostPerMonth)
}

/// Whether a check of this measure may name an app.
pub fn is_of_apps(measure: Measure) -> bool {
    !matches!(unit(measure), "MB" | "$") && measure != Measure::Vcores
}

/// A figure with its unit: `11 GB`.
pub fn amount(measure: Measure, figure: f64) -> String {
    match unit(measure) {
        "MB" => units::memory(figure as i64),
        "s" => units::duration(figure as u64),
        "$" => dollars(figure),
        _ => units::number(figure, 2),
    }
}

/// A check in words: `Memory allocated in etl at 0:02:00: at least 50 GB`.
pub fn describe(check: &Check) -> String {
    let measure = check.measure;
    let mut words =
        MEASURES.iter().find(|(listed, _)| *listed == measure).map_or("", |(_, name)| name).to_owned();
    if !check.app.is_empty() && is_of_apps(measure) {
        words += &format!(" ({})", check.app);
    }
    if !check.queue.is_empty() && !is_of_cluster(measure) {
        words += &format!(" in {}", check.queue);
    }
    let is_a_total = is_of_apps(measure) && measure != Measure::AppsRunning;
    match check.at_s {
        Some(at_s) => words += &format!(" {} {}", if is_a_total { "by" } else { "at" }, units::clock(at_s)),
        None if is_a_total => {}
        None => words += " at the end",
    }
    match [check.at_least, check.at_most].map(|bound| bound.map(|bound| amount(measure, bound))) {
        [_, Some(_)] if check.at_most == Some(0.0) => format!("{words}: none"),
        [Some(least), Some(most)] if least == most => format!("{words}: {most}"),
        [Some(least), Some(most)] => format!("{words}: from {least} to {most}"),
        [Some(least), None] => format!("{words}: at least {least}"),
        [None, Some(most)] => format!("{words}: at most {most}"),
        [None, None] => words,
    }
}
