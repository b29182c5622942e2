//! What happens on the nodes and in the frameworks. Expected values are worked from Hadoop's and
//! Spark's rules by arithmetic.

mod arrivals;
mod cpu;
mod deadlocks;
mod delays;
mod flink;
mod mapreduce;
mod memory;
mod mixtures;
mod problems;
mod reports;
mod rules;
mod scaling;
mod sizing;
mod spark;
mod spark_stages;
mod tez;

use headroom::scenario::{Properties, Scenario};
use headroom::sim::{self, Run};
use serde_json::{Value, json};

use crate::common::merged;

/// One queue that any user may fill with tasks, on nodes that poll memory and start containers at once,
/// under the fields in `over`. Properties are merged.
pub fn scenario(over: Value) -> Scenario {
    let all = json!({
        "version": 1,
        "duration_s": 600,
        "memory_monitor": "documented",
        "delays": {
            "spark": { "am_start_s": 0, "launch_s": 0 },
            "mapreduce": { "am_start_s": 0, "launch_s": 0, "am_hold_s": 0 },
        },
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
    merged(all, over)
}

fn properties(pairs: &[(&str, &str)]) -> Properties {
    pairs.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect()
}

/// A plain app with an ApplicationMaster of 1,024 MB and one stage, under the fields in `over`.
pub fn app(name: &str, stage: Value, over: Value) -> Value {
    let mut app = json!({ "name": name, "user": "analyst", "am": { "memory_mb": 1024 }, "stages": [stage] });
    app.as_object_mut().unwrap().extend(over.as_object().unwrap().clone());
    app
}

/// A run's record and its decision log.
struct Trial {
    run: Run,
    log: String,
}

impl Trial {
    /// Runs the scenario, and checks that skipping quiet seconds changed nothing.
    fn of(scenario: &Scenario) -> Self {
        let log = sim::decisions(scenario).unwrap();
        let mut slow = sim::Simulation::new(scenario.clone().into()).unwrap();
        let mut slow_log = sim::DecisionLog::default();
        slow.skip_nothing();
        slow.run_to_end(&mut slow_log);
        assert_eq!(log, slow_log.take());
        Self { run: sim::run(scenario).unwrap(), log }
    }

    /// The fields of the log's lines for an event, of the apps whose names start with `app`.
    fn lines(&self, event: &str, app: &str) -> Vec<Vec<&str>> {
        let lines = self.log.lines().map(|line| line.split(',').collect::<Vec<_>>());
        lines.filter(|fields| fields[1] == event && fields[2].starts_with(app)).collect()
    }

    fn times(&self, event: &str, app: &str) -> Vec<u32> {
        self.lines(event, app).iter().map(|fields| fields[0].parse().unwrap()).collect()
    }

    /// Why the first app ended.
    fn cause(&self) -> &str {
        &self.run.apps[0].end.as_ref().unwrap().cause
    }

    /// The memory that all apps hold at the end of a second.
    fn held_mb(&self, at_s: u32) -> i64 {
        self.run.queues[0].tracks[0].used.at(at_s).memory_mb()
    }
}

fn trial(over: Value) -> Trial {
    Trial::of(&scenario(over))
}
