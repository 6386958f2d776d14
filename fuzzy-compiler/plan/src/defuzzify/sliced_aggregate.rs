//! `SlicedAggregate`: a centroid or a bisector from each term's mean degree in narrow slices.
//!
//! The range is cut into slices, and each term counts as level in a slice, at its mean degree
//! there. Unlike samples, means keep the area exact wherever the aggregate just follows one term.
//! They err only where it has a corner: where a strength clips a term, or one term passes another.
//! That costs at most width × rise ÷ 8, so slices are narrow where terms are steep, and wide
//! elsewhere. The runtime combines the means of the terms that fired, 16 slices at a time.
//!
//! # Example
//!
//! In the slice `1..2`, `a` rises from ½ to 1, with the mean ¾. Clipped at ¾ it counts as an area
//! of 0.75, where the true one is 0.6875. That is the worst case, 1 × ½ ÷ 8 = 0.0625. A slice a
//! tenth as wide also has a tenth of the rise, and so a hundredth of the error.
//!
//! # Limits
//!
//! It declines where an exact result is promised, for maxima, and for operators with jumps or steep
//! curves. It takes up to 64 terms and 4,096 slices.

use fuzzy_core::defuzzify::{AREA_SCALE, EMPTY_HEIGHT};
use fuzzy_model::formula::Op;
use fuzzy_model::lists::Collect;
use fuzzy_model::outline::degrees::{Degrees, grouped};
use fuzzy_model::outline::{Accuracy, Keeps};
use fuzzy_model::{Point, SNorm, TNorm};

use super::aggregate::{AggregateOutput, TOO_MANY_PARTS};
use super::crisp::{CrispValue, Defuzzify, FiredOutput};
use super::runtime_loop::{RuntimeLoop, unrolled_mean, unrolled_operations};
use super::slicing::{SlicedShape, slice_edges};
use crate::faces::LOWEST_DEGREE;
use crate::graph::{Formula, Graph, Id, held};
use crate::ladder::{Offer, require};
use crate::routine::{DenseTables, Routine, SlicesTables};

/// Past these, `PanelAggregate` takes less flash and less time to build.
const MOST_SHAPES: usize = 64;
const MOST_DEGREES: usize = 16_384;
/// Degrees below this are a term's tail.
const TAIL: f64 = 1e-14;
/// Beside a rule that is this strong, tails add no area that matters.
const OUTWEIGHS_TAILS: f64 = 1e-4;
/// With so many layers it pays to look for those that are too faint to matter. Each takes code.
const FEWEST_SIFTED: usize = 9;
const MOST_SIFTED: usize = 256;
const STEEP: &str = "an operator has jumps or steep curves";

pub struct SlicedAggregate(RuntimeLoop);

impl SlicedAggregate {
    pub fn of(aggregate: &AggregateOutput) -> Offer<Self> {
        let AggregateOutput { point, range, precision, .. } = *aggregate;
        let [tolerance, lowest_clip] = tolerance_and_lowest_clip(aggregate)?;
        let accuracy = Accuracy {
            tolerance: f64::min(tolerance / 2.0, 1e-4),
            lowest_clip,
            keeps: Keeps::Area,
        };
        let (outlines, mut shapes) = (aggregate.traced(accuracy), Vec::new());
        for outline in &outlines {
            shapes.push(SlicedShape::new(outline, range, lowest_clip)?);
        }
        let Some(edges) = slice_edges(&shapes, range, tolerance) else {
            return Err(TOO_MANY_PARTS);
        };

        let means = shapes.iter().map_vec(|shape| shape.means(&edges, precision));
        let (dense, tails) = with_tails_apart(aggregate, &means);
        let degrees = dense.shapes.iter().sum_of(|shape| shape.groups.as_flattened().len());
        require(degrees <= MOST_DEGREES, TOO_MANY_PARTS)?;
        let (mut widths, mut centres) = (Vec::new(), Vec::new());
        for ends in edges.windows(2) {
            widths.push((ends[1] - ends[0]) * AREA_SCALE / range.width());
            centres.push((f64::midpoint(ends[0], ends[1]) - range.middle()) / range.width());
        }
        let (widths, centres) = (grouped(&widths), grouped(&centres));
        let routine = Routine::Slices(SlicesTables { point, dense, tails, widths, centres, range });
        Ok(Self(RuntimeLoop::new(aggregate, routine)))
    }

    fn slices(&self) -> &SlicesTables {
        let Routine::Slices(slices) = &*self.0.routine else { unreachable!("`of` made it") };
        slices
    }
}

impl Defuzzify for SlicedAggregate {
    fn lower(&self, graph: &mut Graph, fired: &FiredOutput) -> CrispValue {
        let (slices, (mut strengths, _)) = (self.slices(), self.0.prepare(graph, fired));
        let is_centroid = slices.point == Point::Centroid;
        if is_centroid && matches!(strengths.len(), FEWEST_SIFTED..=MOST_SIFTED) {
            strengths = without_negligible(graph, slices, &strengths);
        }
        let strongest = graph.extreme(&Op::Max, &strengths);
        let tails = graph.bundle(slices.tails.iter().map_vec(|&layer| {
            Formula::from(strongest).if_less(OUTWEIGHS_TAILS, strengths[layer], 0.0)
        }));
        strengths.extend_from_slice(&tails);

        let point = if is_centroid && fired.unrolls {
            let SlicesTables { dense, widths, centres, range, .. } = slices;
            let share = unrolled_mean(graph, dense, &strengths, widths, centres) + 0.5;
            let point = graph.lower(&(share * (Formula::from(range.high) - range.low) + range.low));
            graph.lower(&held(point, range.low, range.high))
        } else {
            self.0.call(graph, strengths, None)
        };
        CrispValue::of_point(graph, fired.output, point)
    }

    fn unrolled_operations(&self) -> usize {
        let SlicesTables { point, dense, widths, .. } = self.slices();
        if *point == Point::Centroid { unrolled_operations(dense, widths.len()) } else { 0 }
    }
}

/// The error allowed at one corner, as a share of the clipped term's area, and the lowest height at
/// which a term may have a corner that matters, as a share of its peak.
fn tolerance_and_lowest_clip(aggregate: &AggregateOutput) -> Offer<[f64; 2]> {
    let saturates = match aggregate.aggregation {
        SNorm::Max | SNorm::Sum => false,
        SNorm::ProbabilisticSum | SNorm::BoundedSum | SNorm::NormalizedSum | SNorm::Einstein => {
            true
        }
        SNorm::Drastic | SNorm::Hamacher | SNorm::Nilpotent => return Err(STEEP),
    };
    require(aggregate.shapes.len() <= MOST_SHAPES, TOO_MANY_PARTS)?;
    let is_curved = aggregate.exact.is_none();
    let tolerance = match aggregate.point {
        // Corners all err in one direction, so only those to one side of a centroid move it, by
        // about half of this share of the range at most.
        Point::Centroid if is_curved || saturates => 5e-4,
        // A bisector in a valley moves far for a small change in area.
        Point::Bisector if is_curved => 4e-5,
        Point::Centroid | Point::Bisector | Point::Maximum(_) => {
            return Err("the result has to be exact");
        }
    };
    let lowest_clip = match aggregate.implication()? {
        TNorm::Min => aggregate.precision.smallest_normal().max(LOWEST_DEGREE),
        // The floor of a valley has to be found.
        TNorm::Product | TNorm::Einstein if aggregate.point == Point::Bisector => EMPTY_HEIGHT,
        // Many rules that add up to 1 clip a term low down.
        TNorm::Product if saturates => 1e-3,
        TNorm::Product => 1.0,
        // Its slope is between half and twice the product's.
        TNorm::Einstein if is_curved => 1e-3,
        TNorm::Einstein
        | TNorm::BoundedDifference
        | TNorm::Drastic
        | TNorm::Hamacher
        | TNorm::Nilpotent => return Err(STEEP),
    };
    Ok([tolerance, lowest_clip])
}

/// The tables of the `means` of each shape, and the layers that have a tail.
///
/// Tails get layers of their own, which fire only if every rule is faint. They are half of a
/// Gaussian's slices, and hold the denormals, which Intel's CPUs multiply very slowly.
fn with_tails_apart(aggregate: &AggregateOutput, means: &[Vec<f64>]) -> (DenseTables, Vec<usize>) {
    let mut shapes = Vec::new();
    for &is_tail in &[false, true] {
        for own in means {
            let kept = |&mean: &f64| if (mean < TAIL) == is_tail { mean } else { 0.0 };
            shapes.push(Degrees::of(&own.iter().map_vec(kept)));
        }
    }
    let (mut layers, mut tails) = (aggregate.layers.clone(), Vec::new());
    for layer in 0..aggregate.layers.len() {
        let (shape, implication) = aggregate.layers[layer];
        if !shapes[means.len() + shape].groups.is_empty() {
            layers.push((means.len() + shape, implication));
            tails.push(layer);
        }
    }
    (DenseTables { shapes, layers, aggregation: aggregate.aggregation, keeps_ties: false }, tails)
}

/// Smooth inputs fire every rule a little. This sets to 0 the strengths of layers that even
/// together, and across the whole range, could not add 0.00002 of the area of the strongest.
///
/// With the range 1 wide and `peak` at least 1, a layer of strength s has an area of at most
/// s × peak, and of at least min(s, 1) × its term's area ÷ peak.
fn without_negligible(graph: &mut Graph, slices: &SlicesTables, strengths: &[Id]) -> Vec<Id> {
    let (mut least_area, mut peak) = (1.0_f64, 1.0_f64);
    for layer in 0..strengths.len() {
        let Degrees { skipped, groups } = &slices.dense.shapes[slices.dense.layers[layer].0];
        let (degrees, widths) = (groups.as_flattened(), slices.widths[*skipped..].as_flattened());
        let mut area = 0.0;
        for slice in 0..degrees.len() {
            area += degrees[slice] * widths[slice];
            peak = peak.max(degrees[slice]);
        }
        least_area = least_area.min(area / AREA_SCALE);
    }
    let share = 2e-5 * least_area / (peak * peak) / strengths.len() as f64;
    let strongest = graph.extreme(&Op::Max, strengths);
    let lowest = graph.lower(&(Formula::from(strongest).min(1.0) * share));
    graph.bundle(strengths.iter().map_vec(|&own| Formula::from(own).if_less(lowest, 0.0, own)))
}
