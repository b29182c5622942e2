//! Generated scenarios with the logs that Hadoop gave for them. `tests/hadoop/conform freeze` makes the files.

use std::fs;
use std::path::Path;

use headroom::scenario::Scenario;
use serde::Deserialize;
use serde_json::value::RawValue;

/// A gzip header that holds no file name.
const HEADER_BYTES: usize = 10;

#[derive(Deserialize)]
pub struct Case {
    pub name: String,
    scenario: Box<RawValue>,
    pub log: String,
}

impl Case {
    pub fn scenario(&self) -> Scenario {
        Scenario::from_json(self.scenario.get().as_bytes()).unwrap()
    }
}

/// The cases in `tests/generated/BATCH.jsonl.gz`.
pub fn read(batch: &str) -> Vec<Case> {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/generated/{batch}.jsonl.gz"));
    let lines = miniz_oxide::inflate::decompress_to_vec(&fs::read(file).unwrap()[HEADER_BYTES..]).unwrap();
    serde_json::Deserializer::from_slice(&lines).into_iter().map(Result::unwrap).collect()
}

pub fn assert_logs_are_hadoops(batch: &str, least_cases: usize) {
    let cases = read(batch);
    assert!(cases.len() >= least_cases);
    let differing: Vec<_> = cases.iter().filter_map(|case| difference(batch, case)).collect();
    assert!(differing.is_empty(), "{} of {} differ:\n{}", differing.len(), cases.len(), differing.join("\n"));
}

/// A test for each release, of the batch whose name is the prefix and the release.
macro_rules! tests_of_releases {
    (prefix: $prefix:literal, least_cases: $least:literal, $($test:ident: $release:literal,)*) => {$(
        #[test]
        fn $test() {
            $crate::generated::assert_logs_are_hadoops(concat!($prefix, $release), $least);
        }
    )*};
}
pub(crate) use tests_of_releases;

#[test]
fn generated_scenarios_give_hadoops_logs() {
    assert_logs_are_hadoops("cases", 300);
}

/// Where Headroom's log leaves Hadoop's. The scenario is then written out, for `conform shrink`.
fn difference(batch: &str, case: &Case) -> Option<String> {
    let log = headroom::sim::decisions(&case.scenario()).unwrap();
    if log == case.log {
        return None;
    }
    let file = format!("{}/{batch}-{}.json", env!("CARGO_TARGET_TMPDIR"), case.name);
    fs::write(&file, case.scenario.get()).unwrap();
    let same = log.lines().zip(case.log.lines()).take_while(|(ours, theirs)| ours == theirs).count();
    let [theirs, ours] = [&case.log, &log].map(|log| log.lines().nth(same).unwrap_or("no more"));
    Some(format!("{file}: Hadoop has {theirs}; Headroom has {ours}"))
}
