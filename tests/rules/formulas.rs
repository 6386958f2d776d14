//! `output y = formula;`
#![deny(deprecated)]

use fuzzy_rules::{FuzzySystem, fuzzy_rules};

fuzzy_rules! {
    #[options(aggregation = sum)]
    system Curves {
        const FULL = 100;
        input x in 0..=FULL;
        input alert: degree;
        output cubic in 0..=1 = (x / FULL).powi(3);
        output percent: u8 = 100 * (x / FULL).sqrt() on_nan 7;
        output inverse = 1 / (x - 50) default none;
        output urge: degree = x / 50;
        output act: degree;
        #[options(activation = threshold(>= 0.9))]
        rules { if urge and alert then act; }

        expect { x: 50, alert: 1 } => { cubic: 0.125, percent: 71, urge: 1, act: 1 };
        ensure cubic rises with x;
        ensure cubic <= 0.13 when x <= 50;
        ensure urge >= 0.5 when x >= 25;
    }
}

#[test]
fn a_formula_is_its_own_value() {
    for x in [0.0, 12.5, 49.0, 80.0, 100.0] {
        let (result, share) = (Curves { x, alert: 1.0 }.eval(), f64::from(x) / 100.0);
        assert!((f64::from(result.cubic) - share.powi(3)).abs() < 1e-6);
        assert!((f64::from(result.inverse.unwrap()) * (f64::from(x) - 50.0) - 1.0).abs() < 1e-6);
        assert!((f64::from(result.urge) - (2.0 * share).min(1.0)).abs() < 1e-6);
        assert_eq!(f64::from(result.percent), (100.0 * share.sqrt()).round());
        assert_eq!(result.act, if result.urge >= 0.9 { result.urge } else { 0.0 });
    }
}

#[test]
fn clamping_defaults_and_nan_work_as_for_any_output() {
    assert_eq!(Curves { x: 900.0, alert: 0.0 }.eval().cubic, 1.0);
    assert_eq!(Curves { x: 50.0, alert: 0.0 }.eval().inverse, None);
    let result = Curves { x: f32::NAN, alert: 0.0 }.eval();
    assert!(result.cubic.is_nan() && result.percent == 7);
}

#[test]
fn a_trace_shows_the_formula_and_no_term() {
    let text = Curves { x: 50.0, alert: 0.0 }.explain().to_string();
    assert!(
        text.contains("  cubic = pow(x / 100, 3)\n") && text.contains("\n  cubic = 0.125\n"),
        "{text}"
    );
    assert!(Curves::DESCRIPTION.outputs[0].terms.is_empty());
}
