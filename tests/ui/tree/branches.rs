use fuzzy_rules::decision_tree;

decision_tree! {
    tree Other() -> u8 { 0 }

    tree Mistakes(n: u8) -> u8 {
        match n {
            0 => { Semicolon: tree Other(); }
            1 => { Early: if n > 0 { 1 } else { 2 } n }
            2 => { if n > 0 { Inner: 1; } n }
            3 => { if n > 0 { 1 } else 2 }
            4 => { if { 1 } else { 2 } }
            5 => { if n > 0 }
            6 => { tree Other }
            7 => { n. }
            _ => { Fine: "a type error is reported in the same build" }
        }
    }
}

// The labels still exist, even those in branches that could not be read.
fn main() {
    let (_, path) = Mistakes::explain(0);
    path.contains(MistakesNode::Semicolon);
    path.contains(MistakesNode::Inner);
    path.contains(MistakesNode::Fine);
}
