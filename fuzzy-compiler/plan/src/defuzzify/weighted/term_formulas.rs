//! `TermFormulas` writes out the value of every term, and adds up their products with the
//! strengths.
//!
//! # Example
//!
//! `slow: 2` and `fast: heat / 10`, at a heat of 30 and with the strengths ¾ and ¼, have the weight
//! 1 and the total ¾ × 2 + ¼ × 3 = 2.25. Their blend is the quotient, held between 2 and 3.
//!
//! # Limits
//!
//! Every formula is computed on every call, and LLVM's time grows much faster than their number. So
//! this declines past 5,000 operations, and is then used only if `TermRows` declines too.

use fuzzy_model::System;
use fuzzy_model::formula::Op;
use fuzzy_model::lists::Collect;

use super::WeightedSums;
use crate::graph::{Formula, Graph, Id, RunningExtremes, WAYS, nan_unless_positive};
use crate::ladder::{Offer, require};

/// So many, in all of a system's terms, build in about 5 s in release. Four times as many take 100
/// s.
const MOST_OPERATIONS: usize = 5000;

pub struct TermFormulas;

impl TermFormulas {
    pub fn of(system: &System) -> Offer<Self> {
        let mut operations = 0;
        for output in &system.outputs {
            for term in output.values() {
                if let Some(formula) = term.meaning.formula() {
                    // A variable takes a product and a sum, and weighing a term takes about eight
                    // more.
                    operations += 2 * formula.leaves().len() + 8;
                }
            }
        }
        require(operations <= MOST_OPERATIONS, "there are too many")?;
        Ok(Self)
    }

    pub(super) fn lower(
        &self,
        graph: &mut Graph,
        strengths: &[Id],
        values: &[Formula],
        lift: Id,
    ) -> WeightedSums {
        let (mut products, mut extremes) = (Vec::new(), RunningExtremes::default());
        // Terms are taken a few at a time, so that their values need not all wait in registers.
        for row in 0..values.len().div_ceil(WAYS) {
            let (first, end) = (row * WAYS, values.len().min((row + 1) * WAYS));
            let (strengths, values) =
                (&strengths[first..end], graph.bundle(values[first..end].to_vec()));
            let are_finite = values.iter().all(|&value| graph.bounds(value).is_finite());
            let are_constants = graph.are_constants(&values);
            let (mut own_products, mut fired) = (Vec::new(), Vec::new());
            for at in 0..values.len() {
                let (strength, value) = (strengths[at], values[at]);
                // The lift folds into a constant value for nothing.
                let (lifted, other) =
                    if are_constants { (value, strength) } else { (strength, value) };
                let mut product = Formula::from(lifted) * lift * other;
                if !are_finite {
                    // A term that did not fire may have no value, and must not spoil the sum.
                    product = Formula::from(0.0).if_less(strength, product, 0.0);
                }
                own_products.push(product);
                fired.push(nan_unless_positive(strength, value.into()));
            }
            products.push(graph.bundle(own_products));
            let fired = graph.bundle(fired);
            extremes.add(graph, fired);
        }
        // If the products have lifted the strengths, those are added up. Otherwise the sum is
        // lifted.
        let (are_lifted, one) =
            (values.iter().any(|own| own.constant().is_none()), graph.constant(1.0));
        let (early, late) = if are_lifted { (lift, one) } else { (one, lift) };
        let weights = graph.bundle(strengths.iter().map_vec(|&own| Formula::from(own) * early));
        let [weight, total] = graph.totals(&[weights], &products);
        let weight = graph.call(&Op::Mul, &[weight, late]);
        WeightedSums { weight, total, extremes: extremes.finish(graph) }
    }
}
