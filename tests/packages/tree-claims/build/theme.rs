//! The inputs that some trees share, and random conditions about them.
//!
//! A theme has few variables, so that all their values can be tried. `tests/verdicts/world.rs` has their
//! types and values.

use fastrand::Rng;

/// A variable, and what it can be asked.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Flag(&'static str),
    /// With the literals that it is compared with.
    Whole(&'static str, &'static [&'static str]),
    Float(&'static str, &'static [&'static str]),
    Mode,
    Target,
    Order,
    Items,
    /// A value of a user's type with operators or a `Deref` of its own, or one that a call gives.
    Odd(&'static str, &'static [&'static str]),
}

const HP: Subject = Subject::Whole("npc.hp", &["0", "1", "3", "LOW", "254", "u8::MAX"]);
const GOLD: Subject = Subject::Whole("npc.gold", &["-1", "0", "1", "3"]);
const BIG: Subject =
    Subject::Whole("npc.big", &["0", "9007199254740992", "9007199254740993", "u64::MAX"]);
const N: Subject = Subject::Whole("n", &["-128", "-1", "0", "1", "3", "127"]);
const X: Subject =
    Subject::Float("npc.x", &["0.0", "-0.0", "0.7", "0.70000001", "TRIP", "1.0", "f32::INFINITY"]);
const Y: Subject = Subject::Float("npc.y", &["0.0", "0.7", "0.70000001", "1.0"]);
const Z: Subject = Subject::Float("z", &["0.0", "0.7", "TRIP", "1.0", "f32::NEG_INFINITY"]);
const A: Subject = Subject::Flag("npc.a");
const B: Subject = Subject::Flag("npc.b");
const SMALL: &[&str] = &["0", "1", "2"];

pub struct Theme {
    pub subjects: Vec<Subject>,
    /// The inputs whose values are all tried, besides stored states and rolls.
    pub variables: &'static [&'static str],
    /// The statements that open each of its trees, and the variables that they leave to a `when`.
    pub opening: &'static str,
    pub lets: &'static [&'static str],
    /// Whether its trees use calls, closures, macros, recursion and other invocations.
    pub has_calls: bool,
    /// Whether its operators and `Deref`s are lawful, as the search for dead branches takes them to be.
    pub is_lawful: bool,
}

pub fn themes() -> Vec<Theme> {
    use Subject::*;
    let plain = |subjects: &[Subject], variables, opening, lets| Theme {
        subjects: subjects.to_vec(),
        variables,
        opening,
        lets,
        has_calls: false,
        is_lawful: true,
    };
    let calling = |theme| Theme { has_calls: true, ..theme };
    let odd = |theme| Theme { is_lawful: false, ..calling(theme) };
    vec![
        plain(&[A, HP, X, Mode], &["npc.a", "npc.hp", "npc.x", "npc.mode"], "", &[]),
        plain(&[X, Y, Z], &["npc.x", "npc.y", "z"], "", &[]),
        plain(&[N, GOLD, BIG, B], &["n", "npc.gold", "npc.big", "npc.b"], "", &[]),
        plain(&[Target, Order, A, Z], &["npc.target", "npc.order", "npc.a", "z"], "", &[]),
        plain(&[Items, B, HP], &["items", "npc.b", "npc.hp"], "", &[]),
        plain(
            &[HP, A, Z, Flag("low")],
            &["npc.hp", "npc.a", "z"],
            "let was = npc.a; npc.a = npc.hp > 1; let low = npc.hp < 3 && was;",
            &["low"],
        ),
        calling(plain(&[A, HP, N, Target], &["npc.a", "npc.hp", "n", "npc.target"], "", &[])),
        calling(plain(
            &[HP, X, B, Flag("seen"), Odd("count", SMALL)],
            &["npc.hp", "npc.x", "npc.b", "npc.cell"],
            "let count = npc.cell.get(); let seen = is_hot(npc.x);",
            &["count", "seen"],
        )),
        odd(plain(
            &[Odd("npc.odd", SMALL), Odd("npc.half", SMALL), Odd("npc.flip.hp", SMALL), A],
            &["npc.odd", "npc.half", "npc.flip", "npc.a"],
            "",
            &[],
        )),
        odd(plain(
            &[
                Odd("npc.boxed.hp", SMALL),
                Odd("*npc.flip.count", SMALL),
                Odd("fickle", SMALL),
                Odd("npc.cell.get()", SMALL),
                HP,
            ],
            &["npc.boxed.hp", "npc.flip", "npc.odd", "npc.cell", "npc.hp"],
            "let fickle = npc.odd.clone();",
            &["fickle"],
        )),
    ]
}

pub fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

impl Theme {
    pub fn has(&self, subject: Subject) -> bool {
        self.subjects.contains(&subject)
    }

    pub fn has_place(&self, place: &str) -> bool {
        self.variables.contains(&place)
    }

    pub fn floats(&self) -> Vec<&'static str> {
        self.subjects
            .iter()
            .filter_map(|it| if let Subject::Float(name, _) = it { Some(*name) } else { None })
            .collect()
    }

    /// A condition with no effects. Only a root has the `let`s.
    pub fn condition(&self, rng: &mut Rng, has_lets: bool, depth: u32) -> String {
        match rng.u32(..if depth == 0 { 1 } else { 7 }) {
            4 => format!(
                "({} && {})",
                self.condition(rng, has_lets, depth - 1),
                self.condition(rng, has_lets, depth - 1)
            ),
            5 => format!(
                "({} || {})",
                self.condition(rng, has_lets, depth - 1),
                self.condition(rng, has_lets, depth - 1)
            ),
            6 => format!("!({})", self.condition(rng, has_lets, depth - 1)),
            _ => self.test(rng, has_lets),
        }
    }

    fn test(&self, rng: &mut Rng, has_lets: bool) -> String {
        let operator = pick(rng, &["<", "<=", "==", "!=", ">=", ">"]);
        let subject = pick(rng, &self.subjects);
        match subject {
            Subject::Flag(name) | Subject::Odd(name, _)
                if self.lets.contains(&name) && !has_lets =>
            {
                self.test(rng, has_lets)
            }
            Subject::Flag(name) => format!("{}{name}", pick(rng, &["", "!"])),
            Subject::Float(name, _) if rng.u32(..6) == 0 => format!("{name}.is_nan()"),
            Subject::Float("z", _) if self.has(X) && rng.u32(..6) == 0 => {
                format!("z {operator} npc.x")
            }
            Subject::Float(name, _) if rng.u32(..10) == 0 => {
                format!(
                    "{name} {} {operator} 1.0",
                    pick(rng, &["* 2.0", "- 0.3", "/ 0.7", "* 0.0"])
                )
            }
            Subject::Whole(name, _) if rng.u32(..12) == 0 => {
                format!("{name} {} {operator} 2", pick(rng, &["+ 1", "- 1", "* 2", "/ 2"]))
            }
            Subject::Whole(name, _) if rng.u32(..8) == 0 => {
                format!("matches!({name}, {})", pick(rng, &["1..=3", "0 | 3", "..1", "2.."]))
            }
            Subject::Whole(name, bounds) | Subject::Float(name, bounds) if rng.u32(..5) == 0 => {
                format!("{} {operator} {name}", pick(rng, bounds))
            }
            Subject::Whole(name, bounds)
            | Subject::Float(name, bounds)
            | Subject::Odd(name, bounds) => {
                format!("{name} {operator} {}", pick(rng, bounds))
            }
            Subject::Mode => {
                let mode = pick(rng, &["Mode::Off", "Mode::Eco", "Mode::Boost"]);
                pick(
                    rng,
                    &[
                        &format!("npc.mode == {mode}"),
                        &format!("npc.mode != {mode}"),
                        &format!("matches!(npc.mode, {mode} | Mode::Off)"),
                    ],
                )
                .clone()
            }
            Subject::Target => pick(
                rng,
                &[
                    "npc.target.is_some()",
                    "npc.target.is_none()",
                    "npc.target == Some(1)",
                    "matches!(npc.target, Some(t) if t > 1)",
                ],
            )
            .into(),
            Subject::Order => {
                format!(
                    "matches!(npc.order, {})",
                    pick(
                        rng,
                        &[
                            "Order::Stay",
                            "Order::Follow(_)",
                            "Order::Follow(1..)",
                            "Order::Go { far: true }",
                            "Order::Go { .. }"
                        ]
                    )
                )
            }
            Subject::Items => format!("{}items.is_empty()", pick(rng, &["", "!"])),
        }
    }
}
