//! Writes an import for each `FILE.tsv` and each `FILE.error` under the folder named by `CORPUS`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("a folder").map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn main() {
    let folder = env::var("CORPUS").expect("CORPUS names a folder");
    println!("cargo::rerun-if-env-changed=CORPUS\ncargo::rerun-if-changed={folder}");
    let mut paths = files_under(Path::new(&folder));
    paths.sort();

    let (mut accepted, mut refused) = (String::new(), String::new());
    for (index, path) in paths.iter().enumerate() {
        let file = path.with_extension("");
        match path.extension().and_then(|extension| extension.to_str()) {
            // A table such as `SOURCES.tsv` belongs to no system.
            Some("tsv") if file.extension().is_some() => writeln!(accepted, "{file:?},").unwrap(),
            Some("error") => writeln!(refused, "system Refused{index} from {file:?};").unwrap(),
            _ => {}
        }
    }
    let out = PathBuf::from(env::var("OUT_DIR").unwrap());
    fs::write(out.join("accepted.rs"), format!("systems! {{\n{accepted}}}\n")).unwrap();
    fs::write(out.join("refused.rs"), format!("fuzzy_rules::fuzzy_rules! {{\n{refused}}}\n"))
        .unwrap();
}
