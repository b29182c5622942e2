//! The body of a PUT to `/ws/v1/cluster/scheduler-conf`. Agrees with Hadoop's `ConfigurationUpdateAssembler`.

use std::collections::{BTreeMap, BTreeSet};

use super::changes::{Change, changes};
use super::files::{XML_DECLARATION, escaped};
use crate::config::table::{self, Needs, Version};
use crate::config::{ListedQueue, PREFIX, hierarchy, queue_key};
use crate::scenario::{Place, Problem, Properties, Severity};

const API_SINCE: Version = Version { major: 2, minor: 9 };

type Warn<'a> = &'a mut dyn FnMut(&str, String);

/// The mutation that turns `before` into `after`. What it cannot do, or not alone, goes to `problems`.
pub fn body(
    before: &Properties,
    after: &Properties,
    version: Option<Version>,
    problems: &mut Vec<Problem>,
) -> String {
    let mut warn = |key: &str, message: String| {
        problems.push(Problem::new(Severity::Warning, Place::Property(key.to_owned()), message))
    };
    if let Some(version) = version.filter(|version| !version.has(API_SINCE)) {
        warn(
            "yarn.scheduler.configuration.store.class",
            format!("This API came with Hadoop {API_SINCE}, and yours is {version}."),
        );
    }
    let mut mutation = Mutation {
        old: Queues::of(before),
        new: Queues::of(after),
        params: BTreeMap::new(),
        global: String::new(),
    };
    for change in changes(before, after, version) {
        mutation.take(&change, &mut warn);
    }
    mutation.xml(&mut warn)
}

struct Queues {
    listed: Vec<ListedQueue>,
    paths: BTreeSet<String>,
}

impl Queues {
    fn of(properties: &Properties) -> Self {
        let listed = hierarchy(properties);
        Self { paths: listed.iter().map(|queue| queue.path.clone()).collect(), listed }
    }
}

struct Mutation<'a> {
    old: Queues,
    new: Queues,
    /// The entries for each queue, by its path, and those for no queue.
    params: BTreeMap<&'a str, String>,
    global: String,
}

impl<'a> Mutation<'a> {
    fn take(&mut self, change: &Change<'a>, warn: Warn) {
        let (key, needs) = (change.key, change.needs.title());
        if !key.starts_with(PREFIX) {
            return warn(key, format!("The API cannot change it. Edit yarn-site.xml; it needs {needs}."));
        } else if change.needs != Needs::RefreshQueues {
            warn(key, format!("The API stores it, but it needs {needs}."));
        }
        let is_listed = |path: &&str| self.old.paths.contains(*path) || self.new.paths.contains(*path);
        let Some(path) = table::lookup(key).and_then(|found| found.queue).filter(is_listed) else {
            return self.global += &entry(key, change.after, 4);
        };
        let suffix = &key[PREFIX.len() + path.len() + 1..];
        // The API keeps the lists of queues itself, and drops a removed queue's keys.
        if self.new.paths.contains(path) && suffix != "queues" {
            *self.params.entry(path).or_default() += &entry(suffix, change.after.or(Some("")), 6);
        }
    }

    fn xml(self, warn: Warn) -> String {
        let Self { old, new, params, global } = self;
        let mut text = format!("{XML_DECLARATION}<sched-conf>\n");
        for queue in old.listed.iter().filter(|queue| !new.paths.contains(&queue.path)) {
            if queue.parent.is_some_and(|parent| new.paths.contains(&old.listed[parent].path)) {
                text += &format!("  <remove-queue>{}</remove-queue>\n", escaped(&queue.path));
                let advice =
                    "Set it to STOPPED first, and let its apps end: Hadoop removes only a stopped queue.";
                warn(&queue_key(&queue.path, "state"), advice.to_owned());
            }
        }
        for (tag, is_new) in [("add-queue", true), ("update-queue", false)] {
            let paths = new.listed.iter().map(|queue| queue.path.as_str());
            for path in paths.filter(|path| old.paths.contains(*path) != is_new) {
                let Some(params) = params.get(path).map(String::as_str).or(is_new.then_some("")) else {
                    continue;
                };
                text += &format!(
                    "  <{tag}>\n    <queue-name>{}</queue-name>\n    <params>\n{params}    </params>\n  </{tag}>\n",
                    escaped(path)
                );
            }
        }
        if !global.is_empty() {
            text += &format!("  <global-updates>\n{global}  </global-updates>\n");
        }
        text + "</sched-conf>\n"
    }
}

/// A queue's key is removed by an empty value, and a global one by none.
fn entry(key: &str, value: Option<&str>, indent: usize) -> String {
    let value = value.map(|value| format!("<value>{}</value>", escaped(value))).unwrap_or_default();
    format!("{:indent$}<entry><key>{}</key>{value}</entry>\n", "", escaped(key))
}
