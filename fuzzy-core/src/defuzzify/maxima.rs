//! Finds where an aggregate is highest, from its peaks and plateaus in order from left to right.
//!
//! Only running totals are kept, and they start again whenever a higher place turns up. For plateaus
//! of one height on 1..2 and on 4..7, the smallest maximum is 1, the largest is 7, and the mean is
//! (1 × 1.5 + 3 × 5.5) ÷ 4 = 4.5.

use crate::math::Float;
use crate::math::op::tie_margin;

/// Which of the places with the highest degree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Maximum {
    /// The leftmost.
    Smallest,
    /// Their mean: plateaus weigh by their length, and peaks count only if there is no plateau.
    Mean,
    /// The rightmost.
    Largest,
    /// The nearest to 0; of two, the leftmost.
    Innermost,
    /// The farthest from 0; of two, the leftmost.
    Outermost,
}

impl Maximum {
    /// Two places are equally far from 0 unless the nearer is within this share of the other.
    pub const NEARER: f64 = 1.0 - 1e-5;
    /// Two heights of a sum count as equal within this many ε of their size.
    pub const SUM_ROUNDINGS: f64 = 4.0;
}

/// Two heights are equal if they are within either of these margins.
#[derive(Clone, Copy)]
pub(super) struct HeightTolerance<F> {
    /// The share by which the aggregate's own arithmetic can part them.
    pub share: F,
    /// The slack for `tie_margin`, which allows for the rounding of the strengths.
    pub slack: F,
}

/// The highest places so far.
pub(super) struct Maxima<F> {
    tolerance: HeightTolerance<F>,
    /// The place that stands for 0.
    origin: F,
    top: F,
    first: F,
    last: F,
    innermost: F,
    length: F,
    /// The moment of the plateaus and the sum of the peaks are taken about `first`.
    moment: F,
    peaks: F,
    peak_sum: F,
}

impl<F: Float> Maxima<F> {
    pub fn new(tolerance: HeightTolerance<F>, origin: F) -> Self {
        Self::starting(tolerance, origin, F::ZERO, F::NAN)
    }

    fn starting(tolerance: HeightTolerance<F>, origin: F, top: F, at: F) -> Self {
        let zero = F::ZERO;
        Self {
            tolerance,
            origin,
            top,
            first: at,
            last: at,
            innermost: at,
            length: zero,
            moment: zero,
            peaks: F::ONE,
            peak_sum: zero,
        }
    }

    fn is_nearer(&self, place: F, than: F) -> bool {
        (place - self.origin).abs() < (than - self.origin).abs() * F::of(Maximum::NEARER)
    }

    /// Takes a plateau, or a peak if `from == to`.
    pub fn add(&mut self, from: F, to: F, height: F) {
        if height <= F::ZERO {
            return;
        }
        let HeightTolerance { share, slack } = self.tolerance;
        if (self.top - height).abs() > tie_margin(self.top, slack).greatest(share * self.top) {
            if height < self.top {
                return;
            }
            *self = Self::starting(self.tolerance, self.origin, height, from);
        }
        let inner = self.origin.least(to).greatest(from);
        if inner <= self.origin || self.is_nearer(inner, self.innermost) {
            self.innermost = inner;
        }
        let offset = from - self.first;
        if from < to {
            self.length = self.length + (to - from);
            self.moment = self.moment + (to - from) * (offset + F::of(0.5) * (to - from));
        } else if self.last < from {
            self.peaks = self.peaks + F::ONE;
            self.peak_sum = self.peak_sum + offset;
        }
        self.last = to;
    }

    /// The place that `which` asks for, or NaN if the aggregate is empty.
    pub fn get(&self, which: Maximum) -> F {
        match which {
            Maximum::Smallest => self.first,
            Maximum::Largest => self.last,
            Maximum::Innermost => self.innermost,
            Maximum::Outermost if self.is_nearer(self.first, self.last) => self.last,
            Maximum::Outermost => self.first,
            Maximum::Mean if self.length > F::ZERO => self.first + self.moment / self.length,
            Maximum::Mean => self.first + self.peak_sum / self.peaks,
        }
    }
}
