//! The most that Headroom takes. Input past a limit is refused by name, before memory is taken.

use super::Seconds;

/// Nodes in all groups together.
pub const NODES: u32 = 20_000;
/// Queues, parents included.
pub const QUEUES: usize = 5_000;
/// Levels of queues below root.
pub const QUEUE_DEPTH: usize = 32;
/// Apps, with each series counted in full.
pub const APPS: u32 = 1_000_000;
/// Simulated time: 31 days.
pub const DURATION_S: Seconds = 31 * 86_400;
/// One file.
pub const FILE_BYTES: usize = 256 << 20;
/// What a link may inflate to.
pub const LINK_BYTES: usize = 16 << 20;
/// The containers at which a run stops and shows what it has.
pub const CONTAINERS: u64 = if cfg!(target_arch = "wasm32") { 30_000_000 } else { 300_000_000 };
