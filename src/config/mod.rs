//! Hadoop properties, checked as Hadoop would and turned into typed settings.

mod acl;
mod calculator;
mod cluster;
mod hierarchy;
pub mod java;
mod monitors;
mod preemption;
mod queue;
mod reader;
mod resources;
pub mod table;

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

/// What comes between a queue's path and a node label, in a key for that label.
pub const LABELS_INFIX: &str = "accessible-node-labels.";
/// What follows a managed parent's path in the keys for its leaves.
pub const MANAGED_TEMPLATE: &str = "leaf-queue-template.";
/// What follows a parent's path in the keys for all its auto-created children, its leaves, and its parents.
pub const TEMPLATES: [&str; 3] = [
    "auto-queue-creation-v2.template.",
    "auto-queue-creation-v2.leaf-template.",
    "auto-queue-creation-v2.parent-template.",
];
pub const DEFAULT_CALCULATOR: &str = "org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator";
pub const DOMINANT_CALCULATOR: &str = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";

/// The full key of a queue's setting.
pub fn queue_key(path: &str, suffix: &str) -> String {
    [PREFIX, path, ".", suffix].concat()
}

/// The full key of a queue's setting for a node label; `""` is the nodes without one.
pub fn label_key(path: &str, label: &str, suffix: &str) -> String {
    if label.is_empty() {
        return queue_key(path, suffix);
    }
    [PREFIX, path, ".", LABELS_INFIX, label, ".", suffix].concat()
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
