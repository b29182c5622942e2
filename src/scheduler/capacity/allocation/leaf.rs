//! A leaf's part of an offer: its limit, its users' limits, and then each app in turn. Agrees with Hadoop's
//! `AbstractLeafQueue.assignContainers`.

use super::ask::{NodeOffer, SideEffect};
use super::walk::{Answer, LeafVisitor};
use crate::cluster::{AppId, QueueId};
use crate::config::Amounts;
use crate::scheduler::capacity::leaf::{AppTurn, Exclusivity, LeafQueue};
use crate::scheduler::capacity::limits::{BlockedBy, LeafRoom, Limits, cached_user_limit};
use crate::scheduler::skipping::{NodeMinimum, SkipCache};

pub(super) struct Allocator<'a, A> {
    pub leaves: &'a mut [LeafQueue],
    pub skip: &'a mut SkipCache,
    pub offer: &'a mut NodeOffer<A>,
}

impl<A: Amounts> LeafVisitor<A> for Allocator<'_, A> {
    const ENTERS_FULL_PARENTS: bool = false;

    #[inline]
    fn visit(&mut self, limits: &Limits<A>, queue: QueueId, room: LeafRoom<A>, _: bool) -> Answer<A> {
        let (cluster, leaf) = (limits.cluster, &mut self.leaves[queue.index()]);
        let Ok(first_over) = enter_leaf(limits, leaf, room) else { return Answer::Declines };
        let node = cluster.node(self.offer.node);
        let can_be_cached =
            first_over.is_none() && limits.exclusivity == Exclusivity::Respect && node.killable.is_empty();
        if can_be_cached && let Some(minimum) = self.skip.leaf_declines(cluster, queue, node, room.headroom())
        {
            self.offer.minimum.lower_to(minimum);
            return Answer::Declines;
        }

        let offer = &mut *self.offer;
        let (of_other_leaves, side_effects) = (offer.minimum, offer.side_effects.len());
        (offer.minimum, offer.largest_container) = (NodeMinimum::out_of_reach(), A::default());
        let answer = offer_to_apps(limits, leaf, first_over, offer, |offer, app, user_excess| {
            offer.offer_to_app(limits, app, room.headroom(), user_excess)
        });
        if can_be_cached
            && matches!(answer, Answer::Declines)
            && offer.side_effects.len() == side_effects
            && limits.comparator.fits(offer.largest_container, room.headroom())
        {
            self.skip.note_declined_by_leaf(
                cluster,
                (queue, limits.partition),
                offer.minimum,
                offer.largest_container,
            );
        }
        offer.minimum.lower_to(of_other_leaves);
        answer
    }
}

/// Puts a leaf's apps in order, and finds the first that its limit cuts off. It fails if that leaves none.
#[inline(always)]
pub(super) fn enter_leaf<A: Amounts>(
    limits: &Limits<A>,
    leaf: &mut LeafQueue,
    room: LeafRoom<A>,
) -> Result<Option<AppTurn>, BlockedBy> {
    if !leaf.active.is_sorted() {
        leaf.active.sort(limits.cluster);
    }
    let first_over = limits.first_over_leaf_limit(&leaf.active, room);
    if leaf.active.is_empty() || first_over.is_some() && first_over == leaf.active.turns().next() {
        return Err(BlockedBy::QueueLimit);
    }
    leaf.left_by_parents = Some(limits.comparator.calculator.widen(&room.left));
    Ok(first_over)
}

/// Makes the offer to the apps that ask for it, as far as the leaf's limit allows, each with its user's excess.
pub(super) fn offer_to_apps<A: Amounts>(
    limits: &Limits<A>,
    leaf: &mut LeafQueue,
    first_over: Option<AppTurn>,
    offer: &mut NodeOffer<A>,
    offer_to_app: impl Fn(&mut NodeOffer<A>, AppId, A) -> Answer<A>,
) -> Answer<A> {
    let user_limit = cached_user_limit(limits.cluster, limits.tree, leaf, limits.user_limit_kind());
    for &turn in leaf.active.asking_for(limits.asked) {
        if first_over.is_some_and(|first_over| turn >= first_over) {
            break;
        }
        match limits.check_user(&leaf.users, turn, user_limit) {
            Ok(user_excess) => match offer_to_app(offer, turn.app, user_excess) {
                Answer::Declines => {}
                answer => return answer,
            },
            Err(BlockedBy::ForgottenUser) => {
                offer.side_effects.push(SideEffect::UserMissed(leaf.id, turn.user_index))
            }
            Err(_) => {}
        }
    }
    Answer::Declines
}
