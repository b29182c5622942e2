//! What a run leaves behind. It is compact: containers are not kept, since any moment can be replayed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Holdings, Modelled};
use crate::cluster::{AppId, NodeId, PartitionId, QueueId, UserId};
use crate::config::Resources;
use crate::nodes::MemoryKill;
use crate::scenario::{Clock, ContainerKind, Scenario, Seconds};
use crate::scheduler::view::{InvalidRequest, Refusal};

/// The record of a run, up to and including second `until_s`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    pub until_s: Seconds,
    /// What turns its seconds into dates and times.
    pub clock: Clock,
    /// Whether the run stopped early, at the limit on containers.
    pub reached_container_limit: bool,
    /// Whether the Fair Scheduler ran.
    pub is_fair: bool,
    /// The containers that were started.
    pub containers: u64,
    /// The least time between two points of a series: 1, unless the run is very large.
    pub resolution_s: Seconds,
    /// The names of the resources, in the order of [`Resources`]: `memory-mb`, `vcores`, then custom ones.
    pub resource_names: Vec<String>,
    /// By [`PartitionId`].
    pub partitions: Vec<PartitionRecord>,
    /// By [`QueueId`], with every queue that ever existed.
    pub queues: Vec<QueueRecord>,
    /// By [`UserId`].
    pub users: Vec<String>,
    /// By [`NodeId`].
    pub nodes: Vec<NodeRecord>,
    /// By [`AppId`]: the apps submitted so far.
    pub apps: Vec<AppRecord>,
    /// By entry and number, when each app is due that has yet to be submitted and may be so later than that.
    pub awaited: BTreeMap<(u32, u32), Seconds>,
    /// Running containers that were killed or lost, in order of time.
    pub kills: Vec<Kill>,
    /// Changes of properties that Hadoop would refuse, with the second and the cause.
    pub refused_changes: Vec<(Seconds, String)>,
    /// The memory that the scenario's apps were observed to hold on a real cluster.
    pub observed_mb: Steps<i64>,
    /// Whether that has only the mean of some apps.
    pub observed_has_means: bool,
    /// Real use, cost and deadlocks.
    pub modelled: Modelled,
    /// What each app held over time, if the recorder was asked for that.
    pub holdings: Option<Holdings>,
}

impl Run {
    /// A queue, and then each one above it, up to root.
    pub fn lineage(&self, queue: QueueId) -> impl Iterator<Item = QueueId> {
        std::iter::successors(Some(queue), |queue| self.queues[queue.index()].parent)
    }

    /// Who pays for an app: its team, or else its queue.
    pub fn team_of<'a>(&'a self, scenario: &'a Scenario, app: &AppRecord) -> &'a str {
        let entry = &scenario.apps[app.entry as usize];
        let queue = app.queue.map_or(&entry.queue, |queue| &self.queues[queue.index()].path);
        if entry.team.is_empty() { queue.strip_prefix("root.").unwrap_or(queue) } else { &entry.team }
    }

    pub fn kills_at(&self, at_s: Seconds) -> impl Iterator<Item = &Kill> {
        let first = self.kills.partition_point(|kill| kill.at_s < at_s);
        self.kills[first..].iter().take_while(move |kill| kill.at_s == at_s)
    }
}

/// A value that holds from each point's second until the next point's. It is the default before the first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Steps<T> {
    pub points: Vec<(Seconds, T)>,
}

impl<T: Copy + Default + PartialEq> Steps<T> {
    /// The value at the end of second `at_s`.
    pub fn at(&self, at_s: Seconds) -> T {
        let after = self.points.partition_point(|&(from_s, _)| from_s <= at_s);
        self.points[..after].last().map(|&(_, value)| value).unwrap_or_default()
    }

    /// Sets the value from `from_s` on, which is no earlier than the last point.
    #[inline]
    pub fn set(&mut self, from_s: Seconds, value: T) {
        if self.points.last().is_some_and(|&(last_s, _)| last_s == from_s) {
            self.points.pop();
        }
        if self.points.last().map(|&(_, last)| last).unwrap_or_default() != value {
            self.points.push((from_s, value));
        }
    }
}

/// One [`Steps`] for each resource in [`Run::resource_names`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series(pub Vec<Steps<i64>>);

impl Series {
    /// The amount at the end of second `at_s`.
    pub fn at(&self, at_s: Seconds) -> Resources {
        Resources(std::array::from_fn(|kind| self.0.get(kind).map_or(0, |steps| steps.at(at_s))))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PartitionRecord {
    /// Empty for unlabelled nodes.
    pub label: String,
    /// What its live nodes offer.
    pub size: Series,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct QueueRecord {
    /// Such as `root.etl.nightly`.
    pub path: String,
    pub parent: Option<QueueId>,
    pub is_leaf: bool,
    /// By [`PartitionId`]. A parent's figures cover its children.
    pub tracks: Vec<Track>,
    /// The seconds in which, on some partition, it asked for more while it held less than its guarantee.
    pub under_guarantee_s: Seconds,
    /// The longest unbroken stretch of those seconds.
    pub longest_under_guarantee_s: Seconds,
    /// Exact sums over all seconds and partitions of what it held, whatever the resolution.
    pub used_seconds: Resources,
}

/// A queue on one partition over time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    /// Held by granted containers.
    pub used: Series,
    /// Held by reservations, beside `used`.
    pub reserved: Series,
    /// Asked for and not yet granted, by apps that may start or not.
    pub pending: Series,
    /// Under the Fair Scheduler, the steady fair share.
    pub guarantee: Series,
    /// The Fair Scheduler's instantaneous fair share. It is empty under the Capacity Scheduler.
    pub fair_share: Series,
    pub maximum: Series,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeRecord {
    pub name: String,
    /// Its place in the scenario's `node_groups`.
    pub group: u32,
    pub partition: PartitionId,
    /// Whether it is part of the cluster.
    pub live: Steps<bool>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AppRecord {
    pub name: String,
    /// The place in the scenario's `apps` of the entry that it came from.
    pub entry: u32,
    /// Its place in its series, from 1, or 0 if it is in none.
    pub number: u32,
    pub user: UserId,
    /// The leaf that it was placed in; none if it was rejected.
    pub queue: Option<QueueId>,
    /// When its schedule or its series has it, before any delay and any wait for other apps.
    pub due_s: Seconds,
    pub submit_s: Seconds,
    /// When its first ApplicationMaster started.
    pub am_s: Option<Seconds>,
    /// When its first task started.
    pub first_task_s: Option<Seconds>,
    /// Whether it has tasks of its own. A launcher may have none.
    pub has_tasks: bool,
    pub container_kind: ContainerKind,
    pub end: Option<AppEnd>,
    /// Why it was rejected, if it was.
    pub refusal: Option<Box<Refusal>>,
    /// The request that it failed for, if it did.
    pub invalid_request: Option<Box<InvalidRequest>>,
    /// What it waited for, while it asked for anything that it did not have.
    pub waits: Steps<Option<Wait>>,
    /// The sums over time of what its containers held.
    pub memory_mb_seconds: u64,
    pub vcore_seconds: u64,
}

impl AppRecord {
    /// What its containers are called, besides its ApplicationMaster.
    pub fn container_noun(&self) -> &'static str {
        self.container_kind.noun()
    }

    /// When its work began: its first task or, for an app without tasks, its ApplicationMaster.
    pub fn started_s(&self) -> Option<Seconds> {
        self.first_task_s.or(self.am_s.filter(|_| !self.has_tasks || self.completed_s().is_some()))
    }

    /// None while it is unfinished.
    pub fn outcome(&self) -> Option<Outcome> {
        self.end.as_ref().map(|end| end.outcome)
    }

    pub fn completed_s(&self) -> Option<Seconds> {
        self.end.as_ref().filter(|end| end.outcome == Outcome::Completed).map(|end| end.at_s)
    }

    /// Its end, if it was rejected, failed or expired.
    pub fn bad_end(&self) -> Option<&AppEnd> {
        self.end.as_ref().filter(|end| end.outcome != Outcome::Completed)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AppEnd {
    pub at_s: Seconds,
    pub outcome: Outcome,
    /// Why, in a sentence, unless it completed.
    pub cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Completed,
    /// Refused at submission.
    Rejected,
    Failed,
    /// Killed at the end of its lifetime.
    Expired,
}

/// The kind of thing that an app waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wait {
    /// `max-parallel-apps`, or `maxRunningApps`.
    ParallelApps,
    /// The queue's or the user's limit on ApplicationMasters.
    #[serde(rename = "master_limit")]
    AmLimit,
    UserLimit,
    /// The maximum of its queue, or of one above.
    QueueMaximum,
    /// No live node that it may use has its label, or is large enough.
    NoNode,
    ClusterFull,
    /// There is room in all, but on no one node.
    Fragments,
    /// The nodes with room are reserved for others.
    Reservation,
    Locality,
    /// Others go first.
    Ordering,
    /// Nothing holds it: containers are handed out a heartbeat, or a pass, at a time.
    Heartbeat,
}

/// A running container that ended before its task did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kill {
    pub at_s: Seconds,
    /// When it had started; the work since then is lost.
    pub started_s: Seconds,
    pub app: AppId,
    pub node: NodeId,
    pub memory_mb: u32,
    pub vcores: u32,
    pub is_am: bool,
    pub cause: KillCause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KillCause {
    Preempted,
    NodeLost,
    /// It ended with its ApplicationMaster, or with its app's lifetime.
    AmLost,
    Memory(MemoryKill),
    /// A reducer that its own job killed, to make room for maps.
    ForMaps,
}
