//! Prints one of the plan's graphs as the body of a function.
//!
//! Each step becomes one statement, in the plan's order: `let v7 = op::min(v3, 0.5);` for a node, and
//! `let q2 = op::mul(q0, q1);` for a quad. Constants, inputs and the items of a routine's result are
//! written in place wherever they are used.

use std::fmt::Write;

use super::statics::{Statics, s_norm, t_norm};
use super::{list, number};
use fuzzy_model::formula::Op;
use fuzzy_model::lists::Collect;
use fuzzy_plan::Operand;
use fuzzy_plan::graph::{Graph, Id, Node};
use fuzzy_plan::routine::Routine;
use fuzzy_plan::{Function, FunctionStep};

/// rustc overflows its stack on a few thousand nested scopes, and each `let` opens one.
const MOST_LETS: usize = 500;
/// Longer arrays are filled in runs, which is far less code than naming each element.
const LONGEST_ARRAY_LITERAL: usize = 64;

/// The body of a function, whose static data is added to `statics`. Under `has_margin` the last of
/// its results stands beside the array of the others.
pub fn body(
    function: &Function,
    statics: &mut Statics,
    has_soft_floats: bool,
    has_margin: bool,
) -> String {
    let is_evaluation = function.results.len() == 1;
    let cheaper = if has_soft_floats && is_evaluation {
        super::soft::operations(&function.graph)
    } else {
        Vec::new()
    };
    BodyPrinter { function, graph: &function.graph, statics, cheaper }.body(has_margin)
}

struct BodyPrinter<'a> {
    function: &'a Function,
    graph: &'a Graph,
    statics: &'a mut Statics,
    /// Where floats are software, the cheaper function that will do for each node. Else it is empty.
    cheaper: Vec<Option<&'static str>>,
}

impl BodyPrinter<'_> {
    fn body(&mut self, has_margin: bool) -> String {
        let mut computed = Vec::new();
        for &step in &self.function.steps {
            if let Some(computation) = self.computation(step) {
                computed.push(computation);
            }
        }
        let mut code = String::new();
        if let Some(exit) = &self.function.nan_exit {
            let tested = list(exit.inputs.iter().map_vec(|input| format!("x[{}]", input.0)));
            let instead = body(&exit.instead, self.statics, false, has_margin);
            _ = writeln!(code, "if op::rarely_has_nan([{tested}]) {{ return {{ {instead} }}; }}");
        }
        // A `let` declares as few names as it can, since type checking revisits each name that has
        // no value yet.
        for group in computed.chunks(computed.len().div_ceil(MOST_LETS).max(1)) {
            match group {
                [_] => code += "let ",
                _ => {
                    code +=
                        &format!("let ({});", list(group.iter().map_vec(|(name, _)| name.clone())))
                }
            }
            for (name, computation) in group {
                _ = writeln!(code, "{name} = {computation};");
            }
        }
        match self.function.results.as_slice() {
            [degrees, rules] => {
                format!("{code} *degrees = {}; {}", self.array(degrees), self.array(rules))
            }
            [results] if has_margin => {
                let (outputs, margin) = results.split_at(results.len() - 1);
                format!("{code} ({}, {})", self.array(outputs), self.value(margin[0]))
            }
            outputs => code + &self.array(&outputs.concat()),
        }
    }

    /// A name and its value; `None` for what is written in place wherever it is used.
    fn computation(&mut self, step: FunctionStep) -> Option<(String, String)> {
        let packing = self.function.packing.as_ref();
        let id = match step {
            FunctionStep::Node(id) => id,
            FunctionStep::Quad(id) => {
                let quad = &packing?.quads[id];
                let is_nan = |&id: &Id| self.graph.value(id).is_some_and(f64::is_nan);
                let operands = list(quad.operands.iter().map_vec(|operand| match operand {
                    Operand::Quad(other) => format!("q{}", other.0),
                    // A NaN of all ones turns a select into one `or`.
                    Operand::Lanes(ids) if quad.op == Op::IfLess && ids.iter().all(is_nan) => {
                        "Quad::new([F::from_bits(!0); 4])".to_owned()
                    }
                    Operand::Lanes(ids) => match self.function.home(ids[0]) {
                        Some((home, lane)) if *ids == [ids[0]; 4] => {
                            format!("q{}.spread({lane})", home.0)
                        }
                        _ => format!("Quad::new({})", self.array(ids)),
                    },
                }));
                return Some((format!("q{}", id.0), self.call(&quad.op, &operands)));
            }
        };
        let value = match self.graph.node(id) {
            Node::Call(op, arguments) => {
                let arguments = self.values(arguments);
                match self.cheaper.get(id.0) {
                    Some(Some(name)) => format!("op::{name}({arguments})"),
                    _ if self.function.branches_on_nan(id) => {
                        format!("op::if_rarely_nan({arguments})")
                    }
                    _ => self.call(op, &arguments),
                }
            }
            Node::Routine(routine, arrays) => {
                let arrays = arrays.iter().map_vec(|ids| self.array(ids));
                self.statics.call(routine, packing.is_some(), &arrays)
            }
            Node::Constant(_) | Node::Input(_) | Node::Previous(_) | Node::Item(..) => return None,
        };
        Some((self.value(id), value))
    }

    fn call(&mut self, op: &Op, arguments: &str) -> String {
        match op {
            Op::And(norm) => format!("{}.apply({arguments})", t_norm(*norm)),
            Op::Or(norm) => format!("{}.apply({arguments})", s_norm(*norm)),
            Op::Polyline(pieces) => {
                let pieces = self.statics.rows(pieces.as_flattened(), pieces[0].len());
                format!("op::polyline(&{pieces}, {arguments})")
            }
            _ => format!("op::{}({arguments})", op.name()),
        }
    }

    fn value(&self, id: Id) -> String {
        if let Some((quad, lane)) = self.function.home(id) {
            return format!("q{}.lanes()[{lane}]", quad.0);
        }
        match *self.graph.node(id) {
            Node::Constant(value) => number(self.graph.precision, value),
            Node::Input(input) => format!("x[{}]", input.0),
            Node::Previous(output) => format!("previous[{}]", output.0),
            Node::Item(whole, item) => format!("v{}[{item}]", whole.0),
            Node::Call(..) | Node::Routine(..) => format!("v{}", id.0),
        }
    }

    fn values(&self, ids: &[Id]) -> String {
        list(ids.iter().map_vec(|&id| self.value(id)))
    }

    /// An expression for an array of nodes.
    fn array(&self, row: &[Id]) -> String {
        if row.len() <= LONGEST_ARRAY_LITERAL {
            return format!("[{}]", self.values(row));
        }
        let mut code = format!("{{ let mut row: [F; {0}] = [0.0; {0}];", row.len());
        let mut at = 0;
        while at < row.len() {
            let length = self.run_length(&row[at..]);
            match *self.graph.node(row[at]) {
                Node::Item(whole, start) if length == row.len() => {
                    return self.part(whole, start, length);
                }
                Node::Item(whole, start) if length > 1 => {
                    _ = write!(
                        code,
                        "rt::rules::copy(&mut row, {at}, &v{}, {start}, {length});",
                        whole.0
                    );
                }
                Node::Constant(0.0) => {}
                _ => _ = write!(code, "row[{at}] = {};", self.value(row[at])),
            }
            at += length;
        }
        code + " row }"
    }

    /// How many of the first nodes are consecutive items of one routine's result. It is at least 1.
    fn run_length(&self, ids: &[Id]) -> usize {
        let Node::Item(whole, start) = *self.graph.node(ids[0]) else { return 1 };
        let mut length = 1;
        while let Some(&next) = ids.get(length)
            && matches!(*self.graph.node(next), Node::Item(of, item) if of == whole && item == start + length)
        {
            length += 1;
        }
        length
    }

    /// An expression for `length` items of a routine's result.
    fn part(&self, whole: Id, start: usize, length: usize) -> String {
        // Where that is all of it, a call would leave one more copy on a debug build's stack.
        if let Node::Routine(routine, _) = self.graph.node(whole)
            && matches!(&**routine, Routine::Programs(programs) if programs.slots == length)
        {
            return self.value(whole);
        }
        format!("rt::rules::part::<F, {length}>(&v{}, {start})", whole.0)
    }
}
