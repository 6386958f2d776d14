//! Reading and printing any system's explanation.

use core::fmt::{self, Display, Formatter};

use super::{Generated, SystemInfo, VariableInfo, VariableValue};
use crate::math::Float;

/// What `explain` found, by the indices of [`SystemInfo`]. An index past the end gives `None`.
///
/// A debug overlay can take a `&dyn FuzzyTrace` and show any system. Only the macro implements it.
pub trait FuzzyTrace: Display + Generated {
    /// The system that it explains.
    fn system(&self) -> &'static SystemInfo;
    /// An input as it was given, before clamping.
    fn input_value(&self, input: usize) -> Option<VariableValue>;
    /// An output.
    fn output_value(&self, output: usize) -> Option<VariableValue>;
    /// The degree of an input's term. A degree or a bool is its own term 0.
    fn input_degree(&self, input: usize, term: usize) -> Option<f64>;
    /// The degree that the rules gave an output's term. A degree or a bool is its own term 0.
    fn output_degree(&self, output: usize, term: usize) -> Option<f64>;
    /// A rule's strength, with its weight.
    fn strength(&self, rule: usize) -> Option<f64>;
}

/// One of some floats, as an `f64`.
#[inline]
pub fn widened<F: Float>(values: &[F], index: usize) -> Option<f64> {
    values.get(index).map(|value| value.widen())
}

/// A degree for a field of a trace. One that is too faint for it stays above 0, so that a trace still
/// shows which rules fired.
#[inline]
pub fn narrow<F: Float>(degree: f64) -> F {
    let is_lost = degree > 0.0 && F::of(degree) == F::ZERO;
    F::of(if is_lost { f32::from_bits(1).into() } else { degree })
}

/// `narrow`, for each of `N` degrees.
#[inline]
pub fn narrowed<F: Float, const N: usize>(degrees: &[f64]) -> [F; N] {
    let mut narrowed = [F::ZERO; N];
    narrowed.iter_mut().zip(degrees).for_each(|(own, &degree)| *own = narrow(degree));
    narrowed
}

/// The generated `Display`: inputs with their degrees, the rules that fired, then the outputs.
pub fn write_trace(trace: &dyn FuzzyTrace, f: &mut Formatter<'_>) -> fmt::Result {
    let system = trace.system();
    f.write_str(system.name)?;
    for (index, input) in system.inputs.iter().enumerate() {
        let value = trace.input_value(index).unwrap_or(VariableValue::None);
        let crisp = matches!(value, VariableValue::Variant(_) | VariableValue::Bool(_));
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
        let value = trace.output_value(index).unwrap_or(VariableValue::None);
        write_variable(f, output, value, |term| trace.output_degree(index, term))?;
    }
    Ok(())
}

fn write_variable(
    f: &mut Formatter<'_>,
    variable: &VariableInfo,
    value: VariableValue,
    degree: impl Fn(usize) -> Option<f64>,
) -> fmt::Result {
    let precision = f.precision();
    write!(f, "\n  {} = ", variable.name)?;
    value.write(f, precision)?;
    if let (VariableValue::Number(number), Some(range)) = (value, &variable.range) {
        // The range is exact, and the value may have been rounded to f32.
        let beyond =
            |end: f64, sign: f64| (number - end) * sign > 0.0 && number as f32 != end as f32;
        if beyond(*range.start(), -1.0) || beyond(*range.end(), 1.0) {
            // Rounded, it may print as the end itself.
            let near = |end: &f64| (number - end).abs() < 5e-4;
            let just = if near(range.start()) || near(range.end()) { "just " } else { "" };
            write!(f, ", {just}outside {}..={}", range.start(), range.end())?;
        }
    }
    let own = matches!(value, VariableValue::Bool(_)).then_some("degree");
    let names = variable.terms.iter().map(|term| term.name).chain(own);
    let mut separator = " (";
    for (term, name) in names.enumerate() {
        if let Some(degree) = degree(term).filter(|degree| *degree > 0.0) {
            write!(f, "{separator}{name} ")?;
            VariableValue::Number(degree).write(f, precision)?;
            separator = ", ";
        }
    }
    if separator == ", " { f.write_str(")") } else { Ok(()) }
}

/// The fired rule that follows `last` by strength, then by position. Searching needs no buffer.
pub(crate) fn next_strongest(
    trace: &dyn FuzzyTrace,
    last: Option<(f64, usize)>,
) -> Option<(f64, usize)> {
    let precedes = |a: (f64, usize), b: (f64, usize)| a.0 > b.0 || (a.0 == b.0 && a.1 < b.1);
    (0..trace.system().rules.len())
        .filter_map(|rule| Some((trace.strength(rule)?, rule)))
        .filter(|&rule| rule.0 > 0.0 && last.is_none_or(|last| precedes(last, rule)))
        .reduce(|best, rule| if precedes(rule, best) { rule } else { best })
}
