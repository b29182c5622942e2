//! An app's ApplicationMaster and stages, from the sizes and the times that a file gives.

use crate::scenario::{ApplicationMaster, Seconds, Shape, Spread, Stage, limits};

pub(super) fn master(memory_mb: u32, vcores: u32) -> ApplicationMaster {
    ApplicationMaster { memory_mb, vcores, ..ApplicationMaster::default() }
}

pub(super) fn stage(count: u32, memory_mb: u32, vcores: u32, duration_s: f64) -> Stage {
    let duration_s = (duration_s.round() as Seconds).clamp(1, limits::NUMBER);
    Stage { count, memory_mb, vcores, duration_s, ..Stage::default() }
}

/// A spread of under a second is lost in rounding.
pub(super) fn spread(shape: Shape, stddev_s: f64) -> Option<Spread> {
    (1.0..=f64::from(limits::DURATION_S))
        .contains(&stddev_s)
        .then(|| Spread { shape, stddev_s: (stddev_s * 10.0).round() / 10.0 })
}

/// The mean of some times, and how they vary, unless there are none.
pub(super) fn mean_and_spread(times_s: &[f64]) -> Option<(f64, Option<Spread>)> {
    let mean = |term: &dyn Fn(&f64) -> f64| times_s.iter().map(term).sum::<f64>() / times_s.len() as f64;
    let mean_s = mean(&|time_s| *time_s);
    let stddev_s = mean(&|time_s| (time_s - mean_s) * (time_s - mean_s)).sqrt();
    (!times_s.is_empty()).then(|| (mean_s, spread(Shape::Lognormal, stddev_s)))
}
