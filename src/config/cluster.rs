//! The settings of the whole cluster.

use std::array::from_fn;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::fair_config::FairConfig;
use super::resource_types::ResourceTypes;
use super::{Calculator, DEFAULT_CALCULATOR, DOMINANT_CALCULATOR, Mappings, Monitors, PREFIX};
use super::{
    PreemptionConfig, QueueConfig, Reader, Resources, SKIP_RESERVED_NODES_KEY, Scheduling, capacity_text,
    java,
};
use crate::platform::{Switch, Switches};
use crate::scenario::{Problem, Properties};

pub(super) const CALCULATOR_KEY: &str = "yarn.scheduler.capacity.resource-calculator";
const GROUPS_KEY: &str = "hadoop.user.group.static.mapping.overrides";

/// What a queue has that sets none.
#[derive(Clone, Copy, Debug)]
pub(super) struct QueueDefaults {
    pub user_limit_percent: f32,
    pub user_limit_factor: f32,
    pub am_share: f32,
    pub max_parallel_apps: i32,
    pub max_created_depth: i32,
}

impl QueueDefaults {
    /// Where no cluster-wide key is set.
    pub const HADOOPS: Self = Self {
        user_limit_percent: 100.0,
        user_limit_factor: 1.0,
        am_share: 0.1,
        max_parallel_apps: i32::MAX,
        max_created_depth: 2,
    };

    fn read(reader: &mut Reader) -> Self {
        let (key, unset) = (|suffix| [PREFIX, suffix].concat(), Self::HADOOPS);
        Self {
            user_limit_percent: reader
                .float(&key("minimum-user-limit-percent"))
                .unwrap_or(unset.user_limit_percent),
            user_limit_factor: reader.float(&key("user-limit-factor")).unwrap_or(unset.user_limit_factor),
            am_share: reader.float(&key("maximum-am-resource-percent")).unwrap_or(unset.am_share),
            max_parallel_apps: reader.int(&key("max-parallel-apps")).unwrap_or(unset.max_parallel_apps),
            max_created_depth: reader
                .int(&key("auto-queue-creation-v2.maximum-queue-depth"))
                .unwrap_or(unset.max_created_depth),
        }
    }
}

/// A configuration that Hadoop loads.
#[derive(Clone, Debug)]
pub struct Config {
    /// The rules of the version of Hadoop that runs.
    pub switches: Switches,
    pub calculator: Calculator,
    /// The name of each kind in [`Resources`]: `memory-mb`, `vcores`, then the custom ones.
    pub resource_types: Vec<String>,
    /// The unit of each kind, such as `Mi` or none.
    pub resource_units: Vec<String>,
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
    pub scheduling: Scheduling,
    /// `skip-allocate-on-nodes-with-reserved-containers`.
    pub skips_reserved_nodes: bool,
    /// `yarn.resourcemanager.am.max-attempts`: what an app gets that names no number.
    pub am_max_attempts: i32,
    /// The most attempts that an app may ask for.
    pub am_global_max_attempts: i32,
    /// The label of an AM that names none. It comes before the queue's default.
    pub am_default_label: Option<String>,
    pub acls_enabled: bool,
    /// Whether an AM without a label may run on the nodes of a shared one.
    pub ams_on_shared_labels: bool,
    pub mappings: Mappings,
    pub monitors: Monitors,
    pub preemption: PreemptionConfig,
    /// Its own settings, if the Fair Scheduler runs. The Capacity Scheduler's then have their defaults.
    pub fair: Option<Arc<FairConfig>>,
    pub(super) default_user_max_parallel_apps: i32,
    pub(super) user_max_parallel_apps: BTreeMap<String, i32>,
    pub(super) groups: BTreeMap<String, Vec<String>>,
    pub(super) defaults: QueueDefaults,
    /// What auto-created queues are made from. It is empty if there can be none.
    pub(super) properties: Properties,
}

impl Config {
    /// All but the queues.
    pub(super) fn read(reader: &mut Reader, switches: Switches) -> Self {
        let key = |suffix| [PREFIX, suffix].concat();
        let heartbeat = |suffix| key("per-node-heartbeat.") + suffix;
        let types = ResourceTypes::read(reader);
        let monitors = Monitors::read(reader);
        let am_max_attempts = attempts(reader, "yarn.resourcemanager.am.max-attempts").unwrap_or(2);
        let am_default_label =
            reader.text("yarn.resourcemanager.node-labels.am.default-node-label-expression");
        Self {
            switches,
            calculator: calculator(reader, types.names.len(), switches),
            resource_types: types.names,
            resource_units: types.units,
            minimum_allocation: types.minimum,
            maximum_allocation: types.maximum,
            queues: Vec::new(),
            legacy_mode: reader.flag(&key("legacy-queue-mode.enabled")).unwrap_or(true),
            max_applications: reader.int(&key("maximum-applications")).unwrap_or(10_000),
            queue_max_applications: reader.int(&key("global-queue-max-application")).unwrap_or(-1),
            max_priority: reader.int("yarn.cluster.max-application-priority").unwrap_or(0),
            node_locality_delay: reader.int(&key("node-locality-delay")).unwrap_or(40),
            rack_locality_additional_delay: reader.int(&key("rack-locality-additional-delay")).unwrap_or(-1),
            rack_locality_full_reset: reader.flag(&key("rack-locality-full-reset")).unwrap_or(true),
            continue_looking: reader.flag(&key("reservations-continue-look-all-nodes")).unwrap_or(true),
            multiple_assignments: reader.flag(&heartbeat("multiple-assignments-enabled")).unwrap_or(true),
            max_assignments: reader
                .int(&heartbeat("maximum-container-assignments"))
                .unwrap_or(if switches.has(Switch::AssignmentsUnlimitedByDefault) { -1 } else { 100 }),
            max_off_switch_assignments: reader
                .int(&heartbeat("maximum-offswitch-assignments"))
                .unwrap_or(1)
                .max(1),
            scheduling: Scheduling::read(reader, switches),
            skips_reserved_nodes: reader.flag(SKIP_RESERVED_NODES_KEY).unwrap_or(false),
            am_max_attempts,
            am_global_max_attempts: attempts(reader, "yarn.resourcemanager.am.global.max-attempts")
                .unwrap_or(am_max_attempts),
            am_default_label: am_default_label.filter(|label| !label.is_empty()).map(Into::into),
            acls_enabled: reader.flag("yarn.acl.enable").unwrap_or(false),
            ams_on_shared_labels: reader
                .flag("yarn.resourcemanager.node-labels.am.allow-non-exclusive-allocation")
                .unwrap_or(false),
            mappings: Mappings::read(reader, switches),
            monitors,
            preemption: PreemptionConfig::read(reader, monitors.preemption),
            fair: None,
            default_user_max_parallel_apps: reader.int(&key("user.max-parallel-apps")).unwrap_or(i32::MAX),
            user_max_parallel_apps: user_max_parallel_apps(reader),
            groups: groups(reader),
            defaults: QueueDefaults::read(reader),
            properties: Properties::new(),
        }
    }

    /// Takes from `running` what only a restart reads anew.
    pub(super) fn keep_from(&mut self, running: &Self) {
        let maximum =
            |name: &String| self.resource_kind(name).map_or(0, |kind| self.maximum_allocation.0[kind]);
        self.maximum_allocation =
            Resources(from_fn(|kind| running.resource_types.get(kind).map_or(0, maximum)));
        self.calculator = running.calculator;
        self.resource_types.clone_from(&running.resource_types);
        self.resource_units.clone_from(&running.resource_units);
        self.minimum_allocation = running.minimum_allocation;
        self.scheduling = running.scheduling;
        self.max_priority = running.max_priority;
        self.am_max_attempts = running.am_max_attempts;
        self.am_global_max_attempts = running.am_global_max_attempts;
        self.am_default_label.clone_from(&running.am_default_label);
        self.acls_enabled = running.acls_enabled;
        self.ams_on_shared_labels = running.ams_on_shared_labels;
        self.groups.clone_from(&running.groups);
        if self.switches.has(Switch::RefreshKeepsAssignmentLimits) {
            self.multiple_assignments = running.multiple_assignments;
            self.max_assignments = running.max_assignments;
        }
        if self.switches.has(Switch::RefreshKeepsMonitors) {
            self.monitors = Monitors { enabled: self.monitors.enabled, ..running.monitors };
            self.preemption.enabled = running.preemption.enabled;
        }
    }

    /// The most apps that a user may run at once, in all queues together.
    pub fn user_max_parallel_apps(&self, user: &str) -> i32 {
        self.user_max_parallel_apps.get(user).copied().unwrap_or(self.default_user_max_parallel_apps)
    }

    /// What an app gives as its queue, for this version of Hadoop to find it.
    pub fn name_for_apps<'a>(&self, queue: &'a QueueConfig) -> &'a str {
        let is_short = self.fair.is_none() && self.switches.has(Switch::QueuesKnownByShortName);
        if is_short { &queue.name } else { &queue.path }
    }

    /// The hash by which Hadoop's maps and sets order a queue.
    pub fn queue_hash(&self, queue: &QueueConfig) -> i32 {
        java::hash_code(self.name_for_apps(queue))
    }

    /// A user's groups, the primary one first.
    pub fn groups_of(&self, user: &str) -> &[String] {
        self.groups.get(user).map_or(&[], Vec::as_slice)
    }

    /// What requests are rounded up to a multiple of.
    #[inline]
    pub fn increment(&self) -> &Resources {
        self.fair.as_ref().map_or(&self.minimum_allocation, |fair| &fair.settings.increment)
    }

    /// The size that is granted for a request, where a container may have at most `maximum`.
    #[inline]
    pub fn granted(&self, asked: &Resources, maximum: &Resources) -> Resources {
        self.calculator.normalize_by(asked, [&self.minimum_allocation, self.increment()], maximum)
    }

    /// Whether a node of this size may register. Agrees with Hadoop's `ResourceTrackerService`.
    pub fn admits_node(&self, size: Resources) -> bool {
        let least = self.minimum_allocation;
        size.memory_mb() >= least.memory_mb() && size.vcores() >= least.vcores()
    }

    /// A node's or a container's size. A custom resource that is not declared is left out, as in Hadoop.
    pub fn resources(&self, memory_mb: u32, vcores: u32, custom: &BTreeMap<String, u32>) -> Resources {
        let mut size = Resources::new(memory_mb.into(), vcores.into());
        for (name, &amount) in custom {
            if let Some(kind) = self.resource_kind(name) {
                size.0[kind] = amount.into();
            }
        }
        size
    }

    /// The index in [`Resources`] of a resource type.
    pub fn resource_kind(&self, name: &str) -> Option<usize> {
        self.resource_types.iter().position(|known| known == name)
    }

    /// The index of a resource as a capacity names it.
    pub(super) fn capacity_kind(&self, name: &str) -> Option<usize> {
        capacity_text::kind(name, &self.resource_types)
    }

    /// An amount as a capacity would be written.
    pub fn describe(&self, resources: &Resources) -> String {
        let mut text = format!("[memory={}", resources.memory_mb());
        for (name, amount) in self.resource_types.iter().zip(resources.0).skip(1) {
            text += &format!(",{name}={amount}");
        }
        text + "]"
    }
}

fn calculator(reader: &mut Reader, kinds: usize, switches: Switches) -> Calculator {
    let needs_every_resource = switches.has(Switch::MissingResourceStopsShares);
    let class = reader.text(CALCULATOR_KEY);
    match class.as_deref().map_or(DEFAULT_CALCULATOR, java::trim) {
        DOMINANT_CALCULATOR => return Calculator::Dominant { kinds, needs_every_resource },
        DEFAULT_CALCULATOR if kinds == 2 || switches.has(Switch::CustomResourcesLoadWithAnyCalculator) => {}
        DEFAULT_CALCULATOR => {
            let message =
                "custom resources need the dominant calculator, since the default one counts memory alone";
            reader.refuse_for(CALCULATOR_KEY, message, Some(DOMINANT_CALCULATOR));
        }
        other => {
            let is_dominant = other.to_ascii_lowercase().contains("dominant");
            let meant = if is_dominant { DOMINANT_CALCULATOR } else { DEFAULT_CALCULATOR };
            let message = format!("`{other}` is not the full class name of one of Hadoop's calculators");
            reader.refuse_for(CALCULATOR_KEY, &message, Some(meant));
        }
    }
    Calculator::Memory
}

fn attempts(reader: &mut Reader, key: &str) -> Option<i32> {
    reader.parsed(key, "a whole number above 0", |text| java::parse_int(text).filter(|&count| count > 0))
}

fn user_max_parallel_apps(reader: &mut Reader) -> BTreeMap<String, i32> {
    let mut limits = BTreeMap::new();
    for (suffix, key) in reader.under("yarn.scheduler.capacity.user.") {
        if let Some(user) = suffix.strip_suffix(".max-parallel-apps")
            && let Some(limit) = reader.untrimmed_int(key)
        {
            limits.insert(user.to_owned(), limit);
        }
    }
    limits
}

/// Agrees with Hadoop's `Groups.parseStaticMapping`, which trims nothing.
fn groups(reader: &mut Reader) -> BTreeMap<String, Vec<String>> {
    let mut groups = BTreeMap::new();
    for entry in java::tokens(&reader.text(GROUPS_KEY).unwrap_or_default(), ';') {
        let mut sides = java::tokens(entry, '=');
        match (sides.next(), sides.next().unwrap_or_default(), sides.next()) {
            (Some(user), list, None) => {
                groups.insert(user.to_owned(), java::tokens(list, ',').map(str::to_owned).collect());
            }
            _ => reader.refuse(GROUPS_KEY, &format!("`{entry}` is not of the form user=group,group")),
        }
    }
    groups
}

/// Settings and what is wrong with them.
#[derive(Clone, Debug)]
pub struct Checked {
    /// `None` when a problem stops the run.
    pub config: Option<Config>,
    /// Worst first.
    pub problems: Vec<Problem>,
}
