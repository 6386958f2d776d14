//! Inline SVG for rustdoc, behind the `pictures` feature.

pub mod svg;
pub mod tree;
