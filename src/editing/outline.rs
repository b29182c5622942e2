//! The hierarchy as the `queues` lists give it, whether or not Hadoop would load it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Capacity, Mode};
use crate::config::{ListedQueue, PREFIX, fair, hierarchy, java, label_key, queue_key};
use crate::platform;
use crate::scenario::{NodeGroup, Properties, Scenario, Seconds};

/// Root's index in an [`Outline`].
pub const ROOT: usize = 0;

/// The key of a queue's capacity on the nodes with `label`, which is empty for unlabelled nodes.
pub fn capacity_key(path: &str, label: &str) -> String {
    label_key(path, label, "capacity")
}

/// The key of a queue's maximum on the nodes with `label`.
pub fn maximum_key(path: &str, label: &str) -> String {
    label_key(path, label, "maximum-capacity")
}

/// Whether a scenario, with its platform's defaults, runs the Fair Scheduler.
pub fn runs_fair(scenario: &Scenario) -> bool {
    fair::is_fair(&platform::properties(scenario))
}

/// The items of a comma list.
pub(super) fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

pub(super) fn is_on(properties: &Properties, key: &str) -> bool {
    properties.get(key).is_some_and(|value| java::is_true(value))
}

/// Whether legacy queue mode is on, in which Hadoop checks siblings' capacities against each other.
pub(super) fn is_legacy(properties: &Properties) -> bool {
    let value = properties.get(&format!("{PREFIX}legacy-queue-mode.enabled"));
    value.and_then(|value| java::parse_bool(value)) != Some(false)
}

/// A queue's capacity. One that is absent or unreadable is 0%.
pub(super) fn capacity(properties: &Properties, path: &str, label: &str) -> Capacity {
    let written = properties.get(&capacity_key(path, label)).and_then(|text| Capacity::parse(text));
    written.unwrap_or(Capacity::new(Mode::Percent, 0.0))
}

/// The groups that are there in the first second at which groups have joined to the most memory.
pub fn at_largest(groups: &[NodeGroup]) -> impl Iterator<Item = &NodeGroup> {
    let present = move |at_s: Seconds| {
        let has_left = move |group: &NodeGroup| {
            group.leave_s.is_some_and(|leave_s| group.join_s < leave_s && leave_s <= at_s)
        };
        groups.iter().filter(move |group| group.join_s <= at_s && !has_left(group))
    };
    let size = |at_s: &Seconds| {
        present(*at_s).map(|group| u64::from(group.count) * u64::from(group.memory_mb.max(1))).sum::<u64>()
    };
    let joins: BTreeSet<Seconds> = groups.iter().map(|group| group.join_s).collect();
    present(joins.into_iter().rev().max_by_key(size).unwrap_or(0))
}

/// The memory and vcores of the nodes with `label`.
pub(super) fn partition_size(scenario: &Scenario, label: &str) -> (f64, f64) {
    let groups = at_largest(&scenario.node_groups).filter(|group| group.label == label);
    groups.fold((0.0, 0.0), |(memory_mb, vcores), group| {
        let count = f64::from(group.count);
        (memory_mb + count * f64::from(group.memory_mb), vcores + count * f64::from(group.vcores))
    })
}

/// All listed queues, each before its descendants, with ways to find them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outline {
    pub queues: Vec<ListedQueue>,
    creates_children: Vec<bool>,
    by_path: BTreeMap<String, usize>,
    /// By the short way to name a queue. `None` for a name that several queues have.
    by_name: BTreeMap<String, Option<usize>>,
}

impl Outline {
    pub fn new(properties: &Properties) -> Self {
        let switches = ["auto-create-child-queue.enabled", "auto-queue-creation-v2.enabled"];
        let creates = |path: &str| switches.iter().any(|switch| is_on(properties, &queue_key(path, switch)));
        Self::of_queues(hierarchy(properties), &creates)
    }

    pub(super) fn of_queues(queues: Vec<ListedQueue>, creates: &dyn Fn(&str) -> bool) -> Self {
        let (mut by_path, mut by_name) = (BTreeMap::new(), BTreeMap::new());
        let mut creates_children = Vec::new();
        for (index, queue) in queues.iter().enumerate() {
            by_path.entry(queue.path.clone()).or_insert(index);
            by_name.entry(queue.name.clone()).and_modify(|only| *only = None).or_insert(Some(index));
            creates_children.push(creates(&queue.path));
        }
        Self { queues, creates_children, by_path, by_name }
    }

    /// The same queues as the Fair Scheduler finds them: by their paths, with or without `root.`.
    pub(super) fn known_by_paths(mut self) -> Self {
        let below_root = self
            .by_path
            .iter()
            .filter_map(|(path, &queue)| Some((path.strip_prefix("root.")?.to_owned(), Some(queue))));
        self.by_name = below_root.collect();
        self
    }

    /// Whether Hadoop makes children for a queue as apps arrive.
    pub fn creates_children(&self, queue: usize) -> bool {
        self.creates_children[queue]
    }

    /// Whether apps can run in a queue.
    pub fn is_leaf(&self, queue: usize) -> bool {
        queue != ROOT && self.queues[queue].children.is_empty() && !self.creates_children[queue]
    }

    /// The queues below root that list no children.
    pub fn leaves(&self) -> impl Iterator<Item = &ListedQueue> {
        self.queues.iter().skip(1).filter(|queue| queue.children.is_empty())
    }

    /// The queue with this full path.
    pub fn find(&self, path: &str) -> Option<usize> {
        self.by_path.get(path).copied()
    }

    /// The queue that an app would mean by this: a full path, or a name that only one queue has.
    pub fn resolve(&self, reference: &str) -> Option<usize> {
        self.find(reference).or_else(|| *self.by_name.get(reference)?)
    }

    /// The shortest way to name a queue.
    pub fn reference(&self, queue: usize) -> &str {
        let entry = &self.queues[queue];
        if self.resolve(&entry.name) == Some(queue) { &entry.name } else { &entry.path }
    }

    /// The queue to which a property belongs, and the rest of the key.
    pub fn owner<'k>(&self, key: &'k str) -> Option<(usize, &'k str)> {
        let rest = key.strip_prefix(PREFIX)?;
        rest.rmatch_indices('.').find_map(|(dot, _)| Some((self.find(&rest[..dot])?, &rest[dot + 1..])))
    }

    /// A queue and its descendants.
    pub fn subtree(&self, queue: usize) -> std::ops::Range<usize> {
        let depth = self.queues[queue].depth;
        let below = self.queues[queue + 1..].iter().take_while(|entry| entry.depth > depth).count();
        queue..queue + 1 + below
    }

    /// A queue's parent's children, itself included. Root has none.
    pub fn siblings(&self, queue: usize) -> &[usize] {
        self.queues[queue].parent.map_or(&[], |parent| &self.queues[parent].children)
    }

    /// A queue's siblings without itself.
    pub fn others(&self, queue: usize) -> Vec<usize> {
        self.siblings(queue).iter().copied().filter(|&other| other != queue).collect()
    }

    /// A queue, its parent and so on up to root.
    pub fn lineage(&self, queue: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(queue), |&queue| self.queues[queue].parent)
    }

    /// Each queue's capacity as it is written.
    pub fn capacities(&self, properties: &Properties, label: &str) -> Vec<Capacity> {
        self.queues.iter().map(|entry| capacity(properties, &entry.path, label)).collect()
    }

    /// Each queue's part of its parent's memory on the nodes with `label`. Siblings' parts sum to
    /// at most 1, even where Hadoop would refuse what they claim.
    pub fn fractions(&self, scenario: &Scenario, label: &str) -> Vec<f64> {
        let capacities = self.capacities(&scenario.properties, label);
        let mut fractions = vec![1.0; self.queues.len()];
        let mut sizes_mb = vec![partition_size(scenario, label).0; self.queues.len()];
        for (parent, entry) in self.queues.iter().enumerate() {
            // Absolute amounts are served first, then percentages, and weights take what is left.
            let mut left = 1.0;
            for (mode, whole) in
                [(Mode::Absolute, sizes_mb[parent]), (Mode::Percent, 100.0), (Mode::Weight, 0.0)]
            {
                let claims = entry.children.iter().map(|&child| (child, capacities[child].memory()));
                let claims = claims.filter(|(_, amount)| amount.mode == mode);
                let claimed: f64 = claims.clone().map(|(_, amount)| amount.value).sum();
                let part_for_one = if claimed > 0.0 { left / claimed.max(whole) } else { 0.0 };
                for (child, amount) in claims {
                    fractions[child] = amount.value * part_for_one;
                    sizes_mb[child] = sizes_mb[parent] * fractions[child];
                }
                left = (left - claimed * part_for_one).max(0.0);
            }
        }
        fractions
    }

    /// Each queue's part of its parent, where siblings share that by these weights alone.
    pub fn parts_by_weight(&self, weights: &[f64]) -> Vec<f64> {
        let mut parts = vec![1.0; self.queues.len()];
        for children in self.queues.iter().map(|entry| &entry.children) {
            let sum = children.iter().map(|&child| weights[child]).sum::<f64>().max(f64::MIN_POSITIVE);
            children.iter().for_each(|&child| parts[child] = weights[child] / sum);
        }
        parts
    }

    /// Each queue's part of the whole, from [`Self::fractions`].
    pub fn overall(&self, fractions: &[f64]) -> Vec<f64> {
        let mut overall = fractions.to_vec();
        for (queue, entry) in self.queues.iter().enumerate() {
            overall[queue] *= entry.parent.map_or(1.0, |parent| overall[parent]);
        }
        overall
    }

    /// Whether a queue may use the nodes with `label`.
    pub fn has_access(&self, properties: &Properties, queue: usize, label: &str) -> bool {
        let below_root = self.lineage(queue).filter(|&above| above != ROOT);
        let mut lists = below_root.filter_map(|above| {
            properties.get(&queue_key(&self.queues[above].path, "accessible-node-labels"))
        });
        label.is_empty()
            || lists.next().is_none_or(|list| items(list).any(|item| item == "*" || item == label))
    }

    /// The empty label, then every label that a node has or a queue has a capacity for.
    pub fn labels(&self, scenario: &Scenario) -> Vec<String> {
        let in_key = |key: &'_ String| {
            let (_, rest) = key.strip_suffix(".capacity")?.split_once(".accessible-node-labels.")?;
            Some(rest.to_owned())
        };
        let mut labels = BTreeSet::from([String::new()]);
        labels.extend(scenario.node_groups.iter().map(|group| group.label.clone()));
        labels.extend(scenario.properties.keys().filter_map(in_key));
        labels.into_iter().collect()
    }

    /// Says why neither scheduler would let a child of `parent` have this name.
    pub(super) fn check_child_name(&self, parent: usize, name: &str) -> Result<(), String> {
        let parent = &self.queues[parent].path;
        if name.is_empty() {
            Err("A queue needs a name.".to_owned())
        } else if name.contains('.') {
            Err("A name can't contain a dot, because dots separate the parts of a queue's path.".to_owned())
        } else if name.trim() != name {
            Err("A name can't start or end with a space.".to_owned())
        } else if self.find(&format!("{parent}.{name}")).is_some() {
            Err(format!("{parent} already has a queue named “{name}”."))
        } else {
            Ok(())
        }
    }
}
