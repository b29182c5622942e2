//! The nodes' heartbeats of one second. One that can change nothing is skipped.

use super::fetch;
use super::floors::Floors;
use super::node_sets::Set;
use super::offer::{Fit, Nearness, Trace};
use super::plain::Beat;
use super::reports::{Report, Reports};
use super::{AppId, ContainerId, ContainerState, NodeId, PartitionId, QueueId, Scheduler};
use crate::config::Resources;
use crate::scenario::Seconds;

/// With no limit on assignments, Hadoop would repeat a local proposal that it then rejects for ever.
const MOST_REJECTIONS: u32 = 100;

/// A walk that found no taker. Until something changes, another on this partition does the same, unless its
/// node is up to the floors.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Failure {
    /// The scheduler's version, and the partition.
    pub at: Option<(u64, PartitionId)>,
    pub floors: Floors,
}

#[derive(Clone, Debug, Default)]
pub struct Beats {
    pub(super) reports: Reports,
    /// The nodes before this one have sent this second's heartbeat.
    cursor: usize,
    pub(super) last_failure: Failure,
    version_at_start: u64,
    /// Whether an ask is counting renewals towards reserving another node.
    is_starving: bool,
    /// Whether nodes have come or gone since the cluster was shared out.
    pub is_resized: bool,
    pub skips_nothing: bool,
}

impl Beats {
    pub fn begin_second(&mut self, version: u64) {
        (self.cursor, self.version_at_start, self.is_starving) = (0, version, false);
    }

    pub fn are_over(&self) -> bool {
        self.cursor == usize::MAX
    }
}

impl Scheduler {
    /// From now on every node's heartbeat walks the queues. It changes no decision, as tests check.
    pub fn skip_nothing(&mut self) {
        self.beats.skips_nothing = true;
    }

    /// The second of a node's next heartbeat.
    #[inline]
    pub(super) fn next_beat_s(&self, node: NodeId) -> Seconds {
        self.now_s + Seconds::from(node.index() < self.beats.cursor)
    }

    #[inline(always)]
    pub(super) fn expect_report(&mut self, id: ContainerId, at_s: Seconds) {
        let container = &self.containers[id];
        self.beats.reports.expect(Report::new(id, container.node, container.start_order), at_s, self.now_s);
    }

    /// The next second in which a heartbeat may do anything but renew a reservation.
    pub fn next_busy_s(&self) -> Option<Seconds> {
        let beats = &self.beats;
        let is_quiet =
            self.version == beats.version_at_start && !beats.is_starving && self.stale_leaves.is_empty();
        if !is_quiet || !self.news.is_empty() || beats.skips_nothing {
            return Some(self.now_s + 1);
        }
        beats.reports.next_s(self.now_s)
    }

    /// Passes over seconds before [`Self::next_busy_s`].
    pub fn pass_quiet_seconds(&mut self, seconds: Seconds) {
        if seconds == 0 {
            return;
        }
        for node in self.nodes.sets.iter(Set::Reserved).collect::<Vec<_>>() {
            let (app, priority) = self.nodes[node].reserved_for;
            let index = self.apps[app].ask_index(priority);
            let ask = &self.apps[app].asks[index];
            if let Some((_, Fit::Reserve)) = self.try_reserved::<Resources>(&self.apps[app], ask, node) {
                self.apps[app].asks[index].renewals += u64::from(seconds);
            }
        }
        self.now_s += seconds;
    }

    /// Sends each live node's heartbeat: its containers that are due end, and then it is offered.
    #[inline(never)]
    pub fn beat_nodes(&mut self) {
        self.share_out();
        self.beats.reports.open(self.now_s, self.nodes.all.len(), &mut self.nodes.sets);
        let mut traces = Vec::new();
        let (fetches, mut fetched) = (fetch::is_worthwhile(self.nodes.all.len()), 0);
        if fetches {
            self.fetch_first();
        }
        while let Some(node) = self.next_node() {
            if fetches && node.index() >= fetched {
                fetched =
                    self.fetch_ahead(node, self.partitions().any(|partition| self.is_wanted(partition)));
            }
            self.beats.cursor = node.index() + 1;
            match self.is_plain(&self.nodes[node]) {
                true => self.beat::<i64>(node, &mut traces),
                false => self.beat_in_full(node, &mut traces),
            }
            self.settle();
        }
        self.beats.cursor = usize::MAX;
    }

    #[inline(never)]
    fn beat_in_full(&mut self, node: NodeId, traces: &mut Vec<Trace>) {
        self.beat::<Resources>(node, traces);
    }

    #[inline(always)]
    fn beat<A: Beat>(&mut self, node: NodeId, traces: &mut Vec<Trace>) {
        while let Some(report) = self.beats.reports.take_first(node) {
            self.take_report::<A>(report);
        }
        match self.nodes[node].reservation {
            Some(reservation) => self.serve_reservation::<A>(node, reservation),
            None if self.may_be_taken::<A>(node) => self.assign_on::<A>(node, traces),
            None => {}
        }
    }

    /// The next node whose heartbeat may matter.
    #[inline(always)]
    fn next_node(&self) -> Option<NodeId> {
        let first = self.beats.cursor;
        if self.beats.skips_nothing {
            return (first < self.nodes.all.len()).then_some(NodeId(first as u32));
        }
        self.nodes
            .sets
            .next(first, || !self.is_hopeless(PartitionId::UNLABELLED) || self.is_labelled_room_wanted())
    }

    #[inline(never)]
    fn is_labelled_room_wanted(&self) -> bool {
        !self.partitions().skip(1).all(|partition| self.is_hopeless(partition))
    }

    /// Whether a walk would find no taker for any node of a partition, and would leave no trace.
    #[inline(always)]
    fn is_hopeless(&self, partition: PartitionId) -> bool {
        !self.is_wanted(partition) || self.floors(partition).is_some_and(Floors::are_out_of_reach)
    }

    #[inline(always)]
    fn is_wanted(&self, partition: PartitionId) -> bool {
        let wants = |partition| self.usage(QueueId::ROOT, partition).pending.memory_mb() > 0;
        wants(partition) || self.topology.is_shared(partition) && wants(PartitionId::UNLABELLED)
    }

    #[inline]
    fn floors(&self, partition: PartitionId) -> Option<&Floors> {
        let failure = &self.beats.last_failure;
        (failure.at == Some((self.version, partition))).then_some(&failure.floors)
    }

    #[inline(always)]
    fn take_report<A: Beat>(&mut self, report: Report) {
        let (id, container) = (report.container, &self.containers[report.container]);
        if (container.node, container.start_order) != (report.node, report.start_order) {
            // Another container has its slot.
            return;
        }
        match container.state {
            ContainerState::Running if container.end_s == self.now_s => {
                self.take_from_app::<A>(id, container.exit)
            }
            ContainerState::Dying => {}
            _ => return,
        }
        self.clear_from_node::<A>(id);
    }

    /// Whether a node has room, and is not known to find no taker.
    #[inline(always)]
    fn may_be_taken<A: Beat>(&self, id: NodeId) -> bool {
        let node = &self.nodes[id];
        let partition = A::unless_plain(node.partition);
        let rules_out = |floors: &Floors| floors.rule_out(node, A::calculator(self.rules.calculator));
        node.has_room::<A>(&self.rules)
            && (self.is_wanted(partition) && !self.floors(partition).is_some_and(rules_out)
                || A::unless_plain(self.beats.skips_nothing))
    }

    /// Agrees with Hadoop's `CapacityScheduler.allocateContainersToNode`.
    #[inline(never)]
    fn assign_on<A: Beat>(&mut self, node: NodeId, traces: &mut Vec<Trace>) {
        let (mut assigned, mut off_switch, mut rejected) = (0, 0, 0);
        while let Some((nearness, was_accepted)) = self.assign_once::<A>(node, traces) {
            assigned += 1;
            off_switch += i32::from(nearness == Nearness::Anywhere);
            rejected += u32::from(!was_accepted);
            let config = self.config();
            if off_switch >= config.max_off_switch_assignments
                || !config.multiple_assignments
                || config.max_assignments != -1 && assigned >= config.max_assignments
                || rejected >= MOST_REJECTIONS
                || !self.may_be_taken::<A>(node)
            {
                break;
            }
        }
    }

    /// Fills a node's reservation, renews it, or gives it up if it is no longer wanted.
    #[inline(always)]
    fn serve_reservation<A: Beat>(&mut self, node: NodeId, reservation: ContainerId) {
        let (id, priority) = self.nodes[node].reserved_for;
        let app = &self.apps[id];
        let index = app.ask_index(priority);
        let ask = &app.asks[index];
        if ask.count == 0 {
            return self.unreserve_as::<A>(reservation);
        }
        let outcome = self.try_reserved::<A>(app, ask, node);
        if ask.places.is_some() {
            self.count_offer(id, index);
        }
        match outcome {
            Some((_, Fit::Reserve)) => self.renew(id, index),
            Some((nearness, Fit::Grant { kills, .. })) => {
                self.fill_reservation::<A>(reservation, nearness, kills)
            }
            None => {}
        }
    }

    /// Counts a heartbeat at which one of an ask's reservations still had no room.
    #[inline(always)]
    fn renew(&mut self, id: AppId, index: usize) {
        self.apps[id].asks[index].renewals += 1;
        let app = &self.apps[id];
        let ask = &app.asks[index];
        if !self.wants_more_nodes(app, ask) {
            self.beats.is_starving = true;
        } else if !self.would_want_more_nodes(app, ask, ask.renewals - 1) {
            self.leaves[app.queue.index()].lull.end();
            self.version += 1;
        }
    }
}
