//! Explanations, findings, fixes and advice.

mod causes;
mod command;
mod diagnostics;
mod findings;
mod fixes;
mod health;
mod kill_steps;
mod reports;
mod set;
mod truth;
mod wording;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use headroom::analysis::findings::{Findings, findings};
use headroom::analysis::fixes::{Fix, Fixes, Search, apply};
use headroom::analysis::target::Target;
use headroom::analysis::why::{Explainer, Explanation};
use headroom::scenario::Scenario;
use headroom::scenario::link::Selection;
use headroom::sim::{self, Replay, Run, Simulation};
use serde_json::Value;

fn in_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

fn case(name: &str) -> Scenario {
    Scenario::from_json(&fs::read(in_tests(&format!("cases/{name}.json"))).unwrap()).unwrap()
}

/// A scenario in which the cause or the fix is easy to get wrong.
fn puzzle(name: &str) -> Scenario {
    Scenario::from_json(&fs::read(in_tests(&format!("why/{name}.json"))).unwrap()).unwrap()
}

fn inquire<T>(scenario: &Scenario, ask: impl FnOnce(&mut Explainer) -> T) -> T {
    let mut replay = Replay::new(&Simulation::new(Arc::new(scenario.clone())).unwrap());
    ask(&mut Explainer::new(&sim::run(scenario).unwrap(), &mut replay))
}

fn found(scenario: &Scenario) -> Findings {
    inquire(scenario, findings)
}

fn explain(scenario: &Scenario, app: &str, at_s: u32) -> Explanation {
    inquire(scenario, |explainer| explainer.explain(&Selection::App(app.to_owned()), at_s).unwrap())
}

fn search(scenario: &Scenario, target: Target) -> Fixes {
    Search::new(Arc::new(scenario.clone()), target).finish()
}

fn run_with(scenario: &Scenario, fix: &Fix) -> Run {
    let mut fixed = scenario.clone();
    apply(&mut fixed, &fix.edits).unwrap();
    sim::run(&fixed).unwrap()
}

/// What `headroom why --json` prints for a case.
fn why(name: &str, args: &[&str]) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_headroom"));
    let output = command
        .args(["why", "--json"])
        .arg(in_tests(&format!("cases/{name}.json")))
        .args(args)
        .output()
        .unwrap();
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

/// `WHY_SCENARIOS` names another folder, such as one that `tests/hadoop/conform` has generated.
fn all_cases() -> Vec<(String, Scenario)> {
    let folder = std::env::var("WHY_SCENARIOS").map_or(in_tests("cases"), PathBuf::from);
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
    files.sort();
    let read =
        |file: PathBuf| (file.display().to_string(), Scenario::from_json(&fs::read(file).unwrap()).unwrap());
    files.into_iter().map(read).collect()
}
