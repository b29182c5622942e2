//! The arithmetic of the rules that run most often, over all resources or, much faster, over memory alone.

use std::cmp::Ordering;
use std::ops::{Add, Sub};

use super::{PartitionId, Scheduler};
use crate::config::{Calculator, KINDS, Resources, calculator};

/// What a rule is worked out in. `i64` is megabytes, and only stands in for the memory calculator.
pub trait Amount: Copy + Default + Add<Output = Self> + Sub<Output = Self> {
    /// The calculator in force, as a constant where the type leaves no choice.
    fn calculator(in_force: Calculator) -> Calculator;
    fn of(resources: &Resources) -> Self;
    fn store(self, place: &mut Resources);
    /// A size or a sum of sizes. The memory calculator grants no custom resource, and saying so spares their sums.
    fn size(size: &Resources) -> Resources;
    fn kinds(&self) -> &[i64];
    fn pairwise(self, other: Self, each: fn(i64, i64) -> i64) -> Self;
    fn times(self, factor: f64) -> Self;
    fn compare(scale: &Scale<Self>, left: &Self, right: &Self) -> Ordering;
    fn divide(scale: &Scale<Self>, above: &Self, below: &Self) -> f32;
    /// Each kind times its own weight, rounded as the calculator rounds.
    fn portion(self, calculator: Calculator, weight: impl Fn(usize) -> f32) -> Self;
    /// As the calculator's rounding leaves it.
    fn widen(self) -> Resources;
    fn fits_in(self, calculator: Calculator, large: Self) -> bool;
    fn round_down(self, calculator: Calculator, step: Self) -> Self;
    fn round_up(self, calculator: Calculator, step: Self) -> Self;
    fn times_rounded_up(self, calculator: Calculator, factor: f32, step: Self) -> Self;
    fn divide_up(self, calculator: Calculator, by: i64) -> Self;
    fn divide_up_f32(self, calculator: Calculator, by: f32) -> Self;
}

impl Amount for i64 {
    #[inline]
    fn calculator(_: Calculator) -> Calculator {
        Calculator::Memory
    }

    #[inline]
    fn of(resources: &Resources) -> Self {
        resources.memory_mb()
    }

    #[inline]
    fn store(self, place: &mut Resources) {
        place.0[0] = self;
    }

    #[inline(always)]
    fn size(size: &Resources) -> Resources {
        debug_assert_eq!(size.0[2..], [0; KINDS - 2]);
        Resources::new(size.memory_mb(), size.vcores())
    }

    #[inline]
    fn kinds(&self) -> &[i64] {
        std::slice::from_ref(self)
    }

    #[inline]
    fn pairwise(self, other: Self, each: fn(i64, i64) -> i64) -> Self {
        each(self, other)
    }

    #[inline]
    fn times(self, factor: f64) -> Self {
        (self as f64 * factor) as i64
    }

    #[inline]
    fn compare(_: &Scale<Self>, left: &Self, right: &Self) -> Ordering {
        left.cmp(right)
    }

    #[inline]
    fn divide(_: &Scale<Self>, above: &Self, below: &Self) -> f32 {
        if *above == 0 && *below == 0 { 0.0 } else { *above as f32 / *below as f32 }
    }

    #[inline]
    fn portion(self, _: Calculator, weight: impl Fn(usize) -> f32) -> Self {
        (self as f64 * f64::from(weight(0)) + 0.5) as i64
    }

    #[inline]
    fn widen(self) -> Resources {
        Resources::new(self, (self > 0).into())
    }

    #[inline]
    fn fits_in(self, _: Calculator, large: Self) -> bool {
        self <= large
    }

    #[inline]
    fn round_down(self, _: Calculator, step: Self) -> Self {
        calculator::round_down(self, step)
    }

    #[inline]
    fn round_up(self, _: Calculator, step: Self) -> Self {
        calculator::round_up(self, step)
    }

    #[inline]
    fn times_rounded_up(self, calculator: Calculator, factor: f32, step: Self) -> Self {
        self.portion(calculator, |_| factor).round_up(calculator, step)
    }

    #[inline]
    fn divide_up(self, _: Calculator, by: i64) -> Self {
        calculator::divide_up(self, by)
    }

    #[inline]
    fn divide_up_f32(self, _: Calculator, by: f32) -> Self {
        calculator::divide_up_f32(self, by)
    }
}

impl Amount for Resources {
    fn calculator(in_force: Calculator) -> Calculator {
        in_force
    }

    fn of(resources: &Resources) -> Self {
        *resources
    }

    fn store(self, place: &mut Resources) {
        *place = self;
    }

    fn size(size: &Resources) -> Resources {
        *size
    }

    fn kinds(&self) -> &[i64] {
        &self.0
    }

    #[inline]
    fn pairwise(self, other: Self, each: fn(i64, i64) -> i64) -> Self {
        self.zip(other, each)
    }

    fn times(self, factor: f64) -> Self {
        self.scale(factor)
    }

    #[inline]
    fn compare(scale: &Scale<Self>, left: &Self, right: &Self) -> Ordering {
        scale.calculator.compare(&scale.whole, left, right)
    }

    fn divide(scale: &Scale<Self>, above: &Self, below: &Self) -> f32 {
        scale.calculator.divide(&scale.whole, above, below)
    }

    fn portion(self, calculator: Calculator, weight: impl Fn(usize) -> f32) -> Self {
        let mut weights = [0.0; KINDS];
        for (kind, place) in weights.iter_mut().enumerate().take(calculator.counted()) {
            *place = f64::from(weight(kind));
        }
        calculator.scale_each_and_round_up(&self, &weights, &Resources([1; KINDS]))
    }

    fn widen(self) -> Resources {
        self
    }

    #[inline]
    fn fits_in(self, calculator: Calculator, large: Self) -> bool {
        calculator.fits_in(&self, &large)
    }

    fn round_down(self, calculator: Calculator, step: Self) -> Self {
        calculator.round_down(&self, &step)
    }

    fn round_up(self, calculator: Calculator, step: Self) -> Self {
        calculator.round_up(&self, &step)
    }

    fn times_rounded_up(self, calculator: Calculator, factor: f32, step: Self) -> Self {
        calculator.scale_and_round_up(&self, factor.into(), &step)
    }

    fn divide_up(self, calculator: Calculator, by: i64) -> Self {
        calculator.divide_up(&self, by)
    }

    fn divide_up_f32(self, calculator: Calculator, by: f32) -> Self {
        calculator.divide_up_f32(&self, by)
    }
}

/// A calculator with the whole that it takes shares of.
#[derive(Clone, Copy)]
pub struct Scale<A = Resources> {
    pub calculator: Calculator,
    pub whole: A,
}

impl<A: Amount> Scale<A> {
    #[inline]
    pub fn new(calculator: Calculator, whole: &Resources) -> Self {
        Self { calculator, whole: A::of(whole) }
    }

    #[inline(always)]
    pub fn calculator(&self) -> Calculator {
        A::calculator(self.calculator)
    }

    #[inline]
    pub fn fits(&self, small: A, large: A) -> bool {
        small.fits_in(self.calculator, large)
    }

    #[inline]
    pub fn exceeds(&self, left: A, right: A) -> bool {
        A::compare(self, &left, &right).is_gt()
    }

    #[inline]
    pub fn is_positive(&self, amount: A) -> bool {
        self.exceeds(amount, A::default())
    }

    /// Whether any resource that counts is above zero.
    #[inline]
    pub fn any_positive(&self, amount: A) -> bool {
        amount.kinds().iter().take(self.calculator().counted()).any(|&value| value > 0)
    }

    /// The smaller amount; `left` on a tie.
    #[inline]
    pub fn min(&self, left: A, right: A) -> A {
        if self.exceeds(left, right) { right } else { left }
    }

    /// The larger amount; `left` on a tie.
    #[inline]
    pub fn max(&self, left: A, right: A) -> A {
        if self.exceeds(right, left) { right } else { left }
    }
}

impl Scale {
    pub fn of_cluster(scheduler: &Scheduler) -> Self {
        Self { calculator: scheduler.config().calculator, whole: scheduler.rules().cluster }
    }

    pub fn of_partition(scheduler: &Scheduler, partition: PartitionId) -> Self {
        Self { calculator: scheduler.config().calculator, whole: scheduler.partition_size(partition) }
    }
}
