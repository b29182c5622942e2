//! How amounts of several resources are compared, divided and rounded.

use std::array::from_fn;
use std::cmp::Ordering;

use super::{KINDS, Resources};

/// Agrees with Hadoop's `DefaultResourceCalculator` and `DominantResourceCalculator`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Calculator {
    /// Memory alone counts. Whatever it rounds has one vcore.
    Memory,
    /// Each of the first `kinds` resources counts, and amounts compare by their largest share.
    Dominant { kinds: usize },
}

impl Calculator {
    /// How many kinds of resource it counts.
    #[inline]
    pub fn counted(self) -> usize {
        match self {
            Self::Memory => 1,
            Self::Dominant { kinds } => kinds,
        }
    }

    /// Compares by shares of `whole`, largest first.
    #[inline]
    pub fn compare(self, whole: &Resources, left: &Resources, right: &Resources) -> Ordering {
        match self {
            Self::Memory => left.memory_mb().cmp(&right.memory_mb()),
            Self::Dominant { kinds } => compare_shares(kinds, whole, left, right),
        }
    }

    /// Compares by the largest share of `whole` alone.
    pub fn compare_largest(self, whole: &Resources, left: &Resources, right: &Resources) -> Ordering {
        if self == Self::Memory || left == right || *whole == Resources::NONE {
            return self.compare(whole, left, right);
        }
        largest_share(whole, left).total_cmp(&largest_share(whole, right))
    }

    /// The smaller of two amounts; `left` on a tie.
    #[inline]
    pub fn min(self, whole: &Resources, left: Resources, right: Resources) -> Resources {
        if self.compare(whole, &left, &right).is_le() { left } else { right }
    }

    /// The larger of two amounts; `left` on a tie.
    #[inline]
    pub fn max(self, whole: &Resources, left: Resources, right: Resources) -> Resources {
        if self.compare(whole, &left, &right).is_ge() { left } else { right }
    }

    /// Whether `small` is within `large` in each resource that counts.
    #[inline]
    pub fn fits_in(self, small: &Resources, large: &Resources) -> bool {
        match self {
            Self::Memory => small.memory_mb() <= large.memory_mb(),
            Self::Dominant { .. } => small.each_fits_in(large),
        }
    }

    /// How many containers of `size` fit in `room`, cut towards zero.
    pub fn containers_in(self, room: &Resources, size: &Resources) -> i64 {
        let asked = (0..self.counted()).filter(|&kind| size.0[kind] != 0);
        asked.map(|kind| room.0[kind] / size.0[kind]).min().unwrap_or(i64::from(i32::MAX))
    }

    /// The quotient of the two amounts' largest shares of `whole`.
    #[inline]
    pub fn divide(self, whole: &Resources, above: &Resources, below: &Resources) -> f32 {
        match self {
            Self::Memory => quotient(above.memory_mb(), below.memory_mb()),
            Self::Dominant { .. } => (largest_share(whole, above) / largest_share(whole, below)) as f32,
        }
    }

    /// The largest quotient of any resource that counts.
    #[inline]
    pub fn ratio(self, above: &Resources, below: &Resources) -> f32 {
        match self {
            Self::Memory => quotient(above.memory_mb(), below.memory_mb()),
            Self::Dominant { kinds } => {
                (0..kinds).map(|k| quotient(above.0[k], below.0[k])).fold(0.0, f32::max)
            }
        }
    }

    /// Whether any resource that counts is zero.
    pub fn any_zero(self, amount: &Resources) -> bool {
        amount.0[..self.counted()].contains(&0)
    }

    /// Whether every resource that counts is zero.
    pub fn all_zero(self, amount: &Resources) -> bool {
        amount.0[..self.counted()].iter().all(|&value| value == 0)
    }

    /// Whether any resource that counts is above zero.
    #[inline]
    pub fn any_positive(self, amount: &Resources) -> bool {
        amount.0[..self.counted()].iter().any(|&value| value > 0)
    }

    /// Whether any resource that counts is zero or less.
    pub fn any_not_positive(self, amount: &Resources) -> bool {
        amount.0[..self.counted()].iter().any(|&value| value <= 0)
    }

    /// Divides by a whole number, rounding up.
    pub fn divide_up(self, amount: &Resources, by: i64) -> Resources {
        self.build(|kind| divide_up(amount.0[kind], by))
    }

    /// Divides by a float, rounding up. Dividing by zero gives zero.
    #[inline]
    pub fn divide_up_f32(self, amount: &Resources, by: f32) -> Resources {
        self.build(|kind| divide_up_f32(amount.0[kind], by))
    }

    /// The size granted for a request: a multiple of `minimum`, and at most `maximum`.
    pub fn normalize(self, asked: &Resources, minimum: &Resources, maximum: &Resources) -> Resources {
        self.build(|k| round_up(asked.0[k].max(minimum.0[k]), minimum.0[k]).min(maximum.0[k]))
    }

    /// Rounds up to a multiple of `step`.
    #[inline]
    pub fn round_up(self, amount: &Resources, step: &Resources) -> Resources {
        self.build(|kind| round_up(amount.0[kind], step.0[kind]))
    }

    /// Rounds towards zero, to a multiple of `step`.
    #[inline]
    pub fn round_down(self, amount: &Resources, step: &Resources) -> Resources {
        self.build(|kind| round_down(amount.0[kind], step.0[kind]))
    }

    /// Multiplies, then rounds up to a multiple of `step`.
    #[inline]
    pub fn scale_and_round_up(self, amount: &Resources, by: f64, step: &Resources) -> Resources {
        self.build(|kind| {
            let exact = amount.0[kind] as f64 * by;
            let whole =
                if self == Self::Memory { (exact + 0.5) as i64 } else { (exact as f32).ceil() as i64 };
            round_up(whole, step.0[kind])
        })
    }

    /// Multiplies each resource by its own factor, then rounds up. A step of zero gives zero.
    pub fn scale_each_and_round_up(
        self,
        amount: &Resources,
        by: &[f64; KINDS],
        step: &Resources,
    ) -> Resources {
        self.build(|kind| {
            let exact = amount.0[kind] as f64 * by[kind];
            let whole = if self == Self::Memory { exact + 0.5 } else { exact.ceil() } as i64;
            divide_up(whole, step.0[kind]) * step.0[kind]
        })
    }

    /// Multiplies, then rounds down to a multiple of `step`.
    #[inline]
    pub fn scale_and_round_down(self, amount: &Resources, by: f64, step: &Resources) -> Resources {
        self.build(|kind| round_down((amount.0[kind] as f64 * by) as i64, step.0[kind]))
    }

    #[inline]
    fn build(self, each: impl Fn(usize) -> i64) -> Resources {
        match self {
            Self::Memory => {
                let memory_mb = each(0);
                Resources::new(memory_mb, i64::from(memory_mb > 0))
            }
            Self::Dominant { kinds } => Resources(from_fn(|kind| if kind < kinds { each(kind) } else { 0 })),
        }
    }
}

#[inline]
pub fn divide_up(amount: i64, by: i64) -> i64 {
    if by == 0 { 0 } else { amount.wrapping_add(by - 1) / by }
}

#[inline]
pub fn divide_up_f32(amount: i64, by: f32) -> i64 {
    // Plain x86-64 has no instruction for `ceil`. A float that is cut loses less than one, and exactly.
    let exact = if by == 0.0 { 0.0 } else { amount as f32 / by };
    (exact as i64).saturating_add(((exact as i64 as f32) < exact).into())
}

#[inline(always)]
pub fn round_up(amount: i64, step: i64) -> i64 {
    if step == 0 { amount } else { round_down(amount.wrapping_add(step - 1), step) }
}

#[inline(always)]
pub fn round_down(amount: i64, step: i64) -> i64 {
    // The minimum allocation is nearly always a power of two, which spares a division.
    if amount | (step - 1) >= 0 && step & (step - 1) == 0 {
        return amount & -step;
    }
    if step == 0 { amount } else { amount / step * step }
}

#[inline]
fn quotient(above: i64, below: i64) -> f32 {
    if above == 0 && below == 0 { 0.0 } else { above as f32 / below as f32 }
}

fn share(whole: i64, part: i64) -> f64 {
    if whole == 0 { f64::INFINITY } else { part as f64 / whole as f64 }
}

/// The largest share among the resources that `whole` has; never below zero.
fn largest_share(whole: &Resources, part: &Resources) -> f64 {
    let present = (0..KINDS).filter(|&kind| whole.0[kind] != 0);
    present.map(|kind| share(whole.0[kind], part.0[kind])).fold(0.0, f64::max)
}

/// An amount that is smaller in no resource is larger by any shares, unless floats lose the difference.
#[inline]
fn compare_without_shares(
    kinds: usize,
    whole: &Resources,
    left: &Resources,
    right: &Resources,
) -> Option<Ordering> {
    const EXACT: u64 = 1 << 50;
    let (mut any_less, mut any_more, mut is_exact) = (false, false, true);
    for ((&whole, &left), &right) in whole.0.iter().zip(&left.0).zip(&right.0).take(kinds) {
        any_less |= left < right;
        any_more |= left > right;
        is_exact &= (whole > 0) & (left.unsigned_abs() | right.unsigned_abs() < EXACT);
    }
    (is_exact && !(any_less && any_more)).then(|| any_more.cmp(&any_less))
}

fn compare_shares(kinds: usize, whole: &Resources, left: &Resources, right: &Resources) -> Ordering {
    if let Some(order) = compare_without_shares(kinds, whole, left, right) {
        return order;
    }
    if *whole == Resources::NONE {
        // With nothing to take shares of, an amount is larger only if it is smaller in no resource.
        return (!left.each_fits_in(right)).cmp(&!right.each_fits_in(left));
    }
    let largest_first = |part: &Resources| {
        let mut shares = [0.0; KINDS];
        for kind in 0..kinds {
            shares[kind] = share(whole.0[kind], part.0[kind]);
            let mut place = kind;
            while place > 0 && shares[place - 1] < shares[place] {
                shares.swap(place - 1, place);
                place -= 1;
            }
        }
        shares
    };
    largest_first(left).partial_cmp(&largest_first(right)).unwrap_or(Ordering::Equal)
}
