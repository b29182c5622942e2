//! The second check of a proposal, and the bookkeeping of a grant or a reservation.

use super::amount::Amount;
use super::offer::{Fit, Nearness, Proposal};
use super::walk::Walk;
use super::{
    App, AppId, Ask, Container, ContainerId, ContainerState, Exit, Mode, NodeId, Phase, Scheduler, Sharers,
};
use crate::config::Resources;

impl Scheduler {
    /// Applies a proposal, unless it would pass a limit. Agrees with Hadoop's `CapacityScheduler.tryCommit`.
    #[inline(always)]
    pub(super) fn commit<A: Amount>(&mut self, proposal: &Proposal, walk: &Walk<A>) -> bool {
        let (&Proposal { app, ask, .. }, &Walk { node, partition, .. }) = (proposal, walk);
        let &Ask { size, size_id, .. } = &self.apps[app].asks[ask];
        let (kills, gives_up) = match proposal.fit {
            Fit::Grant { kills, .. } if !self.can_make_room(node, &size, kills) => return false,
            Fit::Grant { kills, gives_up } => (kills, gives_up),
            Fit::Reserve => (0, None),
        };
        let mut released = gives_up.map_or(A::default(), |id| A::of(self.containers.size(id)));
        if kills > 0 {
            released = released + A::of(&self.size_of_victims(node, kills));
        }
        if !self.is_within_limits(proposal, (A::of(&size), released), walk) {
            return false;
        }
        let container = self.create(app, ask, node);
        if proposal.fit == Fit::Reserve {
            self.reserve(container, ask);
        } else {
            self.grant(container, ask, proposal.nearness);
        }
        if kills > 0 {
            self.kill_for(app, node, kills);
        }
        let is_alike =
            |held: &Container| held.size == size_id && self.nodes[held.node].partition == partition;
        match gives_up {
            // The queues would get back just what they then take.
            Some(reservation) if is_alike(&self.containers[reservation]) => {
                self.lift_reservation(reservation);
                self.containers.remove(reservation);
                self.add_user_use::<A>(app, partition, &(size * -1));
                self.add_user_use::<A>(app, partition, &size);
            }
            _ => {
                gives_up.into_iter().for_each(|reservation| self.unreserve(reservation));
                self.add_use_in::<A>(app, partition, &size);
            }
        }
        if !self.containers.killable.is_empty() {
            self.enforce_maximums(self.apps[app].queue, partition);
        }
        true
    }

    /// Turns a reservation into a container.
    pub(super) fn fill_reservation(&mut self, id: ContainerId, nearness: Nearness, kills: u32) {
        let container = &self.containers[id];
        let (app, node) = (container.app, container.node);
        let ask = self.apps[app].ask_index(container.priority);
        if self.can_make_room(node, &self.apps[app].asks[ask].size, kills) {
            self.lift_reservation(id);
            let container = &mut self.containers[id];
            container.was_reserved = true;
            container.has_ambiguous_queue = self.leaves[container.queue.index()].has_ambiguous_name;
            self.grant(id, ask, nearness);
            if kills > 0 {
                self.kill_for(app, node, kills);
            }
        }
    }

    /// Whether a container fits as the node is or, if there are to be `kills`, no victim is already dying.
    #[inline(always)]
    fn can_make_room(&self, node: NodeId, size: &Resources, kills: u32) -> bool {
        match kills {
            0 => self.rules.fits(size, &self.nodes[node].free),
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
    fn is_within_limits<A: Amount>(
        &mut self,
        proposal: &Proposal,
        (size, released): (A, A),
        walk: &Walk<A>,
    ) -> bool {
        let (&Walk { mode, partition, ref cluster, .. }, &App { queue, seat, .. }) =
            (walk, &self.apps[proposal.app]);
        if proposal.is_user_over {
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

    #[inline]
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

    fn reserve(&mut self, id: ContainerId, ask: usize) {
        let container = &self.containers[id];
        let (node, size, app) = (container.node, *self.size_of(container), &mut self.apps[container.app]);
        let (partition, queue, ask) = (self.nodes[node].partition, app.queue, &mut app.asks[ask]);
        ask.reserved_nodes.insert(ask.place_of(node), (node, id));
        ask.renewals = 0;
        let is_first = app.usage[partition].reserved.memory_mb() == 0;
        app.usage[partition].reserved += size;
        self.nodes[node].reservation = Some(id);
        self.nodes[node].reserved_for = (container.app, container.priority);
        self.nodes.sets.file(node, true, false);
        if is_first {
            self.note_reserved(container.app);
        }
        self.change_usage(queue, partition, |usage| usage.reserved += size);
    }

    /// Books a container on its node and to its app, and takes it off what the app asks for.
    fn grant(&mut self, id: ContainerId, ask: usize, nearness: Nearness) {
        let size = *self.containers.size(id);
        let container = &mut self.containers[id];
        let (app_id, node_id) = (container.app, container.node);
        let (app, node) = (&mut self.apps[app_id], &mut self.nodes[node_id]);
        container.state = ContainerState::Granted;
        container.is_master = app.phase == Phase::Waiting;
        self.containers.places[id.index()] = app.containers.len() as u32;
        node.free -= size;
        node.containers.push(id);
        node.most_containers = node.most_containers.max(node.containers.len());
        app.usage[node.partition].used += size;
        app.containers.push(id);
        app.most_containers = app.most_containers.max(app.containers.len());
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
            places.take(node.rack, (nearness == Nearness::Node).then_some(node_id));
        }
        let (partition, size) = (ask.partition, ask.size);
        if ask.count == 0 && app.first_ask().is_none() {
            self.set_asking(app_id, false);
        }
        self.nodes.refile(node_id, &self.rules);
        self.add_pending(app_id, partition, &(size * -1));
    }
}
