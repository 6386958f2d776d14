use fuzzy_rules::{Hold, Latch, decision_tree};

use crate::{allocations, print};

#[derive(Default)]
struct Npc {
    hp: u8,
    afraid: Latch,
    whim: Hold,
}

decision_tree! {
    tree Brain(npc: &mut Npc, now: u32, roll: f32) -> Option<u8> {
        /// Is it afraid?
        Afraid: if npc.afraid.update(npc.hp < 20, npc.hp > 30) {
            best { roll => Some(0), 0.5 => tree Descend(npc.hp) }
        } else {
            random(roll) hold(npc.whim, now, 3) { 1 => None, 2 => if now > 9 { Some(1) } }
        }
    }

    tree Descend(n: u8) -> Option<u8> { match n { 0 => Some(2), _ => tree Descend(n - 1) } }
}

#[test]
fn no_call_of_a_tree_allocates() {
    let (mut npc, mut rng) = (Npc::default(), fastrand::Rng::with_seed(1));
    for now in 0..60 {
        npc.hp = now as u8;
        let count = allocations(|| {
            let decided = Brain::decide(&mut npc, now, rng.f32());
            let (explained, path) = Brain::explain(&mut npc, now, rng.f32());
            print(format_args!("{path} {path:?} {:?}", Brain::NODES));
            print(format_args!("{} {}", Brain::dot(), Brain::dot().highlight(path)));
            print(format_args!("{} {}", Brain::mermaid(), Brain::mermaid().highlight(path)));
            let facts =
                (path.contains(BrainNode::Afraid), path.steps().count(), path.is_truncated());
            (decided, explained, facts, Hold::from_bits(npc.whim.to_bits()))
        });
        assert_eq!(count, 0);
    }
}
