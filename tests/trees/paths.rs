//! `explain` and `TreePath`.

use fuzzy_rules::{TreePath, decision_tree};

use crate::fixtures::*;

fn lines(path: TreePath) -> Vec<String> {
    path.to_string().lines().map(str::to_owned).collect()
}

#[test]
fn a_path_reads_as_questions_and_answers() {
    let expected = [
        "Alarmed: alarm -> yes",
        "Fight: tree Combat(npc)",
        "  Armed: Have you got a weapon? -> yes",
        "  InReach: Are you close enough to the enemy? -> no",
        "  => Action::Hold",
    ];
    assert_eq!(lines(Guard::explain(&ARMED_AND_FAR, true).1), expected);
}

#[test]
fn every_kind_of_node_has_a_line() {
    decision_tree! {
        tree Kinds(n: Option<u8>, fear: f32, log: &mut Vec<u8>) {
            match n {
                Some(n) if n > 1 => best {
                    fear * 2.0 => random(fear) {
                        1 => {}
                        /// usually
                        9 => /** Take cover. */ Hide: log.push(n),
                    }
                    0.5 => { log.clear(); }
                }
                _ => if fear > 0.5 { log.push(0) }
            }
        }
    }
    let explain = |n, fear| lines(Kinds::explain(n, fear, &mut Vec::new()).1);
    let hide = [
        "match n -> Some(n) if n > 1",
        "best -> fear * 2.0",
        "random(fear) -> usually",
        "=> Hide: Take cover. (log.push(n))",
    ];
    assert_eq!(explain(Some(2), 0.5), hide);
    assert_eq!(explain(Some(2), 0.0)[1..], ["best -> 0.5", "=> log.clear();"]);
    assert_eq!(explain(None, 0.0), ["match n -> _", "fear > 0.5 -> no", "=> (nothing)"]);
}

#[test]
fn contains_takes_the_labels_of_any_tree() {
    let (_, path) = Guard::explain(&ARMED_AND_FAR, true);
    assert!(path.contains(GuardNode::Alarmed) && path.contains(GuardNode::Fight));
    assert!(path.contains(CombatNode::Armed) && path.contains(CombatNode::InReach));
    assert!(!path.contains(GuardNode::Idle) && !path.contains(CombatNode::CanTackle));
    // Node 0 of a tree that was never entered.
    assert!(!path.contains(HostileNode::Quoted));
}

#[test]
fn steps_give_each_node_and_branch() {
    let (_, path) = Guard::explain(&Npc::default(), true);
    let steps =
        path.steps().map(|it| (it.tree.name, it.depth, it.index, it.branch.map(|b| b.answer)));
    let expected = [
        ("Guard", 0, 0, Some("yes")),
        ("Guard", 0, 1, None),
        ("Combat", 1, 0, Some("no")),
        ("Combat", 1, 4, Some("no")),
        ("Combat", 1, 6, None),
    ];
    assert_eq!(steps.collect::<Vec<_>>(), expected);
}

#[test]
fn a_path_is_a_small_plain_value() {
    fn storable<T: Copy + Default + Eq + std::hash::Hash + Send + Sync + 'static>(_: T) {}
    let empty = TreePath::default();
    storable(empty);
    assert!(size_of::<TreePath>() <= 32);
    assert_eq!(
        (empty.steps().count(), empty.to_string(), empty.is_truncated()),
        (0, String::new(), false)
    );
    let path = |npc| Combat::explain(&npc).1;
    assert_eq!(path(ARMED_AND_FAR), path(Npc { strength: 9, ..ARMED_AND_FAR }));
    assert_ne!(path(ARMED_AND_FAR), path(Npc::default()));
}

#[test]
fn a_path_keeps_the_outer_eight_levels() {
    let (_, whole) = Countdown::explain(7);
    assert!(!whole.is_truncated() && whole.contains(CountdownNode::Done));
    assert_eq!(whole.steps().count(), 16);
    for n in [8, 300] {
        let (value, cut) = Countdown::explain(n);
        assert_eq!(value, "lift-off");
        assert!(cut.is_truncated() && !cut.contains(CountdownNode::Done));
        assert_eq!(cut.steps().count(), 16);
        assert_eq!(lines(cut).last().unwrap().trim(), "... (truncated)");
    }
}

#[test]
fn a_path_ends_where_the_tree_returned() {
    decision_tree! {
        tree Early([a, b, c]: [Option<u8>; 3]) -> Option<u8> {
            First: if a? > 0 {
                let b = b?;
                Second: if b > 0 { Call: tree Inner(c?) } else { return Some(0); }
            }
        }
        tree Inner(c: u8) -> Option<u8> {
            let less = c.checked_sub(1)?;
            Leaf: Some(less)
        }
    }
    let early = "=> (returned early)";
    let explain = |values| Early::explain(values).1;
    assert_eq!(lines(explain([None; 3])), ["First: a? > 0", early]);
    let in_statements = explain([Some(1), None, None]);
    assert_eq!(lines(in_statements), ["First: a? > 0 -> yes", early]);
    assert!(!in_statements.contains(EarlyNode::Second));
    assert_eq!(lines(explain([Some(1), Some(0), None]))[2..], ["=> return Some(0);"]);
    assert_eq!(lines(explain([Some(1), Some(1), None]))[2..], ["Call: tree Inner(c?)", early]);
    assert_eq!(lines(explain([Some(1), Some(1), Some(0)]))[3..], ["  => (returned early)"]);
    assert!(explain([Some(1); 3]).contains(InnerNode::Leaf));
}

#[test]
fn line_breaks_in_a_label_do_not_add_lines() {
    let question = r#"Quoted: Say "hi" & <b>run</b> or \N `not` #1; 100%? -> a|b </svg> ```"#;
    assert_eq!(lines(Hostile::explain("]").1), [question, "=> 2"]);
}

#[test]
fn a_doc_comment_may_be_computed() {
    decision_tree! {
        tree Computed(on: bool) -> u8 { #[doc = concat!("Over ", 9000, "?")] if on { 1 } else { 0 } }
    }
    assert_eq!(Computed::NODES[0].info().doc, "Over 9000?");
}
