//! The weight, the total and the extremes over the corners of a grid.

use fuzzy_model::formula::Op;
use fuzzy_model::lists::{Collect, MapArray};

use super::WeightedSums;
use super::term_formulas::TermFormulas;
use crate::graph::{Formula, Graph, Id, WAYS};

/// The sums over some corners, given the strength and the value of each.
///
/// Four or eight finite values take a shorter way to their extremes: a corner that did not fire has ∞
/// added, and the highest is the lowest of the negatives.
/// `is_spread` says that sibling outputs take a lane each.
pub(super) fn corner_sums(
    graph: &mut Graph,
    strengths: &[Id],
    values: &[Formula],
    lift: Id,
    is_spread: bool,
) -> WeightedSums {
    let mut sums = TermFormulas.lower(graph, strengths, values, lift);
    let values = graph.lower_each(values);
    let is_finite = |&value: &Id| graph.bounds(value).is_finite();
    if !matches!(values.len(), 4 | 8) || !values.iter().all(is_finite) {
        return sums;
    }
    // Where each lane of a select is spread over the lanes of sibling outputs, LLVM makes branches of
    // it. 0 ÷ 0 is NaN, which `min` passes over, so the quotient gives the same without a select.
    let unfired = |&strength: &Id| match is_spread {
        true => (0.0 / Formula::from(strength)).min(f64::INFINITY),
        false => Formula::from(0.0).if_less(strength, 0.0, f64::INFINITY),
    };
    let penalties = graph.bundle(strengths.iter().map_vec(unfired));
    let [low, high] = [Op::Add, Op::Sub].map_array(|op| {
        let all = graph.pairwise(&op, &penalties, &values);
        graph.pairwise(&Op::Min, &all[..WAYS], &all[all.len() - WAYS..])
    });
    let halves = graph.pairwise(
        &Op::Min,
        &[low[0], high[0], low[1], high[1]],
        &[low[2], high[2], low[3], high[3]],
    );
    let least = graph.pairwise(&Op::Min, &halves[..2], &halves[2..]);
    sums.extremes = [least[0], graph.lower(&(Formula::from(least[1]) * -1.0))];
    sums
}
