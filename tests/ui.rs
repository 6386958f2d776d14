//! Every diagnostic, as rustc prints it. `TRYBUILD=overwrite` records new output.

#[test]
fn diagnostics() {
    trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
}
