//! When each arm of `best` and `random` is taken.
//!
//! A `Hold` and a roll are each a symbol whose keys are the arms, so a claim is proved for every stored
//! state and every roll.

use syn::Expr;

use super::scope::Local;
use super::{Follower, HoldUse};
use crate::analysis::flow::{AnswerStage, FlowEvent, NodeAddress};
use crate::analysis::symbols::boolean::Boolean;
use crate::analysis::symbols::number::{KnownNumber, Primitive};
use crate::analysis::symbols::{Access, Comparer, NOTHING, Relation, SymbolId};
use crate::choice::{ChoiceMemory, ChoiceNode, MemoryRule};
use crate::model::bare;

/// An arm other than `else`.
#[derive(Clone, Copy)]
pub struct Entrant {
    pub takes_part: Boolean,
    pub score: SymbolId,
    /// Where its bindings start and end in the node's list.
    pub bound: [usize; 2],
    /// When it is chosen, given that it takes part.
    pub is_chosen: Boolean,
}

/// A node whose arms are being compared.
pub struct Contested<'a> {
    pub address: NodeAddress,
    pub choice: &'a ChoiceNode,
    pub entrants: Vec<Entrant>,
    pub bound: Vec<Local>,
    pub by: Comparer,
}

impl Follower<'_> {
    pub(super) fn choice(&mut self, address: NodeAddress, choice: &ChoiceNode) {
        let by = Comparer::Node { is_uniform: true };
        let mut node = Contested { address, choice, entrants: Vec::new(), bound: Vec::new(), by };
        let stored = if let Some(memory) = &choice.memory {
            self.stored_arm(address, &memory.place)
        } else {
            NOTHING
        };
        let (mut kept, mut roll) = (vec![Boolean::FALSE; choice.arms.len()], NOTHING);
        match &choice.memory {
            None => {
                roll = self.roll(choice);
                self.heads(&mut node, true);
            }
            Some(ChoiceMemory { rule: MemoryRule::Sticky { margin }, .. }) => {
                let margin = self.score(margin);
                self.heads(&mut node, true);
                self.sticky_arms(&node, stored, margin, &mut kept);
            }
            Some(ChoiceMemory { rule: MemoryRule::Hold { now, duration }, .. }) => {
                roll = self.held_arms(&mut node, stored, [now, duration], &mut kept);
            }
        }
        node.by = Comparer::Node { is_uniform: self.is_uniform(&node) };
        let is_unclaimed = if choice.roll.is_some() {
            self.draw(&mut node, roll)
        } else {
            self.contest(&mut node)
        };
        if let Some(memory) = &choice.memory
            && let Some(place) = self.place(&memory.place)
        {
            self.unknown(&choice.head());
            self.write(&place, None);
        }
        self.follow_arms(&node, &kept, is_unclaimed);
    }

    fn follow_arms(&mut self, node: &Contested, kept: &[Boolean], is_unclaimed: Boolean) {
        let (fork, count, mut is_new) = (self.at, self.scope.locals.len(), Boolean::TRUE);
        for way in 0..kept.len() {
            let stands = self.both(node.entrants[way].takes_part, kept[way]);
            is_new = self.both(is_new, !stands);
        }
        for way in 0..kept.len() {
            let Entrant { takes_part, is_chosen, bound, .. } = node.entrants[way];
            let is_chosen = self.both(is_new, is_chosen);
            let is_taken = self.either(is_chosen, kept[way]);
            self.at = self.flow.add(
                fork,
                takes_part,
                FlowEvent::Answer(node.address, way, AnswerStage::Guard),
            );
            self.step(is_taken, FlowEvent::Answer(node.address, way, AnswerStage::Chosen));
            self.scope.locals.extend_from_slice(&node.bound[bound[0]..bound[1]]);
            self.fork(node.choice.arms[way].node);
            self.scope.locals.truncate(count);
        }
        if let Some(otherwise) = &node.choice.otherwise {
            let is_taken = self.both(is_new, is_unclaimed);
            self.at = self.flow.add(
                fork,
                is_taken,
                FlowEvent::Answer(node.address, kept.len(), AnswerStage::Otherwise),
            );
            self.branch(otherwise.node);
        }
    }

    /// A symbol whose keys are the arms of a node. Any other key is no arm.
    pub(super) fn arm_symbol(&mut self, of: SymbolId, access: Access) -> SymbolId {
        let symbols = self.symbols();
        let arm = symbols.new_part(of, access, "");
        symbols.hint(arm, Primitive::named("u16"));
        arm
    }

    pub(super) fn is_arm(&mut self, arm: SymbolId, way: usize) -> Boolean {
        let key = way as i128 * self.flow.symbols.whole_step();
        self.symbols().key_test(arm, key)
    }

    fn stored_arm(&mut self, node: NodeAddress, written: &Expr) -> SymbolId {
        let hold = self.value(written);
        if let Some(place) = self.place(written) {
            let (mut address, mut inner) = (Some(place.address), bare(written));
            // `holds[0]` and `holds[1]` differ, and of `holds[i]` nothing is known.
            if !place.is_exact {
                if let Expr::Field(field) = inner {
                    inner = bare(&field.base);
                }
                address = match (address, inner) {
                    (Some(address), Expr::Index(indexed))
                        if matches!(bare(&indexed.index), Expr::Lit(_)) =>
                    {
                        let is_last =
                            matches!(self.place(&indexed.expr), Some(list) if list.is_exact);
                        if is_last { Some(address + &self.text(written)) } else { None }
                    }
                    _ => None,
                };
            }
            if let Some(address) = address {
                let within = if let Some(call) = self.calls.get(1) { call.start } else { 0 };
                self.holds.push(HoldUse { node, address, within });
            }
        }
        self.arm_symbol(hold, Access::Stored(node.tree, node.node))
    }

    fn roll(&mut self, choice: &ChoiceNode) -> SymbolId {
        if let Some(roll) = &choice.roll { self.value(roll) } else { NOTHING }
    }

    /// Runs the heads under `hold`, notes when each arm is `kept`, and gives the roll.
    fn held_arms(
        &mut self,
        node: &mut Contested,
        stored: SymbolId,
        [now, duration]: [&Expr; 2],
        kept: &mut [Boolean],
    ) -> SymbolId {
        self.value(now);
        let (duration, zero) =
            (self.value(duration), self.symbols().number(KnownNumber::Whole(0), "0".to_owned()));
        let lasts = self.symbols().compare(duration, Relation::Greater, zero, Comparer::Operator);
        let (is_eager, mut roll) = (node.choice.draws_items(), NOTHING);
        if is_eager {
            roll = self.roll(node.choice);
        }
        self.heads(node, is_eager);
        let outer = self.guard;
        for way in 0..kept.len() {
            let is_stored = self.is_arm(stored, way);
            kept[way] = self.both(is_stored, lasts);
            let stands = self.both(node.entrants[way].takes_part, kept[way]);
            self.under(!stands);
        }
        if !is_eager {
            roll = self.roll(node.choice);
            self.late_scores(node);
        }
        self.guard = outer;
        roll
    }
}
