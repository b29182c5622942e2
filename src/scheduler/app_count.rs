//! The limits on ApplicationMasters that count apps, whatever their size, as Hadoop did up to 2.6.0.
//! Agrees with `CSQueueUtils` in 0.23.1 and 2.2.0, 32-bit floats included.

use serde::{Deserialize, Serialize};

use super::tree::Quota;
use super::{PartitionId, QueueId, Reason, Rules, Scheduler};
use crate::config::QueueConfig;
use crate::scenario::AmLimit;

/// What the limits follow from. Shares are fractions of the cluster.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AppCountBasis {
    pub cluster_mb: i64,
    pub minimum_allocation_mb: i64,
    pub am_share: f32,
    pub absolute_capacity: f32,
    pub absolute_maximum: f32,
    pub user_limit_percent: f32,
    pub user_limit_factor: f32,
}

/// The most apps that may be active at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AppCountLimit {
    pub queue: u32,
    pub user: u32,
}

impl AppCountBasis {
    pub fn of(rules: &Rules, config: &QueueConfig, quota: &Quota) -> Self {
        Self {
            cluster_mb: rules.cluster.memory_mb(),
            minimum_allocation_mb: rules.minimum_allocation.memory_mb(),
            am_share: quota.am_share,
            absolute_capacity: quota.absolute_capacity,
            absolute_maximum: quota.absolute_max_capacity,
            user_limit_percent: config.user_limit_percent,
            user_limit_factor: config.user_limit_factor,
        }
    }

    /// The limits under `rule`, unless it counts resources.
    pub fn limit(&self, rule: AmLimit) -> Option<AppCountLimit> {
        let at_least_one = |apps: f32| (libm::ceilf(apps) as u32).max(1);
        let containers = self.cluster_mb as f32 / self.minimum_allocation_mb as f32;
        let apps_in = |share: f32| at_least_one(containers * self.am_share * share);
        let queue = apps_in(self.absolute_maximum);
        // MAPREDUCE-3897 moved the user's limit from the queue's maximum to its capacity.
        let user_base = match rule {
            AmLimit::Resources => return None,
            AmLimit::Apps023 => queue,
            AmLimit::Apps22 => apps_in(self.absolute_capacity),
        };
        let user =
            at_least_one(user_base as f32 * (self.user_limit_percent / 100.0) * self.user_limit_factor);
        // Those releases have no factor of -1; today it means no limit for a user.
        Some(AppCountLimit { queue, user: if self.user_limit_factor < 0.0 { queue } else { user } })
    }
}

impl Scheduler {
    /// Chooses the rule that limits ApplicationMasters, before any app is submitted.
    pub fn set_am_limit(&mut self, rule: AmLimit) {
        self.rules.am_limit = rule;
    }

    #[inline]
    pub(super) fn counts_apps(&self) -> bool {
        self.rules.am_limit != AmLimit::Resources
    }

    /// Whether a leaf, or the user with this seat in it, may have another active app. Those releases knew
    /// no labels, so the whole cluster counts.
    pub(super) fn check_app_count(&self, queue: QueueId, seat: Option<u32>) -> Result<(), Reason> {
        let (config, quota) = (&self.tree[queue].config, self.tree.quota(queue, PartitionId::UNLABELLED));
        let basis = AppCountBasis::of(&self.rules, config, quota);
        let (Some(limits), leaf) = (basis.limit(self.rules.am_limit), self.leaf(queue)) else {
            return Ok(());
        };
        let (active, limit) = match seat {
            Some(seat) => (leaf.users.seat(seat).active_apps.max(0) as u32, limits.user),
            None => (leaf.active.len() as u32, limits.queue),
        };
        if active < limit {
            Ok(())
        } else {
            Err(Reason::AppCountLimit { is_users: seat.is_some(), active, limit, basis })
        }
    }
}
