//! The settings of one queue, with what it inherits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::fair_config::FairQueue;
use super::{Acl, PriorityAcl, Resources, Vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum QueueKind {
    /// It runs apps.
    Leaf,
    /// It holds queues.
    Parent,
    /// It holds only the leaves that `auto-create-child-queue` makes.
    ManagedParent,
}

/// How a queue came to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Its parent lists it.
    Listed,
    /// `auto-queue-creation-v2` or the Fair Scheduler made it. Hadoop calls it a dynamic queue.
    Created,
    /// A managed parent made it.
    Managed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum QueueState {
    Running,
    /// Stopped, with apps still to finish.
    Draining,
    Stopped,
}

/// The order in which a leaf serves its apps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AppOrdering {
    Fifo,
    Fair { size_based_weight: bool },
}

/// The order in which a parent serves its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChildOrdering {
    Utilization,
    PriorityUtilization,
}

/// The node labels that a queue may use. Every queue may use the nodes without one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LabelAccess {
    Any,
    Only(Vec<String>),
}

impl LabelAccess {
    pub fn allows(&self, label: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Only(labels) => label.is_empty() || labels.iter().any(|allowed| allowed == label),
        }
    }
}

/// The capacity keys of one queue and label, in each of the readings that Hadoop keeps of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Capacity {
    /// `""` is the nodes without a label.
    pub label: String,
    /// The percentage as a fraction; 0 if it is written another way.
    pub share: f32,
    pub max_share: f32,
    /// -1 if it is written another way.
    pub weight: f32,
    pub am_share: f32,
    /// The absolute resources; none if it is written another way.
    pub min: Resources,
    /// The parent's, if only `min` is given.
    pub max: Resources,
    /// What counts outside legacy mode. Without it, the queue gets nothing there.
    pub vector: Option<Vector>,
    pub max_vector: Option<Vector>,
    pub(super) absolute: bool,
}

/// What a managed parent gives each of its leaves.
#[derive(Clone, Debug, PartialEq)]
pub struct ManagedTemplate {
    /// For `""` and each label that the template has a key for.
    pub capacities: Vec<Capacity>,
    /// `fail-on-exceeding-parent-capacity`.
    pub reject_when_full: bool,
}

/// A queue's settings. Those that depend on the partition or the cluster's size are in its `Quota`.
#[derive(Clone, Debug)]
pub struct QueueConfig {
    pub name: String,
    pub path: String,
    /// The parent's index in `Config::queues`. Root and auto-created queues have none.
    pub parent: Option<usize>,
    pub kind: QueueKind,
    pub origin: Origin,
    /// The state in which it starts.
    pub state: QueueState,
    /// The state that its own key gives, which alone can change a running queue's.
    pub configured_state: Option<QueueState>,
    /// For the nodes without a label first, then for each label of which it has a key.
    pub capacities: Vec<Capacity>,
    /// By label, the place in `capacities` of each but the first.
    pub(super) label_places: BTreeMap<String, usize>,
    /// Whether its capacity counts as absolute resources.
    pub absolute: bool,
    pub allow_zero_sum: bool,
    /// Its own `maximum-applications`, or -1.
    pub max_applications: i32,
    pub app_ordering: AppOrdering,
    pub child_ordering: ChildOrdering,
    pub priority: i32,
    pub default_app_priority: i32,
    /// `minimum-user-limit-percent`, 0 to 100.
    pub user_limit_percent: f32,
    /// -1 is no limit.
    pub user_limit_factor: f32,
    pub user_weights: BTreeMap<String, f32>,
    /// `maximum-am-resource-percent`, a fraction. `Quota::am_share` has each partition's.
    pub am_share: f32,
    pub maximum_allocation: Resources,
    pub max_parallel_apps: i32,
    /// 0 or less is no limit.
    pub max_lifetime_s: i64,
    /// 0 or less is no limit.
    pub default_lifetime_s: i64,
    pub accessible_labels: LabelAccess,
    pub default_label: Option<String>,
    /// Whether it names a policy that sorts nodes for multi-node placement, and a sorter runs.
    pub sorts_nodes: bool,
    /// Also true while monitors are off.
    pub preemption_disabled: bool,
    /// Also true while `preemption_disabled` is, or preemption within queues is off.
    pub intra_queue_preemption_disabled: bool,
    pub submit_acl: Acl,
    pub administer_acl: Acl,
    /// The highest priority first.
    pub priority_acls: Vec<PriorityAcl>,
    /// Whether `auto-queue-creation-v2` may create queues under it.
    pub creates_queues: bool,
    /// The number of children at which no more are created.
    pub max_children: i32,
    /// How many levels may be created under it.
    pub max_created_depth: i32,
    /// Whether it may be removed once it is idle, if it was auto-created.
    pub removable: bool,
    /// A managed parent's.
    pub template: Option<ManagedTemplate>,
    /// Its settings under the Fair Scheduler. Of the rest, it then has only its ACLs and its limits on containers and apps.
    pub fair: Option<Box<FairQueue>>,
    pub(super) default_lifetime_given: bool,
    pub(super) intra_queue_disabled_in_hierarchy: bool,
}

impl QueueConfig {
    /// A queue with none of the Capacity Scheduler's shares or limits.
    pub(super) fn without_capacity(path: &str, kind: QueueKind, origin: Origin) -> Self {
        let capacity = Capacity {
            label: String::new(),
            share: 0.0,
            max_share: 1.0,
            weight: -1.0,
            am_share: 1.0,
            min: Resources::NONE,
            max: Resources::NONE,
            vector: None,
            max_vector: None,
            absolute: false,
        };
        Self {
            name: path.rsplit('.').next().unwrap_or(path).to_owned(),
            path: path.to_owned(),
            parent: None,
            kind,
            origin,
            state: QueueState::Running,
            configured_state: None,
            capacities: vec![capacity],
            label_places: BTreeMap::new(),
            absolute: false,
            allow_zero_sum: true,
            max_applications: -1,
            app_ordering: AppOrdering::Fifo,
            child_ordering: ChildOrdering::Utilization,
            priority: 0,
            default_app_priority: 0,
            user_limit_percent: 100.0,
            user_limit_factor: -1.0,
            user_weights: BTreeMap::new(),
            am_share: 1.0,
            maximum_allocation: Resources::NONE,
            max_parallel_apps: i32::MAX,
            max_lifetime_s: 0,
            default_lifetime_s: 0,
            accessible_labels: LabelAccess::Only(Vec::new()),
            default_label: None,
            sorts_nodes: false,
            preemption_disabled: true,
            intra_queue_preemption_disabled: true,
            submit_acl: Acl::default(),
            administer_acl: Acl::default(),
            priority_acls: Vec::new(),
            creates_queues: false,
            max_children: 0,
            max_created_depth: 0,
            removable: false,
            template: None,
            fair: None,
            default_lifetime_given: false,
            intra_queue_disabled_in_hierarchy: true,
        }
    }

    pub fn is_leaf(&self) -> bool {
        self.kind == QueueKind::Leaf
    }

    /// Its capacity for a label, if it has any key for that label.
    pub fn capacity(&self, label: &str) -> Option<&Capacity> {
        self.capacities.get(if label.is_empty() { 0 } else { *self.label_places.get(label)? })
    }

    pub fn user_weight(&self, user: &str) -> f32 {
        self.user_weights.get(user).copied().unwrap_or(1.0)
    }
}
