use std::hint::black_box;

use fuzzy_rules::{FuzzySystem, fuzzy_rules};

use crate::{allocations, print};

fuzzy_rules! {
    /// An output for each kind of runtime routine.
    system Everything {
        input x in 0..=10 { low: gaussian(0, 3), high: rising(2, 8) }
        output closed in 0..=1 by centroid evenly { a, b }
        output swept in 0..=1 by bisector evenly { a, b }
        output tabulated in 0..=1 by centroid { a: gaussian(0, 0.3), b: gaussian(1, 0.3) }
        #[options(sampling = points(11))]
        output sampled in 0..=1 by mean_of_max evenly { a, b }
        output blended by blend default previous(0) { a: sin(x), b: 2 * x }
        #[options(activation = highest(1))]
        rules {
            if x is low then closed is a, swept is a, tabulated is a, sampled is a, blended is a;
            if x is high then closed is b, swept is b, tabulated is b, sampled is b, blended is b;
        }
    }

    system Grid from "benches/rules/systems/grid625.fll";
}

fn allocations_of_every_call<S: FuzzySystem>(valid: S, invalid: S) -> usize {
    allocations(|| {
        let mut outputs = [valid.eval_after(black_box(valid).eval()); 37];
        S::eval_batch(&[black_box(valid); 37], &mut outputs);
        print(format_args!("{}", valid.explain()));
        print(format_args!("{}", invalid.check().unwrap_err()));
        print(format_args!("{:?}", S::DESCRIPTION));
        (outputs, valid.check())
    })
}

#[test]
fn no_call_of_a_system_allocates() {
    assert_eq!(allocations_of_every_call(Everything { x: 4.0 }, Everything { x: -1.0 }), 0);
    assert_eq!(allocations_of_every_call(Grid::from([1.5; 4]), Grid::from([f32::NAN; 4])), 0);
}
