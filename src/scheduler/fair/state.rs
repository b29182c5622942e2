//! What the Fair Scheduler keeps of its queues, apps, users and nodes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use super::ALL_NODES;
use super::locality::Delay;
use super::order::{Bound, Handle, Need, Order};
use super::policy::{self, Contender};
use super::tree::QueueTree;
use crate::cluster::{AppId, AppMap, Cluster, ContainerId, NodeId, QueueId, RackId};
use crate::config::fair::{FairConfig, FairSettings, Policy};
use crate::config::{Config, Resources};
use crate::platform::Switch;
use crate::scenario::Seconds;
use crate::scheduler::view::FairKill;

#[derive(Clone)]
pub struct FairScheduler {
    pub(super) tree: QueueTree,
    /// By queue.
    pub(super) queues: Vec<QueueState>,
    pub(super) apps: AppMap<Attempt>,
    /// By user.
    pub(super) users: Vec<User>,
    /// The apps that `maxRunningApps` holds back.
    pub(super) held_apps: usize,
    /// The attempts that have become runnable so far.
    pub(super) made_runnable: u32,
    pub(super) nodes: NodeCounts,
    pub(super) have_nodes_changed: bool,
    /// Whether anything depends on the order in which an offer has left a parent's children.
    pub(super) sorts_in_place: bool,
    /// The version of the cluster at which an offer last left all those orders as they were.
    pub(super) sorted_at: Option<u64>,
    /// It moves within a second, since updates and kills each have their own millisecond.
    pub(super) now_ms: i64,
    pub(super) updates: Updates,
    pub(super) preemption: Preemption,
}

#[derive(Clone, Default)]
pub(super) struct NodeCounts {
    /// The least of each resource that any live node has.
    pub smallest: Resources,
    pub in_rack: BTreeMap<RackId, u32>,
    /// The most nodes that one app may reserve.
    pub reservable: usize,
}

/// What the next update must look at.
#[derive(Clone, Default)]
pub(super) struct Updates {
    pub next_ms: i64,
    /// The version of the cluster after the last.
    pub version: u64,
    /// Those whose demand may have changed.
    pub apps: Vec<AppId>,
    pub queues: Vec<QueueId>,
    /// The queues that must divide their share anew.
    pub dividers: Vec<QueueId>,
}

#[derive(Clone)]
pub(super) struct QueueState {
    /// Its children, or its runnable apps.
    pub order: Order,
    /// Its place in its parent's order, and what it has there.
    pub handle: Handle,
    pub need: Need,
    /// Its children, in the order in which Hadoop lists them.
    pub children: Vec<QueueId>,
    /// Whether its policy does not rank its children consistently, so that their order follows from Java's sorting.
    pub is_sorted_by_java: bool,
    /// The instantaneous one.
    pub fair_share: Resources,
    /// The demands of its children or its apps, and its own, which is within its maximum.
    pub demand_below: Resources,
    pub demand: Resources,
    /// Whether it is among the queues, and among the dividers, of [`Updates`].
    pub has_new_demand: bool,
    pub must_divide: bool,
    /// The runnable apps in and below it.
    pub running: i32,
    /// A leaf's runnable apps, by their start and then in the order in which they became so.
    pub runnable: BTreeSet<(i64, u32, AppId)>,
    /// Those of them that have been granted their ApplicationMasters, and what those hold.
    pub started: BTreeSet<AppId>,
    pub ams: Resources,
    /// Its other apps, oldest first.
    pub held: VecDeque<AppId>,
    /// The fair share of each of its apps that has none of its own.
    pub app_share: Resources,
    pub starvation: LeafStarvation,
}

impl QueueState {
    pub fn runnable_apps(&self) -> impl Iterator<Item = AppId> {
        self.runnable.iter().map(|entry| entry.2)
    }
}

/// An app's current attempt. It stands for Hadoop's `FSAppAttempt`.
#[derive(Clone, Default)]
pub(super) struct Attempt {
    pub queue: QueueId,
    pub start_ms: i64,
    pub tie_break: u64,
    /// While it is runnable: its place in its leaf's order, and in the order in which attempts became runnable.
    pub runnable: Option<(Handle, u32)>,
    pub has_am: bool,
    /// What it held and asked for at the last update.
    pub demand: Resources,
    /// Whether it is among the apps of [`Updates`].
    pub has_new_demand: bool,
    /// Whether it has been runnable at an update.
    pub has_share: bool,
    /// Whether it asks for a container that is large enough to reserve a node, as it may while it is below its share.
    pub asks_for_large: bool,
    pub last_at_fair_share_ms: i64,
    /// What few apps have.
    pub rare: Option<Box<Rare>>,
}

#[derive(Clone, Default)]
pub(super) struct Rare {
    /// Its fair share, where its leaf's apps do not all have the same.
    pub own_share: Option<Resources>,
    /// By priority.
    pub delays: Vec<(i32, Delay)>,
    /// What it lacked at its last check.
    pub fair_share_starvation: Resources,
    pub min_share_starvation: Resources,
    pub next_check_ms: i64,
    /// What its containers hold that are marked for preemption.
    pub marked: Resources,
    /// The nodes on which it has ever been promised room.
    pub promised_nodes: BTreeSet<NodeId>,
}

impl Attempt {
    pub fn rare_mut(&mut self) -> &mut Rare {
        self.rare.get_or_insert_default()
    }

    #[inline]
    pub fn delay(&self, priority: i32) -> Option<Delay> {
        self.rare.as_ref()?.delays.iter().find(|delay| delay.0 == priority).map(|delay| delay.1)
    }

    pub fn set_delay(&mut self, priority: i32, delay: Delay) {
        let delays = &mut self.rare_mut().delays;
        delays.retain(|delay| delay.0 != priority);
        delays.push((priority, delay));
    }

    pub fn starvation(&self) -> Resources {
        self.rare
            .as_ref()
            .map_or(Resources::NONE, |rare| rare.fair_share_starvation + rare.min_share_starvation)
    }

    #[inline]
    pub fn lacks_min_share(&self) -> bool {
        self.rare.as_ref().is_some_and(|rare| rare.min_share_starvation != Resources::NONE)
    }

    pub fn next_check_ms(&self) -> i64 {
        self.rare.as_ref().map_or(0, |rare| rare.next_check_ms)
    }
}

#[derive(Clone, Default)]
pub(super) struct User {
    pub running: i32,
    /// Oldest first.
    pub held: VecDeque<AppId>,
}

/// A leaf is checked for starvation only if it has changed or a timeout is due. Each check that it misses would have
/// found what its last did, and so have renewed the times that are noted here.
#[derive(Clone, Default)]
pub(super) struct LeafStarvation {
    /// Whether preemption is on, and it has a timeout.
    pub is_watched: bool,
    /// Whether it is among the leaves to check.
    pub has_changed: bool,
    pub last_at_min_share_ms: i64,
    pub is_at_min_share: bool,
    pub app_at_fair_share: Option<AppId>,
    /// If it is watched, its runnable apps: those that may be checked, and the others by when they next may.
    pub checked_apps: BTreeSet<AppId>,
    pub paused_apps: BTreeSet<(i64, AppId)>,
}

#[derive(Clone, Default)]
pub(super) struct Preemption {
    /// Whether the last update checked for starvation, and when any last did.
    pub is_checking: bool,
    pub last_check_ms: i64,
    pub leaves_to_check: Vec<QueueId>,
    /// When a leaf that does not change must be checked again.
    pub timeouts: BTreeSet<(i64, QueueId)>,
    /// The live nodes in the order in which they are searched, once that is known.
    pub search_order: Option<Arc<[NodeId]>>,
    /// By container's slot, the `creation_order` of the last that was marked there.
    pub marks: Vec<Option<u32>>,
    /// For each node, the room that is being freed on it, in the order in which apps were first promised some.
    pub promises: BTreeMap<NodeId, Vec<(AppId, Resources)>>,
    /// In order of time.
    pub kills: VecDeque<PlannedKills>,
    /// Those of this second.
    pub killed: Vec<FairKill>,
}

/// The containers that were marked for one starved app.
#[derive(Clone)]
pub(super) struct PlannedKills {
    pub due_ms: i64,
    /// Each with its `creation_order`.
    pub victims: Vec<(ContainerId, u32, FairKill)>,
}

/// Stands in a promise for an attempt that has ended, until that node's next heartbeat.
pub(super) const ENDED_APP: AppId = AppId(u32::MAX);

pub(super) fn second_containing(time_ms: i64) -> Seconds {
    (time_ms / 1000).try_into().unwrap_or(Seconds::MAX)
}

impl FairScheduler {
    /// `fair` is what `config` has.
    pub fn new(cluster: &mut Cluster, config: Arc<Config>, fair: Arc<FairConfig>) -> Self {
        let mut scheduler = Self {
            tree: QueueTree::new(config, fair),
            queues: Vec::new(),
            apps: Default::default(),
            users: Vec::new(),
            held_apps: 0,
            made_runnable: 0,
            nodes: NodeCounts::default(),
            have_nodes_changed: false,
            sorts_in_place: false,
            sorted_at: None,
            now_ms: 0,
            updates: Updates::default(),
            preemption: Preemption::default(),
        };
        scheduler.add_new_queues(cluster);
        for queue in &mut scheduler.queues {
            queue.children.sort_by_key(|&child| scheduler.tree[child].fair.creation_order);
        }
        scheduler
    }

    #[inline]
    pub(super) fn settings(&self) -> &FairSettings {
        &self.tree.fair().settings
    }

    /// Takes in the queues that the tree has gained.
    pub(super) fn add_new_queues(&mut self, cluster: &mut Cluster) {
        for id in self.tree.ids().skip(self.queues.len()) {
            let (queue, mut handle) = (&self.tree[id], Handle::default());
            cluster.add_queue(queue.parent);
            cluster.queue_reconfigured(id);
            if let Some(parent) = queue.parent {
                let is_odd = self.tree[parent].fair.policy == Policy::Drf
                    && !policy::has_consistent_rank(
                        cluster.rules(),
                        queue.fair.weight,
                        &queue.fair.min_resources,
                    );
                self.sorts_in_place |= is_odd && self.tree.has(Switch::FairQueuesSortedInPlace);
                let is_unlimited = |queue: QueueId| self.tree[queue].maximum.memory_mb() == i64::MAX;
                self.sorts_in_place |= self.tree.has(Switch::FairSumOfMaximumsOverflows)
                    && is_unlimited(id) != is_unlimited(self.tree[parent].children[0]);
                let parent = &mut self.queues[parent.index()];
                handle = parent.order.join(id.0, Some(&queue.config.name));
                parent.children.push(id);
                parent.is_sorted_by_java |= is_odd;
            }
            // To Hadoop, a leaf that holds more of a custom resource than its minimum is not at that minimum either.
            let may_miss_minimum =
                queue.fair.min_resources != Resources::NONE || self.tree.config().resource_types.len() > 2;
            let has_timeout = queue.fair.fair_share_timeout_s.is_some()
                || queue.fair.min_share_timeout_s.is_some() && may_miss_minimum;
            let is_watched = has_timeout && queue.config.is_leaf() && self.settings().preemption.is_some();
            self.queues.push(QueueState {
                order: Order::default(),
                handle,
                need: Need::NEVER,
                children: Vec::new(),
                is_sorted_by_java: false,
                fair_share: Resources::NONE,
                demand_below: Resources::NONE,
                demand: Resources::NONE,
                has_new_demand: false,
                must_divide: false,
                running: 0,
                runnable: BTreeSet::new(),
                started: BTreeSet::new(),
                ams: Resources::NONE,
                held: VecDeque::new(),
                app_share: Resources::NONE,
                starvation: LeafStarvation {
                    is_watched,
                    last_at_min_share_ms: self.now_ms,
                    ..Default::default()
                },
            });
            self.check_again(id);
        }
    }

    #[inline]
    pub(super) fn fair_share<'a>(&'a self, attempt: &'a Attempt) -> &'a Resources {
        match attempt.rare.as_ref().and_then(|rare| rare.own_share.as_ref()) {
            Some(own) => own,
            None if attempt.has_share => &self.queues[attempt.queue.index()].app_share,
            None => &Resources::NONE,
        }
    }

    #[inline]
    pub(super) fn app_weight(&self, attempt: &Attempt) -> f32 {
        match self.settings().has_size_based_weight {
            true => (libm::log1p(attempt.demand.memory_mb() as f64) / std::f64::consts::LN_2) as f32,
            false => 1.0,
        }
    }

    #[inline]
    pub(super) fn contender(&self, cluster: &Cluster, id: QueueId) -> Contender<'_> {
        let (fair, demand_mb) = (&self.tree[id].fair, self.queues[id.index()].demand.memory_mb());
        Contender { used: used_by(cluster, id), demand_mb, minimum: &fair.min_resources, weight: fair.weight }
    }

    /// What a queue's maximum leaves.
    #[inline]
    pub(super) fn room_in(&self, cluster: &Cluster, queue: QueueId) -> Bound {
        match self.tree[queue].is_capped {
            true => Bound::of(&(self.tree[queue].maximum - used_by(cluster, queue))),
            false => Bound::MOST,
        }
    }

    /// Has the next update work out an app's demand.
    #[inline]
    pub(super) fn update_demand_of(&mut self, app: AppId) {
        if !std::mem::replace(&mut self.apps[app].has_new_demand, true) {
            self.updates.apps.push(app);
        }
    }

    /// Has the next update work out a queue's demand.
    #[inline]
    pub(super) fn update_queue_demand(&mut self, queue: QueueId) {
        if !std::mem::replace(&mut self.queues[queue.index()].has_new_demand, true) {
            self.updates.queues.push(queue);
        }
    }

    /// Has the next update divide a queue's share.
    pub(super) fn divide_again(&mut self, queue: QueueId) {
        if !std::mem::replace(&mut self.queues[queue.index()].must_divide, true) {
            self.updates.dividers.push(queue);
        }
    }

    /// Has the next check for starvation look at a leaf.
    #[inline]
    pub(super) fn check_again(&mut self, leaf: QueueId) {
        let starvation = &mut self.queues[leaf.index()].starvation;
        if starvation.is_watched && !std::mem::replace(&mut starvation.has_changed, true) {
            self.preemption.leaves_to_check.push(leaf);
        }
    }
}

/// What a queue's containers hold. The Fair Scheduler does not count reservations.
#[inline]
pub(super) fn used_by(cluster: &Cluster, queue: QueueId) -> Resources {
    let usage = cluster.usage(queue, ALL_NODES);
    usage.used - usage.reserved
}

/// Agrees with Hadoop's `Resources.subtractFromNonNegative`, which lets a custom resource fall below zero.
pub(super) fn minus(amount: Resources, less: Resources) -> Resources {
    let mut left = amount - less;
    left.0[..2].iter_mut().for_each(|amount| *amount = (*amount).max(0));
    left
}
