//! What apps waited for, and for how long.

use crate::scenario::Seconds;
use crate::sim::{AppRecord, Outcome, Wait};

/// Every kind of wait with its name, in the order of [`Wait`].
pub const WAITS: [(Wait, &str); 11] = [
    (Wait::ParallelApps, "Parallel apps"),
    (Wait::AmLimit, "AM limit"),
    (Wait::UserLimit, "User limit"),
    (Wait::QueueMaximum, "Queue maximum"),
    (Wait::NoNode, "No fitting node"),
    (Wait::ClusterFull, "Cluster full"),
    (Wait::Fragments, "Fragmentation"),
    (Wait::Reservation, "Reservation"),
    (Wait::Locality, "Locality"),
    (Wait::Ordering, "Behind other apps"),
    (Wait::Heartbeat, "Next heartbeat"),
];

pub fn wait_name(wait: Wait) -> &'static str {
    WAITS[wait as usize].1
}

pub fn outcome_name(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        None => "unfinished",
        Some(Outcome::Completed) => "completed",
        Some(Outcome::Rejected) => "rejected",
        Some(Outcome::Failed) => "failed",
        Some(Outcome::Expired) => "expired",
    }
}

/// When `app` ended, or else `until_s`.
pub fn last_s(app: &AppRecord, until_s: Seconds) -> Seconds {
    app.end.as_ref().map_or(until_s, |end| end.at_s)
}

/// The time from submission to [`AppRecord::started_s`]. An app that has not started has waited all its life.
pub fn first_wait_s(app: &AppRecord, until_s: Seconds) -> Seconds {
    app.started_s().unwrap_or(last_s(app, until_s)).saturating_sub(app.submit_s)
}

/// Each stretch in which `app` asked for something that it did not have: from, to, and why.
pub fn spans(app: &AppRecord, until_s: Seconds) -> impl Iterator<Item = (Seconds, Seconds, Wait)> {
    let (points, last_s) = (&app.waits.points, last_s(app, until_s));
    points.iter().enumerate().filter_map(move |(index, &(from_s, wait))| {
        let to_s = points.get(index + 1).map_or(last_s, |next| next.0.min(last_s));
        Some((from_s, to_s, wait?)).filter(|_| from_s < to_s)
    })
}

/// The seconds that `app` waited, by the place of the reason in [`WAITS`].
pub fn seconds_by_reason(app: &AppRecord, until_s: Seconds) -> [u64; WAITS.len()] {
    let mut seconds = [0; WAITS.len()];
    for (from_s, to_s, wait) in spans(app, until_s) {
        seconds[wait as usize] += u64::from(to_s - from_s);
    }
    seconds
}

/// What `apps` waited for longest, with its seconds in all. There is none if it is too short to explain their
/// run time, as the second or two until a heartbeat usually is.
pub fn main_wait<'a>(apps: impl IntoIterator<Item = &'a AppRecord>, until_s: Seconds) -> Option<(Wait, u64)> {
    let (mut seconds, mut lives_s) = ([0; WAITS.len()], 0);
    for app in apps {
        seconds.iter_mut().zip(seconds_by_reason(app, until_s)).for_each(|(sum, part)| *sum += part);
        lives_s += u64::from(last_s(app, until_s) - app.submit_s);
    }
    if seconds[Wait::Heartbeat as usize] * 4 < lives_s {
        seconds[Wait::Heartbeat as usize] = 0;
    }
    let wait = longest(&seconds)?;
    Some((wait, seconds[wait as usize])).filter(|&(_, waited_s)| waited_s * 50 >= lives_s)
}

/// The reason with the most seconds, if there are any.
pub fn longest(seconds: &[u64; WAITS.len()]) -> Option<Wait> {
    let (index, &most) = seconds.iter().enumerate().rev().max_by_key(|&(_, seconds)| seconds)?;
    (most > 0).then_some(WAITS[index].0)
}
