//! The arithmetic that nearly every rule needs at hand.

use super::amount::Amount;
use crate::config::{Calculator, Config, Resources};
use crate::scenario::AmLimit;

/// The calculator, with the cluster that it takes shares of and the step that it rounds to.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub calculator: Calculator,
    /// What all live nodes offer, in all partitions.
    pub cluster: Resources,
    pub minimum_allocation: Resources,
    /// `reservations-continue-look-all-nodes`.
    pub continue_looking: bool,
    pub am_limit: AmLimit,
}

impl Rules {
    /// The rules of a cluster without nodes.
    pub fn of(config: &Config) -> Self {
        Self {
            calculator: config.calculator,
            cluster: Resources::NONE,
            minimum_allocation: config.minimum_allocation,
            continue_looking: config.continue_looking,
            am_limit: AmLimit::Resources,
        }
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

    /// As [`Self::fits`], for a rule that is worked out in `A`.
    #[inline(always)]
    pub(super) fn fits_as<A: Amount>(&self, small: &Resources, large: &Resources) -> bool {
        A::calculator(self.calculator).fits_in(small, large)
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
