#[derive(Clone, Copy)]
enum Tier { Bronze, Gold }

fuzzy_rules::fuzzy_rules! {
    system Forgotten {
        input near: degree;
        output brake: degree;
        output horn: bool above 0.5;
        output speed in 0..=10 by centroid evenly { slow, fast }
        rules { if near then brake; }
    }

    system Bands {
        input wins: degree;
        output skill in 0..=1 by centroid default none { high: rising(0, 1) }
        output tier: Tier from skill { Bronze, Gold }
        rules { if wins then skill is high; }
    }
}

fn main() {}
