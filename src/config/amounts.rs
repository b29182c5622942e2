//! Amounts of only the resources that a calculator counts.
//!
//! The rules that run most often are generic over [`Amounts`], since working in one or two numbers is several
//! times faster than working in all that `Resources` holds.

use std::ops::{Add, Sub};

/// An amount of each of the first [`Self::KINDS`] resources, of which memory is the first.
pub trait Amounts: Copy + Default + PartialEq + Add<Output = Self> + Sub<Output = Self> {
    const KINDS: usize;

    fn from_fn(each: impl Fn(usize) -> i64) -> Self;

    fn kinds(&self) -> &[i64];

    /// The kinds that both types have, and none of the others.
    #[inline]
    fn of<Other: Amounts>(other: &Other) -> Self {
        Self::from_fn(|kind| other.kinds().get(kind).copied().unwrap_or(0))
    }

    #[inline]
    fn zip(self, other: Self, each: impl Fn(i64, i64) -> i64) -> Self {
        Self::from_fn(|kind| each(self.kinds()[kind], other.kinds()[kind]))
    }

    /// Each kind times `factor`, cut towards zero. Agrees with Hadoop's `Resources.multiply`.
    #[inline]
    fn times(self, factor: f64) -> Self {
        Self::from_fn(|kind| (self.kinds()[kind] as f64 * factor) as i64)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FirstKinds<const N: usize>([i64; N]);

/// All that the memory calculator counts.
pub type MemoryOnly = FirstKinds<1>;
/// All that the dominant calculator counts in a cluster without custom resources.
pub type MemoryAndVcores = FirstKinds<2>;

impl<const N: usize> Amounts for FirstKinds<N> {
    const KINDS: usize = N;

    #[inline]
    fn from_fn(each: impl Fn(usize) -> i64) -> Self {
        Self(std::array::from_fn(each))
    }

    #[inline]
    fn kinds(&self) -> &[i64] {
        &self.0
    }
}

impl<const N: usize> Default for FirstKinds<N> {
    #[inline]
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> Add for FirstKinds<N> {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, i64::wrapping_add)
    }
}

impl<const N: usize> Sub for FirstKinds<N> {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, i64::wrapping_sub)
    }
}
