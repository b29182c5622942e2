//! How each app fares in a trial, against the run of the unchanged scenario.

use std::collections::BTreeMap;

use super::trial::Trial;
use crate::analysis::bars::queue_of;
use crate::analysis::series::{is_under, short_path};
use crate::analysis::target::Target;
use crate::analysis::waits::{first_wait_s, last_s};
use crate::scenario::units::{count, duration, memory, plural};
use crate::scenario::{Clock, Seconds};

/// The queues whose losses are spelled out, and the figures that are given of one app.
const MOST_QUEUES: usize = 2;
const MOST_FIGURES: usize = 3;

/// How one app fared in a run.
#[derive(Clone, Copy, Default)]
pub struct Score {
    /// In seconds: the lower, the better. An app counts with its wait for a task and its whole life; one that
    /// does not finish with up to another run's length for getting little done; and one that fails with four.
    delay: f64,
    am_s: Option<Seconds>,
    first_task_s: Option<Seconds>,
    completed_s: Option<Seconds>,
    pub has_failed: bool,
    pub kills: u64,
    task_s: u64,
    /// What its containers are called.
    noun: &'static str,
    /// What it holds at the end of the run.
    tasks: u64,
    memory_mb: u64,
    /// Whether it has lived long enough to have had a task, and has had none.
    is_stuck: bool,
}

/// A figure by which two scores of an app are compared, the most telling first.
#[derive(Clone, Copy, PartialEq)]
enum Figure {
    Failure,
    Start,
    FirstTask,
    Finish,
    Held,
    TaskTime,
    Kills,
}

impl Score {
    /// `usual_task_s` is what the app's tasks get done in the run that all are measured against.
    fn of(trial: &Trial, app: Option<usize>, usual_task_s: u64) -> Self {
        let (until_s, length_s) = (trial.run.until_s, f64::from(trial.run.until_s) + 1.0);
        let Some(index) = app else { return Self { delay: 3.0 * length_s, ..Self::default() } };
        let (record, progress) = (&trial.run.apps[index], trial.totals.of_app(index));
        let life_s = last_s(record, until_s) - record.submit_s;
        let spent_s = f64::from(life_s + first_wait_s(record, until_s));
        let usual_s = length_s.max(usual_task_s as f64);
        Self {
            delay: match (record.completed_s(), &record.end) {
                (Some(_), _) => spent_s,
                (_, None) => spent_s + length_s * usual_s / (usual_s + progress.task_s as f64),
                _ => 4.0 * length_s,
            },
            am_s: record.am_s,
            first_task_s: record.first_task_s,
            completed_s: record.completed_s(),
            has_failed: record.bad_end().is_some(),
            kills: progress.kills,
            task_s: progress.task_s,
            noun: record.container_noun(),
            tasks: progress.tasks,
            memory_mb: progress.memory_mb,
            is_stuck: record.started_s().is_none() && life_s > 5,
        }
    }

    fn is_unfinished(&self) -> bool {
        self.completed_s.is_none() && !self.has_failed
    }

    /// The lower, the better.
    fn value(&self, figure: Figure) -> i64 {
        let or_never = |at_s: Option<Seconds>| at_s.map_or(i64::MAX, i64::from);
        match figure {
            Figure::Failure => self.has_failed.into(),
            Figure::Start => or_never(self.am_s),
            Figure::FirstTask => or_never(self.first_task_s),
            Figure::Finish => or_never(self.completed_s),
            Figure::Held => -(self.tasks as i64),
            Figure::TaskTime => -(self.task_s as i64),
            Figure::Kills => self.kills as i64,
        }
    }
}

/// One app's scores without a change and with it.
#[derive(Clone, Copy)]
pub struct AppComparison<'a> {
    name: &'a str,
    queue: &'a str,
    clock: Clock,
    pub before: Score,
    pub after: Score,
}

impl AppComparison<'_> {
    /// The figures that get better, or else those that get worse.
    fn figures(&self, better: bool) -> impl Iterator<Item = Figure> {
        use Figure::{Failure, Finish, FirstTask, Held, Kills, Start, TaskTime};
        let Self { before, after, .. } = *self;
        let is_comparable = move |figure: &Figure| match figure {
            Held | TaskTime => before.is_unfinished() && after.is_unfinished(),
            _ => true,
        };
        let all = [Failure, Start, FirstTask, Finish, Held, TaskTime, Kills].into_iter();
        all.filter(is_comparable).filter(move |&figure| {
            let (was, now) = (before.value(figure), after.value(figure));
            if better { now < was } else { now > was }
        })
    }

    fn loses(&self) -> bool {
        self.figures(false).next().is_some()
    }

    /// The delay that is saved; negative if it is added.
    fn saved(&self) -> f64 {
        self.before.delay - self.after.delay
    }

    /// Whether the app is better off, by more than a moment. One that is let in but still runs no task is not.
    /// Nor is one that ends later or does less, unless its trouble in second `at_s` was that it had no task yet,
    /// and it gains at least twice as much at the start as it loses at the end.
    pub fn is_helped(&self, at_s: Seconds) -> bool {
        let Self { before, after, .. } = self;
        let change = |figure| after.value(figure) - before.value(figure);
        let was_shut_out = before.first_task_s.is_none_or(|first_s| at_s < first_s);
        let sooner_s = if was_shut_out { -change(Figure::FirstTask) } else { 0 };
        let is_behind = |figure| match figure {
            Figure::Finish => change(figure) > sooner_s / 2,
            _ => matches!(figure, Figure::Failure | Figure::TaskTime),
        };
        self.saved() > (before.delay * 0.002).max(0.2)
            && !after.is_stuck
            && !self.figures(false).any(is_behind)
    }

    /// What gets better, or else what gets worse, as the rest of a sentence that starts with the app's name.
    fn words(&self, better: bool) -> Option<String> {
        let figures: Vec<Figure> = self.figures(better).collect();
        // The first task follows the start, and a failure implies that there is no finish.
        let is_implied = |figure: Figure| match figure {
            Figure::FirstTask => figures.contains(&Figure::Start),
            Figure::TaskTime => figures.contains(&Figure::Held),
            Figure::Finish => self.after.has_failed,
            _ => false,
        };
        let told = figures.iter().filter(|&&figure| !is_implied(figure)).take(MOST_FIGURES);
        let mut phrases: Vec<String> = told.map(|&figure| self.phrase(figure)).collect();
        let last = phrases.pop()?;
        Some(if phrases.is_empty() { last } else { format!("{} and {last}", phrases.join(", ")) })
    }

    fn phrase(&self, figure: Figure) -> String {
        let (Self { before, after, .. }, noun) = (self, self.before.noun);
        let time = |does: &str, does_not: &str, of: fn(&Score) -> Option<Seconds>| {
            let was = of(before).map_or("never".to_owned(), |at_s| self.clock.show(at_s));
            match (of(before), of(after)) {
                // Two dates with their times of day are hard to subtract.
                (Some(was_s), Some(at_s)) if self.clock.is_dated => {
                    let direction = if at_s < was_s { "sooner" } else { "later" };
                    format!("{does} {} {direction}", duration(at_s.abs_diff(was_s)))
                }
                (_, Some(at_s)) => format!("{does} at {} (was {was})", self.clock.show(at_s)),
                (_, None) => format!("{does_not} within the run (was {was})"),
            }
        };
        match figure {
            Figure::Failure => if after.has_failed { "fails" } else { "no longer fails" }.to_owned(),
            Figure::Start => time("starts", "does not start", |of| of.am_s),
            Figure::FirstTask => {
                time(&format!("gets its first {noun}"), &format!("gets no {noun}"), |of| of.first_task_s)
            }
            Figure::Finish => time("finishes", "does not finish", |of| of.completed_s),
            Figure::Held => format!(
                "runs {} in {} at the end (was {})",
                plural(after.tasks, noun),
                memory(after.memory_mb as i64),
                count(before.tasks)
            ),
            Figure::TaskTime => {
                let more = if after.task_s > before.task_s { "more" } else { "less" };
                format!("gets {} {more} {noun} time", duration(after.task_s.abs_diff(before.task_s)))
            }
            Figure::Kills => {
                format!("has {} killed (was {})", plural(after.kills, "container"), count(before.kills))
            }
        }
    }
}

/// All apps of the unchanged scenario, with their scores in it and in a trial.
pub struct Comparison<'a> {
    /// The target's app, if it names one.
    pub subject: Option<AppComparison<'a>>,
    others: Vec<AppComparison<'a>>,
}

impl<'a> Comparison<'a> {
    pub fn of(target: &Target, base: &'a Trial, trial: &Trial) -> Self {
        let places: BTreeMap<_, _> =
            trial.run.apps.iter().zip(0..).map(|(app, index)| ((app.entry, &app.name), index)).collect();
        let compared = base.run.apps.iter().enumerate().map(|(index, app)| {
            let usual_task_s = base.totals.of_app(index).task_s;
            AppComparison {
                name: &app.name,
                queue: queue_of(&base.run, app),
                clock: base.run.clock,
                before: Score::of(base, Some(index), usual_task_s),
                after: Score::of(trial, places.get(&(app.entry, &app.name)).copied(), usual_task_s),
            }
        });
        let mut others: Vec<_> = compared.collect();
        let place = others.iter().position(|app| app.name == target.app);
        Self { subject: place.map(|place| others.remove(place)), others }
    }

    /// The delay that is saved for the target's app, and for the others in its queue if it names one.
    /// A change that only moves delay among those counts for a tenth of what the app saves.
    pub fn saved(&self, target: &Target) -> f64 {
        let own = self.subject.map_or(0.0, |subject| subject.saved());
        let others = self.others.iter().filter(|app| is_covered(target, app)).map(AppComparison::saved);
        (own + others.sum::<f64>()).max(own / 10.0)
    }

    /// The delay that is added to apps outside the target.
    pub fn harm(&self, target: &Target) -> f64 {
        let others = self.others.iter().filter(|app| !is_covered(target, app));
        others.map(|app| (-app.saved()).max(0.0)).sum()
    }

    /// Whether an app fails that did not.
    pub fn breaks_an_app(&self) -> bool {
        self.others.iter().chain(&self.subject).any(|app| app.after.has_failed && !app.before.has_failed)
    }

    /// Sentences about what gets better, and nothing else.
    pub fn gains(&self) -> Vec<String> {
        let own = self.subject.and_then(|app| Some(format!("“{}” {}.", app.name, app.words(true)?)));
        let others = match self.others.iter().filter(|app| app.is_helped(0) && !app.loses()).count() as u64 {
            0 => None,
            1 => Some("1 other app is better off.".to_owned()),
            apps => Some(format!("{} other apps are better off.", count(apps))),
        };
        own.into_iter().chain(others).collect()
    }

    /// Sentences about what gets worse: for the target's app, and in each queue for the app that loses most.
    pub fn losses(&self) -> Vec<String> {
        let mut losers: Vec<_> = self.others.iter().filter(|app| app.loses()).collect();
        losers.sort_by(|left, right| left.saved().total_cmp(&right.saved()));
        let mut named: Vec<&AppComparison> = Vec::new();
        for &app in &losers {
            if named.len() < MOST_QUEUES && named.iter().all(|known| known.queue != app.queue) {
                named.push(app);
            }
        }
        let own = self.subject.and_then(|app| Some(format!("“{}” {}.", app.name, app.words(false)?)));
        let others = named.iter().filter_map(|app| {
            let place =
                if app.queue.is_empty() { String::new() } else { format!(" in {}", short_path(app.queue)) };
            Some(format!("“{}”{place} {}.", app.name, app.words(false)?))
        });
        let rest = match (losers.len() - named.len()) as u64 {
            0 if losers.is_empty() => Some("No other app is worse off.".to_owned()),
            0 => None,
            1 => Some("1 more app is worse off.".to_owned()),
            apps => Some(format!("{} more apps are worse off.", count(apps))),
        };
        own.into_iter().chain(others).chain(rest).collect()
    }
}

fn is_covered(target: &Target, app: &AppComparison) -> bool {
    target.queue.as_deref().is_some_and(|path| path == "root" || is_under(app.queue, path))
}
