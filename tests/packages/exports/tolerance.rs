//! Systems that meet the tolerance of C++ fuzzylite, 1e-6, or need what only pyfuzzylite has.
//! This file is not compiled: `.ci/exports` and the export tests read the systems out of it.

fuzzy_rules! {
    // Between the two terms, every rule is weaker than 1e-6.
    system Tails {
        input x in 0..=100 { low: gaussian(0, 8), high: gaussian(100, 8) }
        output y by blend { a: 10, b: 90 }
        rules { if x is low then y is a; if x is high then y is b; }
    }
    system TailsOfAChoice {
        input x in 0..=100 { low: gaussian(0, 8), high: gaussian(90, 7) }
        output y: Arm { Fist, Gun }
        rules { if x is low then y is Gun; if x is high then y is Fist; }
    }
    // Tails that only matter where another rule is far stronger.
    system HarmlessTails {
        input x in 0..=10 { low: gaussian(0, 1.5), mid: gaussian(5, 1.5), high: gaussian(10, 1.5) }
        output y in 0..=30 by centroid evenly { a, b, c }
        rules { if x is low then y is a; if x is mid then y is b; if x is high then y is c; }
    }
    // A vertical edge at the first point of a list.
    system Edge {
        input x in 0..=10 { ok: points((2, 0), (2, 0.6), (5, 1), (9, 0.2)) }
        output y: degree;
        rules { if x is ok then y; }
    }
    // The same at its last point.
    system LastEdge {
        input x in 0..=10 { ok: points((1, 0), (4, 0.7), (4, 0.1)) }
        output y: degree;
        rules { if x is ok then y; }
    }
    // A shoulder at the range's start.
    system Pi {
        input x in 0..=10 { low: pi_curve(0, 0, 4, 9) }
        output y: degree;
        rules { if x is low then y; }
    }
    system InnerPi {
        input x in 0..=10 { low: pi_curve(2, 2, 4, 9) }
        output y: degree;
        rules { if x is low then y; }
    }
    // The complement of a step, in a conclusion.
    system Step {
        input x in 0..=10 evenly { low, high }
        output y in 0..=10 by centroid { up: rising(5, 5) }
        rules { if x is low then y is not up; if x is high then y is up; }
    }
    // A step that is not of full height.
    system Half {
        input x in 0..=10 { on: points((5, 0), (5, 0.5)) }
        output y: degree;
        rules { if x is on then y; }
    }
    // Small ranges: farads, metres.
    system Tiny {
        input x in 0..=0.000002 evenly { low, mid, high }
        output y by blend { a: 10, b: 50, c: 90 }
        rules { if x is low then y is a; if x is mid then y is b; if x is high then y is c; }
    }
    system TinyCurves {
        input x in 0..=0.000002 {
            low: z_curve(0, 0.0000015),
            mid: cosine(0.000001, 0.000002),
            high: gaussian_product(0.0000015, 0.0000004, 0.0000018, 0.0000003),
            window: rectangle(0.00000033, 0.00000077),
        }
        output y in 0..=0.000004 by centroid evenly { a, b, c }
        output band: Band from y { Low, Mid: 0.0000017, Top: 0.0000026 };
        rules {
            if x is low then y is a;
            if x is mid and x is not window then y is b;
            if x is high then y is c;
        }
    }
    // Where no rule fires, fuzzylite 7 gives the start of the range, which is the default here.
    system FirstMaximum {
        input x in 0..=10 { low: falling(2, 4) }
        output y in 0..=100 by smallest_of_max default 0 { a: triangle(0, 20, 40) }
        rules { if x is low then y is a; }
    }
    system Round {
        input x in 0..=10 { high: arc(2, 8), mid: semi_ellipse(1, 7) }
        output y: degree;
        rules { if x is high or x is mid then y; }
    }
    system Inverses {
        input x in 0..=10 evenly { low, high }
        output y in 0..=10 by blend(inverse) { round: arc(8, 2), up: s_curve(1, 9) }
        rules { if x is low then y is round; if x is high then y is up; }
    }
    system Pick {
        input x in 0..=10 evenly { low, high }
        output y: Arm { Fist, Gun }
        rules { if x is high then y is Gun; if x is low then y is Fist; }
    }
    system Fallback {
        input x in 0..=10 { low: falling(2, 4) }
        output y in 0..=100 by centroid default 80 { a: triangle(0, 20, 40) }
        rules { if x is low then y is a; }
    }
    // All the rules tie everywhere, so the first two fire.
    system TwoHighest {
        input x in 0..=10 { on: rising(-5, 10) }
        output y by blend { a: 1, b: 2, c: 4, d: 8, e: 16 }
        #[options(activation = highest(2))]
        rules {
            if x is on then y is a; if x is on then y is b; if x is on then y is c;
            if x is on then y is d; if x is on then y is e;
        }
    }
    system TwoLowest {
        input x in 0..=10 { on: rising(-5, 10) }
        output y by blend { a: 1, b: 2, c: 4, d: 8, e: 16 }
        #[options(activation = lowest(2))]
        rules {
            if x is on then y is a; if x is on then y is b; if x is on then y is c;
            if x is on then y is d; if x is on then y is e;
        }
    }
}
