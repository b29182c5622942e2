//! The engine, off the page's thread. The worker keeps the runs, and the page asks for what it draws.
//!
//! To ask something new, implement [`Query`] (or [`Job`], for work that takes long) and list it in [`KNOWN`].
//! A component then calls `use_runs().ask(move || Some(MyQuery { .. }))`.

mod desk;
mod job;
mod lab;

#[cfg(target_arch = "wasm32")]
mod client;
#[cfg(target_arch = "wasm32")]
mod host;

pub use desk::{Desk, Reply, Request};
pub use job::{Job, Progress, Query, Slice, Work};
pub use lab::Lab;

#[cfg(target_arch = "wasm32")]
pub use {
    client::{Client, Ticket},
    host::start,
};

use job::{Entry, entry};

/// Everything that a worker can be asked.
const KNOWN: &[Entry] = &[
    // One a line, so that additions merge.
    entry::<lab::Stop>(),
];
