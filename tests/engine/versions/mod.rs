//! Each simulated version of Hadoop, against that version's own logs.

mod settings;
mod upgrade;

use std::path::{Path, PathBuf};
use std::{env, fs};

use headroom::config::PREFIX;
use headroom::platform::{Switch, Version};
use headroom::scenario::Scenario;

use crate::generated;

/// Each folder in it has a scenario that shows one difference, and each release's log of it.
fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/versions")
}

/// Hadoop gave the logs with scheduling on heartbeats, which is not the default of 3.5.
fn case(name: &str, version: &str) -> Scenario {
    let mut scenario =
        Scenario::from_json(&fs::read(folder().join(name).join("scenario.json")).unwrap()).unwrap();
    scenario.properties.insert([PREFIX, "schedule-asynchronously.enable"].concat(), "false".to_owned());
    Scenario { hadoop_version: Some(version.to_owned()), ..scenario }
}

fn log(name: &str, release: &str) -> String {
    fs::read_to_string(folder().join(name).join(format!("{release}.csv"))).unwrap()
}

fn names() -> Vec<String> {
    let names: Vec<_> = fs::read_dir(folder())
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    assert!(names.len() >= 24);
    names
}

#[test]
fn each_case_gives_each_releases_own_log() {
    let mut differing = Vec::new();
    for name in names() {
        for (_, release) in Version::SIMULATED {
            if headroom::sim::decisions(&case(&name, release)).unwrap() != log(&name, release) {
                differing.push(format!("{name} on {release}"));
            }
        }
    }
    assert!(differing.is_empty(), "{differing:#?}");
}

generated::tests_of_releases! {
    prefix: "", least_cases: 300,
    generated_scenarios_give_the_logs_of_2_10: "2.10.2",
    generated_scenarios_give_the_logs_of_3_1: "3.1.1",
    generated_scenarios_give_the_logs_of_3_2: "3.2.4",
    generated_scenarios_give_the_logs_of_3_3: "3.3.6",
    generated_scenarios_give_the_logs_of_3_5: "3.5.0",
}

#[test]
fn a_version_that_is_not_simulated_runs_as_the_nearest_and_says_so() {
    for (named, release) in [("2.7.3.2.6.5.0-292", "2.10.2"), ("3.0.3", "3.1.1"), ("3.6", "3.5.0")] {
        for name in ["guarantee-rounded-up", "am-limit-full-parent"] {
            let scenario = case(name, named);
            assert_eq!(headroom::sim::decisions(&scenario).unwrap(), log(name, release), "{name} on {named}");
            let problems = headroom::sim::check(&scenario).problems;
            assert!(problems.iter().any(|problem| problem.message.ends_with(release)), "{problems:#?}");
        }
    }
}

#[test]
fn the_page_on_versions_lists_every_switch_as_the_table_has_it() {
    const START: &str =
        "<!-- Generated from src/platform/switches.rs: UPDATE_DOCS=1 cargo test --test engine versions -->\n";
    let row = |switch: Switch| {
        let lines =
            Version::SIMULATED.iter().filter(|line| switch.is_in(line.0)).map(|line| line.0.to_string());
        format!("| `{}` | {} | {} |\n", switch.name(), Vec::from_iter(lines).join(", "), switch.behaviour())
    };
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/versions.md");
    let page = fs::read_to_string(path).unwrap();
    let heading = "\n| Switch | Versions | Behaviour |\n| --- | --- | --- |\n";
    let current =
        [page.split_once(START).unwrap().0, START, heading, &String::from_iter(Switch::all().map(row))]
            .concat();
    if env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path, current).unwrap();
    }
    assert!(page == current, "docs/versions.md is stale: run this test with UPDATE_DOCS=1");
}
