//! Holds outcomes, and runs of the interpreter, against a test of an output.

use super::gauge::{Gauge, Outcome};
use crate::formula::Bounds;
use crate::lists::Collect;
use crate::model::{End, OutputId, OutputKind, System, SystemTies, Test, Variable};

pub struct Judge {
    /// With its ends as the floats that they round to.
    test: Test,
    /// What the gauge measures: the output, or the source of its bands.
    pub measured: Variable,
    bands: Option<Bands>,
    is_integer: bool,
    /// Whether a default is a result like any other, as it is for a claim.
    pub counts_default: bool,
}

/// A test of an integer is one of bands too: below, within and above.
struct Bands {
    /// The least value of each band after the first.
    starts: Vec<f64>,
    /// The band when the source has no value; NaN stands for `none`.
    without_source: f64,
}

impl Judge {
    pub fn new(system: &System, output: OutputId, mut test: Test) -> Self {
        let (own, precision) = (&system.outputs[output], system.precision);
        // The least float that an integer field rounds to `whole`, half away from zero.
        let rounding_to =
            |whole: f64| if whole > 0.0 { whole - 0.5 } else { (whole - 0.5).next_up() };
        let (mut measured, mut bands) = (Variable::Output(output), None);
        match (&own.kind, &mut test) {
            (OutputKind::Bands { source, starts, .. }, _) => {
                let least = |&start: &f64| match system.integer_of(*source) {
                    Some(_) => rounding_to(precision.round(start).ceil()),
                    None if system.is_concluded_degree(*source) => {
                        SystemTies::of(system).by_output[output].around(start)[0]
                    }
                    None => precision.round(start),
                };
                let without_source = own.default.map_or(0.0, |default| default.first(precision));
                measured = *source;
                bands =
                    Some(Bands { starts: starts.iter().map(least).collect_vec(), without_source });
            }
            (_, Test::Between { low, high }) if own.integer.is_some() => {
                let first = low.map_or(f64::NEG_INFINITY, |end| rounding_to(-end.last_whole(-1.0)));
                let past = high.map_or(f64::INFINITY, |end| rounding_to(end.last_whole(1.0) + 1.0));
                bands =
                    Some(Bands { starts: vec![first, past.max(first)], without_source: f64::NAN });
                test = Test::Is(1);
            }
            (_, Test::Between { low, high }) => {
                low.iter_mut().chain(high).for_each(|end| end.value = precision.round(end.value));
            }
            _ => {}
        }
        Self { test, measured, bands, is_integer: own.integer.is_some(), counts_default: true }
    }

    /// The values at which the answer turns, moved to where an outcome just passes.
    pub fn pivots(&self, gauge: &Gauge, outcome: &Outcome) -> Vec<f64> {
        let (slack, error) = (gauge.slack(outcome), gauge.error(outcome));
        let mut pivots = match (self.test, &self.bands) {
            (Test::Between { .. }, _) => {
                let share = |end: End| if end.is_strict { -1.1 } else { 0.9 };
                self.test
                    .ends()
                    .map(|(end, side)| end.value + side * slack * share(end))
                    .collect_vec()
            }
            (Test::Is(band) | Test::IsNot(band), Some(Bands { starts, .. })) => {
                let inwards = if self.test == Test::Is(band) { 1.1 * error } else { -1.1 * error };
                let start = band.checked_sub(1).map(|before| starts[before] + inwards);
                start.into_iter().chain(starts.get(band).map(|end| end - inwards)).collect_vec()
            }
            _ => Vec::new(),
        };
        pivots
            .retain(|&pivot| outcome.own.is_some_and(|own| own.low <= pivot && pivot <= own.high));
        pivots
    }

    /// By how much an outcome may fail; `None` if it surely passes. Only for a number or its
    /// bands is that a distance.
    pub fn excess(&self, gauge: &Gauge, outcome: &Outcome) -> Option<f64> {
        let default = outcome.default.filter(|_| self.counts_default);
        let of_default = default.and_then(|default| self.miss(default, 0.0));
        let within = |own: Bounds, by: f64| {
            let Bounds { low, high, .. } = outcome.limits;
            Bounds::new((own.low - by).max(low), (own.high + by).min(high))
        };
        let of_own = match (outcome.own, self.test, &self.bands) {
            (Some(own), _, Some(bands)) => {
                let own = within(own, gauge.error(outcome));
                (bands.of(own.low)..=bands.of(own.high))
                    .any(|band| !self.admits(band))
                    .then(|| self.nearness(own.low).max(self.nearness(own.high)).max(0.0))
            }
            (Some(own), Test::Between { .. }, None) => {
                let (slack, widened) = (gauge.slack(outcome), within(own, gauge.slack(outcome)));
                let past = |(End { value, is_strict }, side): (End, f64)| {
                    let by =
                        |own: Bounds| side * (if side > 0.0 { own.high } else { own.low } - value);
                    let passes = if is_strict { by(widened) < 0.0 } else { by(own) <= slack };
                    (!passes).then_some(by(own))
                };
                self.test.ends().filter_map(past).reduce(f64::max)
            }
            _ => outcome.variants.iter().any(|&variant| !self.admits(variant)).then_some(1.0),
        };
        greater(of_default, of_own)
    }

    /// By how much a value of what is measured fails, if it does so with `margin` to spare.
    pub fn miss(&self, value: f64, margin: f64) -> Option<f64> {
        let variant = match (self.test, &self.bands) {
            (_, Some(bands)) if value.is_nan() => bands.without_source,
            (_, Some(bands)) => {
                let mut near = bands.of(value - margin)..=bands.of(value + margin);
                return near.all(|band| !self.admits(band)).then(|| self.nearness(value));
            }
            (Test::Between { .. }, None) if !value.is_nan() => {
                let past = |(end, side): (End, f64)| {
                    let by = side * (value - end.value);
                    (by > margin || (end.is_strict && by >= 0.0)).then_some(by)
                };
                return self.test.ends().filter_map(past).reduce(f64::max);
            }
            _ => value,
        };
        if variant.is_nan() {
            Some(f64::MAX)
        } else {
            (!self.admits(variant as usize)).then_some(1.0)
        }
    }

    /// Rises towards failure, for a search to climb.
    pub fn nearness(&self, value: f64) -> f64 {
        let ends = match (self.test, &self.bands) {
            _ if value.is_nan() => return self.miss(value, 0.0).unwrap_or(f64::MIN),
            (Test::Between { low, high }, _) => [low, high].map(|end| end.map(|end| end.value)),
            (Test::Is(band) | Test::IsNot(band), Some(Bands { starts, .. })) => {
                [band.checked_sub(1), Some(band)].map(|start| starts.get(start?).copied())
            }
            _ => return self.miss(value, 0.0).unwrap_or(0.0),
        };
        let outside = greater(ends[0].map(|low| low - value), ends[1].map(|high| value - high))
            .unwrap_or(0.0);
        if matches!(self.test, Test::IsNot(_)) { -outside } else { outside }
    }

    /// The output, given the value of what is measured.
    pub fn result(&self, value: f64) -> f64 {
        match &self.bands {
            _ if self.is_integer => value.round() + 0.0,
            Some(bands) if value.is_nan() => bands.without_source,
            Some(bands) => bands.of(value) as f64,
            None => value,
        }
    }

    fn admits(&self, variant: usize) -> bool {
        match self.test {
            Test::Is(wanted) => variant == wanted,
            Test::IsNot(unwanted) => variant != unwanted,
            Test::Between { .. } => false,
        }
    }
}

impl Bands {
    fn of(&self, value: f64) -> usize {
        self.starts.partition_point(|&start| start <= value)
    }
}

fn greater(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    a.into_iter().chain(b).reduce(f64::max)
}
