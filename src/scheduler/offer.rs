//! What an app's asks make of one node: a grant, a reservation, or nothing.
//! Agrees with Hadoop's `RegularContainerAllocator`.

use std::hint::cold_path;

use super::amount::Scale;
use super::app::Places;
use super::fetch::{fetch, fetch_books};
use super::floors::Floors;
use super::plain::Beat;
use super::walk::{Answer, Walk};
use super::{App, AppId, Ask, ContainerId, Mode, Node, NodeId, PartitionId, Phase, QueueId, Scheduler};
use crate::config::{Resources, java};

/// How near a node is to the places that an ask names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Nearness {
    Node,
    Rack,
    Anywhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fit {
    /// A container fits, once the first `kills` of the node's killable ones are gone and a reservation
    /// elsewhere is given up.
    Grant {
        kills: u32,
        gives_up: Option<ContainerId>,
    },
    Reserve,
}

impl Fit {
    /// A grant if there is room after some number of kills, and else a reservation.
    #[inline(always)]
    fn of(kills: Option<u32>) -> Self {
        kills.map_or(Self::Reserve, |kills| Self::Grant { kills, gives_up: None })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Proposal {
    pub app: AppId,
    /// The place of the ask in the app's.
    pub ask: usize,
    pub nearness: Nearness,
    pub fit: Fit,
    /// Whether its user holds more than the limit.
    pub is_user_over: bool,
}

/// Why an ask lets a node go by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    /// It can never run there, so the app's next ask is tried.
    Barred,
    /// It waits for a better node, and so does the rest of the app.
    Waits,
}

/// What an app's queue and user leave it.
#[derive(Clone, Copy)]
pub(super) struct Room<A> {
    pub headroom: A,
    pub user_excess: A,
}

/// What an offer changes though nobody takes it. A walk meets each ask once, so this can wait for its end.
#[derive(Clone, Copy, Debug)]
pub(super) enum Trace {
    /// The app was passed over, since Hadoop has forgotten its user.
    Missed(AppId),
    /// The ask at this place is nearer to the end of its locality delay.
    Offered(AppId, usize),
    /// The ask at this place is nearer to taking a shared label's nodes.
    OfferedUnlabelled(AppId, usize),
}

impl Scheduler {
    #[inline(always)]
    pub(super) fn offer_to_app<A: Beat>(
        &self,
        (id, app): (AppId, &App),
        room: Room<A>,
        walk: &mut Walk<A>,
    ) -> Answer<A> {
        for (index, ask) in app.asks.iter().enumerate() {
            if ask.count > 0
                && ask.partition == walk.asked()
                && let Some(answer) = self.offer_to_ask((id, index), (app, ask), room, walk)
            {
                return answer;
            }
        }
        Answer::Passes
    }

    /// The app's answer, unless this ask leaves that to the next.
    #[inline(always)]
    fn offer_to_ask<A: Beat>(
        &self,
        (id, index): (AppId, usize),
        (app, ask): (&App, &Ask),
        room: Room<A>,
        walk: &mut Walk<A>,
    ) -> Option<Answer<A>> {
        let (size, looks_on) = (A::of(&ask.size), self.rules.continue_looking);
        if walk.mode() == Mode::Lent && app.phase == Phase::Waiting && !self.config().masters_on_shared_labels
        {
            return Some(Answer::Passes);
        }
        if !looks_on && !self.wants_more_nodes(app, ask) {
            return None;
        }
        let could_give_up =
            || if looks_on { A::of(&app.usage[walk.partition()].reserved) } else { A::default() };
        if !walk.cluster.fits(size, room.headroom)
            && !walk.cluster.fits(size, room.headroom + could_give_up())
        {
            return Some(Answer::Blocked(room.headroom));
        }
        walk.largest = walk.largest.pairwise(size, i64::max);
        if self.topology.has_shared_labels() && ask.partition == PartitionId::UNLABELLED {
            walk.trace(Trace::OfferedUnlabelled(id, index));
            // It takes a shared label's node only once it has been offered as many nodes as there are.
            if walk.mode() == Mode::Lent && ask.offers_since_unlabelled + 1 < self.nodes.live {
                return Some(Answer::Passes);
            }
        }
        let fit = self.fit_within_limits(app, ask, room, walk);
        let mut nearness = Nearness::Anywhere;
        if let Some(places) = &ask.places {
            cold_path();
            walk.floors = Floors::none();
            let outcome = self.try_places(ask, places, walk.node, fit.is_some(), false);
            if outcome == Err(Pass::Barred) {
                return None;
            }
            walk.trace(Trace::Offered(id, index));
            let Ok(found) = outcome else { return Some(Answer::Passes) };
            nearness = found;
        }
        let Some(fit) = fit else { return Some(Answer::Passes) };
        fetch_books(app);
        let is_user_over = walk.cluster.any_positive(room.user_excess);
        walk.proposal = Some(Proposal { app: id, ask: index, nearness, fit, is_user_over });
        Some(Answer::Takes)
    }

    /// What an ask makes of a node that it has reserved. No limit is checked again.
    #[inline(always)]
    pub(super) fn try_reserved<A: Beat>(&self, app: &App, ask: &Ask, id: NodeId) -> Option<(Nearness, Fit)> {
        let node = &self.nodes[id];
        let fit = self.rules.fits_as::<A>(&ask.size, &node.size).then(|| {
            match A::unless_plain(node.has_killable) {
                false => Fit::of(self.rules.fits_as::<A>(&ask.size, &node.free).then_some(0)),
                true => Fit::of(self.kills_to_fit(app.queue, &ask.size, id)),
            }
        })?;
        match &ask.places {
            None => Some((Nearness::Anywhere, fit)),
            Some(places) => Some((self.try_places(ask, places, id, true, true).ok()?, fit)),
        }
    }

    /// Whether an ask has fewer reservations than it wants containers, or has waited long enough to take more.
    #[inline(always)]
    pub(super) fn wants_more_nodes(&self, app: &App, ask: &Ask) -> bool {
        self.would_want_more_nodes(app, ask, ask.renewals)
    }

    #[inline(always)]
    pub(super) fn would_want_more_nodes(&self, app: &App, ask: &Ask, renewals: u64) -> bool {
        ask.count > ask.reserved_nodes.len() as u32 || renewals > 0 && self.has_starved(app, ask, renewals)
    }

    #[inline(never)]
    fn has_starved(&self, app: &App, ask: &Ask, renewals: u64) -> bool {
        let (reserved, calculator) = (ask.reserved_nodes.len() as u32, self.rules.calculator);
        let largest = &self.tree[app.queue].config.maximum_allocation;
        let bulk = calculator.ratio(&ask.size, largest);
        let most_bulk = calculator.ratio(&(*largest - self.rules.minimum_allocation), largest);
        let starvation = renewals as f32 / reserved as f32 * (1.0 - bulk.min(most_bulk));
        starvation as u32 > reserved - ask.count
    }

    /// An ask that is past a limit, or has reserved enough, takes a node only in place of a reservation.
    #[inline(always)]
    fn fit_within_limits<A: Beat>(
        &self,
        app: &App,
        ask: &Ask,
        room: Room<A>,
        walk: &mut Walk<A>,
    ) -> Option<Fit> {
        let (size, cluster) = (A::of(&ask.size), &walk.cluster);
        let is_large_enough = cluster.fits(size, walk.offered.size);
        let kills = match walk.has_killable() {
            false => cluster.fits(size, walk.offered.free).then_some(0),
            true => self.kills_to_fit(app.queue, &ask.size, walk.node),
        };
        let excess = cluster.max(size - room.headroom, room.user_excess);
        let is_over = cluster.any_positive(excess);
        if !self.rules.continue_looking || !is_over && self.wants_more_nodes(app, ask) {
            walk.floors.lower_to(Floors { free: size, size });
            return is_large_enough.then(|| Fit::of(kills));
        }
        if !ask.reserved_nodes.is_empty() {
            walk.floors.free = walk.floors.free.pairwise(size, i64::min);
        }
        let kills = kills.filter(|_| is_large_enough)?;
        let gives_up = self.reservation_of(ask, if is_over { excess } else { size }, cluster)?;
        Some(Fit::Grant { kills, gives_up: Some(gives_up) })
    }

    /// The first of an ask's reservations that holds as much as is `needed`.
    fn reservation_of<A: Beat>(&self, ask: &Ask, needed: A, cluster: &Scale<A>) -> Option<ContainerId> {
        let (node, id) = *ask
            .reserved_nodes
            .iter()
            .find(|held| cluster.fits(needed, A::of(self.containers.size(held.1))))?;
        fetch(&self.nodes[node].partition);
        Some(id)
    }

    /// Takes a node that an ask names at once, and any other only after the locality delay.
    #[inline(never)]
    fn try_places(
        &self,
        ask: &Ask,
        places: &Places,
        node: NodeId,
        fits: bool,
        is_reserved: bool,
    ) -> Result<Nearness, Pass> {
        let (config, nodes) = (self.config(), i64::from(self.nodes.live));
        let (offers, node_delay) = (i64::from(ask.offers) + 1, i64::from(config.node_locality_delay));
        let rack = places.rack(self.nodes[node].rack);
        match rack {
            Some(_) if fits && places.has_node(node) => return Ok(Nearness::Node),
            Some(false) => return Err(Pass::Barred),
            Some(true) if fits && offers > node_delay.min(nodes) => return Ok(Nearness::Rack),
            _ if places.strict => return Err(Pass::Barred),
            _ => {}
        }
        let has_waited = match config.rack_locality_additional_delay {
            _ if is_reserved || places.len() == 0 => true,
            rack_delay @ 0.. => offers > nodes.min(node_delay + i64::from(rack_delay)),
            _ => {
                let spread = (places.len() as f32 / nodes as f32).min(1.0);
                offers as f32 > (ask.count as f32 * spread).min(nodes as f32)
            }
        };
        if fits && has_waited { Ok(Nearness::Anywhere) } else { Err(Pass::Waits) }
    }

    /// How many of a node's killable containers must go for one of `size`. Only a queue under its guarantee
    /// may kill them.
    #[cold]
    fn kills_to_fit(&self, queue: QueueId, size: &Resources, node: NodeId) -> Option<u32> {
        let node = &self.nodes[node];
        match self.rules.calculator.containers_in(&node.free, size) {
            1.. => return Some(0),
            0 if !node.killable.is_empty() => {}
            _ => return None,
        }
        if !self
            .rules
            .is_below(&self.usage(queue, node.partition).used, &self.tree.quota(queue, node.partition).min)
        {
            return None;
        }
        let mut room = node.free;
        let is_enough = |id: &ContainerId| {
            room += *self.containers.size(*id);
            self.rules.fits(size, &room)
        };
        self.killable_in_order(node).iter().position(is_enough).map(|last| last as u32 + 1)
    }

    pub(super) fn killable_in_order(&self, node: &Node) -> Vec<ContainerId> {
        let mut killable = node.killable.clone();
        java::sort_as_hash_map(&mut killable, |&id| self.containers[id].id_hash());
        killable
    }

    pub(super) fn leave_traces(&mut self, traces: &mut Vec<Trace>) {
        for trace in traces.drain(..) {
            match trace {
                Trace::Missed(id) => self.leaves[self.apps[id].queue.index()].users.miss(self.apps[id].seat),
                Trace::Offered(app, index) => self.count_offer(app, index),
                Trace::OfferedUnlabelled(app, index) => {
                    let offers = &mut self.apps[app].asks[index].offers_since_unlabelled;
                    self.version += count_up(offers, self.nodes.all.len());
                }
            }
        }
    }

    /// Counts an offer towards the end of an ask's locality delay.
    pub(super) fn count_offer(&mut self, app: AppId, index: usize) {
        self.version += count_up(&mut self.apps[app].asks[index].offers, self.nodes.all.len());
    }

    #[inline(always)]
    pub(super) fn restart_counts(&mut self, proposal: &Proposal, partition: PartitionId) {
        let &Proposal { app, ask: index, nearness, .. } = proposal;
        if nearness == Nearness::Anywhere && !self.topology.has_shared_labels() {
            return;
        }
        let is_local = nearness == Nearness::Node
            || nearness == Nearness::Rack && self.config().rack_locality_full_reset;
        let ask = &mut self.apps[app].asks[index];
        if is_local {
            self.version += u64::from(std::mem::take(&mut ask.offers) > 0);
        }
        if partition == PartitionId::UNLABELLED {
            self.version += u64::from(std::mem::take(&mut ask.offers_since_unlabelled) > 0);
        }
    }
}

/// Counts one more, and returns 1, unless the count is at `most`: no delay is longer than the number of nodes.
#[inline]
fn count_up(count: &mut u32, most: usize) -> u64 {
    let has_moved = (*count as usize) < most;
    *count += u32::from(has_moved);
    has_moved.into()
}
