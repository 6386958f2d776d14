//! Which arm wins, by the scores or by the roll.
//!
//! For `best` the conditions are exact: an arm wins if no rival that takes part has a higher score, or an
//! equal one and an earlier place, with NaN below every number.

use super::Follower;
use super::choice::{Contested, Entrant};
use crate::analysis::flow::Defeat;
use crate::analysis::symbols::boolean::Boolean;
use crate::analysis::symbols::number::KnownNumber;
use crate::analysis::symbols::{Access, Comparer, Operator, Relation, SymbolId};

/// In a node with more arms, each is compared with only [`FEW_RIVALS`], so that the work stays linear.
const MOST_EXACT_ARMS: usize = 16;
const FEW_RIVALS: usize = 4;

/// Among so few arms, weights between these have shares that even a roll in `f32` can hit.
const MODERATE_WEIGHTS: [f64; 2] = [1.0 / 128.0, 1024.0];

impl Follower<'_> {
    /// How many of the first arms each is compared with, and a test that stands for all the others.
    fn rivals(&mut self, node: &Contested) -> (usize, Boolean) {
        if node.entrants.len() <= MOST_EXACT_ARMS {
            return (node.entrants.len(), Boolean::TRUE);
        }
        let many = self.symbols().described(format!("a `best` of over {MOST_EXACT_ARMS} arms"));
        (FEW_RIVALS, self.symbols().open_test(many))
    }

    pub(super) fn sticky_arms(
        &mut self,
        node: &Contested,
        stored: SymbolId,
        margin: SymbolId,
        kept: &mut [Boolean],
    ) {
        for way in 0..kept.len() {
            let own = node.entrants[way].score;
            let (is_stored, is_nan) = (self.is_arm(stored, way), self.symbols().is_nan(own));
            let (rivals, beats_the_rest) = self.rivals(node);
            kept[way] = self.both(is_stored, !is_nan);
            kept[way] = self.both(kept[way], beats_the_rest);
            let raised = self.symbols().operate(
                (Operator::AddMargin, "plus the margin"),
                own,
                margin,
                false,
            );
            for rival in 0..rivals {
                if rival != way {
                    let Entrant { takes_part, score, .. } = node.entrants[rival];
                    let is_higher = self.exceeds(score, raised);
                    let is_beaten = self.both(takes_part, is_higher);
                    kept[way] = self.both(kept[way], !is_beaten);
                }
            }
        }
    }

    /// `score > raised`, by their bounds, since the precision of the sum is not known.
    fn exceeds(&mut self, score: SymbolId, raised: SymbolId) -> Boolean {
        let (condition, then, otherwise) =
            if let Some((condition, then, otherwise)) = self.symbols().sides(score) {
                (condition, self.exceeds(then, raised), self.exceeds(otherwise, raised))
            } else if let Some((condition, then, otherwise)) = self.symbols().sides(raised) {
                (condition, self.exceeds(score, then), self.exceeds(score, otherwise))
            } else {
                return self.symbols().compare_values(
                    score,
                    Relation::Greater,
                    raised,
                    Comparer::Node { is_uniform: false },
                );
            };
        self.symbols().booleans.select(condition, then, otherwise)
    }

    /// Notes when each arm of a `best` wins, and gives when none takes part.
    pub(super) fn contest(&mut self, node: &mut Contested) -> Boolean {
        let (mut is_nan, mut is_unclaimed) = (Vec::new(), Boolean::TRUE);
        for entrant in &node.entrants {
            is_nan.push(self.symbols().is_nan(entrant.score));
            is_unclaimed = self.both(is_unclaimed, !entrant.takes_part);
        }
        for way in 0..node.entrants.len() {
            let ((rivals, mut wins), own) = (self.rivals(node), node.entrants[way].score);
            for rival in 0..rivals {
                if rival == way {
                    continue;
                }
                let Entrant { takes_part, score, .. } = node.entrants[rival];
                let relation = if rival < way { Relation::AtLeast } else { Relation::Greater };
                let is_higher = self.symbols().compare(score, relation, own, node.by);
                let by_nan =
                    if rival < way { is_nan[way] } else { self.both(is_nan[way], !is_nan[rival]) };
                let is_ahead = self.either(is_higher, by_nan);
                let condition = self.both(takes_part, is_ahead);
                wins = self.both(wins, !condition);
                if !self.is_for_claims() {
                    self.flow.defeats.push(Defeat {
                        node: node.address.node,
                        loser: way,
                        rival,
                        condition,
                        has_same_score: score == own,
                    });
                }
            }
            node.entrants[way].is_chosen = wins;
        }
        is_unclaimed
    }

    /// Notes when each arm of a `random` is drawn, and gives when its `else` is.
    pub(super) fn draw(&mut self, node: &mut Contested, roll: SymbolId) -> Boolean {
        let mut is_moderate = Boolean::TRUE.signed(node.entrants.len() <= MOST_EXACT_ARMS);
        // For each arm, when it has a share, and when none before it has.
        let (mut is_live, mut is_first) = (Vec::new(), vec![Boolean::TRUE]);
        for way in 0..node.entrants.len() {
            let Entrant { takes_part, score, .. } = node.entrants[way];
            let is_positive = self.weighs(score, Relation::Greater, 0.0);
            is_live.push(self.both(takes_part, is_positive));
            is_first.push(self.both(is_first[way], !is_live[way]));
            if self.is_for_claims() {
                let is_large = self.weighs(score, Relation::AtLeast, MODERATE_WEIGHTS[0]);
                let is_small = self.weighs(score, Relation::AtMost, MODERATE_WEIGHTS[1]);
                let is_within = self.both(is_large, is_small);
                let is_harmless = self.either(is_within, !is_live[way]);
                is_moderate = self.both(is_moderate, is_harmless);
            }
        }
        let shares = self
            .symbols()
            .described("a share of a `random` that may be too small for any roll".to_owned());
        let (rolled, unsure) =
            (self.arm_symbol(roll, Access::Rolled), self.arm_symbol(shares, Access::Rolled));
        // A pick of an arm without a share stands for the first arm that has one.
        let (mut is_picked, mut is_unpicked) = (Vec::new(), Boolean::TRUE);
        for way in 0..node.entrants.len() {
            let (sure, unsure) = (self.is_arm(rolled, way), self.is_arm(unsure, way));
            is_picked.push(self.symbols().booleans.select(is_moderate, sure, unsure));
            let is_drawn = self.both(is_live[way], is_picked[way]);
            is_unpicked = self.both(is_unpicked, !is_drawn);
        }
        let (mut is_last, mut way) = (Boolean::TRUE, node.entrants.len());
        while way > 0 {
            way -= 1;
            let is_left = self.either(is_last, is_unpicked);
            let by_default = self.both(is_first[way], is_left);
            let is_drawn = self.either(by_default, is_picked[way]);
            node.entrants[way].is_chosen = self.both(is_live[way], is_drawn);
            is_last = self.both(is_last, !is_live[way]);
        }
        // Without a share anywhere, the `else` that is written is taken, or else the first arm that takes part.
        let mut is_unclaimed = is_last;
        if !node.choice.has_else {
            for entrant in &mut node.entrants {
                entrant.is_chosen = self.either(entrant.is_chosen, is_unclaimed);
                is_unclaimed = self.both(is_unclaimed, !entrant.takes_part);
            }
        }
        is_unclaimed
    }

    fn weighs(&mut self, weight: SymbolId, relation: Relation, limit: f64) -> Boolean {
        let limit = self.symbols().number(KnownNumber::cast_from(limit), String::new());
        self.symbols().compare(weight, relation, limit, Comparer::Node { is_uniform: true })
    }
}
