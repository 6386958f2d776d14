//! Walks an aggregate from left to right, in segments that are straight or nearly so.
//!
//! This is a line sweep. It stops wherever a layer that fired bends: at a knot of its outline, or
//! where its implication clips it. Between two stops lies a *stretch*, across which each layer is one
//! line, or one smooth curve under the Einstein and Hamacher implications. Max and the plain sums
//! combine lines in closed form. Anything else is followed in adaptive steps.
//!
//! Take `triangle(0, 2, 4)` clipped at 0.5 and `triangle(2, 4, 6)` at full strength, under max. The
//! stops are 1, 2, 3, 4 and 6. Over 2..3 the first layer is level at 0.5 and the second rises from 0
//! to 0.5, so the segment is level. Over 3..4 the second is on top, and the segment rises to 1.
//!
//! Every stop looks at every layer that fired, so the time is their number times that of their bends.
//! Smooth terms come as polylines, and the result is only as exact as those.

use super::aggregate::{Aggregate, Layer};
use crate::math::Float;
use crate::math::norm::{ImpliedSide, SNorm, TNorm, around_one};
use crate::math::op::tie_margin;

/// A part of the aggregate, with its heights at both ends.
#[derive(Clone, Copy)]
pub(super) struct Segment<F> {
    pub from: F,
    pub to: F,
    pub left: F,
    pub right: F,
    /// How far its middle is above the chord.
    pub bulge: F,
}

/// How closely segments must follow an aggregate that is not made of straight lines.
#[derive(Clone, Copy)]
pub(super) struct Fineness<F> {
    /// The largest bulge, as a share of the height.
    pub bulge: F,
    /// The greatest length of a segment.
    pub longest: F,
    /// The slack for `tie_margin`, if a rise and a fall that tie must make a plateau, and else 0.
    pub slack: F,
}

/// Working space for one layer that fired. The caller provides it, so nothing allocates.
#[derive(Clone, Copy)]
pub struct Active<F: 'static> {
    layer: usize,
    strength: F,
    /// The knot that starts the side of the outline under the sweep.
    knot: usize,
    /// The degree at both ends of the stretch: after a straight implication, before a curved one.
    left: F,
    right: F,
    /// The difference and the mean of those two degrees, taken before they are clipped. The ends of
    /// a stretch are rounded, so a line may pass its clip by a sliver.
    rise: F,
    middle: F,
    /// The implication, if it bends the line into a curve.
    curved: Option<TNorm>,
}

impl<F: Float> Active<F> {
    /// The value to fill the working space with.
    pub const IDLE: Self = Self {
        layer: 0,
        strength: F::ZERO,
        knot: 0,
        left: F::ZERO,
        right: F::ZERO,
        rise: F::ZERO,
        middle: F::ZERO,
        curved: None,
    };

    /// Moves to the side that goes on from `x`, and returns where the implied shape next bends, or
    /// `limit` if that comes first. A bend at a clip is moved uphill by `nudge` of its x.
    fn next_bend(&mut self, layer: &Layer<F>, x: F, mut limit: F, nudge: F) -> F {
        while layer.outline.get(self.knot + 1).is_some_and(|knot| knot[0] <= x) {
            self.knot += 1;
        }
        let Some(&[[x0, y0], [x1, y1]]) = self.side(layer) else { return limit };
        limit = limit.least(x1);
        let mut bend_at = |level: F| {
            if y0.least(y1) < level && level < y0.greatest(y1) {
                let crossing = x0 + (level - y0) / (y1 - y0) * (x1 - x0);
                let crossing =
                    crossing + crossing.abs() * if y0 < y1 { nudge } else { F::ZERO - nudge };
                if x < crossing {
                    limit = limit.least(crossing);
                }
            }
        };
        if matches!(
            layer.implication.implied_side(),
            ImpliedSide::Clipped | ImpliedSide::ClippedAndLowered
        ) {
            bend_at(self.strength);
        }
        if matches!(
            layer.implication.implied_side(),
            ImpliedSide::Lowered | ImpliedSide::ClippedAndLowered
        ) {
            bend_at(F::ONE - self.strength);
        }
        limit
    }

    /// The two knots between which the sweep is.
    fn side<'a>(&self, layer: &'a Layer<F>) -> Option<&'a [[F; 2]; 2]> {
        layer.outline.get(self.knot..)?.first_chunk()
    }

    /// Sets the degrees at the ends of a stretch that holds no bend.
    fn enter(&mut self, layer: &Layer<F>, from: F, to: F) {
        let Some(&[[x0, y0], [x1, y1]]) = self.side(layer) else { return };
        let at = |x: F| if x < x1 { y0 + (y1 - y0) * ((x - x0) / (x1 - x0)) } else { y1 };
        let (left, right, strength) = (at(from), at(to), self.strength);
        // The middle says which side of a bend the stretch is on; rounding blurs that at its ends.
        let middle = F::of(0.5) * (left + right);
        let implication = layer.implication;
        self.curved = (implication.implied_side() == ImpliedSide::Curved).then_some(implication);
        let unclipped = F::of(f64::INFINITY);
        let (left, right, clip) = match implication {
            TNorm::Einstein | TNorm::Hamacher => (left, right, unclipped),
            TNorm::BoundedDifference | TNorm::Drastic | TNorm::Nilpotent
                if implication.apply(strength, middle) <= F::ZERO =>
            {
                (F::ZERO, F::ZERO, unclipped)
            }
            TNorm::Product | TNorm::BoundedDifference => {
                (implication.apply(strength, left), implication.apply(strength, right), unclipped)
            }
            TNorm::Min | TNorm::Drastic | TNorm::Nilpotent => match middle >= strength {
                true => (strength, strength, strength),
                false => (left, right, strength),
            },
        };
        (self.rise, self.middle) = (right - left, F::of(0.5) * (left + right));
        (self.left, self.right) = (left.least(clip), right.least(clip));
    }

    /// The implied degree at a share of the way across the stretch.
    fn degree(&self, share: F) -> F {
        let line = between(self.left, self.right, share);
        self.curved.map_or(line, |implication| implication.apply(self.strength, line))
    }
}

fn between<F: Float>(from: F, to: F, share: F) -> F {
    if share < F::ONE { from + (to - from) * share } else { to }
}

/// Calls `visit` on each segment in turn, until it returns false.
pub(super) fn sweep<F: Float>(
    aggregate: &Aggregate<F>,
    strengths: &[F],
    space: &mut [Active<F>],
    fineness: Fineness<F>,
    mut visit: impl FnMut(Segment<F>) -> bool,
) {
    let fired = strengths.iter().enumerate().filter(|(_, strength)| **strength > F::ZERO);
    let mut count = 0;
    for (slot, (layer, &strength)) in space.iter_mut().zip(fired) {
        *slot = Active { layer, strength, ..Active::IDLE };
        count += 1;
    }
    let Some(active) = space.get_mut(..count) else { return };
    let [mut from, end] = aggregate.range;
    // A clipped stretch that reached past its bend would lift a sum above the plateau beside it.
    let nudge = if aggregate.aggregation == SNorm::Max { F::ZERO } else { F::EPSILON };
    let mut going = true;
    while going && from < end {
        let mut to = end;
        for one in active.iter_mut() {
            if let Some(layer) = aggregate.layers.get(one.layer) {
                to = one.next_bend(layer, from, to, nudge);
            }
        }
        let mut overlapping = 0;
        let mut curved = false;
        for one in active.iter_mut() {
            if let Some(layer) = aggregate.layers.get(one.layer) {
                one.enter(layer, from, to);
            }
            if one.left + one.right > F::ZERO {
                overlapping += 1;
                curved |= one.curved.is_some();
            }
        }
        let mut emit = |[start, stop]: [F; 2], [left, right]: [F; 2], bulge: F| {
            let (from, to) = (between(from, to, start), between(from, to, stop));
            going = going && visit(Segment { from, to, left, right, bulge });
        };
        match aggregate.aggregation {
            _ if overlapping == 0 => {}
            SNorm::Max if !curved => envelope(active, &mut emit),
            SNorm::Sum if !curved => {
                emit([F::ZERO, F::ONE], summed(active, fineness.slack), F::ZERO)
            }
            SNorm::BoundedSum | SNorm::NormalizedSum if !curved => {
                capped(summed(active, fineness.slack), &mut emit)
            }
            _ if !curved && overlapping == 1 => capped(summed(active, fineness.slack), &mut emit),
            SNorm::Nilpotent if !curved => nilpotent(active, &mut emit),
            aggregation => {
                let fineness = Fineness { longest: fineness.longest / (to - from), ..fineness };
                follow(active, aggregation, fineness, &mut emit);
            }
        }
        from = to;
    }
}

/// The sum of the lines at both ends of the stretch. It is exactly level where their slopes cancel, as
/// those of neighbouring terms do.
fn summed<F: Float>(lines: &[Active<F>], slack: F) -> [F; 2] {
    let sum = |part: fn(&Active<F>) -> F| lines.iter().fold(F::ZERO, |sum, line| sum + part(line));
    let middle = sum(|line| line.middle);
    let tied = if slack > F::ZERO { tie_margin(sum(|line| line.rise.abs()), slack) } else { slack };
    if sum(|line| line.rise).abs() <= tied.greatest(F::of(2.0) * F::EPSILON * middle) {
        return [middle; 2];
    }
    [sum(|line| line.left), sum(|line| line.right)]
}

/// Emits a line that is cut off at 1. Here and below, `emit` takes a segment's ends as shares of the
/// stretch, its heights there, and its bulge.
fn capped<F: Float>([left, right]: [F; 2], emit: &mut impl FnMut([F; 2], [F; 2], F)) {
    let ends = [left.least(F::ONE), right.least(F::ONE)];
    if left.least(right) < F::ONE && F::ONE < left.greatest(right) {
        let crossing = (F::ONE - left) / (right - left);
        emit([F::ZERO, crossing], [ends[0], F::ONE], F::ZERO);
        emit([crossing, F::ONE], [F::ONE, ends[1]], F::ZERO);
    } else {
        emit([F::ZERO, F::ONE], ends, F::ZERO);
    }
}

/// Emits the upper envelope of the lines. Each line that takes over ends higher than the last, so the
/// loop ends.
fn envelope<F: Float>(lines: &[Active<F>], emit: &mut impl FnMut([F; 2], [F; 2], F)) {
    let mut top = (F::ZERO, F::ZERO);
    for line in lines {
        if (line.left, line.right) > top {
            top = (line.left, line.right);
        }
    }
    let mut start = F::ZERO;
    loop {
        let (mut stop, mut successor) = (F::ONE, None);
        for line in lines.iter().filter(|line| line.right > top.1) {
            let behind = (top.0 - line.left).greatest(F::ZERO);
            let crossing = (behind / (behind + (line.right - top.1))).greatest(start);
            if crossing <= stop {
                (stop, successor) = (crossing, Some((line.left, line.right)));
            }
        }
        emit([start, stop], [between(top.0, top.1, start), between(top.0, top.1, stop)], F::ZERO);
        let Some(successor) = successor else { return };
        (start, top) = (stop, successor);
    }
}

/// Whether the nilpotent sum of two degrees is 1, given their plain sum.
fn jumps<F: Float>(sum: F) -> bool {
    sum >= F::ONE - around_one::<F>()
}

/// Emits the nilpotent sum, which is 1 where any two lines add up to 1, and else the highest line. A
/// pair does so only up to one place or from one place on, which leaves one valley at most.
fn nilpotent<F: Float>(lines: &[Active<F>], emit: &mut impl FnMut([F; 2], [F; 2], F)) {
    let (mut falls, mut rises) = (None, None);
    for (count, a) in lines.iter().enumerate() {
        for b in lines.iter().take(count) {
            let (left, right) = (a.left + b.left, a.right + b.right);
            let crossing = ((F::ONE - left) / (right - left)).greatest(F::ZERO).least(F::ONE);
            match (jumps(left), jumps(right)) {
                (true, true) => falls = Some(F::ONE),
                (true, false) => falls = Some(crossing.greatest(falls.unwrap_or(F::ZERO))),
                (false, true) => rises = Some(crossing.least(rises.unwrap_or(F::ONE))),
                (false, false) => {}
            }
        }
    }
    let from = falls.unwrap_or(F::ZERO);
    let to = rises.unwrap_or(F::ONE).greatest(from);
    if falls.is_some() {
        emit([F::ZERO, from], [F::ONE; 2], F::ZERO);
    }
    envelope(lines, &mut |[start, stop], [left, right], bulge| {
        let ends = [start.greatest(from), stop.least(to)];
        if ends[0] < ends[1] {
            emit(ends, ends.map(|end| between(left, right, (end - start) / (stop - start))), bulge);
        }
    });
    if rises.is_some() {
        emit([to, F::ONE], [F::ONE; 2], F::ZERO);
    }
}

/// Emits a curve in adaptive steps, halving the step until it fits and doubling it again after.
fn follow<F: Float>(
    layers: &[Active<F>],
    aggregation: SNorm,
    fineness: Fineness<F>,
    emit: &mut impl FnMut([F; 2], [F; 2], F),
) {
    // Jumps never fit; the shortest step bounds both their error and the work.
    const SHORTEST: f64 = 1.0 / 65536.0;
    let height = |share: F| {
        layers.iter().fold(F::ZERO, |sum, layer| aggregation.apply(sum, layer.degree(share)))
    };
    let half = F::of(0.5);
    let (mut start, mut left) = (F::ZERO, height(F::ZERO));
    let floor = F::of(0.1) * left.greatest(height(half)).greatest(height(F::ONE));
    // Two steps at least, or an S-shaped stretch would pass for straight.
    let longest = fineness.longest.least(half).greatest(F::of(SHORTEST));
    let mut step = longest;
    while start < F::ONE {
        let mut stop = (start + step).least(F::ONE);
        let mut right = height(stop);
        let bulge = loop {
            let halfway = half * (start + stop);
            let middle = height(halfway);
            let bulge = middle - half * (left + right);
            // A flank that ends at 1 has no bulge, though the sum has jumped to 1 before that.
            let hides_jump = aggregation == SNorm::Nilpotent && (left < F::ONE) != (right < F::ONE);
            let fits = bulge.abs() <= fineness.bulge * middle.greatest(floor) && !hides_jump;
            if fits || step <= F::of(SHORTEST) {
                break bulge;
            }
            (step, stop, right) = (half * step, halfway, middle);
        };
        emit([start, stop], [left, right], bulge);
        (start, left, step) = (stop, right, (step + step).least(longest));
    }
}
