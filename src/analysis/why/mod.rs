//! Why an app, a queue, a node or a killed container fares as it does, in words.
//!
//! The numbers are those that the engine's rules reported. Nothing here decides what holds an app.

mod am_limits;
mod app;
mod asks;
mod ends;
mod explainer;
mod explanation;
mod fair;
mod kill;
mod kill_steps;
mod limits;
mod node;
mod node_sizes;
mod preemption;
mod queue;
mod refused;
mod room;
mod round;
mod round_picture;
mod scheduling;
mod snapshot;
mod sums;

pub(super) use asks::{asked_part, lost_to_rounding};
pub use explainer::Explainer;
pub use explanation::{Explanation, Setting};
pub use kill_steps::{KillSteps, Phase, Stop};
pub use refused::refused;
pub(super) use refused::zero_children;
pub use round::RoundReport;
pub use round_picture::{ResourceShares, RoundPicture, ShareBar, Sign, Tag};
pub(super) use snapshot::{
    AM_SHARE, CALCULATOR, MINIMUM_MB, PREEMPTION, PREEMPTION_SWITCH, Snapshot, exact_memory,
};
