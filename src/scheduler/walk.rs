//! The walk from root down to the first app that takes a node.

use std::hint::cold_path;

use super::amount::Scale;
use super::fetch::fetch;
use super::floors::Floors;
use super::offer::{Fit, Nearness, Proposal, Room, Trace};
use super::plain::Beat;
use super::queue::Wanting;
use super::{Leaf, Mode, NodeId, PartitionId, QueueId, Scheduler, Usage};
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
    fn heeds_lulls(&self) -> bool {
        A::IS_PLAIN || self.heeds_lulls
    }

    #[cold]
    pub fn trace(&mut self, trace: Trace) {
        self.traces.push(trace);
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

/// What its parents leave a leaf, what it holds, and the most that it may.
#[derive(Clone, Copy)]
struct Bounds<A> {
    left: A,
    used: A,
    limit: A,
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
            heeds_lulls: partition == PartitionId::UNLABELLED
                && !node.has_killable
                && !self.beats.skips_nothing,
        };
        self.offer_to_root(walk);
        if !A::IS_PLAIN && walk.proposal.is_none() && self.topology.is_shared(partition) {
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
    fn could_swap<A: Beat>(&self, used: A, limit: A, reserved: A, cluster: &Scale<A>) -> bool {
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

    /// Agrees with Hadoop's `AbstractLeafQueue.assignContainers`.
    #[inline(always)]
    fn offer_to_leaf<A: Beat>(&mut self, queue: QueueId, bounds: Bounds<A>, walk: &mut Walk<A>) -> Answer<A> {
        let Bounds { left, used, limit } = bounds;
        if !walk.cluster.exceeds(limit, used) {
            // A queue at its limit serves its apps only as far as each has reservations to give up.
            self.sort_apps(queue);
            let could_swap = |reserved| self.could_swap(used, limit, A::of(reserved), &walk.cluster);
            if !could_swap(&self.usage(queue, PartitionId::UNLABELLED).reserved) {
                return Answer::Passes;
            }
            let reserved = |id| &self.apps[id].usage[PartitionId::UNLABELLED].reserved;
            return match self.leaf(queue).active.iter().take_while(|&&id| could_swap(reserved(id))).count() {
                0 => Answer::Passes,
                turns => self.offer_to_apps(queue, Some(turns), (left, limit - used), walk),
            };
        }
        // In a lull, the apps are in order and the user limit is in its cache.
        let leaf = &mut self.leaves[queue.index()];
        if walk.heeds_lulls()
            && let Some(floors) = leaf.lull.floors(limit - used, walk)
        {
            walk.floors.lower_to(floors);
            left.store(&mut leaf.left_by_parents);
            return Answer::Passes;
        }
        self.offer_to_apps(queue, None, (left, limit - used), walk)
    }

    /// Offers the node to the first `turns` of a leaf's active apps, or else to all that want anything.
    #[inline(never)]
    fn offer_to_apps<A: Beat>(
        &mut self,
        queue: QueueId,
        turns: Option<usize>,
        (left, headroom): (A, A),
        walk: &mut Walk<A>,
    ) -> Answer<A> {
        self.sort_apps(queue);
        let leaf = &mut self.leaves[queue.index()];
        if leaf.active.is_empty() {
            return Answer::Passes;
        }
        left.store(&mut leaf.left_by_parents);
        let shared_limit = self.active_user_limit::<A>(queue, walk.partition(), walk.mode());
        let (floors, traces) =
            (std::mem::replace(&mut walk.floors, Floors::out_of_reach()), walk.traces.len());
        walk.largest = A::default();
        let leaf = &self.leaves[queue.index()];
        let mut barred = 0;
        let wanting = match turns {
            Some(turns) => first_wanting(leaf, turns),
            None => &leaf.wanting,
        };
        for entry in wanting {
            if entry.kin & barred != 0 {
                continue;
            }
            let (id, entry) = (entry.app, *entry);
            if leaf.users.would_miss(entry.seat) {
                cold_path();
                if self.apps[id].usage[walk.asked()].pending.memory_mb() != 0 {
                    walk.trace(Trace::Missed(id));
                }
                continue;
            }
            let Some(user_excess) = self.user_excess(leaf, entry, shared_limit, walk) else {
                barred |= entry.kin;
                continue;
            };
            let answer = self.offer_to_app((id, &self.apps[id]), Room { headroom, user_excess }, walk);
            if !matches!(answer, Answer::Passes) {
                walk.floors.lower_to(floors);
                return answer;
            }
        }
        let is_lull = walk.heeds_lulls() && turns.is_none() && walk.traces.len() == traces;
        if is_lull && walk.cluster.fits(walk.largest, headroom) {
            self.leaves[queue.index()].lull.begin(walk);
        }
        walk.floors.lower_to(floors);
        Answer::Passes
    }

    /// What an app must give up in reservations for its user to be within the limit; none if that cannot do.
    /// A user at the limit is within it, and so may pass it by one container. Agrees with Hadoop's
    /// `canAssignToUser`.
    #[inline(always)]
    fn user_excess<A: Beat>(
        &self,
        leaf: &Leaf,
        entry: Wanting,
        shared_limit: A,
        walk: &Walk<A>,
    ) -> Option<A> {
        let seat = leaf.users.seat(entry.seat);
        let (used, limit) =
            (A::of(&seat.usage[walk.partition()].used), self.rules.limit_of(seat, shared_limit));
        if !walk.cluster.exceeds(used, limit) {
            return Some(A::default());
        }
        let mut unreserved = A::of(&seat.usage[PartitionId::UNLABELLED].used);
        if entry.has_reserved {
            unreserved = unreserved - A::of(&self.apps[entry.app].usage[PartitionId::UNLABELLED].reserved);
        }
        (!walk.cluster.exceeds(unreserved, limit) && self.rules.continue_looking).then(|| used - limit)
    }
}

/// Those of a leaf's first `turns` active apps that ask for anything. Both lists are in one order.
#[cold]
fn first_wanting(leaf: &Leaf, turns: usize) -> &[Wanting] {
    let mut count = 0;
    for &app in &leaf.active[..turns] {
        count += usize::from(leaf.wanting.get(count).is_some_and(|entry| entry.app == app));
    }
    &leaf.wanting[..count]
}
