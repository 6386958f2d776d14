#![deny(deprecated)]

fuzzy_rules::fuzzy_rules! {
    system Repeats {
        input heat in 0..=10 evenly { cold, hot }
        input load in 0..=1 evenly { low, high }
        output fan in 0..=100 by centroid default 0 evenly { slow, fast }
        rules {
            if heat is hot and load is low then fan is slow;
            if heat is cold and load is high then fan is slow;
            if load is low and heat is hot then fan is fast;
            if load is high and heat is cold then fan is slow;
        }
    }

    // None of these is a mistake.
    system Meant {
        input heat in 0..=10 evenly { cold, hot }
        #[options(aggregation = sum)]
        output votes by blend default 0 { slow: 1, fast: 2 }
        output fan in 0..=100 by centroid default 0 evenly { slow, fast }
        output total by weighted_sum { base: 1, extra: 2 }
        rules {
            if heat is hot then votes is fast;
            if heat is hot then votes is fast;
            if heat is cold then votes is slow with 0.7;
            if heat is cold then votes is fast with 0.3;
            if heat is hot then fan is fast;
            if heat is hot then fan is not slow;
            if heat is hot then total is base;
            if heat is hot then total is extra;
        }
    }
}

fn main() {}
