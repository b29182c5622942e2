//! The Capacity Scheduler's rules, a file each.
//!
//! A node's heartbeat ([`heartbeat`]) walks down the queues ([`walk`]) until a request takes the node
//! ([`offer`]), and the proposal is then checked again and applied ([`commit`]). What is learnt from a node
//! that nobody takes ([`floors`]) spares later walks.

mod am_limit;
pub(crate) mod amount;
mod app;
mod app_count;
mod attempt;
mod booking;
mod chain;
mod commit;
mod container;
mod demand;
pub(crate) mod fetch;
mod floors;
mod heartbeat;
mod ids;
mod leaf_walk;
mod node;
mod node_sets;
mod offer;
mod ordering;
mod parallel;
mod plain;
mod queue;
mod reason;
mod release;
mod reports;
mod request;
mod rules;
mod store;
mod submit;
mod survey;
mod topology;
pub mod tree;
mod user_limit;
mod users;
mod walk;
mod why;

use std::sync::Arc;

pub use am_limit::{MasterLimit, UserMasterLimit, master_limit, user_master_limit};
pub use app::{Admission, App, AppUsage, Ask, Phase};
pub use app_count::{AppCountBasis, AppCountLimit};
pub use container::{Container, ContainerEvent, ContainerName, ContainerState, End, Exit, attempt_hash};
pub use demand::{Claim, Holding};
pub use ids::{AppId, ContainerId, NodeId, PartitionId, QueueId, RackId, UserId};
pub use node::Node;
pub use queue::{Leaf, Usage};
pub use reason::Reason;
pub use request::{InvalidRequest, Request};
pub use rules::Rules;
pub use store::{ByPartition, Window};
pub use submit::{Refusal, Submission};
pub use survey::Survey;
pub use topology::Topology;
pub use user_limit::{Demand, UserLimit, user_limit};
pub use users::{Mode, Seat, Sharers, Users};

use crate::config::{Config, Resources};
use crate::scenario::Seconds;
use tree::QueueTree;

/// The state of a ResourceManager: its nodes, queues, apps and containers.
#[derive(Clone, Debug)]
pub struct Scheduler {
    pub(crate) tree: QueueTree,
    pub(crate) rules: Rules,
    pub(crate) topology: Arc<Topology>,
    pub(crate) now_s: Seconds,
    pub(crate) version: u64,

    pub(crate) nodes: node::Nodes,
    /// By queue.
    pub(crate) usage: ByPartition<Vec<Usage>>,
    /// By queue. A parent's holds only its count of runnable apps.
    pub(crate) leaves: Vec<Leaf>,
    pub(crate) apps: Window<App>,
    pub(crate) containers: container::Containers,
    pub(crate) users: Arc<users::Names>,
    parallel: parallel::Counts,
    attempts: attempt::Turnover,
    beats: heartbeat::Beats,

    /// The leaves whose user limits may be out of date.
    stale_leaves: Vec<QueueId>,
    /// The apps whose ApplicationMasters have something to learn, in no order and perhaps twice.
    news: Vec<AppId>,
    journal: Vec<ContainerEvent>,
}

impl Scheduler {
    /// A ResourceManager that has just started, and has no nodes.
    pub fn new(config: Arc<Config>, topology: Arc<Topology>) -> Self {
        let mut scheduler = Self {
            rules: Rules::of(&config),
            tree: QueueTree::new(config, topology.labels()),
            now_s: 0,
            version: 0,
            nodes: node::Nodes::new(topology.labels().len()),
            usage: ByPartition::new(topology.labels().len()),
            topology,
            leaves: Vec::new(),
            apps: Window::default(),
            containers: container::Containers::default(),
            users: Arc::default(),
            parallel: parallel::Counts::default(),
            attempts: attempt::Turnover::default(),
            beats: heartbeat::Beats::default(),
            stale_leaves: Vec::new(),
            news: Vec::new(),
            journal: Vec::new(),
        };
        scheduler.take_on_settings();
        scheduler.follow_quotas(QueueId::ROOT, Resources::NONE);
        scheduler
    }

    /// Opens a second, before any node's heartbeat.
    pub fn begin_second(&mut self, now_s: Seconds) {
        self.now_s = now_s;
        self.journal.clear();
        self.beats.begin_second(self.version);
    }

    /// Moves with every change that could alter a later decision.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn now_s(&self) -> Seconds {
        self.now_s
    }

    pub fn config(&self) -> &Config {
        self.tree.config()
    }

    pub fn tree(&self) -> &QueueTree {
        &self.tree
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn topology(&self) -> &Topology {
        &self.topology
    }

    /// Every partition, the unlabelled one first.
    pub fn partitions(&self) -> impl ExactSizeIterator<Item = PartitionId> + use<> {
        (0..self.nodes.partition_sizes.len() as u32).map(PartitionId)
    }

    /// What a partition's live nodes offer.
    #[inline]
    pub fn partition_size(&self, partition: PartitionId) -> Resources {
        self.nodes.partition_sizes[partition.index()]
    }

    /// Every node, live or not, by [`NodeId`].
    pub fn nodes(&self) -> &[Node] {
        &self.nodes.all
    }

    /// An app that has been accepted and has not yet left.
    pub fn app(&self, app: AppId) -> Option<&App> {
        self.apps.get(app)
    }

    /// The apps that have been accepted and have not yet left, in order of submission.
    pub fn apps(&self) -> impl Iterator<Item = (AppId, &App)> {
        self.apps.iter()
    }

    pub fn container(&self, container: ContainerId) -> &Container {
        &self.containers[container]
    }

    /// What a container holds.
    #[inline(always)]
    pub fn size_of(&self, container: &Container) -> &Resources {
        &self.containers.sizes[container.size]
    }

    #[inline]
    pub fn leaf(&self, queue: QueueId) -> &Leaf {
        &self.leaves[queue.index()]
    }

    /// The containers that have started so far.
    pub fn containers_started(&self) -> u64 {
        self.containers.started
    }

    /// The users' names, by [`UserId`].
    pub fn user_names(&self) -> &[String] {
        &self.users.names
    }

    /// The containers that started or ended in this second, in order.
    pub fn journal(&self) -> &[ContainerEvent] {
        &self.journal
    }

    /// Moves the apps whose ApplicationMasters have something to learn into `apps`.
    pub fn take_news(&mut self, apps: &mut Vec<AppId>) {
        apps.append(&mut self.news);
    }
}
