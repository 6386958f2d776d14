//! Proves that the expressions of an output with no default are never NaN or infinite.

use super::proof::{Axis, Budget, Finding, Region, Verdict, bisect};
use super::report::Report;
use super::unused::Usage;
use super::wording;
use crate::formula::{Bounds, Expr, Precision};
use crate::lists::Collect;
use crate::model::{InputFormula, InputId, System, Variable};

pub fn check(system: &System, axes: &[Axis], usage: &Usage, report: &mut Report) {
    let budget = Budget::new(Budget::STEPS / 2);
    for (output, concluded) in system.outputs.iter().zip(&usage.concluded) {
        let terms = output.values().iter().zip(concluded);
        for (term, _) in terms.filter(|(_, concluded)| **concluded && output.default.is_none()) {
            let Some(formula) = term.meaning.formula().and_then(of_inputs) else { continue };
            // What a field of `f32` cannot hold is infinite, also if it is computed in `f64`.
            let formula =
                if system.is_widened() { formula * system.overflow_factor() } else { formula };
            let (name, output) = (&term.name.text, &output.name.text);
            let problem = match prove(&formula, axes, system.precision, &budget) {
                Verdict::Proved => continue,
                Verdict::Refuted(witness) => {
                    let value = formula
                        .evaluate(system.precision, &|&input| axes[input].seen(witness[input]));
                    let what = if value.is_nan() { "NaN" } else { "infinite" };
                    format!(
                        "`{name}` is {what}{}",
                        wording::at(system, &witness, formula.leaves().distinct())
                    )
                }
                Verdict::Undecided => {
                    format!("cannot prove that `{name}` is always a finite number")
                }
            };
            let message = format!(
                "{problem}; guard the expression with `min` or `max`, narrow the range of its \
                 inputs, or give `{output}` a `default`"
            );
            report.error(term.name.place, message);
        }
    }
}

/// Only imported expressions read outputs, and those always have a default.
fn of_inputs(formula: &Expr<Variable>) -> Option<InputFormula> {
    let reads_inputs = formula.leaves().iter().all(|leaf| leaf.input().is_some());
    reads_inputs.then(|| formula.map(&|leaf| Expr::Leaf(leaf.input().unwrap_or_default())))
}

/// Within the declared ranges: whoever turns clamping off answers for what lies outside them.
fn prove(formula: &InputFormula, axes: &[Axis], precision: Precision, budget: &Budget) -> Verdict {
    let cost = Budget::FORMULA * (1 + formula.leaves().len());
    let judge = &mut |region: &Region, (): &()| {
        let leaf = region.bounds(axes);
        let Some(culprit) = culprit(formula, precision, &leaf) else { return Finding::Holds };
        budget.spend(cost);
        let sample = region.sample(axes);
        if formula.evaluate(precision, &|&input| axes[input].seen(sample[input])).is_finite() {
            Finding::Open {
                inputs: culprit.leaves().iter().map(|at| at.0).collect_vec(),
                notes: (),
            }
        } else {
            Finding::Fails(sample)
        }
    };
    // An expression that is plainly finite needs no budget, however hard the earlier ones were.
    let region = Region::of(axes.iter().map(|axis| axis.declared));
    match judge(&region, &()) {
        Finding::Holds => Verdict::Proved,
        Finding::Fails(witness) => Verdict::Refuted(witness),
        Finding::Open { .. } => bisect(axes, region, (), budget, judge),
    }
}

/// The innermost part of a formula that may not be finite, if the whole may not be.
fn culprit<'a>(
    formula: &'a InputFormula,
    precision: Precision,
    leaf: &impl Fn(&InputId) -> Bounds,
) -> Option<&'a InputFormula> {
    if formula.bounds(precision, leaf).is_finite() {
        return None;
    }
    let Expr::Call(_, arguments) = formula else { return Some(formula) };
    arguments.iter().find_map(|argument| culprit(argument, precision, leaf)).or(Some(formula))
}
