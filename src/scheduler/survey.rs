//! A walk down the queues that offers no node and changes nothing. It notes how far each app would get.

use super::node_sets::Set;
use super::ordering::weigh;
use super::{App, AppId, Ask, Mode, NodeId, PartitionId, Phase, QueueId, Scheduler, Sharers};
use crate::config::Resources;

/// What has been found out about the scheduler as it stands. It is forgotten when the scheduler moves.
#[derive(Debug, Default)]
pub struct Survey {
    version: u64,
    vacancies: Vec<((PartitionId, Resources, bool), Vacancy)>,
    /// For each walk made, and in it for each queue, where its apps begin in `stands`.
    walks: Vec<((PartitionId, Mode), Vec<usize>)>,
    stands: Vec<Stand>,
}

/// Whether any node of a partition has room for a container.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Vacancy {
    Open,
    OnlyReserved(NodeId),
    None,
}

/// What stops an app before a node is looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Bar {
    /// The walk does not come to it.
    #[default]
    Unreached,
    /// Its queue has forgotten its user.
    Forgotten,
    User,
    /// Its queue's headroom.
    Room,
    /// It may only wait for the nodes that it has reserved.
    Reserved,
    None,
}

/// How an app fares in a walk.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stand {
    pub bar: Bar,
    /// An app before it whose container is too large for the headroom, which is then kept for that app.
    pub blocker: Option<AppId>,
    /// The first app before it in its leaf that wants more, and whose user may have more.
    pub rival: Option<AppId>,
    /// The first app before it, in any leaf, that would take a node.
    pub taker: Option<AppId>,
}

struct DryWalk<'a> {
    survey: &'a mut Survey,
    partition: PartitionId,
    asked: PartitionId,
    mode: Mode,
    starts: Vec<usize>,
    taker: Option<AppId>,
    /// An app that is proposed for every node and then refused, so that none after it is served.
    jam: Option<AppId>,
}

/// What a queue's parents leave it.
#[derive(Clone, Copy)]
struct Leeway {
    left: Resources,
    is_shut: bool,
    blocker: Option<AppId>,
}

impl Survey {
    pub(super) fn follow(&mut self, version: u64) {
        if std::mem::replace(&mut self.version, version) != version {
            self.vacancies.clear();
            self.walks.clear();
            self.stands.clear();
        }
    }
}

impl Scheduler {
    /// How an active app fares when a node of `partition` is offered.
    pub(super) fn stand(&self, id: AppId, partition: PartitionId, mode: Mode, survey: &mut Survey) -> Stand {
        let known = survey.walks.iter().position(|walk| walk.0 == (partition, mode));
        let index = known.unwrap_or_else(|| {
            let asked = if mode == Mode::Own { partition } else { PartitionId::UNLABELLED };
            let starts = vec![usize::MAX; self.leaves.len()];
            let mut walk = DryWalk { survey, partition, asked, mode, starts, taker: None, jam: None };
            let leeway = Leeway { left: self.partition_size(asked), is_shut: false, blocker: None };
            self.survey_parent(QueueId::ROOT, leeway, &mut walk);
            walk.survey.walks.push(((partition, mode), walk.starts));
            survey.walks.len() - 1
        });
        let queue = self.apps[id].queue;
        let start = survey.walks[index].1[queue.index()];
        survey.stands.get(start.saturating_add(self.turn_of(id))).copied().unwrap_or_default()
    }

    fn limit_in(&self, queue: QueueId, left: Resources, walk: &DryWalk) -> Resources {
        match walk.mode {
            Mode::Own => self.rules.min(self.tree.quota(queue, walk.partition).max, left),
            Mode::Lent => self.partition_size(walk.partition),
        }
    }

    fn is_at_limit(&self, used: Resources, limit: &Resources, reserved: Resources) -> bool {
        let rules = &self.rules;
        let could_swap = rules.continue_looking && reserved.memory_mb() > 0;
        !(rules.is_below(&used, limit) || could_swap && rules.is_below(&(used - reserved), limit))
    }

    /// Gives the headroom that is kept for a blocked app below it, and that app.
    fn survey_parent(
        &self,
        queue: QueueId,
        mut leeway: Leeway,
        walk: &mut DryWalk,
    ) -> Option<(Resources, AppId)> {
        let usage = self.usage(queue, walk.partition);
        let (used, reserved) =
            (usage.used - usage.killable, self.usage(queue, PartitionId::UNLABELLED).reserved);
        let reserved = Resources::new(reserved.memory_mb(), reserved.vcores());
        leeway.is_shut |= self.is_at_limit(used, &self.limit_in(queue, leeway.left, walk), reserved);
        let mut room = self.rules.min(leeway.left, self.tree.quota(queue, walk.partition).max) - used;
        let mut kept = None;
        for &(_, child) in &usage.order {
            let is_open = walk.mode == Mode::Lent || self.tree.quota(child, walk.partition).accessible;
            if !is_open || self.usage(child, walk.asked).pending.memory_mb() <= 0 {
                continue;
            }
            leeway.left = self.rules.round_down(&(room + self.usage(child, walk.partition).used));
            let blocked = match self.tree[child].config.is_leaf() {
                true => self.survey_leaf(child, leeway, walk),
                false => self.survey_parent(child, leeway, walk),
            };
            if let Some((headroom, app)) = blocked {
                let headroom = self.rules.max(headroom, Resources::NONE);
                room -= headroom;
                kept.get_or_insert((Resources::NONE, app)).0 += headroom;
                leeway.blocker = leeway.blocker.or((headroom != Resources::NONE).then_some(app));
            }
        }
        kept
    }

    fn survey_leaf(
        &self,
        queue: QueueId,
        mut leeway: Leeway,
        walk: &mut DryWalk,
    ) -> Option<(Resources, AppId)> {
        let (rules, active) = (&self.rules, &self.leaves[queue.index()].active);
        let (used, limit) = (self.usage(queue, walk.partition).used, self.limit_in(queue, leeway.left, walk));
        let shared_limit = self.user_limit_now(queue, walk.partition, walk.mode, Sharers::Active).limit;
        let start = walk.survey.stands.len();
        walk.starts[queue.index()] = start;
        walk.survey.stands.resize(start + active.len(), Stand::default());
        let (mut must_check_queue, mut rival, mut kept) = (true, None, None);
        for turn in self.next_turns(queue) {
            let (id, app) = (active[turn], &self.apps[active[turn]]);
            if must_check_queue {
                let reserved = app.usage[PartitionId::UNLABELLED].reserved;
                leeway.is_shut |= self.is_at_limit(used, &limit, reserved);
                must_check_queue = rules.continue_looking && reserved.memory_mb() > 0;
            }
            let is_own_only = app.phase == Phase::Waiting && !self.config().masters_on_shared_labels;
            if app.usage[walk.asked].pending.memory_mb() == 0 || walk.mode == Mode::Lent && is_own_only {
                continue;
            }
            let (blocker, taker) = (leeway.blocker.or(walk.jam), walk.taker);
            let bar =
                match (self.excess_of_user(app, walk.partition, shared_limit), self.next_ask(id, walk.asked))
                {
                    _ if self.leaf(queue).users.would_miss(app.seat) => Bar::Forgotten,
                    (None, _) => Bar::User,
                    (_, None) => Bar::Reserved,
                    _ if leeway.is_shut || walk.jam.is_some() => Bar::Room,
                    (Some(excess), Some(ask)) => {
                        let could_give_up =
                            app.usage[walk.partition].reserved * rules.continue_looking.into();
                        if rules.fits(&ask.size, &(limit - used + could_give_up)) {
                            self.survey_ask(id, ask, (limit - used, excess), walk)
                        } else {
                            (kept, leeway.is_shut, leeway.blocker) =
                                (Some((limit - used, id)), true, Some(id));
                            Bar::Room
                        }
                    }
                };
            walk.survey.stands[start + turn] = Stand { bar, blocker, rival, taker };
            rival = rival.or((bar != Bar::User && bar != Bar::Forgotten).then_some(id));
        }
        kept
    }

    /// An ask that is past its queue's or its user's limit may only trade one of its reservations.
    fn survey_ask(
        &self,
        id: AppId,
        ask: &Ask,
        (headroom, user_excess): (Resources, Resources),
        walk: &mut DryWalk,
    ) -> Bar {
        let (rules, queue) = (&self.rules, self.apps[id].queue);
        let excess = rules.max(ask.size - headroom, user_excess);
        let is_over = rules.continue_looking && rules.calculator.any_positive(&excess);
        if is_over && (ask.reserved_nodes.is_empty() || !rules.fits(&excess, &ask.size)) {
            return if excess == user_excess { Bar::User } else { Bar::Room };
        }
        let trades = is_over || ask.count as usize <= ask.reserved_nodes.len();
        let growth = if trades { Resources::NONE } else { ask.size };
        let would_pass = |queue: QueueId| {
            let usage = self.usage(queue, walk.partition);
            let most = self.limit_in(queue, self.tree.quota(queue, walk.partition).max, walk);
            !rules.fits(&(usage.used - usage.killable + growth), &most)
        };
        let is_refused = self.lineage(queue).any(would_pass);
        let would_reserve = is_refused && !trades;
        if ask.places.is_none()
            && (would_reserve || self.vacancy(queue, walk.partition, ask, walk.survey) == Vacancy::Open)
        {
            if is_refused { &mut walk.jam } else { &mut walk.taker }.get_or_insert(id);
        }
        if is_refused { Bar::Room } else { Bar::None }
    }

    /// What an app must give up for its user to be within the limit; none if its reservations would not do.
    fn excess_of_user(
        &self,
        app: &App,
        partition: PartitionId,
        shared_limit: Resources,
    ) -> Option<Resources> {
        let (rules, seat) = (&self.rules, self.leaves[app.queue.index()].users.seat(app.seat));
        let (used, limit) = (seat.usage[partition].used, rules.weighted(shared_limit, seat.weight));
        if !rules.exceeds(&used, &limit) {
            return Some(Resources::NONE);
        }
        let unreserved =
            seat.usage[PartitionId::UNLABELLED].used - app.usage[PartitionId::UNLABELLED].reserved;
        (rules.continue_looking && !rules.exceeds(&unreserved, &limit)).then(|| used - limit)
    }

    /// The ask to which a node that serves the partition would be offered.
    fn next_ask(&self, id: AppId, partition: PartitionId) -> Option<&Ask> {
        let app = &self.apps[id];
        app.asks.iter().find(|ask| {
            ask.count > 0
                && ask.partition == partition
                && (self.rules.continue_looking || self.wants_more_nodes(app, ask))
        })
    }

    /// The places of a leaf's active apps, in the order that they will have once they are measured again.
    fn next_turns(&self, queue: QueueId) -> impl Iterator<Item = usize> + use<> {
        let (leaf, ordering) = (&self.leaves[queue.index()], self.tree[queue].config.app_ordering);
        let mut keys = Vec::new();
        for (turn, &id) in leaf.active.iter().enumerate().filter(|_| !leaf.unsorted.is_empty()) {
            let app = &self.apps[id];
            let sums = app.usage.iter().fold((0, 0), |(used, pending), usage| {
                (used + usage.used.memory_mb(), pending + usage.pending.memory_mb())
            });
            let magnitude = if app.needs_sorting { weigh(sums, ordering) } else { app.magnitude };
            keys.push(
                u128::from(magnitude.to_bits()) << 64 | u128::from(app.attempt_order) << 32 | turn as u128,
            );
        }
        keys.sort_unstable();
        (0..leaf.active.len()).map(move |turn| keys.get(turn).map_or(turn, |&key| key as u32 as usize))
    }

    /// Looking costs a pass over the nodes. A queue under its guarantee may count on killable containers' room.
    pub(super) fn vacancy(
        &self,
        queue: QueueId,
        partition: PartitionId,
        ask: &Ask,
        survey: &mut Survey,
    ) -> Vacancy {
        let may_kill = !self.containers.killable.is_empty()
            && self
                .rules
                .is_below(&self.usage(queue, partition).used, &self.tree.quota(queue, partition).min);
        let key = (partition, ask.size, may_kill);
        if let Some(known) = survey.vacancies.iter().find(|known| known.0 == key) {
            return known.1;
        }
        let has_room = |&id: &NodeId| {
            let node = &self.nodes[id];
            let fits = match may_kill {
                true => self.rules.fits(&ask.size, &(node.free + node.killable_size)),
                false => self.rules.fits(&ask.size, &node.free),
            };
            fits && node.partition == partition
        };
        let vacancy = match self.nodes.sets.iter(Set::Roomy).find(has_room) {
            Some(_) => Vacancy::Open,
            None => {
                let reserved = self.nodes.sets.iter(Set::Reserved).find(has_room);
                reserved.map_or(Vacancy::None, Vacancy::OnlyReserved)
            }
        };
        survey.vacancies.push((key, vacancy));
        vacancy
    }
}
