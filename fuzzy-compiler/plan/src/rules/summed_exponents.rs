//! The strengths of a trained Sugeno system, with one power of 2 for each rule and not for each term.
//!
//! # Example
//!
//! Three Gaussians with the degrees 2⁻¹, 2⁻⁰·⁵ and 2⁻²·⁵ have the product 2⁻⁴.
//!
//! # Limits
//!
//! This rounds otherwise than the product does, so every function of a system takes it or none does.
//! It is for the systems of `System::cluster_size`, whose provers allow for that. The two ways also
//! come to 0 at different inputs. So where every rule can be that weak, a call is done again by the
//! product.

use fuzzy_model::formula::{Bounds, Expr, Op};
use fuzzy_model::lists::Collect;
use fuzzy_model::{Guard, InputFormula, OutputId, Precision, System, Variable};

use crate::graph::{Formula, Graph, Id};
use crate::inputs::InputNodes;

/// An exponent of up to 100 is summed to within 1e-5 in `f32`. That moves a blend by less than 1e-4 of
/// its range, if its values span no more than this many ranges.
const MOST_LEVERAGE: f64 = 32.0;
/// Above this, 2⁻⁹⁰⁰, no `f64` strength that matters is near the end of the normal floats.
const LEAST_DOUBLE: f64 = 1.2e-271;

pub struct SummedExponents {
    /// For each rule, the exponent of each factor.
    exponents: Vec<Vec<InputFormula>>,
    /// The guards that it needs beyond the system's own.
    pub guards: Vec<Guard>,
}

impl SummedExponents {
    /// `guards` are those that the functions have anyway.
    pub fn of(system: &System, guards: &[Guard]) -> Option<Self> {
        system.cluster_size()?;
        let (precision, mut exponents, mut least) = (system.precision, Vec::new(), 0.0_f64);
        let reaches = system.reaches();
        for rule in &system.rules {
            let own = system.gaussian_factors(rule)?.iter().map_vec(|&(input, shape)| match shape
                .curve
                .degree(precision, Expr::Leaf(input))
            {
                Expr::Call(Op::Exp2, exponent) => exponent[0].clone(),
                _ => unreachable!("a Gaussian is a power of 2"),
            });
            least =
                least.min(own.iter().sum_of(|part| part.bounds(precision, &|&at| reaches[at]).low));
            exponents.push(own);
        }
        let may_vanish = least < precision.smallest_normal().log2() + 2.0;
        let mut added = Vec::new();
        for (id, output) in OutputId::each(&system.outputs) {
            if precision == Precision::Double {
                if may_vanish {
                    added.push(Guard { output: id, least_strength: LEAST_DOUBLE });
                }
                continue;
            }
            let read = |variable: &Variable| match *variable {
                Variable::Input(input) => system.inputs[input].extent().bounds(),
                Variable::Output(_) => Bounds::UNKNOWN,
            };
            let mut hull = Bounds::exactly(f64::NAN);
            for formula in output.formulas() {
                hull = hull.union(formula.bounds(precision, &read));
            }
            let is_steep = matches!(output.range(), Some(range) if hull.high - hull.low > MOST_LEVERAGE * range.width());
            if is_steep || (may_vanish && !guards.iter().any(|guard| guard.output == id)) {
                return None;
            }
        }
        Some(Self { exponents, guards: added })
    }

    /// The strength of each rule, before its weight.
    pub fn lower(&self, graph: &mut Graph, inputs: &InputNodes) -> Vec<Id> {
        graph.bundle(self.exponents.iter().map_vec(|own| {
            balanced_sum(&own.iter().map_vec(|part| inputs.clamped_in(part))).then(Op::Exp2)
        }))
    }
}

/// A sum in which each part takes as few roundings as can be.
fn balanced_sum(parts: &[Formula]) -> Formula {
    if let [only] = parts {
        return only.clone();
    }
    let (left, right) = parts.split_at(parts.len() / 2);
    balanced_sum(left) + balanced_sum(right)
}
