//! An app, and what its current attempt holds and asks for.

use std::rc::Rc;

use super::ask::Ask;
use super::by_partition::{ByPartition, blank};
use super::container::End;
use super::container_list::ContainerList;
use super::ids::{ContainerId, PartitionId, QueueId, UserId};
use crate::config::Resources;
use crate::scenario::Seconds;

/// How far an attempt has got in its queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Admission {
    /// `max-parallel-apps` holds it back.
    Held,
    /// It waits for the limit on ApplicationMasters.
    Pending,
    /// It may be given containers.
    Active,
}

/// How far an attempt's ApplicationMaster has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Waiting,
    Granted,
    Running,
    /// It has said that the app is over. The app leaves when its container ends.
    Finishing,
    /// Its container has ended, and the attempt is about to be removed.
    Ended,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AppUsage {
    pub reserved: Resources,
    pub pending: Resources,
    /// Without reservations.
    pub used: Resources,
}
blank!(AppUsage);

/// An app as its scheduler has accepted it.
#[derive(Clone, Copy, Debug)]
pub struct NewApp {
    pub queue: QueueId,
    pub user: UserId,
    pub user_index: u32,
    pub priority: i32,
    pub lifetime_s: Option<Seconds>,
    pub am_size: Resources,
    /// The partition that its ApplicationMaster asks for, and the one in which the AM limit counts it.
    pub am_asks_for: PartitionId,
    pub am_partition: PartitionId,
}

#[derive(Clone, Debug)]
pub struct App {
    pub queue: QueueId,
    pub user: UserId,
    /// Its user's place among the users of its queue.
    pub user_index: u32,
    pub priority: i32,
    /// From 1.
    pub attempt: u32,
    /// Its attempt's place among the attempts of all apps, which stands for Hadoop's start time.
    pub attempt_order: u32,
    pub admission: Admission,
    pub phase: Phase,
    /// When it is killed, if it has a lifetime.
    pub expires_s: Option<Seconds>,
    /// It is copied when it is written to. So checkpoints share the apps that have not changed, and a backlog of
    /// apps that wait for alike ApplicationMasters takes little memory.
    pub(super) resources: Rc<AttemptResources>,
}

/// What an attempt holds and asks for.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct AttemptResources {
    /// Lowest priority first.
    pub asks: Vec<Ask>,
    pub containers: ContainerList,
    /// Containers that its ApplicationMaster has yet to collect, oldest first.
    pub granted: Vec<ContainerId>,
    /// Ends that its ApplicationMaster has yet to learn of, oldest first.
    pub ended: Vec<End>,
    pub last_serial: u32,
    pub usage: ByPartition<AppUsage>,
    pub asked_partitions: Vec<PartitionId>,
    pub am: Option<ContainerId>,
    pub am_size: Resources,
    pub am_partition: PartitionId,
    /// The ApplicationMaster's request; each attempt makes it anew.
    pub am_request: (Resources, PartitionId),
}

impl App {
    /// Lowest priority first.
    #[inline]
    pub fn asks(&self) -> &[Ask] {
        &self.resources.asks
    }

    /// The place in [`Self::asks`] of a priority that it has asked at.
    #[inline]
    pub fn ask_index(&self, priority: i32) -> usize {
        self.asks().iter().position(|ask| ask.priority == priority).expect("it has asked at this priority")
    }

    /// The ask that is served first, if it wants anything.
    #[inline]
    pub fn first_ask(&self) -> Option<&Ask> {
        self.asks().iter().find(|ask| ask.count > 0)
    }

    #[inline]
    pub fn usage(&self, partition: PartitionId) -> &AppUsage {
        &self.resources.usage[partition]
    }

    /// What its containers hold, in all partitions.
    pub fn used(&self) -> Resources {
        self.resources.usage.values().map(|usage| usage.used).sum()
    }

    /// The memory that it uses, and that it asks for, in all partitions.
    pub fn used_and_pending_mb(&self) -> (i64, i64) {
        let add = |(used, pending), usage: &AppUsage| {
            (used + usage.used.memory_mb(), pending + usage.pending.memory_mb())
        };
        self.resources.usage.values().fold((0, 0), add)
    }

    /// Every partition that this attempt has asked in.
    pub fn asked_partitions(&self) -> &[PartitionId] {
        &self.resources.asked_partitions
    }

    /// Its granted and running containers. `Cluster::held_by_app` lists them.
    pub fn containers(&self) -> &ContainerList {
        &self.resources.containers
    }

    /// Whether its ApplicationMaster has containers to collect.
    pub fn has_grants(&self) -> bool {
        !self.resources.granted.is_empty()
    }

    /// Its ApplicationMaster's container, once that has been granted.
    pub fn am(&self) -> Option<ContainerId> {
        self.resources.am
    }

    /// What the AM limit counts it as.
    pub fn am_size(&self) -> Resources {
        self.resources.am_size
    }

    /// The partition in which the AM limit counts it.
    pub fn am_partition(&self) -> PartitionId {
        self.resources.am_partition
    }

    /// What each attempt asks for its ApplicationMaster.
    pub fn am_request(&self) -> (Resources, PartitionId) {
        self.resources.am_request
    }

    #[inline]
    pub(super) fn resources_mut(&mut self) -> &mut AttemptResources {
        // `Rc::make_mut` is too large to be inlined, and this is called several times for each container.
        if Rc::get_mut(&mut self.resources).is_none() {
            self.copy_resources();
        }
        Rc::get_mut(&mut self.resources).expect("they are its own")
    }

    #[cold]
    fn copy_resources(&mut self) {
        Rc::make_mut(&mut self.resources);
    }
}
