//! `Method::Quads`: SLP (superword-level parallelism) vectorisation of a single call.
//!
//! SLP vectorisation looks in straight-line code for independent computations with the same
//! operations, and does them side by side in the lanes of one register: here a *quad* of four
//! `f32`s. A general compiler has to search for them. We need not, because each method hands its
//! like formulas to the graph as a *bundle*: one formula for each term, rule or slab.
//!
//! # Example
//!
//! A bundle holds `x * 2 + 1`, `x * 1 + 5` and `y * 3 + 0`. The graph has folded them to
//! `x * 2 + 1`, `x + 5` and `y * 3`, which are no longer alike. So the packer follows the formulas
//! as they were before folding, and makes two operations of those four:
//!
//! ```text
//! q0 = Mul [x x y y] [2 1 3 0]
//! q1 = Add q0 [1 5 0 0]
//! ```
//!
//! Multiplying by 1 and adding 0 cost nothing in a lane, and change no value. Each lane therefore
//! equals a scalar node, which is read from that lane from then on. The fourth lane is spare.
//!
//! # Limits
//!
//! Formulas of different bundles never share a register. An operation that has no SIMD form, such
//! as `sin`, stays scalar, and its results are put together into a register afterwards. `f64` is
//! not packed at all.

use fuzzy_model::formula::{Bounds, Op};
use fuzzy_model::lists::{Collect, append};

use crate::function::{Function, FunctionStep, LANES, Operand, Packing, QuadId, QuadOperation};
use crate::graph::{Bundle, Graph, Id, LoweredFormula, Node};
use crate::ladder::{Offer, require};

struct QuadPacker<'a> {
    graph: &'a Graph,
    zero: Id,
    packing: Packing,
    /// For each quad, the nodes that its first lanes equal. The other lanes are spare.
    lane_nodes: Vec<Vec<Id>>,
    /// For each quad in turn, the bounds of each of its lanes.
    lane_bounds: Vec<Bounds>,
    /// For each node, the numbers of the quads that have it in their first lane.
    starting_with: Vec<Vec<usize>>,
    /// For each node, whether a step so far computes it.
    is_placed: Vec<bool>,
    steps: Vec<FunctionStep>,
}

/// The same function with quads, unless it has no use for any.
pub fn pack(
    Function { mut graph, results, steps: scalar, nan_exit, .. }: Function,
) -> Offer<Function> {
    let zero = graph.constant(0.0);
    let count = graph.node_count();
    let mut is_needed = vec![false; count];
    for step in &scalar {
        if let FunctionStep::Node(id) = *step {
            is_needed[id] = true;
        }
    }
    let mut packer = QuadPacker {
        graph: &graph,
        zero,
        packing: Packing { quads: Vec::new(), homes: vec![None; count] },
        lane_nodes: Vec::new(),
        lane_bounds: Vec::new(),
        starting_with: vec![Vec::new(); count],
        is_placed: vec![false; count],
        steps: Vec::new(),
    };
    // A bundle is packed just before the first node that it made, when all that it reads is placed.
    let mut bundles = &graph.bundles[..];
    for id in graph.ids() {
        while let [bundle, later @ ..] = bundles
            && bundle.start <= id
        {
            packer.bundle(bundle);
            bundles = later;
        }
        if is_needed[id] {
            packer.place(id);
        }
    }
    let steps = packer.needed_steps(&results.concat());
    require(steps.iter().any(|step| step.node().is_none()), "no work is alike")?;
    let packing = Some(packer.packing);
    Ok(Function { graph, results, steps, packing, nan_exit })
}

impl QuadPacker<'_> {
    fn bundle(&mut self, bundle: &Bundle) {
        let (mut all, mut quads_apart) = (Vec::new(), 0);
        for set in &bundle.sets {
            append(&mut all, set);
            quads_apart += set.len().div_ceil(LANES);
        }
        // Filling a quad from two sets costs a shuffle, which pays only if it saves a costly quad.
        if all.len().div_ceil(LANES) < quads_apart && all.iter().all(|each| is_costly(each)) {
            return self.set(&all);
        }
        for set in &bundle.sets {
            self.set(&set.iter().collect_vec());
        }
    }

    /// Packs the formulas that are alike in fours, and then any twos and threes that are left.
    fn set(&mut self, formulas: &[&LoweredFormula]) {
        let mut open: Vec<Vec<&LoweredFormula>> = Vec::new();
        for &formula in formulas {
            let mut group = 0;
            while group < open.len() && !are_alike(open[group][0], formula) {
                group += 1;
            }
            if group == open.len() {
                open.push(Vec::new());
            }
            open[group].push(formula);
            if open[group].len() == LANES {
                self.side_by_side(&open.remove(group));
            }
        }
        for group in &open {
            if group.len() > 1 {
                self.side_by_side(group);
            }
        }
    }

    /// Computes a node alone, unless a quad has it already.
    fn place(&mut self, id: Id) {
        if self.is_placed[id] {
            return;
        }
        let node = self.graph.node(id);
        // Left scalar among the quads, LLVM would regroup these into masks and branches.
        if let Node::Call(op @ (Op::Min | Op::Max), pair) = node {
            let operands = pair.iter().map_vec(|&each| self.operand(&[each]));
            self.add(op.clone(), operands, vec![id]);
            return;
        }
        for operand in node.operands() {
            self.place(operand);
        }
        self.is_placed[id] = true;
        self.steps.push(FunctionStep::Node(id));
    }

    /// Computes up to four formulas that are alike, each in its own lane.
    fn side_by_side(&mut self, lanes: &[&LoweredFormula]) -> Operand {
        let ids = nodes_of(lanes);
        let is_known = self.quad_with(&ids).is_some() || self.graph.are_constants(&ids);
        let op = match &lanes[0].op {
            Some(op) if op.is_lanewise() && !is_known => op,
            _ => return self.operand(&ids),
        };
        let argument = |index: usize| lanes.iter().map_vec(|lane| &lane.arguments[index]);
        let arguments = (0..lanes[0].arguments.len()).map_vec(argument);
        for argument in &arguments {
            // The operation folded away in every lane, and in the same way.
            if nodes_of(argument) == ids {
                return self.side_by_side(argument);
            }
        }
        let operands = arguments.iter().map_vec(|argument| self.side_by_side(argument));
        Operand::Quad(self.add(self.graph.cheapest(op, &nodes_of(&arguments[0])), operands, ids))
    }

    /// A quad whose first lanes equal `ids`. A spare lane that is known to be 0 can stand for 0.
    fn quad_with(&self, ids: &[Id]) -> Option<QuadId> {
        'quads: for &quad in &self.starting_with[ids[0]] {
            let own = &self.lane_nodes[quad];
            for (lane, &id) in ids.iter().enumerate() {
                let is_zero = self.lane_bounds[quad * LANES + lane] == Bounds::exactly(0.0);
                if !((lane < own.len() && own[lane] == id) || (id == self.zero && is_zero)) {
                    continue 'quads;
                }
            }
            return Some(QuadId(quad));
        }
        None
    }

    /// A register whose first lanes are `ids`. Constants are padded with 0, which often makes a
    /// spare lane of the result 0, just as a sum wants it.
    fn operand(&mut self, ids: &[Id]) -> Operand {
        let spare = match self.quad_with(ids) {
            _ if self.graph.are_constants(ids) => self.zero,
            Some(quad) => return Operand::Quad(quad),
            None => ids[ids.len() - 1],
        };
        let mut lanes = [spare; LANES];
        for (lane, &id) in ids.iter().enumerate() {
            self.place(id);
            lanes[lane] = id;
        }
        // Three floats of a table take one load if the fourth lane is the float after them.
        if let [.., last] = *ids
            && ids.len() == 3
            && let Some(next) = self.graph.next_item(last)
        {
            self.place(next);
            lanes[3] = next;
        }
        Operand::Lanes(lanes)
    }

    /// Adds a quad whose first lanes equal `ids`, and makes it the home of those that have none.
    fn add(&mut self, op: Op, operands: Vec<Operand>, ids: Vec<Id>) -> QuadId {
        let quad = QuadId(self.packing.quads.len());
        for (lane, &id) in ids.iter().enumerate() {
            self.lane_bounds.push(self.graph.bounds(id));
            if self.graph.value(id).is_none() && !self.is_placed[id] {
                self.is_placed[id] = true;
                self.packing.homes[id] = Some((quad, lane));
            }
        }
        for lane in ids.len()..LANES {
            let bounds = if ids.len() > 1 {
                self.spare_bounds(&op, &operands, lane)
            } else {
                Bounds::UNKNOWN
            };
            self.lane_bounds.push(bounds);
        }
        self.starting_with[ids[0]].push(quad.0);
        self.lane_nodes.push(ids);
        self.packing.quads.push(QuadOperation { op, operands });
        self.steps.push(FunctionStep::Quad(quad));
        quad
    }

    fn spare_bounds(&self, op: &Op, operands: &[Operand], lane: usize) -> Bounds {
        let bounds = operands.iter().map_vec(|operand| match *operand {
            Operand::Quad(quad) => self.lane_bounds[quad.0 * LANES + lane],
            Operand::Lanes(ids) => self.graph.bounds(ids[lane]),
        });
        Bounds::of(op, self.graph.precision, &bounds)
    }

    /// The steps that `results` depend on, found by walking back from the last.
    fn needed_steps(&self, results: &[Id]) -> Vec<FunctionStep> {
        let Packing { quads, homes } = &self.packing;
        let (mut needs_node, mut needs_quad) = (vec![false; homes.len()], vec![false; quads.len()]);
        let (mut needed, mut newly_read) = (Vec::new(), results.to_vec());
        for index in (0..self.steps.len()).rev() {
            while let Some(id) = newly_read.pop() {
                match homes[id] {
                    Some((quad, _)) => needs_quad[quad] = true,
                    None => needs_node[id] = true,
                }
            }
            match self.steps[index] {
                FunctionStep::Node(id) if needs_node[id] => {
                    newly_read = self.graph.node(id).operands()
                }
                FunctionStep::Quad(quad) if needs_quad[quad] => {
                    for operand in &quads[quad].operands {
                        match operand {
                            Operand::Quad(other) => needs_quad[*other] = true,
                            Operand::Lanes(ids) => newly_read.extend_from_slice(ids),
                        }
                    }
                }
                FunctionStep::Node(_) | FunctionStep::Quad(_) => continue,
            }
            needed.push(index);
        }
        needed.reverse();
        needed.iter().map_vec(|&index| self.steps[index])
    }
}

fn nodes_of(formulas: &[&LoweredFormula]) -> Vec<Id> {
    formulas.iter().map_vec(|formula| formula.id)
}

/// Whether two formulas are the same operations, on any leaves and constants.
fn are_alike(a: &LoweredFormula, b: &LoweredFormula) -> bool {
    if a.op != b.op {
        return false;
    }
    for index in 0..a.arguments.len() {
        if !are_alike(&a.arguments[index], &b.arguments[index]) {
            return false;
        }
    }
    true
}

fn is_costly(formula: &LoweredFormula) -> bool {
    matches!(formula.op, Some(Op::Exp2)) || formula.arguments.iter().any(is_costly)
}

#[test]
fn packs_the_example() {
    use crate::graph::Formula;

    let mut graph = Graph::new(fuzzy_model::Precision::Single);
    let [x, y] =
        [0, 1].map(|at| graph.push(Node::Input(fuzzy_model::InputId(at)), Bounds::UNKNOWN));
    let lines = [(x, 2.0, 1.0), (x, 1.0, 5.0), (y, 3.0, 0.0)];
    let ids = graph.bundle(lines.map(|(x, slope, base)| Formula::from(x) * slope + base).to_vec());
    let packed = pack(Function::new(graph, vec![ids])).unwrap().to_string().replace(".000e0", "");
    let lines =
        ["q0 = Mul [x0 x0 x1 x1] [2 1 3 0]", "q1 = Add q0 [1 5 0 0]", "gives [q1.0 q1.1 q0.2]"];
    assert_eq!(packed.lines().map(str::trim).collect_vec(), lines);
}
