//! Splits an input's values into intervals, and finds those in which a term is certainly 0.
//!
//! The cuts are at the feet of the terms. `triangle(0, 2, 4)` and `triangle(2, 4, 6)` on `0..=8`
//! give the intervals `0..2`, `2..4`, `4..6` and `6..=8`. The first term may hold in the first two,
//! and the second in the second and third. That is shown by interval arithmetic on the term's own
//! formula, so it is true of the floats as they are computed. The cuts affect only how much is
//! shown.

use fuzzy_model::formula::{Bounds, Expr};
use fuzzy_model::lists::{Collect, Order};
use fuzzy_model::{
    Curve, Hedge, InputFormula, InputId, InputKind, Membership, MovingShape, Precision, Range,
    System, TermId,
};

use super::bounds_within;
use crate::grouping::sort_distinct;

pub struct InputIntervals<'a> {
    /// Where each interval but the first begins.
    pub starts: Vec<f64>,
    system: &'a System,
    input: InputId,
    /// The range that the intervals cover together.
    pub covered: Range,
    /// The formula of each term.
    degrees: Vec<InputFormula>,
    /// The bounds of every input, for the terms that others move.
    reaches: Vec<Bounds>,
    /// The extent of each term, once it has been asked for.
    known: Vec<Option<TermExtent>>,
}

/// The first and the last interval in which a term may be above 0.
#[derive(Clone, Copy)]
pub struct TermExtent {
    pub first: usize,
    pub last: usize,
    pub term: TermId,
}

impl<'a> InputIntervals<'a> {
    /// At most `most` intervals. If the terms have more feet, only every so many is a cut.
    pub fn of(system: &'a System, input: InputId, most: usize) -> Self {
        let (precision, reaches, mut cuts) = (system.precision, system.reaches(), Vec::new());
        let covered = match &system.inputs[input].kind {
            InputKind::Number { range, clamp, terms } => {
                for term in terms {
                    match &term.meaning {
                        Membership::Fixed(shape) => add_feet(&mut cuts, &shape.curve, precision),
                        Membership::Moving(shape) => {
                            add_moving_feet(&mut cuts, shape, system, &reaches);
                        }
                    }
                }
                if *clamp { *range } else { Range::EVERYTHING }
            }
            InputKind::Degree | InputKind::Flag => {
                cuts = vec![precision.next_up(0.0), 1.0];
                Range::UNIT
            }
            InputKind::Choice(choice) => {
                cuts = (1..choice.variants.len()).map_vec(|variant| variant as f64);
                Range { low: 0.0, high: choice.variants.len() as f64 }
            }
        };
        let (low, high) = (precision.round(covered.low), precision.round(covered.high));
        let mut cuts = cuts.into_iter().filter_vec(|&cut| low < cut && cut <= high);
        sort_distinct(&mut cuts);
        let every = (cuts.len() + 1).div_ceil(most);
        let starts = (0..cuts.len() / every).map_vec(|index| cuts[(index + 1) * every - 1]);
        let degrees = system.degrees(input);
        let known = vec![None; degrees.len()];
        Self { starts, system, input, covered: Range { low, high }, degrees, reaches, known }
    }

    pub fn count(&self) -> usize {
        self.starts.len() + 1
    }

    /// The first and the last float of an interval.
    pub fn ends(&self, interval: usize) -> Range {
        let Range { mut low, mut high } = self.covered;
        if interval > 0 {
            low = self.starts[interval - 1];
        }
        if interval < self.starts.len() {
            high = self.system.precision.next_down(self.starts[interval]);
        }
        Range { low, high }
    }

    /// The extents of some terms, sorted from left to right.
    pub fn extents(&mut self, terms: &[TermId]) -> Vec<TermExtent> {
        let mut extents = Vec::new();
        for &term in terms {
            if let Some(known) = self.known[term] {
                extents.push(known);
                continue;
            }
            let (mut first, mut last) = (0, self.count() - 1);
            while first <= last && !self.may_hold(term, &[], first) {
                first += 1;
            }
            if first > last {
                // A term that never holds may stand anywhere.
                (first, last) = (0, 0);
            }
            while first < last && !self.may_hold(term, &[], last) {
                last -= 1;
            }
            extents.push(*self.known[term].insert(TermExtent { first, last, term }));
        }
        let key = |extent: &TermExtent| [extent.first, extent.last, extent.term.0];
        extents.order_by(|a, b| key(a)[..].cmp(&key(b)[..]));
        extents
    }

    /// Whether the hedged term may be above 0 anywhere in an interval.
    pub fn may_hold(&self, term: TermId, hedges: &[Hedge], interval: usize) -> bool {
        let (precision, x) = (self.system.precision, self.ends(interval).bounds());
        let read = |&input: &InputId| if input == self.input { x } else { self.reaches[input] };
        let mut degree = self.degrees[term].bounds(precision, &read);
        // A NaN in an input that moves the term empties it, and `explain` then shows `not` as
        // firing.
        if self.system.inputs[self.input].moving_shape(term).is_some() {
            degree.low = 0.0;
        }
        for hedge in hedges {
            degree = hedge.formula(precision, Expr::X).bounds(precision, &|()| degree);
        }
        degree.maybe_nan || degree.high > 0.0
    }
}

/// Adds the places at which a curve may leave 0. A curve with endless tails has none.
fn add_feet(feet: &mut Vec<f64>, curve: &Curve, precision: Precision) {
    match curve {
        Curve::Polyline(vertices) => {
            for vertex in vertices {
                if vertex.left == 0.0 || vertex.right == 0.0 {
                    feet.push(precision.round(vertex.x));
                }
            }
        }
        Curve::Parabolas { .. }
        | Curve::Cosine { .. }
        | Curve::Arc { .. }
        | Curve::SemiEllipse { .. } => {
            for x in curve.landmarks() {
                feet.push(precision.round(x));
            }
        }
        Curve::Product(parts) => {
            add_feet(feet, &parts[0].curve, precision);
            add_feet(feet, &parts[1].curve, precision);
        }
        Curve::Gaussian { .. }
        | Curve::GaussianProduct(..)
        | Curve::Bell { .. }
        | Curve::Sigmoid { .. }
        | Curve::Spike { .. }
        | Curve::Concave { .. }
        | Curve::Distance(_)
        | Curve::Excess(_)
        | Curve::Formula { .. } => {}
    }
}

/// Adds the places that are as far out as the feet of a moving shape can go.
fn add_moving_feet(feet: &mut Vec<f64>, shape: &MovingShape, system: &System, reaches: &[Bounds]) {
    let Some([left, right]) = &shape.sides(&shape.settled(system)) else { return };
    if let Some([foot, _]) = left {
        feet.push(bounds_within(foot, system.precision, reaches).low);
    }
    if let Some([foot, _]) = right {
        feet.push(bounds_within(foot, system.precision, reaches).high);
    }
}
