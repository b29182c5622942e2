//! The Fair Scheduler. Each file uses only those listed before it.

mod shares;

mod tree;

mod order;

mod policy;

mod locality;

mod state;

mod limits;

mod candidates;

mod admission;

mod running_apps;

mod offer;

mod heartbeat;

mod update;

mod preemption;

mod clock;

mod diagnostics;

mod preview;

use std::sync::Arc;

pub use preview::FairPreview;
pub use state::FairScheduler;

use super::interface::{Event, FairView, Scheduler, SchedulerView, Submission};
use super::skipping::SkipCache;
use super::view::{
    Cause, FairKill, FairMark, FairShares, FairStanding, InvalidRequest, LeafUsage, QueueInfo, Quota, Reason,
    Refusal, Request, Round, WhyNot,
};
use crate::cluster::{AppId, Cluster, NewApp, NodeId, PartitionId, QueueId};
use crate::config::{Config, Resources};
use crate::scenario::{Problem, Properties, Seconds};
use diagnostics::Diagnostics;

/// The Fair Scheduler ignores node labels, so its cluster has no other partition.
const ALL_NODES: PartitionId = PartitionId::UNLABELLED;

impl Scheduler for FairScheduler {
    fn clone_boxed(&self) -> Box<dyn Scheduler> {
        Box::new(self.clone())
    }

    fn handle(&mut self, cluster: &mut Cluster, event: Event) {
        match event {
            Event::NodesChanged => self.nodes_changed(cluster),
            Event::MaintainQueues => self.begin_second(cluster),
            Event::AttemptAdded(app) => self.add_attempt(cluster, app),
            Event::AttemptRemoved(app) => self.remove_attempt(cluster, app),
            Event::AppRemoved(app) => _ = self.apps.remove(app),
            Event::AskChanged(change) => self.demand_changed(cluster, change.app),
            Event::Released(released) => self.released(cluster, &released),
            Event::IdleAmsAnswered => {
                self.tree.update_steady_shares(|queue| cluster.queue_reconfigured(queue))
            }
            Event::UpdateQueues | Event::AmAnswered { .. } | Event::QuietHeartbeats(_) => {}
        }
    }

    fn accept(&mut self, cluster: &mut Cluster, _: AppId, app: &Submission) -> Result<NewApp, Refusal> {
        self.admit(cluster, app)
    }

    fn next_node(&self, cluster: &Cluster, skip: &SkipCache) -> Option<NodeId> {
        if skip.is_off() { cluster.next_node() } else { self.next_wanted_node(cluster) }
    }

    fn offer_node(&mut self, cluster: &mut Cluster, node: NodeId, skip: &mut SkipCache) {
        self.heartbeat(cluster, node, skip.is_off());
    }

    fn sort_nodes(&mut self, _: &Cluster, _: &mut SkipCache) {}

    fn run_pass(&mut self, _: &mut Cluster, _: &mut SkipCache) {}

    fn skip_passes(&mut self, _: &mut Cluster, most: u64) -> u64 {
        most
    }

    fn preempt(&mut self, cluster: &mut Cluster, skip: &mut SkipCache) -> bool {
        self.run_next_due(cluster, skip.is_off())
    }

    fn report_rounds(&mut self) {}

    fn refresh(&mut self, _: &mut Cluster, properties: &Properties) -> Result<(), Problem> {
        self.tree.refresh(properties);
        Ok(())
    }

    fn next_timer_s(&self, cluster: &Cluster, _: &SkipCache) -> Option<Seconds> {
        self.next_due_ms(cluster).map(state::second_containing)
    }
}

impl SchedulerView for FairScheduler {
    fn config(&self) -> &Arc<Config> {
        self.tree.config()
    }

    fn queue(&self, queue: QueueId) -> QueueInfo<'_> {
        self.tree.info(queue)
    }

    fn find_queue(&self, name: &str) -> Option<QueueId> {
        self.tree.find(name)
    }

    fn quota(&self, queue: QueueId, _: PartitionId) -> &Quota {
        &self.tree[queue].quota
    }

    fn partitions_with_quota(&self, _: QueueId) -> Vec<PartitionId> {
        vec![ALL_NODES]
    }

    fn queues_revision(&self) -> u32 {
        self.tree.revision()
    }

    fn partition_for(
        &self,
        _: &Cluster,
        queue: QueueId,
        request: &Request,
    ) -> Result<PartitionId, InvalidRequest> {
        admission::check_label(request.label)?;
        let size = self.config().resources(request.memory_mb, request.vcores, request.resources);
        self.check_zero_maximum(queue, &size).map(|()| ALL_NODES)
    }

    fn headroom(&self, cluster: &Cluster, app: AppId) -> Resources {
        self.leaf_headroom(cluster, cluster[app].queue)
    }

    fn explainer<'a>(&'a self, cluster: &'a Cluster) -> Box<dyn FnMut(AppId) -> Option<Reason> + 'a> {
        let mut diagnostics = Diagnostics::new(self, cluster);
        Box::new(move |app| diagnostics.why(app))
    }

    fn apps_in(&self, queue: QueueId) -> Vec<AppId> {
        let leaf = &self.queues[queue.index()];
        leaf.runnable_apps().chain(leaf.held.iter().copied()).collect()
    }

    fn leaf_usage(&self, queue: QueueId, _: PartitionId) -> LeafUsage {
        LeafUsage { ams: self.queues[queue.index()].ams, users: Vec::new() }
    }

    fn last_round_s(&self, _: Seconds) -> Result<Seconds, WhyNot> {
        Err(WhyNot { asker: None, cause: Cause::Off, property: None })
    }

    fn last_round(&self) -> Option<&Round> {
        None
    }

    fn fair(&self) -> Option<&dyn FairView> {
        Some(self)
    }
}

impl FairView for FairScheduler {
    fn shares(&self, queue: QueueId) -> FairShares {
        FairShares {
            steady: self.tree[queue].quota.min,
            instantaneous: self.queues[queue.index()].fair_share,
        }
    }

    fn standing(&self, cluster: &Cluster, app: AppId) -> FairStanding {
        let (used, fair_share) = (cluster[app].usage(ALL_NODES).used, *self.fair_share(&self.apps[app]));
        FairStanding { used, fair_share, preemption: self.starvation_of(cluster, app) }
    }

    fn marks(&self, cluster: &Cluster) -> Vec<FairMark> {
        self.live_marks(cluster)
    }

    fn kills(&self) -> &[FairKill] {
        &self.preemption.killed
    }
}
