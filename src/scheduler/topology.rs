//! The names of labels, racks and nodes, which requests use and the scheduler knows by number.

use std::collections::BTreeMap;

use super::{NodeId, PartitionId, RackId};
use crate::scenario::{NodeGroup, Scenario};

const DEFAULT_RACK: &str = "default-rack";

#[derive(Clone, Debug)]
pub struct Topology {
    labels: Vec<String>,
    /// By partition: whether its idle nodes also take requests without a label.
    shared: Vec<bool>,
    has_shared: bool,
    racks: BTreeMap<String, RackId>,
    /// Each group's first node, and its count.
    groups: BTreeMap<String, (NodeId, u32)>,
}

impl Topology {
    pub fn of(scenario: &Scenario) -> Self {
        let mut labels = vec![String::new()];
        let mut racks = BTreeMap::from([(DEFAULT_RACK.to_owned(), RackId(0))]);
        let mut groups = BTreeMap::new();
        let mut nodes = 0;
        for group in &scenario.node_groups {
            if !labels.contains(&group.label) {
                labels.push(group.label.clone());
            }
            for rack in &group.racks {
                let next = RackId(racks.len() as u32);
                racks.entry(rack.clone()).or_insert(next);
            }
            groups.insert(group.name.clone(), (NodeId(nodes), group.count));
            nodes += group.slots();
        }
        let is_shared = |label: &String| !label.is_empty() && scenario.shared_labels.contains(label);
        let shared: Vec<_> = labels.iter().map(is_shared).collect();
        Self { has_shared: shared.contains(&true), shared, labels, racks, groups }
    }

    /// By partition. The first is empty.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    pub fn partition(&self, label: &str) -> Option<PartitionId> {
        self.labels.iter().position(|known| known == label).map(|index| PartitionId(index as u32))
    }

    #[inline]
    pub fn is_shared(&self, partition: PartitionId) -> bool {
        partition != PartitionId::UNLABELLED && self.shared[partition.index()]
    }

    #[inline]
    pub fn has_shared_labels(&self) -> bool {
        self.has_shared
    }

    pub fn rack(&self, name: &str) -> Option<RackId> {
        self.racks.get(name).copied()
    }

    /// The rack of a group's node, counted from 0.
    pub fn rack_in(&self, group: &NodeGroup, index: u32) -> RackId {
        let turn = (index as usize).checked_rem(group.racks.len());
        turn.map_or(RackId(0), |turn| self.racks[&group.racks[turn]])
    }

    /// One of the nodes that the scenario lists, by a name such as `worker-3`.
    pub fn node(&self, name: &str) -> Option<NodeId> {
        let (group, digits) = name.rsplit_once('-')?;
        let &(first, count) = self.groups.get(group)?;
        let number: u32 = digits.parse().ok().filter(|_| !digits.starts_with(['0', '+']))?;
        (number <= count).then(|| NodeId(first.0 + number - 1))
    }
}
