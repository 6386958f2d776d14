//! The maxima, from the plateaus and the peaks of the panels.

use super::Panels;
use super::equations::Equations;
use super::fired::{Aim, FiredLayers, FiredTerm};
use super::panel::{MeasuredPanel, extremes};
use super::polynomial::{AtNodes, NODES, Polynomial, places};
use crate::defuzzify::dense::Group;
use crate::defuzzify::maxima::{HeightTolerance, Maxima, Maximum};
use crate::math::Float;
use crate::math::norm::SNorm;
use crate::math::op::tie_margin;

/// So many panels are measured together. Few are left to measure.
const PANELS_AT_ONCE: usize = 7;
/// A panel whose ends tie is a plateau. One that is shorter than this share of the range must be as
/// flat as one of that length would have to be, or every sliver beside a peak would pass.
const LONG: f64 = 0.01;

impl<F: Float> Panels<'_, F> {
    /// One of the places with the highest degree. Heights tie as `tie_margin` says for this `slack`.
    /// The module `cells` describes the `bounds`.
    pub fn maximum(
        &self,
        which: Maximum,
        slack: F,
        bounds: &[Group<f32>],
        strengths: &mut [F],
        space: &mut [FiredTerm],
    ) -> F {
        let mut fired = FiredLayers::gather(self, Aim::Top, strengths, space);
        let (part, least) = fired.highest_part(bounds);
        // A lone layer only rises or only falls in a panel, and no sum rounds it.
        let is_alone = fired.strengths.len() == 1;
        let share = if is_alone { F::ZERO } else { self.rounding_of(&fired) };
        let has_inner_peaks = self.limits.has_inner_peaks && !is_alone;
        let maxima = Maxima::new(HeightTolerance { share, slack }, F::ZERO);
        let mut search =
            TopSearch { panels: self, slack, share, has_inner_peaks, maxima, last: F::NAN, least };
        let space = &mut [MeasuredPanel::EMPTY; PANELS_AT_ONCE];
        fired.walk(least, part, space, &mut |panels| {
            let top = panels.iter().fold(F::ZERO, |top, panel| top.greatest(panel.extremes[1]));
            let margin = tie_margin(top, slack).greatest(share * top);
            search.least = search.least.greatest(top - (margin + margin));
            for panel in panels {
                // A smooth peak is above the highest node by far less than this.
                let [lowest, highest] = panel.extremes;
                if highest + (highest - lowest) * F::of(0.125) >= search.least && highest > F::ZERO
                {
                    search.add(panel);
                }
            }
        });
        search.maxima.get(which)
    }

    /// The share by which rounding can part two equal heights of these layers. What the splines add to
    /// the sum's own rounding matters only where two layers offset each other. So beside one strong
    /// layer it shrinks with the others, and a faint peak on a plateau is still found.
    fn rounding_of(&self, fired: &FiredLayers<F>) -> F {
        let mut total = F::ZERO;
        for &strength in fired.strengths {
            total = total + strength;
        }
        let (most, others) = (F::of(self.limits.rounding.into()), total / fired.strongest - F::ONE);
        let of_sum = F::of(Maximum::SUM_ROUNDINGS) * F::EPSILON;
        (of_sum + most * others * F::of(16.0)).least(most)
    }
}

struct TopSearch<'a, F> {
    panels: &'a Panels<'a, F>,
    slack: F,
    /// These two stand for `rounding` and `has_inner_peaks` of the limits.
    share: F,
    has_inner_peaks: bool,
    maxima: Maxima<F>,
    /// The place of the last peak.
    last: F,
    /// A height that is clearly lower than the top.
    least: F,
}

impl<F: Float> TopSearch<'_, F> {
    fn add(&mut self, panel: &MeasuredPanel<F>) {
        let [first, inner @ .., last] = &panel.pile.heights;
        // The ends are left out, since rounding can put one just past a bend.
        // Under max the cuts are not nudged, so a short plateau needs a wider berth.
        let [lowest, height] = match (self.panels.aggregation, inner) {
            (SNorm::Max, [_, middle @ .., _]) => extremes(middle),
            _ => extremes(inner),
        };
        let level = self.level(panel, height);
        if self.panels.is_sliver(panel) {
            self.add_peak(panel.from, panel.extremes[1]);
        } else if height - lowest <= level {
            // A layer can come out from under a plateau between its last node and its end.
            let clearly_higher = height + level;
            if *first > clearly_higher {
                self.add_peak(panel.from, *first);
            }
            self.maxima.add(panel.from, panel.to, height);
            self.last = panel.to;
            if *last > clearly_higher {
                self.last = F::NAN;
                self.add_peak(panel.to, *last);
            }
        } else {
            if *first >= inner[0] {
                self.add_peak(panel.from, *first);
            }
            if self.has_inner_peaks && may_turn_down(&panel.pile.heights) {
                self.add_inner_peaks(panel, height - lowest);
            }
            if *last >= inner[inner.len() - 1] {
                self.add_peak(panel.to, *last);
            }
        }
    }

    /// By how much the inner heights of a plateau may differ. Max copies degrees exactly.
    fn level(&self, panel: &MeasuredPanel<F>, height: F) -> F {
        if self.panels.aggregation == SNorm::Max {
            return F::ZERO;
        }
        let shortness = (panel.share * F::of(1.0 / LONG)).least(F::ONE);
        let inner_share = places::<F>()[NODES - 2] - places::<F>()[1];
        let tied = tie_margin(height, self.slack) * shortness * inner_share;
        tied.greatest(self.share * height)
    }

    /// The panels on both sides of a peak find it, and it must count once.
    fn add_peak(&mut self, x: F, height: F) {
        if height < self.least {
            return;
        }
        let is_repeated = x - self.last <= self.panels.grain(x) * F::of(2.0);
        self.last = if is_repeated { self.last } else { x };
        self.maxima.add(self.last, self.last, height);
    }

    /// Adds the places where the polynomial through the heights stops rising. `rise` is their spread.
    fn add_inner_peaks(&mut self, panel: &MeasuredPanel<F>, rise: F) {
        let mut heights = panel.pile.heights;
        for height in &mut heights {
            *height = (*height - panel.pile.heights[0]) / rise;
        }
        let curve = Polynomial::through(heights);
        let (slope, places) = (curve.slope(), places::<F>());
        let mut slopes = places;
        for at in &mut slopes {
            *at = slope.at(*at);
        }
        for node in 1..NODES {
            let (left, right) = (slopes[node - 1], slopes[node]);
            if (left > F::ZERO) & (right <= F::ZERO) {
                // The slope is 0 where t times this has risen to the slope at the start.
                let mut fall = [F::ZERO; NODES];
                for power in 1..NODES {
                    fall[power - 1] = F::ZERO - slope.0[power];
                }
                let (from, to) = (places[node - 1], places[node]);
                let guess = from + (to - from) * (left / (left - right));
                let share = Equations::solve_one(&fall, slope.0[0], [from, guess, to]);
                let height = panel.pile.heights[0] + curve.at(share) * rise;
                let is_capped = self.panels.aggregation != SNorm::Sum;
                self.add_peak(
                    panel.place(share),
                    if is_capped { height.least(F::ONE) } else { height },
                );
            }
        }
    }
}

/// Whether a smooth curve with these heights may have a peak between its ends.
///
/// Either a node is as high as both its neighbours, or the peak is between an end and the next node.
/// A parabola that peaks there has fallen by that node at most a tenth as far as by the one after it.
/// A line has fallen three tenths.
#[inline]
fn may_turn_down<F: Float>(heights: &AtNodes<F>) -> bool {
    let is_rounded =
        |end: F, next: F, after: F| (next <= end) & (end - next <= F::of(0.25) * (end - after));
    let [a, b, c, .., x, y, z] = *heights;
    let mut may = is_rounded(a, b, c) | is_rounded(z, y, x);
    for node in 1..NODES - 1 {
        may |= heights[node] >= heights[node - 1].greatest(heights[node + 1]);
    }
    may
}
