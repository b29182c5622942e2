//! What differs from the import, and what each change takes to come into effect.

use std::collections::{BTreeMap, BTreeSet};

use super::change::Change;
use super::nodes::{PoolSetting, node_changes};
use super::refresh::obstacles;
use super::settings::{Settings, stopped_queues};
use super::{allocations, frameworks};
use crate::config::table::{self, Needs, Version};
use crate::formats::privacy::HIDDEN;
use crate::formats::syntax::json::quoted;
use crate::scenario::units::plural;
use crate::scenario::{Problem, Properties, SettingsFile};

pub struct Changes {
    /// The cluster's in the order of their keys, and then each pool's.
    pub settings: Vec<Change>,
    /// The changes of nodes that are no settings, each as a sentence.
    pub nodes: Vec<String>,
    /// What must be done besides editing the files, each as a sentence.
    pub conditions: Vec<String>,
}

impl Change {
    /// Where it is made.
    pub fn place(&self) -> String {
        let pool = self.pool.as_ref().map(|pool| format!(" on the nodes of {pool}"));
        let ending = match self.file.as_str() {
            "spark" => " (a classification)",
            "spark-defaults" => ".conf",
            _ => ".xml",
        };
        format!("{}{ending}{}", self.file, pool.unwrap_or_default())
    }

    fn rollback(&self) -> String {
        match &self.before {
            _ if self.was_assumed => {
                "put back the cluster's own value, which the import did not give".to_owned()
            }
            Some(value) => format!("set it to {}", shown(value)),
            // Without the key, a refresh would leave the queue stopped.
            None if self.key.ends_with(".state") => "set it to RUNNING".to_owned(),
            None => "remove the key".to_owned(),
        }
    }
}

/// The keys whose values differ, in order.
pub fn changed_keys<'a>(before: &'a Properties, after: &'a Properties) -> impl Iterator<Item = &'a String> {
    let keys: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    keys.into_iter().filter(|key| before.get(*key) != after.get(*key))
}

/// What makes a change of `key` take effect.
pub fn needs(settings: &Settings, key: &str) -> Needs {
    // The preemption policy reads its settings anew in each round, even where a refresh leaves monitors alone.
    let is_reread = key.starts_with("yarn.resourcemanager.monitor.capacity.preemption.")
        && settings.version.is_none_or(|version| version.has(Version { major: 2, minor: 10 }));
    table::lookup(key)
        .filter(|_| !is_reread)
        .map_or(Needs::RefreshQueues, |found| found.property.needs_on(settings.version))
}

/// The imported settings. A value whose variable has changed since is given as it was written, since it
/// would change along unless it is set anew.
pub fn imported_values(settings: &Settings) -> Result<Properties, Problem> {
    let mut before = settings.imported()?.properties.clone();
    let written = settings.as_written();
    for (key, value) in &settings.origins.as_written {
        let has_changed_variable = || {
            let mut names = value.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
            names.any(|name| written.contains_key(name) || !settings.is_unchanged(name))
        };
        if settings.is_unchanged(key) && written.get(key) != Some(value) && has_changed_variable() {
            before.insert(key.clone(), value.clone());
        }
    }
    Ok(before)
}

impl Changes {
    pub(super) fn new(settings: &Settings) -> Result<Self, Problem> {
        let (before, after) = (imported_values(settings)?, &settings.properties);
        // A new scheduler starts from nothing, so no running queue is in its way.
        let changes_scheduler = allocations::changes_scheduler(settings.scenario);
        let obstacles = if changes_scheduler { BTreeMap::new() } else { obstacles(settings, &before, after) };
        let needs_restart =
            obstacles.values().any(|obstacle| !obstacle.needs_only_stop()) || changes_scheduler;
        let of_cluster = |key: &String| {
            let is_refreshed = |needs: &Needs| *needs != Needs::RefreshQueues || !needs_restart;
            Change {
                key: key.clone(),
                file: settings.origins.file_of(key).name().to_owned(),
                pool: None,
                before: before.get(key).cloned(),
                after: after.get(key).cloned(),
                was_assumed: false,
                needs: Some(needs(settings, key))
                    .filter(is_refreshed)
                    .unwrap_or(Needs::RestartResourceManager)
                    .title(),
            }
        };
        let mut changes: Vec<_> = changed_keys(&before, after).map(of_cluster).collect();
        changes.extend(allocations::changes(settings.scenario));
        let (nodes, was_assumed) = (node_changes(settings.scenario), settings.imported()?.nodes_assumed);
        for PoolSetting { pool, key, before, after } in nodes.settings {
            if settings.is_unchanged(&key) || settings.properties.get(&key) != after.as_ref() {
                let (file, needs) =
                    (SettingsFile::YarnSite.name().to_owned(), Needs::RestartNodeManagers.title());
                let was_assumed = was_assumed && before.is_some();
                changes.push(Change { key, file, pool: Some(pool), before, after, was_assumed, needs });
            }
        }
        for (file, key, [before, after]) in frameworks::changes(settings.scenario) {
            let needs = "no restart: new apps get it";
            changes.push(Change { key, file, pool: None, before, after, was_assumed: false, needs });
        }
        let restart =
            "The scheduler changes, so let the running apps end, and then restart the ResourceManager.";
        let mut conditions = Vec::from_iter(changes_scheduler.then(|| restart.to_owned()));
        let stays_stopped = stopped_queues(after);
        for (path, obstacle) in &obstacles {
            let rule = obstacle.rule();
            let is_covered =
                path.rsplit_once('.').is_some_and(|(parent, _)| obstacles.get(parent) == Some(obstacle));
            if !obstacle.needs_only_stop() {
                conditions
                    .push(format!("The change of {path} needs a restart of the ResourceManager: {rule}."));
            } else if !is_covered && !stays_stopped.contains(path) {
                conditions.push(format!(
                    "First stop {path}: set its state to STOPPED, run refreshQueues, and let its apps end, since {rule}."
                ));
            }
        }
        if changes
            .iter()
            .flat_map(|change| change.before.iter().chain(&change.after))
            .any(|value| value.contains(HIDDEN))
        {
            conditions.push(format!(
                "Where a value has {HIDDEN}, write the Kerberos principal as it is in your own file."
            ));
        }
        Ok(Self { settings: changes, nodes: nodes.others, conditions })
    }

    pub fn is_empty(&self) -> bool {
        self.settings.is_empty() && self.nodes.is_empty()
    }

    /// For people: each change with its file, what it needs, and its rollback.
    pub(super) fn diff(&self) -> String {
        let count = (self.settings.len() + self.nodes.len()) as u64;
        let mut text = format!("# {} since the import\n", plural(count, "change"));
        text.extend(self.conditions.iter().map(|condition| comment(condition)));
        for change in &self.settings {
            text += &format!("\n{}", comment(&format!("{}; needs {}", change.place(), change.needs)));
            let before = change.before.as_ref().filter(|_| !change.was_assumed);
            for (sign, value) in [('-', before), ('+', change.after.as_ref())] {
                text.extend(value.map(|value| format!("{sign} {}={}\n", change.key, shown(value))));
            }
            text += &format!("# Rollback: {}\n", change.rollback());
        }
        text.extend(self.nodes.iter().map(|change| format!("\n{}", comment(change))));
        text
    }
}

fn comment(text: &str) -> String {
    format!("# {}\n", text.replace(['\n', '\r'], " "))
}

/// A value, in quotes if it has spaces at its ends or line breaks.
pub fn shown(value: &str) -> String {
    if value.trim() == value && !value.contains('\n') { value.to_owned() } else { quoted(value) }
}
