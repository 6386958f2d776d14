//! Which targets the build script takes to have floats in software.

#[path = "../build/floats.rs"]
mod floats;

/// A target, rustc's flags, and whether the assembly for `a * b` from Rust 1.95 calls a routine.
const TARGETS: &[(&str, &str, bool)] = &[
    ("thumbv6m-none-eabi", "", true),
    ("thumbv7m-none-eabi", "-Ctarget-cpu=cortex-m3", true),
    ("thumbv7em-none-eabi", "", true),
    ("thumbv7em-none-eabi", "-C target-cpu=cortex-m4", false),
    ("thumbv7em-none-eabi", "-Ctarget-cpu=cortex-m7", false),
    ("thumbv7em-none-eabi", "-Ctarget-feature=+vfp4d16sp", false),
    ("thumbv7em-none-eabi", "-Ctarget-cpu=cortex-m4 -Ctarget-feature=-fpregs", true),
    ("thumbv7em-none-eabihf", "", false),
    ("thumbv8m.main-none-eabi", "-Ctarget-cpu=cortex-m33", false),
    ("thumbv8m.main-none-eabi", "-Ctarget-cpu=cortex-m55", false),
    ("thumbv8m.main-none-eabi", "-Ctarget-feature=+dsp,+fp-armv8d16sp", false),
    ("thumbv7em-nuttx-eabi", "", true),
    ("thumbv7em-nuttx-eabihf", "", false),
    ("armv7r-none-eabi", "-Ctarget-cpu=cortex-r5", false),
    ("armv7a-none-eabi", "-Ctarget-cpu=cortex-a7", true),
    ("armv7-unknown-linux-gnueabi", "", true),
    ("arm-unknown-linux-gnueabi", "", true),
    ("armv5te-unknown-linux-musleabi", "", true),
    ("armv7-linux-androideabi", "", false),
    ("aarch64-unknown-none-softfloat", "", true),
    ("aarch64-unknown-none", "", false),
    ("loongarch64-unknown-none-softfloat", "", true),
    ("riscv32imc-esp-espidf", "", true),
    ("riscv32imac-unknown-nuttx-elf", "", true),
    ("riscv32imac-unknown-none-elf", "-Ctarget-feature=+f", false),
    ("riscv32imafc-unknown-none-elf", "", false),
    ("riscv64gc-unknown-linux-gnu", "", false),
    ("x86_64-unknown-none", "", true),
    ("x86_64-unknown-linux-gnu", "", false),
    ("wasm32-unknown-unknown", "", false),
];

#[test]
fn floats_are_soft_just_where_rustc_calls_a_routine() {
    for &(triple, flags, calls_a_routine) in TARGETS {
        let features = if triple == "x86_64-unknown-linux-gnu" { "fxsr,sse,sse2" } else { "fxsr" };
        let found = floats::are_soft(triple, features, &flags.replace(' ', "\x1f"));
        assert_eq!(found, calls_a_routine, "{triple} {flags}");
    }
}
