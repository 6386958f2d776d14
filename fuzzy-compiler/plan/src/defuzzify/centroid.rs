//! The last step of every centroid in closed form: the moment divided by the area.

use fuzzy_core::defuzzify::AREA_SCALE;
use fuzzy_model::formula::Op;
use fuzzy_model::outline::Outline;
use fuzzy_model::{Precision, Range};

use super::aggregate::AggregateOutput;
use super::crisp::{CrispValue, Divisor};
use crate::graph::{Graph, Id, held};

/// Past this many slabs or crossings, `PanelAggregate` is smaller and about as quick.
pub const MOST_CENTROID_PARTS: usize = 256;

/// What areas and moments are multiplied by, when they are measured with x from −½ to ½. Their
/// quotient is then an offset from the middle of the range.
#[derive(Clone, Copy)]
pub struct AreaScale {
    pub area: f64,
    pub moment: f64,
}

impl AreaScale {
    /// Areas are scaled by 2⁶⁰, so that denormal strengths keep their digits. A range so wide that
    /// moments would then come within 2⁶⁰ of overflow gets a lower power of 2.
    pub fn new(range: Range, precision: Precision) -> Self {
        let room = precision.largest() / AREA_SCALE / range.width();
        let area = AREA_SCALE.min(room.log2().floor().exp2());
        Self { area, moment: area * range.width() }
    }
}

pub struct CentroidQuotient {
    pub scale: AreaScale,
    range: Range,
    /// Whether rounding could carry the centroid past an end of the range.
    nears_an_end: bool,
}

impl CentroidQuotient {
    pub fn new(aggregate: &AggregateOutput) -> Self {
        let range = aggregate.range;
        // The centroid of a term that is not narrow stays well inside a range that floats resolve.
        let is_narrow = |outline: &Outline| outline.area() < 1e-3 * outline.peak() * range.width();
        let is_coarse = range.width() < 1e-2 * range.middle().abs();
        let nears_an_end = match &aggregate.exact {
            Some(outlines) => is_coarse || outlines.iter().any(is_narrow),
            None => true,
        };
        Self { scale: AreaScale::new(range, aggregate.precision), range, nears_an_end }
    }

    /// The centroid, from an area and a moment that are multiplied by `scale`.
    pub fn lower(&self, graph: &mut Graph, [area, moment]: [Id; 2]) -> CrispValue {
        let middle = graph.constant(self.range.middle());
        let offset = graph.call(&Op::Div, &[moment, area]);
        let mut value = match graph.value(middle) {
            Some(0.0) => graph.unsigned_zero(offset),
            _ => graph.call(&Op::Add, &[offset, middle]),
        };
        if self.nears_an_end {
            value = graph.lower(&held(value, self.range.low, self.range.high));
        }
        let divisor = Some(Divisor { value: area, unit: self.scale.area });
        CrispValue { value, is_nan_when_empty: true, divisor }
    }
}
