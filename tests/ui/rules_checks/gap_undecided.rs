// There is no gap, but the proof cannot tell which rule wins `highest(1)` in an earlier block.
fuzzy_rules::fuzzy_rules! {
    system Winner {
        input x in 0..=1 evenly { low, high }
        output mood by blend { calm: 0, angry: 1 }
        output pace by blend { walk: 1, run: 5 }
        #[options(activation = highest(1))]
        rules {
            if x is low then mood is calm;
            if x is high then mood is angry;
        }
        rules {
            if mood is calm then pace is walk;
            if mood is angry then pace is run;
        }
    }
}

fn main() {}
