//! Ideal shares: what each queue would hold if nothing had to be waited for.
//!
//! Agrees with Hadoop's `PreemptableResourceCalculator`.

use std::cmp::Ordering;

use super::share::Share;
use crate::cluster::{Comparator, QueueId};
use crate::config::Amounts;
use crate::config::{Calculator, KINDS, Resources};
use crate::scheduler::java::Heap;

/// How one rule wants the shares worked out.
#[derive(Clone, Copy, Default)]
pub struct ShareOptions {
    /// Whether a request counts twice while a node is reserved for it, and the excess is taken at once.
    pub for_reserved: bool,
    /// Whether a leaf may be due more than both its guarantee and what it holds.
    pub balances: bool,
    /// Whether weights follow the guarantees even where those round to nothing.
    pub by_guarantee_alone: bool,
}

/// Working memory that is kept from round to round.
#[derive(Default)]
pub struct UnderservedQueues {
    needy: Heap<Need>,
    tied: Vec<QueueId>,
    /// How many queues have been found in need in this round.
    pub found: u32,
}

/// A queue that would take more.
#[derive(Clone, Copy, Default)]
struct Need {
    /// Its ideal share so far, over its guarantee.
    met: f32,
    priority: i32,
    queue: QueueId,
}

/// Priority decides between two queues on the same side of their guarantees.
/// Agrees with Hadoop's `PriorityUtilizationQueueOrderingPolicy`.
#[inline]
fn neediest_first(a: &Need, b: &Need) -> Ordering {
    let same_side = || (a.met < 1.0 && b.met < 1.0) || (a.met >= 1.0 && b.met >= 1.0);
    if a.priority != b.priority && same_side() {
        return b.priority.cmp(&a.priority);
    }
    // Java puts every NaN last, whatever its sign.
    a.met.partial_cmp(&b.met).unwrap_or_else(|| a.met.is_nan().cmp(&b.met.is_nan()))
}

/// Sums over the queues in need, from which each one's weight follows.
#[derive(Clone, Copy, Default)]
struct Sums<A> {
    guarantee: A,
    count: i32,
    /// How many have a capacity above zero.
    with_capacity: i32,
    /// For each kind, how many have a capacity, but a guarantee that rounds to none of it.
    rounded_away: [i32; KINDS],
}

impl<A: Amounts> Sums<A> {
    #[inline]
    fn count(&mut self, share: &Share, step: i32) {
        let guarantee = A::of(&share.guarantee);
        self.guarantee = if step > 0 { self.guarantee + guarantee } else { self.guarantee - guarantee };
        self.count += step;
        if share.capacity != 0.0 {
            self.with_capacity += step;
            for (away, &amount) in self.rounded_away.iter_mut().zip(guarantee.kinds()) {
                *away += step * i32::from(amount == 0);
            }
        }
    }

    #[inline]
    fn goes_by_capacity(&self, kind: usize) -> bool {
        self.rounded_away[kind] > 0 && self.guarantee.kinds()[kind] != 0
    }

    #[inline]
    fn weight(&self, share: &Share, kind: usize, all_capacity: f32, terms: ShareOptions) -> f32 {
        let total = self.guarantee.kinds()[kind];
        if terms.by_guarantee_alone {
            if total == 0 { 0.0 } else { share.guarantee.0[kind] as f32 / total as f32 }
        } else if self.goes_by_capacity(kind) {
            share.capacity / all_capacity
        } else if self.with_capacity == 0 || total == 0 {
            1.0 / self.count as f32
        } else {
            share.guarantee.0[kind] as f32 / total as f32
        }
    }
}

/// The children of one parent in one partition, sharing its ideal share.
pub struct Siblings<'a, A> {
    comparator: Comparator<A>,
    terms: ShareOptions,
    children: &'a [QueueId],
    shares: &'a mut [Share],
    underserved: &'a mut UnderservedQueues,
    sums: Sums<A>,
}

impl<'a, A: Amounts> Siblings<'a, A> {
    pub fn new(
        calculator: Calculator,
        terms: ShareOptions,
        (parent, children): (QueueId, &'a [QueueId]),
        shares: &'a mut [Share],
        underserved: &'a mut UnderservedQueues,
    ) -> Self {
        let comparator = Comparator { calculator, whole: A::of(&shares[parent.index()].ideal) };
        Self { comparator, terms, children, shares, underserved, sums: Sums::default() }
    }

    /// Sets each child's `ideal`, and its `excess` as far as the round's `allowance` goes.
    pub fn share_out(mut self, allowance: &Resources) {
        let left = self.fill(self.comparator.whole, true);
        if self.comparator.is_positive(left) {
            self.fill(left, false);
        }
        self.find_excess(A::of(allowance));
    }

    /// Offers `free` to the children that have a guarantee, or evenly to those that have none, neediest
    /// first. It returns what Hadoop takes to be left, which lacks only the first offer.
    fn fill(&mut self, mut free: A, with_guarantee: bool) -> A {
        self.sums = Sums::default();
        for &child in self.children {
            if self.comparator.is_positive(A::of(&self.shares[child.index()].guarantee)) == with_guarantee {
                free = free - self.start(child, with_guarantee);
            }
        }
        let (mut seen_left, mut is_first_offer) = (free, true);
        while self.sums.count > 0 && self.comparator.is_positive(free) {
            let (sums, all_capacity, free_at_start) = (self.sums, self.all_capacity(), free);
            self.take_neediest();
            for place in 0..self.underserved.tied.len() {
                if !self.comparator.any_positive(free) {
                    break;
                }
                let queue = self.underserved.tied[place];
                let share = &self.shares[queue.index()];
                let weight = |kind| match with_guarantee {
                    true => sums.weight(share, kind, all_capacity, self.terms),
                    false => 1.0 / sums.count as f32,
                };
                let offer = self.comparator.calculator.scale_each(&free_at_start, weight).zip(free, i64::min);
                free = free - self.accept(queue, offer, with_guarantee);
                if std::mem::take(&mut is_first_offer) {
                    seen_left = free;
                }
                free = free.zip(A::default(), i64::max);
            }
        }
        while self.next_in_need().is_some() {}
        seen_left
    }

    /// A queue starts with what it holds of its guarantee, and with what can't be taken from it.
    fn start(&mut self, queue: QueueId, with_guarantee: bool) -> A {
        let share = &mut self.shares[queue.index()];
        let (used, guarantee) = (A::of(&share.used), A::of(&share.guarantee));
        let ideal = match self.comparator.exceeds(used, guarantee) {
            true => guarantee.zip(used, i64::min) + A::of(&share.untouchable),
            false => used,
        };
        share.ideal = Resources::of(&ideal);
        if self.comparator.exceeds(used + A::of(&share.pending), ideal) {
            self.enqueue(queue, with_guarantee);
        }
        ideal
    }

    /// Takes what a queue wants of an offer. One that takes nothing gets no more offers.
    #[inline]
    fn accept(&mut self, queue: QueueId, offer: A, with_guarantee: bool) -> A {
        let (comparator, none) = (&self.comparator, A::default());
        let share = &mut self.shares[queue.index()];
        let (used, ideal) = (A::of(&share.used), A::of(&share.ideal));
        let pending = if self.terms.for_reserved { &share.pending } else { &share.pending_unreserved };
        let below_maximum = (A::of(&share.maximum) - ideal).zip(none, i64::max);
        let mut taken = below_maximum.zip(comparator.min(offer, used + A::of(pending) - ideal), i64::min);
        if share.is_childless && !self.terms.balances {
            let due = comparator.max(used, A::of(&share.guarantee)) - ideal;
            taken = comparator.min(taken, comparator.max(due, none));
        }
        taken = taken.zip(none, i64::max).zip(offer, i64::min);
        share.ideal = Resources::of(&(ideal + taken));
        if comparator.is_positive(taken) {
            self.enqueue(queue, with_guarantee);
        }
        taken
    }

    #[inline]
    fn enqueue(&mut self, queue: QueueId, with_guarantee: bool) {
        let share = &self.shares[queue.index()];
        let met = match with_guarantee {
            true => self.comparator.divide(A::of(&share.ideal), A::of(&share.guarantee)),
            false => i32::MAX as f32,
        };
        self.sums.count(share, 1);
        self.underserved.needy.push(Need { met, priority: share.priority, queue }, neediest_first);
    }

    /// Moves the neediest queue, and those that tie with it, to `tied`.
    #[inline]
    fn take_neediest(&mut self) {
        self.underserved.tied.clear();
        while let Some(need) = self.next_in_need() {
            self.underserved.tied.push(need.queue);
            let Some(&next) = self.underserved.needy.items().first() else { return };
            if neediest_first(&need, &next).is_lt() {
                return self.note_need(next.queue);
            }
        }
    }

    #[inline]
    fn next_in_need(&mut self) -> Option<Need> {
        let need = self.underserved.needy.pop(neediest_first)?;
        self.sums.count(&self.shares[need.queue.index()], -1);
        self.note_need(need.queue);
        Some(need)
    }

    #[inline]
    fn note_need(&mut self, queue: QueueId) {
        let rank = &mut self.shares[queue.index()].need_rank;
        if *rank == 0 {
            self.underserved.found += 1;
            *rank = self.underserved.found;
        }
    }

    /// A sum of floats depends on its order, so it is made afresh, in the rare case that needs it.
    #[inline]
    fn all_capacity(&self) -> f32 {
        if !(0..self.comparator.calculator.counted().min(A::KINDS))
            .any(|kind| self.sums.goes_by_capacity(kind))
        {
            return 0.0;
        }
        self.underserved.needy.items().iter().map(|need| self.shares[need.queue.index()].capacity).sum()
    }

    fn find_excess(&mut self, allowance: A) {
        let comparator = &self.comparator;
        let mut over = A::default();
        for child in self.children {
            let share = &self.shares[child.index()];
            let (used, ideal) = (A::of(&share.used), A::of(&share.ideal));
            if comparator.exceeds(used, ideal) {
                over = over + (used - ideal);
            }
        }
        let part = if comparator.exceeds(over, allowance) { comparator.divide(allowance, over) } else { 1.0 };
        for child in self.children {
            let share = &mut self.shares[child.index()];
            let used = A::of(&share.used);
            let owed = comparator.min(used + A::of(&share.pending), A::of(&share.guarantee));
            let (kept, held) = (comparator.max(owed, A::of(&share.ideal)), used - A::of(&share.killable));
            let excess =
                if comparator.exceeds(held, kept) { (held - kept).times(part.into()) } else { A::default() };
            share.excess = Resources::of(&excess);
        }
    }
}
