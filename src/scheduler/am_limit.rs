//! The most that ApplicationMasters may hold in a queue, and so which apps may start.

use serde::{Deserialize, Serialize};

use super::tree::Quota;
use super::{Admission, AppId, PartitionId, QueueId, Reason, Rules, Scheduler};
use crate::config::{QueueConfig, Resources};

/// A queue's limit on ApplicationMasters: `share` of `base`, rounded up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MasterLimit {
    pub limit: Resources,
    /// The guarantee, or what other queues left this one when it last served an app if that is more.
    pub base: Resources,
    /// `maximum-am-resource-percent`.
    pub share: f32,
}

/// One user's limit on ApplicationMasters: the guarantee times the queue's AM share, `user_share` and
/// `user-limit-factor`, rounded up, and at most the queue's limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UserMasterLimit {
    pub limit: Resources,
    pub guarantee: Resources,
    /// An even part for each of `users`, or `minimum-user-limit-percent` if that is more, times the weight.
    pub user_share: f32,
    pub users: u32,
}

/// A leaf's ApplicationMasters in one partition, with the limits that pending apps were last held to.
#[derive(Clone, Debug, Default)]
pub struct MasterUsage {
    pub used: Resources,
    pub limit: MasterLimit,
    /// Hadoop works this out for the first app that gets this far, and holds every user to it.
    pub user_limit: Option<UserMasterLimit>,
}

/// Agrees with Hadoop's `AbstractLeafQueue.calculateAndGetAMResourceLimitPerPartition`.
pub fn master_limit(rules: &Rules, quota: &Quota, left_by_others: Resources) -> MasterLimit {
    let base = if rules.fits(&quota.min, &left_by_others) { left_by_others } else { quota.min };
    MasterLimit { limit: rules.scale_up(&base, quota.am_share), base, share: quota.am_share }
}

/// Agrees with Hadoop's `AbstractLeafQueue.getUserAMResourceLimitPerPartition`.
pub fn user_master_limit(
    rules: &Rules,
    config: &QueueConfig,
    quota: &Quota,
    queue_limit: Resources,
    users: u32,
    weight: f32,
) -> UserMasterLimit {
    let even_share = (config.user_limit_percent / 100.0).max(1.0 / users.max(1) as f32);
    let user_share = (even_share * weight).min(1.0);
    let factor = config.user_limit_factor;
    let share = if factor == -1.0 { quota.am_share } else { quota.am_share * user_share * factor };
    let limit = rules.min(rules.scale_up(&quota.min, share), queue_limit);
    UserMasterLimit { limit, guarantee: quota.min, user_share, users }
}

impl Scheduler {
    /// Lets in every pending app that fits the limits. Agrees with Hadoop's `activateApplications`.
    pub(super) fn activate_apps(&mut self, queue: QueueId) {
        if self.leaves[queue.index()].pending.is_empty() {
            return;
        }
        for partition in self.partitions() {
            let left =
                if partition == PartitionId::UNLABELLED { self.last_limit(queue) } else { Resources::NONE };
            let leaf = &mut self.leaves[queue.index()];
            leaf.masters[partition].limit =
                master_limit(&self.rules, self.tree.quota(queue, partition), left);
            leaf.masters[partition].user_limit = None;
        }
        let mut pending = std::mem::take(&mut self.leaves[queue.index()].pending);
        let mut index = 0;
        while index < pending.len() {
            if index.is_power_of_two() && self.has_no_room_for_masters(queue) {
                break;
            }
            if self.try_to_activate(pending[index].1) {
                pending.remove(index);
            } else {
                index += 1;
            }
        }
        self.leaves[queue.index()].pending = pending;
    }

    /// Whether not even the smallest ApplicationMaster fits, so that a long backlog need not be read.
    fn has_no_room_for_masters(&self, queue: QueueId) -> bool {
        let leaf = &self.leaves[queue.index()];
        if self.counts_apps() {
            return self.check_app_count(queue, None).is_err();
        }
        let smallest_mb = leaf.smallest_master_mb.unwrap_or(0);
        let has_no_room =
            |used: &Resources, limit: &Resources| used.memory_mb() + smallest_mb > limit.memory_mb();
        let is_full = |partition| {
            let masters = &leaf.masters[partition];
            let seats = leaf.users.present().iter().map(|&seat| leaf.users.seat(seat));
            let holds_all_users = |user: UserMasterLimit| {
                seats.into_iter().all(|seat| has_no_room(&seat.usage[partition].masters, &user.limit))
            };
            !self.is_first_master(queue, partition)
                && (has_no_room(&masters.used, &masters.limit.limit)
                    || masters.user_limit.is_some_and(holds_all_users))
        };
        self.partitions().all(is_full)
    }

    fn try_to_activate(&mut self, id: AppId) -> bool {
        if self.check_queue_masters(id).is_err() {
            return false;
        }
        let app = &self.apps[id];
        let (queue, partition, seat, size) = (app.queue, app.master_partition, app.seat, app.master_size);
        let leaf = &mut self.leaves[queue.index()];
        let masters = &mut leaf.masters[partition];
        masters.user_limit.get_or_insert_with(|| {
            let (config, quota) = (&self.tree[queue].config, self.tree.quota(queue, partition));
            let weight = leaf.users.seat(seat).weight;
            user_master_limit(
                &self.rules,
                config,
                quota,
                masters.limit.limit,
                leaf.users.contenders(),
                weight,
            )
        });
        if self.check_user_masters(id).is_err() {
            return false;
        }
        self.set_active(id, true);
        let leaf = &mut self.leaves[queue.index()];

        leaf.masters[partition].used += size;
        leaf.users.seats[seat as usize].usage[partition].masters += size;
        leaf.users.count_apps(seat, -1, 1);
        self.apps[id].admission = Admission::Active;
        self.version += 1;
        true
    }

    /// A queue always lets in its first ApplicationMaster, however large.
    fn is_first_master(&self, queue: QueueId, partition: PartitionId) -> bool {
        let leaf = &self.leaves[queue.index()];
        leaf.active.is_empty() || !self.rules.exceeds(&leaf.masters[partition].used, &Resources::NONE)
    }

    #[inline]
    pub(super) fn check_queue_masters(&self, id: AppId) -> Result<(), Reason> {
        let app = &self.apps[id];
        if self.counts_apps() {
            return self.check_app_count(app.queue, None);
        }
        let (partition, asked) = (app.master_partition, app.master_size);
        let &MasterUsage { used, limit, .. } = &self.leaves[app.queue.index()].masters[partition];
        if self.rules.fits(&(used + asked), &limit.limit) || self.is_first_master(app.queue, partition) {
            return Ok(());
        }
        Err(Reason::QueueMasterLimit { partition, used, asked, limit })
    }

    #[inline]
    pub(super) fn check_user_masters(&self, id: AppId) -> Result<(), Reason> {
        let app = &self.apps[id];
        if self.counts_apps() {
            return self.check_app_count(app.queue, Some(app.seat));
        }
        let (partition, asked, leaf) =
            (app.master_partition, app.master_size, &self.leaves[app.queue.index()]);
        let Some(limit) = leaf.masters[partition].user_limit else { return Ok(()) };
        let used = leaf.users.seat(app.seat).usage[partition].masters;
        if self.rules.fits(&(used + asked), &limit.limit) || self.is_first_master(app.queue, partition) {
            return Ok(());
        }
        Err(Reason::UserMasterLimit { partition, used, asked, limit })
    }
}
