//! The reply of `nodes`, and how listed nodes become pools without their names.

use std::collections::BTreeMap;

use super::{Amount, entries, version};
use crate::formats::part::{Knowledge, Part};
use crate::formats::syntax::json::{Object, Value};
use crate::scenario::units::plural;
use crate::scenario::{NodeGroup, Problem, limits};

/// States in which a node gets no new container.
const OUT_OF_SERVICE: [&str; 6] =
    ["UNHEALTHY", "DECOMMISSIONING", "DECOMMISSIONED", "LOST", "REBOOTED", "SHUTDOWN"];

pub fn read(values: &[Value], part: &mut Part) -> Result<(), Problem> {
    part.format = "ResourceManager nodes reply";
    let (mut census, mut left_out) = (Census::default(), 0_u64);
    for node in entries(values, "nodes", "node").into_iter().map(Value::object) {
        let (memory_mb, vcores) = size(&node)?;
        if memory_mb == 0 || OUT_OF_SERVICE.iter().any(|state| node.is("state", state)) {
            left_out += 1;
            continue;
        }
        if node.is("state", "NEW") {
            part.note("A node in state NEW is counted as running.");
        }
        part.hadoop_version = part.hadoop_version.take().or_else(|| version(node.text("version")?));
        let label = node.texts("nodeLabels").into_iter().next().unwrap_or_default();
        let like = NodeGroup {
            memory_mb,
            vcores,
            label,
            resources: custom_resources(&node)?,
            ..NodeGroup::default()
        };
        census.count(like, node.text("rack").unwrap_or_default(), node.value)?;
    }
    if left_out > 0 {
        part.note(format!("Left out {} out of service.", plural(left_out, "node")));
    }
    census.finish(part);
    Ok(())
}

fn size(node: &Object) -> Result<(u32, u32), Problem> {
    let sum = |used, free| {
        Ok::<_, Problem>(node.number(used)?.zip(node.number(free)?).map(|(used, free)| used + free))
    };
    let total = match (Amount::of(node, "totalResource")?, sum("usedMemoryMB", "availMemoryMB")?) {
        (Some(total), _) => total,
        // Before Hadoop 2.4 there are no vcores in the reply, and 8 is the default.
        (None, Some(memory_mb)) => {
            Amount { memory_mb, vcores: sum("usedVirtualCores", "availableVirtualCores")?.unwrap_or(8.0) }
        }
        (None, None) if OUT_OF_SERVICE.iter().any(|state| node.is("state", state)) => Amount::default(),
        (None, None) => {
            return Err(node
                .value
                .fault("a node has neither totalResource nor usedMemoryMB and availMemoryMB"));
        }
    };
    Ok((total.memory_mb as u32, total.vcores as u32))
}

fn custom_resources(node: &Object) -> Result<BTreeMap<String, u32>, Problem> {
    let mut resources = BTreeMap::new();
    for kind in node.object("totalResource").object("resourceInformations").objects("resourceInformation") {
        let name = kind.text("name").filter(|name| name != "memory-mb" && name != "vcores");
        resources
            .extend(name.zip(kind.number("value")?.map(|value| value as u32).filter(|value| *value > 0)));
    }
    Ok(resources)
}

/// What makes nodes equal: label, memory, vcores and custom resources.
type Kind = (String, u32, u32, BTreeMap<String, u32>);

/// Nodes that are being sorted into pools. Racks get numbers, since their names may tell of the site.
#[derive(Default)]
pub(in crate::formats) struct Census {
    /// For each kind, the rack of each node.
    kinds: BTreeMap<Kind, Vec<usize>>,
    racks: BTreeMap<String, usize>,
    nodes: u32,
}

impl Census {
    pub fn count(&mut self, like: NodeGroup, rack: String, at: Value) -> Result<(), Problem> {
        self.nodes += 1;
        if self.nodes > limits::NODES {
            return Err(at.fault("there are more nodes than the limit of 20,000"));
        }
        let next = self.racks.len() + 1;
        let rack = *self.racks.entry(rack).or_insert(next);
        self.kinds.entry((like.label, like.memory_mb, like.vcores, like.resources)).or_default().push(rack);
        Ok(())
    }

    pub fn finish(self, part: &mut Part) {
        part.knows_nodes = Knowledge::Census;
        if self.nodes == 0 {
            return part.warn("It lists no node in service.");
        }
        part.note("Equal nodes become one pool. Host names are dropped, and racks are numbered.");
        let is_mixed = self.kinds.len() > 1;
        for ((label, memory_mb, vcores, resources), racks) in self.kinds {
            let stem = if label.is_empty() { "worker" } else { &label };
            let name =
                if is_mixed { format!("{stem}-{}g", memory_mb.div_ceil(1024)) } else { stem.to_owned() };
            let count = racks.len() as u32;
            let racks = if self.racks.len() > 1 { dealt(&racks) } else { Vec::new() };
            part.pools.push(NodeGroup {
                name,
                count,
                memory_mb,
                vcores,
                resources,
                label,
                racks,
                ..NodeGroup::default()
            });
        }
    }
}

/// A list that puts as many nodes in each rack as `racks` has, when they are dealt to it in turn.
fn dealt(racks: &[usize]) -> Vec<String> {
    let mut counts = BTreeMap::<usize, usize>::new();
    let mut turns = Vec::new();
    for rack in racks {
        let count = counts.entry(*rack).or_default();
        *count += 1;
        turns.push((*count, *rack));
    }
    turns.sort_unstable();
    let is_round =
        turns.iter().zip(turns.iter().skip(counts.len())).all(|(earlier, later)| earlier.1 == later.1);
    turns.truncate(if is_round { counts.len() } else { racks.len() });
    turns.into_iter().map(|(_, rack)| format!("rack-{rack}")).collect()
}
