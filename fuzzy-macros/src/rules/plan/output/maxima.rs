//! The maxima of an aggregate of straight, single-hilled terms, without a loop.
//!
//! Each term that reaches the aggregate's height does so over one interval.

use super::{Aggregate, held};
use crate::rules::formula::{Expr, Op};
use crate::rules::model::{Curve, Maximum, Precision, Range, SNorm, TNorm};
use crate::rules::outline::Flank;
use crate::rules::plan::graph::{Formula, Graph, Id};

const MOST_HILLS: usize = 32;
const MOST_KNOTS: usize = 24;

pub struct Hills {
    which: Maximum,
    /// Min implication, where a hill is cut off; not product, where it is scaled.
    clipped: bool,
    range: Range,
    /// Their intervals start in this order at every height.
    hills: Vec<Hill>,
}

struct Hill {
    layer: usize,
    peak: f64,
    flanks: [Flank; 2],
}

impl Hill {
    fn start_at(&self, height: f64) -> f64 {
        let spread = self.flanks[0].spread.degree(Precision::Double, Expr::X);
        self.flanks[0].top - spread.at(Precision::Double, self.peak - height)
    }

    /// The heights just below and above each bend of its left side.
    fn bends(&self) -> Vec<f64> {
        let Curve::Polyline(vertices) = &self.flanks[0].spread else { return Vec::new() };
        vertices
            .iter()
            .flat_map(|vertex| [-1e-6, 1e-6].map(|nudge| self.peak - vertex.x + nudge))
            .collect()
    }

    fn never_starts_after(&self, other: &Self) -> bool {
        let heights = self.bends().into_iter().chain(other.bends()).chain([0.0]);
        let mut shared = heights.map(|height| height.clamp(0.0, self.peak.min(other.peak)));
        shared.all(|height| self.start_at(height) <= other.start_at(height))
    }
}

impl Hills {
    pub(super) fn of(aggregate: &Aggregate, which: Maximum) -> Option<Self> {
        let implication =
            aggregate.implication().filter(|norm| matches!(norm, TNorm::Min | TNorm::Product))?;
        let outlines = aggregate.exact_outlines()?;
        let small = outlines.len() <= MOST_HILLS
            && outlines.iter().all(|outline| outline.knots.len() <= MOST_KNOTS);
        if aggregate.aggregation != SNorm::Max || !small {
            return None;
        }
        let mut hills = Vec::new();
        for (layer, outline) in outlines.iter().enumerate() {
            hills.push(Hill {
                layer,
                peak: outline.peak(),
                flanks: outline.flanks(aggregate.precision)?,
            });
        }
        hills.sort_by(|a, b| a.flanks[0].top.total_cmp(&b.flanks[0].top));
        let clipped = implication == TNorm::Min;
        let in_order = || {
            (0..hills.len()).all(|index| {
                hills[..index].iter().all(|earlier| earlier.never_starts_after(&hills[index]))
            })
        };
        (which != Maximum::Mean || !clipped || in_order()).then_some(Self {
            which,
            clipped,
            range: aggregate.range,
            hills,
        })
    }

    /// It means nothing if no rule fired.
    pub fn lower(&self, graph: &mut Graph, strengths: &[Id]) -> Id {
        let precision = graph.precision;
        let implied = |hill: &Hill| {
            let strength = Formula::from(strengths[hill.layer]);
            if self.clipped { strength.min(hill.peak) } else { strength * hill.peak }
        };
        let heights = graph.lower_row(&self.hills.iter().map(implied).collect::<Vec<_>>());
        let top = graph.extreme(&Op::Max, &heights);
        let [left, right] = [0, 1].map(|side| {
            let spread = |hill: &Hill| match self.clipped {
                true => hill.flanks[side].spread.degree(precision, hill.peak - Formula::from(top)),
                false => 0.0.into(),
            };
            graph.lower_row(&self.hills.iter().map(spread).collect::<Vec<_>>())
        });
        let mut row = |value: &dyn Fn(usize, &Hill) -> Formula, otherwise: f64| {
            let if_highest = |(index, hill)| {
                Formula::from(heights[index]).if_less(top, otherwise, value(index, hill))
            };
            graph.lower_row(&self.hills.iter().enumerate().map(if_highest).collect::<Vec<_>>())
        };
        let (below, above) = (-precision.largest(), precision.largest());
        let starts = row(&|index, hill| hill.flanks[0].top - Formula::from(left[index]), above);
        let ends = row(&|index, hill| hill.flanks[1].top + Formula::from(right[index]), below);
        // Measured from the top, so that the length at a peak is exactly 0.
        let lengths = row(
            &|index, hill| {
                Formula::from(left[index])
                    + right[index]
                    + (hill.flanks[1].top - hill.flanks[0].top)
            },
            0.0,
        );
        let point = match self.which {
            Maximum::Smallest => graph.extreme(&Op::Min, &starts),
            Maximum::Largest => graph.extreme(&Op::Max, &ends),
            Maximum::Mean => {
                let counts = row(&|_, _| 1.0.into(), 0.0);
                self.mean(graph, [&starts, &ends, &lengths, &counts])
            }
        };
        let point = graph.lower(&held(point, self.range.low, self.range.high));
        graph.unsigned_zero(point)
    }

    fn mean(&self, graph: &mut Graph, [starts, ends, lengths, counts]: [&[Id]; 4]) -> Id {
        let mut covered = graph.constant(f64::NEG_INFINITY);
        let mut sums = [graph.constant(0.0); 4];
        for index in 0..self.hills.len() {
            let overlap = (Formula::from(covered) - starts[index]).max(0.0);
            let length = graph.lower(&(Formula::from(lengths[index]) - overlap).max(0.0));
            let end = Formula::from(ends[index]).max(self.range.low);
            let middle = graph.lower(&(end - Formula::from(length) * 0.5));
            let count =
                graph.lower(&Formula::from(covered).if_less(starts[index], counts[index], 0.0));
            let weight = Formula::from(length) * (1.0 / self.range.width());
            let terms =
                [weight.clone(), weight * middle, count.into(), Formula::from(count) * middle];
            for (sum, term) in sums.iter_mut().zip(terms) {
                *sum = graph.lower(&(term + *sum));
            }
            covered = graph.call(&Op::Max, &[covered, ends[index]]);
        }
        let [length, moment, peaks, peak_sum] = sums;
        let by_length =
            |plateaus: Id, peaks: Id| Formula::from(0.0).if_less(length, plateaus, peaks);
        graph.lower(&(by_length(moment, peak_sum) / by_length(length, peaks)))
    }
}
