//! Calls the runtime's loops and rarer operations for a loaded system.
//!
//! A kernel is a closure that owns its tables. It finds its arguments in a `Workspace`, as the arrays
//! that its `Routine` takes laid end to end, and leaves its results there.

use fuzzy_core::defuzzify;
use fuzzy_core::defuzzify::panels::FiredTerm;
use fuzzy_core::math::op;
use fuzzy_core::rules::{self, Grid};
use fuzzy_model::Maximum;
use fuzzy_model::formula::Op;
use fuzzy_model::lists::Collect;
use fuzzy_plan::graph::Id;
use fuzzy_plan::routine::{self, Routine, RuntimeCall};

use super::Real;
use super::tables::{
    OwnedPanels, OwnedPrograms, OwnedSamples, OwnedSlices, SharedTable, numbers, rows,
};

/// The most floats that an operation takes, or that a routine with a fixed number of them gives.
const FEW: usize = 4;
/// So many slots of a grid are cleared by a few stores, which is quicker than a call of `memset`.
const FEW_SLOTS: usize = 16;

/// Where kernels find their arguments and leave their results. The three lists are equally long.
pub struct Workspace<F: 'static> {
    pub arguments: Vec<F>,
    pub results: Vec<F>,
    /// Working space for panels, which set every item before they read it.
    pub fired: Vec<FiredTerm>,
}

/// The part of a plan that a kernel is made from.
#[derive(Clone, Copy)]
pub enum KernelSource<'a> {
    /// The text's number for each variant of a compiled enum.
    Renumbering(&'a [usize]),
    Operation(&'a Op),
    /// A routine, and the arrays that it takes. Only their lengths matter.
    Routine(&'a Routine, &'a [Vec<Id>]),
}

impl KernelSource<'_> {
    /// How long the lists of the workspace must be for its kernel.
    pub fn workspace(self) -> usize {
        let Self::Routine(routine, arrays) = self else { return FEW };
        let results = match routine {
            Routine::Grid(grid) => grid.slots.max(FEW_SLOTS),
            Routine::Programs(programs) => programs.slots,
            // The bisector keeps the area of each group among the results.
            Routine::Slices(slices) => slices.widths.len(),
            Routine::Activate(..) => arrays[0].len(),
            Routine::Search(_)
            | Routine::Window(_)
            | Routine::Cells(_)
            | Routine::Levels(_)
            | Routine::Spread(_)
            | Routine::Rows(..)
            | Routine::Panels(_)
            | Routine::Sample(_) => FEW,
        };
        results.max(arrays.iter().sum_of(Vec::len))
    }
}

pub enum LoadedKernel<F: 'static> {
    /// This is so little work that a batch is better off without a call for each item.
    Levels(SharedTable<[F; 2]>),
    /// So is this.
    Search(Vec<F>),
    /// This only finds a place in a table, from which the machine copies what it needs.
    Cells {
        strides: Vec<usize>,
        values: Vec<F>,
    },
    Closure(Box<KernelFn<F>>),
}

type KernelFn<F> = dyn Fn(&mut Workspace<F>) + Send + Sync;

impl<F: Real> LoadedKernel<F> {
    #[inline(never)]
    pub fn new(source: KernelSource) -> Self {
        Self::Closure(match source {
            KernelSource::Renumbering(variants) => renumbering(variants),
            KernelSource::Operation(op) => operation(op),
            KernelSource::Routine(routine, arrays) => return Self::of_routine(routine, arrays),
        })
    }

    /// Runs on the arguments in `space`, and returns the results.
    #[inline]
    pub fn run<'a>(&'a self, space: &'a mut Workspace<F>) -> &'a [F] {
        match self {
            Self::Search(starts) => space.results[0] = rules::search(starts, space.arguments[0]),
            Self::Cells { strides, values } => {
                return &values[rules::origin(strides, &space.arguments)..];
            }
            Self::Levels(table) => {
                let rows = defuzzify::level_rows(table, space.arguments[0]);
                space.results[..FEW].copy_from_slice(&rows);
            }
            Self::Closure(run) => run(space),
        }
        &space.results
    }

    fn of_routine(routine: &Routine, arrays: &[Vec<Id>]) -> Self {
        // Most routines take `count` strengths first. If they take a slack of ties, it follows.
        let count = arrays[0].len();
        Self::Closure(match routine.call(false) {
            RuntimeCall::Search(starts) | RuntimeCall::SearchInQuads(starts) => {
                return Self::Search(numbers(starts));
            }
            RuntimeCall::Cells(cells) => {
                return Self::Cells {
                    strides: cells.strides.clone(),
                    values: numbers(&cells.values),
                };
            }
            RuntimeCall::Window(width) => {
                Box::new(move |Workspace { arguments, results, .. }| {
                    let first = 1 + rules::origin(&[1], arguments);
                    results[..width].copy_from_slice(&arguments[first..][..width]);
                })
            }
            RuntimeCall::Gather(grid) => gather(grid, count),
            RuntimeCall::RunPrograms(programs) => run_programs(programs, arrays),
            RuntimeCall::Activate(activation, slack) => Box::new(move |space| {
                space.results[..count].copy_from_slice(&space.arguments[..count]);
                activation.apply(&mut space.results[..count], F::of(slack));
            }),
            RuntimeCall::LevelRows(table) => return Self::Levels(rows(table)),
            RuntimeCall::SpreadAt(table) => {
                let table = rows(table);
                Box::new(move |space| {
                    space.results[0] = defuzzify::spread_at(&table, space.arguments[0])
                })
            }
            RuntimeCall::WeighRows(table, degree) => {
                let (table, factors) = (rows(table), arrays[1].len());
                Box::new(move |Workspace { arguments, results, .. }| {
                    let (strengths, rest) = arguments.split_at(count);
                    let (factors, lift) = (&rest[..factors], rest[factors]);
                    let sums = defuzzify::weigh_rows(&table, strengths, factors, degree, lift);
                    results[..FEW].copy_from_slice(&sums);
                })
            }
            RuntimeCall::SlicedCentroid(slices) => {
                point(OwnedSlices::new(slices), count, |own, call| {
                    own.view().centroid(call.strengths)
                })
            }
            RuntimeCall::SlicedBisector(slices) => {
                point(OwnedSlices::new(slices), count, |own, call| {
                    let slices = own.view();
                    slices.bisector(call.strengths, &mut call.areas[..slices.widths.len()])
                })
            }
            RuntimeCall::PanelCentroid(panels) => over_panels(panels, count, PanelCall::Centroid),
            RuntimeCall::PanelBisector(panels) => over_panels(panels, count, PanelCall::Bisector),
            RuntimeCall::CurvedBisector(panels) => {
                over_panels(panels, count, PanelCall::CurvedBisector)
            }
            RuntimeCall::PanelMaximum(panels, which, bounds) => over_panels(
                panels,
                count,
                PanelCall::Maximum(which, numbers(bounds.as_flattened())),
            ),
            RuntimeCall::SampledCentroid(sample) => {
                point(OwnedSamples::new(sample), count, |own, call| {
                    own.view().centroid(call.strengths)
                })
            }
            RuntimeCall::FirstPastHalf(sample) => {
                point(OwnedSamples::new(sample), count, |own, call| {
                    own.view().first_past_half(call.strengths)
                })
            }
            RuntimeCall::NearestHalf(sample) => {
                point(OwnedSamples::new(sample), count, |own, call| {
                    own.view().nearest_half(call.strengths)
                })
            }
            RuntimeCall::SampledMaximum(sample, which) => {
                point(OwnedSamples::new(sample), count, move |own, call| {
                    own.view().maximum(which, call.slack[0], call.strengths)
                })
            }
        })
    }
}

/// The workspace as a defuzzifier sees it.
struct PointArguments<'a, F: 'static> {
    strengths: &'a [F],
    /// The slack of ties comes first, if the routine takes one.
    slack: &'a [F],
    /// Working space for the bisector of slices.
    areas: &'a mut [F],
}

/// The kernel of a defuzzifier that finds one point from `count` strengths.
fn point<F: Real, Tables: Send + Sync + 'static>(
    tables: Tables,
    count: usize,
    find: impl Fn(&Tables, PointArguments<F>) -> F + Send + Sync + 'static,
) -> Box<KernelFn<F>> {
    Box::new(move |Workspace { arguments, results, .. }| {
        let (strengths, slack) = arguments.split_at(count);
        results[0] = find(&tables, PointArguments { strengths, slack, areas: results });
    })
}

/// Which method of `Panels` to call. One kernel serves them all, which keeps the build short.
enum PanelCall {
    Centroid,
    Bisector,
    CurvedBisector,
    /// It has the bounds on each spline.
    Maximum(Maximum, Vec<f32>),
}

fn over_panels<F: Real>(
    panels: &routine::PanelTables,
    count: usize,
    call: PanelCall,
) -> Box<KernelFn<F>> {
    let own = OwnedPanels::new(panels);
    Box::new(move |Workspace { arguments, results, fired }| {
        let ((strengths, slack), panels) = (arguments.split_at_mut(count), own.view());
        results[0] = match &call {
            PanelCall::Centroid => panels.centroid(strengths, fired),
            PanelCall::Bisector => panels.bisector(slack[0], strengths, fired),
            PanelCall::CurvedBisector => panels.curved_bisector(strengths, fired),
            PanelCall::Maximum(which, bounds) => {
                panels.maximum(*which, slack[0], bounds.as_chunks().0, strengths, fired)
            }
        };
    })
}

fn renumbering<F: Real>(variants: &[usize]) -> Box<KernelFn<F>> {
    let variants = variants.to_vec();
    Box::new(move |space| {
        // A batch leaves the unused end of its registers as it is, so this can be any number.
        let variant = variants.get(space.arguments[0].widen() as usize);
        space.results[0] = F::from_index(variant.copied().unwrap_or(0));
    })
}

/// The kernel of an operation that has no instruction.
fn operation<F: Real>(operation: &Op) -> Box<KernelFn<F>> {
    if let Op::Polyline(pieces) = operation {
        let pieces = rows(pieces);
        return Box::new(move |space| space.results[0] = op::polyline(&pieces, space.arguments[0]));
    }
    let operation = operation.clone();
    Box::new(move |space| {
        let own = &space.arguments[..FEW];
        let operands = [own[0].widen(), own[1].widen(), own[2].widen(), own[3].widen()];
        space.results[0] = F::of(operation.apply(F::PRECISION, operands));
    })
}

/// The kernel of a grid that takes `axes` numbers.
fn gather<F: Real>(grid: &routine::GridTables, axes: usize) -> Box<KernelFn<F>> {
    let routine::GridTables { strides, offsets, places, slots } = grid.clone();
    Box::new(move |Workspace { arguments, results, .. }| {
        results[..FEW_SLOTS].fill(F::ZERO);
        if slots > FEW_SLOTS {
            results[FEW_SLOTS..slots].fill(F::ZERO);
        }
        let (numbers, strengths) = arguments.split_at(axes);
        let grid = Grid { strides: &strides, offsets: &offsets, places: &places };
        grid.gather_into(numbers, &strengths[..offsets.len()], results);
    })
}

fn run_programs<F: Real>(
    programs: &routine::ProgramsTables,
    arrays: &[Vec<Id>],
) -> Box<KernelFn<F>> {
    let (inputs, operands, before) = (arrays[0].len(), arrays[1].len(), arrays[2].len());
    let (slots, programs) = (programs.slots, OwnedPrograms::new(programs));
    Box::new(move |Workspace { arguments, results, .. }| {
        let (inputs, rest) = arguments.split_at_mut(inputs);
        let (operands, rest) = rest.split_at_mut(operands);
        results[..before].copy_from_slice(&rest[..before]);
        results[before..slots].fill(F::ZERO);
        for batch in 0..programs.batches() {
            programs.view(batch).gather_into(inputs, operands, &mut results[..slots]);
        }
    })
}
