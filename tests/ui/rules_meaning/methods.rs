use fuzzy_rules::fuzzy_rules;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tier {
    Low,
    Mid,
    Top,
}

fuzzy_rules! {
    system Fan {
        input heat: degree;
        output a in 0..=1 by centriod evenly { low, high }
        output b in 0..=1 by mom evenly { low, high }
        output c in 0..=1 by blend(middle) evenly { low, high }
        output d in 0..=1 by inverse evenly { low, high }
        output e in 0..=1 by centroid(100) evenly { low, high }
        output f in 0..=1 by blend(centroid, bisector) evenly { low, high }
        output g in 0..=1 by 5 evenly { low, high }
        output h in 0..=1 by blend evenly { low, high }
        output i in 0..=1 by centroid { low: 0, high: 1 }
        output j by highest(centroid) { low: 0, high: 1 }
        output k by blend { low: 0, high: rising(0, 1), top }
        output l by blend default low { low: 0, high: 1 }
        output m by blend default None { low: 0, high: 1 }
        output n by blend default previous { low: 0, high: 1 }
        output o: bool above 0.5 default 0;
        output p: Tier default Middle { Low, Mid, Top }
        output q: Tier { Low, Mid, Top } default 0;
    }
}

fn main() {}
