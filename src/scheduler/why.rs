//! Puts a waiting app to the rules that allocation uses, and names the first that holds it.

use super::{Admission, AppId, Ask, Mode, NodeId, PartitionId, QueueId, Reason, Scheduler, Sharers};
use crate::config::Resources;

/// Where containers of a size would fit. Looking costs a pass over the nodes, so answers are kept while the
/// scheduler stands still.
#[derive(Debug, Default)]
pub struct Survey {
    version: u64,
    rooms: Vec<(PartitionId, Resources, Vacancy)>,
}

#[derive(Clone, Copy, Debug)]
enum Vacancy {
    Open,
    OnlyReserved(NodeId),
    None,
}

impl Scheduler {
    /// What holds an app, if it wants anything.
    pub fn why(&self, app: AppId) -> Option<Reason> {
        self.why_with(app, &mut Survey::default())
    }

    /// As [`Self::why`], for many apps in a row.
    pub fn why_with(&self, id: AppId, survey: &mut Survey) -> Option<Reason> {
        let app = self.apps.get(id)?;
        let ask = app.first_ask()?;
        let held = match app.admission {
            Admission::Held => self.check_parallel(id),
            Admission::Pending => self.check_queue_masters(id).and_then(|()| self.check_user_masters(id)),
            Admission::Active => self
                .check_node_sizes(ask)
                .and_then(|()| self.check_user_limit(id, ask.partition))
                .and_then(|()| self.check_maximums(id, ask))
                .and_then(|()| self.check_room(id, ask, survey)),
        };
        Some(held.err().unwrap_or(Reason::Heartbeat))
    }

    /// Whether a node in this partition could take the ask.
    fn serves(&self, partition: PartitionId, ask: &Ask) -> bool {
        partition == ask.partition
            || ask.partition == PartitionId::UNLABELLED && self.topology.is_shared(partition)
    }

    fn check_node_sizes(&self, ask: &Ask) -> Result<(), Reason> {
        let sizes =
            || self.nodes.shapes.iter().filter(|shape| self.serves(shape.0, ask)).map(|shape| shape.1);
        if sizes().any(|size| self.rules.fits(&ask.size, &size)) {
            return Ok(());
        }
        Err(Reason::NoNode {
            partition: ask.partition,
            asked: ask.size,
            largest: sizes().max_by_key(Resources::memory_mb),
        })
    }

    fn check_user_limit(&self, id: AppId, partition: PartitionId) -> Result<(), Reason> {
        let app = &self.apps[id];
        let seat = self.leaves[app.queue.index()].users.seat(app.seat);
        let limit = self.user_limit_now(app.queue, partition, Mode::Own, Sharers::Active);
        let used = seat.usage[partition].used;
        let unreserved = used - app.usage[partition].reserved;
        if !self.rules.exceeds(&unreserved, &self.rules.weighted(limit.limit, seat.weight)) {
            return Ok(());
        }
        Err(Reason::UserLimit { partition, used, weight: seat.weight, limit })
    }

    /// A maximum that is no lower than the parent's is not the one to name.
    fn check_maximums(&self, id: AppId, ask: &Ask) -> Result<(), Reason> {
        let (app, partition) = (&self.apps[id], ask.partition);
        for queue in self.lineage(app.queue) {
            let Some(parent) = self.tree[queue].parent else { break };
            let (used, maximum) = (self.usage(queue, partition).used, self.tree.quota(queue, partition).max);
            let is_own = !self.rules.fits(&self.tree.quota(parent, partition).max, &maximum);
            if is_own && !self.rules.fits(&(used - app.usage[partition].reserved + ask.size), &maximum) {
                return Err(Reason::QueueMaximum { queue, partition, used, asked: ask.size, maximum });
            }
        }
        Ok(())
    }

    fn check_room(&self, id: AppId, ask: &Ask, survey: &mut Survey) -> Result<(), Reason> {
        let (partition, asked) = (ask.partition, ask.size);
        let vacancy = self.vacancy(ask, survey);
        if let (Vacancy::Open, Some(places)) = (vacancy, &ask.places) {
            return Err(Reason::Locality { strict: places.strict, offers: ask.offers });
        }
        let wanting = &self.leaves[self.apps[id].queue.index()].wanting;
        let ahead = &wanting[..self.turn_in(wanting, id)];
        let wants_more = |&&app: &&AppId| {
            self.apps[app].usage[partition].pending.memory_mb() > 0
                && self.check_user_limit(app, partition).is_ok()
        };
        if let Some(&ahead) = ahead.iter().find(wants_more) {
            return Err(Reason::Ordering { ahead });
        }
        let root = self.usage(QueueId::ROOT, partition);
        let free = self.partition_size(partition) - root.used + root.reserved;
        match vacancy {
            Vacancy::Open => Ok(()),
            Vacancy::OnlyReserved(node) => {
                match self.nodes[node].reservation.map(|id| self.containers[id].app) {
                    Some(holder) if holder != id => Err(Reason::Reservation { partition, node, holder }),
                    _ => Ok(()),
                }
            }
            Vacancy::None if self.rules.fits(&asked, &free) => {
                Err(Reason::Fragments { partition, asked, free })
            }
            Vacancy::None => Err(Reason::ClusterFull { partition, asked, free }),
        }
    }

    fn vacancy(&self, ask: &Ask, survey: &mut Survey) -> Vacancy {
        if std::mem::replace(&mut survey.version, self.version) != self.version {
            survey.rooms.clear();
        }
        if let Some(known) = survey.rooms.iter().find(|known| (known.0, known.1) == (ask.partition, ask.size))
        {
            return known.2;
        }
        let has_room = |&index: &usize| {
            let node = &self.nodes.all[index];
            self.rules.fits(&ask.size, &node.free) && self.serves(node.partition, ask)
        };
        let vacancy = match self.nodes.roomy.iter().find(has_room) {
            Some(_) => Vacancy::Open,
            None => self
                .nodes
                .reserved
                .iter()
                .find(has_room)
                .map_or(Vacancy::None, |node| Vacancy::OnlyReserved(NodeId(node as u32))),
        };
        survey.rooms.push((ask.partition, ask.size, vacancy));
        vacancy
    }
}
