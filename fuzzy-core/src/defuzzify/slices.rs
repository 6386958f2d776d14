//! The centroid and bisector of a curved aggregate, from each layer's mean degree in fixed slices.
//!
//! The compiler cuts the range into narrow slices, and stores each term's mean degree in each. Here
//! the aggregate counts as level within a slice, so the centroid is Σ area × centre ÷ Σ area, and the
//! bisector is found by a running sum of the areas: first by whole groups, then within one group.
//!
//! With two slices of 0..10, split at 5, and heights of 0.2 and 0.6, the areas are 1 and 3. The
//! centroid is (1 × 2.5 + 3 × 7.5) ÷ 4 = 6.25. Half the area is reached a third of the way into the
//! second slice, so the bisector is 6.67.
//!
//! A mean keeps a term's area exact, but not in a slice where the term is clipped or crosses another.
//! The compiler answers for that error when it chooses the slices. They cannot give a maximum.

use core::hint::black_box;

use super::AREA_SCALE;
use super::dense::{Dense, GROUP, Group, plus, times, total};
use super::valley::{NEARLY_HALF, SHORT, floor_middle};
use crate::math::Float;
use crate::table::NestedTable;

/// An output's range, cut into slices. Each point is NaN if the aggregate has no area.
#[derive(Clone, Copy)]
pub struct Slices<'a, F, const WINDOW: usize, T = &'a [Group<F>]> {
    /// The mean degrees.
    pub dense: Dense<'a, T>,
    /// The width of each slice as a share of the range, times `AREA_SCALE`.
    pub widths: &'a [Group<F>],
    /// The centre of each slice as an *offset*, which goes from -½ to ½ over the range.
    pub centres: &'a [Group<F>],
    /// The output's lowest and highest value.
    pub range: [F; 2],
}

impl<F: Float, const WINDOW: usize, T: NestedTable<Group<F>>> Slices<'_, F, WINDOW, T> {
    /// Calls `visit` with the number of each group, and the areas in its slices.
    #[inline(always)]
    fn visit_areas(&self, strengths: &[F], mut visit: impl FnMut(usize, Group<F>)) {
        self.dense.visit::<WINDOW>(
            strengths,
            self.widths.len(),
            #[inline(always)]
            |group, heights| {
                if let Some(&widths) = self.widths.get(group) {
                    visit(group, times(heights, widths));
                }
            },
        );
    }

    fn position(&self, offset: F) -> F {
        let [low, high] = self.range;
        low.greatest(high.least(low + (offset + F::of(0.5)) * (high - low)))
    }

    /// The centre of gravity.
    #[inline(always)]
    pub fn centroid(&self, strengths: &[F]) -> F {
        let (mut area, mut moment) = ([F::ZERO; GROUP], [F::ZERO; GROUP]);
        self.visit_areas(
            strengths,
            #[inline(always)]
            |group, areas| {
                if let Some(&centres) = self.centres.get(group) {
                    area = plus(area, areas);
                    moment = plus(moment, times(areas, centres));
                }
            },
        );
        self.position(total(moment) / total(area))
    }

    /// The point that halves the area, or the middle of a valley that nearly does.
    /// `areas` is working space, a number for each group.
    #[inline(always)]
    pub fn bisector(&self, strengths: &[F], areas: &mut [F]) -> F {
        self.visit_areas(
            strengths,
            #[inline(always)]
            |group, own| {
                if let Some(area) = areas.get_mut(group) {
                    let mut columns = [F::ZERO; 4];
                    for at in 0..4 {
                        columns[at] = (own[at] + own[at + 8]) + (own[at + 4] + own[at + 12]);
                    }
                    // Else LLVM works out those sums two at a time, to suit the next ones.
                    let [a, b, c, d] = black_box(columns);
                    *area = (a + c) + (b + d);
                }
            },
        );
        let total = areas.iter().fold(F::ZERO, |sum, &area| sum + area);
        // Which part holds the half is hard to predict, so that is found with no branch.
        let (group, before) = short_of(areas, F::of(0.5) * total);
        let (own, rest) = (self.areas_in(strengths, group), F::of(0.5) * total - before);
        let (slice, before) = short_of(&own, rest);
        let (area, rest, nearly) = (own[slice % GROUP], rest - before, total * F::of(NEARLY_HALF));
        if let (Some(widths), Some(centres)) = (self.widths.get(group), self.centres.get(group))
            && let width = widths[slice % GROUP] * F::of(1.0 / AREA_SCALE)
            // The places that nearly halve the area are all in this slice, and are close together.
            && (slice < GROUP) & (nearly < rest) & (rest + nearly < area)
            && (nearly + nearly) * width <= F::of(SHORT) * area
        {
            return self.position(centres[slice % GROUP] + (rest / area - F::of(0.5)) * width);
        }
        self.bisector_from_the_ends(strengths, areas, total)
    }

    /// The bisector where the places that nearly halve the area lie in several slices, or far apart.
    #[inline(never)]
    fn bisector_from_the_ends(&self, strengths: &[F], areas: &[F], total: F) -> F {
        match self.reaching_from_the_ends(strengths, areas, total * F::of(0.5 - NEARLY_HALF)) {
            Some([left, right]) if right - left <= F::of(SHORT) => {
                self.position(F::of(0.5) * (left + right))
            }
            Some(nearly_halving) => {
                self.bisector_in_valley(strengths, areas, total, nearly_halving)
            }
            None => F::NAN,
        }
    }

    /// The bisector by the rule of `valley`, where the offsets that nearly halve the area lie far apart.
    #[inline(never)]
    fn bisector_in_valley(
        &self,
        strengths: &[F],
        areas: &[F],
        total: F,
        nearly_halving: [F; 2],
    ) -> F {
        let walk = &mut |knot: &mut dyn FnMut(F, F)| {
            self.dense.visit::<WINDOW>(strengths, self.widths.len(), |group, heights| {
                let slices = self.centres.get(group).into_iter().zip(self.widths.get(group));
                let slices = slices.flat_map(|(centres, widths)| centres.iter().zip(widths));
                // The last group is filled up with slices of no width.
                for ((&centre, &width), height) in
                    slices.zip(heights).filter(|own| *own.0.1 > F::ZERO)
                {
                    if height > F::ZERO {
                        knot(centre, height * F::of(AREA_SCALE));
                    } else {
                        let reach = width * F::of(0.5 / AREA_SCALE);
                        knot(centre - reach, F::ZERO);
                        knot(centre + reach, F::ZERO);
                    }
                }
            });
        };
        let offset = floor_middle(nearly_halving, total, walk).or_else(|| {
            let [left, right] =
                self.reaching_from_the_ends(strengths, areas, F::of(0.5) * total)?;
            Some(F::of(0.5) * (left + right))
        });
        offset.map_or(F::NAN, |offset| self.position(offset))
    }

    /// The offsets with so much `area` on their left, and on their right. Each end works inwards, so
    /// that mirrored halves round alike.
    fn reaching_from_the_ends(&self, strengths: &[F], areas: &[F], area: F) -> Option<[F; 2]> {
        let forwards = || areas.iter().copied().enumerate();
        let (left, right) = (reaching(forwards(), area)?, reaching(forwards().rev(), area)?);
        let left_slices = self.areas_in(strengths, left.index);
        let right_slices = if left.index == right.index {
            left_slices
        } else {
            self.areas_in(strengths, right.index)
        };
        let from_left = reaching(left_slices.into_iter().enumerate(), left.rest);
        let from_right = reaching(right_slices.into_iter().enumerate().rev(), right.rest);
        let offset = |group: usize, slice: Option<Reached<F>>, direction: f64| {
            let Reached { index, rest, area } = slice?;
            let width = *self.widths.get(group)?.get(index)? * F::of(direction / AREA_SCALE);
            Some(*self.centres.get(group)?.get(index)? + (rest / area - F::of(0.5)) * width)
        };
        Some([offset(left.index, from_left, 1.0)?, offset(right.index, from_right, -1.0)?])
    }

    /// The areas in the slices of one group, which are worked out again to save keeping them all.
    #[inline(always)]
    fn areas_in(&self, strengths: &[F], group: usize) -> Group<F> {
        let mut heights = [[F::ZERO; GROUP]];
        self.dense.fill::<false>(strengths, group, &mut heights);
        self.widths.get(group).map_or([F::ZERO; GROUP], |&widths| times(heights[0], widths))
    }
}

/// How many of some areas stay short of `target` together, and their sum.
#[inline(always)]
fn short_of<F: Float>(areas: &[F], target: F) -> (usize, F) {
    let (mut passed, mut count, mut before) = (F::ZERO, 0, F::ZERO);
    for &area in areas {
        passed = passed + area;
        count += usize::from(passed < target);
        before = before.greatest(passed.if_less(target, passed, F::ZERO));
    }
    (count, before)
}

/// The part in which a running sum of areas reaches a target.
#[derive(Clone, Copy)]
struct Reached<F> {
    index: usize,
    area: F,
    /// How much of `area` it takes.
    rest: F,
}

/// Adds up numbered areas until they reach `target`. If rounding leaves the sum short, this returns
/// the last part that has any area.
#[inline]
fn reaching<F: Float>(areas: impl Iterator<Item = (usize, F)>, target: F) -> Option<Reached<F>> {
    let (mut passed, mut last) = (F::ZERO, None);
    for (index, area) in areas.filter(|part| part.1 > F::ZERO) {
        last = Some(Reached { index, area, rest: (target - passed).least(area) });
        passed = passed + area;
        if passed >= target {
            break;
        }
    }
    last
}
