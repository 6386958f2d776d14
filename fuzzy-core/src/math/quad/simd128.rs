//! WebAssembly, whose instructions are all safe.
#![allow(unused_unsafe)]

use core::arch::wasm32::*;

pub type Register = v128;

instructions! {
    add(a, b) = f32x4_add(a, b);
    sub(a, b) = f32x4_sub(a, b);
    mul(a, b) = f32x4_mul(a, b);
    div(a, b) = f32x4_div(a, b);
    sqrt(a) = f32x4_sqrt(a);
    abs(a) = f32x4_abs(a);
    // These give their first operand if either is NaN.
    least(a, b) = f32x4_pmin(b, a);
    greatest(a, b) = f32x4_pmax(b, a);
    less(a, b) = f32x4_lt(a, b);
    ordered(a, b) = v128_and(f32x4_eq(a, a), f32x4_eq(b, b));
    and(a, b) = v128_and(a, b);
    or(a, b) = v128_or(a, b);
    select(mask, a, b) = v128_bitselect(a, b, mask);
    to_exponent(a) = u32x4_shl(a, 23);
    exponent(a) = f32x4_convert_i32x4(u32x4_shr(a, 23));
}

#[inline(always)]
pub fn spread(a: Register, lane: usize) -> Register {
match lane {0 => i32x4_shuffle::<0, 0, 0, 0>(a, a),1 => i32x4_shuffle::<1, 1, 1, 1>(a, a),2 => i32x4_shuffle::<2, 2, 2, 2>(a, a),_ => i32x4_shuffle::<3, 3, 3, 3>(a, a),}
}

#[inline]
pub fn at_most(a: Register, b: Register) -> u32 {
    u32x4_bitmask(f32x4_le(a, b)).into()
}

#[inline]
pub fn sqrt_f32(value: f32) -> f32 {
    f32x4_extract_lane::<0>(f32x4_sqrt(f32x4_splat(value)))
}

#[inline]
pub fn sqrt_f64(value: f64) -> f64 {
    f64x2_extract_lane::<0>(f64x2_sqrt(f64x2_splat(value)))
}
