//! Defuzzifiers that loop over static tables. The closed forms are generated as plain arithmetic.

mod aggregate;
mod levels;
mod maxima;
mod sampled;
mod sweep;

pub use aggregate::{Aggregate, Layer, bisector, centroid, maximum};
pub use levels::level_rows;
pub use maxima::Maximum;
pub use sampled::{SampledLayer, Samples};
pub use sweep::Active;

/// Areas are scaled by this, so that those of denormal degrees keep their digits.
pub const AREA_SCALE: f64 = (1u64 << 60) as f64;
