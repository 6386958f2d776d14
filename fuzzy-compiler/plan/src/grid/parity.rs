//! The corners of a grid by comparisons and selects alone, which a batch can vectorise.
//!
//! Along an axis of width w, terms whose numbers are equal modulo w never hold together. So each
//! corner stands for one remainder on each axis, and takes the last term with it that has begun.

use fuzzy_model::formula::Op;
use fuzzy_model::lists::Collect;

use super::{CellNumbers, GridAxis, RuleGrid};
use crate::graph::{Graph, Id};
use crate::inputs::InputNodes;

impl RuleGrid {
    /// For each axis, the degree of the live term with each remainder.
    pub fn degrees_by_parity(&self, graph: &mut Graph, inputs: &InputNodes) -> Vec<Vec<Id>> {
        self.axes.iter().map_vec(|axis| {
            let all = axis.all_degrees(inputs);
            let greatest = (0..axis.width).map_vec(|remainder| {
                let own = places(axis, remainder).iter().map_vec(|&place| all[place]);
                graph.extreme(&Op::Max, &own)
            });
            let late = graph.clamped_last(&greatest);
            if graph.needed(&late).len() < graph.needed(&greatest).len() { late } else { greatest }
        })
    }

    /// One of the numbers of each corner: the one in `lane`.
    pub fn select_by_parity(
        &self,
        graph: &mut Graph,
        inputs: &InputNodes,
        table: &CellNumbers,
        lane: usize,
    ) -> Vec<Id> {
        let mut cells = table.values().chunks(table.width).map_vec(|own| graph.constant(own[lane]));
        // Each turn narrows one axis to its width. `stride` is the size of those before it.
        let mut stride = 1;
        for axis in &self.axes {
            let (x, mut narrowed) = (inputs.seen_by_terms[axis.input], Vec::new());
            for slab in cells.chunks(stride * axis.terms.len()) {
                for at in 0..stride * axis.width {
                    let mut chosen = slab[at];
                    for &place in &places(axis, at / stride)[1..] {
                        let begin = graph.constant(axis.begins[place]);
                        let later = slab[place * stride + at % stride];
                        chosen = graph.call(&Op::IfLess, &[x, begin, chosen, later]);
                    }
                    narrowed.push(chosen);
                }
            }
            (cells, stride) = (narrowed, stride * axis.width);
        }
        cells
    }
}

/// The places of the terms with one remainder.
fn places(axis: &GridAxis, remainder: usize) -> Vec<usize> {
    (0..axis.terms.len()).filter_vec(|place| place % axis.width == remainder)
}
