//! The settings of the whole cluster.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Acl, Calculator, PreemptionConfig, QueueConfig, Resources};

/// A configuration that Hadoop loads.
#[derive(Clone, Debug)]
pub struct Config {
    pub calculator: Calculator,
    /// The name of each kind in [`Resources`]: `memory-mb`, `vcores`, then the custom ones.
    pub resource_types: Vec<String>,
    pub minimum_allocation: Resources,
    pub maximum_allocation: Resources,
    /// Root first, each queue before its children, and siblings in the order listed.
    pub queues: Vec<Arc<QueueConfig>>,
    pub legacy_mode: bool,
    /// `maximum-applications` of the whole cluster.
    pub max_applications: i32,
    /// `global-queue-max-application`, or -1.
    pub queue_max_applications: i32,
    pub max_priority: i32,
    pub node_locality_delay: i32,
    pub rack_locality_additional_delay: i32,
    pub rack_locality_full_reset: bool,
    /// `reservations-continue-look-all-nodes`.
    pub continue_looking: bool,
    /// `per-node-heartbeat.multiple-assignments-enabled`.
    pub multiple_assignments: bool,
    /// For each heartbeat; -1 is no limit.
    pub max_assignments: i32,
    /// For each heartbeat; at least 1.
    pub max_off_switch_assignments: i32,
    /// `yarn.resourcemanager.am.max-attempts`: what an app gets that names no number.
    pub am_max_attempts: i32,
    /// The most attempts that an app may ask for.
    pub am_global_max_attempts: i32,
    /// The label of an AM that names none. It comes before the queue's default.
    pub am_default_label: Option<String>,
    pub acls_enabled: bool,
    pub masters_on_shared_labels: bool,
    pub admin_acl: Acl,
    pub preemption: PreemptionConfig,
    pub(super) default_user_max_parallel_apps: i32,
    pub(super) user_max_parallel_apps: BTreeMap<String, i32>,
    pub(super) groups: BTreeMap<String, Vec<String>>,
}

impl Config {
    /// The most apps that a user may run at once, in all queues together.
    pub fn user_max_parallel_apps(&self, user: &str) -> i32 {
        self.user_max_parallel_apps.get(user).copied().unwrap_or(self.default_user_max_parallel_apps)
    }

    /// A user's groups, the primary one first.
    pub fn groups_of(&self, user: &str) -> &[String] {
        self.groups.get(user).map_or(&[], Vec::as_slice)
    }

    /// The index in [`Resources`] of a resource type.
    pub fn resource_kind(&self, name: &str) -> Option<usize> {
        self.resource_types.iter().position(|known| known == name)
    }
}
