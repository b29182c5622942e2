//! How far a queue is under its guarantee over the whole of an app's wait, and whether it recovers.

use crate::analysis::amounts::amount_of;
use crate::analysis::series::short_path;
use crate::analysis::waits::{last_s, spans};
use crate::scenario::Seconds;
use crate::sim::{AppRecord, Run, Series, Steps, Track, Wait};

/// What a queue is owed: its guarantee, or under the Fair Scheduler its instantaneous fair share.
pub(super) fn due<'a>(run: &Run, track: &'a Track) -> &'a Series {
    if run.is_fair { &track.fair_share } else { &track.guarantee }
}

pub(super) fn is_well_under(used: i64, due: i64) -> bool {
    used * 10 < due * 8
}

/// Where a queue is well under its guarantee. Each is a place in the run's lists.
pub(super) struct Shortfall {
    pub queue: usize,
    pub partition: usize,
    pub resource: usize,
}

/// A stretch of a wait in which a queue's use and its guarantee do not change.
struct Stretch {
    from_s: Seconds,
    to_s: Seconds,
    used: i64,
    due: i64,
}

impl Shortfall {
    /// `waits` says that `app` waits, and for how long.
    pub fn headline(&self, run: &Run, app: &AppRecord, waits: &str) -> String {
        let (track, nothing) = (&run.queues[self.queue].tracks[self.partition], Steps::default());
        let [used, due] =
            [&track.used, due(run, track)].map(|series| series.0.get(self.resource).unwrap_or(&nothing));
        let stretches = short_stretches(app, run.until_s, used, due);
        let words = |amount: i64| amount_of(self.resource, amount, &run.resource_names);
        let mean = |part: fn(&Stretch) -> i64| {
            let length_s = |stretch: &Stretch| f64::from(stretch.to_s - stretch.from_s);
            let area: f64 = stretches.iter().map(|stretch| part(stretch) as f64 * length_s(stretch)).sum();
            words((area / stretches.iter().map(length_s).sum::<f64>().max(1.0)).round() as i64)
        };
        let varies = stretches.windows(2).any(|pair| pair[0].used != pair[1].used);
        let recovery = stretches.last().and_then(|last| recovery(last, used, last_s(app, run.until_s)));
        let label = &run.partitions[self.partition].label;
        format!(
            "{} holds {}{} of its {} of {}{} while {waits}{}.",
            short_path(&run.queues[self.queue].path),
            if varies { "on average " } else { "" },
            mean(|stretch| stretch.used),
            if run.is_fair { "fair share" } else { "guarantee" },
            mean(|stretch| stretch.due),
            if label.is_empty() { String::new() } else { format!(" on {label} nodes") },
            recovery.map_or(String::new(), |(at_s, amount)| format!(
                ", and reaches {} at {}",
                words(amount),
                run.clock.show(at_s)
            )),
        )
    }
}

/// The stretches in which `app` waits for room while the queue is well under its guarantee, in order.
fn short_stretches(app: &AppRecord, until_s: Seconds, used: &Steps<i64>, due: &Steps<i64>) -> Vec<Stretch> {
    let is_for_room =
        |wait| matches!(wait, Wait::ClusterFull | Wait::Ordering | Wait::Fragments | Wait::Reservation);
    let next_change = |steps: &Steps<i64>, at_s: Seconds| {
        steps
            .points
            .get(steps.points.partition_point(|point| point.0 <= at_s))
            .map_or(Seconds::MAX, |next| next.0)
    };
    let mut stretches = Vec::new();
    for (mut from_s, end_s, _) in spans(app, until_s).filter(|span| is_for_room(span.2)) {
        while from_s < end_s {
            let to_s = end_s.min(next_change(used, from_s)).min(next_change(due, from_s));
            let (used, due) = (used.at(from_s), due.at(from_s));
            stretches.extend(is_well_under(used, due).then_some(Stretch { from_s, to_s, used, due }));
            from_s = to_s;
        }
    }
    stretches
}

/// When the queue first has its guarantee after the `last` stretch, or else comes closest to it, and what it holds
/// then. None if it stays well under it up to `until_s`.
fn recovery(last: &Stretch, used: &Steps<i64>, until_s: Seconds) -> Option<(Seconds, i64)> {
    let later = used.points.iter().copied().filter(|point| point.0 > last.from_s && point.0 <= until_s);
    later.rev().max_by_key(|point| point.1.min(last.due)).filter(|point| !is_well_under(point.1, last.due))
}
