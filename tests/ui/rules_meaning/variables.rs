use fuzzy_rules::fuzzy_rules;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tier {
    Low,
    Mid,
    Top,
}

fuzzy_rules! {
    system Fan {
        input a;
        input b: Tier;
        input c: boolean;
        input d: degree { low, high }
        input e: degree in 0..=5;
        input f: Tier evenly { Low, Mid, Top }
        input g: Tier { Low: 1, Mid, Top }
        input h in 0..=1 by centroid default 0 evenly { low, high }
        input i: bool above 0.5;
        input j: Tier from h { Low, Mid, Top }
        output k: bool;
        output l: bool above 50;
        output m: degree by centroid above 0.5 from h;
        output n in 0..=1 by centroid;
        output o in 0..=1 evenly { low, high }
        output p by centroid evenly { low, high }
    }
}

fn main() {}
