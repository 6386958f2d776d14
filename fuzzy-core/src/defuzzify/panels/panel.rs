//! The heights of an aggregate at the nodes of its panels.

use core::hint::black_box;

use super::Panels;
use super::fired::{Aim, FiredLayers};
use super::pile::{Pile, saturates};
use super::polynomial::{Integrals, LobattoRule, NODES};
use super::spline::degrees_at_nodes;
use crate::defuzzify::AREA_SCALE;
use crate::math::Float;

#[derive(Clone, Copy)]
pub(super) struct MeasuredPanel<F> {
    pub pile: Pile<F, NODES>,
    /// Working space for the degrees of one term.
    degrees: [F; NODES],
    /// Those of the heights, times `AREA_SCALE`.
    pub integrals: Integrals<F>,
    /// The least and the greatest height. They are set only if the aim is the top.
    pub extremes: [F; 2],
    pub from: F,
    pub to: F,
    /// The share of the range that it takes.
    pub share: F,
    /// That share times its mean height, and times `AREA_SCALE`.
    pub area: F,
}

impl<F: Float> MeasuredPanel<F> {
    pub const EMPTY: Self = {
        let (pile, integrals, zero) = (Pile::EMPTY, Integrals::ZERO, F::ZERO);
        Self {
            pile,
            degrees: pile.heights,
            integrals,
            extremes: [zero; 2],
            from: zero,
            to: zero,
            share: zero,
            area: zero,
        }
    };

    /// The place that is a share of the way across.
    #[inline]
    pub fn place(&self, share: F) -> F {
        (self.from + (self.to - self.from) * share).least(self.to)
    }
}

impl<F: Float> FiredLayers<'_, F> {
    /// Measures the panels that start at `from` and have these `ends`, which ascend. No layer may bend
    /// inside one, and no term may have passed `from`.
    #[inline(never)]
    pub fn measure<'a>(
        &mut self,
        from: F,
        ends: &[F],
        space: &'a mut [MeasuredPanel<F>],
    ) -> &'a [MeasuredPanel<F>] {
        let count = ends.len().min(space.len());
        let panels = &mut space[..count];
        self.width.run(
            #[inline(always)]
            || self.fill(from, ends, panels),
        );
        panels
    }

    #[inline(always)]
    fn fill(&mut self, start: F, ends: &[F], panels: &mut [MeasuredPanel<F>]) {
        let Panels { splines, aggregation, range: [low, high], .. } = *self.panels;
        // If LLVM saw the zeros and the symmetry in the rule, it would use them, and not vectorise.
        let rule = LobattoRule::new(F::of(AREA_SCALE));
        let (rule, mut from, mut left) = (black_box(&rule), start, self.strengths);
        for (panel, &to) in panels.iter_mut().zip(ends) {
            (panel.pile, panel.from, panel.to, from) = (Pile::EMPTY, from, to, to);
            // Here and below, LLVM would else vectorise across the panels, with gathers.
            black_box(());
        }
        for term in &mut *self.terms {
            let (strengths, norms) = (term.take(&mut left), (term.implication, aggregation));
            let (mut at, mut first, mut next) = (term.pieces[0] as usize, 0, 0);
            let pieces = splines.pieces.get(..term.pieces[1] as usize).unwrap_or(&[]);
            while let Some(piece @ &[end, .., peak]) = pieces.get(at)
                && next < panels.len()
            {
                term.pieces[0] += u32::from(end <= start);
                let (piece, bow, is_first) = (*piece, splines.bows.get(at), first == next);
                while let Some(panel) = panels.get_mut(next)
                    && panel.from < end
                {
                    panel.degrees = degrees_at_nodes(&piece, bow, rule, [panel.from, panel.to]);
                    next += 1;
                }
                first = if is_first && peak <= F::ZERO { next } else { first };
                at += 1;
            }
            // In a loop of its own, the steps of one panel need not wait for those of the last.
            for panel in panels.get_mut(first..next).unwrap_or(&mut []) {
                panel.pile.add::<F, true>(&panel.degrees, strengths, norms);
            }
        }
        if saturates(aggregation) {
            for panel in &mut *panels {
                panel.pile.saturate(aggregation);
                black_box(());
            }
        }
        let per_unit = F::ONE / (high - low);
        if self.aim == Aim::Top {
            for panel in &mut *panels {
                (panel.extremes, panel.share) =
                    (extremes(&panel.pile.heights), (panel.to - panel.from) * per_unit);
                black_box(());
            }
            if self.panels.limits.tolerance.is_none() {
                return;
            }
        }
        for panel in panels {
            panel.integrals = rule.integrals(&panel.pile.heights);
            black_box(&mut panel.integrals);
            panel.share = (panel.to - panel.from) * per_unit;
            panel.area = panel.share * panel.integrals.mean();
        }
    }
}

impl<F: Float> Panels<'_, F> {
    /// Two places near `x` that are no further apart than this count as one.
    #[inline]
    pub(super) fn grain(&self, x: F) -> F {
        let shortest = F::of(self.limits.shortest.into()) * (self.range[1] - self.range[0]);
        shortest.greatest(F::of(4.0) * F::EPSILON * x.abs())
    }

    #[inline]
    pub(super) fn is_sliver(&self, panel: &MeasuredPanel<F>) -> bool {
        panel.to - panel.from <= self.grain(panel.from)
    }
}

/// The least and the greatest of some numbers. There must be one at least.
#[inline(always)]
pub(super) fn extremes<F: Float, const N: usize>(numbers: &[F; N]) -> [F; 2] {
    let (mut least, mut greatest) = (numbers[0], numbers[0]);
    for &number in &numbers[1..] {
        (least, greatest) = (least.least(number), greatest.greatest(number));
    }
    // Else LLVM puts the two in one register, where each step takes three instructions.
    [black_box(least), greatest]
}
