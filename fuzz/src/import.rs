//! Imports any bytes as each format, through the whole of `fuzzy_rules!`.

#![no_main]

#[path = "../../fuzzy-macros/src/diagnostic.rs"]
mod diagnostic;
#[path = "../../fuzzy-macros/src/import/mod.rs"]
mod import;
#[path = "../../fuzzy-macros/src/invocation.rs"]
mod invocation;
#[path = "../../fuzzy-macros/src/options.rs"]
mod options;
#[path = "../../fuzzy-macros/src/rules/mod.rs"]
mod rules;

use quote::quote;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = std::env::temp_dir().join(format!("fuzzy-rules-fuzz-{}", std::process::id()));
    std::fs::write(&file, bytes).expect("a writable temporary folder");
    let path = file.to_str().expect("a path in UTF-8");
    let options = match bytes.len() % 3 {
        0 => quote!(),
        1 => quote!(float = f64),
        _ => quote!(sampling = source, clamp = true),
    };
    for format in [quote!(fll), quote!(fis), quote!(fcl)] {
        let tokens =
            quote!(fuzzy_rules; #[options(format = #format, #options)] system Fuzzed from #path;);
        assert!(!invocation::expand(tokens, rules::expand).to_string().contains("this is a bug"));
    }
});
