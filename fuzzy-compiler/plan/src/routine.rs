//! The runtime's loops, each with the tables that it needs.
//!
//! A `Routine` holds its tables in `f64`, whatever the system computes in. `Routine::call` decides
//! which function of `fuzzy-core` runs on them. The macro prints that call and the engine makes it, and
//! neither decides anything again, so a compiled system and a loaded one cannot differ.

use fuzzy_core::defuzzify::Group;
use fuzzy_core::defuzzify::panels::{Bow, PanelLimits, SplinePiece};
use fuzzy_model::outline::degrees::Degrees;
use fuzzy_model::{Activation, Maximum, Point, Range, SNorm, SampleGrid, TNorm};

/// A loop that takes arrays of floats and gives one array.
pub enum Routine {
    /// Takes an input. Gives the number of these starts that it has reached.
    Search(Vec<f64>),
    /// Takes the number of a term, then all degrees. Gives this many from that term on.
    Window(usize),
    /// Takes the number of the first term along each axis. Gives the table from the first corner on.
    Cells(CellTables),
    /// Takes those numbers, then the strength of each corner. Gives the slots.
    Grid(GridTables),
    /// Takes the filtered inputs, the operands and the slots. Gives the slots.
    Programs(ProgramsTables),
    /// Takes and gives strengths. The number is the slack of ties.
    Activate(Activation, f64),
    /// Takes a row number. Gives that row and the next.
    Levels(Vec<[f64; 2]>),
    /// Takes a height. Gives the spread there.
    Spread(Vec<[f64; 2]>),
    /// Takes strengths, this many factors for each row of a group, and a lift. Gives the four results
    /// of `weigh_rows`.
    Rows(Vec<Group<f64>>, usize),
    /// Takes strengths. Gives the point.
    Slices(SlicesTables),
    /// Takes strengths, and for a maximum or a straight bisector the slack of ties. Gives the point.
    Panels(PanelTables),
    /// Takes strengths, and for a maximum the slack of ties. Gives the point.
    Sample(SampleTables),
}

/// A function of the runtime, with the tables that it is called on.
#[derive(Clone, Copy)]
pub enum RuntimeCall<'a> {
    Search(&'a [f64]),
    /// It finds the same number as `Search`.
    SearchInQuads(&'a [f64]),
    Window(usize),
    Cells(&'a CellTables),
    Gather(&'a GridTables),
    RunPrograms(&'a ProgramsTables),
    Activate(Activation, f64),
    LevelRows(&'a [[f64; 2]]),
    SpreadAt(&'a [[f64; 2]]),
    WeighRows(&'a [Group<f64>], usize),
    SlicedCentroid(&'a SlicesTables),
    SlicedBisector(&'a SlicesTables),
    PanelCentroid(&'a PanelTables),
    PanelBisector(&'a PanelTables),
    CurvedBisector(&'a PanelTables),
    PanelMaximum(&'a PanelTables, Maximum, &'a [Group<f64>]),
    SampledCentroid(&'a SampleTables),
    FirstPastHalf(&'a SampleTables),
    NearestHalf(&'a SampleTables),
    SampledMaximum(&'a SampleTables, Maximum),
}

impl Routine {
    /// The function that runs it, in code that has quads or has none.
    pub fn call(&self, has_quads: bool) -> RuntimeCall<'_> {
        match self {
            Self::Search(starts) if has_quads => RuntimeCall::SearchInQuads(starts),
            Self::Search(starts) => RuntimeCall::Search(starts),
            Self::Window(width) => RuntimeCall::Window(*width),
            Self::Cells(cells) => RuntimeCall::Cells(cells),
            Self::Grid(grid) => RuntimeCall::Gather(grid),
            Self::Programs(programs) => RuntimeCall::RunPrograms(programs),
            Self::Activate(activation, slack) => RuntimeCall::Activate(*activation, *slack),
            Self::Levels(rows) => RuntimeCall::LevelRows(rows),
            Self::Spread(rows) => RuntimeCall::SpreadAt(rows),
            Self::Rows(rows, degree) => RuntimeCall::WeighRows(rows, *degree),
            Self::Slices(slices) => match slices.point {
                Point::Centroid => RuntimeCall::SlicedCentroid(slices),
                Point::Bisector => RuntimeCall::SlicedBisector(slices),
                Point::Maximum(_) => unreachable!("the method of slices declines a maximum"),
            },
            Self::Panels(panels) => match &panels.point {
                PanelPoint::Centroid => RuntimeCall::PanelCentroid(panels),
                PanelPoint::Bisector => RuntimeCall::PanelBisector(panels),
                PanelPoint::CurvedBisector => RuntimeCall::CurvedBisector(panels),
                PanelPoint::Maximum(which, bounds) => {
                    RuntimeCall::PanelMaximum(panels, *which, bounds)
                }
            },
            Self::Sample(sample) => match sample.point {
                Point::Centroid => RuntimeCall::SampledCentroid(sample),
                Point::Bisector if sample.nearest_half => RuntimeCall::NearestHalf(sample),
                Point::Bisector => RuntimeCall::FirstPastHalf(sample),
                Point::Maximum(which) => RuntimeCall::SampledMaximum(sample, which),
            },
        }
    }

    /// The name that the function of `call` has in the runtime.
    pub fn kernel(&self, has_quads: bool) -> &'static str {
        use RuntimeCall::*;
        match self.call(has_quads) {
            Gather(_) | RunPrograms(_) => "gather",
            Search(_) => "search",
            SearchInQuads(_) => "search_in_quads",
            Window(_) | Cells(_) => "cells",
            Activate(..) => "applied",
            LevelRows(_) => "level_rows",
            SpreadAt(_) => "spread_at",
            WeighRows(..) => "weigh_rows",
            SlicedCentroid(_) | PanelCentroid(_) | SampledCentroid(_) => "centroid",
            SlicedBisector(_) | PanelBisector(_) => "bisector",
            CurvedBisector(_) => "curved_bisector",
            FirstPastHalf(_) => "first_past_half",
            NearestHalf(_) => "nearest_half",
            PanelMaximum(..) | SampledMaximum(..) => "maximum",
        }
    }

    /// Whether both are look-ups, and give the same.
    pub fn reads_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Search(own), Self::Search(other)) => own == other,
            (Self::Window(own), Self::Window(other)) => own == other,
            (Self::Cells(own), Self::Cells(other)) => std::ptr::eq(own, other) || own == other,
            _ => false,
        }
    }

    /// Whether its own loop, over places or terms, gains from wider registers.
    pub fn is_wide(&self) -> bool {
        match self {
            Self::Rows(..) | Self::Sample(_) => true,
            // A bisector takes wider registers by itself, as panels do.
            Self::Slices(slices) => slices.point == Point::Centroid,
            Self::Search(_)
            | Self::Window(_)
            | Self::Cells(_)
            | Self::Grid(_)
            | Self::Programs(_)
            | Self::Activate(..)
            | Self::Levels(_)
            | Self::Spread(_)
            | Self::Panels(_) => false,
        }
    }

    /// Whether a loop over items still vectorises with this inside it.
    pub fn is_straight_line(&self) -> bool {
        match self {
            Self::Levels(_) | Self::Spread(_) => true,
            Self::Activate(activation, _) => {
                matches!(activation, Activation::Threshold(..) | Activation::Proportional)
            }
            Self::Search(_)
            | Self::Window(_)
            | Self::Cells(_)
            | Self::Grid(_)
            | Self::Programs(_)
            | Self::Rows(..)
            | Self::Slices(_)
            | Self::Panels(_)
            | Self::Sample(_) => false,
        }
    }
}

/// The tables of `fuzzy_core::rules::cells`.
#[derive(PartialEq)]
pub struct CellTables {
    pub strides: Vec<usize>,
    pub values: Vec<f64>,
    /// How many values there are from the first corner to the end of the last.
    pub span: usize,
}

/// The tables of a `fuzzy_core::rules::Grid`.
#[derive(Clone)]
pub struct GridTables {
    pub strides: Vec<usize>,
    pub offsets: Vec<usize>,
    pub places: Vec<u8>,
    /// How many slots it gives, counting the last, which is for the cells without a rule.
    pub slots: usize,
}

/// The tables of a `fuzzy_core::rules::Programs`.
pub struct ProgramsTables {
    pub filters: Vec<FilterTables>,
    pub program: Vec<u32>,
    pub bounds: Vec<u32>,
    pub weights: Vec<f64>,
    pub merges: Vec<SNorm>,
    pub and: TNorm,
    pub or: SNorm,
    /// How many slots it gives, counting one for each rule if their strengths are kept.
    pub slots: usize,
}

/// The tables of a `fuzzy_core::rules::Filter`.
pub struct FilterTables {
    pub starts: Vec<f64>,
    pub live: Vec<Vec<u32>>,
}

/// The tables of a `fuzzy_core::defuzzify::panels::Panels`.
pub struct PanelTables {
    pub point: PanelPoint,
    pub splines: SplineTables,
    pub terms: Vec<(u32, TNorm, u32)>,
    pub aggregation: SNorm,
    pub range: Range,
    pub limits: PanelLimits,
}

/// What is wanted of an aggregate's panels.
pub enum PanelPoint {
    Centroid,
    /// That of an aggregate which is straight between its bends.
    Bisector,
    CurvedBisector,
    /// It comes with bounds on each spline in the cells of the range.
    Maximum(Maximum, Vec<Group<f64>>),
}

/// The tables of a `fuzzy_core::defuzzify::panels::Splines`.
#[derive(Debug, Default)]
pub struct SplineTables {
    pub pieces: Vec<SplinePiece<f64>>,
    pub bows: Vec<Bow<f64>>,
    pub starts: Vec<u32>,
}

/// The tables of a `fuzzy_core::defuzzify::Samples`.
pub struct SampleTables {
    pub point: Point,
    /// Whether the bisector is pyfuzzylite's, not MATLAB's.
    pub nearest_half: bool,
    pub dense: DenseTables,
    pub grid: SampleGrid,
}

/// The tables of a `fuzzy_core::defuzzify::Slices`.
pub struct SlicesTables {
    pub point: Point,
    pub dense: DenseTables,
    /// The last layers are the far tails of these earlier ones.
    pub tails: Vec<usize>,
    pub widths: Vec<Group<f64>>,
    pub centres: Vec<Group<f64>>,
    pub range: Range,
}

/// The tables of a `fuzzy_core::defuzzify::Dense`.
pub struct DenseTables {
    pub shapes: Vec<Degrees>,
    /// For each strength, the index of a shape and an implication.
    pub layers: Vec<(usize, TNorm)>,
    pub aggregation: SNorm,
    pub keeps_ties: bool,
}
