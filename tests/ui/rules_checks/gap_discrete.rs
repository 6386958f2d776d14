#[derive(Clone, Copy)]
enum Stance { Standing, Crouched, Prone }

#[derive(Clone, Copy)]
enum Weapon { Melee, Gun }

fuzzy_rules::fuzzy_rules! {
    system Choose {
        input armed: bool;
        input stance: Stance { Standing, Crouched, Prone }
        input wet: degree;
        output weapon: Weapon { Melee, Gun }
        rules {
            if armed and (wet or not wet) then weapon is Gun;
            if stance is Standing then weapon is Melee;
        }
    }

    system Chained {
        input distance in 0..=100 { near: falling(20, 40) }
        output threat: degree;
        output speed by blend { run: 20 }
        rules {
            if distance is near then threat;
            if threat then speed is run;
        }
    }
}

fn main() {}
