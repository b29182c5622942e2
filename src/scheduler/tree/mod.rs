//! The live hierarchy of queues: what each is due, where apps go, and how it changes.

use std::ops::Index;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{PartitionId, QueueId};
use crate::config::{Config, QueueConfig, QueueState, Resources};
use crate::scenario::{Problem, Seconds};

/// What a queue is due in one partition. Capacities are fractions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Quota {
    /// The guarantee: Hadoop's effective minimum resource.
    pub min: Resources,
    /// Hadoop's effective maximum resource.
    pub max: Resources,
    /// The capacity if it is written as absolute resources, else none.
    pub configured_min: Resources,
    pub configured_max: Resources,
    pub capacity: f32,
    pub absolute_capacity: f32,
    pub max_capacity: f32,
    pub absolute_max_capacity: f32,
    /// What `CSQueueUtils.updateUsedCapacity` divides by, before it is raised to the minimum allocation:
    /// `min`, but the template's for an auto-created leaf that has been given no capacity.
    pub usage_base: Resources,
    /// `QueueCapacities.getMaxAMResourcePercentage`: 0 for a label of which the queue has no key.
    pub am_share: f32,
    /// Whether the queue may use the partition.
    pub accessible: bool,
    /// Whether the partition is among the queue's configured labels.
    pub configured: bool,
}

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
}

/// Where the mapping rules send an app.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    /// The queue that Hadoop checks the AM's request and the app's priority against, if it exists yet.
    pub existing: Option<QueueId>,
}

/// Why an app has no queue.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rejection {
    UnknownQueue { queue: String },
}

impl Rejection {
    /// The cause, as a sentence.
    pub fn sentence(&self) -> String {
        todo!()
    }

    /// The full key that binds.
    pub fn property(&self) -> Option<String> {
        todo!()
    }
}

/// The queues of a running cluster. Ids are never used again, and new queues come last.
#[derive(Clone, Debug)]
pub struct QueueTree {
    config: Arc<Config>,
    queues: Vec<Queue>,
    partitions: Arc<[String]>,
    quotas: Vec<Quota>,
    revision: u32,
}

impl Index<QueueId> for QueueTree {
    type Output = Queue;
    #[inline]
    fn index(&self, id: QueueId) -> &Queue {
        &self.queues[id.index()]
    }
}

#[allow(unused_variables)]
impl QueueTree {
    /// The queues of a cluster without nodes. `partition_labels[0]` is `""`.
    pub fn new(config: Arc<Config>, partition_labels: &[String]) -> Self {
        todo!()
    }

    /// The settings in force.
    #[inline]
    pub fn config(&self) -> &Arc<Config> {
        &self.config
    }

    pub fn partition_labels(&self) -> &[String] {
        &self.partitions
    }

    /// Every queue there has been, by id; those that are gone too.
    #[inline]
    pub fn queues(&self) -> &[Queue] {
        &self.queues
    }

    #[inline]
    pub fn quota(&self, queue: QueueId, partition: PartitionId) -> &Quota {
        &self.quotas[queue.index() * self.partitions.len() + partition.index()]
    }

    /// Counts the times that Hadoop would have run `updateClusterResource`. When it moves, quotas may
    /// have changed and queues may have been added, even by a placement that was then rejected.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// The queue with this full path, or the only one with this name.
    pub fn find(&self, name: &str) -> Option<QueueId> {
        todo!()
    }

    /// Shares out a cluster of a new size. Agrees with Hadoop's `updateClusterResource` on root.
    pub fn resize(&mut self, cluster: Resources, partitions: &[Resources]) {
        todo!()
    }

    /// Applies the mapping rules and the submit ACLs, as Hadoop's `RMAppManager` does.
    pub fn route(&self, user: &str, app_name: &str, queue_asked: &str) -> Result<Route, Rejection> {
        todo!()
    }

    /// Finds or creates the running leaf at the end of a route, as `CapacityScheduler.addApplication` does.
    pub fn place(&mut self, route: &Route) -> Result<QueueId, Rejection> {
        todo!()
    }

    /// Counts an app that a leaf has accepted.
    pub fn app_added(&mut self, leaf: QueueId, a: super::AppId) {
        todo!()
    }

    /// Counts an app that has left. A draining queue stops with its last.
    pub fn app_removed(&mut self, leaf: QueueId, a: super::AppId) {
        todo!()
    }

    /// Takes on new settings as `refreshQueues` does, or refuses them and stays as it is.
    pub fn refresh(&mut self, p: &crate::scenario::Properties) -> Result<(), Problem> {
        todo!()
    }

    /// Does what Hadoop's monitors do to auto-created queues in this second.
    pub fn maintain(&mut self, now: Seconds) {
        todo!()
    }

    /// The first second after `now` in which [`Self::maintain`] may change anything.
    pub fn next_maintenance(&self, now: Seconds) -> Option<Seconds> {
        todo!()
    }
}
#[allow(unused_variables)]
impl QueueTree {
    pub fn route_admitted(&self, q: &str) -> Route {
        todo!()
    }
    pub fn priority(&self, r: &Route, u: &str, a: Option<i32>) -> Result<i32, Rejection> {
        todo!()
    }
    pub fn take_updates(&mut self) -> Vec<QueueId> {
        todo!()
    }
}
