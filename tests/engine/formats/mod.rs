//! Import and export. The files in `files/` are written for these tests; nearly all have the queues
//! `etl` at 70% and `adhoc` at 30%.

mod anonymize;
mod assembly;
mod cloud;
mod export;
mod fair;
mod flink_run;
mod history;
mod live;
mod pastes;
mod patch;
mod public_link;
mod replays;
mod replies;
mod scheduler_conf;
mod scrambled;
mod settings;
mod spark_logs;
mod spark_submit;
mod tables;
mod traces;
mod xml;

use std::fs;
use std::path::Path;

use headroom::config::PREFIX;
use headroom::formats::import::{self, Choices, Found, Import, Input};
use headroom::scenario::{Properties, Scenario, Severity};
use headroom::sim::{self, Outcome};

const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/formats/files");

fn file(name: &str) -> Input {
    text(name, fs::read(Path::new(FILES).join(name)).unwrap())
}

fn text(name: &str, bytes: impl Into<Vec<u8>>) -> Input {
    Input { name: name.to_owned(), bytes: bytes.into() }
}

/// Hadoop XML, in which a key's `~` stands for the scheduler's prefix.
fn xml(properties: &[(&str, &str)]) -> Input {
    let property = |(key, value): &(&str, &str)| {
        format!("<property><name>{}</name><value>{value}</value></property>\n", full(key))
    };
    text(
        "settings.xml",
        format!("<configuration>\n{}</configuration>", properties.iter().map(property).collect::<String>()),
    )
}

fn full(key: &str) -> String {
    key.replace('~', PREFIX)
}

fn properties(pairs: &[(&str, &str)]) -> Properties {
    pairs.iter().map(|(key, value)| (full(key), (*value).to_owned())).collect()
}

fn get<'a>(scenario: &'a Scenario, key: &str) -> Option<&'a str> {
    scenario.properties.get(&full(key)).map(String::as_str)
}

fn read(inputs: &[Input]) -> Found {
    let found = import::read(inputs);
    assert!(found.is_readable(), "{:?}", found.remarks);
    found
}

/// What `headroom import` makes of the files.
fn import(inputs: &[Input]) -> Import {
    let found = read(inputs);
    import::assemble(&found, &Choices::suggested(&found, None), None)
}

/// What the page makes of the files, for someone who has been working on `present`.
fn on_page(inputs: &[Input], present: &Scenario) -> Import {
    let found = read(inputs);
    import::assemble(&found, &Choices::suggested(&found, Some(present)), Some(present))
}

fn scenario(inputs: &[Input]) -> Scenario {
    let import = import(inputs);
    assert!(!import.has(Severity::Error) && !import.has(Severity::Refused), "{:?}", import.remarks);
    import.scenario
}

#[track_caller]
fn assert_says(import: &Import, severity: Severity, words: &str) {
    let said = import
        .remarks
        .iter()
        .any(|remark| remark.problem.severity == severity && remark.to_string().contains(words));
    assert!(said, "no {severity:?} with {words:?} in {:#?}", import.remarks);
}

#[track_caller]
fn assert_unreadable(inputs: &[Input], words: &[&str]) {
    let remarks = import::read(inputs).remarks;
    let error = remarks
        .iter()
        .find(|remark| remark.problem.severity == Severity::Error)
        .expect("an error")
        .to_string();
    assert!(words.iter().all(|word| error.contains(word)), "{error:?} lacks one of {words:?}");
}

/// Each pool's name, count, memory and vcores.
fn pools(scenario: &Scenario) -> Vec<(&str, u32, u32, u32)> {
    scenario
        .node_groups
        .iter()
        .map(|pool| (pool.name.as_str(), pool.count, pool.memory_mb, pool.vcores))
        .collect()
}

/// Each stage's count, memory and duration.
fn stages(scenario: &Scenario, app: usize) -> Vec<(u32, u32, u32)> {
    scenario.apps[app].stages.iter().map(|stage| (stage.count, stage.memory_mb, stage.duration_s)).collect()
}

/// Runs the scenario, and checks that each app completes in the queue that it names.
#[track_caller]
fn assert_completes(scenario: &Scenario) -> sim::Run {
    let run = sim::run(scenario).unwrap();
    assert!(!run.apps.is_empty() && run.apps.len() == scenario.apps.len());
    for app in &run.apps {
        assert_eq!(
            app.end.as_ref().map(|end| end.outcome),
            Some(Outcome::Completed),
            "{}: {:?}",
            app.name,
            app.end
        );
        assert!(
            run.queues[app.queue.unwrap().index()].path.ends_with(&scenario.apps[app.entry as usize].queue),
            "{}",
            app.name
        );
    }
    run
}
