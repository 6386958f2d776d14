use fuzzy_rules::fuzzy_rules;

fuzzy_rules! {
    system Itself {
        input heat: degree;
        output fan: degree;
        rules { if heat and not fan then fan; }
    }

    system Ring {
        input heat: degree;
        output fan: degree;
        output pump: degree;
        output vent: degree;
        rules {
            if heat and vent then fan;
            if fan then pump;
            if pump then vent;
        }
    }

    system Weighed {
        input heat: degree;
        output fan: degree;
        output pump: degree;
        #[options(activation = highest(1))]
        rules {
            if heat then fan;
            if fan then pump;
        }
    }
}

fn main() {}
