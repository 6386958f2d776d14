//! All that an output can be over one box of inputs.

use super::aggregate::Drawn;
use super::jet::{Change, Jet};
use super::method::{self, Method, Root, Unknown, Worth};
use super::space::Axis;
use super::strengths::{Live, Strengths};
use super::sweep::is_plain;
use super::weighted::{self, Part};
use crate::check::proof::{Budget, Circuit, NodeId};
use crate::formula::Bounds;
use crate::lists::Collect;
use crate::model::{Combine, Drift, Output, Point, Range, System, Ties, Variable};

/// What the manual promises of a result that is not exact to rounding, as a share of the range.
const DOCUMENTED: f64 = 5e-4;
/// How far past a limit such a result must be for the generated code to be past it too.
const TELLING: f64 = 2e-4;
/// How far from its middle the outline of a symmetric curve may have its centroid.
const SYMMETRY: f64 = 1e-5;

#[derive(Clone)]
pub struct Outcome {
    /// Its values where it has one of its own: as real arithmetic makes them of the float degrees.
    pub own: Option<Bounds>,
    /// The same of a bool or an enum, one by one.
    pub variants: Vec<usize>,
    /// Its default, if it may take that. NaN stands for `none`.
    pub default: Option<f64>,
    /// The generated code never leaves these, whatever its rounding.
    pub limits: Bounds,
    /// What rounding means for numbers of this size.
    pub rounding: f64,
    /// Of the result, default included.
    pub change: Option<Change>,
    /// What some term's degree surely reaches.
    pub strongest: f64,
}

pub struct Gauge<'a> {
    pub strengths: Strengths<'a>,
    pub roots: Vec<Root>,
    pub method: Method<'a>,
    pub axes: &'a [Axis],
    pub budget: &'a Budget,
    /// `None` where the gap proof has shown that it is not needed, and where there is no gap.
    pub default: Option<f64>,
    /// An integer field saturates, which is a lock too. It is the `Judge` that rounds.
    lock: Option<Range>,
    /// For a point of an aggregate.
    range: Option<Range>,
    is_approximate: bool,
    drift: Drift,
    measured: Variable,
    /// How much each root that may have fired matters, and the doubt about values, of the last box.
    doubts: Vec<(NodeId, f64)>,
    value_doubts: Vec<(usize, f64)>,
    drawn: Vec<Drawn>,
}

impl<'a> Gauge<'a> {
    pub fn new(system: &System, variable: Variable, axes: &'a [Axis], budget: &'a Budget) -> Self {
        let mut circuit = Circuit::new(system);
        let (roots, method, output) = match variable {
            Variable::Input(input) => (Vec::new(), Method::Input(input), None),
            Variable::Output(output) => {
                let (roots, method) = method::lower(system, output, &mut circuit, budget);
                (roots, method, Some(&system.outputs[output]))
            }
        };
        budget.spend(40 * circuit.nodes.len());
        let drift = variable.output().and_then(|output| system.drifts.get(output.0));
        let (precision, reach) = (system.precision, drift.map(|own| own.reach));
        Self {
            drift: drift.copied().unwrap_or(Drift::NONE),
            measured: variable,
            strengths: Strengths::new(system, circuit, axes, budget),
            roots,
            method,
            axes,
            budget,
            default: output.and_then(|own| Some(own.default?.first(precision))),
            lock: output
                .and_then(|own| own.lock.or(reach).or_else(|| Some(own.integer?.range(precision)))),
            range: output.filter(|own| own.is_aggregate()).and_then(Output::range),
            is_approximate: matches!(variable, Variable::Output(output) if method::is_approximate(system, output)),
            doubts: Vec::new(),
            value_doubts: Vec::new(),
            drawn: Vec::new(),
        }
    }

    pub fn whole(&self) -> (Vec<Bounds>, Live) {
        let spans = self.axes.iter().map(|axis| axis.span).collect_vec();
        let roots = self.roots.iter().map(|root| root.node).collect_vec();
        (spans, self.strengths.circuit.behind(&roots).into())
    }

    /// Whether an outcome can say how the result changes, and not only that it does not.
    pub fn has_slopes(&self) -> bool {
        match self.method {
            Method::Weighted(..) | Method::Degree => true,
            Method::Aggregate(..) => self.is_sharp(),
            Method::Flag { .. } | Method::Choice | Method::Input(_) => false,
        }
    }

    fn share_of_range(&self, share: f64) -> f64 {
        self.range.filter(|_| self.is_approximate).map_or(0.0, |range| share * range.width())
    }

    /// By how much a result may pass a limit that it is said to keep.
    pub fn slack(&self, outcome: &Outcome) -> f64 {
        outcome.rounding + self.share_of_range(SYMMETRY)
    }

    /// By how much the interpreter must pass a limit for the generated code to do so.
    pub fn margin(&self, rounding: f64) -> f64 {
        0.75 * rounding + self.share_of_range(TELLING)
    }

    /// How far the generated code can be from `own`.
    pub fn error(&self, outcome: &Outcome) -> f64 {
        let drift = self.drift.at(self.drift.result, outcome.strongest);
        8.0 * outcome.rounding + self.share_of_range(DOCUMENTED) + drift
    }

    /// What rounding means for numbers of this size. Ours, in `f64`, must fit in as well.
    pub fn rounding(&self, size: f64) -> f64 {
        let size = self.range.map_or(size, |range| magnitude(range.bounds()));
        (8.0 * self.strengths.circuit.precision.epsilon()).max(1e-13) * size
    }

    /// Whether its bounds at a single input are likely to be that input's value, and quickly.
    pub fn is_sharp(&self) -> bool {
        let Method::Aggregate(aggregate, strokes) = &self.method else { return true };
        aggregate.is_sharp() && strokes.iter().all(|each| is_plain(each.1))
    }

    pub fn is_maximum(&self) -> bool {
        matches!(&self.method, Method::Aggregate(aggregate, _) if matches!(aggregate.point, Point::Maximum(_)))
    }

    pub fn rounding_at(&mut self, point: &[f64], live: &[NodeId]) -> f64 {
        if self.range.is_some() { self.rounding(0.0) } else { self.at(point, live).rounding }
    }

    pub fn at(&mut self, point: &[f64], live: &[NodeId]) -> Outcome {
        self.over(&point.iter().map(|&x| Bounds::exactly(x)).collect::<Vec<_>>(), live, &[])
    }

    /// The bounds of a number are tightest at `pivots`.
    pub fn over(&mut self, spans: &[Bounds], live: &[NodeId], pivots: &[f64]) -> Outcome {
        self.strengths.move_to(spans, live);
        let (mut fired, mut doubts) = (Vec::new(), std::mem::take(&mut self.doubts));
        let (mut is_still, mut strongest) = (true, 0.0_f64);
        doubts.clear();
        self.value_doubts.clear();
        for (index, root) in self.roots.iter().enumerate() {
            let Jet { value, change } = self.strengths.jet(root.node);
            if value.high > 0.0 {
                fired.push(index);
                doubts.push((root.node, value.high - value.low));
                is_still &= change.is_still;
                strongest = strongest.max(value.low);
            }
        }
        self.budget.spend(60 + 2 * self.roots.len() + 10 * fired.len());
        let default = self.default.filter(|_| strongest == 0.0);
        let mut outcome = Outcome { default, strongest, ..Outcome::new(None, self.rounding(1.0)) };
        let degree = || {
            let own = self.roots.first().map_or(&Jet::ZERO, |root| self.strengths.jet(root.node));
            self.strengths.calculus.least(own, &Jet::still(Bounds::exactly(1.0)))
        };
        match &self.method {
            Method::Input(input) => {
                outcome.set_exactly(self.strengths.input(*input, spans[*input]))
            }
            _ if fired.is_empty() && self.default.is_some() => {}
            Method::Degree => outcome.set_exactly(degree()),
            Method::Flag { threshold } => {
                let (degree, drift) = (degree().value, self.drift.degree);
                let flag = |x: f64| usize::from(x > self.ties().around(*threshold)[1]);
                outcome.variants.extend(flag(degree.low - drift)..=flag(degree.high + drift));
            }
            Method::Choice => {
                let strongest = self.strongest(&fired, &mut doubts);
                outcome.variants =
                    strongest.iter().map(|&root| self.roots[root].term.0).collect_vec();
            }
            Method::Aggregate(aggregate, strokes) => {
                let drawn = fired.iter().map(|&root| {
                    let strength = self.strengths.jet(self.roots[root].node).value;
                    Drawn { outline: strokes[root].0, implication: strokes[root].1, strength }
                });
                let drawn = drawn.collect_vec();
                self.budget.spend(100 + 40 * drawn.len());
                outcome.own = aggregate.point(&drawn, pivots);
                outcome.default = self.default.filter(|_| aggregate.may_be_empty(&drawn));
                self.drawn = drawn;
            }
            Method::Weighted(combine, worths) => {
                if *combine == Combine::Highest {
                    fired = self.strongest(&fired, &mut doubts);
                }
                let parts =
                    fired.iter().map(|&root| self.part(root, &worths[root], spans)).collect_vec();
                is_still &= parts.iter().all(|part| part.value.change.is_still);
                self.weigh(*combine, &parts, &mut outcome);
                let own = outcome.own.unwrap_or(Bounds::UNKNOWN);
                for (index, (part, &root)) in parts.iter().zip(&fired).enumerate() {
                    let (value, weight) = (part.value.value, part.weight.value);
                    let pull = match combine {
                        Combine::Blend => (value.high - own.low).max(own.high - value.low),
                        Combine::WeightedSum => magnitude(value),
                        Combine::Highest => own.high - own.low,
                    };
                    if *combine != Combine::Highest {
                        doubts[index].1 = (weight.high - weight.low) * pull.min(1e30);
                    }
                    if !value.is_exact() {
                        self.value_doubts
                            .push((root, weight.high * (value.high - value.low).abs().min(1e30)));
                    }
                }
            }
        }
        self.doubts = doubts;
        if is_still && !matches!(self.method, Method::Input(_)) {
            outcome.change = Some(Change::STILL);
        } else if outcome.default.is_some() {
            outcome.change = None;
        }
        self.locked(outcome)
    }

    /// Adds the change of a centroid to the outcome of the last box. It costs as much again.
    pub fn add_slopes(&mut self, outcome: &mut Outcome) {
        let Method::Aggregate(aggregate, _) = &self.method else { return };
        let Outcome { own: Some(own), change: None, default: None, .. } = *outcome else { return };
        // A lock may hide where the centroid really lies.
        let is_free = self.lock.is_none_or(|lock| lock.low < own.low && own.high < lock.high);
        let Some(slopes) = is_free.then(|| aggregate.slopes(&self.drawn, own)).flatten() else {
            return;
        };
        let mut change = Change::STILL;
        for ((node, doubt), slope) in self.doubts.iter_mut().zip(slopes) {
            let own = &self.strengths.jet(*node).change;
            self.strengths.calculus.add(&mut change, own, slope.low, slope.high);
            *doubt *= magnitude(slope).min(1e30);
        }
        outcome.change = Some(change);
    }

    /// Only an output has degrees to compare.
    fn ties(&self) -> Ties {
        let output = self.measured.output().expect("an input has no rules");
        self.strengths.circuit.ties.by_output[output]
    }

    /// Which of `fired` may have the highest degree, the first winning a tie. The others lose their
    /// `doubts`, which go by `fired`.
    fn strongest(&self, fired: &[usize], doubts: &mut [(NodeId, f64)]) -> Vec<usize> {
        let degree = |root: usize| self.strengths.jet(self.roots[root].node).value;
        let ties_with = |end: fn(Bounds) -> f64| {
            let top = fired.iter().map(|&root| end(degree(root))).fold(0.0, f64::max);
            self.ties().around(top)[0]
        };
        let (needed, enough) = (
            ties_with(|degree| degree.low) - self.drift.degree,
            ties_with(|degree| degree.high) + self.drift.degree,
        );
        let mut rivals = Vec::new();
        for (&root, doubt) in fired.iter().zip(doubts) {
            if degree(root).high >= needed { rivals.push(root) } else { doubt.1 = 0.0 }
        }
        let beats = |earlier: usize, later: usize| {
            let [own, other] = [earlier, later].map(|root| &self.roots[root]);
            self.budget.spend(10);
            own.term < other.term
                && (degree(earlier).low >= enough
                    || self.drift.degree == 0.0
                        && self.strengths.is_at_least(own.node, other.node, &mut 200))
        };
        let may_win = |&root: &usize| !rivals.iter().any(|&other| beats(other, root));
        rivals.iter().copied().filter(may_win).collect_vec()
    }

    fn part(&self, root: usize, worth: &Worth, spans: &[Bounds]) -> Part {
        let (calculus, strength) =
            (&self.strengths.calculus, self.strengths.jet(self.roots[root].node));
        let mut weight = *strength;
        if worth.scale != 1.0 {
            let Bounds { low, high, .. } = strength.value;
            weight = Jet::still(Bounds::new(low * worth.scale, high * worth.scale));
            calculus.add(&mut weight.change, &strength.change, worth.scale, worth.scale);
        }
        self.budget.spend(30 + 4 * calculus.tracked + 2 * worth.steps);
        let value = calculus.formula(&worth.value, &|unknown| match *unknown {
            Unknown::Input(input) => self.strengths.input(input, spans[input]),
            Unknown::OwnStrength => *strength,
            Unknown::Anything => Jet::rough(Bounds::UNKNOWN),
        });
        Part { weight, value }
    }

    fn weigh(&self, combine: Combine, parts: &[Part], outcome: &mut Outcome) {
        let calculus = &self.strengths.calculus;
        let values = parts.iter().map(|part| part.value.value).reduce(Bounds::union);
        let values = match (values, combine) {
            (Some(values), _) => values,
            (None, Combine::WeightedSum) => Bounds::exactly(0.0),
            (None, _) => return,
        };
        if !values.is_finite() {
            outcome.own = Some(Range::EVERYTHING.bounds());
            return outcome.default = self.default;
        }
        // Terms with no area, or next to none, leave a centroid without a value, though they fire.
        let faint = self.range.map_or(0.0, |_| calculus.precision.smallest_normal());
        if !parts.iter().any(|part| part.weight.value.low > faint) {
            outcome.default = self.default;
        }
        let Jet { value: own, change } = match (combine, parts) {
            (Combine::WeightedSum, _) => weighted::weighted_sum(calculus, parts),
            (Combine::Blend, _) => weighted::blend(calculus, parts),
            (Combine::Highest, [only]) => only.value,
            (Combine::Highest, _) => Jet::rough(values),
        };
        let size = match combine {
            Combine::WeightedSum => {
                parts.iter().map(|part| part.weight.value.high * magnitude(part.value.value)).sum()
            }
            // One value comes out exactly.
            _ if values.is_exact() => 0.0,
            // Without cancelling, errors are relative to the result.
            _ if values.low >= 0.0 || values.high <= 0.0 => magnitude(own),
            _ => magnitude(values),
        };
        if combine != Combine::WeightedSum && self.range.is_none() {
            let stray = self.drift.at(self.drift.stray, outcome.strongest);
            outcome.limits = Bounds::new(values.low - stray, values.high + stray);
        }
        outcome.rounding = self.rounding(size);
        (outcome.own, outcome.change) = ((own.low <= own.high).then_some(own), Some(change));
    }

    pub fn locked(&self, mut outcome: Outcome) -> Outcome {
        if outcome.strongest.max(self.drift.floor) < self.drift.vanishing && self.default.is_some()
        {
            (outcome.default, outcome.change) = (self.default, None);
        }
        let Some(Range { low, high }) = self.lock else { return outcome };
        let held =
            |bounds: Bounds| Bounds::new(bounds.low.clamp(low, high), bounds.high.clamp(low, high));
        if let (Some(own), Some(change)) = (outcome.own, &mut outcome.change)
            && held(own) != own
        {
            let free = std::mem::replace(change, Change::STILL);
            self.strengths.calculus.add(change, &free, 0.0, 1.0);
        }
        // Integer code stays within its reach, but its default need not.
        let is_reach = self.drift.reach == Range { low, high };
        let default = outcome.default.map(|own| if is_reach { own } else { own.clamp(low, high) });
        Outcome { own: outcome.own.map(held), limits: held(outcome.limits), default, ..outcome }
    }

    /// For the last box: how much of the doubt each input causes, and what is live inside it.
    pub fn blame(&mut self, spans: &[Bounds], live: &[NodeId]) -> (Vec<f64>, Live) {
        let mut blame = vec![0.0; spans.len()];
        match &self.method {
            Method::Input(input) => blame[*input] = 1.0,
            Method::Weighted(_, worths) => {
                for &(root, doubt) in &self.value_doubts {
                    let inputs = &worths[root].inputs;
                    self.budget.spend(40 + 20 * inputs.len());
                    self.strengths.blame_inputs(inputs, doubt, spans, &mut blame);
                    let own = self.doubts.iter_mut().find(|each| each.0 == self.roots[root].node);
                    own.filter(|_| inputs.is_empty()).into_iter().for_each(|own| own.1 += doubt);
                }
            }
            _ => {}
        }
        // Whether a rule fires at all can matter where its strength does not.
        if blame.iter().chain(self.doubts.iter().map(|each| &each.1)).all(|&doubt| doubt == 0.0) {
            for (node, doubt) in &mut self.doubts {
                *doubt = self.strengths.jet(*node).value.high - self.strengths.jet(*node).value.low;
            }
        }
        let live = self.strengths.trace_back(&self.doubts, spans, live, &mut blame);
        (blame, live)
    }
}

impl Outcome {
    pub fn new(own: Option<Bounds>, rounding: f64) -> Self {
        let limits = Range::EVERYTHING.bounds();
        Self {
            own,
            variants: Vec::new(),
            default: None,
            limits,
            rounding,
            change: None,
            strongest: 0.0,
        }
    }

    fn set_exactly(&mut self, jet: Jet) {
        (self.own, self.limits, self.change) = (Some(jet.value), jet.value, Some(jet.change));
    }

    /// With its default.
    pub fn value(&self) -> Bounds {
        let all = self.own.into_iter().chain(self.default.map(Bounds::exactly));
        all.reduce(Bounds::union).unwrap_or(Bounds::new(f64::INFINITY, f64::NEG_INFINITY))
    }
}

pub fn magnitude(bounds: Bounds) -> f64 {
    bounds.high.max(-bounds.low)
}
