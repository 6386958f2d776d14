//! Chooses where the slices of `SlicedAggregate` begin and end.
//!
//! A corner of the aggregate in a slice costs an error that grows with the square of the slice's
//! width. So √(error ÷ tolerance) is about the number of slices that a part of the range *needs*,
//! and needs add up. Slices are halved until none needs more than 1, and then spaced again to share
//! the total need evenly (equidistribution). Nothing favours one direction, so mirrored terms get
//! mirrored slices.

use fuzzy_model::lists::Collect;
use fuzzy_model::outline::Outline;
use fuzzy_model::{Precision, Range};

use super::height_table::SlabStack;
use crate::grouping::sort_distinct;
use crate::ladder::Offer;

/// With more, `PanelAggregate` takes less flash and less time to build.
const MOST_SLICES: usize = 4096;
/// Slices are spaced for this need, so that few come out above 1 and have to be halved again.
const EVEN_NEED: f64 = 0.93;

pub struct SlicedShape<'a> {
    outline: &'a Outline,
    stack: SlabStack,
    /// The lowest height at which the aggregate can cut it off.
    lowest_clip: f64,
    /// A degree that would add nothing even across the whole range.
    negligible: f64,
}

/// The degrees of a shape in one slice.
struct SliceDegrees {
    lowest: f64,
    mean: f64,
    highest: f64,
}

/// The edges of all slices, from one end of the range to the other, unless there would be too many.
pub fn slice_edges(shapes: &[SlicedShape], range: Range, tolerance: f64) -> Option<Vec<f64>> {
    let mut corners = vec![range.low, range.high];
    for shape in shapes {
        shape.add_corners(&mut corners);
    }
    sort_distinct(&mut corners);
    let need = |from: f64, to: f64| {
        let roughness = shapes.iter().max_of(0.0, |shape| shape.roughness(from, to));
        ((to - from) / range.width() * roughness / tolerance).sqrt()
    };
    let mut edges = vec![range.low];
    for ends in corners.windows(2) {
        let room = MOST_SLICES.checked_sub(edges.len())?;
        let first = halved(ends[0], vec![ends[1]], &need, 2 * room)?;
        let second = halved(ends[0], evened(ends[0], &first), &need, first.len());
        for &[end, _] in &second.unwrap_or(first) {
            edges.push(end);
        }
    }
    if edges.len() <= MOST_SLICES { Some(edges) } else { None }
}

/// Halves the slices that start at `from` and have these `ends`, until none needs more than 1.
/// Returns the `[end, need]` of each, unless there would be more than `most`.
fn halved(
    mut from: f64,
    mut ends: Vec<f64>,
    need: &dyn Fn(f64, f64) -> f64,
    most: usize,
) -> Option<Vec<[f64; 2]>> {
    let mut slices = Vec::new();
    ends.reverse();
    while let Some(to) = ends.pop() {
        let need = need(from, to);
        if need <= 1.0 {
            slices.push([to, need]);
            from = to;
        } else {
            ends.push(to);
            ends.push(f64::midpoint(from, to));
        }
        if slices.len() + ends.len() > most {
            return None;
        }
    }
    Some(slices)
}

/// The ends of new slices that share the need of those from `halved` evenly.
fn evened(mut from: f64, slices: &[[f64; 2]]) -> Vec<f64> {
    let total = slices.iter().sum_of(|slice| slice[1]);
    let count = (total / EVEN_NEED).ceil();
    let (mut ends, mut passed) = (Vec::new(), 0.0);
    for &[to, need] in slices {
        loop {
            // How far through this slice the need reaches that of the next new end.
            let next = ends.len() as f64 + 1.0;
            let share = (next / count * total - passed) / need;
            if next >= count || share > 1.0 {
                break;
            }
            ends.push(from + (to - from) * share);
        }
        (from, passed) = (to, passed + need);
    }
    ends.push(from);
    ends
}

impl<'a> SlicedShape<'a> {
    /// `lowest_clip` is a share of the outline's peak.
    pub fn new(outline: &'a Outline, range: Range, lowest_clip: f64) -> Offer<Self> {
        let lowest_clip = lowest_clip * outline.peak();
        let negligible = 1e-6 * lowest_clip * outline.area() / outline.peak() / range.width();
        let stack = SlabStack::under(outline, range, negligible)?;
        Ok(Self { outline, stack, lowest_clip, negligible })
    }

    /// Its mean degree in each slice. Dropping those that cannot matter also keeps denormal
    /// products, which are slow, out of the loop.
    pub fn means(&self, edges: &[f64], precision: Precision) -> Vec<f64> {
        edges.windows(2).map_vec(|ends| {
            let mean = self.across(ends[0], ends[1]).mean;
            if mean > self.negligible { precision.round(mean) } else { 0.0 }
        })
    }

    /// Adds the places of its vertical edges, its feet and the ends of its top, where slices must
    /// end.
    fn add_corners(&self, corners: &mut Vec<f64>) {
        let peak = self.outline.peak();
        for pair in self.outline.knots.windows(2) {
            let (is_vertical, is_level) = (pair[0][0] == pair[1][0], pair[0][1] == pair[1][1]);
            for &[x, degree] in pair {
                if !is_level && (is_vertical || degree == 0.0 || degree == peak) {
                    corners.push(x);
                }
            }
        }
    }

    fn across(&self, from: f64, to: f64) -> SliceDegrees {
        let knots = &self.outline.knots;
        let mut degrees = SliceDegrees { lowest: f64::INFINITY, mean: 0.0, highest: 0.0 };
        let mut index = knots.partition_point(|knot| knot[0] <= from).saturating_sub(1);
        while let [[x0, y0], [x1, y1], ..] = knots[index..]
            && x0 < to
        {
            index += 1;
            if x0 < x1 {
                let (start, stop) = (x0.max(from), x1.min(to));
                let at = |x: f64| ((x1 - x) * y0 + (x - x0) * y1) / (x1 - x0);
                let (left, right) = (at(start), at(stop));
                degrees.lowest = degrees.lowest.min(left).min(right);
                degrees.highest = degrees.highest.max(left).max(right);
                degrees.mean += (stop - start) / (to - from) * (left + right) / 2.0;
            }
        }
        degrees
    }

    /// The worst error in a slice for each unit of its width, as a share of the clipped term's
    /// area. The worst is a clip at the slice's mean, where the error is width × rise ÷ 8.
    fn roughness(&self, from: f64, to: f64) -> f64 {
        let SliceDegrees { lowest, mean, highest } = self.across(from, to);
        let clip = mean.max(self.lowest_clip);
        (highest - lowest) / 8.0 / (clip * self.stack.mean_below(clip)[0])
    }
}
