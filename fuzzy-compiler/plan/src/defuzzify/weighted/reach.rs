//! How far out an unclamped input can be while any rule still fires.
//!
//! An imported formula such as `2 * x + 1` may overflow, so each term would need a test that keeps it
//! out of the sum unless it fired. But if every rule names a term of x that is 0 beyond 2³⁰, then a
//! blend has the weight 0 out there, and is NaN whatever its values are. So its formulas may take it
//! that x is within ±2³⁰, which makes them all finite.

use fuzzy_model::formula::Bounds;
use fuzzy_model::lists::Collect;
use fuzzy_model::logic::Gate;
use fuzzy_model::{InputId, RuleId};

use crate::rule_base::RuleBase;

/// For each input, a size beyond which no rule fires, or else ∞.
pub fn firing_limits(base: &RuleBase) -> Vec<f64> {
    let (system, precision) = (base.system, base.system.precision);
    let reaches = system.reaches();
    // A bell fades slowly, and needs the second. The two still leave room for a factor and a sum.
    let candidates = [f64::from(1 << 30), precision.round(precision.largest().sqrt() / 1024.0)];
    let by_term = InputId::all(reaches.len()).map_vec(|input| {
        if reaches[input].low.is_finite() && reaches[input].high.is_finite() {
            return Vec::new();
        }
        system.degrees(input).iter().map_vec(|degree| {
            let is_zero = |low: f64, high: f64| {
                let read =
                    |&at: &InputId| if at == input { Bounds::new(low, high) } else { reaches[at] };
                degree.bounds(precision, &read) == Bounds::exactly(0.0)
            };
            for limit in candidates {
                if is_zero(limit, f64::INFINITY) && is_zero(f64::NEG_INFINITY, -limit) {
                    return limit;
                }
            }
            f64::INFINITY
        })
    });
    // For each input: the greatest limit so far, and how many rules from the first on have had one.
    let mut found = vec![(0.0_f64, 0); reaches.len()];
    for rule in RuleId::all(system.rules.len()) {
        for &part in base.logic.conjuncts(rule).0 {
            if let Gate::Degree(input, term) = base.logic.gates[part]
                && let Some(&limit) = by_term[input].get(term.0)
                && found[input].1 == rule.0
            {
                found[input] = (found[input].0.max(limit), rule.0 + 1);
            }
        }
    }
    found.iter().map_vec(|&(limit, rules)| {
        if rules > 0 && rules == system.rules.len() { limit } else { f64::INFINITY }
    })
}
