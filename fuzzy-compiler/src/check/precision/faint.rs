//! Degrees too weak for `f32`, and the guards that catch them.
//!
//! A float keeps its digits however small it is, until one of two things happens. Below 1e-38 it
//! underflows. And 1 − d keeps none where d has crept to within 1e-7 of 1, as curves do. Either
//! leaves a degree with *noise*: an error that does not shrink with the degree. Noise harms nothing
//! beside a strong rule. But where every rule is weak, a quotient of strengths is all noise.
//!
//! So the noise of each gate is followed through to the outputs. An output with any gets a guard of
//! `noise ÷ TOLERANCE`, unless some rule for it is proved to be that strong at every input.
//!
//! A straight side has no noise. Where it is weak, moving the input by a rounding of its range gives
//! the degree that `f32` found.

use super::shapes::lowest_degree;
use super::{ROUNDING, Shortfall, TOLERANCE, probes};
use crate::check::interpreter::Interpreter;
use crate::check::proof::{Budget, Prover, Verdict};
use crate::formula::{Expr, Precision};
use crate::lists::Collect;
use crate::model::logic::{Gate, Logic};
use crate::model::{
    Activation, Curve, Drift, Guard, Hedge, Input, InputId, InputKind, Membership, Output,
    OutputId, OutputKind, SNorm, System, TNorm, Variable,
};

/// The noise of a degree that can underflow. It is well above the least normal `f32`, since
/// defuzzifiers multiply strengths by small areas.
pub const UNDERFLOW: f64 = 1e-34;
/// The noise of 1 − d, and of a difference of two curves.
const CANCELLATION: f64 = 2.0 * ROUNDING;
/// The weakest degree of a straight side that is clearly off its foot.
const OFF_THE_FOOT: f64 = 1e-5;
/// For the proof that an output needs no guard. If that is undecided, it gets one.
const STEPS: usize = Budget::STEPS / 20;

/// What `f32` does to one degree, over all inputs.
#[derive(Clone, Copy)]
struct Degree {
    /// The least value above 0 that it takes.
    weakest: f64,
    noise: f64,
    /// Whether it comes to 1 along a curve, and so rounds to 1 early.
    creeps: bool,
    /// Whether an input can make it subnormal by being next to 0 itself.
    starts_at_zero: bool,
}

impl Degree {
    const CRISP: Self = Self { weakest: 1.0, noise: 0.0, creeps: false, starts_at_zero: false };

    /// Whichever is the worse in each respect.
    fn or(self, other: Self) -> Self {
        Self {
            weakest: self.weakest.min(other.weakest),
            noise: self.noise.max(other.noise),
            creeps: self.creeps || other.creeps,
            starts_at_zero: self.starts_at_zero || other.starts_at_zero,
        }
    }

    fn with_noise(self, noise: f64) -> Self {
        Self { noise: self.noise.max(noise), ..self }
    }

    /// After arithmetic that can take it down to `weakest`.
    fn down_to(self, weakest: f64) -> Self {
        Self { weakest, ..self }.with_noise(if weakest < UNDERFLOW { UNDERFLOW } else { 0.0 })
    }

    /// After a subtraction from 1.
    fn cancelled(self) -> Self {
        let noise = if self.creeps { CANCELLATION } else { 0.0 };
        Self { weakest: if self.creeps { 0.0 } else { OFF_THE_FOOT }, ..self }.with_noise(noise)
    }

    /// After a step that jumps where the degree is `in_doubt`.
    fn lost_if(self, in_doubt: bool) -> Self {
        self.with_noise(if in_doubt { 1.0 } else { 0.0 })
    }

    fn hedged(self, hedge: Hedge) -> Self {
        let root =
            |this: Self| Self { weakest: this.weakest.sqrt(), noise: this.noise.sqrt(), ..this };
        let square = |this: Self| this.down_to(this.weakest * this.weakest);
        match hedge {
            // The complement of a tail creeps up to 1.
            Hedge::Not => {
                Self { creeps: self.weakest < OFF_THE_FOOT || self.creeps, ..self.cancelled() }
            }
            Hedge::Very => square(self),
            Hedge::Extremely => Self { creeps: true, ..square(self) },
            Hedge::Somewhat => root(self),
            Hedge::Seldom => root(self.with_noise(self.cancelled().noise)),
            Hedge::Any => Self::CRISP,
            Hedge::Cap => self,
            Hedge::Power(mut exponent) => {
                let mut powered = self;
                while exponent > 1.0 && exponent.is_finite() {
                    (powered, exponent) = (square(powered), (exponent / 2.0).max(1.0));
                }
                while 0.0 < exponent && exponent < 1.0 {
                    (powered, exponent) = (root(powered), (exponent * 2.0).min(1.0));
                }
                powered
            }
        }
    }

    fn and(self, other: Self, norm: TNorm) -> Self {
        let both = self.or(other);
        match norm {
            TNorm::Min => both,
            TNorm::Product | TNorm::Einstein | TNorm::Hamacher => {
                both.down_to(self.weakest * other.weakest / 2.0)
            }
            TNorm::BoundedDifference => both.or(both.cancelled()),
            TNorm::Nilpotent => both.or(both.cancelled()).with_noise(if both.creeps {
                16.0 * CANCELLATION
            } else {
                0.0
            }),
            TNorm::Drastic => both.lost_if(both.creeps),
        }
    }

    fn joined(self, other: Self, norm: SNorm) -> Self {
        let both = self.or(other);
        match norm {
            SNorm::ProbabilisticSum | SNorm::Einstein | SNorm::Hamacher => {
                Self { creeps: true, ..both }
            }
            SNorm::Drastic => both.lost_if(both.noise > 0.0),
            SNorm::Max
            | SNorm::Sum
            | SNorm::BoundedSum
            | SNorm::NormalizedSum
            | SNorm::Nilpotent => both,
        }
    }

    /// `rivals` has the worst of the rule's stage.
    fn activated(self, activation: Activation, rivals: Self) -> Self {
        match activation {
            Activation::All | Activation::Threshold(..) | Activation::Highest(_) => self,
            // A faint rule takes the place of a strong one, or is scaled up to be one.
            Activation::First(_, least) | Activation::Last(_, least) => {
                self.lost_if(rivals.noise > TOLERANCE * least)
            }
            Activation::Proportional | Activation::Lowest(_) => self.lost_if(rivals.noise > 0.0),
        }
    }
}

/// Whether it is above 0 however far out.
pub fn has_tails(curve: &Curve) -> bool {
    match curve {
        Curve::Polyline(_)
        | Curve::Parabolas { .. }
        | Curve::Cosine { .. }
        | Curve::Arc { .. }
        | Curve::SemiEllipse { .. } => false,
        Curve::Product(parts) => parts.iter().any(|part| has_tails(&part.curve)),
        Curve::Gaussian { .. }
        | Curve::GaussianProduct(..)
        | Curve::Bell { .. }
        | Curve::Sigmoid { .. }
        | Curve::Spike { .. }
        | Curve::Concave { .. }
        | Curve::Distance(_)
        | Curve::Excess(_)
        | Curve::Formula { .. } => true,
    }
}

fn of_term(system: &System, input: InputId, membership: &Membership) -> Degree {
    let shape = membership.poses(system).swap_remove(0);
    let is_straight = matches!(shape.curve, Curve::Polyline(_));
    let starts_at_zero =
        system.inputs[input].integer.is_none() && shape.curve.landmarks().contains(&0.0);
    let plain = Degree { weakest: OFF_THE_FOOT, noise: 0.0, creeps: !is_straight, starts_at_zero };
    if !has_tails(&shape.curve) {
        return if is_straight { plain } else { plain.down_to(OFF_THE_FOOT * OFF_THE_FOOT) };
    }
    let formula = match membership {
        Membership::Fixed(shape) => shape.degree(system.precision, Expr::Leaf(input)),
        Membership::Moving(shape) => {
            shape.degree(system.precision, &shape.settled(system), Expr::Leaf(input))
        }
    };
    let weakest = formula.bounds(system.precision, &|&read| system.reach(read)).low.max(0.0);
    let subtracts =
        matches!(shape.curve, Curve::Distance(_) | Curve::Excess(_) | Curve::Formula { .. });
    Degree { starts_at_zero: false, ..plain }.down_to(weakest).with_noise(if subtracts {
        CANCELLATION
    } else {
        0.0
    })
}

/// By output, the worst of the strengths that it receives.
pub struct Survey(Vec<Degree>);

impl Survey {
    pub fn of(system: &System) -> Self {
        let logic = Logic::of(system);
        let mut gates = vec![Degree::CRISP; logic.gates.len()];
        // `None` until a rule concludes it.
        let mut terms =
            system.outputs.iter().map(|output| vec![None; output.terms().count()]).collect_vec();
        let mut outputs = vec![Degree::CRISP; system.outputs.len()];
        let follow = |ids: std::ops::Range<usize>,
                      gates: &mut [Degree],
                      terms: &[Vec<Option<Degree>>]| {
            for id in ids {
                let operands = logic.gates[id].operands();
                let each = || operands.iter().map(|operand| gates[operand.0]);
                let first = each().next().unwrap_or(Degree::CRISP);
                gates[id] = match logic.gates[id] {
                    Gate::Constant(_) => Degree::CRISP,
                    Gate::Degree(input, term) => match &system.inputs[input].kind {
                        InputKind::Number { terms, .. } => {
                            of_term(system, input, &terms[term].meaning)
                        }
                        // It may be the tail of some other system.
                        InputKind::Degree => {
                            Degree { weakest: 0.0, starts_at_zero: true, ..Degree::CRISP }
                        }
                        InputKind::Flag | InputKind::Choice(_) => Degree::CRISP,
                    },
                    Gate::Gathered(output, term) => terms[output][term].unwrap_or(Degree::CRISP),
                    Gate::Fired(_) => continue,
                    Gate::Hedge(hedge, _) => first.hedged(hedge),
                    Gate::And(norm, _) => each().skip(1).fold(first, |a, b| a.and(b, norm)),
                    Gate::Or(norm, _) => each().skip(1).fold(first, |a, b| a.joined(b, norm)),
                    Gate::Weight(weight, _) if weight > 0.0 => {
                        first.down_to(first.weakest * weight)
                    }
                    Gate::Weight(..) => Degree::CRISP,
                    Gate::MovingWeight(..) => first.down_to(first.weakest * OFF_THE_FOOT),
                    // The hedge of a conclusion can make much of a rule that has only just fired.
                    Gate::IfFired([_, hedged]) => {
                        let lifts =
                            matches!(logic.gates[hedged], Gate::Hedge(Hedge::Not | Hedge::Any, _));
                        gates[hedged.0].lost_if(lifts && first.noise > 0.0)
                    }
                };
            }
        };
        let leaves = logic.gates.iter().take_while(|gate| matches!(gate, Gate::Degree(..))).count();
        follow(0..leaves, &mut gates, &terms);
        for stage in &system.stages {
            let mut rivals = Degree::CRISP;
            for &rule in &stage.rules {
                follow(logic.rules[rule].condition.clone(), &mut gates, &terms);
                rivals = rivals.or(gates[logic.rules[rule].entry]);
            }
            let block = system.blocks[stage.block];
            for &rule in &stage.rules {
                let own = &logic.rules[rule];
                gates[own.consequence.start] = gates[own.entry].activated(block.activation, rivals);
                follow(own.consequence.clone(), &mut gates, &terms);
                for (conclusion, &gate) in
                    system.rules[rule].conclusions.iter().zip(&own.conclusions)
                {
                    let (output, drawn) = (&system.outputs[conclusion.output], gates[gate]);
                    let term: &mut Option<Degree> = &mut terms[conclusion.output][conclusion.term];
                    let gathered = *term.insert(
                        term.map_or(drawn, |before| before.joined(drawn, output.aggregation)),
                    );
                    let received =
                        implied(output, block.implication, drawn).with_noise(gathered.noise);
                    outputs[conclusion.output] = outputs[conclusion.output].or(received);
                }
            }
        }
        for (received, output) in outputs.iter_mut().zip(&system.outputs) {
            // Such a term is cut off at the least `f32`, so a strength below that would miss its tails.
            if received.starts_at_zero && has_vanishing_tails(output) {
                *received = received.with_noise(UNDERFLOW);
            }
        }
        Self(outputs)
    }

    /// Whether some strength for an output rounds to 1 before it is 1.
    pub fn creeps(&self, output: OutputId) -> bool {
        self.0[output].creeps
    }

    pub fn is_noisy(&self, output: OutputId) -> bool {
        self.0[output].noise > 0.0
    }

    /// An output with so much noise that no rule is strong enough to drown it.
    pub(super) fn shortfall(&self, system: &System) -> Option<Shortfall> {
        let (index, output) = OutputId::each(&system.outputs)
            .find(|(index, _)| self.0[*index].noise > TOLERANCE / 2.0)?;
        let loss = format!("rounds to 0 or 1 some degrees that decide `{}`, as", output.name.text);
        Some(Shortfall {
            variable: Variable::Output(index),
            place: output.name.place,
            loss,
            witness: None,
        })
    }

    /// Each with an input at which it fails, if the proof has found one.
    pub fn guards(&self, system: &System) -> Vec<(Guard, Option<Vec<f64>>)> {
        let wanted = |(output, own): (OutputId, &Output)| {
            let least_strength = self.0[output].noise / TOLERANCE;
            let is_low_threshold =
                matches!(own.kind, OutputKind::Flag { threshold } if threshold < least_strength);
            let minds_weak_rules = own.needs_a_rule() || own.default.is_some() || is_low_threshold;
            (least_strength > 0.0 && minds_weak_rules).then_some(Guard { output, least_strength })
        };
        let wanted = OutputId::each(&system.outputs).filter_map(wanted).collect_vec();
        if wanted.is_empty() {
            return Vec::new();
        }
        let mut held = System { drifts: vec![Drift::NONE; system.outputs.len()], ..system.clone() };
        wanted.iter().for_each(|guard| held.drifts[guard.output].floor = guard.least_strength);
        let (mut prover, interpreter, budget) =
            (Prover::new(&held), Interpreter::new(system), Budget::new(STEPS));
        let domain = prover.axes().iter().map(|axis| axis.whole).collect_vec();
        let unless_needless = |guard: Guard| {
            let fails = |inputs: &[f64]| {
                strongest(system, &interpreter, guard.output, inputs) < guard.least_strength
            };
            match prover.cover(guard.output, &domain, &budget, &fails) {
                Verdict::Proved => None,
                Verdict::Refuted(witness) => Some((guard, Some(witness))),
                Verdict::Undecided => Some((guard, None)),
            }
        };
        wanted.into_iter().filter_map(unless_needless).collect_vec()
    }

    /// For a system that is held to `f32`: an input at which rules fire, but fail what would be a guard.
    pub(super) fn faint_input(&self, system: &System) -> Option<Shortfall> {
        let double = System { precision: Precision::Double, ..system.clone() };
        self.guards(system).into_iter().find_map(|(Guard { output, least_strength }, weak)| {
            let interpreter = Interpreter::new(&double);
            let strongest = |inputs: &[f64]| strongest(system, &interpreter, output, inputs);
            // A guard leaves room to spare, and a warning should show real harm.
            let harmful = least_strength / 10.0;
            let witness = probes::spread(system).find_map(|probe| {
                faint_between(system, weak.as_ref()?, probe, harmful, &strongest)
            })?;
            let name = &system.outputs[output].name;
            let loss = format!(
                "cannot weigh the rules for `{}`, of which the strongest is {:.0e},",
                name.text,
                strongest(&witness)
            );
            Some(Shortfall {
                variable: Variable::Output(output),
                place: name.place,
                loss,
                witness: Some(witness),
            })
        })
    }
}

/// A strength as an aggregate sees it.
fn implied(output: &Output, implication: TNorm, strength: Degree) -> Degree {
    match implication {
        _ if !output.is_aggregate() => strength,
        _ if output.aggregation == SNorm::Drastic && strength.noise > 0.0 => strength.lost_if(true),
        // What is left of a term is where it is within the strength of 1.
        TNorm::BoundedDifference | TNorm::Nilpotent => strength.with_noise(CANCELLATION),
        TNorm::Drastic => strength.lost_if(strength.creeps),
        TNorm::Min | TNorm::Product | TNorm::Einstein | TNorm::Hamacher => strength,
    }
}

fn has_vanishing_tails(output: &Output) -> bool {
    let OutputKind::Aggregate { range, terms, .. } = &output.kind else { return false };
    terms.iter().any(|term| {
        has_tails(&term.meaning.curve) && lowest_degree(&term.meaning, *range) < UNDERFLOW
    })
}

fn strongest(system: &System, interpreter: &Interpreter, output: OutputId, inputs: &[f64]) -> f64 {
    let strengths = interpreter.fire(inputs).strengths.into_iter().zip(&system.rules);
    strengths.filter(|(_, rule)| rule.concludes(output)).map(|own| own.0).fold(0.0, f64::max)
}

/// Halves the way from a probe to an input where no rule reaches `least`, until some rule fires but
/// none reaches it.
fn faint_between(
    system: &System,
    weak: &[f64],
    mut strong: Vec<f64>,
    least: f64,
    strongest: &dyn Fn(&[f64]) -> f64,
) -> Option<Vec<f64>> {
    const FAR: f64 = 1e6;
    const HALVINGS: usize = 64;
    let near = |(input, x): (&Input, &f64)| {
        let range = probes::finite(input.extent());
        x.clamp(range.low - FAR * range.width(), range.high + FAR * range.width())
    };
    let mut silent = system.inputs.iter().zip(weak).map(near).collect_vec();
    let mut trial = silent.clone();
    for _ in 0..HALVINGS {
        match strongest(&trial) {
            0.0 => silent = trial,
            strength if strength < least => return Some(trial),
            _ => strong = trial,
        }
        let ends = system.inputs.iter().zip(silent.iter().zip(&strong));
        trial = ends.map(|(input, (a, b))| input.as_field(a.midpoint(*b))).collect_vec();
    }
    None
}
