//! What preemption reads of queues, apps and nodes.

use std::collections::BinaryHeap;

use super::amount::Amount;
use super::{
    Admission, AppId, ContainerId, ContainerName, ContainerState, Mode, NodeId, PartitionId, Phase, QueueId,
    Scheduler, Sharers, UserId,
};
use crate::config::{Calculator, Resources};
use crate::scenario::Seconds;

/// A container or a reservation, as it stood when it was read.
#[derive(Clone, Copy, Debug)]
pub struct Holding {
    pub id: ContainerId,
    pub name: ContainerName,
    pub queue: QueueId,
    pub node: NodeId,
    /// Its node's partition, and the one that it was asked for in.
    pub partition: PartitionId,
    pub asked_for: PartitionId,
    pub size: Resources,
    pub is_master: bool,
    pub is_killable: bool,
    pub has_ambiguous_queue: bool,
    /// Whether Hadoop has only its record of the reservation that this was, whose kill leaves it running.
    pub is_outdated: bool,
    /// When it was granted, or if it has not been, reserved.
    pub created_s: Seconds,
    /// For a reservation, its place in the order in which they were made; else 0.
    pub turn: u32,
}

/// An app in one partition.
#[derive(Clone, Copy, Debug, Default)]
pub struct Claim {
    pub user: UserId,
    pub priority: i32,
    pub attempt: u32,
    /// Whether it may be given containers.
    pub is_active: bool,
    /// Without reservations.
    pub used: Resources,
    pub pending: Resources,
    /// Its ApplicationMaster, from when the app may start, and from when it has been granted.
    pub master_admitted: Resources,
    pub master_granted: Resources,
}

impl Scheduler {
    /// What a leaf's active apps ask for, as far as user limits allow; and that less their reservations.
    /// Agrees with Hadoop's `getTotalPendingResourcesConsideringUserLimit`. `room` is working memory.
    pub fn pending_within_user_limits(
        &mut self,
        queue: QueueId,
        partition: PartitionId,
        room: &mut Vec<[Resources; 2]>,
    ) -> [Resources; 2] {
        match self.rules.calculator {
            Calculator::Memory => self.pending_within_user_limits_in::<i64>(queue, partition, room),
            _ => self.pending_within_user_limits_in::<Resources>(queue, partition, room),
        }
    }

    #[inline(always)]
    fn pending_within_user_limits_in<A: Amount>(
        &mut self,
        queue: QueueId,
        partition: PartitionId,
        room: &mut Vec<[Resources; 2]>,
    ) -> [Resources; 2] {
        let mut counted = [Resources::NONE; 2];
        if self.leaf(queue).active.is_empty() {
            return counted;
        }
        if self.leaf(queue).users.is_miscounted {
            self.leaf(queue).active.clone().into_iter().for_each(|app| self.seat_user(app));
        }
        let limit = *self.shared_user_limit(queue, partition, Mode::Own, Sharers::Active);
        if self.usage(queue, partition).pending == Resources::NONE {
            return counted;
        }
        let leaf = self.leaf(queue);
        room.resize(room.len().max(leaf.users.seats.len()), counted);
        for &place in leaf.users.present() {
            let seat = leaf.users.seat(place);
            let left = self.rules.weighted(limit, seat.weight) - seat.usage[partition].used;
            room[place as usize] = [A::size(&left).each_max(Resources::NONE); 2];
        }
        for app in leaf.active.iter().map(|&app| &self.apps[app]) {
            let usage = &app.usage[partition];
            if usage.pending.memory_mb() == 0 {
                continue;
            }
            for (way, asked) in [usage.pending, usage.pending - usage.reserved].into_iter().enumerate() {
                let left = &mut room[app.seat as usize][way];
                let part = A::size(&asked).each_max(Resources::NONE).each_min(A::size(left));
                counted[way] += part;
                *left -= part;
            }
        }
        counted
    }

    /// What the user of an app holds in its leaf, and may hold if all the leaf's users ask for more.
    pub fn used_and_limit_among_all(&mut self, app: AppId, partition: PartitionId) -> (Resources, Resources) {
        let (queue, seat) = (self.apps[app].queue, self.apps[app].seat);
        self.seat_user(app);
        let limit = *self.shared_user_limit(queue, partition, Mode::Own, Sharers::All);
        let seat = self.leaf(queue).users.seat(seat);
        (seat.usage[partition].used, self.rules.weighted(limit, seat.weight))
    }

    /// A leaf's pending apps and then its active ones, but not those that `max-parallel-apps` holds back.
    pub fn runnable_apps(&self, queue: QueueId) -> impl Iterator<Item = AppId> {
        let leaf = self.leaf(queue);
        leaf.pending.iter().map(|&(_, app)| app).chain(leaf.active.iter().copied())
    }

    pub fn claim(&self, app: AppId, partition: PartitionId) -> Claim {
        let app = &self.apps[app];
        let master_if = |holds: bool| match holds && app.master_partition == partition {
            true => app.master_size,
            false => Resources::NONE,
        };
        Claim {
            user: app.user,
            priority: app.priority,
            attempt: app.attempt,
            is_active: app.admission == Admission::Active,
            used: app.usage[partition].used,
            pending: app.usage[partition].pending,
            master_admitted: master_if(app.admission == Admission::Active),
            master_granted: master_if(app.phase != Phase::Waiting),
        }
    }

    fn holding(&self, id: ContainerId) -> Holding {
        let container = &self.containers[id];
        Holding {
            id,
            name: container.name(),
            queue: container.queue,
            node: container.node,
            partition: self.nodes[container.node].partition,
            asked_for: container.asked_partition,
            size: *self.size_of(container),
            is_master: container.is_master,
            is_killable: container.killable,
            has_ambiguous_queue: container.has_ambiguous_queue,
            is_outdated: false,
            created_s: container.created_s.max(container.started_s),
            turn: if container.state == ContainerState::Reserved { container.stamp } else { 0 },
        }
    }

    /// Whether a container that was read earlier still counts as its app's.
    pub fn is_still_held(&self, holding: &Holding) -> bool {
        let container = &self.containers[holding.id];
        container.name() == holding.name
            && !matches!(container.state, ContainerState::Dying | ContainerState::Gone)
    }

    /// An app's containers from its last request priority to its first, and within each the newest first.
    /// It leaves out those that their queue counts as killable.
    pub fn newest_first(&self, app: AppId) -> impl Iterator<Item = Holding> {
        let counts_killable = self.leaf(self.apps[app].queue).counts_killable;
        let containers = self.held_by_app(app).map(|id| (id, &self.containers[id]));
        let mut ranks = Vec::with_capacity(self.apps[app].containers.len());
        for (id, container) in containers.filter(|(_, container)| !(container.killable && counts_killable)) {
            ranks.push((i64::from(container.priority) << 32 | i64::from(container.serial), id));
        }
        // The newest come last, so in reverse they are nearly a heap already.
        ranks.reverse();
        let mut heap = BinaryHeap::from(ranks);
        std::iter::from_fn(move || heap.pop().map(|(_, id)| self.holding(id)))
    }

    pub fn reservations_of(&self, app: AppId) -> impl Iterator<Item = Holding> {
        let reserved = self.apps[app].asks.iter().flat_map(|ask| &ask.reserved_nodes);
        reserved.map(|&(_, id)| self.holding(id))
    }

    /// What a leaf holds in a labelled partition for requests without a label, newest app and container first.
    pub fn guests(&self, queue: QueueId, partition: PartitionId) -> impl Iterator<Item = Holding> {
        let mut heap = BinaryHeap::new();
        for &app in &self.leaf(queue).active {
            let containers = self.held_by_app(app).map(|id| self.holding(id));
            let guests = containers
                .chain(self.reservations_of(app))
                .filter(|held| held.partition == partition && held.asked_for == PartitionId::UNLABELLED);
            heap.extend(guests.map(|held| (app, held.name.serial, held.id)));
        }
        let guest = |id| Holding { is_outdated: self.containers[id].was_reserved, ..self.holding(id) };
        std::iter::from_fn(move || heap.pop().map(|(_, _, id)| guest(id)))
    }

    /// With those that have been killed, until the node reports them gone.
    pub fn containers_on(&self, node: NodeId) -> impl Iterator<Item = Holding> {
        self.held_by_node(node).map(|id| self.holding(id))
    }

    pub fn reservation_on(&self, node: NodeId) -> Option<Holding> {
        self.nodes[node].reservation.map(|id| self.holding(id))
    }

    /// Whether any node of its partition would do for a reservation, and it has not been moved before.
    pub fn can_move(&self, reservation: &Holding) -> bool {
        let container = &self.containers[reservation.id];
        let app = &self.apps[container.app];
        let places = &app.asks[app.ask_index(container.priority)].places;
        reservation.asked_for == reservation.partition
            && !container.has_moved
            && places.as_ref().is_none_or(|places| !places.strict)
    }
}
