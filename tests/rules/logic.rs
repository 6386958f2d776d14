//! Connectives, hedges, chains, and outputs that are not numbers.

use fuzzy_rules::fuzzy_rules;

use crate::assert_near;

#[test]
fn connectives() {
    fuzzy_rules! {
        system Weather {
            input raining: degree;
            input cold: degree;
            input windy: degree;
            output both: degree;
            output either: degree;
            output one: degree;
            output not_both: degree;
            output neither: degree;
            output tight: degree;
            output weighted: degree;
            rules {
                if raining and cold then both;
                if raining or cold then either;
                if raining xor windy then one;
                if raining nand cold then not_both;
                if raining nor windy then neither;
                if windy or raining and not windy and cold then tight;
                if raining then weighted with 0.5;
            }
        }
    }
    let found: [f32; 7] = Weather { raining: 0.6, cold: 0.4, windy: 0.1 }.eval().into();
    assert_eq!(found[0], 0.4);
    found
        .into_iter()
        .zip([0.4, 0.6, 0.6, 0.6, 0.4, 0.4, 0.3])
        .for_each(|(found, expected)| assert_near(found, expected, 1e-6));
}

#[test]
fn not_and_hedges_in_any_position() {
    fuzzy_rules! {
        system Hedged {
            input x in 0..=10 { far: rising(0, 10) }
            input calm: degree;
            output before: degree;
            output after: degree;
            output twice: degree;
            output outer: degree;
            output inner: degree;
            output group: degree;
            output last: degree;
            rules {
                if not x is far then before;
                if x is not far then after;
                if not x is not far then twice;
                if x is not very far then outer;
                if x is very not far then inner;
                if not (x is somewhat far or calm) then group;
                if x is far and not calm then last;
            }
        }
    }
    let found: [f32; 7] = Hedged { x: 6.4, calm: 0.7 }.eval().into();
    let expected = [0.36, 0.36, 0.64, 1.0 - 0.64 * 0.64, 0.36 * 0.36, 0.2, 0.3];
    found
        .into_iter()
        .zip(expected)
        .for_each(|(found, expected)| assert_near(found, expected, 1e-6));
}

#[test]
fn two_rules_with_one_conclusion_in_either_order() {
    fuzzy_rules! {
        system Twice {
            input a: degree;
            input b: degree;
            output first in 0..=1 by centroid default 0 { high: rising(0, 1) }
            output second in 0..=1 by centroid default 0 { high: rising(0, 1) }
            #[options(aggregation = sum)]
            output summed: degree;
            rules {
                if a then first is high, summed;
                if b then first is high, second is high, summed;
                if a then second is high;
            }
        }
    }
    // The ramp clipped at w has area w - w²/2 and moment w/2 - w³/6.
    let centroid = |w: f64| (w / 2.0 - w.powi(3) / 6.0) / (w - w * w / 2.0);
    for (a, b) in [(0.25, 0.5), (0.5, 0.25)] {
        let output = Twice { a, b }.eval();
        assert_near(output.first, centroid(0.5), 1e-6);
        assert_eq!((output.second, output.summed), (output.first, 0.75));
    }
    assert_eq!(Twice { a: 0.75, b: 0.75 }.eval().summed, 1.0);
}

#[test]
fn a_negated_conclusion_is_the_complement() {
    fuzzy_rules! {
        system Avoid {
            input a: degree;
            output y in 0..=10 by centroid default 0 { low: rectangle(0, 4) }
            rules { if a then y is not low; }
        }
    }
    assert_near(Avoid { a: 0.3 }.eval().y, 7.0, 1e-5);
}

#[test]
fn a_car_brakes_for_a_near_corner_at_speed() {
    fuzzy_rules! {
        system Car {
            input corner in 0..=200 { near: falling(20, 80) }
            input speed in 0..=250 { high: rising(60, 120) }
            output brake: bool above 0.5;
            rules { if corner is near and speed is high then brake; }
        }
    }
    let brakes = |corner, speed| Car { corner, speed }.eval().brake;
    assert_eq!(
        [brakes(30.0, 110.0), brakes(30.0, 70.0), brakes(150.0, 110.0)],
        [true, false, false]
    );
    assert!(!brakes(f32::NAN, 110.0));
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tier {
    Bronze,
    Silver,
    Gold,
    Platinum,
    Diamond,
}

#[test]
fn bands() {
    fuzzy_rules! {
        system Rank {
            input skill: degree;
            output tier: Tier from skill { Bronze, Silver, Gold, Platinum, Diamond }
            output medal: Tier from skill { Bronze, Silver: 0.3, Gold: 0.9 }
        }
    }
    use Tier::*;
    let tiers = [-1.0, 0.0, 0.2, 0.599, 0.6, 0.68, 1.0, 7.0, f32::NAN]
        .map(|skill| Rank { skill }.eval().tier);
    assert_eq!(tiers, [Bronze, Bronze, Silver, Gold, Platinum, Platinum, Diamond, Diamond, Bronze]);
    assert_eq!([0.29, 0.3, 0.9].map(|skill| Rank { skill }.eval().medal), [Bronze, Silver, Gold]);
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stance {
    Standing,
    Crouched,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Weapon {
    Melee,
    Gun,
    Grenade,
}

#[test]
fn enums_bools_and_chains() {
    fuzzy_rules! {
        system Arms {
            input distance in 0..=100 evenly { near, middling, far }
            input stance: Stance { Standing, Crouched }
            input armed: bool;
            output noisy: degree;
            output weapon: Weapon { Melee, Gun, Grenade }
            rules {
                if weapon is Gun or weapon is Grenade then noisy;
                if distance is near or not armed then weapon is Melee;
                if distance is not near and armed and stance is Standing then weapon is Gun;
                if (distance is middling or distance is far) and armed and stance is Crouched then weapon is Grenade;
            }
        }
    }
    let eval = |distance, stance, armed| Arms { distance, stance, armed }.eval();
    assert_eq!(eval(90.0, Stance::Standing, true), ArmsOutput { noisy: 1.0, weapon: Weapon::Gun });
    assert_eq!(
        eval(50.0, Stance::Crouched, true),
        ArmsOutput { noisy: 1.0, weapon: Weapon::Grenade }
    );
    assert_eq!(
        eval(90.0, Stance::Standing, false),
        ArmsOutput { noisy: 0.0, weapon: Weapon::Melee }
    );
    assert_eq!(eval(f32::NAN, Stance::Standing, true).weapon, Weapon::Melee);
}
