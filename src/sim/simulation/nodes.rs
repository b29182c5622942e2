//! Nodes joining and leaving.

use super::Simulation;
use crate::cluster::{NodeId, PartitionId, QueueId};
use crate::nodes::{Autoscalers, Demand, Fleet, Metrics, NodeChange, NodeManagers, Settings};
use crate::scenario::{Scenario, Seconds};
use crate::scheduler::ResourceManager;
use crate::sim::Event;

#[derive(Clone)]
pub struct Nodes {
    pub fleet: Fleet,
    pub autoscalers: Autoscalers,
    pub node_managers: NodeManagers,
    /// By group: the settings of its nodes, and of those that miss them.
    settings: Vec<[Settings; 2]>,
}

impl Nodes {
    /// Tells the scheduler of every node that there may be.
    pub fn new(scenario: &Scenario, scheduler: &mut ResourceManager) -> Self {
        for group in &scenario.node_groups {
            let partition = scheduler.topology().partition(&group.label).unwrap_or(PartitionId::UNLABELLED);
            for index in 0..group.slots() {
                scheduler.add_node(partition, scheduler.topology().rack_in(group, index));
            }
        }
        let settings = |group| [Settings::of_group(scenario, group), Settings::missed(scenario, group)];
        Self {
            fleet: Fleet::new(scenario),
            autoscalers: Autoscalers::new(scenario),
            node_managers: NodeManagers::new(scenario, scheduler),
            settings: scenario.node_groups.iter().map(settings).collect(),
        }
    }

    /// How a node runs.
    pub fn settings(&self, node: NodeId) -> &Settings {
        &self.settings[self.fleet.group_of(node)][usize::from(self.fleet.misses_settings(node))]
    }
}

impl Metrics for ResourceManager {
    fn pending_mb(&self, node: NodeId) -> u64 {
        let own = self.nodes()[node.index()].partition;
        let lent_to = self.topology().is_shared(own).then_some(PartitionId::UNLABELLED);
        let pending_mb = |partition| self.usage(QueueId::ROOT, partition).pending.memory_mb().max(0) as u64;
        pending_mb(own) + lent_to.map_or(0, pending_mb)
    }

    fn demand(&self) -> [Demand; 2] {
        let root = self.usage(QueueId::ROOT, PartitionId::UNLABELLED);
        let demand =
            |pending: i64, used: i64| Demand { pending: pending.max(0) as u64, used: used.max(0) as u64 };
        [
            demand(root.pending.memory_mb(), root.used.memory_mb()),
            demand(root.pending.vcores(), root.used.vcores()),
        ]
    }

    fn is_empty(&self, node: NodeId) -> bool {
        self.nodes()[node.index()].containers.is_empty()
    }
}

impl Simulation {
    /// Whether nodes are on their way, or autoscaling is about to order some.
    pub(in crate::sim) fn expects_nodes(&self) -> bool {
        self.nodes.fleet.is_growing()
            || self.nodes.autoscalers.may_scale_out(&self.nodes.fleet, &self.setup.scenario, &self.scheduler)
    }

    pub(super) fn join_and_leave(&mut self, now_s: Seconds) {
        self.nodes.fleet.start_second(&self.setup.scenario, now_s);
        self.move_nodes();
        self.nodes.fleet.release_drained(now_s, &|node| self.scheduler.is_empty(node));
        self.nodes.autoscalers.check(&mut self.nodes.fleet, &self.setup.scenario, now_s, &self.scheduler);
        self.move_nodes();
    }

    /// Does what the fleet has decided.
    fn move_nodes(&mut self) {
        for event in self.nodes.fleet.take_events() {
            self.events.push(Event::Fleet(event));
            if event.change.is_departure() || event.change == NodeChange::Restarted {
                self.scheduler.leave(event.node);
                self.report_lost(event.node, event.at_s);
                self.events.push(Event::Node { node: event.node, is_live: false });
            }
            match event.change {
                NodeChange::Joined | NodeChange::JoinedWithoutSettings | NodeChange::Restarted => {
                    self.join(event.node)
                }
                NodeChange::Draining => self.scheduler.close(event.node),
                _ => {}
            }
        }
    }

    fn join(&mut self, node: NodeId) {
        let group = &self.setup.scenario.node_groups[self.nodes.fleet.group_of(node)];
        let settings = *self.nodes.settings(node);
        self.nodes.node_managers.join(node, settings);
        let size = self.scheduler.config().resources(settings.memory_mb, settings.vcores, &group.resources);
        if self.scheduler.join(node, size) {
            self.events.push(Event::Node { node, is_live: true });
        }
    }
}
