//! Loading properties, the warnings about them, and the hierarchy of queues.

mod calculator;
mod command;
mod fidelity;
mod java;
mod monitors;
mod refusals;
mod table;
mod trees;
mod warnings;

use headroom::config::{self, PREFIX};
use headroom::scenario::{Place, Properties, Scenario};

use crate::common::only_problem;

/// Two queues, `a` with 40% and `b` with 60%, under `key=value` lines. A `~` stands for the scheduler's prefix.
fn properties(lines: &str) -> Properties {
    let lines = "~root.queues=a,b\n~root.a.capacity=40\n~root.b.capacity=60".lines().chain(lines.lines());
    let pairs = lines.filter_map(|line| line.trim_start().split_once('='));
    pairs.map(|(key, value)| (key.replace('~', PREFIX), value.to_owned())).collect()
}

fn scenario(lines: &str) -> Scenario {
    Scenario { properties: properties(lines), ..Scenario::default() }
}

fn place(key: &str) -> Place {
    Place::Property(key.replace('~', PREFIX))
}

/// The scenario after the repair of its only problem, which must leave none.
#[track_caller]
fn repaired(lines: &str) -> Properties {
    let mut scenario = scenario(lines);
    let repair = only_problem(&scenario).repair.unwrap_or_else(|| panic!("no repair for {lines}"));
    headroom::scenario::apply_edits(&mut scenario.properties, &repair.properties);
    assert_eq!(config::check(&scenario).problems, [], "{lines}");
    scenario.properties
}
