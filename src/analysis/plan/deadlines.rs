//! Holds each run of a job to its own deadline.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use super::critical_path::{Subject, apps_on_path};
use super::due_run::DueRun;
use super::goals::{GoalResult, GoalScope, Index, ending, goals_of};
use crate::analysis::waits::last_s;
use crate::scenario::{Goal, Scenario, Seconds, TimeOfDay, units};
use crate::sim::Run;

/// By goal, the runs that it gives a deadline. A goal of another kind has none.
pub fn due_runs(scenario: &Scenario, run: &Run) -> Vec<Vec<DueRun>> {
    Index::new(goals_of(scenario), scenario, run).scopes().map(|scope| scope.due_runs()).collect()
}

/// A goal for each time of day that is the deadline of several, with their number.
pub fn shared_times(scenario: &Scenario) -> Vec<(Goal, u32)> {
    let mut counts = BTreeMap::<Seconds, u32>::new();
    for time in goals_of(scenario).iter().filter_map(|goal| goal.deadline) {
        *counts.entry(time.0).or_default() += 1;
    }
    let goal =
        |time_s| Goal { deadline: Some(TimeOfDay(time_s)), met_percent: Some(100.0), ..Goal::default() };
    counts.into_iter().filter(|&(_, count)| count > 1).map(|(time_s, count)| (goal(time_s), count)).collect()
}

/// The result of each of [`shared_times`]. A night is met only if all the goals with that time are.
pub fn read_shared_times(scenario: &Scenario, run: &Run) -> Vec<GoalResult> {
    let by_goal = LazyCell::new(|| due_runs(scenario, run));
    let result = |(shared, _): &(Goal, u32)| {
        let goals = goals_of(scenario).iter().zip(&*by_goal);
        let runs = goals.filter(|(goal, _)| goal.deadline == shared.deadline).flat_map(|(_, runs)| runs);
        let most = shared.bound().map_or(0.0, |bound| bound.1);
        GoalResult::of(shared, values(&least_margins_s(runs, run), most), String::new())
    };
    shared_times(scenario).iter().map(result).collect()
}

/// For each deadline, the least margin of the runs that share it and are decided.
fn least_margins_s<'a>(runs: impl Iterator<Item = &'a DueRun>, run: &Run) -> Vec<i64> {
    let mut margins = BTreeMap::new();
    for due in runs.filter(|due| !due.is_undecided(run)) {
        let margin_s = margins.entry(due.deadline_s).or_insert(i64::MAX);
        *margin_s = due.margin_s(run).min(*margin_s);
    }
    margins.into_values().collect()
}

/// The values that such margins stand for, in a goal whose bound is `most`.
fn values(margins_s: &[i64], most: f64) -> Vec<Option<f64>> {
    margins_s.iter().map(|&margin_s| (margin_s > i64::MIN).then_some(most - margin_s as f64)).collect()
}

impl GoalScope<'_, '_> {
    /// Runs that share a deadline, such as one night's, are one occasion, and the last of them counts.
    pub(super) fn deadlines(&self, most: f64) -> GoalResult {
        let mut runs = self.due_runs();
        if runs.is_empty() && self.is_not_due() {
            return GoalResult::of(self.goal, Vec::new(), String::new());
        }
        runs.retain(|due| !due.is_undecided(self.run));
        let Some(worst) = runs.iter().min_by_key(|due| (due.margin_s(self.run), due.due_s)) else {
            let cause = "None of this goal's apps finishes or reaches its deadline within the run.";
            return GoalResult::of(self.goal, vec![None], cause.to_owned());
        };
        let margins = least_margins_s(runs.iter(), self.run);
        let missed = margins.iter().filter(|&&margin_s| margin_s < 0).count() as u64;
        let cause = match (missed, margins.len() as u64) {
            (0, _) => String::new(),
            (_, 1) => self.why_late(worst),
            (_, all) => {
                let (missed, all) = (units::count(missed), units::count(all));
                format!("It is missed {missed} of {all} times. {}", self.why_late(worst))
            }
        };
        GoalResult::of(self.goal, values(&margins, most), cause)
    }

    fn why_late(&self, due: &DueRun) -> String {
        let (name, clock) = (due.name(self.scenario), self.run.clock);
        let Some(app) = due.record(self.run) else {
            return format!(
                "{name}, due at {}, has not been submitted by its deadline.{}",
                clock.show(due.due_s),
                self.wait_on_path(due)
            );
        };
        let what = match &app.end {
            Some(end) if app.bad_end().is_some() => {
                return format!("{name} {}. {}", ending(end.outcome), end.cause);
            }
            Some(end) => {
                format!(
                    "completes at {}, {} late",
                    clock.show(end.at_s),
                    units::duration(end.at_s - due.deadline_s)
                )
            }
            None => format!("has not finished by {}", clock.show(self.run.until_s)),
        };
        let held = match app.submit_s - app.due_s {
            0 => String::new(),
            held_s => format!(" It is submitted {} after it is due.", units::duration(held_s)),
        };
        format!("{name} {what}.{held}{}", self.wait_on_path(due))
    }

    /// What held a run and those that it waited for, as [`Self::main_wait`] words it.
    fn wait_on_path(&self, due: &DueRun) -> String {
        let mut path = apps_on_path(self.scenario, self.run, Subject::due(self.run, due));
        let upstream =
            path.iter().take_while(|app| (app.entry, app.number) != (due.entry, due.number)).last();
        let upstream = upstream.map(|app| format!(" It has to wait for {}.", app.name));
        // Where none of them waits for YARN, the longest is the one to name.
        path.sort_by_key(|app| last_s(app, self.run.until_s) - app.submit_s);
        upstream.unwrap_or_default() + &self.main_wait(path.into_iter())
    }
}
