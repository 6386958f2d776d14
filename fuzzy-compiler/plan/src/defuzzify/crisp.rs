//! What every method for an output is given, and what it gives.

use fuzzy_model::formula::{Expr, Op};
use fuzzy_model::{Output, OutputId, Ties, Variable};

use crate::graph::{Formula, Graph, Id};
use crate::inputs::InputNodes;

/// A method that has accepted an output.
pub trait Defuzzify {
    /// Adds the nodes that compute the output's value, before any default applies.
    fn lower(&self, graph: &mut Graph, fired: &FiredOutput) -> CrispValue;

    /// The strengths that it finds by itself, from the inputs. They come before those of its slots.
    fn own_strengths(&self, _: &mut Graph, _: &InputNodes, _: CornerAccess) -> Vec<Id> {
        Vec::new()
    }

    /// Outputs that give the same answer here are computed alike, and can share registers.
    fn first_sibling(&self) -> Option<OutputId> {
        None
    }

    /// The operations that its loop takes as straight-line code. It is 0 if there is no such form.
    fn unrolled_operations(&self) -> usize {
        0
    }
}

/// An output, with the nodes of what its rules have concluded.
pub struct FiredOutput<'a> {
    pub output: &'a Output,
    pub ties: Ties,
    /// The strength of each layer.
    pub strengths: &'a [Id],
    /// The degree of each term.
    pub degrees: &'a [Id],
    /// Gives the node of a clamped input, or of an earlier output.
    pub read: &'a dyn Fn(Variable) -> Id,
    /// Whether to write out a loop as straight-line code, where that can be done.
    pub unrolls: bool,
    pub inputs: &'a InputNodes,
    /// The clamped inputs. For a blend, their bounds are those within which any rule fires.
    pub while_firing: &'a [Id],
    pub access: CornerAccess,
    /// What its strengths add up to at least, in any call whose result is kept.
    pub least_strength: f64,
}

impl FiredOutput<'_> {
    /// A term's formula, over the nodes of its variables. It is right wherever a rule fires.
    pub fn formula(&self, formula: &Expr<Variable>) -> Formula {
        formula.map(&|&variable| match variable {
            Variable::Input(input) => self.while_firing[input].into(),
            Variable::Output(_) => (self.read)(variable).into(),
        })
    }
}

/// How a function gets the numbers at the corners of a grid.
#[derive(Clone, Copy, PartialEq)]
pub enum CornerAccess {
    Loads,
    LoadsInQuads,
    Selects,
}

/// An output's value before any default applies.
pub struct CrispValue {
    pub value: Id,
    /// Whether it is NaN by itself when no rule fires, as 0 ÷ 0 is. If not, that needs a test.
    pub is_nan_when_empty: bool,
    pub divisor: Option<Divisor>,
}

/// What a quotient divides by: a total weight or an area. It is at most `unit` times the sum of
/// the strengths.
#[derive(Clone, Copy)]
pub struct Divisor {
    pub value: Id,
    pub unit: f64,
}

impl CrispValue {
    pub fn nan_when_empty(value: Id) -> Self {
        Self { value, is_nan_when_empty: true, divisor: None }
    }

    pub fn untested(value: Id) -> Self {
        Self { value, is_nan_when_empty: false, divisor: None }
    }

    /// A point of an aggregate that is NaN if there is no area. An output with no default is known
    /// to have a rule that fires, but the area under a denormal strength can underflow, and the
    /// middle of the range then stands in.
    pub fn of_point(graph: &mut Graph, output: &Output, mut point: Id) -> Self {
        if let (None, Some(range)) = (output.default, output.range()) {
            let middle = graph.constant(range.middle());
            point = graph.call(&Op::IfNan, &[point, point, middle, point]);
        }
        Self::nan_when_empty(graph.unsigned_zero(point))
    }

    /// The margin of a guard, which is negative unless the strengths add up to `least`.
    pub fn margin(&self, graph: &mut Graph, strengths: &[Id], least: f64) -> Id {
        // The divisor is at hand for nothing. But a narrow term has little area, which would trip a
        // high guard even where the rules are strong enough.
        const NEGLIGIBLE: f64 = 1e-10;
        let Divisor { value, unit } = match self.divisor {
            Some(divisor) if least < NEGLIGIBLE => divisor,
            _ => Divisor { value: graph.extreme(&Op::Max, strengths), unit: 1.0 },
        };
        graph.lower(&(Formula::from(value) - (least * unit).max(graph.precision.smallest_normal())))
    }
}
