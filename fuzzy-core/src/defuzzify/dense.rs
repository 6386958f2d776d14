//! An aggregate at fixed places, worked out in groups that fit a vector register.
//!
//! Each layer has a table of its degrees at the places, without the groups of zeros at both ends. The
//! heights start at 0, and each layer that fired is implied and merged into them, 16 places at a time.
//! Under min and max, a strength of 0.5 and the degrees 0.2, 0.6, 1 raise three heights to at least
//! 0.2, 0.5, 0.5. Layers that did not fire cost one comparison.
//!
//! The heights are on the stack, so a long table is worked out in windows of `WINDOW` groups. The size
//! of the window changes no result.

use core::hint::black_box;
use core::ops::Deref;

use crate::math::Float;
use crate::math::norm::{SNorm, TNorm};
use crate::system::batch::HAS_VECTORS;
use crate::table::NestedTable;

/// The places in a group: as many as the widest register holds, so every width adds in one order.
pub const GROUP: usize = 16;

/// How many of so many groups to work out at once. Chips with no vectors have little stack too.
pub const fn window(groups: usize) -> usize {
    let most = if HAS_VECTORS { 128 } else { 16 };
    if groups < most { groups } else { most }
}

/// A number for each place of a group.
pub type Group<F> = [F; GROUP];

/// Keeps each group of a table within one cache line, where a register can be that wide.
#[cfg_attr(target_arch = "x86_64", repr(align(64)))]
pub struct Aligned<T>(pub T);

/// A layer that borrows its degrees.
pub type DenseLayer<'a, F> = DenseLayerIn<&'a [Group<F>]>;

/// An output term as a rule concludes it, with its degrees in a [`NestedTable`].
#[derive(Clone, Copy)]
pub struct DenseLayerIn<T> {
    /// How many groups are 0 before `degrees` start. Those after them are 0 too.
    pub skipped: usize,
    /// The degree at each place.
    pub degrees: T,
    /// How the rule's strength shapes it.
    pub implication: TNorm,
}

/// The layers of an aggregate.
#[derive(Clone, Copy)]
pub struct Dense<'a, T> {
    /// One layer for each strength.
    pub layers: &'a [DenseLayerIn<T>],
    /// How the layers combine.
    pub aggregation: SNorm,
    /// Whether equal aggregates must have equal bits, in whichever order two layers come.
    pub keeps_ties: bool,
}

impl<F: Float, T: NestedTable<Group<F>> + Deref<Target = [Group<F>]>> Dense<'_, T> {
    /// The one copy of `fill` for tables whose loops are not inlined. It is too long for
    /// LLVM to inline, and `inline(never)` would export it, which makes every call of it indirect.
    fn fill_by_call(&self, strengths: &[F], first: usize, sums: &mut [Group<F>]) {
        self.fill::<true>(strengths, first, sums);
    }

    /// Adds the layers to some groups of zeros, which start at group `first`. Only `fill_by_call` sets
    /// `IS_CALLED`. One more function around this loop would change the code of compiled systems.
    #[inline(always)]
    pub(super) fn fill<const IS_CALLED: bool>(
        &self,
        strengths: &[F],
        first: usize,
        sums: &mut [Group<F>],
    ) {
        if !T::IS_INLINED && !IS_CALLED {
            return self.fill_by_call(strengths, first, sums);
        }
        // Which layers fired is hard to predict, so they are found with no branch.
        for (layers, strengths) in self.layers.chunks(32).zip(strengths.chunks(32)) {
            let mut fired = 0_u32;
            for (bit, &strength) in strengths.iter().enumerate() {
                fired |= u32::from(strength > F::ZERO) << bit;
            }
            while fired != 0 {
                let next = fired.trailing_zeros() as usize;
                fired &= fired - 1;
                if let (Some(layer), Some(&strength)) = (layers.get(next), strengths.get(next))
                    && let Some(sums) = sums.get_mut(layer.skipped.saturating_sub(first)..)
                    && let Some(degrees) = layer.degrees.get(first.saturating_sub(layer.skipped)..)
                {
                    // Each arm is a loop of its own, with no choice left inside it.
                    match layer.implication {
                        TNorm::Min => self.add(sums, degrees, strength, TNorm::Min),
                        TNorm::Product => self.add(sums, degrees, strength, TNorm::Product),
                        other => self.add(sums, degrees, strength, other),
                    }
                }
            }
        }
    }

    /// Calls `visit` with the number and the heights of each of `count` groups.
    #[inline(always)]
    pub(super) fn visit<const WINDOW: usize>(
        &self,
        strengths: &[F],
        count: usize,
        mut visit: impl FnMut(usize, Group<F>),
    ) {
        for window in 0..count.div_ceil(WINDOW) {
            let (first, mut heights) = (window * WINDOW, Aligned([[F::ZERO; GROUP]; WINDOW]));
            self.fill::<false>(strengths, first, &mut heights.0);
            for (group, &heights) in (first..count).zip(&heights.0) {
                visit(group, heights);
            }
        }
    }

    #[inline(always)]
    fn add(&self, sums: &mut [Group<F>], degrees: &[Group<F>], strength: F, implication: TNorm) {
        for (sums, &degrees) in sums.iter_mut().zip(degrees) {
            let mut own = *sums;
            for place in 0..GROUP {
                let implied = implication.apply(strength, degrees[place]);
                own[place] = self.merged(own[place], implied);
            }
            // Else LLVM vectorises across groups, with gathers, and not within them. It would also
            // store a maximum through a mask, which is slow on AMD's CPUs.
            black_box(());
            *sums = own;
        }
    }

    #[inline(always)]
    fn merged(&self, sum: F, implied: F) -> F {
        match self.aggregation {
            // This takes half the work of `apply`, which sorts its operands to keep ties.
            SNorm::ProbabilisticSum if !self.keeps_ties => {
                sum + implied.least(F::ONE) * (F::ONE - sum)
            }
            other => other.apply(sum, implied),
        }
    }
}

#[inline(always)]
pub(super) fn plus<F: Float>(mut a: Group<F>, b: Group<F>) -> Group<F> {
    for place in 0..GROUP {
        a[place] = a[place] + b[place];
    }
    a
}

#[inline(always)]
pub(super) fn times<F: Float>(mut a: Group<F>, b: Group<F>) -> Group<F> {
    for place in 0..GROUP {
        a[place] = a[place] * b[place];
    }
    a
}

/// The sum of a group, in one order on every target.
#[inline(always)]
pub(super) fn total<F: Float>(group: Group<F>) -> F {
    // If LLVM saw this order of sums, it would vectorise the caller's loop to suit it, and badly.
    let group = black_box(group);
    let column = |at: usize| (group[at] + group[at + 4]) + (group[at + 8] + group[at + 12]);
    (column(0) + column(2)) + (column(1) + column(3))
}
