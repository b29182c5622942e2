//! The most that one user may hold in a queue.

use super::offer::{BlockedBy, Limits};
use crate::cluster::{Cluster, Comparator, PartitionId, Rules};
use crate::config::{Amounts, MemoryAndVcores, QueueConfig, Resources, with_narrowest_amounts};
use crate::platform::Switch;
use crate::scheduler::capacity::leaf::{
    AppTurn, Exclusivity, LeafQueue, LimitKind, QueueUser, UserSet, Users,
};
use crate::scheduler::capacity::queues::QueueTree;
use crate::scheduler::view::{Quota, UserLimit};

/// What a leaf's users hold in a partition, and how many they are.
#[derive(Clone, Copy, Debug)]
pub struct UserDemand {
    /// The partition's size.
    pub whole: Resources,
    /// The fraction of it that the leaf holds.
    pub ratio: f32,
    /// What the users who are asking for more hold.
    pub used_by_active: Resources,
    /// The number of users who share the queue, each counted by weight.
    pub weight: f32,
}

/// The limit of a user of weight 1. Agrees with Hadoop's `UsersManager.computeUserLimit`.
///
/// Its result is cached until its own leaf or the size of the cluster changes, so it must read nothing else.
#[inline(always)]
fn compute<A: Amounts>(
    rules: &Rules,
    config: &QueueConfig,
    quota: &Quota,
    demand: &UserDemand,
    kind: LimitKind,
) -> UserLimit {
    let (calculator, step) = (rules.calculator, A::of(&rules.minimum_allocation));
    let partition = Comparator::<A>::new(calculator, &demand.whole);
    let guarantee = partition.max(A::of(&quota.guarantee_for_limits()), step);
    let held = calculator.scale_and_round_up(&partition.whole, demand.ratio.into(), &step);
    let capacity = if partition.exceeds(guarantee, held) { guarantee } else { held + step };
    let shared = match kind.users {
        UserSet::Active => A::of(&demand.used_by_active) + step,
        UserSet::All => capacity,
    };
    let mut even_share = calculator.divide_up_f32(&shared, demand.weight);
    if A::KINDS > 2 && rules.has(Switch::EvenShareOmitsCustomResources) {
        even_share = A::of(&MemoryAndVcores::of(&even_share));
    }
    let floor = calculator.divide_up(&capacity.times(config.user_limit_percent.into()), 100);
    let ceiling = match kind.exclusivity {
        Exclusivity::Ignore => partition.whole,
        Exclusivity::Respect if is_held_only_by_maximum(rules, config, quota) => {
            calculator.round_down(&A::of(&quota.max), &step)
        }
        Exclusivity::Respect => guarantee.times(config.user_limit_factor.into()),
    };
    let limit = calculator.round_up(&partition.min(partition.max(even_share, floor), ceiling), &step);
    UserLimit {
        limit: calculator.widen(&limit),
        even_share: calculator.widen(&even_share),
        floor: calculator.widen(&floor),
        ceiling: calculator.widen(&ceiling),
        capacity: calculator.widen(&capacity),
    }
}

/// Whether a leaf's maximum takes the place of `user-limit-factor` times its guarantee.
fn is_held_only_by_maximum(rules: &Rules, config: &QueueConfig, quota: &Quota) -> bool {
    rules.switches.lifts_user_limit(config.user_limit_factor)
        || (quota.min == Resources::NONE && !rules.has(Switch::UserLimitNeedsGuarantee))
}

/// The setting that a user limit follows from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UserLimitSource {
    /// The even share among the users, or `minimum-user-limit-percent`.
    Share,
    QueueMaximum,
    UserLimitFactor,
}

pub fn user_limit_source(
    rules: &Rules,
    config: &QueueConfig,
    quota: &Quota,
    limit: &UserLimit,
) -> UserLimitSource {
    if rules.is_below(&limit.limit, &limit.ceiling) {
        UserLimitSource::Share
    } else if is_held_only_by_maximum(rules, config, quota) {
        UserLimitSource::QueueMaximum
    } else {
        UserLimitSource::UserLimitFactor
    }
}

/// The limit by which a leaf's own partition would be handed out under this demand.
pub fn user_limit(rules: &Rules, config: &QueueConfig, quota: &Quota, demand: &UserDemand) -> UserLimit {
    let kind = LimitKind::active(PartitionId::UNLABELLED);
    with_narrowest_amounts!(rules.calculator, A => compute::<A>(rules, config, quota, demand, kind))
}

/// A leaf's user limit as the next offer would have it. It fills no cache, so explanations may ask for it.
pub fn user_limit_now(cluster: &Cluster, tree: &QueueTree, leaf: &LeafQueue, kind: LimitKind) -> UserLimit {
    let compute = || with_narrowest_amounts!(cluster.rules().calculator, A => compute_for_leaf::<A>(cluster, tree, leaf, kind));
    leaf.users.cached_limit(kind).copied().unwrap_or_else(compute)
}

#[inline(always)]
fn compute_for_leaf<A: Amounts>(
    cluster: &Cluster,
    tree: &QueueTree,
    leaf: &LeafQueue,
    kind: LimitKind,
) -> UserLimit {
    let totals = leaf.users.totals(kind.partition);
    let demand = UserDemand {
        whole: cluster.partition_size(kind.partition),
        ratio: totals.ratio,
        used_by_active: totals.used_by_active,
        weight: leaf.users.weight(kind.users),
    };
    compute::<A>(cluster.rules(), &tree[leaf.id].config, tree.quota(leaf.id, kind.partition), &demand, kind)
}

/// A leaf's user limit from Hadoop's cache. Filling that cache changes later AM limits, so this is called wherever
/// Hadoop would fill it, and nowhere else.
#[inline]
pub fn cached_user_limit<A: Amounts>(
    cluster: &Cluster,
    tree: &QueueTree,
    leaf: &mut LeafQueue,
    kind: LimitKind,
) -> A {
    match leaf.users.cached_limit(kind) {
        Some(limit) => A::of(&limit.limit),
        None => fill_cache(cluster, tree, leaf, kind),
    }
}

#[inline(never)]
fn fill_cache<A: Amounts>(cluster: &Cluster, tree: &QueueTree, leaf: &mut LeafQueue, kind: LimitKind) -> A {
    let limit = compute_for_leaf::<A>(cluster, tree, leaf, kind);
    leaf.users.cache_limit(kind, limit);
    A::of(&limit.limit)
}

/// The limit of a user with this weight.
#[inline]
pub fn weighted<A: Amounts>(rules: &Rules, limit: A, weight: f32) -> A {
    match weight == 1.0 {
        true => limit,
        false => {
            rules.calculator.scale_and_round_down(&limit, weight.into(), &A::of(&rules.minimum_allocation))
        }
    }
}

impl<A: Amounts> Limits<'_, A> {
    /// Whether an app's user may have more, and what the app must first give up in reservations. A user at the
    /// limit is within it, and so may pass it by one container. Agrees with Hadoop's `canAssignToUser`.
    #[inline(always)]
    pub fn check_user(&self, users: &Users, turn: AppTurn, user_limit: A) -> Result<A, BlockedBy> {
        if users.is_forgotten(turn.user_index) {
            return Err(BlockedBy::ForgottenUser);
        }
        let user = &users[turn.user_index];
        let Some(excess) = self.user_excess(user, A::of(&user.usage[self.partition].used), user_limit) else {
            return Ok(A::default());
        };
        // Hadoop reads both from the unlabelled partition, whichever is offered.
        let reserved = A::of(&self.cluster[turn.app].usage(PartitionId::UNLABELLED).reserved);
        let unreserved = A::of(&user.usage[PartitionId::UNLABELLED].used) - reserved;
        let could_swap =
            self.may_swap_reservations && self.user_excess(user, unreserved, user_limit).is_none();
        if could_swap { Ok(excess) } else { Err(BlockedBy::UserLimit) }
    }

    /// How far a user who holds `used` is past the limit, if at all.
    #[inline]
    pub fn user_excess(&self, user: &QueueUser, used: A, user_limit: A) -> Option<A> {
        let limit = weighted(self.cluster.rules(), user_limit, user.weight);
        self.comparator.exceeds(used, limit).then(|| used - limit)
    }
}
