//! Whether a target computes floats in software.
//!
//! Stable Rust has no `cfg` for the floating-point units of Arm and RISC-V, so this goes by the name
//! of the target and by rustc's flags. A wrong answer costs speed, and never changes a result.

/// The cores for which LLVM turns on a floating-point unit. Each name starts with one of these.
const CORES_WITH_FLOATS: [&str; 13] = [
    "cortex-m4",
    "cortex-m7",
    "cortex-m33",
    "cortex-m35p",
    "cortex-m5",
    "cortex-m85",
    "cortex-r4f",
    "cortex-r5",
    "cortex-r7",
    "cortex-r8",
    "cortex-a",
    "arm1136jf",
    "arm1176jzf",
];

/// `features` are those that `cfg` shows, and `flags` is `CARGO_ENCODED_RUSTFLAGS`.
pub fn are_soft(triple: &str, features: &str, flags: &str) -> bool {
    let arch = triple.split('-').next().unwrap_or_default();
    let values = |option: &'static str| {
        flags.split('\x1f').filter_map(move |flag| Some(flag.split_once(option)?.1))
    };
    // Of several settings for one thing, the last counts.
    let setting = |names: &dyn Fn(&str) -> bool| {
        let settings = values("target-feature=").flat_map(|list| list.split(','));
        let mut own = settings.filter(|setting| setting.get(1..).is_some_and(names));
        Some(own.next_back()?.starts_with('+'))
    };
    if triple.ends_with("softfloat") {
        return true;
    }
    if let Some(extensions) = arch.strip_prefix("riscv32").or(arch.strip_prefix("riscv64")) {
        let is_named = !extensions.starts_with(['i', 'e']) || extensions.contains('f');
        return !setting(&|name| name == "f" || name == "d").unwrap_or(is_named);
    }
    if triple.ends_with("eabi") && !triple.ends_with("androideabi") {
        // The older and the larger cores' targets forbid a unit, until a flag lifts that.
        let forbids = ["v4t", "v5te", "v6", "v7", "v7a"].iter().any(|end| arch.ends_with(end));
        let is_unit =
            |name: &str| ["vfp", "fp-armv8", "neon"].iter().any(|own| name.starts_with(own));
        let has_core = values("target-cpu=")
            .next_back()
            .is_some_and(|core| CORES_WITH_FLOATS.iter().any(|own| core.starts_with(own)));
        return setting(&|name| name == "soft-float").unwrap_or(forbids)
            || setting(&|name| name == "fpregs") == Some(false)
            || !setting(&is_unit).unwrap_or(has_core);
    }
    match arch {
        "x86_64" => !features.split(',').any(|feature| feature == "sse2"),
        "xtensa" => triple.contains("esp32s2"),
        _ => matches!(arch, "avr" | "msp430"),
    }
}
