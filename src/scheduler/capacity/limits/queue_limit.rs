//! The most that a queue may hold: its maximum, and what its parents leave it.

use super::offer::{BlockedBy, Limits};
use super::user_limit::{user_limit_now, weighted};
use crate::cluster::{App, AppId, Ask, Cluster, ContainerId, PartitionId, QueueId};
use crate::config::{Amounts, Resources};
use crate::platform::Switch;
use crate::scheduler::capacity::leaf::{ActiveApps, AppTurn, Exclusivity, LeafQueue, LimitKind};
use crate::scheduler::capacity::queues::QueueTree;

/// What its parents leave a leaf, what it holds, and the most that it may.
#[derive(Clone, Copy)]
pub struct LeafRoom<A> {
    pub left: A,
    pub used: A,
    pub limit: A,
}

impl<A: Amounts> LeafRoom<A> {
    #[inline]
    pub fn headroom(&self) -> A {
        self.limit - self.used
    }
}

impl<A: Amounts> Limits<'_, A> {
    /// The most that a queue may ever hold. No maximum applies to the use of a shared label without asking for it.
    #[inline(always)]
    pub fn maximum(&self, queue: QueueId) -> A {
        match self.exclusivity {
            Exclusivity::Respect if self.has(Switch::MaximumRoundedDown) => self.rounded_maximum(queue),
            Exclusivity::Respect => A::of(&self.tree.quota(queue, self.partition).max),
            Exclusivity::Ignore => A::of(&self.cluster.partition_size(self.partition)),
        }
    }

    #[inline(never)]
    fn rounded_maximum(&self, queue: QueueId) -> A {
        self.round_down(A::of(&self.tree.quota(queue, self.partition).max))
    }

    #[inline]
    fn round_down(&self, amount: A) -> A {
        self.comparator.calculator.round_down(&amount, &A::of(&self.cluster.rules().minimum_allocation))
    }

    /// The most that a queue may hold now, given what its parents leave it.
    #[inline(always)]
    pub fn queue_limit(&self, queue: QueueId, left: A) -> A {
        match self.exclusivity {
            Exclusivity::Respect => self.comparator.min(self.maximum(queue), left),
            Exclusivity::Ignore => self.maximum(queue),
        }
    }

    /// What a parent holds, less its killable containers.
    #[inline]
    fn held_by_parent(&self, parent: QueueId) -> A {
        let usage = self.cluster.usage(parent, self.partition);
        A::of(&usage.used) - A::of(&usage.killable)
    }

    /// What a parent has still to give to all its children.
    #[inline(always)]
    pub fn parent_headroom(&self, parent: QueueId, left: A) -> A {
        if self.has(Switch::ChildLimitCappedByParent) {
            return left - self.held_by_parent(parent);
        }
        self.comparator.min(left, A::of(&self.tree.quota(parent, self.partition).max))
            - self.held_by_parent(parent)
    }

    /// What a parent with this headroom leaves a child. Agrees with Hadoop's `getResourceLimitsOfChild`.
    #[inline(always)]
    pub fn left_to_child(&self, child: QueueId, parent_headroom: A) -> A {
        let left = parent_headroom + A::of(&self.cluster.usage(child, self.partition).used);
        match self.has(Switch::ChildLimitCappedByParent) {
            true => self.round_down(self.comparator.min(left, self.rounded_maximum(child))),
            false => self.round_down(left),
        }
    }

    /// What a parent keeps from the queues after it, when this much is kept for blocked leaves below it.
    pub fn kept_by_parent(&self, parent: QueueId, left: A, kept_below: A) -> A {
        match self.has(Switch::BlockedLeafHoldsParentsHeadroom) {
            true => self.queue_limit(parent, left) - self.held_by_parent(parent),
            false => kept_below,
        }
    }

    #[inline(always)]
    pub fn leaf_room(&self, leaf: QueueId, left: A) -> LeafRoom<A> {
        LeafRoom {
            left,
            used: A::of(&self.cluster.usage(leaf, self.partition).used),
            limit: self.queue_limit(leaf, left),
        }
    }

    /// Whether a queue is under its limit, or would be if it gave up what is `reserved`. Agrees with Hadoop's
    /// `AbstractCSQueue.canAssignToThisQueue`.
    #[inline]
    pub fn check_queue(&self, used: A, limit: A, reserved: impl FnOnce() -> A) -> Result<(), BlockedBy> {
        let could_swap =
            |reserved: A| reserved.kinds()[0] > 0 && self.comparator.exceeds(limit, used - reserved);
        let has_room =
            self.comparator.exceeds(limit, used) || self.may_swap_reservations && could_swap(reserved());
        if has_room { Ok(()) } else { Err(BlockedBy::QueueLimit) }
    }

    #[inline(always)]
    pub fn check_parent(&self, parent: QueueId, left: A) -> Result<(), BlockedBy> {
        self.check_queue(self.held_by_parent(parent), self.queue_limit(parent, left), || {
            // Hadoop reads this from its metrics, which know only the unlabelled nodes' memory and vcores.
            let reserved = &self.cluster.usage(parent, PartitionId::UNLABELLED).reserved;
            A::of(&Resources::new(reserved.memory_mb(), reserved.vcores()))
        })
    }

    /// The first app that a leaf's limit keeps from being served, with all after it. A leaf at its limit serves
    /// its apps only as far as each has reservations to give up.
    #[inline]
    pub fn first_over_leaf_limit(&self, apps: &ActiveApps, room: LeafRoom<A>) -> Option<AppTurn> {
        self.check_queue(room.used, room.limit, A::default).err()?;
        self.first_without_reservations(apps, room)
    }

    #[inline(never)]
    fn first_without_reservations(&self, apps: &ActiveApps, room: LeafRoom<A>) -> Option<AppTurn> {
        let reserved =
            |turn: &AppTurn| A::of(&self.cluster[turn.app].usage(PartitionId::UNLABELLED).reserved);
        apps.turns().find(|turn| self.check_queue(room.used, room.limit, || reserved(turn)).is_err())
    }

    /// What an app could give up to make room for a container.
    #[inline]
    pub fn could_give_up(&self, app: &App) -> A {
        if self.may_swap_reservations { A::of(&app.usage(self.partition).reserved) } else { A::default() }
    }

    /// Whether a container fits its leaf's headroom. Agrees with Hadoop's `RegularContainerAllocator.checkHeadroom`.
    #[inline]
    pub fn check_headroom(&self, app: &App, ask: &Ask, headroom: A) -> Result<(), BlockedBy> {
        let fits = |room| self.is_within(A::of(&ask.size), room, Switch::HeadroomByDominantShare);
        if fits(headroom) || fits(headroom + self.could_give_up(app)) {
            Ok(())
        } else {
            Err(BlockedBy::QueueLimit)
        }
    }

    /// How far a container would be past its queue's or its user's limit, and which. A reservation of that much
    /// must be given up for it.
    #[inline]
    pub fn excess(&self, ask: &Ask, headroom: A, user_excess: A) -> Option<(A, BlockedBy)> {
        let excess = self.comparator.max(A::of(&ask.size) - headroom, user_excess);
        let limit = if excess == user_excess { BlockedBy::UserLimit } else { BlockedBy::QueueLimit };
        let is_over = self.comparator.any_positive(excess)
            && (!self.has(Switch::ExcessByDominantShare) || self.comparator.is_positive(excess));
        (self.continue_looking && is_over).then_some((excess, limit))
    }

    /// The first of an ask's reservations that holds as much as is `needed`.
    pub fn reservation_to_give_up(&self, ask: &Ask, needed: A) -> Option<ContainerId> {
        let mut reservations = ask.reserved_nodes.iter().map(|&(_, reservation)| reservation);
        reservations.find(|&held| self.comparator.fits(needed, A::of(self.cluster.container_size(held))))
    }

    /// Whether a queue stays within its maximum if it grows by this much. Agrees with Hadoop's `AbstractCSQueue.accept`.
    #[inline]
    pub fn check_maximum(&self, queue: QueueId, growth: A) -> Result<(), BlockedBy> {
        let used = A::of(&self.cluster.usage(queue, self.partition).used);
        if self.comparator.fits(used + growth, self.maximum(queue)) {
            Ok(())
        } else {
            Err(BlockedBy::QueueLimit)
        }
    }
}

/// The most that a leaf could have held when it last served an app. Hadoop's AM limit follows this, however old it
/// is, and caps it as if it had been in the unlabelled partition.
pub fn last_limit(cluster: &Cluster, tree: &QueueTree, leaf: &LeafQueue) -> Resources {
    let Some(left) = leaf.left_by_parents else { return cluster.rules().cluster };
    let maximum = cluster.rules().round_down(&tree.quota(leaf.id, PartitionId::UNLABELLED).max);
    cluster.rules().min(maximum, left)
}

/// What an app could still get, as its ApplicationMaster is told. Agrees with Hadoop's `CapacityHeadroomProvider`.
pub fn headroom(cluster: &Cluster, tree: &QueueTree, leaf: &LeafQueue, app: AppId) -> Resources {
    let (app, rules) = (&cluster[app], cluster.rules());
    let user = &leaf.users[app.user_index];
    let in_partition = |&partition: &PartitionId| {
        let user_limit = user_limit_now(cluster, tree, leaf, LimitKind::active(partition)).limit;
        let for_user = weighted(rules, user_limit, user.weight) - user.usage[partition].used;
        let queue_limit = match partition {
            PartitionId::UNLABELLED => last_limit(cluster, tree, leaf),
            _ => tree.quota(leaf.id, partition).max,
        };
        let for_queue = queue_limit - cluster.usage(leaf.id, partition).used;
        let room = rules.round_down(&for_user.each_min(for_queue).each_max(Resources::NONE));
        let unused = cluster.partition_size(partition) - cluster.usage(QueueId::ROOT, partition).used;
        cluster.partition_comparator(partition).min(unused, room)
    };
    app.asked_partitions().iter().map(in_partition).sum::<Resources>().each_max(Resources::NONE)
}
