//! The second check of a proposal, and the bookkeeping of a grant or a reservation.

use std::hint::cold_path;

use super::app::Holder;
use super::offer::{Fit, Nearness, Proposal};
use super::plain::Beat;
use super::walk::Walk;
use super::{
    AppId, Container, ContainerId, ContainerState, Exit, Mode, NodeId, PartitionId, Phase, QueueId,
    Scheduler, Sharers,
};
use crate::config::Resources;

/// A container on its way into the books.
#[derive(Clone, Copy)]
struct Booking {
    id: ContainerId,
    app: AppId,
    /// The place of the ask in the app's.
    ask: usize,
    node: NodeId,
    partition: PartitionId,
    size: Resources,
}

impl Scheduler {
    /// Applies a proposal, unless it would pass a limit. Agrees with Hadoop's `CapacityScheduler.tryCommit`.
    #[inline(always)]
    pub(super) fn commit<A: Beat>(&mut self, proposal: &Proposal, walk: &Walk<A>) -> bool {
        let (node, partition, app) = (walk.node, walk.partition(), &self.apps[proposal.app]);
        let (holder, ask) = (Holder::of(proposal.app, app), &app.asks[proposal.ask]);
        let (size, size_id) = (A::size(&ask.size), ask.size_id);
        let (kills, gives_up) = match proposal.fit {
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
        let is_alike =
            |held: &Container| held.size == size_id && self.nodes[held.node].partition == partition;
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
        if !self.containers.killable.is_empty() {
            cold_path();
            self.enforce_maximums(holder.queue, partition);
        }
        true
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

    #[inline(always)]
    fn create(&mut self, id: AppId, ask: usize, node: NodeId) -> ContainerId {
        let app = &mut self.apps[id];
        app.last_serial += 1;
        let ask = &app.asks[ask];
        self.containers.add(Container {
            size: ask.size_id,
            app: id,
            queue: app.queue,
            node,
            state: ContainerState::Reserved,
            is_master: false,
            killable: false,
            has_ambiguous_queue: self.leaves[app.queue.index()].has_ambiguous_name,
            was_reserved: false,
            has_moved: false,
            priority: ask.priority,
            asked_partition: ask.partition,
            attempt: app.attempt,
            serial: app.last_serial,
            stamp: 0,
            created_s: self.now_s,
            started_s: 0,
            tag: 0,
            start_order: 0,
            end_s: 0,
            exit: Exit::SUCCESS,
        })
    }

    /// Books a reservation on its node and to its app.
    #[inline(always)]
    fn reserve(&mut self, Booking { id, app: app_id, ask, node, partition, size }: Booking) {
        let app = &mut self.apps[app_id];
        let (ask, reserved) = (&mut app.asks[ask], &mut app.usage[partition].reserved);
        if ask.reserved_nodes.capacity() == 0 {
            // Growing from nothing would take several allocations.
            ask.reserved_nodes.reserve(32);
        }
        ask.reserved_nodes.insert(ask.place_of(node), (node, id));
        ask.renewals = 0;
        let is_first = reserved.memory_mb() == 0;
        *reserved += size;
        self.nodes.reserve(node, id, (app_id, ask.priority));
        if is_first {
            self.note_reserved(app_id);
        }
    }

    /// Books a container on its node and to its app, and takes it off what the app asks for. Returns what
    /// the queues must take off their demand for the node's partition.
    #[inline(always)]
    fn grant<A: Beat>(&mut self, booking: Booking, nearness: Nearness) -> Resources {
        let Booking { id, app: app_id, ask, node: node_id, partition, size } = booking;
        let node = &mut self.nodes[node_id];
        node.free -= size;
        node.containers.push(id, &mut self.containers.on_node);
        self.nodes.refile::<A>(node_id, &self.rules);

        let (app, container) = (&mut self.apps[app_id], &mut self.containers[id]);
        container.state = ContainerState::Granted;
        container.is_master = app.phase == Phase::Waiting;

        app.usage[partition].used += size;
        app.containers.push(id, &mut self.containers.in_app);
        if app.granted.is_empty() {
            self.news.push(app_id);
        }
        if app.phase == Phase::Waiting {
            (app.master, app.phase) = (Some(id), Phase::Granted);
            self.attempts.granted.push(app_id);
        } else {
            app.granted.push(id);
        }

        let ask = &mut app.asks[ask];
        ask.count -= 1;
        if let Some(places) = ask.places.as_mut().filter(|_| nearness != Nearness::Anywhere) {
            places.take(self.nodes[node_id].rack, (nearness == Nearness::Node).then_some(node_id));
        }
        let (asked, met, is_last) = (ask.partition, A::size(&ask.size), ask.count == 0);
        let is_lent = asked != partition;
        if !is_lent {
            app.usage[asked].pending -= met;
        }
        if is_last && app.first_ask().is_none() {
            self.set_asking(app_id, false);
        }

        if is_lent {
            self.add_pending(app_id, asked, &(met * -1));
            return Resources::NONE;
        }
        met
    }
}
