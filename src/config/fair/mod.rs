//! The Fair Scheduler's settings: its keys in `yarn-site.xml`, and its allocation file.

mod allocations;
mod amounts;
mod element;
mod keys;
mod load;
mod placement;
mod queue;
mod rules;

pub use keys::{FAIR_PREFIX, INCREMENT_MB_KEY, fair_key, is_capacity_key, is_fair_key};
pub(super) use load::load;
pub use placement::{Placed, Placement, PlacementFailure};

pub use super::fair_config::{
    Allocations, CAPACITY_SCHEDULER, FAIR_SCHEDULER, FairConfig, FairPreemption, FairQueue, FairSettings,
    Maximum, Policy, QueueElement, Rule, RuleKind, SCHEDULER_KEY, Written, is_fair,
};
use crate::scenario::{Place, Problem, Severity};

/// The field of a scenario that holds the allocation file.
pub const ALLOCATIONS_FIELD: &str = "fair_scheduler_xml";

/// A problem on a line of the allocation file.
pub(super) fn problem(severity: Severity, line: usize, cause: &str) -> Problem {
    Problem::new(severity, Place::Field(ALLOCATIONS_FIELD.to_owned()), format!("line {line}: {cause}"))
}

/// The line of the allocation file that a problem is on, and its cause without that.
pub fn line_of(problem: &Problem) -> Option<(usize, &str)> {
    let (line, cause) = problem.message.strip_prefix("line ")?.split_once(": ")?;
    Some((line.parse().ok()?, cause))
}

fn refusal(line: usize, cause: &str) -> Problem {
    problem(Severity::Refused, line, cause)
}

/// A queue's path from root, however an app or a rule gives it.
pub fn from_root(name: &str) -> String {
    if name == "root" || name.starts_with("root.") { name.to_owned() } else { ["root.", name].concat() }
}
