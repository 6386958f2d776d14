use fuzzy_rules::{Hold, decision_tree};

#[derive(PartialEq)]
enum Mode {
    Eco,
    Boost,
}

enum Command {
    Off,
    Heat { power: u8 },
}

struct Sensors {
    mode: Mode,
    celsius: f32,
    demand: u8,
    door: std::cell::Cell<bool>,
}

struct Npc {
    tired: f32,
    hunger: f32,
    need: Hold,
}

decision_tree! {
    const TRIP: f32 = 260.0;

    tree Oven(s: &Sensors) -> Command {
        let door_open = s.door.get();
        /// Boosting?
        if s.mode == Mode::Boost {
            Command::Heat { power: 9 }
        } else if s.celsius >= TRIP {
            Cut: Command::Off
        } else {
            tree Heat(s, door_open)
        }
    }
    tree Heat(s: &Sensors, door_open: bool) -> Command {
        if s.demand > 0 { Burn: Command::Heat { power: s.demand } } else if door_open { Command::Off } else { Idle: Command::Off }
    }

    // The wrong order of tests, and NaN.
    ensure Oven is Command::Off when s.celsius >= TRIP;
    ensure Oven reaches Cut when s.mode == Mode::Eco && !(s.celsius < TRIP);
    // A call's result that a `let` names, and a field of a pattern.
    ensure Oven never reaches Burn when door_open;
    ensure Heat is not Command::Heat { power: 100.. };

    // It is broken whatever a call on the way gives.
    tree Vent(s: &Sensors) -> Command {
        if s.celsius >= TRIP { Command::Off } else if s.door.get() { Command::Heat { power: 1 } } else { tree Heat(s, false) }
    }
    ensure Vent is Command::Off when s.celsius.is_nan();

    // A stored state.
    tree Needs(npc: &mut Npc) -> &'static str {
        best sticky(npc.need, 0.3) { npc.tired => Sleep: "sleep", npc.hunger => "eat" }
    }
    ensure Needs is "eat" when npc.hunger >= 0.9 && npc.tired < 0.8;

    // Types that are written out need no word from rustc.
    tree Early(n: i8, roll: f32) -> u8 {
        if n == -1 { return 7; }
        random(roll) { 1 => 1, 2 if n > 5 => 2 }
    }
    ensure Early is 1 | 2;
    ensure Early is not 2 when n < 7;
    ensure Early is 7 when n == 0;
    ensure Early is 1 when n > 3 && n < 4;
}

fn main() {}
