//! An engine, with the conversions between its numbers and a system's structs.

use std::ops::Range;
use std::prelude::rust_2024::*;
use std::sync::Arc;

use fuzzy_compiler::load::{Legend, Planned, Safeguards};

use super::Loadable;
use super::engine::{BLOCK, Engine, Items, Real};
use super::explanation::Explanation;

pub struct Program<F> {
    engine: Box<dyn Engine<F>>,
    tracer: Box<dyn Engine<F>>,
    /// What `eval` takes as the previous outputs.
    first_values: Vec<F>,
    safeguards: Safeguards,
    legend: Arc<Legend>,
}

impl<F: Real> Program<F> {
    pub fn new(planned: Planned) -> Self {
        let [engine, tracer] = F::engines(&planned);
        let first_values = planned.first_values.into_iter().map(F::of).collect();
        let (safeguards, legend) = (planned.safeguards, Arc::new(planned.legend));
        Self { engine, tracer, first_values, safeguards, legend }
    }

    /// The previous outputs as numbers, and as a struct.
    #[inline]
    fn before<S: Loadable<__Float = F>>(
        &self,
        previous: Option<S::Output>,
    ) -> (S::__Outputs, S::Output) {
        let output = previous.unwrap_or_default();
        let mut numbers = S::__numbers(&output);
        if previous.is_none() {
            numbers.as_mut().copy_from_slice(&self.first_values);
        }
        (numbers, output)
    }

    #[inline]
    pub fn eval<S: Loadable<__Float = F>>(
        &self,
        inputs: &S,
        previous: Option<S::Output>,
    ) -> S::Output {
        let (mut numbers, previous) = self.before::<S>(previous);
        self.run(S::__inputs(inputs).as_mut(), numbers.as_mut());
        S::__output(numbers, &previous)
    }

    /// It leaves `inputs` as the text saw them.
    #[inline]
    fn run(&self, inputs: &mut [F], values: &mut [F]) {
        self.safeguards.clamp(inputs);
        self.engine.eval(inputs, values);
        self.safeguards.fail_safe(inputs, values);
    }

    #[track_caller]
    pub fn eval_batch<S: Loadable<__Float = F>>(&self, inputs: &[S], outputs: &mut [S::Output]) {
        assert!(inputs.len() == outputs.len(), "eval_batch needs as many outputs as inputs");
        let mut batch = Batch { inputs, outputs, safeguards: &self.safeguards };
        let done = self.engine.eval_blocks(inputs.len(), &mut batch);
        for (input, output) in inputs[done..].iter().zip(&mut outputs[done..]) {
            *output = self.eval(input, Some(*output));
        }
    }

    pub fn explain<S: Loadable<__Float = F>>(
        &self,
        inputs: &S,
        previous: Option<S::Output>,
    ) -> (S::Output, Explanation) {
        let (mut inputs, (mut numbers, previous)) =
            (S::__inputs(inputs), self.before::<S>(previous));
        let explanation = self.explain_numbers(inputs.as_mut(), numbers.as_mut());
        (S::__output(numbers, &previous), explanation)
    }

    fn explain_numbers(&self, inputs: &mut [F], outputs: &mut [F]) -> Explanation {
        let Legend { outputs: entries, rules, .. } = &*self.legend;
        let mut results = outputs.to_vec();
        results.resize(entries.len(), F::NAN);
        self.run(inputs, &mut results);
        outputs.copy_from_slice(&results[..outputs.len()]);
        let degrees = entries.last().map_or(0, |last| last.degrees.end);
        let mut trace = vec![F::NAN; degrees + rules.len()];
        self.tracer.eval(inputs, &mut trace);
        let [inputs, outputs, degrees, strengths] =
            [&*inputs, &results, &trace[..degrees], &trace[degrees..]]
                .map(|numbers| numbers.iter().map(|own| own.widen()).collect());
        Explanation { legend: self.legend.clone(), inputs, outputs, degrees, strengths }
    }
}

struct Batch<'a, S: Loadable> {
    inputs: &'a [S],
    outputs: &'a mut [S::Output],
    safeguards: &'a Safeguards,
}

/// Sets a lane of the first columns.
#[inline(always)]
fn spread<F: Copy>(numbers: &[F], lane: usize, columns: &mut [[F; BLOCK]]) {
    for (column, &number) in columns[..numbers.len()].iter_mut().zip(numbers) {
        column[lane] = number;
    }
}

impl<S: Loadable> Items<S::__Float> for Batch<'_, S> {
    fn read(&self, block: Range<usize>, with_previous: bool, columns: &mut [[S::__Float; BLOCK]]) {
        for (lane, input) in (0..BLOCK).zip(&self.inputs[block.clone()]) {
            let mut numbers = S::__inputs(input);
            self.safeguards.clamp(numbers.as_mut());
            spread(numbers.as_mut(), lane, columns);
        }
        if with_previous {
            let columns = &mut columns[S::DESCRIPTION.inputs.len()..];
            for (lane, output) in (0..BLOCK).zip(&self.outputs[block]) {
                spread(S::__numbers(output).as_mut(), lane, columns);
            }
        }
    }

    fn write(&mut self, block: Range<usize>, columns: &[[S::__Float; BLOCK]]) {
        let columns = &columns[..S::DESCRIPTION.outputs.len()];
        for (lane, output) in (0..BLOCK).zip(&mut self.outputs[block.clone()]) {
            let mut numbers = S::__numbers(output);
            for (number, column) in numbers.as_mut().iter_mut().zip(columns) {
                *number = column[lane];
            }
            if self.safeguards.has_fail_safes() {
                let mut inputs = S::__inputs(&self.inputs[block.start + lane]);
                self.safeguards.fail_safe(inputs.as_mut(), numbers.as_mut());
            }
            *output = S::__output(numbers, output);
        }
    }
}
