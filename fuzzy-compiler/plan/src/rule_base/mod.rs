//! What the methods in floats and in integers all need to know about a system's rules.

mod exclusive;
mod slots;
mod table;

use fuzzy_model::lists::Collect;
use fuzzy_model::logic::{Gate, GateId, Logic};
use fuzzy_model::{Activation, Hedge, OutputId, RuleId, SNorm, System};

pub use slots::{Consequent, Feed, Slot, SlotId, Slots};
pub use table::{AxisOrder, CellAddress, TableLayout};

pub struct RuleBase<'a> {
    pub system: &'a System,
    pub logic: Logic,
    pub slots: Slots,
}

/// What the strengths of rules are computed for.
#[derive(Clone, Copy, PartialEq)]
pub enum StrengthUse {
    /// The values of the outputs.
    Decide,
    /// The strength of every rule and the degree of every term, for `explain`.
    Explain,
}

/// Whether a rule's strength goes into its slots as it is, with no activation or hedge between.
pub fn concludes_directly(system: &System, logic: &Logic, rule: RuleId) -> bool {
    system.blocks[system.rules[rule].block].activation == Activation::All
        && logic.rules[rule].consequence.len() == 1
}

impl<'a> RuleBase<'a> {
    pub fn of(system: &'a System) -> Self {
        Self::beside_grids(system, Logic::of(system), &vec![&[][..]; system.outputs.len()])
    }

    /// `in_grids` has for each output the rules, ascending, that it weighs itself without any slot.
    pub fn beside_grids(system: &'a System, logic: Logic, in_grids: &[&[RuleId]]) -> Self {
        Self { system, slots: Slots::of(system, &logic, in_grids), logic }
    }

    /// The ways from a rule into the slots that matter for `usage`.
    pub fn feeds(&self, rule: RuleId, usage: StrengthUse) -> Vec<Feed> {
        let mut feeds = Vec::new();
        for &feed in &self.slots.feeds[rule] {
            let slot = &self.slots.all[feed.slot];
            let matters = match usage {
                StrengthUse::Decide => slot.decides,
                StrengthUse::Explain => self.slots.degrees[slot.output][slot.term] == feed.slot,
            };
            if matters {
                feeds.push(feed);
            }
        }
        feeds
    }

    pub fn concludes_directly(&self, rule: RuleId) -> bool {
        concludes_directly(self.system, &self.logic, rule)
    }

    /// Whether all that a rule does is raise slots to its strength. Such rules may run in any
    /// order, and more than once.
    pub fn only_raises(&self, rule: RuleId) -> bool {
        let raises = |feed: &Feed| {
            let slot = &self.slots.all[feed.slot];
            !slot.decides || slot.merge == SNorm::Max
        };
        self.concludes_directly(rule) && self.slots.feeds[rule].iter().all(raises)
    }

    /// Whether a rule fills no slot that a result depends on, and competes with no other rule.
    pub fn decides_nothing(&self, rule: RuleId) -> bool {
        self.concludes_directly(rule) && self.feeds(rule, StrengthUse::Decide).is_empty()
    }

    /// The number of times that a rule's condition names a term.
    pub fn atom_count(&self, rule: RuleId) -> usize {
        self.system.rules[rule].condition.atoms().len()
    }

    /// The gate that is left when all hedges are taken off `gate`.
    pub fn under_hedges(&self, mut gate: GateId) -> &Gate {
        while let Gate::Hedge(_, inner) = self.logic.gates[gate] {
            gate = inner;
        }
        &self.logic.gates[gate]
    }

    /// The hedges that `under_hedges` takes off, innermost first.
    pub fn hedges(&self, mut gate: GateId) -> Vec<Hedge> {
        let mut hedges = Vec::new();
        while let Gate::Hedge(hedge, inner) = self.logic.gates[gate] {
            hedges.insert(0, hedge);
            gate = inner;
        }
        hedges
    }

    /// The slots that an output's defuzzifier reads.
    pub fn layers(&self, output: OutputId) -> Vec<&Slot> {
        self.slots.layers[output].iter().map_vec(|&slot| &self.slots.all[slot])
    }

    /// The number that each layer of a weighted output stands for.
    pub fn consequents(&self, output: OutputId) -> Vec<Consequent<'a>> {
        self.layers(output).iter().map_vec(|slot| {
            Consequent::of(&self.system.outputs[output], slot.term, &slot.shape_hedges)
        })
    }
}
