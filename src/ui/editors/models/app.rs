//! An app's kind, how its series arrives, and its ties to other apps.

use leptos::prelude::*;

use super::{frameworks, modelled, usage};
use crate::scenario::{App, MapReduce, Master, Spark, SparkStage, Stage, Tasks};
use crate::ui::editors::form::{Form, Kind, Spec, stack};
use crate::ui::widgets::SelectField;

const KINDS: [(&str, &str); 3] = [("stages", "Plain stages"), ("spark", "Spark"), ("mapreduce", "MapReduce")];

const SERIES: &[Spec] = &[
    Spec::new(
        "repeat.pattern",
        "Arrivals",
        Kind::Choice(&[("", "Periodic"), ("random", "Random"), ("daily", "Daily curve")]),
    ),
    Spec::whole("repeat.users", "Users").absent("one").range(1.0, 1e6),
];
const HOURLY: Spec = Spec::new("repeat.hourly", "Rate in each hour", Kind::Numbers)
    .absent("an office's day")
    .help("24 relative rates from midnight on, with commas between them.");
const TIES: &[Spec] = &[
    Spec::new("after", "Starts after", Kind::List).absent("no other app").help("The apps that must have ended first, with commas between them."),
    Spec::text("launched_by", "Launched by")
        .absent("nobody")
        .help("An app that submits this one and holds its own ApplicationMaster until this one ends, as Oozie's launchers do."),
];

pub fn is_plain(app: Form) -> bool {
    kind_of(app) == "stages"
}

fn kind_of(app: Form) -> &'static str {
    ["spark", "mapreduce"].into_iter().find(|kind| app.get(kind).is_some()).unwrap_or("stages")
}

/// The choice of kind, and the form of a Spark or MapReduce app.
pub fn kind(app: Form) -> AnyView {
    let options: Vec<_> = KINDS.iter().map(|&(value, label)| (value.to_owned(), label.to_owned())).collect();
    let on_change = move |kind: String| {
        app.store.edit(|scenario| _ = scenario.apps.get_mut(app.index()).map(|app| convert(app, &kind)))
    };
    stack(vec![
        view! { <SelectField label="Kind of app" value=Signal::derive(move || kind_of(app).to_owned()) options on_change /> }.into_any(),
        app.when(|app| kind_of(app) == "spark", |app| frameworks::spark(app.at("spark"))),
        app.when(|app| kind_of(app) == "mapreduce", |app| frameworks::mapreduce(app.at("mapreduce"))),
    ])
}

/// Makes `app` one of `kind`, with the same numbers of tasks and the same durations as far as it can.
fn convert(app: &mut App, kind: &str) {
    let plain = std::mem::take(&mut app.stages).into_iter().map(|stage| (stage.count, stage.duration_s));
    let spark = app
        .spark
        .take()
        .into_iter()
        .flat_map(|spark| spark.stages)
        .map(|stage| (stage.count, stage.duration_s));
    let job = app
        .mapreduce
        .take()
        .into_iter()
        .flat_map(|job| [job.maps, job.reduces])
        .map(|tasks| (tasks.count, tasks.duration_s));
    let mut work = plain.chain(spark).chain(job).filter(|&(count, _)| count > 0);
    app.am = Master::default();
    match kind {
        "spark" => {
            let stages =
                work.map(|(count, duration_s)| SparkStage { count, duration_s, ..SparkStage::default() });
            app.spark = Some(Box::new(Spark { stages: stages.collect(), ..Spark::default() }));
        }
        "mapreduce" => {
            let mut next = || {
                work.next().map_or_else(Tasks::default, |(count, duration_s)| Tasks {
                    count,
                    duration_s,
                    ..Tasks::default()
                })
            };
            app.mapreduce =
                Some(Box::new(MapReduce { maps: next(), reduces: next(), ..MapReduce::default() }));
        }
        _ => {
            app.am = Master { memory_mb: 1024, vcores: 1, ..Master::default() };
            app.stages = work
                .map(|(count, duration_s)| Stage {
                    count,
                    duration_s,
                    memory_mb: 1024,
                    vcores: 1,
                    ..Stage::default()
                })
                .collect();
        }
    }
}

/// How the apps of a series arrive, and from whom.
pub fn series(app: Form) -> AnyView {
    stack(vec![
        app.fields(SERIES),
        app.when(|app| app.text("repeat.pattern") == "daily", |app| app.field(&HOURLY)),
    ])
}

pub fn app_sections(app: Form) -> AnyView {
    vec![
        app.section("After or launched by another app", &["after", "launched_by"], |app| {
            stack(vec![app.fields(TIES), modelled("Plain stages and launchers")])
        }),
        app.section("Its ApplicationMaster's real use", &["am_uses"], |app| usage::uses(app.at("am_uses"))),
    ]
    .into_any()
}
