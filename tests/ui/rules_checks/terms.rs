fuzzy_rules::fuzzy_rules! {
    system NoArea {
        input x: degree;
        output y in 0..=100 by centroid {
            dot: singleton(50),
            thin: triangle(60, 60.0000001, 60.0000002),
            edge: rectangle(100, 120),
            beyond: triangle(110, 120, 130),
            all: rectangle(0, 100),
        }
        rules { if x then y is dot, y is thin, y is edge, y is beyond, y is not all; }
    }

    system NoPoint {
        input x: degree;
        output y in 0..=100 by blend(centroid) { edge: rectangle(100, 120), far: singleton(200) }
        rules { if x then y is edge, y is far; }
    }

    system NoInverse {
        input x: degree;
        output y in 0..=100 by blend(inverse) { hill: triangle(0, 50, 100) }
        rules { if x then y is hill; }
    }
}

fn main() {}
