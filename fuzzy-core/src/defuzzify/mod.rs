//! Defuzzifiers that loop over static tables. The closed forms are generated as plain arithmetic.

mod aggregate;
mod dense;
mod kahan;
mod levels;
mod maxima;
pub mod panels;
mod rows;
mod sampled;
mod slices;
mod sweep;
mod valley;
mod wide;

pub use aggregate::{Aggregate, Layer, bisector, centroid, curved_bisector, maximum};
pub use dense::{Aligned, Dense, DenseLayer, DenseLayerIn, GROUP, Group, window};
pub use levels::{level_rows, spread_at};
pub use maxima::Maximum;
pub use rows::weigh_rows;
pub use sampled::Samples;
pub use slices::Slices;
pub use sweep::Active;
pub use valley::EMPTY_HEIGHT;
pub use wide::VectorWidth;

/// Areas are scaled by this, so that those of denormal degrees keep their digits.
pub const AREA_SCALE: f64 = (1u64 << 60) as f64;

/// The centroid of a sum takes this many layers at a time, and needs working space for no more.
pub const SUMMED_AT_ONCE: usize = 32;
