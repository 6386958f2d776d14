//! Inputs at which to try a system. They are the same on every host.

use crate::check::interpreter::Interpreter;
use crate::diagnostic::PlaceId;
use crate::lists::Collect;
use crate::model::{Input, OutputId, Range, System, Terms};

/// About what one search may take, in rules and terms evaluated.
const WORK: usize = 20_000;

/// A range with finite ends. Only an imported one has any other.
pub fn finite(Range { low, high }: Range) -> Range {
    const WIDTH: f64 = 100.0;
    match (low.is_finite(), high.is_finite()) {
        (true, true) => Range { low, high },
        (true, false) => Range { low, high: low + WIDTH },
        (false, true) => Range { low: high - WIDTH, high },
        (false, false) => Range { low: -WIDTH, high: WIDTH },
    }
}

/// Spread over the declared ranges, and crowded towards their ends and towards 0, where formulas
/// have their poles. None is a round number, at which a `floor` could go either way.
pub fn spread(system: &System) -> impl Iterator<Item = Vec<f64>> {
    let terms: usize = system.inputs.iter().map(|input| input.shapes().len()).sum();
    let count = (WORK / (1 + system.rules.len() + terms)).clamp(16, 128);
    let point = move |probe: usize| {
        let value = |(index, input): (usize, &Input)| {
            // Multiples of an irrational number spread evenly over 0..1 (a Weyl sequence).
            let step = (index as f64 + 2.1).sqrt();
            let [share, kind] = [step, step.sqrt()].map(|step| ((probe + 1) as f64 * step).fract());
            let Range { low, high } = finite(input.extent());
            let crowded =
                (high - low) * (1..4 * (1 + probe % 3)).fold(share, |power, _| power * share);
            let x = match (4.0 * kind) as usize * (probe % 2) {
                0 => low + share * (high - low),
                1 => low + crowded,
                2 => high - crowded,
                _ => (0.0_f64.clamp(low, high) + crowded).min(high),
            };
            input.as_field(x)
        };
        system.inputs.iter().enumerate().map(value).collect_vec()
    };
    (0..count).map(point)
}

/// The probe at which an output's term, if `place` is that of one, or else any of its terms is strongest.
pub fn firing(system: &System, output: OutputId, place: PlaceId) -> Option<Vec<f64>> {
    let term = match system.outputs[output].terms() {
        Terms::Named(names) => names.iter().position(|name| name.place == place),
        Terms::Itself => None,
    };
    let (interpreter, mut best) = (Interpreter::new(system), (0.0, None));
    for inputs in spread(system) {
        let degrees = interpreter.fire(&inputs).output_degrees.swap_remove(output.0);
        let degree = term.map_or(degrees.iter().sum(), |term| degrees[term]);
        if degree > best.0 {
            best = (degree, Some(inputs));
        }
    }
    best.1
}
