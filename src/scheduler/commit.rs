//! The second check of a proposal, and the bookkeeping of a grant or a reservation.

use super::amount::{Amount, Scale};
use super::offer::{Fit, Nearness, Proposal};
use super::{AppId, Container, ContainerId, ContainerState, Exit, Mode, NodeId, Phase, Scheduler, Sharers};
use crate::config::{Calculator, Resources};

impl Scheduler {
    /// Applies a proposal, unless it would pass a limit. Agrees with Hadoop's `CapacityScheduler.tryCommit`.
    pub(super) fn commit(&mut self, proposal: &Proposal) -> bool {
        let &Proposal { app, ask, node, .. } = proposal;
        let (size, partition) = (self.apps[app].asks[ask].size, self.nodes[node].partition);
        let (victims, gives_up) = match proposal.fit {
            Fit::Grant { kills, gives_up } => match self.victims(node, &size, kills) {
                Some(victims) => (victims, gives_up),
                None => return false,
            },
            Fit::Reserve => (Vec::new(), None),
        };
        let is_within_limits = match self.rules.calculator {
            Calculator::Memory => self.is_within_limits::<i64>(proposal, &victims, gives_up),
            _ => self.is_within_limits::<Resources>(proposal, &victims, gives_up),
        };
        if !is_within_limits {
            return false;
        }
        let container = self.create(app, ask, node);
        if proposal.fit == Fit::Reserve {
            self.reserve(container, ask);
        } else {
            self.grant(container, ask, proposal.nearness);
        }
        self.kill_for(app, &victims);
        if let Some(reservation) = gives_up {
            self.unreserve(reservation);
        }
        self.add_use(app, partition, &size);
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
        if let Some(victims) = self.victims(node, &self.apps[app].asks[ask].size, kills) {
            self.lift_reservation(id);
            let container = &mut self.containers[id];
            container.was_reserved = true;
            container.has_ambiguous_queue = self.leaves[container.queue.index()].has_ambiguous_name;
            self.grant(id, ask, nearness);
            self.kill_for(app, &victims);
        }
    }

    /// The first `kills` of a node's killable containers, if none is already dying and they make room.
    #[inline]
    fn victims(&self, node: NodeId, size: &Resources, kills: u32) -> Option<Vec<ContainerId>> {
        let node = &self.nodes[node];
        if kills == 0 {
            return self.rules.fits(size, &node.free).then(Vec::new);
        }
        let mut victims = self.killable_in_order(node);
        victims.truncate(kills as usize);
        victims.iter().all(|&id| self.containers[id].state != ContainerState::Dying).then_some(victims)
    }

    /// Hadoop counts on the room of victims in the app's own queue, but never kills them.
    #[inline]
    fn kill_for(&mut self, app: AppId, victims: &[ContainerId]) {
        for &victim in victims {
            if self.apps[self.containers[victim].app].queue != self.apps[app].queue {
                self.kill(victim, Exit::PREEMPTED);
            }
        }
    }

    /// Agrees with `accept` in Hadoop's `AbstractLeafQueue` and `AbstractCSQueue`.
    #[inline]
    fn is_within_limits<A: Amount>(
        &mut self,
        proposal: &Proposal,
        victims: &[ContainerId],
        gives_up: Option<ContainerId>,
    ) -> bool {
        let (queue, partition) = (self.apps[proposal.app].queue, self.nodes[proposal.node].partition);
        let shared_limit = A::of(self.shared_user_limit(queue, partition, proposal.mode, Sharers::Active));
        let (app, cluster) =
            (&self.apps[proposal.app], Scale::new(self.rules.calculator, &self.rules.cluster));
        let size_of = |&id: &ContainerId| A::of(self.containers.size(id));
        let released =
            victims.iter().map(size_of).fold(gives_up.as_ref().map_or(A::default(), size_of), A::add);
        let seat = self.leaves[queue.index()].users.seat(app.seat);
        let used = A::of(&seat.usage[partition].used);
        if cluster.exceeds(used - released, self.rules.limit_of(seat, shared_limit)) {
            return false;
        }
        let (growth, mut next) = (A::of(&app.asks[proposal.ask].size) - released, Some(queue));
        while let Some(usage) = next.map(|queue| self.usage(queue, partition)) {
            let maximum = match proposal.mode {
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
        ask.reserved_nodes.insert(ask.reserved_nodes.partition_point(|&other| other < node), node);
        ask.renewals = 0;
        app.usage[partition].reserved += size;
        self.nodes[node].reservation = Some(id);
        self.nodes[node].reserved_for = (container.app, container.priority);
        self.nodes.refile(node, &self.rules);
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
        self.add_pending(app_id, partition, size * -1);
    }
}
