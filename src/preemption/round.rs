//! One round's decisions: a snapshot, and then each rule that is on, in Hadoop's order.

use serde::{Deserialize, Serialize};

use super::ideal::Terms;
use super::report::Round;
use super::selection::{Rule, Selection};
use super::snapshot::Snapshot;
use super::timetable::millis;
use super::{between, java, priority, reserved, within};
use crate::scenario::Seconds;
use crate::scheduler::amount::Scale;
use crate::scheduler::{NodeId, PartitionId, QueueId, Scheduler};

/// A fault of Hadoop's policy. The ResourceManager logs the exception, and the round marks nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    /// It takes an `auto-create-child-queue` parent that has no children yet for a leaf.
    EmptyManagedParent { queue: QueueId },
    /// A queue settled its debt in a shared partition while the policy was still listing its debts.
    DebtsInTwoPartitions { queue: QueueId, partition: PartitionId },
    /// It looks a victim's queue up by its name alone, which another queue has too.
    AmbiguousName { queue: QueueId },
}

/// The working memory of rounds. Nothing in it outlasts one, so a copy starts empty.
#[derive(Default)]
pub struct Desk {
    pub snapshot: Snapshot,
    pub selection: Selection,
    /// Whether a reservation has yet to wait out the delay of preemption by queue priority.
    pub awaits_delay: bool,
    /// The live nodes in Hadoop's order, and the revision of the queues at which they were listed.
    nodes: (Vec<NodeId>, Option<u32>),
}

impl Clone for Desk {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Desk {
    /// Leaves the round's picks in `selection`, and the shares in `report`.
    pub fn decide(
        &mut self,
        scheduler: &mut Scheduler,
        now_s: Seconds,
        mut report: Option<&mut Round>,
    ) -> Result<(), Failure> {
        scheduler.share_out();
        let settings = scheduler.config().preemption;
        let cluster = &Scale::of_cluster(scheduler);
        if settings.by_queue_priority || settings.for_reserved_containers {
            self.list_nodes(scheduler);
        }
        let Self { snapshot, selection, nodes: (nodes, _), .. } = self;
        snapshot.is_thorough = settings.intra_queue || report.is_some();
        snapshot.take(scheduler, cluster);
        selection.begin(cluster.whole.scale(settings.round_total.into()));

        self.awaits_delay = settings.by_queue_priority
            && priority::select(scheduler, snapshot, selection, cluster, (nodes, millis(now_s)));
        if settings.for_reserved_containers {
            let terms = Terms { for_reserved: true, balances: false };
            snapshot.share_out(scheduler, cluster, terms, &selection.allowance);
            reserved::select(scheduler, snapshot, selection, nodes);
        }
        for rule in [Rule::IdealShare].into_iter().chain(settings.balance.then_some(Rule::Balance)) {
            let balances = rule == Rule::Balance;
            let terms =
                Terms { for_reserved: settings.balance_for_reserved_containers && !balances, balances };
            snapshot.share_out(scheduler, cluster, terms, &selection.allowance);
            if let Some(report) = &mut report {
                report.note_shares(scheduler, snapshot, rule);
            }
            selection.count_against(scheduler, snapshot)?;
            between::select(scheduler, snapshot, selection, cluster, rule)?;
        }
        if settings.intra_queue {
            within::select(scheduler, snapshot, selection, cluster)?;
        }
        Ok(())
    }

    fn list_nodes(&mut self, scheduler: &Scheduler) {
        let revision = Some(scheduler.tree().revision());
        if self.nodes.1 != revision {
            let live = (0..).zip(scheduler.nodes()).filter(|(_, node)| node.is_live);
            let mut nodes: Vec<u32> = live.map(|(id, _)| id).collect();
            java::sort_by_key(&mut nodes, &|node| scheduler.nodes[NodeId(node)].joined_s);
            java::sort_by_hash_in(&mut nodes, scheduler.nodes.most_live as usize, &|node| {
                java::node_hash(NodeId(node))
            });
            self.nodes = (nodes.into_iter().map(NodeId).collect(), revision);
        }
    }
}
