//! A leaf's part of the walk: its limit, its users' limits, and then each app in turn.

use std::hint::cold_path;

use super::floors::Floors;
use super::offer::{Room, Trace};
use super::plain::Beat;
use super::queue::Wanting;
use super::walk::{Answer, Walk};
use super::{Leaf, PartitionId, QueueId, Scheduler};

/// What its parents leave a leaf, what it holds, and the most that it may.
#[derive(Clone, Copy)]
pub(super) struct Bounds<A> {
    pub left: A,
    pub used: A,
    pub limit: A,
}

impl Scheduler {
    /// Agrees with Hadoop's `AbstractLeafQueue.assignContainers`.
    #[inline(always)]
    pub(super) fn offer_to_leaf<A: Beat>(
        &mut self,
        queue: QueueId,
        bounds: Bounds<A>,
        walk: &mut Walk<A>,
    ) -> Answer<A> {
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
            (std::mem::replace(&mut walk.floors, Floors::out_of_reach()), walk.trace_count());
        walk.largest = A::default();
        let leaf = &self.leaves[queue.index()];
        let mut barred = 0;
        let wanting = match turns {
            Some(turns) => first_wanting(leaf, turns),
            None => &leaf.wanting,
        };
        for &entry in wanting {
            if entry.kin & barred != 0 {
                continue;
            }
            let id = entry.app;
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
        let is_lull = walk.heeds_lulls() && turns.is_none() && walk.trace_count() == traces;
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
