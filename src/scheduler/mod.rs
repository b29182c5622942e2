//! The Capacity Scheduler's rules, a file each.

mod ids;
pub mod tree;

pub use ids::{AppId, ContainerId, NodeId, PartitionId, QueueId, RackId, UserId};
