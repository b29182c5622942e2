//! Generated scenarios with the logs that Hadoop gave for them. `tests/hadoop/conform freeze` makes the file.

use std::fs;

use headroom::scenario::Scenario;
use serde::Deserialize;
use serde_json::value::RawValue;

const CASES: &[u8] = include_bytes!("../generated/cases.jsonl.gz");
/// A gzip header that holds no file name.
const HEADER_BYTES: usize = 10;

#[derive(Deserialize)]
struct Case {
    name: String,
    scenario: Box<RawValue>,
    log: String,
}

#[test]
fn generated_scenarios_give_hadoops_logs() {
    let lines = miniz_oxide::inflate::decompress_to_vec(&CASES[HEADER_BYTES..]).unwrap();
    let cases: Vec<Case> =
        serde_json::Deserializer::from_slice(&lines).into_iter().map(Result::unwrap).collect();
    assert!(cases.len() >= 300);
    let differing: Vec<_> = cases.iter().filter_map(difference).collect();
    assert!(differing.is_empty(), "{} of {} differ:\n{}", differing.len(), cases.len(), differing.join("\n"));
}

/// Where Headroom's log leaves Hadoop's. The scenario is then written out, for `conform shrink`.
fn difference(case: &Case) -> Option<String> {
    let scenario = Scenario::from_json(case.scenario.get().as_bytes()).unwrap();
    let log = headroom::sim::decisions(&scenario).unwrap();
    if log == case.log {
        return None;
    }
    let file = format!("{}/generated-{}.json", env!("CARGO_TARGET_TMPDIR"), case.name);
    fs::write(&file, case.scenario.get()).unwrap();
    let same = log.lines().zip(case.log.lines()).take_while(|(ours, theirs)| ours == theirs).count();
    let [theirs, ours] = [&case.log, &log].map(|log| log.lines().nth(same).unwrap_or("no more"));
    Some(format!("{file}: Hadoop has {theirs}; Headroom has {ours}"))
}
