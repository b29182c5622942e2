//! What a NodeManager does: its memory monitor, CPU sharing, joining and leaving.
//!
//! All of this is modelled from Hadoop's source. None of it is compared with a running NodeManager.

mod assumptions;
mod autoscale;
pub mod chance;
mod cpu;
mod fleet;
mod host;
mod hosts;
mod memory;
mod offered;
mod problems;
mod settings;

pub use assumptions::ASSUMPTIONS;
pub use autoscale::{LOOK_EVERY_S, Metrics};
pub use cpu::{Claim, CpuMode, CpuPolicy, quota_and_period_us};
pub use fleet::{Fleet, NodeChange, NodeEvent, is_spot, price_per_hour};
pub use host::{Role, Tenant};
pub use hosts::{Hosts, Load, Stay};
pub use memory::{Footprint, MemoryKill, MemoryLimit, MemoryPolicy};
pub use offered::{offered, sized};
pub use problems::{idle_keys, problems};
pub use settings::{LINUX_EXECUTOR, Settings, key};
