//! The Capacity Scheduler's rules, a file each.

mod app_count;
mod ids;
pub mod tree;

pub use app_count::{AppCountBasis, AppCountLimit};
pub use ids::{AppId, ContainerId, NodeId, PartitionId, QueueId, RackId, UserId};
