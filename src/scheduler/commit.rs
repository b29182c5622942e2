//! The second check of a proposal, and what then changes for its user and its queues.

use std::hint::cold_path;

use super::app::Holder;
use super::booking::Booking;
use super::offer::{Fit, Nearness, Proposal};
use super::plain::Beat;
use super::walk::Walk;
use super::{
    AppId, Container, ContainerId, ContainerState, Exit, Mode, NodeId, PartitionId, QueueId, Scheduler,
    Sharers,
};
use crate::config::Resources;

impl Scheduler {
    /// Applies a proposal, unless it would pass a limit. Agrees with Hadoop's `CapacityScheduler.tryCommit`.
    #[inline(always)]
    pub(super) fn commit<A: Beat>(&mut self, proposal: &Proposal, walk: &Walk<A>) -> bool {
        let (node, partition, app) = (walk.node, walk.partition(), &self.apps[proposal.app]);
        let (holder, ask) = (Holder::of(proposal.app, app), &app.asks[proposal.ask]);
        let size = A::size(&ask.size);
        let (kills, gives_up) = match proposal.fit {
            // In a plain heartbeat, the walk has just checked this.
            Fit::Grant { kills, .. } if !A::IS_PLAIN && !self.can_make_room::<A>(node, &size, kills) => {
                return false;
            }
            Fit::Grant { kills, gives_up } => (A::unless_plain(kills), gives_up),
            Fit::Reserve => (0, None),
        };
        let mut released = gives_up.map_or(A::default(), |id| A::of(self.containers.size(id)));
        if kills > 0 {
            released = released + A::of(&self.size_of_victims(node, kills));
        }
        if !self.is_within_limits(holder, proposal.is_user_over, (A::of(&size), released), walk) {
            return false;
        }
        let id = self.create(holder.app, proposal.ask, node);
        let booking = Booking { id, app: holder.app, ask: proposal.ask, node, partition, size };
        let (met, reserved) = match proposal.fit {
            Fit::Reserve => {
                self.reserve(booking);
                (Resources::NONE, size)
            }
            Fit::Grant { .. } => (self.grant::<A>(booking, proposal.nearness), Resources::NONE),
        };
        if kills > 0 {
            self.kill_for(holder.app, node, kills);
        }
        self.count_commit::<A>(holder, booking, gives_up, (met, reserved));
        if !self.containers.killable.is_empty() {
            cold_path();
            self.enforce_maximums(holder.queue, partition);
        }
        true
    }

    /// Counts a new container for its user and its queues, with the demand that it has `met` or what it has
    /// `reserved`, in place of the reservation that it `gives_up`.
    #[inline(always)]
    fn count_commit<A: Beat>(
        &mut self,
        holder: Holder,
        Booking { id, partition, size, .. }: Booking,
        gives_up: Option<ContainerId>,
        (met, reserved): (Resources, Resources),
    ) {
        let is_alike = |held: &Container| {
            held.size == self.containers[id].size && self.nodes[held.node].partition == partition
        };
        match gives_up {
            // The queues would get back just what they then take.
            Some(reservation) if is_alike(&self.containers[reservation]) => {
                self.lift_reservation::<A>(reservation);
                self.containers.remove(reservation);
                self.add_user_use::<A, _>(holder, partition, [size * -1, size]);
                self.count_filled(holder.queue, partition, met, size);
            }
            _ => {
                gives_up.into_iter().for_each(|reservation| self.unreserve_as::<A>(reservation));
                self.add_user_use::<A, _>(holder, partition, [size]);
                self.change_use::<A>(holder.queue, partition, |usage| {
                    usage.used += size;
                    usage.pending -= met;
                    usage.reserved += reserved;
                });
            }
        }
    }

    /// Turns a reservation into a container.
    #[inline(never)]
    pub(super) fn fill_reservation<A: Beat>(&mut self, id: ContainerId, nearness: Nearness, kills: u32) {
        let container = &self.containers[id];
        let (app, node, kills) = (container.app, container.node, A::unless_plain(kills));
        let ask = self.apps[app].ask_index(container.priority);
        if self.can_make_room::<A>(node, &self.apps[app].asks[ask].size, kills) {
            let (Holder { queue, .. }, partition, size) = self.lift_reservation::<A>(id);
            let partition = A::unless_plain(partition);
            let (container, leaf) = (&mut self.containers[id], &mut self.leaves[queue.index()]);
            container.was_reserved = true;
            container.has_ambiguous_queue = leaf.has_ambiguous_name;
            leaf.lull.end();
            let met = self.grant::<A>(Booking { id, app, ask, node, partition, size }, nearness);
            self.count_filled(queue, partition, met, size);
            if kills > 0 {
                self.kill_for(app, node, kills);
            }
        }
    }

    /// Tells the queues of a grant that has taken the place of a reservation.
    #[inline(always)]
    fn count_filled(&mut self, leaf: QueueId, partition: PartitionId, met: Resources, reserved: Resources) {
        self.change_usage(leaf, partition, |usage| {
            usage.pending -= met;
            usage.reserved -= reserved;
        });
    }

    /// Whether a container fits as the node is or, if there are to be `kills`, no victim is already dying.
    #[inline(always)]
    fn can_make_room<A: Beat>(&self, node: NodeId, size: &Resources, kills: u32) -> bool {
        match kills {
            0 => self.rules.fits_as::<A>(size, &self.nodes[node].free),
            _ => {
                self.victims(node, kills).iter().all(|&id| self.containers[id].state != ContainerState::Dying)
            }
        }
    }

    /// The first `kills` of a node's killable containers.
    #[cold]
    fn victims(&self, node: NodeId, kills: u32) -> Vec<ContainerId> {
        let mut victims = self.killable_in_order(&self.nodes[node]);
        victims.truncate(kills as usize);
        victims
    }

    #[cold]
    fn size_of_victims(&self, node: NodeId, kills: u32) -> Resources {
        self.victims(node, kills).iter().map(|&id| *self.containers.size(id)).sum()
    }

    /// Hadoop counts on the room of victims in the app's own queue, but never kills them.
    #[cold]
    fn kill_for(&mut self, app: AppId, node: NodeId, kills: u32) {
        for victim in self.victims(node, kills) {
            if self.apps[self.containers[victim].app].queue != self.apps[app].queue {
                self.kill(victim, Exit::PREEMPTED);
            }
        }
    }

    /// Agrees with `accept` in Hadoop's `AbstractLeafQueue` and `AbstractCSQueue`.
    #[inline(always)]
    fn is_within_limits<A: Beat>(
        &mut self,
        Holder { queue, seat, .. }: Holder,
        is_user_over: bool,
        (size, released): (A, A),
        walk: &Walk<A>,
    ) -> bool {
        let (mode, partition, cluster) = (walk.mode(), walk.partition(), &walk.cluster);
        if is_user_over {
            let shared_limit = A::of(self.shared_user_limit(queue, partition, mode, Sharers::Active));
            let seat = self.leaves[queue.index()].users.seat(seat);
            let used = A::of(&seat.usage[partition].used);
            if cluster.exceeds(used - released, self.rules.limit_of(seat, shared_limit)) {
                return false;
            }
        }
        let (growth, mut next) = (size - released, Some(queue));
        while let Some(usage) = next.map(|queue| self.usage(queue, partition)) {
            let maximum = match mode {
                Mode::Own => &usage.maximum,
                Mode::Lent => &self.nodes.partition_sizes[partition.index()],
            };
            if !cluster.fits(A::of(&usage.used) + growth, A::of(maximum)) {
                return false;
            }
            next = usage.parent;
        }
        true
    }
}
