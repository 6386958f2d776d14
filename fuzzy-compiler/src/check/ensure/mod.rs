//! Proves or refutes what `ensure` claims of every input.
//!
//! `gauge` bounds an output over a box of inputs. `boxes` and `columns` cut the inputs until those
//! bounds settle a test or a direction, and `corners` settles product and sum blends at once. Only
//! they can prove a claim. Only the interpreter can refute one: `search` asks it about their
//! suspects, and about its own.

mod aggregate;
mod boxes;
mod canvas;
mod columns;
mod corners;
mod exposure;
mod gauge;
mod jet;
mod judge;
mod lone;
mod message;
mod method;
mod products;
mod queue;
pub mod reach;
mod search;
mod space;
mod stations;
mod strengths;
mod sweep;
#[cfg(test)]
mod tests;
mod trend;
mod weighted;
mod whole;

use super::integer::Integers;
use super::proof::Budget;
use crate::diagnostic::{Diagnostic, Diagnostics, Lint, PlaceId};
use crate::lists::Collect;
use crate::model::{Claim, InputId, Property, System, Test, Variable};
use gauge::Gauge;
use judge::Judge;
use search::{Goal, Search};
use space::Axis;
use trend::Trend;

/// For one claim: about two seconds of unoptimised work.
pub const STEPS: usize = 50_000_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Proved,
    Refuted(Refutation),
    Undecided {
        /// The most by which the claim can fail. For a variant or a bool it means nothing.
        excess: f64,
        tried: usize,
    },
    /// No value of this input passes the `when`.
    Vacuous {
        input: InputId,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Refutation {
    pub witness: Witness,
    /// The output there, and where the input is raised to.
    pub values: [f64; 2],
    pub takes_default: bool,
}

/// A value for each input, and for a direction what its input is then raised to.
#[derive(Clone, Debug, PartialEq)]
pub struct Witness {
    pub inputs: Vec<f64>,
    pub raised_to: Option<f64>,
}

impl Witness {
    fn at(inputs: &[f64]) -> Self {
        Self { inputs: inputs.to_vec(), raised_to: None }
    }

    pub fn raised(&self, input: InputId) -> Vec<f64> {
        let mut raised = self.inputs.clone();
        raised[input] = self.raised_to.unwrap_or(raised[input]);
        raised
    }
}

enum Proof {
    Proved,
    Refuted(Witness),
    /// The claim fails by no more than this.
    Short(f64),
}

impl Proof {
    fn short_by(self, excess: f64) -> Self {
        Self::Short(if let Self::Short(before) = self { before.max(excess) } else { excess })
    }
}

/// Adds to what the other checks `found`, and says of each claim whether it is proved.
pub fn check(
    system: &System,
    integers: Option<Integers>,
    found: &mut Diagnostics<PlaceId>,
) -> Vec<bool> {
    // After any error but a failed `expect`, some output has no meaning yet.
    let expected = || system.expectations.iter().flat_map(|each| &each.outputs);
    let is_failed_expect = |place: PlaceId| expected().any(|own| own.place == place);
    let is_fault = found.iter().any(|each| each.lint.is_none() && !is_failed_expect(each.place));
    if system.claims.is_empty() || is_fault {
        return Vec::new();
    }
    let settle = |claim: &Claim| {
        let verdict = integers.map(|run| whole::decide(system, claim, run));
        let (lint, message) = match verdict.unwrap_or_else(|| decide(system, claim, STEPS)) {
            Verdict::Proved => return true,
            Verdict::Refuted(how) => (None, message::refuted(system, claim, &how)),
            Verdict::Vacuous { input } => (None, message::vacuous(system, claim, input)),
            Verdict::Undecided { excess, tried } => {
                (Some(Lint::Unproved), message::undecided(system, claim, excess, tried))
            }
        };
        found.push(Diagnostic { lint, place: claim.place, message });
        false
    };
    system.claims.iter().map(settle).collect_vec()
}

/// `system` has passed the other checks.
pub fn decide(system: &System, claim: &Claim, steps: usize) -> Verdict {
    let axes = match axes(system, &claim.when) {
        Ok(axes) => axes,
        Err(input) => return Verdict::Vacuous { input },
    };
    let budget = Budget::new(steps);
    match claim.property {
        Property::Passes(test) => {
            try_test(system, &Judge::new(system, claim.output, test), &axes, &budget)
        }
        Property::Follows { direction, input, within } => {
            let measured = Variable::Output(claim.output);
            let mut gauge = Gauge::new(system, measured, &axes, &budget);
            let within = trend::allowance(system, claim.output, within);
            let trend = Trend::new(system, claim.output, input, direction, within, &mut gauge);
            pursue(system, measured, Goal::Trend(trend), gauge)
        }
    }
}

fn try_test(system: &System, judge: &Judge, axes: &[Axis], budget: &Budget) -> Verdict {
    let gauge = Gauge::new(system, judge.measured, axes, budget);
    pursue(system, judge.measured, Goal::Test(judge), gauge)
}

fn axes(system: &System, when: &[(InputId, Test)]) -> Result<Vec<Axis>, InputId> {
    let axis = |(index, input)| {
        let tests = when.iter().filter(|test| test.0 == index).map(|test| test.1).collect_vec();
        Axis::of(input, system.precision, &tests).ok_or(index)
    };
    InputId::each(&system.inputs).map(axis).collect()
}

/// Quick ways first. Most false claims fall to a short search, and most true ones to a short proof.
fn pursue<'a>(system: &'a System, measured: Variable, goal: Goal<'a>, gauge: Gauge<'a>) -> Verdict {
    let (budget, mut search) = (gauge.budget, Search::new(system, measured, goal, gauge));
    let steps = budget.left();
    let after = |percent: usize| budget.left().saturating_sub(steps / 100 * percent);
    let prove = |search: &mut Search<'a>, reserve: usize| match goal {
        Goal::Test(judge) => boxes::prove(judge, search, reserve),
        Goal::Trend(trend) => columns::prove(trend, search, reserve),
    };
    let mut proof = prove(&mut search, after(1));
    if let Proof::Short(_) = proof {
        // Boxes have little hope of a direction that corners could settle, and much of a bound.
        let share = if let Goal::Trend(_) = goal { 70 } else { 15 };
        proof = by_corners(goal, &mut search, after(share)).unwrap_or(proof);
    }
    if let Proof::Short(_) = proof {
        proof = match search.hunt(after(3)) {
            Some(witness) => Proof::Refuted(witness),
            None => prove(&mut search, steps / 7),
        };
    }
    let witness = match proof {
        Proof::Proved => return Verdict::Proved,
        Proof::Refuted(witness) => witness,
        Proof::Short(excess) => match search.hunt(steps / 20) {
            Some(witness) => witness,
            None => return Verdict::Undecided { excess, tried: search.tried },
        },
    };
    Verdict::Refuted(search.polish(witness, steps / 20))
}

fn by_corners(goal: Goal, search: &mut Search, reserve: usize) -> Option<Proof> {
    let trend = if let Goal::Trend(trend) = goal { Some(trend) } else { None };
    let corners = corners::survey(&mut search.gauge, trend, reserve)?;
    let holds = match goal {
        Goal::Test(judge) => judge.excess(&search.gauge, &corners.outcome).is_none(),
        Goal::Trend(trend) => corners.fall <= trend.allowed,
    };
    let mut witnesses = corners.suspects.iter().filter_map(|suspect| search.confirm(suspect));
    if holds { Some(Proof::Proved) } else { witnesses.next().map(Proof::Refuted) }
}
