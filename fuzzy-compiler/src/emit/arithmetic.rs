//! The functions of floats in a system's hidden module: `single`, `straight_line` and `trace`.
//!
//! Code for one float type needs a module whose `F` is that type. So where a system computes in
//! `f64` behind fields of `f32`, that part stands in an inner module, `wide`.

use proc_macro2::TokenStream;

use super::function::body;
use super::statics::Statics;
use super::{Context, lex};
use fuzzy_model::Precision;
use fuzzy_model::lists::Collect;
use fuzzy_plan::{Function, Plan};

impl Context<'_> {
    pub(super) fn arithmetic(&self) -> TokenStream {
        let system = self.system;
        let terms = |variable| system.terms_of(variable).count();
        let sizes = ArrayLengths {
            inputs: system.inputs.len(),
            outputs: system.outputs.len(),
            degrees: system.variables().sum_of(terms),
            rules: system.rules.len(),
        };
        let has_soft_floats = self.plan.is_some_and(|plan| plan.has_soft_floats);
        let new = |precision| FloatModule {
            precision,
            sizes,
            has_soft_floats,
            statics: Statics::new(precision),
            items: String::new(),
        };
        let mut outer = new(system.fields);
        match self.plan {
            Some(plan) if system.is_widened() => {
                outer.add_widened(plan, system.first_precision(), new(Precision::Double))
            }
            Some(plan) => {
                if plan.integer.is_none() {
                    outer.add_evaluations(plan);
                }
                outer.add_trace(&plan.trace);
            }
            None => outer.add_stand_ins(system.first_precision()),
        }
        let degrees = sizes.degrees;
        lex(&format!("{} pub const NO_DEGREES: [F; {degrees}] = [0.0; {degrees}];", outer.code()))
    }
}

/// The lengths of the arrays that the functions take and give.
#[derive(Clone, Copy)]
struct ArrayLengths {
    inputs: usize,
    outputs: usize,
    degrees: usize,
    rules: usize,
}

/// Code for one float type, while it is gathered.
struct FloatModule {
    precision: Precision,
    sizes: ArrayLengths,
    has_soft_floats: bool,
    statics: Statics,
    items: String,
}

impl FloatModule {
    fn code(self) -> String {
        let operations = if self.has_soft_floats { "soft as op" } else { "op" };
        let (float, Self { statics, items, .. }) = (self.precision.name(), self);
        format!("use rt::math::{operations}; type F = {float}; {statics} {items}")
    }

    fn body(&mut self, function: &Function, has_margin: bool) -> String {
        body(function, &mut self.statics, self.has_soft_floats, has_margin)
    }

    fn evaluation(&self, name: &str, has_margin: bool, body: &str) -> String {
        let ArrayLengths { inputs, outputs, .. } = self.sizes;
        let results =
            if has_margin { format!("([F; {outputs}], F)") } else { format!("[F; {outputs}]") };
        format!(
            "#[inline(always)] pub fn {name}(x: [F; {inputs}], previous: [F; {outputs}]) -> {results} {{ {body} }}\n"
        )
    }

    /// Adds the function for one call and that for batches. If the plan has a `redo`, both also give
    /// a margin, and the first is named `first_try`.
    fn add_evaluations(&mut self, plan: &Plan) {
        let has_margin = plan.redo.is_some();
        let one_call = if has_margin { "first_try" } else { "single" };
        let mut body =
            |function: &Option<Function>| Some(self.body(function.as_ref()?, has_margin));
        let (single, straight_line, packed) =
            (body(&plan.single), body(&plan.straight_line), body(&plan.packed));
        let single = single.unwrap_or("straight_line(x, previous)".to_owned());
        let mut single = self.evaluation(one_call, has_margin, &single);
        if let Some(packed) = packed {
            let packed = self.evaluation(one_call, has_margin, &packed);
            single =
                format!("rt::if_quads! {{ {{ use rt::math::Quad; {packed} }} {{ {single} }} }}");
        }
        let straight_line = straight_line.unwrap_or(format!("{one_call}(x, previous)"));
        self.items += &(single + &self.evaluation("straight_line", has_margin, &straight_line));
        let Some(redo) = &plan.redo else { return };
        let checked = "let (values, margin) = first_try(x, previous); if margin < 0.0 { redo(x, previous) } else { values }";
        self.items += &self.evaluation("single", false, checked);
        let body = match redo.graph.precision == self.precision {
            true => self.body(redo, false),
            false => {
                "wide::single(x.map(f64::from), previous.map(f64::from)).map(|value| value as F)"
                    .to_owned()
            }
        };
        let ArrayLengths { inputs, outputs, .. } = self.sizes;
        self.items += &format!(
            "#[cold] #[inline(never)] fn redo(x: [F; {inputs}], previous: [F; {outputs}]) -> [F; {outputs}] {{ {body} }}"
        );
    }

    /// Adds functions that compute nothing, since after an error their callers still have to compile.
    fn add_stand_ins(&mut self, precision: Precision) {
        let (ArrayLengths { inputs, outputs, .. }, float) = (self.sizes, precision.name());
        self.items += &format!(
            "#[inline(always)] pub fn single(x: [{float}; {inputs}], previous: [{float}; {outputs}]) -> [{float}; {outputs}] {{ previous }}"
        );
        self.add_trace_of(float, &format!("[0.0; {}]", self.sizes.rules));
    }

    fn add_trace(&mut self, trace: &Function) {
        let body = self.body(trace, false);
        self.add_trace_of("F", &body);
    }

    fn add_trace_of(&mut self, input: &str, body: &str) {
        let ArrayLengths { inputs, degrees, rules, .. } = self.sizes;
        self.items += &format!(
            "#[inline] pub fn trace(x: [{input}; {inputs}], degrees: &mut [F; {degrees}]) -> [F; {rules}] {{ {body} }}"
        );
    }

    /// Adds the functions of a system that computes in `f64`, always or after a first try in `f32`.
    fn add_widened(&mut self, plan: &Plan, first: Precision, mut wide: Self) {
        let degrees = self.sizes.degrees;
        let (input, widen) = if let (Some(redo), Precision::Single) = (&plan.redo, first) {
            let redo = wide.body(redo, false);
            wide.items += &wide.evaluation("single", false, &redo);
            self.add_evaluations(plan);
            ("F", ".map(f64::from)")
        } else {
            wide.add_evaluations(plan);
            self.items += "pub use self::wide::{single, straight_line};";
            ("f64", "")
        };
        wide.add_trace(&plan.trace);
        self.items += &format!("mod wide {{ use super::rt; {} }}", wide.code());
        let narrowed = format!(
            "let mut exact = [0.0; {degrees}];
            let rules = wide::trace(x{widen}, &mut exact);
            *degrees = rt::system::narrowed(&exact);
            rt::system::narrowed(&rules)"
        );
        self.add_trace_of(input, &narrowed);
    }
}
