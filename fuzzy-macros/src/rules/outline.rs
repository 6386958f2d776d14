//! Output terms as polylines over their range: exact if they are straight, else to a tolerance.

use fuzzy_core::defuzzify::{self, Active, Aggregate, Layer};

use super::formula::{Expr, Precision};
use super::model::{Curve, Hedge, Point, Range, SNorm, Shape, TNorm, Vertex};

/// `[x, degree]` from one end of the range to the other. A repeated x is a vertical edge.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    pub knots: Vec<[f64; 2]>,
}

/// How closely an outline follows a curve.
#[derive(Clone, Copy, Debug)]
pub struct Accuracy {
    /// The error allowed, as a share of the term's area.
    pub tolerance: f64,
    /// Keep that error when the term is clipped as low as this. A Gaussian clipped low is wide.
    pub lowest_clip: f64,
    pub keeps: Keeps,
}

/// What must not move when chords replace a curve.
#[derive(Clone, Copy, Debug)]
pub enum Keeps {
    Area,
    /// The places where it reaches each degree.
    Crossings,
    /// Those, and the peaks of its sum with other terms, which can be anywhere.
    Slopes,
}

impl Keeps {
    pub fn needed_for(point: Point, aggregation: SNorm) -> Self {
        match (point, aggregation) {
            (Point::Centroid | Point::Bisector, _) => Self::Area,
            (Point::Maximum(_), SNorm::Max) => Self::Crossings,
            (Point::Maximum(_), _) => Self::Slopes,
        }
    }
}

impl Accuracy {
    /// For constants of the whole, unclipped shape.
    pub const WHOLE_SHAPE: Self = Self { tolerance: 1e-5, lowest_clip: 1.0, keeps: Keeps::Area };
}

impl Outline {
    /// `None` if the hedged shape is curved.
    pub fn exact(shape: &Shape, hedges: &[Hedge], range: Range) -> Option<Self> {
        let Curve::Polyline(vertices) = &shape.curve else { return None };
        if hedges.iter().any(|hedge| *hedge != Hedge::Not) {
            return None;
        }
        let mut knots = vec![[range.low, limits(vertices, range.low).1]];
        for vertex in vertices.iter().filter(|vertex| range.low < vertex.x && vertex.x < range.high)
        {
            knots.extend([[vertex.x, vertex.left], [vertex.x, vertex.right]]);
        }
        knots.push([range.high, limits(vertices, range.high).0]);
        knots.dedup();
        for [_, degree] in &mut knots {
            let hedged = |degree, hedge: &Hedge| hedge.apply(Precision::Double, degree);
            *degree = hedges.iter().fold(*degree * shape.height, hedged);
        }
        Some(Self { knots })
    }

    pub fn of(shape: &Shape, hedges: &[Hedge], range: Range, accuracy: Accuracy) -> Self {
        Self::exact(shape, hedges, range).unwrap_or_else(|| {
            let degree = shape.hedged(Precision::Double, hedges);
            let skeleton = skeleton(&degree, shape.curve.landmarks(), range);
            Tracer::new(&degree, &skeleton, range, accuracy).trace(&skeleton)
        })
    }

    pub fn peak(&self) -> f64 {
        self.knots.iter().map(|knot| knot[1]).fold(0.0, f64::max)
    }

    pub fn area(&self) -> f64 {
        self.knots
            .windows(2)
            .map(|pair| (pair[1][0] - pair[0][0]) * (pair[0][1] + pair[1][1]) / 2.0)
            .sum()
    }

    /// The degrees at the ends of a stretch that has no knot inside it.
    pub fn across(&self, from: f64, to: f64) -> [f64; 2] {
        let next = self.knots.partition_point(|knot| knot[0] <= from);
        let ([x0, y0], [x1, y1]) = (self.knots[next - 1], self.knots[next]);
        [from, to].map(|x| if x < x1 { y0 + (y1 - y0) * ((x - x0) / (x1 - x0)) } else { y1 })
    }

    /// A degree ties with a strength when their floats are equal. But only the top may round to
    /// the top, or a bell's one peak would become a plateau.
    pub fn round_degrees(&mut self, precision: Precision) {
        let peak = self.peak();
        let below_peak = precision.next_down(precision.round(peak)).max(0.0);
        for [_, degree] in &mut self.knots {
            let is_top = *degree >= peak * (1.0 - f64::EPSILON);
            *degree = precision.round(*degree).min(if is_top { f64::INFINITY } else { below_peak });
        }
    }

    /// As the generated code holds it.
    pub fn rounded(mut self, precision: Precision) -> Self {
        self.round_degrees(precision);
        self.knots.iter_mut().for_each(|[x, _]| *x = precision.round(*x));
        self.knots.dedup();
        self
    }

    /// Its left and right side, if it has one hill and no valley.
    pub fn flanks(&self) -> Option<[Flank; 2]> {
        let peak = self.peak();
        let first = self.knots.iter().position(|knot| knot[1] == peak)?;
        let last = self.knots.iter().rposition(|knot| knot[1] == peak)?;
        let left: Vec<[f64; 2]> = self.knots[..=first].iter().rev().copied().collect();
        let level = self.knots[first..=last].iter().all(|knot| knot[1] == peak);
        let flanks = [Flank::down(&left)?, Flank::down(&self.knots[last..])?];
        (level && peak > 0.0).then_some(flanks)
    }
}

/// A part of the range in which no outline bends.
#[derive(Debug)]
pub struct Stretch {
    pub from: f64,
    pub to: f64,
    /// The outlines that are above 0 there.
    pub lines: Vec<Line>,
}

/// An outline's degrees at the two ends of a stretch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Line {
    pub layer: usize,
    pub left: f64,
    pub right: f64,
}

impl Stretch {
    /// Every knot's x, in order.
    pub fn bends(outlines: &[Outline]) -> Vec<f64> {
        let mut xs: Vec<f64> =
            outlines.iter().flat_map(|outline| &outline.knots).map(|knot| knot[0]).collect();
        xs.sort_by(f64::total_cmp);
        xs.dedup();
        xs
    }

    pub fn between(outlines: &[Outline], xs: &[f64]) -> Vec<Self> {
        let stretch = |ends: &[f64]| {
            let line = |(layer, outline): (usize, &Outline)| {
                let [left, right] = outline.across(ends[0], ends[1]);
                (left + right > 0.0).then_some(Line { layer, left, right })
            };
            let lines = outlines.iter().enumerate().filter_map(line).collect();
            Self { from: ends[0], to: ends[1], lines }
        };
        xs.windows(2).map(stretch).collect()
    }
}

/// One side of a hill.
pub struct Flank {
    /// Where the top ends on this side.
    pub top: f64,
    /// Heights from the top down, each with how far beyond `top` the hill reaches there.
    pub rows: Vec<[f64; 2]>,
}

impl Flank {
    /// `knots` start at the top. `None` if they ever climb again.
    fn down(knots: &[[f64; 2]]) -> Option<Self> {
        let top = knots[0][0];
        let foot = knots.iter().position(|knot| knot[1] == 0.0).unwrap_or(knots.len() - 1);
        let rows = knots[..=foot].iter().map(|&[x, height]| [height, (x - top).abs()]).collect();
        knots.is_sorted_by(|a, b| a[1] >= b[1]).then_some(Self { top, rows })
    }

    /// `rows` as a formula of the depth below the peak.
    pub fn spread<Leaf: Clone>(&self, precision: Precision, depth: Expr<Leaf>) -> Expr<Leaf> {
        let peak = precision.round(self.rows[0][0]);
        let point = |&[height, spread]: &[f64; 2]| {
            (precision.round(peak - precision.round(height)), spread)
        };
        Curve::through(&self.rows.iter().map(point).collect::<Vec<_>>()).degree(precision, depth)
    }
}

impl Shape {
    /// A point of the whole hedged shape; `None` if none of it is inside the range.
    pub fn point(&self, point: Point, hedges: &[Hedge], range: Range) -> Option<f64> {
        if let (Some(("singleton", at)), true) = (self.curve.spelling(), hedges.is_empty()) {
            return (range.low <= at[0] && at[0] <= range.high).then_some(at[0]);
        }
        let outline = Outline::of(self, hedges, range, Accuracy::WHOLE_SHAPE);
        let layer = Layer { outline: &outline.knots, implication: TNorm::Product };
        let found = point_of_aggregate(point, &[layer], &[1.0], SNorm::Max, range);
        (!found.is_nan()).then_some(found)
    }
}

/// The runtime's sweep, in `f64` and with little tolerance. NaN if the aggregate is empty.
pub fn point_of_aggregate(
    point: Point,
    layers: &[Layer<f64>],
    strengths: &[f64],
    aggregation: SNorm,
    range: Range,
) -> f64 {
    let aggregate =
        Aggregate { layers, aggregation, range: [range.low, range.high], tolerance: 1e-5 };
    let space = &mut vec![Active::IDLE; layers.len()];
    match point {
        Point::Centroid => defuzzify::centroid(&aggregate, strengths, space),
        Point::Bisector => defuzzify::bisector(&aggregate, strengths, space),
        Point::Maximum(which) => defuzzify::maximum(which, &aggregate, strengths, space),
    }
}

/// The degrees just left and just right of `x`.
fn limits(vertices: &[Vertex], x: f64) -> (f64, f64) {
    let after = vertices.partition_point(|vertex| vertex.x < x);
    let degree = match (vertices[..after].last(), vertices.get(after)) {
        (_, Some(next)) if next.x == x => return (next.left, next.right),
        (Some(last), Some(next)) => {
            last.right + (next.left - last.right) * ((x - last.x) / (next.x - last.x))
        }
        (Some(last), None) => last.right,
        (None, _) => vertices[0].left,
    };
    (degree, degree)
}

/// Knots at the landmarks, at both sides of each jump, and on each peak between them.
fn skeleton(degree: &dyn Fn(f64) -> f64, mut xs: Vec<f64>, range: Range) -> Vec<[f64; 2]> {
    const JUMP: f64 = 1e-3;
    xs.retain(|x| range.low < *x && *x < range.high);
    xs.extend([range.low, range.high]);
    xs.sort_by(f64::total_cmp);
    xs.dedup();
    let mut knots = Vec::new();
    for x in xs {
        let at = degree(x);
        for side in [x.next_down(), x.next_up()] {
            let beside = degree(side);
            if range.low <= side && side <= range.high {
                knots.push([x, if (beside - at).abs() > JUMP { beside } else { at }]);
            }
        }
    }
    knots.dedup();
    let mut peaks = Vec::new();
    for pair in knots.windows(2) {
        let x = summit(degree, pair[0][0], pair[1][0]);
        if pair[0][0] < x
            && x < pair[1][0]
            && degree(x) > pair[0][1].max(pair[1][1]) * (1.0 + 1e-12)
        {
            peaks.push([x, degree(x)]);
        }
    }
    knots.extend(peaks);
    knots.sort_by(|a, b| a[0].total_cmp(&b[0]));
    knots
}

/// The top of a hill between two points, by ternary search; one of them if there is no hill.
fn summit(degree: &dyn Fn(f64) -> f64, mut low: f64, mut high: f64) -> f64 {
    let nudge = (high - low) * 1e-6;
    if degree(low + nudge) <= degree(low) || degree(high - nudge) <= degree(high) {
        return low;
    }
    for _ in 0..60 {
        let third = (high - low) / 3.0;
        if degree(low + third) < degree(high - third) { low += third } else { high -= third }
    }
    f64::midpoint(low, high)
}

/// Halves the stretches between knots until each chord fits.
struct Tracer<'a> {
    degree: &'a dyn Fn(f64) -> f64,
    accuracy: Accuracy,
    range: Range,
    peak: [f64; 2],
    /// Roughly the width of a rectangle with the same area and peak.
    breadth: f64,
}

impl<'a> Tracer<'a> {
    fn new(
        degree: &'a dyn Fn(f64) -> f64,
        skeleton: &[[f64; 2]],
        range: Range,
        accuracy: Accuracy,
    ) -> Self {
        let peak = skeleton
            .iter()
            .fold(skeleton[0], |best, knot| if knot[1] > best[1] { *knot } else { best });
        let area: f64 = skeleton
            .windows(2)
            .map(|pair| (pair[1][0] - pair[0][0]) * degree(f64::midpoint(pair[0][0], pair[1][0])))
            .sum();
        let breadth = (area / peak[1]).max(range.width() * 1e-9);
        Self { degree, accuracy, range, peak, breadth }
    }

    fn trace(&self, skeleton: &[[f64; 2]]) -> Outline {
        let mut knots = vec![skeleton[0]];
        for pair in skeleton.windows(2) {
            self.refine(pair[0], self.between(pair[0], pair[1]), pair[1], &mut knots);
        }
        Outline { knots }
    }

    fn between(&self, from: [f64; 2], to: [f64; 2]) -> [f64; 2] {
        let x = f64::midpoint(from[0], to[0]);
        [x, (self.degree)(x)]
    }

    fn refine(&self, from: [f64; 2], middle: [f64; 2], to: [f64; 2], knots: &mut Vec<[f64; 2]>) {
        let length = to[0] - from[0];
        let splittable = length > self.breadth * 1e-7 && from[0] < middle[0] && middle[0] < to[0];
        let probes = [self.between(from, middle), middle, self.between(middle, to)];
        if splittable && !self.fits(from, probes, to) {
            self.refine(from, probes[0], middle, knots);
            self.refine(middle, probes[2], to, knots);
        } else {
            knots.push(to);
        }
    }

    fn fits(&self, from: [f64; 2], probes: [[f64; 2]; 3], to: [f64; 2]) -> bool {
        let Accuracy { tolerance, lowest_clip, keeps } = self.accuracy;
        let (length, rise) = (to[0] - from[0], to[1] - from[1]);
        let chord = |x: f64| from[1] + rise * ((x - from[0]) / length);
        let error = probes.iter().map(|&[x, y]| (y - chord(x)).abs()).fold(0.0, f64::max);
        let height = probes[1][1];
        // Errors this small add up to the tolerance even across the whole range.
        let negligible =
            tolerance * lowest_clip.min(self.peak[1]) * self.breadth / self.range.width();
        // The term's width at this height sets how far sideways the chord may be.
        let reach = self.breadth.max((probes[1][0] - self.peak[0]).abs());
        let sideways = error * length <= tolerance * reach * rise.abs();
        match keeps {
            Keeps::Area => sideways || error <= negligible.max(tolerance * height),
            Keeps::Crossings => sideways || error <= negligible.max(1e-8 * height),
            // A peak is flat, so an error moves it by about that error's square root.
            Keeps::Slopes => {
                let short = length <= self.range.width() / 2048.0;
                (short && sideways) || error <= (tolerance * negligible).max(1e-8 * height)
            }
        }
    }
}
