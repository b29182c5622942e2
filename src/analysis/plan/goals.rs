//! Holds a run to goals.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::carry_over::CarryOver;
use super::cost;
use super::due_run::DueRun;
use crate::analysis::parallelism::{core_shortage, parallelism_limit};
use crate::analysis::series::is_under;
use crate::analysis::waits;
use crate::cluster::{AppId, QueueId};
use crate::scenario::{App, DAY_S, Figure, Goal, Scenario, Seconds, units};
use crate::sim::{AppRecord, Outcome, Run};

/// What a run made of one goal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GoalResult {
    /// None if it has no end: the app never finished, or there is no such app.
    pub value: Option<f64>,
    pub is_met: bool,
    /// Why it was missed, as far as the run tells.
    pub cause: String,
    /// The times that it was put to the test: its distinct deadlines, or else 1. And those on which it was missed.
    pub occasions: u32,
    pub missed: u32,
    /// The value on each of those occasions, if the goal has `met_percent`.
    pub values: Vec<Option<f64>>,
}

impl GoalResult {
    /// The result of a goal that had these values, one for each occasion. `cause` is kept if it is missed.
    /// Without any occasion, it is not missed.
    pub fn of(goal: &Goal, mut values: Vec<Option<f64>>, cause: String) -> Self {
        let is_within =
            |value: Option<f64>| value.zip(goal.bound()).is_some_and(|(value, (_, most))| value <= most);
        values
            .sort_by(|left, right| left.unwrap_or(f64::INFINITY).total_cmp(&right.unwrap_or(f64::INFINITY)));
        let value = values.iter().rev().nth(goal.occasions_allowed(values.len())).copied().flatten();
        let is_met = values.is_empty() || is_within(value);
        Self {
            value,
            is_met,
            cause: if is_met { String::new() } else { cause },
            occasions: values.len() as u32,
            missed: values.iter().filter(|&&value| !is_within(value)).count() as u32,
            values: if goal.met_percent.is_some() { values } else { Vec::new() },
        }
    }

    /// Whether it is the deadline of a job that is not due within the run.
    pub fn is_not_due(&self) -> bool {
        self.is_met && self.value.is_none()
    }

    /// For a goal with `met_percent`, the result of this run's occasions and another's together.
    pub fn pooled(&self, goal: &Goal, other: &Self) -> Self {
        let cause = if self.cause.is_empty() { &other.cause } else { &self.cause };
        Self::of(goal, [&self.values[..], &other.values].concat(), cause.clone())
    }
}

/// What a run has made of each of its scenario's goals so far. Apps submitted after `duration_s` are not counted.
pub fn read_goals(scenario: &Scenario, run: &Run) -> Vec<GoalResult> {
    let index = Index::new(goals_of(scenario), scenario, run);
    index.scopes().map(|scope| scope.result()).collect()
}

pub fn goals_of(scenario: &Scenario) -> &[Goal] {
    scenario.plan.as_ref().map_or(&[], |plan| &plan.goals)
}

/// Whether a run under way has already missed a goal, whatever happens in the rest of it.
pub fn is_lost(scenario: &Scenario, run: &Run) -> bool {
    Index::new(goals_of(scenario), scenario, run).scopes().any(|scope| scope.is_lost())
}

/// The app that is furthest past a goal on a time.
pub fn latest_app<'a>(goal: &'a Goal, scenario: &'a Scenario, run: &'a Run) -> Option<&'a AppRecord> {
    let index = Index::new(std::slice::from_ref(goal), scenario, run);
    let subject = index.scopes().next()?;
    if goal.is_deadline() {
        let late = subject.due_runs().into_iter().filter(|due| due.is_late(run) && due.app.is_some());
        return Some(&run.apps[late.min_by_key(|due| due.margin_s(run))?.app?.index()]);
    }
    let (figure, most) =
        goal.bound().filter(|bound| matches!(bound.0, Figure::DoneBy | Figure::Wait | Figure::Run))?;
    let times = subject.apps().filter_map(|app| Some((subject.time(app, figure, most)?, app)));
    let late = times.filter(|(time, _)| *time > Time::Took(most));
    late.reduce(|latest, other| if other.0 > latest.0 { other } else { latest }).map(|(_, app)| app)
}

/// Whether an app that a goal counts is still going and within the goal's time, so that it may yet meet it.
pub fn is_undecided(scenario: &Scenario, run: &Run) -> bool {
    Index::new(goals_of(scenario), scenario, run).scopes().any(|subject| match subject.goal.bound() {
        Some((figure @ (Figure::Wait | Figure::Run), most)) => {
            subject.apps().any(|app| subject.time(app, figure, most).is_none())
        }
        _ => subject.has_open_deadline(),
    })
}

/// For a goal on when apps complete: each of its apps that has completed, with the seconds that count.
pub fn completion_times(goal: &Goal, scenario: &Scenario, run: &Run) -> Vec<(AppId, Seconds)> {
    let index = Index::new(std::slice::from_ref(goal), scenario, run);
    let Some(subject) = index.scopes().next() else { return Vec::new() };
    let Some((figure @ (Figure::DoneBy | Figure::Run), _)) = goal.bound() else {
        // Each run counts as if it had the longest time that a deadline can give.
        let allowed_s = i64::from(goal.within_s.unwrap_or(DAY_S));
        let time =
            |due: &DueRun| Some((due.app?, (allowed_s - due.completed_margin_s(run)?).max(0) as Seconds));
        return subject.due_runs().iter().filter_map(time).collect();
    };
    let from_s = |app: &AppRecord| if figure == Figure::DoneBy { 0 } else { app.submit_s };
    let apps = subject.all_ids().map(|id| (id, &run.apps[id.index()]));
    apps.filter_map(|(id, app)| Some((id, app.completed_s()? - from_s(app)))).collect()
}

/// Whether a path is that of the queue that a goal or a condition names, or of one below it.
pub fn is_within(path: &str, queue: &str) -> bool {
    queue.is_empty()
        || is_under(path, queue)
        || !queue.contains('.') && path.split('.').any(|name| name == queue)
}

/// The apps that a scenario lists, with each series counted in full.
pub fn all_apps(scenario: &Scenario) -> usize {
    scenario.series_lengths().iter().map(|length| length.unwrap_or(1) as usize).sum()
}

/// How an app stands with a time that it has yet to stop.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Time {
    Took(f64),
    /// It is still going, past the bound.
    Over(f64),
    Never,
}

/// Which apps of a run each goal names, found in one pass. So hundreds of goals cost little more than one.
pub(super) struct Index<'a> {
    goals: &'a [Goal],
    scenario: &'a Scenario,
    run: &'a Run,
    /// By goal that has an `app`: the entries that it names in whole or in part, and their apps.
    named: Vec<(Vec<u32>, Vec<AppId>)>,
    lengths: OnceCell<Vec<Option<u32>>>,
    carry_over: OnceCell<CarryOver>,
}

impl<'a> Index<'a> {
    pub fn new(goals: &'a [Goal], scenario: &'a Scenario, run: &'a Run) -> Self {
        let (mut by_name, mut patterns) = (BTreeMap::<&str, Vec<usize>>::new(), Vec::new());
        for (place, goal) in goals.iter().enumerate().filter(|(_, goal)| !goal.app.is_empty()) {
            if goal.app.contains('*') {
                patterns.push(place);
            }
            // It may name one app of a series.
            let stem = goal.app.rsplit_once('-').map(|(stem, _)| stem);
            stem.into_iter()
                .chain([goal.app.as_str()])
                .for_each(|name| by_name.entry(name).or_default().push(place));
        }
        let (mut named, mut of_entries) = (vec![(Vec::new(), Vec::new()); goals.len()], Vec::new());
        for (entry, app) in (0..).zip(&scenario.apps).filter(|_| !by_name.is_empty()) {
            let exact =
                [&app.name, &app.job].into_iter().filter_map(|name| by_name.get(name.as_str())).flatten();
            let mut places: Vec<usize> =
                exact.chain(patterns.iter().filter(|&&place| goals[place].names(app))).copied().collect();
            places.sort_unstable();
            places.dedup();
            places.iter().for_each(|&place| named[place].0.push(entry));
            of_entries.push(places);
        }
        for (id, app) in (0..).map(AppId).zip(&run.apps).filter(|_| !of_entries.is_empty()) {
            of_entries[app.entry as usize].iter().for_each(|&place| named[place].1.push(id));
        }
        Self { goals, scenario, run, named, lengths: OnceCell::new(), carry_over: OnceCell::new() }
    }

    pub fn scopes(&self) -> impl Iterator<Item = GoalScope<'a, '_>> {
        self.goals.iter().zip(&self.named).map(|(goal, named)| GoalScope {
            goal,
            scenario: self.scenario,
            run: self.run,
            covers: self.run.queues.iter().map(|queue| is_within(&queue.path, &goal.queue)).collect(),
            named: Some(named).filter(|_| !goal.app.is_empty()),
            lengths: &self.lengths,
            carry_over: &self.carry_over,
        })
    }
}

/// A goal, with the part of a run that it is about.
pub(super) struct GoalScope<'a, 'i> {
    pub goal: &'a Goal,
    pub scenario: &'a Scenario,
    pub run: &'a Run,
    /// By queue.
    covers: Vec<bool>,
    /// The entries and the apps that it may be about, unless it names none.
    named: Option<&'i (Vec<u32>, Vec<AppId>)>,
    lengths: &'i OnceCell<Vec<Option<u32>>>,
    carry_over: &'i OnceCell<CarryOver>,
}

impl<'a> GoalScope<'a, '_> {
    fn is_about(&self, app: &AppRecord) -> bool {
        let (goal, entry) = (self.goal, &self.scenario.apps[app.entry as usize]);
        // A rejected app has no queue, so the one that it named stands in.
        let in_queue = app
            .queue
            .map_or_else(|| self.was_meant_for_queue(&entry.queue), |queue| self.covers[queue.index()]);
        in_queue && (goal.names(entry) || goal.app == app.name)
    }

    /// The apps that it is about, also those after `duration_s`.
    fn all_ids(&self) -> impl Iterator<Item = AppId> {
        let all = 0..if self.named.is_none() { self.run.apps.len() as u32 } else { 0 };
        let ids = self.named.into_iter().flat_map(|named| named.1.iter().copied()).chain(all.map(AppId));
        ids.filter(|id| self.is_about(&self.run.apps[id.index()]))
    }

    /// Whether an app belongs to the scenario's own time. That of a schedule, or of a launcher's child, ends just before
    /// `duration_s`.
    fn is_due_within(&self, entry: u32, due_s: Seconds) -> bool {
        let (end_s, app) = (self.scenario.duration_s, &self.scenario.apps[entry as usize]);
        due_s < end_s || due_s == end_s && !app.is_scheduled() && app.launched_by.is_none()
    }

    fn carry_over(&self) -> CarryOver {
        *self.carry_over.get_or_init(|| CarryOver::of(self.scenario, self.run))
    }

    /// Whether a run that counts may yet meet or miss its deadline, or more runs may come to count.
    pub fn has_open_deadline(&self) -> bool {
        self.goal.is_deadline()
            && (self.carry_over().is_open || self.due_runs().iter().any(|due| due.is_undecided(self.run)))
    }

    /// For a goal that gives each run a deadline, the runs that it is about, whether or not they have been submitted.
    /// They include the scheduled runs that are due after the end while the [`CarryOver`] lasts.
    pub fn due_runs(&self) -> Vec<DueRun> {
        if !self.goal.is_deadline() {
            return Vec::new();
        }
        let (goal, run) = (self.goal, self.run);
        let submitted = self.all_ids().map(|id| {
            let app = &run.apps[id.index()];
            (Some(id), (app.entry, app.number), app.due_s)
        });
        let ranges: Vec<_> = match self.named {
            Some((entries, _)) => entries.iter().map(|&entry| (entry, 0)..=(entry, u32::MAX)).collect(),
            None => vec![(0, 0)..=(u32::MAX, u32::MAX)],
        };
        let awaited =
            ranges.into_iter().flat_map(|range| run.awaited.range(range)).filter(|&(&(entry, number), _)| {
                let app = &self.scenario.apps[entry as usize];
                self.was_meant_for_queue(&app.queue)
                    && (goal.names(app) || goal.app == format!("{}-{number}", app.name))
            });
        let all = submitted.chain(awaited.map(|(&key, &due_s)| (None, key, due_s)));
        let overlaps = |app: &App, due_s: Seconds| {
            due_s < self.carry_over().until_s && (app.is_scheduled() || app.launched_by.is_some())
        };
        all.filter(|&(_, (entry, _), due_s)| {
            self.is_due_within(entry, due_s) || overlaps(&self.scenario.apps[entry as usize], due_s)
        })
        .filter_map(|(app, (entry, number), due_s)| {
            Some(DueRun { app, entry, number, due_s, deadline_s: goal.deadline_s(run.clock, due_s)? })
        })
        .collect()
    }

    fn was_meant_for_queue(&self, name: &str) -> bool {
        let mut queues = self.run.queues.iter().zip(&self.covers);
        self.covers.first() == Some(&true)
            || queues.any(|(queue, &covers)| covers && is_within(&queue.path, name))
    }

    fn apps(&self) -> impl Iterator<Item = &'a AppRecord> {
        let apps = self.all_ids().map(|id| &self.run.apps[id.index()]);
        apps.filter(|app| {
            app.submit_s <= self.scenario.duration_s && self.is_due_within(app.entry, app.due_s)
        })
    }

    fn lengths(&self) -> &[Option<u32>] {
        self.lengths.get_or_init(|| self.scenario.series_lengths())
    }

    /// Whether it is a deadline of jobs that the schedules leave out of this run, such as a monthly one. That is no
    /// miss, unless no other goal is left to test the run.
    pub fn is_not_due(&self) -> bool {
        let has_no_runs = |goal: &Goal| {
            let lengths = self.scenario.apps.iter().zip(self.lengths());
            let mut named = lengths.filter(|(entry, _)| goal.names(entry)).peekable();
            goal.is_deadline() && named.peek().is_some() && named.all(|(_, length)| *length == Some(0))
        };
        has_no_runs(self.goal) && !goals_of(self.scenario).iter().all(has_no_runs)
    }

    /// The apps that the scenario lists under the goal's name, or in all.
    fn listed(&self) -> usize {
        let lengths = self.scenario.apps.iter().zip(self.lengths());
        let named = lengths.filter(|(entry, _)| self.goal.names(entry));
        named.map(|(_, length)| length.unwrap_or(1) as usize).sum()
    }

    /// An app's time. There is none yet while it is still going and within the bound.
    fn time(&self, app: &AppRecord, figure: Figure, most: f64) -> Option<Time> {
        let from_s = if figure == Figure::DoneBy { 0 } else { app.submit_s };
        let completed_s = app.completed_s();
        let stopped_s = if figure == Figure::Wait { app.started_s() } else { completed_s };
        let so_far = f64::from(self.run.until_s + 1 - from_s);
        match stopped_s {
            Some(at_s) => Some(Time::Took(f64::from(at_s - from_s))),
            None if app.end.is_some() => Some(Time::Never),
            None => (so_far > most).then_some(Time::Over(so_far)),
        }
    }

    fn is_lost(&self) -> bool {
        let Some((figure, most)) = self.goal.bound() else { return true };
        match figure {
            // Other seeds may make up for this one.
            _ if self.goal.met_percent.is_some() => false,
            Figure::Deadline | Figure::Within => self.due_runs().iter().any(|due| due.is_late(self.run)),
            Figure::DoneBy | Figure::Wait | Figure::Run => {
                let times = self.apps().filter_map(|app| self.time(app, figure, most));
                let misses = times.filter(|time| *time > Time::Took(most)).count();
                misses > 0 && misses > self.goal.misses_allowed(self.seen_and_to_come())
            }
            // The time after `duration_s` only lets the apps that have begun finish.
            _ if self.run.until_s > self.scenario.duration_s => false,
            Figure::Guarantee => {
                self.longest_under_guarantee().is_some_and(|(_, seconds)| f64::from(seconds) > most)
            }
            Figure::Failures => self.failures().0 > 0,
            Figure::LostWork | Figure::Budget => false,
        }
    }

    /// No fewer than the apps that the goal will be about in the end.
    fn seen_and_to_come(&self) -> usize {
        let all: usize = self.lengths().iter().map(|length| length.unwrap_or(1) as usize).sum();
        self.apps().count() + all.saturating_sub(self.run.apps.len())
    }

    fn result(&self) -> GoalResult {
        let Some((figure, most)) = self.goal.bound() else {
            return GoalResult::of(self.goal, vec![None], "A goal must set exactly one limit.".to_owned());
        };
        let (value, cause) = match figure {
            _ if self.run.reached_container_limit => {
                (None, "The run stopped at the limit on containers.".to_owned())
            }
            _ if !self.covers.contains(&true) => (None, "There is no such queue.".to_owned()),
            Figure::Deadline | Figure::Within => return self.deadlines(most),
            Figure::DoneBy | Figure::Wait | Figure::Run => self.timed(figure, most),
            Figure::Guarantee => {
                let (queue, seconds) = self.longest_under_guarantee().unwrap_or_default();
                let waiting = self.run.apps.iter().filter(|app| app.queue == Some(queue));
                (
                    Some(seconds.into()),
                    format!(
                        "{} waits longest for its guaranteed capacity.{}",
                        self.run.queues[queue.index()].path,
                        self.main_wait(waiting)
                    ),
                )
            }
            Figure::LostWork => self.lost_work(),
            Figure::Failures => {
                let (count, cause) = self.failures();
                (Some(count as f64), cause)
            }
            Figure::Budget if cost::adds_unpriced_nodes(self.scenario) => {
                (None, "Some of the nodes have no price.".to_owned())
            }
            Figure::Budget => (
                Some(cost::added_per_month(self.scenario, cost::per_hour(self.scenario, self.run))),
                String::new(),
            ),
        };
        GoalResult::of(self.goal, vec![value], cause)
    }

    fn timed(&self, figure: Figure, most: f64) -> (Option<f64>, String) {
        let unfinished = if figure == Figure::DoneBy { Some(Time::Never) } else { None };
        let mut times: Vec<_> =
            self.apps().filter_map(|app| Some((self.time(app, figure, most).or(unfinished)?, app))).collect();
        if figure == Figure::DoneBy && self.goal.queue.is_empty() && times.len() < self.listed() {
            return (
                None,
                format!(
                    "{} not submitted within the run.",
                    if times.is_empty() { "It is" } else { "Some apps are" }
                ),
            );
        }
        times.sort_by(|left, right| left.0.partial_cmp(&right.0).unwrap_or(std::cmp::Ordering::Equal));
        let Some(&(time, app)) = times.iter().rev().nth(self.goal.misses_allowed(times.len())) else {
            return (None, "No app that this goal applies to starts or finishes within the run.".to_owned());
        };
        let late = times.iter().filter(|(time, _)| *time > Time::Took(most)).map(|&(_, app)| app);
        match (time, &app.end) {
            (Time::Took(seconds), _) => {
                (Some(seconds), format!("{} is late.{}", app.name, self.main_wait(late)))
            }
            (_, Some(end)) => (None, format!("{} {}. {}", app.name, ending(end.outcome), end.cause)),
            _ => {
                let (verb, at) = (
                    if figure == Figure::Wait { "started" } else { "finished" },
                    self.run.clock.show(self.run.until_s),
                );
                (None, format!("{} has not {verb} by {at}.{}", app.name, self.main_wait(late)))
            }
        }
    }

    /// What these apps waited for longest or, if they hardly waited, the last one's own limit on its tasks.
    /// It is a sentence after a space, or nothing if the run has no reasons.
    pub fn main_wait(&self, apps: impl Iterator<Item = &'a AppRecord>) -> String {
        let apps: Vec<_> = apps.filter(|app| !app.waits.points.is_empty()).collect();
        if let Some((wait, seconds)) = waits::main_wait(apps.iter().copied(), self.run.until_s) {
            return format!(
                " The main reason for waiting is “{}”, for {} in total.",
                waits::wait_name(wait),
                units::duration(seconds)
            );
        }
        let Some(app) = apps.last() else { return String::new() };
        let middle_s = app.submit_s.midpoint(waits::last_s(app, self.run.until_s));
        if let Some(shortage) = core_shortage(self.run, app, middle_s) {
            return format!(" The scheduler is not what delays {}: {shortage}.", app.name);
        }
        match parallelism_limit(&self.scenario.apps[app.entry as usize]) {
            Some(limit) => format!(" The scheduler is not what delays {}: it {}.", app.name, limit.words),
            None => format!(" The scheduler is not what delays {}: its own work takes that long.", app.name),
        }
    }

    fn longest_under_guarantee(&self) -> Option<(QueueId, Seconds)> {
        let leaves = (0..)
            .map(QueueId)
            .zip(&self.run.queues)
            .filter(|(id, queue)| queue.is_leaf && self.covers[id.index()]);
        leaves.map(|(id, queue)| (id, queue.longest_under_guarantee_s)).max_by_key(|&(_, seconds)| seconds)
    }

    fn lost_work(&self) -> (Option<f64>, String) {
        let kills = self.run.kills.iter().filter(|kill| self.is_about(&self.run.apps[kill.app.index()]));
        let (count, lost) = kills.fold((0u64, 0.0), |(count, lost), kill| {
            (count + 1, lost + f64::from(kill.memory_mb) * f64::from(kill.at_s - kill.started_s))
        });
        let used = self.apps().map(|app| app.memory_mb_seconds as f64).sum::<f64>();
        (
            Some(lost * 100.0 / used.max(1.0)),
            format!("That is the work of {}.", units::plural(count, "killed container")),
        )
    }

    /// The apps that ended badly and the deadlocks, with the first of them.
    fn failures(&self) -> (usize, String) {
        let ends = self.apps().filter_map(|app| Some((app, app.bad_end()?)));
        let is_about = |&app: &AppId| self.is_about(&self.run.apps[app.index()]);
        let deadlocks = self
            .run
            .modelled
            .deadlocks
            .iter()
            .filter(|found| found.holders.iter().chain(&found.waiting).any(is_about));
        let mut causes = ends
            .map(|(app, end)| format!("{} {}. {}", app.name, ending(end.outcome), end.cause))
            .chain(deadlocks.map(|found| {
                format!(
                    "{} is deadlocked from {}.",
                    self.run.queues[found.queue.index()].path,
                    self.run.clock.show(found.from_s)
                )
            }));
        causes.next().map_or((0, String::new()), |first| (1 + causes.count(), first))
    }
}

pub(super) fn ending(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Completed => "completes",
        Outcome::Rejected => "is rejected",
        Outcome::Failed => "fails",
        Outcome::Expired => "expires",
    }
}
