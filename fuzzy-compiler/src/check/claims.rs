//! Settles claims under a meter.
//!
//! `ensure::decide` must be paid beforehand for all the steps that it is granted, and most claims
//! need few. So each is tried with a small grant first, which then grows (iterative deepening).

use super::ensure::{self, STEPS, Verdict};
use super::integer::Integers;
use super::meter::{Meter, Prices};
use crate::diagnostic::{Diagnostics, PlaceId};
use crate::lists::Collect;
use crate::model::{Claim, Property, System};

/// Each is a quarter of the next, so that the failed attempts add a third at most.
const GRANTS: [usize; 5] = [STEPS / 256, STEPS / 64, STEPS / 16, STEPS / 4, STEPS];

fn price(steps: usize) -> impl Fn(&Prices) -> f64 {
    move |prices| prices.claim + prices.overrun + prices.claim_step * steps as f64
}

/// `ensure::decide`, with at most so many steps. `None` if it is undecided, or the meter is spent.
pub fn decide(system: &System, claim: &Claim, most: usize, meter: &Meter) -> Option<Verdict> {
    for steps in GRANTS.into_iter().filter(|&steps| steps <= most) {
        if !meter.pay(price(steps)) {
            break;
        }
        match ensure::decide(system, claim, steps) {
            Verdict::Undecided { .. } => {}
            Verdict::Proved => {
                // A proof ends within its steps.
                meter.refund(|prices| prices.overrun);
                return Some(Verdict::Proved);
            }
            verdict => return Some(verdict),
        }
    }
    None
}

/// `ensure::check`, which under a meter passes over the claims of a system that has errors.
pub fn check(
    system: &System,
    integers: Option<Integers>,
    meter: &Meter,
    found: &mut Diagnostics<PlaceId>,
) -> Vec<bool> {
    if !meter.has_limit() {
        return ensure::check(system, integers, found);
    }
    if found.has_errors() {
        return Vec::new();
    }
    let (mut with_one_claim, mut is_refuted) = (None, false);
    let settle = |claim: &Claim| {
        // Running out would hide the error that has been found.
        if meter.is_spent() || (is_refuted && !meter.can_afford(|all| 5.0 * price(STEPS / 3)(all)))
        {
            return false;
        }
        // Bounds alone do not prove that integer code keeps a direction.
        let bounds_suffice = integers.is_none() || matches!(claim.property, Property::Passes(_));
        if bounds_suffice && decide(system, claim, STEPS / 4, meter) == Some(Verdict::Proved) {
            return true;
        }
        if !meter.pay(price(STEPS)) {
            return false;
        }
        let alone = with_one_claim.get_or_insert_with(|| system.clone());
        alone.claims = vec![claim.clone()];
        let is_proved = ensure::check(alone, integers, found) == [true];
        is_refuted = found.has_errors();
        is_proved
    };
    system.claims.iter().map(settle).collect_vec()
}
