//! A decision tree that asks you its questions: `cargo run --example weapon_tree`.
//!
//! Only the conditions on the path are evaluated, so you hear two of the three.

use std::io::{self, Write};

use fuzzy_rules::decision_tree;

#[derive(Debug)]
enum Action {
    Attack,
    Hold,
    Flee,
}

decision_tree! {
    /// Fight or run.
    tree Combat() -> io::Result<Action> {
        Armed: if ask("Have you got a weapon?")? {
            InReach: if ask("Are you close enough to the enemy?")? {
                Ok(Action::Attack)
            } else {
                Ok(Action::Hold)
            }
        } else CanTackle: if ask("Can you tackle the enemy bare-handed?")? {
            Ok(Action::Attack)
        } else {
            Ok(Action::Flee)
        }
    }
}

fn ask(question: &str) -> io::Result<bool> {
    loop {
        print!("{question} [y/n] ");
        io::stdout().flush()?;
        let Some(line) = io::stdin().lines().next() else {
            return Err(io::Error::other("the input ended before an answer"));
        };
        match line?.trim().to_lowercase().as_str() {
            "y" | "yes" => return Ok(true),
            "n" | "no" => return Ok(false),
            _ => println!("Please answer y or n."),
        }
    }
}

fn main() {
    let (action, path) = Combat::explain();
    match action {
        Ok(action) => println!("\n{action:?}, because:\n{path}"),
        Err(error) => println!("\nNo decision: {error}."),
    }
}
