//! The Fair Scheduler's typed settings, which [`fair`](super::fair) reads from the keys and the allocation file.

use std::collections::BTreeMap;

use super::{Acl, Amounts, Calculator, KINDS, Reader, Resources, java};
use crate::scenario::Properties;

pub const SCHEDULER_KEY: &str = "yarn.resourcemanager.scheduler.class";
pub const CAPACITY_SCHEDULER: &str =
    "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler";
pub const FAIR_SCHEDULER: &str = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler";

/// Whether properties, with their platform's defaults, choose the Fair Scheduler.
pub fn is_fair(properties: &Properties) -> bool {
    Reader::new(properties).text(SCHEDULER_KEY).is_some_and(|class| java::trim(&class) == FAIR_SCHEDULER)
}

/// All that only the Fair Scheduler reads. Its queues are in [`Config::queues`](super::Config::queues).
#[derive(Clone, Debug)]
pub struct FairConfig {
    pub settings: FairSettings,
    pub allocations: Allocations,
    /// Those of the allocation file, or else those that the keys imply.
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug)]
pub struct FairSettings {
    /// Requests are rounded up to a multiple of this. A resource with 0 is not rounded.
    pub increment: Resources,
    /// The smallest container that may reserve a node.
    pub reservation_threshold: Resources,
    /// The part of the nodes that one app may reserve.
    pub reservable_nodes: f32,
    pub assigns_multiple: bool,
    /// `dynamic.max.assign`: a heartbeat ends once it has handed out over half of what was free.
    pub assigns_half: bool,
    /// `max.assign`; 0 or less is no limit.
    pub max_assignments: i32,
    pub has_size_based_weight: bool,
    /// The parts of the nodes that a request lets pass, before it takes a rack and then any node.
    pub locality_thresholds: Option<[f32; 2]>,
    /// At least 1.
    pub update_interval_ms: i64,
    pub allows_undeclared_pools: bool,
    pub has_user_as_default_queue: bool,
    /// None while it is off.
    pub preemption: Option<FairPreemption>,
}

#[derive(Clone, Debug)]
pub struct FairPreemption {
    /// No app counts as starved unless more than this part of the memory, or of the vcores, is in use.
    pub utilization_threshold: f32,
    pub wait_before_kill_ms: i64,
    /// From preempting for an app until it is checked again.
    pub pause_ms: i64,
    /// Whether ApplicationMasters may be preempted: in all leaves, and in those with a key of their own.
    pub(super) takes_ams: bool,
    pub(super) takes_ams_of: BTreeMap<String, bool>,
}

impl FairPreemption {
    pub fn takes_ams_of(&self, path: &str) -> bool {
        self.takes_ams_of.get(path).copied().unwrap_or(self.takes_ams)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Allocations {
    /// By path.
    pub queues: BTreeMap<String, QueueElement>,
    /// Their paths, in the order of the file.
    pub paths: Vec<String>,
    pub defaults: QueueElement,
    /// The `maxRunningApps` of each `<user>`.
    pub users: BTreeMap<String, (i32, Written)>,
    /// `userMaxAppsDefault`.
    pub other_users: Option<(i32, Written)>,
    /// Those of `<queuePlacementPolicy>`, if it has any.
    pub rules: Vec<Rule>,
}

/// The settings that one `<queue>` gives, or the defaults for all.
#[derive(Clone, Debug, Default)]
pub struct QueueElement {
    pub line: usize,
    /// Whether it has children, or `type="parent"`.
    pub is_parent: bool,
    pub weight: Option<f32>,
    pub min_resources: Option<Resources>,
    pub max_resources: Option<Maximum>,
    pub max_child_resources: Option<Maximum>,
    pub max_container_allocation: Option<Resources>,
    pub max_running_apps: Option<i32>,
    pub max_am_share: Option<f32>,
    pub policy: Option<Policy>,
    pub min_share_timeout_s: Option<i64>,
    pub fair_share_timeout_s: Option<i64>,
    pub fair_share_threshold: Option<f32>,
    /// Whether `allowPreemptionFrom` is anything but true.
    pub is_protected: bool,
    pub submit_acl: Option<Acl>,
    pub administer_acl: Option<Acl>,
    /// By the tag that a queue has for the setting.
    pub written: BTreeMap<String, Written>,
}

/// Where a setting is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    pub tag: String,
    pub line: usize,
    pub text: String,
}

/// The most that a queue may hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Maximum {
    /// A resource without a limit has `i64::MAX`.
    Amount(Resources),
    /// For each resource, a fraction of the cluster.
    Share([f64; KINDS]),
}

impl Maximum {
    pub const NONE: Self = Self::Amount(Resources([i64::MAX; KINDS]));

    pub fn in_cluster(&self, cluster: &Resources) -> Resources {
        match self {
            Self::Amount(amount) => *amount,
            Self::Share(shares) => Resources::from_fn(|kind| (cluster.0[kind] as f64 * shares[kind]) as i64),
        }
    }
}

const POLICY_PACKAGE: &str = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.policies.";

/// How a queue orders its children or its apps, and divides its share among them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Policy {
    /// By memory.
    #[default]
    Fair,
    /// By the resource of which each holds the largest part of the cluster.
    Drf,
    Fifo,
}

impl Policy {
    pub(super) fn parse(text: &str) -> Option<Self> {
        match (text.to_ascii_lowercase().as_str(), text.strip_prefix(POLICY_PACKAGE)) {
            ("fair", _) | (_, Some("FairSharePolicy")) => Some(Self::Fair),
            ("drf", _) | (_, Some("DominantResourceFairnessPolicy")) => Some(Self::Drf),
            ("fifo", _) | (_, Some("FifoPolicy")) => Some(Self::Fifo),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Fair => "fair",
            Self::Drf => "drf",
            Self::Fifo => "fifo",
        }
    }

    /// What it compares amounts with. `all` is the calculator that counts every resource.
    #[inline]
    pub fn calculator(self, all: Calculator) -> Calculator {
        if self == Self::Drf { all } else { Calculator::Memory }
    }

    pub(super) fn allows_child(self, child: Self) -> bool {
        self == Self::Drf || self == Self::Fair && child != Self::Drf
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub kind: RuleKind,
    /// Whether it may lead to a queue that the file does not have.
    pub creates: bool,
    /// The rule that gives the parent of its queue.
    pub parent: Option<Box<Rule>>,
    /// None for a rule that the keys imply.
    pub line: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RuleKind {
    /// The queue that the app names, unless that is `default`.
    Specified,
    /// `user`, and `nestedUserQueue`, which is the same with a parent rule.
    User,
    PrimaryGroup,
    SecondaryGroupExistingQueue,
    /// The queue at this path.
    Default(String),
    Reject,
}

/// What a queue has under the Fair Scheduler, beside the name, the ACLs and the limits that any queue has.
#[derive(Clone, Debug)]
pub struct FairQueue {
    pub weight: f32,
    pub min_resources: Resources,
    pub max_resources: Maximum,
    /// None is no limit.
    pub max_am_share: Option<f32>,
    pub policy: Policy,
    /// None is never.
    pub min_share_timeout_s: Option<i64>,
    pub fair_share_timeout_s: Option<i64>,
    pub fair_share_threshold: f32,
    /// Whether neither it nor any queue above it has `allowPreemptionFrom` off.
    pub is_preemptable: bool,
    /// Its place in the order in which Hadoop makes the listed queues, which decides a few ties.
    pub creation_order: usize,
}

impl FairQueue {
    /// The most that it may hold, which is never below its minimum.
    pub fn maximum(&self, cluster: &Resources) -> Resources {
        self.max_resources.in_cluster(cluster).each_max(self.min_resources)
    }
}
