#![deny(deprecated)]

#[derive(Clone, Copy)]
enum Stance { Standing, Crouched }

fuzzy_rules::fuzzy_rules! {
    system Unused {
        input heat in 0..=10 { mild: triangle(0, 5, 10), hot: rising(5, 10), melting: rising(50, 90) }
        input load in 0..=1 evenly { low, high }
        input stance: Stance { Standing, Crouched }
        input _spare: bool;
        output fan in 0..=100 by centroid default 0 {
            slow: falling(0, 50),
            _medium: triangle(0, 50, 100),
            fast: rising(50, 100),
            turbo: triangle(100, 150, 200),
        }
        rules { if (heat is hot or heat is melting) and stance is Standing then fan is fast; }
    }

    system Flood {
        input x in 0..=1 evenly { a, b, c, d, e, f, g, h, i, j, k, l, m, n }
        output y: degree;
        rules { if x is a then y; }
    }
}

fn main() {}
