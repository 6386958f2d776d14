#![deny(deprecated)]

use fuzzy_rules::fuzzy_rules;

fuzzy_rules! {
    system Broken from "../../../tmp/broken.fll";

    system Quirky from "../../../tmp/quirky.fcl";

    #[options(allow(file_quirk))]
    system Allowed from "../../../tmp/quirky.fcl";

    #[options(block = "fun")]
    system NoSuchBlock from "../../../tmp/quirky.fcl";
}

fn main() {
    let _: f32 = Broken { heat: 1.0 }.eval().fan;
}
