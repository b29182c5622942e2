//! Waits that need not be: beside idle capacity, under a guarantee, or for a first container.

use std::collections::BTreeMap;

use super::finding::{Severity, Symptom};
use super::shortfall::{Shortfall, due, is_well_under};
use crate::analysis::amounts::resource_name;
use crate::analysis::modelled::lasts_at;
use crate::analysis::series::short_path;
use crate::analysis::target::Target;
use crate::analysis::waits::{WAITS, first_wait_s, last_s, spans};
use crate::cluster::QueueId;
use crate::scenario::Seconds;
use crate::scenario::link::Selection;
use crate::scenario::units::{duration, memory};
use crate::sim::{AppRecord, Run, Series, Wait};

/// The part of a partition that counts as idle capacity.
const IDLE: f64 = 0.05;
/// A queue's waits of one kind matter from this long, and this part of its apps' lives, on.
const LEAST_S: u64 = 15;
const LEAST_PART: f64 = 0.05;
/// One wait of this length matters, however many other apps there are.
const LONG_S: Seconds = 600;
/// A long wait is sampled at this many of its moments.
const MOST_SAMPLES: Seconds = 8;

/// Beside those of [`WAITS`], which are for waits beside idle capacity.
const UNDER_GUARANTEE: usize = WAITS.len();
const SHUT_OUT: usize = WAITS.len() + 1;

/// A queue's waits of one kind.
#[derive(Clone, Copy, Default)]
struct WaitTotal<'a> {
    seconds: u64,
    /// The app with the longest, that length, and a moment of it.
    worst: Option<(&'a AppRecord, Seconds, Seconds)>,
}

/// `counts_all` says whether the calculator counts more than memory.
pub(super) fn symptoms(run: &Run, counts_all: bool) -> Vec<Symptom> {
    let mut totals = vec![([WaitTotal::default(); SHUT_OUT + 1], 0); run.queues.len()];
    let mut deadlocks = vec![Vec::new(); run.queues.len()];
    run.modelled.deadlocks.iter().for_each(|deadlock| deadlocks[deadlock.queue.index()].push(deadlock));
    // A queue's state costs a look at every partition, and many of its apps wait in the same seconds.
    let mut states = BTreeMap::new();
    for (queue, app) in run.apps.iter().filter_map(|app| Some((app.queue?.index(), app))) {
        let (kinds, lives_s) = &mut totals[queue];
        *lives_s += u64::from(last_s(app, run.until_s) - app.submit_s);
        let mut own = [(0, 0, 0); SHUT_OUT + 1];
        for (from_s, to_s, wait) in spans(app, run.until_s).filter(|&span| !is_passing(span)) {
            let samples = ((to_s - from_s) / 10).clamp(1, MOST_SAMPLES);
            let length_s = (to_s - from_s) / samples;
            for at_s in (0..samples).map(|sample| from_s + sample * length_s + length_s / 2) {
                let state = states.entry((queue, at_s)).or_insert_with(|| {
                    let is_deadlocked = deadlocks[queue].iter().any(|deadlock| lasts_at(deadlock, at_s));
                    (!is_deadlocked).then(|| QueueState::at(run, queue, at_s, counts_all))
                });
                let Some(kind) = state.and_then(|state| state.kind(app, wait, at_s)) else { continue };
                let (seconds, longest_s, moment_s) = &mut own[kind];
                *seconds += length_s;
                if to_s - from_s > *longest_s || to_s - from_s == *longest_s && at_s <= from_s.midpoint(to_s)
                {
                    (*longest_s, *moment_s) = (to_s - from_s, at_s);
                }
            }
        }
        for (total, (seconds, _, at_s)) in kinds.iter_mut().zip(own) {
            total.seconds += u64::from(seconds);
            if seconds > total.worst.map_or(0, |worst| worst.1) {
                total.worst = Some((app, seconds, at_s));
            }
        }
    }
    let each = totals.iter().enumerate().flat_map(|(queue, (kinds, lives_s))| {
        kinds
            .iter()
            .enumerate()
            .filter_map(move |(kind, total)| symptom(run, queue, kind, total, *lives_s, counts_all))
    });
    each.collect()
}

/// A killed container's room counts as free a moment before its node lets go of it, and is not stranded.
fn is_passing((from_s, to_s, wait): (Seconds, Seconds, Wait)) -> bool {
    wait == Wait::Heartbeat || wait == Wait::Fragments && to_s - from_s <= 3
}

fn is_limit(wait: Wait) -> bool {
    matches!(wait, Wait::ParallelApps | Wait::AmLimit | Wait::UserLimit | Wait::QueueMaximum)
}

fn amount(series: &Series, resource: usize, at_s: Seconds) -> i64 {
    series.0.get(resource).map_or(0, |steps| steps.at(at_s))
}

/// A leaf at one second, in the partitions in which it asks for more.
#[derive(Clone, Copy)]
struct QueueState {
    /// The most idle memory in one of them, and that partition's size.
    idle_mb: i64,
    size_mb: i64,
    /// A resource other than memory that it asks for, if each of them has run out of one.
    exhausted: Option<usize>,
    /// The leaf or a parent of it that is well under its guarantee, and the partition.
    /// That is judged by the exhausted resource, or else by memory.
    shortfall: Option<(usize, usize)>,
}

impl QueueState {
    fn at(run: &Run, leaf: usize, at_s: Seconds, counts_all: bool) -> Self {
        let pending =
            |partition: usize, resource| amount(&run.queues[leaf].tracks[partition].pending, resource, at_s);
        let asked: Vec<usize> =
            (0..run.partitions.len()).filter(|&partition| pending(partition, 0) > 0).collect();
        let idle = |partition: usize, resource| {
            let size = amount(&run.partitions[partition].size, resource, at_s);
            (size - amount(&run.queues[0].tracks[partition].used, resource, at_s), size)
        };
        let (idle_mb, size_mb) = asked.iter().map(|&partition| idle(partition, 0)).max().unwrap_or_default();
        let exhausted = asked.iter().map(|&partition| {
            (1..run.resource_names.len()).find(|&resource| {
                let (idle, size) = idle(partition, resource);
                counts_all && pending(partition, resource) > 0 && (idle as f64) < size as f64 * IDLE
            })
        });
        // `None` is the least, so one partition that has enough of everything decides.
        let exhausted = exhausted.min().flatten().filter(|_| idle_mb as f64 >= size_mb as f64 * IDLE);
        let lineage = run.lineage(QueueId(leaf as u32)).map(|queue| queue.index());
        let shortfall = lineage.take_while(|&queue| queue != 0).find_map(|queue| {
            asked.iter().map(|&partition| (queue, partition)).find(|&(_, partition)| {
                let track = &run.queues[queue].tracks[partition];
                let [used, guarantee] =
                    [&track.used, due(run, track)].map(|series| amount(series, exhausted.unwrap_or(0), at_s));
                is_well_under(used, guarantee)
            })
        });
        Self { idle_mb, size_mb, exhausted, shortfall }
    }

    /// None for a wait that is to be expected: for one's turn in a cluster that is full.
    fn kind(&self, app: &AppRecord, wait: Wait, at_s: Seconds) -> Option<usize> {
        let is_idle = self.idle_mb as f64 >= self.size_mb as f64 * IDLE;
        let is_full = !is_idle || self.exhausted.is_some();
        let is_unstarted = app.started_s().is_none_or(|started_s| at_s < started_s);
        match wait {
            Wait::NoNode => Some(wait as usize),
            // A limit wastes nothing while there is no idle memory, or there are no vcores to go with it.
            _ if is_limit(wait) && is_full => is_unstarted.then_some(SHUT_OUT),
            Wait::Ordering if !is_full => None,
            Wait::ClusterFull | Wait::Ordering | Wait::Fragments | Wait::Reservation
                if is_full || wait == Wait::ClusterFull =>
            {
                if is_full && self.shortfall.is_some() {
                    Some(UNDER_GUARANTEE)
                } else if is_unstarted {
                    Some(SHUT_OUT)
                } else {
                    (self.idle_mb * 4 >= self.size_mb).then_some(Wait::ClusterFull as usize)
                }
            }
            _ => is_idle.then_some(wait as usize),
        }
    }

    fn headline(&self, run: &Run, queue: usize, kind: usize, app: &AppRecord, waited_s: Seconds) -> String {
        let (waits, noun) = (format!("“{}” waits {}", app.name, duration(waited_s)), app.container_noun());
        let (name, idle) = (short_path(&run.queues[queue].path), memory(self.idle_mb));
        let maximum = if run.is_fair { "maximum resources" } else { "maximum capacity" };
        let beside = |limit: &str| format!("{waits} for {limit} while {idle} is idle.");
        let exhausted = self.exhausted.map(|resource| resource_name(resource, &run.resource_names));
        match (WAITS.get(kind).map(|wait| wait.0), exhausted) {
            (Some(Wait::ParallelApps), _) if run.is_fair => beside("the limit on running apps"),
            (Some(Wait::ParallelApps), _) => beside(&format!("the limit on parallel apps in {name}")),
            (Some(Wait::AmLimit), _) => beside(&format!("the ApplicationMaster limit of {name}")),
            (Some(Wait::UserLimit), _) => beside(&format!("the user limit of {name}")),
            (Some(Wait::QueueMaximum), _) if name.contains('.') => {
                beside(&format!("the {maximum} of {name} or of a parent"))
            }
            (Some(Wait::QueueMaximum), _) => beside(&format!("the {maximum} of {name}")),
            (Some(Wait::Reservation), _) => beside("reserved nodes"),
            (Some(Wait::Locality), _) => beside("the nodes that it prefers"),
            (Some(Wait::NoNode), _) => format!("{waits} with no node that it can use."),
            (Some(Wait::Fragments), _) => {
                format!("{idle} is stranded on nodes, in pieces too small to use, while {waits}.")
            }
            (Some(_), Some(resource)) => format!("{waits} for {resource}, while {idle} of memory is idle."),
            (Some(_), None) => {
                format!("{waits} for a container that does not fit in what is free, while {idle} is idle.")
            }
            (None, _) => match (self.shortfall.filter(|_| kind == UNDER_GUARANTEE), exhausted) {
                (Some((queue, partition)), _) => {
                    Shortfall { queue, partition, resource: self.exhausted.unwrap_or(0) }
                        .headline(run, app, &waits)
                }
                (None, Some(resource)) => {
                    format!("{waits} for its first {noun}, while the cluster is out of {resource}.")
                }
                (None, None) => format!("{waits} for its first {noun}, while the cluster is full."),
            },
        }
    }
}

/// How many times its guarantee a queue holds, from 1 to 4. The more it has, the less its waits matter.
fn times_guarantee(run: &Run, queue: usize, at_s: Seconds) -> f64 {
    let tracks = run.queues[queue].tracks.iter();
    let (used_mb, guarantee_mb) = tracks.fold((0, 0), |sum, track| {
        (sum.0 + amount(&track.used, 0, at_s), sum.1 + amount(due(run, track), 0, at_s))
    });
    (used_mb as f64 / guarantee_mb.max(1) as f64).clamp(1.0, 4.0)
}

fn symptom(
    run: &Run,
    queue: usize,
    kind: usize,
    total: &WaitTotal,
    lives_s: u64,
    counts_all: bool,
) -> Option<Symptom> {
    let (app, own_s, at_s) = total.worst?;
    let least_s = if kind >= UNDER_GUARANTEE { LEAST_S * 3 } else { LEAST_S };
    let part = total.seconds as f64 / lives_s.max(1) as f64;
    if u64::from(own_s) < least_s.min(u64::from(run.until_s) / 4 + 1) || part < LEAST_PART && own_s < LONG_S {
        return None;
    }
    // The seconds between heartbeats are not in `own_s`, but are in the wait that the tables show.
    let first_s = first_wait_s(app, run.until_s);
    let own_s = if kind == SHUT_OUT && own_s >= first_s / 5 * 4 { first_s } else { own_s };
    let path = &run.queues[queue].path;
    let target =
        Target { queue: Some(path.clone()).filter(|_| kind != SHUT_OUT), ..Target::for_app(&app.name, at_s) };
    Some(Symptom {
        severity: Severity::Waste,
        weight: total.seconds as f64 / f64::from(run.until_s + 1) / times_guarantee(run, queue, at_s)
            * if kind == SHUT_OUT { 0.25 } else { 1.0 },
        headline: QueueState::at(run, queue, at_s, counts_all).headline(run, queue, kind, app, own_s),
        example: (Selection::App(app.name.clone()), at_s),
        target: Some(target),
    })
}
