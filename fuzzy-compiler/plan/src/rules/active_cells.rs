//! `ActiveCells` evaluates only the corners of each output's grid, and raises their slots.
//!
//! Without SIMD, each corner finds its strength, and reads the number of its slot from a table.
//! With it, the slots are the lanes of a register. Each cell has a *mask*, a row which is 0 but in
//! its own slot. The least of a mask and a strength has that strength in the right lane, and the
//! greatest of those over all corners is the result.
//!
//! # Example
//!
//! Two corners have the strengths ¾ and ¼, and conclude the slots 2 and 0. Their masks are
//! `[0, 0, 1, 0]` and `[1, 0, 0, 0]`, which give `[0, 0, ¾, 0]` and `[¼, 0, 0, 0]`, and together
//! `[¼, 0, ¾, 0]`.
//!
//! # Limits
//!
//! The rules must only raise their slots, as under max, since cells are not visited in the order of
//! the rules. A few other rules may stand beside the grids, and are left to `AllRules`.

use std::rc::Rc;

use fuzzy_model::TNorm;
use fuzzy_model::formula::{Bounds, Op};
use fuzzy_model::lists::Collect;
use fuzzy_model::schedule::Stage;

use super::all_rules::AllRules;
use super::cost::{Arithmetic, WAIT_FOR_LOADS, search_saving};
use super::strengths::StrengthNodes;
use crate::function::LANES;
use crate::graph::{Graph, Id};
use crate::grid::{ActiveBox, AxisFinder, CellCandidate, CellCandidates, CellNumbers, RuleGrid};
use crate::ladder::{Offer, require};
use crate::routine::{GridTables, Routine};
use crate::rule_base::{RuleBase, SlotId, StrengthUse};

/// If the rules beside the grids name more terms than this, `FilteredRules` is quicker.
const MOST_ATOMS_OUTSIDE: usize = 256;
/// Larger masks would crowd the cache, and more corners in them would take rustc too long.
const MOST_MASK_NUMBERS: usize = 8192;
const MOST_MASKED_QUADS: usize = 128;

pub struct ActiveCells {
    /// At most one for each output.
    tables: Vec<OutputTable>,
    /// The rules that have a conclusion which is in no grid, and how many terms they name.
    rest: Stage,
    atoms_outside: usize,
}

struct OutputTable {
    grid: RuleGrid,
    /// The slots that its cells conclude, ascending.
    slots: Vec<SlotId>,
    weights: CellNumbers,
    /// For each cell, the place of its slot among those. An empty cell has the place after the last.
    places: Vec<u8>,
}

impl ActiveCells {
    pub fn of(base: &RuleBase, stage: &Stage, has_soft_floats: bool) -> Offer<Self> {
        let mut candidates = CellCandidates::default();
        // For each rule, how many of its conclusions are in no grid.
        let mut outside = vec![0; base.system.rules.len()];
        for &rule in &stage.rules {
            for feed in &base.feeds(rule, StrengthUse::Decide) {
                outside[rule] += 1;
                if base.only_raises(rule) {
                    let output = base.slots.all[feed.slot].output;
                    candidates.offer(base.system, &base.logic, rule, output, feed.slot.0);
                }
            }
        }
        let (mut tables, mut why_none) = (Vec::new(), "no rule just joins plain terms, under max");
        let mut finder = AxisFinder::new(base.system, has_soft_floats);
        for group in &candidates.largest_groups() {
            match OutputTable::of(&mut finder, group) {
                Ok(table) => {
                    tables.push(table);
                    for candidate in group {
                        outside[candidate.rule] -= 1;
                    }
                }
                Err(why) => why_none = why,
            }
        }
        require(!tables.is_empty(), why_none)?;
        let rules = stage.rules.clone().filter_vec(|&rule| outside[rule] > 0);
        let atoms_outside = rules.iter().sum_of(|&rule| base.atom_count(rule));
        require(atoms_outside <= MOST_ATOMS_OUTSIDE, "too many rules are in no table")?;
        Ok(Self { tables, rest: Stage { rules, block: stage.block }, atoms_outside })
    }

    /// Its cost, less that of the terms whose formulas it spares.
    pub fn cost(&self, arithmetic: Arithmetic) -> f64 {
        let mut cost = WAIT_FOR_LOADS + arithmetic.of_straight_code(self.atoms_outside);
        let mut searched = Vec::new();
        for table in &self.tables {
            cost += table.cost(arithmetic);
            for axis in &table.grid.axes {
                if !searched.contains(&axis.input) {
                    searched.push(axis.input);
                    cost -= search_saving(axis, arithmetic);
                }
            }
        }
        cost
    }

    pub fn lower(&self, nodes: &mut StrengthNodes, arithmetic: Arithmetic) {
        AllRules.lower(nodes, &self.rest);
        for table in &self.tables {
            let active = table.grid.locate(nodes.graph, nodes.inputs);
            let raised = match table.masked_lanes(arithmetic) {
                Some(lanes) => table.lower_masked(nodes.graph, &active, lanes),
                None => table.lower_by_places(nodes.graph, &active),
            };
            nodes.raise(&table.slots, &raised);
        }
    }
}

impl OutputTable {
    fn of(finder: &mut AxisFinder, rules: &[&CellCandidate]) -> Offer<Self> {
        let grid = RuleGrid::of(finder, rules)?;
        let slots = rules.iter().map_vec(|rule| SlotId(rule.content)).distinct();
        require(slots.len() <= usize::from(u8::MAX), "a table concludes too many terms")?;
        let (mut places, mut weights) = (Vec::new(), Vec::new());
        for &cell in &grid.cells {
            let (place, weight) = match cell {
                Some(rule) => {
                    let CellCandidate { content, weight, .. } = *rules[rule];
                    (slots.partition_point(|slot| slot.0 < content), weight)
                }
                None => (slots.len(), 1.0),
            };
            places.push(place as u8);
            weights.push(weight);
        }
        Ok(Self { weights: grid.numbers(weights, finder.system.precision), grid, slots, places })
    }

    /// The length of a cell's mask, if masks are to be used.
    fn masked_lanes(&self, arithmetic: Arithmetic) -> Option<usize> {
        let lanes = self.slots.len().next_multiple_of(LANES);
        let is_small = lanes * self.places.len() <= MOST_MASK_NUMBERS
            && lanes / LANES * self.grid.offsets.len() <= MOST_MASKED_QUADS;
        if arithmetic == Arithmetic::Quads && is_small { Some(lanes) } else { None }
    }

    /// Whether the later axes may be joined after the max over the earlier ones. That is exact for
    /// min and product, as in `AllRules`.
    fn factors(&self) -> bool {
        matches!(self.grid.and, TNorm::Min | TNorm::Product) && self.weights.is_constant()
    }

    fn cost(&self, arithmetic: Arithmetic) -> f64 {
        let (corners, slots) = (self.grid.offsets.len() as f64, self.slots.len() as f64);
        match self.masked_lanes(arithmetic) {
            // A corner takes a load, a min and a max for each quad, and each degree is spread.
            Some(lanes) if self.factors() => {
                let spread = self.grid.axes.iter().sum_of(|axis| axis.width) as f64;
                3.5 * corners * (lanes / LANES) as f64 + 2.0 * spread
            }
            Some(lanes) => corners * (3.0 * (lanes / LANES) as f64 + 3.0),
            None => 7.0 * corners + 2.0 * slots,
        }
    }

    fn lower_by_places(&self, graph: &mut Graph, active: &ActiveBox) -> Vec<Id> {
        let weights = self.grid.read(graph, active, &self.weights);
        let strengths = self.grid.strengths(graph, &active.degrees, &weights);
        let bounds = Bounds::new(0.0, graph.ceiling(&strengths));
        let routine = Rc::new(Routine::Grid(GridTables {
            strides: self.grid.strides.clone(),
            offsets: self.grid.offsets.clone(),
            places: self.places.clone(),
            slots: self.slots.len() + 1,
        }));
        graph.routine(&routine, vec![active.numbers.clone(), strengths], self.slots.len(), bounds)
    }

    fn lower_masked(&self, graph: &mut Graph, active: &ActiveBox, lanes: usize) -> Vec<Id> {
        let weights = self.grid.read(graph, active, &self.weights);
        let (firsts, later) = match self.factors() {
            true => (active.degrees[0].clone(), &active.degrees[1..]),
            false => (self.grid.strengths(graph, &active.degrees, &weights), &[][..]),
        };
        let mut masks = vec![0.0; lanes * self.places.len()];
        for (cell, &place) in self.places.iter().enumerate() {
            if usize::from(place) < self.slots.len() {
                masks[cell * lanes + usize::from(place)] = graph.ceiling(&firsts);
            }
        }
        let masks = self.grid.read(graph, active, &self.grid.numbers(masks, graph.precision));
        let mut rows = strongest_along(graph, &Op::Min, &masks, &firsts, lanes);
        for degrees in later {
            rows = strongest_along(graph, &Op::and(self.grid.and), &rows, degrees, lanes);
        }
        if self.factors() {
            rows = graph.pairwise(&Op::Mul, &rows, &vec![weights[0]; lanes]);
        }
        rows
    }
}

/// Takes rows of `lanes` nodes, in runs with one row for each of the `degrees`. It joins each row
/// with its degree, and gives one row for each run: the greatest of them, lane by lane.
fn strongest_along(
    graph: &mut Graph,
    and: &Op,
    rows: &[Id],
    degrees: &[Id],
    lanes: usize,
) -> Vec<Id> {
    let mut strongest = Vec::new();
    for run in rows.chunks(degrees.len() * lanes) {
        let mut joined = (0..degrees.len()).map_vec(|at| {
            graph.pairwise(and, &run[at * lanes..][..lanes], &vec![degrees[at]; lanes])
        });
        // Pairs are merged from the front and go to the back, which makes a balanced tree.
        while joined.len() > 1 {
            let pair = [joined.remove(0), joined.remove(0)];
            joined.push(graph.pairwise(&Op::Max, &pair[0], &pair[1]));
        }
        strongest.extend_from_slice(&joined[0]);
    }
    strongest
}
