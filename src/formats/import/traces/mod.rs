//! Recorded and generated workloads.

pub mod cells;
mod dates;
pub mod deadline;
pub mod header;
mod jobs;
pub mod rows;
pub mod rumen;
mod scheduled;
pub mod sls;
mod submit_times;
mod swim;
pub mod synth;
pub mod table;
pub mod topology;

use std::collections::BTreeMap;

use super::part::Part;
use super::stages::{master, spread, stage};
use crate::scenario::{NodeGroup, Shape, Stage, limits};

/// The size of a container or an ApplicationMaster that a trace gives no size.
const CONTAINER_MB: u32 = 1024;
/// MapReduce's default for its ApplicationMaster.
const MAPREDUCE_AM_MB: u32 = 1536;
/// The scheduler load simulator's default node.
const NODE_MB: u32 = 10_240;
const NODE_VCORES: u32 = 10;

/// Nodes of the load simulator's default size.
fn default_nodes(count: u32, racks: u32, part: &mut Part) {
    let racks = (1..=racks.min(count).min(limits::NODES))
        .filter(|_| racks > 1)
        .map(|rack| format!("rack-{rack}"))
        .collect();
    let name = "worker".to_owned();
    part.pools.push(NodeGroup {
        name,
        count,
        memory_mb: NODE_MB,
        vcores: NODE_VCORES,
        racks,
        ..NodeGroup::default()
    });
    part.note("Its nodes have the load simulator's default size, 10 GB and 10 vcores.");
}

/// One job's tasks: their number, and the sums of their times and of their squares, for each phase and size.
#[derive(Default)]
struct Tasks(BTreeMap<(bool, u32, u32), [f64; 3]>);

impl Tasks {
    fn add(&mut self, is_reduce: bool, (memory_mb, vcores): (u32, u32), count: u32, duration_s: f64) {
        let sums = self.0.entry((is_reduce, memory_mb, vcores)).or_default();
        for (sum, term) in sums.iter_mut().zip([1.0, duration_s, duration_s * duration_s]) {
            *sum += f64::from(count) * term;
        }
    }

    /// A stage for each phase and size, with the mean and the spread of its tasks' times.
    fn stages(self, part: &mut Part) -> Vec<Stage> {
        part.note("A job's maps become a stage, and its reduces a later one, each with the mean and the spread of its tasks' times. The hosts that they ran on are dropped.");
        if self.0.keys().zip(self.0.keys().skip(1)).any(|(one, next)| one.0 == next.0) {
            part.note("Where one phase has tasks of several sizes, the sizes run one after another.");
        }
        let staged = |((_, memory_mb, vcores), [count, sum, squares]): (_, [f64; 3])| {
            let mean_s = sum / count;
            let duration_spread = spread(Shape::Lognormal, (squares / count - mean_s * mean_s).sqrt());
            Stage { duration_spread, ..stage(count as u32, memory_mb, vcores, mean_s) }
        };
        self.0.into_iter().filter(|(_, sums)| sums[0] > 0.0).map(staged).collect()
    }
}
