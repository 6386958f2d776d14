//! A racing car brakes when a corner is near and its speed is high.
//!
//! `cargo run --example braking_car`

use fuzzy_rules::fuzzy_rules;

fuzzy_rules! {
    /// When to brake, and how hard.
    system Driver {
        /// Metres to the next corner.
        input corner in 0..=300 { near: falling(40, 160) }
        /// Metres a second.
        input speed in 0..=80 { high: rising(10, 40) }

        output brake: bool above 0.3;
        output pressure: degree;

        rules {
            if corner is near and speed is high then brake, pressure;
        }

        expect { corner: 30, speed: 60 } => { brake: true, pressure: 1 };
        expect { corner: 250, speed: 60 } => { brake: false };
    }
}

/// Seconds.
const TICK: f32 = 0.5;
/// Metres a second squared, at full pressure.
const BRAKING: f32 = 16.0;

fn main() {
    let mut car = Driver { corner: 240.0, speed: 55.0 };
    let mut first_braking = None;
    while car.corner > 0.0 {
        let DriverOutput { brake, pressure } = car.eval();
        let action =
            if brake { format!("brakes at {:.0}%", 100.0 * pressure) } else { "rolls on".into() };
        println!("{:3.0} m to go, {:2.0} m/s: {action}", car.corner, car.speed);
        if brake {
            first_braking.get_or_insert(car);
            car.speed -= BRAKING * pressure * TICK;
        }
        car.corner -= car.speed * TICK;
    }
    if let Some(moment) = first_braking {
        println!("\nWhy did it start braking?\n{}", moment.explain());
    }
}
