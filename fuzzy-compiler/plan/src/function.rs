//! A generated function, as the steps that compute it.

use std::fmt::{self, Display};

use fuzzy_model::InputId;
use fuzzy_model::formula::Op;
use fuzzy_model::lists::Collect;

use crate::graph::{Graph, Id, Node};

/// The number of `f32`s in one register.
pub const LANES: usize = 4;

fuzzy_model::ids! { QuadId, }

/// A function from the inputs and the previous outputs to arrays of floats.
pub struct Function {
    pub graph: Graph,
    pub results: Vec<Vec<Id>>,
    /// The work that the results need, in order.
    pub steps: Vec<FunctionStep>,
    /// The quads, if it uses SIMD.
    pub packing: Option<Packing>,
    /// A test that comes before the steps. Only a function with quads has one.
    pub nan_exit: Option<Box<NanExit>>,
}

/// If any of the `inputs` is NaN, a call gives the results of `instead` at once. The CPU predicts
/// that branch, so the usual call neither waits for the test nor selects by it.
pub struct NanExit {
    pub inputs: Vec<InputId>,
    pub instead: Function,
}

#[derive(Clone, Copy)]
pub enum FunctionStep {
    Node(Id),
    Quad(QuadId),
}

impl FunctionStep {
    pub fn node(&self) -> Option<Id> {
        if let Self::Node(id) = *self { Some(id) } else { None }
    }
}

pub struct Packing {
    pub quads: Vec<QuadOperation>,
    /// For each node, the quad and the lane from which it is read, unless it is computed alone.
    pub homes: Vec<Option<(QuadId, usize)>>,
}

/// An operation on all four lanes of a register.
pub struct QuadOperation {
    pub op: Op,
    pub operands: Vec<Operand>,
}

#[derive(Clone, Copy)]
pub enum Operand {
    /// The result of an earlier quad.
    Quad(QuadId),
    /// A register that is put together from scalars.
    Lanes([Id; LANES]),
}

impl Function {
    pub fn new(graph: Graph, results: Vec<Vec<Id>>) -> Self {
        let steps = graph.needed(&results.concat()).into_iter().map_vec(FunctionStep::Node);
        Self { graph, results, steps, packing: None, nan_exit: None }
    }

    /// The nodes that it computes alone, in order.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.steps.iter().filter_map(FunctionStep::node).map(|id| self.graph.node(id))
    }

    pub(crate) fn has_node(&self, test: &dyn Fn(&Node) -> bool) -> bool {
        self.steps
            .iter()
            .any(|step| matches!(*step, FunctionStep::Node(id) if test(self.graph.node(id))))
    }

    /// The quad and the lane from which a node is read, if any.
    pub fn home(&self, id: Id) -> Option<(QuadId, usize)> {
        if let Some(packing) = &self.packing { packing.homes[id] } else { None }
    }

    /// Whether a node is a test for NaN that is quicker as a branch: only a fault makes it true,
    /// and no loop is vectorised around it.
    pub fn branches_on_nan(&self, id: Id) -> bool {
        let Node::Call(Op::IfNan, arguments) = self.graph.node(id) else { return false };
        let is_input = |at: usize| matches!(self.graph.node(arguments[at]), Node::Input(_));
        let gives_nan = self.graph.is_nan(arguments[2]);
        self.packing.is_some() && (gives_nan || (is_input(0) && is_input(1)))
    }

    /// Writes the names of some nodes, with a space between two.
    fn write_names(&self, f: &mut fmt::Formatter<'_>, ids: &[Id]) -> fmt::Result {
        let mut space = "";
        for &id in ids {
            f.write_str(std::mem::replace(&mut space, " "))?;
            match (self.graph.node(id), self.home(id)) {
                (_, Some((quad, lane))) => write!(f, "q{}.{lane}", quad.0),
                (Node::Constant(value), None) => write!(f, "{value:.3e}"),
                (Node::Input(input), None) => write!(f, "x{}", input.0),
                (Node::Previous(output), None) => write!(f, "previous{}", output.0),
                (Node::Item(whole, item), None) => write!(f, "v{}.{item}", whole.0),
                (Node::Call(..) | Node::Routine(..), None) => write!(f, "v{}", id.0),
            }?;
        }
        Ok(())
    }

    fn write_array(&self, f: &mut fmt::Formatter<'_>, ids: &[Id]) -> fmt::Result {
        f.write_str(" [")?;
        self.write_names(f, ids)?;
        f.write_str("]")
    }

    fn write_arrays(&self, f: &mut fmt::Formatter<'_>, arrays: &[Vec<Id>]) -> fmt::Result {
        for ids in arrays {
            self.write_array(f, ids)?;
        }
        f.write_str("\n")
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(exit) = &self.nan_exit {
            let inputs = exit.inputs.iter().map_vec(|input| format!("x{}", input.0));
            write!(f, "  if NaN in {}\n{}  else\n", inputs.join(" "), exit.instead)?;
        }
        for step in &self.steps {
            match (*step, &self.packing) {
                (FunctionStep::Node(id), _) => match self.graph.node(id) {
                    Node::Call(op, ids) => {
                        write!(f, "  v{} = {op:?} ", id.0)?;
                        self.write_names(f, ids)?;
                        f.write_str("\n")?;
                    }
                    Node::Routine(routine, arrays) => {
                        write!(f, "  v{} = {}", id.0, routine.kernel(false))?;
                        self.write_arrays(f, arrays)?;
                    }
                    Node::Constant(_) | Node::Input(_) | Node::Previous(_) | Node::Item(..) => {}
                },
                (FunctionStep::Quad(id), Some(Packing { quads, .. })) => {
                    write!(f, "  q{} = {:?}", id.0, quads[id].op)?;
                    for operand in &quads[id].operands {
                        match operand {
                            Operand::Quad(quad) => write!(f, " q{}", quad.0)?,
                            Operand::Lanes(ids) => self.write_array(f, ids)?,
                        }
                    }
                    f.write_str("\n")?;
                }
                (FunctionStep::Quad(_), None) => {}
            }
        }
        f.write_str("  gives")?;
        self.write_arrays(f, &self.results)
    }
}
