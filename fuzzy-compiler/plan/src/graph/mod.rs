//! Straight-line code as data: a list of scalar nodes, each computed from earlier ones.
//!
//! Adding a node folds constants and shares equal work (value numbering). Each node also carries
//! bounds on its value, which show what cannot matter: `min(a, 1)` is just `a` where `a` is known
//! to be in `0..=1`. None of that changes a result, so every graph of a system gives the same bits.

mod alike;
mod fold;
mod reduce;

use std::collections::HashMap;
use std::rc::Rc;

use fuzzy_core::math::Lanes;
use fuzzy_model::formula::{Bounds, Expr, Op, Precision};
use fuzzy_model::lists::Collect;
use fuzzy_model::{InputId, OutputId};

use crate::routine::Routine;
pub(crate) use reduce::{RunningExtremes, WAYS};

fuzzy_model::ids! {
    /// The place of a node in its graph.
    Id,
}

/// A formula over values that are already in the graph.
pub type Formula = Expr<Id>;

impl From<Id> for Formula {
    fn from(id: Id) -> Self {
        Self::Leaf(id)
    }
}

#[derive(Clone)]
pub enum Node {
    Constant(f64),
    Input(InputId),
    /// The previous value of an output.
    Previous(OutputId),
    Call(Op, Vec<Id>),
    /// A loop of the runtime. It takes arrays and gives one.
    Routine(Rc<Routine>, Vec<Vec<Id>>),
    /// One float of a routine's result.
    Item(Id, usize),
}

impl Node {
    pub fn operands(&self) -> Vec<Id> {
        match self {
            Self::Constant(_) | Self::Input(_) | Self::Previous(_) => Vec::new(),
            Self::Call(_, arguments) => arguments.clone(),
            Self::Routine(_, arrays) => arrays.concat(),
            Self::Item(whole, _) => vec![*whole],
        }
    }
}

/// A formula as it was before folding, with the node that each part of it became.
pub(crate) struct LoweredFormula {
    pub id: Id,
    /// `None` for a leaf or a constant, which has no arguments.
    pub op: Option<Op>,
    pub arguments: Vec<LoweredFormula>,
}

/// Formulas that do not depend on each other, and so could be computed side by side.
pub(crate) struct Bundle {
    /// The formulas read only nodes before this one.
    pub start: Id,
    /// Formulas that read the same value are in one set, as the terms of one input are.
    pub sets: Vec<Vec<LoweredFormula>>,
}

#[derive(Clone)]
pub struct Graph {
    pub precision: Precision,
    /// Hints for vectorisation. The nodes alone say what is computed.
    pub(crate) bundles: Vec<Rc<Bundle>>,
    nodes: Vec<Node>,
    bounds: Vec<Bounds>,
    /// The node of each constant, by its bits.
    constants: HashMap<u64, Id>,
    /// For each node, the calls whose latest argument it is, the look-ups whose first it is, and its
    /// items. An equal node can only be there.
    calls: Vec<Vec<Id>>,
}

impl Graph {
    pub fn new(precision: Precision) -> Self {
        Self {
            precision,
            bundles: Vec::new(),
            nodes: Vec::new(),
            bounds: Vec::new(),
            constants: HashMap::new(),
            calls: Vec::new(),
        }
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id> + use<> {
        Id::all(self.nodes.len())
    }

    pub(crate) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// How many operations have been added so far, needed or not.
    pub(crate) fn size(&self) -> usize {
        self.nodes.len() - self.constants.len()
    }

    pub fn node(&self, id: Id) -> &Node {
        &self.nodes[id]
    }

    pub fn bounds(&self, id: Id) -> Bounds {
        self.bounds[id]
    }

    /// The value of a node, if it is a constant.
    pub fn value(&self, id: Id) -> Option<f64> {
        if let Node::Constant(value) = self.nodes[id] { Some(value) } else { None }
    }

    /// Whether a node is the constant NaN.
    pub(crate) fn is_nan(&self, id: Id) -> bool {
        matches!(self.nodes[id], Node::Constant(value) if value.is_nan())
    }

    pub(crate) fn are_constants(&self, ids: &[Id]) -> bool {
        ids.iter().all(|&id| self.value(id).is_some())
    }

    /// The most that any of some degrees can be, and at least 1.
    pub(crate) fn ceiling(&self, degrees: &[Id]) -> f64 {
        degrees.iter().max_of(1.0, |&id| self.bounds(id).high)
    }

    /// Adds a node as it is, with no folding or sharing.
    pub fn push(&mut self, node: Node, bounds: Bounds) -> Id {
        self.bounds.push(bounds);
        self.calls.push(Vec::new());
        Id::push(&mut self.nodes, node)
    }

    pub fn constant(&mut self, value: f64) -> Id {
        let value = if value.is_nan() { f64::NAN } else { self.precision.round(value) };
        let new = Id(self.nodes.len());
        let id = *self.constants.entry(value.to_bits()).or_insert(new);
        if id == new {
            self.push(Node::Constant(value), Bounds::exactly(value));
        }
        id
    }

    pub fn call(&mut self, op: &Op, arguments: &[Id]) -> Id {
        if let Some(folded) = self.fold(op, arguments) {
            return folded;
        }
        let mut arguments = arguments.to_vec();
        if self.commutes(op, &arguments) && arguments[0].0 > arguments[1].0 {
            arguments.swap(0, 1);
        }
        let cheapest = self.cheapest(op, &arguments[..1]);
        let mut latest = 0;
        for argument in &arguments {
            latest = latest.max(argument.0);
        }
        for &known in &self.calls[latest] {
            if let Node::Call(known_op, known_arguments) = &self.nodes[known]
                && *known_arguments == arguments
                && *known_op == cheapest
            {
                return known;
            }
        }
        let bounds = self.bounds_of(op, &arguments);
        let id = self.push(Node::Call(cheapest, arguments), bounds);
        self.calls[latest].push(id);
        id
    }

    fn bounds_of(&self, op: &Op, arguments: &[Id]) -> Bounds {
        if matches!(op, Op::Mul) && arguments[0] == arguments[1] {
            return self.bounds(arguments[0]).squared(self.precision);
        }
        Bounds::of(op, self.precision, &arguments.iter().map_vec(|&id| self.bounds(id)))
    }

    /// Adds the nodes of a formula, and returns the last.
    pub fn lower(&mut self, formula: &Formula) -> Id {
        match formula {
            Expr::Constant(value) => self.constant(*value),
            Expr::Leaf(id) => *id,
            Expr::Call(op, arguments) => {
                let arguments = self.lower_each(arguments);
                self.call(op, &arguments)
            }
        }
    }

    pub(crate) fn lower_each(&mut self, formulas: &[Formula]) -> Vec<Id> {
        formulas.iter().map_vec(|formula| self.lower(formula))
    }

    /// Lowers formulas that are alike, such as one for each rule, and notes them for vectorisation.
    pub(crate) fn bundle(&mut self, formulas: Vec<Formula>) -> Vec<Id> {
        self.bundle_sets(&[formulas]).concat()
    }

    /// `bundle`, for several sets of formulas, where those of a set read the same value.
    pub(crate) fn bundle_sets(&mut self, sets: &[Vec<Formula>]) -> Vec<Vec<Id>> {
        let mut bundle = Bundle { start: Id(self.nodes.len()), sets: Vec::new() };
        let mut ids = Vec::new();
        for set in sets {
            let (lowered, own) = self.lower_recording(set);
            bundle.sets.push(lowered);
            ids.push(own);
        }
        self.bundles.push(Rc::new(bundle));
        ids
    }

    /// `lower_each`, which also returns what each part of each formula became.
    fn lower_recording(&mut self, formulas: &[Formula]) -> (Vec<LoweredFormula>, Vec<Id>) {
        let (mut all, mut ids) = (Vec::new(), Vec::new());
        for formula in formulas {
            let lowered = if let Expr::Call(op, arguments) = formula {
                let (arguments, ids) = self.lower_recording(arguments);
                LoweredFormula { id: self.call(op, &ids), op: Some(op.clone()), arguments }
            } else {
                LoweredFormula { id: self.lower(formula), op: None, arguments: Vec::new() }
            };
            ids.push(lowered.id);
            all.push(lowered);
        }
        (all, ids)
    }

    /// Turns −0 into 0. Folding may change the sign of a zero, so each result passes through this.
    pub(crate) fn unsigned_zero(&mut self, id: Id) -> Id {
        let zero = self.constant(0.0);
        match self.value(id) {
            Some(value) => self.constant(value + 0.0),
            None => self.push(Node::Call(Op::Add, vec![id, zero]), self.bounds(id)),
        }
    }

    /// Calls a routine on `arrays`. Returns its first `results` floats, each within `bounds`.
    pub(crate) fn routine(
        &mut self,
        routine: &Rc<Routine>,
        arrays: Vec<Vec<Id>>,
        results: usize,
        bounds: Bounds,
    ) -> Vec<Id> {
        let whole = self.push(Node::Routine(routine.clone(), arrays), bounds);
        (0..results).map_vec(|item| self.push(Node::Item(whole, item), bounds))
    }

    /// Calls a routine that only reads a table. Equal look-ups share one node.
    pub(crate) fn look_up(&mut self, routine: &Rc<Routine>, arrays: Vec<Vec<Id>>) -> Id {
        let first = arrays[0][0];
        for &known in &self.calls[first] {
            if let Node::Routine(own, own_arrays) = &self.nodes[known]
                && *own_arrays == arrays
                && own.reads_as(routine)
            {
                return known;
            }
        }
        let id = self.push(Node::Routine(routine.clone(), arrays), Bounds::UNKNOWN);
        self.calls[first].push(id);
        id
    }

    /// One float of what a look-up gives.
    pub(crate) fn item(&mut self, whole: Id, item: usize, bounds: Bounds) -> Id {
        for &known in &self.calls[whole] {
            if matches!(self.nodes[known], Node::Item(_, own) if own == item) {
                return known;
            }
        }
        let id = self.push(Node::Item(whole, item), bounds);
        self.calls[whole].push(id);
        id
    }

    /// The item after this one of the same look-up, if it has a node.
    pub(crate) fn next_item(&self, id: Id) -> Option<Id> {
        let Node::Item(whole, item) = self.nodes[id] else { return None };
        let is_next =
            |&&other: &&Id| matches!(self.nodes[other], Node::Item(_, own) if own == item + 1);
        self.calls[whole].iter().find(is_next).copied()
    }

    /// The nodes that `results` depend on, in order.
    pub(crate) fn needed(&self, results: &[Id]) -> Vec<Id> {
        let mut is_needed = vec![false; self.nodes.len()];
        for &id in results {
            is_needed[id] = true;
        }
        for index in (0..self.nodes.len()).rev() {
            if is_needed[index] {
                for id in self.nodes[index].operands() {
                    is_needed[id] = true;
                }
            }
        }
        self.ids().filter_vec(|&id| is_needed[id])
    }
}

/// Joins one formula or more by an operation, from the left.
pub(crate) fn joined(op: &Op, formulas: &[Formula]) -> Formula {
    let mut all = formulas[0].clone();
    for next in &formulas[1..] {
        all = Formula::call(op.clone(), [all, next.clone()]);
    }
    all
}

/// The float whose lowest bits are `number`, which is how the runtime takes an index.
pub(crate) fn in_low_bits(precision: Precision, number: usize) -> f64 {
    let rounder = match precision {
        Precision::Single => f32::ROUNDER,
        Precision::Double => f64::ROUNDER,
    };
    rounder + number as f64
}

/// Holds a value to `low..=high`, but lets a NaN through.
pub(crate) fn held(value: Id, low: f64, high: f64) -> Formula {
    Formula::from(high).min(Formula::from(low).max(value))
}

/// `value` if `weight` is above 0, and otherwise NaN.
pub(crate) fn nan_unless_positive(weight: Id, value: Formula) -> Formula {
    Formula::from(0.0).if_less(weight, value, f64::NAN)
}
