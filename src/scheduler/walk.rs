//! The walk from root down to the first app that takes a node.

use super::amount::{Amount, Scale};
use super::offer::{Floors, Proposal, Room};
use super::{App, AppId, Mode, NodeId, PartitionId, QueueId, Scheduler, Sharers};
use crate::config::{Calculator, Resources};

/// A node on its way down the queues.
pub(super) struct Walk<'a, A> {
    pub node: NodeId,
    pub mode: Mode,
    /// The node's partition, in which use is counted.
    pub partition: PartitionId,
    /// The partition whose requests are served.
    pub asked: PartitionId,
    pub cluster: Scale<A>,
    /// What another node would need to fare better; none if that cannot be told.
    pub floors: &'a mut Option<Floors>,
}

/// What a queue or an app makes of a node.
pub(super) enum Answer<A> {
    Takes(Proposal),
    Passes,
    /// Its next container is too large for this much headroom, which the queues after it must leave alone.
    Blocked(A),
}

impl Scheduler {
    pub(super) fn walk(&mut self, node: NodeId, mode: Mode, floors: &mut Option<Floors>) -> Option<Proposal> {
        match self.rules.calculator {
            Calculator::Memory => self.walk_in::<i64>(node, mode, floors),
            _ => self.walk_in::<Resources>(node, mode, floors),
        }
    }

    fn walk_in<A: Amount>(
        &mut self,
        node: NodeId,
        mode: Mode,
        floors: &mut Option<Floors>,
    ) -> Option<Proposal> {
        let partition = self.nodes[node].partition;
        let asked = if mode == Mode::Own { partition } else { PartitionId::UNLABELLED };
        let cluster = Scale::new(self.rules.calculator, &self.rules.cluster);
        let mut walk = Walk { node, mode, partition, asked, cluster, floors };
        if !self.is_interested(QueueId::ROOT, &walk) {
            return None;
        }
        match self.offer_to_parent(QueueId::ROOT, A::of(&self.partition_size(asked)), &mut walk) {
            Answer::Takes(proposal) => Some(proposal),
            _ => None,
        }
    }

    #[inline]
    fn is_interested<A>(&self, queue: QueueId, walk: &Walk<A>) -> bool {
        let is_open =
            || walk.asked == PartitionId::UNLABELLED || self.tree.quota(queue, walk.partition).accessible;
        self.usage(queue, walk.asked).pending.memory_mb() > 0 && is_open()
    }

    /// The most that a queue may hold, given what its parents leave it.
    #[inline]
    fn queue_limit<A: Amount>(&self, queue: QueueId, left: A, walk: &Walk<A>) -> A {
        match walk.mode {
            Mode::Own => walk.cluster.min(A::of(&self.tree.quota(queue, walk.partition).max), left),
            Mode::Lent => A::of(&self.partition_size(walk.partition)),
        }
    }

    /// Whether a queue is under its limit, or would be if it gave up `reserved`. Agrees with Hadoop's
    /// `AbstractCSQueue.canAssignToThisQueue`.
    #[inline]
    fn may_grow<A: Amount>(&self, used: A, limit: A, reserved: A, cluster: &Scale<A>) -> bool {
        cluster.exceeds(limit, used)
            || self.rules.continue_looking
                && reserved.kinds()[0] > 0
                && cluster.exceeds(limit, used - reserved)
    }

    /// Agrees with Hadoop's `AbstractParentQueue.assignContainers`.
    fn offer_to_parent<A: Amount>(&mut self, queue: QueueId, left: A, walk: &mut Walk<A>) -> Answer<A> {
        let index = self.usage_index(queue, walk.partition);
        let used = A::of(&self.usage[index].used) - A::of(&self.usage[index].killable);
        // Hadoop reads this from its metrics, which know only the unlabelled nodes' memory and vcores.
        let reserved = &self.usage(queue, PartitionId::UNLABELLED).reserved;
        let reserved = A::of(&Resources::new(reserved.memory_mb(), reserved.vcores()));
        if !self.may_grow(used, self.queue_limit(queue, left, walk), reserved, &walk.cluster) {
            return Answer::Passes;
        }
        let step = A::of(&self.rules.minimum_allocation);
        let mut room = walk.cluster.min(left, A::of(&self.tree.quota(queue, walk.partition).max)) - used;
        let mut blocked = None;
        for turn in 0..self.usage[index].order.len() {
            let child = self.usage[index].order[turn].1;
            if !self.is_interested(child, walk) {
                continue;
            }
            let usage = self.usage(child, walk.partition);
            let left = (room + A::of(&usage.used)).round_down(walk.cluster.calculator, step);
            let answer = match usage.order.is_empty() {
                true => self.offer_to_leaf(child, left, walk),
                false => self.offer_to_parent(child, left, walk),
            };
            match answer {
                Answer::Takes(_) => return answer,
                Answer::Passes => {}
                Answer::Blocked(headroom) => {
                    let headroom = walk.cluster.max(headroom, A::default());
                    room = room - headroom;
                    blocked = Some(blocked.unwrap_or_default() + headroom);
                }
            }
        }
        blocked.map_or(Answer::Passes, Answer::Blocked)
    }

    /// Agrees with Hadoop's `AbstractLeafQueue.assignContainers`.
    #[inline]
    fn offer_to_leaf<A: Amount>(&mut self, queue: QueueId, left: A, walk: &mut Walk<A>) -> Answer<A> {
        self.sort_apps(queue);
        let (used, limit) =
            (A::of(&self.usage(queue, walk.partition).used), self.queue_limit(queue, left, walk));
        let leaf = &self.leaves[queue.index()];
        let could_swap = |id: AppId, scheduler: &Self, cluster: &Scale<A>| {
            let reserved = A::of(&scheduler.apps[id].usage[PartitionId::UNLABELLED].reserved);
            scheduler.may_grow(used, limit, reserved, cluster)
        };
        // A queue at its limit serves its apps only as far as each has reservations to give up.
        let is_at_limit = !walk.cluster.exceeds(limit, used);
        if leaf.active.first().is_none_or(|&first| is_at_limit && !could_swap(first, self, &walk.cluster)) {
            return Answer::Passes;
        }
        let turns = if is_at_limit { leaf.active.len() } else { leaf.wanting.len() };
        let shared_limit = A::of(&self.shared_user_limit(queue, walk.partition, walk.mode, Sharers::Active));
        left.store(&mut self.leaves[queue.index()].left_by_parents);
        for turn in 0..turns {
            let leaf = &self.leaves[queue.index()];
            let id = if is_at_limit { leaf.active[turn] } else { leaf.wanting[turn] };
            if is_at_limit && !could_swap(id, self, &walk.cluster) {
                break;
            }
            let app = &self.apps[id];
            if app.usage[walk.asked].pending.memory_mb() == 0 {
                continue;
            }
            let users = &mut self.leaves[queue.index()].users;
            if users.is_miscounted && users.misses(app.seat) {
                continue;
            }
            let Some(user_excess) = self.user_excess(app, shared_limit, walk) else { continue };
            match self.offer_to_app(id, Room { headroom: limit - used, user_excess }, walk) {
                Answer::Passes => {}
                answer => return answer,
            }
        }
        Answer::Passes
    }

    /// What an app must give up in reservations for its user to be within the limit; none if that cannot do.
    /// A user at the limit is within it, and so may pass it by one container. Agrees with Hadoop's
    /// `canAssignToUser`.
    #[inline]
    fn user_excess<A: Amount>(&self, app: &App, shared_limit: A, walk: &Walk<A>) -> Option<A> {
        let (used, limit) = self.used_and_limit(app, walk.partition, shared_limit);
        if !walk.cluster.exceeds(used, limit) {
            return Some(A::default());
        }
        let seat = self.leaves[app.queue.index()].users.seat(app.seat);
        let (unlabelled, of_app) =
            (&seat.usage[PartitionId::UNLABELLED], &app.usage[PartitionId::UNLABELLED]);
        let unreserved = A::of(&unlabelled.used) - A::of(&of_app.reserved);
        (self.rules.continue_looking && !walk.cluster.exceeds(unreserved, limit)).then(|| used - limit)
    }
}
