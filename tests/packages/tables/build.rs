//! Writes the random tables as source, for the macro to compile.

use std::fmt::Write;

#[allow(dead_code)]
#[path = "src/lib.rs"]
mod tables;

fn main() {
    let (mut code, mut list) = (String::new(), String::new());
    for (index, table) in tables::random_tables().iter().enumerate() {
        let source = table.source();
        writeln!(code, "mod plain{index} {{ fuzzy_rules::fuzzy_rules! {{ {source} }} }}").unwrap();
        let soft =
            format!("fuzzy_macros::fuzzy_rules! {{ soft_floats plain fuzzy_rules; {source} }}");
        writeln!(code, "mod soft{index} {{ {soft} }}").unwrap();
        let float = if table.is_double { "f64" } else { "f32" };
        let (inputs, outputs) = (table.axes.len(), table.outputs);
        let types =
            format!("plain{index}::Table, soft{index}::Table, {float}, {inputs}, {outputs}");
        writeln!(list, "check::<{types}>,").unwrap();
    }
    let path = std::path::Path::new(&std::env::var_os("OUT_DIR").unwrap()).join("tables.rs");
    std::fs::write(path, format!("{code} const CHECKS: &[fn(&Table)] = &[{list}];")).unwrap();
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-env-changed=TABLES_SEED");
}
