use fuzzy_rules::fuzzy_rules;

fuzzy_rules! {
    system Fan {
        input a in 0..100 evenly { low, high }
        input b in [0, 100] evenly { low, high }
        input c in 0..= evenly { low, high }
        input d in ..=5 evenly { low, high }
        input e in 0 to 100 evenly { low, high }
        input f 0..=100 evenly { low, high }
        input g: f32 in 0..=1 evenly { low, high }
        input h in 0..=1 evenyl { low, high }
        input i: Option<Tier> { Low };
        input in 0..=1 evenly { low, high }
        input j in 0..=1 { low = falling(0, 1), high = rising(0, 1) }
        input k in 0..=1 { low: falling(0, 1); high: rising(0, 1); }
        input l in 0..=1 { low: falling(0, 1) high: rising(0, 1) }
        input m in 0..=1 { "low": falling(0, 1), high: rising(0, 1) }
        output n in 0..=1 centroid evenly { low, high }
        output o in 0..=1 by evenly { low, high }
        output p: bool > 0.5;
        output q: degree default 0 default 1;
        output r: degree default = 0;
        rules { if a is low and f is low and g is low and m is low then n is low, p; }
    }
}

fn main() {}
