//! Plans a system: chooses a numerical method for each part of it, and gives the result as data.
//!
//! Planning in floats takes three steps.
//!
//! 1. Each stage of rules and each output takes the first method of its ladder that accepts it.
//! 2. Those methods write scalar arithmetic into a graph: from the inputs to the degrees of their
//!    terms, from those to the strengths in the slots, and from those to the outputs.
//! 3. That is done once for each way in which the system is called: in a batch, alone, with SIMD,
//!    and by `explain`. All give the same bits, because they differ only where that is exact: min
//!    and max in any order, skipping rules of strength 0, and folding constants.
//!
//! A module uses only those in earlier rows of this table.
//!
//! | Modules | Job |
//! |---|---|
//! | `grouping`, `ladder`, `routine` | Lists; the names of the methods; the runtime's loops. |
//! | `graph`, `faces` | Straight-line code as data; the geometry of straight output terms. |
//! | `function`, `inputs` | A graph as steps; the degrees of the inputs' terms. |
//! | `quads`, `rule_base` | SLP vectorisation; where rules leave their strengths, and tables. |
//! | `grid` | The cells of a table that surround the input. |
//! | `rules`, `defuzzify`, `integer` | The methods for rules, outputs and `float = none`. |
//! | `planner` | Puts the methods together into functions. |
#![allow(missing_docs)]

mod defuzzify;
mod faces;
mod function;
pub mod graph;
mod grid;
mod grouping;
mod inputs;
pub mod integer;
mod ladder;
mod planner;
mod quads;
pub mod routine;
mod rule_base;
mod rules;

use std::fmt::{self, Display};

use fuzzy_model::{Guard, System};

pub use function::{Function, FunctionStep, NanExit, Operand};
use graph::Node;
pub use ladder::{AggregateMethod, Config, Method, MethodChoice, RuleMethod, ValueMethod};
use planner::Planner;
use rules::SummedExponents;

/// The functions that compute a system.
///
/// Each function but `trace` has one array of results: the outputs, where NaN stands for a default
/// that is not a float. If there is a `redo`, the others give one more result, the margin of the
/// guards, and the call is to be done again if that is negative.
pub struct Plan {
    /// For `eval_batch`, if code without loops or branches will do.
    pub straight_line: Option<Function>,
    /// For `eval`, if it differs from `straight_line`.
    pub single: Option<Function>,
    /// For `eval` on a target with SIMD, if any work can share a register.
    pub packed: Option<Function>,
    /// One call in `f64`, for when a guard fails. The three functions above are then in `f32` if the
    /// guards are the system's own, and else in `f64`, with summed exponents.
    pub redo: Option<Function>,
    /// Under `float = none`, this takes the place of the functions above.
    pub integer: Option<integer::Program>,
    /// For `explain`. It gives the degree of every term in order, and the strength of every rule.
    pub trace: Function,
    /// The method that `eval` takes for each stage of rules.
    pub stages: Vec<MethodChoice>,
    /// The method for each output. A degree, a bool or an enum needs none.
    pub outputs: Vec<MethodChoice>,
    /// Whether `Method::Vectors` is taken, and whether `Method::Quads` is.
    pub passes: [MethodChoice; 2],
    pub has_soft_floats: bool,
}

/// Plans a system that has passed its checks. If those made its integer code, `plan_in_integers`
/// saves making it again.
pub fn plan(system: &System, config: &Config) -> Plan {
    if system.is_integer_only {
        let program = integer::lower(system).expect("the checks refuse what has no integer code");
        return plan_in_integers(system, program, config);
    }
    let planner = Planner::new(system, config);
    let trace = planner.trace();
    // Where the system needs `f64` only for weak rules, a call is tried in `f32` first.
    let first_try = system.first_try();
    let exponents = SummedExponents::of(first_try.as_ref().unwrap_or(system), &system.guards);
    let guards = match &exponents {
        Some(own) if system.guards.is_empty() => own.guards.clone(),
        _ => system.guards.clone(),
    };
    let redo = if guards.is_empty() { None } else { Some(planner.choose_methods(&[]).single()) };
    let mut first = match &first_try {
        Some(first_try) => Planner::new(first_try, config),
        None => planner,
    };
    first.exponents = exponents;
    Plan { redo, ..plan_in_floats(&first, &guards, trace) }
}

fn plan_in_floats(planner: &Planner, guards: &[Guard], trace: Function) -> Plan {
    let methods = planner.choose_methods(guards);
    let (straight_line, vectors) = methods.straight_line();
    let needs_single = straight_line.is_none() || methods.single_differs();
    let single = if needs_single { Some(methods.single()) } else { None };
    let (packed, quads) = methods.packed();
    Plan {
        straight_line,
        single,
        packed,
        redo: None,
        integer: None,
        trace,
        stages: methods.stage_choices,
        outputs: methods.output_choices,
        passes: [vectors, quads],
        has_soft_floats: planner.config.has_soft_floats,
    }
}

/// Plans a system under `float = none`, around its integer code. Only `explain` uses floats.
pub fn plan_in_integers(system: &System, program: integer::Program, config: &Config) -> Plan {
    let mut outputs = Vec::new();
    for _ in &system.outputs {
        outputs.push(MethodChoice::NONE);
    }
    Plan {
        straight_line: None,
        single: None,
        packed: None,
        redo: None,
        integer: Some(program),
        trace: Planner::new(system, config).trace(),
        stages: Vec::new(),
        outputs,
        passes: [MethodChoice::NONE; 2],
        has_soft_floats: config.has_soft_floats,
    }
}

impl Plan {
    /// Whether a batch gains from wide registers: across items, or else across each item's places.
    pub fn has_wide_batches(&self) -> bool {
        let calls_libm = |node: &Node| matches!(node, Node::Call(op, _) if op.is_call());
        let is_wide = |node: &Node| matches!(node, Node::Routine(routine, _) if routine.is_wide());
        matches!(&self.straight_line, Some(function) if !function.has_node(&calls_libm))
            || matches!(&self.single, Some(function) if function.has_node(&is_wide))
    }

    /// Every method that was taken, once for each time.
    pub fn methods(&self) -> impl Iterator<Item = Method> {
        self.stages.iter().chain(&self.outputs).chain(&self.passes).filter_map(|each| each.taken)
    }
}

impl Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (stage, choice) in self.stages.iter().enumerate() {
            write!(f, "stage {stage}\n{choice}")?;
        }
        for (output, choice) in self.outputs.iter().enumerate() {
            write!(f, "output {output}\n{choice}")?;
        }
        write!(f, "passes\n{}{}", self.passes[0], self.passes[1])?;
        let mut show = |name: &str, function: &Option<Function>| match function {
            Some(function) => write!(f, "{name}\n{function}"),
            None => Ok(()),
        };
        show("straight line", &self.straight_line)?;
        show("single", &self.single)?;
        show("packed", &self.packed)?;
        show("redo in f64", &self.redo)
    }
}
