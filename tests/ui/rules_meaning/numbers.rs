use fuzzy_rules::fuzzy_rules;

const REACH: f32 = 150.0;

fuzzy_rules! {
    system Fan {
        const A = B + 1;
        const B = A * 2;
        const C = C;
        const D = A + C;
        const WIDTH: u8 = 5;
        const OUTER = REACH;
        const NESTED = limits::REACH;
        const OWN = Self::WIDTH;
        const TYPO = WIDHT;
        const ENDLESS = 1 / 0;
        const ROOT = sqrt(-1);
        const TOP = f32::INFINITY;
        const HUGE = 1e39;
        const PAIR = (1, 2);
        const heat = 3;
        input heat in 0..=D evenly { cold, hot }
        input load in 0..=1 { light: falling(0, dust) }
        input dust in 0..=inf;
        input open: bool;
        output brake: degree;
        output fan by blend {
            a: log(load),
            b: sine(load),
            c: load.powi(),
            d: 2 * open,
            e: brake + 1,
            f: 2 * heat,
            g: laod,
            h: weather,
            i: load.clamp(1, 0),
            j: 1 + triangle(0, 1, 2),
            k: true,
        }
    }
}

fn main() {}
