//! Traces, and the description that lets generic code show them.

use fuzzy_rules::{FuzzySystem, FuzzyTrace, VariableKind, VariableValue, fuzzy_rules};

use crate::assert_near;
use crate::systems::Rocket;

#[test]
fn a_trace_holds_degrees_and_strengths() {
    let rocket = Rocket { distance: 200.0, ammo: 8.0 };
    let trace = rocket.explain();
    assert_near(trace.degrees.distance.far, 1.0 / 3.0, 1e-6);
    assert_near(trace.degrees.desire.great, 2.0 / 3.0, 1e-6);
    assert_near(trace.rules[1], 0.2, 1e-6);
    assert_eq!((trace.input, trace.output), (rocket, rocket.eval()));
}

#[test]
fn a_trace_lists_the_strongest_rule_first() {
    let expected = "\
Rocket
  distance = 200 (medium 0.667, far 0.333)
  ammo = 8 (low 0.2, okay 0.8)
    0.667  if distance is medium and (ammo is okay or ammo is loads) then desire is great
    0.333  if distance is far and (ammo is low or ammo is okay) then desire is poor
    0.200  if distance is medium and ammo is low then desire is fair
  desire = 58.845 (poor 0.333, fair 0.2, great 0.667)";
    assert_eq!(Rocket { distance: 200.0, ammo: 8.0 }.explain().to_string(), expected);
}

#[derive(Clone, Copy)]
enum Stance {
    Standing,
    Crouched,
}

fuzzy_rules! {
    system Guard {
        input noise in 0..=10 { loud: rising(5, 10) }
        input stance: Stance { Standing, Crouched }
        output alarm: bool above 0.5;
        output volume by blend default none { full: 11 }
        rules { if noise is loud and stance is Standing then alarm, volume is full with 0.5; }
    }
}

#[test]
fn a_trace_says_what_went_wrong() {
    let expected = "\
Guard
  noise = 12, outside 0..=10 (loud 1)
  stance = Crouched
    no rule fired
  alarm = false
  volume = none";
    assert_eq!(Guard { noise: 12.0, stance: Stance::Crouched }.explain().to_string(), expected);
    let nan = Guard { noise: f32::NAN, stance: Stance::Standing }.explain();
    assert!(nan.to_string().contains("noise = NaN\n"), "{nan}");
    let near = Guard { noise: 10.0001, stance: Stance::Standing }.explain();
    assert!(near.to_string().contains("noise = 10, just outside 0..=10"), "{near}");
}

#[test]
fn a_nan_is_in_no_term_also_where_the_rules_are_a_table() {
    macro_rules! system {
        ($($term:ident)*) => { system!(@ [$($term)*] $($term)*); };
        (@ $all:tt $($row:ident)*) => { system!(@@ [$($row)*] $($row $all)*); };
        (@@ [$($term:ident)*] $($row:ident [$($column:ident)*])*) => {
            fuzzy_rules! {
                system Many {
                    input x in 0..=1 { low: falling(-1, 0.5) }
                    input p in 0..=1 evenly { $($term),* }
                    input q in 0..=1 evenly { $($term),* }
                    input r in 0..=1 { low: rectangle(-1, 0.3), high: rectangle(0.7, 2) }
                    output y: degree;
                    rules {
                        if r is not low and r is not high then y;
                        $($(if p is $row and q is $column and x is low then y;)*)*
                    }
                }
            }
        };
    }
    system!(a b c d e f g h i j k l m n o);
    assert_eq!(Many { x: 1.0, p: 0.0, q: 0.0, r: f32::NAN }.explain().rules[0], 1.0);
}

#[test]
fn a_trace_can_follow_a_previous_output() {
    fuzzy_rules! {
        system Heater {
            input cold: degree;
            output power by blend default previous(5) { full: 100 }
            rules { if cold then power is full; }
        }
    }
    let (warm, before) = (Heater { cold: 0.0 }, HeaterOutput { power: 70.0 });
    assert_eq!(warm.explain().output.power, 5.0);
    assert_eq!(warm.explain_after(before).output, before);
    assert_eq!(FuzzySystem::explain_after(&warm, before).output, before);
}

#[test]
fn values_line_up_in_columns() {
    use VariableValue::{Bool, Number, Variant};
    assert_eq!(format!("{:6}|{:<6}|", Number(1.5), Number(1.5)), "   1.5|1.5   |");
    assert_eq!(format!("{:6.2}|{:6.2}", Number(1.5), Bool(false)), "  1.50| false");
    assert_eq!(format!("{:*^7}|{:2}", Variant("Größe"), Number(2e-5)), "*Größe*|2.00e-5");
}

#[test]
fn an_overlay_can_read_any_system() {
    let trace: &dyn FuzzyTrace = &Guard { noise: 10.0, stance: Stance::Standing }.explain();
    let system = trace.system();
    assert_eq!(system, Guard::DESCRIPTION);
    assert_eq!(
        (system.name, system.inputs[0].name, system.inputs[0].range.clone()),
        ("Guard", "noise", Some(0.0..=10.0))
    );
    assert_eq!(
        (system.inputs[0].terms[0].name, system.inputs[0].terms[0].definition),
        ("loud", "rising(5, 10)")
    );
    assert_eq!(
        [system.inputs[1].kind, system.outputs[0].kind],
        [VariableKind::Enum, VariableKind::Bool]
    );
    assert_eq!(
        system.rules,
        ["if noise is loud and stance is Standing then alarm, volume is full with 0.5"]
    );

    assert_eq!(
        [0, 1, 2].map(|input| trace.input_value(input)),
        [Some(VariableValue::Number(10.0)), Some(VariableValue::Variant("Standing")), None]
    );
    assert_eq!(
        [0, 1].map(|output| trace.output_value(output)),
        [Some(VariableValue::Bool(false)), Some(VariableValue::Number(11.0))]
    );
    assert_eq!(
        [trace.input_degree(1, 0), trace.input_degree(1, 2), trace.input_degree(2, 0)],
        [Some(1.0), None, None]
    );
    assert_eq!(
        [trace.output_degree(0, 0), trace.strength(0), trace.strength(1)],
        [Some(0.5), Some(0.5), None]
    );
}
