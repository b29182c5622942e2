//! Loads properties as the ResourceManager does, or says why it would not.

use std::borrow::Cow;
use std::sync::Arc;

use super::cluster::{CALCULATOR_KEY, Checked};
use super::queue_keys::{QueueKeys, label_set};
use super::queue_reader::QueueReader;
use super::{Config, Directory, LABELS_INFIX, ListedQueue, Origin, PREFIX, QueueConfig, QueueKind, Reader};
use super::{
    Resources, capacity_text, fair, hierarchy, java, label_key, queue_key, siblings, table, version_checks,
};
use crate::platform::{self, Section, Switch, Switches, Version};
use crate::scenario::{Place, Problem, Properties, Repair, Scenario, limits};

/// Loads properties as a starting ResourceManager does. Its only problems are those that stop the run.
pub fn load(properties: &Properties) -> Checked {
    load_on(properties, Switches::default())
}

/// As [`load`], on a scenario's version of Hadoop and over its platform's defaults.
pub fn load_in(scenario: &Scenario, properties: &Properties) -> Checked {
    let in_force = platform::in_force(scenario, Section::Yarn, properties);
    let mut checked =
        load_either(&in_force, scenario.fair_scheduler_xml.as_deref(), platform::switches(scenario));
    checked.problems.retain(Problem::stops_run);
    checked
}

/// Loads the scheduler that the properties choose. The Fair Scheduler's problems include those that stop no run.
pub(super) fn load_either(
    properties: &Properties,
    allocation_file: Option<&str>,
    switches: Switches,
) -> Checked {
    match fair::is_fair(properties) {
        true => fair::load(&read_by(switches.version, properties), allocation_file, switches),
        false => load_on(properties, switches),
    }
}

/// The maximum allocation that a refresh of the Fair Scheduler reads, which is all that it takes from properties.
pub fn refreshed_maximum(properties: &Properties, running: &Config) -> Option<Resources> {
    let properties = &*read_by(running.switches.version, properties);
    let mut config = fair::load(properties, None, running.switches).config?;
    config.keep_from(running);
    (!running.switches.has(Switch::FairQueueHasNoMaximumAllocation)).then_some(config.maximum_allocation)
}

/// As [`load`], on a given version of Hadoop. It loads the Capacity Scheduler, whatever class is named.
pub fn load_on(properties: &Properties, switches: Switches) -> Checked {
    let properties = &*read_by(switches.version, properties);
    let mut reader = Reader::new(properties);
    let mut config = Config::read(&mut reader, switches);
    read_queues(&mut config, properties, &mut reader, &|_| false);
    if !config.mappings.is_empty() && !config.queues.is_empty() {
        reader.problems.extend(config.mappings.check(&Directory::of(&config.queues)));
    }
    let mut problems = reader.problems;
    problems.dedup();
    problems.sort_by_key(|problem| problem.severity);
    Checked { config: problems.is_empty().then_some(config), problems }
}

/// Loads properties over a running configuration, as `refreshQueues` does, with the queues that
/// `was_created_parent` kept as parents. The caller checks the mappings, since they may name auto-created queues.
pub fn reload(
    properties: &Properties,
    running: &Config,
    was_created_parent: &dyn Fn(&str) -> bool,
) -> Result<Config, Problem> {
    let properties = &*read_by(running.switches.version, properties);
    let mut reader = Reader::new(properties);
    let mut config = Config::read(&mut reader, running.switches);
    reader
        .problems
        .retain(|problem| !matches!(&problem.place, Place::Property(key) if key == CALCULATOR_KEY));
    if let Some(name) = config.resource_types.iter().find(|name| running.resource_kind(name).is_none()) {
        reader.refuse("yarn.resource-types", &format!("only a restart can add the resource `{name}`"));
    }
    config.keep_from(running);
    read_queues(&mut config, properties, &mut reader, was_created_parent);
    if !running.properties.is_empty() {
        config.properties = properties.clone();
    }
    reader.problems.into_iter().next().map_or(Ok(config), Err)
}

/// The properties without those that came after a version of Hadoop.
fn read_by(version: Version, properties: &Properties) -> Cow<'_, Properties> {
    if version >= Version::DEFAULT {
        return Cow::Borrowed(properties);
    }
    let is_read = |key: &str| table::lookup(key).is_none_or(|found| found.property.is_in(version));
    Cow::Owned(
        properties
            .iter()
            .filter(|(key, _)| is_read(key))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect(),
    )
}

fn read_queues(
    config: &mut Config,
    properties: &Properties,
    reader: &mut Reader,
    is_parent: &dyn Fn(&str) -> bool,
) {
    let listed = hierarchy(properties);
    if listed.len() > limits::QUEUES + 1 || listed.iter().any(|queue| queue.depth > limits::QUEUE_DEPTH) {
        let past =
            || Problem::error(Place::Property(queue_key("root", "queues")), "there are too many queues");
        return reader.problems.push(limits::check_queues(properties).err().unwrap_or_else(past));
    }
    let all_labels = all_labels(reader);
    if let Err(problem) = check_labels(all_labels.len() - 1, listed.len() - 1) {
        return reader.problems.push(problem);
    }
    let mut queues: Vec<Arc<QueueConfig>> = Vec::with_capacity(listed.len());
    let mut has_readable_capacity = Vec::with_capacity(listed.len());
    for queue in &listed {
        let known_problems = reader.problems.len();
        let (keys, parent) = (QueueKeys::of(reader, &queue.path), queue.parent.map(|index| &*queues[index]));
        let has_all_labels = parent.is_none() && !config.switches.has(Switch::RootHasOnlyItsOwnLabels);
        let labels = if has_all_labels { all_labels.clone() } else { keys.labels() };
        let mut one = QueueReader { reader, config, parent, path: &queue.path, origin: Origin::Listed, keys };
        let kind = one.kind(queue, is_parent);
        let read = QueueConfig { parent: queue.parent, ..one.read(&queue.name, kind, &labels) };
        one.check_unsimulated(queue, &read);
        reader.problems.extend(read.check_resources(parent, config, &Resources::NONE).err());
        has_readable_capacity.push(!reader.problems[known_problems..].iter().any(is_of_capacity));
        queues.push(Arc::new(read));
    }
    for (index, queue) in listed.iter().enumerate() {
        // A capacity that cannot be read would make the sum wrong too, and one problem is enough.
        if !queue.children.is_empty()
            && has_readable_capacity[index]
            && queue.children.iter().all(|&child| has_readable_capacity[child])
        {
            let children: Vec<_> = queue.children.iter().map(|&child| &*queues[child]).collect();
            let fault = siblings::check(&queues[index], &children, config, &|_| Resources::NONE).err();
            let fault = fault.map(|fault| with_unused_label_dropped(fault, &queues, reader));
            reader.problems.extend(fault);
        }
    }
    reader.problems.extend(version_checks::refusals(&queues, config.switches));
    check_workflows(reader);
    if queues.iter().any(|queue| queue.creates_queues || queue.kind == QueueKind::ManagedParent) {
        config.properties = properties.clone();
    }
    config.queues = queues;
}

/// Each queue has a quota for each label, so their product is bounded too.
pub(super) fn check_labels(labels: usize, queues: usize) -> Result<(), Problem> {
    let most = limits::LABELS.min(limits::QUEUE_LABELS / queues.max(1));
    if labels <= most {
        return Ok(());
    }
    let message = format!("{labels} node labels are over the limit, which for {queues} queues is {most}");
    Err(Problem::error(Place::Whole, message))
}

fn is_of_capacity(problem: &Problem) -> bool {
    matches!(&problem.place, Place::Property(key) if key.ends_with(".capacity"))
}

/// Root has every label that any key names, even a key of a queue that no list has.
fn all_labels<'a>(reader: &mut Reader<'a>) -> Vec<&'a str> {
    let mut labels = Vec::new();
    for (suffix, key) in reader.under(PREFIX) {
        // Searching each key is the slow part, and a label's key is always a long one.
        let Some((path, rest)) =
            suffix.get(LABELS_INFIX.len()..).and_then(|_| suffix.split_once(LABELS_INFIX))
        else {
            continue;
        };
        match rest.split_once('.') {
            Some((label, _)) if !path.is_empty() => labels.push(label),
            _ => reader.refuse_for(
                key,
                "a node label key needs a queue path before the label and a setting name after it",
                None,
            ),
        }
    }
    label_set(labels.into_iter())
}

/// Offers to remove the keys of a label that is refused because no queue below root has a share of it.
fn with_unused_label_dropped(fault: Problem, queues: &[Arc<QueueConfig>], reader: &Reader) -> Problem {
    let is_used =
        |label| queues[1..].iter().filter_map(|queue| queue.capacity(label)).any(|own| own.share > 0.0);
    let mut labels = queues[0].capacities.iter().map(|own| own.label.as_str());
    match labels.find(|label| fault.message.contains(&format!("`{label}`")) && !is_used(label)) {
        Some(label) => Problem { repair: Some(siblings::drop_label(reader, label)), ..fault },
        None => fault,
    }
}

fn check_workflows(reader: &mut Reader) {
    const KEY: &str = "yarn.scheduler.capacity.workflow-priority-mappings";
    for rule in java::trimmed_list(&reader.text(KEY).unwrap_or_default()) {
        let parts: Vec<_> = java::tokens(rule, ':').map(java::trim).collect();
        if !matches!(parts[..], [_, _, priority] if priority.parse::<i32>().is_ok()) {
            reader.refuse(KEY, &format!("`{rule}` is not of the form workflow:queue:priority"));
        }
    }
}

impl QueueReader<'_, '_> {
    /// Agrees with Hadoop's `CapacitySchedulerQueueManager.parseQueue`.
    fn kind(&mut self, queue: &ListedQueue, is_parent: &dyn Fn(&str) -> bool) -> QueueKind {
        // The list has been read already; this notes a circle among its variables.
        self.text("queues");
        if self.flag("auto-create-child-queue.enabled") == Some(true) {
            QueueKind::ManagedParent
        } else if !queue.children.is_empty()
            || self.flag("auto-queue-creation-v2.enabled") == Some(true)
            || is_parent(self.path)
        {
            QueueKind::Parent
        } else if queue.parent.is_none() {
            self.refuse("queues", "root lists no queues, and needs at least one");
            let edits =
                [(queue_key("root", "queues"), "default"), (queue_key("root.default", "capacity"), "100")];
            let properties = edits.map(|(key, value)| (key, Some(value.to_owned()))).into();
            if let Some(problem) = self.reader.problems.last_mut() {
                problem.repair = Some(Repair { title: "Add the queue default".to_owned(), properties });
            }
            QueueKind::Parent
        } else {
            QueueKind::Leaf
        }
    }

    /// The refusals that come from settings which have no other effect here.
    fn check_unsimulated(&mut self, listed: &ListedQueue, queue: &QueueConfig) {
        if !queue.is_leaf() && self.flag("reservable") == Some(true) {
            self.refuse("reservable", "only a leaf can be reservable");
        }
        let cluster_policy =
            || (listed.parent.is_none()).then_some("yarn.scheduler.capacity.multi-node-sorting.policy");
        if let Some(key) = self.keys.get("multi-node-sorting.policy").or_else(cluster_policy)
            && let Some(name) = self.reader.text(key).filter(|name| !name.is_empty())
        {
            let class_key = [PREFIX, "multi-node-sorting.policy.", java::trim(&name), ".class"].concat();
            if self.reader.text(&class_key).is_none() {
                self.reader.refuse(key, &format!("the policy needs its class in {class_key}"));
            }
        }
        if self.config.legacy_mode || listed.children.is_empty() || listed.parent.is_none() {
            return;
        }
        for own in queue.capacities.iter().filter(|own| own.vector.is_some()) {
            let key = label_key(self.path, &own.label, "capacity");
            let text = self.reader.text(&key).unwrap_or_default().replace([' ', '[', ']'], "");
            if let Some((name, _)) =
                capacity_text::pairs(&text).find(|(name, _)| self.config.capacity_kind(name).is_none())
            {
                self.reader.refuse(&key, &format!("`{name}` is not among yarn.resource-types"));
            }
        }
    }
}
