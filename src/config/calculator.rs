//! How amounts of several resources are compared, divided and rounded.

use std::cmp::Ordering;

use super::amounts::Amounts;
use super::resources::{KINDS, Resources};

/// Agrees with Hadoop's `DefaultResourceCalculator` and `DominantResourceCalculator`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Calculator {
    /// Memory alone counts. Whatever it rounds has one vcore.
    Memory,
    /// Each of the first `kinds` resources counts, and amounts compare by their largest share.
    Dominant {
        kinds: usize,
        /// Whether a whole that lacks any one resource has no shares, as in Hadoop 3.1.
        needs_every_resource: bool,
    },
}

impl Calculator {
    /// How many kinds of resource it counts.
    #[inline]
    pub fn counted(self) -> usize {
        match self {
            Self::Memory => 1,
            Self::Dominant { kinds, .. } => kinds,
        }
    }

    fn needs_every_resource(self) -> bool {
        matches!(self, Self::Dominant { needs_every_resource: true, .. })
    }

    /// Itself, as a constant where the type of the amounts allows only one calculator.
    #[inline]
    fn known<A: Amounts>(self) -> Self {
        match A::KINDS {
            1 => Self::Memory,
            2 => Self::Dominant { kinds: 2, needs_every_resource: self.needs_every_resource() },
            _ => self,
        }
    }

    /// The resources of an amount that count.
    #[inline]
    fn counted_of<A: Amounts>(self, amount: &A) -> &[i64] {
        &amount.kinds()[..self.known::<A>().counted()]
    }

    /// Compares by shares of `whole`, largest first.
    #[inline]
    pub fn compare<A: Amounts>(self, whole: &A, left: &A, right: &A) -> Ordering {
        if self.known::<A>() == Self::Memory {
            return left.kinds()[0].cmp(&right.kinds()[0]);
        }
        compare_without_shares(self.counted_of(whole), left.kinds(), right.kinds())
            .unwrap_or_else(|| self.compare_shares(whole, left, right))
    }

    #[inline(never)]
    fn compare_shares<A: Amounts>(self, whole: &A, left: &A, right: &A) -> Ordering {
        let amounts = self.counted_of(whole);
        if amounts.iter().all(|&amount| amount == 0) || (self.needs_every_resource() && amounts.contains(&0))
        {
            let (left, right) = (self.counted_of(left), self.counted_of(right));
            // With nothing to take shares of, an amount is larger only if it is smaller in no resource.
            let is_more_in_any =
                |one: &[i64], other: &[i64]| one.iter().zip(other).any(|(one, other)| one > other);
            return is_more_in_any(left, right).cmp(&is_more_in_any(right, left));
        }
        let kinds = ..amounts.len();
        let (left, right) = (self.shares_largest_first(whole, left), self.shares_largest_first(whole, right));
        left[kinds].partial_cmp(&right[kinds]).unwrap_or(Ordering::Equal)
    }

    #[inline]
    fn shares_largest_first<A: Amounts>(self, whole: &A, part: &A) -> [f64; KINDS] {
        let mut shares = [0.0; KINDS];
        for (kind, (&whole, &part)) in self.counted_of(whole).iter().zip(part.kinds()).enumerate() {
            let mut next = share(whole, part);
            for earlier in &mut shares[..kind] {
                (*earlier, next) = if *earlier < next { (next, *earlier) } else { (*earlier, next) };
            }
            shares[kind] = next;
        }
        shares
    }

    /// Whether an amount is more than nothing, by shares of `whole`.
    #[inline]
    pub fn is_positive<A: Amounts>(self, whole: &A, amount: &A) -> bool {
        // No share has to be worked out for this, unless the whole lacks a resource.
        match self.known::<A>() == Self::Memory || self.counted_of(whole).iter().all(|&amount| amount > 0) {
            true => self.any_positive(amount),
            false => self.compare(whole, amount, &A::default()).is_gt(),
        }
    }

    /// Compares by the largest share of `whole` alone.
    pub fn compare_largest(self, whole: &Resources, left: &Resources, right: &Resources) -> Ordering {
        if self == Self::Memory || left == right || *whole == Resources::NONE {
            return self.compare(whole, left, right);
        }
        largest_share(&whole.0, &left.0).total_cmp(&largest_share(&whole.0, &right.0))
    }

    /// The smaller of two amounts; `left` on a tie.
    #[inline]
    pub fn min<A: Amounts>(self, whole: &A, left: A, right: A) -> A {
        if self.compare(whole, &left, &right).is_le() { left } else { right }
    }

    /// The larger of two amounts; `left` on a tie.
    #[inline]
    pub fn max<A: Amounts>(self, whole: &A, left: A, right: A) -> A {
        if self.compare(whole, &left, &right).is_ge() { left } else { right }
    }

    /// Whether `small` is within `large` in each resource that counts.
    #[inline]
    pub fn fits_in<A: Amounts>(self, small: &A, large: &A) -> bool {
        let fits = |kind: usize| small.kinds()[kind] <= large.kinds()[kind];
        fits(0) && (1..self.known::<A>().counted()).all(fits)
    }

    /// How many containers of `size` fit in `room`, cut towards zero.
    pub fn containers_in(self, room: &Resources, size: &Resources) -> i64 {
        let asked = (0..self.counted()).filter(|&kind| size.0[kind] != 0);
        asked.map(|kind| room.0[kind] / size.0[kind]).min().unwrap_or(i64::from(i32::MAX))
    }

    /// The quotient of the two amounts' largest shares of `whole`.
    #[inline]
    pub fn divide<A: Amounts>(self, whole: &A, above: &A, below: &A) -> f32 {
        if self.known::<A>() == Self::Memory {
            return quotient(above.kinds()[0], below.kinds()[0]);
        }
        let whole = self.counted_of(whole);
        (largest_share(whole, above.kinds()) / largest_share(whole, below.kinds())) as f32
    }

    /// The largest quotient of any resource that counts.
    #[inline]
    pub fn ratio(self, above: &Resources, below: &Resources) -> f32 {
        match self {
            Self::Memory => quotient(above.memory_mb(), below.memory_mb()),
            // A resource of which both have none gives a NaN, which hides the kinds before it.
            Self::Dominant { kinds, needs_every_resource: true } => {
                (0..kinds).fold(0.0, |most, kind| match (above.0[kind], below.0[kind]) {
                    (0, 0) => f32::NAN,
                    (above, below) => most.max(quotient(above, below)),
                })
            }
            Self::Dominant { kinds, .. } => {
                (0..kinds).map(|kind| quotient(above.0[kind], below.0[kind])).fold(0.0, f32::max)
            }
        }
    }

    /// Whether any resource that counts is above zero.
    #[inline]
    pub fn any_positive<A: Amounts>(self, amount: &A) -> bool {
        self.counted_of(amount).iter().any(|&value| value > 0)
    }

    /// Whether any resource that counts is zero or less.
    pub fn any_not_positive(self, amount: &Resources) -> bool {
        self.counted_of(amount).iter().any(|&value| value <= 0)
    }

    /// Divides by a whole number, rounding up.
    #[inline]
    pub fn divide_up<A: Amounts>(self, amount: &A, by: i64) -> A {
        self.build(|kind| divide_up(amount.kinds()[kind], by))
    }

    /// Divides by a float, rounding up. Dividing by zero gives zero.
    #[inline]
    pub fn divide_up_f32<A: Amounts>(self, amount: &A, by: f32) -> A {
        self.build(|kind| if by == 0.0 { 0 } else { ceil((amount.kinds()[kind] as f32 / by).into()) })
    }

    /// The size granted for a request: a multiple of `minimum`, and at most `maximum`.
    pub fn normalize(self, asked: &Resources, minimum: &Resources, maximum: &Resources) -> Resources {
        self.normalize_by(asked, [minimum, minimum], maximum)
    }

    /// The same, where sizes from the minimum on are multiples of another step.
    pub fn normalize_by(
        self,
        asked: &Resources,
        [minimum, step]: [&Resources; 2],
        maximum: &Resources,
    ) -> Resources {
        self.build(|kind| round_up(asked.0[kind].max(minimum.0[kind]), step.0[kind]).min(maximum.0[kind]))
    }

    /// Rounds up to a multiple of `step`.
    #[inline]
    pub fn round_up<A: Amounts>(self, amount: &A, step: &A) -> A {
        self.build(|kind| round_up(amount.kinds()[kind], step.kinds()[kind]))
    }

    /// Rounds towards zero, to a multiple of `step`.
    #[inline]
    pub fn round_down<A: Amounts>(self, amount: &A, step: &A) -> A {
        self.build(|kind| round_down(amount.kinds()[kind], step.kinds()[kind]))
    }

    /// Multiplies, then rounds up to a multiple of `step`.
    #[inline]
    pub fn scale_and_round_up<A: Amounts>(self, amount: &A, by: f64, step: &A) -> A {
        self.build(|kind| {
            let exact = amount.kinds()[kind] as f64 * by;
            let whole = if self.known::<A>() == Self::Memory {
                (exact + 0.5) as i64
            } else {
                ceil((exact as f32).into())
            };
            round_up(whole, step.kinds()[kind])
        })
    }

    /// Multiplies each resource by its own factor, and rounds to whole numbers.
    #[inline]
    pub fn scale_each<A: Amounts>(self, amount: &A, by: impl Fn(usize) -> f32) -> A {
        self.build(|kind| {
            let exact = amount.kinds()[kind] as f64 * f64::from(by(kind));
            if self.known::<A>() == Self::Memory { (exact + 0.5) as i64 } else { ceil(exact) }
        })
    }

    /// Multiplies, then rounds down to a multiple of `step`.
    #[inline]
    pub fn scale_and_round_down<A: Amounts>(self, amount: &A, by: f64, step: &A) -> A {
        self.build(|kind| round_down((amount.kinds()[kind] as f64 * by) as i64, step.kinds()[kind]))
    }

    /// An amount with all kinds, as the calculator's rounding leaves it.
    #[inline]
    pub fn widen<A: Amounts>(self, amount: &A) -> Resources {
        if A::KINDS == KINDS {
            Resources::of(amount)
        } else {
            self.known::<A>().build(|kind| amount.kinds()[kind])
        }
    }

    #[inline]
    fn build<A: Amounts>(self, each: impl Fn(usize) -> i64) -> A {
        match self.known::<A>() {
            Self::Memory => {
                let memory_mb = each(0);
                A::of(&Resources::new(memory_mb, i64::from(memory_mb > 0)))
            }
            Self::Dominant { kinds, .. } => A::from_fn(|kind| if kind < kinds { each(kind) } else { 0 }),
        }
    }
}

#[inline]
pub fn divide_up(amount: i64, by: i64) -> i64 {
    if by == 0 { 0 } else { amount.wrapping_add(by - 1) / by }
}

/// Plain x86-64 has no instruction for this. A float that is cut loses less than one, and exactly.
#[inline]
fn ceil(exact: f64) -> i64 {
    (exact as i64).saturating_add(((exact as i64 as f64) < exact).into())
}

#[inline]
pub fn round_up(amount: i64, step: i64) -> i64 {
    if step == 0 { amount } else { round_down(amount.wrapping_add(step - 1), step) }
}

#[inline]
pub fn round_down(amount: i64, step: i64) -> i64 {
    // The minimum allocation is nearly always a power of two, which spares a division.
    if amount | (step - 1) >= 0 && step & (step - 1) == 0 {
        return amount & -step;
    }
    round_down_by_division(amount, step)
}

#[inline(never)]
fn round_down_by_division(amount: i64, step: i64) -> i64 {
    if step == 0 { amount } else { amount / step * step }
}

#[inline]
fn quotient(above: i64, below: i64) -> f32 {
    if above == 0 && below == 0 { 0.0 } else { above as f32 / below as f32 }
}

#[inline]
fn share(whole: i64, part: i64) -> f64 {
    if whole == 0 { f64::INFINITY } else { part as f64 / whole as f64 }
}

/// The largest share among the resources that `whole` has; never below zero.
#[inline]
fn largest_share(whole: &[i64], part: &[i64]) -> f64 {
    let present = whole.iter().zip(part).filter(|&(&whole, _)| whole != 0);
    present
        .map(|(&whole, &part)| share(whole, part))
        .fold(0.0, |most, share| if share > most { share } else { most })
}

/// An amount that is smaller in no resource is larger by any shares, unless floats lose the difference.
#[inline]
fn compare_without_shares(whole: &[i64], left: &[i64], right: &[i64]) -> Option<Ordering> {
    // Floats tell amounts apart within this distance from zero.
    const EXACT: i64 = 1 << 50;
    let (mut any_less, mut any_more, mut bits) = (false, false, 0);
    for ((&whole, &left), &right) in whole.iter().zip(left).zip(right) {
        any_less |= left < right;
        any_more |= left > right;
        bits |= whole.wrapping_sub(1) | left.wrapping_add(EXACT) | right.wrapping_add(EXACT);
    }
    let is_exact = (0..2 * EXACT).contains(&bits);
    (is_exact && !(any_less && any_more)).then(|| any_more.cmp(&any_less))
}

/// Evaluates an expression with a type name bound to the narrowest [`Amounts`] that a calculator allows.
macro_rules! with_narrowest_amounts {
    ($calculator:expr, $name:ident => $body:expr) => {
        match $calculator {
            $crate::config::Calculator::Memory => {
                type $name = $crate::config::MemoryOnly;
                $body
            }
            $crate::config::Calculator::Dominant { kinds: 2, .. } => {
                type $name = $crate::config::MemoryAndVcores;
                $body
            }
            $crate::config::Calculator::Dominant { .. } => {
                type $name = $crate::config::Resources;
                $body
            }
        }
    };
}
pub(crate) use with_narrowest_amounts;
