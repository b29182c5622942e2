//! The engine, off the page's thread. The worker keeps the runs, and the page asks for what it draws.
//!
//! To ask something new, implement [`Query`] (or [`Job`], for work that takes long) and list it in [`LATER_JOBS`].
//! A component then calls `use_runs().ask(move || Some(MyQuery { .. }))`.

mod desk;
mod job;
mod lab;
pub mod looks;
mod simulate;

cfg_if::cfg_if! {
    if #[cfg(target_arch = "wasm32")] {
        mod answers;
        mod client;
        mod host;
        mod runs;

        pub use {
            answers::Answer,
            client::{Client, Ticket},
            host::start,
            runs::{Runs, Side, use_runs},
        };
    }
}

pub use desk::{Desk, Reply, Request};
pub use job::{Entry, Job, Progress, Query, Slice, Work};
pub use lab::{Lab, Session};
pub use simulate::{Decisions, Overview, Simulate, Status, Stop};

use job::entry;

use super::findings::asks;

/// What a worker can be asked from the start.
const FIRST_JOBS: &[Entry] = &[entry::<Simulate>(), entry::<Stop>(), entry::<looks::Charts>()];

/// What the rest of the first screen asks. Its code comes after the first chart.
pub const NEXT_JOBS: &[Entry] = &[
    entry::<looks::Tracks>(),
    entry::<looks::Bars>(),
    entry::<looks::Nodes>(),
    entry::<looks::KillTime>(),
    entry::<looks::RowOf>(),
    entry::<asks::Find>(),
    entry::<asks::SearchFixes>(),
];

/// All else that a worker can be asked. Its code comes last.
pub const LATER_JOBS: &[Entry] = &[
    entry::<Decisions>(),
    entry::<looks::Rows>(),
    entry::<looks::Csv>(),
    entry::<asks::Explain>(),
    entry::<asks::RoundAt>(),
    entry::<super::plan::jobs::Judge>(),
    entry::<super::plan::jobs::Open>(),
    entry::<crate::analysis::plan::Trial>(),
    entry::<super::lessons::Figures>(),
    entry::<super::import::transfer::Transfer>(),
];
