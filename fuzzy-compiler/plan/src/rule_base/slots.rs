//! The slots in which rules leave their strengths. A slot that a defuzzifier reads is a *layer*.
//!
//! A defuzzifier's work grows with its layers, so conclusions about one term share a slot wherever
//! that changes no result. There are two cases.
//!
//! - `Output::merge` allows it. Under max, 100 rules that conclude one of 5 terms need 5 layers.
//! - The rules never fire together, so that their greatest strength is their only one. With min
//!   implication and sum nothing merges, but if those 100 rules are a table over two inputs, they
//!   fall into the 4 classes of `exclusive`, and need at most 20 layers.

use fuzzy_model::formula::Expr;
use fuzzy_model::lists::Order;
use fuzzy_model::logic::Logic;
use fuzzy_model::{
    Conclusion, Hedge, Output, OutputId, Range, RuleId, SNorm, Shape, System, TNorm, TermId, Value,
    Variable,
};

use super::exclusive::TermColours;
use crate::grouping::IdListMap;

fuzzy_model::ids! { SlotId, }

/// An aggregate with more layers keeps them in the order in which rules fill them, because moving
/// each into the order of its term would take a line of generated code.
const MOST_ORDERED: usize = 1024;

pub struct Slot {
    pub output: OutputId,
    pub term: TermId,
    pub shape_hedges: Vec<Hedge>,
    pub implication: TNorm,
    /// How the strengths that it receives combine.
    pub merge: SNorm,
    /// Whether a result depends on it, and not only an explanation.
    pub decides: bool,
}

/// The way from one of a rule's conclusions into a slot.
#[derive(Clone, Copy)]
pub struct Feed {
    pub conclusion: usize,
    pub slot: SlotId,
}

pub struct Slots {
    pub all: Vec<Slot>,
    /// For each rule, where its strength goes.
    pub feeds: Vec<Vec<Feed>>,
    /// For each output, the slot with the degree of each term, which rules and `explain` read.
    pub degrees: Vec<Vec<SlotId>>,
    /// For each output, the slots that its defuzzifier reads, in the order of their terms if few.
    pub layers: Vec<Vec<SlotId>>,
}

/// The number that a layer of a weighted output stands for.
pub enum Consequent<'a> {
    /// A formula of the variables. A point of a shape has become a constant.
    Formula(Expr<Variable>),
    /// The place at which a shape reaches the layer's strength, as in `Value::Inverse`.
    Inverse(&'a Shape, Option<Range>),
    /// A shape's degree at the layer's strength.
    DegreeAt(&'a Shape),
}

impl<'a> Consequent<'a> {
    /// What a hedged term of a weighted output stands for. A shape with no such point gives NaN.
    pub fn of(output: &'a Output, term: TermId, hedges: &[Hedge]) -> Self {
        match &output.values()[term].meaning {
            Value::Expr(formula) => Consequent::Formula(formula.clone()),
            Value::Point(shape, point) => {
                let found = match output.range() {
                    Some(range) => shape.point(*point, hedges, range),
                    None => None,
                };
                Consequent::Formula(found.unwrap_or(f64::NAN).into())
            }
            Value::Inverse { shape, within } => Consequent::Inverse(shape, *within),
            Value::DegreeAt(shape) => Consequent::DegreeAt(shape),
        }
    }
}

impl Slots {
    pub fn of(system: &System, logic: &Logic, in_grids: &[&[RuleId]]) -> Self {
        let mut assigner = SlotAssigner {
            system,
            logic,
            in_grids,
            latest: vec![None; system.outputs.len()],
            slots: Self::for_degrees(system),
            is_mixed: mixed_implications(system),
            colours: TermColours::new(system),
            by_key: IdListMap::default(),
            repeats: IdListMap::default(),
        };
        for stage in &system.stages {
            for &rule in &stage.rules {
                assigner.feed_from(rule);
            }
        }
        let mut slots = assigner.slots;
        for rule in &system.rules {
            for atom in &rule.condition.atoms() {
                if let Variable::Output(output) = atom.variable {
                    slots.all[slots.degrees[output][atom.term]].decides = true;
                }
            }
        }
        for output in OutputId::all(system.outputs.len()) {
            let (all, layers) = (&slots.all, &mut slots.layers[output]);
            if layers.len() <= MOST_ORDERED || !system.outputs[output].is_aggregate() {
                let key = |slot: SlotId| [all[slot].term.0, all[slot].shape_hedges.len()];
                layers.order_by(|&a, &b| key(a)[..].cmp(&key(b)[..]));
            }
        }
        slots
    }

    /// One slot for the degree of each term, with nothing feeding it yet.
    fn for_degrees(system: &System) -> Self {
        let mut slots =
            Self { all: Vec::new(), feeds: Vec::new(), degrees: Vec::new(), layers: Vec::new() };
        for _ in &system.rules {
            slots.feeds.push(Vec::new());
        }
        for output in OutputId::all(system.outputs.len()) {
            let (declared, mut degrees) = (&system.outputs[output], Vec::new());
            for term in TermId::all(declared.terms().count()) {
                degrees.push(slots.add(output, term, &[], declared.aggregation));
            }
            slots.degrees.push(degrees);
            slots.layers.push(Vec::new());
        }
        slots
    }

    fn add(&mut self, output: OutputId, term: TermId, hedges: &[Hedge], merge: SNorm) -> SlotId {
        let (shape_hedges, implication) = (hedges.to_vec(), TNorm::Min);
        let slot = Slot { output, term, shape_hedges, implication, merge, decides: false };
        SlotId::push(&mut self.all, slot)
    }
}

struct SlotAssigner<'a> {
    system: &'a System,
    logic: &'a Logic,
    in_grids: &'a [&'a [RuleId]],
    /// For each output, the last rule about it. A grid takes only a rule's first conclusion about it.
    latest: Vec<Option<RuleId>>,
    slots: Slots,
    /// For each output, whether its rules have more than one implication.
    is_mixed: Vec<bool>,
    colours: TermColours<'a>,
    /// The layer of each key that `layer` has made.
    by_key: IdListMap,
    /// How many rules so far have drawn each conclusion from the very same terms.
    repeats: IdListMap,
}

impl SlotAssigner<'_> {
    fn feed_from(&mut self, rule: RuleId) {
        let written = &self.system.rules[rule];
        let implication = self.system.blocks[written.block].implication;
        for index in 0..written.conclusions.len() {
            let conclusion = &written.conclusions[index];
            let is_first = self.latest[conclusion.output].replace(rule) != Some(rule);
            if is_first && self.in_grids[conclusion.output.0].binary_search(&rule).is_ok() {
                let slot = self.slots.degrees[conclusion.output][conclusion.term];
                self.slots.feeds[rule].push(Feed { conclusion: index, slot });
                continue;
            }
            let (layer, slots) = (self.layer(rule, conclusion, implication), &mut self.slots);
            if !slots.all[layer].decides {
                (slots.all[layer].decides, slots.all[layer].implication) = (true, implication);
                slots.layers[conclusion.output].push(layer);
            }
            slots.feeds[rule].push(Feed { conclusion: index, slot: layer });
            let degree = slots.degrees[conclusion.output][conclusion.term];
            if degree != layer && conclusion.shape_hedges.is_empty() {
                slots.feeds[rule].push(Feed { conclusion: index, slot: degree });
            }
        }
    }

    /// Finds or makes the layer for one of a rule's conclusions.
    fn layer(&mut self, rule: RuleId, conclusion: &Conclusion, implication: TNorm) -> SlotId {
        let Conclusion { output, term, shape_hedges: ref hedges, .. } = *conclusion;
        let (declared, is_mixed) = (&self.system.outputs[output], self.is_mixed[output]);
        let merge = declared.merge(term, implication);
        let has_grid = !self.in_grids[output.0].is_empty();
        if merge == Some(declared.aggregation) && hedges.is_empty() && !is_mixed && !has_grid {
            // The layer would hold just what the term's degree does.
            return self.slots.degrees[output][term];
        }
        let mut key = vec![output.0, term.0, if is_mixed { implication as usize } else { 0 }];
        if merge.is_none() {
            // Rules of one class exclude each other unless they ask for the very same terms. So the
            // first rule for each set of terms shares one layer, the second another, and so on.
            let class = self.colours.classify(self.logic, rule);
            key.extend_from_slice(&class.colours);
            let mut with_terms = key.clone();
            with_terms.extend_from_slice(&class.terms);
            key.push(self.repeats.count(&with_terms, hedges));
        }
        let new = self.slots.all.len();
        let layer = *self.by_key.get_or_insert(&key, hedges, new);
        if layer == new {
            self.slots.add(output, term, hedges, merge.unwrap_or(SNorm::Max));
        }
        SlotId(layer)
    }
}

/// For each output, whether it is an aggregate whose rules have more than one implication.
fn mixed_implications(system: &System) -> Vec<bool> {
    let mut first = vec![None; system.outputs.len()];
    let mut is_mixed = vec![false; system.outputs.len()];
    for rule in &system.rules {
        let implication = system.blocks[rule.block].implication as usize;
        for &Conclusion { output, .. } in &rule.conclusions {
            is_mixed[output] |= *first[output].get_or_insert(implication) != implication
                && system.outputs[output].is_aggregate();
        }
    }
    is_mixed
}
