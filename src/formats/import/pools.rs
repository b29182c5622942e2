//! The nodes of an import, where its files say little or nothing of them.

use std::collections::BTreeSet;

use crate::config::Reader;
use crate::platform::{Platform, catalogue};
use crate::scenario::units::{count, plural};
use crate::scenario::{NodeGroup, Properties};

pub const MEMORY_KEY: &str = "yarn.nodemanager.resource.memory-mb";
pub const VCORES_KEY: &str = "yarn.nodemanager.resource.cpu-vcores";
const DETECT_KEY: &str = "yarn.nodemanager.resource.detect-hardware-capabilities";
pub const ASSUMED_NODES: u32 = 10;
const ASSUMED_MB: u32 = 40_960;
/// What a NodeManager offers whose settings are -1.
pub const DEFAULT_MB: u32 = 8192;
const DEFAULT_VCORES: u32 = 8;

/// Eight m4.xlarge and four m4.2xlarge, and two more of those for each label that apps get by default.
pub fn from_catalogue(properties: &Properties) -> Vec<NodeGroup> {
    let pool = |name, count, kind| {
        catalogue::find(kind).expect("the catalogue has it").group(name, count, Platform::default())
    };
    let is_default =
        |key: &str| key.ends_with(".default-node-label-expression") && !key.starts_with("yarn.node-labels.");
    let labels = properties.iter().filter(|(key, _)| is_default(key)).map(|(_, label)| label.trim());
    let is_plain = |label: &&str| {
        label.starts_with(char::is_alphanumeric)
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    let labelled = |label: &str| NodeGroup {
        name: format!("{label}-worker"),
        label: label.to_owned(),
        ..pool("", 2, "m4.2xlarge")
    };
    let labelled = labels.filter(is_plain).collect::<BTreeSet<_>>().into_iter().map(labelled);
    [pool("worker", 8, "m4.xlarge"), pool("biggerworker", 4, "m4.2xlarge")]
        .into_iter()
        .chain(labelled)
        .collect()
}

/// Whether the settings give a node's memory.
pub fn has_size(properties: &Properties) -> bool {
    Reader::new(properties).int(MEMORY_KEY).is_some_and(|memory_mb| memory_mb > 0)
}

/// How the note on a pool that is wholly assumed begins.
pub const NO_NODES: &str = "The files have no nodes";

/// The files' pools, or one that is assumed, each with a size. What is assumed is added to `notes`.
pub fn from_files(pools: &[NodeGroup], cluster: &Properties, notes: &mut Vec<String>) -> Vec<NodeGroup> {
    let mut pools = pools.to_vec();
    if pools.is_empty() {
        let mut pool = NodeGroup { name: "worker".to_owned(), count: ASSUMED_NODES, ..NodeGroup::default() };
        let source = if size(&mut pool, cluster) {
            "The files give the size of a node but not their number"
        } else {
            NO_NODES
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
