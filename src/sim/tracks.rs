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

/// The last values of a [`Track`]. With thousands of queues, they are much quicker to reach here than there.
#[derive(Clone, Default)]
struct LastValues {
    used: Resources,
    reserved: Resources,
    pending: Resources,
    guarantee: Resources,
    maximum: Resources,
    fair_share: Resources,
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
    values: ByPartition<LastValues>,
}

#[derive(Default)]
pub struct Tracks {
    /// The scheduler's version at the last span.
    seen: u64,
    /// The queues' revision then.
    revision: Option<u32>,
    latest: Vec<Latest>,
    /// By partition, its last size.
    sizes: Vec<Resources>,
    /// No fewer than the points in the record.
    points: usize,
}

impl Tracks {
    pub fn observe(&mut self, run: &mut Run, span: &Span) {
        let scheduler = span.simulation.scheduler();
        if scheduler.version() != self.seen {
            self.add_new_queues(run, scheduler);
            self.take_points(run, scheduler, span.first_s - span.first_s % run.resolution_s);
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

    fn take_points(&mut self, run: &mut Run, scheduler: &ResourceManager, at_s: Seconds) {
        let (kinds, revision) = (run.resource_names.len(), scheduler.queues_revision());
        let has_new_quotas = self.revision.replace(revision) != Some(revision);
        let mut set = |series: &mut Series, last: &mut Resources, amount: Resources| {
            if *last != amount {
                if series.0.is_empty() {
                    series.0 = vec![Steps::default(); kinds];
                }
                self.points += add_points(series, at_s, std::mem::replace(last, amount), amount);
            }
        };
        self.sizes.resize(run.partitions.len(), Resources::NONE);
        for ((partition, record), last) in
            scheduler.partitions().zip(&mut run.partitions).zip(&mut self.sizes)
        {
            set(&mut record.size, last, scheduler.partition_size(partition));
        }
        for ((queue, record), latest) in (0..).map(QueueId).zip(&mut run.queues).zip(&mut self.latest) {
            let version = scheduler.queue_version(queue);
            if std::mem::replace(&mut latest.version, version) == version {
                continue;
            }
            if has_new_quotas {
                for partition in scheduler.partitions_with_quota(queue) {
                    let (track, quota) =
                        (&mut record.tracks[partition.index()], scheduler.quota(queue, partition));
                    let last = latest.values.entry(partition);
                    set(&mut track.guarantee, &mut last.guarantee, quota.min);
                    set(&mut track.maximum, &mut last.maximum, quota.max);
                }
            }
            let shares = scheduler.fair_shares(queue);
            if let Some(shares) = &shares {
                let last = latest.values.entry(PartitionId::UNLABELLED);
                set(&mut record.tracks[0].fair_share, &mut last.fair_share, shares.instantaneous);
            }
            (latest.used, latest.is_under_guarantee) = (Resources::NONE, false);
            for (partition, usage) in scheduler.usages(queue).iter() {
                let (track, quota) =
                    (&mut record.tracks[partition.index()], scheduler.quota(queue, partition));
                let (used, last) = (usage.used - usage.reserved, latest.values.entry(partition));
                set(&mut track.used, &mut last.used, used);
                set(&mut track.reserved, &mut last.reserved, usage.reserved);
                set(&mut track.pending, &mut last.pending, usage.pending);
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

/// Sets each resource that has changed, and returns the number of points that this adds.
fn add_points(series: &mut Series, at_s: Seconds, old: Resources, new: Resources) -> usize {
    let mut added = 0;
    for (kind, steps) in series.0.iter_mut().enumerate().filter(|(kind, _)| old.0[*kind] != new.0[*kind]) {
        let before = steps.points.len();
        if before == steps.points.capacity() && before >= MANY_POINTS {
            steps.points.reserve_exact(before / 4);
        }
        steps.set(at_s, new.0[kind]);
        added += steps.points.len().saturating_sub(before);
    }
    added
}

fn all_steps(run: &mut Run) -> impl Iterator<Item = &mut Steps<i64>> {
    let tracks = run.queues.iter_mut().flat_map(|queue| &mut queue.tracks);
    let series = tracks.flat_map(|track| {
        [
            &mut track.used,
            &mut track.reserved,
            &mut track.pending,
            &mut track.guarantee,
            &mut track.fair_share,
            &mut track.maximum,
        ]
    });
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
