use fuzzy_rules::fuzzy_rules;

fuzzy_rules! {
    #[options(flaot = f64, and = prod, or, format = fll, sampling = source, allow(dead_rules))]
    system Fan {
        #[options(and = product, clamp = no)]
        input heat in 0..=1 evenly { cold, hot }
        #[options(clamp = false, aggregation = sum)]
        input load: degree;
        #[options(sampling = points(1), aggregation = "sum", allow(gap))]
        output fan in 0..=1 by centroid evenly { slow, fast }
        #[options(sampling = points(101), clamp = true)]
        output brake: degree;
        #[options(and = min, and = product, activation = threshold(0.5), or = max implication = min)]
        rules {
            #[options(and = product)]
            if heat is hot and load then fan is fast, brake;
        }
        #[options(activation = first(1.5, 0))]
        rules {}
        #[options = "and"]
        #[options("and")]
        rules {}
    }
}

fn main() {}
