//! Cuts an input's values into pieces, in each of which a few neighbouring terms are all that hold.
//!
//! Within a piece, each of those terms that is a trapezoid is just one of its sides, held to `0..=1`.
//! That is the very float which its whole formula gives, because the other side is at least 1 there.
//!
//! # Example
//!
//! `falling(0, 3)`, `triangle(0, 2, 6)` and `rising(4, 6)` have at most two terms above 0 at once.
//! Up to 2, those are the first and the rising side of the second. After 2 the second falls, so a
//! piece starts there. The first ends at 3 and the third begins at 4, where the last piece starts.

use fuzzy_model::formula::polyline::{self, Trapezoid};
use fuzzy_model::formula::{Expr, Op};
use fuzzy_model::lists::Collect;
use fuzzy_model::{Curve, Precision, Range, Shape};

pub struct AxisPiece {
    pub start: f64,
    /// The place of the first of its terms on the axis.
    pub first: usize,
    /// A side for each of its terms. It is empty unless all the terms are trapezoids.
    pub sides: Vec<TermSide>,
}

/// The line through 0 at `foot` and 1 at `top`, held to `0..=1`, and then times `height`.
#[derive(Clone, Copy)]
pub struct TermSide {
    pub foot: f64,
    pub top: f64,
    pub slope: f64,
    pub height: f64,
}

/// A term of an axis.
pub struct AxisTerm {
    /// It is 0 outside this.
    pub support: Range,
    pub trapezoid: Option<Trapezoid>,
}

impl TermSide {
    fn new(precision: Precision, [foot, top]: [f64; 2], height: f64) -> Self {
        Self { foot, top, slope: polyline::slope(precision, foot, top, 0.0, 1.0), height }
    }

    /// A side that is level all over a piece, because its slope lies beyond the largest float. Only
    /// the first piece holds −∞, and it does not hold ∞, so the slope goes to the far end.
    fn level(precision: Precision, is_full: bool, is_first: bool, height: f64) -> Self {
        let far = if is_first { 1.0 } else { -1.0 };
        let (largest, endless) = (far * precision.largest(), far * f64::INFINITY);
        match is_full {
            true => Self { foot: endless, top: largest, slope: -far, height },
            false => Self { foot: largest, top: endless, slope: far, height },
        }
    }

    /// Its value before the height.
    pub fn at(self, precision: Precision, x: f64) -> f64 {
        let arguments = [Expr::X, self.foot.into(), self.top.into(), self.slope.into()];
        Expr::call(Op::Ramp, arguments).at(precision, x)
    }
}

impl AxisPiece {
    /// A degree that one of its terms reaches at every value from its start to `end`. A side is
    /// monotone, so over either half of the piece it is least at an end of that half.
    pub fn least_strongest(&self, precision: Precision, end: f64) -> f64 {
        let middle = self.start.max(-precision.largest()).midpoint(end.min(precision.largest()));
        [self.start, end].iter().min_of(1.0, |&outer| {
            self.sides.iter().max_of(0.0, |side| {
                side.at(precision, outer).min(side.at(precision, middle)) * side.height
            })
        })
    }
}

/// The shape as a trapezoid with one height, if each of its sloping sides comes to 1 at its top.
pub fn trapezoid(precision: Precision, shape: &Shape) -> Option<Trapezoid> {
    let Curve::Polyline(vertices) = &shape.curve else { return None };
    let mut found = Trapezoid::rounded(precision, vertices)?;
    for side in found.sides {
        if let Some([foot, top]) = side
            && foot != top
            && TermSide::new(precision, [foot, top], 1.0).at(precision, top) != 1.0
        {
            return None;
        }
    }
    // Two heights would round twice.
    if found.height != 1.0 && shape.height != 1.0 {
        return None;
    }
    found.height *= shape.height;
    Some(found)
}

/// The side that gives a trapezoid's degree from `start` on, and the first value for which it does not.
fn side_from(
    precision: Precision,
    shape: &Trapezoid,
    start: f64,
    is_first: bool,
) -> (TermSide, f64) {
    let Trapezoid { sides: [rise, fall], height } = *shape;
    let level = |is_full: bool| TermSide::level(precision, is_full, is_first, height);
    let after_top = match fall {
        Some([_, top]) => precision.next_up(top),
        None => f64::INFINITY,
    };
    match (rise, fall) {
        (Some([foot, top]), _) if start < top && foot == top => (level(false), top),
        (Some(rise @ [_, top]), _) if start < top => {
            (TermSide::new(precision, rise, height), after_top)
        }
        (_, Some(fall @ [foot, top])) if foot != top => {
            (TermSide::new(precision, fall, height), f64::INFINITY)
        }
        _ if start < after_top => (level(true), after_top),
        _ => (level(false), f64::INFINITY),
    }
}

/// The pieces of `covered`, for terms from left to right of which any that hold together are among
/// `width` neighbours. That must be fewer than all of them, so there are two pieces or more.
pub fn cut(
    precision: Precision,
    terms: &[AxisTerm],
    width: usize,
    covered: Range,
) -> Vec<AxisPiece> {
    let are_trapezoids = terms.iter().all(|term| term.trapezoid.is_some());
    let (mut pieces, mut start, mut first) = (Vec::new(), covered.low, 0);
    loop {
        while first + width < terms.len() && terms[first].support.high < start {
            first += 1;
        }
        let (mut sides, mut end) = (Vec::new(), f64::INFINITY);
        if let Some(next) = terms.get(first + width) {
            end = next.support.low;
        }
        for term in &terms[first..first + width] {
            if let (true, Some(shape)) = (are_trapezoids, &term.trapezoid) {
                let (side, until) = side_from(precision, shape, start, pieces.is_empty());
                sides.push(side);
                end = end.min(until);
            }
        }
        pieces.push(AxisPiece { start, first, sides });
        if end > covered.high || end == f64::INFINITY {
            return pieces;
        }
        start = end;
    }
}

#[test]
fn cuts_the_example() {
    let term = |low: f64, high: f64, rise, fall| AxisTerm {
        support: Range { low, high },
        trapezoid: Some(Trapezoid { sides: [rise, fall], height: 1.0 }),
    };
    let terms = [
        term(0.0, 2.99, None, Some([3.0, 0.0])),
        term(0.0, 5.99, Some([0.0, 2.0]), Some([6.0, 2.0])),
        term(4.0, 6.0, Some([4.0, 6.0]), None),
    ];
    let pieces = cut(Precision::Single, &terms, 2, Range { low: 0.0, high: 6.0 });
    let found: Vec<_> = pieces
        .iter()
        .map(|piece| (piece.start as f32, piece.first, piece.sides[0].foot, piece.sides[1].foot))
        .collect();
    assert_eq!(found, [(0.0, 0, 3.0, 0.0), (2f32.next_up(), 0, 3.0, 6.0), (4.0, 1, 6.0, 4.0)]);
}
