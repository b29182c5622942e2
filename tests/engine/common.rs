//! What the tests of several modules share.

use headroom::config;
use headroom::scenario::{Problem, Scenario};
use serde_json::Value;

/// The scenario `all`, under the fields in `over`. Properties are merged.
pub fn merged(mut all: Value, over: Value) -> Scenario {
    for (field, value) in over.as_object().unwrap().clone() {
        match value {
            Value::Object(keys) if field == "properties" => all[field].as_object_mut().unwrap().extend(keys),
            value => all[field] = value,
        }
    }
    Scenario::from_json(all.to_string().as_bytes()).unwrap()
}

#[track_caller]
pub fn only_problem(scenario: &Scenario) -> Problem {
    let mut problems = config::check(scenario).problems;
    assert_eq!(problems.len(), 1, "{problems:#?}");
    problems.remove(0)
}
