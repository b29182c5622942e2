//! The nodes of an import, where its files say little or nothing of them.

use crate::config::Reader;
use crate::scenario::catalogue::{INSTANCE_TYPES, Sizing};
use crate::scenario::units::{count, plural};
use crate::scenario::{NodeGroup, Properties};

const MEMORY_KEY: &str = "yarn.nodemanager.resource.memory-mb";
const VCORES_KEY: &str = "yarn.nodemanager.resource.cpu-vcores";
const DETECT_KEY: &str = "yarn.nodemanager.resource.detect-hardware-capabilities";
const ASSUMED_NODES: u32 = 10;
const ASSUMED_MB: u32 = 40_960;
/// What a NodeManager offers whose settings are -1.
const DEFAULT_MB: u32 = 8192;
const DEFAULT_VCORES: u32 = 8;

/// Eight m4.xlarge and four m4.2xlarge.
pub fn from_catalogue() -> Vec<NodeGroup> {
    let pools = [("worker", 8), ("biggerworker", 4)].into_iter().zip(&INSTANCE_TYPES);
    pools.map(|((name, count), instance_type)| instance_type.group(name, count, Sizing::default())).collect()
}

/// Whether the settings give a node's memory.
pub fn has_size(properties: &Properties) -> bool {
    Reader::new(properties).int(MEMORY_KEY).is_some_and(|memory_mb| memory_mb > 0)
}

/// The files' pools, or one that is assumed, each with a size. What is assumed is added to `notes`.
pub fn from_files(pools: &[NodeGroup], cluster: &Properties, notes: &mut Vec<String>) -> Vec<NodeGroup> {
    let mut pools = pools.to_vec();
    if pools.is_empty() {
        let mut pool = NodeGroup { name: "worker".to_owned(), count: ASSUMED_NODES, ..NodeGroup::default() };
        let source = if size(&mut pool, cluster) {
            "The files give the size of a node but not their number"
        } else {
            "The files have no nodes"
        };
        notes.push(format!(
            "{source}, so {} of {} are assumed.",
            plural(pool.count, "node"),
            described(&pool)
        ));
        return vec![pool];
    }
    for pool in &mut pools {
        if !size(pool, cluster) {
            notes.push(format!(
                "The files give no size for the nodes of {}, so {} are assumed.",
                pool.name,
                described(pool)
            ));
        }
    }
    pools
}

fn described(pool: &NodeGroup) -> String {
    format!("{} MB and {}", count(pool.memory_mb), plural(pool.vcores, "vcore"))
}

/// Gives a pool the size that its settings say, and tells whether its memory is known.
fn size(pool: &mut NodeGroup, cluster: &Properties) -> bool {
    if pool.memory_mb > 0 && pool.instance_type.is_none() {
        return true;
    }
    let mut reader = Reader::layered(&pool.properties, cluster);
    let detects = reader.flag(DETECT_KEY) == Some(true);
    let mut setting = |key, default| match reader.int(key)? {
        stated @ 1.. => Some(stated as u32),
        _ => (!detects).then_some(default),
    };
    let memory_mb = setting(MEMORY_KEY, DEFAULT_MB).or(Some(pool.memory_mb).filter(|mb| *mb > 0));
    pool.vcores = setting(VCORES_KEY, DEFAULT_VCORES).unwrap_or(if pool.vcores > 0 {
        pool.vcores
    } else {
        DEFAULT_VCORES
    });
    pool.memory_mb = memory_mb.unwrap_or(ASSUMED_MB);
    pool.properties.retain(|key, _| key != MEMORY_KEY && key != VCORES_KEY);
    memory_mb.is_some()
}
