//! The names of the settings that a lesson refers to.

use serde_json::Value;

use super::field_titles::field_title;
use crate::config::table::{self, lookup, title};
use crate::config::{self, hierarchy, queue_key};
use crate::editing::allocations::{self, Owner, QUEUE_SETTINGS, parse_name};
use crate::scenario::lesson::Lesson;
use crate::scenario::{Place, Scenario, matches_pattern, setting};

/// A number that is no field's default, so that setting it shows in the scenario.
const PROBE: u32 = 7;

/// What a student knows a setting as: the label that the lesson gives it, or else its own name.
pub fn setting_title(scenario: &Scenario, lesson: &Lesson, name: &str) -> String {
    let mut controls = lesson.steps.iter().flat_map(|step| &step.controls);
    let labelled = controls.find(|control| control.setting == name && !control.label.is_empty());
    labelled.map_or_else(|| own_title(scenario, name), |control| control.label.clone())
}

/// What people call a setting: `Weight of etl`. One that has no such name stands for itself.
pub fn own_title(scenario: &Scenario, name: &str) -> String {
    let of_queue = |path: &str, tag| {
        let setting = QUEUE_SETTINGS.iter().find(|setting| setting.tag == tag)?;
        Some(format!("{} of {}", setting.title, path.strip_prefix("root.").unwrap_or(path)))
    };
    match parse_name(name) {
        Some((Owner::Queue(path), tag)) => of_queue(path, tag).unwrap_or(name.to_owned()),
        None if matches!(setting::place(name), Place::Field(_)) => field_title(scenario, name),
        _ => title(name),
    }
}

/// Says why `name` is not a setting of this scenario.
pub fn check_setting(scenario: &Scenario, name: &str) -> Result<(), String> {
    if let Some((owner, tag)) = parse_name(name) {
        return match owner {
            _ if !allocations::is_setting(tag) => Err(format!("An allocation file has no setting {tag}.")),
            Owner::Queue(path) if allocations::outline(scenario).find(path).is_none() => {
                Err(format!("There is no queue {path}."))
            }
            _ => Ok(()),
        };
    }
    match setting::place(name) {
        _ if name.is_empty() => Err("Give a property's key or a field of the scenario.".to_owned()),
        Place::Property(key) => check_property(scenario, key),
        _ => check_field(scenario, name),
    }
}

/// As [`check_setting`], for a name in which `*` stands for any text.
pub fn check_pattern(scenario: &Scenario, pattern: &str) -> Result<(), String> {
    if parse_name(pattern).is_some() {
        return Err("Offer this setting in a step, or allow all of the Fair Scheduler's queues.".to_owned());
    }
    let Some((before, _)) = pattern.split_once('*') else { return check_setting(scenario, pattern) };
    if !before.is_empty() && !before.starts_with("yarn") && !before.starts_with("hadoop") {
        let field = pattern.replace("[*]", "[0]");
        let holder = field.split_once('*').map_or(&*field, |(holder, _)| holder.trim_end_matches(['.', '[']));
        return check_field(scenario, holder);
    }
    let queues = hierarchy(&scenario.properties);
    let is_covered = |property: &table::Property| match property.is_of_queue() {
        true => queues.iter().any(|queue| covers(pattern, &queue_key(&queue.path, property.key))),
        false => covers(pattern, property.key),
    };
    if table::all().any(is_covered) { Ok(()) } else { Err("No property matches this pattern.".to_owned()) }
}

fn check_property(scenario: &Scenario, key: String) -> Result<(), String> {
    let cause = match lookup(&key) {
        None if scenario.properties.contains_key(&key) => return Ok(()),
        None => "Headroom knows no property with this key.".to_owned(),
        Some(found) => {
            let is_listed =
                |path: &&str| hierarchy(&scenario.properties).iter().any(|queue| queue.path == *path);
            match found.queue.filter(|path| !is_listed(path) && !scenario.properties.contains_key(&key)) {
                Some(path) => format!("There is no queue {path}."),
                None => return Ok(()),
            }
        }
    };
    // The check of the whole configuration knows what a misspelt key was meant to be.
    let mut probe = scenario.clone();
    probe.properties.insert(key.clone(), PROBE.to_string());
    let place = Place::Property(key);
    let problem = config::check(&probe).problems.into_iter().find(|problem| problem.place == place);
    let meant = problem.and_then(|problem| Some(problem.message.split_once("did you mean ")?.1.to_owned()));
    Err(meant.map_or(cause.clone(), |meant| format!("{cause} Did you mean {meant}")))
}

fn check_field(scenario: &Scenario, name: &str) -> Result<(), String> {
    if name == "lesson" || name.starts_with("lesson.") {
        return Err("A lesson cannot change its own steps.".to_owned());
    }
    // A value of each kind is tried. One of the wrong kind is refused before the rest of the name is looked at.
    let is_missing = |value: Value| {
        let mut probe = scenario.clone();
        match setting::set(&mut probe, name, &value) {
            Ok(()) => probe == *scenario,
            Err(problem) => problem.message.contains(" field `"),
        }
    };
    let probes = [PROBE.into(), "probe".into(), true.into(), vec!["probe"].into()];
    match setting::get(scenario, name).is_none() && probes.into_iter().any(is_missing) {
        true => Err("This is neither a property's full key nor a field of this scenario.".to_owned()),
        false => Ok(()),
    }
}

/// Whether `pattern` names the setting, or a field that holds it. A `*` stands for any text.
pub(super) fn covers(pattern: &str, name: &str) -> bool {
    let is_property = name.starts_with("yarn.") || name.starts_with("hadoop.");
    let holders = name.match_indices(['.', '[']).map(|(at, _)| &name[..at]).filter(|_| !is_property);
    holders.chain([name]).any(|name| matches_pattern(pattern, name))
}
