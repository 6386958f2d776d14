//! Area and moment of clipped smooth terms, from a table for each face.
//!
//! A table holds area ÷ height and moment ÷ height, by depth = √(log2(ceiling ÷ height)). That is
//! the distance from a Gaussian's centre, so few rows cover both its peak and its farthest tail.

use std::rc::Rc;

use fuzzy_core::math::Lanes;

use super::Aggregate;
use super::centroid::Scale;
use super::regions::{Slab, faces};
use crate::rules::formula::{Bounds, Op};
use crate::rules::model::{Precision, SNorm};
use crate::rules::outline::Outline;
use crate::rules::plan::graph::{Formula, Graph, Id, LANES};
use crate::rules::plan::routine::Routine;

/// Beyond these, the sweep takes less flash and less time to build.
const MOST_SHAPES: usize = 9;
const MOST_LAYERS: usize = 128;
const MOST_ROWS: usize = 8192;
/// The errors allowed in an outline and in a table, as shares of a term's area.
const OUTLINE_TOLERANCE: f64 = 2e-4;
const TABLE_TOLERANCE: f64 = 2.5e-4;

pub struct Levels {
    /// The highest peak.
    ceiling: f64,
    /// The layers that cover each face, and its table.
    faces: Vec<(Vec<usize>, Table)>,
}

#[derive(Clone)]
struct Table {
    top: f64,
    first_depth: f64,
    rows_per_depth: f64,
    rows: usize,
    routine: Rc<Routine>,
}

/// Slabs, with the area and the moment below each.
struct Stack(Vec<(Slab, [f64; 2])>);

impl Stack {
    fn new(slabs: &[Slab]) -> Self {
        let mut sum = [0.0; 2];
        let with_sum = |&slab: &Slab| {
            let (before, own) = (sum, slab.below(slab.top));
            sum = [sum[0] + own[0], sum[1] + own[1]];
            (slab, before)
        };
        Self(slabs.iter().map(with_sum).collect())
    }

    /// The area and the moment below a height, each divided by it.
    fn mean_below(&self, height: f64) -> [f64; 2] {
        let reached = self.0.partition_point(|entry| entry.0.bottom < height);
        let Some((slab, before)) = self.0[..reached].last() else { return [0.0; 2] };
        let own = slab.below(height);
        [(before[0] + own[0]) / height, (before[1] + own[1]) / height]
    }
}

impl Levels {
    pub(super) fn of(aggregate: &Aggregate) -> Option<Self> {
        let summed = aggregate.aggregation == SNorm::Sum;
        if aggregate.layers.len() > if summed { MOST_LAYERS } else { MOST_SHAPES } {
            return None;
        }
        let outlines = aggregate.outlines(OUTLINE_TOLERANCE);
        // Squared slopes must fit an f64, which still leaves 21 sigmas of a Gaussian.
        let floor = aggregate.precision.smallest_normal().max(1e-100);
        let slice = |outlines: &[&Outline]| faces(outlines, aggregate.range, floor / 2.0);
        let alone = |outline| Some(Stack::new(&slice(&[outline])?.into_values().next()?));
        let alone: Vec<Stack> = outlines.iter().map(alone).collect::<Option<_>>()?;
        let ceiling =
            aggregate.precision.round(outlines.iter().map(Outline::peak).fold(0.0, f64::max));
        let tabulator =
            Tabulator { ceiling, floor, scale: Scale::new(aggregate.range, aggregate.precision) };
        let (faces, rows): (Vec<(Vec<usize>, Table)>, usize) = if summed {
            let tables: Vec<Table> =
                alone.iter().map(|own| tabulator.table(own, &[own])).collect::<Option<_>>()?;
            let layers = aggregate.layers.iter().enumerate();
            let faces =
                layers.map(|(layer, &(shape, _))| (vec![layer], tables[shape].clone())).collect();
            (faces, tables.iter().map(|table| table.rows).sum())
        } else {
            let face = |(layers, slabs): (Vec<usize>, Vec<Slab>)| {
                let covers: Vec<&Stack> = layers.iter().map(|&layer| &alone[layer]).collect();
                Some((layers, tabulator.table(&Stack::new(&slabs), &covers)?))
            };
            let faces: Vec<_> = slice(&outlines.iter().collect::<Vec<_>>())?
                .into_iter()
                .map(face)
                .collect::<Option<_>>()?;
            let rows = faces.iter().map(|face| face.1.rows).sum();
            (faces, rows)
        };
        (rows <= MOST_ROWS).then_some(Self { ceiling, faces })
    }

    pub fn lower(&self, graph: &mut Graph, strengths: &[Id]) -> [Id; 2] {
        let precision = graph.precision;
        let depth = |&strength: &Id| {
            let height = Formula::from(strength).max(precision.smallest_normal());
            (self.ceiling.log2() - height.then(Op::RoughLog2)).max(0.0).then(Op::Sqrt)
        };
        let depths = graph.lower_row(&strengths.iter().map(depth).collect::<Vec<_>>());
        let rounder = if precision == Precision::Single { f32::ROUNDER } else { f64::ROUNDER };
        let mut parts = Vec::new();
        for faces in self.faces.chunks(LANES) {
            let (mut numbers, mut lower_weights, mut upper_weights) =
                (Vec::new(), Vec::new(), Vec::new());
            for (layers, table) in faces {
                let of =
                    |values: &[Id]| layers.iter().map(|&layer| values[layer]).collect::<Vec<_>>();
                let height = Formula::from(graph.extreme(&Op::Max, &of(strengths))).min(table.top);
                let depth = Formula::from(graph.extreme(&Op::Min, &of(&depths)));
                let row = ((depth - table.first_depth) * table.rows_per_depth)
                    .clamp(0.0, table.rows as f64 - 1.01);
                let number = row.clone() - 0.5 + rounder;
                let upper = height.clone() * (row - (number.clone() - rounder));
                numbers.push(number);
                lower_weights.push(height - upper.clone());
                upper_weights.push(upper);
            }
            let [numbers, lower, upper] =
                [numbers, lower_weights, upper_weights].map(|row| graph.lower_row(&row));
            for (lane, (_, table)) in faces.iter().enumerate() {
                let bounds = Bounds::new(-precision.largest(), precision.largest());
                let rows = graph.routine(&table.routine, vec![vec![numbers[lane]]], LANES, bounds);
                let weights = vec![lower[lane], lower[lane], upper[lane], upper[lane]];
                parts.extend(graph.lanewise(&Op::Mul, vec![rows, weights]));
            }
        }
        let sums = graph.add_rows(&parts);
        graph.add_halves(&sums)
    }
}

struct Tabulator {
    ceiling: f64,
    floor: f64,
    scale: Scale,
}

impl Tabulator {
    /// The coarsest table of `face` whose error is small beside each term that can cover it.
    fn table(&self, face: &Stack, covers: &[&Stack]) -> Option<Table> {
        let (lowest, highest) = (face.0.first()?.0, face.0.last()?.0);
        let depth = |height: f64| (self.ceiling / height).log2().max(0.0).sqrt();
        let height = |depth: f64| self.ceiling * (-depth * depth).exp2();
        // A face that reaches the ground has all but stopped widening well below its lowest bend.
        let bottom =
            if lowest.bottom > 0.0 { lowest.bottom } else { (lowest.top * 1e-5).max(self.floor) };
        let (first_depth, span) =
            (depth(highest.top), (depth(bottom) - depth(highest.top)).max(1e-3));
        let fits = |depth: f64, guess: [f64; 2]| {
            let truth = face.mean_below(height(depth));
            let error = (truth[0] - guess[0]).abs().max(2.0 * (truth[1] - guess[1]).abs());
            covers.iter().all(|cover| error <= TABLE_TOLERANCE * cover.mean_below(height(depth))[0])
        };
        let mut steps = 6;
        while steps < MOST_ROWS {
            let at = |row: f64| first_depth + span * row / steps as f64;
            let mut rows: Vec<[f64; 2]> =
                (0..=steps).map(|row| face.mean_below(height(at(row as f64)))).collect();
            let between =
                |row: usize| [0, 1].map(|part| f64::midpoint(rows[row][part], rows[row + 1][part]));
            if (0..steps).all(|row| fits(at(row as f64 + 0.5), between(row))) {
                if lowest.bottom > 0.0 {
                    rows[steps] = [0.0; 2];
                }
                // The lookup stops just short of the last row, so that one is repeated.
                rows.push(rows[steps]);
                let scaled =
                    rows.iter().map(|row| [row[0] * self.scale.area, row[1] * self.scale.moment]);
                let routine = Rc::new(Routine::Levels(scaled.collect()));
                return Some(Table {
                    top: highest.top,
                    first_depth,
                    rows_per_depth: steps as f64 / span,
                    rows: rows.len(),
                    routine,
                });
            }
            steps += steps / 2;
        }
        None
    }
}
