//! Waits, kills and refusals under the Fair Scheduler, in the terms of its own settings.

use super::explanation::{Explanation, Setting};
use super::snapshot::{Snapshot, decimal};
use crate::cluster::{AppId, PartitionId, QueueId};
use crate::config::Resources;
use crate::config::fair::{ALLOCATIONS_FIELD, Policy, Written, fair_key};
use crate::scenario::Place;
use crate::scenario::units::{percent, plural};
use crate::scheduler::view::{AmShareLimit, FairReason, Reason, Rejection, Starvation};
use crate::sim::Kill;

const GROUPS_KEY: &str = "hadoop.user.group.static.mapping.overrides";

/// A setting of the allocation file, such as `maxResources of root.etl`.
fn in_file(name: String, value: String) -> Setting {
    Setting { name, value, place: Place::Field(ALLOCATIONS_FIELD.to_owned()) }
}

fn as_written(written: &Written) -> String {
    format!("{}, on line {}", written.text, written.line)
}

impl Snapshot<'_> {
    pub fn is_fair(&self) -> bool {
        self.scheduler.config().fair.is_some()
    }

    /// The setting that a queue has under `tag`, wherever that is written.
    pub fn fair_setting(&self, queue: QueueId, tag: &str) -> Setting {
        self.fair_setting_at(&self.run.queues[queue.index()].path, tag)
    }

    fn fair_setting_at(&self, path: &str, tag: &str) -> Setting {
        let value = match (self.scheduler.config().fair.as_ref().and_then(|fair| fair.source(path, tag)), tag)
        {
            (Some(written), _) if written.tag == tag => as_written(written),
            (Some(written), _) => format!("{}, as {}", as_written(written), written.tag),
            (None, "maxAMShare" | "fairSharePreemptionThreshold") => "0.5, the default".to_owned(),
            (None, "weight") => "1, the default".to_owned(),
            (None, "schedulingPolicy") => "fair, the default".to_owned(),
            (None, _) => "not set".to_owned(),
        };
        in_file(format!("{tag} of {path}"), value)
    }

    fn caused_in_file(&self, sentence: String, queue: QueueId, tag: &str) -> Explanation {
        Explanation { setting: Some(self.fair_setting(queue, tag)), ..Explanation::new(sentence) }
    }

    /// A share, which has only memory unless drf has divided it.
    pub(super) fn share(&self, share: Resources) -> String {
        if share.vcores() == 0 { super::exact_memory(share.memory_mb()) } else { self.size(share) }
    }

    /// None for a reason that reads the same under any scheduler.
    pub(super) fn fair_reason(&self, app: AppId, reason: &Reason) -> Option<Explanation> {
        let (name, settings) = (self.app(app), &self.scheduler.config().fair.as_ref()?.settings);
        Some(match *reason {
            Reason::Fair(FairReason::MaxRunningApps { queue, running, limit }) => {
                self.running_apps(app, queue, running, limit)
            }
            Reason::Fair(FairReason::MaxAmShare { used, asked, limit }) => {
                self.am_share(app, used, asked, limit)
            }
            Reason::Fair(FairReason::MaxResources { queue, used, asked, maximum }) => {
                self.max_resources(app, queue, [used, asked, maximum])
            }
            Reason::Fair(FairReason::Update) => {
                let sentence = format!(
                    "Nothing blocks {name}: the scheduler counts what it asks for from its next update."
                );
                self.caused_by(sentence, &fair_key("update-interval-ms"))
            }
            Reason::Heartbeat => {
                let sentence =
                    format!("Nothing blocks {name}: it gets its next container at a node's next heartbeat.");
                Explanation::new(sentence).step(match (settings.assigns_multiple, settings.assigns_half) {
                    (false, _) => "While assignmultiple is off, a node hands out one container at each heartbeat.",
                    (_, true) => "At each heartbeat, a node hands out containers until over half of what was free is gone.",
                    _ => "At each heartbeat, a node hands out as many containers as max.assign allows.",
                })
            }
            Reason::Locality { strict: false, offers } => {
                let sentence = format!(
                    "{name} is skipping nodes that have room, while it waits for a node that it prefers (delay scheduling)."
                );
                self.caused_by(sentence, &fair_key("locality.threshold.node")).step(format!(
                    "It has been offered {} since it last relaxed its locality. Each threshold is a fraction of the cluster's {}.",
                    plural(offers, "node"),
                    plural(self.scheduler.live_nodes(), "node")
                ))
            }
            Reason::Reservation { node, holder, .. } => {
                let (node, holder) = (&self.run.nodes[node.index()].name, self.app(holder));
                let sentence = format!(
                    "{name} waits: the free resources are reserved, for example on {node} for {holder}."
                );
                self.caused_by(sentence, &fair_key("reservable-nodes"))
                    .step("A reserved node takes nothing else until that container fits.")
            }
            Reason::Ordering { ahead, has_room } => self.fair_ordering(app, ahead, has_room),
            _ => return None,
        })
    }

    fn running_apps(&self, app: AppId, queue: Option<QueueId>, running: i32, limit: i32) -> Explanation {
        let (name, user, running) = (self.app(app), self.user(app), plural(running.max(0) as u64, "app"));
        let who = queue.map_or(format!("its user {user}"), |queue| self.queue(queue).to_owned());
        let sentence =
            format!("{name} cannot start: {who} has {running} running, and may have {limit} at once.");
        let of_user = || {
            let (_, written) = self.scheduler.config().fair.as_ref()?.allocations.user_limit(user)?;
            Some(in_file(format!("{} of the user {user}", written.tag), as_written(written)))
        };
        let setting = queue.map(|queue| self.fair_setting(queue, "maxRunningApps")).or_else(of_user);
        Explanation { setting, ..Explanation::new(sentence) }
    }

    fn am_share(&self, app: AppId, used: Resources, asked: Resources, limit: AmShareLimit) -> Explanation {
        let (name, leaf) = (self.app(app), self.leaf(app));
        let [held, more, sum, most] = self.sizes_in_one_unit([used, asked, used + asked, limit.limit]);
        let sentence = format!(
            "{name} cannot start: the ApplicationMasters of {} may hold at most {most}.",
            self.queue(leaf)
        );
        let explanation = self
            .caused_in_file(sentence, leaf, "maxAMShare")
            .step(format!("{held} in use + {more} requested = {sum}, against a limit of {most}."))
            .step(format!(
                "Limit: maxAMShare {} × {}, rounded up.",
                decimal(limit.share),
                self.size(limit.base)
            ));
        let explanation = match used == Resources::NONE {
            true => explanation
                .step("The Fair Scheduler makes no exception for a queue's first ApplicationMaster."),
            false => explanation,
        };
        let share = format!("The queue's instantaneous fair share is {}.", self.share(limit.fair_share));
        match limit.base == limit.fair_share {
            true => explanation.step(share),
            false => explanation
                .step(format!("{share} Where that has none of a resource, Hadoop uses the amount that is free in the cluster.")),
        }
    }

    fn max_resources(
        &self,
        app: AppId,
        queue: QueueId,
        [used, asked, maximum]: [Resources; 3],
    ) -> Explanation {
        let whose = if queue == self.leaf(app) { "its queue" } else { "the parent queue" };
        let maximum = maximum.each_min(self.scheduler.rules().cluster.each_max(used + asked));
        let [held, more, sum, most] = self.sizes_in_one_unit([used, asked, used + asked, maximum]);
        let sentence =
            format!("{} waits: {whose} {} may hold at most {most}.", self.app(app), self.queue(queue));
        self.caused_in_file(sentence, queue, "maxResources")
            .step(format!("{held} in use + {more} requested = {sum}, against a limit of {most}."))
    }

    fn fair_ordering(&self, app: AppId, ahead: AppId, has_room: bool) -> Explanation {
        let (name, other, leaf, scheduler) = (self.app(app), self.app(ahead), self.leaf(app), self.scheduler);
        let policy =
            |queue| scheduler.queue(queue).config.fair.as_ref().map_or(Policy::Fair, |fair| fair.policy);
        let least = |queue| {
            if policy(queue) == Policy::Drf {
                "the least of its dominant resource"
            } else {
                "the least memory"
            }
        };
        let is_shared = |queue: &QueueId| scheduler.lineage(self.leaf(ahead)).any(|above| above == *queue);
        if let Some(own) = scheduler.lineage(leaf).take_while(|queue| !is_shared(queue)).last() {
            let sentence = format!(
                "No limit blocks {name}, but the next container goes to {other} in {}.",
                self.queue(self.leaf(ahead))
            );
            return self.caused_in_file(sentence, own, "weight").step(format!(
                "Queues below their minResources are served first, and then the one that holds {} for its weight.",
                least(scheduler.parent(own).unwrap_or_default())
            ));
        }
        let rule = if policy(leaf) == Policy::Fifo {
            "the oldest app".to_owned()
        } else {
            format!("the app that holds {}", least(leaf))
        };
        let sentence = format!(
            "{name} waits behind {other}, which wants more too: {} serves {rule} first.",
            self.queue(leaf)
        );
        self.caused_in_file(sentence, leaf, "schedulingPolicy").step(match has_room {
            true => "A node has room at this moment, and it goes to that app first.",
            false => "No node has room now, and what is freed goes to that app first.",
        })
    }

    /// Adds an app's fair share, and what preemption does for it. If a setting keeps that from helping, it binds.
    pub(super) fn with_fair_share(&self, explanation: Explanation, app: AppId) -> Explanation {
        let (leaf, scheduler) = (self.leaf(app), self.scheduler);
        let (Some(standing), Some(shares)) = (scheduler.fair_standing(app), scheduler.fair_shares(leaf))
        else {
            return explanation;
        };
        let explanation = explanation.step(format!(
            "{} holds {}, and its fair share is {}. Its queue {} has an instantaneous fair share of {}.",
            self.app(app),
            self.size(standing.used),
            self.share(standing.fair_share),
            self.queue(leaf),
            self.share(shares.instantaneous)
        ));
        let timeout =
            |of_minimum| if of_minimum { "minSharePreemptionTimeout" } else { "fairSharePreemptionTimeout" };
        let (step, setting) = match standing.preemption {
            Starvation::NotStarved { .. } if standing.fair_share == Resources::NONE => (
                "Nothing is preempted for an app without a fair share. Under fifo, only the oldest app has one.".to_owned(),
                None,
            ),
            Starvation::NotStarved { threshold } => (
                format!("Nothing is preempted for an app that holds {} or more.", self.share(threshold)),
                None,
            ),
            Starvation::Off => (
                "The app is starved, but preemption is off, so it gets its share only as containers end."
                    .to_owned(),
                Some(self.setting(&fair_key("preemption"))),
            ),
            Starvation::NoTimeout { of_minimum } => (
                format!(
                    "The app is starved, but nothing is preempted for a queue without a {}.",
                    timeout(of_minimum)
                ),
                Some(self.fair_setting(leaf, timeout(of_minimum))),
            ),
            Starvation::LowUtilization { used, threshold } => (
                format!(
                    "The app is starved, but only {} of the cluster is in use, and preemption begins above {}.",
                    percent(used.into()),
                    percent(threshold.into())
                ),
                Some(self.setting(&fair_key("preemption.cluster-utilization-threshold"))),
            ),
            Starvation::Waits { of_minimum } => (
                format!(
                    "The app is starved, and containers are preempted for it once that has lasted as long as its {}.",
                    timeout(of_minimum)
                ),
                Some(self.fair_setting(leaf, timeout(of_minimum))),
            ),
            Starvation::Marked { amount, due_s } => (
                format!(
                    "Containers of {} are marked for it, and are killed from {}.",
                    self.size(amount),
                    self.run.clock.show(due_s)
                ),
                Some(self.setting(&fair_key("waitTimeBeforeKill"))),
            ),
            Starvation::Pauses { until_s } => (
                format!(
                    "The app is starved, and is next checked at {}. A container is preempted only if its app \
                     keeps its fair share without it.",
                    self.run.clock.show(until_s)
                ),
                self.protected_queue().map(|queue| self.fair_setting(queue, "allowPreemptionFrom")),
            ),
        };
        let setting = setting.or(explanation.setting.clone());
        Explanation { setting, ..explanation.step(step) }
    }

    /// The queue whose `allowPreemptionFrom` protects the leaf that holds most beyond its fair share.
    pub fn protected_queue(&self) -> Option<QueueId> {
        let scheduler = self.scheduler;
        let is_protected = |&queue: &QueueId| {
            scheduler.queue(queue).config.fair.as_ref().is_some_and(|fair| !fair.is_preemptable)
        };
        let excess_mb = |&leaf: &QueueId| {
            let due = scheduler.fair_shares(leaf).unwrap_or_default().instantaneous;
            (scheduler.usage(leaf, PartitionId::UNLABELLED).used - due).memory_mb()
        };
        let leaves = scheduler.queue_ids().filter(|&queue| scheduler.queue(queue).config.is_leaf());
        let leaf = leaves.filter(is_protected).max_by_key(excess_mb).filter(|leaf| excess_mb(leaf) > 0)?;
        scheduler.lineage(leaf).take_while(is_protected).last()
    }

    /// What a leaf's settings come to, whatever runs now.
    pub(super) fn fair_advice(&self, path: &str) -> Vec<String> {
        let leaf =
            self.scheduler.find_queue(path).filter(|&queue| self.scheduler.queue(queue).config.is_leaf());
        let Some(leaf) = leaf else { return Vec::new() };
        let (config, quota) =
            (self.scheduler.queue(leaf).config, self.scheduler.quota(leaf, PartitionId::UNLABELLED));
        let mut advice = vec![format!(
            "Alone, it may hold {}. While every queue has apps, its fair share is {}.",
            self.size(quota.max),
            self.share(quota.min)
        )];
        advice.extend(
            config
                .fair
                .as_ref()
                .and_then(|fair| fair.max_am_share)
                .map(|share| {
                    let most_mb = (quota.min.memory_mb() as f64 * f64::from(share)).ceil() as i64;
                    format!(
                        "maxAMShare {} of that fair share is {} for its ApplicationMasters.",
                        decimal(share),
                        super::exact_memory(most_mb)
                    )
                })
                .filter(|_| quota.min.memory_mb() > 0),
        );
        advice
    }

    pub(super) fn fair_kill(&self, kill: &Kill, subject: &str) -> Explanation {
        let mut kills = self.scheduler.fair_kills().iter();
        let Some(cause) = kills.find(|cause| (cause.app, cause.node) == (kill.app, kill.node)) else {
            return self.caused_by(format!("{subject} was preempted."), &fair_key("preemption"));
        };
        let (starved, leaf) = (self.app(cause.for_app), self.leaf(cause.for_app));
        let (share, tag) = match cause.is_for_minimum {
            true => (format!("{} was below its minResources", self.queue(leaf)), "minSharePreemptionTimeout"),
            false => ("it was starved of its fair share".to_owned(), "fairSharePreemptionTimeout"),
        };
        self.caused_in_file(format!("{subject} was preempted for {starved}: {share}."), leaf, tag)
            .step(format!("{starved} lacked {}.", self.share(cause.starvation)))
            .step(format!(
                "{} held {}, and its fair share was {}.",
                self.app(kill.app),
                self.size(cause.used),
                self.share(cause.fair_share)
            ))
            .step(format!(
                "It was marked at {}, and killed at {}.",
                self.run.clock.show(cause.marked_s),
                self.run.clock.show(kill.at_s)
            ))
    }

    /// The setting behind a rejection, unless it is the queue that the app names.
    pub(super) fn fair_rejection(&self, rejection: &Rejection) -> Option<Setting> {
        match rejection {
            Rejection::NotAllowed { queue, .. } => Some(self.fair_setting_at(queue, "aclSubmitApps")),
            Rejection::NoGroups { .. } => Some(self.setting(GROUPS_KEY)),
            Rejection::ByPlacementRules { line: Some(line) } => {
                Some(in_file("queuePlacementPolicy".to_owned(), format!("the rule on line {line}")))
            }
            _ => None,
        }
    }

    /// In place of a round of preemption, which the Fair Scheduler does not have.
    pub(super) fn fair_preemption(&self) -> Explanation {
        let is_on =
            self.scheduler.config().fair.as_ref().is_some_and(|fair| fair.settings.preemption.is_some());
        let sentence = match is_on {
            true => {
                "The Fair Scheduler preempts for one starved app at a time, and has no rounds. Ask about an app that waits, or about a kill."
            }
            false => "Nothing is preempted: preemption is off.",
        };
        self.caused_by(sentence.to_owned(), &fair_key("preemption"))
    }
}
