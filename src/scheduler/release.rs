//! How containers and reservations end, and what their queues get back.

use super::amount::Amount;
use super::fetch::fetch;
use super::{App, AppId, ContainerId, ContainerState, Exit, NodeId, PartitionId, Phase, QueueId, Scheduler};
use crate::config::{Calculator, Resources};

impl Scheduler {
    /// Kills a granted or running container. Its queue gets its room back at once, but its node only when
    /// it reports the container gone. Call [`Self::settle`] after a batch of these.
    pub fn kill(&mut self, id: ContainerId, exit: Exit) {
        let container = &self.containers[id];
        let (state, next_beat_s) = (container.state, self.next_beat_s(container.node));
        let node_has_reported_it = state == ContainerState::Running && container.started_s + 1 < next_beat_s;
        let (app, priority, size, partition) =
            (container.app, container.priority, *self.size_of(container), container.asked_partition);
        self.take_from_app(id, exit);
        if node_has_reported_it {
            // One heartbeat tells the node to kill it, and the next finds it missing.
            self.containers[id].state = ContainerState::Dying;
            self.expect_report(id, next_beat_s + 1);
        } else {
            self.clear_from_node(id);
        }
        if state == ContainerState::Granted {
            let asks = &self.apps[app].asks;
            let count = asks.iter().find(|ask| ask.priority == priority).map_or(0, |ask| ask.count);
            self.set_ask(app, priority, size, partition, count + 1);
        }
    }

    /// Takes a container for another queue or user: now, or under lazy preemption when its room is needed.
    /// Agrees with Hadoop's `markContainerForKillable`.
    pub fn preempt(&mut self, id: ContainerId) {
        let is_lazy = self.config().preemption.lazy;
        match self.containers[id].state {
            ContainerState::Granted | ContainerState::Running if is_lazy => self.mark_killable(id),
            ContainerState::Granted | ContainerState::Running => self.kill(id, Exit::PREEMPTED),
            ContainerState::Reserved if !is_lazy => self.unreserve(id),
            _ => {}
        }
    }

    fn mark_killable(&mut self, id: ContainerId) {
        let size = *self.containers.size(id);
        let container = &mut self.containers[id];
        let (node, queue) = (container.node, self.apps[container.app].queue);
        if !std::mem::replace(&mut container.killable, true) {
            self.nodes[node].killable.push(id);
            self.nodes[node].has_killable = true;
            self.nodes[node].killable_size += size;
            self.nodes.refile(node, &self.rules);
            self.version += 1;
        }
        if self.leaves[queue.index()].counts_killable {
            if !self.containers.killable.contains(&id) {
                self.containers.killable.push(id);
            }
            self.change_usage(queue, self.nodes[node].partition, |usage| usage.killable += size);
        }
    }

    /// Gives back all that a container holds in its app and its queues.
    pub(super) fn take_from_app(&mut self, id: ContainerId, exit: Exit) {
        let container = &self.containers[id];
        let size = *self.size_of(container);
        let (event, place) =
            (container.event(id, &size, Some(exit)), self.containers.places[id.index()] as usize);
        let (has_started, is_killable) = (container.state == ContainerState::Running, container.killable);
        let partition = self.nodes[event.node].partition;
        let app = &mut self.apps[event.app];
        app.containers.swap_remove(place);
        if let Some(&moved) = app.containers.get(place) {
            self.containers.places[moved.index()] = place as u32;
        }
        app.usage[partition].used -= size;
        if has_started {
            self.journal.push(event);
        } else {
            app.granted.retain(|&other| other != id);
        }
        match (event.is_master, app.phase) {
            (_, Phase::Ended) | (false, Phase::Finishing) => {}
            (true, Phase::Finishing) => self.attempts.finished.push(event.app),
            (true, _) => self.attempts.crashed.push(event.app),
            (false, _) if has_started => {
                if app.ended.is_empty() {
                    self.news.push(event.app);
                }
                app.ended.push(event);
            }
            (false, _) => {}
        }
        if event.is_master {
            app.phase = Phase::Ended;
        }
        let queue = app.queue;
        self.add_use(event.app, partition, &(size * -1));
        if is_killable && let Some(index) = self.containers.killable.iter().position(|&other| other == id) {
            self.containers.killable.swap_remove(index);
            self.change_usage(queue, partition, |usage| usage.killable -= size);
        }
    }

    /// Gives a container's room back to its node, and forgets it.
    pub(super) fn clear_from_node(&mut self, id: ContainerId) {
        let container = &self.containers[id];
        let (size, node) = (*self.size_of(container), &mut self.nodes[container.node]);
        // A node holds few, so a pass without branches is quicker than finding it and closing the gap.
        let (held, mut kept) = (&mut node.containers[..], 0);
        for place in 0..held.len() {
            let other = held[place];
            held[kept] = other;
            kept += usize::from(other != id);
        }
        node.containers.truncate(kept);
        node.free += size;
        if container.killable {
            node.killable.retain(|&other| other != id);
            node.has_killable = !node.killable.is_empty();
            node.killable_size -= size;
        }
        self.nodes.refile(container.node, &self.rules);
        self.containers.remove(id);
        self.version += 1;
    }

    /// Gives up a reservation.
    pub fn unreserve(&mut self, id: ContainerId) {
        let container = &self.containers[id];
        let (app, size, partition) =
            (container.app, *self.size_of(container), self.nodes[container.node].partition);
        self.lift_reservation(id);
        self.containers.remove(id);
        self.add_use(app, partition, &(size * -1));
    }

    /// Frees a reserved node. The queues still count the container as used.
    pub(super) fn lift_reservation(&mut self, id: ContainerId) {
        let container = &self.containers[id];
        let (node, size, app) = (container.node, *self.size_of(container), &mut self.apps[container.app]);
        let (partition, queue, index) =
            (self.nodes[node].partition, app.queue, app.ask_index(container.priority));
        let ask = &mut app.asks[index];
        // It is most often the first that is given up, and then the next.
        let place = if ask.reserved_nodes[0].0 == node { 0 } else { ask.place_of(node) };
        ask.reserved_nodes.remove(place);
        ask.renewals = 0;
        if let Some(&(node, id)) = ask.reserved_nodes.first() {
            fetch(&self.nodes[node].partition);
            fetch(&self.containers[id].app);
        }
        app.usage[partition].reserved -= size;
        if app.usage[partition].reserved.memory_mb() == 0 {
            self.note_reserved(container.app);
        }
        self.nodes[node].reservation = None;
        self.nodes.refile(node, &self.rules);
        self.change_usage(queue, partition, |usage| usage.reserved -= size);
    }

    /// Moves a reservation to a node of the same partition that has none.
    pub fn move_reservation(&mut self, id: ContainerId, to: NodeId) {
        let container = &mut self.containers[id];
        let from = std::mem::replace(&mut container.node, to);
        container.has_moved = true;
        let app = &mut self.apps[container.app];
        let index = app.ask_index(container.priority);
        let ask = &mut app.asks[index];
        ask.reserved_nodes.remove(ask.place_of(from));
        ask.reserved_nodes.insert(ask.place_of(to), (to, id));
        self.nodes[to].reserved_for = self.nodes[from].reserved_for;
        for (node, reservation) in [(from, None), (to, Some(id))] {
            self.nodes[node].reservation = reservation;
            self.nodes.refile(node, &self.rules);
        }
        self.version += 1;
    }

    /// Adds `amount`, which may be negative, to what an app's user and queues hold.
    #[inline(always)]
    pub(super) fn add_use(&mut self, id: AppId, partition: PartitionId, amount: &Resources) {
        match self.rules.calculator {
            Calculator::Memory => self.add_use_in::<i64>(id, partition, amount),
            _ => self.add_use_in::<Resources>(id, partition, amount),
        }
    }

    #[inline(never)]
    pub(super) fn add_use_in<A: Amount>(&mut self, id: AppId, partition: PartitionId, amount: &Resources) {
        let queue = self.add_user_use::<A>(id, partition, amount);
        self.add_queue_use::<A>(queue, partition, amount);
    }

    /// Returns the app's leaf.
    #[inline]
    pub(super) fn add_user_use<A: Amount>(
        &mut self,
        id: AppId,
        partition: PartitionId,
        amount: &Resources,
    ) -> QueueId {
        let &App { queue, seat, .. } = &self.apps[id];
        if self.leaves[queue.index()].users.is_miscounted {
            self.seat_user(id);
        }
        let calculator = A::calculator(self.rules.calculator);
        let whole = &self.nodes.partition_sizes[partition.index()];
        self.leaves[queue.index()].users.add_use(seat, partition, *amount, calculator, whole);
        self.outdate_user_limits(queue);
        self.unsort(id, queue);
        queue
    }

    /// Kills killable containers until the parents of a leaf that has grown are within their maximums again.
    /// Agrees with Hadoop's `killContainersToEnforceMaxQueueCapacity`.
    pub(super) fn enforce_maximums(&mut self, leaf: QueueId, partition: PartitionId) {
        let whole = self.partition_size(partition);
        for parent in self.lineage(leaf).skip(1).collect::<Vec<_>>() {
            let maximum = self.tree.quota(parent, partition).max;
            if !self.rules.is_below(&maximum, &self.usage(parent, partition).used) {
                continue;
            }
            let mut victims = self.containers.killable.clone();
            victims.retain(|&id| {
                let container = &self.containers[id];
                self.nodes[container.node].partition == partition
                    && self.lineage(self.apps[container.app].queue).any(|queue| queue == parent)
            });
            victims.sort_by_key(|&id| (self.containers[id].app, self.containers[id].serial));
            for victim in victims {
                if self
                    .rules
                    .calculator
                    .compare(&whole, &self.usage(parent, partition).used, &maximum)
                    .is_gt()
                {
                    self.kill(victim, Exit::PREEMPTED);
                }
            }
        }
    }
}
