use fuzzy_rules::fuzzy_rules;

fuzzy_rules! {
    system Fan {
        input heat in 0..=10 evenly { cold, warm, hot }
        input load in 0..=1 evenly { light, heavy }
        input open: bool;
        output fan in 0..=100 by centroid evenly { slow, fast }
        expect { heat: 1 } => { fan: 50 };
        expect { heat: 1, heat: 2, load: 0, open: true } => { fan: 50 };
        expect { heta: 1, load, open: 1 } => { fan: 50 };
        expect { heat: hot, load: 0, open: true, fan: 1 } => { load: 0 };
        expect { heat: 1, load: 0, open: true } => {};
        expect { heat: 1, load: 0, open: true } => { fan: none };
    }
}

fn main() {}
