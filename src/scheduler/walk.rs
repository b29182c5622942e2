//! The walk from root down to the first app that takes a node.

use super::amount::Scale;
use super::fetch::fetch;
use super::floors::Floors;
use super::leaf_walk::Bounds;
use super::offer::{Fit, Nearness, Proposal, Trace};
use super::plain::Beat;
use super::{Mode, NodeId, PartitionId, QueueId, Scheduler, Usage};
use crate::config::Resources;

/// A node on its way down the queues.
pub(super) struct Walk<'a, A> {
    pub node: NodeId,
    /// What it has free, and in all.
    pub offered: Floors<A>,
    has_killable: bool,
    mode: Mode,
    partition: PartitionId,
    pub cluster: Scale<A>,
    /// What another node would need to fare better.
    pub floors: Floors<A>,
    /// The most of each resource in the containers that the last leaf tried.
    pub largest: A,
    traces: &'a mut Vec<Trace>,
    pub proposal: Option<Proposal>,
    heeds_lulls: bool,
}

impl<A: Beat> Walk<'_, A> {
    #[inline(always)]
    pub fn has_killable(&self) -> bool {
        A::unless_plain(self.has_killable)
    }

    #[inline(always)]
    pub fn mode(&self) -> Mode {
        A::unless_plain(self.mode)
    }

    /// The node's partition, in which use is counted.
    #[inline(always)]
    pub fn partition(&self) -> PartitionId {
        A::unless_plain(self.partition)
    }

    /// The partition whose requests are served.
    #[inline(always)]
    pub fn asked(&self) -> PartitionId {
        if self.mode() == Mode::Own { self.partition() } else { PartitionId::UNLABELLED }
    }

    /// Whether leaves' lulls are kept and used.
    #[inline(always)]
    pub fn heeds_lulls(&self) -> bool {
        A::IS_PLAIN || self.heeds_lulls
    }

    #[cold]
    pub fn trace(&mut self, trace: Trace) {
        self.traces.push(trace);
    }

    #[inline(always)]
    pub fn trace_count(&self) -> usize {
        self.traces.len()
    }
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
    /// Offers a node once. If a container was proposed, says how local it was and whether it was granted.
    #[inline(always)]
    pub(super) fn assign_once<A: Beat>(
        &mut self,
        id: NodeId,
        traces: &mut Vec<Trace>,
    ) -> Option<(Nearness, bool)> {
        let (node, version) = (&self.nodes[id], self.version);
        let partition = A::unless_plain(node.partition);
        node.containers.last_link(&self.containers.on_node).into_iter().for_each(fetch);
        let walk = &mut Walk {
            node: id,
            offered: Floors { free: A::of(&node.free), size: A::of(&node.size) },
            has_killable: node.has_killable,
            mode: Mode::Own,
            partition,
            cluster: Scale::new(self.rules.calculator, &self.rules.cluster),
            floors: Floors::<A>::out_of_reach(),
            largest: A::default(),
            traces,
            proposal: None,
            heeds_lulls: self.is_ordinary(node),
        };
        self.offer_to_root(walk);
        if walk.proposal.is_none() && self.topology.is_shared(partition) {
            walk.mode = Mode::Lent;
            self.offer_to_root(walk);
        }
        let Some(proposal) = &walk.proposal else {
            self.beats.last_failure.at = Some((version, partition));
            walk.floors.store(&mut self.beats.last_failure.floors);
            return None;
        };
        self.beats.last_failure.at = None;
        self.restart_counts(proposal, partition);
        let was_accepted = self.commit(proposal, walk);
        (proposal.fit != Fit::Reserve).then_some((proposal.nearness, was_accepted))
    }

    #[inline(always)]
    fn offer_to_root<A: Beat>(&mut self, walk: &mut Walk<A>) {
        if self.is_interested(QueueId::ROOT, walk) {
            self.offer_to_parent(QueueId::ROOT, A::of(&self.partition_size(walk.asked())), walk);
        }
        if !walk.traces.is_empty() {
            self.leave_traces(walk.traces);
        }
    }

    #[inline(always)]
    fn is_interested<A: Beat>(&self, queue: QueueId, walk: &Walk<A>) -> bool {
        let is_open =
            || walk.asked() == PartitionId::UNLABELLED || self.tree.quota(queue, walk.partition()).accessible;
        self.usage(queue, walk.asked()).pending.memory_mb() > 0 && is_open()
    }

    /// The most that a queue may hold, given what its parents leave it.
    #[inline(always)]
    fn queue_limit<A: Beat>(&self, usage: &Usage, left: A, walk: &Walk<A>) -> A {
        match walk.mode() {
            Mode::Own => walk.cluster.min(A::of(&usage.maximum), left),
            Mode::Lent => A::of(&self.partition_size(walk.partition())),
        }
    }

    /// Whether a queue that is at its limit would be under it if it gave up `reserved`. Agrees with Hadoop's
    /// `AbstractCSQueue.canAssignToThisQueue`.
    #[inline(always)]
    pub(super) fn could_swap<A: Beat>(&self, used: A, limit: A, reserved: A, cluster: &Scale<A>) -> bool {
        self.rules.continue_looking && reserved.kinds()[0] > 0 && cluster.exceeds(limit, used - reserved)
    }

    /// Agrees with Hadoop's `AbstractParentQueue.assignContainers`.
    #[inline(never)]
    fn offer_to_parent<A: Beat>(&mut self, queue: QueueId, left: A, walk: &mut Walk<A>) -> Answer<A> {
        let usage = self.usage(queue, walk.partition());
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
            let child = self.usage(queue, walk.partition()).order[turn].1;
            // The unlabelled partition's order has only the queues that want it.
            if walk.partition() != PartitionId::UNLABELLED && !self.is_interested(child, walk) {
                continue;
            }
            let (usage, step) = (self.usage(child, walk.partition()), A::of(&self.rules.minimum_allocation));
            debug_assert_eq!(usage.maximum, self.tree.quota(child, walk.partition()).max);
            let left = (room + A::of(&usage.used)).round_down(walk.cluster.calculator(), step);
            let answer = match usage.is_parent {
                true => self.offer_to_parent(child, left, walk),
                false => {
                    let (used, limit) = (A::of(&usage.used), self.queue_limit(usage, left, walk));
                    self.offer_to_leaf(child, Bounds { left, used, limit }, walk)
                }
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
}
