//! Outputs whose terms are numbers (Takagi-Sugeno and Tsukamoto): the value of the strongest term,
//! a weighted mean, or a weighted sum. The methods of `ValueMethod` differ in how they find the
//! sums.

mod corner_sums;
mod corner_values;
mod reach;
mod term_formulas;
mod term_matrix;
mod term_rows;

use fuzzy_model::formula::{Bounds, Op};
use fuzzy_model::lists::{Collect, append};
use fuzzy_model::{Combine, OutputId, Precision};

use super::crisp::{CornerAccess, CrispValue, Defuzzify, Divisor, FiredOutput};
use super::decision::of_highest;
use crate::graph::{Formula, Graph, Id, RunningExtremes, WAYS, nan_unless_positive};
use crate::inputs::InputNodes;
use crate::ladder::{Config, MethodChoice, Offer, ValueMethod};
use crate::rule_base::{Consequent, RuleBase};
use corner_sums::corner_sums;
pub use corner_values::CornerValues;
pub use reach::firing_limits;
use term_formulas::TermFormulas;
use term_matrix::TermMatrix;
use term_rows::TermRows;

/// Lifts the product of a denormal strength and a value back among the normal floats.
const LIFT: f64 = (1u64 << 30) as f64;

pub struct WeightedOutput<'a> {
    combine: Combine,
    /// The value of each layer.
    consequents: Vec<Consequent<'a>>,
    /// The same values, if they are alike enough to share registers in one form.
    matrix: Option<TermMatrix>,
    method: ValuePlan<'a>,
}

enum ValuePlan<'a> {
    CornerValues(&'a CornerValues),
    TermFormulas(TermFormulas),
    TermRows(TermRows),
}

/// What all the methods compute, over the terms that fired.
struct WeightedSums {
    /// Σ strength × lift
    weight: Id,
    /// Σ strength × value × lift
    total: Id,
    /// The lowest and the highest value.
    extremes: [Id; 2],
}

impl<'a> WeightedOutput<'a> {
    pub fn choose(
        base: &RuleBase<'a>,
        config: &Config,
        output: OutputId,
        combine: Combine,
        corners: &'a Offer<CornerValues>,
    ) -> (Self, MethodChoice) {
        let consequents = base.consequents(output);
        let (found, choice) = config.choose(&ValueMethod::LADDER, &|method| {
            Ok(match method {
                ValueMethod::CornerValues => match corners {
                    Ok(corners) => ValuePlan::CornerValues(corners),
                    Err(why) => return Err(why),
                },
                ValueMethod::TermFormulas => {
                    ValuePlan::TermFormulas(TermFormulas::of(base.system)?)
                }
                ValueMethod::TermRows => ValuePlan::TermRows(TermRows::of(combine, &consequents)?),
            })
        });
        let method = found.unwrap_or(ValuePlan::TermFormulas(TermFormulas));
        let matrix = match (&method, combine) {
            (ValuePlan::TermFormulas(_), Combine::Blend | Combine::WeightedSum) => {
                TermMatrix::of(&consequents).ok().filter(TermMatrix::is_dense)
            }
            _ => None,
        };
        (Self { combine, consequents, matrix, method }, choice)
    }

    /// The lift of a blend. It is 1 where the rules are known to be strong enough without.
    fn lift(&self, graph: &mut Graph, fired: &FiredOutput, values: &[Formula]) -> Id {
        let (mut all, mut least) = (values.to_vec(), fired.least_strength);
        if let ValuePlan::CornerValues(method) = &self.method {
            append(&mut all, method.consequents.iter().map_vec(|own| fired.formula(own)));
            least = least.max(method.least_strongest());
        }
        let found = lift(graph, &all);
        // A product that underflows is off by less than ε of the least normal float. Divided by the
        // total strength, that must be nothing beside the rounding of the output's span.
        let size = |value: &Formula| {
            let Bounds { low, high, .. } = value.bounds(graph.precision, &|&id| graph.bounds(id));
            high.max(-low)
        };
        let span = match fired.output.range() {
            Some(range) => range.width().min(all.iter().max_of(0.0, size)),
            None => all.iter().max_of(0.0, |value| value.constant().unwrap_or(0.0).abs()),
        };
        let loss = all.len() as f64 * graph.precision.smallest_normal();
        let is_needless = graph.value(found).is_some() && loss < least * span;
        if is_needless { graph.constant(1.0) } else { found }
    }

    /// Whether a zero result has the same sign however the plan is folded. It has in a blend of a
    /// grid's plain numbers. A total is −0 only if every product is, so that all the values that fired
    /// are negative, and the result is then held below 0.
    fn settles_its_zeros(&self) -> bool {
        matches!(&self.method, ValuePlan::CornerValues(method) if method.is_plain() && !method.is_read)
            && self.combine == Combine::Blend
            && self.consequents.is_empty()
    }

    fn sums(
        &self,
        graph: &mut Graph,
        fired: &FiredOutput,
        values: &[Formula],
        lift: Id,
    ) -> WeightedSums {
        match &self.method {
            ValuePlan::CornerValues(method) => {
                let (corners, beside) = fired.strengths.split_at(method.corners());
                let own = method.values(graph, fired);
                let is_spread = method.has_siblings() && fired.access == CornerAccess::LoadsInQuads;
                let sums = corner_sums(graph, corners, &own, lift, is_spread);
                if beside.is_empty() {
                    return sums;
                }
                // The corners are added up by themselves, since their order must not matter.
                let more = TermFormulas.lower(graph, beside, values, lift);
                sums.and(graph, &more)
            }
            ValuePlan::TermFormulas(method) => method.lower(graph, fired.strengths, values, lift),
            ValuePlan::TermRows(method) => method.lower(graph, fired, lift),
        }
    }
}

impl WeightedSums {
    /// The sums over the terms of both.
    fn and(&self, graph: &mut Graph, other: &Self) -> Self {
        let ([low, high], [other_low, other_high]) = (self.extremes, other.extremes);
        let sums =
            graph.pairwise(&Op::Add, &[self.weight, self.total], &[other.weight, other.total]);
        let extremes =
            [graph.call(&Op::Min, &[low, other_low]), graph.call(&Op::Max, &[high, other_high])];
        Self { weight: sums[0], total: sums[1], extremes }
    }
}

impl Defuzzify for WeightedOutput<'_> {
    fn first_sibling(&self) -> Option<OutputId> {
        match &self.method {
            ValuePlan::CornerValues(method) => Some(method.first_sibling),
            ValuePlan::TermFormulas(_) | ValuePlan::TermRows(_) => None,
        }
    }

    fn own_strengths(
        &self,
        graph: &mut Graph,
        inputs: &InputNodes,
        access: CornerAccess,
    ) -> Vec<Id> {
        match &self.method {
            ValuePlan::CornerValues(method) => method.strengths(graph, inputs, access),
            ValuePlan::TermFormulas(_) | ValuePlan::TermRows(_) => Vec::new(),
        }
    }

    fn lower(&self, graph: &mut Graph, fired: &FiredOutput) -> CrispValue {
        let strengths = &fired.strengths[fired.strengths.len() - self.consequents.len()..];
        let value = |layer: usize| {
            value(&self.consequents[layer], strengths[layer], fired, graph.precision)
        };
        let (mut values, mut divisor) = ((0..strengths.len()).map_vec(value), None);
        if let Some(matrix) = &self.matrix {
            values = matrix.formulas(graph, fired).unwrap_or(values);
        }
        let result = match self.combine {
            Combine::Highest => {
                let values = graph.bundle(values);
                of_highest(graph, fired.ties, strengths, &values)
            }
            Combine::WeightedSum => {
                let one = graph.constant(1.0);
                self.sums(graph, fired, &values, one).total
            }
            Combine::Blend if fired.strengths.len() == 1 && values.len() == 1 => {
                graph.lower(&nan_unless_positive(strengths[0], values[0].clone()))
            }
            Combine::Blend => {
                let lift = self.lift(graph, fired, &values);
                let WeightedSums { weight, total, extremes } =
                    self.sums(graph, fired, &values, lift);
                // A lift that varies is at most `LIFT`.
                divisor = Some(Divisor { value: weight, unit: graph.value(lift).unwrap_or(LIFT) });
                // Rounding must not carry a mean past the values that it is the mean of. This also
                // makes it exact where they are all equal.
                let mean = Formula::from(total) / weight;
                graph.lower(&Formula::from(extremes[1]).min(Formula::from(extremes[0]).max(mean)))
            }
        };
        let is_nan_when_empty = self.combine == Combine::Blend;
        let value = if self.settles_its_zeros() { result } else { graph.unsigned_zero(result) };
        CrispValue { value, is_nan_when_empty, divisor }
    }
}

fn value(
    consequent: &Consequent,
    strength: Id,
    fired: &FiredOutput,
    precision: Precision,
) -> Formula {
    match consequent {
        Consequent::Formula(formula) => fired.formula(formula),
        Consequent::Inverse(shape, within) => {
            shape.inverse(precision, *within, strength.into()).unwrap_or(f64::NAN.into())
        }
        Consequent::DegreeAt(shape) => shape.degree(precision, strength.into()),
    }
}

/// What a blend multiplies its strengths by, which cancels in the quotient. It is `LIFT` as long as
/// that leaves every product a further factor of `LIFT` below overflow, as room for the sum.
fn lift(graph: &mut Graph, values: &[Formula]) -> Id {
    let (precision, room) = (graph.precision, graph.precision.largest() / (LIFT * LIFT));
    let have_room = |leaf: &dyn Fn(&Id) -> Bounds| {
        let bounds = values.iter().map_vec(|value| value.bounds(precision, leaf));
        bounds.iter().all(|own| own.high.max(-own.low) <= room)
    };
    if have_room(&|&id| graph.bounds(id)) {
        return graph.constant(LIFT);
    }
    if !have_room(&|_| Bounds::new(-LIFT, LIFT)) {
        return graph.constant(1.0);
    }
    // There is room unless an unclamped input is huge, so the call looks at what the values read.
    // If one is huge, the strengths are lowered, so that a sum of large values stays finite.
    let (mut read, mut sizes) = (Vec::new(), RunningExtremes::default());
    for value in values {
        append(&mut read, value.leaves());
    }
    for row in read.distinct().chunks(WAYS) {
        let own = graph.bundle(row.iter().map_vec(|&id| Formula::from(id).then(Op::Abs)));
        sizes.add(graph, own);
    }
    let [_, largest] = sizes.finish(graph);
    graph.lower(&Formula::from(largest).if_less(LIFT, LIFT, 1.0 / 1024.0))
}
