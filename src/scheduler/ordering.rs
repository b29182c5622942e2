//! Which queue is served first, and which app.

use std::cmp::{Ordering, Reverse};

use super::{App, AppId, PartitionId, QueueId, Scheduler};
use crate::config::{AppOrdering, ChildOrdering, Resources};

/// What a queue's turn among its siblings depends on, beside its use.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    is_shut_out: bool,
    has_no_guarantee: bool,
    priority: i32,
    /// Its place when all else is equal: the larger guarantee first.
    rank: u32,
    /// What its use is measured against.
    base: Resources,
    /// Its last key in its parent's order.
    key: u128,
}

impl Standing {
    /// Lower goes first. Agrees with Hadoop's `PriorityUtilizationQueueOrderingPolicy`.
    #[inline]
    fn key(&self, used: f32) -> u128 {
        let class =
            u32::from(self.is_shut_out) << 2 | u32::from(self.has_no_guarantee) << 1 | u32::from(used >= 1.0);
        let priority = (i32::MAX as u32).wrapping_sub(self.priority as u32);
        [class, priority, used.to_bits(), self.rank]
            .into_iter()
            .fold(0, |key, part| key << 32 | u128::from(part))
    }
}

impl Scheduler {
    /// Puts a parent's children in order, after their quotas have changed.
    pub(super) fn rank_children(&mut self, parent: QueueId, partition: PartitionId) {
        let whole = self.partition_size(partition);
        let by_priority = self.tree[parent].config.child_ordering == ChildOrdering::PriorityUtilization;
        let index = self.usage_index(parent, partition);
        let mut order = std::mem::take(&mut self.usage[index].order);
        order.clear();
        order.extend(self.tree[parent].children.iter().map(|&child| (0, child)));
        order.sort_by_key(|&(_, child)| {
            let quota = self.tree.quota(child, partition);
            // Capacities are never negative, so their bits sort as they do; Java puts NaN last, and so does this.
            let share =
                if quota.configured_min == Resources::NONE { quota.absolute_capacity.abs() } else { 0.0 };
            Reverse((quota.configured_min.0, share.to_bits()))
        });
        for (rank, (key, child)) in (0..).zip(&mut order) {
            let quota = self.tree.quota(*child, partition);
            let index = self.usage_index(*child, partition);
            self.usage[index].standing = Standing {
                is_shut_out: !quota.accessible,
                has_no_guarantee: quota.absolute_capacity == 0.0,
                priority: if by_priority { self.tree[*child].config.priority } else { 0 },
                rank,
                base: self.rules.calculator.max(&whole, quota.usage_base, self.rules.minimum_allocation),
                key: 0,
            };
            *key = self.measure(index, &whole);
        }
        order.sort_unstable();
        self.usage[index].order = order;
    }

    /// Works out a queue's used capacity and its key. Agrees with Hadoop's `CSQueueUtils.updateUsedCapacity`.
    #[inline]
    fn measure(&mut self, index: usize, whole: &Resources) -> u128 {
        let (usage, calculator) = (&mut self.usage[index], self.rules.calculator);
        let share_of =
            |base| if whole.memory_mb() > 0 { calculator.divide(whole, &usage.used, base) } else { 0.0 };
        let used_capacity = share_of(&usage.standing.base);
        let measure = if usage.standing.has_no_guarantee { share_of(whole) } else { used_capacity };
        usage.used_capacity = used_capacity;
        usage.standing.key = usage.standing.key(measure);
        usage.standing.key
    }

    /// Moves a leaf and its parents to their new turns, after their use has changed.
    pub(super) fn retake_turns(&mut self, leaf: QueueId, partition: PartitionId) {
        let whole = self.partition_size(partition);
        let mut queue = leaf;
        while let Some(parent) = self.tree[queue].parent {
            let index = self.usage_index(queue, partition);
            let old_key = self.usage[index].standing.key;
            let key = self.measure(index, &whole);
            let index = self.usage_index(parent, partition);
            let order = &mut self.usage[index].order;
            let mut place = order.partition_point(|entry| entry.0 < old_key);
            while place > 0 && order[place - 1].0 > key {
                order[place] = order[place - 1];
                place -= 1;
            }
            while place + 1 < order.len() && order[place + 1].0 < key {
                order[place] = order[place + 1];
                place += 1;
            }
            order[place] = (key, queue);
            queue = parent;
        }
    }

    /// Which of two apps of a leaf is served first. Agrees with Hadoop's `FifoOrderingPolicy` and
    /// `FairOrderingPolicy`.
    pub fn compare_apps(&self, ordering: AppOrdering, left: AppId, right: AppId) -> Ordering {
        let (first, second) = (&self.apps[left], &self.apps[right]);
        match ordering {
            AppOrdering::Fifo => second.priority.cmp(&first.priority).then(left.cmp(&right)),
            AppOrdering::Fair { .. } => first
                .magnitude
                .total_cmp(&second.magnitude)
                .then(first.attempt_order.cmp(&second.attempt_order)),
        }
    }

    /// Where an app is, or belongs, among its leaf's active apps.
    pub(super) fn turn_of(&self, app: AppId) -> usize {
        let queue = self.apps[app].queue;
        let ordering = self.tree[queue].config.app_ordering;
        self.leaves[queue.index()]
            .active
            .partition_point(|&other| self.compare_apps(ordering, other, app).is_lt())
    }

    /// Notes that fair ordering must measure an app again. Hadoop does so only when it next needs the order.
    #[inline]
    pub(super) fn unsort(&mut self, id: AppId) {
        let app = &mut self.apps[id];
        if self.tree[app.queue].config.app_ordering != AppOrdering::Fifo && !app.needs_sorting {
            app.needs_sorting = true;
            self.leaves[app.queue.index()].unsorted.push(id);
        }
    }

    /// Brings the order of a leaf's active apps up to date.
    #[inline]
    pub fn sort_apps(&mut self, queue: QueueId) {
        while let Some(id) = self.leaves[queue.index()].unsorted.pop() {
            let turn = self.turn_of(id);
            self.leaves[queue.index()].active.remove(turn);
            let app = &mut self.apps[id];
            app.needs_sorting = false;
            app.magnitude = magnitude(app, self.tree[queue].config.app_ordering);
            let turn = self.turn_of(id);
            self.leaves[queue.index()].active.insert(turn, id);
        }
    }

    /// Sorts a leaf's apps under its new policy, which in Hadoop starts from their old measures.
    pub(super) fn sort_apps_anew(&mut self, queue: QueueId) {
        let ordering = self.tree[queue].config.app_ordering;
        let mut active = std::mem::take(&mut self.leaves[queue.index()].active);
        for &id in &active {
            let app = &mut self.apps[id];
            app.needs_sorting = false;
            app.magnitude = weigh(app.measured, ordering);
        }
        active.sort_by(|&left, &right| self.compare_apps(ordering, left, right));
        let leaf = &mut self.leaves[queue.index()];
        leaf.active = active;
        leaf.unsorted.clear();
    }
}

fn magnitude(app: &mut App, ordering: AppOrdering) -> f64 {
    let used_mb = app.usage.iter().map(|usage| usage.used.memory_mb()).sum();
    app.measured = (used_mb, app.usage.iter().map(|usage| usage.pending.memory_mb()).sum());
    weigh(app.measured, ordering)
}

/// With size-based weight, an app that wants more in all may hold more before it yields.
fn weigh((used_mb, pending_mb): (i64, i64), ordering: AppOrdering) -> f64 {
    if used_mb == 0 || ordering != (AppOrdering::Fair { size_based_weight: true }) {
        return used_mb as f64;
    }
    used_mb as f64 / (libm::log1p((used_mb + pending_mb) as f64) / std::f64::consts::LN_2)
}
