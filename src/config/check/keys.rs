//! What is to be said of each key: that Hadoop ignores it, that the user's version lacks it, or that it
//! is not simulated.

use std::collections::{BTreeMap, BTreeSet};

use super::{unknown, values};
use crate::config::reader::{warning, with_value};
use crate::config::table::{self, Fidelity, KnownKey, Needs, Scope, Version};
use crate::config::{Config, MANAGED_TEMPLATE, QueueConfig, Reader, fair, hierarchy, java, queue_key};
use crate::platform::Switches;
use crate::scenario::{Place, Problem, Properties, PropertyEdits, Repair, Severity};

/// A generated file repeats its fault, so only this many problems of each severity are listed.
pub(super) const LISTED: usize = 200;

pub(super) struct KeyChecker<'a> {
    pub reader: Reader<'a>,
    /// `None` if Hadoop refuses the properties, or they are those after a change.
    pub config: Option<&'a Config>,
    pub problems: Vec<Problem>,
    properties: &'a Properties,
    version: Option<Version>,
    /// Each listed queue's place in `Config::queues`.
    listed: BTreeMap<String, usize>,
    later_queues: &'a BTreeSet<String>,
    unlisted: BTreeSet<&'a str>,
    unknown_count: usize,
    is_fair: bool,
}

impl<'a> KeyChecker<'a> {
    pub fn new(
        properties: &'a Properties,
        config: Option<&'a Config>,
        version: Option<Version>,
        later_queues: &'a BTreeSet<String>,
    ) -> Self {
        let mut listed = BTreeMap::new();
        match config {
            Some(config) => listed.extend(config.queues.iter().map(|queue| queue.path.clone()).zip(0..)),
            None => listed.extend(hierarchy(properties).into_iter().map(|queue| queue.path).zip(0..)),
        }
        let (reader, problems, unlisted) = (Reader::new(properties), Vec::new(), BTreeSet::new());
        Self {
            reader,
            config,
            problems,
            properties,
            version,
            listed,
            later_queues,
            unlisted,
            unknown_count: 0,
            is_fair: fair::is_fair(properties),
        }
    }

    pub fn key(&mut self, key: &'a str) {
        let Some(value) = self.reader.text(key) else { return };
        if !self.is_fair && fair::is_fair_key(key) {
            let message = "the Capacity Scheduler ignores the Fair Scheduler's keys".to_owned();
            return self.problems.push(with_value(warning(key, message), key, None));
        }
        // One problem tells of all the Capacity Scheduler's keys, and the allocation file is in the scenario.
        if self.is_fair && (fair::is_capacity_key(key) || key == "yarn.scheduler.fair.allocation.file") {
            return;
        }
        let Some(found) = table::lookup(key) else {
            self.unknown_count += 1;
            // Finding the nearest key is slow, and the rest would not be listed anyway.
            let known = (self.unknown_count <= LISTED).then_some(&self.listed);
            return self.problems.extend(unknown::problem(key, self.properties, known));
        };
        let queue = found.queue.and_then(|path| self.listed.get(path).copied());
        if let Some(path) = found.queue.filter(|&path| queue.is_none() && !self.may_come(path, &found)) {
            return self.unlisted_queue(key, path);
        }
        let queue = self.config.zip(queue).map(|(config, index)| &*config.queues[index]);
        let switches = Switches::of(self.version.unwrap_or(Version::DEFAULT));
        let default = switches.default_of(key).unwrap_or(found.property.default);
        let is_default = java::trim(&value).is_empty() || java::trim(&value).eq_ignore_ascii_case(default);
        let (version, since) = (self.version.unwrap_or(Version::DEFAULT), found.property.since);
        if !found.property.is_in(switches.version) {
            let when = if found.property.skips_3_1 {
                "2.10 and 3.2 have".to_owned()
            } else {
                format!("was added in {since}")
            };
            let message = format!("Hadoop {version} ignores this setting, which {when}");
            return self.problems.extend((!is_default).then(|| with_value(warning(key, message), key, None)));
        }
        if let Some(cause) =
            queue.and_then(|queue| why_ignored(&found, queue, &value)).filter(|_| !is_default)
        {
            return self.problems.push(with_value(warning(key, cause), key, None));
        }
        let since = found.since(&value);
        if !version.has(since) && switches.version.has(since) && !is_default {
            let message = format!(
                "Hadoop {version} does not have this setting, which was added in {since}; Headroom applies it anyway"
            );
            self.problems.push(warning(key, message));
        }
        if found.property.fidelity == Fidelity::NotSimulated && !is_default {
            let message = format!(
                "the simulation ignores this setting. {}",
                found.property.meaning.trim_end_matches('.')
            );
            self.problems.push(Problem::new(
                Severity::NotSimulated,
                Place::Property(key.to_owned()),
                message,
            ));
        }
        let queue = queue.filter(|_| found.template.is_none());
        self.problems.extend(values::problems((key, &value), &found, queue, self.config, switches));
    }

    /// A key that a change sets or removes.
    pub fn changed_key(&mut self, key: &'a str) {
        let needs =
            table::lookup(key).map_or(Needs::RefreshQueues, |found| found.property.needs_on(self.version));
        if self.is_fair && fair::is_capacity_key(key) {
            self.problems.push(warning(key, "the Fair Scheduler ignores this key".to_owned()));
        } else if needs != Needs::RefreshQueues {
            self.problems
                .push(warning(key, format!("a change of this needs {}, not only a refresh", needs.title())));
        }
        self.key(key);
    }

    /// Whether the keys of a queue that is not listed may yet be read.
    fn may_come(&mut self, path: &str, found: &KnownKey) -> bool {
        let mut above = path.rmatch_indices('.').map(|(dot, _)| &path[..dot]);
        let nearest = above.find(|path| self.listed.contains_key(*path)).unwrap_or("root");
        let mut switches = ["auto-queue-creation-v2.enabled", "auto-create-child-queue.enabled"].into_iter();
        self.later_queues.contains(path)
            || (found.template.is_some() && path.ends_with(".*"))
            || switches.any(|switch| self.reader.flag(&queue_key(nearest, switch)) == Some(true))
    }

    fn unlisted_queue(&mut self, key: &str, path: &'a str) {
        let mut above = path.rmatch_indices('.').map(|(dot, _)| &path[..dot]);
        if above.any(|parent| self.unlisted.contains(parent)) || !self.unlisted.insert(path) {
            return;
        }
        let mut message = format!(
            "{path} is not in its parent's `queues` list, or that parent does not exist, so Hadoop ignores all its keys"
        );
        let own_keys = self.reader.under(&queue_key(path, ""));
        let mut properties: PropertyEdits = own_keys.iter().map(|&(_, key)| (key.to_owned(), None)).collect();
        let mut title = format!("Remove the keys of {path}");
        if let Some(meant) =
            (self.unlisted.len() <= LISTED).then(|| unknown::nearest_path(path, &self.listed)).flatten()
        {
            let moved = own_keys
                .iter()
                .map(|&(suffix, key)| (queue_key(meant, suffix), self.properties.get(key).cloned()));
            let moved: Vec<_> = moved.collect();
            if !moved.iter().any(|(key, _)| self.properties.contains_key(key)) {
                message += &format!("; did you mean {meant}?");
                title = format!("Move its keys to {meant}");
                properties.extend(moved);
            }
        }
        self.problems.push(Problem { repair: Some(Repair { title, properties }), ..warning(key, message) });
    }
}

fn why_ignored(found: &KnownKey, queue: &QueueConfig, value: &str) -> Option<String> {
    let (path, suffix) = (&queue.path, found.property.key);
    let cause = match (found.template, found.property.scope) {
        (Some(MANAGED_TEMPLATE), _) if queue.template.is_none() => {
            "does not have auto-create-child-queue.enabled set to true"
        }
        (Some(template), _) if template != MANAGED_TEMPLATE && !queue.creates_queues => {
            "does not have auto-queue-creation-v2.enabled set to true"
        }
        (Some(_), _) => return None,
        (_, Scope::Leaf) if !queue.is_leaf() => {
            "is a parent queue, and its children do not inherit the setting"
        }
        (_, Scope::Parent) if queue.is_leaf() && suffix != "queues" => {
            "is a leaf queue, and the setting applies only to parent queues"
        }
        _ if path != "root" => return None,
        _ if suffix == "accessible-node-labels" && java::trim(value) != "*" => {
            "always has access to all node labels"
        }
        _ if suffix == "capacity" && java::parse_float(value).is_some_and(|percent| percent != 100.0) => {
            "always has a capacity of 100%"
        }
        _ => return None,
    };
    Some(format!("Hadoop ignores this setting, because the queue {path} {cause}"))
}
