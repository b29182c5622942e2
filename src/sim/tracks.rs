//! Records what queues hold and want, at a resolution that keeps the record small.

use super::{QueueRecord, Run, Series, Span, Steps, Track};
use crate::cluster::{ByPartition, PartitionId, QueueId};
use crate::config::Resources;
use crate::scenario::Seconds;
use crate::scheduler::ResourceManager;

/// About 64 MB of points. Past this, the resolution is halved.
const MOST_POINTS: usize = 4_000_000;
/// Steps with this many grow by a quarter: doubling would leave much of their memory unused.
const MANY_POINTS: usize = 1024;

/// One of the series of a [`Track`].
#[derive(Clone, Copy)]
enum Figure {
    Used,
    Reserved,
    Pending,
    Guarantee,
    Maximum,
    FairShare,
}

/// In the order of [`Figure`].
fn series_of(track: &mut Track) -> [&mut Series; 6] {
    let Track { used, reserved, pending, guarantee, maximum, fair_share } = track;
    [used, reserved, pending, guarantee, maximum, fair_share]
}

/// A new value for one resource of a series.
struct Point {
    queue: QueueId,
    partition: PartitionId,
    figure: Figure,
    kind: usize,
    value: i64,
}

/// What a queue's figures were when they last changed.
#[derive(Clone, Default)]
struct Latest {
    /// The queue's version then.
    version: u64,
    used: Resources,
    is_under_guarantee: bool,
    /// How long it has been so.
    under_guarantee_s: Seconds,
    /// By [`Figure`].
    values: ByPartition<[Resources; 6]>,
}

#[derive(Default)]
pub struct Tracks {
    /// The scheduler's version at the last span.
    seen: u64,
    /// The queues' revision then.
    revision: Option<u32>,
    latest: Vec<Latest>,
    /// The points of one span. With thousands of queues, it is much quicker to find them all before adding any.
    new_points: Vec<Point>,
    /// No fewer than the points in the record.
    points: usize,
}

impl Tracks {
    pub fn observe(&mut self, run: &mut Run, span: &Span) {
        let scheduler = span.simulation.scheduler();
        if scheduler.version() != self.seen {
            self.add_new_queues(run, scheduler);
            self.find_points(scheduler, run.resource_names.len());
            self.add_points(run, scheduler, span.first_s - span.first_s % run.resolution_s);
            self.seen = scheduler.version();
        }
        let seconds = span.last_s - span.first_s + 1;
        for (queue, latest) in run.queues.iter_mut().zip(&mut self.latest) {
            queue.used_seconds += latest.used * seconds.into();
            if latest.is_under_guarantee {
                queue.under_guarantee_s += seconds;
                latest.under_guarantee_s += seconds;
                queue.longest_under_guarantee_s =
                    queue.longest_under_guarantee_s.max(latest.under_guarantee_s);
            } else {
                latest.under_guarantee_s = 0;
            }
        }
        if self.points > MOST_POINTS {
            self.points = all_steps(run).map(|steps| steps.points.len()).sum();
            while self.points > MOST_POINTS / 4 * 3 && run.resolution_s <= span.last_s {
                run.resolution_s *= 2;
                let resolution_s = run.resolution_s;
                self.points = all_steps(run).map(|steps| thin(steps, resolution_s)).sum();
            }
        }
    }

    fn add_new_queues(&mut self, run: &mut Run, scheduler: &ResourceManager) {
        self.latest.resize(scheduler.queue_ids().len(), Latest::default());
        let new = scheduler.queue_ids().skip(run.queues.len()).map(|id| scheduler.queue(id));
        run.queues.extend(new.map(|queue| QueueRecord {
            path: queue.config.path.clone(),
            parent: queue.parent,
            is_leaf: queue.config.is_leaf(),
            tracks: vec![Track::default(); run.partitions.len()],
            ..QueueRecord::default()
        }));
    }

    fn add_points(&mut self, run: &mut Run, scheduler: &ResourceManager, at_s: Seconds) {
        let kinds = run.resource_names.len();
        for (partition, record) in scheduler.partitions().zip(&mut run.partitions) {
            for (kind, &value) in scheduler.partition_size(partition).0[..kinds].iter().enumerate() {
                self.points += add_point(&mut record.size, (kind, kinds), at_s, value);
            }
        }
        for Point { queue, partition, figure, kind, value } in self.new_points.drain(..) {
            let track = &mut run.queues[queue.index()].tracks[partition.index()];
            self.points += add_point(series_of(track)[figure as usize], (kind, kinds), at_s, value);
        }
    }

    /// Looks at the queues that have changed.
    fn find_points(&mut self, scheduler: &ResourceManager, kinds: usize) {
        let revision = scheduler.queues_revision();
        let has_new_quotas = self.revision.replace(revision) != Some(revision);
        for (queue, latest) in (0..).map(QueueId).zip(&mut self.latest) {
            let version = scheduler.queue_version(queue);
            if std::mem::replace(&mut latest.version, version) == version {
                continue;
            }
            let mut set = |partition, figure: Figure, amount: Resources| {
                let last = &mut latest.values.entry(partition)[figure as usize];
                for kind in 0..kinds {
                    let value = amount.0[kind];
                    if std::mem::replace(&mut last.0[kind], value) != value {
                        self.new_points.push(Point { queue, partition, figure, kind, value });
                    }
                }
            };
            if has_new_quotas {
                for partition in scheduler.partitions_with_quota(queue) {
                    let quota = scheduler.quota(queue, partition);
                    set(partition, Figure::Guarantee, quota.min);
                    set(partition, Figure::Maximum, quota.max);
                }
            }
            let shares = scheduler.fair_shares(queue);
            if let Some(shares) = &shares {
                set(PartitionId::UNLABELLED, Figure::FairShare, shares.instantaneous);
            }
            (latest.used, latest.is_under_guarantee) = (Resources::NONE, false);
            for (partition, usage) in scheduler.usages(queue).iter() {
                let (used, quota) = (usage.used - usage.reserved, scheduler.quota(queue, partition));
                set(partition, Figure::Used, used);
                set(partition, Figure::Reserved, usage.reserved);
                set(partition, Figure::Pending, usage.pending);
                latest.used += used;
                // The policy `fair` shares out memory alone.
                let is_below = || match shares.is_some() && quota.min.vcores() == 0 {
                    true => used.memory_mb() < quota.min.memory_mb(),
                    false => scheduler.rules().is_below(&used, &quota.min),
                };
                latest.is_under_guarantee |= usage.is_asking() && is_below();
            }
        }
    }
}

/// Sets one of a series' resources, and returns the number of points that this adds.
#[inline]
fn add_point(series: &mut Series, (kind, kinds): (usize, usize), at_s: Seconds, value: i64) -> usize {
    if series.0.is_empty() && value != 0 {
        series.0 = vec![Steps::default(); kinds];
    }
    let Some(steps) = series.0.get_mut(kind) else { return 0 };
    let before = steps.points.len();
    if before == steps.points.capacity() && before >= MANY_POINTS {
        steps.points.reserve_exact(before / 4);
    }
    steps.set(at_s, value);
    steps.points.len().saturating_sub(before)
}

fn all_steps(run: &mut Run) -> impl Iterator<Item = &mut Steps<i64>> {
    let series = run.queues.iter_mut().flat_map(|queue| &mut queue.tracks).flat_map(series_of);
    series
        .chain(run.partitions.iter_mut().map(|partition| &mut partition.size))
        .flat_map(|series| &mut series.0)
}

/// Keeps the last value of each stretch of `resolution_s`, and returns the number of points left.
pub(super) fn thin(steps: &mut Steps<i64>, resolution_s: Seconds) -> usize {
    steps.points.iter_mut().for_each(|(at_s, _)| *at_s -= *at_s % resolution_s);
    steps.points.dedup_by(|later, earlier| {
        let is_same_stretch = later.0 == earlier.0;
        if is_same_stretch {
            *earlier = *later;
        }
        is_same_stretch
    });
    let mut last = 0;
    steps.points.retain(|&(_, value)| std::mem::replace(&mut last, value) != value);
    steps.points.len()
}
