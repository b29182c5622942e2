//! The most that one user may hold in a queue.

use serde::{Deserialize, Serialize};

use super::amount::{Amount, Scale};
use super::tree::Quota;
use super::{Admission, AppId, Mode, PartitionId, Phase, QueueId, Rules, Scheduler, Seat, Sharers};
use crate::config::{Calculator, QueueConfig, Resources};

/// What a leaf's users hold in a partition, and how many they are.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    /// The partition's size.
    pub whole: Resources,
    /// The fraction of it that the leaf holds.
    pub ratio: f32,
    /// What the users who are asking for more hold.
    pub used_by_active: Resources,
    /// The number of users who share the queue, each counted by weight.
    pub weight: f32,
}

/// A user limit, before the user's weight, with the terms that it came from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct UserLimit {
    /// The larger of `even_share` and `floor`, at most `ceiling`, rounded up.
    pub limit: Resources,
    /// What the users hold and one container more, divided among them.
    pub even_share: Resources,
    /// `minimum-user-limit-percent` of `capacity`.
    pub floor: Resources,
    /// `user-limit-factor` times the guarantee, or the queue's maximum where there is no factor or guarantee.
    pub ceiling: Resources,
    /// The guarantee, or what the queue holds and one container more if that is larger.
    pub capacity: Resources,
}

/// All that a user limit follows from.
struct Case<'a> {
    rules: &'a Rules,
    config: &'a QueueConfig,
    quota: &'a Quota,
    demand: Demand,
    mode: Mode,
    sharers: Sharers,
}

/// The limit by which a leaf's own partition is handed out under this demand.
pub fn user_limit(rules: &Rules, config: &QueueConfig, quota: &Quota, demand: &Demand) -> UserLimit {
    Case { rules, config, quota, demand: *demand, mode: Mode::Own, sharers: Sharers::Active }.limit()
}

impl Case<'_> {
    fn limit(&self) -> UserLimit {
        match self.rules.calculator {
            Calculator::Memory => self.limit_in::<i64>(),
            _ => self.limit_in::<Resources>(),
        }
    }

    /// Agrees with Hadoop's `UsersManager.computeUserLimit`.
    #[inline(always)]
    fn limit_in<A: Amount>(&self) -> UserLimit {
        let &Self { rules, config, quota, ref demand, mode, sharers } = self;
        let (calculator, step) = (rules.calculator, A::of(&rules.minimum_allocation));
        let scale = Scale::<A>::new(calculator, &demand.whole);
        let guarantee = scale.max(A::of(&quota.min), step);
        let held = scale.whole.times_rounded_up(calculator, demand.ratio, step);
        let capacity = if scale.exceeds(guarantee, held) { guarantee } else { held + step };
        let shared = match sharers {
            Sharers::Active => A::of(&demand.used_by_active) + step,
            Sharers::All => capacity,
        };
        let even_share = shared.divide_up_f32(calculator, demand.weight);
        let floor = capacity.times(config.user_limit_percent.into()).divide_up(calculator, 100);
        let ceiling = match mode {
            Mode::Lent => scale.whole,
            Mode::Own if config.user_limit_factor == -1.0 || quota.min == Resources::NONE => {
                A::of(&quota.max).round_down(calculator, step)
            }
            Mode::Own => guarantee.times(config.user_limit_factor.into()),
        };
        UserLimit {
            limit: scale.min(scale.max(even_share, floor), ceiling).round_up(calculator, step).widen(),
            even_share: even_share.widen(),
            floor: floor.widen(),
            ceiling: ceiling.widen(),
            capacity: capacity.widen(),
        }
    }
}

impl Rules {
    /// A user's part of a limit that is a multiple of the minimum allocation.
    #[inline]
    pub fn weighted(&self, limit: Resources, weight: f32) -> Resources {
        if weight == 1.0 {
            return limit;
        }
        self.calculator.scale_and_round_down(&limit, weight.into(), &self.minimum_allocation)
    }

    /// A seated user's part of such a limit.
    #[inline(always)]
    pub(super) fn limit_of<A: Amount>(&self, seat: &Seat, shared: A) -> A {
        if seat.weight == 1.0 { shared } else { self.weighted_in(shared, seat.weight) }
    }

    #[cold]
    #[inline(never)]
    fn weighted_in<A: Amount>(&self, shared: A, weight: f32) -> A {
        A::of(&self.weighted(shared.widen(), weight))
    }
}

impl Scheduler {
    /// The limit of a user of weight 1 as things stand, with its terms.
    pub fn user_limit_now(
        &self,
        queue: QueueId,
        partition: PartitionId,
        mode: Mode,
        sharers: Sharers,
    ) -> UserLimit {
        self.case(queue, partition, mode, sharers).limit()
    }

    #[inline(always)]
    fn case(&self, queue: QueueId, partition: PartitionId, mode: Mode, sharers: Sharers) -> Case<'_> {
        let users = &self.leaves[queue.index()].users;
        let demand = Demand {
            whole: self.partition_size(partition),
            ratio: users.totals[partition].ratio,
            used_by_active: users.totals[partition].used_by_active,
            weight: if sharers == Sharers::Active { users.active_weight } else { users.all_weight },
        };
        let (config, quota) = (&self.tree[queue].config, self.tree.quota(queue, partition));
        Case { rules: &self.rules, config, quota, demand, mode, sharers }
    }

    /// The limit of a user of weight 1, from Hadoop's cache. Filling that cache has a side effect on the
    /// limit on ApplicationMasters, so this is called wherever Hadoop would.
    #[inline(always)]
    pub fn shared_user_limit(
        &mut self,
        queue: QueueId,
        partition: PartitionId,
        mode: Mode,
        sharers: Sharers,
    ) -> &Resources {
        if self.leaves[queue.index()].users.is_limit_outdated(partition, mode, sharers) {
            self.refill_user_limit(queue, partition, mode, sharers);
        }
        self.leaves[queue.index()].users.cached_limit(partition, mode, sharers)
    }

    /// As [`Self::shared_user_limit`] among the active users, for a walk.
    #[inline(always)]
    pub(super) fn active_user_limit<A: Amount>(
        &mut self,
        queue: QueueId,
        partition: PartitionId,
        mode: Mode,
    ) -> A {
        let users = &self.leaves[queue.index()].users;
        match users.is_limit_outdated(partition, mode, Sharers::Active) {
            true => self.fill_user_limit(queue, partition, mode, Sharers::Active),
            false => A::of(users.cached_limit(partition, mode, Sharers::Active)),
        }
    }

    #[inline(never)]
    fn refill_user_limit(&mut self, queue: QueueId, partition: PartitionId, mode: Mode, sharers: Sharers) {
        self.fill_user_limit::<Resources>(queue, partition, mode, sharers);
    }

    #[inline(always)]
    fn fill_user_limit<A: Amount>(
        &mut self,
        queue: QueueId,
        partition: PartitionId,
        mode: Mode,
        sharers: Sharers,
    ) -> A {
        let limit = match A::calculator(self.rules.calculator) {
            Calculator::Memory => self.case(queue, partition, mode, sharers).limit_in::<i64>().limit,
            _ => self.user_limit_now(queue, partition, mode, sharers).limit,
        };
        self.leaves[queue.index()].users.cache_limit(partition, mode, sharers, limit);
        A::of(&limit)
    }

    #[inline(always)]
    pub(super) fn outdate_user_limits(&mut self, queue: QueueId) {
        let leaf = &mut self.leaves[queue.index()];
        leaf.users.version += 1;
        leaf.lull.end();
        if !std::mem::replace(&mut leaf.is_stale, true) {
            self.stale_leaves.push(queue);
        }
    }

    /// Counts an app as asking for more, or as content. A user without active apps cannot start asking.
    pub(super) fn set_asking(&mut self, id: AppId, is_asking: bool) {
        if self.apps[id].admission == Admission::Active {
            self.set_wanting(id, is_asking);
        }
        let app = &mut self.apps[id];
        let (queue, users) = (app.queue, &mut self.leaves[app.queue.index()].users);
        if app.is_asking == is_asking || is_asking && users.seat(app.seat).active_apps <= 0 {
            return;
        }
        app.is_asking = is_asking;
        if users.count_asking(app.seat, is_asking) {
            if app.phase == Phase::Running && self.beats.are_over() {
                self.leaves[queue.index()].outdated_by = id;
            }
            self.outdate_user_limits(queue);
        }
    }

    /// What an app could still get, as its ApplicationMaster is told. Agrees with Hadoop's
    /// `CapacityHeadroomProvider`.
    pub fn headroom(&self, id: AppId) -> Resources {
        let (app, rules) = (&self.apps[id], &self.rules);
        let leaf = &self.leaves[app.queue.index()];
        let seat = leaf.users.seat(app.seat);
        let in_partition = |&partition: &PartitionId| {
            let shared = self.user_limit_now(app.queue, partition, Mode::Own, Sharers::Active).limit;
            let for_user = rules.weighted(shared, seat.weight) - seat.usage[partition].used;
            let is_labelled = partition != PartitionId::UNLABELLED;
            let limit = if is_labelled {
                self.tree.quota(app.queue, partition).max
            } else {
                self.last_limit(app.queue)
            };
            let for_queue = limit - self.usage(app.queue, partition).used;
            let room = rules.round_down(&for_user.each_min(for_queue).each_max(Resources::NONE));
            let whole = self.partition_size(partition);
            rules.calculator.min(&whole, whole - self.usage(QueueId::ROOT, partition).used, room)
        };
        app.asked_partitions.iter().map(in_partition).sum::<Resources>().each_max(Resources::NONE)
    }

    /// Fills the cache as Hadoop does when it answers an ApplicationMaster with its headroom.
    pub(super) fn answer_master(&mut self, app: AppId) {
        for index in 0..self.apps[app].asked_partitions.len() {
            let (queue, partition) = (self.apps[app].queue, self.apps[app].asked_partitions[index]);
            self.shared_user_limit(queue, partition, Mode::Own, Sharers::Active);
        }
    }

    /// Stands for the heartbeats of all the ApplicationMasters that had nothing to say in this second.
    pub fn answer_idle_masters(&mut self) {
        let has_labels = self.partitions().len() > 1;
        let mut stale = std::mem::take(&mut self.stale_leaves);
        stale.retain(|&queue| {
            // Those that spoke before the limits were outdated do not fill the cache until the next second.
            let first = std::mem::take(&mut self.leaves[queue.index()].outdated_by);
            for index in 0..self.leaves[queue.index()].active.len() {
                let app = self.leaves[queue.index()].active[index];
                if app >= first && self.apps[app].phase == Phase::Running {
                    self.answer_master(app);
                    if !has_labels {
                        break;
                    }
                }
            }
            self.leaves[queue.index()].is_stale = has_labels && first != AppId(0);
            self.leaves[queue.index()].is_stale
        });
        self.stale_leaves = stale;
    }
}
