//! What an app's asks make of one node: a grant, a reservation, or nothing.
//! Agrees with Hadoop's `RegularContainerAllocator`.

use super::amount::{Amount, Scale};
use super::app::Places;
use super::walk::{Answer, Walk};
use super::{App, AppId, Ask, ContainerId, Mode, Node, NodeId, PartitionId, Phase, Rules, Scheduler};
use crate::config::{KINDS, Resources, java};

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

#[derive(Clone, Copy, Debug)]
pub(super) struct Proposal {
    pub app: AppId,
    /// The place of the ask in the app's.
    pub ask: usize,
    pub node: NodeId,
    pub mode: Mode,
    pub nearness: Nearness,
    pub fit: Fit,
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

/// The least that a node must have free to be granted from, and in all to be reserved.
#[derive(Clone, Copy, Debug)]
pub(super) struct Floors {
    free: Resources,
    size: Resources,
}

impl Floors {
    pub const OUT_OF_REACH: Self =
        Self { free: Resources([i64::MAX; KINDS]), size: Resources([i64::MAX; KINDS]) };

    #[inline]
    pub fn are_out_of_reach(&self) -> bool {
        self.free.memory_mb() == i64::MAX && self.size.memory_mb() == i64::MAX
    }

    #[inline]
    pub fn rule_out(&self, node: &Node, rules: &Rules) -> bool {
        node.killable.is_empty() && !rules.fits(&self.free, &node.free) && !rules.fits(&self.size, &node.size)
    }
}

/// What an ask may do on any node, given its limits and its reservations.
#[derive(Clone, Copy)]
struct Leave {
    /// Whether it may take a node with room, and the reservation that it must then give up.
    grant: Option<Option<ContainerId>>,
    reserve: bool,
}

impl Leave {
    const FULL: Self = Self { grant: Some(None), reserve: true };
}

impl Scheduler {
    pub(super) fn offer_to_app<A: Amount>(
        &mut self,
        id: AppId,
        room: Room<A>,
        walk: &mut Walk<A>,
    ) -> Answer<A> {
        let looks_on = self.rules.continue_looking;
        let app = &self.apps[id];
        if walk.mode == Mode::Lent && app.phase == Phase::Waiting && !self.config().masters_on_shared_labels {
            return Answer::Passes;
        }
        let could_give_up = if looks_on { A::of(&app.usage[walk.partition].reserved) } else { A::default() };
        for index in 0..app.asks.len() {
            let ask = &self.apps[id].asks[index];
            if ask.count == 0 || ask.partition != walk.asked || !looks_on && !self.wants_more_nodes(id, index)
            {
                continue;
            }
            if !walk.cluster.fits(A::of(&ask.size), room.headroom + could_give_up) {
                return Answer::Blocked(room.headroom);
            }
            if self.waits_for_unlabelled(id, index, walk.mode) {
                return Answer::Passes;
            }
            let (ask, leave) = (&self.apps[id].asks[index], self.leave_of(id, index, room, &walk.cluster));
            let outcome = self.try_node(id, ask, walk.node, leave, false);
            if outcome.is_err() {
                lower_floors::<A>(walk.floors, ask, leave);
            }
            if outcome != Err(Pass::Barred) {
                self.count_offer(id, index);
            }
            match outcome {
                Err(Pass::Barred) => {}
                Err(Pass::Waits) => return Answer::Passes,
                Ok((nearness, fit)) => {
                    self.restart_counts(id, index, nearness, walk.partition);
                    return Answer::Takes(Proposal {
                        app: id,
                        ask: index,
                        node: walk.node,
                        mode: walk.mode,
                        nearness,
                        fit,
                    });
                }
            }
        }
        Answer::Passes
    }

    /// What an ask makes of a node that it has reserved. No limit is checked again.
    #[inline]
    pub(super) fn try_reserved(
        &self,
        app: AppId,
        index: usize,
        node: NodeId,
    ) -> Result<(Nearness, Fit), Pass> {
        self.try_node(app, &self.apps[app].asks[index], node, Leave::FULL, true)
    }

    /// Whether an ask has fewer reservations than it wants containers, or has waited long enough to take more.
    #[inline]
    pub(super) fn wants_more_nodes(&self, app: AppId, index: usize) -> bool {
        let app = &self.apps[app];
        self.would_want_more_nodes(app, index, app.asks[index].renewals)
    }

    #[inline]
    pub(super) fn would_want_more_nodes(&self, app: &App, index: usize, renewals: u64) -> bool {
        let (ask, calculator) = (&app.asks[index], self.rules.calculator);
        let reserved = ask.reserved_nodes.len() as u32;
        if ask.count > reserved {
            return true;
        }
        let largest = &self.tree[app.queue].config.maximum_allocation;
        let bulk = calculator.ratio(&ask.size, largest);
        let most_bulk = calculator.ratio(&(*largest - self.rules.minimum_allocation), largest);
        let starvation = renewals as f32 / reserved as f32 * (1.0 - bulk.min(most_bulk));
        starvation as u32 > reserved - ask.count
    }

    #[inline]
    fn leave_of<A: Amount>(&self, app: AppId, index: usize, room: Room<A>, cluster: &Scale<A>) -> Leave {
        let (ask, rules) = (&self.apps[app].asks[index], &self.rules);
        if !rules.continue_looking {
            return Leave::FULL;
        }
        let excess = cluster.max(A::of(&ask.size) - room.headroom, room.user_excess);
        let is_over = cluster.any_positive(excess);
        if !is_over && self.wants_more_nodes(app, index) {
            return Leave::FULL;
        }
        let needed = if is_over { excess } else { A::of(&ask.size) };
        let mut reservations = ask.reserved_nodes.iter().filter_map(|&node| self.nodes[node].reservation);
        Leave {
            grant: reservations.find(|&id| cluster.fits(needed, A::of(&self.containers[id].size))).map(Some),
            reserve: false,
        }
    }

    #[inline]
    fn try_node(
        &self,
        app: AppId,
        ask: &Ask,
        node: NodeId,
        leave: Leave,
        is_reserved: bool,
    ) -> Result<(Nearness, Fit), Pass> {
        let fit = self.fit(app, ask, &self.nodes[node], leave);
        match &ask.places {
            None => fit.map(|fit| (Nearness::Anywhere, fit)).ok_or(Pass::Waits),
            Some(places) => self.try_places(ask, places, node, fit, is_reserved),
        }
    }

    /// Takes a node that an ask names at once, and any other only after the locality delay.
    fn try_places(
        &self,
        ask: &Ask,
        places: &Places,
        node: NodeId,
        fit: Option<Fit>,
        is_reserved: bool,
    ) -> Result<(Nearness, Fit), Pass> {
        let (config, nodes) = (self.config(), i64::from(self.nodes.live));
        let (offers, node_delay) = (i64::from(ask.offers) + 1, i64::from(config.node_locality_delay));
        let rack = places.rack(self.nodes[node].rack);
        match (fit, rack) {
            (Some(fit), Some(_)) if places.has_node(node) => return Ok((Nearness::Node, fit)),
            (_, Some(false)) => return Err(Pass::Barred),
            (Some(fit), Some(true)) if offers > node_delay.min(nodes) => return Ok((Nearness::Rack, fit)),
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
        fit.filter(|_| has_waited).map(|fit| (Nearness::Anywhere, fit)).ok_or(Pass::Waits)
    }

    #[inline]
    fn fit(&self, app: AppId, ask: &Ask, node: &Node, leave: Leave) -> Option<Fit> {
        if !self.rules.fits(&ask.size, &node.size) {
            return None;
        }
        let kills = match node.killable.is_empty() {
            true => self.rules.fits(&ask.size, &node.free).then_some(0),
            false => self.kills_to_fit(app, &ask.size, node),
        };
        match kills {
            Some(kills) => leave.grant.map(|gives_up| Fit::Grant { kills, gives_up }),
            None => leave.reserve.then_some(Fit::Reserve),
        }
    }

    /// How many of a node's killable containers must go for one of `size`. Only a queue under its guarantee
    /// may kill them.
    fn kills_to_fit(&self, app: AppId, size: &Resources, node: &Node) -> Option<u32> {
        match self.rules.calculator.containers_in(&node.free, size) {
            1.. => return Some(0),
            0 if !node.killable.is_empty() => {}
            _ => return None,
        }
        let queue = self.apps[app].queue;
        if !self
            .rules
            .is_below(&self.usage(queue, node.partition).used, &self.tree.quota(queue, node.partition).min)
        {
            return None;
        }
        let mut room = node.free;
        let is_enough = |id: &ContainerId| {
            room += self.containers[*id].size;
            self.rules.fits(size, &room)
        };
        self.killable_in_order(node).iter().position(is_enough).map(|last| last as u32 + 1)
    }

    pub(super) fn killable_in_order(&self, node: &Node) -> Vec<ContainerId> {
        let mut killable = node.killable.clone();
        java::sort_as_hash_map(&mut killable, |&id| self.containers[id].id_hash());
        killable
    }

    /// Counts an offer to an ask without a label. It takes a shared label's node only once it has been offered
    /// as many nodes as the cluster has.
    #[inline]
    fn waits_for_unlabelled(&mut self, app: AppId, index: usize, mode: Mode) -> bool {
        let ask = &mut self.apps[app].asks[index];
        if ask.partition != PartitionId::UNLABELLED || !self.topology.has_shared_labels() {
            return false;
        }
        self.version += count_up(&mut ask.offers_since_unlabelled, self.nodes.all.len());
        mode == Mode::Lent && ask.offers_since_unlabelled < self.nodes.live
    }

    /// Counts an offer towards the end of an ask's locality delay.
    #[inline]
    pub(super) fn count_offer(&mut self, app: AppId, index: usize) {
        let ask = &mut self.apps[app].asks[index];
        if ask.places.is_some() {
            self.version += count_up(&mut ask.offers, self.nodes.all.len());
        }
    }

    #[inline]
    fn restart_counts(&mut self, app: AppId, index: usize, nearness: Nearness, partition: PartitionId) {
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

#[inline]
fn lower_floors<A: Amount>(floors: &mut Option<Floors>, ask: &Ask, leave: Leave) {
    let Some(known) = floors.as_mut().filter(|_| ask.places.is_none()) else { return *floors = None };
    if leave.grant.is_some() {
        A::of(&known.free).pairwise(A::of(&ask.size), i64::min).store(&mut known.free);
    }
    if leave.reserve {
        A::of(&known.size).pairwise(A::of(&ask.size), i64::min).store(&mut known.size);
    }
}
