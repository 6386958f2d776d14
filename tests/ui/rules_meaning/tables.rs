use fuzzy_rules::fuzzy_rules;

fuzzy_rules! {
    system Fan {
        input heat in 0..=10 evenly { cold, warm, hot }
        input load in 0..=1 evenly { light, heavy }
        input open: bool;
        output fan in 0..=100 by centroid evenly { slow, fast }
        table fan by heat, open { true; cold: slow; }
        table fan by load, heat {
                  light heavy;
            cold: slow  slow;
        }
        table fan by heat, load {
                  light haevy;
            cold: slow;
            warm: slow  fsat;
            warm: _     fast;
        }
        table fan by heat, load {
                  light;
            cold: slow  slow;
            hot:  fast  fast;
        }
    }
}

fn main() {}
