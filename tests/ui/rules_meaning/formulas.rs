fuzzy_rules::fuzzy_rules! {
    system Forms {
        input x in 0..=10 { low: falling(0, 10) }
        input z in 0..=10 = 2 * x;
        output empty = ;
        output both = x by blend;
        output listed = x { low: 1 }
        output flag: bool = x;
        output wide: degree in 0..=2 = x;
        #[options(aggregation = sum)]
        output summed = x;
        output chained = 2 * summed;
        output other: degree;
        rules {
            if x is low then summed is summed;
            if summed then other;
        }
    }

    system Infinite {
        input x in 0..=10;
        output y = 1 / x;
    }

    system Claimed {
        input x in 0..=10;
        output y = (x - 5).powi(2);
        ensure y rises with x;
    }

    #[options(float = none)]
    system Whole {
        input x: u8 in 0..=100;
        output y: u8 = x / 2;
    }
}

fn main() {}
