use fuzzy_rules::fuzzy_rules;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tier {
    Low,
    Mid,
    Top,
}

fuzzy_rules! {
    system Fan {
        const LIMIT = 1;
        const LIMIT = 2;
        const eval = 3;
        input type: degree;
        input self: degree;
        input dust: degree;
        output dust: degree;
        input noise in 0..=1 { low: falling(0, 1), low: rising(0, 1) }
        input bare in 0..=1;
        input heat in 0..=10 evenly { cold, warm, hot }
        input load in 0..=1 evenly { light, heavy }
        input open: bool;
        output fan in 0..=100 by centroid evenly { slow, fast }
        output brake: degree;
        output tier: Tier from heat { Low, Mid, Top }
        rules {
            if haet is hot then fan is fast;
            if heat is hott then fna is fast;
            if heat is freezing then fan is fast;
            if heat is hot or warm then fan is fast;
            if LIMIT then fan is fast;
            if heat is vrey hot then fan is fast;
            if heat is very then fan is fast;
            if heat is hot open then fan is fast;
            if heat hot then fan is fast;
            if heat then fan is fast;
            if bare then fan is fast;
            if open is true then fan is fast;
            if open then heat is hot;
            if tier is Top then fan is fast;
            if open then not brake;
            if open then brake with 1.5;
            if dust and noise is low and r#type then brake;
        }
    }
}

fn main() {}
