//! Kahan's compensated sum, for the areas of aggregates that have many parts.

use crate::math::Float;

#[derive(Clone, Copy)]
pub(super) struct KahanSum<F> {
    pub sum: F,
    excess: F,
}

impl<F: Float> KahanSum<F> {
    pub const ZERO: Self = Self { sum: F::ZERO, excess: F::ZERO };

    #[inline]
    pub fn add(&mut self, value: F) {
        let value = value - self.excess;
        let sum = self.sum + value;
        *self = Self { sum, excess: (sum - self.sum) - value };
    }
}
