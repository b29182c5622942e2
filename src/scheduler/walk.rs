//! The walk from root down to the first app that takes a node.

use super::amount::{Amount, Scale};
use super::floors::Floors;
use super::offer::{Proposal, Room, Trace};
use super::{App, AppId, Leaf, Mode, NodeId, PartitionId, QueueId, Scheduler, Sharers, Usage};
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
    /// What another node would need to fare better.
    pub floors: Floors<A>,
    /// The most of each resource in the containers that the last leaf tried.
    pub largest: A,
    pub traces: &'a mut Vec<Trace>,
    pub proposal: Option<Proposal>,
    /// Whether leaves' lulls are kept and used.
    heeds_lulls: bool,
}

/// What a queue or an app makes of a node.
pub(super) enum Answer<A> {
    /// The walk has its proposal.
    Takes,
    Passes,
    /// Its next container is too large for this much headroom, which the queues after it must leave alone.
    Blocked(A),
}

impl Scheduler {
    /// Finds who takes a node. If nobody does, it leaves the floors that another node would need.
    #[inline]
    pub(super) fn walk(&mut self, node: NodeId, traces: &mut Vec<Trace>) -> Option<Proposal> {
        match self.rules.calculator {
            Calculator::Memory => self.walk_in::<i64>(node, traces),
            _ => self.walk_in::<Resources>(node, traces),
        }
    }

    fn walk_in<A: Amount>(&mut self, node: NodeId, traces: &mut Vec<Trace>) -> Option<Proposal> {
        let partition = self.nodes[node].partition;
        let walk = &mut Walk {
            node,
            mode: Mode::Own,
            partition,
            asked: partition,
            cluster: Scale::new(self.rules.calculator, &self.rules.cluster),
            floors: Floors::<A>::out_of_reach(),
            largest: A::default(),
            traces,
            proposal: None,
            heeds_lulls: partition == PartitionId::UNLABELLED && !self.beats.skips_nothing,
        };
        self.offer_to_root(walk);
        if walk.proposal.is_none() && self.topology.is_shared(partition) {
            (walk.mode, walk.asked) = (Mode::Lent, PartitionId::UNLABELLED);
            self.offer_to_root(walk);
        }
        match &walk.proposal {
            Some(proposal) => self.restart_counts(proposal, partition),
            None => walk.floors.store(&mut self.beats.last_failure.floors),
        }
        walk.proposal
    }

    #[inline(always)]
    fn offer_to_root<A: Amount>(&mut self, walk: &mut Walk<A>) {
        if self.is_interested(QueueId::ROOT, walk) {
            self.offer_to_parent(QueueId::ROOT, A::of(&self.partition_size(walk.asked)), walk);
        }
        if !walk.traces.is_empty() {
            self.leave_traces(walk.traces);
        }
    }

    #[inline(always)]
    fn is_interested<A>(&self, queue: QueueId, walk: &Walk<A>) -> bool {
        let is_open =
            || walk.asked == PartitionId::UNLABELLED || self.tree.quota(queue, walk.partition).accessible;
        self.usage(queue, walk.asked).pending.memory_mb() > 0 && is_open()
    }

    /// The most that a queue may hold, given what its parents leave it.
    #[inline(always)]
    fn queue_limit<A: Amount>(&self, usage: &Usage, left: A, walk: &Walk<A>) -> A {
        match walk.mode {
            Mode::Own => walk.cluster.min(A::of(&usage.maximum), left),
            Mode::Lent => A::of(&self.partition_size(walk.partition)),
        }
    }

    /// Whether a queue that is at its limit would be under it if it gave up `reserved`. Agrees with Hadoop's
    /// `AbstractCSQueue.canAssignToThisQueue`.
    #[inline(always)]
    fn could_swap<A: Amount>(&self, used: A, limit: A, reserved: A, cluster: &Scale<A>) -> bool {
        self.rules.continue_looking && reserved.kinds()[0] > 0 && cluster.exceeds(limit, used - reserved)
    }

    /// Agrees with Hadoop's `AbstractParentQueue.assignContainers`.
    fn offer_to_parent<A: Amount>(&mut self, queue: QueueId, left: A, walk: &mut Walk<A>) -> Answer<A> {
        let index = self.usage_index(queue, walk.partition);
        let usage = &self.usage[index];
        let (used, limit) =
            (A::of(&usage.used) - A::of(&usage.killable), self.queue_limit(usage, left, walk));
        if !walk.cluster.exceeds(limit, used) {
            // Hadoop reads this from its metrics, which know only the unlabelled nodes' memory and vcores.
            let reserved = &self.usage(queue, PartitionId::UNLABELLED).reserved;
            let reserved = A::of(&Resources::new(reserved.memory_mb(), reserved.vcores()));
            if !self.could_swap(used, limit, reserved, &walk.cluster) {
                return Answer::Passes;
            }
        }
        let mut room = walk.cluster.min(left, A::of(&usage.maximum)) - used;
        let mut blocked = None;
        for turn in 0..usage.order.len() {
            let child = self.usage[index].order[turn].1;
            // The unlabelled partition's order has only the queues that want it.
            if walk.partition != PartitionId::UNLABELLED && !self.is_interested(child, walk) {
                continue;
            }
            let (usage, step) = (self.usage(child, walk.partition), A::of(&self.rules.minimum_allocation));
            debug_assert_eq!(usage.maximum, self.tree.quota(child, walk.partition).max);
            let left = (room + A::of(&usage.used)).round_down(walk.cluster.calculator(), step);
            let answer = match usage.is_parent {
                true => self.offer_to_parent(child, left, walk),
                false => self.offer_to_leaf(child, left, walk),
            };
            match answer {
                Answer::Takes => return answer,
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
    #[inline(always)]
    fn offer_to_leaf<A: Amount>(&mut self, queue: QueueId, left: A, walk: &mut Walk<A>) -> Answer<A> {
        self.sort_apps(queue);
        let index = self.usage_index(queue, walk.partition);
        let (leaf, usage) = (&self.leaves[queue.index()], &self.usage[index]);
        let (used, limit) = (A::of(&usage.used), self.queue_limit(usage, left, walk));
        // A queue at its limit serves its apps only as far as each has reservations to give up.
        let is_at_limit = !walk.cluster.exceeds(limit, used);
        let mut turns = leaf.active.len();
        if is_at_limit {
            let reserved = |id| A::of(&self.apps[id].usage[PartitionId::UNLABELLED].reserved);
            let could_swap = |&&id: &&_| self.could_swap(used, limit, reserved(id), &walk.cluster);
            turns = leaf.active.iter().take_while(could_swap).count();
        }
        if turns == 0 {
            return Answer::Passes;
        }
        let (headroom, heeds_lull) = (limit - used, walk.heeds_lulls && !is_at_limit);
        // A lull shows that the user limit is in its cache, too.
        if heeds_lull && let Some(floors) = self.floors_of_lull((leaf, usage), headroom, walk) {
            walk.floors.lower_to(floors);
            left.store(&mut self.leaves[queue.index()].left_by_parents);
            return Answer::Passes;
        }
        left.store(&mut self.leaves[queue.index()].left_by_parents);
        let shared_limit = A::of(self.shared_user_limit(queue, walk.partition, walk.mode, Sharers::Active));
        let (floors, traces) =
            (std::mem::replace(&mut walk.floors, Floors::out_of_reach()), walk.traces.len());
        let leaf = &self.leaves[queue.index()];
        let apps = if is_at_limit { &leaf.active[..turns] } else { &leaf.wanting };
        let answer = self.offer_to_apps((leaf, apps), (headroom, shared_limit), walk);
        let is_lull = matches!(answer, Answer::Passes) && walk.traces.len() == traces;
        if is_lull && heeds_lull && walk.cluster.fits(walk.largest, headroom) {
            self.leaves[queue.index()].begin_lull(&self.usage[index], walk);
        }
        walk.floors.lower_to(floors);
        answer
    }

    #[inline(always)]
    fn offer_to_apps<A: Amount>(
        &self,
        (leaf, apps): (&Leaf, &[AppId]),
        (headroom, shared_limit): (A, A),
        walk: &mut Walk<A>,
    ) -> Answer<A> {
        walk.largest = A::default();
        for &id in apps {
            let app = &self.apps[id];
            if leaf.users.would_miss(app.seat) {
                let is_asked = app.usage[walk.asked].pending.memory_mb() != 0;
                walk.traces.extend(is_asked.then_some(Trace::Missed(id)));
                continue;
            }
            let Some(user_excess) = self.user_excess(leaf, app, shared_limit, walk) else { continue };
            match self.offer_to_app((id, app), Room { headroom, user_excess }, walk) {
                Answer::Passes => {}
                answer => return answer,
            }
        }
        Answer::Passes
    }

    /// What an app must give up in reservations for its user to be within the limit; none if that cannot do.
    /// A user at the limit is within it, and so may pass it by one container. Agrees with Hadoop's
    /// `canAssignToUser`.
    #[inline(always)]
    fn user_excess<A: Amount>(&self, leaf: &Leaf, app: &App, shared_limit: A, walk: &Walk<A>) -> Option<A> {
        let seat = leaf.users.seat(app.seat);
        let (used, limit) =
            (A::of(&seat.usage[walk.partition].used), self.rules.limit_of(seat, shared_limit));
        if !walk.cluster.exceeds(used, limit) {
            return Some(A::default());
        }
        let (unlabelled, of_app) =
            (&seat.usage[PartitionId::UNLABELLED], &app.usage[PartitionId::UNLABELLED]);
        let unreserved = A::of(&unlabelled.used) - A::of(&of_app.reserved);
        (!walk.cluster.exceeds(unreserved, limit) && self.rules.continue_looking).then(|| used - limit)
    }
}
