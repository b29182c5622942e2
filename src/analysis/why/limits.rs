//! The limits that hold an app whether or not nodes have room.

use super::explanation::Explanation;
use super::snapshot::{Snapshot, decimal};
use crate::cluster::{AppId, PartitionId, QueueId};
use crate::config::{PREFIX, Resources, queue_key};
use crate::scenario::units::{percent, plural};
use crate::scheduler::view::{Reason, UserLimit};
use crate::scheduler::{UserLimitSource, user_limit_source, weighted};

impl Snapshot<'_> {
    /// None for a reason that is a matter of nodes or of order.
    pub(super) fn limit(&self, app: AppId, reason: &Reason) -> Option<Explanation> {
        let (name, leaf) = (self.app(app), self.leaf(app));
        Some(match *reason {
            Reason::ParallelApps { queue, running, limit } => {
                let who = queue
                    .map_or(format!("its user {}", self.user(app)), |queue| self.queue(queue).to_owned());
                let running = plural(running.max(0) as u64, "app");
                let sentence = format!(
                    "{name} cannot start: {who} has {running} running, and may have {limit} at once."
                );
                self.caused_by(sentence, &self.parallel_key(app, queue))
            }
            Reason::QueueAmLimit { partition, used, asked, limit } => {
                let whose = format!("{}{}", self.queue(leaf), self.on(partition));
                self.queue_ams(
                    self.ams(app, &whose, partition, [used, asked, limit.limit]),
                    leaf,
                    partition,
                    limit,
                )
            }
            Reason::UserAmLimit { partition, used, asked, limit } => {
                let whose = format!("{} in {}{}", self.user(app), self.queue(leaf), self.on(partition));
                self.user_ams(
                    self.ams(app, &whose, partition, [used, asked, limit.limit]),
                    leaf,
                    partition,
                    limit,
                )
            }
            Reason::AppCountLimit { is_users, active, limit, basis } => {
                self.app_count(app, is_users, (active, limit), basis)
            }
            Reason::UserLimit { partition, used, weight, limit } => {
                self.user_limit(app, partition, used, weight, limit)
            }
            Reason::QueueMaximum { queue, partition, used, asked, maximum } => {
                self.maximum(app, queue, partition, [used, asked, maximum])
            }
            Reason::NoAccess { queue, partition } => {
                let sentence = format!(
                    "{name} asks for the label {}, which {} may not use.",
                    self.label(partition),
                    self.queue(queue)
                );
                self.caused_by(
                    sentence,
                    &self.own_key(queue, PartitionId::UNLABELLED, "accessible-node-labels"),
                )
            }
            Reason::UserForgotten => {
                let sentence = format!(
                    "{name} is skipped: {} has lost its record of the user {}.",
                    self.queue(leaf),
                    self.user(app)
                );
                Explanation::new(sentence).step("This is a bug in Hadoop. It happens when an app ends while max-parallel-apps holds it back.")
            }
            Reason::QueueRemoved => {
                let parent =
                    &self.run.queues[self.run.queues[leaf.index()].parent.unwrap_or_default().index()];
                let sentence = format!(
                    "{name} gets nothing more: a change of settings removed its queue {}.",
                    self.queue(leaf)
                );
                self.caused_by(sentence, &queue_key(&parent.path, "queues"))
            }
            _ => return None,
        })
    }

    pub fn parallel_key(&self, app: AppId, queue: Option<QueueId>) -> String {
        let own = [PREFIX, "user.", self.user(app), ".max-parallel-apps"].concat();
        match queue {
            Some(queue) => self.key_in_force(queue, PartitionId::UNLABELLED, "max-parallel-apps"),
            None if self.value(&own).is_some() => own,
            None => [PREFIX, "user.max-parallel-apps"].concat(),
        }
    }

    fn user_limit(
        &self,
        app: AppId,
        partition: PartitionId,
        used: Resources,
        weight: f32,
        limit: UserLimit,
    ) -> Explanation {
        let (leaf, rules, queues) = (self.leaf(app), self.scheduler.rules(), self.scheduler);
        let (config, quota, plain) =
            (queues.queue(leaf).config, queues.quota(leaf, partition), PartitionId::UNLABELLED);
        let (own, shared) = (self.size(weighted(rules, limit.limit, weight)), self.size(limit.limit));
        let (key, rule) = match user_limit_source(rules, config, quota, &limit) {
            UserLimitSource::Share => {
                let rule = format!(
                    "the larger of an equal share among the active users ({}) and minimum-user-limit-percent {} of {} ({})",
                    self.size(limit.even_share),
                    decimal(config.user_limit_percent),
                    self.size(limit.capacity),
                    self.size(limit.floor)
                );
                (self.key_in_force(leaf, plain, "minimum-user-limit-percent"), rule)
            }
            UserLimitSource::QueueMaximum => {
                let suffix = if quota.max.memory_mb() > 0 { "maximum-capacity" } else { "capacity" };
                (self.own_key(leaf, partition, suffix), "the queue's maximum".to_owned())
            }
            UserLimitSource::UserLimitFactor => {
                let guarantee = self.size(rules.max(quota.guarantee_for_limits(), rules.minimum_allocation));
                let rule = format!(
                    "user-limit-factor {} × the guarantee of {guarantee}",
                    decimal(config.user_limit_factor)
                );
                (self.key_in_force(leaf, plain, "user-limit-factor"), rule)
            }
        };
        let (user, held) = (self.user(app), self.size(used));
        let sentence = format!(
            "{} waits: its user {user} holds {held} in {}{}, where one user's limit is {own}.",
            self.app(app),
            self.queue(leaf),
            self.on(partition)
        );
        let mut explanation =
            self.caused_by(sentence, &key).step(format!("Limit: {rule}, rounded up = {shared}."));
        if weight != 1.0 {
            explanation =
                explanation.step(format!("{shared} × the weight of {user}, {} = {own}.", decimal(weight)));
        }
        explanation.step(
            "A user who is within the limit still gets a container, so usage can exceed the limit by one container.",
        )
    }

    fn maximum(
        &self,
        app: AppId,
        queue: QueueId,
        partition: PartitionId,
        [used, asked, maximum]: [Resources; 3],
    ) -> Explanation {
        let queues = self.scheduler;
        let quota = queues.quota(queue, partition);
        let whose = if queue == self.leaf(app) { "its queue" } else { "the parent queue" };
        let [held, more, sum, most] = self.sizes_in_one_unit([used, asked, used + asked, maximum]);
        let sentence = format!(
            "{} waits: {whose} {} may hold at most {most}{}.",
            self.app(app),
            self.queue(queue),
            self.on(partition)
        );
        let key = self.own_key(queue, partition, "maximum-capacity");
        if maximum.memory_mb() == 0 && self.value(&key).is_none() {
            let key = self.own_key(queue, partition, "capacity");
            return self
                .caused_by(sentence, &key)
                .step("A queue that has no capacity set for these nodes may use none of them.");
        }
        let mut explanation = self
            .caused_by(sentence, &key)
            .step(format!("{held} in use + {more} requested = {sum}, against a limit of {most}."));
        if let Some(parent) = queues.queue(queue).parent.filter(|_| quota.configured_max == Resources::NONE) {
            let (share, above) =
                (percent(quota.max_capacity.into()), self.size(queues.quota(parent, partition).max));
            explanation = explanation.step(format!(
                "Maximum: {share} of the {above} that {} may hold = {most}.",
                self.queue(parent)
            ));
        }
        if self.scheduler.rules().exceeds(&quota.min, &maximum) {
            explanation =
                explanation.step(format!("That is less than its guarantee of {}.", self.size(quota.min)));
        }
        explanation
    }
}
