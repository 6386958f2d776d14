//! `CornerValues` weighs only the corners of a grid whose rules add up.
//!
//! One call finds the box around the input, and loads the value of each corner from a table. A batch
//! cannot load by index as quickly as it can compare and select, so it goes by parity. Of an axis's
//! two live terms, one has an even number and one an odd. The even terms exclude each other, so their
//! greatest degree is that of the live one, and a few comparisons pick its cells.
//!
//! The two ways meet the corners in orders that differ by swapping the ends of some axes. Both add
//! them up one axis at a time, and a + b = b + a, so the bits are the same.
//!
//! # Example
//!
//! Five triangles with peaks at 0, 1, 2, 3 and 4 conclude 10, 20, 40, 80 and 160. At 1.25, one call
//! finds the terms 1 and 2, and gives ¾ × 20 + ¼ × 40 = 25. In a batch, the even terms have the
//! greatest degree ¼, and as term 2 has begun but not term 4, its value is 40. That is ¼ × 40 + ¾ × 20.
//!
//! # Limits
//!
//! No more than two terms of an input may overlap, and the values must fit a `TermMatrix`. Other
//! rules about the output stay in its slots, and are added afterwards. Under max there can be no
//! others, and no two corners of a box may conclude one term, so that nothing is merged.

use std::rc::Rc;

use fuzzy_model::formula::{Expr, Op};
use fuzzy_model::lists::Collect;
use fuzzy_model::logic::Logic;
use fuzzy_model::{
    Combine, OutputId, OutputKind, Precision, RuleId, SNorm, System, TNorm, TermId, Variable,
};

use super::term_matrix::{TermMatrix, parts_in, product};
use crate::defuzzify::crisp::{CornerAccess, FiredOutput};
use crate::function::LANES;
use crate::graph::{Formula, Graph, Id, joined};
use crate::grid::{AxisFinder, CellCandidate, CellCandidates, CellNumbers, RuleGrid};
use crate::inputs::InputNodes;
use crate::ladder::{Config, Offer, ValueMethod, require};
use crate::rule_base::{Consequent, concludes_directly};

/// Beside more other rules than this, the grid saves little, and `TermRows` may be needed for them.
const MOST_RULES_OUTSIDE: usize = 128;
/// All the corners' formulas are written out, so together they may have only this many parts.
const MOST_CORNER_PARTS: usize = 1024;
const MOST_TABLE_NUMBERS: usize = 1 << 17;

pub struct CornerValues {
    grid: RuleGrid,
    /// An empty cell has the weight 0.
    weights: CellNumbers,
    columns: Vec<ValueColumn>,
    /// The values of the terms that the cells conclude.
    pub(super) consequents: Vec<Expr<Variable>>,
    /// The rules of the cells.
    pub rules: Vec<RuleId>,
    /// Whether the formula of another output reads this one.
    pub(super) is_read: bool,
    /// The first output of those that share a table with it.
    pub first_sibling: OutputId,
}

/// One part of every cell's value.
struct ValueColumn {
    /// Several outputs may share this table. `lane` says which of a cell's numbers is this one's.
    coefficients: Rc<CellNumbers>,
    lane: usize,
    factors: Vec<Expr<Variable>>,
}

impl CornerValues {
    /// What this method makes of each output. That decides which slots there are, so it comes first.
    pub fn of_each(system: &System, logic: &Logic, config: &Config) -> Vec<Offer<Self>> {
        let mut offers =
            system.outputs.iter().map_vec(|_| Err("no rule adds to a table of numbers"));
        if system.is_integer_only || config.is_off(ValueMethod::CornerValues.into()) {
            return offers;
        }
        let (mut candidates, mut concluded) = (CellCandidates::default(), vec![0; offers.len()]);
        // For each output, the last rule about it. Only its first conclusion about it can be a cell.
        let mut latest = vec![None; offers.len()];
        for (id, rule) in RuleId::each(&system.rules) {
            for conclusion in &rule.conclusions {
                let (output, term) = (&system.outputs[conclusion.output], conclusion.term);
                concluded[conclusion.output] += 1;
                let is_first = latest[conclusion.output].replace(id) != Some(id);
                if let OutputKind::Weighted { combine, .. } = output.kind
                    && combine != Combine::Highest
                    && matches!(output.merge(term, TNorm::Product), Some(SNorm::Sum | SNorm::Max))
                    && is_first
                    && conclusion.shape_hedges.is_empty()
                    && concludes_directly(system, logic, id)
                {
                    candidates.offer(system, logic, id, conclusion.output, term.0);
                }
            }
        }
        let mut finder = AxisFinder::new(system, config.has_soft_floats);
        for group in &candidates.largest_groups() {
            let output = group[0].output;
            let merge = system.outputs[output].merge(TermId(group[0].content), TNorm::Product);
            offers[output] = match (merge, concluded[output] - group.len()) {
                (Some(SNorm::Sum), ..=MOST_RULES_OUTSIDE) => {
                    Self::of(&mut finder, output, group, false)
                }
                (Some(SNorm::Max), 0) => Self::of(&mut finder, output, group, true),
                _ => Err("too many rules are in no table"),
            };
        }
        for output in &system.outputs {
            for variable in &output.values_read() {
                if let Variable::Output(read) = *variable
                    && let Ok(own) = &mut offers[read]
                {
                    own.is_read = true;
                }
            }
        }
        share_tables(&mut offers, system.precision);
        offers
    }

    fn of(
        finder: &mut AxisFinder,
        output: OutputId,
        rules: &[&CellCandidate],
        is_max: bool,
    ) -> Offer<Self> {
        let system = finder.system;
        require(rules.len() > 1 << rules[0].address.inputs.len(), "there are few rules")?;
        let grid = RuleGrid::of(finder, rules)?;
        require(grid.axes.iter().all(|axis| axis.width <= 2), "three terms of an input overlap")?;
        require(!is_max || grid.has_distinct_corners(rules), "max merges corners with one term")?;
        let terms = rules.iter().map_vec(|rule| rule.content).distinct();
        let values = terms
            .iter()
            .map_vec(|&term| Consequent::of(&system.outputs[output], TermId(term), &[]));
        let matrix = TermMatrix::of(&values)?;
        let parts = matrix.columns.len();
        let is_small = parts * grid.offsets.len() <= MOST_CORNER_PARTS
            && parts * grid.cells.len() <= MOST_TABLE_NUMBERS;
        require(is_small, "the formulas are too long")?;
        // Every corner computes every part, which may be more than all rules and formulas are.
        let written = rules.len() + matrix.rows.iter().sum_of(|row| 1 + parts_in(row));
        require((parts - 1) * grid.offsets.len() <= 2 * written, "the terms are not alike")?;

        // An empty cell takes the value of the first rule, so that equal values stay a constant.
        let rows = grid.cells.iter().map_vec(|cell| {
            &matrix.rows[terms.partition_point(|&term| term < rules[cell.unwrap_or(0)].content)]
        });
        let columns = (0..parts).map_vec(|column| ValueColumn {
            coefficients: Rc::new(
                grid.numbers(rows.iter().map_vec(|row| row[column]), system.precision),
            ),
            lane: 0,
            factors: matrix.columns[column].clone(),
        });
        let weights = grid.cells.iter().map_vec(|cell| match *cell {
            Some(rule) => rules[rule].weight,
            None => 0.0,
        });
        let mut consequents = Vec::new();
        for value in &values {
            if let Consequent::Formula(formula) = value {
                consequents.push(formula.clone());
            }
        }
        let (weights, rules) =
            (grid.numbers(weights, system.precision), rules.iter().map_vec(|rule| rule.rule));
        Ok(Self {
            grid,
            weights,
            columns,
            consequents,
            rules,
            is_read: false,
            first_sibling: output,
        })
    }

    /// Whether every value is a plain number.
    pub(super) fn is_plain(&self) -> bool {
        matches!(&self.columns[..], [only] if only.factors.is_empty())
    }

    /// Whether other outputs share its table.
    pub(super) fn has_siblings(&self) -> bool {
        self.columns[0].coefficients.width > 1
    }

    pub fn corners(&self) -> usize {
        self.grid.offsets.len()
    }

    /// A strength that some corner always has. It is 0 where that is not known.
    pub(super) fn least_strongest(&self) -> f64 {
        let mut strength = self.weights.values().iter().min_of(1.0, |&weight| weight);
        for axis in &self.grid.axes {
            // Min is never below the product.
            strength *= axis.least_strongest;
        }
        if matches!(self.grid.and, TNorm::Min | TNorm::Product) { strength } else { 0.0 }
    }

    /// The most operations that `CornerAccess::Selects` takes.
    pub fn selects(&self) -> usize {
        let varying =
            self.columns.iter().sum_of(|own| usize::from(!own.coefficients.is_constant()));
        self.grid.cells.len() * (varying + usize::from(!self.weights.is_constant()))
    }

    pub(super) fn strengths(
        &self,
        graph: &mut Graph,
        inputs: &InputNodes,
        access: CornerAccess,
    ) -> Vec<Id> {
        let degrees = match access {
            CornerAccess::Loads | CornerAccess::LoadsInQuads => {
                self.grid.locate(graph, inputs).degrees
            }
            CornerAccess::Selects => self.grid.degrees_by_parity(graph, inputs),
        };
        let weights = self.read(graph, inputs, access, &self.weights, 0);
        self.grid.strengths(graph, &degrees, &weights)
    }

    /// The value of each corner.
    pub(super) fn values(&self, graph: &mut Graph, fired: &FiredOutput) -> Vec<Formula> {
        let mut by_corner = vec![Vec::new(); self.corners()];
        for ValueColumn { coefficients, lane, factors } in &self.columns {
            let factors = factors.iter().map_vec(|factor| graph.lower(&fired.formula(factor)));
            // A factor that a term lacks may be infinite, and must not spoil its value.
            let may_spoil = coefficients.values().contains(&0.0)
                && !factors.iter().all(|&factor| graph.bounds(factor).is_finite());
            let read = self.read(graph, fired.inputs, fired.access, coefficients, *lane);
            for (corner, &coefficient) in read.iter().enumerate() {
                let mut part = product(coefficient.into(), &factors);
                if may_spoil {
                    let size = Formula::from(coefficient).then(Op::Abs);
                    part = Formula::from(0.0).if_less(size, part, 0.0);
                }
                by_corner[corner].push(part);
            }
        }
        by_corner.iter().map_vec(|parts| joined(&Op::Add, parts))
    }

    fn read(
        &self,
        graph: &mut Graph,
        inputs: &InputNodes,
        access: CornerAccess,
        table: &CellNumbers,
        lane: usize,
    ) -> Vec<Id> {
        match access {
            CornerAccess::Loads | CornerAccess::LoadsInQuads => {
                let active = self.grid.locate(graph, inputs);
                let all = self.grid.read(graph, &active, table);
                (0..self.corners()).map_vec(|corner| all[corner * table.width + lane])
            }
            CornerAccess::Selects => self.grid.select_by_parity(graph, inputs, table, lane),
        }
    }
}

/// Lays the plain numbers of up to four outputs with like grids side by side, as those of a fuzzy
/// PID controller. One call then loads and weighs them in one register.
fn share_tables(offers: &mut [Offer<CornerValues>], precision: Precision) {
    let mut families: Vec<Vec<usize>> = Vec::new();
    for (output, offer) in offers.iter().enumerate() {
        let Ok(own) = offer else { continue };
        if !own.is_plain() {
            continue;
        }
        let takes = |family: &&mut Vec<usize>| {
            let Ok(first) = &offers[family[0]] else { return false };
            family.len() < LANES
                && first.grid.has_axes_of(&own.grid)
                && first.weights.values() == own.weights.values()
        };
        match families.iter_mut().rfind(takes) {
            Some(family) => family.push(output),
            None => families.push(vec![output]),
        }
    }
    for family in &families {
        let (mut values, mut shared) = (Vec::new(), None);
        // Three are filled up to four, which one load takes.
        let width = family.len().next_power_of_two();
        for (lane, &output) in family.iter().enumerate() {
            let Ok(own) = &offers[output] else { continue };
            values.resize(own.grid.cells.len() * width, 0.0);
            for (cell, &value) in own.columns[0].coefficients.values().iter().enumerate() {
                values[cell * width + lane..(cell + 1) * width].fill(value);
            }
        }
        for (lane, &output) in family.iter().enumerate() {
            let Ok(own) = &mut offers[output] else { continue };
            let table =
                shared.get_or_insert_with(|| Rc::new(own.grid.numbers(values.clone(), precision)));
            (own.columns[0].coefficients, own.columns[0].lane) = (table.clone(), lane);
            own.first_sibling = OutputId(family[0]);
        }
    }
}
