//! The nodes' heartbeats of one second. One that can change nothing is skipped.

use std::collections::BTreeMap;

use super::offer::{Fit, Floors, Nearness};
use super::{ContainerId, ContainerState, Mode, NodeId, PartitionId, QueueId, Scheduler};
use crate::scenario::Seconds;

/// With no limit on assignments, Hadoop would repeat a local proposal that it then rejects for ever.
const MOST_REJECTIONS: u32 = 100;

/// A container that a node may have to report as ended.
#[derive(Clone, Copy, Debug)]
struct Report {
    /// The node, then the container's place in the order of starts.
    key: u64,
    container: ContainerId,
}

/// A walk that found no taker. Until something changes, another on this partition does the same, unless its
/// node is up to the floors.
#[derive(Clone, Copy, Debug)]
struct Failure {
    version: u64,
    partition: PartitionId,
    floors: Floors,
}

#[derive(Clone, Debug, Default)]
pub struct Beats {
    reports: BTreeMap<Seconds, Vec<Report>>,
    /// The nodes before this one have sent this second's heartbeat.
    cursor: usize,
    last_failure: Option<Failure>,
    version_at_start: u64,
    /// Whether an ask is counting renewals towards reserving another node.
    is_starving: bool,
    /// Whether nodes have come or gone since the cluster was shared out.
    pub is_resized: bool,
    skips_nothing: bool,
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

    #[inline]
    pub(super) fn expect_report(&mut self, container: ContainerId, at_s: Seconds) {
        let key = self.report_key(container);
        self.beats.reports.entry(at_s).or_default().push(Report { key, container });
    }

    #[inline]
    fn report_key(&self, id: ContainerId) -> u64 {
        u64::from(self.containers[id].node.0) << 32 | u64::from(self.containers[id].start_order)
    }

    /// Whether the report's container still has its slot.
    #[inline]
    fn is_current(&self, report: &Report) -> bool {
        self.report_key(report.container) == report.key
            && self.containers[report.container].state != ContainerState::Gone
    }

    /// The next second in which a heartbeat may do anything but renew a reservation.
    pub fn next_busy_s(&self) -> Option<Seconds> {
        let beats = &self.beats;
        let is_quiet =
            self.version == beats.version_at_start && !beats.is_starving && self.stale_leaves.is_empty();
        if !is_quiet || !self.news.is_empty() || beats.skips_nothing {
            return Some(self.now_s + 1);
        }
        beats.reports.first_key_value().map(|(&at_s, _)| at_s)
    }

    /// Passes over seconds before [`Self::next_busy_s`].
    pub fn pass_quiet_seconds(&mut self, seconds: Seconds) {
        if seconds == 0 {
            return;
        }
        for node in self.nodes.reserved.iter().collect::<Vec<_>>() {
            let (app, priority) = self.nodes.all[node].reserved_for;
            let index = self.apps[app].ask_index(priority);
            if let Ok((_, Fit::Reserve)) = self.try_reserved(app, index, NodeId(node as u32)) {
                self.apps[app].asks[index].renewals += u64::from(seconds);
            }
        }
        self.now_s += seconds;
    }

    /// Sends each live node's heartbeat: its containers that are due end, and then it is offered.
    pub fn beat_nodes(&mut self) {
        self.share_out();
        let mut reports = self.beats.reports.remove(&self.now_s).unwrap_or_default();
        // Reading all the containers in one tight loop is much quicker than meeting them one by one.
        reports.retain(|report| self.is_current(report));
        reports.sort_unstable_by_key(|report| report.key);
        let mut reports = reports.into_iter().peekable();
        loop {
            let reporting = reports.peek().map_or(self.nodes.all.len(), |report| (report.key >> 32) as usize);
            let index = self.next_node(reporting);
            if index == self.nodes.all.len() {
                break;
            }
            self.beats.cursor = index + 1;
            while let Some(report) = reports.next_if(|report| (report.key >> 32) as usize == index) {
                self.take_report(report);
            }
            self.assign_on(NodeId(index as u32));
            self.settle();
        }
        self.beats.cursor = usize::MAX;
    }

    /// The next node whose heartbeat may matter, which is `last` if none before it does.
    #[inline]
    fn next_node(&self, last: usize) -> usize {
        let first = self.beats.cursor;
        if self.beats.skips_nothing || first >= last {
            return first;
        }
        let wants_room = self.partitions().any(|partition| !self.is_hopeless(partition));
        let mut ahead = u64::MAX << (first % 64);
        for word in first / 64..last.div_ceil(64) {
            let roomy = if wants_room { self.nodes.roomy.words[word] } else { 0 };
            let bits = (self.nodes.reserved.words[word] | roomy) & ahead;
            if bits != 0 {
                return last.min(word * 64 + bits.trailing_zeros() as usize);
            }
            ahead = u64::MAX;
        }
        last
    }

    /// Whether a walk would find no taker for any node of a partition, and would leave no trace.
    #[inline]
    fn is_hopeless(&self, partition: PartitionId) -> bool {
        let wants = |partition| self.usage(QueueId::ROOT, partition).pending.memory_mb() > 0;
        let is_wanted =
            wants(partition) || self.topology.is_shared(partition) && wants(PartitionId::UNLABELLED);
        !is_wanted || self.floors(partition).is_some_and(Floors::are_out_of_reach)
    }

    #[inline]
    fn floors(&self, partition: PartitionId) -> Option<&Floors> {
        let failure = self.beats.last_failure.as_ref()?;
        (failure.version == self.version && failure.partition == partition).then_some(&failure.floors)
    }

    fn take_report(&mut self, report: Report) {
        let (id, container) = (report.container, &self.containers[report.container]);
        if !self.is_current(&report) {
            return;
        }
        match (container.state, container.end) {
            (ContainerState::Running, Some((at_s, exit))) if at_s == self.now_s => {
                self.take_from_app(id, exit)
            }
            (ContainerState::Dying, _) => {}
            _ => return,
        }
        self.clear_from_node(id);
    }

    /// Agrees with Hadoop's `CapacityScheduler.allocateContainersToNode`.
    #[inline]
    fn assign_on(&mut self, node: NodeId) {
        if let Some(reservation) = self.nodes[node].reservation {
            return self.serve_reservation(node, reservation);
        }
        let (mut assigned, mut off_switch, mut rejected) = (0, 0, 0);
        while let Some((nearness, was_accepted)) = self.assign_once(node) {
            assigned += 1;
            off_switch += i32::from(nearness == Nearness::Anywhere);
            rejected += u32::from(!was_accepted);
            let config = self.config();
            if off_switch >= config.max_off_switch_assignments
                || !config.multiple_assignments
                || config.max_assignments != -1 && assigned >= config.max_assignments
                || rejected >= MOST_REJECTIONS
            {
                break;
            }
        }
    }

    /// Offers a node once. If a container was proposed, says how local it was and whether it was granted.
    #[inline]
    fn assign_once(&mut self, id: NodeId) -> Option<(Nearness, bool)> {
        let (node, rules) = (&self.nodes[id], &self.rules);
        let partition = node.partition;
        let is_known_to_fail = || {
            self.is_hopeless(partition)
                || self.floors(partition).is_some_and(|floors| floors.rule_out(node, rules))
        };
        if !node.has_room(rules) || !self.beats.skips_nothing && is_known_to_fail() {
            return None;
        }
        let version = self.version;
        let mut floors = Some(Floors::OUT_OF_REACH);
        let mut proposal = self.walk(id, Mode::Own, &mut floors);
        if proposal.is_none() && self.topology.is_shared(partition) {
            proposal = self.walk(id, Mode::Lent, &mut floors);
        }
        let Some(proposal) = proposal else {
            self.beats.last_failure = floors.map(|floors| Failure { version, partition, floors });
            return None;
        };
        self.beats.last_failure = None;
        let was_accepted = self.commit(&proposal);
        (proposal.fit != Fit::Reserve).then_some((proposal.nearness, was_accepted))
    }

    /// Fills a node's reservation, renews it, or gives it up if it is no longer wanted.
    #[inline]
    fn serve_reservation(&mut self, node: NodeId, reservation: ContainerId) {
        let (app, priority) = self.nodes[node].reserved_for;
        let index = self.apps[app].ask_index(priority);
        if self.apps[app].asks[index].count == 0 {
            return self.unreserve(reservation);
        }
        let outcome = self.try_reserved(app, index, node);
        self.count_offer(app, index);
        match outcome {
            Ok((_, Fit::Reserve)) => {
                let renewals = self.apps[app].asks[index].renewals;
                self.apps[app].asks[index].renewals += 1;
                let is_enough = |renewals| self.would_want_more_nodes(&self.apps[app], index, renewals);
                if !is_enough(renewals + 1) {
                    self.beats.is_starving = true;
                } else if !is_enough(renewals) {
                    self.version += 1;
                }
            }
            Ok((nearness, Fit::Grant { kills, .. })) => self.fill_reservation(reservation, nearness, kills),
            Err(_) => {}
        }
    }
}
