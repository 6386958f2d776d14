//! The degrees of shapes that follow other inputs, in the quickest form that gives the model's
//! bits.
//!
//! The model's formula for a moving side has to allow for its foot meeting its top. If interval
//! arithmetic shows that they never meet, the side is just (x − foot) ÷ (top − foot). Each point is
//! then written as base × factor + offset, so that all terms are alike and can share a register. If
//! `set` is at least 1, `triangle(0, set, set + 5)` has the points `set × 0 + 0`, `set × 1 + 0` and
//! `set × 1 + 5`.

use fuzzy_model::formula::{Bounds, Expr, Op};
use fuzzy_model::lists::Collect;
use fuzzy_model::{InputFormula, InputId, MovingShape, System};

use super::substituted;
use crate::graph::{Formula, Graph, Id};

/// How often the proof that a side slopes may halve the ranges of inputs.
const HALVINGS: usize = 8;

/// The degree of `input` in `shape`, where `clamped` has the value of each input.
pub fn degree(
    graph: &mut Graph,
    system: &System,
    clamped: &[Id],
    input: InputId,
    shape: &MovingShape,
) -> Formula {
    let (settled, x) = (shape.settled(system), Formula::from(clamped[input]));
    let parameters = settled.iter().map_vec(|parameter| substituted(parameter, clamped));
    let sides = match shape.sides(&settled) {
        Some(sides)
            if shape.is_straight() && slopes(system, &sides[0]) && slopes(system, &sides[1]) =>
        {
            sides
        }
        _ => {
            // With its parameters lowered first, its formula is like those of its siblings.
            let lowered = parameters.iter().map_vec(|parameter| match parameter.constant() {
                Some(value) => value.into(),
                None => graph.lower(parameter).into(),
            });
            return shape.degree(system.precision, &lowered, x);
        }
    };

    let mover = finite_mover(graph, &parameters);
    let mut along = |side: &Option<[InputFormula; 2]>| {
        // A missing side is a shoulder. Its ends are NaN, which `min` passes over.
        let mut point = |end: usize| match side {
            Some(ends) => in_common_form(graph, &substituted(&ends[end], clamped), mover),
            None => in_common_form(graph, &f64::NAN.into(), mover),
        };
        let (foot, top) = (point(0), point(1));
        (x.clone() - foot.clone()) / (top - foot)
    };
    let (rise, fall) = (along(&sides[0]), along(&sides[1]));
    let height = graph.lower(&parameters[parameters.len() - 1]);
    fall.min(rise.min(1.0)).max(0.0) * height
}

/// A node to stand as the base of constant points, times 0. The base of the first point that moves
/// is best, since the register then holds one value in every lane, but it has to be finite.
fn finite_mover(graph: &mut Graph, parameters: &[Formula]) -> Id {
    for parameter in parameters {
        let (base, ..) = peeled(parameter);
        if base.constant().is_none() {
            let mover = graph.lower(base);
            if graph.bounds(mover).is_finite() {
                return mover;
            }
            break;
        }
    }
    graph.constant(0.0)
}

fn in_common_form(graph: &mut Graph, point: &Formula, mover: Id) -> Formula {
    if let Some(value) = point.constant() {
        return Formula::from(mover) * 0.0 + value;
    }
    let (base, factor, offset) = peeled(point);
    Formula::from(graph.lower(base)) * factor + offset
}

/// Reads a formula as base × factor + offset, by taking off its last addition and multiplication
/// of a constant. The base may be any formula. Unlike `Linear`, this never regroups, so the result
/// rounds just as the formula does.
fn peeled(formula: &Formula) -> (&Formula, f64, f64) {
    let (scaled, offset) = match formula {
        Expr::Call(op, operands) => match (op, &operands[..]) {
            (Op::Add, [rest, Expr::Constant(offset)] | [Expr::Constant(offset), rest]) => {
                (rest, *offset)
            }
            (Op::Sub, [rest, Expr::Constant(taken)]) => (rest, -taken),
            _ => (formula, 0.0),
        },
        Expr::Constant(_) | Expr::Leaf(_) => (formula, 0.0),
    };
    if let Expr::Call(Op::Mul, operands) = scaled
        && let [base, Expr::Constant(factor)] | [Expr::Constant(factor), base] = &operands[..]
    {
        return (base, *factor, offset);
    }
    (scaled, 1.0, offset)
}

/// Whether a side, given as its foot and its top, is missing or else never vertical.
fn slopes(system: &System, side: &Option<[InputFormula; 2]>) -> bool {
    let Some([foot, top]) = side else { return true };
    let mut reaches = system.reaches();
    is_never_zero(system, &(top.clone() - foot.clone()), &mut reaches, HALVINGS)
}

/// Tries to show that a formula is not 0 while each input is within its `reaches`, by bisecting the
/// inputs that it reads in turn.
fn is_never_zero(
    system: &System,
    formula: &InputFormula,
    reaches: &mut [Bounds],
    halvings: usize,
) -> bool {
    let bounds = super::bounds_within(formula, system.precision, reaches);
    if !bounds.maybe_nan && (bounds.low > 0.0 || bounds.high < 0.0) {
        return true;
    }
    let inputs = formula.leaves();
    if halvings == 0 || inputs.is_empty() {
        return false;
    }
    let input = inputs[halvings % inputs.len()];
    let whole = reaches[input];
    let middle = system.precision.round(whole.low.midpoint(whole.high));
    let mut holds_in = |half: Bounds| {
        reaches[input] = half;
        is_never_zero(system, formula, reaches, halvings - 1)
    };
    let holds = middle.is_finite()
        && holds_in(Bounds { high: middle, ..whole })
        && holds_in(Bounds { low: middle, ..whole });
    reaches[input] = whole;
    holds
}
