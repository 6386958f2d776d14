//! When no rule fires, and when an input is NaN or infinite.

use fuzzy_rules::fuzzy_rules;

use crate::assert_near;
use crate::systems::Rocket;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Idle,
    Busy,
    Safe,
}

fuzzy_rules! {
    system Gappy {
        input x in 0..=10 { high: rising(5, 10) }
        input other: degree;
        output fixed in 0..=4 by centroid default -1 { t: triangle(0, 1, 2) }
        output optional in 0..=4 by centroid default none { t: triangle(0, 1, 2) }
        output kept by blend default previous(7) { t: 1 }
        output mode: Mode default Safe { Idle, Busy, Safe }
        output kept_mode: Mode default previous(Safe) { Idle, Busy, Safe }
        output maybe_mode: Mode default none { Idle, Busy, Safe }
        output chained: degree;
        output band: Mode from fixed { Idle, Busy, Safe }
        output unrelated: degree;
        rules {
            if x is high then fixed is t, optional is t, kept is t, mode is Busy, kept_mode is Busy, maybe_mode is Busy;
            if fixed is t then chained;
            if other then unrelated;
        }
    }
}

#[test]
fn each_kind_of_default() {
    let fired = Gappy { x: 10.0, other: 0.5 }.eval();
    assert_near(fired.optional.unwrap(), 1.0, 1e-6);
    assert_eq!(
        (fired.kept, fired.mode, fired.kept_mode, fired.maybe_mode),
        (1.0, Mode::Busy, Mode::Busy, Some(Mode::Busy))
    );

    let gap = Gappy { x: 5.0, other: 0.0 };
    let expected = GappyOutput {
        fixed: -1.0,
        optional: None,
        kept: 7.0,
        mode: Mode::Safe,
        kept_mode: Mode::Safe,
        maybe_mode: None,
        chained: 0.0,
        band: Mode::Idle,
        unrelated: 0.0,
    };
    assert_eq!(gap.eval(), expected);
    assert_eq!(GappyOutput::default(), expected);
    let remembered = GappyOutput { kept: 1.0, kept_mode: Mode::Busy, ..expected };
    assert_eq!(gap.eval_after(fired), remembered);

    let mut outputs = [fired; 21];
    Gappy::eval_batch(&[gap; 21], &mut outputs);
    assert_eq!(outputs, [remembered; 21]);
}

#[test]
fn nan_reaches_only_the_outputs_that_depend_on_it() {
    let output = Gappy { x: f32::NAN, other: 0.5 }.eval();
    assert_eq!(
        (output.fixed, output.optional, output.kept, output.mode),
        (-1.0, None, 7.0, Mode::Safe)
    );
    assert!(output.chained.is_nan());
    assert_eq!((output.band, output.unrelated), (Mode::Idle, 0.5));

    let output = Gappy { x: 10.0, other: f32::NAN }.eval();
    assert!(output.unrelated.is_nan());
    assert_eq!(output.chained, 1.0);
    assert!(Rocket { distance: 0.0, ammo: f32::NAN }.eval().desire.is_nan());
}

#[test]
fn infinities_clamp() {
    let eval = |distance, ammo| Rocket { distance, ammo }.eval();
    assert_eq!(eval(f32::INFINITY, f32::NEG_INFINITY), eval(1000.0, 0.0));
    assert_eq!(eval(f32::NEG_INFINITY, f32::INFINITY), eval(0.0, 100.0));
}

#[test]
fn clamping_can_be_turned_off() {
    fuzzy_rules! {
        system Open {
            input held in 0..=10 { t: rising(0, 20) }
            #[options(clamp = false)]
            input free in 0..=10 { t: rising(0, 20) }
            output y by weighted_sum { a: held, b: free }
            rules {
                if held is t then y is a;
                if free is t then y is b;
            }
        }
    }
    assert_near(Open { held: 15.0, free: 15.0 }.eval().y, 0.5 * 10.0 + 0.75 * 15.0, 1e-5);
}

#[test]
fn a_formula_that_is_not_finite_takes_the_default() {
    fuzzy_rules! {
        system Brake {
            input gap in 0..=100 evenly { near, far }
            output force in 0..=100 by blend default 100 { hard: 100 / gap, none_needed: 0 }
            output pick by highest default none { hard: -1 / gap, none_needed: 0 }
            output sum by weighted_sum default previous(7) { hard: 1 / gap, none_needed: 0 }
            rules {
                if gap is near then force is hard, pick is hard, sum is hard;
                if gap is far then force is none_needed, pick is none_needed, sum is none_needed;
            }
            expect { gap: 0 } => { force: 100, pick: none, sum: 7 };
        }
    }
    // The second is finite, but more than the field holds.
    for gap in [0.0, 1e-40] {
        let output = Brake { gap }.eval();
        assert_eq!((output.force, output.pick), (100.0, None));
    }
    assert_eq!(Brake { gap: 0.0 }.eval().sum, 7.0);
    assert_eq!(Brake { gap: 50.0 }.eval().force, 1.0);
}

#[test]
fn an_integer_stays_in_its_range_after_a_nan() {
    fuzzy_rules! {
        system Fan {
            input celsius in 0..=100 evenly { cool, hot }
            output duty: u8 in 20..=100 by blend { quiet: 20, full: 100 }
            output trim: i8 in -40..=-10.5 by centroid evenly { quiet, full }
            rules {
                if celsius is cool then duty is quiet, trim is quiet;
                if celsius is hot then duty is full, trim is full;
            }
        }
    }
    assert_eq!(Fan { celsius: f32::NAN }.eval(), FanOutput { duty: 20, trim: -11 });
}
