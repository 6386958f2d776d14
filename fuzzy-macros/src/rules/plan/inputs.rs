//! From the inputs' fields to the degrees of their terms.

use super::graph::{Formula, Graph, Id, LANES, Node};
use crate::rules::formula::{Bounds, Expr, Op};
use crate::rules::model::{Curve, Input, InputKind, Precision, System};

pub struct Inputs {
    /// As given.
    pub fields: Vec<Id>,
    /// What expressions and bands read.
    pub clamped: Vec<Id>,
    /// What the terms read: either of the above, where both give the same degrees.
    pub seen_by_terms: Vec<Id>,
    /// By input and term.
    pub degrees: Vec<Vec<Id>>,
}

impl Inputs {
    pub fn lower(graph: &mut Graph, system: &System) -> Self {
        let mut inputs = Self {
            fields: Vec::new(),
            clamped: Vec::new(),
            seen_by_terms: Vec::new(),
            degrees: Vec::new(),
        };
        let mut formulas = Vec::new();
        for (index, input) in system.inputs.iter().enumerate() {
            let bounds = match &input.kind {
                InputKind::Number { .. } | InputKind::Degree => Bounds::UNKNOWN,
                InputKind::Flag => Bounds::new(0.0, 1.0),
                InputKind::Choice(choice) => Bounds::new(0.0, choice.variants.len() as f64 - 1.0),
            };
            let field = graph.push(Node::Input(index), bounds);
            let clamped = graph.lower(&input.clamped(field.into()));
            let seen =
                if is_level_outside_range(input, system.precision) { field } else { clamped };
            formulas.push(input.degrees(system.precision, Formula::from(seen)));
            inputs.fields.push(field);
            inputs.clamped.push(clamped);
            inputs.seen_by_terms.push(seen);
        }
        // Filling a quad from two inputs costs a shuffle, which pays only if it saves a quad.
        let quads = |terms: usize| terms.div_ceil(LANES);
        let apart: usize = formulas.iter().map(|terms| quads(terms.len())).sum();
        let all = formulas.concat();
        inputs.degrees = if quads(all.len()) < apart && all.iter().all(is_costly) {
            let mut degrees = graph.lower_row(&all).into_iter();
            formulas.iter().map(|terms| degrees.by_ref().take(terms.len()).collect()).collect()
        } else {
            formulas.iter().map(|terms| graph.lower_row(terms)).collect()
        };
        inputs
    }

    /// A NaN belongs to no term. Only an explanation shows that: the outputs take their defaults.
    pub fn empty_where_nan(&mut self, graph: &mut Graph) {
        let zero = graph.constant(0.0);
        for (degrees, &field) in self.degrees.iter_mut().zip(&self.fields) {
            for degree in degrees {
                *degree = graph.call(&Op::IfNan, &[field, field, zero, *degree]);
            }
        }
    }
}

fn is_costly(formula: &Formula) -> bool {
    matches!(formula, Expr::Call(op, arguments) if *op == Op::Exp2 || arguments.iter().any(is_costly))
}

/// Whether clamping would change no degree.
fn is_level_outside_range(input: &Input, precision: Precision) -> bool {
    let InputKind::Number { range, terms, .. } = &input.kind else { return false };
    let [low, high] = [range.low, range.high].map(|end| precision.round(end));
    terms.iter().all(|term| {
        let Curve::Polyline(vertices) = &term.meaning.curve else { return false };
        let degree = term.meaning.degree(precision, Expr::X);
        let level =
            |end: f64, beyond: f64| degree.at(precision, end) == degree.at(precision, beyond);
        vertices.iter().all(|vertex| range.low <= vertex.x && vertex.x <= range.high)
            && level(low, f64::NEG_INFINITY)
            && level(high, f64::INFINITY)
    })
}
