//! What is learnt from a node that nobody takes, so that others like it need not be offered.

use super::Node;
use super::amount::Amount;
use super::walk::Walk;
use crate::config::{Calculator, KINDS, Resources};

/// The least that a node must have free to be granted from, and in all to be reserved. They may be too low,
/// which costs only a walk.
#[derive(Clone, Copy, Debug)]
pub(super) struct Floors<A = Resources> {
    pub free: A,
    pub size: A,
}

impl<A: Amount> Floors<A> {
    /// No node would be taken.
    #[inline(always)]
    pub fn out_of_reach() -> Self {
        let most = A::of(&Resources([i64::MAX; KINDS]));
        Self { free: most, size: most }
    }

    /// Any node may be taken.
    #[inline(always)]
    pub fn none() -> Self {
        Self { free: A::default(), size: A::default() }
    }

    #[inline(always)]
    pub fn of(stored: &Floors) -> Self {
        Self { free: A::of(&stored.free), size: A::of(&stored.size) }
    }

    #[inline(always)]
    pub fn store(self, place: &mut Floors) {
        self.free.store(&mut place.free);
        self.size.store(&mut place.size);
    }

    #[inline(always)]
    pub fn lower_to(&mut self, other: Self) {
        self.free = self.free.pairwise(other.free, i64::min);
        self.size = self.size.pairwise(other.size, i64::min);
    }
}

impl Default for Floors {
    fn default() -> Self {
        Self::none()
    }
}

impl Floors {
    #[inline(always)]
    pub fn are_out_of_reach(&self) -> bool {
        self.free.memory_mb() == i64::MAX && self.size.memory_mb() == i64::MAX
    }

    #[inline(always)]
    pub fn rule_out(&self, node: &Node, calculator: Calculator) -> bool {
        !calculator.fits_in(&self.size, &node.size)
            && !calculator.fits_in(&self.free, &node.free)
            && !node.has_killable
    }
}

/// The last time that all of a leaf's apps let an unlabelled node go by, and left no trace in doing so.
///
/// They read only their leaf's own state, the node and the headroom; and all headrooms that hold the largest
/// of their containers are alike to them. So until the leaf changes they would do the same with any node below
/// the floors, whatever happens in other queues.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(super) struct Lull {
    holds: bool,
    floors: Floors,
    largest: Resources,
}

impl Lull {
    #[inline(always)]
    pub fn begin<A: Amount>(&mut self, walk: &Walk<A>) {
        self.holds = true;
        walk.floors.store(&mut self.floors);
        walk.largest.store(&mut self.largest);
    }

    /// Called when the leaf's use, user limits, asks or active apps change, or an ask may reserve more.
    #[inline(always)]
    pub fn end(&mut self) {
        self.holds = false;
    }

    /// The leaf's floors, if its apps would let the walk's node go by.
    #[inline(always)]
    pub fn floors<A: Amount>(&self, headroom: A, walk: &Walk<A>) -> Option<Floors<A>> {
        let (floors, cluster) = (Floors::of(&self.floors), &walk.cluster);
        let holds = self.holds
            && cluster.fits(A::of(&self.largest), headroom)
            && !cluster.fits(floors.free, walk.offered.free)
            && !cluster.fits(floors.size, walk.offered.size);
        holds.then_some(floors)
    }
}
