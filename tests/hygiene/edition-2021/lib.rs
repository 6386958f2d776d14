//! Every form of a fuzzy system compiles cleanly in edition 2021 and without `std`.

#![no_std]
#![deny(warnings, missing_docs, clippy::pedantic)]
#![forbid(unsafe_code)]

#[path = "../surroundings.rs"]
pub mod surroundings;
