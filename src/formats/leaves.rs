//! The queues that work can be given to. Their shares here are rough: they only size made-up work,
//! and the scheduler works out the real ones.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::config::{Calculator, Config, PREFIX, QueueConfig, QueueKind, QueueState, java, label_key};
use crate::scenario::{NodeGroup, Properties, Scenario};

const MADE_UP_USERS: [&str; 3] = ["alice", "bob", "carol"];

pub struct Leaf {
    pub queue: Arc<QueueConfig>,
    /// The partition that it runs in.
    pub label: String,
    /// That partition's memory and vcores.
    pub total: (f64, f64),
    /// Its guarantee and its maximum, as fractions of the partition.
    pub share: f64,
    pub maximum: f64,
}

impl Leaf {
    /// The fraction of the partition that one user can get.
    pub fn user_share(&self) -> f64 {
        let factor = f64::from(self.queue.user_limit_factor);
        if factor < 0.0 { self.maximum } else { (self.share * factor).min(self.maximum) }
    }

    /// The containers of this size that the partition holds.
    pub fn slots(&self, config: &Config, memory_mb: u32, vcores: u32) -> f64 {
        let by_memory =
            self.total.0 / f64::from(memory_mb).max(config.minimum_allocation.memory_mb() as f64).max(1.0);
        if config.calculator != Calculator::Memory {
            by_memory.min(self.total.1 / f64::from(vcores.max(1)))
        } else {
            by_memory
        }
    }

    /// The label that a request must name.
    pub fn asked_label(&self) -> Option<String> {
        (default_label(&self.queue).unwrap_or_default() != self.label).then(|| self.label.clone())
    }
}

/// The label of a queue's ApplicationMasters that name none. They cannot ask for unlabelled nodes instead.
pub fn default_label(queue: &QueueConfig) -> Option<&str> {
    queue.default_label.as_deref().map(str::trim).filter(|label| !label.is_empty())
}

pub struct Leaves<'a> {
    pub config: &'a Config,
    properties: &'a Properties,
    /// Running leaves with a guarantee on some nodes, in the order of the hierarchy.
    pub open: Vec<Leaf>,
    /// The index in `open`, if any, for each name by which an app may name a leaf.
    names: BTreeMap<&'a str, Option<usize>>,
}

impl<'a> Leaves<'a> {
    pub fn new(scenario: &'a Scenario, config: &'a Config) -> Self {
        let mut totals = BTreeMap::<&str, (f64, f64)>::new();
        for NodeGroup { label, count, memory_mb, vcores, .. } in
            scenario.node_groups.iter().filter(|pool| pool.count > 0)
        {
            let total = totals.entry(label).or_default();
            // A pool that leaves its size to its settings is taken to have Hadoop's default.
            total.0 += f64::from(*count) * f64::from(if *memory_mb == 0 { 8192 } else { *memory_mb });
            total.1 += f64::from(*count) * f64::from(*vcores);
        }
        let partitions: Vec<_> = totals
            .into_iter()
            .map(|(label, total)| (label, total, shares(&scenario.properties, config, label, total.0)))
            .collect();
        let mut leaves =
            Self { config, properties: &scenario.properties, open: Vec::new(), names: BTreeMap::new() };
        for (index, queue) in config.queues.iter().enumerate().filter(|(_, queue)| queue.is_leaf()) {
            let usable = partitions.iter().filter(|(label, _, shares)| {
                shares[index].0 > 0.0
                    && queue.accessible_labels.allows(label)
                    && (!label.is_empty() || default_label(queue).is_none())
            });
            let chosen = usable.min_by_key(|(label, ..)| default_label(queue) != Some(label));
            let chosen = chosen.filter(|_| queue.state == QueueState::Running);
            let place = chosen.map(|_| leaves.open.len());
            leaves.names.extend([(queue.name.as_str(), place), (queue.path.as_str(), place)]);
            leaves.open.extend(chosen.map(|(label, total, shares)| Leaf {
                queue: queue.clone(),
                label: (*label).to_owned(),
                total: *total,
                share: shares[index].0,
                maximum: shares[index].1,
            }));
        }
        leaves
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }

    pub fn named(&self, name: &str) -> Option<&Leaf> {
        Some(&self.open[(*self.names.get(name)?)?])
    }

    /// A parent that creates leaves for apps, for a hierarchy that has none yet.
    pub fn creator(&self) -> Option<&QueueConfig> {
        self.config.queues.iter().map(Arc::as_ref).find(|queue| queue.kind == QueueKind::ManagedParent)
    }

    /// Up to three users whose apps reach a leaf, and whether that takes `admitted`. The settings'
    /// own users come first.
    pub fn users(&self, leaf: &Leaf) -> (Vec<String>, bool) {
        let setting =
            |suffix| self.properties.get(&[PREFIX, suffix].concat()).map_or("", |value| value.trim());
        let rules: Vec<Vec<_>> = java::trimmed_list(setting("queue-mappings"))
            .map(|rule| rule.split(':').map(str::trim).collect())
            .collect();
        let is_here = |target: &str| target == leaf.queue.name || target == leaf.queue.path;
        let path: Vec<_> =
            std::iter::successors(Some(&leaf.queue), |queue| Some(&self.config.queues[queue.parent?]))
                .collect();
        let is_allowed = |user: &str| {
            let allows = |queue: &&Arc<QueueConfig>| {
                [&queue.submit_acl, &queue.administer_acl]
                    .iter()
                    .any(|acl| acl.allows(user, self.config.groups_of(user)))
            };
            !self.config.acls_enabled || path.iter().any(allows)
        };
        // An app that names its queue by its path is moved only by mappings that override.
        let overrides = java::parse_bool(setting("queue-mappings-override.enable")) == Some(true);
        let stays = |user: &str| {
            let applies = |rule: &&Vec<&str>| match rule[..] {
                ["u", source, _] => source == user || source == "%user",
                ["g", group, _] => self.config.groups_of(user).iter().any(|own| own == group),
                _ => false,
            };
            !overrides
                || setting("mapping-rule-json").is_empty()
                    && rules.iter().find(applies).is_none_or(|rule| is_here(rule[2]))
        };
        let mapped = rules
            .iter()
            .filter(|rule| matches!(rule[..], ["u", _, target] if is_here(target)))
            .map(|rule| rule[1]);
        let listed = path.iter().flat_map(|queue| &queue.submit_acl.users).map(String::as_str);
        let mut users: Vec<String> = Vec::new();
        for user in mapped.chain(listed).chain(MADE_UP_USERS).filter(|user| !user.contains('%')) {
            if users.len() < MADE_UP_USERS.len()
                && !users.iter().any(|known| known == user)
                && is_allowed(user)
                && stays(user)
            {
                users.push(user.to_owned());
            }
        }
        if users.is_empty() { (MADE_UP_USERS.map(str::to_owned).to_vec(), true) } else { (users, false) }
    }
}

/// Each queue's guarantee and maximum, as fractions of a partition.
fn shares(properties: &Properties, config: &Config, label: &str, total_mb: f64) -> Vec<(f64, f64)> {
    let value = |queue: &QueueConfig, suffix| {
        properties.get(&label_key(&queue.path, label, suffix)).map_or("", |value| value.trim())
    };
    let number =
        |text: &str| java::parse_double(text.trim_end_matches(['w', '%'])).filter(|number| *number >= 0.0);
    let absolute = |text: &str| {
        let amount = text.split_once("memory")?.1.split_once('=')?.1.split([',', ']']).next()?.trim();
        let (digits, unit) = amount.split_at(amount.find(['G', 'T', 'M']).unwrap_or(amount.len()));
        let unit_mb = [("G", 1024.0), ("T", 1_048_576.0)]
            .iter()
            .find(|(start, _)| unit.starts_with(start))
            .map_or(1.0, |known| known.1);
        Some(if amount.ends_with(['w', '%']) {
            number(amount)? / 100.0
        } else {
            number(digits)? * unit_mb / total_mb
        })
    };
    let mut weights = vec![0.0; config.queues.len()];
    for queue in config.queues.iter().filter(|queue| value(queue, "capacity").ends_with('w')) {
        weights[queue.parent.unwrap_or(0)] += number(value(queue, "capacity")).unwrap_or(0.0);
    }
    let mut shares: Vec<(f64, f64)> = vec![(1.0, 1.0)];
    for queue in &config.queues[1..] {
        let (parent, capacity, maximum) =
            (queue.parent.unwrap_or(0), value(queue, "capacity"), value(queue, "maximum-capacity"));
        let whole = if capacity.ends_with('w') { weights[parent].max(f64::MIN_POSITIVE) } else { 100.0 };
        let (above, ceiling) = shares[parent];
        let share = absolute(capacity).unwrap_or(above * number(capacity).unwrap_or(0.0) / whole);
        let maximum = absolute(maximum).unwrap_or(ceiling * number(maximum).unwrap_or(100.0) / 100.0);
        shares.push((share.min(above), maximum.min(ceiling)));
    }
    shares
}
