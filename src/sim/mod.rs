//! The clock and the loop. It owns all state, and records a run.

mod deadlock;
mod decisions;
mod event;
mod holdings;
mod modelled;
mod record;
mod recorder;
mod replay;
mod setup;
mod simulation;
mod tracks;

use std::sync::Arc;

pub use deadlock::{Deadlock, DeadlockKind};
pub use decisions::{DecisionLog, Decisions, LogWriter};
pub use event::Event;
pub use holdings::Holdings;
pub use modelled::{GroupChange, GroupRecord, Measured, Modelled, RealUse};
pub use record::*;
pub use recorder::Recorder;
pub use replay::Replay;
pub use setup::{Setup, admit_on, check};
pub use simulation::{Observer, Simulation, Span};

use crate::scenario::{Problem, Scenario};

/// Runs a scenario to its end, and records it.
pub fn run(scenario: &Scenario) -> Result<Run, Vec<Problem>> {
    let mut simulation = Simulation::new(Arc::new(scenario.clone()))?;
    let mut recorder = Recorder::new(&simulation);
    simulation.run_to_end(&mut recorder);
    Ok(recorder.finish())
}

/// A scenario's decision log. For a configuration that Hadoop refuses, the log says only that.
pub fn decisions(scenario: &Scenario) -> Result<String, Vec<Problem>> {
    let mut log = DecisionLog::default();
    match Simulation::new(Arc::new(scenario.clone())) {
        Ok(mut simulation) => simulation.run_to_end(&mut log),
        Err(problems) => return DecisionLog::of_refusal(&problems).ok_or(problems),
    }
    Ok(log.take())
}
