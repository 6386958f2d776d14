//! From the strengths in the slots to the value of each output.

mod aggregate;
mod bisector;
mod centroid;
mod envelope;
mod general;
mod levels;
mod maxima;
mod places;
pub mod regions;
mod rows;
mod slices;
mod strips;
mod tabulate;
mod unrolled;
mod weighted;

use std::rc::Rc;

use super::graph::{Formula, Graph, Id, Node};
use super::ladder::{Choice, Method, Offer};
use super::routine::Routine;
use super::slots::SlotId;
use super::{Fired, Planner};
use crate::formula::{Bounds, Op};
use crate::lists::Collect;
use crate::model::{Fallback, Maximum, Output, OutputId, OutputKind, Point, Ties, Variable};
use aggregate::Aggregate;
use bisector::Trapezoids;
use centroid::{Centroid, Form};
use envelope::Envelope;
use levels::Levels;
use maxima::Hills;
use places::Places;
use strips::Strips;
use weighted::Weighted;

/// How an output gets its value.
pub enum Defuzzifier {
    /// A degree, a bool or a variant, with nothing to work out beforehand.
    Plain,
    Weighted(Weighted),
    Centroid(Centroid),
    Bisector(Strips),
    ScaledBisector(Trapezoids),
    Maximum(Hills),
    HighestPlace(Places, Maximum),
    /// A loop of the runtime.
    General(Rc<Routine>),
}

impl Defuzzifier {
    /// The operations of its loop as straight-line code, if that can be written.
    pub fn unrolled_operations(&self) -> Option<usize> {
        if let Self::General(routine) = self { unrolled::operations(routine) } else { None }
    }
}

/// What a method makes of an aggregate.
fn offer(method: Method, aggregate: &Aggregate) -> Offer<Defuzzifier> {
    let centroid = |form| Defuzzifier::Centroid(Centroid::new(aggregate, form));
    let general = |routine| Defuzzifier::General(Rc::new(routine));
    Ok(match method {
        Method::Samples => general(general::samples(aggregate)?),
        Method::Terms => centroid(centroid::terms(aggregate)?),
        Method::RivalHeights => centroid(Form::Tabulated(Levels::of(aggregate, true)?)),
        Method::Heights => centroid(Form::Tabulated(Levels::of(aggregate, false)?)),
        Method::Scaled => centroid(Form::Scaled(Envelope::of(aggregate)?)),
        Method::Tops => Defuzzifier::Maximum(Hills::of(aggregate)?),
        Method::Places => match (Places::of(aggregate)?, aggregate.point) {
            (places, Point::Maximum(which)) => Defuzzifier::HighestPlace(places, which),
            (places, _) => centroid(Form::Integrated(places)),
        },
        Method::Strips => Defuzzifier::Bisector(Strips::of(aggregate)?),
        Method::Trapezoids => Defuzzifier::ScaledBisector(Trapezoids::of(aggregate)?),
        Method::Slices => general(slices::slices(aggregate)?),
        _ => general(general::sweep(aggregate)),
    })
}

impl Planner<'_> {
    pub(super) fn defuzzifier(&self, index: OutputId, flat: &Fired) -> (Defuzzifier, Choice) {
        let output = &self.system.outputs[index];
        let slots = self.slots.layers[index].iter().map(|&slot| &self.slots.all[slot]);
        match output.kind {
            OutputKind::Aggregate { range, point, sampling, ref terms } => {
                let (mut keys, mut layers) = (Vec::new(), Vec::new());
                for slot in slots {
                    let key = (slot.term, slot.shape_hedges.as_slice());
                    let shape = keys.iter().rposition(|known| *known == key).unwrap_or(keys.len());
                    keys.resize(keys.len().max(shape + 1), key);
                    layers.push((shape, slot.implication));
                }
                let shapes = keys
                    .into_iter()
                    .map(|(term, hedges)| (&terms[term].meaning, hedges))
                    .collect_vec();
                let (precision, ties, aggregation) =
                    (self.system.precision, self.ties.by_output[index], output.aggregation);
                let high = |&slot: &SlotId| flat.graph.bounds(flat.gathered[slot]).high;
                let strongest = self.slots.layers[index].iter().map(high).fold(0.0, f64::max);
                let aggregate = Aggregate {
                    precision,
                    ties,
                    range,
                    point,
                    sampling,
                    aggregation,
                    shapes,
                    layers,
                    strongest,
                };
                let (found, choice) =
                    self.config.choose(&Method::FOR_AGGREGATES, |method| offer(method, &aggregate));
                (found.unwrap_or(Defuzzifier::Plain), choice)
            }
            OutputKind::Weighted { range, combine, ref terms, .. } => {
                let weighted = Weighted::new(combine, range, terms, slots);
                let (weighted, choice) = weighted.with_method(self.system, self.config);
                (Defuzzifier::Weighted(weighted), choice)
            }
            _ => (Defuzzifier::Plain, Choice::default()),
        }
    }

    /// The value of each output, with its default applied if that is a number.
    pub(super) fn outputs(&self, fired: &mut Fired, defuzzifiers: &[Defuzzifier]) -> Vec<Id> {
        let (Self { system, slots, ties, .. }, Fired { graph, inputs, gathered, unrolls, .. }) =
            (self, fired);
        let dependencies = system.dependencies();
        let mut values = vec![graph.constant(f64::NAN); system.outputs.len()];
        for index in system.output_order() {
            let (output, ties) = (&system.outputs[index], ties.by_output[index]);
            let of =
                |slots: &[SlotId]| slots.iter().map(|&slot| gathered[slot]).collect::<Vec<Id>>();
            let strengths = of(&slots.layers[index]);
            let read = |variable: Variable| match variable {
                Variable::Input(input) => inputs.clamped[input],
                Variable::Output(output) => values[output],
            };
            // A quotient is NaN by itself when no rule fires; the other forms have to be told.
            let (mut value, is_nan_when_empty) = match &defuzzifiers[index] {
                Defuzzifier::Plain => {
                    let value = self.plain(graph, index, &of(&slots.degrees[index]), &read);
                    (value, matches!(output.kind, OutputKind::Bands { .. }))
                }
                _ if strengths.is_empty() && output.needs_a_rule() => {
                    (graph.constant(f64::NAN), true)
                }
                Defuzzifier::Weighted(weighted) => {
                    (weighted.lower(graph, ties, &strengths, &read), weighted.is_quotient())
                }
                Defuzzifier::Centroid(centroid) => (centroid.lower(graph, &strengths), true),
                Defuzzifier::Maximum(hills) => (hills.lower(graph, &strengths), false),
                Defuzzifier::Bisector(strips) => {
                    let point = strips.lower(graph, &strengths);
                    (general::settled(graph, output, point), true)
                }
                Defuzzifier::ScaledBisector(trapezoids) => {
                    let point = trapezoids.lower(graph, &strengths);
                    (general::settled(graph, output, point), true)
                }
                Defuzzifier::HighestPlace(places, which) => {
                    let point = places.maximum(graph, &strengths, *which);
                    (general::settled(graph, output, point), true)
                }
                Defuzzifier::General(routine) => (
                    general::lower(graph, routine, output, ties, strengths.clone(), *unrolls),
                    true,
                ),
            };
            if output.default.is_some() && !is_nan_when_empty {
                let strongest = graph.extreme(&Op::Max, &strengths);
                value = graph.lower(&Formula::from(0.0).if_less(strongest, value, f64::NAN));
            }
            let behind = dependencies[index].iter().filter(|_| !system.follows_on_nan(index));
            let mut fields = behind.map(|&input| inputs.fields[input]).collect_vec();
            let on_nan =
                output.on_nan.map(|value| (graph.constant(value), std::mem::take(&mut fields)));
            // Without a default the checks have shown that only unclamped inputs can make it NaN.
            let may_be_nan = output.default.is_some() || !output.values_read().is_empty();
            let suspects = fields.into_iter().chain(may_be_nan.then_some(value)).collect_vec();
            value = or_default(graph, output, index, value, &suspects);
            if let Some((fallback, fields)) = on_nan {
                value = unless_nan(graph, &fields, fallback, value);
            }
            if let Some(integer) = output.integer {
                if output.default != Some(Fallback::None) {
                    let zero = graph.constant(0.0);
                    value = unless_nan(graph, &[value], zero, value);
                }
                value = graph.lower(&integer.nearest_formula(system.precision, value.into()));
            }
            values[index] = value;
        }
        values
    }

    fn plain(
        &self,
        graph: &mut Graph,
        index: OutputId,
        degrees: &[Id],
        read: &dyn Fn(Variable) -> Id,
    ) -> Id {
        let (system, ties) = (self.system, self.ties.by_output[index]);
        let capped = || Formula::from(degrees[0]).min(1.0);
        match system.outputs[index].kind {
            OutputKind::Flag { threshold } => {
                graph.lower(&Formula::from(ties.around(threshold)[1]).if_less(capped(), 1.0, 0.0))
            }
            OutputKind::Choice(_) => {
                let variants =
                    (0..degrees.len()).map(|variant| graph.constant(variant as f64)).collect_vec();
                of_highest(graph, ties, degrees, &variants)
            }
            OutputKind::Bands { source, ref starts, .. } => {
                let (x, nan) = (read(source), graph.constant(f64::NAN));
                let mut band = graph.constant(0.0);
                for (before, &start) in starts.iter().enumerate() {
                    let start = if system.is_concluded_degree(source) {
                        ties.around(start)[0]
                    } else {
                        start
                    };
                    band = graph.lower(&Formula::from(x).if_less(start, band, before as f64 + 1.0));
                }
                graph.call(&Op::IfNan, &[x, x, nan, band])
            }
            _ => {
                let degree = graph.lower(&capped());
                graph.unsigned_zero(degree)
            }
        }
    }
}

/// The value with the highest degree, the first on a tie.
fn of_highest(graph: &mut Graph, ties: Ties, degrees: &[Id], values: &[Id]) -> Id {
    let highest = graph.extreme(&Op::Max, degrees);
    let lowest = graph.lower(&ties.lowest(highest.into()));
    let earlier = degrees.iter().zip(values).rev().skip(1);
    earlier.fold(values[values.len() - 1], |later, (&degree, &value)| {
        graph.call(&Op::IfLess, &[degree, lowest, later, value])
    })
}

/// Holds a value to `low..=high`, but lets a NaN through.
fn held(value: Id, low: f64, high: f64) -> Formula {
    Formula::from(high).min(Formula::from(low).max(value))
}

/// `value`, or the default if any suspect is NaN. A default that is not a number stays NaN.
fn or_default(
    graph: &mut Graph,
    output: &Output,
    index: OutputId,
    value: Id,
    suspects: &[Id],
) -> Id {
    let fallback = match output.default {
        Some(Fallback::Value(value)) => graph.constant(value),
        Some(Fallback::Previous(first)) if output.is_float() => {
            let (previous, first) =
                (graph.push(Node::Previous(index), Bounds::UNKNOWN), graph.constant(first));
            match graph.value(first) {
                Some(first) if first.is_nan() => previous,
                _ => graph.call(&Op::IfNan, &[previous, previous, first, previous]),
            }
        }
        Some(Fallback::Previous(_) | Fallback::None) | None => graph.constant(f64::NAN),
    };
    let value = unless_nan(graph, suspects, fallback, value);
    output.lock.map_or(value, |lock| graph.lower(&held(value, lock.low, lock.high)))
}

/// `value`, or `fallback` if any suspect is NaN.
fn unless_nan(graph: &mut Graph, suspects: &[Id], fallback: Id, value: Id) -> Id {
    let mut suspects =
        suspects.iter().copied().filter(|&id| graph.bounds(id).maybe_nan).collect_vec();
    // The value is ready last, so the inputs are boiled down in pairs to one suspect in the meantime.
    while suspects.len() > 2 {
        let (nan, zero) = (graph.constant(f64::NAN), graph.constant(0.0));
        let either = graph.call(&Op::IfNan, &[suspects[0], suspects[1], nan, zero]);
        suspects.drain(..2);
        suspects.insert(suspects.len() - 1, either);
    }
    match (suspects.first(), suspects.last()) {
        (Some(&first), Some(&last)) => graph.call(&Op::IfNan, &[first, last, fallback, value]),
        _ => value,
    }
}
