//! Defuzzifiers over evenly spaced samples, as other tools compute them.

use super::AREA_SCALE;
use super::maxima::{Maxima, Maximum};
use crate::math::Float;
use crate::math::norm::{SNorm, TNorm};

/// An output term as a rule concludes it.
#[derive(Clone, Copy)]
pub struct SampledLayer<'a, F> {
    /// How many samples are 0 before `degrees` start. Those after them are 0 too.
    pub skipped: usize,
    /// The degree at each sample.
    pub degrees: &'a [F],
    /// How the rule's strength shapes it.
    pub implication: TNorm,
}

/// All that is fixed about a sampled aggregate. Each point of it is NaN if every sample is 0.
#[derive(Clone, Copy)]
pub struct Samples<'a, F> {
    /// One layer for each strength.
    pub layers: &'a [SampledLayer<'a, F>],
    /// How the layers combine.
    pub aggregation: SNorm,
    /// Where the first sample is.
    pub first: F,
    /// The distance between samples.
    pub step: F,
    /// The number of samples.
    pub count: usize,
}

impl<F: Float> Samples<'_, F> {
    /// Each sample's number and scaled degree.
    fn degrees(&self, strengths: &[F]) -> impl Iterator<Item = (F, F)> {
        (0..self.count).map(move |sample| {
            let mut sum = F::ZERO;
            for (layer, &strength) in self.layers.iter().zip(strengths) {
                if let Some(&degree) = layer.degrees.get(sample.wrapping_sub(layer.skipped)) {
                    sum = self.aggregation.apply(sum, layer.implication.apply(strength, degree));
                }
            }
            (F::from_index(sample), sum * F::of(AREA_SCALE))
        })
    }

    fn position(&self, sample: F) -> F {
        self.first + sample * self.step
    }

    fn half(&self, strengths: &[F]) -> Option<F> {
        let total = self.degrees(strengths).fold(F::ZERO, |sum, (_, degree)| sum + degree);
        (total > F::ZERO).then(|| F::of(0.5) * total)
    }

    /// Σ x·μ ÷ Σ μ.
    pub fn centroid(&self, strengths: &[F]) -> F {
        let middle = F::from_index(self.count / 2);
        let (mut area, mut moment) = (F::ZERO, F::ZERO);
        for (sample, degree) in self.degrees(strengths) {
            (area, moment) = (area + degree, moment + (sample - middle) * degree);
        }
        self.position(middle + moment / area)
    }

    /// The first sample at which the running sum reaches half the total, as in MATLAB.
    pub fn first_past_half(&self, strengths: &[F]) -> F {
        let Some(half) = self.half(strengths) else { return F::NAN };
        let mut sum = F::ZERO;
        let found = self.degrees(strengths).find(|&(_, degree)| {
            sum = sum + degree;
            sum >= half
        });
        found.map_or(F::NAN, |(sample, _)| self.position(sample))
    }

    /// The mean of the samples whose running sum is nearest half the total, as in pyfuzzylite.
    pub fn nearest_half(&self, strengths: &[F]) -> F {
        let Some(half) = self.half(strengths) else { return F::NAN };
        let (mut sum, mut nearest) = (F::ZERO, Maxima::new(F::ZERO));
        for (sample, degree) in self.degrees(strengths) {
            sum = sum + degree;
            nearest.add(sample, sample, half + half - (sum - half).abs());
        }
        self.position(nearest.get(Maximum::Mean))
    }

    /// The smallest, mean or largest of the samples with the highest degree.
    pub fn maximum(&self, which: Maximum, strengths: &[F]) -> F {
        let mut maxima = Maxima::new(F::ZERO);
        self.degrees(strengths).for_each(|(sample, degree)| maxima.add(sample, sample, degree));
        self.position(maxima.get(which))
    }
}
