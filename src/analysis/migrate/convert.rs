//! The Capacity Scheduler's settings that say most nearly what the Fair Scheduler's do.

use std::collections::BTreeSet;

use super::placement;
use super::queues::{self, Queue, renamed};
use super::shares::{self, Basis};
use super::today::Today;
use super::writer::{AM_SHARE, OFF_SWITCH_KEY, PREEMPTION, Target, Writer, decimal};
use crate::config::fair::{
    CAPACITY_SCHEDULER, FairQueue, Policy, SCHEDULER_KEY, from_root, is_capacity_key, is_fair_key,
};
use crate::config::{Acl, DEFAULT_CALCULATOR, DOMINANT_CALCULATOR, Origin, QueueConfig, QueueKind};
use crate::editing::allocations::{follow_in_settings, parse_name};
use crate::platform::{Platform, Switch, Version};
use crate::scenario::units::{plural, some_of};
use crate::scenario::{FAIR_FILE, Properties, Scenario, SettingsFile};

/// The Capacity Scheduler's default limit on apps, which it divides among its queues.
const MOST_APPS: u64 = 10_000;
/// Its default limit on the children that a parent creates.
const MOST_CHILDREN: usize = 1000;

/// Choices that shape the whole configuration.
#[derive(Clone, Copy)]
pub struct Approach {
    pub basis: Basis,
    /// Whether vcores count.
    pub is_dominant: bool,
}

impl Approach {
    /// The most faithful first. The Fair Scheduler never gives a node more vcores than it has, whatever the policy.
    pub fn all(today: &Today) -> Vec<Self> {
        let may_count_memory_alone = !today.has_policy(Policy::Drf) && today.config.resource_types.len() == 2;
        let calculators = [true].into_iter().chain(may_count_memory_alone.then_some(false));
        calculators
            .flat_map(|is_dominant| {
                [Basis::SteadyShares, Basis::Weights].map(|basis| Self { basis, is_dominant })
            })
            .collect()
    }
}

pub struct Conversion {
    pub scenario: Scenario,
    /// Empty where the settings are the user's own.
    pub queues: Vec<Queue>,
    /// What must be done or known besides the settings, a sentence each.
    pub notes: Vec<String>,
}

/// Today's scenario on a version of Hadoop, without either scheduler's own settings.
fn without_scheduler(today: &Today, version: Option<&str>) -> Scenario {
    let mut scenario = Scenario { fair_scheduler_xml: None, ..Scenario::clone(&today.scenario) };
    let is_shared = |key: &str| !is_fair_key(key) && !is_capacity_key(key) && parse_name(key).is_none();
    scenario.hadoop_version = version.map(str::to_owned).or(scenario.hadoop_version);
    scenario.properties.retain(|key, _| is_shared(key));
    scenario.properties.insert(SCHEDULER_KEY.to_owned(), CAPACITY_SCHEDULER.to_owned());
    scenario.changes.iter_mut().for_each(|change| change.properties.retain(|key, _| is_shared(key)));
    scenario.changes.retain(|change| !change.properties.is_empty());
    scenario.plan.iter_mut().for_each(|plan| plan.properties.retain(|name, _| is_shared(name)));
    if let Some(imported) = &mut scenario.imported {
        // The new file of queues replaces none, so it can be exported whole.
        (imported.fair_scheduler_xml, imported.partial) = (None, false);
        imported.limits_reached.clear();
        imported
            .origins
            .left_out
            .retain(|name, _| name != FAIR_FILE && name != SettingsFile::CapacityScheduler.name());
    }
    scenario
}

impl Conversion {
    /// Settings that someone else has converted, such as those of Hadoop's `fs2cs`.
    pub fn of_own(today: &Today, version: Option<&str>, own: &Properties) -> Self {
        let mut scenario = without_scheduler(today, version);
        let is_read = |key: &String| key != SCHEDULER_KEY && !is_fair_key(key);
        scenario.properties.extend(own.clone().into_iter().filter(|(key, _)| is_read(key)));
        Self { scenario, queues: Vec::new(), notes: Vec::new() }
    }

    pub fn new(today: &Today, version: Option<&str>, approach: Approach) -> Self {
        let mut scenario = without_scheduler(today, version);
        let (target, mut notes) = (Target::of(&scenario), Vec::new());
        let mut writer = Writer { target, properties: scenario.properties.clone(), lacking: BTreeSet::new() };
        let queues = queues::list(today, target, approach.is_dominant);
        write_containers(today, approach, &mut writer);
        write_heartbeats(today, &mut writer);
        write_preemption(today, &mut writer);
        write_app_limits(today, &queues, &mut writer);
        let spares = shares::write(&queues, approach.basis, &mut writer);
        queues.iter().for_each(|queue| write_listed(today, &queues, queue, &mut writer));
        if target.has_weights() {
            write_templates(today, &queues, approach, &mut writer);
            let refused = placement::write_rules(today, &queues, &scenario, &mut writer);
            notes.extend(refused.iter().map(|line| {
                format!(
                    "The placement rule on line {line} is left out: it leads to no queue that takes apps."
                )
            }));
        } else {
            placement::write_mappings(today, &queues, &mut writer);
        }
        if !spares.is_empty() {
            let spares = some_of(spares.iter().map(String::as_str));
            notes.push(format!("Capacities must sum to 100%, and none may exceed its maximum. These stopped queues are added to take the remainder: {spares}."));
        }
        if !writer.lacking.is_empty() {
            notes.push(format!(
                "Hadoop {} lacks these settings: {}.",
                target.version,
                Vec::from_iter(writer.lacking).join(", ")
            ));
        }
        if !target.has_weights() && Platform::of(&scenario).title() == "CDH" {
            notes.push("CDP has weights and mapping rules in JSON from 7.1.6, and from 7.2.9 in the cloud. If you move to such a release, migrate to Hadoop 3.4.".to_owned());
        }
        let is_dropped =
            |name: &&String| scenario.plan.iter().all(|plan| !plan.properties.contains_key(*name));
        let varied = today.scenario.plan.iter().flat_map(|plan| plan.properties.keys());
        let dropped: Vec<&str> = varied.filter(is_dropped).map(String::as_str).collect();
        if !dropped.is_empty() {
            notes.push(format!("The planner no longer varies these settings: {}.", some_of(dropped)));
        }
        scenario.properties = writer.properties;
        let mut conversion = Self { scenario, queues, notes };
        conversion.drop_labels();
        conversion.follow_queues(today);
        conversion
    }

    /// The Fair Scheduler ignores node labels, and the Capacity Scheduler would keep apps off those nodes.
    fn drop_labels(&mut self) {
        let labels: BTreeSet<String> =
            self.scenario.node_groups.iter_mut().map(|group| std::mem::take(&mut group.label)).collect();
        self.scenario.shared_labels.clear();
        if labels.iter().any(|label| !label.is_empty()) {
            let labels = some_of(labels.iter().map(String::as_str).filter(|label| !label.is_empty()));
            self.notes.push(format!("Take the labels off the nodes: {labels}. The Fair Scheduler ignores them, and the Capacity Scheduler would keep apps off those nodes."));
        }
    }

    fn follow_queues(&mut self, today: &Today) {
        let Self { scenario, queues, notes } = self;
        let has_new_name = |queue: &&Queue| queue.name() != queue.config.name;
        let names: Vec<_> = queues
            .iter()
            .filter(has_new_name)
            .map(|queue| format!("{} is {}", queue.config.path, queue.path))
            .collect();
        if !names.is_empty() {
            let may_share = !Target::of(scenario).switches.has(Switch::QueuesKnownByShortName);
            let cause = if may_share && today.preemption_timeout_s().is_some() {
                " Its preemption fails on a leaf whose name another queue has too."
            } else {
                ""
            };
            // None is left out, since whoever submits to a queue must learn its new name.
            notes.push(format!(
                "The Capacity Scheduler of this version needs other names: {}.{cause}",
                names.join(", ")
            ));
            follow_in_settings(scenario, &|name| {
                Some(renamed(queues, &from_root(name))).filter(|new| *new != from_root(name))
            });
        }
        let changed = placement::redirect_apps(today, queues, scenario);
        let changed: Vec<_> =
            changed.into_iter().map(|(old, new)| format!("{new} in place of {old}")).collect();
        if !changed.is_empty() {
            notes.push(format!(
                "Some apps must be submitted with another queue name, which this scenario already uses: {}.",
                some_of(changed.iter().map(String::as_str))
            ));
        }
        let created = queues
            .iter()
            .filter(|queue| queue.config.origin != Origin::Listed && queue.path != "root.default")
            .count();
        if created > 0 {
            notes.push(format!(
                "{} that the Fair Scheduler created on demand must now be listed.",
                plural(created as u64, "queue")
            ));
        }
    }
}

/// The Capacity Scheduler rounds requests up to a multiple of the minimum allocation, and has no increment.
fn write_containers(today: &Today, approach: Approach, writer: &mut Writer) {
    writer.of_scheduler(
        "resource-calculator",
        if approach.is_dominant { DOMINANT_CALCULATOR } else { DEFAULT_CALCULATOR },
    );
    let config = &today.config;
    for (kind, name) in config.resource_types.iter().enumerate() {
        let increment = today.fair.settings.increment.0[kind].min(config.maximum_allocation.0[kind]);
        let own_key = format!("yarn.resource-types.{name}.minimum-allocation");
        if increment > 0 && increment != config.minimum_allocation.0[kind] {
            match ["mb", "vcores"].get(kind).filter(|_| !writer.properties.contains_key(&own_key)) {
                Some(unit) => writer.set(&format!("yarn.scheduler.minimum-allocation-{unit}"), increment),
                None => writer.set(&own_key, increment),
            };
        }
    }
}

fn write_heartbeats(today: &Today, writer: &mut Writer) {
    let settings = &today.fair.settings;
    if writer.target.switches.has(Switch::AsynchronousByDefault) {
        writer.of_scheduler("schedule-asynchronously.enable", false);
    }
    if settings.assigns_multiple {
        let nodes = today.run.nodes.len().max(1) as i64;
        let most = match settings.max_assignments {
            _ if settings.assigns_half => {
                (today.cluster.memory_mb() / nodes / settings.increment.memory_mb().max(1024) / 2).max(2)
            }
            most @ 1.. => most.into(),
            _ => 1000,
        };
        writer.set(OFF_SWITCH_KEY, most);
        if !settings.assigns_half {
            writer.of_scheduler("per-node-heartbeat.maximum-container-assignments", most);
        }
    } else {
        writer.of_scheduler("per-node-heartbeat.multiple-assignments-enabled", false);
    }
    let offers = |part: f32| (part * today.run.nodes.len() as f32).ceil() as i64;
    writer.of_scheduler(
        "node-locality-delay",
        settings.locality_thresholds.map_or(0, |parts| offers(parts[0])),
    );
    if let Some([_, rack]) = settings.locality_thresholds {
        writer.of_scheduler("rack-locality-additional-delay", offers(rack));
    }
}

/// The Fair Scheduler takes all that a starved app lacks at once, after the timeout and the wait before the kill.
fn write_preemption(today: &Today, writer: &mut Writer) {
    let preemption = today.preemption_timeout_s().zip(today.fair.settings.preemption.as_ref());
    writer.set("yarn.resourcemanager.scheduler.monitor.enable", preemption.is_some());
    if let Some((timeout_s, preemption)) = preemption {
        let wait_ms = timeout_s.saturating_mul(1000).saturating_add(preemption.wait_before_kill_ms);
        writer.set(&[PREEMPTION, "max_wait_before_kill"].concat(), wait_ms.min(i32::MAX.into()));
        writer.set(&[PREEMPTION, "natural_termination_factor"].concat(), 1);
        writer.set(&[PREEMPTION, "total_preemption_per_round"].concat(), 0.5);
    }
}

/// The Fair Scheduler rejects no app for their number, and checks its ACLs even while `yarn.acl.enable` is off.
fn write_app_limits(today: &Today, queues: &[Queue], writer: &mut Writer) {
    let most = today.scenario.app_count().max(MOST_APPS);
    if most > MOST_APPS {
        writer.of_scheduler("maximum-applications", most);
    }
    if writer.target.version.has(Version::new(2, 9)) {
        writer.of_scheduler("global-queue-max-application", most);
    } else {
        queues
            .iter()
            .filter(|queue| queue.children.is_empty())
            .for_each(|leaf| _ = writer.of_queue(&leaf.path, "maximum-applications", most));
    }
    let allocations = &today.fair.allocations;
    allocations
        .other_users
        .iter()
        .for_each(|limit| _ = writer.of_scheduler("user.max-parallel-apps", limit.0));
    for (user, limit) in &allocations.users {
        writer.of_scheduler(&format!("user.{user}.max-parallel-apps"), limit.0);
    }
    if today.has_acls() {
        writer.set("yarn.acl.enable", true);
    }
}

fn write_listed(today: &Today, queues: &[Queue], queue: &Queue, writer: &mut Writer) {
    let (path, config, parent) = (&queue.path, &queue.config, queue.parent.map(|parent| &queues[parent]));
    write_app_settings(today, path, (config, &queue.fair), shares::is_leaf(queue, writer), writer);
    let is_newly_protected =
        !queue.fair.is_preemptable && parent.is_none_or(|parent| parent.fair.is_preemptable);
    if is_newly_protected && today.preemption_timeout_s().is_some() {
        writer.of_queue(path, "disable_preemption", true);
    }
    for (kind, suffix) in ["maximum-allocation-mb", "maximum-allocation-vcores"].into_iter().enumerate() {
        let (own, of_cluster) = (config.maximum_allocation.0[kind], today.config.maximum_allocation.0[kind]);
        if own > 0
            && (own < of_cluster
                || parent.is_some_and(|parent| parent.config.maximum_allocation.0[kind] < own))
        {
            writer.of_queue(path, suffix, own);
        }
    }
    let Some(written) = today.fair.allocations.queues.get(&config.path) else { return };
    for (suffix, acl) in
        [("acl_submit_applications", &written.submit_acl), ("acl_administer_queue", &written.administer_acl)]
    {
        acl.iter().for_each(|acl| _ = writer.of_queue(path, suffix, acl_text(acl)));
    }
}

/// What a listed queue and a template have alike.
fn write_app_settings(
    today: &Today,
    path: &str,
    (config, fair): (&QueueConfig, &FairQueue),
    is_leaf: bool,
    writer: &mut Writer,
) {
    if config.max_parallel_apps != i32::MAX {
        writer.of_queue(path, "max-parallel-apps", config.max_parallel_apps);
    }
    if !is_leaf {
        return;
    }
    writer.of_queue(
        path,
        AM_SHARE,
        decimal(fair.max_am_share.map_or(1.0, |share| f64::from(share).max(0.0))),
    );
    let is_fifo = fair.policy == Policy::Fifo;
    writer.of_queue(path, "ordering-policy", if is_fifo { "fifo" } else { "fair" });
    if today.fair.settings.has_size_based_weight && !is_fifo {
        writer.of_queue(path, "ordering-policy.fair.enable-size-based-weight", true);
    }
}

/// What follows a parent's path in the keys of the leaves that are created under it.
pub const LEAF_TEMPLATE: &str = ".auto-queue-creation-v2.leaf-template";
const PARENT_TEMPLATE: &str = ".auto-queue-creation-v2.parent-template";

fn write_templates(today: &Today, queues: &[Queue], approach: Approach, writer: &mut Writer) {
    for (index, creates_parents) in placement::creators(today, queues) {
        let parent = &queues[index];
        writer.of_queue(&parent.path, "auto-queue-creation-v2.enabled", true);
        if today.run.queues.len() > MOST_CHILDREN / 2 {
            writer.of_queue(&parent.path, "auto-queue-creation-v2.max-queues", today.run.queues.len() * 2);
        }
        // Writes the template of a queue that is created under `above`, and gives that queue with its maximum.
        let mut write = |above: (&QueueConfig, f64), kind: QueueKind, template: String| {
            let path = format!("{}.*", above.0.path);
            let config = today.fair.queue(&today.config, Some(above.0), &path, (kind, Origin::Created));
            let fair = config.fair.as_deref()?;
            write_app_settings(today, &template, (&config, fair), kind == QueueKind::Leaf, writer);
            // The containers of the parent stand for those of its children.
            let maximum = queues::maximum(
                today,
                &parent.config.path,
                fair.maximum(&today.cluster),
                approach.is_dominant,
            );
            shares::write_maximum(&template, maximum, above.1, writer);
            Some((config, maximum.min(above.1)))
        };
        let (above, path) = ((&parent.config, parent.maximum), &parent.path);
        write(above, QueueKind::Leaf, format!("{path}{LEAF_TEMPLATE}"));
        if creates_parents
            && let Some((between, maximum)) =
                write(above, QueueKind::Parent, format!("{path}{PARENT_TEMPLATE}"))
        {
            write((&between, maximum), QueueKind::Leaf, format!("{path}.*{LEAF_TEMPLATE}"));
        }
    }
}

fn acl_text(acl: &Acl) -> String {
    if acl.everyone { "*".to_owned() } else { format!("{} {}", acl.users.join(","), acl.groups.join(",")) }
}
