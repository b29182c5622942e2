//! A run in a few figures for each queue. `headroom run --json` prints these, so their names last.

use serde::{Serialize, Serializer};

use super::series::{Grid, hundredths, outline};
use super::table::Unit;
use super::waits::{WAITS, first_wait_s, seconds_by_reason};
use crate::scenario::Seconds;
use crate::sim::{AppRecord, KillCause, Outcome, Run};

/// The figures of a queue, with all below it. Root's are the cluster's, and count rejected apps too.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Figures {
    #[serde(skip)]
    pub path: String,
    pub apps: u32,
    pub completed: u32,
    /// Rejected, failed or expired.
    pub failed: u32,
    pub last_completed_s: Option<Seconds>,
    /// From submission to the first task. An app that has none yet counts with its wait so far.
    pub wait_median_s: Option<Seconds>,
    pub wait_p95_s: Option<Seconds>,
    pub mean_memory_mb: f64,
    pub mean_vcores: f64,
    /// Of all the memory that the cluster offered over the run.
    pub memory_percent: f64,
    pub under_guarantee_s: Seconds,
    /// Containers killed or lost, for any cause.
    pub kills: u32,
    pub preempted: u32,
    /// What those containers had held since they started.
    pub lost_memory_mb_seconds: u64,
    /// The time in which apps lacked something they had asked for, by reason.
    #[serde(serialize_with = "by_reason")]
    pub waiting_s: [u64; WAITS.len()],
}

fn by_reason<S: Serializer>(seconds: &[u64; WAITS.len()], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(WAITS.iter().map(|wait| wait.0).zip(seconds).filter(|&(_, &seconds)| seconds > 0))
}

/// A figure's heading and unit, and how to read it.
pub type Figure = (&'static str, Unit, fn(&Figures) -> Option<f64>);

/// The figures that tables show and comparisons subtract.
pub const FIGURES: [Figure; 12] = [
    ("Apps", Unit::Count, |of| Some(of.apps.into())),
    ("Completed", Unit::Count, |of| Some(of.completed.into())),
    ("Failed", Unit::Count, |of| Some(of.failed.into())),
    ("Last completion", Unit::Clock, |of| of.last_completed_s.map(f64::from)),
    ("Median wait", Unit::Duration, |of| of.wait_median_s.map(f64::from)),
    ("p95 wait", Unit::Duration, |of| of.wait_p95_s.map(f64::from)),
    ("Mean memory", Unit::MemoryMb, |of| Some(of.mean_memory_mb)),
    ("Share of cluster", Unit::Percent, |of| Some(of.memory_percent)),
    ("Mean vcores", Unit::Count, |of| Some(of.mean_vcores)),
    ("Under guarantee", Unit::Duration, |of| (of.path != "root").then_some(of.under_guarantee_s.into())),
    ("Kills", Unit::Count, |of| Some(of.kills.into())),
    ("Lost work", Unit::MemoryMbSeconds, |of| Some(of.lost_memory_mb_seconds as f64)),
];

/// The figures of every queue, in the order of an outline. Root's are first.
pub fn summarize(run: &Run) -> Vec<Figures> {
    let mut figures = use_by_queue(run);
    let mut waits = vec![Vec::new(); run.queues.len()];
    let above = |app: usize| run.lineage(run.apps[app].queue.unwrap_or_default()).map(|queue| queue.index());
    for (index, app) in run.apps.iter().enumerate() {
        let waiting_s = seconds_by_reason(app, run.until_s);
        for queue in above(index) {
            figures[queue].count_app(app, &waiting_s);
            if app.outcome() != Some(Outcome::Rejected) {
                waits[queue].push(first_wait_s(app, run.until_s));
            }
        }
    }
    for kill in &run.kills {
        for queue in above(kill.app.index()) {
            let of = &mut figures[queue];
            of.kills += 1;
            of.preempted += u32::from(kill.cause == KillCause::Preempted);
            of.lost_memory_mb_seconds += u64::from(kill.memory_mb) * u64::from(kill.at_s - kill.started_s);
        }
    }
    for (of, waits) in figures.iter_mut().zip(&mut waits) {
        waits.sort_unstable();
        (of.wait_median_s, of.wait_p95_s) = (percentile(waits, 50), percentile(waits, 95));
    }
    outline(run).into_iter().map(|queue| std::mem::take(&mut figures[queue])).collect()
}

impl Figures {
    fn count_app(&mut self, app: &AppRecord, waiting_s: &[u64; WAITS.len()]) {
        self.apps += 1;
        self.completed += u32::from(app.completed_s().is_some());
        self.failed += u32::from(app.bad_end().is_some());
        self.last_completed_s = self.last_completed_s.max(app.completed_s());
        self.waiting_s.iter_mut().zip(waiting_s).for_each(|(sum, seconds)| *sum += seconds);
    }
}

fn use_by_queue(run: &Run) -> Vec<Figures> {
    let seconds = run.until_s + 1;
    let whole_run = Grid { from_s: 0, step_s: seconds, end_s: seconds };
    let size_mb = whole_run.means(run.partitions.iter().filter_map(|partition| partition.size.0.first()))[0];
    let mean = |sum: i64| sum as f64 / f64::from(seconds);

    let figures = run.queues.iter().map(|queue| {
        let memory_mb = mean(queue.used_seconds.memory_mb());
        Figures {
            path: queue.path.clone(),
            mean_memory_mb: hundredths(memory_mb),
            mean_vcores: hundredths(mean(queue.used_seconds.vcores())),
            memory_percent: if size_mb > 0.0 { hundredths(memory_mb / size_mb * 100.0) } else { 0.0 },
            under_guarantee_s: queue.under_guarantee_s,
            ..Figures::default()
        }
    });
    figures.collect()
}

/// The least value that `percent` of `sorted` do not exceed: the nearest rank.
pub(super) fn percentile(sorted: &[Seconds], percent: usize) -> Option<Seconds> {
    sorted.get((sorted.len() * percent).div_ceil(100).checked_sub(1)?).copied()
}
