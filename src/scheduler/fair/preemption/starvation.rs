//! Which apps are starved, and by how much. Agrees with Hadoop's `FSLeafQueue.updateStarvedApps`.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use crate::cluster::{AppId, Cluster, QueueId};
use crate::config::Resources;
use crate::platform::Switch;
use crate::scheduler::fair::ALL_NODES;
use crate::scheduler::fair::state::{FairScheduler, minus, second_containing, used_by};
use crate::scheduler::java::Heap;
use crate::scheduler::view::Starvation;

/// The starved apps of one check, as Hadoop's `FSStarvedApps` queues them.
#[derive(Default)]
struct StarvedApps {
    heap: Heap<AppId>,
    queued: BTreeSet<AppId>,
}

/// The larger of the parts of the cluster's memory and vcores that containers hold.
fn utilization(cluster: &Cluster) -> f32 {
    let (used, all) = (used_by(cluster, QueueId::ROOT), cluster.rules().cluster);
    (used.memory_mb() as f32 / all.memory_mb() as f32).max(used.vcores() as f32 / all.vcores() as f32)
}

fn due_ms(since_ms: i64, timeout_s: Option<i64>) -> i64 {
    timeout_s.map_or(i64::MAX, |timeout_s| since_ms.saturating_add(timeout_s.saturating_mul(1000)))
}

impl FairScheduler {
    /// The apps that are starved now, in the order in which containers are marked for them.
    pub(super) fn find_starved_apps(&mut self, cluster: &mut Cluster) -> Vec<AppId> {
        let threshold = self.settings().preemption.as_ref().map(|settings| settings.utilization_threshold);
        self.preemption.is_checking = threshold.is_some_and(|threshold| threshold < utilization(cluster));
        if !self.preemption.is_checking {
            return Vec::new();
        }
        while let Some(&(_, leaf)) =
            self.preemption.timeouts.first().filter(|timeout| timeout.0 <= self.now_ms)
        {
            self.preemption.timeouts.pop_first();
            self.check_again(leaf);
        }
        let (mut leaves, mut starved) =
            (std::mem::take(&mut self.preemption.leaves_to_check), StarvedApps::default());
        leaves.sort_unstable_by_key(|&leaf| (self.tree[leaf].fair.creation_order, leaf));
        for leaf in leaves {
            self.check_leaf(cluster, leaf, &mut starved);
        }
        self.preemption.last_check_ms = self.now_ms;
        std::iter::from_fn(|| starved.heap.pop(|one, other| self.compare_starvation(*one, *other))).collect()
    }

    fn compare_starvation(&self, one: AppId, other: AppId) -> Ordering {
        let is_less = self.apps[one].starvation().each_fits_in(&self.apps[other].starvation());
        if is_less { Ordering::Less } else { Ordering::Greater }
    }

    fn add_starved(&self, app: AppId, starved: &mut StarvedApps) {
        if starved.queued.insert(app) {
            starved.heap.push(app, |one, other| self.compare_starvation(*one, *other));
        }
    }

    fn check_leaf(&mut self, cluster: &mut Cluster, leaf: QueueId, starved: &mut StarvedApps) {
        let (state, last_check_ms) =
            (&mut self.queues[leaf.index()].starvation, self.preemption.last_check_ms);
        state.has_changed = false;
        if let Some(app) = state.app_at_fair_share.take() {
            self.apps[app].last_at_fair_share_ms = last_check_ms;
        }
        if state.is_at_min_share {
            state.last_at_min_share_ms = last_check_ms;
        }
        while let Some(&(_, app)) = state.paused_apps.first().filter(|paused| paused.0 <= self.now_ms) {
            state.paused_apps.pop_first();
            state.checked_apps.insert(app);
        }
        let state = &self.queues[leaf.index()].starvation;
        let mut next_ms = state.paused_apps.first().map_or(i64::MAX, |paused| paused.0);
        let apps = self.apps_with_demand(cluster, state.checked_apps.iter().copied());
        let for_fair_shares = self.check_fair_shares(cluster, leaf, &apps, starved, &mut next_ms);
        let lacking = self.check_min_share(cluster, leaf, &mut next_ms);
        self.share_out_min_share(cluster, &apps, minus(lacking, for_fair_shares), starved);
        if next_ms < i64::MAX {
            self.preemption.timeouts.insert((next_ms, leaf));
        }
    }

    /// What an app may hold before it no longer counts as starved, if it holds less.
    fn unmet_threshold(&self, cluster: &Cluster, app: AppId) -> Result<Resources, Resources> {
        let attempt = &self.apps[app];
        let part = self.fair_share(attempt).scale(self.tree[attempt.queue].fair.fair_share_threshold.into());
        let threshold = part.each_min(attempt.demand);
        let is_below = self.is_below(cluster, attempt.queue, &cluster[app].usage(ALL_NODES).used, &threshold);
        if is_below { Ok(threshold) } else { Err(threshold) }
    }

    /// Goes through the apps as far as the first that is not starved, and returns what those before it lack.
    fn check_fair_shares(
        &mut self,
        cluster: &mut Cluster,
        leaf: QueueId,
        apps: &[AppId],
        starved: &mut StarvedApps,
        next_ms: &mut i64,
    ) -> Resources {
        let mut total = Resources::NONE;
        for &app in apps {
            let due_ms =
                due_ms(self.apps[app].last_at_fair_share_ms, self.tree[leaf].fair.fair_share_timeout_s);
            let mut lacking = Resources::NONE;
            match self.unmet_threshold(cluster, app) {
                Ok(threshold) if due_ms <= self.now_ms => {
                    lacking = minus(threshold, cluster[app].usage(ALL_NODES).used)
                }
                Ok(_) => *next_ms = due_ms.min(*next_ms),
                Err(_) => self.queues[leaf.index()].starvation.app_at_fair_share = Some(app),
            }
            if self.apps[app].rare.as_ref().map_or(Resources::NONE, |rare| rare.fair_share_starvation)
                != lacking
            {
                self.apps[app].rare_mut().fair_share_starvation = lacking;
                cluster.queue_reconfigured(leaf);
            }
            if lacking == Resources::NONE {
                break;
            }
            self.add_starved(app, starved);
            total += lacking;
        }
        total
    }

    /// What a leaf lacks of its minimum share, as far as it has the demand. Before 3.2, this may be below zero.
    fn min_share_shortfall(&self, cluster: &Cluster, leaf: QueueId) -> Resources {
        let (minimum, demand) = (self.tree[leaf].fair.min_resources, self.queues[leaf.index()].demand);
        match self.tree.has(Switch::FairMinShareTimeoutRunsOn) {
            true => {
                self.calculator(leaf).min(&cluster.rules().cluster, minimum, demand) - used_by(cluster, leaf)
            }
            false => minus(minimum.each_min(demand), used_by(cluster, leaf)),
        }
    }

    /// What a leaf has lacked of its minimum share for longer than its timeout.
    fn check_min_share(&mut self, cluster: &Cluster, leaf: QueueId, next_ms: &mut i64) -> Resources {
        let lacking = self.min_share_shortfall(cluster, leaf);
        let state = &mut self.queues[leaf.index()].starvation;
        state.is_at_min_share = lacking == Resources::NONE;
        let due_ms = due_ms(state.last_at_min_share_ms, self.tree[leaf].fair.min_share_timeout_s);
        if state.is_at_min_share || due_ms <= self.now_ms {
            return lacking;
        }
        *next_ms = due_ms.min(*next_ms);
        Resources::NONE
    }

    /// Divides what a leaf lacks of its minimum share among its apps, in order.
    fn share_out_min_share(
        &mut self,
        cluster: &mut Cluster,
        apps: &[AppId],
        mut left: Resources,
        starved: &mut StarvedApps,
    ) {
        for &app in apps {
            let (attempt, has_part) = (&self.apps[app], left != Resources::NONE);
            if !has_part && !attempt.lacks_min_share() {
                continue;
            }
            let (leaf, mut part) = (attempt.queue, Resources::NONE);
            if has_part {
                let for_fair_share =
                    attempt.rare.as_ref().map_or(Resources::NONE, |rare| rare.fair_share_starvation);
                let wanted = minus(attempt.demand - cluster[app].usage(ALL_NODES).used, for_fair_share);
                // An app that wants more than is left is given the difference, and not what is left.
                (part, left) =
                    match self.calculator(leaf).compare(&cluster.rules().cluster, &wanted, &left).is_gt() {
                        true => (minus(wanted, left), Resources::NONE),
                        false => (wanted, minus(left, wanted)),
                    };
            }
            self.apps[app].rare_mut().min_share_starvation = part;
            cluster.queue_reconfigured(leaf);
            self.app_changed(cluster, app);
            if has_part {
                self.add_starved(app, starved);
            }
        }
    }

    /// What preemption does for an app as things stand.
    pub(in crate::scheduler::fair) fn starvation_of(&self, cluster: &Cluster, app: AppId) -> Starvation {
        let mut marked = self.preemption.kills.iter().flat_map(|kills| {
            let victims = kills.victims.iter().filter(|victim| victim.2.for_app == app);
            let live = victims.filter(|victim| cluster.container(victim.0).creation_order == victim.1);
            live.map(|victim| (kills.due_ms, *cluster.container_size(victim.0)))
        });
        if let Some((due_ms, first)) = marked.next() {
            return Starvation::Marked {
                amount: first + marked.map(|victim| victim.1).sum(),
                due_s: second_containing(due_ms),
            };
        }
        let (attempt, threshold) = (&self.apps[app], self.unmet_threshold(cluster, app));
        let lacks_minimum =
            self.min_share_shortfall(cluster, attempt.queue).each_max(Resources::NONE) != Resources::NONE;
        let queue = &self.tree[attempt.queue].fair;
        let waits_for_fair_share = threshold.is_ok() && queue.fair_share_timeout_s.is_some();
        match (threshold, &self.settings().preemption) {
            (Err(threshold), _) if !lacks_minimum => Starvation::NotStarved { threshold },
            (_, None) => Starvation::Off,
            _ if !(waits_for_fair_share || lacks_minimum && queue.min_share_timeout_s.is_some()) => {
                Starvation::NoTimeout { of_minimum: threshold.is_err() }
            }
            (_, Some(settings)) if !self.preemption.is_checking => Starvation::LowUtilization {
                used: utilization(cluster),
                threshold: settings.utilization_threshold,
            },
            _ if attempt.next_check_ms() > self.now_ms => {
                Starvation::Pauses { until_s: second_containing(attempt.next_check_ms()) }
            }
            _ => Starvation::Waits { of_minimum: !waits_for_fair_share },
        }
    }
}
