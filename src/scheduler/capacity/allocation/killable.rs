//! Lazy preemption's part in allocation: killable containers die when their room is needed.

use crate::cluster::{AppId, Ask, Cluster, ContainerId, ContainerState, Node, PartitionId, QueueId};
use crate::config::{Amounts, java};
use crate::scheduler::capacity::limits::Limits;
use crate::scheduler::capacity::manager::QueueManager;
use crate::scheduler::capacity::queues::QueueTree;

/// Only a queue under its guarantee may count on killable containers' room.
pub fn may_use_killable(cluster: &Cluster, tree: &QueueTree, queue: QueueId, partition: PartitionId) -> bool {
    cluster.rules().is_below(&cluster.usage(queue, partition).used, &tree.quota(queue, partition).min)
}

/// How many of a node's killable containers must go for an ask's container to fit, if any number will do.
#[inline]
pub(super) fn kills_to_fit<A: Amounts>(
    limits: &Limits<A>,
    queue: QueueId,
    ask: &Ask,
    node: &Node,
) -> Option<u32> {
    match node.killable.is_empty() {
        true => limits.comparator.fits(A::of(&ask.size), A::of(&node.free)).then_some(0),
        false => count_kills(limits.cluster, limits.tree, queue, ask, node),
    }
}

#[cold]
fn count_kills(cluster: &Cluster, tree: &QueueTree, queue: QueueId, ask: &Ask, node: &Node) -> Option<u32> {
    match cluster.rules().calculator.containers_in(&node.free, &ask.size) {
        1.. => return Some(0),
        0 if may_use_killable(cluster, tree, queue, node.partition) => {}
        _ => return None,
    }
    let mut room = node.free;
    let is_enough = |&id: &ContainerId| {
        room += *cluster.container_size(id);
        cluster.rules().fits(&ask.size, &room)
    };
    first_killable(cluster, node, u32::MAX).iter().position(is_enough).map(|last| last as u32 + 1)
}

/// The first of a node's killable containers, in the order in which Hadoop kills them.
#[inline]
pub(super) fn first_killable(cluster: &Cluster, node: &Node, count: u32) -> Vec<ContainerId> {
    if count == 0 { Vec::new() } else { killable_in_order(cluster, node, count) }
}

#[cold]
fn killable_in_order(cluster: &Cluster, node: &Node, count: u32) -> Vec<ContainerId> {
    let mut killable = node.killable.clone();
    java::sort_as_hash_map(&mut killable, |&id| cluster.container(id).id_hash());
    killable.truncate(count as usize);
    killable
}

/// Whether a container fits its node as that is or, if there are victims, none of them is already dying.
#[inline]
pub(super) fn can_make_room(cluster: &Cluster, ask: &Ask, node: &Node, victims: &[ContainerId]) -> bool {
    match victims {
        [] => cluster.rules().fits(&ask.size, &node.free),
        _ => victims.iter().all(|&id| cluster.container(id).state != ContainerState::Dying),
    }
}

impl QueueManager {
    /// Hadoop counts on the room of victims in the app's own queue, but never kills them.
    #[inline]
    pub(super) fn kill_for(&mut self, cluster: &mut Cluster, app: AppId, victims: &[ContainerId]) {
        for &victim in victims {
            if cluster.container(victim).queue != cluster[app].queue {
                self.kill(cluster, victim);
            }
        }
    }

    /// Kills killable containers until the parents of a leaf that has grown are within their maximums again.
    /// Agrees with Hadoop's `killContainersToEnforceMaxQueueCapacity`.
    pub(super) fn enforce_maximums(&mut self, cluster: &mut Cluster, leaf: QueueId, partition: PartitionId) {
        for parent in cluster.lineage(leaf).skip(1).collect::<Vec<_>>() {
            let maximum = self.tree.quota(parent, partition).max;
            if !cluster.rules().is_below(&maximum, &cluster.usage(parent, partition).used) {
                continue;
            }
            let mut victims = cluster.killable_containers().to_vec();
            victims.retain(|&id| {
                let container = cluster.container(id);
                cluster.node(container.node).partition == partition
                    && cluster.lineage(container.queue).any(|queue| queue == parent)
            });
            victims.sort_by_key(|&id| (cluster.container(id).app, cluster.container(id).serial));
            for victim in victims {
                if cluster
                    .partition_comparator(partition)
                    .exceeds(cluster.usage(parent, partition).used, maximum)
                {
                    self.kill(cluster, victim);
                }
            }
        }
    }
}
