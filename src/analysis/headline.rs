//! The few figures that sum up a run.

use serde::{Deserialize, Serialize};

use super::costs::{HOURS_IN_MONTH, offered_mb_seconds};
use super::plan::{dollars, due_runs, has_open_deadline};
use super::waits::first_wait_s;
use crate::scenario::{Scenario, units};
use crate::sim::Run;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub value: String,
    /// What the value is of.
    pub note: String,
    pub is_bad: bool,
}

pub const TITLES: [&str; 4] = ["Utilisation", "Cost", "Deadlines met", "Worst wait to start"];

/// One for each of [`TITLES`].
pub fn figures(scenario: &Scenario, run: &Run) -> [Figure; 4] {
    let figure = |value: String, note: String| Figure { value, note, is_bad: false };
    let unknown = |note: &str| figure("–".to_owned(), note.to_owned());
    let held_mb_s: f64 = run.apps.iter().map(|app| app.memory_mb_seconds as f64).sum();
    let utilisation =
        units::percent((held_mb_s / offered_mb_seconds(run, run.until_s + 1).max(1.0)).min(1.0));
    let cost = run.cost().map(|cost| {
        let monthly = dollars(cost * HOURS_IN_MONTH * 3600.0 / f64::from(run.until_s.max(1)));
        figure(if cost < 100.0 { units::dollars(cost) } else { dollars(cost) }, format!("{monthly} a month"))
    });
    let (late, all) = deadlines(scenario, run);
    let deadlines = Figure {
        value: format!("{} of {}", units::count(all - late), units::count(all)),
        note: match late {
            0 if has_open_deadline(scenario, run) => "as of the run's end".to_owned(),
            0 => "none late".to_owned(),
            _ => format!("{} late", units::count(late)),
        },
        is_bad: late > 0,
    };
    let waited = run.apps.iter().rev().max_by_key(|app| first_wait_s(app, run.until_s));
    let waited = waited.map(|app| figure(units::duration(first_wait_s(app, run.until_s)), app.name.clone()));
    [
        figure(utilisation, "of memory allocated".to_owned()),
        cost.unwrap_or_else(|| unknown("enter the nodes' price")),
        if all > 0 { deadlines } else { unknown("none is due in this run") },
        waited.unwrap_or_else(|| unknown("no apps")),
    ]
}

/// The deadlines that the run has missed, and all that it has decided: one for each run of a job, or for a goal's time.
fn deadlines(scenario: &Scenario, run: &Run) -> (u64, u64) {
    let due = due_runs(scenario, run).concat();
    let of_runs = due.iter().filter(|due| !due.is_undecided(run)).map(|due| due.is_late(run));
    let goals = scenario.plan.iter().flat_map(|plan| &plan.goals);
    let results =
        goals.clone().any(|goal| goal.done_by_s.is_some()).then(|| super::plan::read_goals(scenario, run));
    let is_decided = |by_s: u32, is_met: bool| is_met || by_s <= run.until_s;
    let once = goals
        .zip(results.into_iter().flatten())
        .filter(|(goal, result)| goal.done_by_s.is_some_and(|by_s| is_decided(by_s, result.is_met)));
    of_runs
        .chain(once.map(|(_, result)| !result.is_met))
        .fold((0, 0), |(late, all), is_late| (late + u64::from(is_late), all + 1))
}
