//! Recognises a Sugeno system as clustering or training leaves it: a Gaussian for each input and rule.
//!
//! Such a rule's strength is a product of powers of 2, which is one power of the sum of their
//! exponents. The plan may compute it so, and the provers allow for the other rounding.

use super::{
    Activation, Combine, Condition, Curve, InputId, Membership, OutputKind, Rule, SNorm, Shape,
    System, TNorm, Value, Variable,
};
use crate::lists::Collect;

impl System {
    /// The input and the shape of each part of a rule, if it only multiplies whole Gaussians.
    pub fn gaussian_factors(&self, rule: &Rule) -> Option<Vec<(InputId, &Shape)>> {
        let (Condition::And(parts), block) = (&rule.condition, &self.blocks[rule.block]) else {
            return None;
        };
        if block.and != TNorm::Product || block.activation != Activation::All {
            return None;
        }
        let mut factors = Vec::new();
        for part in parts {
            let Condition::Atom(atom) = part else { return None };
            let Variable::Input(input) = atom.variable else { return None };
            match &self.inputs[input].shapes().get(atom.term.0)?.meaning {
                Membership::Fixed(
                    shape @ Shape { curve: Curve::Gaussian { .. }, height: 1.0, .. },
                ) => {
                    factors.push((input, shape));
                }
                _ => return None,
            }
        }
        Some(factors)
    }

    /// The most factors that a rule has, if all rules are such products, all outputs are blends of
    /// formulas, and there are at least twice as many terms as rules, so that summing saves work.
    pub fn cluster_size(&self) -> Option<usize> {
        if self.inputs.iter().sum_of(|input| input.shapes().len()) < 2 * self.rules.len() {
            return None;
        }
        for output in &self.outputs {
            let OutputKind::Weighted { combine: Combine::Blend, terms, .. } = &output.kind else {
                return None;
            };
            if !matches!(output.aggregation, SNorm::Sum | SNorm::Max)
                || !terms.iter().all(|term| matches!(term.meaning, Value::Expr(_)))
            {
                return None;
            }
        }
        let mut most = None;
        for rule in &self.rules {
            let is_plain = rule.conclusions.iter().all(|own| own.degree_hedges.is_empty());
            if !is_plain || !matches!(rule.weight.constant(), Some(..=1.0)) {
                return None;
            }
            most = most.max(Some(self.gaussian_factors(rule)?.len()));
        }
        most
    }
}
