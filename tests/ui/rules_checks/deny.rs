fuzzy_rules::fuzzy_rules! {
    #[options(deny(unused_term))]
    terms Level in 0..=1 evenly { low, middle, high }

    // The claims are true, but the proof cannot tell which rule wins `highest(1)`.
    #[options(deny(unproved, unused_input))]
    system Strict {
        input x in Level;
        input spare: bool;
        output y by blend default 5 { low: 0, high: 1 }
        #[options(activation = highest(1))]
        rules { if x is low then y is low; if x is high then y is high; }
        #[options(allow(unproved))]
        ensure y <= 5;
    }

    #[options(allow(unproved))]
    system Lenient {
        input x in 0..=1 evenly { low, high }
        output y by blend default 5 { low: 0, high: 1 }
        #[options(activation = highest(1))]
        rules { if x is low then y is low; if x is high then y is high; }
        ensure y <= 1;
        #[options(deny(unproved))]
        ensure y <= 2;
    }
}

fuzzy_rules::fuzzy_rules! {
    #[options(allow(gap, dead_rule), deny(dead_rule, unprooved))]
    #[deny(unproved)]
    system Muddled {
        #[options(deny(unused_input))]
        input x: degree;
        output y: degree;
        rules { if x then y; }
        #[options(deny = unproved)]
        ensure y <= 1;
    }
}

fuzzy_rules::decision_tree! {
    #[options(deny(same_branches))]
    tree Same(armed: bool) -> u8 {
        if armed { 1 } else { 1 }
    }
}

fn main() {}
