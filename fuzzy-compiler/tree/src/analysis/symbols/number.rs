//! Numbers whose type the macro may not know.
//!
//! `x < 0.1` means one thing for an `f32` and another for an `f64`, and `n != 0` leaves more values to
//! an `i32` than to a `u32`. So everything about a number is kept for two *readings*. For a float they
//! are `f32` and `f64`. For an integer, the first has every value that its type might have, and the
//! second only those that it is sure to have. A proof must hold in both readings, and a counterexample
//! must exist in both.

pub use crate::types::Primitive;

/// Past every key. No integer literal that the analysis reads comes near it.
pub const FAR: i128 = 1 << 122;

/// The largest integer literal that is read.
pub const LARGEST: i128 = 1 << 120;

/// Keys from `low` to `high`, both included. A key is an integer that stands for a value and keeps its
/// order, so that one kind of test serves floats, integers, flags and variants.
#[derive(Clone, Copy)]
pub struct KeyRange {
    pub low: i128,
    pub high: i128,
}

impl KeyRange {
    /// Every value but NaN.
    pub const ALL: Self = Self { low: -FAR, high: FAR };

    pub fn only(key: i128) -> Self {
        Self { low: key, high: key }
    }

    pub fn has(self, key: i128) -> bool {
        self.low <= key && key <= self.high
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The values that an integer type is sure to have, given that these literals fit it.
    pub fn implied_by_literals(self) -> Self {
        let mut sure = Self { low: 0, high: 127 };
        while sure.high < self.high || -sure.high - 1 > self.low {
            // The next type up is the unsigned one of the same size, or else the signed one of twice it.
            let bits = sure.high.count_ones();
            let bits = if bits.is_multiple_of(8) { 2 * bits - 1 } else { bits + 1 };
            sure.high = (1 << bits.min(121)) - 1;
        }
        if self.low < 0 {
            sure.low = self.low.min(-128);
        }
        sure
    }
}

impl Primitive {
    /// The values of an integer type.
    pub fn range(self, reading: usize) -> Option<KeyRange> {
        let Self::Whole { is_signed, bits } = self else { return None };
        let size = 1 << (bits[reading] - u32::from(is_signed)).min(121);
        Some(KeyRange { low: if is_signed { -size } else { 0 }, high: size - 1 })
    }

    /// The value of `u8::MAX` and the like, if it is the same on every target.
    pub fn constant(self, name: &str) -> Option<KnownNumber> {
        let float = |value: f64| Some(KnownNumber::Float([value; 2]));
        let most = if self == Self::Single { f32::MAX.into() } else { f64::MAX };
        match (self, name) {
            (Self::Whole { bits: [wide @ ..=64, narrow], .. }, _) if wide == narrow => match name {
                "MIN" => Some(KnownNumber::Whole(self.range(0)?.low)),
                "MAX" => Some(KnownNumber::Whole(self.range(0)?.high)),
                _ => None,
            },
            (Self::Single | Self::Double, "INFINITY") => float(f64::INFINITY),
            (Self::Single | Self::Double, "NEG_INFINITY") => float(f64::NEG_INFINITY),
            (Self::Single | Self::Double, "MAX") => float(most),
            (Self::Single | Self::Double, "MIN") => float(-most),
            _ => None,
        }
    }
}

/// The value of a literal or of a constant. It is never NaN.
#[derive(Clone, Copy)]
pub enum KnownNumber {
    Whole(i128),
    /// As an `f32`, and as an `f64`.
    Float([f64; 2]),
}

impl KnownNumber {
    /// An `f64`, and the `f32` that a cast makes of it.
    pub fn cast_from(value: f64) -> Self {
        Self::Float([rounded(value, 0), value])
    }

    pub fn in_reading(self, reading: usize) -> f64 {
        match self {
            Self::Whole(value) => value as f64,
            Self::Float(values) => values[reading],
        }
    }
}

/// The value as a float of that reading.
pub fn rounded(value: f64, reading: usize) -> f64 {
    if reading == 0 { (value as f32).into() } else { value }
}

/// The key of a float. Neighbours have neighbouring keys, and both zeros have 0.
pub fn key_of(value: f64, reading: usize) -> i128 {
    let size = value.abs();
    let key: i128 =
        if reading == 0 { (size as f32).to_bits().into() } else { size.to_bits().into() };
    if value < 0.0 { -key } else { key }
}

/// The inverse of [`key_of`].
pub fn float_of(key: i128, reading: usize) -> f64 {
    let bits = key.abs();
    let size =
        if reading == 0 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) };
    if key < 0 { -size } else { size }
}
