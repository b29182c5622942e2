//! The live hierarchy of queues: what each is due, where apps go, and how it changes.

mod batch;
mod create;
mod legacy;
mod managed;
mod mixed;
mod monitors;
mod order;
mod quota;
mod refresh;
mod route;
mod update;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::sync::Arc;

pub use order::{QueueOrder, used_capacity};
pub use route::Route;

use crate::cluster::{AppId, ByPartition, PartitionId, QueueId};
use crate::config::{Config, Directory, LabelAccess, Origin, QueueConfig, QueueState, Resources};
use crate::scheduler::view::{QueueInfo, Quota};

/// The settings from which a leaf's limits on the number of apps follow.
#[derive(Clone, Copy, Debug)]
struct AppCountSettings {
    max_applications: i32,
    user_limit_percent: f32,
    user_limit_factor: f32,
}

/// A queue of the live hierarchy.
#[derive(Clone, Debug)]
pub struct Queue {
    pub config: Arc<QueueConfig>,
    /// All that a change of quotas needs of a leaf's `config`, which is slow to reach for thousands of queues.
    leaf_settings: Option<AppCountSettings>,
    pub parent: Option<QueueId>,
    /// In the order in which Hadoop's parent holds them.
    pub children: Vec<QueueId>,
    pub state: QueueState,
    /// Whether it was created for an app, rather than listed.
    pub auto_created: bool,
    /// Whether it is a leaf made by a managed parent, which `maximum-applications` does not limit.
    pub managed: bool,
    /// Whether it has been removed. It is then among no queue's children.
    pub gone: bool,
    /// Whether its `CapacityConfigType` is `ABSOLUTE_RESOURCE`.
    pub absolute: bool,
    pub max_applications: i32,
    pub max_applications_per_user: i32,
    /// Whether another queue has the same name.
    pub has_ambiguous_name: bool,
    quotas: ByPartition<Quota>,
    /// The labelled partitions that it may use, in order, unless it may use all.
    accessible: Option<Vec<PartitionId>>,
    /// The apps in it and below it.
    app_count: u32,
    /// A managed leaf's apps.
    apps: BTreeSet<AppId>,
    /// A managed parent's template.
    slots: Vec<managed::LabelTemplate>,
    /// Hadoop learns an auto-created queue's ACLs only at the next refresh.
    acls_known: bool,
    /// Whether the deletion policy found it idle at its last look.
    seen_idle: bool,
}

impl Queue {
    pub fn is_leaf(&self) -> bool {
        self.leaf_settings.is_some()
    }
}

/// The queues of a running cluster. Ids are never used again, and new queues come last.
#[derive(Clone, Debug)]
pub struct QueueTree {
    config: Arc<Config>,
    queues: Vec<Queue>,
    directory: Arc<Directory>,
    /// The partitions' labels, and with higher ids those that only keys name.
    labels: Arc<BTreeMap<String, PartitionId>>,
    partition_count: usize,
    cluster: Resources,
    /// By label.
    sizes: Vec<Resources>,
    started_in_legacy_mode: bool,
    updates: Vec<QueueId>,
    batch: Option<batch::Batch>,
    revision: u32,
    /// Whether anything has happened that a round of queue management may act on.
    needs_management: bool,
}

impl Index<QueueId> for QueueTree {
    type Output = Queue;
    #[inline]
    fn index(&self, id: QueueId) -> &Queue {
        &self.queues[id.index()]
    }
}

impl QueueTree {
    /// The queues of a cluster without nodes. `partition_labels[0]` is `""`.
    pub fn new(config: Arc<Config>, partition_labels: &[String]) -> Self {
        let mut tree = Self {
            config: config.clone(),
            queues: Vec::with_capacity(config.queues.len()),
            directory: Arc::default(),
            labels: Arc::new(partition_labels.iter().cloned().zip((0..).map(PartitionId)).collect()),
            partition_count: partition_labels.len(),
            cluster: Resources::NONE,
            sizes: vec![Resources::NONE; partition_labels.len()],
            started_in_legacy_mode: config.legacy_mode,
            updates: Vec::new(),
            batch: None,
            revision: 0,
            needs_management: false,
        };
        tree.learn_labels();
        for queue in &config.queues {
            tree.add(queue.clone(), queue.parent.map(|index| QueueId(index as u32)));
        }
        tree.update(QueueId::ROOT);
        tree.updates.clear();
        tree
    }

    /// The settings in force.
    #[inline]
    pub fn config(&self) -> &Arc<Config> {
        &self.config
    }

    /// Every queue there has been, by id; those that are gone too.
    #[inline]
    pub fn queues(&self) -> &[Queue] {
        &self.queues
    }

    #[inline]
    pub fn quota(&self, queue: QueueId, partition: PartitionId) -> &Quota {
        &self[queue].quotas[partition]
    }

    /// The partitions in which a queue's quota may be other than nothing, in order.
    pub fn partitions_with_quota(&self, queue: QueueId) -> Vec<PartitionId> {
        let mut partitions = self[queue].quotas.partitions();
        partitions.retain(|partition| partition.index() < self.partition_count);
        partitions
    }

    #[inline]
    pub fn can_access(&self, queue: QueueId, partition: PartitionId) -> bool {
        partition == PartitionId::UNLABELLED
            || self[queue].accessible.as_ref().is_none_or(|listed| listed.binary_search(&partition).is_ok())
    }

    pub fn info(&self, queue: QueueId) -> QueueInfo<'_> {
        let queue = &self[queue];
        QueueInfo {
            config: &queue.config,
            parent: queue.parent,
            children: &queue.children,
            state: queue.state,
            gone: queue.gone,
            auto_created: queue.auto_created,
            managed: queue.managed,
            max_applications: queue.max_applications,
            max_applications_per_user: queue.max_applications_per_user,
        }
    }

    /// The queue with this full path, or the only one with this name.
    pub fn find(&self, name: &str) -> Option<QueueId> {
        self.directory.number(name).map(|number| QueueId(number as u32))
    }

    /// The parent that is found in place of a leaf, in the versions that know queues by their own names.
    pub fn parent_named_as(&self, leaf: QueueId) -> Option<QueueId> {
        let found = self.directory.named(&self[leaf].config.name, self.config.switches)?;
        self.find(&found.path).filter(|&id| id != leaf && !found.is_leaf())
    }

    /// Shares out a cluster of a new size. Agrees with Hadoop's `updateClusterResource` on root.
    pub fn resize(&mut self, cluster: Resources, partitions: impl IntoIterator<Item = Resources>) {
        self.cluster = cluster;
        self.sizes.iter_mut().zip(partitions).for_each(|(size, new)| *size = new);
        self.update(QueueId::ROOT);
    }

    /// The top of each subtree on which Hadoop would have run `updateClusterResource` since the last call,
    /// with the whole cluster as the limit. A placement can add to them even if it is then rejected.
    pub fn take_updates(&mut self) -> Vec<QueueId> {
        std::mem::take(&mut self.updates)
    }

    /// A number that moves whenever a queue or a quota may have changed.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Counts an app that a leaf has accepted.
    pub fn app_added(&mut self, leaf: QueueId, app: AppId) {
        if self[leaf].managed {
            self.queues[leaf.index()].apps.insert(app);
            self.needs_management = true;
        }
        self.each_upwards(leaf, |queue| queue.app_count += 1);
    }

    /// Counts an app that has left. A draining queue stops with its last.
    pub fn app_removed(&mut self, leaf: QueueId, app: AppId) {
        self.needs_management |= self.queues[leaf.index()].apps.remove(&app);
        self.each_upwards(leaf, |queue| {
            queue.app_count -= 1;
            if queue.app_count == 0 && queue.state == QueueState::Draining {
                queue.state = QueueState::Stopped;
            }
        });
    }

    fn each_upwards(&mut self, from: QueueId, change: impl Fn(&mut Queue)) {
        let mut next = Some(from);
        while let Some(id) = next {
            change(&mut self.queues[id.index()]);
            next = self[id].parent;
        }
    }

    fn learn_labels(&mut self) {
        for own in &self.config.queues[0].capacities {
            if !self.labels.contains_key(&own.label) {
                let next = PartitionId(self.labels.len() as u32);
                Arc::make_mut(&mut self.labels).insert(own.label.clone(), next);
            }
        }
        self.sizes.resize(self.labels.len(), Resources::NONE);
    }

    /// The labels that a queue has keys for, in Hadoop's order.
    fn labels_of(&self, queue: &QueueConfig) -> Vec<PartitionId> {
        queue.capacities.iter().filter_map(|own| self.label_index(&own.label)).collect()
    }

    fn label_index(&self, label: &str) -> Option<PartitionId> {
        self.labels.get(label).copied()
    }

    /// Adds a queue as its parent's last child.
    fn add(&mut self, config: Arc<QueueConfig>, parent: Option<QueueId>) -> QueueId {
        let id = QueueId(self.queues.len() as u32);
        let is_under_running = parent.is_none_or(|parent| self[parent].state == QueueState::Running);
        let inherited = if is_under_running { QueueState::Running } else { QueueState::Stopped };
        self.queues.push(Queue {
            config: config.clone(),
            leaf_settings: None,
            parent,
            children: Vec::new(),
            state: config.configured_state.unwrap_or(inherited),
            auto_created: false,
            managed: false,
            gone: false,
            absolute: false,
            max_applications: 0,
            max_applications_per_user: 0,
            has_ambiguous_name: false,
            quotas: ByPartition::default(),
            accessible: None,
            app_count: 0,
            apps: BTreeSet::new(),
            slots: Vec::new(),
            acls_known: config.origin == Origin::Listed,
            seen_idle: false,
        });
        if let Some(parent) = parent {
            self.queues[parent.index()].children.push(id);
        }
        self.configure(id, config);
        id
    }

    /// Gives a queue its settings. Agrees with Hadoop's `setupQueueConfigs`.
    fn configure(&mut self, id: QueueId, config: Arc<QueueConfig>) {
        Arc::make_mut(&mut self.directory).insert(id.index(), &config);
        let queue = &mut self.queues[id.index()];
        queue.quotas.iter_mut().for_each(|(_, quota)| quota.configure(None));
        for own in &config.capacities {
            self.labels
                .get(&own.label)
                .into_iter()
                .for_each(|&label| queue.quotas[label].configure(Some(own)));
        }
        queue.accessible = match &config.accessible_labels {
            LabelAccess::Any => None,
            LabelAccess::Only(listed) => {
                let listed: BTreeSet<_> =
                    listed.iter().filter_map(|label| self.labels.get(label).copied()).collect();
                Some(listed.into_iter().collect())
            }
        };
        queue.auto_created = config.origin != Origin::Listed;
        queue.managed = config.origin == Origin::Managed;
        queue.absolute = config.absolute;
        queue.leaf_settings = config.is_leaf().then_some(AppCountSettings {
            max_applications: config.max_applications,
            user_limit_percent: config.user_limit_percent,
            user_limit_factor: config.user_limit_factor,
        });
        queue.config = config;
        self.set_absolute(id);
        self.read_template(id);
        self.note_ambiguous_name(id);
    }

    /// Takes a queue, and all below it, out of the hierarchy. Its parent's list is left to the caller.
    fn remove(&mut self, id: QueueId) {
        for child in std::mem::take(&mut self.queues[id.index()].children) {
            self.remove(child);
        }
        self.queues[id.index()].gone = true;
        Arc::make_mut(&mut self.directory).remove(&self.queues[id.index()].config);
        self.note_ambiguous_name(id);
    }

    /// Follows a queue that has come or gone. Only the first other queue of its name can be affected.
    fn note_ambiguous_name(&mut self, id: QueueId) {
        let name = &self[id].config.name;
        let (is_ambiguous, first) = (self.find(name).is_none(), self.directory.paths(name).first());
        for queue in first.and_then(|path| self.find(path)).into_iter().chain([id]) {
            self.queues[queue.index()].has_ambiguous_name = is_ambiguous;
        }
    }
}
