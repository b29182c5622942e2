//! The clock and the loop. It owns all state, and records a run.

mod record;

pub use record::*;
