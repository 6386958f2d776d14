//! Inference: from the degrees of the inputs' terms to the strengths in the slots, stage by stage.
//!
//! Each method of `RuleMethod` has a file. They give the same bits, and differ only in which rules
//! they pass over as certainly 0, so a method is chosen by its cost alone.

mod active_cells;
mod all_rules;
mod cost;
mod filtered_rules;
mod program_writer;
mod strengths;
mod summed_exponents;

use std::cell::OnceCell;
use std::rc::Rc;

use fuzzy_model::lists::{Collect, MapArray};
use fuzzy_model::schedule::Stage;

use crate::ladder::{Config, MethodChoice, Offer, RuleMethod, require};
use crate::rule_base::{RuleBase, StrengthUse};
use active_cells::ActiveCells;
use all_rules::AllRules;
pub use cost::Arithmetic;
use filtered_rules::FilteredRules;
pub use strengths::StrengthNodes;
pub use summed_exponents::SummedExponents;

/// Past this many operations, straight-line code takes rustc too long.
pub const MOST_STRAIGHT_OPERATIONS: usize = 2000;
/// A single call may still take this many, where a search would be `SLOW_SEARCH` times slower. That
/// happens when smooth terms fire every rule of a table.
const MOST_UNSEARCHED_OPERATIONS: usize = 4000;
const SLOW_SEARCH: f64 = 16.0;
/// Below this, no search for the rules that can fire is quicker than evaluating them all.
const FEWEST_SEARCHED_OPERATIONS: usize = 40;
const FEWEST_GRID_OPERATIONS: usize = 6;
/// `explain` is rarely hot, so it gives up straight-line code sooner.
const MOST_STRAIGHT_RULES_EXPLAINED: usize = 100;

/// The method for a stage of rules, with what it has worked out.
pub enum StagePlan {
    ActiveCells(Rc<ActiveCells>, Arithmetic),
    FilteredRules(Rc<FilteredRules>),
    AllRules(AllRules),
}

impl StagePlan {
    pub const ALL_RULES: Self = Self::AllRules(AllRules);

    /// The quickest method for one call without quads and with them, given the number of operations
    /// that `AllRules` takes.
    pub fn quickest(
        base: &RuleBase,
        config: &Config,
        stage: &Stage,
        operations: usize,
    ) -> [(Self, MethodChoice); 2] {
        let (cells, filtered) = (OnceCell::new(), OnceCell::new());
        let offer = |method: RuleMethod, arithmetic: Arithmetic| {
            let pays = |cost: f64, straight_cost: f64| {
                let pays = match operations {
                    ..=MOST_STRAIGHT_OPERATIONS => cost < straight_cost,
                    _ => {
                        cost < SLOW_SEARCH * straight_cost
                            || operations > MOST_UNSEARCHED_OPERATIONS
                    }
                };
                require(pays, "straight-line code is quicker")
            };
            match method {
                RuleMethod::ActiveCells => {
                    require(operations >= FEWEST_GRID_OPERATIONS, "there are few rules")?;
                    let made =
                        || Ok(Rc::new(ActiveCells::of(base, stage, config.has_soft_floats)?));
                    let cells: &Offer<Rc<ActiveCells>> = cells.get_or_init(made);
                    let cells = cells.clone()?;
                    pays(cells.cost(arithmetic), arithmetic.of_straight_code(operations))?;
                    Ok(Self::ActiveCells(cells, arithmetic))
                }
                RuleMethod::FilteredRules => {
                    require(operations >= FEWEST_SEARCHED_OPERATIONS, "there are few rules")?;
                    let made = || Rc::new(FilteredRules::of(base, stage, StrengthUse::Decide));
                    let rules = filtered.get_or_init(made);
                    pays(rules.cost as f64, operations as f64)?;
                    Ok(Self::FilteredRules(rules.clone()))
                }
                RuleMethod::AllRules => Ok(Self::ALL_RULES),
            }
        };
        [Arithmetic::Scalars, Arithmetic::Quads].map_array(|arithmetic| {
            let (found, choice) =
                config.choose(&RuleMethod::LADDER, &|method| offer(method, arithmetic));
            (found.expect("`AllRules` never declines"), choice)
        })
    }

    /// A method for `explain`, which should take little code.
    pub fn smallest(base: &RuleBase, stage: &Stage) -> Self {
        if stage.rules.len() <= MOST_STRAIGHT_RULES_EXPLAINED
            && stage.rules.iter().sum_of(|&rule| base.atom_count(rule)) <= MOST_STRAIGHT_OPERATIONS
        {
            return Self::ALL_RULES;
        }
        Self::FilteredRules(Rc::new(FilteredRules::of(base, stage, StrengthUse::Explain)))
    }

    /// Adds the stage to the graph, and returns the number of operations that it took.
    pub fn lower(&self, nodes: &mut StrengthNodes, stage: &Stage) -> usize {
        let before = nodes.graph.size();
        match self {
            Self::ActiveCells(method, arithmetic) => method.lower(nodes, *arithmetic),
            Self::FilteredRules(method) => method.lower(nodes, stage),
            Self::AllRules(method) => method.lower(nodes, stage),
        }
        nodes.graph.size() - before
    }
}
