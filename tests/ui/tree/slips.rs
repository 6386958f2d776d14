use fuzzy_rules::decision_tree;

struct Threat {
    distance: f32,
}

impl Threat {
    fn level(&self) -> f32 {
        1.0 / self.distance
    }
}

decision_tree! {
    tree Literal(distance: f32) -> u8 {
        if Threat { distance }.level() > 0.5 { best { distance => 1, 2 => 2 } } else { 0 }
    }

    tree LaterLiteral(gap: f32, alert: bool) -> u8 {
        Alert: if alert { 2 } else if Threat { distance: gap }.level() > 0.5 { 1 } else { 0 }
    }

    tree NoRoll() -> u8 {
        random { 1 => 0, 3 => 1 }
    }

    tree Bound(fear: f32) -> u8 {
        let choice = best { fear => 1, 0.5 => 0 };
        choice + 1
    }

    tree Wrapped(fear: f32) -> Option<u8> {
        Some(tree Bound(fear))
    }

    tree Wildcard(fear: f32) -> u8 {
        best { fear => 1, _ => 0 }
    }

    tree Otherwise(fear: f32, roll: f32) -> u8 {
        random(roll) { fear => 1, _ if fear > 0.5 => 0 }
    }

    tree Memory(fear: f32, held: &mut fuzzy_rules::Hold) -> u8 {
        best stiky(*held, 0.1) { fear => 1, 0.2 => 0 }
    }

    tree RolledMemory(roll: f32, held: &mut fuzzy_rules::Hold) -> u8 {
        random(roll) held(*held, 0, 9) { 1 => 1, 2 => 0 }
    }

    tree Capital(fear: f32) -> u8 {
        Best { fear => 1, 0.2 => 0 }
    }

    tree InAnArm(fear: f32) -> u8 {
        best { fear => randon(fear) { 1 => 1, 2 => 0 }, 0.2 => Tree Capital(fear) }
    }

    tree Call(fear: f32) -> u8 {
        Tree Capital(fear)
    }

    tree OnlyAVariable(best: u8) -> u8 {
        let next = match best { 0 => 1, _ => 2 + };
        next
    }
}

fn main() {}
