//! A tree's header is a function's signature.

use fuzzy_rules::{TreePath, decision_tree};

use crate::fixtures::{Action, Combat, Npc};

decision_tree! {
    tree Larger<'a, R>(a: &'a R, b: &'a R) -> &'a R where R: PartialOrd + ?Sized {
        if a >= b { a } else { b }
    }
    tree Size<T, const N: usize>() -> usize { size_of::<T>() * N }
    tree SizeOfThree<T>() -> usize { tree Size::<T, { 1 + 2 }>() }
    tree Name(names: &(String, String), first: bool) -> &str {
        if first { &names.0 } else { &names.1 }
    }
    tree Lower(pair: &mut (u8, u8)) -> &mut u8 {
        if pair.0 < pair.1 { &mut pair.0 } else { &mut pair.1 }
    }
    tree Patterns((x, y): (i32, i32), mut z: i32, _: u8, &r#type: &i32) -> i32 {
        z += r#type;
        x * y + z
    }

    #[cfg(test)]
    tree Switched() -> u8 { On: 1 }
    #[cfg(not(test))]
    tree Switched() -> u8 { Off: nonsense, and more }

    #[derive(Debug)]
    #[must_use]
    #[inline(never)]
    #[allow(unused_variables)]
    tree Coward(npc: &Npc) -> Action { Action::Flee }
}

#[test]
fn generics_lifetimes_and_bounds() {
    assert_eq!(Larger::decide("a", "b"), "b");
    assert_eq!(Larger::explain(&2, &1).0, &2);
    assert_eq!(Size::decide::<u16, 4>(), 8);
    assert_eq!(SizeOfThree::explain::<u32>().0, 12);
}

#[test]
fn results_may_borrow_through_elided_lifetimes() {
    let names = ("ann".to_owned(), "bob".to_owned());
    assert_eq!((Name::decide(&names, true), Name::explain(&names, false).0), ("ann", "bob"));
    let mut pair = (1, 2);
    *Lower::decide(&mut pair) = 5;
    *Lower::explain(&mut pair).0 = 6;
    assert_eq!(pair, (5, 6));
}

#[test]
fn parameters_may_be_patterns() {
    assert_eq!(Patterns::decide((2, 3), 4, 0, &5), 15);
}

#[test]
fn cfg_switches_a_whole_tree() {
    let (value, path) = Switched::explain();
    assert!(value == 1 && path.contains(SwitchedNode::On));
}

#[test]
fn trees_swap_as_function_pointers() {
    let brains: [fn(&Npc) -> Action; 2] = [Combat::decide, Coward::decide];
    let strong = Npc { strength: 9, ..Npc::default() };
    assert_eq!(brains.map(|brain| brain(&strong)), [Action::Attack, Action::Flee]);
    let explain: fn(&Npc) -> (Action, TreePath) = Coward::explain;
    assert_eq!(explain(&strong).0, Action::Flee);
    assert_eq!(format!("{:?}", Coward {}), "Coward");
}
