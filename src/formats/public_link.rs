//! Links without the host names and secrets that were typed into a scenario, or came in a scenario file.
//! An import leaves them out earlier. The scenario itself keeps them, for exports and for saved files.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;

use super::import::without_private_words;
use super::privacy::{self, HIDDEN};
use crate::config::fair::ALLOCATIONS_FIELD;
use crate::config::{PREFIX, table};
use crate::scenario::binding::{self, Step};
use crate::scenario::link::{self, Link};
use crate::scenario::{App, NodeGroup, Place, Problem, Properties, Scenario, setting};

/// What the user is told of a scenario for which [`has_private_words`] holds.
pub const NOTICE: &str =
    "The link has [hidden] in place of what looks like a host name or a secret. Your own copy keeps it.";

/// As [`link::encode`], with [`HIDDEN`] in place of each private word.
pub fn encode(link: &Link) -> Result<String, Problem> {
    link::encode(&public(link.clone()))
}

/// Whether a link would leave out something that the scenario has.
pub fn has_private_words(scenario: &Scenario) -> bool {
    let mut public = scenario.clone();
    hide(&mut public);
    public != *scenario
}

/// What others get of a link.
pub fn public(mut link: Link) -> Link {
    if let Some(progress) = &mut link.progress {
        hide(Arc::make_mut(&mut progress.start));
        let filter = Filter::new(&link.scenario);
        for (name, value) in progress.work.iter_mut().flat_map(|work| &mut work.values) {
            filter.hide_setting(name, value);
        }
    }
    std::iter::once(&mut link.scenario).chain(&mut link.pinned).for_each(hide);
    link
}

/// Puts [`HIDDEN`] in place of each private word. The scenario runs as it did before.
pub fn hide(scenario: &mut Scenario) {
    let filter = Filter::new(scenario);
    filter.hide_cluster(
        &mut scenario.properties,
        &mut scenario.node_groups,
        &mut scenario.fair_scheduler_xml,
    );
    for (key, value) in scenario.changes.iter_mut().flat_map(|change| &mut change.properties) {
        value.iter_mut().for_each(|value| *value = filter.property(key, value));
    }
    let mut of_frameworks = vec![&mut scenario.spark_defaults, &mut scenario.mapred_site];
    of_frameworks.extend(scenario.apps.iter_mut().filter_map(App::properties_mut));
    if let Some(imported) = &mut scenario.imported {
        filter.hide_cluster(
            &mut imported.properties,
            &mut imported.node_groups,
            &mut imported.fair_scheduler_xml,
        );
        of_frameworks.extend([&mut imported.spark_defaults, &mut imported.mapred_site]);
    }
    for (key, value) in of_frameworks.into_iter().flatten() {
        *value = framework_property(key, value);
    }
    for step in scenario.lesson.iter_mut().flat_map(|lesson| &mut lesson.steps) {
        step.setup.iter_mut().for_each(|(name, value)| filter.hide_setting(name, value));
        for control in &mut step.controls {
            for value in control.choices.iter_mut().chain(&mut control.solution) {
                filter.hide_setting(&control.setting, value);
            }
        }
    }
}

/// What looks private in a scenario but must stay, because its run depends on it.
struct Filter {
    /// The apps' users that look like principals, longest first. ACLs, mappings and limits name them.
    users: Vec<String>,
    /// The properties that the scheduler's settings read as `${key}`.
    variables: BTreeSet<String>,
}

impl Filter {
    fn new(scenario: &Scenario) -> Self {
        let users = scenario.apps.iter().map(|app| &app.user).filter(|user| {
            user.contains('@') || user.contains('/') && privacy::without_principals(user) != **user
        });
        let mut users = Vec::from_iter(BTreeSet::from_iter(users).into_iter().cloned());
        users.sort_by_key(|user| Reverse(user.len()));
        let mut filter = Self { users, variables: BTreeSet::new() };

        let of_pools = scenario.node_groups.iter().flat_map(|pool| &pool.properties);
        let of_changes = scenario.changes.iter().flat_map(|change| &change.properties);
        let of_changes = of_changes.filter_map(|(key, value)| Some((key, value.as_ref()?)));
        let all = scenario.properties.iter().chain(of_pools).chain(of_changes);
        let mut unread = Vec::from_iter(all.filter(|(_, value)| value.contains("${")));
        // A variable may be made of other variables.
        while let Some(next) = unread.iter().position(|(key, _)| filter.is_read(key)) {
            let (key, value) = unread.swap_remove(next);
            let public = filter.property(key, value);
            let names = public.split("${").skip(1).filter_map(|rest| rest.split_once('}'));
            filter.variables.extend(names.map(|(name, _)| name.to_owned()));
        }
        filter
    }

    fn is_read(&self, key: &str) -> bool {
        self.variables.contains(key) || table::lookup(key).is_some()
    }

    fn hide_cluster(&self, properties: &mut Properties, pools: &mut [NodeGroup], file: &mut Option<String>) {
        let of_pools = pools.iter_mut().flat_map(|pool| &mut pool.properties);
        for (key, value) in properties.iter_mut().chain(of_pools) {
            *value = self.property(key, value);
        }
        file.iter_mut().for_each(|text| *text = self.keeping_users(text, without_private_words));
    }

    /// A value of a lesson or of a student's work, which may be any part of a scenario.
    fn hide_setting(&self, name: &str, value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.iter_mut().for_each(|(key, field)| self.hide_setting(&format!("{name}.{key}"), field))
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_setting(name, item)),
            Value::String(text) if name == ALLOCATIONS_FIELD => {
                *text = self.keeping_users(text, without_private_words)
            }
            Value::String(text) => {
                *text = match binding::steps(name)[..] {
                    _ if matches!(setting::place(name), Place::Property(_)) => self.property(name, text),
                    [Step::Key(ALLOCATIONS_FIELD), ..] => {
                        self.keeping_users(text, privacy::without_principals)
                    }
                    [Step::Key("spark_defaults" | "mapred_site"), Step::Key(key)]
                    | [Step::Key("apps"), .., Step::Key("properties"), Step::Key(key)] => {
                        framework_property(key, text)
                    }
                    [.., Step::Key("properties"), Step::Key(key)] => self.property(key, text),
                    _ => return,
                }
            }
            _ => {}
        }
    }

    /// A setting that the simulation reads loses only the hosts of principals, or the address of a remote file.
    fn property(&self, key: &str, value: &str) -> String {
        let is_private = if self.is_read(key) {
            value.contains("://") && !value.starts_with("file:///") && !value.contains([' ', '"'])
        } else {
            // A queue's name says nothing of what its keys hold.
            let name = if key.starts_with(PREFIX) { key.rsplit('.').next().unwrap_or(key) } else { key };
            is_private(name, value)
        };
        if is_private { HIDDEN.to_owned() } else { self.keeping_users(value, privacy::without_principals) }
    }

    /// What `hide` makes of `text`, but with the names of the apps' users left as they are.
    fn keeping_users(&self, text: &str, hide: fn(&str) -> String) -> String {
        let stand_in = |index: usize| format!("\u{e000}{index}\u{e000}");
        let named = Vec::from_iter(self.users.iter().enumerate().filter(|(_, user)| text.contains(*user)));
        let masked =
            named.iter().fold(text.to_owned(), |text, &(index, user)| text.replace(user, &stand_in(index)));
        named.iter().fold(hide(&masked), |text, &(index, user)| text.replace(&stand_in(index), user))
    }
}

/// A switch gives nothing away, whatever its key.
fn is_private(key: &str, value: &str) -> bool {
    !value.is_empty() && value.parse::<bool>().is_err() && privacy::is_private(key, value)
}

/// A setting of Spark, MapReduce, Tez or Flink. Labels, resources and the heap among a JVM's options stay.
fn framework_property(key: &str, value: &str) -> String {
    let is_amount = key.contains(".resource.") && value.trim().parse::<f64>().is_ok();
    let is_name = ["node-label", "nodeLabelExpression", "DeviceName"].iter().any(|part| key.contains(part));
    match key {
        _ if is_amount || is_name => value.to_owned(),
        _ if !key.ends_with("opts") && is_private(key, value) => HIDDEN.to_owned(),
        _ => privacy::free_text(value),
    }
}
