//! The centroid and the bisector, from the areas of the panels.

use super::Panels;
use super::equations::Equations;
use super::fired::{Aim, FiredLayers, FiredTerm};
use super::panel::MeasuredPanel;
use super::polynomial::{NODES, Polynomial};
use super::walk::PanelVisitor;
use crate::defuzzify::kahan::KahanSum;
use crate::defuzzify::valley::{NEARLY_HALF, SHORT, floor_middle};
use crate::defuzzify::{AREA_SCALE, SUMMED_AT_ONCE};
use crate::math::Float;
use crate::math::norm::SNorm;
use crate::math::op::along_trapezoid;

/// So many panels are measured together.
const PANELS_AT_ONCE: usize = 14;
/// A bisector keeps so many milestones. With more panels it has to measure a few of them again.
const MOST_KEPT: usize = 64;
/// So many places of each panel show where the floor of a valley ends.
const VALLEY_STEPS: usize = 12;

type PanelSpace<F> = [MeasuredPanel<F>; PANELS_AT_ONCE];

/// A place, and all the area on its left.
type Milestone<F> = [F; 2];

/// The running sum of the areas of an aggregate's panels.
struct RunningArea<'a, F> {
    fired: FiredLayers<'a, F>,
    /// The start of the range, the end of one panel in every `stride`, and the end of the last.
    kept: [Milestone<F>; MOST_KEPT],
    stride: usize,
    /// The panels that were measured last.
    space: &'a mut PanelSpace<F>,
    count: usize,
    total: F,
}

impl<F: Float> Panels<'_, F> {
    /// The centre of gravity.
    pub fn centroid(&self, mut strengths: &mut [F], space: &mut [FiredTerm]) -> F {
        let [low, high] = self.range;
        let (middle, per_unit) = (low + F::of(0.5) * (high - low), F::ONE / (high - low));
        let (mut area, mut moment, mut left) = (KahanSum::ZERO, KahanSum::ZERO, self.terms);
        // Every layer's bend cuts all the others, so one walk over many would take quadratic time.
        let at_once = if self.aggregation == SNorm::Sum { SUMMED_AT_ONCE } else { usize::MAX };
        let room = &mut [MeasuredPanel::EMPTY; PANELS_AT_ONCE];
        while !left.is_empty() {
            let (mut count, mut layers) = (0, 0);
            while let Some(term) = left.get(count)
                && layers < at_once
            {
                (count, layers) = (count + 1, layers + term.2 as usize);
            }
            let (terms, own);
            (terms, left) = left.split_at(count.min(left.len()));
            (own, strengths) = strengths.split_at_mut(layers.min(strengths.len()));
            FiredLayers::gather(&Self { terms, ..*self }, Aim::Area, own, space).walk_areas(
                self.range,
                room,
                &mut |panels| {
                    let mut sums = [F::ZERO; 2];
                    for &MeasuredPanel { from, share, area, integrals, .. } in panels {
                        let centre = (from - middle) * per_unit + F::of(0.5) * share;
                        let moment = area * centre + share * share * integrals.moment();
                        sums = [sums[0] + area, sums[1] + moment];
                    }
                    area.add(sums[0]);
                    moment.add(sums[1]);
                },
            );
        }
        low.greatest(high.least(middle + moment.sum / area.sum * (high - low)))
    }

    /// The point that halves the area of a straight aggregate; the middle of the gap, if that falls
    /// between two parts. An area that is within the share `slack` of the half counts as the half.
    pub fn bisector(&self, slack: F, strengths: &mut [F], space: &mut [FiredTerm]) -> F {
        let room = &mut [MeasuredPanel::EMPTY; PANELS_AT_ONCE];
        let mut areas =
            RunningArea::new(FiredLayers::gather(self, Aim::Area, strengths, space), room);
        areas.add_up();
        let half = F::of(0.5) * areas.total;
        let [[_, [reached, _]], passing @ [[from, _], _]] =
            areas.passing([half - slack * half, half + slack * half]);
        let found = if reached < from {
            reached + F::of(0.5) * (from - reached)
        } else {
            let panel = areas.panel(passing);
            let [left, .., right] = panel.pile.heights;
            panel.place(along_trapezoid(left, right, share_up_to(passing, half)))
        };
        F::ZERO.if_less(half, found, F::NAN)
    }

    /// The bisector of an aggregate with curved layers, by the rule that `valley` states.
    pub fn curved_bisector(&self, strengths: &mut [F], space: &mut [FiredTerm]) -> F {
        let room = &mut [MeasuredPanel::EMPTY; PANELS_AT_ONCE];
        let mut areas =
            RunningArea::new(FiredLayers::gather(self, Aim::Area, strengths, space), room);
        areas.add_up();
        if areas.total <= F::ZERO {
            return F::NAN;
        }
        let (half, nearly) = (F::of(0.5) * areas.total, F::of(NEARLY_HALF) * areas.total);
        let targets = [half - nearly, half + nearly];
        let [first, last] = areas.passing(targets);
        if first[0][0] == last[0][0] {
            let (x, height) = areas.reaching(first, half);
            // At this height the places that nearly halve the area span half of `SHORT` at most.
            if height * F::of(SHORT / 4.0) >= nearly {
                return x;
            }
        }
        let (from, to) = (areas.reaching(first, targets[0]).0, areas.reaching(last, targets[1]).0);
        if to - from <= F::of(SHORT) * (self.range[1] - self.range[0]) {
            return from + F::of(0.5) * (to - from);
        }
        let [halving, _] = areas.passing([half; 2]);
        let exact = areas.reaching(halving, half).0;
        areas.valley([from, to]).unwrap_or(exact)
    }
}

impl<F: Float> FiredLayers<'_, F> {
    /// Visits the panels of a part of the range.
    #[inline(never)]
    fn walk_areas(&mut self, part: [F; 2], space: &mut PanelSpace<F>, visit: &mut PanelVisitor<F>) {
        let least = self.strongest.least(F::ONE) * F::of(self.panels.limits.least_area.into());
        self.walk(least, part, space, visit);
    }
}

/// The share of a panel's own area that brings the whole to `target`.
#[inline]
fn share_up_to<F: Float>([[_, before], [_, after]]: [Milestone<F>; 2], target: F) -> F {
    ((target - before) / (after - before)).greatest(F::ZERO).least(F::ONE)
}

/// Shows `reach` the end of each of some panels, and adds their areas to `sum`.
#[inline(always)]
fn pass<F: Float>(
    panels: &[MeasuredPanel<F>],
    sum: &mut KahanSum<F>,
    mut reach: impl FnMut(Milestone<F>),
) {
    let mut own = F::ZERO;
    for panel in panels {
        own = own + panel.area;
        reach([panel.to, sum.sum + own]);
    }
    sum.add(own);
}

impl<'a, F: Float> RunningArea<'a, F> {
    #[inline(always)]
    fn new(fired: FiredLayers<'a, F>, space: &'a mut PanelSpace<F>) -> Self {
        Self { fired, kept: [[F::ZERO; 2]; MOST_KEPT], space, stride: 1, count: 1, total: F::ZERO }
    }

    fn add_up(&mut self) {
        let Self { fired, kept, space, stride, count, .. } = self;
        let (range, mut sum, mut skipped) = (fired.panels.range, KahanSum::ZERO, 0);
        kept[0][0] = range[0];
        fired.walk_areas(range, space, &mut |panels| {
            let (mut next, mut since) = (*count, skipped);
            pass(panels, &mut sum, |end| {
                kept[next % MOST_KEPT] = end;
                since += 1;
                if since == *stride {
                    (next, since) = (next + 1, 0);
                }
                if next == MOST_KEPT {
                    // Every other milestone goes, and the last one is not yet a whole stride on.
                    for at in 1..MOST_KEPT / 2 {
                        kept[at] = kept[2 * at];
                    }
                    (kept[MOST_KEPT / 2], next, since) = (end, MOST_KEPT / 2, *stride);
                    *stride *= 2;
                }
            });
            (*count, skipped) = (next, since);
        });
        self.count += usize::from(skipped > 0);
        self.total = sum.sum;
    }

    /// The ends of the first panel that brings the area up to one target, and of the first that takes
    /// it past another.
    fn passing(&mut self, [reached, passed]: [F; 2]) -> [[Milestone<F>; 2]; 2] {
        let (mut short, mut not_past) = (0_u32, 0_u32);
        for &[_, area] in self.kept.get(1..self.count).unwrap_or(&[]) {
            short += u32::from(area < reached);
            not_past += u32::from(area <= passed);
        }
        let ends = |at: u32| {
            [self.kept[at as usize % MOST_KEPT], self.kept[(at as usize + 1) % MOST_KEPT]]
        };
        let (first, second) = (ends(short), ends(not_past));
        if self.stride == 1 {
            return [first, second];
        }
        [self.narrowed(first, reached, true), self.narrowed(second, passed, false)]
    }

    /// The ends of the panel between two milestones in which the area passes `target`, or also merely
    /// reaches it. If rounding leaves the area short of that, it is the last panel that has any.
    #[inline(never)]
    fn narrowed(
        &mut self,
        [from, to]: [Milestone<F>; 2],
        target: F,
        may_reach: bool,
    ) -> [Milestone<F>; 2] {
        let (mut sum, mut last, mut found) = (KahanSum::ZERO, from, [from; 2]);
        sum.add(from[1]);
        self.fired.walk_areas([from[0], to[0]], self.space, &mut |panels| {
            pass(panels, &mut sum, |end| {
                let is_short = last[1] < target || (last[1] == target && !may_reach);
                if is_short && last[1] < end[1] {
                    found = [last, end];
                }
                last = end;
            });
        });
        found
    }

    /// The panel with these ends. Unless it is still at hand, it is measured again.
    fn panel(&mut self, [[from, _], [to, _]]: [Milestone<F>; 2]) -> &MeasuredPanel<F> {
        let mut found = 0;
        for (at, panel) in self.space.iter().enumerate() {
            found = core::hint::select_unpredictable(panel.to == to, at, found);
        }
        let space = core::slice::from_mut(&mut self.space[found % PANELS_AT_ONCE]);
        if space[0].from != from || space[0].to != to {
            self.fired.seek(from);
            self.fired.measure(from, &[to], space);
        }
        &space[0]
    }

    /// The place in a panel at which the area reaches `target`, and the height there times `AREA_SCALE`.
    fn reaching(&mut self, ends: [Milestone<F>; 2], target: F) -> (F, F) {
        let (panel, share) = (self.panel(ends), share_up_to(ends, target));
        let (mut heights, mean) = (panel.pile.heights, panel.integrals.mean());
        let guess = along_trapezoid(heights[0], heights[NODES - 1], share);
        for height in &mut heights {
            *height = *height * F::of(AREA_SCALE) / mean;
        }
        let curve = Polynomial::through(heights);
        // The area up to t is t times this.
        let mut means = curve.0;
        for power in 0..NODES {
            means[power] = means[power] * (F::ONE / F::from_index(power + 1));
        }
        let along = Equations::solve_one(&means, share, [F::ZERO, guess, F::ONE]);
        (panel.place(along), curve.at(along) * mean)
    }

    /// The middle of the floor of a valley, if that lies among the places that nearly halve the area.
    #[cold]
    fn valley(&mut self, nearly_halving: [F; 2]) -> Option<F> {
        self.fired.offset = self.fired.panels.limits.to_fine;
        floor_middle(nearly_halving, self.total, &mut |knot| {
            self.fired.walk_areas(self.fired.panels.range, self.space, &mut |panels| {
                for panel in panels {
                    let [first, .., last] = panel.pile.heights;
                    let (curve, scale) =
                        (Polynomial::through(panel.pile.heights), F::of(AREA_SCALE));
                    knot(panel.from, first * scale);
                    for step in 1..VALLEY_STEPS {
                        let share = F::from_index(step) / F::from_index(VALLEY_STEPS);
                        knot(panel.place(share), curve.at(share).greatest(F::ZERO) * scale);
                    }
                    knot(panel.to, last * scale);
                }
            });
        })
    }
}
