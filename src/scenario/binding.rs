//! Reads and writes any field of a scenario by the path that problems use for it, such as
//! `apps[2].stages[0].count`, so that a form can be a table of paths.
//!
//! It goes through the scenario's JSON, one app or group at a time, so that every field has the
//! checks of a file and no code of its own.

use serde_json::{Map, Value};

use super::{Delays, Scenario, parse};

/// Maps whose keys hold dots, so that all that follows them in a path is one key.
const MAPS: [&str; 15] = [
    "properties",
    "spark_defaults",
    "mapred_site",
    "resources",
    "setup",
    "owned",
    "growth",
    "teams",
    "counts",
    "instance_types",
    "prices",
    "fees",
    "autoscale_min",
    "autoscale_max",
    "spot_shares",
];

/// Objects that mean nothing once they are empty.
const OPTIONAL_OBJECTS: [&str; 3] = ["locality", "uses", "am_uses"];

/// One step of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// The steps of a path.
pub fn steps(mut path: &str) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    while !path.is_empty() {
        let in_map = matches!(steps.last(), Some(Step::Key(key)) if MAPS.contains(key));
        let (part, rest) = path.split_once('.').filter(|_| !in_map).unwrap_or((path, ""));
        match part.strip_suffix(']').and_then(|part| part.split_once('[')).filter(|_| !in_map) {
            Some((key, index)) => {
                steps.extend([Step::Key(key), Step::Index(index.parse().unwrap_or(usize::MAX))])
            }
            None => steps.push(Step::Key(part)),
        }
        path = rest;
    }
    steps
}

/// The part of a scenario that is turned into JSON for a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    App(usize),
    Group(usize),
    /// The whole list of apps.
    Apps,
    /// All but the apps, the groups and the properties.
    Rest,
}

/// The part that a path is in, and the steps to take in that part's JSON.
fn locate(path: &str) -> (Part, Vec<Step<'_>>) {
    let mut steps = steps(path);
    let part = match steps.as_mut_slice() {
        [Step::Key("apps"), Step::Index(index), ..] => Part::App(std::mem::take(index)),
        [Step::Key("node_groups"), Step::Index(index), ..] => Part::Group(std::mem::take(index)),
        [Step::Key("apps")] => Part::Apps,
        _ => Part::Rest,
    };
    (part, steps)
}

/// The JSON of the part of `scenario` that `path` is in, for [`read`].
pub fn excerpt(scenario: &Scenario, path: &str) -> Value {
    let mut small = Scenario::default();
    match locate(path).0 {
        Part::App(index) => small.apps.extend(scenario.apps.get(index).cloned()),
        Part::Group(index) => small.node_groups.extend(scenario.node_groups.get(index).cloned()),
        Part::Apps => small.apps.clone_from(&scenario.apps),
        Part::Rest => copy_rest(scenario, &mut small),
    }
    serde_json::from_slice(&serde_json::to_vec(&small).unwrap_or_default()).unwrap_or_default()
}

/// Whether `path` is outside all that [`write()`] can change, although a scenario has such a field.
pub fn is_unbound(path: &str) -> bool {
    matches!(
        steps(path)[..],
        [
            Step::Key("version" | "properties" | "fair_scheduler_xml" | "imported" | "replay" | "recording"),
            ..
        ] | [Step::Key("node_groups")]
    )
}

/// The top-level fields that forms can be bound to.
fn copy_rest(from: &Scenario, to: &mut Scenario) {
    to.name.clone_from(&from.name);
    to.duration_s = from.duration_s;
    to.shared_labels.clone_from(&from.shared_labels);
    to.changes.clone_from(&from.changes);
    to.seed = from.seed;
    to.calendar.clone_from(&from.calendar);
    to.variation = from.variation;
    to.chart.clone_from(&from.chart);
    to.plan.clone_from(&from.plan);
    to.lesson.clone_from(&from.lesson);
    to.hadoop_version.clone_from(&from.hadoop_version);
    to.platform.clone_from(&from.platform);
    to.spark_defaults.clone_from(&from.spark_defaults);
    to.mapred_site.clone_from(&from.mapred_site);
    to.delays.clone_from(&from.delays);
    to.am_limit = from.am_limit;
    to.memory_monitor = from.memory_monitor;
}

/// The value at `path`, unless the scenario leaves it out.
pub fn read<'a>(excerpt: &'a Value, path: &str) -> Option<&'a Value> {
    locate(path).1.iter().try_fold(excerpt, |value, step| match *step {
        Step::Key(key) => value.get(key),
        Step::Index(index) => value.get(index),
    })
}

/// Sets the value at `path`, making what holds it if need be, or with `None` takes it out. The index
/// one past a list's end adds to the list. On an error, `scenario` is as it was.
pub fn write(scenario: &mut Scenario, path: &str, value: Option<Value>) -> Result<(), String> {
    let (part, steps) = locate(path);
    // Spark's stages refer to each other by their places.
    if let (Part::App(app), [.., Step::Key("spark"), Step::Key("stages"), Step::Index(index)], None) =
        (part, &steps[..], &value)
        && let Some(spark) = scenario.apps.get_mut(app).and_then(|app| app.spark.as_mut())
        && *index < spark.stages.len()
    {
        spark.remove_stage(*index);
        return Ok(());
    }
    let mut document = excerpt(scenario, path);
    put(&mut document, &steps, value);
    let mut small: Scenario = parse(document.to_string().as_bytes()).map_err(|problem| {
        // The line and column are those of a text that nobody sees.
        problem.message.rsplit_once(" (").map_or(problem.message.as_str(), |(cause, _)| cause).to_owned()
    })?;
    let written = match part {
        Part::App(index) => scenario.apps.get_mut(index).zip(small.apps.pop()).map(|(old, new)| *old = new),
        Part::Group(index) => {
            scenario.node_groups.get_mut(index).zip(small.node_groups.pop()).map(|(old, new)| *old = new)
        }
        Part::Apps => {
            scenario.apps = small.apps;
            Some(())
        }
        Part::Rest => {
            small.delays.retain(|_, delays| *delays != Delays::default());
            copy_rest(&small, scenario);
            Some(())
        }
    };
    written.ok_or_else(|| "This is no longer in the scenario.".to_owned())
}

pub(super) fn put(holder: &mut Value, steps: &[Step], value: Option<Value>) {
    let Some((step, rest)) = steps.split_first() else {
        *holder = value.unwrap_or_default();
        return;
    };
    if holder.is_null() {
        *holder =
            if matches!(step, Step::Key(_)) { Value::Object(Map::new()) } else { Value::Array(Vec::new()) };
    }
    let removes = value.is_none();
    match (holder, *step) {
        (Value::Object(fields), Step::Key(key)) => {
            let inner = fields.entry(key).or_insert(Value::Null);
            put(inner, rest, value);
            let is_spent = inner.as_object().is_some_and(Map::is_empty) && OPTIONAL_OBJECTS.contains(&key);
            if removes && (rest.is_empty() || is_spent) {
                fields.remove(key);
            }
        }
        (Value::Array(items), Step::Index(index)) if removes && rest.is_empty() && index < items.len() => {
            items.remove(index);
        }
        (Value::Array(items), Step::Index(index)) => {
            if index == items.len() && !removes {
                items.push(Value::Null);
            }
            if let Some(item) = items.get_mut(index) {
                put(item, rest, value);
            }
        }
        _ => {}
    }
}

/// A value as a field shows it: a text as it is, a list with commas.
pub fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(", "),
        _ => value.to_string(),
    }
}
