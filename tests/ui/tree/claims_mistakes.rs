use fuzzy_rules::decision_tree;

struct Npc {
    hp: i32,
}

impl Npc {
    fn pick(&mut self) -> i32 {
        self.hp
    }

    fn sees(&self, foe: i32) -> bool {
        self.hp > foe
    }
}

decision_tree! {
    tree Brain(npc: &mut Npc) -> Option<i32> {
        let foe = npc.pick();
        if foe > 0 { Fight: Some(foe) }
    }

    const UNTYPED = 2;
    const EMPTY: u8 = ;

    ensure;
    ensure Brian is None;
    ensure Brain == None;
    ensure Brain is;
    ensure Brain is None if npc.hp > 0;
    ensure Brain is Some(foe);
    ensure Brain is Some(1) + 1;
    ensure Brain reaches Fihgt;
    ensure Brain never reaches BrainNode::Fight;
    ensure Brain is None when;
    ensure Brain is None when npc.hp > 0 and foe < 1;
    ensure Brain is None when npc.sees(foe);
    pub ensure Brain is _;
    #[cfg(test)]
    ensure Brain is _;
    #[options(allow(unprooved), float = f32)]
    ensure Brain is _;
    ensure Brain is None when foe < 0
    ensure Brain is None when foe < -1;
}

// Rustc checks the types of a claim, even of one that is proved.
decision_tree! {
    const LOW: i32 = 2.5;

    #[options(allow(unproved))]
    tree Typed(npc: &mut Npc) -> u8 { if npc.hp > 0 { 1 } else { 0 } }
    ensure Typed is 0 | 1 | true;
    ensure Typed is 0 | 1 when npc.health > 0;
    ensure Typed is 0 | 1 when npc.hp;
}

decision_tree! {
    tree Pure(npc: &mut Npc) -> u8 { if npc.hp > 0 { 1 } else { 0 } }
    ensure Pure is 0 | 1 when npc.pick() > 0;
}

fn main() {}
