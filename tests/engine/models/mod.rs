//! What happens on the nodes and in the frameworks. Expected values are worked from Hadoop's and
//! Spark's rules by arithmetic.

mod arrivals;
mod rules;

use headroom::scenario::{Properties, Scenario};
use serde_json::{Value, json};

/// One queue that any user may fill with tasks, under the fields in `over`. Properties are merged.
fn scenario(over: Value) -> Scenario {
    let mut all = json!({
        "version": 1,
        "duration_s": 600,
        "properties": {
            "yarn.scheduler.capacity.root.queues": "default",
            "yarn.scheduler.capacity.root.default.capacity": "100",
            "yarn.scheduler.capacity.maximum-am-resource-percent": "0.5",
            "yarn.scheduler.maximum-allocation-mb": "65536",
            "yarn.scheduler.maximum-allocation-vcores": "64",
        },
        "node_groups": [{ "name": "worker", "count": 1, "memory_mb": 16384, "vcores": 16 }],
        "apps": [],
    });
    for (field, value) in over.as_object().unwrap().clone() {
        match value {
            Value::Object(keys) if field == "properties" => all[field].as_object_mut().unwrap().extend(keys),
            value => all[field] = value,
        }
    }
    Scenario::from_json(all.to_string().as_bytes()).unwrap()
}

fn properties(pairs: &[(&str, &str)]) -> Properties {
    pairs.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect()
}
