//! Loads the Fair Scheduler's settings as a starting ResourceManager does.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::keys::is_capacity_key;
use super::{from_root, problem};
use crate::config::cluster::CALCULATOR_KEY;
use crate::config::fair_config::{Allocations, FairConfig, FairSettings, Policy, Rule};
use crate::config::{
    Checked, Config, DOMINANT_CALCULATOR, Origin, PREFIX, QueueConfig, QueueKind, Reader, java,
};
use crate::platform::{Switch, Switches};
use crate::scenario::{Problem, Properties, Severity};

/// Its problems are also those that stop no run. Without an allocation file, Hadoop runs as with an empty one.
pub fn load(properties: &Properties, allocation_file: Option<&str>, switches: Switches) -> Checked {
    let read = properties.iter().filter(|(key, _)| !is_capacity_key(key));
    let mut read: Properties = read.map(|(key, value)| (key.clone(), value.clone())).collect();
    // A container must fit in every resource, whatever the policy, and nodes are offered at their heartbeats.
    read.insert(CALCULATOR_KEY.to_owned(), DOMINANT_CALCULATOR.to_owned());
    read.insert([PREFIX, "schedule-asynchronously.enable"].concat(), "false".to_owned());
    let mut reader = Reader::new(&read);
    let mut config = Config::read(&mut reader, switches);
    let settings = FairSettings::read(&mut reader, &config);
    let mut problems = reader.problems;
    let allocations =
        allocation_file.map(|text| Allocations::read(text, &config, &mut problems)).unwrap_or_default();
    let rules =
        if allocations.rules.is_empty() { Rule::implied(&settings) } else { allocations.rules.clone() };
    let fair = FairConfig { settings, allocations, rules };
    let stops = problems.iter().any(Problem::stops_run);
    if !stops {
        config.queues = Hierarchy::new(&fair, &config).listed(&mut problems);
        config.fair = Some(Arc::new(fair));
    }
    problems.sort_by_key(|problem| problem.severity);
    Checked { config: (!stops).then_some(config), problems }
}

/// The queues that Hadoop has made so far, by path.
struct Hierarchy<'a> {
    fair: &'a FairConfig,
    config: &'a Config,
    queues: BTreeMap<String, QueueConfig>,
    made: usize,
}

impl<'a> Hierarchy<'a> {
    fn new(fair: &'a FairConfig, config: &'a Config) -> Self {
        let mut hierarchy = Self { fair, config, queues: BTreeMap::new(), made: 0 };
        hierarchy.add("root", QueueKind::Parent);
        if config.switches.has(Switch::FairDefaultQueueAlwaysExists) {
            hierarchy.add("root.default", QueueKind::Leaf);
            // Both are made before the file is read, and take its policies only if those go together.
            if !fair.policy_of("root").allows_child(fair.policy_of("root.default")) {
                let queues = hierarchy.queues.values_mut().flat_map(|queue| &mut queue.fair);
                queues.for_each(|queue| queue.policy = Policy::Fair);
            }
        }
        hierarchy
    }

    fn add(&mut self, path: &str, kind: QueueKind) {
        let parent = path.rsplit_once('.').and_then(|(parent, _)| self.queues.get(parent));
        let mut queue = self.fair.queue(self.config, parent, path, (kind, Origin::Listed));
        queue.fair.iter_mut().for_each(|queue| queue.creation_order = self.made);
        self.made += 1;
        self.queues.insert(path.to_owned(), queue);
    }

    /// Makes a queue and those above it, as far as their policies allow.
    fn make(&mut self, path: &str, kind: QueueKind) -> Result<(), String> {
        let Some((parent, _)) = path.rsplit_once('.') else { return Ok(()) };
        if !self.queues.contains_key(parent) {
            self.make(parent, QueueKind::Parent)?;
        }
        if kind == QueueKind::Parent && self.queues.get(path).is_some_and(QueueConfig::is_leaf) {
            self.queues.remove(path);
        }
        if !self.queues.contains_key(path) {
            self.fair.check_child(&self.queues[parent], path, kind)?;
            self.add(path, kind);
        }
        Ok(())
    }

    /// Root first, each queue before its children, and siblings in the order of the file.
    fn listed(mut self, problems: &mut Vec<Problem>) -> Vec<Arc<QueueConfig>> {
        let Allocations { queues: declared, paths, .. } = &self.fair.allocations;
        for kind in [QueueKind::Leaf, QueueKind::Parent] {
            let is_of_kind = |path: &&String| declared[*path].is_parent == (kind == QueueKind::Parent);
            let mut paths: Vec<_> = paths.iter().filter(is_of_kind).collect();
            java::sort_as_hash_map(&mut paths, |path| java::hash_code(path));
            for path in paths {
                if let Err(cause) = self.make(&from_root(path), kind) {
                    let cause = format!("Hadoop starts without {path}: {cause}");
                    problems.push(problem(Severity::Warning, declared[path].line, &cause));
                }
            }
        }
        let places: BTreeMap<&str, usize> = paths.iter().map(String::as_str).zip(0..).collect();
        let mut children = BTreeMap::<&str, Vec<&str>>::new();
        for path in self.queues.keys() {
            path.rsplit_once('.')
                .into_iter()
                .for_each(|(parent, _)| children.entry(parent).or_default().push(path));
        }
        let (mut listed, mut unvisited) = (Vec::new(), vec![("root", None)]);
        while let Some((path, parent)) = unvisited.pop() {
            let mut below = children.remove(path).unwrap_or_default();
            below.sort_by_key(|child| places.get(child));
            unvisited.extend(below.into_iter().rev().map(|child| (child, Some(listed.len()))));
            listed.push(Arc::new(QueueConfig { parent, ..self.queues[path].clone() }));
        }
        listed
    }
}
