//! From an output's own value to its field: the default, a lock, `on_nan`, and rounding to an
//! integer.

use fuzzy_model::formula::{Bounds, Op};
use fuzzy_model::lists::Collect;
use fuzzy_model::{Fallback, Output, OutputId, System};

use crate::graph::{Formula, Graph, Id, Node, held};

/// The node of an output's field. `value` is NaN where the output has none of its own, and `fields`
/// are the inputs that it depends on.
pub fn apply(
    graph: &mut Graph,
    system: &System,
    index: OutputId,
    mut value: Id,
    fields: Vec<Id>,
) -> Id {
    let output = &system.outputs[index];
    // A NaN among the suspects calls for the default. A NaN input does so unless there is an
    // `on_nan`.
    let (on_nan, mut suspects) = match output.on_nan {
        Some(on_nan) => (Some(graph.constant(on_nan)), Vec::new()),
        None => (None, fields.clone()),
    };
    if output.refuses_infinity() && may_overflow(system, output) {
        suspects.push(nan_unless_finite(graph, system, value));
    } else if output.default.is_some() || !output.values_read().is_empty() {
        // Without a default, the checks have shown that only unclamped inputs can make it NaN.
        suspects.push(value);
    }
    let default = default(graph, output, index);
    value = unless_nan(graph, &suspects, default, value);
    if let Some(lock) = output.lock {
        value = graph.lower(&held(value, lock.low, lock.high));
    }
    if let Some(on_nan) = on_nan {
        value = unless_nan(graph, &fields, on_nan, value);
    }
    as_field(graph, system, output, value)
}

/// The node of an output's field when an input that it depends on is NaN.
pub fn after_nan(graph: &mut Graph, system: &System, index: OutputId) -> Id {
    let output = &system.outputs[index];
    let mut value = default(graph, output, index);
    if let Some(on_nan) = output.on_nan {
        value = graph.constant(on_nan);
    } else if let Some(lock) = output.lock {
        value = graph.lower(&held(value, lock.low, lock.high));
    }
    as_field(graph, system, output, value)
}

/// Rounds the value of an integer output.
fn as_field(graph: &mut Graph, system: &System, output: &Output, mut value: Id) -> Id {
    let Some(integer) = output.integer else { return value };
    if !matches!(output.default, Some(Fallback::None)) {
        let instead = graph.constant(output.whole_in_place_of_nan());
        value = unless_nan(graph, &[value], instead, value);
    }
    graph.lower(&integer.nearest_formula(system.precision, value.into()))
}

/// Whether the values of an output's terms could add up to more than its field holds.
fn may_overflow(system: &System, output: &Output) -> bool {
    let largest = system.term_bounds(output).iter().max_of(0.0, |own| own.high.max(-own.low));
    largest * system.rules.len() as f64 > system.fields.largest()
}

/// 0 if the value fits its field, and otherwise NaN, as ∞ − ∞ is.
fn nan_unless_finite(graph: &mut Graph, system: &System, value: Id) -> Id {
    let scaled = Formula::from(value) * system.overflow_factor();
    graph.lower(&(scaled.clone() - scaled))
}

/// The node of an output's default, which is NaN if it has none that is a number.
fn default(graph: &mut Graph, output: &Output, index: OutputId) -> Id {
    match output.default {
        Some(Fallback::Value(value)) => graph.constant(value),
        Some(Fallback::Previous(first)) if output.is_float() => {
            let previous = graph.push(Node::Previous(index), Bounds::UNKNOWN);
            let first = graph.constant(first);
            if graph.is_nan(first) {
                return previous;
            }
            graph.call(&Op::IfNan, &[previous, previous, first, previous])
        }
        Some(Fallback::Previous(_) | Fallback::None) | None => graph.constant(f64::NAN),
    }
}

/// `value`, or `fallback` if any suspect is NaN. One `IfNan` tests two suspects.
fn unless_nan(graph: &mut Graph, suspects: &[Id], fallback: Id, value: Id) -> Id {
    let mut suspects = suspects.to_vec().filter_vec(|&id| graph.bounds(id).maybe_nan);
    // The last suspect is ready last, so the others are boiled down in pairs to one in the
    // meantime.
    while suspects.len() > 2 {
        let (nan, zero) = (graph.constant(f64::NAN), graph.constant(0.0));
        let pair = [suspects.remove(0), suspects.remove(0)];
        let either = graph.call(&Op::IfNan, &[pair[0], pair[1], nan, zero]);
        suspects.insert(suspects.len() - 1, either);
    }
    match suspects[..] {
        [] => value,
        [first, ..] => {
            graph.call(&Op::IfNan, &[first, suspects[suspects.len() - 1], fallback, value])
        }
    }
}
