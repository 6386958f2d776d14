//! Fuzzification: from the inputs' fields to the degrees of their terms.

mod intervals;
mod moving;

use fuzzy_model::formula::{Bounds, Expr, Op, polyline};
use fuzzy_model::lists::Collect;
use fuzzy_model::{
    Curve, Input, InputFormula, InputId, InputKind, Membership, Precision, Range, Shape, System,
    TermId,
};

use crate::graph::{Formula, Graph, Id, Node};
pub use intervals::InputIntervals;

/// The nodes of each input.
pub struct InputNodes {
    /// The values that the caller gave.
    pub fields: Vec<Id>,
    /// The values held to their ranges, which expressions and bands read.
    pub clamped: Vec<Id>,
    /// The values that the terms read: the fields, wherever clamping would change no degree.
    pub seen_by_terms: Vec<Id>,
    /// For each input, the degree of each of its terms.
    pub degrees: Vec<Vec<Id>>,
}

impl InputNodes {
    /// With `has_soft_floats`, a trapezoid takes a form that only compares where it is level.
    pub fn lower(graph: &mut Graph, system: &System, has_soft_floats: bool) -> Self {
        let (precision, mut fields, mut clamped) = (system.precision, Vec::new(), Vec::new());
        for index in InputId::all(system.inputs.len()) {
            let input = &system.inputs[index];
            let field = graph.push(Node::Input(index), field_bounds(input, precision));
            fields.push(field);
            clamped.push(graph.lower(&input.clamped(field.into())));
        }
        let (mut seen_by_terms, mut formulas) = (clamped.clone(), Vec::new());
        for index in InputId::all(system.inputs.len()) {
            let input = &system.inputs[index];
            let mut own = match unclamped_degrees(input, precision, fields[index]) {
                Some(own) => {
                    seen_by_terms[index] = fields[index];
                    own
                }
                None => clamped_degrees(graph, system, &clamped, index),
            };
            if has_soft_floats {
                use_ramps(&mut own, input, precision, clamped[index]);
            }
            formulas.push(own);
        }
        Self { fields, clamped, seen_by_terms, degrees: graph.bundle_sets(&formulas) }
    }

    /// A formula of the inputs, over their clamped nodes.
    pub fn clamped_in(&self, formula: &InputFormula) -> Formula {
        substituted(formula, &self.clamped)
    }

    /// Lowers a rule's weight. In an explanation it is 0 if it reads a NaN, as degrees are.
    pub fn weight(&self, graph: &mut Graph, formula: &InputFormula, is_explained: bool) -> Id {
        let weight = graph.lower(&self.clamped_in(formula));
        if is_explained { self.zero_if_nan(graph, weight, &formula.leaves()) } else { weight }
    }

    fn zero_if_nan(&self, graph: &mut Graph, mut value: Id, read: &[InputId]) -> Id {
        let zero = graph.constant(0.0);
        for &input in read {
            let field = self.fields[input];
            value = graph.call(&Op::IfNan, &[field, field, zero, value]);
        }
        value
    }

    /// Makes a NaN belong to no term, and empty the terms that it moves. Only an explanation needs
    /// this, since after a NaN the outputs take their defaults.
    pub fn empty_where_nan(&mut self, graph: &mut Graph, system: &System) {
        for input in InputId::all(system.inputs.len()) {
            for term in TermId::all(self.degrees[input].len()) {
                let mut read = Vec::new();
                if let Some(shape) = system.inputs[input].moving_shape(term) {
                    for &mover in &shape.reads() {
                        read.push(mover);
                    }
                }
                read.push(input);
                self.degrees[input][term] =
                    self.zero_if_nan(graph, self.degrees[input][term], &read);
            }
        }
        // Clamping makes a number of a NaN, and a filter would pass over rules by that number.
        for (input, &field) in self.fields.iter().enumerate() {
            let seen = self.seen_by_terms[input];
            self.seen_by_terms[input] = graph.call(&Op::IfNan, &[field, field, field, seen]);
        }
    }
}

/// A formula of the inputs, with each input replaced by its node among `values`.
fn substituted(formula: &InputFormula, values: &[Id]) -> Formula {
    formula.map(&|&input| values[input].into())
}

/// The bounds of a formula while each input is within its `reaches`.
fn bounds_within(formula: &InputFormula, precision: Precision, reaches: &[Bounds]) -> Bounds {
    formula.bounds(precision, &|&input| reaches[input])
}

fn field_bounds(input: &Input, precision: Precision) -> Bounds {
    match (&input.kind, input.integer) {
        (_, Some(integer)) => integer.range(precision).bounds(),
        (InputKind::Number { .. } | InputKind::Degree, None) => Bounds::UNKNOWN,
        (InputKind::Flag | InputKind::Choice(_), None) => input.extent().bounds(),
    }
}

fn clamped_degrees(
    graph: &mut Graph,
    system: &System,
    clamped: &[Id],
    input: InputId,
) -> Vec<Formula> {
    let degrees = system.degrees(input);
    TermId::all(degrees.len()).map_vec(|term| match system.inputs[input].moving_shape(term) {
        Some(shape) => moving::degree(graph, system, clamped, input, shape),
        None => substituted(&degrees[term], clamped),
    })
}

/// The degrees of an input's terms as formulas of its field, if clamping it can be left out. That
/// is so where every term is straight, and level from each end of the range outwards.
fn unclamped_degrees(input: &Input, precision: Precision, field: Id) -> Option<Vec<Formula>> {
    let InputKind::Number { range, clamp: true, terms } = &input.kind else { return None };
    let mut degrees = Vec::new();
    for term in terms {
        let Membership::Fixed(shape) = &term.meaning else { return None };
        let open = without_end_walls(shape, *range)?;
        let given = shape.degree(precision, Expr::X);
        let opened = open.degree(precision, Expr::X);
        let stays_level = |end: f64, beyond: f64| {
            given.at(precision, precision.round(end)) == opened.at(precision, beyond)
        };
        if !(stays_level(range.low, f64::NEG_INFINITY) && stays_level(range.high, f64::INFINITY)) {
            return None;
        }
        degrees.push(open.degree(precision, field.into()));
    }
    Some(degrees)
}

/// A straight shape without its drops to 0 at the ends of the range, which a clamped input never
/// passes. It is `None` if the shape is curved, or bends outside the range.
fn without_end_walls(shape: &Shape, range: Range) -> Option<Shape> {
    let Curve::Polyline(given) = &shape.curve else { return None };
    let mut vertices = Vec::new();
    for &(mut vertex) in given {
        if vertex.x < range.low || range.high < vertex.x {
            return None;
        }
        // A drop to any other height stays. Without it the shape could become a trapezoid, whose
        // formula rounds differently.
        if vertex.x == range.low && vertex.left == 0.0 && vertex.at == vertex.right {
            vertex.left = vertex.at;
        } else if vertex.x == range.high && vertex.right == 0.0 && vertex.at == vertex.left {
            vertex.right = vertex.at;
        }
        vertices.push(vertex);
    }
    Some(Shape { curve: Curve::Polyline(vertices), height: shape.height, spelling: None })
}

/// Replaces the formula of each trapezoid by one that does no arithmetic where it is level.
fn use_ramps(degrees: &mut [Formula], input: &Input, precision: Precision, x: Id) {
    for term in TermId::all(input.shapes().len()) {
        if let Membership::Fixed(shape) = &input.shapes()[term].meaning
            && let Curve::Polyline(vertices) = &shape.curve
            && let Some(ramps) = polyline::ramps(precision, vertices, x.into())
        {
            degrees[term] = ramps * shape.height;
        }
    }
}
