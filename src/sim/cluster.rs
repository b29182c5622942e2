//! Nodes joining and leaving.

use super::{Event, Simulation};
use crate::nodes::{Fleet, NodeChange, Settings};
use crate::scenario::{Scenario, Seconds};
use crate::scheduler::{NodeId, PartitionId, Scheduler};

#[derive(Clone)]
pub struct Cluster {
    pub fleet: Fleet,
    /// By group: the settings of its nodes, and of those that miss them.
    settings: Vec<[Settings; 2]>,
}

impl Cluster {
    /// Tells the scheduler of every node that there may be.
    pub fn new(scenario: &Scenario, scheduler: &mut Scheduler) -> Self {
        for group in &scenario.node_groups {
            let partition = scheduler.topology().partition(&group.label).unwrap_or(PartitionId::UNLABELLED);
            for index in 0..group.slots() {
                scheduler.add_node(partition, scheduler.topology().rack_in(group, index));
            }
        }
        let settings = |group| [Settings::of_group(scenario, group), Settings::missed(scenario, group)];
        Self { fleet: Fleet::new(scenario), settings: scenario.node_groups.iter().map(settings).collect() }
    }

    /// How a node runs.
    pub fn settings(&self, node: NodeId) -> &Settings {
        &self.settings[self.fleet.group_of(node)][usize::from(self.fleet.is_amiss(node))]
    }
}

impl Simulation {
    pub(super) fn join_and_leave(&mut self, now_s: Seconds) {
        self.cluster.fleet.start_second(&self.setup.scenario, now_s);
        for event in self.cluster.fleet.take_events() {
            if event.change.is_departure() || event.change == NodeChange::Restarted {
                self.scheduler.leave(event.node);
                self.events.push(Event::Node { node: event.node, is_live: false });
            }
            match event.change {
                NodeChange::Joined | NodeChange::JoinedAmiss | NodeChange::Restarted => self.join(event.node),
                NodeChange::Draining => self.scheduler.close(event.node),
                _ => {}
            }
        }
    }

    fn join(&mut self, node: NodeId) {
        let group = &self.setup.scenario.node_groups[self.cluster.fleet.group_of(node)];
        let settings = self.cluster.settings(node);
        let size = self.scheduler.resources(settings.memory_mb, settings.vcores, &group.resources);
        if self.scheduler.join(node, size) {
            self.events.push(Event::Node { node, is_live: true });
        }
    }
}
