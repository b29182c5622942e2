//! Puts a waiting app to the rules that allocation uses, and names the one that holds it.

use super::node_sets::Set;
use super::survey::{Bar, Stand, Survey, Vacancy};
use super::{Admission, AppId, Ask, Mode, NodeId, PartitionId, QueueId, Reason, Scheduler, Sharers};
use crate::config::{AppOrdering, ChildOrdering, Resources};

impl Scheduler {
    /// What holds an app, if it wants anything.
    pub fn why(&self, app: AppId) -> Option<Reason> {
        self.why_with(app, &mut Survey::default())
    }

    /// As [`Self::why`], for many apps in a row.
    pub fn why_with(&self, id: AppId, survey: &mut Survey) -> Option<Reason> {
        survey.follow(self.version);
        let app = self.apps.get(id)?;
        let first = app.first_ask()?;
        let held = match app.admission {
            _ if self.tree[app.queue].gone => Err(Reason::QueueRemoved),
            Admission::Held => self.check_parallel(id),
            Admission::Pending => self
                .check_queue_masters(id)
                .and_then(|()| self.check_user_masters(id))
                .and_then(|()| self.check_node_sizes(first)),
            Admission::Active => self.check_ask(id, first, survey).or_else(|reason| {
                let mut others =
                    app.asks.iter().filter(|ask| ask.count > 0 && ask.partition != first.partition);
                if others.any(|ask| self.check_ask(id, ask, survey).is_ok()) { Ok(()) } else { Err(reason) }
            }),
        };
        Some(held.err().unwrap_or(Reason::Heartbeat))
    }

    fn check_ask(&self, id: AppId, ask: &Ask, survey: &mut Survey) -> Result<(), Reason> {
        // A reservation is filled whatever the limits have become.
        if ask.reserved_nodes.iter().any(|&(node, _)| self.rules.fits(&ask.size, &self.nodes[node].free)) {
            return Ok(());
        }
        self.check_node_sizes(ask)?;
        let Err(reason) = self.check_own_nodes(id, ask, survey) else { return Ok(()) };
        if ask.partition != PartitionId::UNLABELLED || !self.topology.has_shared_labels() {
            return Err(reason);
        }
        for partition in self.partitions().filter(|&partition| self.topology.is_shared(partition)) {
            let stand = self.stand(id, partition, Mode::Lent, survey);
            let is_free = matches!(stand.bar, Bar::None | Bar::Reserved);
            if is_free && self.vacancy(self.apps[id].queue, partition, ask, survey) == Vacancy::Open {
                if let Some(&(node, _)) = ask.reserved_nodes.first().filter(|_| stand.bar == Bar::Reserved) {
                    return Err(Reason::Reservation { partition, node, holder: id });
                }
                let (offers, nodes) = (ask.offers_since_unlabelled, self.nodes.live);
                if offers + 1 < nodes {
                    return Err(Reason::SharedLabelDelay { partition, offers, nodes });
                }
                return self.check_turn(ask, partition, stand);
            }
        }
        Err(reason)
    }

    fn check_node_sizes(&self, ask: &Ask) -> Result<(), Reason> {
        let may_borrow = ask.partition == PartitionId::UNLABELLED;
        let serves =
            |partition| partition == ask.partition || may_borrow && self.topology.is_shared(partition);
        let sizes = || self.nodes.shapes.iter().filter(|shape| serves(shape.0)).map(|shape| shape.1);
        if sizes().any(|size| self.rules.fits(&ask.size, &size)) {
            return Ok(());
        }
        Err(Reason::NoNode {
            partition: ask.partition,
            asked: ask.size,
            largest: sizes().max_by_key(Resources::memory_mb),
        })
    }

    /// Whether a node of the partition that it asks for would go to it.
    fn check_own_nodes(&self, id: AppId, ask: &Ask, survey: &mut Survey) -> Result<(), Reason> {
        let (app, partition, asked) = (&self.apps[id], ask.partition, ask.size);
        let sizes = || self.nodes.shapes.iter().filter(|shape| shape.0 == partition).map(|shape| shape.1);
        if !sizes().any(|size| self.rules.fits(&asked, &size)) {
            return Err(Reason::NoNode {
                partition,
                asked,
                largest: sizes().max_by_key(Resources::memory_mb),
            });
        }
        let stand = self.stand(id, partition, Mode::Own, survey);
        let could_give_up = app.usage[partition].reserved * self.rules.continue_looking.into();
        match stand.bar {
            Bar::Unreached => {
                let is_shut_out = |&queue: &QueueId| !self.tree.quota(queue, partition).accessible;
                let queue = self.lineage(app.queue).filter(is_shut_out).last();
                return Err(queue.map_or(Reason::QueueRemoved, |queue| Reason::NoAccess { queue, partition }));
            }
            Bar::Forgotten => return Err(Reason::UserForgotten),
            Bar::User => return Err(self.user_reason(id, ask)),
            Bar::Room => self.check_maximums(id, ask, could_give_up)?,
            Bar::Reserved | Bar::None => {}
        }
        let reserved = |node: NodeId| {
            let holder = self.containers[self.nodes[node].reservation?].app;
            Some(Reason::Reservation { partition, node, holder })
        };
        match self.vacancy(app.queue, partition, ask, survey) {
            Vacancy::Open if stand.bar == Bar::None => self.check_turn(ask, partition, stand),
            Vacancy::Open if stand.bar == Bar::Reserved => {
                ask.reserved_nodes.first().and_then(|&(node, _)| reserved(node)).map_or(Ok(()), Err)
            }
            Vacancy::Open => {
                if let Some(ahead) = stand.blocker {
                    let asked = self.apps[ahead].first_ask().map_or(Resources::NONE, |ask| ask.size);
                    return Err(Reason::Blocked { partition, ahead, asked });
                }
                self.check_maximums(id, ask, Resources::NONE)?;
                // Nodes have room, so it is reservations that use up the partition, if there are any.
                let nodes = self.nodes.sets.iter(Set::Reserved);
                let first = nodes.filter(|&node| self.nodes[node].partition == partition).find_map(reserved);
                Err(first.unwrap_or(Reason::ClusterFull { partition, asked, free: self.free_in(partition) }))
            }
            Vacancy::OnlyReserved(node) => reserved(node).map_or(Ok(()), Err),
            Vacancy::None => Err(self.lack_of_room(id, ask, stand)),
        }
    }

    /// A user limit that is only the queue's maximum is named as that.
    fn user_reason(&self, id: AppId, ask: &Ask) -> Reason {
        let (app, partition) = (&self.apps[id], ask.partition);
        let seat = self.leaves[app.queue.index()].users.seat(app.seat);
        let limit = self.user_limit_now(app.queue, partition, Mode::Own, Sharers::Active);
        let maximum = self.rules.round_down(&self.tree.quota(app.queue, partition).max);
        match self.check_maximums(id, ask, Resources::NONE) {
            Err(reason) if !self.rules.is_below(&self.rules.weighted(limit.limit, seat.weight), &maximum) => {
                reason
            }
            _ => {
                Reason::UserLimit { partition, used: seat.usage[partition].used, weight: seat.weight, limit }
            }
        }
    }

    /// A maximum that is no lower than the parent's is not the one to name.
    fn check_maximums(&self, id: AppId, ask: &Ask, given_up: Resources) -> Result<(), Reason> {
        let (rules, partition) = (&self.rules, ask.partition);
        for queue in self.lineage(self.apps[id].queue) {
            let (used, maximum) = (self.usage(queue, partition).used, self.tree.quota(queue, partition).max);
            let above = self.tree[queue]
                .parent
                .map_or(self.partition_size(partition), |parent| self.tree.quota(parent, partition).max);
            let is_full = || {
                !rules.fits(&(used - given_up + ask.size), &maximum)
                    || !rules.is_below(&(used - given_up), &maximum)
            };
            if !rules.fits(&above, &maximum) && is_full() {
                return Err(Reason::QueueMaximum { queue, partition, used, asked: ask.size, maximum });
            }
        }
        Ok(())
    }

    /// No limit holds it and a node has room: whether it takes that node, and is the first to.
    fn check_turn(&self, ask: &Ask, partition: PartitionId, stand: Stand) -> Result<(), Reason> {
        if let Some(places) = &ask.places {
            let is_open = |node: NodeId| {
                let node = &self.nodes[node];
                let is_free = node.reservation.is_none() && node.has_room::<Resources>(&self.rules);
                is_free && node.partition == partition && self.rules.fits(&ask.size, &node.free)
            };
            if !places
                .nodes
                .iter()
                .any(|place| is_open(place.0) && places.rack(self.nodes[place.0].rack).is_some())
            {
                let in_rack =
                    |node: NodeId| places.rack(self.nodes[node].rack) == Some(true) && is_open(node);
                let strict = places.strict && !self.nodes.sets.iter(Set::Roomy).any(in_rack);
                return Err(Reason::Locality { strict, offers: ask.offers });
            }
        }
        stand.taker.map_or(Ok(()), |ahead| Err(Reason::Ordering { ahead, has_room: true }))
    }

    /// No node has room. If the next that has will go to another by a fixed order, that order is the reason.
    fn lack_of_room(&self, id: AppId, ask: &Ask, stand: Stand) -> Reason {
        let (queue, partition, asked) = (self.apps[id].queue, ask.partition, ask.size);
        let is_fifo = self.tree[queue].config.app_ordering == AppOrdering::Fifo;
        if let Some(ahead) = stand.rival.filter(|_| is_fifo) {
            return Reason::Ordering { ahead, has_room: false };
        }
        let free = self.free_in(partition);
        match self.lineage(queue).find_map(|queue| Some((queue, self.outranked(queue, partition)?))) {
            Some((queue, ahead)) => Reason::QueuePriority { queue, ahead },
            None if self.rules.fits(&asked, &free) => Reason::Fragments { partition, asked, free },
            None => Reason::ClusterFull { partition, asked, free },
        }
    }

    /// A sibling that wants more, and is served first for its higher priority.
    fn outranked(&self, queue: QueueId, partition: PartitionId) -> Option<QueueId> {
        let parent = self.tree[queue].parent?;
        if self.tree[parent].config.child_ordering != ChildOrdering::PriorityUtilization {
            return None;
        }
        let order = self.usage(parent, partition).order.iter().map(|entry| entry.1);
        order.take_while(|&sibling| sibling != queue).find(|&sibling| {
            self.tree[sibling].config.priority > self.tree[queue].config.priority
                && self.usage(sibling, partition).pending.memory_mb() > 0
        })
    }

    /// What no container holds, reserved nodes' room included.
    pub fn free_in(&self, partition: PartitionId) -> Resources {
        let root = self.usage(QueueId::ROOT, partition);
        self.partition_size(partition) - root.used + root.reserved
    }
}
