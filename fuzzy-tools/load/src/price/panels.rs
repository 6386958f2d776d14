//! The steps of one call of the runtime's `Panels`.

use super::sweep::{is_curved, sum_of_greatest};
use fuzzy_core::defuzzify::SUMMED_AT_ONCE;
use fuzzy_core::defuzzify::panels::SplinePiece;
use fuzzy_core::math::norm::ImpliedSide;
use fuzzy_model::SNorm;
use fuzzy_model::lists::Order;
use fuzzy_plan::routine::{PanelPoint, PanelTables};

/// `fired` is the most layers that can be above 0.
pub fn panels(own: &PanelTables, fired: f64) -> f64 {
    let (starts, pieces) = (&own.splines.starts, &own.splines.pieces);
    let (mut knots, mut layers, mut is_clipped, mut divides) =
        (vec![0.0; starts.len()], 0.0, false, false);
    // The flanks of the most jagged term, beyond the two of one hill.
    let mut teeth = 0.0_f64;
    for &(spline, implication, count) in &own.terms {
        // Where the rules are weak it takes the fine spline, which has more pieces.
        let fine = (spline + own.limits.to_fine) as usize;
        knots[fine] = f64::from(starts[fine + 1] - starts[fine]);
        teeth = teeth.max(flanks(&pieces[starts[fine] as usize..starts[fine + 1] as usize]) - 2.0);
        (layers, divides) = (layers + f64::from(count), divides | is_curved(implication));
        is_clipped |=
            !matches!(implication.implied_side(), ImpliedSide::Straight | ImpliedSide::Curved);
    }
    // Evenly spaced terms have many of their knots in the same places.
    let mut places = Vec::new();
    for piece in pieces {
        places.push(piece[0]);
    }
    places.order_by(f64::total_cmp);
    places.dedup();
    let (layers, terms) = (layers.min(fired), fired.min(own.terms.len() as f64));
    let knots = sum_of_greatest(knots, fired);

    // What one layer costs in a panel, and how many more panels it causes by splits.
    let (merging, splits) = match own.aggregation {
        SNorm::Sum => (1.5, 0.0),
        SNorm::Drastic => (3.0, 0.0),
        SNorm::ProbabilisticSum => (2.0, 1.0),
        SNorm::Max | SNorm::BoundedSum | SNorm::NormalizedSum => (2.5, 1.0),
        SNorm::Nilpotent => (3.0, 4.0),
        SNorm::Einstein | SNorm::Hamacher => (8.0, 1.0),
    };
    // A clipped layer bends on both of its flanks, and a curved one can be steep on both.
    let bends = if is_clipped || divides { 2.0 } else { 0.0 };
    let of_hill = bends + splits;
    let count = knots.min(places.len() as f64) + of_hill * layers * (1.0 + teeth / 2.0);
    let (of_knot, of_term) = if own.splines.bows.is_empty() { (4.0, 4.0) } else { (15.0, 7.0) };
    let of_layer = merging + if divides { 5.0 } else { 0.0 };
    let mut together = of_term * terms + of_layer * layers;
    if own.aggregation == SNorm::Sum && matches!(own.point, PanelPoint::Centroid) {
        together = together.min((of_term + of_layer) * 2.0 * SUMMED_AT_ONCE as f64);
    }
    let walk = 300.0 + of_knot * knots + count * (30.0 + together);
    match own.point {
        PanelPoint::Centroid => walk,
        // It walks a few panels again to find the half, and all of them twice to find a valley.
        PanelPoint::Bisector => 1.2 * walk,
        PanelPoint::CurvedBisector => 3.3 * walk,
        PanelPoint::Maximum(..) => walk + 16.0 * (terms + of_layer * layers),
    }
}

/// How often a spline starts to rise or to fall.
fn flanks(pieces: &[SplinePiece<f64>]) -> f64 {
    let (mut count, mut sense) = (0.0, 0.0);
    for &[_, _, rate, low, high] in pieces {
        if low < high && rate.signum() != sense {
            (count, sense) = (count + 1.0, rate.signum());
        }
    }
    count
}
