//! Hadoop properties, checked as Hadoop would and turned into typed settings.

mod acl;
mod calculator;
mod cluster;
mod hierarchy;
pub mod java;
mod preemption;
mod queue;
mod reader;
mod resources;

pub use acl::Acl;
pub use calculator::Calculator;
pub use cluster::Config;
pub use hierarchy::{ListedQueue, hierarchy};
pub use preemption::{IntraQueueOrder, PreemptionConfig};
pub use queue::{AppOrdering, ChildOrdering, LabelAccess, QueueConfig, QueueKind, QueueState};
pub use reader::Reader;
pub use resources::{KINDS, Resources};

use crate::scenario::{Problem, Properties, Scenario};

/// What the keys of `capacity-scheduler.xml` start with.
pub const PREFIX: &str = "yarn.scheduler.capacity.";

/// The full key of a queue's setting.
pub fn queue_key(path: &str, suffix: &str) -> String {
    [PREFIX, path, ".", suffix].concat()
}

/// The full key of a queue's setting for a node label; `""` is the nodes without one.
pub fn label_key(path: &str, label: &str, suffix: &str) -> String {
    if label.is_empty() {
        return queue_key(path, suffix);
    }
    [PREFIX, path, ".accessible-node-labels.", label, ".", suffix].concat()
}

/// Settings and what is wrong with them.
#[derive(Clone, Debug)]
pub struct Checked {
    /// `None` when a problem stops the run.
    pub config: Option<Config>,
    /// Worst first.
    pub problems: Vec<Problem>,
}

/// Loads a scenario's properties, and warns of all that Hadoop would ignore or Headroom does not simulate.
pub fn check(scenario: &Scenario) -> Checked {
    load(&scenario.properties)
}

/// Loads properties as a starting ResourceManager does.
pub fn load(_properties: &Properties) -> Checked {
    todo!()
}
