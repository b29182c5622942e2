//! Victims in the way of a reservation from a queue of higher priority that lacks its guarantee.
//!
//! Agrees with Hadoop's `QueuePriorityContainerCandidateSelector`, but its delay runs on the simulated clock.

use super::java;
use super::layout::priority_among_siblings;
use super::selection::{Pick, Rule, Selection};
use super::snapshot::Snapshot;
use super::timetable::millis;
use crate::config::Resources;
use crate::scheduler::amount::Scale;
use crate::scheduler::{Holding, NodeId, PartitionId, QueueId, Scheduler};

/// Clears nodes for the reservations that have waited long enough, or moves them to nodes that can be
/// cleared. It returns whether any has yet to wait.
pub fn select(
    scheduler: &mut Scheduler,
    snapshot: &Snapshot,
    selection: &mut Selection,
    cluster: &Scale,
    (nodes, now_ms): (&[NodeId], i64),
) -> bool {
    let settings = scheduler.config().preemption;
    let mut reservations: Vec<Holding> =
        nodes.iter().filter_map(|&node| scheduler.reservation_on(node)).collect();
    let leaves = &snapshot.layout.leaves;
    reservations.retain(|held| {
        !held.has_ambiguous_queue && leaves.iter().any(|&other| is_above(scheduler, held.queue, other))
    });
    let is_old = |held: &Holding| now_ms - millis(held.created_s) >= settings.by_queue_priority_delay_ms;
    let mut clearing =
        Clearing { selection, cluster, settled: Vec::new(), promised: Vec::new(), homeless: Vec::new() };
    let has_work =
        reservations.iter().any(|held| is_old(held) && !clearing.has_guarantee(scheduler, snapshot, held));
    let places = (0..reservations.len() as u32).filter(|_| has_work).collect();
    for reservation in highest_then_oldest(scheduler, &reservations, places).filter(|held| is_old(held)) {
        if clearing.has_guarantee(scheduler, snapshot, reservation) {
            continue;
        }
        if let Some(victims) = clearing.victims_for(scheduler, reservation, reservation.node) {
            clearing.clear_for(reservation, victims);
        } else if settings.by_queue_priority_moves_reservations {
            clearing.try_move(scheduler, reservation, nodes);
        }
    }
    !reservations.iter().all(is_old)
}

fn outranks(scheduler: &Scheduler, a: &Holding, b: &Holding) -> bool {
    !a.has_ambiguous_queue && !b.has_ambiguous_queue && is_above(scheduler, a.queue, b.queue)
}

/// Whether the branch of leaf `a` has the higher priority where it parts from that of leaf `b`.
fn is_above(scheduler: &Scheduler, mut a: QueueId, mut b: QueueId) -> bool {
    let tree = scheduler.tree();
    let depth = |queue| scheduler.lineage(queue).count();
    let parent = |queue: QueueId| tree[queue].parent.unwrap_or(QueueId::ROOT);
    let (depth_a, depth_b) = (depth(a), depth(b));
    (depth_b..depth_a).for_each(|_| a = parent(a));
    (depth_a..depth_b).for_each(|_| b = parent(b));
    while parent(a) != parent(b) {
        (a, b) = (parent(a), parent(b));
    }
    priority_among_siblings(tree, a) > priority_among_siblings(tree, b)
}

/// The order is not transitive, so it depends on that of `places`.
fn highest_then_oldest<'a>(
    scheduler: &Scheduler,
    all: &'a [Holding],
    mut places: Vec<u32>,
) -> impl Iterator<Item = &'a Holding> + use<'a> {
    java::sort(&mut places, |&a, &b| {
        let (a, b) = (&all[a as usize], &all[b as usize]);
        let by_rank = outranks(scheduler, b, a).cmp(&outranks(scheduler, a, b));
        by_rank.then((a.created_s, a.turn).cmp(&(b.created_s, b.turn)))
    });
    places.into_iter().map(|place| &all[place as usize])
}

struct Clearing<'a> {
    selection: &'a mut Selection,
    cluster: &'a Scale,
    /// The nodes that are being cleared, or were given a reservation, in this round.
    settled: Vec<NodeId>,
    /// The reservations that room is being made for.
    promised: Vec<(QueueId, PartitionId, Resources)>,
    /// The reservations for which no other node was found, since the last move.
    homeless: Vec<(QueueId, PartitionId, Resources)>,
}

impl Clearing<'_> {
    fn has_guarantee(&self, scheduler: &Scheduler, snapshot: &Snapshot, reservation: &Holding) -> bool {
        let (queue, partition) = (reservation.queue, reservation.partition);
        let share = snapshot.share(queue, partition);
        let promised = self.promised.iter().filter(|promise| (promise.0, promise.1) == (queue, partition));
        let held =
            share.used - scheduler.usage(queue, partition).reserved + promised.map(|promise| promise.2).sum();
        !self.cluster.exceeds(share.guarantee, held)
    }

    /// The containers on `node`, not picked yet, whose deaths would let a reservation in, if any would.
    fn victims_for(
        &self,
        scheduler: &Scheduler,
        reservation: &Holding,
        node: NodeId,
    ) -> Option<Vec<Holding>> {
        let fits = |room: Resources| self.cluster.calculator.fits_in(&reservation.size, &room);
        let may_die = |held: &Holding| {
            !held.is_master && !self.selection.has(held.id) && outranks(scheduler, reservation, held)
        };
        let picked = scheduler.containers_on(node).filter(|held| self.selection.has(held.id));
        let mut room = scheduler.nodes[node].free + picked.map(|held| held.size).sum();
        let most = room + scheduler.containers_on(node).filter(may_die).map(|held| held.size).sum();
        if !fits(most) || self.settled.contains(&node) {
            return None;
        }
        let all: Vec<Holding> = scheduler.containers_on(node).collect();
        let mut places: Vec<u32> = (0..all.len() as u32).collect();
        let most_held = scheduler.nodes[node].containers.most();
        java::sort_by_hash_in(&mut places, most_held, &|place| all[place as usize].name.hash_code());
        let mut lower = highest_then_oldest(scheduler, &all, places).copied().filter(may_die);
        let (mut allowance, mut victims) = (self.selection.allowance, Vec::new());
        while !fits(room) {
            let task = lower.next()?;
            if !self.cluster.exceeds(task.size, allowance) {
                allowance -= task.size;
                room += task.size;
                victims.push(task);
            }
        }
        Some(victims)
    }

    fn clear_for(&mut self, reservation: &Holding, victims: Vec<Holding>) {
        self.settled.push(reservation.node);
        self.promised.push((reservation.queue, reservation.partition, reservation.size));
        for container in victims {
            self.selection.allowance -= container.size;
            self.selection.add(Pick {
                container,
                rule: Rule::QueuePriority,
                for_app: Some(reservation.name.app),
            });
        }
    }

    /// Hadoop moves a reservation even while it only observes, and loses track of it after one move.
    fn try_move(&mut self, scheduler: &mut Scheduler, reservation: &Holding, nodes: &[NodeId]) {
        let kind = (reservation.queue, reservation.partition, reservation.size);
        if !scheduler.can_move(reservation) || self.homeless.contains(&kind) {
            return;
        }
        let target = nodes.iter().copied().find(|&node| {
            scheduler.nodes[node].partition == reservation.partition
                && scheduler.reservation_on(node).is_none()
                && self.victims_for(scheduler, reservation, node).is_some()
        });
        let Some(node) = target else { return self.homeless.push(kind) };
        scheduler.move_reservation(reservation.id, node);
        self.settled.push(node);
        self.homeless.clear();
    }
}
