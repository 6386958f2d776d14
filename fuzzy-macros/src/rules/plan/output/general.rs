//! Aggregates that have no closed form here: swept, or sampled on request.

use std::rc::Rc;

use super::Aggregate;
use crate::rules::formula::{Bounds, Op};
use crate::rules::model::{Hedge, Output, Point, SNorm, Sampling, Shape, TNorm};
use crate::rules::plan::graph::{Graph, Id};
use crate::rules::plan::routine::{Routine, Sample, Sweep};

pub(super) fn routine(aggregate: &Aggregate, sampling: Sampling) -> Routine {
    let Aggregate { point, aggregation, range, precision, .. } = *aggregate;
    let layers = aggregate.layers.clone();
    if let Some(grid) = sampling.grid(range) {
        let sampled = |&(shape, hedges): &(&Shape, &[Hedge])| {
            let mut degrees = shape.sampled(hedges, grid, range);
            let counts = |degree: &f64| precision.round(*degree) > 0.0;
            degrees.truncate(degrees.iter().rposition(counts).map_or(0, |last| last + 1));
            let skipped = degrees.iter().position(counts).unwrap_or(0);
            (skipped, degrees.split_off(skipped))
        };
        let (shapes, nearest_half) = (
            aggregate.shapes.iter().map(sampled).collect(),
            matches!(sampling, Sampling::Midpoints(_)),
        );
        return Routine::Sample(Sample { point, nearest_half, shapes, layers, aggregation, grid });
    }
    // A bisector in a valley moves far for a small change in area.
    let outline_tolerance = match point {
        Point::Centroid => 4e-4,
        Point::Bisector => 4e-5,
        Point::Maximum(_) => 2e-4,
    };
    let outlines = aggregate
        .outlines(outline_tolerance)
        .iter()
        .map(|outline| outline.rounded(precision))
        .collect();
    // Where nothing has a corner, a parabola through three points fits far better than its chord.
    let smooth = matches!(aggregation, SNorm::ProbabilisticSum | SNorm::Einstein)
        && layers.iter().all(|layer| layer.1 != TNorm::Hamacher);
    let tolerance = if smooth && point == Point::Centroid { 2e-2 } else { 2e-4 };
    Routine::Sweep(Sweep { point, outlines, layers, aggregation, range, tolerance })
}

pub fn lower(graph: &mut Graph, routine: &Rc<Routine>, output: &Output, strengths: Vec<Id>) -> Id {
    let mut point = graph.routine(routine, vec![strengths], 1, Bounds::UNKNOWN)[0];
    // A rule is known to fire, but the area under a denormal strength can still underflow.
    if let (None, Some(range)) = (output.default, output.range()) {
        let middle = graph.constant(range.middle());
        point = graph.call(&Op::IfNan, &[point, point, middle, point]);
    }
    graph.unsigned_zero(point)
}
