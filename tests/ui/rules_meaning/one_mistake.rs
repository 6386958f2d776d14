use fuzzy_rules::fuzzy_rules;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tier {
    Low,
    Mid,
    Top,
}

fuzzy_rules! {
    /// Every use below still compiles.
    #[options(float = f64)]
    pub system Fan {
        const LIMIT = 10;
        input heat in 0..=LIMIT { cold: fallin(0, 5), hot: rising(5, LIMIT) }
        input open: bool;
        input rank: Tier { Low, Mid, Top }
        output fan in 0..=100 by centroid default none evenly { slow, fast }
        output tier: Tier from heat { Low, Mid, Top }
        rules { if heat is cold and open and rank is Top then fan is slow; }
        expect { heat: 0, open: true, rank: Top } => { fan: 33.3 };
    }
}

fn main() {
    let inputs = Fan { heat: Fan::LIMIT, open: true, rank: Tier::Low };
    let FanOutput { fan, tier } = inputs.eval_after(FanOutput::default());
    let _: (Option<f64>, Tier) = (fan, tier);
    let _: f64 = inputs.explain().degrees.heat.cold;
    let _ = inputs.check();
    Fan::eval_batch(&[inputs], &mut [inputs.eval()]);
}
