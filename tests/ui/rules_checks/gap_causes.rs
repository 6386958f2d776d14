fuzzy_rules::fuzzy_rules! {
    system Tail {
        input x in 0..=100 { near: gaussian(0, 2) }
        output y by blend { one: 1 }
        rules { if x is near then y is one; }
    }

    #[options(and = product, float = f32)]
    system ProductOfTails {
        input a in 0..=12 { near: gaussian(0, 1) }
        input b in 0..=12 { near: gaussian(0, 1) }
        output y by blend { one: 1 }
        rules { if a is near and b is near then y is one; }
    }

    system Unclamped {
        #[options(clamp = false)]
        input x in 0..=10 { all: trapezoid(-2, 0, 10, 12) }
        output y by blend { one: 1 }
        rules { if x is all then y is one; }
    }

    #[options(activation = threshold(>= 0.6))]
    system Threshold {
        input x in 0..=10 evenly { low, high }
        output y by blend { zero: 0, one: 1 }
        rules {
            if x is low then y is zero;
            if x is high then y is one;
        }
    }

    #[options(and = bounded_difference)]
    system HarshAnd {
        input a in 0..=1 { some: points((0, 0.4), (1, 1)) }
        input b in 0..=1 { some: points((0, 0.4), (1, 1)) }
        output y by blend { one: 1 }
        rules { if a is some and b is some then y is one; }
    }

    #[options(implication = drastic)]
    system HarshImplication {
        input x in 0..=10 evenly { low, high }
        output y in 0..=1 by centroid evenly { low, high }
        rules {
            if x is low then y is low;
            if x is high then y is high;
        }
    }

    #[options(sampling = points(11))]
    system BetweenSamples {
        input x in 0..=10 evenly { low, high }
        output y in 0..=10 by centroid { wide: triangle(0, 2, 4), narrow: triangle(7.2, 7.5, 7.8) }
        rules {
            if x is low then y is wide;
            if x is high then y is narrow;
        }
    }
}

fn main() {}
