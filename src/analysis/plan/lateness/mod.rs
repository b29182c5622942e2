//! Why a run of a job ended when it did: its time, split along the chain of runs that it waited for.

mod alone;
mod wording;

use serde::{Deserialize, Serialize};

use super::critical_path::{Link, Subject, critical_path};
use super::deadlines::due_runs;
use super::due_run::DueRun;
use crate::analysis::waits::{WAITS, last_s, spans};
use crate::scenario::{Clock, Scenario, Seconds};
use crate::sim::{AppRecord, Outcome, Run, Wait};

/// One app's part of a critical path. Its times add up to the time from `due_s` to `end_s`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub app: String,
    pub due_s: Seconds,
    /// None if it has not been submitted.
    pub submit_s: Option<Seconds>,
    /// Its end, or the run's. A launcher's step ends when its app is submitted.
    pub end_s: Seconds,
    /// The wait for the step before it.
    pub upstream_s: Seconds,
    /// The time by which the scenario's variation made it late.
    pub delay_s: Seconds,
    /// The time that waiting for containers cost it, by reason, longest first.
    pub yarn_s: Vec<(Wait, Seconds)>,
    /// What it lost in other ways: work that was done again, and cores that it shared.
    pub slowed_s: Seconds,
    /// The time that it takes with all that it asks for.
    pub own_s: Seconds,
}

impl Step {
    pub fn all_yarn_s(&self) -> Seconds {
        self.yarn_s.iter().map(|part| part.1).sum()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lateness {
    pub app: String,
    pub due_s: Seconds,
    /// The earliest that a goal gives it.
    pub deadline_s: Option<Seconds>,
    /// None while it is unfinished.
    pub outcome: Option<Outcome>,
    /// Its end, or the run's.
    pub end_s: Seconds,
    /// The time from `due_s` to `end_s`, split as in a [`Step`]. A launcher's has that of the app that it launched.
    pub split: Step,
    /// The critical path, which ends with it.
    pub path: Vec<Step>,
    /// When it would have ended at best, had nothing on the path waited for YARN or been slowed.
    pub earliest_end_s: Seconds,
    pub clock: Clock,
}

/// Explains the app of this name. For the name of a job, it explains the run that is nearest to its deadline or
/// furthest past it, or else the longest. None if the run has neither.
pub fn explain(scenario: &Scenario, run: &Run, name: &str) -> Option<Lateness> {
    let deadlines: Vec<DueRun> = due_runs(scenario, run).concat();
    let subject = Subject::named(scenario, run, name).or_else(|| {
        let is_of_job = |entry: u32| scenario.apps[entry as usize].job_name() == name;
        let of_job = deadlines.iter().filter(|due| is_of_job(due.entry) && !due.is_undecided(run));
        let longest = || {
            let apps = run.apps.iter().filter(|app| is_of_job(app.entry)).rev();
            apps.max_by_key(|app| last_s(app, run.until_s) - app.due_s).map(Subject::of)
        };
        of_job.min_by_key(|due| due.margin_s(run)).map(|due| Subject::due(run, due)).or_else(longest)
    })?;
    Some(explain_subject(scenario, run, subject, &deadlines))
}

/// For each goal that gives each run a deadline, the run with the least to spare: its name, and the seconds by which it
/// is early, unless it has not completed. The worst comes first.
pub fn tightest(scenario: &Scenario, run: &Run) -> Vec<(String, Option<i64>)> {
    let worst = |runs: Vec<DueRun>| {
        runs.into_iter().filter(|due| !due.is_undecided(run)).min_by_key(|due| (due.margin_s(run), due.due_s))
    };
    let mut runs: Vec<DueRun> = due_runs(scenario, run).into_iter().filter_map(worst).collect();
    runs.sort_by_key(|due| (due.margin_s(run), due.entry, due.number));
    runs.dedup_by_key(|due| (due.entry, due.number));
    runs.iter().map(|due| (due.name(scenario), due.completed_margin_s(run))).collect()
}

fn explain_subject(scenario: &Scenario, run: &Run, subject: Subject, deadlines: &[DueRun]) -> Lateness {
    let links = critical_path(scenario, run, subject);
    let roomy = alone::Cluster::new(scenario);
    let path: Vec<Step> = links.iter().map(|link| step(scenario, run, link, &roomy)).collect();
    let own = links.iter().position(|link| link.subject.is(subject)).unwrap_or(0);
    let end_s = subject.app.map_or(run.until_s, |app| last_s(app, run.until_s));
    let own_deadlines =
        deadlines.iter().filter(|due| (due.entry, due.number) == (subject.entry, subject.number));
    let each_run = own_deadlines.map(|due| due.deadline_s);
    let entry = &scenario.apps[subject.entry as usize];
    let goals = scenario.plan.iter().flat_map(|plan| &plan.goals).filter(|goal| goal.queue.is_empty());
    let once =
        goals.filter(|goal| goal.names(entry) || goal.app == path[own].app).filter_map(|goal| goal.done_by_s);
    let earliest = |at_s: Seconds, step: &Step| at_s.max(step.due_s + step.delay_s) + step.own_s;
    Lateness {
        app: path[own].app.clone(),
        due_s: subject.due_s,
        deadline_s: each_run.chain(once).min(),
        outcome: subject.app.and_then(AppRecord::outcome),
        end_s,
        split: joined(&path[own..], end_s),
        earliest_end_s: path.iter().fold(0, earliest),
        path,
        clock: run.clock,
    }
}

/// An app's step with those of the apps that it launched.
fn joined(steps: &[Step], end_s: Seconds) -> Step {
    let mut by_reason = [0; WAITS.len()];
    steps.iter().flat_map(|step| &step.yarn_s).for_each(|&(wait, part_s)| by_reason[wait as usize] += part_s);
    let last_s = steps.last().map_or(end_s, |step| step.end_s);
    Step {
        end_s,
        yarn_s: longest_first(by_reason),
        slowed_s: steps.iter().map(|step| step.slowed_s).sum(),
        own_s: steps.iter().map(|step| step.own_s).sum::<Seconds>() + end_s.saturating_sub(last_s),
        ..steps[0].clone()
    }
}

fn longest_first(by_reason: [Seconds; WAITS.len()]) -> Vec<(Wait, Seconds)> {
    let mut parts: Vec<_> =
        WAITS.iter().map(|wait| wait.0).zip(by_reason).filter(|part| part.1 > 0).collect();
    parts.sort_by_key(|part| std::cmp::Reverse(part.1));
    parts
}

fn step(scenario: &Scenario, run: &Run, link: &Link, roomy: &alone::Cluster) -> Step {
    let (subject, end_s) = (link.subject, link.end_s.max(link.subject.due_s));
    let held_s = subject.app.map_or(end_s, |app| app.submit_s) - subject.due_s;
    let mut step = Step {
        app: subject.name(scenario),
        due_s: subject.due_s,
        submit_s: subject.app.map(|app| app.submit_s),
        end_s,
        upstream_s: if link.has_waited { held_s } else { 0 },
        delay_s: if link.has_waited { 0 } else { held_s },
        ..Step::default()
    };
    let Some(app) = subject.app else { return step };
    let (mut before_am, mut later) = ([0; WAITS.len()], [0; WAITS.len()]);
    for (from_s, to_s, wait) in spans(app, run.until_s).filter(|span| span.0 < end_s) {
        let (to_s, am_s) = (to_s.min(end_s), app.am_s.unwrap_or(Seconds::MAX));
        before_am[wait as usize] += to_s.min(am_s).saturating_sub(from_s);
        later[wait as usize] += to_s.saturating_sub(from_s.max(am_s));
    }
    let sum = |by_reason: &[Seconds]| by_reason.iter().sum::<Seconds>();
    let (elapsed_s, heartbeats_s) = (end_s - app.submit_s, later[Wait::Heartbeat as usize]);
    // How much of its work an app has done is known only if it completes. Until then, all its waits count in full.
    let is_done = app.completed_s().is_some() || end_s < last_s(app, run.until_s);
    let most_s = elapsed_s - sum(&before_am) - if is_done { 0 } else { sum(&later) - heartbeats_s };
    step.own_s = roomy.run_time_s(app, most_s).unwrap_or(most_s);
    let lost_s = elapsed_s - step.own_s - sum(&before_am);
    // An app that lacks some of its containers goes on with the rest, so such waits cost less than their length.
    // It waits for heartbeats on any cluster.
    if sum(&later) > heartbeats_s && lost_s <= sum(&later) - heartbeats_s {
        later[Wait::Heartbeat as usize] = 0;
    }
    let (waited_s, mut passed_s, mut given_s) = (u64::from(sum(&later)), 0, 0);
    for (all_s, part_s) in before_am.iter_mut().zip(later) {
        passed_s += u64::from(part_s);
        let share_s = (passed_s * u64::from(lost_s).min(waited_s) / waited_s.max(1)) as Seconds - given_s;
        (*all_s, given_s) = (*all_s + share_s, given_s + share_s);
    }
    Step { yarn_s: longest_first(before_am), slowed_s: lost_s - given_s, ..step }
}
