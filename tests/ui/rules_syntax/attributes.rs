use fuzzy_rules::fuzzy_rules;

fuzzy_rules! {
    #[option(and = product)]
    #[allow(dead_rule)]
    #[cfg_attr(test, options(float = f64))]
    system Fan {
        //! Keeps it cool.
        #[cfg(test)]
        input heat: degree;
        #[serde(skip)]
        input load: degree;
        #[doc = concat!("a", "b")]
        input dust: degree;
        #[option(aggregation = sum)]
        #[1]
        output fan: degree;
        rules {
            #[cfg(test)]
            if heat and load and dust then fan;
        }
    }
}

fn main() {}
