//! What the forms call a field of a scenario, such as `apps[0].stages[0].count`.

use crate::scenario::Scenario;
use crate::scenario::binding::{Step, steps};

/// By their paths without indices, the fields whose keys do not spell their titles.
const TITLES: [(&str, &str); 32] = [
    ("am_limit", "Rule that limits ApplicationMasters"),
    ("changes", "Changes during the run"),
    ("duration_s", "Duration of the run"),
    ("fair_scheduler_xml", "The Fair Scheduler's queues"),
    ("node_groups", "Nodes"),
    ("seed", "Random seed"),
    ("shared_labels", "Non-exclusive node labels"),
    ("apps.after", "Starts after"),
    ("apps.am", "ApplicationMaster"),
    ("apps.am.memory_mb", "ApplicationMaster memory"),
    ("apps.am.vcores", "ApplicationMaster vcores"),
    ("apps.mapreduce.maps.count", "Maps"),
    ("apps.mapreduce.reduces.count", "Reducers"),
    ("apps.repeat", "Repetition"),
    ("apps.repeat.count", "Number of apps"),
    ("apps.repeat.every_s", "Interval"),
    ("apps.repeat.users", "Users"),
    ("apps.spark.stages.count", "Tasks"),
    ("apps.spark.stages.duration_s", "Task duration"),
    ("apps.stages.count", "Tasks"),
    ("apps.stages.duration_s", "Task duration"),
    ("apps.stages.label", "Node label"),
    ("apps.stages.memory_mb", "Task memory"),
    ("apps.stages.parallelism", "Maximum concurrent tasks"),
    ("apps.stages.uses.cores", "Real cores"),
    ("apps.stages.uses.memory_mb", "Real memory"),
    ("apps.stages.vcores", "Task vcores"),
    ("apps.submit_s", "Submission time"),
    ("node_groups.count", "Nodes"),
    ("node_groups.label", "Node label"),
    ("node_groups.machine.memory_mb", "RAM"),
    ("node_groups.price_per_hour", "Price of a node"),
];

/// The field's title, with the app or the pool that it belongs to: `Tasks of “report”`. An index may be `*`.
pub(super) fn field_title(scenario: &Scenario, name: &str) -> String {
    let path = steps(name);
    let key = |step: &Step<'_>| if let Step::Key(key) = step { Some((*key).to_owned()) } else { None };
    let keys: Vec<String> = path.iter().filter_map(key).collect();
    let owner = match path[..] {
        [Step::Key("apps"), Step::Index(index), ..] => Some(match scenario.apps.get(index) {
            Some(app) => format!("“{}”", app.name),
            None => unnamed("app", index),
        }),
        [Step::Key("node_groups"), Step::Index(index), ..] => Some(match scenario.node_groups.get(index) {
            Some(pool) => format!("pool {}", pool.name),
            None => unnamed("pool", index),
        }),
        _ => None,
    };
    let own_keys = &keys[usize::from(owner.is_some())..];
    let listed = TITLES.iter().find(|listed| listed.0 == keys.join("."));
    let title = match (listed, own_keys) {
        (_, []) => "Settings".to_owned(),
        (Some(listed), _) => listed.1.to_owned(),
        // A property of Spark or MapReduce is known by its key.
        (None, [.., last]) if last.contains('.') => last.clone(),
        (None, _) => spelt_out(own_keys),
    };
    let stage = match path[..] {
        [Step::Key("apps"), Step::Index(app), Step::Key("stages"), Step::Index(stage), ..] => {
            Some(stage).filter(|_| scenario.apps.get(app).is_none_or(|app| app.stages.len() > 1))
        }
        [_, _, Step::Key("spark"), Step::Key("stages"), Step::Index(stage), ..] => Some(stage),
        _ => None,
    };
    match (owner, stage.filter(|&stage| stage != usize::MAX)) {
        (Some(owner), Some(stage)) => format!("{title} in stage {} of {owner}", stage + 1),
        (Some(owner), None) => format!("{title} of {owner}"),
        (None, _) => title,
    }
}

/// The unit that a field's name ends in, with a space before it.
pub fn field_unit(name: &str) -> &'static str {
    let units = [("_mb", " MB"), ("_s", " s")].into_iter();
    units.filter(|_| !name.ends_with("_per_s")).find(|unit| name.ends_with(unit.0)).map_or("", |unit| unit.1)
}

fn unnamed(noun: &str, index: usize) -> String {
    if index == usize::MAX { format!("any {noun}") } else { format!("{noun} {}", index + 1) }
}

/// `Autoscale pending`, for `autoscale.pending_mb`.
fn spelt_out(keys: &[String]) -> String {
    let path = keys.join(" ");
    let words =
        if field_unit(&path).is_empty() { &*path } else { path.rsplit_once('_').map_or("", |it| it.0) };
    let mut letters = words.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}
