//! One input of a grid: which of its terms can hold at a value, and their degrees.

use std::rc::Rc;

use fuzzy_model::formula::{Bounds, Op};
use fuzzy_model::lists::{Collect, append};
use fuzzy_model::{InputId, Membership, Precision, Range, System, TermId};

use super::pieces::{self, AxisPiece, AxisTerm, TermSide};
use crate::graph::{Formula, Graph, Id, in_low_bits};
use crate::inputs::{InputIntervals, InputNodes};
use crate::ladder::{Offer, require};
use crate::routine::{CellTables, Routine};

const MOST_TERMS: usize = 128;

pub struct GridAxis {
    pub input: InputId,
    /// From left to right.
    pub terms: Vec<TermId>,
    /// For each term, a value below which it is 0.
    pub begins: Vec<f64>,
    /// Terms that hold together are always among this many neighbours.
    pub width: usize,
    /// At every value, some term has at least this degree. It is 0 where that is not known.
    pub least_strongest: f64,
    /// How the neighbours are found, unless they are all of the terms.
    search: Option<PieceSearch>,
}

/// A search for the input's piece, and a row for each piece with any sides of its terms.
struct PieceSearch {
    search: Rc<Routine>,
    rows: Rc<Routine>,
    pieces: usize,
    /// Where a row has the number of its first term, unless that is the number of the piece.
    first_term: Option<usize>,
    sides: Option<SideColumns>,
}

/// Which columns of the rows describe sides. Each has a number for every term of the piece.
#[derive(Clone, Copy)]
struct SideColumns {
    /// The feet and the slopes come first. The heights follow, unless all are 1.
    heights: Option<Bounds>,
    /// Soft floats also want the tops, to see where a side is level.
    has_tops: bool,
    /// Whether a value beyond the input's range would give other degrees than its end does.
    needs_clamp: bool,
}

/// Makes axes, and keeps what it has learnt of each input for the next output's grid.
pub struct AxisFinder<'a> {
    pub system: &'a System,
    has_soft_floats: bool,
    intervals: Vec<Option<InputIntervals<'a>>>,
}

impl<'a> AxisFinder<'a> {
    pub fn new(system: &'a System, has_soft_floats: bool) -> Self {
        Self { system, has_soft_floats, intervals: system.inputs.iter().map_vec(|_| None) }
    }

    /// The axis of some of an input's terms.
    pub fn axis(&mut self, input: InputId, named: &[TermId]) -> Offer<GridAxis> {
        let Self { system, has_soft_floats, .. } = *self;
        require(named.len() <= MOST_TERMS, "an input has too many terms")?;
        let intervals = self.intervals[input]
            .get_or_insert_with(|| InputIntervals::of(system, input, 4 * MOST_TERMS));
        let (extents, shapes) = (intervals.extents(named), system.inputs[input].shapes());
        let (mut terms, mut width, mut earliest) = (Vec::new(), 1, 0);
        for (place, extent) in extents.iter().enumerate() {
            while extents[earliest].last < extent.first {
                earliest += 1;
            }
            width = width.max(place + 1 - earliest);
            let (low, high) = (intervals.ends(extent.first).low, intervals.ends(extent.last).high);
            let trapezoid = match shapes.get(extent.term.0) {
                Some(term) => match &term.meaning {
                    Membership::Fixed(shape) => pieces::trapezoid(system.precision, shape),
                    Membership::Moving(_) => None,
                },
                None => None,
            };
            terms.push(AxisTerm { support: Range { low, high }, trapezoid });
        }
        let (mut search, mut least_strongest) = (None, 0.0);
        if width < terms.len() {
            let pieces = pieces::cut(system.precision, &terms, width, intervals.covered);
            let covered = intervals.covered;
            least_strongest = (0..pieces.len()).min_of(1.0, |at| {
                let end = match pieces.get(at + 1) {
                    Some(next) => system.precision.next_down(next.start),
                    None => covered.high,
                };
                pieces[at].least_strongest(system.precision, end)
            });
            search = Some(PieceSearch::new(system.precision, &pieces, covered, has_soft_floats));
        }
        let begins = terms.iter().map_vec(|term| term.support.low);
        Ok(GridAxis {
            input,
            terms: extents.iter().map_vec(|extent| extent.term),
            begins,
            width,
            least_strongest,
            search,
        })
    }
}

impl GridAxis {
    /// Whether the terms that can hold depend on the input.
    pub fn moves(&self) -> bool {
        self.search.is_some()
    }

    /// How many pieces are searched, and whether that spares the formulas of all the terms.
    pub fn search_size(&self) -> Option<(usize, bool)> {
        let search = self.search.as_ref()?;
        Some((search.pieces, search.sides.is_some()))
    }

    /// The number of the first term that can hold, if that varies, and the degrees from there on.
    pub(super) fn live_terms(
        &self,
        graph: &mut Graph,
        inputs: &InputNodes,
    ) -> (Option<Id>, Vec<Formula>) {
        let (width, mut all) = (self.width, self.all_degrees(inputs));
        let Some(PieceSearch { search, rows, first_term, sides, .. }) = &self.search else {
            return (None, all.iter().map_vec(|&degree| degree.into()));
        };
        let x = match sides {
            Some(SideColumns { needs_clamp: true, .. }) => inputs.clamped[self.input],
            Some(_) => inputs.fields[self.input],
            None => inputs.seen_by_terms[self.input],
        };
        let found = graph.look_up(search, vec![vec![x]]);
        let mut number = graph.item(found, 0, Bounds::UNKNOWN);
        let row = graph.look_up(rows, vec![vec![number]]);
        if let Some(column) = *first_term {
            number = graph.item(row, column, Bounds::UNKNOWN);
        }
        let Some(SideColumns { heights, has_tops, .. }) = *sides else {
            let bounds = Bounds::new(0.0, graph.ceiling(&all));
            let window = graph.look_up(&Rc::new(Routine::Window(width)), vec![vec![number], all]);
            all = (0..width).map_vec(|term| graph.item(window, term, bounds));
            return (Some(number), all.iter().map_vec(|&degree| degree.into()));
        };
        let mut degrees = Vec::new();
        for term in 0..width {
            let mut column = |column: usize, bounds: Bounds| {
                Formula::from(graph.item(row, column * width + term, bounds))
            };
            let (foot, slope) = (column(0, Bounds::UNKNOWN), column(1, Bounds::UNKNOWN));
            let side = if has_tops {
                let top = column(2 + usize::from(heights.is_some()), Bounds::UNKNOWN);
                Formula::call(Op::Ramp, [x.into(), foot, top, slope])
            } else {
                ((Formula::from(x) - foot) * slope).min(1.0).max(0.0)
            };
            degrees.push(match heights {
                Some(bounds) => side * column(2, bounds),
                None => side * 1.0,
            });
        }
        (Some(number), degrees)
    }

    /// The degrees of all its terms, from their own formulas.
    pub fn all_degrees(&self, inputs: &InputNodes) -> Vec<Id> {
        self.terms.iter().map_vec(|&term| inputs.degrees[self.input][term])
    }
}

impl PieceSearch {
    fn new(precision: Precision, pieces: &[AxisPiece], covered: Range, has_tops: bool) -> Self {
        let mut heights = Bounds::exactly(1.0);
        for piece in pieces {
            for side in &piece.sides {
                heights = heights.union(Bounds::exactly(precision.round(side.height)));
            }
        }
        let mut columns: Vec<fn(&TermSide) -> f64> = vec![|side| side.foot, |side| side.slope];
        if !heights.is_exact() {
            columns.push(|side| side.height);
        }
        if has_tops {
            columns.push(|side| side.top);
        }
        let (mut rows, last) = (Vec::new(), pieces.len() - 1);
        let is_numbered = (0..=last).all(|at| pieces[at].first == at);
        for piece in pieces {
            for column in &columns {
                append(&mut rows, piece.sides.iter().map_vec(column));
            }
            if !is_numbered {
                rows.push(in_low_bits(precision, piece.first));
            }
        }
        let span = rows.len() / pieces.len();

        let changes_beyond = |piece: &AxisPiece, end: f64, beyond: f64| {
            piece.sides.iter().any(|side| side.at(precision, end) != side.at(precision, beyond))
        };
        let needs_clamp = changes_beyond(&pieces[0], covered.low, f64::NEG_INFINITY)
            || changes_beyond(&pieces[last], covered.high, f64::INFINITY);
        let heights = if heights.is_exact() { None } else { Some(heights) };
        let sides = SideColumns { heights, has_tops, needs_clamp };
        let starts = pieces[1..].iter().map_vec(|piece| piece.start);
        Self {
            search: Rc::new(Routine::Search(starts)),
            rows: Rc::new(Routine::Cells(CellTables { strides: vec![span], values: rows, span })),
            first_term: if is_numbered { None } else { Some(span - 1) },
            pieces: pieces.len(),
            sides: if pieces[0].sides.is_empty() { None } else { Some(sides) },
        }
    }
}
