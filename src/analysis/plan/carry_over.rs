//! Scheduled runs that are still going when a scenario's time ends.
//!
//! A run begins with an empty cluster, but in a real week Sunday night's jobs are still running on Monday morning.
//! That overlap happens just after the run's end, so deadlines and costs follow it there.

use crate::analysis::waits::last_s;
use crate::scenario::{App, DAY_S, Goal, Scenario, Seconds};
use crate::sim::Run;

/// How far past the end such runs are followed.
pub const LONGEST_S: Seconds = DAY_S;

/// Whether it has both schedules and deadlines that they may bear on.
pub fn may_carry_over(scenario: &Scenario) -> bool {
    scenario.apps.iter().any(App::is_scheduled)
        && scenario.plan.iter().flat_map(|plan| &plan.goals).any(Goal::is_deadline)
}

#[derive(Clone, Copy)]
pub struct CarryOver {
    /// When the last of them ended, or how far they have been followed. It is never before the scenario's end.
    pub until_s: Seconds,
    /// Whether one of them has to be followed further.
    pub is_open: bool,
}

impl CarryOver {
    pub fn of(scenario: &Scenario, run: &Run) -> Self {
        let end_s = scenario.duration_s;
        if run.until_s < end_s {
            return Self { until_s: end_s, is_open: false };
        }
        let is_own =
            |entry: u32, due_s: Seconds| due_s < end_s && scenario.apps[entry as usize].is_scheduled();
        let apps = run.apps.iter().filter(|app| is_own(app.entry, app.due_s));
        let is_going = apps.clone().any(|app| app.end.is_none())
            || run.awaited.iter().any(|(&(entry, _), &due_s)| is_own(entry, due_s));
        let last_end_s = apps.map(|app| last_s(app, run.until_s)).fold(end_s, Seconds::max);
        let until_s = if is_going { run.until_s } else { last_end_s };
        Self { until_s: until_s.min(end_s + LONGEST_S), is_open: is_going && until_s < end_s + LONGEST_S }
    }
}
