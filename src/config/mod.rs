//! Hadoop properties, checked as Hadoop would and turned into typed settings.

mod acl;
mod amounts;
pub(crate) mod calculator;
mod capacity;
pub mod capacity_text;
mod check;
mod cluster;
mod directory;
pub mod fair;
mod fair_config;
mod hierarchy;
mod inherited;
pub mod java;
mod keys;
mod load;
mod mapping;
mod monitors;
mod preemption;
mod queue;
mod queue_keys;
mod queue_reader;
mod queue_settings;
mod reader;
mod resource_types;
mod resources;
mod scheduling;
pub mod siblings;
pub(crate) mod syntax;
pub mod table;
mod template;
pub mod units;
mod vector;
mod version_checks;

pub use acl::{Acl, PriorityAcl};
pub use amounts::{Amounts, MemoryAndVcores, MemoryOnly};
pub use calculator::Calculator;
pub(crate) use calculator::with_narrowest_amounts;
pub use check::{admit, admit_on, check};
pub use cluster::{Checked, Config};
pub use directory::Directory;
pub use hierarchy::{ListedQueue, hierarchy, leaves};
pub use keys::*;
pub use load::{load, load_in, load_on, refreshed_maximum, reload};
pub use mapping::{Mappings, PlacementRequest};
pub use monitors::Monitors;
pub use preemption::{IntraQueueOrder, PreemptionConfig};
pub use queue::{
    AppOrdering, Capacity, ChildOrdering, LabelAccess, ManagedTemplate, Origin, QueueConfig, QueueKind,
    QueueState,
};
pub use reader::{Reader, refusal};
pub use resources::{KINDS, Resources};
pub use scheduling::{
    HEARTBEAT_INTERVAL_KEY, MULTI_NODE_KEY, SKIP_RESERVED_NODES_KEY, SORTING_CLASS, SORTING_POLICY_KEY,
    Scheduling,
};
pub use vector::{Amount, Vector};
