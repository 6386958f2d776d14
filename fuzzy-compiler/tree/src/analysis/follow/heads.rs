//! The guards, items and scores of the arms of a choice.
//!
//! One item stands for all those of a `for` arm: the one that would reach the branch, or else any that
//! comes closest to it.

use super::Follower;
use super::choice::{Contested, Entrant};
use super::pattern::{Binder, Scrutinee};
use crate::analysis::symbols::boolean::Boolean;
use crate::analysis::symbols::number::KnownNumber;
use crate::analysis::symbols::{Access, NOTHING, SymbolForm, SymbolId};
use crate::choice::{Candidate, ChoiceMemory, MemoryRule};
use crate::model::bare;
use crate::untyped::untyped;
use syn::Expr;

impl Follower<'_> {
    /// A score, weight or margin, as its node sees it.
    pub(super) fn score(&mut self, written: &Expr) -> SymbolId {
        let value = self.value(written);
        self.as_score(value, untyped(written).is_some())
    }

    fn as_score(&mut self, id: SymbolId, is_untyped: bool) -> SymbolId {
        if let Some((condition, then, otherwise)) = self.symbols().sides(id) {
            let (then, otherwise) =
                (self.as_score(then, is_untyped), self.as_score(otherwise, is_untyped));
            return self.symbols().select(condition, then, otherwise);
        }
        let symbols = self.symbols();
        let SymbolForm::Number(number) = symbols[id].form else {
            symbols[id].is_scalar = true;
            return id;
        };
        let text = symbols[id].text.clone();
        // A variable that holds `0.1` has the value of its own type, which may be either.
        if !is_untyped
            && symbols[id].primitive.is_none()
            && number.in_reading(0) != number.in_reading(1)
        {
            return symbols.unknown(text);
        }
        symbols.number(KnownNumber::cast_from(number.in_reading(1)), text)
    }

    /// Whether the scores that have a type all have the same.
    pub(super) fn is_uniform(&self, node: &Contested) -> bool {
        let mut first = None;
        for way in 0..node.entrants.len() {
            let (own, score) = (node.entrants[way].score, &node.choice.arms[way].head.score);
            let symbols = &self.flow.symbols;
            match first {
                _ if untyped(score).is_some() => {}
                None => first = Some(own),
                Some(first)
                    if symbols[first].primitive.is_some()
                        && symbols[first].primitive == symbols[own].primitive => {}
                Some(_) => return false,
            }
        }
        !matches!(&node.choice.memory, Some(ChoiceMemory { rule: MemoryRule::Sticky { margin }, .. }) if untyped(margin).is_none())
    }

    /// Runs the heads of all arms. Unless they are `scored`, only a `for` arm gets its score.
    pub(super) fn heads(&mut self, node: &mut Contested, is_scored: bool) {
        for arm in &node.choice.arms {
            let (head, count, start) = (&arm.head, self.scope.locals.len(), node.bound.len());
            let (takes_part, score) = match &head.each {
                Some(each) => self.each_item(head, &each.pattern, &each.items),
                None => self.candidate(head, is_scored),
            };
            node.bound.extend_from_slice(&self.scope.locals[count..]);
            self.scope.locals.truncate(count);
            node.entrants.push(Entrant {
                takes_part,
                score,
                bound: [start, node.bound.len()],
                is_chosen: Boolean::FALSE,
            });
        }
    }

    fn candidate(&mut self, head: &Candidate, is_scored: bool) -> (Boolean, SymbolId) {
        let holds =
            if let Some(guard) = &head.guard { self.condition(guard) } else { Boolean::TRUE };
        let outer = self.under(holds);
        let score = if is_scored { self.score(&head.score) } else { NOTHING };
        self.guard = outer;
        (holds, score)
    }

    fn each_item(
        &mut self,
        head: &Candidate,
        pattern: &syn::Pat,
        items: &Expr,
    ) -> (Boolean, SymbolId) {
        let (has_item, mut item) = self.items(items);
        item.binder.is_irrefutable = true;
        let (outer, count, first_write) =
            (self.under(has_item), self.scope.locals.len(), self.scope.written.len());
        self.matches(&item, pattern);
        let (mut holds, mut score) = self.candidate(head, true);
        // What the head changes, it may have changed for earlier items, and may change for later ones.
        if self.repeat_writes(first_write, count) {
            self.scope.locals.truncate(count);
            self.matches(&item, pattern);
            (holds, score) = self.candidate(head, true);
            self.repeat_writes(first_write, count);
        }
        self.guard = outer;
        (self.both(has_item, holds), score)
    }

    /// Makes unknown each place among the first `count` variables that was written lately, and says if any was.
    fn repeat_writes(&mut self, first_write: usize, count: usize) -> bool {
        let end = self.scope.written.len();
        for at in first_write..end {
            let place = self.writes[self.scope.written[at]].clone();
            if place.local < count {
                self.write(&place, None);
            }
        }
        self.scope.written.len() > end
    }

    /// Whether there is an item, and that item. Only a parameter that is a slice is known to have any.
    fn items(&mut self, items: &Expr) -> (Boolean, Scrutinee) {
        let list = match bare(items) {
            Expr::MethodCall(call) if call.method == "iter" && call.args.is_empty() => {
                &call.receiver
            }
            list => list,
        };
        if let Some(place) = self.place(list) {
            let slice = self.read(&place);
            if place.is_exact && self.flow.symbols[slice].is_slice {
                let value = self.symbols().new_part(slice, Access::Item, "[0]");
                return (
                    !self.is_empty(slice),
                    Scrutinee { value, place: None, binder: Binder::FROZEN },
                );
            }
        }
        self.given(items);
        let value = self.unknown(items);
        (self.symbols().open_test(value), Scrutinee { value, place: None, binder: Binder::PLAIN })
    }

    /// The scores that `hold` computes only for a new choice.
    pub(super) fn late_scores(&mut self, node: &mut Contested) {
        for way in 0..node.entrants.len() {
            let (head, count) = (&node.choice.arms[way].head, self.scope.locals.len());
            let Entrant { takes_part, bound: [start, end], .. } = node.entrants[way];
            if head.each.is_none() {
                self.scope.locals.extend_from_slice(&node.bound[start..end]);
                let outer = self.under(takes_part);
                node.entrants[way].score = self.score(&head.score);
                self.guard = outer;
                node.bound[start..end]
                    .copy_from_slice(&self.scope.locals[count..count + end - start]);
                self.scope.locals.truncate(count);
            }
        }
    }
}
