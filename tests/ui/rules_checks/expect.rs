#[derive(Clone, Copy)]
enum Gait { Walk, Run }

fuzzy_rules::fuzzy_rules! {
    system Chase {
        input far: degree;
        output speed by blend { walk: 2, run: 10 }
        output boost by blend default none { full: 1 }
        output sprint: bool above 0.5;
        output gait: Gait { Walk, Run }
        rules {
            if far then speed is run, boost is full, sprint, gait is Run;
            if not far then speed is walk, gait is Walk;
        }

        expect { far: 0.25 } => { speed: 4, boost: 1, sprint: false, gait: Walk };
        expect { far: 0.25 } => { speed: 4.1, boost: none, sprint: true, gait: Run };
        expect { far: 0 } => { boost: 1 };
    }
}

fn main() {}
