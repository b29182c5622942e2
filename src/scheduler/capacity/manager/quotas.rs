//! What a change of the cluster's size or of its settings does to the queues.

use super::QueueManager;
use crate::cluster::{Cluster, PartitionId, QueueId};
use crate::config::Resources;
use crate::platform::Switch;
use crate::scenario::{Problem, Properties};
use crate::scheduler::capacity::leaf::{LeafQueue, LimitKind};
use crate::scheduler::capacity::queues::Route;
use crate::scheduler::view::Rejection;

impl QueueManager {
    /// Takes on new settings as `refreshQueues` does, or refuses them and stays as it is.
    pub fn refresh(&mut self, cluster: &mut Cluster, properties: &Properties) -> Result<(), Problem> {
        self.update_queues(cluster);
        self.tree.refresh(properties)?;
        self.take_on_settings(cluster);
        if cluster.rules().has(Switch::RefreshStartsAppsByClusterSize) {
            let whole = cluster.rules().cluster;
            cluster.queue_ids().for_each(|queue| self.activate_apps_within(cluster, queue, whole));
        }
        self.follow_updates(cluster);
        self.release_held_after_refresh(cluster);
        Ok(())
    }

    /// Lets auto-created queues expire or change, if that is due.
    pub fn maintain(&mut self, cluster: &mut Cluster) {
        self.update_queues(cluster);
        if self.tree.maintain(cluster.now_s()) {
            self.follow_updates(cluster);
            // As in Hadoop, the management of auto-created queues changes quotas and tells no app or user of it.
            cluster.queue_ids().for_each(|queue| self.note_quotas(cluster, queue));
        }
    }

    /// Notes that nodes have come or gone. While no app waits for the AM limit, only the last size matters.
    pub fn nodes_changed(&mut self, cluster: &mut Cluster) {
        self.is_resized = true;
        if self.pending_apps > 0 {
            self.update_queues(cluster);
        }
    }

    /// Works out the quotas that have been left out of date, by new leaves or by a new size of the cluster.
    #[inline]
    pub fn update_queues(&mut self, cluster: &mut Cluster) {
        if let Some(last) = self.tree.end_batch() {
            // That leaf followed its quota before it was given its first app.
            self.follow_creation(cluster, Some(last));
        }
        if std::mem::take(&mut self.is_resized) {
            self.tree
                .resize(cluster.rules().cluster, cluster.partitions().map(|id| cluster.partition_size(id)));
            self.follow_updates(cluster);
        }
    }

    /// Finds or creates the leaf at the end of a route.
    pub fn place(&mut self, cluster: &mut Cluster, route: &Route) -> Result<QueueId, Rejection> {
        // A pending app could be let in by any of the quotas that its leaf has on the way.
        let can_wait = self.pending_apps == 0 && !self.is_resized && cluster.rules().cluster.memory_mb() > 0;
        if !(can_wait && self.tree.continues_batch(&route.name)) {
            self.update_queues(cluster);
        }
        let placed = self.tree.place(route);
        self.follow_creation(cluster, None);
        if let Some(leaf) = self.tree.last_of_batch().filter(|leaf| leaf.index() == self.leaves.len()) {
            self.add_new_queues(cluster);
            let (limits, parent) =
                (self.unlabelled_limits(cluster), self.tree[leaf].parent.unwrap_or_default());
            let left = limits.left_to_child(leaf, limits.parent_headroom(parent, cluster.rules().cluster));
            self.follow_quotas(cluster, leaf, left, None);
        }
        placed
    }

    /// Follows the quotas that the creation of leaves has changed. Hadoop tells their siblings only from 3.4.
    fn follow_creation(&mut self, cluster: &mut Cluster, except: Option<QueueId>) {
        if !cluster.rules().has(Switch::NewManagedLeafHasWholeCluster) {
            return self.follow_updates_except(cluster, except);
        }
        let first_new = self.leaves.len();
        self.add_new_queues(cluster);
        for index in first_new..self.leaves.len() {
            self.follow_quotas(cluster, self.leaves[index].id, cluster.rules().cluster, None);
            self.leaves[index].left_by_parents = None;
        }
        for parent in self.tree.take_updates() {
            self.note_quotas(cluster, parent);
        }
    }

    fn follow_updates(&mut self, cluster: &mut Cluster) {
        self.follow_updates_except(cluster, None);
    }

    /// Agrees with Hadoop's `updateClusterResource`, on each part of the tree whose quotas have been worked out.
    fn follow_updates_except(&mut self, cluster: &mut Cluster, except: Option<QueueId>) {
        for top in self.tree.take_updates() {
            self.add_new_queues(cluster);
            self.follow_quotas(cluster, top, cluster.rules().cluster, except);
            if let Some(parent) = self.tree[top].parent {
                self.order.rank_children(cluster, &self.tree, parent);
            }
        }
    }

    pub(super) fn take_on_settings(&mut self, cluster: &mut Cluster) {
        self.add_new_queues(cluster);
        for leaf in &mut self.leaves {
            let config = &self.tree[leaf.id].config;
            leaf.counts_killable = true;
            leaf.users.set_weights(config, cluster.user_names());
            leaf.active.set_ordering(cluster, config.app_ordering);
        }
    }

    fn add_new_queues(&mut self, cluster: &mut Cluster) {
        for id in (self.leaves.len() as u32..self.tree.queues().len() as u32).map(QueueId) {
            let mut leaf = LeafQueue { id, ..LeafQueue::default() };
            leaf.active.set_ordering(cluster, self.tree[id].config.app_ordering);
            self.leaves.push(leaf);
            self.order.add_queue();
            cluster.add_queue(self.tree[id].parent);
        }
    }

    fn note_quotas(&mut self, cluster: &mut Cluster, queue: QueueId) {
        cluster.queue_reconfigured(queue);
        self.order.rank_children(cluster, &self.tree, queue);
    }

    /// Tells a queue and all below it of new quotas, and of what its parents leave it.
    pub(super) fn follow_quotas(
        &mut self,
        cluster: &mut Cluster,
        queue: QueueId,
        left: Resources,
        except: Option<QueueId>,
    ) {
        if except == Some(queue) {
            return;
        }
        self.note_quotas(cluster, queue);
        if self.tree[queue].is_leaf() {
            return self.leaf_follows_quotas(cluster, queue, left);
        }
        for index in 0..self.tree[queue].children.len() {
            let (child, limits) = (self.tree[queue].children[index], self.unlabelled_limits(cluster));
            let left = limits.left_to_child(child, limits.parent_headroom(queue, left));
            self.follow_quotas(cluster, child, left, except);
        }
    }

    fn leaf_follows_quotas(&mut self, cluster: &mut Cluster, queue: QueueId, left: Resources) {
        let leaf = &mut self.leaves[queue.index()];
        leaf.left_by_parents = Some(left);
        leaf.users.recalculate_ratios(cluster);
        self.activate_apps(cluster, queue);
        self.outdate_user_limits(queue);
        if !self.leaf(queue).active.is_empty() {
            self.user_limit(cluster, queue, LimitKind::active(PartitionId::UNLABELLED));
        }
    }
}
