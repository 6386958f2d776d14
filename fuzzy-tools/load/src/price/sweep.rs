//! The steps of the sweep over an aggregate, which the checks run.

use fuzzy_model::lists::Order;
use fuzzy_model::{Point, SNorm, TNorm};

/// Whether an implication bends the straight pieces of an outline.
pub fn is_curved(implication: TNorm) -> bool {
    match implication {
        TNorm::Einstein | TNorm::Hamacher => true,
        TNorm::Min
        | TNorm::Product
        | TNorm::BoundedDifference
        | TNorm::Drastic
        | TNorm::Nilpotent => false,
    }
}

/// The sum of the `count` greatest amounts, which is what that many layers can come to.
pub fn sum_of_greatest(mut amounts: Vec<f64>, count: f64) -> f64 {
    amounts.order_by(f64::total_cmp);
    let mut sum = 0.0;
    for amount in &amounts[amounts.len().saturating_sub(count as usize)..] {
        sum += amount;
    }
    sum
}

pub struct SweepSize {
    pub point: Point,
    pub aggregation: SNorm,
    pub has_curved_implication: bool,
    /// The most layers that fire together.
    pub layers: f64,
    /// The parts of the range between their knots.
    pub stretches: f64,
    /// How closely a curved aggregate is followed.
    pub tolerance: f64,
}

impl SweepSize {
    pub fn steps(&self) -> f64 {
        let Self { point, aggregation, has_curved_implication, layers, .. } = *self;
        // The sweep follows a curved aggregate by halving.
        let is_followed = match aggregation {
            SNorm::ProbabilisticSum | SNorm::Einstein | SNorm::Hamacher | SNorm::Drastic => true,
            SNorm::Max
            | SNorm::Sum
            | SNorm::BoundedSum
            | SNorm::NormalizedSum
            | SNorm::Nilpotent => has_curved_implication,
        };
        // Each layer is clipped on both of its flanks.
        let stretches = self.stretches + 2.0 * layers;
        let mut steps = stretches * (35.0 + 11.0 * layers);
        if is_followed {
            let is_search = matches!(point, Point::Maximum(_))
                && (has_curved_implication || aggregation == SNorm::Drastic);
            let halvings = if is_search { 32_768.0 } else { 4.0 / self.tolerance.sqrt() };
            let divides = matches!(aggregation, SNorm::Einstein | SNorm::Hamacher);
            let layer = 2.5 + 4.0 * (f64::from(divides) + f64::from(has_curved_implication));
            steps += (7.0 * stretches + halvings) * (5.0 + layer * layers);
        } else if aggregation == SNorm::Nilpotent {
            steps += stretches * layers * layers;
        }
        // A bisector first finds the whole area, and then its half.
        if point == Point::Bisector { 2.0 * steps } else { steps }
    }
}
