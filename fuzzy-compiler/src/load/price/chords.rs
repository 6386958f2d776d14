//! How many knots the outline of a term can have.
//!
//! That is known of a straight shape and of the plain curves. A formula can wiggle without end,
//! though, and a difference of two curves can be all rounding noise, which is traced as faithfully
//! as any feature. Those are counted by a dry run that can stop.

use crate::lists::Collect;
use crate::model::{Curve, Hedge, Precision, Range, Shape};
use crate::outline::{Accuracy, Keeps};

/// What a Gaussian takes to be within `USUAL_TOLERANCE`, down to a degree of 1e-38.
const USUAL_KNOTS: f64 = 1300.0;
const USUAL_TOLERANCE: f64 = 1e-4;
/// Where a sum may peak anywhere, no chord is longer than this share of the range.
const SHORT: f64 = 1.0 / 2048.0;

#[derive(Clone, Copy, Default)]
pub struct Knots {
    /// Those that any accuracy needs.
    fixed: f64,
    /// Those of a plain curve at the usual tolerance.
    usual: f64,
}

impl Knots {
    /// The error of a chord falls with the square of its length.
    pub fn at(self, tolerance: f64) -> f64 {
        self.fixed + self.usual * (USUAL_TOLERANCE / tolerance).sqrt()
    }
}

pub fn is_straight(shape: &Shape, hedges: &[Hedge]) -> bool {
    matches!(shape.curve, Curve::Polyline(_)) && hedges.iter().all(|&hedge| hedge == Hedge::Not)
}

/// The knots at `accuracy` and any coarser one, and the evaluations that it took to count them. It
/// stops once those pass `most_evaluations`.
pub fn knots(
    shape: &Shape,
    hedges: &[Hedge],
    range: Range,
    accuracy: Accuracy,
    most_evaluations: f64,
) -> (Knots, f64) {
    let fixed = |fixed| Knots { fixed, usual: 0.0 };
    let is_wild =
        matches!(shape.curve, Curve::Formula { .. } | Curve::Distance(_) | Curve::Excess(_));
    match &shape.curve {
        Curve::Polyline(vertices) if is_straight(shape, hedges) => {
            let jumps = vertices.iter().filter(|vertex| vertex.left != vertex.right);
            (fixed((2 + vertices.len() + jumps.count()) as f64), 0.0)
        }
        _ if is_wild || !hedges.is_empty() => {
            let degree = shape.hedged(Precision::Double, hedges);
            let mut run = DryRun::new(&degree, shape, range, accuracy, most_evaluations);
            (fixed(run.count()), run.evaluations)
        }
        _ => {
            let tails = match accuracy.lowest_clip {
                1.0 => 0.4,
                clip if clip < Precision::Single.smallest_normal() => 2.8,
                _ => 1.0,
            };
            let short = if matches!(accuracy.keeps, Keeps::Slopes) { 1.5 / SHORT } else { 0.0 };
            (Knots { fixed: 40.0 + short, usual: tails * USUAL_KNOTS }, 0.0)
        }
    }
}

/// Halves stretches wherever `outline::tracer` would, and keeps nothing.
struct DryRun<'a> {
    degree: &'a dyn Fn(f64) -> f64,
    accuracy: Accuracy,
    range: Range,
    landmarks: Vec<[f64; 2]>,
    peak: [f64; 2],
    breadth: f64,
    evaluations: f64,
    most_evaluations: f64,
}

impl<'a> DryRun<'a> {
    fn new(
        degree: &'a dyn Fn(f64) -> f64,
        shape: &Shape,
        range: Range,
        accuracy: Accuracy,
        most_evaluations: f64,
    ) -> Self {
        let mut xs = shape.curve.landmarks();
        xs.retain(|&x| range.low < x && x < range.high);
        xs.extend([range.low, range.high]);
        xs.sort_by(f64::total_cmp);
        xs.dedup();
        let landmarks = xs.iter().map(|&x| [x, degree(x)]).collect_vec();
        let higher = |best: [f64; 2], &own: &[f64; 2]| if own[1] > best[1] { own } else { best };
        let peak = landmarks.iter().fold(landmarks[0], higher);
        let strip = |ends: &[f64]| (ends[1] - ends[0]) * degree(f64::midpoint(ends[0], ends[1]));
        let breadth = (xs.windows(2).map(strip).sum::<f64>() / peak[1]).max(range.width() * 1e-9);
        let evaluations = 2.0 * xs.len() as f64;
        Self { degree, accuracy, range, landmarks, peak, breadth, evaluations, most_evaluations }
    }

    fn count(&mut self) -> f64 {
        // The search for a peak between two landmarks takes as long as this many knots.
        const SUMMIT: f64 = 8.0;
        let landmarks = std::mem::take(&mut self.landmarks);
        let stretch = |ends: &[[f64; 2]]| {
            let middle = self.between(ends[0], ends[1]);
            SUMMIT + self.chords(ends[0], middle, ends[1])
        };
        landmarks.windows(2).map(stretch).sum()
    }

    fn between(&mut self, from: [f64; 2], to: [f64; 2]) -> [f64; 2] {
        self.evaluations += 1.0;
        let x = f64::midpoint(from[0], to[0]);
        [x, (self.degree)(x)]
    }

    fn chords(&mut self, from: [f64; 2], middle: [f64; 2], to: [f64; 2]) -> f64 {
        let can_split =
            to[0] - from[0] > self.breadth * 1e-7 && from[0] < middle[0] && middle[0] < to[0];
        if !can_split || self.evaluations > self.most_evaluations {
            return 1.0;
        }
        let probes = [self.between(from, middle), middle, self.between(middle, to)];
        if self.fits(from, probes, to) {
            return 1.0;
        }
        self.chords(from, probes[0], middle) + self.chords(middle, probes[2], to)
    }

    fn fits(&self, from: [f64; 2], probes: [[f64; 2]; 3], to: [f64; 2]) -> bool {
        let Accuracy { tolerance, lowest_clip, keeps } = self.accuracy;
        let (length, rise, [x, height]) = (to[0] - from[0], to[1] - from[1], probes[1]);
        let miss = |&[x, y]: &[f64; 2]| (y - (from[1] + rise * ((x - from[0]) / length))).abs();
        let error = probes.iter().map(miss).fold(0.0, f64::max);
        let negligible =
            tolerance * lowest_clip.min(self.peak[1]) * self.breadth / self.range.width();
        let reach = self.breadth.max((x - self.peak[0]).abs());
        let sideways = error * length <= tolerance * reach * rise.abs();
        match keeps {
            Keeps::Area => sideways || error <= negligible.max(tolerance * height),
            Keeps::Crossings => sideways || error <= negligible.max(1e-8 * height),
            Keeps::Slopes => {
                (sideways && length <= SHORT * self.range.width())
                    || error <= (tolerance * negligible).max(1e-8 * height)
            }
        }
    }
}
