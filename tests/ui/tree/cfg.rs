use fuzzy_rules::decision_tree;

decision_tree! {
    tree Parts(#[cfg(test)] hp: u8) -> u8 {
        match hp {
            #[cfg(test)]
            0 => 0,
            _ => {
                #[cfg(test)]
                if hp > 5 { 1 } else { 2 }
            }
        }
    }
}

fn main() {}
