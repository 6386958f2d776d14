//! Guards, `for`, `else`, `hold` and `sticky` against plain Rust, on seeded random situations. Both
//! sides log all that they evaluate, so its order and number are compared too.

use std::cell::RefCell;

use fuzzy_rules::watch::{Narrator, Observer};
use fuzzy_rules::{Hold, TreePath, decision_tree};

/// Few values, so that ties are common. Their sums are exact.
const VALUES: [f32; 10] =
    [f32::NAN, f32::NEG_INFINITY, -1.0, 0.0, 0.0, 0.25, 0.5, 0.5, 1.0, f32::INFINITY];
const DURATION: u32 = 3;

/// Neither `Copy` nor `Clone`.
struct Item(usize);

/// An arm, and the item that reached its branch.
type Decision = Option<(usize, usize)>;
const ELSE: Decision = Some((9, 0));

struct World {
    /// For each of three arms, whether each item passes the guard, and its score.
    arms: [Vec<(bool, f32)>; 3],
    roll: f32,
    margin: f32,
    now: u32,
    log: RefCell<Vec<String>>,
}

impl World {
    fn random(rng: &mut fastrand::Rng, now: u32, items: usize) -> Self {
        let mut value = || VALUES[rng.usize(..VALUES.len())];
        let margin = value();
        let arms =
            [1, items, 1].map(|count| (0..count).map(|_| (value() > 0.0, value())).collect());
        Self { arms, roll: f32::from(rng.u8(..=16)) / 16.0, margin, now, log: RefCell::default() }
    }

    fn note<T>(&self, what: &str, value: T) -> T {
        self.log.borrow_mut().push(what.to_owned());
        value
    }

    fn items(&self) -> impl Iterator<Item = Item> {
        self.note("items", 0..self.arms[1].len()).map(|item| self.note("next", Item(item)))
    }

    fn guard(&self, arm: usize, item: usize) -> bool {
        self.note(&format!("guard {arm} {item}"), self.arms[arm][item].0)
    }

    fn find(&self, arm: usize) -> Option<Item> {
        self.guard(arm, 0).then_some(Item(0))
    }

    fn score(&self, arm: usize, item: usize) -> f32 {
        self.note(&format!("score {arm} {item}"), self.arms[arm][item].1)
    }

    fn act(&self, arm: usize, item: Item) -> Decision {
        self.note("act", Some((arm, item.0)))
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
enum Memory {
    None,
    Hold,
    Sticky,
}

#[derive(Clone, Copy, Debug)]
struct Form {
    is_random: bool,
    memory: Memory,
    has_else: bool,
}

/// Arm, item and score.
type Candidate = (usize, usize, f32);

fn first_highest(candidates: &[Candidate]) -> Option<Candidate> {
    let highest = candidates.iter().map(|it| it.2).fold(f32::NAN, f32::max);
    candidates.iter().find(|it| it.2 == highest).or(candidates.first()).copied()
}

fn by_weight(candidates: &[Candidate], roll: f32) -> Option<Candidate> {
    let mut live = Vec::from_iter(candidates.iter().copied().filter(|it| it.2 > 0.0));
    if live.iter().any(|it| it.2.is_infinite()) {
        live =
            live.into_iter().filter(|it| it.2.is_infinite()).map(|it| (it.0, it.1, 1.0)).collect();
    }
    let mut left = roll * live.iter().map(|it| it.2).sum::<f32>();
    let hit = live.iter().find(|it| {
        left -= it.2;
        left < 0.0
    });
    hit.or(live.last()).copied()
}

/// The manual's rules. Gives the decision, and whether it was held.
fn by_hand(form: Form, world: &World, bits: &mut u64) -> (Decision, bool) {
    let last = ((*bits >> 32) as usize).checked_sub(1);
    let roll = || if form.is_random { world.note("roll", world.roll) } else { 0.0 };
    let is_list = |arm| arm == 1 && !form.is_random;
    let list = || {
        let passing = world.items().filter(|item| world.guard(1, item.0));
        first_highest(&Vec::from_iter(passing.map(|item| (1, item.0, world.score(1, item.0)))))
    };
    let choose = |candidates: &[Candidate], roll| match form.is_random {
        true if form.has_else => by_weight(candidates, roll),
        true => by_weight(candidates, roll).or(candidates.first().copied()),
        false => first_highest(candidates),
    };
    let store = |chosen: Option<Candidate>, time: u32| {
        chosen.map_or(0, |it| (it.0 as u64 + 1) << 32 | u64::from(time))
    };
    let (chosen, held) = if form.memory == Memory::Hold {
        let enter =
            |arm| if is_list(arm) { list() } else { world.find(arm).map(|_| (arm, 0, 0.0)) };
        let entered = Vec::from_iter((0..3).filter_map(enter));
        match entered.iter().find(|it| Some(it.0) == last) {
            Some(&kept) if world.now - (*bits as u32) < DURATION => (Some(kept), true),
            _ => {
                let roll = roll();
                let score = |it: Candidate| {
                    if is_list(it.0) { it } else { (it.0, 0, world.score(it.0, 0)) }
                };
                let chosen = choose(&Vec::from_iter(entered.into_iter().map(score)), roll);
                *bits = store(chosen, world.now);
                (chosen, false)
            }
        }
    } else {
        let (roll, is_sticky) = (roll(), form.memory == Memory::Sticky);
        let margin = if is_sticky { world.note("margin", world.margin).max(0.0) } else { 0.0 };
        let enter = |arm| {
            if is_list(arm) {
                list()
            } else {
                world.find(arm).map(|_| (arm, 0, world.score(arm, 0)))
            }
        };
        let entered = Vec::from_iter((0..3).filter_map(enter));
        let top = choose(&entered, roll);
        let is_beaten = |kept: &Candidate| entered.iter().any(|other| other.2 - kept.2 > margin);
        let kept = entered
            .iter()
            .find(|it| is_sticky && Some(it.0) == last && !it.2.is_nan() && !is_beaten(it));
        let chosen = kept.copied().or(top);
        if is_sticky {
            *bits = store(chosen, 0);
        }
        (chosen, chosen.map(|it| it.0) != top.map(|it| it.0))
    };
    match chosen {
        Some((arm, item, _)) => (world.act(arm, Item(item)), held),
        None => (if form.has_else { ELSE } else { None }, held),
    }
}

/// Runs one of `decide`, `explain` and `watch`.
type Call = fn(&World, &mut Hold, u32) -> (Decision, Option<TreePath>);

fn compare(form: Form, call: Call) {
    let mut rng = fastrand::Rng::with_seed(12);
    let (mut hold, mut bits, mut seen) = (Hold::new(), 0, std::collections::HashSet::new());
    // The rules by hand store an arm's position, and the tree its key. Empty is 0 for both.
    let mut keys = std::collections::HashMap::from([(0, 0)]);
    for now in 0..3000 {
        let items = if form.is_random { 1 } else { rng.usize(..5) };
        let world = World::random(&mut rng, now, items);
        let (expected, held) = by_hand(form, &world, &mut bits);
        let expected_log = world.log.take();
        let (decided, path) = call(&world, &mut hold, now % 3);
        let situation = (form, &world.arms, world.roll, world.margin);
        let key = *keys.entry(bits >> 32).or_insert(hold.to_bits() >> 32 | 1 << 31);
        assert_eq!(
            (decided, hold.to_bits()),
            (expected, key << 32 | u64::from(bits as u32)),
            "{situation:?}"
        );
        assert_eq!(world.log.take(), expected_log, "{situation:?}");
        if let Some(root) = path.and_then(|path| path.steps().next()) {
            let arm = expected.map_or(3, |(arm, _)| arm.min(3));
            assert_eq!((root.branch.unwrap().node, root.held), (arm + 1, held), "{situation:?}");
        }
        seen.insert((expected.map(|(arm, _)| arm), held));
    }
    // Each arm and `else`, and with a memory also arms that were held.
    assert!(seen.len() >= if form.memory == Memory::None { 4 } else { 7 }, "{seen:?}");
}

macro_rules! forms {
    ($world:ident $hold:ident $item:ident: $($test:ident: $is_random:literal $memory:ident [$($node:tt)*] [$($second:tt)*])*) => {$(
        #[test]
        fn $test() {
            forms!(@one $world $hold $item $is_random $memory false [$($node)*] [$($second)*] []);
            forms!(@one $world $hold $item $is_random $memory true [$($node)*] [$($second)*] [else => ELSE]);
        }
    )*};
    (@one $world:ident $hold:ident $item:ident $is_random:literal $memory:ident $has_else:literal
        [$($node:tt)*] [$($second:tt)*] [$($otherwise:tt)*]) => {{
        decision_tree! {
            #[allow(unused_variables)]
            tree Node($world: &World, $hold: &mut Hold) -> Decision {
                $($node)* {
                    $world.score(0, 0) if $world.guard(0, 0) => $world.act(0, Item(0)),
                    $world.score(1, $item.0) $($second)* => $world.act(1, $item),
                    $world.score(2, found.0) if let Some(found) = $world.find(2) => $world.act(2, found),
                    $($otherwise)*
                }
            }
        }
        let form = Form { is_random: $is_random, memory: Memory::$memory, has_else: $has_else };
        compare(form, |world, hold, way| match way {
            0 => (Node::decide(world, hold), None),
            1 => (Narrator::new(String::new()).watch::<Node>().decide(world, hold), None),
            _ => {
                let (decision, path) = Node::explain(world, hold);
                (decision, Some(path))
            }
        });
    }};
}

forms! {
    world hold item:
    best: false None [best] [for item in world.items() if world.guard(1, item.0)]
    best_with_hold: false Hold [best hold(*hold, world.now, DURATION)]
        [for item in world.items() if world.guard(1, item.0)]
    best_with_sticky: false Sticky [best sticky(*hold, world.note("margin", world.margin))]
        [for item in world.items() if world.guard(1, item.0)]
    random: true None [random(world.note("roll", world.roll))] [if let Some(item) = world.find(1)]
    random_with_hold: true Hold [random(world.note("roll", world.roll)) hold(*hold, world.now, DURATION)]
        [if let Some(item) = world.find(1)]
}

#[test]
fn an_arm_sets_the_precision_whether_or_not_it_takes_part() {
    decision_tree! {
        tree Wide(x: f32, absent: Option<f64>) -> u8 {
            best { 0.3 => 0, x => 1, y if let Some(y) = absent => 2 }
        }
        tree Narrow(x: Option<f32>) -> Option<u8> {
            best { 0.3 if x.is_some() => Some(0), x for x in x.into_iter() => Some(1) }
        }
    }
    // As an `f64`, the nearest `f32` to 0.3 is the greater.
    assert_eq!((Wide::decide(0.3, None), Narrow::decide(Some(0.3))), (1, Some(0)));
}

#[test]
fn sticky_borrows_its_place_mutably_only_for_a_change() {
    #[derive(Default)]
    struct Tracked(Hold, u32);
    impl std::ops::Deref for Tracked {
        type Target = Hold;
        fn deref(&self) -> &Hold {
            &self.0
        }
    }
    impl std::ops::DerefMut for Tracked {
        fn deref_mut(&mut self) -> &mut Hold {
            self.1 += 1;
            &mut self.0
        }
    }
    decision_tree! {
        tree Mood(mood: &mut Tracked, x: f32) -> u8 { best sticky(**mood, 0.25) { x => 0, 0.5 => 1 } }
    }
    let mut mood = Tracked::default();
    assert_eq!([0.5, 0.25, 0.0, 0.75, 1.0].map(|x| Mood::decide(&mut mood, x)), [0, 0, 1, 1, 0]);
    assert_eq!(mood.1, 3);
}

#[test]
fn a_stored_else_or_a_stored_time_does_not_last() {
    decision_tree! {
        tree Held(hold: &mut Hold) -> u8 { best hold(*hold, 5, 9) { 1 if hold.to_bits() > 0 => 0, else => 1 } }
        tree Stuck(hold: &mut Hold) -> u8 { best sticky(*hold, 2) { 2 => 0, 1 => 1 } }
    }
    let mut hold = Hold::from_bits(2 << 32);
    assert_eq!((Held::decide(&mut hold), hold.to_bits() as u32), (0, 5));
    hold = Hold::from_bits(2 << 32 | 7);
    assert_eq!((Stuck::decide(&mut hold), hold.to_bits() as u32), (1, 0));
}

#[test]
fn else_may_follow_a_branch_without_a_comma() {
    decision_tree! {
        tree Bare(on: bool, near: bool) -> Option<u8> {
            best { 1 if on => if near { Some(0) } else => Some(1) }
        }
        tree Words(sticky: f32, tree: f32) -> u8 { best { sticky => 0, tree if tree > 0.0 => 1 } }
    }
    assert_eq!(
        [(true, true), (true, false), (false, true)].map(|(a, b)| Bare::decide(a, b)),
        [Some(0), None, Some(1)]
    );
    assert_eq!(Words::decide(1.0, 2.0), 1);
}
