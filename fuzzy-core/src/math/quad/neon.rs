//! 64-bit Arm.

use core::arch::aarch64::*;
use core::arch::aarch64::{vreinterpretq_f32_u32 as floats, vreinterpretq_u32_f32 as bits};

pub type Register = float32x4_t;

instructions! {
    add(a, b) = vaddq_f32(a, b);
    sub(a, b) = vsubq_f32(a, b);
    mul(a, b) = vmulq_f32(a, b);
    div(a, b) = vdivq_f32(a, b);
    sqrt(a) = vsqrtq_f32(a);
    abs(a) = vabsq_f32(a);
    // `fmin` and `fminnm` would treat NaN and the zeros otherwise than `Lanes::least`.
    least(a, b) = vbslq_f32(vcltq_f32(a, b), a, b);
    greatest(a, b) = vbslq_f32(vcltq_f32(b, a), a, b);
    less(a, b) = floats(vcltq_f32(a, b));
    ordered(a, b) = floats(vandq_u32(vceqq_f32(a, a), vceqq_f32(b, b)));
    and(a, b) = floats(vandq_u32(bits(a), bits(b)));
    or(a, b) = floats(vorrq_u32(bits(a), bits(b)));
    select(mask, a, b) = vbslq_f32(bits(mask), a, b);
    to_exponent(a) = floats(vshlq_n_u32::<23>(bits(a)));
    exponent(a) = vcvtq_f32_u32(vshrq_n_u32::<23>(bits(a)));
}

#[inline(always)]
pub fn spread(a: Register, lane: usize) -> Register {
unsafe {match lane {0 => vdupq_laneq_f32::<0>(a),1 => vdupq_laneq_f32::<1>(a),2 => vdupq_laneq_f32::<2>(a),_ => vdupq_laneq_f32::<3>(a),}}
}

#[inline]
pub fn at_most(a: Register, b: Register) -> u32 {
    let places = super::Quad::new([1, 2, 4, 8].map(f32::from_bits)).0;
    unsafe { vaddvq_u32(vandq_u32(vcleq_f32(a, b), bits(places))) }
}

#[inline]
pub fn sqrt_f32(value: f32) -> f32 {
    unsafe { vget_lane_f32::<0>(vsqrt_f32(vdup_n_f32(value))) }
}

#[inline]
pub fn sqrt_f64(value: f64) -> f64 {
    unsafe { vget_lane_f64::<0>(vsqrt_f64(vdup_n_f64(value))) }
}
