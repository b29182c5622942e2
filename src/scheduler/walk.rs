//! The walk from root down to the first app that takes a node.

use super::offer::{Floors, Proposal, Room};
use super::{Mode, NodeId, PartitionId, QueueId, Scheduler, Sharers};
use crate::config::Resources;

/// A node on its way down the queues.
pub(super) struct Walk<'a> {
    pub node: NodeId,
    pub mode: Mode,
    /// The node's partition, in which use is counted.
    pub partition: PartitionId,
    /// The partition whose requests are served.
    pub asked: PartitionId,
    /// What another node would need to fare better; none if that cannot be told.
    pub floors: &'a mut Option<Floors>,
}

/// What a queue or an app makes of a node.
pub(super) enum Answer {
    Takes(Proposal),
    Passes,
    /// Its next container is too large for this much headroom, which the queues after it must leave alone.
    Blocked(Resources),
}

impl Scheduler {
    pub(super) fn walk(&mut self, node: NodeId, mode: Mode, floors: &mut Option<Floors>) -> Option<Proposal> {
        let partition = self.nodes[node].partition;
        let asked = if mode == Mode::Own { partition } else { PartitionId::UNLABELLED };
        let mut walk = Walk { node, mode, partition, asked, floors };
        if !self.is_interested(QueueId::ROOT, &walk) {
            return None;
        }
        match self.offer_to_parent(QueueId::ROOT, &self.partition_size(asked), &mut walk) {
            Answer::Takes(proposal) => Some(proposal),
            _ => None,
        }
    }

    #[inline]
    fn is_interested(&self, queue: QueueId, walk: &Walk) -> bool {
        self.usage(queue, walk.asked).pending.memory_mb() > 0
            && (walk.mode == Mode::Lent || self.tree.quota(queue, walk.partition).accessible)
    }

    /// What a queue may still take, unless it is at its limit even without `reserved`, which could be given up.
    /// Agrees with Hadoop's `AbstractCSQueue.canAssignToThisQueue`.
    #[inline]
    fn queue_headroom(
        &self,
        queue: QueueId,
        used: Resources,
        limit: &Resources,
        reserved: &Resources,
        walk: &Walk,
    ) -> Option<Resources> {
        let rules = &self.rules;
        let limit = match walk.mode {
            Mode::Own => rules.min(self.tree.quota(queue, walk.partition).max, *limit),
            Mode::Lent => self.partition_size(walk.partition),
        };
        let could_swap = || {
            rules.continue_looking && reserved.memory_mb() > 0 && rules.is_below(&(used - *reserved), &limit)
        };
        (rules.is_below(&used, &limit) || could_swap()).then(|| limit - used)
    }

    /// Agrees with Hadoop's `AbstractParentQueue.assignContainers`.
    fn offer_to_parent(&mut self, queue: QueueId, limit: &Resources, walk: &mut Walk) -> Answer {
        let index = self.usage_index(queue, walk.partition);
        let used = self.usage[index].used - self.usage[index].killable;
        // Hadoop reads this from its metrics, which know only the unlabelled nodes' memory and vcores.
        let reserved = &self.usage(queue, PartitionId::UNLABELLED).reserved;
        let reserved = Resources::new(reserved.memory_mb(), reserved.vcores());
        if self.queue_headroom(queue, used, limit, &reserved, walk).is_none() {
            return Answer::Passes;
        }
        let mut room = self.rules.min(*limit, self.tree.quota(queue, walk.partition).max) - used;
        let mut blocked = None;
        for turn in 0..self.usage[index].order.len() {
            let child = self.usage[index].order[turn].1;
            if !self.is_interested(child, walk) {
                continue;
            }
            let limit = self.rules.round_down(&(room + self.usage(child, walk.partition).used));
            let answer = match self.tree[child].config.is_leaf() {
                true => self.offer_to_leaf(child, &limit, walk),
                false => self.offer_to_parent(child, &limit, walk),
            };
            match answer {
                Answer::Takes(_) => return answer,
                Answer::Passes => {}
                Answer::Blocked(headroom) => {
                    let headroom = self.rules.max(headroom, Resources::NONE);
                    room -= headroom;
                    *blocked.get_or_insert(Resources::NONE) += headroom;
                }
            }
        }
        blocked.map_or(Answer::Passes, Answer::Blocked)
    }

    /// Agrees with Hadoop's `AbstractLeafQueue.assignContainers`.
    fn offer_to_leaf(&mut self, queue: QueueId, limit: &Resources, walk: &mut Walk) -> Answer {
        self.sort_apps(queue);
        let used = self.usage(queue, walk.partition).used;
        let (mut headroom, mut shared_limit) = (Resources::NONE, Resources::NONE);
        let mut must_check_queue = true;
        for turn in 0..self.leaves[queue.index()].active.len() {
            let id = self.leaves[queue.index()].active[turn];
            if must_check_queue {
                let reserved = &self.apps[id].usage[PartitionId::UNLABELLED].reserved;
                let Some(left) = self.queue_headroom(queue, used, limit, reserved, walk) else {
                    return Answer::Passes;
                };
                headroom = left;
                must_check_queue = self.rules.continue_looking && reserved.memory_mb() > 0;
            }
            if turn == 0 {
                shared_limit = self.shared_user_limit(queue, walk.partition, walk.mode, Sharers::Active);
                self.note_limit(queue, limit);
            }
            if self.apps[id].usage[walk.asked].pending.memory_mb() == 0 {
                continue;
            }
            let Some(user_excess) = self.user_excess(id, walk.partition, shared_limit) else { continue };
            match self.offer_to_app(id, &Room { headroom, user_excess }, walk) {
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
    pub(super) fn user_excess(
        &self,
        id: super::AppId,
        partition: PartitionId,
        shared_limit: Resources,
    ) -> Option<Resources> {
        let (app, rules) = (&self.apps[id], &self.rules);
        let seat = self.leaves[app.queue.index()].users.seat(app.seat);
        let (used, limit) = (&seat.usage[partition].used, rules.weighted(shared_limit, seat.weight));
        if !rules.exceeds(used, &limit) {
            return Some(Resources::NONE);
        }
        let unreserved =
            seat.usage[PartitionId::UNLABELLED].used - app.usage[PartitionId::UNLABELLED].reserved;
        (rules.continue_looking && !rules.exceeds(&unreserved, &limit)).then(|| *used - limit)
    }
}
