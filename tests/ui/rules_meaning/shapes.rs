use fuzzy_rules::fuzzy_rules;

fuzzy_rules! {
    system Fan {
        input heat in 0..=10 {
            a: traingle(0, 1, 2),
            b: trimf(0, 1, 2),
            c: triangle(0, 1),
            d: triangle(0, 5, 2),
            e: gaussian(5, 0),
            f: arc(1, 1),
            g: 1.5 * rising(0, 1),
            h: points(),
            i: points(0, 0, 1, 1),
            j: points((0, 0), (1, 2)),
            k: points((3, 0), (1, 1)),
            l: 5,
            m,
        }
        input backwards in 10..=0;
        input point in 5..=5;
        input narrow in 1..=1.00000001;
        input wide in -3e38..=3e38;
        input rangeless { low: falling(0, 1) }
        input shapeless in 0..=1 { low, high }
        input shaped in 0..=1 evenly { low: falling(0, 1), high }
        input single in 0..=1 evenly { only }
        output fan: degree;
    }
}

fn main() {}
