//! Finds the places at which the layers that fired bend, and puts them in order.
//!
//! There is room for only so many. When it runs out, the places furthest to the right are dropped, and
//! the window ends before them. The next window starts there.

use super::equations::Equations;
use super::fired::FiredLayers;
use super::spline::{SplinePiece, Splines};
use crate::defuzzify::VectorWidth;
use crate::math::Float;
use crate::math::norm::{ImpliedSide, SNorm};

/// The most layers in an item of `Panels::terms`. There must be room for a cut of each.
pub const MOST_LAYERS_OF_TERM: usize = 10;

const ROOM: usize = 64;
/// So many places are kept when the room runs out, which leaves room for more.
pub const KEPT: usize = 40;
/// So many places are ranked side by side.
const RANKED_AT_ONCE: usize = 16;
/// So many clips are gathered before their places are found.
const CROSSINGS: usize = 16;
/// So many clips of curved pieces are found side by side.
const SOLVED_AT_ONCE: usize = 4;

/// Room for the cuts of one window.
pub struct Cuts<F>([F; ROOM]);

/// The part of the range that is being cut, and how many cuts lie strictly inside it.
#[derive(Clone, Copy)]
struct CutWindow<F> {
    from: F,
    to: F,
    count: usize,
    /// The share of its own size by which `uphill` moves a place.
    nudge: F,
}

/// The number of a piece, and a degree that it passes.
type Crossing<F> = (u32, F);

impl<F: Float> Cuts<F> {
    pub const EMPTY: Self = Self([F::ZERO; ROOM]);

    /// The ends of the panels of a window that starts at `from`, in order. The last is `to` or less.
    ///
    /// Curves are solved for their clips with this `last_step`, as in `Equations::solve`.
    #[inline]
    pub fn of(&mut self, fired: &FiredLayers<F>, [from, to]: [F; 2], last_step: F) -> &[F] {
        let (splines, width) = (&fired.panels.splines, fired.width);
        let faint = fired.strongest * F::of(fired.panels.limits.faint.into());
        // Under max a plateau is known by the middle of its panel, and a nudge would only shorten it.
        let nudge = if fired.panels.aggregation == SNorm::Max { F::ZERO } else { F::EPSILON };
        let (mut window, mut left) = (CutWindow { from, to, count: 0, nudge }, fired.strengths);
        let (mut crossings, mut waiting) = ([(0, F::ZERO); CROSSINGS], 0);
        for term in &*fired.terms {
            let strengths = term.take(&mut left);
            let [first, end] = [term.pieces[0] as usize, term.pieces[1] as usize];
            let (pieces, mut count) = (splines.pieces.get(first..end).unwrap_or(&[]), 0);
            for &[end, ..] in pieces {
                count += 1;
                if end >= window.to {
                    break;
                }
                self.add(&mut window, end, width);
            }
            // A layer bends where the degree is a number from here, plus or less its strength.
            let bends: &[[F; 2]] = match term.implication.implied_side() {
                ImpliedSide::Straight | ImpliedSide::Curved => &[],
                ImpliedSide::Clipped => &[[F::ZERO, F::ONE]],
                ImpliedSide::Lowered => &[[F::ONE, F::of(-1.0)]],
                ImpliedSide::ClippedAndLowered => &[[F::ZERO, F::ONE], [F::ONE, F::of(-1.0)]],
            };
            // Which pieces a strength clips is hard to predict, so no branch depends on that.
            for &[origin, sign] in bends {
                for (at, piece @ &[.., low, high]) in
                    (first as u32..).zip(pieces.get(..count).unwrap_or(&[]))
                {
                    let lowest = low.greatest(faint);
                    if high <= lowest {
                        continue;
                    }
                    if splines.bows.is_empty() {
                        let levels = (strengths, [origin, sign]);
                        self.add_straight_bends(&mut window, piece, lowest, levels, width);
                        continue;
                    }
                    if waiting + strengths.len() >= CROSSINGS {
                        window = self.with_crossings(
                            window,
                            splines,
                            crossings.get(..waiting).unwrap_or(&[]),
                            last_step,
                            width,
                        );
                        waiting = 0;
                    }
                    for &strength in strengths {
                        let level = origin + sign * strength;
                        crossings[waiting % CROSSINGS] = (at, level);
                        waiting += usize::from((lowest - level).greatest(level - high) < F::ZERO);
                    }
                }
            }
        }
        if let Some(crossings @ [_, ..]) = crossings.get(..waiting) {
            window = self.with_crossings(window, splines, crossings, last_step, width);
        }
        let count = self.sort(window, width) % ROOM;
        self.0[count] = window.to;
        &self.0[..count + 1]
    }

    /// Adds the places where a straight piece is `origin + sign × strength` high, if that is above
    /// `lowest`.
    #[inline(always)]
    fn add_straight_bends(
        &mut self,
        window: &mut CutWindow<F>,
        &[_, foot, rate, low, high]: &SplinePiece<F>,
        lowest: F,
        (strengths, [origin, sign]): (&[F], [F; 2]),
        width: VectorWidth,
    ) {
        if window.count + strengths.len() >= ROOM - 1 {
            *window = self.with_room(*window, width);
        }
        let run = F::ONE / (rate * (high - low));
        for &strength in strengths {
            let level = origin + sign * strength;
            let x = uphill(foot + (level - low) * run, rate, window.nudge);
            self.0[window.count % ROOM] = x;
            let beyond = (lowest - level).greatest(level - high);
            let outside = (window.from - x).greatest(x - window.to);
            window.count += usize::from(beyond.greatest(outside) < F::ZERO);
        }
    }

    #[inline(always)]
    fn add(&mut self, window: &mut CutWindow<F>, x: F, width: VectorWidth) {
        self.0[window.count % ROOM] = x;
        window.count += usize::from((window.from < x) & (x < window.to));
        if window.count == ROOM - 1 {
            *window = self.with_room(*window, width);
        }
    }

    #[cold]
    #[inline(never)]
    fn with_room(&mut self, window: CutWindow<F>, width: VectorWidth) -> CutWindow<F> {
        match self.sort(window, width) {
            count @ ..=KEPT => CutWindow { count, ..window },
            _ => CutWindow { to: self.0[KEPT], count: KEPT, ..window },
        }
    }

    #[inline(never)]
    fn with_crossings(
        &mut self,
        mut window: CutWindow<F>,
        splines: &Splines<F>,
        crossings: &[Crossing<F>],
        last_step: F,
        width: VectorWidth,
    ) -> CutWindow<F> {
        for crossings in crossings.chunks(SOLVED_AT_ONCE) {
            let shares = width.run(
                #[inline(always)]
                || along_bows(splines, crossings, last_step),
            );
            for (&(at, _), share) in crossings.iter().zip(shares) {
                if let Some(&[_, foot, rate, ..]) = splines.pieces.get(at as usize) {
                    let x = uphill(foot + share / rate, rate, window.nudge);
                    self.add(&mut window, x, width);
                }
            }
        }
        window
    }

    /// Sorts the places, drops those that repeat, and returns how many are left. The rank of each is the
    /// number of lower ones. That takes more comparisons than a usual sort, but many go at once, and
    /// no branch depends on them.
    #[inline(never)]
    fn sort(&mut self, window: CutWindow<F>, width: VectorWidth) -> usize {
        width.run(
            #[inline(always)]
            || {
                let (mut sorted, places) = ([window.from; ROOM], &self.0[..window.count % ROOM]);
                let blocks = self.0.as_chunks::<RANKED_AT_ONCE>().0;
                for (own, &block) in places.chunks(RANKED_AT_ONCE).zip(blocks) {
                    let mut ranks = [0_u32; RANKED_AT_ONCE];
                    for &other in places {
                        for lane in 0..RANKED_AT_ONCE {
                            ranks[lane] += u32::from(other < block[lane]);
                        }
                        // Else LLVM vectorises the outer loop, and not this one.
                        core::hint::black_box(());
                    }
                    for (&x, &rank) in own.iter().zip(&core::hint::black_box(ranks)) {
                        sorted[rank as usize % ROOM] = x;
                    }
                }
                // Equal places have one rank, and leave the next ranks unused.
                let mut kept = 0;
                for &x in &sorted[..window.count % ROOM] {
                    self.0[kept % ROOM] = x;
                    kept += usize::from(x > window.from);
                }
                kept
            },
        )
    }
}

/// How far along their pieces some curves reach their levels.
#[inline(always)]
fn along_bows<F: Float>(
    splines: &Splines<F>,
    crossings: &[Crossing<F>],
    last_step: F,
) -> [F; SOLVED_AT_ONCE] {
    let mut equations = Equations::SOLVED;
    for (index, &(at, level)) in crossings.iter().enumerate() {
        if let Some(&[.., low, high]) = splines.pieces.get(at as usize)
            && let Some(&[a, b, c, d, e, f, g]) = splines.bows.get(at as usize)
        {
            // It aims higher by more than it can miss, for the reason that `uphill` has.
            let share = ((level - low) / (high - low) * F::of(1.0 + 3e-8)).least(F::ONE);
            equations.set(index, &[a, b, c, d, e, f, g, F::ZERO], share, [F::ZERO, share, F::ONE]);
        }
    }
    equations.guess_by_parabolas();
    equations.solve(last_step);
    equations.roots
}

/// Rounds a place uphill on a piece of this rate, so that a clipped layer is exactly level in all of
/// the panel that it is clipped in.
#[inline(always)]
fn uphill<F: Float>(x: F, rate: F, nudge: F) -> F {
    x + x.abs() * rate.if_less(F::ZERO, F::ZERO - nudge, nudge)
}
