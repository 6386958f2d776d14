fuzzy_rules::fuzzy_rules! {
    system Gate {
        input x in 0..=110 { high: rising(0, 110) }
        output on: bool above 0.5;
        rules { if x is high then on; }
        expect { x: 55 } => { on: true };
    }

    system Crossing {
        input x in 0..=110 { high: rising(0, 110), low: falling(0, 110) }
        output y by blend { up: 1, down: 0 }
        #[options(activation = threshold(> 0.5))]
        rules { if x is high then y is up; if x is low then y is down; }
    }
}

fn main() {}
