//! An app, and what its current attempt holds and asks for.

use super::chain::Chain;
use super::container::SizeId;
use super::{AppId, ByPartition, ContainerId, End, NodeId, PartitionId, QueueId, RackId, UserId};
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

#[derive(Clone, Debug, Default)]
#[repr(C)]
pub struct AppUsage {
    pub reserved: Resources,
    pub pending: Resources,
    /// Without reservations.
    pub used: Resources,
}

/// Its fields lie in this order, so that a walk reads one line of the cache, and an end two more.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub struct App {
    /// Granted or running. [`Scheduler::held_by_app`](super::Scheduler::held_by_app) lists them.
    pub containers: Chain,
    /// Containers that its ApplicationMaster has yet to collect, oldest first.
    pub granted: Vec<ContainerId>,
    /// Ends that its ApplicationMaster has yet to learn of, oldest first.
    pub ended: Vec<End>,
    /// Lowest priority first.
    pub asks: Vec<Ask>,
    pub queue: QueueId,
    /// Its user's place in its leaf's `Users`.
    pub seat: u32,
    pub priority: i32,
    /// From 1.
    pub attempt: u32,
    pub(super) last_serial: u32,
    pub admission: Admission,
    pub phase: Phase,
    /// Whether it counts towards making its user active.
    pub(super) is_asking: bool,
    pub(super) needs_sorting: bool,
    pub usage: ByPartition<AppUsage>,
    /// Every partition that this attempt has asked in.
    pub(super) asked_partitions: Vec<PartitionId>,
    /// Fair ordering's measure of it, as of the last time that its leaf sorted it.
    pub magnitude: f64,
    /// The memory that it used and wanted when `magnitude` was taken.
    pub(super) measured: (i64, i64),
    /// Its attempt's place among the attempts of all apps, which stands for Hadoop's start time.
    pub attempt_order: u32,
    pub user: UserId,
    pub master: Option<ContainerId>,
    /// What the limit on ApplicationMasters counts it as, and in which partition.
    pub master_size: Resources,
    pub master_partition: PartitionId,
    /// When it is killed, if it has a lifetime.
    pub expires_s: Option<Seconds>,
    /// The ApplicationMaster's request; an attempt makes it anew.
    pub(super) master_request: (Resources, PartitionId),
}

/// An app, with the leaf and the seat in which its use is counted.
#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub app: AppId,
    pub queue: QueueId,
    pub seat: u32,
}

impl Holder {
    #[inline(always)]
    pub fn of(id: AppId, app: &App) -> Self {
        Self { app: id, queue: app.queue, seat: app.seat }
    }
}

/// The containers that an app wants at one request priority. What a walk reads comes first.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub struct Ask {
    pub count: u32,
    pub priority: i32,
    pub partition: PartitionId,
    pub(super) size_id: SizeId,
    /// In order, each with its reservation.
    pub reserved_nodes: Vec<(NodeId, ContainerId)>,
    pub(super) places: Option<Box<Places>>,
    /// As it will be granted.
    pub size: Resources,
    /// The heartbeats at which one of its reservations still had no room, since they last changed.
    pub(super) renewals: u64,
    /// The nodes that it has been offered since it last took a local one.
    pub(super) offers: u32,
    /// The nodes that it has been offered since it last took an unlabelled one.
    pub(super) offers_since_unlabelled: u32,
}

/// How many containers an ask still wants at each node and rack.
#[derive(Clone, Debug, Default)]
pub struct Places {
    /// In order.
    pub nodes: Vec<(NodeId, u32)>,
    /// In order, each with whether any node of it will do.
    pub racks: Vec<(RackId, u32, bool)>,
    /// Racks that no node is in, which still count as places.
    pub unknown_racks: usize,
    pub strict: bool,
}

impl Ask {
    /// Where a node is, or belongs, among those that it has reserved.
    #[inline(always)]
    pub(super) fn place_of(&self, node: NodeId) -> usize {
        self.reserved_nodes.partition_point(|reserved| reserved.0 < node)
    }
}

impl Places {
    pub fn len(&self) -> usize {
        self.nodes.len() + self.racks.len() + self.unknown_racks
    }

    pub fn has_node(&self, node: NodeId) -> bool {
        self.nodes.binary_search_by_key(&node, |place| place.0).is_ok()
    }

    /// If it wants the rack, whether any node of it will do.
    pub fn rack(&self, rack: RackId) -> Option<bool> {
        self.racks.binary_search_by_key(&rack, |place| place.0).ok().map(|index| self.racks[index].2)
    }

    /// Counts a container against a rack, and against a node of it.
    pub fn take(&mut self, rack: RackId, node: Option<NodeId>) {
        self.nodes.retain_mut(|(id, count)| {
            *count -= u32::from(Some(*id) == node);
            *count > 0
        });
        self.racks.retain_mut(|(id, count, _)| {
            *count -= u32::from(*id == rack);
            *count > 0
        });
    }
}

impl App {
    /// The place in `asks` of a priority that it has asked at.
    #[inline]
    pub(super) fn ask_index(&self, priority: i32) -> usize {
        self.asks.iter().position(|ask| ask.priority == priority).expect("it has asked at this priority")
    }

    /// The ask that is served first, if it wants anything.
    pub fn first_ask(&self) -> Option<&Ask> {
        self.asks.iter().find(|ask| ask.count > 0)
    }
}
