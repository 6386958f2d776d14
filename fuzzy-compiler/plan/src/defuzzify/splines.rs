//! Fits the splines of `PanelAggregate` to the terms of an output.
//!
//! The first knots are the places where a term turns, jumps or has a joint. Between two of them it
//! takes the polynomial through its degrees at the eight nodes, and tries that halfway between each two
//! nodes. If it misses, the piece is cut in two. So `gaussian(0, 1)` gets pieces about 1 long for an
//! error of 1e-7, where chords would be a thousandth as long.
//!
//! The cuts are those of a ruler that is halved again and again. For an area all terms share the
//! ruler of the range, so most of their knots coincide and make no panels of their own. For a maximum
//! each ruler starts at its term's top, so that equal terms get equal errors, and peaks that should tie
//! do. Its unit is the spacing of the terms, which still lets the knots of even terms coincide.

use fuzzy_core::defuzzify::panels::{
    Bow, LobattoRule, NODES, PLACES, Polynomial, SplinePiece, degrees_at_nodes,
};
use fuzzy_model::lists::{Collect, Order};
use fuzzy_model::outline::{Accuracy, Keeps, Outline};
use fuzzy_model::{Curve, Hedge, Point, Precision, Range};

use super::aggregate::{AggregateOutput, HedgedShape};
use crate::grouping::sort_distinct;

const STRAIGHT: Bow<f64> = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];

/// What a spline has to keep of its curve.
#[derive(Clone, Copy)]
pub enum SplineFit {
    /// The area, to 0.002% of what is left when the term is clipped at this height or above.
    Area { lowest_clip: f64 },
    /// The same for clips down to this height, at the price of many more pieces in its tails.
    Tails { lowest_clip: f64 },
    /// The place at which it reaches each degree down to this one, and the peaks of its sums.
    Places { lowest_clip: f64 },
}

/// A term from the low end of the range, up to where it stays 0.
pub struct FittedSpline {
    start: f64,
    pub pieces: Vec<SplinePiece<f64>>,
    /// The bow of each piece, unless every term of the output is straight.
    pub bows: Vec<Bow<f64>>,
}

/// The terms of an aggregate, each with an outline that is exact or else rough.
pub struct SplineSources<'a> {
    aggregate: &'a AggregateOutput<'a>,
    outlines: Vec<Outline>,
    /// The middle one of the distances between neighbouring terms.
    spacing: f64,
}

impl<'a> SplineSources<'a> {
    pub fn of(aggregate: &'a AggregateOutput) -> Self {
        let outlines =
            aggregate.traced(Accuracy { tolerance: 1e-2, lowest_clip: 1.0, keeps: Keeps::Area });
        let mut middles = outlines.iter().map_vec(Outline::middle);
        sort_distinct(&mut middles);
        let mut distances = middles.windows(2).map_vec(|pair| pair[1] - pair[0]);
        distances.order_by(f64::total_cmp);
        let spacing =
            distances.get(distances.len() / 2).copied().unwrap_or(aggregate.range.width());
        Self { aggregate, outlines, spacing }
    }

    pub fn knots(&self) -> usize {
        self.outlines.iter().sum_of(|outline| outline.knots.len())
    }

    pub fn fitted(&self, fit: SplineFit) -> Vec<FittedSpline> {
        (0..self.outlines.len()).map_vec(|term| self.spline(term, fit))
    }

    fn spline(&self, term: usize, fit: SplineFit) -> FittedSpline {
        let AggregateOutput { range, precision, point, .. } = *self.aggregate;
        let (HedgedShape { shape, hedges, .. }, outline) =
            (&self.aggregate.shapes[term], &self.outlines[term]);
        if Outline::exact(shape, hedges, range).is_some() {
            let knots = outline.clone().rounded(precision).knots;
            let bows = vec![STRAIGHT; if self.aggregate.exact.is_some() { 0 } else { knots.len() }];
            return FittedSpline::through(&knots, &bows, precision);
        }
        let (landmarks, middle) = (shape.curve.landmarks(), outline.middle());
        let has_own_ruler = matches!(point, Point::Maximum(_));
        let subtracts = hedges.contains(&Hedge::Not)
            || matches!(shape.curve, Curve::Distance(_) | Curve::Excess(_) | Curve::Formula { .. });
        let (peak, is_polyline) = (outline.peak(), matches!(shape.curve, Curve::Polyline(_)));
        let mut fitter = SplineFitter {
            degree: &shape.hedged(Precision::Double, hedges),
            fit,
            precision,
            ruler: if has_own_ruler { [middle, self.spacing] } else { [range.low, range.width()] },
            margin: if has_own_ruler { 1e-3 } else { 0.125 },
            range,
            peak: [middle, peak],
            breadth: (outline.area() / peak).max(1e-9 * range.width()),
            noise: if subtracts { 4.0 * f64::EPSILON } else { 0.0 },
            cuts_left: 2000 + if is_polyline { 16 * landmarks.len() } else { 0 },
            knots: vec![outline.knots[0]],
            bows: Vec::new(),
        };
        let are_joints = is_polyline || landmarks.len() <= 6;
        let mut joints = if are_joints { landmarks } else { Vec::new() };
        sort_distinct(&mut joints);
        let (knots, mut from, mut joint) = (&outline.knots, outline.knots[0], 0);
        for index in 1..knots.len() {
            let knot = knots[index];
            while joint < joints.len() && joints[joint] < knot[0] {
                joint += 1;
            }
            let is_joint = joints.get(joint) == Some(&knot[0]);
            if index + 1 == knots.len()
                || is_joint
                || is_corner(knots[index - 1], knot, knots[index + 1])
            {
                fitter.add(from, knot);
                from = knot;
            }
        }
        fitter.finished()
    }
}

impl FittedSpline {
    /// The spline with these knots, and this bow after each if there are any.
    fn through(knots: &[[f64; 2]], bows: &[Bow<f64>], precision: Precision) -> Self {
        let mut spline = Self { start: knots[0][0], pieces: Vec::new(), bows: Vec::new() };
        let mut count = knots.len() - 1;
        while count > 0 && knots[count - 1][1] + knots[count][1] == 0.0 {
            count -= 1;
        }
        for at in 0..count {
            let (from, to) = (knots[at], knots[at + 1]);
            let ([foot, low], [top, high]) = if from[1] < to[1] { (from, to) } else { (to, from) };
            // A vertical edge needs no piece, and nor does one so short that its rate overflows.
            let rate = 1.0 / (top - foot);
            if rate.abs() <= precision.largest() {
                spline.pieces.push([to[0], foot, rate, low, high]);
                spline.bows.extend(bows.get(at));
            }
        }
        spline
    }

    /// Calls `visit` with the ends of each piece's part in `from..to`, and its degrees at the nodes there.
    pub fn visit(&self, [from, to]: [f64; 2], visit: &mut dyn FnMut([f64; 2], [f64; NODES])) {
        let (rule, mut start) = (LobattoRule::new(1.0), from.max(self.start));
        for at in self.pieces.partition_point(|piece| piece[0] <= start)..self.pieces.len() {
            let ends = [start, self.pieces[at][0].min(to)];
            visit(ends, degrees_at_nodes(&self.pieces[at], self.bows.get(at), &rule, ends));
            start = ends[1];
            if start >= to {
                return;
            }
        }
        visit([start, to], [0.0; NODES]);
    }
}

/// Whether an outline turns at a knot, or is vertical or level on one side of it alone.
fn is_corner(before: [f64; 2], knot: [f64; 2], after: [f64; 2]) -> bool {
    before[0] == knot[0]
        || knot[0] == after[0]
        || before[1].partial_cmp(&knot[1]) != knot[1].partial_cmp(&after[1])
}

struct SplineFitter<'a> {
    degree: &'a dyn Fn(f64) -> f64,
    fit: SplineFit,
    precision: Precision,
    /// A mark of the ruler, and a distance between its marks.
    ruler: [f64; 2],
    /// A cut is at least this share of a piece away from its ends.
    margin: f64,
    range: Range,
    peak: [f64; 2],
    /// The width of a rectangle with the term's area and height.
    breadth: f64,
    /// The rounding of the term's own formula where it is near 0.
    noise: f64,
    /// How many more cuts may make pieces as short as the curve needs.
    cuts_left: usize,
    knots: Vec<[f64; 2]>,
    /// The bow of the piece after each knot.
    bows: Vec<Bow<f64>>,
}

impl SplineFitter<'_> {
    /// Adds the pieces between two knots, of which the first is already there.
    fn add(&mut self, from: [f64; 2], to: [f64; 2]) {
        let (length, cut) = (to[0] - from[0], self.cut(from[0], to[0]));
        // A formula can be all noise, which no number of pieces would follow.
        let reach = self.breadth.max((cut - self.peak[0]).abs());
        let shortest = if self.cuts_left > 0 { 1e-6 * self.breadth } else { 2e-3 * reach };
        let mut bow = if length > 0.0 { self.bow(from, to) } else { None };
        if length <= shortest || cut <= from[0] || to[0] <= cut {
            bow = bow.or(Some(STRAIGHT));
        }
        if let Some(bow) = bow {
            self.bows.push(bow);
            self.knots.push(to);
        } else {
            self.cuts_left = self.cuts_left.saturating_sub(1);
            let between = [cut, (self.degree)(cut)];
            self.add(from, between);
            self.add(between, to);
        }
    }

    /// The coarsest mark of the ruler that lies well between two places.
    fn cut(&self, from: f64, to: f64) -> f64 {
        let (margin, [origin, unit]) = (self.margin * (to - from), self.ruler);
        let mut step = unit;
        while step < to - from {
            step *= 2.0;
        }
        while step / 2.0 >= to - from && step > 0.0 {
            step /= 2.0;
        }
        for _ in 0..3 {
            let mark = origin + ((from + margin - origin) / step).ceil() * step;
            if from < mark && mark <= to - margin {
                return self.precision.round(mark);
            }
            step /= 2.0;
        }
        self.precision.round(f64::midpoint(from, to))
    }

    /// The bow of one piece between two knots, if one is near enough.
    fn bow(&self, from: [f64; 2], to: [f64; 2]) -> Option<Bow<f64>> {
        let ([foot, low], [top, high]) = if from[1] < to[1] { (from, to) } else { (to, from) };
        let (rise, at) = (high - low, |share: f64| foot + (top - foot) * share);
        let mut climbs = [0.0; NODES];
        for node in 1..NODES - 1 {
            climbs[node] = (self.degree)(at(PLACES[node])) - low;
        }
        climbs[NODES - 1] = rise;
        // On a top that is this flat, rounding would give a polynomial peaks and plateaus of its own.
        let flat = high * f64::max(1e-9, 64.0 * self.precision.epsilon());
        let (mut bow, mut curve) = (STRAIGHT, Polynomial([0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]));
        if rise > flat.max(self.noise) {
            let mut shares = climbs;
            for share in &mut shares {
                *share /= rise;
            }
            curve = Polynomial::through(shares);
            bow.copy_from_slice(&curve.0[1..]);
        }
        for node in 1..NODES {
            let (share, gap) =
                (PLACES[node - 1].midpoint(PLACES[node]), PLACES[node] - PLACES[node - 1]);
            let (x, length) = (at(share), to[0] - from[0]);
            let degree = (self.degree)(x);
            let error = (low + rise * curve.at(share).clamp(0.0, 1.0) - degree).abs();
            let slope = (climbs[node] - climbs[node - 1]).abs() / (gap * length);
            let least = self.noise + if rise <= flat { flat } else { 0.0 };
            // Far from 0, the places themselves are too coarse to tell any more.
            let least = least + 4.0 * f64::EPSILON * (degree + x.abs() * slope);
            if error > least + self.allowed_error([x, degree], slope, length) {
                return None;
            }
        }
        // A wild polynomial can pass by being clamped, but would lose its digits in the runtime.
        if bow.iter().max_of(0.0, |factor| factor.abs()) < 100.0 {
            Some(bow)
        } else {
            self.chord(from, to)
        }
    }

    /// A straight bow, if a piece is too low or too short for its shape to matter.
    fn chord(&self, from: [f64; 2], to: [f64; 2]) -> Option<Bow<f64>> {
        let allowed = self.allowed_error([from[0], from[1].min(to[1])], 0.0, to[0] - from[0]);
        if (to[1] - from[1]).abs() <= self.noise + allowed { Some(STRAIGHT) } else { None }
    }

    /// The error allowed at a place of a piece that is so long, where the curve has this slope.
    fn allowed_error(&self, [x, degree]: [f64; 2], slope: f64, length: f64) -> f64 {
        let [middle, peak] = self.peak;
        // An error of this share of a height adds that share of a clipped area at most.
        let negligible =
            |share: f64, clip: f64| share * clip.min(peak) * self.breadth / self.range.width();
        // The term's width at this height sets how far sideways the piece may be.
        let sideways = |share: f64| share * self.breadth.max((x - middle).abs()) * slope;
        match self.fit {
            SplineFit::Area { lowest_clip } => {
                2e-5 * degree + 1e-5 * lowest_clip.min(peak) * self.breadth / length
            }
            SplineFit::Tails { lowest_clip } => {
                (2e-5 * degree).max(sideways(1e-5)) + negligible(1e-5, lowest_clip)
            }
            SplineFit::Places { lowest_clip } => {
                sideways(2e-5).min(5e-7 * peak) + negligible(1e-5, lowest_clip)
            }
        }
    }

    /// The spline as the generated code holds it.
    fn finished(self) -> FittedSpline {
        let Self { precision, knots, bows, .. } = self;
        let mut outline = Outline { knots };
        // Only the top may tie with the top, or a bell's one peak would become a plateau.
        let peak = outline.peak();
        let below_peak = peak * (1.0 - f64::max(1e-11, 32.0 * precision.epsilon()));
        for [x, degree] in &mut outline.knots {
            if *degree < peak * (1.0 - f64::EPSILON) {
                *degree = degree.min(below_peak);
            }
            (*x, *degree) = (precision.round(*x), precision.round(*degree));
        }
        FittedSpline::through(&outline.knots, &bows, precision)
    }
}
