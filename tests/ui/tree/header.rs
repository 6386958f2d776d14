use fuzzy_rules::decision_tree;

decision_tree! {
    tree Method(&self, hp: u8) -> u8 { hp }
    async tree Waits() {}
    tree Opaque() -> impl Copy { 1 }
    fn Function() {}
    tree NoParameters -> u8 { 1 }
    tree NoArrow() u8 { 1 }
    tree () {}
    tree Twice() {};
    tree Twice() {}
    tree NoBody(hp: u8)
}

// These still exist, and add no errors.
fn main() {
    let _: u8 = Method::decide(1);
    Waits::decide();
    Function::explain();
    NoBody::decide(1);
    let _ = NoParameters::NODES;
}
