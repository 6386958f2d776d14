//! What the random trees decide about, with types that break every law that Rust lets them.

use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::{Deref, DerefMut};

use fuzzy_rules::{Hold, Latch};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Act {
    Eat,
    Flee,
    Use(u8),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    #[default]
    Off,
    Eco,
    Boost,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Order {
    #[default]
    Stay,
    Follow(u8),
    Go {
        far: bool,
    },
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Item {
    pub worth: f32,
    pub is_near: bool,
}

/// It gives another answer each time that it is compared.
#[derive(Clone, Debug, Default)]
pub struct Fickle(Cell<u8>);

impl PartialEq<i32> for Fickle {
    fn eq(&self, other: &i32) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd<i32> for Fickle {
    fn partial_cmp(&self, _: &i32) -> Option<Ordering> {
        let turn = self.0.replace(self.0.get() + 1) % 4;
        [Some(Ordering::Less), Some(Ordering::Greater), None, Some(Ordering::Equal)]
            [usize::from(turn)]
    }
}

/// A number of halves, so it has values between the integers.
#[derive(Clone, Debug, Default)]
pub struct Halves(i32);

impl PartialEq<i32> for Halves {
    fn eq(&self, other: &i32) -> bool {
        self.0 == 2 * other
    }
}

impl PartialOrd<i32> for Halves {
    fn partial_cmp(&self, other: &i32) -> Option<Ordering> {
        self.0.partial_cmp(&(2 * other))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub hp: u8,
    pub count: Box<u8>,
}

/// It leads to the other body each time that it is followed.
#[derive(Clone, Debug, Default)]
pub struct Flip(Cell<bool>, [Body; 2]);

impl Deref for Flip {
    type Target = Body;

    fn deref(&self) -> &Body {
        &self.1[usize::from(self.0.replace(!self.0.get()))]
    }
}

impl DerefMut for Flip {
    fn deref_mut(&mut self) -> &mut Body {
        &mut self.1[usize::from(self.0.replace(!self.0.get()))]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Npc {
    pub a: bool,
    pub b: bool,
    pub hp: u8,
    pub gold: i32,
    pub big: u64,
    pub x: f32,
    pub y: f64,
    pub mode: Mode,
    pub target: Option<u8>,
    pub order: Order,
    pub hold: Hold,
    pub latch: Latch,
    pub odd: Fickle,
    pub half: Halves,
    pub flip: Flip,
    pub boxed: Box<Body>,
    pub cell: Cell<u8>,
}

impl Npc {
    pub fn poke(&mut self) -> bool {
        (self.a, self.hp, self.x) = (!self.a, self.hp ^ 2, 1.0 - self.x);
        self.target = self.target.xor(Some(1));
        self.a
    }
}

pub fn bump(count: &mut u8) -> bool {
    *count = count.wrapping_add(2);
    *count > 2
}

pub fn rate(npc: &Npc) -> f32 {
    f32::from(npc.hp) / 2.0
}

pub fn is_hot(x: f32) -> bool {
    x > 0.7
}

pub fn same(answer: bool) -> bool {
    answer
}

/// All the arguments of a tree.
#[derive(Clone, Debug, Default)]
pub struct World {
    pub npc: Npc,
    pub n: i8,
    pub z: f32,
    pub roll: f32,
    pub items: Vec<Item>,
    pub depth: u8,
}

/// The values to try for a variable: the literals that it is compared with, and some on either side.
pub fn values(variable: &str) -> &'static [&'static str] {
    match variable {
        "npc.a" | "npc.b" | "npc.latch" => &["false", "true"],
        "npc.hp" => &["0", "1", "2", "3", "4", "129", "254", "255"],
        "npc.gold" => &["-2147483648", "-1", "0", "1", "2", "3", "2147483647"],
        "npc.big" => &[
            "0",
            "1",
            "3",
            "9007199254740992",
            "9007199254740993",
            "9007199254740994",
            "18446744073709551615",
        ],
        "n" => &["-128", "-2", "-1", "0", "1", "2", "3", "127"],
        "npc.x" | "z" => &["-inf", "-1", "-0", "0.5", "0.7", "0.70000005", "1", "2", "inf", "NaN"],
        "npc.y" => {
            &["-1", "0", "0.699999988079071", "0.7", "0.700000005", "0.70000001", "1", "inf", "NaN"]
        }
        "npc.mode" => &["Off", "Eco", "Boost"],
        "npc.target" => &["None", "0", "1", "2"],
        "npc.order" => &["Stay", "0", "1", "false", "true"],
        "items" => &["", "0", "1", "-1", "NaN", "0.6 -2", "-0.6 2 0", "inf 1", "NaN 0.7 0"],
        "npc.odd" => &["0", "1", "2", "3"],
        "npc.half" => &["-1", "0", "1", "2", "3", "4", "5"],
        "npc.flip" => &["0", "1", "2", "5", "6"],
        "npc.boxed.hp" | "npc.cell" | "depth" => &["0", "1", "2"],
        "roll" => &["0", "0.3", "0.6", "1"],
        // Empty; each arm by its position, as version 1 stores it; one that has expired; and an unknown key.
        "npc.hold" => {
            &["0", "4294967296", "8589934592", "12884901888", "4294967396", "9223372041149743104"]
        }
        _ => panic!("no variable is called {variable}"),
    }
}

impl World {
    /// Sets a variable, or a place that a counterexample names. It says whether it knows that place.
    pub fn set(&mut self, place: &str, text: &str) -> bool {
        fn read<T: std::str::FromStr>(text: &str) -> T {
            text.parse().unwrap_or_else(|_| panic!("`{text}` is no value of this type"))
        }
        let npc = &mut self.npc;
        match (place, text) {
            ("npc.a", _) => npc.a = read(text),
            ("npc.b", _) => npc.b = read(text),
            ("npc.hp", _) => npc.hp = read(text),
            ("npc.gold", _) => npc.gold = read(text),
            ("npc.big", _) => npc.big = read(text),
            ("npc.x", _) => npc.x = read(text),
            ("npc.y", _) => npc.y = read(text),
            ("n", _) => self.n = read(text),
            ("z", _) => self.z = read(text),
            ("roll", _) => self.roll = read(text),
            ("depth", _) => self.depth = read(text),
            ("npc.mode", "Off") => npc.mode = Mode::Off,
            ("npc.mode", "Eco") => npc.mode = Mode::Eco,
            ("npc.mode", _) => npc.mode = Mode::Boost,
            ("npc.target", "None") => npc.target = None,
            ("npc.target", "Some") => npc.target = Some(0),
            ("npc.target", _) => npc.target = Some(read(text)),
            ("npc.target.0", _) => npc.target = npc.target.and(Some(read(text))),
            ("npc.order", "Stay") => npc.order = Order::Stay,
            ("npc.order", "Follow") => npc.order = Order::Follow(0),
            ("npc.order", "Go" | "false" | "true") => npc.order = Order::Go { far: text == "true" },
            ("npc.order", _) => npc.order = Order::Follow(read(text)),
            ("npc.order.0" | "npc.order.far", _) => match &mut npc.order {
                Order::Follow(whom) if place.ends_with('0') => *whom = read(text),
                Order::Go { far } if place.ends_with("far") => *far = read(text),
                _ => {}
            },
            // An item with a minus is not near.
            ("items", _) => {
                let item = |text: &str| Item {
                    worth: read(text.trim_start_matches('-')),
                    is_near: !text.starts_with('-'),
                };
                self.items = text.split_whitespace().map(item).collect();
            }
            ("items.is_empty()", _) => {
                self.items = vec![Item::default(); usize::from(text == "false")]
            }
            ("items[0].worth", _) => self.items.iter_mut().for_each(|item| item.worth = read(text)),
            ("items[0].is_near", _) => {
                self.items.iter_mut().for_each(|item| item.is_near = read(text))
            }
            ("npc.hold", _) => npc.hold = Hold::from_bits(read(text)),
            ("npc.latch", _) => npc.latch = Latch::from_bits(read::<bool>(text).into()),
            ("npc.odd", _) => npc.odd.0.set(read(text)),
            ("npc.half", _) => npc.half.0 = read(text),
            ("npc.cell", _) => npc.cell.set(read(text)),
            ("npc.boxed.hp", _) => npc.boxed.hp = read(text),
            ("npc.flip", _) => {
                let both: u8 = read(text);
                npc.flip.1 = [both % 3, both / 3].map(|hp| Body { hp, count: Box::new(hp) });
            }
            _ => return false,
        }
        true
    }

    /// Calls `visit` with each combination of these values.
    pub fn each(&mut self, variables: &[(&str, Vec<String>)], visit: &mut dyn FnMut(&mut Self)) {
        let [(variable, values), rest @ ..] = variables else { return visit(self) };
        for value in values {
            self.set(variable, value);
            self.each(rest, visit);
        }
    }
}
