use fuzzy_rules::fuzzy_rules;

#[derive(Clone, Copy)]
enum Stance {
    Up,
    Down,
    Prone,
}

fuzzy_rules! {
    system Unlisted {
        input stance: Stance { Up, Down }
        output seen: degree;
        rules { if stance is Up then seen; }
    }

    system Qualified {
        input stance: Stance { Up, Down, Prone }
        output seen: degree;
        rules { if stance is Stance::Up then seen; }
    }
}

#[derive(Clone)]
enum Mood {
    Calm,
    Angry,
}

fuzzy_rules! {
    system NotCopy {
        input mood: Mood { Calm, Angry }
        output shouts: degree;
        rules { if mood is Angry then shouts; }
    }
}

#[derive(Clone, Copy)]
enum Order {
    Wait,
    Chase(u32),
}

fuzzy_rules! {
    system Payload {
        input order: Order { Wait, Chase }
        output runs: degree;
        rules { if order is Chase then runs; }
    }
}

fn main() {}
