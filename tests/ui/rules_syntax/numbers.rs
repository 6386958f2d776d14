use fuzzy_rules::fuzzy_rules;

fuzzy_rules! {
    system Fan {
        const A = .5;
        const B = 2 ^ 3;
        const C = 2 ** 3;
        const D = 3 as f32;
        const E = 10ms;
        const F = "5";
        const G = line!();
        const H = f32::sqrt(2);
        const I = 2 +;
        const J = A.abs;
        input heat in 0..=1 { low: triangle(0 1 2), high: rising(A, B) 2 }
        output fan: degree;
    }
}

fn main() {}
