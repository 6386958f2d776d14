//! x86-64.

use core::arch::x86_64::*;

pub type Register = __m128;

instructions! {
    add(a, b) = _mm_add_ps(a, b);
    sub(a, b) = _mm_sub_ps(a, b);
    mul(a, b) = _mm_mul_ps(a, b);
    div(a, b) = _mm_div_ps(a, b);
    sqrt(a) = _mm_sqrt_ps(a);
    abs(a) = _mm_andnot_ps(_mm_set1_ps(-0.0), a);
    least(a, b) = _mm_min_ps(a, b);
    greatest(a, b) = _mm_max_ps(a, b);
    less(a, b) = _mm_cmplt_ps(a, b);
    ordered(a, b) = _mm_cmpord_ps(a, b);
    and(a, b) = _mm_and_ps(a, b);
    or(a, b) = _mm_or_ps(a, b);
    select(mask, a, b) = _mm_or_ps(_mm_and_ps(mask, a), _mm_andnot_ps(mask, b));
    to_exponent(a) = _mm_castsi128_ps(_mm_slli_epi32::<23>(_mm_castps_si128(a)));
    exponent(a) = _mm_cvtepi32_ps(_mm_srli_epi32::<23>(_mm_castps_si128(a)));
}

#[inline(always)]
pub fn spread(a: Register, lane: usize) -> Register {
unsafe {match lane {0 => _mm_shuffle_ps::<0x00>(a, a),1 => _mm_shuffle_ps::<0x55>(a, a),2 => _mm_shuffle_ps::<0xaa>(a, a),_ => _mm_shuffle_ps::<0xff>(a, a),}}
}

#[inline]
pub fn at_most(a: Register, b: Register) -> u32 {
    unsafe { _mm_movemask_ps(_mm_cmple_ps(a, b)) as u32 }
}

#[inline]
pub fn sqrt_f32(value: f32) -> f32 {
    unsafe { _mm_cvtss_f32(_mm_sqrt_ss(_mm_set_ss(value))) }
}

#[inline]
pub fn sqrt_f64(value: f64) -> f64 {
    unsafe { _mm_cvtsd_f64(_mm_sqrt_sd(_mm_setzero_pd(), _mm_set_sd(value))) }
}
