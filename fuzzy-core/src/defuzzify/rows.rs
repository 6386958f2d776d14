//! Terms as a table of coefficients, where there are too many to write out.

use core::hint::black_box;

use super::dense::{GROUP, Group, total};
use crate::math::Float;

/// Returns Σ strength × lift and Σ strength × lift × value over the terms that fired, then their
/// lowest and their highest value. `lift` scales faint strengths so that their products do not
/// underflow. Each group of 16 terms has a row of coefficients for each part of their sum, and each
/// part has `degree` factors.
#[inline(always)]
pub fn weigh_rows<F: Float>(
    rows: &[Group<F>],
    strengths: &[F],
    factors: &[F],
    degree: usize,
    lift: F,
) -> [F; 4] {
    let (zero, infinity) = (F::ZERO, F::of(f64::INFINITY));
    let (mut weights, mut totals) = ([zero; GROUP], [zero; GROUP]);
    let (mut lowest, mut highest) = ([infinity; GROUP], [zero - infinity; GROUP]);
    let groups = strengths.as_chunks::<GROUP>().0;
    for (strengths, rows) in groups.iter().zip(rows.chunks((factors.len() / degree).max(1))) {
        if !strengths.iter().fold(false, |fired, &strength| fired | (strength > zero)) {
            continue;
        }
        let mut values = [zero; GROUP];
        for (coefficients, factors) in rows.iter().zip(factors.chunks(degree)) {
            let mut parts = *coefficients;
            for &factor in factors {
                for part in &mut parts {
                    *part = *part * factor;
                }
            }
            for term in 0..GROUP {
                // A factor that a term lacks may be infinite.
                values[term] =
                    values[term] + zero.if_less(coefficients[term].abs(), parts[term], zero);
            }
        }
        for term in 0..GROUP {
            let (strength, value) = (strengths[term], values[term]);
            let fired = zero.if_less(strength, value, F::NAN);
            weights[term] = weights[term] + strength * lift;
            totals[term] = totals[term] + zero.if_less(strength, strength * lift * value, zero);
            (lowest[term], highest[term]) =
                (fired.least(lowest[term]), fired.greatest(highest[term]));
        }
    }
    // This hides the order of the reductions from the vectoriser, for the reason given in `total`.
    let [lowest, highest] = black_box([lowest, highest]);
    let lowest = lowest.into_iter().fold(infinity, F::least);
    [total(weights), total(totals), lowest, highest.into_iter().fold(zero - infinity, F::greatest)]
}
