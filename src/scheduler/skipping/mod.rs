//! Every cache that lets a second, a heartbeat, a leaf queue or a round of preemption be skipped.
//!
//! Each entry notes the version of the cluster, or of one queue, at which it was made, and counts only while that
//! version stands. So nothing has to clear them. Skipping is exact: tests compare runs with and without it.

mod minimum;

pub use minimum::NodeMinimum;

use crate::cluster::{Cluster, Node, NodeId, PartitionId, QueueId};
use crate::config::{Amounts, Resources};

#[derive(Clone, Debug, Default)]
pub struct SkipCache {
    is_off: bool,
    /// The version at which this second began, unless something in it must be repeated in the next.
    second_began_at: Option<u64>,
    /// The last offer, if nobody took it. An offer of another partition leaves other values in Hadoop's own
    /// caches, so no earlier one can be kept.
    declined: Option<Declined>,
    /// By queue.
    declined_by_leaf: Vec<Option<DeclinedByLeaf>>,
    /// The version at a round of preemption that did nothing.
    preemption_idle_at: Option<u64>,
}

/// A node of this partition found no taker, and neither will any that is below the minimum.
#[derive(Clone, Debug)]
struct Declined {
    version: u64,
    partition: PartitionId,
    minimum: NodeMinimum,
}

/// If every app in a leaf queue declines a node, the queue is skipped for smaller nodes until it changes.
///
/// Its apps read only their own leaf, the node and the headroom, and all headrooms that hold the largest of their
/// containers are alike to them. So what happens in other queues does not matter.
#[derive(Clone, Debug)]
struct DeclinedByLeaf {
    declined: Declined,
    largest_container: Resources,
}

impl SkipCache {
    pub fn turn_off(&mut self) {
        self.is_off = true;
    }

    pub fn is_off(&self) -> bool {
        self.is_off
    }

    pub fn begin_second(&mut self, cluster: &Cluster) {
        self.second_began_at = Some(cluster.version());
    }

    /// Keeps the clock from jumping over the next second, though the version may stand still.
    pub fn run_next_second(&mut self) {
        self.second_began_at = None;
    }

    /// Whether the seconds that follow will be as this one was, until a container ends or a timer is due.
    pub fn was_second_quiet(&self, cluster: &Cluster) -> bool {
        !self.is_off && self.second_began_at == Some(cluster.version())
    }

    /// Whether the heartbeats that follow in this second will be as those since the cluster had this version.
    pub fn is_quiet_since(&self, version: u64, cluster: &Cluster) -> bool {
        !self.is_off && self.second_began_at.is_some() && version == cluster.version()
    }

    /// The next node whose heartbeat may matter.
    #[inline]
    pub fn next_node(&self, cluster: &Cluster) -> Option<NodeId> {
        if self.is_off {
            return cluster.next_node();
        }
        cluster.next_busy_node(self.are_nodes_wanted(cluster))
    }

    /// The same under multi-node placement, where even a full node's heartbeat offers its partition.
    pub fn next_node_to_offer_partition(&self, cluster: &Cluster) -> Option<NodeId> {
        if self.is_nothing_to_offer(cluster) { cluster.next_reporting_node() } else { cluster.next_node() }
    }

    /// Whether no queue would take any node, and no node is reserved.
    #[inline]
    pub fn is_nothing_to_offer(&self, cluster: &Cluster) -> bool {
        !self.is_off && !self.are_nodes_wanted(cluster) && cluster.reserved_nodes().next().is_none()
    }

    #[inline]
    fn are_nodes_wanted(&self, cluster: &Cluster) -> bool {
        let is_all_declined = self.current(cluster).is_some_and(|declined| {
            declined.minimum.is_out_of_reach() && !cluster.topology().has_shared_labels()
        });
        cluster.asked_partition_count() > usize::from(is_all_declined)
    }

    /// Whether the last offer was of this partition, and nothing has changed since before it.
    pub fn is_declined(&self, cluster: &Cluster, partition: PartitionId) -> bool {
        !self.is_off && self.current(cluster).is_some_and(|declined| declined.partition == partition)
    }

    /// Whether a node is available, and is not known to find no taker.
    #[inline(always)]
    pub fn may_be_taken(&self, cluster: &Cluster, node: &Node) -> bool {
        let is_asked = |partition| cluster.usage(QueueId::ROOT, partition).is_asking();
        let is_wanted = || {
            is_asked(node.partition)
                || cluster.topology().is_shared(node.partition) && is_asked(PartitionId::UNLABELLED)
        };
        let is_declined = |declined: &Declined| {
            declined.partition == node.partition
                && declined.minimum.rules_out(node, cluster.rules().calculator)
        };
        node.is_available(cluster.rules())
            && (self.is_off || is_wanted() && !self.current(cluster).is_some_and(is_declined))
    }

    /// Notes that an offer, made at `version`, found no taker.
    #[inline]
    pub fn note_declined<A: Amounts>(
        &mut self,
        version: u64,
        partition: PartitionId,
        minimum: NodeMinimum<A>,
    ) {
        self.declined = Some(Declined { version, partition, minimum: minimum.convert() });
    }

    /// For when an app has answered an offer, whether or not it then gets its container, or nodes have been sorted.
    #[inline]
    pub fn forget_declined(&mut self) {
        self.declined = None;
    }

    /// Notes that all of a leaf's apps declined a node, and that nothing changed by their doing so.
    #[inline]
    pub fn note_declined_by_leaf<A: Amounts>(
        &mut self,
        cluster: &Cluster,
        (queue, partition): (QueueId, PartitionId),
        minimum: NodeMinimum<A>,
        largest_container: A,
    ) {
        if self.declined_by_leaf.len() <= queue.index() {
            self.declined_by_leaf.resize(queue.index() + 1, None);
        }
        let declined =
            Declined { version: cluster.queue_version(queue), partition, minimum: minimum.convert() };
        self.declined_by_leaf[queue.index()] =
            Some(DeclinedByLeaf { declined, largest_container: Resources::of(&largest_container) });
    }

    /// The least that a leaf would take, if it is known to decline this node.
    #[inline]
    pub fn leaf_declines<A: Amounts>(
        &self,
        cluster: &Cluster,
        queue: QueueId,
        node: &Node,
        headroom: A,
    ) -> Option<NodeMinimum<A>> {
        let DeclinedByLeaf { declined, largest_container } =
            self.declined_by_leaf.get(queue.index())?.as_ref()?;
        let (minimum, calculator) = (declined.minimum.convert::<A>(), cluster.rules().calculator);
        let declines = (declined.version, declined.partition)
            == (cluster.queue_version(queue), node.partition)
            && calculator.fits_in(&A::of(largest_container), &headroom)
            && minimum.rules_out(node, calculator);
        (declines && !self.is_off).then_some(minimum)
    }

    /// Notes the version at which a round of preemption began, if it did nothing and waits for nothing.
    pub fn note_round(&mut self, idle_at: Option<u64>) {
        self.preemption_idle_at = idle_at;
    }

    /// Whether a round of preemption would do nothing, as the last did.
    pub fn is_preemption_idle(&self, cluster: &Cluster) -> bool {
        !self.is_off && self.preemption_idle_at == Some(cluster.version())
    }

    #[inline]
    fn current(&self, cluster: &Cluster) -> Option<&Declined> {
        self.declined.as_ref().filter(|declined| declined.version == cluster.version())
    }
}
