//! Which arm `best` and `random` take.

use core::hint::select_unpredictable;
use core::ops::{Add, Div, Mul};

/// The float type in which a node compares or sums.
pub trait NodeFloat:
    Copy + PartialOrd + Add<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// +∞.
    const INFINITY: Self;
    /// −∞.
    const NEG_INFINITY: Self;
}

/// A type that a score, weight or roll may have.
#[diagnostic::on_unimplemented(
    message = "a score, weight or roll must be `f32` or `f64`, not `{Self}`",
    label = "expected a float",
    note = "convert an integer with `as f32`, and an `Option` with `unwrap_or`"
)]
pub trait Number: Copy {
    /// This type again. If it is no number, rustc says nothing more about code that uses this.
    type Checked: Number;
    /// Not a number.
    const NAN: Self;
    /// Whether this is `f64`.
    const IS_DOUBLE: bool;
    /// The value in both precisions.
    fn both(self) -> (f32, f64);
    /// The same value.
    fn checked(self) -> Self::Checked;
}

macro_rules! floats {
    ($($float:ident: $is_double:literal),*) => {$(
        impl NodeFloat for $float {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const INFINITY: Self = $float::INFINITY;
            const NEG_INFINITY: Self = $float::NEG_INFINITY;
        }

        #[diagnostic::do_not_recommend]
        impl Number for $float {
            type Checked = Self;
            const NAN: Self = $float::NAN;
            const IS_DOUBLE: bool = $is_double;

            #[inline(always)]
            fn both(self) -> (f32, f64) {
                (self as f32, self as f64)
            }

            #[inline(always)]
            fn checked(self) -> Self {
                self
            }
        }
    )*};
}
floats!(f32: false, f64: true);

/// An unsuffixed literal as a [`Number`]; see [`constant`].
#[derive(Clone, Copy)]
pub struct Untyped(pub f64);

#[diagnostic::do_not_recommend]
impl Number for Untyped {
    type Checked = Self;
    const NAN: Self = Self(f64::NAN);
    const IS_DOUBLE: bool = false;

    #[inline(always)]
    fn both(self) -> (f32, f64) {
        self.0.both()
    }

    #[inline(always)]
    fn checked(self) -> Self {
        self
    }
}

/// The score of a candidate. It keeps its type, which sets the node's precision whether or not the
/// arm takes part.
#[inline(always)]
pub fn typed<T: Number>(value: T) -> T::Checked {
    value.checked()
}

/// A score, weight or roll. A node works in `f64` if any of its own is one, else in `f32`; a
/// macro cannot see types, so it emits both and the optimiser keeps one.
#[derive(Clone, Copy)]
pub struct Score {
    /// The value for a node that works in `f32`.
    pub single: f32,
    /// The value for a node that works in `f64`.
    pub double: f64,
    /// Whether this value makes its node work in `f64`.
    pub is_double: bool,
}

/// A value with a type of its own.
#[inline(always)]
pub fn score<T: Number>(value: T) -> Score {
    let (single, double) = value.both();
    Score { single, double, is_double: T::IS_DOUBLE }
}

/// An unsuffixed literal. It takes its neighbours' type, so `0.3` ties with an `f32` of 0.3.
#[inline(always)]
pub fn constant(value: f64) -> Score {
    score(Untyped(value))
}

/// The index of the highest score: the first on a tie, and `otherwise` if all are NaN.
#[inline(always)]
pub fn best<T: NodeFloat, const N: usize>(scores: [T; N], otherwise: usize) -> usize {
    let (mut chosen, mut highest) = (otherwise, T::NEG_INFINITY);
    // Backwards, one comparison settles ties, NaN and −∞.
    for (arm, &score) in scores.iter().enumerate().rev() {
        if score >= highest {
            (chosen, highest) = (arm, score);
        }
    }
    chosen
}

/// The arm `last`, unless its score is NaN or that of `top` beats it by more than `margin`.
#[inline(always)]
pub fn stick<T: NodeFloat, const N: usize>(
    scores: [T; N],
    top: usize,
    last: usize,
    margin: T,
) -> usize {
    match (scores.get(last), scores.get(top)) {
        (Some(&kept), Some(&highest)) if kept >= T::NEG_INFINITY => {
            // −∞ with an infinite margin gives NaN, which nothing beats either.
            if highest > kept + not_negative(margin) { top } else { last }
        }
        _ => top,
    }
}

/// The index of the weight whose share of `0..1` holds `roll`, or `otherwise` if none has a share.
#[inline(always)]
pub fn random<T: NodeFloat, const N: usize>(
    roll: T,
    mut weights: [T; N],
    otherwise: usize,
) -> usize {
    for weight in &mut weights {
        *weight = not_negative(*weight);
    }
    if sum(&weights) == T::INFINITY {
        weights = relative_to_largest(weights);
    }
    let target = not_negative(roll) * sum(&weights);
    // The last live arm that starts at or below the target, which also clamps the roll at 1.
    let (mut chosen, mut start) = (otherwise, T::ZERO);
    for (arm, &weight) in weights.iter().enumerate() {
        chosen = select_unpredictable((weight > T::ZERO) & (start <= target), arm, chosen);
        start = start + weight;
    }
    chosen
}

/// The value, or 0 if it is negative or NaN.
#[inline(always)]
fn not_negative<T: NodeFloat>(value: T) -> T {
    if value > T::ZERO { value } else { T::ZERO }
}

#[inline(always)]
fn sum<T: NodeFloat>(weights: &[T]) -> T {
    weights.iter().fold(T::ZERO, |sum, &weight| sum + weight)
}

/// Keeps the proportions of weights whose sum overflows. Infinite ones share everything equally.
#[cold]
fn relative_to_largest<T: NodeFloat, const N: usize>(weights: [T; N]) -> [T; N] {
    let largest = weights.iter().fold(T::ZERO, |a, &b| if b > a { b } else { a });
    weights.map(|weight| if weight == largest { T::ONE } else { weight / largest })
}
