//! The layers of an aggregate that fired in one call, by their terms.

use core::cell::Cell;

use super::{PanelLimits, Panels};
use crate::defuzzify::VectorWidth;
use crate::math::Float;
use crate::math::norm::TNorm;

/// Working space for one item of `Panels::terms`. The caller provides it, so nothing allocates.
#[derive(Clone, Copy)]
pub struct FiredTerm {
    /// How many of its layers fired.
    layers: u32,
    pub(super) spline: u32,
    pub(super) implication: TNorm,
    /// The pieces of its spline that the walk has not passed: the first, and the one after the last.
    pub(super) pieces: [u32; 2],
}

impl FiredTerm {
    /// The value to fill the working space with.
    pub const IDLE: Self = Self { layers: 0, spline: 0, implication: TNorm::Min, pieces: [0; 2] };

    /// Takes the strengths of its layers from the front of those that are left.
    #[inline(always)]
    pub(super) fn take<'a, F>(&self, left: &mut &'a [F]) -> &'a [F] {
        let own;
        (own, *left) = left.split_at(left.len().min(self.layers as usize));
        own
    }
}

/// What has to come out right.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    Area,
    Top,
}

pub(super) struct FiredLayers<'a, F> {
    pub panels: &'a Panels<'a, F>,
    pub aim: Aim,
    pub terms: &'a mut [FiredTerm],
    /// Those of each term in turn.
    pub strengths: &'a [F],
    pub strongest: F,
    /// What to add to the number of each spline.
    pub offset: u32,
    pub width: VectorWidth,
}

impl<'a, F: Float> FiredLayers<'a, F> {
    /// Moves the strengths that are above 0 to the front.
    pub fn gather(
        panels: &'a Panels<'a, F>,
        aim: Aim,
        strengths: &'a mut [F],
        space: &'a mut [FiredTerm],
    ) -> Self {
        let cells = Cell::from_mut(&mut *strengths).as_slice_of_cells();
        let (mut left, mut kept, mut terms, mut strongest) = (cells, 0, 0, F::ZERO);
        // Which layers fired is hard to predict, so no branch depends on that.
        for &(spline, implication, layers) in panels.terms {
            let (before, Some((own, rest))) = (kept, left.split_at_checked(layers as usize)) else {
                break;
            };
            for strength in own {
                let (strength, Some(slot)) = (strength.get(), cells.get(kept)) else { break };
                slot.set(strength);
                kept += usize::from(strength > F::ZERO);
                strongest = strength.greatest(strongest);
            }
            left = rest;
            let Some(slot) = space.get_mut(terms) else { break };
            *slot =
                FiredTerm { layers: (kept - before) as u32, spline, implication, pieces: [0; 2] };
            terms += usize::from(kept > before);
        }
        let offset = if strongest < F::of(PanelLimits::STRONG) { panels.limits.to_fine } else { 0 };
        let (terms, width) =
            (space.get_mut(..terms).unwrap_or(&mut []), VectorWidth::of_this_cpu());
        Self {
            panels,
            aim,
            terms,
            strengths: strengths.get(..kept).unwrap_or(&[]),
            strongest,
            offset,
            width,
        }
    }

    /// Makes each term go on from `x`, which may be behind it.
    pub fn seek(&mut self, x: F) {
        let is_start = x <= self.panels.range[0];
        for term in &mut *self.terms {
            let all = self.panels.splines.pieces_of(term.spline + self.offset);
            term.pieces = if is_start { all } else { self.panels.splines.going_on_from(x, all) };
        }
    }
}
