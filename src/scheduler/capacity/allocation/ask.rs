//! What an app's asks make of one node: a grant, a reservation, or nothing.
//! Agrees with Hadoop's `RegularContainerAllocator`.

use super::killable::kills_to_fit;
use super::locality::{Declined, check_locality};
use super::walk::Answer;
use crate::cluster::{App, AppId, Ask, ContainerId, NodeId, NodeType, PartitionId, QueueId};
use crate::config::Amounts;
use crate::platform::Switch;
use crate::scheduler::capacity::leaf::Exclusivity;
use crate::scheduler::capacity::limits::Limits;
use crate::scheduler::skipping::NodeMinimum;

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

/// Hadoop's `ResourceCommitRequest`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Proposal {
    pub app: AppId,
    /// The place of the ask among the app's.
    pub ask: usize,
    pub exclusivity: Exclusivity,
    pub node_type: NodeType,
    pub fit: Fit,
    /// Whether its user holds more than the limit.
    pub is_user_over: bool,
}

/// What an offer changes though nobody takes it. A walk meets each ask once, so this can wait for its end.
#[derive(Clone, Copy, Debug)]
pub(super) enum SideEffect {
    /// An app was passed over, since its queue has forgotten this user.
    UserMissed(QueueId, u32),
    /// The ask at this place is nearer to the end of its locality delay.
    Offered(AppId, usize),
    /// The ask at this place is nearer to taking a shared label's nodes.
    OfferedUnlabelled(AppId, usize),
}

/// A node on its way down the queues.
pub(super) struct NodeOffer<A> {
    pub node: NodeId,
    pub proposal: Option<Proposal>,
    /// What another node would need to fare better.
    pub minimum: NodeMinimum<A>,
    /// The most of each resource in the containers that the last leaf tried.
    pub largest_container: A,
    pub side_effects: Vec<SideEffect>,
}

impl<A: Amounts> NodeOffer<A> {
    #[inline]
    pub fn of(node: NodeId) -> Self {
        let (minimum, largest_container) = (NodeMinimum::out_of_reach(), A::default());
        Self { node, proposal: None, minimum, largest_container, side_effects: Vec::new() }
    }

    /// `user_excess` is what the app must give up for its user to be within the limit.
    #[inline]
    pub fn offer_to_app(&mut self, limits: &Limits<A>, id: AppId, headroom: A, user_excess: A) -> Answer<A> {
        let app = &limits.cluster[id];
        if !limits.is_for(app) {
            return Answer::Declines;
        }
        for (index, ask) in limits.asks_of(app) {
            if limits.check_headroom(app, ask, headroom).is_err() {
                return Answer::Blocked(headroom);
            }
            self.largest_container = self.largest_container.zip(A::of(&ask.size), i64::max);
            if ask.partition == PartitionId::UNLABELLED && limits.cluster.topology().has_shared_labels() {
                self.side_effects.push(SideEffect::OfferedUnlabelled(id, index));
                if !limits.has_waited_for_shared_label(ask) {
                    break;
                }
            }
            let fit = self.fit(
                limits,
                app,
                ask,
                limits.excess(ask, headroom, user_excess).map(|(excess, _)| excess),
            );
            let mut node_type = Ok(NodeType::OffSwitch);
            if ask.places.is_some() {
                // Whether it takes a node depends on more than the node's size.
                self.minimum = NodeMinimum::default();
                node_type =
                    check_locality(limits.cluster, limits.tree.config(), ask, self.node, fit.is_some());
                if node_type == Err(Declined::Never) {
                    continue;
                }
                self.side_effects.push(SideEffect::Offered(id, index));
            }
            let (Some(fit), Ok(node_type)) = (fit, node_type) else { break };
            let (exclusivity, is_user_over) =
                (limits.exclusivity, limits.comparator.any_positive(user_excess));
            self.proposal = Some(Proposal { app: id, ask: index, exclusivity, node_type, fit, is_user_over });
            return Answer::Takes;
        }
        Answer::Declines
    }

    /// An ask that is past a limit, or has reserved enough, takes a node only in place of a reservation.
    #[inline(always)]
    pub fn fit(&mut self, limits: &Limits<A>, app: &App, ask: &Ask, excess: Option<A>) -> Option<Fit> {
        let (size, node) = (A::of(&ask.size), limits.cluster.node(self.node));
        let is_large_enough = limits.is_within(size, A::of(&node.size), Switch::NodeSizeByDominantShare);
        let kills = kills_to_fit(limits, app.queue, ask, node);
        if excess.is_none() && limits.may_reserve_more(app, ask) {
            // By dominant share, a node may be large enough though it has less of one resource.
            let is_any_size_tried = A::KINDS > 1 && limits.has(Switch::NodeSizeByDominantShare);
            self.minimum.lower_to(NodeMinimum {
                free: size,
                size: if is_any_size_tried { A::default() } else { size },
            });
            return is_large_enough
                .then(|| kills.map_or(Fit::Reserve, |kills| Fit::Grant { kills, gives_up: None }));
        }
        if !ask.reserved_nodes.is_empty() || !limits.may_swap_reservations {
            self.minimum.free = self.minimum.free.zip(size, i64::min);
        }
        let kills = kills.filter(|_| is_large_enough)?;
        if !limits.may_swap_reservations {
            return Some(Fit::Grant { kills, gives_up: None });
        }
        Some(Fit::Grant {
            kills,
            gives_up: Some(limits.reservation_to_give_up(ask, excess.unwrap_or(size))?),
        })
    }
}
