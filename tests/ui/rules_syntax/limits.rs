use fuzzy_rules::fuzzy_rules;

fuzzy_rules! {
    system Fan {
        const SUM = 1
            + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1
            + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1
            + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1
            + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1
            + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1
            + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1
            + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1;
        input heat: degree;
        output fan: degree;
        rules {
            if
                not not not not not not not not not not not not not not not not not not not not
                not not not not not not not not not not not not not not not not not not not not
                not not not not not not not not not not not not not not not not not not not not
                not not not not not not not not not not not not not not not not not not not not
                not not not not not not not not not not not not not not not not not not not not
                not not not not not not not not not not not not not not not not not not not not
                not not not not not not not not not not not not not not not not not not not not
                heat then fan;
            if
                very very very very very very very very very very very very very very very very
                very very very very very very very very very very very very very very very very
                very very very very very very very very very very very very very very very very
                very very very very very very very very very very very very very very very very
                very very very very very very very very very very very very very very very very
                very very very very very very very very very very very very very very very very
                very very very very very very very very very very very very very very very very
                very very very very very very very very very very very very very very very very
                very very very very very very very very very very very very very very very very
                heat then fan;
        }
    }
}

fn main() {}
