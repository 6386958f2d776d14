//! Which rules of a block fire.

use crate::math::Float;

/// How a strength must compare with a threshold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `==`
    Equal,
    /// `!=`
    Unequal,
    /// `>=`
    AtLeast,
    /// `>`
    Greater,
}

/// Which rules fire. A rule of strength 0 never does, and on a tie the earlier rule wins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activation {
    /// Every rule.
    All,
    /// Every rule, with its share of the total strength.
    Proportional,
    /// Those whose strength compares so.
    Threshold(Comparison, f64),
    /// The first so many that reach a strength.
    First(usize, f64),
    /// The last so many that reach a strength.
    Last(usize, f64),
    /// The strongest so many.
    Highest(usize),
    /// The weakest so many.
    Lowest(usize),
}

impl Activation {
    /// Sets the strength of each rule that does not fire to 0.
    #[inline]
    pub fn apply<F: Float>(self, strengths: &mut [F]) {
        match self {
            Self::All => {}
            Self::Proportional => {
                let total = strengths.iter().fold(F::ZERO, |sum, &strength| sum + strength);
                for strength in strengths {
                    *strength = F::ZERO.if_less(total, *strength / total, F::ZERO);
                }
            }
            Self::Threshold(comparison, threshold) => {
                for strength in strengths {
                    if !comparison.holds(*strength, F::of(threshold)) {
                        *strength = F::ZERO;
                    }
                }
            }
            Self::First(count, least) => keep_first(strengths.iter_mut(), count, F::of(least)),
            Self::Last(count, least) => keep_first(strengths.iter_mut().rev(), count, F::of(least)),
            Self::Highest(count) => keep_best(strengths, count, |a, b| a > b),
            Self::Lowest(count) => keep_best(strengths, count, |a, b| a < b),
        }
    }

    /// `apply`, for an array.
    #[inline]
    pub fn applied<F: Float, const N: usize>(self, mut strengths: [F; N]) -> [F; N] {
        self.apply(&mut strengths);
        strengths
    }
}

impl Comparison {
    #[inline]
    fn holds<F: Float>(self, a: F, b: F) -> bool {
        match self {
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Equal => a == b,
            Self::Unequal => a != b,
            Self::AtLeast => a >= b,
            Self::Greater => a > b,
        }
    }
}

fn keep_first<'a, F: Float>(
    strengths: impl Iterator<Item = &'a mut F>,
    mut count: usize,
    least: F,
) {
    for strength in strengths {
        if count > 0 && *strength > F::ZERO && *strength >= least {
            count -= 1;
        } else {
            *strength = F::ZERO;
        }
    }
}

/// Marks each chosen rule by negating its strength, which needs no extra space.
fn keep_best<F: Float>(strengths: &mut [F], count: usize, better: impl Fn(F, F) -> bool) {
    for _ in 0..count {
        let candidates = strengths.iter_mut().filter(|strength| **strength > F::ZERO);
        let best = candidates.reduce(|best, next| if better(*next, *best) { next } else { best });
        let Some(best) = best else { break };
        *best = F::ZERO - *best;
    }
    for strength in strengths {
        *strength = (F::ZERO - *strength).greatest(F::ZERO);
    }
}
