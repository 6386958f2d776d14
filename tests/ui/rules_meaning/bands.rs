use fuzzy_rules::fuzzy_rules;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tier {
    Low,
    Mid,
    Top,
}

fuzzy_rules! {
    system Rank {
        input skill: degree;
        input open: bool;
        output score by blend { low: 0, high: 1 }
        output a: Tier from skil { Low, Mid, Top }
        output b: Tier from open { Low, Mid, Top }
        output c: Tier from score { Low, Mid, Top }
        output d: Tier from skill { Low: 0.1, Mid: 0.3, Top: 0.6 }
        output e: Tier from skill { Low, Mid: 0.3, Top }
        output f: Tier from skill { Low, Mid: 0.6, Top: 0.3 }
        output g: Tier from skill { Low, Mid: 0.3, Top: 60 }
    }
}

fn main() {}
