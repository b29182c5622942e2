//! The arithmetic that nearly every rule needs at hand.

use crate::config::{Amounts, Calculator, Config, Resources};
use crate::platform::{Switch, Switches};

/// The calculator, with the cluster that it takes shares of and the step that it rounds to.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub calculator: Calculator,
    /// What all live nodes offer, in all partitions.
    pub cluster: Resources,
    pub minimum_allocation: Resources,
    pub switches: Switches,
}

impl Rules {
    /// The rules of a cluster without nodes.
    pub fn of(config: &Config) -> Self {
        Self {
            calculator: config.calculator,
            cluster: Resources::NONE,
            minimum_allocation: config.minimum_allocation,
            switches: config.switches,
        }
    }

    #[inline]
    pub fn has(&self, switch: Switch) -> bool {
        self.switches.has(switch)
    }

    #[inline]
    pub fn exceeds(&self, left: &Resources, right: &Resources) -> bool {
        self.calculator.compare(&self.cluster, left, right).is_gt()
    }

    #[inline]
    pub fn is_below(&self, left: &Resources, right: &Resources) -> bool {
        self.calculator.compare(&self.cluster, left, right).is_lt()
    }

    #[inline]
    pub fn min(&self, left: Resources, right: Resources) -> Resources {
        self.calculator.min(&self.cluster, left, right)
    }

    #[inline]
    pub fn max(&self, left: Resources, right: Resources) -> Resources {
        self.calculator.max(&self.cluster, left, right)
    }

    #[inline]
    pub fn fits(&self, small: &Resources, large: &Resources) -> bool {
        self.calculator.fits_in(small, large)
    }

    #[inline]
    pub fn round_down(&self, amount: &Resources) -> Resources {
        self.calculator.round_down(amount, &self.minimum_allocation)
    }

    #[inline]
    pub fn scale_up(&self, amount: &Resources, factor: f32) -> Resources {
        self.calculator.scale_and_round_up(amount, factor.into(), &self.minimum_allocation)
    }
}

/// A calculator with the whole that it takes shares of: the cluster, a partition or a parent's share.
#[derive(Clone, Copy)]
pub struct Comparator<A = Resources> {
    pub calculator: Calculator,
    pub whole: A,
}

impl<A: Amounts> Comparator<A> {
    #[inline]
    pub fn new(calculator: Calculator, whole: &Resources) -> Self {
        Self { calculator, whole: A::of(whole) }
    }

    #[inline]
    pub fn fits(&self, small: A, large: A) -> bool {
        self.calculator.fits_in(&small, &large)
    }

    #[inline]
    pub fn exceeds(&self, left: A, right: A) -> bool {
        self.calculator.compare(&self.whole, &left, &right).is_gt()
    }

    #[inline]
    pub fn is_positive(&self, amount: A) -> bool {
        self.calculator.is_positive(&self.whole, &amount)
    }

    /// Whether any resource that counts is above zero.
    #[inline]
    pub fn any_positive(&self, amount: A) -> bool {
        self.calculator.any_positive(&amount)
    }

    #[inline]
    pub fn divide(&self, above: A, below: A) -> f32 {
        self.calculator.divide(&self.whole, &above, &below)
    }

    /// The smaller amount; `left` on a tie.
    #[inline]
    pub fn min(&self, left: A, right: A) -> A {
        self.calculator.min(&self.whole, left, right)
    }

    /// The larger amount; `left` on a tie.
    #[inline]
    pub fn max(&self, left: A, right: A) -> A {
        self.calculator.max(&self.whole, left, right)
    }
}
