//! The limits on ApplicationMasters, which keep an app from starting.

use super::explanation::Explanation;
use super::snapshot::{AM_SHARE, Snapshot, decimal};
use crate::cluster::{AppId, PartitionId, QueueId};
use crate::config::Resources;
use crate::scenario::AmLimit;
use crate::scenario::units::{count, memory, percent, plural};
use crate::scheduler::view::{AmResourceLimit, AppCountBasis, UserAmResourceLimit};

impl Snapshot<'_> {
    /// Without a guarantee, no share of it helps.
    pub(super) fn ams(
        &self,
        app: AppId,
        whose: &str,
        partition: PartitionId,
        [used, asked, limit]: [Resources; 3],
    ) -> Explanation {
        let leaf = self.leaf(app);
        let [held, asked, sum, most] = self.sizes_in_one_unit([used, asked, used + asked, limit]);
        let sentence = format!(
            "{} cannot start: the ApplicationMasters of {whose} would exceed their limit of {most}.",
            self.app(app)
        );
        let has_guarantee = self.scheduler.quota(leaf, partition).min.memory_mb() > 0;
        let key = match has_guarantee || limit.memory_mb() > 0 {
            true => self.key_in_force(leaf, partition, AM_SHARE),
            false => self.own_key(leaf, partition, "capacity"),
        };
        self.caused_by(sentence, &key)
            .step(format!("{held} in use + {asked} for this app's AM = {sum}, above {most}."))
    }

    pub(super) fn queue_ams(
        &self,
        explanation: Explanation,
        leaf: QueueId,
        partition: PartitionId,
        limit: AmResourceLimit,
    ) -> Explanation {
        let quota = self.scheduler.quota(leaf, partition);
        let what = if self.scheduler.rules().fits(&limit.base, &quota.guarantee_for_limits()) {
            "its guarantee"
        } else {
            "the resources that other queues left for it"
        };
        let (share, base, most) = (decimal(limit.share), self.size(limit.base), self.size(limit.limit));
        let explanation =
            explanation.step(format!("Limit: AM share {share} × {base} ({what}), rounded up = {most}."));
        if limit.limit.memory_mb() == 0 {
            return explanation
                .step("Only a queue's first ApplicationMaster starts regardless of the limit.");
        }
        let room = self.scheduler.usage(leaf, partition).used + self.scheduler.free_in(partition);
        let is_stale = self
            .scheduler
            .rules()
            .is_below(&(limit.base + self.scheduler.rules().minimum_allocation), &room.each_min(quota.max));
        if partition != PartitionId::UNLABELLED || !is_stale {
            return explanation;
        }
        explanation.step(
            "Hadoop recalculates this limit only when an app enters or leaves the queue, or \
            the cluster changes, so resources freed since then do not count.",
        )
    }

    pub(super) fn user_ams(
        &self,
        explanation: Explanation,
        leaf: QueueId,
        partition: PartitionId,
        limit: UserAmResourceLimit,
    ) -> Explanation {
        let (factor, share) = (
            self.scheduler.queue(leaf).config.user_limit_factor,
            self.scheduler.quota(leaf, partition).am_share,
        );
        let of_user = match factor {
            -1.0 => String::new(),
            _ => format!(
                " × {} (a share among {}) × user-limit-factor {}",
                percent(limit.user_share.into()),
                plural(limit.users.max(1), "user"),
                decimal(factor)
            ),
        };
        explanation.step(format!(
            "One user's limit: guarantee {} × AM share {}{of_user}, rounded up and capped at the queue's limit = {}.",
            self.size(limit.guarantee),
            decimal(share),
            self.size(limit.limit)
        ))
    }

    pub(super) fn app_count(
        &self,
        app: AppId,
        is_users: bool,
        (active, limit): (u32, u32),
        basis: AppCountBasis,
    ) -> Explanation {
        let leaf = self.leaf(app);
        let who = if is_users { self.user(app) } else { self.queue(leaf) };
        let by_capacity = is_users && self.scenario.am_limit == AmLimit::Apps22;
        let (what, share) = if by_capacity {
            ("capacity", basis.absolute_capacity)
        } else {
            ("maximum", basis.absolute_maximum)
        };
        let of_user = match is_users {
            true => format!(
                " × {}% × user-limit-factor {}",
                decimal(basis.user_limit_percent),
                decimal(basis.user_limit_factor)
            ),
            false => String::new(),
        };
        let sentence = format!(
            "{} cannot start: {who} has {} active, and may have {limit}.",
            self.app(app),
            plural(active, "app")
        );
        self.caused_by(sentence, &self.key_in_force(leaf, PartitionId::UNLABELLED, AM_SHARE))
            .step(format!(
                "Limit: {} ÷ {} × AM share {} × {what} {}{of_user}, rounded up = {}.",
                memory(basis.cluster_mb),
                memory(basis.minimum_allocation_mb),
                decimal(basis.am_share),
                percent(share.into()),
                count(limit)
            ))
            .step("This old rule counts apps, regardless of the size of their ApplicationMasters.")
    }
}
