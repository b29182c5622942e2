//! The live hierarchy of queues: what each is due, where apps go, and how it changes.

mod create;
mod legacy;
mod managed;
mod mixed;
mod monitors;
mod quota;
mod refresh;
mod rejection;
mod route;
mod update;

use std::collections::BTreeSet;
use std::ops::Index;
use std::sync::Arc;

pub use quota::Quota;
pub use rejection::Rejection;
pub use route::Route;

use super::{AppId, PartitionId, QueueId};
use crate::config::{Config, Directory, Origin, QueueConfig, QueueState, Resources};

/// A queue of the live hierarchy.
#[derive(Clone, Debug)]
pub struct Queue {
    pub config: Arc<QueueConfig>,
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
    /// By the index of the label in `QueueTree::labels`.
    quotas: Vec<Quota>,
    /// The apps in it and below it.
    app_count: u32,
    /// A managed leaf's apps.
    apps: BTreeSet<AppId>,
    /// A managed parent's template.
    slots: Vec<managed::Slot>,
    /// Hadoop learns an auto-created queue's ACLs only at the next refresh.
    acls_known: bool,
    /// Whether the deletion policy found it idle at its last look.
    seen_idle: bool,
}

/// The queues of a running cluster. Ids are never used again, and new queues come last.
#[derive(Clone, Debug)]
pub struct QueueTree {
    config: Arc<Config>,
    queues: Vec<Queue>,
    directory: Arc<Directory>,
    /// The partitions' labels, then those that only keys name.
    labels: Arc<Vec<String>>,
    partition_count: usize,
    cluster: Resources,
    /// By label.
    sizes: Vec<Resources>,
    started_in_legacy_mode: bool,
    updates: Vec<QueueId>,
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
            labels: Arc::new(partition_labels.to_vec()),
            partition_count: partition_labels.len(),
            cluster: Resources::NONE,
            sizes: vec![Resources::NONE; partition_labels.len()],
            started_in_legacy_mode: config.legacy_mode,
            updates: Vec::new(),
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

    pub fn partition_labels(&self) -> &[String] {
        &self.labels[..self.partition_count]
    }

    /// Every queue there has been, by id; those that are gone too.
    #[inline]
    pub fn queues(&self) -> &[Queue] {
        &self.queues
    }

    #[inline]
    pub fn quota(&self, queue: QueueId, partition: PartitionId) -> &Quota {
        &self[queue].quotas[partition.index()]
    }

    /// The queue with this full path, or the only one with this name.
    pub fn find(&self, name: &str) -> Option<QueueId> {
        self.directory.number(name).map(|number| QueueId(number as u32))
    }

    /// Shares out a cluster of a new size. Agrees with Hadoop's `updateClusterResource` on root.
    pub fn resize(&mut self, cluster: Resources, partitions: &[Resources]) {
        self.cluster = cluster;
        self.sizes[..partitions.len()].copy_from_slice(partitions);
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
            if !self.labels.contains(&own.label) {
                Arc::make_mut(&mut self.labels).push(own.label.clone());
            }
        }
        self.sizes.resize(self.labels.len(), Resources::NONE);
        for queue in &mut self.queues {
            queue.quotas.resize(self.labels.len(), Quota::default());
        }
    }

    /// The indices of the labels that a queue has keys for, in Hadoop's order.
    fn labels_of(&self, queue: &QueueConfig) -> Vec<usize> {
        queue.capacities.iter().filter_map(|own| self.label_index(&own.label)).collect()
    }

    fn label_index(&self, label: &str) -> Option<usize> {
        self.labels.iter().position(|known| known == label)
    }

    /// Adds a queue as its parent's last child.
    fn add(&mut self, config: Arc<QueueConfig>, parent: Option<QueueId>) -> QueueId {
        let id = QueueId(self.queues.len() as u32);
        let is_under_running = parent.is_none_or(|parent| self[parent].state == QueueState::Running);
        let inherited = if is_under_running { QueueState::Running } else { QueueState::Stopped };
        self.queues.push(Queue {
            config: config.clone(),
            parent,
            children: Vec::new(),
            state: config.configured_state.unwrap_or(inherited),
            auto_created: false,
            managed: false,
            gone: false,
            absolute: false,
            max_applications: 0,
            max_applications_per_user: 0,
            quotas: vec![Quota::default(); self.labels.len()],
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
        for (quota, label) in queue.quotas.iter_mut().zip(self.labels.iter()) {
            quota.configure(config.capacity(label));
            quota.accessible = config.accessible_labels.allows(label);
        }
        queue.auto_created = config.origin != Origin::Listed;
        queue.managed = config.origin == Origin::Managed;
        queue.absolute = config.absolute;
        queue.config = config;
        self.set_absolute(id);
        self.read_template(id);
    }

    /// Takes a queue, and all below it, out of the hierarchy. Its parent's list is left to the caller.
    fn remove(&mut self, id: QueueId) {
        for child in std::mem::take(&mut self.queues[id.index()].children) {
            self.remove(child);
        }
        self.queues[id.index()].gone = true;
        Arc::make_mut(&mut self.directory).remove(&self.queues[id.index()].config);
    }
}
