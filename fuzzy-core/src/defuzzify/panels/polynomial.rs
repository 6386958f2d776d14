//! The nodes of the eight-point Gauss-Lobatto rule on 0..=1, and polynomials through them.

use crate::math::Float;

/// The number of nodes. Both ends are among them, and the rule is exact up to the degree 13.
pub const NODES: usize = 8;

/// A number for each node.
pub type AtNodes<F> = [F; NODES];

/// Where the nodes are. They are the ends, and the turns of the Legendre polynomial P₇.
pub const PLACES: AtNodes<f64> = [
    0.0,
    0.064_129_925_745_196_7,
    0.204_149_909_283_428_85,
    0.395_350_391_048_760_6,
    0.604_649_608_951_239_4,
    0.795_850_090_716_571_1,
    0.935_870_074_254_803_3,
    1.0,
];

const WEIGHTS: [f64; NODES / 2] =
    [1.0 / 56.0, 0.105_352_113_571_753_02, 0.170_561_346_241_752_18, 0.206_229_397_329_351_94];

/// What each height adds to the four sums of `Integrals`.
///
/// The last two are null rules: they give 0 for every polynomial up to the degrees 6 and 5. They are
/// scaled so that their sizes together exceed the error that one corner or one jump causes.
const RULES: AtNodes<[f64; 4]> = {
    let (mut rules, mut node, mut first) = ([[0.0; 4]; NODES], 0, 0.0);
    while node < NODES {
        let (mut product, mut other) = (1.0, 0);
        while other < NODES {
            product *= if other == node { 1.0 } else { PLACES[node] - PLACES[other] };
            other += 1;
        }
        first = if node == 0 { product } else { first };
        let weight = WEIGHTS[if node < NODES / 2 { node } else { NODES - 1 - node }];
        let (offset, null) = (PLACES[node] - 0.5, first / product / 16.0);
        rules[node] = [weight, weight * offset, null, null * 2.0 * offset];
        node += 1;
    }
    rules
};

/// The numbers of the rule in the float `F`.
pub struct LobattoRule<F> {
    pub(super) places: AtNodes<F>,
    /// 1 less each place.
    pub(super) mirrored: AtNodes<F>,
    rules: AtNodes<[F; 4]>,
}

impl<F: Float> LobattoRule<F> {
    /// Its integrals are multiplied by `scale`.
    #[inline(always)]
    pub fn new(scale: F) -> Self {
        let mut rule = Self { places: places(), mirrored: places(), rules: [[F::ZERO; 4]; NODES] };
        for node in 0..NODES {
            rule.mirrored[node] = rule.places[NODES - 1 - node];
            for sum in 0..4 {
                let single =
                    const { singles::<{ 4 * NODES }>(RULES.as_flattened()) }[4 * node + sum];
                rule.rules[node][sum] = either::<F>(single, RULES[node][sum]) * scale;
            }
        }
        rule
    }

    /// Mirrored heights round alike.
    #[inline(always)]
    pub(super) fn integrals(&self, heights: &AtNodes<F>) -> Integrals<F> {
        let mut sums = [F::ZERO; 4];
        for sum in 0..4 {
            let pair = |node: usize| {
                let other = NODES - 1 - node;
                heights[node] * self.rules[node][sum] + heights[other] * self.rules[other][sum]
            };
            sums[sum] = (pair(0) + pair(1)) + (pair(2) + pair(3));
        }
        Integrals(sums)
    }
}

/// What the heights at the nodes say of a function on 0..=1.
#[derive(Clone, Copy)]
pub struct Integrals<F>([F; 4]);

impl<F: Float> Integrals<F> {
    pub const ZERO: Self = Self([F::ZERO; 4]);

    #[inline]
    pub fn mean(&self) -> F {
        self.0[0]
    }

    /// Its moment about ½.
    #[inline]
    pub fn moment(&self) -> F {
        self.0[1]
    }

    /// How far it is from smooth, as the error that this may cause in the mean.
    #[inline]
    pub fn roughness(&self) -> F {
        self.0[2].abs() + self.0[3].abs()
    }
}

/// The coefficients of 1, t, t² and so on.
#[derive(Clone, Copy)]
pub struct Polynomial<F>(pub AtNodes<F>);

impl<F: Float> Polynomial<F> {
    /// The one that has these values at the nodes, by Newton's divided differences. Unlike a product
    /// with a matrix, those lose no more than a few digits.
    pub fn through(mut values: AtNodes<F>) -> Self {
        // Written out, each step has a constant factor.
        macro_rules! steps {
            ($($order:literal: $($node:literal)*;)*) => {
                $($(values[$node] = (values[$node] - values[$node - 1])
                    * F::of(const { 1.0 / (PLACES[$node] - PLACES[$node - $order]) });)*)*
            };
        }
        steps!(1: 7 6 5 4 3 2 1; 2: 7 6 5 4 3 2; 3: 7 6 5 4 3; 4: 7 6 5 4; 5: 7 6 5; 6: 7 6; 7: 7;);
        macro_rules! expansion {
            ($($node:literal: $($power:literal)*;)*) => {
                $($(values[$power] = values[$power] - F::of(PLACES[$node]) * values[$power + 1];)*)*
            };
        }
        expansion!(6: 6; 5: 5 6; 4: 4 5 6; 3: 3 4 5 6; 2: 2 3 4 5 6; 1: 1 2 3 4 5 6;);
        Self(values)
    }

    /// Its value at `t`, by Estrin's scheme, whose steps need not wait for each other.
    #[inline(always)]
    pub fn at(&self, t: F) -> F {
        let ([a, b, c, d, e, f, g, h], square) = (self.0, t * t);
        ((a + b * t) + (c + d * t) * square)
            + ((e + f * t) + (g + h * t) * square) * (square * square)
    }

    /// Its derivative.
    #[inline]
    pub fn slope(&self) -> Self {
        let mut slope = [F::ZERO; NODES];
        for power in 1..NODES {
            slope[power - 1] = self.0[power] * F::from_index(power);
        }
        Self(slope)
    }
}

/// `PLACES` in the float `F`.
#[inline]
pub fn places<F: Float>() -> AtNodes<F> {
    let mut places = [F::ZERO; NODES];
    for node in 0..NODES {
        places[node] = either(const { singles::<NODES>(&PLACES) }[node], PLACES[node]);
    }
    places
}

/// Whichever of two roundings of a constant is an `F`. A loop that rounded the `f64` would bring
/// software floats into a chip that has only `f32`s.
#[inline(always)]
fn either<F: Float>(single: f32, double: f64) -> F {
    F::of(if F::FRACTION_BITS < f32::MANTISSA_DIGITS { single.into() } else { double })
}

const fn singles<const N: usize>(doubles: &[f64]) -> [f32; N] {
    let (mut singles, mut at) = ([0.0; N], 0);
    while at < N {
        singles[at] = doubles[at] as f32;
        at += 1;
    }
    singles
}

#[cfg(test)]
mod tests {
    use super::*;

    fn integrals(height: impl Fn(f64) -> f64) -> Integrals<f64> {
        LobattoRule::new(1.0).integrals(&PLACES.map(height))
    }

    #[test]
    fn the_rule_integrates_every_power_up_to_13() {
        for power in 0..=13 {
            let found = integrals(|t| libm::pow(t, power.into()));
            let (mean, moment, roughness) = (found.mean(), found.moment(), found.roughness());
            let (of_mean, of_moment) = (1.0 / f64::from(power + 1), 1.0 / f64::from(power + 2));
            assert!((mean - of_mean).abs() < 1e-15, "t^{power}");
            assert!(power == 13 || (moment - (of_moment - of_mean / 2.0)).abs() < 1e-15);
            assert_eq!(roughness < 1e-15, power <= 5, "t^{power}");
        }
    }

    #[test]
    fn roughness_bounds_the_error_of_a_corner_and_of_a_jump() {
        for at in (1..1000).map(|step| f64::from(step) / 1000.0) {
            let corner = integrals(|t| (t - at).max(0.0));
            assert!((corner.mean() - (1.0 - at) * (1.0 - at) / 2.0).abs() < corner.roughness());
            let jump = integrals(|t| f64::from(t > at));
            assert!((jump.mean() - (1.0 - at)).abs() < jump.roughness());
        }
    }
}
