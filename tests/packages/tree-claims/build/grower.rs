//! Random trees, as text. Each has the signature [`PARAMETERS`].

use fastrand::Rng;

use crate::theme::{Subject, Theme, pick};

pub const PARAMETERS: &str =
    "npc: &mut Npc, mut n: i8, z: f32, roll: f32, items: &[Item], depth: u8";
const ARGUMENTS: &str = "npc, n, z, roll, items, depth";
pub const LABELS: [&str; 4] = ["La", "Lb", "Lc", "Ld"];

pub struct Grower<'a> {
    rng: &'a mut Rng,
    theme: &'a Theme,
    /// Whether the theme's `let`s are in scope.
    is_root: bool,
    labels_used: usize,
    sub_trees: Vec<String>,
    /// The stored states and the roll that are still free to use.
    spare: Vec<&'static str>,
}

/// The trees of one invocation. The first is called `Root`.
pub fn trees(rng: &mut Rng, theme: &Theme) -> String {
    let spare = vec!["npc.hold", "roll", "npc.latch", "depth"];
    let mut grower =
        Grower { rng, theme, is_root: true, labels_used: 0, sub_trees: Vec::new(), spare };
    let body = grower.question(3);
    format!(
        "tree Root({PARAMETERS}) -> Option<Act> {{ {} {body} }}\n{}",
        theme.opening,
        grower.sub_trees.join("\n")
    )
}

impl Grower<'_> {
    fn chance(&mut self, one_in: u32) -> bool {
        self.rng.u32(..one_in) == 0
    }

    /// Takes one of the inputs that multiply the number of runs. A tree gets at most two.
    fn take(&mut self, input: &str) -> bool {
        let is_free = self.spare.len() > 2 && self.spare.contains(&input);
        self.spare.retain(|other| !is_free || *other != input);
        is_free
    }

    fn condition(&mut self) -> String {
        let plain = self.theme.condition(self.rng, self.is_root, 1);
        if !self.theme.has_calls || !self.chance(4) {
            return plain;
        }
        match self.rng.u32(..5) {
            0 if self.take("npc.latch") => format!(
                "npc.latch.update({plain}, {})",
                self.theme.condition(self.rng, self.is_root, 0)
            ),
            1 => format!("({plain} && npc.poke())"),
            2 => format!("(bump(&mut npc.hp) || {plain})"),
            3 => format!("(|| {plain})()"),
            _ => format!("same({plain})"),
        }
    }

    fn action(&mut self) -> String {
        let number = if self.theme.has_place("npc.hp") {
            "Some(Act::Use(npc.hp))"
        } else {
            "Some(Act::Use(2))"
        };
        pick(
            self.rng,
            &[
                "Some(Act::Eat)",
                "Some(Act::Flee)",
                "Some(Act::Eat)",
                "Some(Act::Use(0))",
                number,
                "None",
            ],
        )
        .into()
    }

    /// An assignment to one of the theme's variables.
    fn change(&mut self) -> String {
        match pick(self.rng, &self.theme.subjects) {
            Subject::Flag(name) if name.starts_with("npc.") => {
                format!("{name} = {};", self.theme.condition(self.rng, self.is_root, 0))
            }
            Subject::Whole(name, _) if self.chance(4) => {
                format!("{name} {} 1;", pick(self.rng, &["+=", "-="]))
            }
            Subject::Whole(name, values) | Subject::Float(name, values) if name != "z" => {
                format!("{name} = {};", pick(self.rng, values))
            }
            Subject::Mode => {
                format!("npc.mode = {};", pick(self.rng, &["Mode::Off", "Mode::Boost"]))
            }
            Subject::Target => format!("npc.target = {};", pick(self.rng, &["None", "Some(2)"])),
            Subject::Odd("npc.flip.hp" | "npc.boxed.hp", _) => {
                format!("npc.{}.hp = 1;", pick(self.rng, &["flip", "boxed"]))
            }
            _ => String::new(),
        }
    }

    fn statement(&mut self) -> String {
        let (condition, change, action) = (self.condition(), self.change(), self.action());
        match self.rng.u32(..if self.theme.has_calls { 20 } else { 9 }) {
            0 | 1 => change,
            2 => format!("if {condition} {{ {change} }} else {{ {} }}", self.change()),
            3 | 4 => format!("if {condition} {{ return {action}; }}"),
            5 if self.theme.has(Subject::Target) => pick(
                self.rng,
                &[
                    "let _t = npc.target?;",
                    "let Some(1..) = npc.target else { return Some(Act::Flee) };",
                ],
            )
            .into(),
            6 if self.theme.has_place("n") => {
                format!("let mut n: i8 = if {condition} {{ 3 }} else {{ n }};")
            }
            6 | 7 if self.theme.has_place("z") => format!(
                "let z: f32 = {};",
                pick(self.rng, &["0.7", "-z", "z * 2.0", "f32::INFINITY"])
            ),
            8 => format!("{{ let mut n: i8 = 1; let z = 0.0f32; if {condition} {{ {change} }} }}"),
            9 => format!("let mut act = || {{ {change} }}; act();"),
            10 => format!("bail!({condition}, {action});"),
            11 => "set!(npc.hp, 3);".into(),
            12 => "npc.poke();".into(),
            13 => "let alias = &mut npc.hp; *alias = 3;".into(),
            14 => format!("for _ in 0..2 {{ if {condition} {{ {change} }} }}"),
            15 => "npc.cell.set(npc.hp % 3);".into(),
            16 => format!("assert!({condition} || npc.hp > 0);"),
            17 => "if let Some(t) = &mut npc.target { *t = 0; }".into(),
            18 => "if let Npc { target: Some(t), hp, .. } = npc { swap(t, hp); }".into(),
            19 => "let npc = &mut *npc;".into(),
            _ => String::new(),
        }
    }

    fn branch(&mut self, depth: u32) -> String {
        let statements =
            if self.chance(3) { self.statement() + &self.statement() } else { String::new() };
        let mut label = String::new();
        if self.labels_used < LABELS.len() && self.chance(3) {
            label = format!("{}: ", LABELS[self.labels_used]);
            self.labels_used += 1;
        }
        let node = if depth == 0 || self.chance(5) { self.action() } else { self.question(depth) };
        format!("{{ {statements} {label}{node} }}")
    }

    fn question(&mut self, depth: u32) -> String {
        match self.rng.u32(..12) {
            0 | 1 => self.multiway(depth - 1),
            2..=4 => self.choice(depth - 1),
            5 | 6 if self.sub_trees.len() < 2 && self.is_root => self.sub_tree(depth - 1),
            7 if self.theme.has_calls && self.take("depth") => {
                format!(
                    "if depth > 0 {{ tree Root(npc, n, z, roll, items, depth - 1) }} else {}",
                    self.branch(depth - 1)
                )
            }
            8 if self.theme.has_calls => {
                format!("tree Foreign(npc) else {}", self.branch(depth - 1))
            }
            _ if self.chance(8) => format!("if {} {}", self.condition(), self.branch(depth - 1)),
            _ => format!(
                "if {} {} else {}",
                self.condition(),
                self.branch(depth - 1),
                self.branch(depth - 1)
            ),
        }
    }

    fn sub_tree(&mut self, depth: u32) -> String {
        self.is_root = false;
        let body = self.branch(depth.max(1));
        self.is_root = true;
        let name = format!("Sub{}", self.sub_trees.len());
        self.sub_trees.push(format!("tree {name}({PARAMETERS}) -> Option<Act> {body}"));
        let arguments =
            pick(self.rng, &[ARGUMENTS, ARGUMENTS, "&mut *npc, 3, -z, roll, items, depth"]);
        let otherwise =
            if self.chance(4) { String::new() } else { format!("else {}", self.branch(depth)) };
        format!("tree {name}({arguments}) {otherwise}")
    }

    fn multiway(&mut self, depth: u32) -> String {
        let (scrutinee, patterns): (&str, &[&str]) = match pick(self.rng, &self.theme.subjects) {
            Subject::Whole(name, _) => (name, &["0", "1..=2", "_"]),
            Subject::Float(name, _) => (name, &["..0.7", "0.7..=1.0", "_"]),
            Subject::Mode if self.chance(2) => {
                ("(npc.mode, npc.a)", &["(Mode::Off, _)", "(Mode::Eco, true)", "_"])
            }
            Subject::Mode => ("npc.mode", &["Mode::Eco", "Mode::Boost", "Mode::Off"]),
            Subject::Target => ("npc.target", &["Some(0)", "None", "Some(_)"]),
            Subject::Order => (
                "&npc.order",
                &["Order::Follow(0)", "Order::Stay", "Order::Follow(_) | Order::Go { .. }"],
            ),
            _ => {
                return format!(
                    "match {} {{ true => {} false => {} }}",
                    self.condition(),
                    self.branch(depth),
                    self.branch(depth)
                );
            }
        };
        let mut arms = String::new();
        if self.chance(3) {
            arms += &format!(
                "_ if {} => {}",
                self.theme.condition(self.rng, self.is_root, 0),
                self.branch(0)
            );
        }
        for (at, pattern) in patterns.iter().enumerate() {
            arms += &format!("{pattern} => {}", self.branch(if at == 0 { 0 } else { depth }));
        }
        format!("match {scrutinee} {{ {arms} }}")
    }

    fn score(&mut self) -> String {
        let floats = self.theme.floats();
        match self.rng.u32(..8) {
            0..=2 if !floats.is_empty() => pick(self.rng, &floats).into(),
            3 if !floats.is_empty() => format!("{} * 2.0", pick(self.rng, &floats)),
            3 if self.theme.has_place("npc.hp") => "npc.hp as f32".into(),
            4 if self.theme.has_calls => "rate(npc)".into(),
            _ => pick(self.rng, &["0", "0.7", "0.7f32", "1", "TRIP", "0.5", "2"]).into(),
        }
    }

    fn choice(&mut self, depth: u32) -> String {
        let is_random = self.chance(3) && self.take("roll");
        let mut head = String::from(if is_random { "random(roll)" } else { "best" });
        if self.chance(2) && self.take("npc.hold") {
            head += match is_random || self.chance(2) {
                true => pick(
                    self.rng,
                    &[" hold(npc.hold, 5, 10)", " hold(npc.hold, 5, 10)", " hold(npc.hold, 5, 0)"],
                ),
                false => pick(
                    self.rng,
                    &[" sticky(npc.hold, 0.3)", " sticky(npc.hold, 0)", " sticky(npc.hold, TRIP)"],
                ),
            };
        }
        let mut arms = String::new();
        for at in 0..self.rng.u32(2..=3) {
            let mut arm = self.score();
            if self.theme.has(Subject::Items) && self.chance(2) {
                arm = format!(
                    "{} for item in {}",
                    pick(self.rng, &["item.worth", "item.worth", "1"]),
                    pick(self.rng, &["items", "items.iter()"])
                );
                if self.chance(2) {
                    arm += &format!(" if item.is_near && {}", self.condition());
                }
            } else if self.chance(2) {
                arm += &format!(" if {}", self.condition());
            }
            arms += &format!(
                "{arm} => {}",
                self.branch(if at == 0 { depth } else { depth.saturating_sub(1) })
            );
        }
        if self.chance(3) {
            arms += &format!("else => {}", self.branch(0));
        }
        format!("{head} {{ {arms} }}")
    }
}
