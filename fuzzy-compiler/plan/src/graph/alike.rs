//! Finds a bundle after the fact, from nodes that are computed by the same operations.
//!
//! Three outputs of one table are lowered one after another, each with bundles over its own corners.
//! Following their three results back together gives one bundle with a lane for each output, which
//! needs no sums across lanes.

use std::rc::Rc;

use fuzzy_model::lists::Collect;

use super::{Bundle, Graph, Id, LoweredFormula, Node};

/// Nodes are shared and formulas are not, so a deeper search could take exponential time.
const MOST_ALIKE_DEPTH: usize = 14;

impl Graph {
    /// Notes that some nodes are computed alike from those before `start`. That hint then comes
    /// before any that were given while they were lowered.
    pub(crate) fn bundle_alike(&mut self, start: Id, results: &[Id]) {
        if results.len() > 1 {
            let bundle =
                Bundle { start, sets: vec![self.alike_parts(start, results, MOST_ALIKE_DEPTH)] };
            let place = self.bundles.partition_point(|earlier| earlier.start < start);
            self.bundles.insert(place, Rc::new(bundle));
        }
    }

    /// The formulas of some nodes, as far down as they have the same operations and differ.
    fn alike_parts(&self, start: Id, ids: &[Id], depth: usize) -> Vec<LoweredFormula> {
        let mut parts =
            ids.iter().map_vec(|&id| LoweredFormula { id, op: None, arguments: Vec::new() });
        let Node::Call(op, first) = self.node(ids[0]) else { return parts };
        let mut operands = vec![Vec::new(); first.len()];
        for &id in ids {
            match self.node(id) {
                Node::Call(own, arguments) if own == op && id >= start && depth > 0 => {
                    for (index, &argument) in arguments.iter().enumerate() {
                        operands[index].push(argument);
                    }
                }
                _ => return parts,
            }
        }
        if ids[0] != ids[1] {
            for operand in &operands {
                for (lane, argument) in
                    self.alike_parts(start, operand, depth - 1).into_iter().enumerate()
                {
                    parts[lane].op = Some(op.clone());
                    parts[lane].arguments.push(argument);
                }
            }
        }
        parts
    }
}
