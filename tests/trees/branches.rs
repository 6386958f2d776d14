//! `if`, `match`, actions and sub-trees.

use std::cell::RefCell;
use std::num::ParseIntError;

use fuzzy_rules::{TreeNode, decision_tree};

use crate::fixtures::{Action, Combat, Guard, Npc};

#[test]
fn combat_decides_all_eight_cases() {
    use Action::{Attack, Flee, Hold};
    let cases = [
        (true, 1.0, 9, Attack),
        (true, 1.0, 5, Attack),
        (true, 2.0, 9, Hold),
        (true, 2.0, 5, Hold),
        (false, 1.0, 9, Attack),
        (false, 1.0, 5, Flee),
        (false, 2.0, 9, Attack),
        (false, 2.0, 5, Flee),
    ];
    for (has_weapon, distance, strength, expected) in cases {
        let npc = Npc { has_weapon, distance, strength };
        assert_eq!(Combat::decide(&npc), expected);
        assert_eq!(Combat::explain(&npc).0, expected);
        assert_eq!(Guard::decide(&npc, true), expected);
        assert_eq!(Guard::decide(&npc, false), Hold);
    }
}

#[test]
fn nodes_describe_the_tree_root_first() {
    let codes: Vec<_> = Combat::NODES.iter().map(|node| node.info().code).collect();
    assert_eq!(
        codes[..4],
        ["npc.has_weapon", "npc.distance < 2.0", "Action::Attack", "Action::Hold"]
    );
    assert_eq!(codes.len(), 7);
    let TreeNode::If(root) = Combat::NODES[0] else { panic!("the root is an `if`") };
    assert_eq!((root.label, root.doc), (Some("Armed"), "Have you got a weapon?"));
    let branches: Vec<_> = root.branches.iter().map(|it| (it.answer, it.node)).collect();
    assert_eq!(branches, [("yes", 1), ("no", 4)]);
    assert!(matches!(Guard::NODES[1], TreeNode::SubTree(_)));
    let callee = Guard::NODES[1].sub_tree().unwrap();
    assert_eq!((callee.name, callee.nodes.len()), ("Combat", 7));
    assert!(Guard::NODES[0].sub_tree().is_none());
}

#[test]
fn only_conditions_on_the_path_run_and_each_once() {
    decision_tree! {
        tree Lazy(ask: &mut impl FnMut(char) -> bool) -> u8 {
            if ask('a') { if ask('b') { 1 } else { 2 } } else if ask('c') { 3 } else Last: if ask('d') { 4 } else { 5 }
        }
    }
    for (yes, expected, questions) in [("a", 2, "ab"), ("c", 3, "ac"), ("", 5, "acd")] {
        let mut asked = String::new();
        let mut ask = |question| {
            asked.push(question);
            yes.contains(question)
        };
        assert_eq!((Lazy::decide(&mut ask), Lazy::explain(&mut ask).0), (expected, expected));
        assert_eq!(asked, questions.repeat(2));
    }
}

#[test]
fn if_let_binds_and_chains() {
    decision_tree! {
        tree Pick(a: Option<i32>, b: Option<i32>) -> i32 {
            if let Some(a) = a && a > 0 && let Some(b) = b { a + b }
            else if let Some(a) = a { a }
            else { -1 }
        }
    }
    assert_eq!(Pick::decide(Some(1), Some(2)), 3);
    assert_eq!(Pick::decide(Some(-5), Some(2)), -5);
    assert_eq!(Pick::decide(None, Some(2)), -1);
}

#[test]
fn arms_take_guards_blocks_and_bare_nodes() {
    decision_tree! {
        tree Sort(pair: (i32, bool)) -> i32 {
            match pair {
                | (0, _) | (1, _) => { 10 }
                (2, flag) => if flag { 20 } else { 21 }
                (3, flag) => Three: match flag { true => 30, false => 31 }
                (4, _) => { -40i32 }.abs(),
                (n, true) if n < 0 => Negative: -n,
                (n, _) => { let twice = 2 * n; twice + 1 }
            }
        }
    }
    let pairs = [(1, true), (2, false), (3, true), (4, true), (-7, true), (-7, false)];
    assert_eq!(pairs.map(Sort::decide), [10, 21, 30, 40, 7, -13]);
}

#[test]
fn a_missing_else_is_none_or_unit() {
    type Target = Option<u8>;
    decision_tree! {
        tree Find(seen: bool, near: bool) -> Target { if seen { if near { Some(7) } } }
        tree Fire(ammo: &mut u8) { if *ammo > 0 { *ammo -= 1; } }
    }
    assert_eq!(Find::decide(true, true), Some(7));
    assert_eq!((Find::decide(true, false), Find::decide(false, true)), (None, None));
    let mut ammo = 1;
    Fire::decide(&mut ammo);
    Fire::decide(&mut ammo);
    assert_eq!(ammo, 0);
}

#[test]
fn only_the_tail_is_a_node() {
    decision_tree! {
        tree Plain(n: i32) -> i32 {
            let mut total = 0;
            if n > 0 { total += 1 }
            match n { 1 => total += 10, 2 => total += 20, _ => {} }
            for _ in 0..n { total += 100; }
            #[cfg(any())]
            let total = 0;
            (if n > 1 { total } else { -total })
        }
        tree Method(n: i32) -> i32 { match n { 0 => -1i32, _ => -2 }.abs() }
    }
    assert_eq!((Plain::decide(1), Plain::decide(2), Method::decide(0)), (-111, 221, 1));
    assert!(matches!(Plain::NODES, [TreeNode::Action(_)]));
    assert!(matches!(Method::NODES, [TreeNode::Action(_)]));
}

#[test]
fn keywords_are_ordinary_names_elsewhere() {
    fn random(n: u8) -> u8 {
        n + 1
    }
    decision_tree! {
        tree Names(tree: u8, best: bool, hold: u8) -> u8 {
            if best { tree } else { match hold { 0 => random(tree), 1 => tree.pow(2), _ => hold } }
        }
        tree Cast(tree: u8) -> u32 { tree as u32 }
    }
    assert_eq!([0, 1, 9].map(|hold| Names::decide(3, false, hold)), [4, 9, 9]);
    assert_eq!((Names::decide(3, true, 0), Cast::decide(4)), (3, 4));
}

#[test]
fn return_and_question_mark_leave_the_tree() {
    decision_tree! {
        tree Parse(text: &str) -> Result<i32, ParseIntError> {
            if text.is_empty() { return Ok(0); } else if text.parse::<i32>()? > 0 { Ok(1) } else { Ok(-1) }
        }
    }
    assert_eq!(["", "5", "-5"].map(Parse::decide), [Ok(0), Ok(1), Ok(-1)]);
    assert!(Parse::decide("x").is_err() && Parse::explain("x").0.is_err());
}

#[test]
fn a_condition_releases_its_borrow_before_the_else() {
    decision_tree! {
        tree Fill(slot: &RefCell<Option<u8>>) -> u8 {
            if let Some(value) = *slot.borrow() { value } else { *slot.borrow_mut().insert(4) }
        }
    }
    assert_eq!(Fill::decide(&RefCell::new(None)), 4);
}

#[test]
fn decide_and_explain_share_a_static() {
    use std::sync::atomic::{AtomicU8, Ordering};
    decision_tree! {
        tree Count() -> u8 {
            static CALLS: AtomicU8 = AtomicU8::new(0);
            CALLS.fetch_add(1, Ordering::Relaxed)
        }
    }
    assert_eq!([Count::decide(), Count::explain().0, Count::decide()], [0, 1, 2]);
}

#[test]
fn sub_trees_are_found_by_any_path() {
    decision_tree! {
        tree Even(n: u32) -> bool { if n == 0 { true } else tree Odd(n - 1) }
        tree Odd(n: u32) -> bool { if n == 0 { false } else { tree Even(n - 1) } }
        tree Far(npc: &Npc) -> Action { tree crate::fixtures::Combat(npc) }
        tree Imported(npc: &Npc) -> Action {
            use crate::fixtures::Combat as Local;
            tree Local(npc)
        }
    }
    assert!(Even::decide(10) && Odd::decide(7) && !Even::decide(7));
    assert_eq!(Far::decide(&Npc::default()), Action::Flee);
    assert_eq!(Imported::decide(&Npc::default()), Action::Flee);
}
