//! Vendors' defaults and instance types. Expected values are from AWS's guides, from what real clusters report, or
//! from arithmetic.

mod defaults;
mod machines;
mod planning;
mod prices;

use std::path::Path;

use headroom::scenario::Scenario;
use serde_json::{Value, json};

use crate::common::merged;

/// Three nodes of a type on a platform, with one queue and nothing else set, under the fields in `over`.
fn cluster(platform: &str, instance_type: &str, over: Value) -> Scenario {
    let all = json!({
        "version": 1,
        "duration_s": 600,
        "platform": platform,
        "properties": {
            "yarn.scheduler.capacity.root.queues": "default",
            "yarn.scheduler.capacity.root.default.capacity": "100",
        },
        "node_groups": [{ "name": "core", "count": 3, "instance_type": instance_type }],
        "apps": [],
    });
    merged(all, over)
}

fn file(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/engine/platforms/files").join(name))
        .unwrap()
}
