//! The reasons for which a round takes nothing, each with its numbers and the property that binds.

use serde::{Deserialize, Serialize};

use super::round::Failure;
use crate::config::{PREFIX, Resources, label_key, queue_key};
use crate::scheduler::{Admission, AppId, Mode, PartitionId, QueueId, Reason, Scheduler, Sharers};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WhyNot {
    /// The leaf that asks and the partition that it asks for, unless the cause is the whole policy's.
    pub asker: Option<(QueueId, PartitionId)>,
    pub cause: Cause,
    /// The full key that binds, if one does.
    pub property: Option<String>,
}

/// `holder` is the leaf that would have to give way. Other amounts are the asker's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// No round runs.
    Off,
    Fails(Failure),
    ObserveOnly {
        containers: u32,
    },
    /// Containers are marked to balance queues, but their marks are forgotten before the wait is over.
    MarksForgotten {
        wait_ms: i64,
        forgotten_after_ms: i64,
    },
    NothingPending,

    /// Only apps that may not start yet ask, such as `app`, and those do not count.
    AppsNotStarted {
        app: AppId,
        asked: Resources,
    },
    /// Only users who have reached their limits ask, such as that of `app`, and those do not count.
    UserLimit {
        app: AppId,
        asked: Resources,
    },
    /// The asker, or this queue above it, holds its maximum.
    AtMaximum {
        queue: QueueId,
        used: Resources,
        maximum: Resources,
    },
    /// It has its guarantee, and nothing is taken for more unless balancing is on.
    GuaranteeMet {
        used: Resources,
        guarantee: Resources,
    },
    /// It holds its ideal share, so no other queue owes it anything.
    ShareMet {
        used: Resources,
        ideal: Resources,
    },
    /// Nodes are reserved for what it asks, so the round counts that as held.
    Reserved {
        reserved: Resources,
    },
    /// No queue holds more than its ideal share: what is free covers what is owed.
    RoomIsFree {
        free: Resources,
    },

    /// Its own apps hold what it is due, and preemption within it is off.
    WithinQueueOff {
        apps: u32,
    },
    /// It uses too small a fraction of its guarantee for preemption within it to begin.
    WithinQueueThreshold {
        used: f32,
        threshold: f32,
    },
    /// No app of it has a whole container more than it is due, that another has the right to.
    WithinQueueEven {
        apps: u32,
    },

    /// `disable_preemption` covers the holder.
    Protected {
        holder: QueueId,
        used: Resources,
        guarantee: Resources,
    },
    DeadZone {
        holder: QueueId,
        used: Resources,
        guarantee: Resources,
        dead_zone_end: Resources,
    },
    /// Lazy preemption has given up enough already, and kills when a container needs the room.
    AlreadyKillable {
        holder: QueueId,
        killable: Resources,
    },
    /// The holder's excess comes to nothing after the round's total and the termination factor.
    RoundedToNothing {
        holder: QueueId,
        excess: Resources,
    },
    /// The holder's container is larger than what is left of the round's total.
    RoundTotal {
        holder: QueueId,
        container: Resources,
        left: Resources,
    },
    /// The holder's containers would not lower what it owes, or under conservative DRF it owes none of
    /// one resource.
    DominantResource {
        holder: QueueId,
        owed: Resources,
    },
    /// The holder has only ApplicationMasters left, which are spared up to its share for them.
    OnlyMasters {
        holder: QueueId,
        to_take: Resources,
    },
}

impl WhyNot {
    /// For a moment at which [`super::Policy::last_round_s`] has no round to show.
    pub fn off(scheduler: &Scheduler) -> Self {
        Self::new(scheduler, None, Cause::Off)
    }

    pub(super) fn new(scheduler: &Scheduler, asker: Option<(QueueId, PartitionId)>, cause: Cause) -> Self {
        let (queue, partition) = asker.unwrap_or_default();
        Self { asker, cause, property: property(scheduler, cause, queue, partition) }
    }
}

fn property(scheduler: &Scheduler, cause: Cause, asker: QueueId, partition: PartitionId) -> Option<String> {
    let (tree, settings) = (scheduler.tree(), &scheduler.config().preemption);
    let label = &tree.partition_labels()[partition.index()];
    let path = |queue: QueueId| &tree[queue].config.path[..];
    let suffix = match cause {
        Cause::Off => return Some("yarn.resourcemanager.scheduler.monitor.enable".into()),
        Cause::Fails(Failure::EmptyManagedParent { queue }) => {
            return Some(queue_key(path(queue), "auto-create-child-queue.enabled"));
        }
        Cause::Fails(Failure::AmbiguousName { queue }) => {
            return Some(queue_key(path(tree[queue].parent?), "queues"));
        }
        Cause::AppsNotStarted { app, .. } => return Some(admission_key(scheduler, app, asker, label)),
        Cause::UserLimit { .. } => return Some(user_limit_key(scheduler, asker, partition)),
        Cause::AtMaximum { queue, .. } => return Some(label_key(path(queue), label, "maximum-capacity")),
        Cause::ShareMet { .. } => return Some(label_key(path(asker), label, "capacity")),
        Cause::Protected { holder, .. } => return Some(protecting_key(scheduler, holder)),
        Cause::WithinQueueOff { .. } if tree[asker].config.preemption_disabled => {
            return Some(protecting_key(scheduler, asker));
        }
        Cause::WithinQueueOff { .. } if settings.intra_queue => {
            let source =
                highest(scheduler, asker, |queue| tree[queue].config.intra_queue_preemption_disabled);
            return Some(queue_key(path(source), "intra-queue-preemption.disable_preemption"));
        }
        Cause::AlreadyKillable { .. } => return Some([PREFIX, "lazy-preemption-enabled"].concat()),
        Cause::OnlyMasters { holder, .. } => {
            return Some(queue_key(path(holder), "maximum-am-resource-percent"));
        }

        Cause::ObserveOnly { .. } => "observe_only",
        Cause::MarksForgotten { .. } => "preemption-to-balance-queue-after-satisfied.max-wait-before-kill",
        Cause::GuaranteeMet { .. } => "preemption-to-balance-queue-after-satisfied.enabled",
        Cause::Reserved { .. } if !settings.for_reserved_containers => "select_based_on_reserved_containers",
        Cause::Reserved { .. } if !settings.balance_for_reserved_containers => {
            "additional_res_balance_based_on_reserved_containers"
        }
        Cause::WithinQueueOff { .. } => "intra-queue-preemption.enabled",
        Cause::WithinQueueThreshold { .. } => "intra-queue-preemption.minimum-threshold",
        Cause::DeadZone { .. } => "max_ignored_over_capacity",
        Cause::RoundedToNothing { .. } if settings.round_total > 0.0 => "natural_termination_factor",
        Cause::RoundedToNothing { .. } | Cause::RoundTotal { .. } => "total_preemption_per_round",
        Cause::DominantResource { .. } if settings.conservative_drf => "conservative-drf",
        _ => return None,
    };
    Some(["yarn.resourcemanager.monitor.capacity.preemption.", suffix].concat())
}

fn admission_key(scheduler: &Scheduler, app: AppId, leaf: QueueId, label: &str) -> String {
    let path = |queue: QueueId| &scheduler.tree()[queue].config.path;
    let app_state = &scheduler.apps[app];
    if app_state.admission != Admission::Held {
        return label_key(path(leaf), label, "maximum-am-resource-percent");
    }
    match scheduler.why(app) {
        Some(Reason::ParallelApps { queue: Some(queue), .. }) => queue_key(path(queue), "max-parallel-apps"),
        _ => {
            [PREFIX, "user.", &scheduler.user_names()[app_state.user.index()], ".max-parallel-apps"].concat()
        }
    }
}

fn user_limit_key(scheduler: &Scheduler, leaf: QueueId, partition: PartitionId) -> String {
    let (tree, limit) =
        (scheduler.tree(), scheduler.user_limit_now(leaf, partition, Mode::Own, Sharers::Active));
    let config = &tree[leaf].config;
    if scheduler.rules().is_below(&limit.limit, &limit.ceiling) {
        queue_key(&config.path, "minimum-user-limit-percent")
    } else if config.user_limit_factor == -1.0 || tree.quota(leaf, partition).min == Resources::NONE {
        label_key(&config.path, &tree.partition_labels()[partition.index()], "maximum-capacity")
    } else {
        queue_key(&config.path, "user-limit-factor")
    }
}

fn protecting_key(scheduler: &Scheduler, leaf: QueueId) -> String {
    let tree = scheduler.tree();
    let source = highest(scheduler, leaf, |queue| tree[queue].config.preemption_disabled);
    queue_key(&tree[source].config.path, "disable_preemption")
}

/// The queue from which `leaf` inherits a switch.
fn highest(scheduler: &Scheduler, leaf: QueueId, is_set: impl Fn(QueueId) -> bool) -> QueueId {
    scheduler.lineage(leaf).take_while(|&queue| is_set(queue)).last().unwrap_or(leaf)
}
