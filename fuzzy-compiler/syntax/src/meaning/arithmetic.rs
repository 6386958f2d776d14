//! Numbers, and the formulas of Sugeno terms. What is constant is folded in `f64`.
//!
//! With `const K = 3;` and an input `x`, `x.powi(2) / (K + 1)` becomes `Div(Mul(x, x), 4)`. Nothing is
//! reordered, so `x + 1 + 2` keeps both its sums. Every constant that is left fits the float type.

use std::f64::consts;

use super::Resolver;
use crate::Referent;
use crate::grammar::expr::{Expression, ExpressionForm, too_deep};

use fuzzy_model::diagnostic;
use fuzzy_model::diagnostic::{nearest, suggest};
use fuzzy_model::formula::{FUNCTIONS, Op, Precision};
use fuzzy_model::lists::{Collect, Order};
use fuzzy_model::{
    InputFormula as Formula, InputId, Integer, MAX_DEPTH, ShapeKind, Variable, words,
};
use fuzzy_tokens::{Place, Word};

const CONSTANTS: [(&str, f64); 3] = [("PI", consts::PI), ("TAU", consts::TAU), ("E", consts::E)];

/// The functions that are spelled with others, and how many arguments each takes.
const DERIVED: [(&str, usize); 7] =
    [("powi", 2), ("powf", 2), ("clamp", 3), ("log", 2), ("log2", 1), ("exp2", 1), ("recip", 1)];

/// What an expression may read.
#[derive(Clone, Copy, PartialEq)]
pub enum NameReach {
    Constants,
    /// Only constants, in a range or an output's shape.
    Frame,
    /// Inputs too, in the value of an output's term.
    Inputs,
    /// Inputs too, in a weight or in a shape. A shape cannot read its own input, which is given here.
    Moving(Option<InputId>),
}

impl NameReach {
    fn has_inputs(self) -> bool {
        matches!(self, Self::Inputs | Self::Moving(_))
    }
}

/// The operation that a function of this name is, unless it is a derived one.
fn operation(name: &str) -> Option<Op> {
    Some(FUNCTIONS.iter().find(|op| op.name() == name)?.clone())
}

/// How many arguments the function of this name takes.
fn arity(name: &str) -> Option<usize> {
    match operation(name) {
        Some(op) => Some(op.arity()),
        None => words::meaning(&DERIVED, name),
    }
}

pub fn is_function(name: &str) -> bool {
    arity(name).is_some()
}

pub fn is_shape(name: &str) -> bool {
    ShapeKind::of_word(name).is_some()
}

fn are_constant(formulas: &[Formula]) -> bool {
    formulas.iter().all(|formula| matches!(formula, Formula::Constant(_)))
}

/// A call, or its value if all its arguments are constant.
fn folded(op: Op, arguments: Vec<Formula>) -> Formula {
    let is_constant = are_constant(&arguments);
    let call = Formula::Call(op, arguments.into());
    if is_constant { call.evaluate(Precision::Double, &|_| f64::NAN).into() } else { call }
}

fn depth(formula: &Formula) -> usize {
    let mut deepest = 0;
    if let Formula::Call(_, arguments) = formula {
        for argument in arguments.iter() {
            deepest = deepest.max(depth(argument));
        }
    }
    1 + deepest
}

fn power(base: Formula, exponent: Formula) -> Formula {
    // Squaring repeats its base, so nested squares would double in size at each level.
    if exponent == Formula::Constant(2.0) && depth(&base) <= 3 {
        folded(Op::Mul, vec![base.clone(), base])
    } else {
        folded(Op::Pow, vec![base, exponent])
    }
}

impl Resolver {
    /// A constant that is finite in the system's float type, not yet rounded to it.
    pub(super) fn number(&mut self, expr: &Expression) -> Option<f64> {
        self.formula(expr, NameReach::Constants)?.constant()
    }

    /// A number in `0..=1`.
    pub(super) fn fraction(&mut self, expr: &Expression, what: &str) -> Option<f64> {
        self.degree(expr, what, NameReach::Constants)?.constant()
    }

    /// A number in `0..=1`, or a formula that will be clamped to that.
    pub(super) fn degree(
        &mut self,
        expr: &Expression,
        what: &str,
        reach: NameReach,
    ) -> Option<Formula> {
        let formula = self.formula(expr, reach)?;
        if let Formula::Constant(value) = formula
            && !(0.0..=1.0).contains(&value)
        {
            let message = format!("{what} is {}; it must be in `0..=1`", diagnostic::number(value));
            return self.fail(&expr.place, message);
        }
        Some(formula)
    }

    /// A whole number in `least..=most`.
    pub(super) fn count(&mut self, expr: &Expression, least: usize, most: usize) -> Option<usize> {
        let value = self.number(expr)?;
        if value.fract() != 0.0 || !(least as f64..=most as f64).contains(&value) {
            let value = diagnostic::number(value);
            let message =
                format!("the count is {value}; it must be a whole number in `{least}..={most}`");
            return self.fail(&expr.place, message);
        }
        Some(value as usize)
    }

    pub(super) fn formula(&mut self, expr: &Expression, reach: NameReach) -> Option<Formula> {
        let formula = self.fold(expr, reach)?;
        self.fits(&formula, &expr.place)?;
        if depth(&formula) > MAX_DEPTH {
            self.found.push(too_deep(&expr.place));
            return None;
        }
        Some(formula)
    }

    fn fits(&mut self, formula: &Formula, place: &Place) -> Option<()> {
        match *formula {
            Formula::Constant(value) if !self.system.fields.round(value).is_finite() => {
                let message = format!(
                    "{} is too large for `f32`; \
                     use a smaller number, or put `#[options(float = f64)]` on the system",
                    diagnostic::number(value)
                );
                self.fail(place, message)
            }
            _ => Some(()),
        }
    }

    fn fold(&mut self, expr: &Expression, reach: NameReach) -> Option<Formula> {
        let formula = match &expr.form {
            ExpressionForm::Invalid => return None,
            ExpressionForm::Number { value, .. } => Formula::Constant(*value),
            ExpressionForm::Name(name) => self.named(name, reach)?,
            ExpressionForm::Path(path) => self.path(path, &expr.place)?.into(),
            ExpressionForm::Tuple(_) => {
                return self.fail(&expr.place, "expected one number, found a list; keep one");
            }
            ExpressionForm::Negated(_) => {
                let operand = self.arguments(expr, reach)?.pop()?;
                folded(Op::Mul, vec![Formula::Constant(-1.0), operand])
            }
            ExpressionForm::Binary(op, _) => folded(op.clone(), self.arguments(expr, reach)?),
            ExpressionForm::Call(name, given) => {
                self.check_call(name, given.len())?;
                let arguments = self.arguments(expr, reach)?;
                self.call(name, arguments)?
            }
        };
        match formula {
            Formula::Constant(value) if !value.is_finite() => {
                let what = if value.is_nan() { "is not a number" } else { "is infinite" };
                self.fail(&expr.place, format!("this {what}; use a finite number"))
            }
            formula => Some(formula),
        }
    }

    fn arguments(&mut self, call: &Expression, reach: NameReach) -> Option<Vec<Formula>> {
        let parts = call.form.parts();
        let arguments = self.all(parts, &mut |resolver, part| resolver.fold(part, reach))?;
        // Constants that will not be folded away reach the generated code.
        let mut all_fit = true;
        if !are_constant(&arguments) {
            for index in 0..parts.len() {
                all_fit &= self.fits(&arguments[index], &parts[index].place).is_some();
            }
        }
        if !all_fit {
            return None;
        }
        Some(arguments)
    }

    fn check_call(&mut self, name: &Word, given: usize) -> Option<()> {
        let message = match arity(&name.text) {
            Some(wanted) if wanted == given => return Some(()),
            Some(_) if &*name.text == "log" => {
                "`log` needs a base; write `ln(x)`, `log10(x)` or `log(x, base)`".to_owned()
            }
            Some(wanted) => {
                let rest = ["", "y", "low, high"][wanted - 1];
                let comma = if rest.is_empty() { "" } else { ", " };
                format!(
                    "wrong number of arguments for `{name}`; \
                     write `{name}(x{comma}{rest})` or `x.{name}({rest})`"
                )
            }
            None if is_shape(&name.text) => format!(
                "`{name}` is a shape, and a number is needed here; \
                 a shape stands alone, or with a height as in `0.5 * {name}(...)`"
            ),
            None => {
                let mut known = FUNCTIONS.iter().map_vec(Op::name);
                for (name, _) in &DERIVED {
                    known.push(name);
                }
                format!("unknown function `{name}`; {}", suggest(&name.text, known))
            }
        };
        self.fail(&name.place(), message)
    }

    fn call(&mut self, name: &Word, arguments: Vec<Formula>) -> Option<Formula> {
        let ln = |x: &Formula| folded(Op::Ln, vec![x.clone()]);
        Some(match (&*name.text, &arguments[..]) {
            ("pow" | "powi" | "powf", [base, exponent]) => power(base.clone(), exponent.clone()),
            ("clamp", [_, Formula::Constant(low), Formula::Constant(high)]) if low > high => {
                return self.fail(&name.place(), "`clamp` takes the lower limit first; swap them");
            }
            ("clamp", [x, low, high]) => {
                folded(Op::Min, vec![folded(Op::Max, vec![x.clone(), low.clone()]), high.clone()])
            }
            ("log", [x, base]) => folded(Op::Div, vec![ln(x), ln(base)]),
            ("log2", [x]) => folded(Op::Div, vec![ln(x), consts::LN_2.into()]),
            ("exp2", [x]) => folded(Op::Pow, vec![2.0.into(), x.clone()]),
            ("recip", [x]) => folded(Op::Div, vec![1.0.into(), x.clone()]),
            (name, _) => folded(operation(name)?, arguments),
        })
    }

    /// What a name stands for. It is looked for among the system's own constants, the inputs, the
    /// shared constants and the built-in ones, in that order.
    fn named(&mut self, name: &Word, reach: NameReach) -> Option<Formula> {
        let variable = if self.in_shared { None } else { self.scope.variable(name) };
        let is_input = matches!(variable, Some(Variable::Input(_))) && reach.has_inputs();
        if let Some(value) = self.constants.get(name) {
            if is_input && reach == NameReach::Inputs {
                let message = format!("`{name}` is both a `const` and an input; rename one");
                return self.fail(&name.place(), message);
            }
            self.mention(name, Referent::Constant);
            return Some(Formula::Constant(value?.exact));
        }
        if let (Some(value), false) = (self.commons.constants.get(name), is_input) {
            self.mention(name, Referent::SharedConstant);
            self.is_tainted |= value.is_none();
            // In `f32` both round to the same, and the one as written prints shorter.
            let is_single = self.system.fields == Precision::Single;
            return Some(Formula::Constant(if is_single { value?.exact } else { value?.stored }));
        }
        let message = match (variable, reach) {
            _ if self.scope.is_lost(name) => return None,
            (Some(variable), _) if self.scope.is_doubtful(variable) => return None,
            (Some(Variable::Input(own)), NameReach::Moving(Some(owner))) if own == owner => {
                format!(
                    "a shape cannot read its own input, `{name}`; write a number, a `const` or another input"
                )
            }
            (Some(input @ Variable::Input(index)), NameReach::Inputs | NameReach::Moving(_)) => {
                if self.scope.is_number(input) {
                    self.mention(name, Referent::Variable(input));
                    return Some(Formula::Leaf(index));
                }
                format!("`{name}` is not a number; ask about it in a rule's condition")
            }
            (Some(Variable::Output(_)), NameReach::Inputs | NameReach::Moving(_)) => format!(
                "an expression can read only inputs, and `{name}` is an output; \
                 ask about it in a rule's condition"
            ),
            (Some(_), NameReach::Frame) => format!(
                "`{name}` changes at run time, and ranges and the shapes of outputs stay constant; \
                 write a number or a `const`, or for an output that follows an input write formulas, \
                 as in `by blend {{ high: 2 * x }}`"
            ),
            (Some(_), NameReach::Constants) => format!(
                "`{name}` changes at run time, and this number must be known while compiling; \
                 write a number or a `const`"
            ),
            (None, _) => match words::meaning(&CONSTANTS, &name.text) {
                Some(value) => return Some(value.into()),
                None if self.scope.admits_unknown(None, name) => self.unknown_number(name, reach),
                None => return None,
            },
        };
        self.fail(&name.place(), message)
    }

    fn unknown_number(&self, name: &Word, reach: NameReach) -> String {
        let mut known = if reach.has_inputs() { self.scope.input_names() } else { Vec::new() };
        for constants in &[&self.constants, &self.commons.constants] {
            for constant in constants.index.names() {
                known.push(constant);
            }
        }
        if !self.scope.can_compare(name, &known) {
            known.clear();
        }
        known.order();
        known.push("PI");
        let meant = nearest(&name.text, known);
        let is_lower = name.text.starts_with(char::is_lowercase);
        match (&*name.text.to_lowercase(), meant) {
            ("inf" | "infinity" | "nan", _) => {
                format!("`{name}` is not finite; use a finite number")
            }
            ("true" | "false", _) => format!("expected a number, found `{name}`; write 1 or 0"),
            (_, Some(meant)) => format!("unknown name `{name}`; did you mean `{meant}`?"),
            _ if is_lower && self.in_shared => format!(
                "unknown name `{name}`; a shared item reads only shared constants, so what follows \
                 an input belongs in that input's system"
            ),
            _ if is_lower && reach.has_inputs() => {
                format!("unknown name `{name}`; use an input or a `const` of this system")
            }
            _ => self.outer_constant(name, &name.to_string()),
        }
    }

    /// The error for a name that is probably a Rust constant from outside the macro, at this `path`.
    fn outer_constant(&self, name: &Word, path: &str) -> String {
        let (system, float) = (&self.system.name, self.system.fields.name());
        let copy = match self.in_shared {
            true => format!(
                "`const COPY: f64 = ...;` here and `const _: () = assert!(COPY == {path} as f64);`"
            ),
            false => format!(
                "`const {name} = ...;` in the system and `const _: () = assert!({system}::{name} == {path} as {float});`"
            ),
        };
        let use_it = if name.to_string() == path {
            String::new()
        } else {
            format!(". Either way, write `{name}` here")
        };
        format!(
            "`{path}` is not a `const` of this invocation, and a macro cannot read one from \
             outside; move it into the invocation, beside the systems, where it stays a Rust \
             `const`, or assert that a copy agrees with it: {copy} outside{use_it}"
        )
    }

    /// The value of a path such as `u8::MAX` or `std::f32::consts::PI`.
    fn path(&mut self, path: &[Word], place: &Place) -> Option<f64> {
        let [.., owner, name] = path else { return None };
        let builtin = words::meaning(&CONSTANTS, &name.text);
        match (Integer::named(&owner.text), &*name.text) {
            (Some(integer), "MIN") => return Some(integer.least() as f64),
            (Some(integer), "MAX") => return Some(integer.greatest() as f64),
            _ => {}
        }
        let message = match (&*owner.text, &*name.text, builtin) {
            ("consts", _, Some(value)) => return Some(value),
            ("f32" | "f64", "INFINITY" | "NEG_INFINITY" | "NAN", _) => {
                "this is not finite; use a finite number".to_owned()
            }
            _ if self.constants.get(name).is_some() && !self.in_shared => {
                format!("a system's own `const` has no path here; write `{name}`")
            }
            _ if self.is_constant(name) => {
                format!("a shared `const` has no path here; write `{name}`")
            }
            _ => self.outer_constant(name, &path.map_vec(Word::to_string).join("::")),
        };
        self.fail(place, message)
    }
}
