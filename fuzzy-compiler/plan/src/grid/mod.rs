//! A table of rules as a grid, of which only the cells around the input can fire.
//!
//! If an input's terms overlap only their neighbours, at most two of them are above 0 at once. So
//! of a table over n such inputs, at most 2ⁿ cells are active, whatever its size. They are the
//! *corners* of the box around the input. `ActiveCells` and `CornerValues` both compute only those.
//!
//! # Example
//!
//! Two inputs each have seven triangles, with peaks at 0, 1, …, 6 and feet at the neighbouring
//! peaks. At (2.25, 4.5) the terms 2 and 3 of the first input hold, and 4 and 5 of the second. With
//! the strides 1 and 7, the corners are the cells 30, 31, 37 and 38: four rules of the 49.
//!
//! # Limits
//!
//! Where three terms of an input overlap, the box is three terms wide along it, and so on up to all
//! of its terms. An output gets one grid, over the inputs that most of its rules name.

mod axis;
mod candidates;
mod parity;
mod pieces;

use std::rc::Rc;

use fuzzy_model::formula::{Bounds, Op};
use fuzzy_model::lists::{Collect, append};
use fuzzy_model::{Precision, TNorm};

use crate::graph::{Formula, Graph, Id};
use crate::inputs::InputNodes;
use crate::ladder::{Offer, require};
use crate::routine::{CellTables, Routine};
use crate::rule_base::{AxisOrder, TableLayout};
pub use axis::{AxisFinder, GridAxis};
pub use candidates::{CellCandidate, CellCandidates};

const MOST_CELLS: usize = 1 << 17;
const MOST_CORNERS: usize = 128;

pub struct RuleGrid {
    /// In the order in which the rules join their terms. The first has the stride 1.
    pub axes: Vec<GridAxis>,
    pub and: TNorm,
    /// For each cell, the place of its rule among the candidates that the grid was made from.
    pub cells: Vec<Option<usize>>,
    /// The strides of the axes along which the box moves.
    pub strides: Vec<usize>,
    /// How far each corner is from the first. The first axis changes fastest.
    pub offsets: Vec<usize>,
}

/// The box around the input, as nodes.
pub struct ActiveBox {
    /// For each axis along which it moves, the number of its first term.
    pub numbers: Vec<Id>,
    /// For each axis, the degrees of its terms.
    pub degrees: Vec<Vec<Id>>,
}

/// Some numbers for each cell of a grid.
pub struct CellNumbers {
    /// How many each cell has.
    pub width: usize,
    bounds: Bounds,
    routine: Rc<Routine>,
}

impl RuleGrid {
    /// The grid of some candidates, which name the same inputs.
    pub fn of(finder: &mut AxisFinder, rules: &[&CellCandidate]) -> Offer<Self> {
        let addresses = rules.iter().map_vec(|rule| &rule.address);
        let (mut axes, mut terms, mut corners) = (Vec::new(), Vec::new(), 1);
        for (index, &input) in addresses[0].inputs.iter().enumerate() {
            let named = addresses.iter().map_vec(|address| address.terms[index]).distinct();
            let axis = finder.axis(input, &named)?;
            corners *= axis.width;
            require(corners <= MOST_CORNERS, "too many cells fire at once")?;
            terms.push(axis.terms.clone());
            axes.push(axis);
        }
        let Some(layout) = TableLayout::of(&addresses, &terms, AxisOrder::FirstFastest, MOST_CELLS)
        else {
            return Err("the table is too large, or mostly empty");
        };
        let (mut strides, mut offsets) = (Vec::new(), vec![0]);
        for (index, axis) in axes.iter().enumerate() {
            let (stride, before) = (layout.strides[index], offsets.len());
            for corner in before..before * axis.width {
                offsets.push(offsets[corner - before] + stride);
            }
            if axis.moves() {
                strides.push(stride);
            }
        }
        Ok(Self { axes, and: rules[0].and, cells: layout.cells, strides, offsets })
    }

    /// Whether another grid has the same cells, and joins their terms in the same way.
    pub fn has_axes_of(&self, other: &Self) -> bool {
        let is_same = |at: usize| {
            self.axes[at].input == other.axes[at].input
                && self.axes[at].terms == other.axes[at].terms
        };
        self.and == other.and
            && self.axes.len() == other.axes.len()
            && (0..self.axes.len()).all(is_same)
    }

    /// Whether the corners of every box all stand for different things. `rules` are those of `of`.
    pub fn has_distinct_corners(&self, rules: &[&CellCandidate]) -> bool {
        let mut origins = vec![0];
        let mut stride = 1;
        for axis in &self.axes {
            let before = origins.len();
            for at in before..before * (axis.terms.len() - axis.width + 1) {
                origins.push(origins[at - before] + stride);
            }
            stride *= axis.terms.len();
        }
        origins.iter().all(|origin| {
            let filled = self.offsets.iter().flat_map_vec(|offset| self.cells[origin + offset]);
            filled.iter().map_vec(|&rule| rules[rule].content).distinct().len() == filled.len()
        })
    }

    /// Finds the box. Grids with like axes share this work, since equal nodes are one.
    pub fn locate(&self, graph: &mut Graph, inputs: &InputNodes) -> ActiveBox {
        let (mut numbers, mut formulas) = (Vec::new(), Vec::new());
        let mut is_computed = Vec::new();
        for axis in &self.axes {
            let (number, degrees) = axis.live_terms(graph, inputs);
            append(&mut numbers, number);
            is_computed.push(degrees[0].leaves().len() > 1);
            formulas.push(degrees);
        }
        // The sides of all the axes are alike, so two axes fill one register.
        let mut sides = Vec::new();
        for axis in (0..formulas.len()).filter_vec(|&axis| is_computed[axis]) {
            sides.extend_from_slice(&formulas[axis]);
        }
        graph.bundle(sides);
        ActiveBox { numbers, degrees: formulas.iter().map_vec(|own| graph.lower_each(own)) }
    }

    /// A table of `values`, which has the same number of them for each cell.
    pub fn numbers(&self, values: Vec<f64>, precision: Precision) -> CellNumbers {
        let width = values.len() / self.cells.len();
        let mut bounds = Bounds::exactly(precision.round(values[0]));
        for &value in &values {
            bounds = bounds.union(Bounds::exactly(precision.round(value)));
        }
        let strides = self.strides.iter().map_vec(|&stride| stride * width);
        let span = (self.offsets[self.offsets.len() - 1] + 1) * width;
        CellNumbers {
            width,
            bounds,
            routine: Rc::new(Routine::Cells(CellTables { strides, values, span })),
        }
    }

    /// The numbers of each corner in turn.
    pub fn read(&self, graph: &mut Graph, active: &ActiveBox, table: &CellNumbers) -> Vec<Id> {
        let mut items = Vec::new();
        for &offset in &self.offsets {
            append(&mut items, offset * table.width..(offset + 1) * table.width);
        }
        if active.numbers.is_empty() || table.bounds.is_exact() {
            return items.iter().map_vec(|&item| graph.constant(table.values()[item]));
        }
        let whole = graph.look_up(&table.routine, vec![active.numbers.clone()]);
        items.iter().map_vec(|&item| graph.item(whole, item, table.bounds))
    }

    /// The strength of each corner, given the degrees along each axis and the corners' weights.
    pub fn strengths(&self, graph: &mut Graph, degrees: &[Vec<Id>], weights: &[Id]) -> Vec<Id> {
        let mut joined = degrees[0].clone();
        for along in &degrees[1..] {
            let (mut earlier, mut own) = (Vec::new(), Vec::new());
            for &degree in along {
                earlier.extend_from_slice(&joined);
                own.resize(earlier.len(), degree);
            }
            joined = graph.pairwise(&Op::and(self.and), &earlier, &own);
        }
        graph.bundle((0..joined.len()).map_vec(|at| Formula::from(joined[at]) * weights[at]))
    }
}

impl CellNumbers {
    /// The numbers of each cell in turn.
    pub fn values(&self) -> &[f64] {
        let Routine::Cells(tables) = &*self.routine else { unreachable!("`numbers` made it") };
        &tables.values
    }

    pub fn is_constant(&self) -> bool {
        self.bounds.is_exact()
    }
}
