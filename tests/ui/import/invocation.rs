use fuzzy_rules::fuzzy_rules;

fuzzy_rules! {
    system Missing from "controllers/missing.fis";

    system Folder from ".";

    system NoFormat from "Cargo.toml";
}

fn main() {}
