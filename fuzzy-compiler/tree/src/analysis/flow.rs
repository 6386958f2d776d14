//! All the ways through a tree, as a tree of steps with a condition on each.

use super::symbols::boolean::Boolean;
use super::symbols::{SymbolId, Symbols};
use crate::model::NodeId;

/// A node of one of the invocation's trees.
#[derive(Clone, Copy, PartialEq)]
pub struct NodeAddress {
    pub tree: usize,
    pub node: NodeId,
}

/// A decision takes a step if it took the parent and the condition holds. A step's descendants follow it
/// directly in the list.
#[derive(Clone, Copy)]
pub struct FlowStep {
    pub parent: usize,
    pub condition: Boolean,
    pub event: FlowEvent,
}

#[derive(Clone, Copy)]
pub enum FlowEvent {
    /// Code goes on, or is about to return.
    Pass,
    /// A node is evaluated, this many sub-trees down.
    Reach(NodeAddress, usize),
    /// A node moves towards the child at this place.
    Answer(NodeAddress, usize, AnswerStage),
    /// A sub-tree that is not followed comes to a label. It is the one at this place in the invocation,
    /// or else a foreign one. The decision goes on beside this step, and not below it.
    ReachUnseen(Option<usize>),
    /// The sub-tree that starts at this step gives `None`, so its `else` is next.
    GiveUp(usize),
    Decide(SymbolId),
    /// There is a panic, or a loop that never ends.
    Stop,
}

#[derive(Clone, Copy, PartialEq)]
pub enum AnswerStage {
    /// The condition of an `if` says yes or no.
    Condition,
    /// An arm's pattern matches.
    Pattern,
    /// An arm's guard holds, and it has an item if it needs one.
    Guard,
    /// An arm of a `match` is passed over.
    Skipped,
    /// An arm that takes part is chosen.
    Chosen,
    /// The `else` of a choice or of a sub-tree.
    Otherwise,
}

/// When one arm of a `best` loses to another.
#[derive(Clone, Copy)]
pub struct Defeat {
    pub node: NodeId,
    pub loser: usize,
    pub rival: usize,
    pub condition: Boolean,
    pub has_same_score: bool,
}

pub struct Flow {
    pub symbols: Symbols,
    /// The start is first.
    pub steps: Vec<FlowStep>,
    pub defeats: Vec<Defeat>,
}

/// How a step counts towards a goal.
#[derive(Clone, Copy)]
pub enum StepWorth {
    /// A decision that comes here meets the goal if this holds.
    Ends(Boolean),
    /// It depends on the steps below.
    Leads,
}

impl Flow {
    pub fn add(&mut self, parent: usize, condition: Boolean, event: FlowEvent) -> usize {
        self.steps.push(FlowStep { parent, condition, event });
        self.steps.len() - 1
    }

    /// For `first` and each later step, when a decision at its parent takes it and meets a goal. `worth`
    /// has an entry for each of them, and all lie below `first`.
    ///
    /// Where every way on from a node meets the goal, the way does not matter, even if a call picks it.
    pub fn goals(&mut self, first: usize, worth: &[StepWorth]) -> Vec<Boolean> {
        let mut goals = vec![Boolean::FALSE; worth.len()];
        // Whether some way below a step meets the goal for sure, and whether some way may miss it.
        let (mut meets, mut misses) = (vec![false; worth.len()], vec![false; worth.len()]);
        let mut at = worth.len();
        while at > 0 {
            at -= 1;
            let FlowStep { parent, condition, event } = self.steps[first + at];
            match (worth[at], event) {
                (StepWorth::Ends(goal), FlowEvent::ReachUnseen(_)) => goals[at] = goal,
                (StepWorth::Ends(goal), _) => {
                    (goals[at], meets[at], misses[at]) =
                        (goal, goal == Boolean::TRUE, goal != Boolean::TRUE);
                }
                (StepWorth::Leads, FlowEvent::Reach(..)) if meets[at] && !misses[at] => {
                    goals[at] = Boolean::TRUE
                }
                (
                    StepWorth::Leads,
                    FlowEvent::GiveUp(_) | FlowEvent::Decide(_) | FlowEvent::Stop,
                ) => misses[at] = true,
                (StepWorth::Leads, _) => {}
            }
            goals[at] = self.symbols.booleans.both(condition, goals[at]);
            if at > 0 && condition != Boolean::FALSE {
                let parent = parent - first;
                goals[parent] = self.symbols.booleans.either(goals[at], goals[parent]);
                (meets[parent], misses[parent]) =
                    (meets[parent] || meets[at], misses[parent] || misses[at]);
            }
        }
        goals
    }
}
