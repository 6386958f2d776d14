//! The number types that formulas are written over.

use core::ops::{Add, Div, Mul, Sub};

/// One float, or several side by side that never affect each other.
pub trait Lanes:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// The bits of the significand after its leading one.
    const FRACTION_BITS: u32;
    /// What the exponent field holds for 1.
    const EXPONENT_BIAS: u32;
    /// Adding this to a small number rounds it, and leaves the integer in the lowest bits.
    const ROUNDER: f64 = (3u64 << (Self::FRACTION_BITS - 1)) as f64;

    /// `value`, rounded, in every lane.
    fn of(value: f64) -> Self;
    /// `if self < other { then } else { otherwise }`
    fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self;
    /// `then` if either is NaN.
    fn if_nan(self, other: Self, then: Self, otherwise: Self) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// The correctly rounded square root.
    fn sqrt(self) -> Self;
    /// The float whose exponent field is this one's lowest bits.
    fn low_bits_to_exponent(self) -> Self;
    /// The biased exponent and the significand, in `1..2`, of a positive normal float.
    fn split(self) -> (Self, Self);

    /// The smaller; `other` if either is NaN. One instruction, where `f32::min` takes eight.
    #[inline]
    fn least(self, other: Self) -> Self {
        self.if_less(other, self, other)
    }

    /// The larger; `other` if either is NaN.
    #[inline]
    fn greatest(self, other: Self) -> Self {
        other.if_less(self, self, other)
    }
}

/// `f32` or `f64`.
pub trait Float: Lanes + PartialOrd + 'static {
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// Not a number.
    const NAN: Self;
    /// The distance from 1 to the next float.
    const EPSILON: Self;

    /// The same number as an `f64`.
    fn widen(self) -> f64;
    /// The lowest bits of the significand.
    fn low_bits(self) -> u16;
    /// A float that only carries `number`, for `low_bits` to read.
    fn with_low_bits(number: usize) -> Self;
    /// A whole number that orders as the floats do. Both zeros have the same, and NaN is outermost.
    fn rank(self) -> i64;
    /// The nearest float.
    fn from_index(index: usize) -> Self;
}

macro_rules! float {
    ($float:ident, $bits:ident, $sqrt:ident) => {
        impl Lanes for $float {
            const FRACTION_BITS: u32 = $float::MANTISSA_DIGITS - 1;
            const EXPONENT_BIAS: u32 = $float::MAX_EXP as u32 - 1;

            #[inline]
            fn of(value: f64) -> Self {
                value as Self
            }

            #[inline]
            fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self {
                #[cfg(soft_floats)]
                {
                    // Between 0 and infinity, where degrees are, floats order as their bits.
                    let (a, b, most) = (self.to_bits(), other.to_bits(), Self::INFINITY.to_bits());
                    if (a | b) >> ($bits::BITS - 1) == 0 {
                        return if a < b && b <= most { then } else { otherwise };
                    }
                }
                if self < other { then } else { otherwise }
            }

            #[inline]
            fn if_nan(self, other: Self, then: Self, otherwise: Self) -> Self {
                #[cfg(soft_floats)]
                let is_nan = |x: Self| x.to_bits() << 1 > Self::INFINITY.to_bits() << 1;
                #[cfg(not(soft_floats))]
                let is_nan = Self::is_nan;
                if is_nan(self) | is_nan(other) { then } else { otherwise }
            }

            #[inline]
            fn abs(self) -> Self {
                $float::abs(self)
            }

            #[inline]
            fn sqrt(self) -> Self {
                super::$sqrt(self)
            }

            #[inline]
            fn low_bits_to_exponent(self) -> Self {
                Self::from_bits(self.to_bits() << Self::FRACTION_BITS)
            }

            #[inline]
            fn split(self) -> (Self, Self) {
                const FRACTION: $bits = (1 << <$float>::FRACTION_BITS) - 1;
                let exponent = (self.to_bits() >> Self::FRACTION_BITS) as i32 as Self;
                (exponent, Self::from_bits(self.to_bits() & FRACTION | Self::ONE.to_bits()))
            }
        }

        impl Float for $float {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const NAN: Self = $float::NAN;
            const EPSILON: Self = $float::EPSILON;

            #[inline]
            fn widen(self) -> f64 {
                self.into()
            }

            #[inline]
            fn low_bits(self) -> u16 {
                self.to_bits() as u16
            }

            #[inline]
            fn with_low_bits(number: usize) -> Self {
                Self::from_bits(number as $bits)
            }

            #[inline(always)]
            fn rank(self) -> i64 {
                let size = self.abs().to_bits().cast_signed();
                (if self.is_sign_negative() { -size } else { size }).into()
            }

            #[inline]
            fn from_index(index: usize) -> Self {
                index as u32 as Self
            }
        }
    };
}

float!(f32, u32, sqrt_f32);
float!(f64, u64, sqrt_f64);
