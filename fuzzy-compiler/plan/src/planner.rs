//! Chooses the methods for a system in floats, and puts them together into functions.

use fuzzy_model::lists::{Collect, append};
use fuzzy_model::logic::Logic;
use fuzzy_model::schedule::Stage;
use fuzzy_model::{Guard, OutputId, Precision, System, SystemTies};

use crate::defuzzify::{CornerAccess, CornerValues, Defuzzifiers, FunctionStyle};
use crate::function::Function;
use crate::graph::{Graph, Id, Node};
use crate::inputs::InputNodes;
use crate::ladder::{Config, Method, MethodChoice, Offer, RuleMethod, require};
use crate::quads;
use crate::rule_base::{RuleBase, StrengthUse};
use crate::rules::{
    Arithmetic, MOST_STRAIGHT_OPERATIONS, StagePlan, StrengthNodes, SummedExponents,
};

const SOFT_FLOATS: &str = "floats are software";

pub struct Planner<'a> {
    pub config: &'a Config,
    base: RuleBase<'a>,
    ties: SystemTies,
    /// What `CornerValues` makes of each output.
    corners: Vec<Offer<CornerValues>>,
    /// The system's stages, without the rules that no slot needs.
    stages: Vec<Stage>,
    /// If this is set, it gives the rules' conditions.
    pub exponents: Option<SummedExponents>,
}

/// The methods that a system takes, from which each of its functions can be made.
pub struct ChosenMethods<'a> {
    planner: &'a Planner<'a>,
    /// The guards whose margin the functions give too.
    guards: &'a [Guard],
    /// The rules with `AllRules` for every stage, which is what a batch needs.
    all_rules: RuleGraph,
    /// The rules with the quickest method for each stage, if that differs: without quads and with them.
    quickest_rules: [Option<RuleGraph>; 2],
    defuzzifiers: Defuzzifiers<'a>,
    /// Whether batches and quads write out the loops of outputs as straight-line code.
    unrolls: bool,
    pub stage_choices: Vec<MethodChoice>,
    pub output_choices: Vec<MethodChoice>,
}

/// The first half of a function: from the inputs to the strengths in the slots.
struct RuleGraph {
    graph: Graph,
    inputs: InputNodes,
    by_slot: Vec<Id>,
    /// The number of operations that each stage took.
    costs: Vec<usize>,
}

impl<'a> Planner<'a> {
    pub fn new(system: &'a System, config: &'a Config) -> Self {
        let logic = Logic::of(system);
        let corners = CornerValues::of_each(system, &logic, config);
        let in_grids = corners.iter().map_vec(|offer| match offer {
            Ok(own) => &own.rules[..],
            Err(_) => &[],
        });
        let base = RuleBase::beside_grids(system, logic, &in_grids);
        let stages = system.stages.iter().map_vec(|stage| Stage {
            rules: stage.rules.clone().filter_vec(|&rule| !base.decides_nothing(rule)),
            block: stage.block,
        });
        Self { config, base, ties: SystemTies::of(system), corners, stages, exponents: None }
    }

    pub fn choose_methods(&'a self, guards: &'a [Guard]) -> ChosenMethods<'a> {
        let (base, config, stages) = (&self.base, self.config, &self.stages);
        // Writing out every rule shows what that costs, and how strong each slot can be.
        let all_rules = self.lower_rules(&stages.iter().map_vec(|_| StagePlan::ALL_RULES), false);
        let ceilings = all_rules.by_slot.iter().map_vec(|&id| all_rules.graph.bounds(id).high);
        let (defuzzifiers, output_choices) =
            Defuzzifiers::choose(base, &self.ties, config, &ceilings, &self.corners);

        let has_quads = !config.has_soft_floats
            && base.system.precision == Precision::Single
            && !config.is_off(Method::Quads);
        let (mut in_scalars, mut in_quads, mut stage_choices) =
            (Vec::new(), Vec::new(), Vec::new());
        // The other methods would multiply the terms' degrees themselves.
        let only_all_rules = Config { off: RuleMethod::LADDER.map_vec(Method::from), ..*config };
        let rule_config = if self.exponents.is_some() { &only_all_rules } else { config };
        for (index, stage) in stages.iter().enumerate() {
            let [scalars, quads] =
                StagePlan::quickest(base, rule_config, stage, all_rules.costs[index]);
            in_scalars.push(scalars.0);
            in_quads.push(quads.0);
            stage_choices.push(if has_quads { quads.1 } else { scalars.1 });
        }
        let lowered = |plans: &[StagePlan]| {
            let differs = plans.iter().any(|plan| !matches!(plan, StagePlan::AllRules(_)));
            let is_soft = config.has_soft_floats;
            if differs || is_soft { Some(self.lower_rules(plans, is_soft)) } else { None }
        };
        let quickest_rules =
            [lowered(&in_scalars), if has_quads { lowered(&in_quads) } else { None }];
        let unrolled = defuzzifiers.unrolled_operations();
        ChosenMethods {
            planner: self,
            guards,
            all_rules,
            quickest_rules,
            defuzzifiers,
            unrolls: unrolled > 0 && unrolled <= MOST_STRAIGHT_OPERATIONS,
            stage_choices,
            output_choices,
        }
    }

    /// The outputs that take `CornerValues`.
    fn grids(&self) -> Vec<&CornerValues> {
        self.corners.iter().flat_map_vec(|offer| offer)
    }

    fn lower_rules(&self, plans: &[StagePlan], has_soft_floats: bool) -> RuleGraph {
        let system = self.base.system;
        let mut graph = Graph::new(system.precision);
        let inputs = InputNodes::lower(&mut graph, system, has_soft_floats);
        let conditions = match &self.exponents {
            Some(exponents) => exponents.lower(&mut graph, &inputs),
            None => Vec::new(),
        };
        let mut nodes =
            StrengthNodes::new(&self.base, &self.ties, &mut graph, &inputs, StrengthUse::Decide);
        nodes.conditions = conditions;
        let mut costs = Vec::new();
        for (index, stage) in self.stages.iter().enumerate() {
            costs.push(plans[index].lower(&mut nodes, stage));
        }
        RuleGraph { by_slot: nodes.by_slot, graph, inputs, costs }
    }

    /// The function for `explain`.
    pub fn trace(&self) -> Function {
        let (base, system) = (&self.base, self.base.system);
        let mut graph = Graph::new(system.precision);
        let mut inputs = InputNodes::lower(&mut graph, system, false);
        inputs.empty_where_nan(&mut graph, system);
        let mut nodes =
            StrengthNodes::new(base, &self.ties, &mut graph, &inputs, StrengthUse::Explain);
        for stage in &system.stages {
            StagePlan::smallest(base, stage).lower(&mut nodes, stage);
        }
        let StrengthNodes { by_slot, by_rule, .. } = nodes;

        let mut degrees = inputs.degrees.concat();
        for output in OutputId::all(system.outputs.len()) {
            append(&mut degrees, base.slots.degrees[output].iter().map_vec(|&slot| by_slot[slot]));
        }
        let mut results = vec![degrees, by_rule];
        for ids in &mut results {
            for id in ids {
                if let Node::Call(..) = graph.node(*id) {
                    *id = graph.unsigned_zero(*id);
                }
            }
        }
        Function::new(graph, results)
    }
}

impl ChosenMethods<'_> {
    /// The function for batches: `Method::Vectors`. It has no loop or branch, so LLVM can vectorise
    /// the loop over the items that calls it.
    pub fn straight_line(&self) -> (Option<Function>, MethodChoice) {
        self.pass(Method::Vectors, &|| {
            for &cost in &self.all_rules.costs {
                require(cost <= MOST_STRAIGHT_OPERATIONS, "there are too many rules")?;
            }
            let selects = self.planner.grids().iter().sum_of(|grid| grid.selects());
            require(selects <= MOST_STRAIGHT_OPERATIONS, "there are too many cells")?;
            let style =
                FunctionStyle { unrolls: self.unrolls, access: CornerAccess::Selects, tested: &[] };
            let function = self.scalar(&self.all_rules, style);
            let loops = |node: &Node| match node {
                Node::Routine(routine, _) => !routine.is_straight_line(),
                _ => false,
            };
            require(!function.has_node(&loops), "a routine has a loop")?;
            Ok(function)
        })
    }

    /// Whether one call is better served by other code than a batch is.
    pub fn single_differs(&self) -> bool {
        self.quickest_rules[0].is_some() || self.unrolls || !self.planner.grids().is_empty()
    }

    /// The function for one call without SIMD.
    pub fn single(&self) -> Function {
        let style = FunctionStyle { unrolls: false, access: CornerAccess::Loads, tested: &[] };
        self.scalar(self.quickest_rules(Arithmetic::Scalars), style)
    }

    /// The function for one call with SIMD: `Method::Quads`.
    pub fn packed(&self) -> (Option<Function>, MethodChoice) {
        self.pass(Method::Quads, &|| {
            let precision = self.planner.base.system.precision;
            require(precision == Precision::Single, "a register holds only two `f64`s")?;
            let RuleGraph { graph, inputs, by_slot, .. } = self.quickest_rules(Arithmetic::Quads);
            let nan_exit = self.defuzzifiers.nan_exit(graph, inputs, self.guards);
            let tested = match &nan_exit {
                Some(exit) => &exit.inputs[..],
                None => &[],
            };
            let style =
                FunctionStyle { unrolls: self.unrolls, access: CornerAccess::LoadsInQuads, tested };
            let function = self.with_outputs(graph.clone(), inputs, by_slot, style);
            quads::pack(Function { nan_exit: nan_exit.map(Box::new), ..function })
        })
    }

    fn pass(
        &self,
        method: Method,
        offer: &dyn Fn() -> Offer<Function>,
    ) -> (Option<Function>, MethodChoice) {
        let config = self.planner.config;
        config
            .choose(&[method], &|_| if config.has_soft_floats { Err(SOFT_FLOATS) } else { offer() })
    }

    fn quickest_rules(&self, arithmetic: Arithmetic) -> &RuleGraph {
        match &self.quickest_rules[arithmetic as usize] {
            Some(rules) => rules,
            None => &self.all_rules,
        }
    }

    /// A function without quads. It clamps each slot in place of each term, if that is less work.
    fn scalar(&self, rules: &RuleGraph, style: FunctionStyle) -> Function {
        let mut graph = rules.graph.clone();
        if graph.size() <= MOST_STRAIGHT_OPERATIONS {
            let late = graph.clamped_last(&rules.by_slot);
            if graph.needed(&late).len() < graph.needed(&rules.by_slot).len() {
                return self.with_outputs(graph, &rules.inputs, &late, style);
            }
        }
        self.with_outputs(graph, &rules.inputs, &rules.by_slot, style)
    }

    fn with_outputs(
        &self,
        mut graph: Graph,
        inputs: &InputNodes,
        by_slot: &[Id],
        style: FunctionStyle,
    ) -> Function {
        let outputs = self.defuzzifiers.lower(&mut graph, inputs, by_slot, self.guards, style);
        Function::new(graph, vec![outputs])
    }
}
