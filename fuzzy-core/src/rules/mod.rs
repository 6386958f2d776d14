//! Rule bases that are too large, or too sparse, for straight-line code.

mod activation;

pub use activation::{Activation, Comparison};
