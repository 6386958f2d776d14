//! The nodes of the gates, the rules and the slots, which every method for rules adds to.

use std::rc::Rc;

use fuzzy_model::formula::{Bounds, Op};
use fuzzy_model::lists::Collect;
use fuzzy_model::logic::{Gate, GateId};
use fuzzy_model::schedule::Stage;
use fuzzy_model::{Activation, InputFormula, RuleId, SystemTies};

use crate::graph::{Formula, Graph, Id};
use crate::grouping::groups;
use crate::inputs::InputNodes;
use crate::routine::Routine;
use crate::rule_base::{Feed, RuleBase, SlotId, StrengthUse};

pub struct StrengthNodes<'a> {
    pub(super) base: &'a RuleBase<'a>,
    ties: &'a SystemTies,
    pub(super) graph: &'a mut Graph,
    pub(super) inputs: &'a InputNodes,
    pub(super) usage: StrengthUse,
    /// The node of each gate that has been lowered.
    by_gate: Vec<Option<Id>>,
    /// The whole condition of each rule, if `SummedExponents` has found them. Else it is empty.
    pub conditions: Vec<Id>,
    /// What each slot holds after the stages so far.
    pub by_slot: Vec<Id>,
    /// The strength of each rule. It is complete only for `StrengthUse::Explain`.
    pub by_rule: Vec<Id>,
}

impl<'a> StrengthNodes<'a> {
    pub fn new(
        base: &'a RuleBase,
        ties: &'a SystemTies,
        graph: &'a mut Graph,
        inputs: &'a InputNodes,
        usage: StrengthUse,
    ) -> Self {
        let zero = graph.constant(0.0);
        let by_gate = vec![None; base.logic.gates.len()];
        let by_slot = vec![zero; base.slots.all.len()];
        let by_rule = vec![zero; base.system.rules.len()];
        Self { base, ties, graph, inputs, usage, by_gate, conditions: Vec::new(), by_slot, by_rule }
    }

    /// The nodes of the parts that a rule's `and` joins.
    pub(super) fn conjuncts(&mut self, rule: RuleId) -> Vec<Id> {
        if let Some(&whole) = self.conditions.get(rule.0) {
            return vec![whole];
        }
        let parts = self.base.logic.conjuncts(rule).0;
        // Lowering the earlier gates first keeps the recursion shallow: a list of `xor`s is as deep
        // as it is long.
        let mut last = 0;
        for part in parts {
            last = last.max(part.0);
        }
        for gate in self.base.logic.rules[rule].condition.start..last {
            self.gate(GateId(gate));
        }
        self.gates(parts)
    }

    /// Applies the block's activation to the strength of each rule, and merges it into its slots.
    pub(super) fn conclude(&mut self, stage: &Stage, mut strengths: Vec<Id>) {
        let base = self.base;
        let activation = base.system.blocks[stage.block].activation;
        if activation != Activation::All {
            self.activate(activation, &stage.rules, &mut strengths);
        }
        for (index, &strength) in strengths.iter().enumerate() {
            let rule = stage.rules[index];
            self.by_rule[rule] = strength;
            for &Feed { conclusion, slot } in &base.feeds(rule, self.usage) {
                let degree = self.gate(base.logic.rules[rule].conclusions[conclusion]);
                self.merge(slot, degree);
            }
        }
    }

    /// Makes one call for each slack of ties. Rules that compete all have the same slack, but under
    /// a threshold each rule has its own.
    fn activate(&mut self, activation: Activation, rules: &[RuleId], strengths: &mut [Id]) {
        let ties = self.ties;
        let slack = |index: usize| ties.by_rule[rules[index]].slack;
        for group in &groups(rules.len(), &|a, b| slack(a).total_cmp(&slack(b))) {
            let before = group.iter().map_vec(|&index| strengths[index]);
            let routine = Rc::new(Routine::Activate(activation, slack(group[0])));
            let bounds = Bounds::new(0.0, self.graph.ceiling(&before));
            let after = self.graph.routine(&routine, vec![before], group.len(), bounds);
            for (at, &strength) in after.iter().enumerate() {
                strengths[group[at]] = strength;
            }
        }
    }

    pub(super) fn merge(&mut self, slot: SlotId, strength: Id) {
        let merge = Op::or(self.base.slots.all[slot].merge);
        self.by_slot[slot] = self.graph.call(&merge, &[self.by_slot[slot], strength]);
    }

    /// Raises some slots that merge by max, each to one of the first `strengths`.
    pub(super) fn raise(&mut self, slots: &[SlotId], strengths: &[Id]) {
        let before = slots.iter().map_vec(|&slot| self.by_slot[slot]);
        for (index, &after) in self.graph.pairwise(&Op::Max, &before, strengths).iter().enumerate()
        {
            self.by_slot[slots[index]] = after;
        }
    }

    fn gates(&mut self, gates: &[GateId]) -> Vec<Id> {
        gates.iter().map_vec(|&gate| self.gate(gate))
    }

    pub(super) fn gate(&mut self, id: GateId) -> Id {
        if let Some(known) = self.by_gate[id] {
            return known;
        }
        let gate = &self.base.logic.gates[id];
        let operands = self.gates(gate.operands());
        let first = || Formula::from(operands[0]);
        let formula = match *gate {
            Gate::Constant(value) => value.into(),
            Gate::Degree(input, term) => self.inputs.degrees[input][term].into(),
            Gate::Gathered(output, term) => {
                self.by_slot[self.base.slots.degrees[output][term]].into()
            }
            Gate::Fired(rule) => self.by_rule[rule].into(),
            Gate::Hedge(hedge, _) => hedge.formula(self.graph.precision, first()),
            Gate::And(norm, _) => self.join(&Op::and(norm), &operands).into(),
            Gate::Or(norm, _) => self.join(&Op::or(norm), &operands).into(),
            Gate::Weight(weight, _) => first() * weight,
            Gate::MovingWeight(ref weight, _) => first() * self.weight(weight),
            Gate::IfFired(_) => Formula::from(0.0).if_less(operands[0], operands[1], 0.0),
        };
        let node = self.graph.lower(&formula);
        self.by_gate[id] = Some(node);
        node
    }

    pub(super) fn weight(&mut self, formula: &InputFormula) -> Id {
        self.inputs.weight(self.graph, formula, self.usage == StrengthUse::Explain)
    }

    /// Joins one value or more by an operation, from the left.
    pub(super) fn join(&mut self, op: &Op, values: &[Id]) -> Id {
        let mut all = values[0];
        for &next in &values[1..] {
            all = self.graph.call(op, &[all, next]);
        }
        all
    }
}
