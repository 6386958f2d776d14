//! Reading and printing any system's explanation.

use core::fmt::{self, Display, Formatter};

use super::{Generated, SystemInfo, VariableInfo};
use crate::math::Float;

/// The value of an input or an output.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A float.
    Number(f64),
    /// A `bool`.
    Bool(bool),
    /// The name of an enum's variant.
    Variant(&'static str),
    /// An output with `default none` for which no rule fired.
    None,
}

/// What `explain` found, by the indices of [`SystemInfo`]. An index past the end gives `None`.
///
/// A debug overlay can take a `&dyn FuzzyTrace` and show any system. Only the macro implements it.
pub trait FuzzyTrace: Display + Generated {
    /// The system that it explains.
    fn system(&self) -> &'static SystemInfo;
    /// An input as it was given, before clamping.
    fn input(&self, input: usize) -> Option<Value>;
    /// An output.
    fn output(&self, output: usize) -> Option<Value>;
    /// The degree of an input's term. A degree or a bool is its own term 0.
    fn input_degree(&self, input: usize, term: usize) -> Option<f64>;
    /// The degree that the rules gave an output's term. A degree or a bool is its own term 0.
    fn output_degree(&self, output: usize, term: usize) -> Option<f64>;
    /// A rule's strength, with its weight.
    fn strength(&self, rule: usize) -> Option<f64>;
}

/// Numbers have up to three decimals, unless the format asks for a precision.
impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Number(number) => match f.precision() {
                Some(digits) => write!(f, "{number:.digits$}"),
                None if number != 0.0 && !(1e-3..1e9).contains(&number.abs()) => {
                    write!(f, "{number:.2e}")
                }
                None => write!(f, "{}", libm::round(number * 1e3) / 1e3),
            },
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Variant(name) => f.write_str(name),
            Self::None => f.write_str("none"),
        }
    }
}

/// One of some floats, as an `f64`.
#[inline]
pub fn widened<F: Float>(values: &[F], index: usize) -> Option<f64> {
    values.get(index).map(|value| value.widen())
}

/// The generated `Display`: inputs with their degrees, the rules that fired, then the outputs.
pub fn write_trace(trace: &dyn FuzzyTrace, f: &mut Formatter<'_>) -> fmt::Result {
    let system = trace.system();
    f.write_str(system.name)?;
    for (index, input) in system.inputs.iter().enumerate() {
        let value = trace.input(index).unwrap_or(Value::None);
        let crisp = matches!(value, Value::Variant(_) | Value::Bool(_));
        write_variable(f, input, value, |term| trace.input_degree(index, term).filter(|_| !crisp))?;
    }
    let mut last = None;
    while let Some((strength, rule)) = next_strongest(trace, last) {
        let digits = f.precision().unwrap_or(3);
        if strength < 1e-3 {
            write!(f, "\n    {strength:.0e}  {}", system.rules[rule])?;
        } else {
            write!(f, "\n    {strength:.digits$}  {}", system.rules[rule])?;
        }
        last = Some((strength, rule));
    }
    if last.is_none() {
        f.write_str("\n    no rule fired")?;
    }
    for (index, output) in system.outputs.iter().enumerate() {
        let value = trace.output(index).unwrap_or(Value::None);
        write_variable(f, output, value, |term| trace.output_degree(index, term))?;
    }
    Ok(())
}

fn write_variable(
    f: &mut Formatter<'_>,
    variable: &VariableInfo,
    value: Value,
    degree: impl Fn(usize) -> Option<f64>,
) -> fmt::Result {
    write!(f, "\n  {} = ", variable.name)?;
    value.fmt(f)?;
    if let (Value::Number(number), Some(range)) = (value, &variable.range) {
        // The range is exact, and the value may have been rounded to f32.
        let beyond =
            |end: f64, sign: f64| (number - end) * sign > 0.0 && number as f32 != end as f32;
        if beyond(*range.start(), -1.0) || beyond(*range.end(), 1.0) {
            write!(f, ", outside {}..={}", range.start(), range.end())?;
        }
    }
    let own = matches!(value, Value::Bool(_)).then_some("degree");
    let names = variable.terms.iter().map(|term| term.name).chain(own);
    let mut separator = " (";
    for (term, name) in names.enumerate() {
        if let Some(degree) = degree(term).filter(|degree| *degree > 0.0) {
            write!(f, "{separator}{name} ")?;
            Value::Number(degree).fmt(f)?;
            separator = ", ";
        }
    }
    if separator == ", " { f.write_str(")") } else { Ok(()) }
}

/// The fired rule that follows `last` by strength, then by position. Searching needs no buffer.
fn next_strongest(trace: &dyn FuzzyTrace, last: Option<(f64, usize)>) -> Option<(f64, usize)> {
    let precedes = |a: (f64, usize), b: (f64, usize)| a.0 > b.0 || (a.0 == b.0 && a.1 < b.1);
    (0..trace.system().rules.len())
        .filter_map(|rule| Some((trace.strength(rule)?, rule)))
        .filter(|&rule| rule.0 > 0.0 && last.is_none_or(|last| precedes(last, rule)))
        .reduce(|best, rule| if precedes(rule, best) { rule } else { best })
}
