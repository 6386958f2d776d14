//! Finds the conclusions that could be the cells of a grid.

use fuzzy_model::lists::Collect;
use fuzzy_model::logic::Logic;
use fuzzy_model::{OutputId, RuleId, System, TNorm};

use crate::grouping::{IdListMap, groups};
use crate::rule_base::CellAddress;

const MOST_AXES: usize = 7;

/// A conclusion of a rule that only joins plain terms of inputs.
pub struct CellCandidate {
    pub rule: RuleId,
    pub output: OutputId,
    /// What the cell stands for. The method that offers it says what this number means.
    pub content: usize,
    pub weight: f64,
    pub and: TNorm,
    pub address: CellAddress,
}

#[derive(Default)]
pub struct CellCandidates {
    all: Vec<CellCandidate>,
    filled: IdListMap,
}

impl CellCandidates {
    /// Offers a conclusion. It is passed over if its rule does more than join a few plain terms, or if an
    /// earlier one has its cell.
    pub fn offer(
        &mut self,
        system: &System,
        logic: &Logic,
        rule: RuleId,
        output: OutputId,
        content: usize,
    ) {
        let (parts, weight) = logic.conjuncts(rule);
        if parts.len() > MOST_AXES {
            return;
        }
        let and = system.blocks[system.rules[rule].block].and;
        // Any other product would round differently in another order.
        let may_reorder = and == TNorm::Min || parts.len() == 2;
        let Some(address) = CellAddress::of(logic, rule, may_reorder) else { return };
        let mut cell = vec![output.0];
        for axis in 0..address.inputs.len() {
            cell.push(address.inputs[axis].0);
            cell.push(address.terms[axis].0);
        }
        if self.filled.count(&cell, &[]) == 1 {
            self.all.push(CellCandidate { rule, output, content, weight, and, address });
        }
    }

    /// For each output that has any, the most candidates that join the same inputs in the same way.
    pub fn largest_groups(&self) -> Vec<Vec<&CellCandidate>> {
        let compare = |a: usize, b: usize| {
            let (a, b) = (&self.all[a], &self.all[b]);
            let inputs = a.address.inputs.cmp(&b.address.inputs);
            a.output.0.cmp(&b.output.0).then(a.and.cmp(&b.and)).then(inputs)
        };
        let mut largest: Vec<Vec<&CellCandidate>> = Vec::new();
        for group in &groups(self.all.len(), &compare) {
            let group = group.iter().map_vec(|&index| &self.all[index]);
            match largest.last_mut() {
                Some(best) if best[0].output == group[0].output => {
                    if group.len() >= best.len() {
                        *best = group;
                    }
                }
                _ => largest.push(group),
            }
        }
        largest
    }
}
