#![deny(deprecated)]

fuzzy_rules::fuzzy_rules! {
    #[options(float = f32)]
    system Deadline {
        input now: u32 in 1_700_000_000..=1_700_003_600 { late: rising(1_700_001_000, 1_700_001_060) }
        output urgency: degree;
        rules { if now is late then urgency; }
    }

    #[options(float = f32)]
    system Offer {
        input keen: degree;
        output cents: u32 by blend { list: 19_999_999, sale: 9_999_999 }
        rules { if keen then cents is list; if not keen then cents is sale; }
    }

    #[options(float = f32, clamp = false)]
    system Far {
        input x in 0..=10 { low: gaussian(4, 0.75), high: gaussian(6, 0.75) }
        output y by blend default 50 { off: 10, on: 90 }
        rules { if x is low then y is off; if x is high then y is on; }
    }

    #[options(float = f32)]
    system Price {
        input rarity in 0..=1 evenly { common, unique }
        output price in 0..=1_000_000 by centroid { cheap: triangle(0, 1, 2), dear: rising(10, 1_000_000) }
        rules { if rarity is common then price is cheap; if rarity is unique then price is dear; }
    }

    #[options(float = f32)]
    system Trained {
        input x in 0..=1 evenly { low, high }
        output y in 0..=1 by blend { a: 100_000.3 * x, b: 100_000.3 * x - 99_999.3 }
        rules { if x is low then y is a; if x is high then y is b; }
    }

    // Not even `f64` tells these apart.
    system Nanoseconds {
        input now: u64 in 0..=2e18 { late: rising(1.7e18, 1.7e18 + 1000) }
        output urgency: degree;
        rules { if now is late then urgency; }
    }

    // These two get no warning.
    #[options(float = f32)]
    system Ordinary {
        input coins: u32 in 0..=100_000_000 { rich: rising(0, 100_000_000) }
        input x in 0..=10 { low: gaussian(0, 3), high: gaussian(10, 3) }
        output y by blend { a: 2 * x + 1, b: sqrt(x) }
        rules { if x is low or coins is rich then y is a; if x is high then y is b; }
    }

    #[options(float = f32, allow(imprecise))]
    system Allowed {
        input keen: degree;
        output cents: u32 by weighted_sum { list: 19_999_999 }
        rules { if keen then cents is list; }
    }
}

fn main() {}
