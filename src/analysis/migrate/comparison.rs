//! The runs before and after a migration, side by side. `headroom migrate --json` prints this, so its names last.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::distance::{Pair, Timed, pairs};
use super::gaps::Gap;
use super::queues::{renamed, shared_leaf_names};
use super::today::{Today, find_queue, peak};
use super::tuning::Best;
use super::writer::Target;
use crate::analysis::series::{hundredths, short_path};
use crate::analysis::table::{Cell, Table, Unit};
use crate::analysis::waits::outcome_name;
use crate::config;
use crate::config::table::{lookup, title};
use crate::scenario::Seconds;
use crate::scenario::units::{duration, memory, plural, some_of};
use crate::sim::{KillCause, Outcome, Run};

/// The apps that are listed, from the one that changes most.
const LISTED_APPS: usize = 20;
/// The largest change of an app's time at which a migration counts as close.
const CLOSE: f64 = 0.15;
/// The change of an app's time up to which a setting hardly matters to it.
const SLIGHT: f64 = 0.05;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub headline: String,
    /// Whether every app ends as it does today, and within 15% of its time.
    pub is_close: bool,
    /// The line of Hadoop that loads the new settings.
    pub hadoop_version: String,
    pub queues: Vec<QueueChange>,
    pub apps: Vec<AppChange>,
    pub no_equivalent: Vec<Gap>,
    pub tuned: Vec<Tuned>,
    pub notes: Vec<String>,
}

/// One of today's leaves, and its apps wherever they now run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QueueChange {
    pub queue: String,
    pub apps: u32,
    pub before: QueueTimes,
    pub after: QueueTimes,
}

/// An app that has not ended counts with its time so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QueueTimes {
    pub completed: u32,
    pub mean_wait_s: f64,
    pub mean_elapsed_s: f64,
    pub peak_memory_mb: i64,
    pub preempted: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AppChange {
    pub name: String,
    pub before: AppTimes,
    /// None if the run ends before it is submitted.
    pub after: Option<AppTimes>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AppTimes {
    pub queue: Option<String>,
    pub wait_s: Seconds,
    pub elapsed_s: Seconds,
    pub outcome: String,
}

/// A setting that the search has changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tuned {
    pub key: String,
    /// None for Hadoop's default.
    pub converted: Option<String>,
    pub tuned: String,
}

impl Comparison {
    pub(super) fn new(today: &Today, best: &Best, gaps: &[Gap]) -> Self {
        let mut pairs = pairs(&today.run, &best.run);
        let (scenario, mut notes) = (&best.conversion.scenario, best.conversion.notes.clone());
        notes.extend(moved_apps(today, best, &pairs));
        notes.extend(names_that_fail_preemption(best));
        if today.scenario.imported.as_ref().is_some_and(|imported| imported.partial) {
            notes.push("The queues come from a scheduler reply, which shows no placement rules, ACLs or preemption. Import fair-scheduler.xml and yarn-site.xml before you deploy this.".to_owned());
        }
        let queues = queue_changes(today, best, &pairs);
        pairs.sort_by(furthest_first);
        let is_tuned = |(key, value): &(&String, &String)| best.untuned.get(*key) != Some(*value);
        let tuned = scenario.properties.iter().filter(is_tuned);
        let app_change = |pair: &Pair| AppChange {
            name: pair.before.app.name.clone(),
            before: app_times(&today.run, pair.before),
            after: pair.after.map(|after| app_times(&best.run, after)),
        };
        Self {
            headline: headline(&pairs),
            is_close: pairs.iter().all(|pair| pair.ends_alike() && pair.deviation() <= CLOSE),
            hadoop_version: Target::of(scenario).version.to_string(),
            queues,
            apps: pairs.iter().take(LISTED_APPS).map(app_change).collect(),
            no_equivalent: gaps.to_vec(),
            tuned: tuned
                .map(|(key, value)| Tuned {
                    key: key.clone(),
                    converted: best.untuned.get(key).cloned(),
                    tuned: value.clone(),
                })
                .collect(),
            notes,
        }
    }

    pub fn queue_table(&self) -> Table<'_> {
        let headings =
            ["Queue", "Completed", "Mean wait", "Mean elapsed time", "Change", "Peak memory", "Preempted"];
        table(&headings, 1, self.queues.len(), |index| {
            let QueueChange { queue, apps, before, after } = &self.queues[index];
            let both = |show: &dyn Fn(&QueueTimes) -> String| side_by_side(show(before), show(after));
            vec![
                short_path(queue).to_owned(),
                format!("{} of {apps}", both(&|times| times.completed.to_string())),
                both(&|times| Unit::Duration.show(times.mean_wait_s)),
                both(&|times| Unit::Duration.show(times.mean_elapsed_s)),
                change(before.mean_elapsed_s, after.mean_elapsed_s),
                both(&|times| memory(times.peak_memory_mb)),
                both(&|times| times.preempted.to_string()),
            ]
        })
    }

    pub fn app_table(&self) -> Table<'_> {
        table(&["App", "Queue", "Wait", "Elapsed time", "Change"], 2, self.apps.len(), |index| {
            let AppChange { name, before, after } = &self.apps[index];
            let both = |show: &dyn Fn(&AppTimes) -> String| {
                side_by_side(show(before), after.as_ref().map_or("not submitted".to_owned(), show))
            };
            let is_completed = |times: &AppTimes| times.outcome == outcome_name(Some(Outcome::Completed));
            let completed = after.as_ref().filter(|after| is_completed(after) && is_completed(before));
            vec![
                name.clone(),
                both(&|times| times.queue.as_deref().map_or("none", short_path).to_owned()),
                both(&|times| duration(times.wait_s)),
                both(&|times| {
                    if is_completed(times) { duration(times.elapsed_s) } else { times.outcome.clone() }
                }),
                completed.map_or("–".to_owned(), |after| {
                    change(before.elapsed_s.into(), after.elapsed_s.into())
                }),
            ]
        })
    }

    pub fn tuned_table(&self) -> Table<'_> {
        table(&["Setting", "Converted", "Tuned"], 1, self.tuned.len(), |index| {
            let Tuned { key, converted, tuned } = &self.tuned[index];
            let found = lookup(key);
            let name = match found.filter(|found| found.queue.is_none()) {
                Some(_) => key
                    .rsplit_once(".preemption.")
                    .or(key.rsplit_once('.'))
                    .map_or(key.as_str(), |split| split.1)
                    .to_owned(),
                None if found.is_some_and(|found| found.template.is_some()) => {
                    title(key) + "'s created queues"
                }
                None => title(key),
            };
            let default = found.map_or("", |found| found.property.default);
            vec![name, converted.as_deref().unwrap_or(default).to_owned(), tuned.clone()]
        })
    }
}

/// The first `texts` columns are aligned as text, and the rest as numbers.
fn table<'a>(
    headings: &[&str],
    texts: usize,
    len: usize,
    row: impl Fn(usize) -> Vec<String> + 'a,
) -> Table<'a> {
    let unit = |column: usize| if column < texts { Unit::Text } else { Unit::Count };
    let columns: Vec<_> =
        headings.iter().enumerate().map(|(column, &heading)| (heading, unit(column))).collect();
    Table::new(&columns, len, move |index| (None, row(index).into_iter().map(Cell::Text).collect()))
}

fn side_by_side(before: String, after: String) -> String {
    if before == after { before } else { format!("{before} → {after}") }
}

fn change(before: f64, after: f64) -> String {
    match ((after - before) / before.max(1.0) * 100.0).round() as i64 {
        0 => "0%".to_owned(),
        percent => format!("{}{}%", if percent < 0 { '−' } else { '+' }, percent.abs()),
    }
}

/// An app that ends in another way comes before any whose time alone changes.
fn furthest_first(a: &Pair, b: &Pair) -> Ordering {
    a.ends_alike().cmp(&b.ends_alike()).then(b.deviation().total_cmp(&a.deviation()))
}

/// `pairs` has the furthest first.
fn headline(pairs: &[Pair]) -> String {
    let Some(furthest) = pairs.first() else {
        return "The settings are converted, but there are no apps with which to compare or tune them."
            .to_owned();
    };
    let far = pairs.iter().filter(|pair| !pair.ends_alike() || pair.deviation() > CLOSE).count() as u64;
    match (far, plural(pairs.len() as u64, "app")) {
        (0, _) => format!("Every app {}.", nearness(furthest)),
        (1, apps) => format!("1 of {apps} changes by more than 15%: {}.", difference(furthest)),
        (_, apps) => {
            format!("{far} of {apps} change by more than 15%. The largest change: {}.", difference(furthest))
        }
    }
}

/// Completes "Every app ...", given the one that changes most.
fn nearness(furthest: &Pair) -> String {
    match (furthest.deviation() * 100.0 - 1e-9).ceil() as u64 {
        0 => "takes the same time as today".to_owned(),
        percent => format!("stays within {percent}% of its time today"),
    }
}

fn difference(pair: &Pair) -> String {
    let (name, before) = (&pair.before.app.name, pair.before);
    let ending = |timed: Timed| match timed.app.outcome() {
        Some(Outcome::Completed) => format!("takes {}", duration(timed.elapsed_s)),
        Some(Outcome::Rejected) => "is rejected".to_owned(),
        Some(Outcome::Failed) => "fails".to_owned(),
        Some(Outcome::Expired) => "expires".to_owned(),
        None => "has not ended when the run does".to_owned(),
    };
    match pair.after {
        None => format!("{name} is not submitted before the run ends"),
        Some(after) if pair.ends_alike() && before.app.end.is_none() => {
            let [before, after] =
                [before, after].map(|timed| Unit::MemoryMbSeconds.show(timed.app.memory_mb_seconds as f64));
            format!("{name} gets {after} of memory (today it gets {before})")
        }
        Some(after) => format!("{name} {} (today it {})", ending(after), ending(before)),
    }
}

/// What a setting's loss costs. `without` is today's run without it, which tells the apps that depend on it.
pub(super) fn cost(today: &Run, without: &Run, after: &Run) -> String {
    let both: Vec<_> = pairs(today, without).into_iter().zip(pairs(today, after)).collect();
    let effect = |without: &Pair| without.deviation().max(without.wait_deviation());
    let affected: Vec<&Pair> =
        both.iter().filter(|(without, _)| effect(without) > SLIGHT).map(|(_, after)| after).collect();
    let Some(furthest) = affected.iter().min_by(|a, b| furthest_first(a, b)) else {
        return match both.iter().any(|(without, _)| effect(without) > 0.0) {
            true => "Small on this workload: the setting changes no app's time by more than 5%.".to_owned(),
            false => "None on this workload: no app's time depends on the setting.".to_owned(),
        };
    };
    let start = format!("The setting affects {}", plural(affected.len() as u64, "app"));
    match (furthest.ends_alike() && furthest.deviation() <= SLIGHT, affected.len()) {
        (true, 1) => format!("{start}, which {}.", nearness(furthest)),
        (true, _) => format!("{start}, and each {}.", nearness(furthest)),
        (false, 1) => format!("{start}: {}.", difference(furthest)),
        (false, _) => format!("{start}. The largest change: {}.", difference(furthest)),
    }
}

fn app_times(run: &Run, timed: Timed) -> AppTimes {
    AppTimes {
        queue: timed.app.queue.map(|queue| run.queues[queue.index()].path.clone()),
        wait_s: timed.wait_s,
        elapsed_s: timed.elapsed_s,
        outcome: outcome_name(timed.app.outcome()).to_owned(),
    }
}

fn queue_changes(today: &Today, best: &Best, pairs: &[Pair]) -> Vec<QueueChange> {
    let mut by_queue = BTreeMap::<&str, Vec<&Pair>>::new();
    for (queue, pair) in pairs.iter().filter_map(|pair| Some((pair.before.app.queue?, pair))) {
        by_queue.entry(&today.run.queues[queue.index()].path).or_default().push(pair);
    }
    let change = |(path, pairs): (&str, Vec<&Pair>)| QueueChange {
        queue: path.to_owned(),
        apps: pairs.len() as u32,
        before: queue_times(&today.run, path, pairs.iter().map(|pair| pair.before).collect()),
        after: queue_times(
            &best.run,
            &renamed(&best.conversion.queues, path),
            pairs.iter().filter_map(|pair| pair.after).collect(),
        ),
    };
    by_queue.into_iter().map(change).collect()
}

fn queue_times(run: &Run, path: &str, mut apps: Vec<Timed>) -> QueueTimes {
    apps.retain(|timed| timed.app.queue.is_some());
    let mean = |of: fn(&Timed) -> Seconds| {
        hundredths(apps.iter().map(|timed| f64::from(of(timed))).sum::<f64>() / apps.len().max(1) as f64)
    };
    let is_own = |app: usize| run.apps[app].queue.is_some_and(|queue| run.queues[queue.index()].path == path);
    QueueTimes {
        completed: apps.iter().filter(|timed| timed.app.completed_s().is_some()).count() as u32,
        mean_wait_s: mean(|timed| timed.wait_s),
        mean_elapsed_s: mean(|timed| timed.elapsed_s),
        peak_memory_mb: find_queue(run, path)
            .iter()
            .flat_map(|queue| &queue.tracks)
            .map(|track| peak(&track.used).memory_mb())
            .sum(),
        preempted: run
            .kills
            .iter()
            .filter(|kill| kill.cause == KillCause::Preempted && is_own(kill.app.index()))
            .count() as u32,
    }
}

/// A sentence on the leaves that share a name while preemption is on, as those of `fs2cs` may.
fn names_that_fail_preemption(best: &Best) -> Option<String> {
    let names = Some(shared_leaf_names(&best.run)).filter(|names| !names.is_empty())?;
    let scenario = &best.conversion.scenario;
    config::load_in(scenario, &scenario.properties).config?.preemption.enabled.then(|| {
        format!(
            "Hadoop's preemption fails on a leaf whose name another queue has too. Rename these before you deploy this: {}.",
            some_of(names)
        )
    })
}

/// A sentence on the apps that run in another queue than today, if there are any.
fn moved_apps(today: &Today, best: &Best, pairs: &[Pair]) -> Option<String> {
    let route = |pair: &Pair| {
        let before = &today.run.queues[pair.before.app.queue?.index()].path;
        let after = &best.run.queues[pair.after?.app.queue?.index()].path;
        (*after != renamed(&best.conversion.queues, before)).then(|| format!("from {before} to {after}"))
    };
    let routes: BTreeSet<String> = pairs.iter().filter_map(route).collect();
    (!routes.is_empty()).then(|| {
        format!("Some apps go to another queue than today: {}.", some_of(routes.iter().map(String::as_str)))
    })
}
