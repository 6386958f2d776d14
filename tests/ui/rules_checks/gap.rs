fuzzy_rules::fuzzy_rules! {
    system Between {
        input heat in 0..=10 { cold: falling(2, 4), hot: rising(6, 8) }
        input load in 0..=1 { low: falling(0.1, 0.2), high: rising(0.4, 0.5) }
        output fan in 0..=100 by centroid evenly { slow, fast }
        rules {
            if heat is cold or load is low then fan is slow;
            if heat is hot or load is high then fan is fast;
        }
    }

    system OnePoint {
        input heat in 0..=10 { cold: falling(0, 5), hot: rising(5, 10) }
        output fan by blend { slow: 10, fast: 90 }
        rules {
            if heat is cold then fan is slow;
            if heat is hot then fan is fast;
        }
    }

    system VerticalEdges {
        input heat in 0..=10 { cold: rectangle(0, 4), hot: rectangle(6, 10) }
        output fan in 20..=100 by centroid evenly { slow, fast }
        rules {
            if heat is cold then fan is slow;
            if heat is hot then fan is fast;
        }
    }

    system MissingCell {
        input heat in 0..=10 evenly { cold, mild, hot }
        input load in 0..=1 evenly { low, high }
        output fan in 0..=100 by centroid evenly { slow, fast }
        table fan by heat, load {
                  low   high;
            cold: slow  slow;
            mild: _     fast;
            hot:  fast  fast;
        }
    }

    system Negated {
        input heat in 0..=10 { mild: trapezoid(0, 3, 7, 10) }
        output fan by blend { fast: 90 }
        rules { if heat is not mild then fan is fast; }
    }
}

fn main() {}
