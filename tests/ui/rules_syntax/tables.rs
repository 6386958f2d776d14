use fuzzy_rules::fuzzy_rules;

fuzzy_rules! {
    system Fan {
        input heat in 0..=10 evenly { cold, warm, hot }
        input load in 0..=1 evenly { light, heavy }
        input open: bool;
        output fan in 0..=100 by centroid evenly { slow, fast }
        table fan by heat { cold: slow; }
        table fan from heat, load { light; cold: slow; }
        table fan by heat, load { cold: slow slow; }
        table fan by heat, load {
                  light heavy
            cold: slow  slow
            hot:  fast  fast
        }
        table fan by heat, load {
                  light heavy;
            cold: -     slow;
            warm  slow  fast;
            /// Too hot.
            hot:  fast  fast;
        }
    }
}

fn main() {}
