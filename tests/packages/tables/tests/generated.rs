//! One call finds a table's corners by a search, and a batch by selects or from every rule. Both must
//! give the same bits, as must soft floats and a loaded text, and all must match the definition.
// Random tables have gaps and unused terms.
#![allow(deprecated)]

use std::fmt::Debug;

use fuzzy_plan::{Config, Method, RuleMethod, ValueMethod};
#[cfg(not(feature = "load"))]
use fuzzy_rules::FuzzySystem as System;
use fuzzy_rules::FuzzySystem;
#[cfg(feature = "load")]
use fuzzy_rules::load::{Format, Loadable as System, Loaded};
use tables::{Table, random_tables};

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

const ROWS: usize = 600;

trait Field: Copy + Into<f64> + Debug {
    const EPSILON: f64;
    fn of(value: f64) -> Self;
    fn neighbours(self) -> [Self; 2];
}

macro_rules! field {
    ($($float:ident)*) => {$(
        impl Field for $float {
            const EPSILON: f64 = $float::EPSILON as f64;
            fn of(value: f64) -> Self {
                value as Self
            }
            fn neighbours(self) -> [Self; 2] {
                [self.next_down(), self.next_up()]
            }
        }
    )*};
}

field!(f32 f64);

/// Values anywhere, on the terms' corners and next to them, and those that are not finite.
fn rows<F: Field, const N: usize>(table: &Table) -> Vec<[F; N]> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut value = |input: usize| {
        let axis = &table.axes[input];
        let corner = axis.terms[random.usize(..axis.terms.len())].corners[random.usize(..4)];
        match random.u8(..40) {
            0 => F::of([f64::NAN, f64::INFINITY, f64::NEG_INFINITY][random.usize(..3)]),
            1..8 => F::of(corner),
            // Next to 0, a product of degrees underflows.
            8..16 if corner != 0.0 => F::of(corner).neighbours()[random.usize(..2)],
            _ => F::of(random.f64() * (axis.end + 3.0) - 1.5),
        }
    };
    (0..ROWS).map(|_| std::array::from_fn(&mut value)).collect()
}

fn check<Plain, Soft, F: Field, const N: usize, const M: usize>(table: &Table)
where
    Plain: System<Output: Into<[F; M]>> + From<[F; N]>,
    Soft: FuzzySystem<Output: Into<[F; M]>> + From<[F; N]>,
{
    let (rows, source) = (rows::<F, N>(table), table.source());
    let inputs: Vec<Plain> = rows.iter().map(|&row| row.into()).collect();
    let mut batched = vec![Plain::Output::default(); ROWS];
    Plain::eval_batch(&inputs, &mut batched);
    #[cfg(feature = "load")]
    let loaded = Loaded::<Plain>::parse(&source, Format::Rules).unwrap();
    #[cfg(feature = "load")]
    let mut loaded_batch = batched.clone();
    #[cfg(feature = "load")]
    loaded.eval_batch(&inputs, &mut loaded_batch);
    for (at, &row) in rows.iter().enumerate() {
        let found: [F; M] = inputs[at].eval().into();
        let others: &[(&str, [F; M])] = &[
            ("a batch", batched[at].into()),
            ("soft floats", Soft::from(row).eval().into()),
            #[cfg(feature = "load")]
            ("a loaded call", loaded.eval(&inputs[at]).into()),
            #[cfg(feature = "load")]
            ("a loaded batch", loaded_batch[at].into()),
        ];
        let bits = |values: [F; M]| values.map(|value| value.into().to_bits());
        for &(way, other) in others {
            assert_eq!(
                bits(other),
                bits(found),
                "{way} gives {other:?} for {found:?} at {row:?}\n{source}"
            );
        }
        for (output, found) in found.into_iter().enumerate() {
            let (exact, size) = table.exact(output, &row.map(Into::into));
            // Each degree rounds some three times, and each product and sum once more.
            let is_close = (found.into() - exact).abs() <= 32.0 * F::EPSILON * size;
            assert!(is_close, "y{output} is {found:?}, not {exact}, at {row:?}\n{source}");
        }
    }
}

#[test]
fn every_way_gives_the_same_bits_and_matches_the_definition() {
    let tables = random_tables();
    assert_eq!(tables.len(), CHECKS.len());
    for (table, check) in tables.iter().zip(CHECKS) {
        check(table);
    }
}

#[test]
fn the_tables_take_the_methods_for_grids() {
    let mut taken = Vec::new();
    for table in random_tables() {
        let system = fuzzy_driver::read(table.source().parse().unwrap()).0.remove(0).system;
        taken.extend(fuzzy_plan::plan(&system, &Config::default()).methods());
    }
    let count = |method: Method| taken.iter().filter(|&&own| own == method).count();
    assert!(count(ValueMethod::CornerValues.into()) >= 10, "{taken:?}");
    assert!(count(ValueMethod::TermRows.into()) >= 1, "{taken:?}");
    assert!(count(RuleMethod::ActiveCells.into()) >= 1, "{taken:?}");
}
