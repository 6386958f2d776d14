//! Shows the panels of an aggregate to a visitor, from left to right.

use super::cells::CLEARLY_LOWER;
use super::cuts::{Cuts, KEPT};
use super::fired::{Aim, FiredLayers};
use super::panel::MeasuredPanel;
use super::pile::saturates;
use super::split::{MOST_PARTS, doubt_of_load, ends_flat, ends_of_parts};
use crate::defuzzify::AREA_SCALE;
use crate::math::Float;
use crate::math::norm::SNorm;

/// One panel between cuts is split at most this often, and four times more for each layer that fired.
/// That is plenty for its corners and jumps, and ends the work where rounding makes it rough all over.
const MOST_SPLITS: usize = 48;
/// A split is no deeper than this, which bounds the stack.
const MOST_DEPTH: usize = 24;

/// It is shown a few neighbouring panels at a time.
pub type PanelVisitor<'a, F> = dyn FnMut(&[MeasuredPanel<F>]) + 'a;

struct PanelWalk<'a, 'b, F> {
    fired: &'a mut FiredLayers<'b, F>,
    visit: &'a mut PanelVisitor<'a, F>,
    tolerance: F,
    /// The aggregate's area or height is at least this. It is multiplied by `AREA_SCALE`.
    least: F,
    splits_left: usize,
}

impl<F: Float> FiredLayers<'_, F> {
    /// Visits the panels of `from..to`. Those that are empty are among them.
    ///
    /// It measures as many together as there is `space` for. The aggregate's height, or its mean
    /// height if the aim is its area, must be `least` or more.
    pub fn walk(
        &mut self,
        least: F,
        [mut from, to]: [F; 2],
        space: &mut [MeasuredPanel<F>],
        visit: &mut PanelVisitor<F>,
    ) {
        // An area barely changes if a cut is a little off, but a plateau would not be level.
        let last_step = if self.aim == Aim::Area { F::of(0.03) } else { F::of(2e-3) };
        let (tolerance, mut cuts, mut passed) =
            (self.panels.limits.tolerance, Cuts::EMPTY, F::ZERO);
        self.seek(from);
        let mut limit = to;
        while from < to && !self.terms.is_empty() {
            let ends = cuts.of(self, [from, limit], last_step);
            limit = next_limit([from, limit], ends, to);
            for ends in ends.chunks(space.len().max(1)) {
                let panels = self.measure(from, ends, space);
                from = ends.last().map_or(to, |&end| end);
                let Some(tolerance) = tolerance else {
                    visit(panels);
                    continue;
                };
                for panel in panels {
                    passed = match self.aim {
                        Aim::Area => passed + panel.area,
                        Aim::Top => {
                            passed.greatest(panel.extremes[1] * F::of(AREA_SCALE * CLEARLY_LOWER))
                        }
                    };
                }
                let (tolerance, least) =
                    (F::of(tolerance.into()), passed.greatest(least * F::of(AREA_SCALE)));
                PanelWalk { fired: self, visit, tolerance, least, splits_left: 0 }
                    .settle(panels, 0);
            }
        }
    }
}

impl<F: Float> PanelWalk<'_, '_, F> {
    /// Visits some panels, and in place of each that is too rough, its parts.
    fn settle(&mut self, panels: &[MeasuredPanel<F>], depth: usize) {
        let (is_saturated, mut visited) = (saturates(self.fired.panels.aggregation), 0);
        for (index, panel) in panels.iter().enumerate() {
            let stray = if is_saturated { doubt_of_load(&panel.pile.loads) } else { None };
            if !self.is_rough(panel, stray) {
                continue;
            }
            if depth == 0 {
                self.splits_left = MOST_SPLITS + 4 * self.fired.strengths.len();
            }
            if depth < MOST_DEPTH && self.splits_left > 0 && !self.fired.panels.is_sliver(panel) {
                (self.visit)(panels.get(visited..index).unwrap_or(&[]));
                visited = index + 1;
                self.split(panel, stray, depth + 1);
            }
        }
        (self.visit)(panels.get(visited..).unwrap_or(&[]));
    }

    /// `stray` is from `doubt_of_load`.
    #[inline]
    fn is_rough(&self, panel: &MeasuredPanel<F>, stray: Option<F>) -> bool {
        let (roughness, scale) = (panel.integrals.roughness(), F::of(AREA_SCALE));
        let (limits, aggregation) = (&self.fired.panels.limits, self.fired.panels.aggregation);
        // The heights are no smoother than their rounding, which is coarse for denormals.
        let is_more_than_rounding = || {
            let least_normal = F::of(const { AREA_SCALE * smallest_normal::<F>() });
            roughness > F::EPSILON * (F::of(2.0) * panel.integrals.mean() + least_normal)
        };
        let matters = |error: F| error * panel.share > self.tolerance * self.least;
        match (self.fired.aim, stray) {
            (Aim::Area, None) => matters(roughness) && is_more_than_rounding(),
            (Aim::Area, Some(_)) if aggregation == SNorm::Nilpotent => matters(F::of(0.5) * scale),
            (Aim::Area, Some(stray)) => matters(roughness.greatest(stray * scale)),
            (Aim::Top, Some(_)) => true,
            (Aim::Top, None) if limits.has_inner_peaks => {
                let [lowest, highest] = panel.extremes;
                let rise = highest - lowest;
                // On a top that is flatter than a parabola, the least error would make a peak.
                let tolerance =
                    if ends_flat(&panel.pile.heights, highest) { F::ZERO } else { self.tolerance };
                (highest + F::of(0.25) * rise) * scale >= self.least
                    && roughness
                        > (tolerance * rise + F::of(limits.rounding.into()) * highest) * scale
                    && is_more_than_rounding()
            }
            (Aim::Top, None) => false,
        }
    }

    #[inline(never)]
    fn split(&mut self, panel: &MeasuredPanel<F>, stray: Option<F>, depth: usize) {
        self.splits_left -= 1;
        let (mut ends, mut count, mut last) = ([F::ZERO; MOST_PARTS], 0, panel.from);
        for end in ends_of_parts(panel, stray) {
            ends[count % MOST_PARTS] = end;
            (count, last) = (count + usize::from(last < end), end);
        }
        let mut space = [MeasuredPanel::EMPTY; MOST_PARTS];
        let parts = self.fired.measure(panel.from, ends.get(..count).unwrap_or(&[]), &mut space);
        self.settle(parts, depth);
    }
}

/// Where to end the window after one that had these `ends`. Making it about as long as that one could
/// be saves finding many cuts only to drop them.
#[inline]
fn next_limit<F: Float>([from, limit]: [F; 2], ends: &[F], to: F) -> F {
    let end = ends.last().map_or(to, |&end| end);
    let growth = match ends.len() {
        count if count > KEPT || end < limit => F::ONE,
        count if count > KEPT / 2 => F::of(1.25),
        count if count > KEPT / 8 => F::of(2.0),
        _ => return to,
    };
    let next = end + (end - from) * growth;
    if end < next && next < to { next } else { to }
}

const fn smallest_normal<F: Float>() -> f64 {
    f64::from_bits((1024 - F::EXPONENT_BIAS as u64) << 52)
}
