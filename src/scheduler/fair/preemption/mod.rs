//! Preemption: which apps are starved, which containers are marked for them, and the kills.

mod starvation;
mod victims;

use super::state::{FairScheduler, second_containing};
use crate::cluster::{Cluster, ContainerId, ContainerState, Exit};
use crate::scheduler::view::FairMark;

/// Whether the container that was marked in this slot has not ended.
fn is_live(cluster: &Cluster, id: ContainerId, creation_order: u32) -> bool {
    let container = cluster.container(id);
    container.creation_order == creation_order
        && matches!(container.state, ContainerState::Granted | ContainerState::Running)
}

impl FairScheduler {
    /// Checks for starvation, and marks containers for each starved app.
    pub(super) fn preempt_for_starved_apps(&mut self, cluster: &mut Cluster) {
        let starved = self.find_starved_apps(cluster);
        if !starved.is_empty() {
            self.mark_victims(cluster, &starved);
        }
    }

    pub(super) fn live_marks(&self, cluster: &Cluster) -> Vec<FairMark> {
        let marks = self.preemption.kills.iter().flat_map(|kills| {
            let live = kills.victims.iter().filter(|victim| is_live(cluster, victim.0, victim.1));
            live.map(|(id, _, kill)| FairMark {
                container: cluster.container(*id).name(),
                marked_s: kill.marked_s,
                due_s: second_containing(kills.due_ms),
            })
        });
        marks.collect()
    }

    /// Kills the containers that were marked first, unless they have ended.
    pub(super) fn kill_next(&mut self, cluster: &mut Cluster) {
        for (id, creation_order, kill) in
            self.preemption.kills.pop_front().into_iter().flat_map(|kills| kills.victims)
        {
            if is_live(cluster, id, creation_order) {
                let released = cluster.kill(id, Exit::PREEMPTED);
                self.released(cluster, &released);
                self.preemption.killed.push(kill);
            }
        }
    }
}
