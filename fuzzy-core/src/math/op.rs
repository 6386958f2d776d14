//! The operations that generated code is made of. The compiler evaluates the same functions.

pub use super::waves::{WAVE_RANGE, cos, cos_in_range, sin, sin_in_range};
use super::{Float, Lanes, elementary};
pub use elementary::{exp2, exp2_in_range, log2, rough_log2};

macro_rules! lanewise {
    ($($name:ident($($argument:ident),*) = $formula:expr;)*) => {$(
        #[doc = concat!("`", stringify!($formula), "`")]
        #[inline]
        pub fn $name<L: Lanes>($($argument: L),*) -> L {
            $formula
        }
    )*};
}

lanewise! {
    add(a, b) = a + b;
    sub(a, b) = a - b;
    mul(a, b) = a * b;
    div(a, b) = a / b;
    min(a, b) = a.least(b);
    max(a, b) = a.greatest(b);
    abs(a) = a.abs();
    sqrt(a) = a.sqrt();
    if_less(a, b, then, otherwise) = a.if_less(b, then, otherwise);
    if_nan(a, b, then, otherwise) = a.if_nan(b, then, otherwise);
}

/// A straight side, from 0 at `foot` to 1 at `top`, and level beyond them.
#[inline]
pub fn ramp<F: Float>(x: F, foot: F, _top: F, slope: F) -> F {
    ((x - foot) * slope).least(F::ONE).greatest(F::ZERO)
}

/// How far another degree may be from `degree` and still tie with it. `slack` is what rounding can
/// do to a system's degrees; the cap by share keeps the faint degrees of two tails apart.
#[inline]
pub fn tie_margin<L: Lanes>(degree: L, slack: L) -> L {
    // Arithmetic in `f64` can stand behind fields of `f32`, whose rounding the slack then shows.
    let share = match elementary::is_single::<L>() {
        true => L::of(1e-3),
        false => slack.if_less(L::of(f32::EPSILON.into()), L::of(1e-7), L::of(1e-3)),
    };
    (degree * share).least(degree * slack + slack)
}

/// How far along a trapezoid, from 0 to 1, `share` of its area has passed. If its sides l and r add up
/// to 1, that is share ÷ (l + h), where its height is h = √(l²(1 − share) + r²share).
#[inline]
pub fn along_trapezoid<L: Lanes>(left: L, right: L, share: L) -> L {
    let (zero, one) = (L::of(0.0), L::of(1.0));
    let left = left / (left + right);
    let right = one - left;
    let height = (left * left * (one - share) + right * right * share).greatest(zero).sqrt();
    (share / (left + height)).greatest(zero).least(one)
}

/// `if_nan` as a branch. The CPU predicts it, so the result need not wait for the test.
#[inline]
pub fn if_rarely_nan<F: Float>(a: F, b: F, then: F, otherwise: F) -> F {
    #[cold]
    #[inline(never)]
    fn rarely<F>(value: F) -> F {
        core::hint::black_box(value)
    }
    if a.partial_cmp(&b).is_none() { rarely(then) } else { otherwise }
}

/// Whether any is NaN, as a branch that is laid out for the answer no.
#[inline(always)]
pub fn rarely_has_nan<F: Float, const N: usize>(values: [F; N]) -> bool {
    #[cold]
    #[inline]
    fn rarely() -> bool {
        // This keeps the branch from becoming a select.
        core::hint::black_box(());
        true
    }
    let mut at = 0;
    while at < N {
        // One comparison tests two values.
        if values[at].partial_cmp(&values[N.min(at + 2) - 1]).is_none() {
            return rarely();
        }
        at += 2;
    }
    false
}

// libm is plain Rust, so unlike the platform's library it gives the same bits everywhere.
// Working in f64 keeps an f32 result correct to its last digit.
macro_rules! from_libm {
    ($($name:ident($($argument:ident),*) = $function:ident;)*) => {$(
        #[doc = concat!("C's `", stringify!($function), "`.")]
        #[inline]
        pub fn $name<F: Float>($($argument: F),*) -> F {
            F::of(libm::$function($($argument.widen()),*))
        }
    )*};
}

from_libm! {
    tan(a) = tan;
    asin(a) = asin;
    acos(a) = acos;
    atan(a) = atan;
    sinh(a) = sinh;
    cosh(a) = cosh;
    tanh(a) = tanh;
    asinh(a) = asinh;
    acosh(a) = acosh;
    atanh(a) = atanh;
    exp(a) = exp;
    ln(a) = log;
    ln_1p(a) = log1p;
    log10(a) = log10;
    floor(a) = floor;
    ceil(a) = ceil;
    round(a) = round;
    atan2(a, b) = atan2;
    pow(a, b) = pow;
    rem(a, b) = fmod;
}

/// A piece of a polyline: `[start, anchor, slope, low, high]`. From x = `start` on, the degree is
/// `low` at x = `anchor` and climbs away from there, to at most `high`.
pub type Piece<F> = [F; 5];

/// The degree at `x` on a polyline with too many pieces to write out.
#[inline]
pub fn polyline<F: Float>(pieces: &[Piece<F>], x: F) -> F {
    let started = pieces.partition_point(|piece| piece[0] <= x);
    pieces
        .get(started.saturating_sub(1))
        .map_or(F::ZERO, |&[_, anchor, slope, low, high]| (low + (x - anchor) * slope).least(high))
}
