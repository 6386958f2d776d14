//! The same tables as someone would write them by hand. They find the input's cell, read its four
//! corners, and ignore NaN.

pub const EVEN_PEAKS: [f32; 7] = [-3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0];
pub const UNEVEN_PEAKS: [f32; 7] = [-3.0, -1.4, -0.5, 0.0, 0.6, 1.5, 3.0];

/// The term of each cell, from 0 to 6.
static TERMS: [u8; 64] = {
    let (mut terms, mut cell) = ([0; 64], 0);
    while cell < 49 {
        let sum = (cell / 7 + cell % 7) as u8;
        terms[cell] = if sum > 9 { 6 } else { sum.saturating_sub(3) };
        cell += 1;
    }
    terms
};

pub static VALUES: [f32; 64] = {
    let (mut values, mut cell) = ([0.0; 64], 0);
    while cell < 49 {
        values[cell] = TERMS[cell] as f32 - 3.0;
        cell += 1;
    }
    values
};

/// The three outputs of each cell, padded to fill a register.
pub static GAINS: [[f32; 4]; 49] = {
    const D: [[i8; 7]; 7] = [
        [-3, -3, 1, 0, -1, -2, 3],
        [2, 1, 3, -2, -3, -3, 1],
        [0, -1, 3, 3, 2, -3, -1],
        [-2, -3, 2, 1, 0, -1, 3],
        [3, -3, 0, -1, -2, -3, 2],
        [1, 0, 3, 3, -3, -3, 0],
        [-1, -2, 3, 2, 1, 0, 3],
    ];
    let (mut gains, mut cell) = ([[0.0; 4]; 49], 0);
    while cell < 49 {
        let (row, column) = (cell / 7, cell % 7);
        gains[cell] = [VALUES[cell], VALUES[row * 7 + 6 - column], D[row][column] as f32, 0.0];
        cell += 1;
    }
    gains
};

static UNEVEN_SLOPES: [f32; 6] = {
    let (mut slopes, mut at) = ([0.0; 6], 0);
    while at < 6 {
        slopes[at] = 1.0 / (UNEVEN_PEAKS[at + 1] - UNEVEN_PEAKS[at]);
        at += 1;
    }
    slopes
};

#[inline(always)]
fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The lower of the two terms around `x`, and the degree of the upper.
#[inline(always)]
#[expect(clippy::manual_clamp, reason = "`clamp` would let a NaN through to the index")]
fn even_cell(x: f32) -> (usize, f32) {
    let x = (x + 3.0).max(0.0).min(6.0);
    let term = (x as u32).min(5);
    (term as usize, x - term as f32)
}

#[inline(always)]
fn uneven_cell(x: f32) -> (usize, f32) {
    let x = min(max(x, -3.0), 3.0);
    let term = (1..6).map(|peak| usize::from(x >= UNEVEN_PEAKS[peak])).sum::<usize>();
    (term, (x - UNEVEN_PEAKS[term]) * UNEVEN_SLOPES[term])
}

/// The first corner, and the strengths of all four under min.
#[inline(always)]
fn corners((i, u): (usize, f32), (j, v): (usize, f32)) -> (usize, [f32; 4]) {
    (i * 7 + j, [min(1.0 - u, 1.0 - v), min(1.0 - u, v), min(u, 1.0 - v), min(u, v)])
}

#[inline(always)]
fn bilinear((i, u): (usize, f32), (j, v): (usize, f32)) -> f32 {
    let k = i * 7 + j;
    (1.0 - u) * ((1.0 - v) * VALUES[k] + v * VALUES[k + 1])
        + u * ((1.0 - v) * VALUES[k + 7] + v * VALUES[k + 8])
}

pub fn even_min(e: f32, r: f32) -> f32 {
    let (k, w) = corners(even_cell(e), even_cell(r));
    (w[0] * VALUES[k] + w[1] * VALUES[k + 1] + w[2] * VALUES[k + 7] + w[3] * VALUES[k + 8])
        / (w[0] + w[1] + w[2] + w[3])
}

pub fn even_product(e: f32, r: f32) -> f32 {
    bilinear(even_cell(e), even_cell(r))
}

pub fn pid(e: f32, r: f32) -> f32 {
    let (k, w) = corners(even_cell(e), even_cell(r));
    let total = w[0] + w[1] + w[2] + w[3];
    let [p, i, d, _]: [f32; 4] = std::array::from_fn(|n| {
        (w[0] * GAINS[k][n]
            + w[1] * GAINS[k + 1][n]
            + w[2] * GAINS[k + 7][n]
            + w[3] * GAINS[k + 8][n])
            / total
    });
    p + 2.0 * i + 4.0 * d
}

pub fn uneven_blend(x: f32, z: f32) -> f32 {
    bilinear(uneven_cell(x), uneven_cell(z))
}

pub fn uneven_centroid(x: f32, z: f32) -> f32 {
    let (k, w) = corners(uneven_cell(x), uneven_cell(z));
    let terms = [TERMS[k], TERMS[k + 1], TERMS[k + 7], TERMS[k + 8]];
    // The four cells conclude at most three neighbouring terms.
    let heights: [f32; 3] = std::array::from_fn(|n| {
        (0..4).fold(0.0, |most, corner| {
            let mask = u32::from(terms[corner] == terms[0] + n as u8).wrapping_neg();
            max(most, f32::from_bits(w[corner].to_bits() & mask))
        })
    });
    let [low, middle, high] = heights;
    let a = heights.map(|height| height * (2.0 - height));
    let o = [min(min(low, middle), 0.5), min(min(middle, high), 0.5)].map(|m| m * (1.0 - m));
    f32::from(terms[0]) - 3.0
        + (a[1] + 2.0 * a[2] - 0.5 * o[0] - 1.5 * o[1]) / (a[0] + a[1] + a[2] - o[0] - o[1])
}
