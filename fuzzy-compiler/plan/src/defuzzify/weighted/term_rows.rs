//! `TermRows` keeps the terms as a static matrix of coefficients, which a loop of the runtime weighs.
//!
//! Terms are taken in groups of 16. A group has one row for each column of the `TermMatrix`, with a
//! place for each of its terms. The loop passes over the groups in which no term fired.
//!
//! # Example
//!
//! The terms `2 * x + 1` and `y - x` give the rows `[2, -1, 0, …]` for x, `[0, 1, 0, …]` for y, and
//! `[1, 0, 0, …]` for the constant. At x = 3 and y = 5 their values are 7 and 2.
//!
//! # Limits
//!
//! It is for blends and weighted sums, of terms that differ only in their coefficients.

use std::rc::Rc;

use fuzzy_core::defuzzify::GROUP;
use fuzzy_model::formula::{Bounds, Expr};
use fuzzy_model::{Combine, Variable};

use super::WeightedSums;
use super::term_matrix::TermMatrix;
use crate::defuzzify::crisp::FiredOutput;
use crate::graph::{Graph, Id};
use crate::ladder::Offer;
use crate::routine::Routine;
use crate::rule_base::Consequent;

pub struct TermRows {
    /// The factors of each column.
    columns: Vec<Vec<Expr<Variable>>>,
    /// The most factors that a column has, and at least 1. The others are filled up with ones.
    degree: usize,
    routine: Rc<Routine>,
}

impl TermRows {
    pub fn of(combine: Combine, consequents: &[Consequent]) -> Offer<Self> {
        match combine {
            Combine::Blend | Combine::WeightedSum => {}
            Combine::Highest => return Err("it is for sums"),
        }
        let TermMatrix { columns, rows: by_term } = TermMatrix::of(consequents)?;
        let mut rows = vec![[0.0; GROUP]; by_term.len().div_ceil(GROUP) * columns.len()];
        for (term, coefficients) in by_term.iter().enumerate() {
            for (column, &coefficient) in coefficients.iter().enumerate() {
                rows[term / GROUP * columns.len() + column][term % GROUP] = coefficient;
            }
        }
        let mut degree = 1;
        for factors in &columns {
            degree = degree.max(factors.len());
        }
        Ok(Self { columns, degree, routine: Rc::new(Routine::Rows(rows, degree)) })
    }

    pub(super) fn lower(&self, graph: &mut Graph, fired: &FiredOutput, lift: Id) -> WeightedSums {
        let mut factors = Vec::new();
        for (column, own) in self.columns.iter().enumerate() {
            for factor in own {
                factors.push(graph.lower(&fired.formula(factor)));
            }
            factors.resize((column + 1) * self.degree, graph.constant(1.0));
        }
        let mut strengths = fired.strengths.to_vec();
        strengths.resize(strengths.len().next_multiple_of(GROUP), graph.constant(0.0));
        let arrays = vec![strengths, factors, vec![lift]];
        let found = graph.routine(&self.routine, arrays, 4, Bounds::UNKNOWN);
        WeightedSums { weight: found[0], total: found[1], extremes: [found[2], found[3]] }
    }
}
