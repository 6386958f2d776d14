//! Every diagnostic, as rustc prints it. `TRYBUILD=overwrite` records new output.

use std::fs;
use std::path::Path;

#[test]
fn diagnostics() {
    // trybuild compiles the cases as a crate inside the target folder, so the files that they
    // import go where a relative path finds them wherever that folder is.
    for file in ["broken.fll", "quirky.fcl"] {
        let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file);
        fs::copy(Path::new("tests/ui/import").join(file), copy).unwrap();
    }
    trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
}
