//! Solves a few polynomial equations side by side.

use super::polynomial::{AtNodes, NODES, Polynomial};
use crate::math::Float;

/// N equations t × Q(t) = target, whose left sides rise through their targets between two bounds.
pub struct Equations<F, const N: usize> {
    /// The coefficients of each Q, by power.
    factors: AtNodes<[F; N]>,
    targets: [F; N],
    lows: [F; N],
    highs: [F; N],
    /// The first guesses, and after `solve` the roots.
    pub roots: [F; N],
}

impl<F: Float> Equations<F, 1> {
    /// The root of one equation, to about a millionth.
    #[inline(never)]
    pub fn solve_one(q: &AtNodes<F>, target: F, bounds_and_guess: [F; 3]) -> F {
        let mut equations = Self::SOLVED;
        equations.set(0, q, target, bounds_and_guess);
        equations.solve(F::of(0.01));
        equations.roots[0]
    }
}

impl<F: Float, const N: usize> Equations<F, N> {
    /// Equations that hold at their first guesses.
    pub const SOLVED: Self = {
        let zeros = [F::ZERO; N];
        Self { factors: [zeros; NODES], targets: zeros, lows: zeros, highs: zeros, roots: zeros }
    };

    /// Sets one equation. Its coefficients must not be so small that their squares underflow.
    #[inline]
    pub fn set(&mut self, index: usize, q: &AtNodes<F>, target: F, [low, guess, high]: [F; 3]) {
        let index = index % N;
        for power in 0..NODES {
            self.factors[power][index] = q[power];
        }
        (self.targets[index], self.roots[index]) = (target, guess);
        (self.lows[index], self.highs[index]) = (low, high);
    }

    /// Where each left side goes from 0 to 1 as t does, guesses the root of the parabola that does so too
    /// and starts as steeply. That is cheaper than a step.
    #[inline(always)]
    pub fn guess_by_parabolas(&mut self) {
        for index in 0..N {
            let (target, slope) =
                (self.targets[index], self.factors[0][index].greatest(F::ZERO).least(F::of(2.0)));
            let root =
                (slope * slope + F::of(4.0) * (F::ONE - slope) * target).greatest(F::ZERO).sqrt();
            self.roots[index] =
                ((target + target) / (slope + root).greatest(F::of(1e-30))).least(F::ONE);
        }
    }

    /// Takes steps until none is longer than the share `last_step` of its root. The error is then about
    /// the cube of that.
    ///
    /// Each step goes to the root of the parabola that fits at the last place, which is Euler's
    /// method. Unlike Newton's it is not slowed by a flat top or foot. A step that would leave the
    /// bounds halves them instead.
    #[inline(always)]
    pub fn solve(&mut self, last_step: F) {
        const MOST_STEPS: usize = 32;
        for _ in 0..MOST_STEPS {
            let mut excesses = [F::ZERO; N];
            for index in 0..N {
                let t = self.roots[index];
                // The left side over t, its derivative, and twice its second derivative.
                let (mut q, mut slopes, mut bends) =
                    ([F::ZERO; NODES], [F::ZERO; NODES], [F::ZERO; NODES]);
                for power in 0..NODES {
                    q[power] = self.factors[power][index];
                    slopes[power] = q[power] * F::from_index(power + 1);
                    bends[(power + NODES - 1) % NODES] = slopes[power] * F::from_index(2 * power);
                }
                let short = self.targets[index] - Polynomial(q).at(t) * t;
                let (slope, bend) = (Polynomial(slopes).at(t), Polynomial(bends).at(t));
                let low = F::ZERO.if_less(short, t, self.lows[index]);
                let high = short.if_less(F::ZERO, t, self.highs[index]);
                let root = (slope * slope + bend * short).greatest(F::ZERO).sqrt();
                let next = t + (short + short) / (slope + root).greatest(F::of(1e-30));
                let inside = next.greatest(low).least(high);
                let outside = (next - inside).abs();
                (self.lows[index], self.highs[index]) = (low, high);
                self.roots[index] = (last_step * last_step * last_step * t).if_less(
                    outside,
                    F::of(0.5) * (low + high),
                    inside,
                );
                excesses[index] =
                    (next - t).abs().greatest((self.roots[index] - t).abs()) - last_step * inside;
            }
            if core::hint::black_box(&excesses)
                .iter()
                .fold(true, |all, &excess| all & (excess <= F::ZERO))
            {
                return;
            }
        }
    }
}

#[test]
fn a_root_is_found_at_a_flat_foot_and_at_a_flat_top() {
    let (fourth_power, hill) =
        ([0., 0., 0., 1., 0., 0., 0., 0.], [2., -1., 0., 0., 0., 0., 0., 0.]);
    for (q, target, root) in [(fourth_power, 1e-12, 1e-3), (hill, 1.0 - 1e-8, 1.0 - 1e-4)] {
        let found: f64 = Equations::solve_one(&q, target, [0.0, target, 1.0]);
        assert!((found - root).abs() < 1e-8, "{found}, not {root}");
    }
}
