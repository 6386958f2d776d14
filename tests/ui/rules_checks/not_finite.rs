fuzzy_rules::fuzzy_rules! {
    system Expressions {
        input x in 0..=10 { any: rectangle(0, 10) }
        input z in 0..=1 {}
        output y by blend {
            pole: z + 1 / (x - 3.7),
            root: sqrt(4 - x),
            huge: exp(10 * x),
            cancels: sqrt(x * z - x * z),
            guarded: sqrt(max(4 - x, 0)) / (x * x - 2 * x + 1.5),
        }
        output excused by blend default 0 { pole: 1 / x }
        rules {
            if x is any then y is pole, y is root, y is huge, y is cancels, y is guarded;
            if x is any then excused is pole;
        }
    }
}

fn main() {}
