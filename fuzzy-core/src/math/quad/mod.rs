//! Four `f32`s in one register, on each instruction set that every CPU of a target has.
//!
//! SAFETY, for every block here and below: an instruction set's module exists only where it is
//! enabled for the whole program, none of its intrinsics touches memory, and a register and
//! `[f32; 4]` both accept any bits.
#![allow(unsafe_code)]

use core::mem::transmute;
use core::ops::{Add, Div, Mul, Sub};

use super::Lanes;

/// Functions of registers. A comparison sets every bit of a lane, or none.
macro_rules! instructions {
    ($($name:ident($($operand:ident),*) = $intrinsics:expr;)*) => {$(
        #[inline(always)]
        pub fn $name($($operand: Register),*) -> Register {
            unsafe { $intrinsics }
        }
    )*};
}

#[cfg_attr(target_arch = "x86_64", path = "sse2.rs")]
#[cfg_attr(target_arch = "aarch64", path = "neon.rs")]
#[cfg_attr(target_arch = "wasm32", path = "simd128.rs")]
mod cpu;

// Unlike libm's, these let a loop around them vectorise.
pub(super) use cpu::{sqrt_f32, sqrt_f64};

/// Lets one call work on four terms at a time.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Quad(cpu::Register);

impl Quad {
    /// Packs four floats.
    #[inline]
    pub fn new(lanes: [f32; 4]) -> Self {
        unsafe { transmute::<[f32; 4], Self>(lanes) }
    }

    /// Unpacks them.
    #[inline]
    pub fn lanes(self) -> [f32; 4] {
        unsafe { transmute::<Self, [f32; 4]>(self) }
    }

    /// One lane in all four. Going through `lanes` would let LLVM redo that lane's work as a scalar,
    /// and turn its selects into branches.
    #[inline(always)]
    pub fn spread(self, lane: usize) -> Self {
        Self(cpu::spread(self.0, lane))
    }

    /// A bit for each lane that is at most `other`'s.
    #[inline]
    pub fn at_most(self, other: Self) -> u32 {
        cpu::at_most(self.0, other.0)
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident,)*) => {$(
        impl $operator for Quad {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(cpu::$method(self.0, other.0))
            }
        }
    )*};
}

arithmetic! {
    Add add,
    Sub sub,
    Mul mul,
    Div div,
}

impl Lanes for Quad {
    const FRACTION_BITS: u32 = f32::FRACTION_BITS;
    const EXPONENT_BIAS: u32 = f32::EXPONENT_BIAS;

    #[inline]
    fn of(value: f64) -> Self {
        Self::new([value as f32; 4])
    }

    #[inline]
    fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self {
        Self(cpu::select(cpu::less(self.0, other.0), then.0, otherwise.0))
    }

    #[inline]
    fn if_nan(self, other: Self, then: Self, otherwise: Self) -> Self {
        Self(cpu::select(cpu::ordered(self.0, other.0), otherwise.0, then.0))
    }

    #[inline]
    fn abs(self) -> Self {
        Self(cpu::abs(self.0))
    }

    #[inline]
    fn sqrt(self) -> Self {
        Self(cpu::sqrt(self.0))
    }

    #[inline]
    fn low_bits_to_exponent(self) -> Self {
        Self(cpu::to_exponent(self.0))
    }

    #[inline]
    fn split(self) -> (Self, Self) {
        let fraction = cpu::and(self.0, Self::new([f32::from_bits(0x007f_ffff); 4]).0);
        (Self(cpu::exponent(self.0)), Self(cpu::or(fraction, Self::of(1.0).0)))
    }

    #[inline]
    fn least(self, other: Self) -> Self {
        Self(cpu::least(self.0, other.0))
    }

    #[inline]
    fn greatest(self, other: Self) -> Self {
        Self(cpu::greatest(self.0, other.0))
    }
}
