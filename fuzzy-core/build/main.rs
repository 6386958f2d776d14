//! Tells the runtime whether the target computes floats in software.

mod floats;

use std::env::var;

fn main() {
    let [triple, features, flags] =
        ["TARGET", "CARGO_CFG_TARGET_FEATURE", "CARGO_ENCODED_RUSTFLAGS"]
            .map(|name| var(name).unwrap_or_default());
    if floats::are_soft(&triple, &features, &flags) {
        println!("cargo::rustc-cfg=soft_floats");
    }
    println!("cargo::rustc-check-cfg=cfg(soft_floats)");
    println!("cargo::rerun-if-changed=build");
}
