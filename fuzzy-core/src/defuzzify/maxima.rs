//! Finds where an aggregate is highest, from left to right.

use crate::math::Float;

/// Which of the places with the highest degree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Maximum {
    /// The leftmost.
    Smallest,
    /// Their mean: plateaus weigh by their length, and peaks count only if there is no plateau.
    Mean,
    /// The rightmost.
    Largest,
}

pub(super) struct Maxima<F> {
    /// Heights that differ by less than this share are equal.
    slack: F,
    top: F,
    first: F,
    last: F,
    length: F,
    /// The moment of the plateaus and the sum of the peaks are taken about `first`.
    moment: F,
    peaks: F,
    peak_sum: F,
}

impl<F: Float> Maxima<F> {
    pub fn new(slack: F) -> Self {
        Self::starting(slack, F::ZERO, F::NAN)
    }

    fn starting(slack: F, top: F, at: F) -> Self {
        let zero = F::ZERO;
        Self {
            slack,
            top,
            first: at,
            last: at,
            length: zero,
            moment: zero,
            peaks: F::ONE,
            peak_sum: zero,
        }
    }

    pub fn is_level(&self, a: F, b: F) -> bool {
        (a - b).abs() <= self.slack * a
    }

    /// Takes a plateau, or a peak if `from == to`.
    pub fn add(&mut self, from: F, to: F, height: F) {
        if height <= F::ZERO {
            return;
        }
        if !self.is_level(self.top, height) {
            if height < self.top {
                return;
            }
            *self = Self::starting(self.slack, height, from);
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

    /// NaN if the aggregate is empty.
    pub fn get(&self, which: Maximum) -> F {
        match which {
            Maximum::Smallest => self.first,
            Maximum::Largest => self.last,
            Maximum::Mean if self.length > F::ZERO => self.first + self.moment / self.length,
            Maximum::Mean => self.first + self.peak_sum / self.peaks,
        }
    }
}
