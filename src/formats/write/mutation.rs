//! The body of a PUT to `/ws/v1/cluster/scheduler-conf`. Agrees with Hadoop's `ConfigurationUpdateAssembler`.

use std::collections::{BTreeMap, BTreeSet};

use super::changes::changes;
use super::files::{XML_DECLARATION, escaped};
use crate::config::table::{self, Needs, Version};
use crate::config::{ListedQueue, PREFIX, hierarchy};
use crate::scenario::{Place, Problem, Properties, Severity};

const API_SINCE: Version = Version { major: 2, minor: 9 };

/// The mutation that turns `before` into `after`. What it cannot do, or not alone, goes to `problems`.
pub fn body(
    before: &Properties,
    after: &Properties,
    version: Option<Version>,
    problems: &mut Vec<Problem>,
) -> String {
    let (old_queues, new_queues) = (hierarchy(before), hierarchy(after));
    let paths =
        |queues: &'_ [ListedQueue]| queues.iter().map(|queue| queue.path.clone()).collect::<BTreeSet<_>>();
    let (old, new) = (paths(&old_queues), paths(&new_queues));
    let mut warn = |key: &str, message: String| {
        problems.push(Problem::new(Severity::Warning, Place::Property(key.to_owned()), message))
    };
    if let Some(version) = version.filter(|version| !version.has(API_SINCE)) {
        warn(
            "yarn.scheduler.configuration.store.class",
            format!("This API came with Hadoop {API_SINCE}, and yours is {version}."),
        );
    }
    let (mut params, mut global) = (BTreeMap::<&str, String>::new(), String::new());
    for change in changes(before, after, version) {
        if !change.key.starts_with(PREFIX) {
            warn(
                change.key,
                format!("The API cannot change it. Edit yarn-site.xml; it needs {}.", change.needs.title()),
            );
            continue;
        } else if change.needs != Needs::RefreshQueues {
            warn(change.key, format!("The API stores it, but it needs {}.", change.needs.title()));
        }
        let found = table::lookup(change.key);
        match found.and_then(|found| found.queue).filter(|path| old.contains(*path) || new.contains(*path)) {
            // The API keeps the lists of queues itself, and drops a removed queue's keys.
            Some(path) if !new.contains(path) || &change.key[PREFIX.len() + path.len()..] == ".queues" => {}
            Some(path) => {
                *params.entry(path).or_default() +=
                    &entry(&change.key[PREFIX.len() + path.len() + 1..], change.after.or(Some("")), 6)
            }
            None => global += &entry(change.key, change.after, 4),
        }
    }
    let mut text = format!("{XML_DECLARATION}<sched-conf>\n");
    for queue in &old_queues {
        if !new.contains(&queue.path)
            && queue.parent.is_some_and(|parent| new.contains(&old_queues[parent].path))
        {
            text += &format!("  <remove-queue>{}</remove-queue>\n", escaped(&queue.path));
            warn(
                &[PREFIX, &queue.path, ".state"].concat(),
                "Set it to STOPPED first, and let its apps end: Hadoop removes only a stopped queue."
                    .to_owned(),
            );
        }
    }
    for (tag, is_new) in [("add-queue", true), ("update-queue", false)] {
        for path in
            new_queues.iter().map(|queue| queue.path.as_str()).filter(|path| old.contains(*path) != is_new)
        {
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

/// A queue's key is removed by an empty value, and a global one by none.
fn entry(key: &str, value: Option<&str>, indent: usize) -> String {
    let value = value.map(|value| format!("<value>{}</value>", escaped(value))).unwrap_or_default();
    format!("{:indent$}<entry><key>{}</key>{value}</entry>\n", "", escaped(key))
}
