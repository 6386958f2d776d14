#![deny(deprecated)]

fuzzy_rules::fuzzy_rules! {
    system Dead {
        input heat in 0..=10 evenly { cold, mild, hot }
        input on: bool;
        output fan: degree;
        rules {
            if heat is cold and heat is hot then fan;
            if on and not on then fan;
            if heat is mild then fan with 0;
            if heat is cold and heat is mild then fan;
            if heat is hot and heat is not hot then fan;
        }
        #[options(activation = threshold(> 0.5))]
        rules {
            if heat is hot then fan with 0.4;
        }
    }
}

fn main() {}
