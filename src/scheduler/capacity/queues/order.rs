//! Which of a parent's children is served first. Agrees with Hadoop's `PriorityUtilizationQueueOrderingPolicy`.

use std::cmp::Reverse;

use super::QueueTree;
use crate::cluster::{ByPartition, Cluster, PartitionId, QueueId, blank};
use crate::config::{Amounts, ChildOrdering, Resources, with_narrowest_amounts};
use crate::platform::Switch;

// A queue's turn is one number, and lower goes first. From the top bit down: it may not use the partition, it has no
// guarantee, it is at or over its guarantee, the siblings of higher priority, its use, and the siblings with larger
// guarantees.
const NO_ACCESS: u64 = 1 << 63;
const NO_GUARANTEE: u64 = 1 << 62;
const SATISFIED: u64 = 1 << 61;
const PRIORITY_SHIFT: u32 = 46;
const USE_SHIFT: u32 = 15;

/// A queue in one partition, as a child and as a parent.
#[derive(Clone, Debug, Default)]
struct Position {
    /// The bits of its turn that its use does not change, once its parent has ranked it.
    rank: Option<u64>,
    /// What its use is measured against.
    base: Resources,
    /// Its turn, while it is among its parent's `children`.
    turn: Option<u64>,
    /// Its children that ask for this partition, with their turns, in order. A shared label's nodes are also
    /// offered to those that ask for another, so there it has all.
    children: Vec<(u64, QueueId)>,
}
blank!(Position);

#[derive(Clone, Debug, Default)]
pub struct QueueOrder {
    /// By queue.
    positions: Vec<ByPartition<Position>>,
}

/// A queue's use as a fraction of its guarantee. Agrees with Hadoop's `CSQueueUtils.updateUsedCapacity`.
pub fn used_capacity(cluster: &Cluster, tree: &QueueTree, queue: QueueId, partition: PartitionId) -> f32 {
    let (used, base) = (&cluster.usage(queue, partition).used, usage_base(cluster, tree, queue, partition));
    share_of::<Resources>(cluster, partition, used, &base)
}

fn usage_base(cluster: &Cluster, tree: &QueueTree, queue: QueueId, partition: PartitionId) -> Resources {
    cluster
        .partition_comparator(partition)
        .max(tree.quota(queue, partition).usage_base, cluster.rules().minimum_allocation)
}

#[inline]
fn share_of<A: Amounts>(
    cluster: &Cluster,
    partition: PartitionId,
    used: &Resources,
    base: &Resources,
) -> f32 {
    let (whole, calculator) = (A::of(&cluster.partition_size(partition)), cluster.rules().calculator);
    if whole.kinds()[0] <= 0 { 0.0 } else { calculator.divide(&whole, &A::of(used), &A::of(base)) }
}

impl Position {
    /// Its turn as its use now stands, unless an offer would pass it over.
    #[inline]
    fn turn_now<A: Amounts>(&self, cluster: &Cluster, queue: QueueId, partition: PartitionId) -> Option<u64> {
        let usage = cluster.usage(queue, partition);
        if !usage.is_asking() && !cluster.topology().is_shared(partition) {
            return None;
        }
        let rank = self.rank?;
        let share = share_of::<A>(cluster, partition, &usage.used, &self.base);
        let satisfied = if share >= 1.0 { SATISFIED } else { 0 };
        Some(rank | satisfied | u64::from(share.abs().to_bits()) << USE_SHIFT)
    }
}

impl QueueOrder {
    /// The children that an offer goes to, in turn.
    #[inline]
    pub fn children(&self, parent: QueueId, partition: PartitionId) -> impl Iterator<Item = QueueId> {
        self.positions[parent.index()][partition].children.iter().map(|&(_, child)| child)
    }

    pub fn add_queue(&mut self) {
        self.positions.push(ByPartition::default());
    }

    /// Puts a parent's children in order anew, after their quotas have changed. A partition that none of them has
    /// asked for is left until one does.
    pub fn rank_children(&mut self, cluster: &Cluster, tree: &QueueTree, parent: QueueId) {
        if tree[parent].is_leaf() {
            return;
        }
        let mut partitions = self.positions[parent.index()].partitions();
        partitions.extend(cluster.topology().shared_partitions());
        partitions.sort_unstable();
        partitions.dedup();
        partitions.into_iter().for_each(|partition| self.rank_in(cluster, tree, parent, partition));
    }

    /// Moves a leaf and the queues above it to their turns, after what they hold or ask for has changed.
    #[inline]
    pub fn update(&mut self, cluster: &Cluster, tree: &QueueTree, leaf: QueueId, partition: PartitionId) {
        with_narrowest_amounts!(cluster.rules().calculator, A => self.update_upwards::<A>(cluster, tree, leaf, partition))
    }

    fn update_upwards<A: Amounts>(
        &mut self,
        cluster: &Cluster,
        tree: &QueueTree,
        leaf: QueueId,
        partition: PartitionId,
    ) {
        let mut queue = leaf;
        while let Some(parent) = cluster.parent(queue) {
            // One that a refresh has removed is in no order.
            if !tree[queue].gone {
                self.update_child::<A>(cluster, tree, (parent, queue), partition);
            }
            queue = parent;
        }
    }

    #[inline]
    fn update_child<A: Amounts>(
        &mut self,
        cluster: &Cluster,
        tree: &QueueTree,
        (parent, child): (QueueId, QueueId),
        partition: PartitionId,
    ) {
        let position = &mut self.positions[child.index()][partition];
        if position.rank.is_none() {
            return self.rank_new_child(cluster, tree, (parent, child), partition);
        }
        let new = position.turn_now::<A>(cluster, child, partition);
        let old = std::mem::replace(&mut position.turn, new);
        if old == new {
            return;
        }
        let children = &mut self.positions[parent.index()][partition].children;
        let place_of =
            |children: &[(u64, QueueId)], turn| children.partition_point(|&(other, _)| other < turn);
        match (old.map(|old| place_of(children, old)), new) {
            (Some(place), Some(new)) => move_to_turn(children, place, new),
            (Some(place), None) => _ = children.remove(place),
            (None, Some(new)) => children.insert(place_of(children, new), (new, child)),
            (None, None) => {}
        }
    }

    #[cold]
    fn rank_new_child(
        &mut self,
        cluster: &Cluster,
        tree: &QueueTree,
        (parent, child): (QueueId, QueueId),
        partition: PartitionId,
    ) {
        if tree.last_of_batch() == Some(child) {
            // It will be ranked with its siblings, in each partition that its parent has an entry for.
            self.positions[parent.index()].entry(partition);
        } else {
            self.rank_in(cluster, tree, parent, partition);
        }
    }

    fn rank_in(&mut self, cluster: &Cluster, tree: &QueueTree, parent: QueueId, partition: PartitionId) {
        let by_priority = tree[parent].config.child_ordering == ChildOrdering::PriorityUtilization;
        let priority = |child: QueueId| Reverse(if by_priority { tree[child].config.priority } else { 0 });
        let mut children = tree[parent].children.clone();
        let mut priorities: Vec<_> =
            children.iter().filter(|_| by_priority).map(|&child| priority(child)).collect();
        priorities.sort();
        let has_percentage =
            |&child: &QueueId| !tree[child].absolute && tree.quota(child, partition).capacity > 0.0;
        let by_share_alone = cluster.rules().has(Switch::QueueTiesNeedTwoAbsoluteCapacities)
            && children.iter().any(has_percentage);
        children.sort_by_cached_key(|&child| {
            let quota = tree.quota(child, partition);
            // Capacities are never negative, so their bits sort as they do; Java puts NaN last, and so does this.
            let resources = if by_share_alone { Resources::NONE } else { quota.configured_min };
            let share = if resources == Resources::NONE { quota.absolute_capacity.abs() } else { 0.0 };
            Reverse((resources.0, share.to_bits()))
        });
        let mut order = Vec::new();
        for (larger, child) in (0..).zip(children) {
            let no_access = if tree.can_access(child, partition) { 0 } else { NO_ACCESS };
            let is_last = tree.quota(child, partition).absolute_capacity == 0.0
                && !cluster.rules().has(Switch::QueuesWithoutGuaranteeNotLast);
            let no_guarantee = if is_last { NO_GUARANTEE } else { 0 };
            let higher = priorities.partition_point(|&other| other < priority(child)) as u64;
            let position = &mut self.positions[child.index()][partition];
            position.rank = Some(no_access | no_guarantee | higher << PRIORITY_SHIFT | larger);
            position.base = match is_last {
                true => cluster.partition_size(partition),
                false => usage_base(cluster, tree, child, partition),
            };
            position.turn = position.turn_now::<Resources>(cluster, child, partition);
            order.extend(position.turn.map(|turn| (turn, child)));
        }
        order.sort_unstable();
        self.positions[parent.index()][partition].children = order;
    }
}

/// Gives the child at `place` a new turn. One container seldom moves it past more than a few siblings.
#[inline]
fn move_to_turn(children: &mut [(u64, QueueId)], mut place: usize, turn: u64) {
    let child = children[place].1;
    while place > 0 && children[place - 1].0 > turn {
        children[place] = children[place - 1];
        place -= 1;
    }
    while place + 1 < children.len() && children[place + 1].0 < turn {
        children[place] = children[place + 1];
        place += 1;
    }
    children[place] = (turn, child);
}
