//! What queues hold and want, and what a change of the cluster or its settings does to them.

use super::am_limit::MasterUsage;
use super::floors::Lull;
use super::{App, AppId, ByPartition, Mode, PartitionId, QueueId, Scheduler, Sharers, Users};
use crate::config::{AppOrdering, Resources};
use crate::scenario::{Problem, Properties, Seconds};

/// A queue in one partition, with all the queues below it. Its fields lie in this order, so that a walk reads
/// few lines of the cache.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub struct Usage {
    /// Its children that want this partition, in the order in which they are served. A shared label's has all.
    pub(super) order: Vec<(u64, QueueId)>,
    /// The scheduler's version when any of its amounts, or the queue's quota, last changed.
    pub changed_at: u64,
    /// Its parent, and whether it has children: at hand for every walk.
    pub(super) parent: Option<QueueId>,
    pub(super) is_parent: bool,
    /// With reservations.
    pub used: Resources,
    /// Its quota's maximum.
    pub(super) maximum: Resources,
    pub pending: Resources,
    pub reserved: Resources,
    /// The part of its key in its parent's `order` that use does not change.
    pub(super) standing: super::ordering::Standing,
    pub killable: Resources,
}

/// An app that asks for something, with all that a walk needs to pass it over for its user's limit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wanting {
    pub app: AppId,
    pub seat: u32,
    /// Whether it has reserved any unlabelled node.
    pub has_reserved: bool,
    /// A bit that it shares with its user's other apps that have reserved nothing, since the user's limit treats
    /// them alike. Only the first 32 seats have one.
    pub kin: u32,
}

impl Wanting {
    #[inline(always)]
    pub fn of(id: AppId, app: &App) -> Self {
        let has_reserved = app.usage[PartitionId::UNLABELLED].reserved.memory_mb() > 0;
        let kin = u32::from(!has_reserved).checked_shl(app.seat).unwrap_or(0);
        Self { app: id, seat: app.seat, has_reserved, kin }
    }
}

/// The apps and users of a leaf queue. What a walk reads comes first.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub struct Leaf {
    /// The active apps that ask for anything, in their order.
    pub(super) wanting: Vec<Wanting>,
    /// Whether it orders its apps by their use.
    pub(super) is_fair: bool,
    /// Whether it is in the scheduler's `stale_leaves`.
    pub(super) is_stale: bool,
    /// Whether another queue has the same name.
    pub has_ambiguous_name: bool,
    /// Hadoop counts killable containers only in the queues that it had at the last refresh.
    pub(super) counts_killable: bool,
    /// The last ApplicationMaster whose request outdated the user limits in this second.
    pub(super) outdated_by: AppId,
    /// The apps that it has yet to measure again, under fair ordering.
    pub(super) unsorted: Vec<AppId>,
    /// The apps that may be given containers, in the order in which they were last served.
    pub active: Vec<AppId>,
    pub(super) lull: Lull,
    /// What its parents left it when it last served an app.
    pub(super) left_by_parents: Resources,
    pub users: Users,
    /// The apps that wait for the limit on ApplicationMasters, by priority and then age.
    pub pending: Vec<(i32, AppId)>,
    /// The apps that `max-parallel-apps` holds back, oldest attempt first.
    pub held: Vec<AppId>,
    pub masters: ByPartition<MasterUsage>,
    /// Its active and pending apps; for a parent, those of all its leaves.
    pub runnable: i32,
    /// The least memory of any ApplicationMaster that has been pending in it.
    pub(super) smallest_master_mb: Option<i64>,
}

impl Scheduler {
    #[inline(always)]
    pub fn usage(&self, queue: QueueId, partition: PartitionId) -> &Usage {
        &self.usage[partition][queue.index()]
    }

    /// Changes the usage of a leaf and of each queue above it.
    #[inline(always)]
    pub(super) fn change_usage(
        &mut self,
        leaf: QueueId,
        partition: PartitionId,
        change: impl Fn(&mut Usage),
    ) {
        self.version += 1;
        let mut next = Some(leaf);
        while let Some(queue) = next {
            let usage = &mut self.usage[partition][queue.index()];
            let was_wanting = usage.pending.memory_mb() > 0;
            change(usage);
            (usage.changed_at, next) = (self.version, usage.parent);
            if was_wanting != (usage.pending.memory_mb() > 0) {
                self.enter_or_leave_order(queue, partition);
            }
        }
    }

    /// The queue and all above it.
    #[inline]
    pub fn lineage(&self, queue: QueueId) -> impl Iterator<Item = QueueId> {
        std::iter::successors(Some(queue), |&queue| self.tree[queue].parent)
    }

    /// Takes on new settings as `refreshQueues` does, or refuses them and stays as it is.
    pub fn refresh(&mut self, properties: &Properties) -> Result<(), Problem> {
        self.share_out();
        self.tree.refresh(properties)?;
        self.rules.continue_looking = self.config().continue_looking;
        self.take_on_settings();
        self.quotas_changed();
        self.release_held_after_refresh();
        Ok(())
    }

    /// Lets auto-created queues expire or change, if that is due.
    pub fn maintain(&mut self) {
        self.share_out();
        if self.tree.maintain(self.now_s) {
            self.quotas_changed();
            // The management of auto-created queues changes quotas without any of that, as in Hadoop.
            (0..self.leaves.len() as u32).for_each(|queue| self.note_quotas(QueueId(queue)));
        }
    }

    pub fn next_maintenance_s(&self) -> Option<Seconds> {
        self.tree.next_maintenance(self.now_s)
    }

    pub(super) fn take_on_settings(&mut self) {
        self.add_new_queues();
        for queue in (0..self.leaves.len() as u32).map(QueueId) {
            let leaf = &mut self.leaves[queue.index()];
            leaf.counts_killable = true;
            leaf.lull.end();
            leaf.users.reweigh(&self.tree[queue].config, &self.users.names);
            self.sort_apps_anew(queue);
        }
    }

    /// Notes that nodes have come or gone. While no app waits to be let in, only the last size matters.
    pub(super) fn cluster_changed(&mut self) {
        self.version += 1;
        self.beats.is_resized = true;
        if !self.apps.is_empty() && self.leaves.iter().any(|leaf| !leaf.pending.is_empty()) {
            self.share_out();
        }
    }

    /// Shares the cluster out among the queues, if its size has changed since that was last done.
    pub fn share_out(&mut self) {
        if std::mem::take(&mut self.beats.is_resized) {
            self.tree.resize(self.rules.cluster, &self.nodes.partition_sizes);
            self.quotas_changed();
        }
    }

    /// Agrees with Hadoop's `updateClusterResource`, on each part of the tree whose quotas have been worked out.
    pub(super) fn quotas_changed(&mut self) {
        for top in self.tree.take_updates() {
            self.add_new_queues();
            self.find_ambiguous_names();
            self.follow_quotas(top, self.rules.cluster);
            if let Some(parent) = self.tree[top].parent {
                self.partitions().for_each(|partition| self.rank_children(parent, partition));
            }
        }
    }

    fn find_ambiguous_names(&mut self) {
        for (leaf, queue) in self.leaves.iter_mut().zip(self.tree.queues()) {
            leaf.has_ambiguous_name = self.tree.find(&queue.config.name).is_none();
        }
    }

    fn add_new_queues(&mut self) {
        let (queues, partitions) = (self.tree.queues().len(), self.partitions().len());
        for partition in self.partitions() {
            let new = self.tree.queues()[self.leaves.len()..].iter();
            self.usage[partition].extend(new.map(|queue| Usage { parent: queue.parent, ..Usage::default() }));
        }
        self.leaves.resize_with(queues, || Leaf {
            users: Users::new(partitions),
            masters: ByPartition::new(partitions),
            ..Leaf::default()
        });
    }

    fn note_quotas(&mut self, queue: QueueId) {
        let leaf = &mut self.leaves[queue.index()];
        leaf.lull.end();
        leaf.is_fair = self.tree[queue].config.app_ordering != AppOrdering::Fifo;
        self.version += 1;
        for partition in self.partitions() {
            let usage = &mut self.usage[partition][queue.index()];
            usage.changed_at = self.version;
            usage.is_parent = !self.tree[queue].children.is_empty();
            usage.maximum = self.tree.quota(queue, partition).max;
            self.rank_children(queue, partition);
        }
    }

    pub(super) fn follow_quotas(&mut self, queue: QueueId, limit: Resources) {
        self.note_quotas(queue);
        if self.tree[queue].config.is_leaf() {
            return self.leaf_follows_quotas(queue, limit);
        }
        let partition = PartitionId::UNLABELLED;
        let limit = self.rules.min(limit, self.tree.quota(queue, partition).max);
        for index in 0..self.tree[queue].children.len() {
            let child = self.tree[queue].children[index];
            let usage = self.usage(queue, partition);
            let room = limit - usage.used + usage.killable;
            self.follow_quotas(child, self.rules.round_down(&(room + self.usage(child, partition).used)));
        }
    }

    fn leaf_follows_quotas(&mut self, queue: QueueId, limit: Resources) {
        self.leaves[queue.index()].left_by_parents = limit;
        self.leaves[queue.index()].users.measure_anew(self.rules.calculator, &self.nodes.partition_sizes);
        self.activate_apps(queue);
        self.outdate_user_limits(queue);
        if !self.leaves[queue.index()].active.is_empty() {
            self.shared_user_limit(queue, PartitionId::UNLABELLED, Mode::Own, Sharers::Active);
        }
    }

    /// The most that a leaf could have held when it last served an app. Hadoop's AM limit follows this, however
    /// old it is, and caps it as if it had been in the unlabelled partition.
    pub fn last_limit(&self, queue: QueueId) -> Resources {
        let maximum = self.rules.round_down(&self.tree.quota(queue, PartitionId::UNLABELLED).max);
        self.rules.min(maximum, self.leaves[queue.index()].left_by_parents)
    }
}
