//! What settings and requests come to in this scenario, in sentences and figures. The scheduler's own rules work
//! out the numbers, for the cluster at its largest.

mod advice;
mod limits;
mod requests;
mod settings;

use std::sync::Arc;

pub use limits::{MasterLimits, PartitionLimits, QueueLimits};
pub use requests::Arrival;

use super::amounts::beyond_memory;
use crate::config::{Config, Resources};
use crate::nodes::offered;
use crate::scenario::Scenario;
use crate::scenario::units::memory;
use crate::scheduler::tree::QueueTree;
use crate::scheduler::{Rules, Scheduler, Topology};

/// The queues of an idle cluster.
pub struct Effects {
    tree: QueueTree,
    rules: Rules,
    topology: Topology,
    /// By partition.
    sizes: Vec<Resources>,
    largest_node: Option<Resources>,
}

impl Effects {
    pub fn new(config: &Config, scenario: &Scenario) -> Self {
        let topology = Topology::of(scenario);
        let mut sizes = vec![Resources::NONE; topology.labels().len()];
        let mut largest_node = None;
        for group in offered(scenario) {
            let node = config.resources(group.memory_mb, group.vcores, &group.resources);
            if group.count == 0 || !config.admits_node(node) {
                continue;
            }
            sizes[topology.partition(&group.label).map_or(0, |partition| partition.index())] +=
                node * group.count.into();
            largest_node = Some(node.each_max(largest_node.unwrap_or(node)));
        }
        let rules =
            Rules { cluster: sizes.iter().copied().sum(), am_limit: scenario.am_limit, ..Rules::of(config) };
        let mut tree = QueueTree::new(Arc::new(config.clone()), topology.labels());
        tree.resize(rules.cluster, &sizes);
        Self { tree, rules, topology, sizes, largest_node }
    }

    /// For the queues and nodes that a scheduler has now.
    pub fn of_scheduler(scheduler: &Scheduler) -> Self {
        Self {
            tree: scheduler.tree().clone(),
            rules: *scheduler.rules(),
            topology: scheduler.topology().clone(),
            sizes: scheduler.partitions().map(|partition| scheduler.partition_size(partition)).collect(),
            largest_node: scheduler.nodes.largest(),
        }
    }

    /// An amount in the resources that the calculator counts, such as `20 GB, 8 vcores`.
    fn say(&self, amount: Resources) -> String {
        let others = beyond_memory(amount, &self.tree.config().resource_types, self.rules.calculator);
        [vec![memory(amount.memory_mb())], others].concat().join(", ")
    }
}
