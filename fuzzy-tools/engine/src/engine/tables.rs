//! The tables of the plan's routines, in the float type that a loaded system computes in.
//!
//! Each struct here owns what one of the runtime's structs borrows, and its `view` lends it out for
//! one call. A view is a few words on the stack, so a call allocates nothing.

use std::ops::Deref;
use std::sync::Arc;

use fuzzy_core::defuzzify::panels::{PanelLimits, Panels, Splines};
use fuzzy_core::defuzzify::{Dense, DenseLayerIn, Group, Samples, Slices};
use fuzzy_core::math::Float;
use fuzzy_core::math::norm::{SNorm, TNorm};
use fuzzy_core::rules::{FilterIn, Programs};
use fuzzy_core::table::NestedTable;
use fuzzy_model::lists::Collect;
use fuzzy_plan::routine;

/// The runtime wants the number of words in a filter's bit sets as a constant. So programs run in
/// batches of rules that fill this many.
const WORDS: usize = 8;
const RULES_AT_ONCE: usize = WORDS * u32::BITS as usize;
/// The groups of places that are worked out at once. Any number gives the same bits.
const WINDOW: usize = 16;

/// A table inside another. Layers that have one shape share it.
#[derive(Clone)]
pub struct SharedTable<Item>(Arc<[Item]>);

impl<Item> Deref for SharedTable<Item> {
    type Target = [Item];

    #[inline(always)]
    fn deref(&self) -> &[Item] {
        &self.0
    }
}

impl<Item> NestedTable<Item> for SharedTable<Item> {
    const IS_INLINED: bool = false;
}

#[inline(never)]
pub fn numbers<F: Float>(numbers: &[f64]) -> Vec<F> {
    let mut rounded = vec![F::ZERO; numbers.len()];
    for at in 0..numbers.len() {
        rounded[at] = F::of(numbers[at]);
    }
    rounded
}

#[inline(never)]
pub fn rows<F: Float, const N: usize>(rows: &[[f64; N]]) -> SharedTable<[F; N]> {
    SharedTable(numbers(rows.as_flattened()).as_chunks().0.into())
}

type OwnedFilter<F> = FilterIn<SharedTable<F>, SharedTable<[u32; WORDS]>>;

pub struct OwnedPrograms<F> {
    /// The filters for each batch of `RULES_AT_ONCE` rules.
    batches: Vec<Vec<OwnedFilter<F>>>,
    program: Vec<u32>,
    bounds: Vec<u32>,
    weights: Vec<F>,
    merges: Vec<SNorm>,
    and: TNorm,
    or: SNorm,
}

/// The words of each bit set that belong to one batch of rules.
fn batch_of_bits(live: &[Vec<u32>], batch: usize) -> SharedTable<[u32; WORDS]> {
    let mut table = vec![0; live.len() * WORDS];
    for (interval, words) in live.iter().enumerate() {
        let own = &words[batch * WORDS..words.len().min((batch + 1) * WORDS)];
        table[interval * WORDS..][..own.len()].copy_from_slice(own);
    }
    SharedTable(table.as_chunks().0.into())
}

impl<F: Float> OwnedPrograms<F> {
    pub fn new(programs: &routine::ProgramsTables) -> Self {
        let routine::ProgramsTables { filters, program, bounds, weights, merges, and, or, .. } =
            programs;
        let mut batches = Vec::new();
        for batch in 0..(bounds.len() - 1).div_ceil(RULES_AT_ONCE) {
            batches.push(filters.iter().map_vec(|filter| FilterIn {
                starts: SharedTable(numbers(&filter.starts)[..].into()),
                live: batch_of_bits(&filter.live, batch),
            }));
        }
        let (program, bounds, merges) = (program.clone(), bounds.clone(), merges.clone());
        Self { batches, program, bounds, weights: numbers(weights), merges, and: *and, or: *or }
    }

    pub fn batches(&self) -> usize {
        self.batches.len()
    }

    #[inline(always)]
    pub fn view(
        &self,
        batch: usize,
    ) -> Programs<'_, F, WORDS, SharedTable<F>, SharedTable<[u32; WORDS]>> {
        let Self { batches, program, bounds, weights, merges, and, or } = self;
        let (filters, bounds) = (&batches[batch], &bounds[batch * RULES_AT_ONCE..]);
        Programs { filters, program, bounds, weights, merges, and: *and, or: *or }
    }
}

pub struct OwnedPanels<F> {
    pieces: Vec<F>,
    bows: Vec<F>,
    starts: Vec<u32>,
    terms: Vec<(u32, TNorm, u32)>,
    aggregation: SNorm,
    range: [F; 2],
    limits: PanelLimits,
}

impl<F: Float> OwnedPanels<F> {
    #[inline(never)]
    pub fn new(panels: &routine::PanelTables) -> Self {
        let routine::SplineTables { pieces, bows, starts } = &panels.splines;
        Self {
            pieces: numbers(pieces.as_flattened()),
            bows: numbers(bows.as_flattened()),
            starts: starts.clone(),
            terms: panels.terms.clone(),
            aggregation: panels.aggregation,
            range: [F::of(panels.range.low), F::of(panels.range.high)],
            limits: panels.limits,
        }
    }

    #[inline]
    pub fn view(&self) -> Panels<'_, F> {
        let Self { pieces, bows, starts, terms, .. } = self;
        let splines = Splines { pieces: pieces.as_chunks().0, bows: bows.as_chunks().0, starts };
        let Self { aggregation, range, limits, .. } = *self;
        Panels { splines, terms, aggregation, range, limits }
    }
}

struct OwnedDense<F> {
    layers: Vec<DenseLayerIn<SharedTable<Group<F>>>>,
    aggregation: SNorm,
    keeps_ties: bool,
}

impl<F: Float> OwnedDense<F> {
    #[inline(never)]
    fn new(
        routine::DenseTables { shapes, layers, aggregation, keeps_ties }: &routine::DenseTables,
    ) -> Self {
        let degrees = shapes.iter().map_vec(|shape| rows(&shape.groups));
        let layers = layers.iter().map_vec(|&(shape, implication)| DenseLayerIn {
            skipped: shapes[shape].skipped,
            degrees: degrees[shape].clone(),
            implication,
        });
        Self { layers, aggregation: *aggregation, keeps_ties: *keeps_ties }
    }

    #[inline(always)]
    fn view(&self) -> Dense<'_, SharedTable<Group<F>>> {
        Dense { layers: &self.layers, aggregation: self.aggregation, keeps_ties: self.keeps_ties }
    }
}

pub struct OwnedSlices<F> {
    dense: OwnedDense<F>,
    widths: SharedTable<Group<F>>,
    centres: SharedTable<Group<F>>,
    range: [F; 2],
}

impl<F: Float> OwnedSlices<F> {
    #[inline(never)]
    pub fn new(
        routine::SlicesTables { dense, widths, centres, range, .. }: &routine::SlicesTables,
    ) -> Self {
        let range = [F::of(range.low), F::of(range.high)];
        Self { dense: OwnedDense::new(dense), widths: rows(widths), centres: rows(centres), range }
    }

    #[inline(always)]
    pub fn view(&self) -> Slices<'_, F, WINDOW, SharedTable<Group<F>>> {
        let Self { dense, widths, centres, range } = self;
        Slices { dense: dense.view(), widths, centres, range: *range }
    }
}

pub struct OwnedSamples<F> {
    dense: OwnedDense<F>,
    first: F,
    step: F,
    count: usize,
}

impl<F: Float> OwnedSamples<F> {
    pub fn new(routine::SampleTables { dense, grid, .. }: &routine::SampleTables) -> Self {
        let (first, step) = (F::of(grid.first), F::of(grid.step));
        Self { dense: OwnedDense::new(dense), first, step, count: grid.count }
    }

    #[inline(always)]
    pub fn view(&self) -> Samples<'_, F, WINDOW, SharedTable<Group<F>>> {
        Samples { dense: self.dense.view(), first: self.first, step: self.step, count: self.count }
    }
}
