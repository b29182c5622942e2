//! What a real cluster reported of an app, and where the app's work comes from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Framework, Seconds, is_default};

/// An app's allocation over time is kept in at most this many steps.
const MOST_STEPS: usize = 24;

/// What a real cluster reported of a finished app. No simulation reads it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Observed {
    /// The time from its submission to the launch of its ApplicationMaster, where that was reported.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wait_s: Option<Seconds>,
    /// The time from its submission to its end, unless ACLs hid it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub elapsed_s: Option<Seconds>,
    /// The memory that it held, summed over time, in MB × seconds, or 0 if that is unknown.
    pub memory_mb_s: u64,
    /// The containers that it lost to preemption.
    #[serde(default, skip_serializing_if = "is_default")]
    pub preempted: u32,
    /// The part of `memory_mb_s` that those containers held, where that was reported.
    #[serde(default, skip_serializing_if = "is_default")]
    pub preempted_mb_s: u64,
    /// Its allocation over time, where that was reported: seconds after its submission, and the MB held from then on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub allocated_mb: Vec<(Seconds, u32)>,
    /// The framework that its type names. An app whose work is estimated gets that framework's delays.
    #[serde(default, skip_serializing_if = "is_default")]
    pub framework: Option<Framework>,
    /// For an app whose work is estimated, what the apps beside it tell of its run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub contention: Contention,
}

/// What held an app back on the cluster that ran it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Contention {
    /// Whether the cluster was nearly full.
    #[serde(default, skip_serializing_if = "is_default")]
    pub crowded: bool,
    /// Only if it was near a limit: the mean memory that was left below that limit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spare_mb: Option<u32>,
    /// How long its tasks were at least, as another app's wait or its own preempted containers show.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shortest_task_s: Seconds,
}

/// An amount of memory that is held from one second until another.
pub type Span = (Seconds, Seconds, i64);

/// The seconds at which the sum of `spans` changes, with the sum from then on.
pub fn sum_of_spans(spans: impl IntoIterator<Item = Span>) -> Vec<(Seconds, i64)> {
    let mut changes = BTreeMap::<Seconds, i128>::new();
    for (from_s, to_s, mb) in spans {
        *changes.entry(from_s).or_default() += i128::from(mb);
        *changes.entry(to_s.max(from_s)).or_default() -= i128::from(mb);
    }
    let sums = changes.into_iter().filter(|change| change.1 != 0).scan(0, |sum_mb, (at_s, change)| {
        *sum_mb += change;
        Some((at_s, i64::try_from(*sum_mb).unwrap_or(i64::MAX)))
    });
    sums.collect()
}

impl Observed {
    /// The steps of `allocated_mb`, from each container's start and end after the submission, and its memory.
    /// Where there are too many, each step has the mean of an equal share of the app's time.
    pub fn steps(containers: impl IntoIterator<Item = (f64, f64, u32)>) -> Vec<(Seconds, u32)> {
        let whole = |at_s: f64| at_s.round() as Seconds;
        let spans = containers.into_iter().map(|(from_s, to_s, mb)| (whole(from_s), whole(to_s), mb.into()));
        let narrow = |(at_s, mb)| (at_s, u32::try_from(mb).unwrap_or(u32::MAX));
        let exact: Vec<_> = sum_of_spans(spans).into_iter().map(narrow).collect();
        if exact.len() <= MOST_STEPS {
            return exact;
        }
        let (first_s, last_s) = (exact[0].0, exact[exact.len() - 1].0);
        let width_s = (last_s - first_s).div_ceil(MOST_STEPS as Seconds - 1);
        let mean = |from_s: Seconds| {
            let to_s = from_s.saturating_add(width_s).min(last_s);
            let within_s = |at_s: Seconds| f64::from(at_s.clamp(from_s, to_s));
            let areas =
                exact.windows(2).map(|two| f64::from(two[0].1) * (within_s(two[1].0) - within_s(two[0].0)));
            (from_s, (areas.sum::<f64>() / f64::from(to_s - from_s)).round() as u32)
        };
        (first_s..last_s).step_by(width_s as usize).map(mean).chain([(last_s, 0)]).collect()
    }
}

/// Where an app's task counts and times come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Work {
    /// They were entered, or are estimated from the memory that the app held.
    #[default]
    Assumed,
    /// They were read from a record of its tasks or containers.
    Recorded,
    /// They were chosen so that the app takes as long as it does today.
    Fitted,
}

/// What identifies a scenario as it was recorded, and how near its replay came.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Recording {
    /// A hash of the settings, the nodes and the work under which the apps were observed.
    pub fingerprint: u32,
    /// The error of that scenario's run, once it has been run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub error: Option<ReplayError>,
}

/// How far the simulated elapsed times are from the observed ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ReplayError {
    /// The apps that were compared.
    pub apps: u32,
    /// The mean of their differences, whether too long or too short, in percent of the observed time.
    pub percent: f64,
}
