fuzzy_rules::fuzzy_rules! {
    // The veto does not fire where the score is 1.
    system Spot {
        input gap in 0..=100 evenly { near, mid, far }
        output score by blend { veto: -1000000, good: 1, poor: 0.2 }
        rules {
            if gap is near then score is veto;
            if gap is mid then score is good;
            if gap is far then score is poor;
        }
        ensure score <= 0.1;
        ensure score rises with gap;
    }

    #[options(clamp = false)]
    system Heater {
        input temp in 0..=300 { cold: trapezoid(0, 0, 200, 250), hot: trapezoid(200, 250, 300, 300) }
        output duty by blend default 50 { off: 0, full: 100 }
        rules { if temp is cold then duty is full; if temp is hot then duty is off; }
        ensure duty <= 0 when temp >= 260;
        ensure duty <= 0 when temp in 260..=300;
    }

    // In `f32` the last count below the limit rounds up to it.
    #[options(float = f32, allow(imprecise))]
    system Bank {
        input coins: u32 in 0..=100_000_000 { rich: rectangle(50_000_000, 100_000_000) }
        output taxed: bool above 0.5;
        rules { if coins is rich then taxed; }
        ensure not taxed when coins < 50_000_000;
    }
}

fn main() {}
