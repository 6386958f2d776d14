use fuzzy_rules::fuzzy_rules;

fuzzy_rules! {
    system Fan {
        inptu heat: degree;
        pub input load: degree;
        input open: bool
        let LIMIT = 5;
        const HALF 0.5;
        variable noise;
        output fan: degree;
        inputs { dust }
        rules { if heat and load and open and noise then fan; }
        if heat then fan;
        rules Main { if heat then fan; }
        expect { heat: 1, load: 1, open: true } -> { fan: 1 };
    }
}

fn main() {}
