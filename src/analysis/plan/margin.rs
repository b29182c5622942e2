//! The time by which a goal is met or missed.

use super::assess::GoalRange;
use super::wording::describe;
use crate::scenario::{Figure, Goal, units};

/// A margin is tight below this share of the goal's time, or of an hour if that is less.
const TIGHT_SHARE: f64 = 0.05;

/// The seconds to spare in the worst run, below 0 if it is late. None for a goal that is not about a time, or a
/// time that has no end.
pub fn margin_s(goal: &Goal, range: &GoalRange) -> Option<f64> {
    let (figure, most) = goal.bound()?;
    let is_time = !matches!(figure, Figure::LostWork | Figure::Failures | Figure::Budget);
    Some(most - range.worst.value.filter(|_| is_time)?)
}

/// The margin as a multiple of one that is just not tight. Missed goals come lowest, and those without a time highest.
pub fn room(goal: &Goal, range: &GoalRange) -> f64 {
    let without = if range.worst.is_met { f64::INFINITY } else { f64::NEG_INFINITY };
    let time_s = goal.bound().filter(|bound| bound.0 != Figure::Deadline).map_or(3600.0, |bound| bound.1);
    let tight_s = time_s.clamp(1.0, 3600.0) * TIGHT_SHARE;
    margin_s(goal, range).map_or(without, |margin_s| margin_s / tight_s)
}

/// `12 min to spare`, `40 s late`, or without a margin `met` or `missed`.
pub fn show(goal: &Goal, range: &GoalRange) -> String {
    match margin_s(goal, range) {
        Some(margin_s @ 0.0..) => format!("{} to spare", units::duration(margin_s as u64)),
        Some(margin_s) => format!("{} late", units::duration(-margin_s as u64)),
        None if range.worst.is_not_due() => range.worst.show(goal),
        None => if range.worst.is_met { "met" } else { "missed" }.to_owned(),
    }
}

/// The goal with the least room, if any is about a time or is missed.
pub fn tightest<'a>(goals: &'a [Goal], ranges: &'a [GoalRange]) -> Option<(&'a Goal, &'a GoalRange)> {
    let all = goals.iter().zip(ranges).filter(|(goal, range)| room(goal, range) < f64::INFINITY);
    all.min_by(|left, right| room(left.0, left.1).total_cmp(&room(right.0, right.1)))
}

/// Whether all goals are met, and one only just.
pub fn is_tight(goals: &[Goal], ranges: &[GoalRange]) -> bool {
    tightest(goals, ranges).is_some_and(|(goal, range)| range.worst.is_met && room(goal, range) < 1.0)
}

/// How much room a plan that meets its goals has, in a sentence.
pub fn explain(goals: &[Goal], ranges: &[GoalRange]) -> Option<String> {
    let (goal, range) = tightest(goals, ranges).filter(|(_, range)| range.worst.is_met)?;
    let (name, margin) = (describe(goal), show(goal, range));
    Some(if is_tight(goals, ranges) {
        format!(
            "The margin is tight: “{name}” is met with only {margin}, so a slightly slower run would miss it."
        )
    } else {
        format!("The goal with the smallest margin, “{name}”, is met with {margin}.")
    })
}
