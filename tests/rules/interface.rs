//! The generated calls and conversions.

use fuzzy_rules::{FuzzySystem, InputProblem};

use crate::systems::{Rocket, RocketOutput};

#[test]
fn check_names_the_input_and_the_problem() {
    let check = |distance, ammo| Rocket { distance, ammo }.check();
    assert_eq!(check(0.0, 100.0), Ok(()));
    for (error, input, problem, message) in [
        (check(1.0, f32::NAN), "ammo", InputProblem::Nan, "input `ammo` is NaN"),
        (
            check(-1.0, 500.0),
            "distance",
            InputProblem::BelowRange,
            "input `distance` is outside its range: below 0..=1000",
        ),
        (
            check(1.0, f32::INFINITY),
            "ammo",
            InputProblem::AboveRange,
            "input `ammo` is outside its range: above 0..=100",
        ),
    ] {
        let error = error.unwrap_err();
        assert_eq!(
            (error.input, error.problem, error.to_string().as_str()),
            (input, problem, message)
        );
    }
}

#[test]
fn batches_of_every_length_equal_single_calls() {
    fn compare<S: FuzzySystem<Output: PartialEq + std::fmt::Debug>>(inputs: &[S]) {
        let mut outputs = vec![S::Output::default(); inputs.len()];
        S::eval_batch(inputs, &mut outputs);
        assert_eq!(outputs, inputs.iter().map(S::eval).collect::<Vec<_>>());
    }
    let mut random = fastrand::Rng::with_seed(1);
    let inputs: Vec<Rocket> =
        (0..70).map(|_| [random.f32() * 400.0, random.f32() * 40.0].into()).collect();
    (0..=inputs.len()).for_each(|length| compare(&inputs[..length]));
}

#[test]
#[should_panic = "eval_batch needs as many outputs as inputs"]
fn a_batch_with_unequal_lengths_panics() {
    Rocket::eval_batch(&[[0.0, 0.0].into(); 2], &mut [RocketOutput::default(); 3]);
}

#[test]
fn arrays_convert_in_declaration_order() {
    assert_eq!(Rocket::from([200.0, 8.0]), Rocket { distance: 200.0, ammo: 8.0 });
    assert_eq!(<[f32; 1]>::from(RocketOutput { desire: 3.0 }), [3.0]);
    assert_eq!(RocketOutput::default(), RocketOutput { desire: 0.0 });
}
