//! Prints the routines' tables as statics, and the calls on them.
//!
//! Each table is declared once, however many routines and functions use it. The samples of one layer
//! become this, and a call of `DATA2.centroid(..)`:
//!
//! ```text
//! static DATA0: Aligned<[[F; 16]; 1]> = Aligned([[0.0, 0.5, 1.0, ..]]);
//! const DATA1: DenseLayer<'static, F> = DenseLayer { degrees: &DATA0.0, implication: TNorm::Min, .. };
//! const DATA2: Samples<'static, F, 1> = Samples { dense: Dense { layers: &[DATA1], .. }, .. };
//! ```
//!
//! A `const` lets the optimiser see the norms and lengths, and so drop the code for any others. A
//! `static` is never copied, so the long tables are those.

use std::collections::HashMap;
use std::fmt::{self, Display, Write};

use fuzzy_core::defuzzify::panels::NODES;
use fuzzy_core::defuzzify::{GROUP, Group, SUMMED_AT_ONCE};
use fuzzy_model::lists::Collect;
use fuzzy_model::{Activation, Maximum, Precision, SNorm, SampleGrid, TNorm};
use fuzzy_plan::routine::{
    CellTables, DenseTables, GridTables, PanelTables, ProgramsTables, Routine, RuntimeCall,
    SampleTables, SlicesTables, SplineTables,
};

use super::{list, number};

/// The declarations of one module. `Display` prints them.
pub struct Statics {
    precision: Precision,
    code: String,
    /// The name of each declaration, by its type and value.
    names: HashMap<String, String>,
    /// The expression for each routine's tables, by its address, which saves printing them again.
    routines: HashMap<String, String>,
}

impl Display for Statics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.code)
    }
}

impl Statics {
    pub fn new(precision: Precision) -> Self {
        Self { precision, code: String::new(), names: HashMap::new(), routines: HashMap::new() }
    }

    /// An expression for the routine's array of results, given one for each array that it takes.
    pub fn call(&mut self, routine: &Routine, has_quads: bool, arrays: &[String]) -> String {
        use RuntimeCall::*;
        let (tables, function) = (self.tables(routine), routine.kernel(has_quads));
        let first = &arrays[0];
        let ties = |which: Maximum| format!("rt::defuzzify::Maximum::{which:?}, {}[0],", arrays[1]);
        let over_panels = |first_arguments: &str, terms: usize| {
            let space = format!("&mut [rt::defuzzify::panels::FiredTerm::IDLE; {terms}]");
            format!("[{tables}.{function}({first_arguments} &mut {{ {first} }}, {space})]")
        };
        match routine.call(has_quads) {
            Search(_) | SearchInQuads(_) => {
                format!("[rt::rules::{function}(&{tables}, {first}[0])]")
            }
            Window(width) => {
                format!("*rt::rules::{function}::<F, F, {width}>(&{}, &[1], &{first})", arrays[1])
            }
            Cells(cells) => {
                format!("rt::rules::{function}::<F, F, {}>({tables}, &{first})", cells.span)
            }
            Gather(grid) => {
                format!("{tables}.{function}::<F, {}>(&{first}, &{})", grid.slots, arrays[1])
            }
            RunPrograms(ProgramsTables { slots, .. }) => {
                let (operands, before) = (&arrays[1], &arrays[2]);
                format!("{tables}.{function}::<{slots}>(&{first}, &mut {operands}, &{before})")
            }
            Activate(_, slack) => {
                format!("{tables}.{function}::<F, _>({first}, {})", number(self.precision, slack))
            }
            LevelRows(_) => format!("rt::defuzzify::{function}(&{tables}, {first}[0])"),
            SpreadAt(_) => format!("[rt::defuzzify::{function}(&{tables}, {first}[0])]"),
            WeighRows(_, degree) => {
                let (factors, lift) = (&arrays[1], &arrays[2]);
                format!(
                    "rt::defuzzify::{function}(&{tables}, &{first}, &{factors}, {degree}, {lift}[0])"
                )
            }
            SlicedCentroid(_) | SampledCentroid(_) | FirstPastHalf(_) | NearestHalf(_) => {
                format!("[{tables}.{function}(&{first})]")
            }
            SlicedBisector(slices) => {
                let call =
                    format!("{tables}.{function}(&{first}, &mut [0.0; {}])", slices.widths.len());
                format!(
                    "[rt::defuzzify::VectorWidth::of_this_cpu().run(#[inline(always)] || {call})]"
                )
            }
            SampledMaximum(_, which) => format!("[{tables}.{function}({} &{first})]", ties(which)),
            PanelCentroid(own) if own.aggregation == SNorm::Sum => {
                over_panels("", own.terms.len().min(SUMMED_AT_ONCE))
            }
            PanelCentroid(own) | CurvedBisector(own) => over_panels("", own.terms.len()),
            PanelBisector(own) => over_panels(&format!("{}[0],", arrays[1]), own.terms.len()),
            PanelMaximum(own, which, bounds) => {
                let bounds = self.single_groups(bounds);
                over_panels(&format!("{} &{bounds},", ties(which)), own.terms.len())
            }
        }
    }

    /// An expression for the routine's tables, which are declared if they are new.
    fn tables(&mut self, routine: &Routine) -> String {
        let address = format!("{routine:p}");
        if let Some(known) = self.routines.get(&address) {
            return known.clone();
        }
        let tables = match routine {
            Routine::Search(starts) => self.numbers(starts),
            Routine::Window(_) => String::new(),
            Routine::Cells(CellTables { strides, values, .. }) => {
                let values = format!("[F; {}] = {}", values.len(), self.numbers(values));
                format!("&{}, &{strides:?}", self.declare("static", values))
            }
            Routine::Grid(grid) => self.grid(grid),
            Routine::Programs(programs) => self.programs(programs),
            Routine::Activate(activation, _) => activation_value(*activation),
            Routine::Levels(rows) | Routine::Spread(rows) => self.rows(rows.as_flattened(), 2),
            Routine::Rows(rows, _) => self.groups(rows),
            Routine::Slices(slices) => self.slices(slices),
            Routine::Panels(panels) => self.panels(panels),
            Routine::Sample(sample) => self.sample(sample),
        };
        self.routines.insert(address, tables.clone());
        tables
    }

    /// Returns the name of a `const` or `static` with this `Type = value`.
    fn declare(&mut self, keyword: &str, type_and_value: String) -> String {
        if let Some(known) = self.names.get(&type_and_value) {
            return known.clone();
        }
        let name = format!("DATA{}", self.names.len());
        _ = writeln!(self.code, "{keyword} {name}: {type_and_value};");
        self.names.insert(type_and_value, name.clone());
        name
    }

    /// Declares a `const` of one of the runtime's structs. `lengths` are its const arguments.
    fn declare_struct(&mut self, path: &str, lengths: &str, fields: &str) -> String {
        self.declare(
            "const",
            format!("rt::{path}<'static, F{lengths}> = rt::{path} {{ {fields} }}"),
        )
    }

    fn numbers(&self, values: &[f64]) -> String {
        format!("[{}]", list(values.iter().map_vec(|&value| number(self.precision, value))))
    }

    /// The type and the value of an array of rows, which have `width` numbers each.
    fn matrix(&self, values: &[f64], width: usize) -> (String, String) {
        let rows = values.chunks(width).map_vec(|row| self.numbers(row));
        (format!("[[F; {width}]; {}]", rows.len()), format!("[{}]", list(rows)))
    }

    /// Declares a `static` array of rows, which have `width` numbers each.
    pub fn rows(&mut self, values: &[f64], width: usize) -> String {
        let (array, value) = self.matrix(values, width);
        self.declare("static", format!("{array} = {value}"))
    }

    fn groups(&mut self, groups: &[Group<f64>]) -> String {
        let (array, value) = self.matrix(groups.as_flattened(), GROUP);
        let aligned = "rt::defuzzify::Aligned";
        self.declare("static", format!("{aligned}<{array}> = {aligned}({value})")) + ".0"
    }

    /// Declares groups of `f32`s, whatever the module's float is.
    fn single_groups(&mut self, groups: &[Group<f64>]) -> String {
        let single = |&value: &f64| number(Precision::Single, Precision::Single.round(value));
        let rows = list(
            groups.iter().map_vec(|group| format!("[{}]", list(group.iter().map_vec(single)))),
        );
        self.declare("static", format!("[[f32; {GROUP}]; {}] = [{rows}]", groups.len()))
    }

    fn words(&mut self, words: &[u32]) -> String {
        self.declare("static", format!("[u32; {}] = {words:?}", words.len()))
    }

    fn grid(&mut self, GridTables { strides, offsets, places, .. }: &GridTables) -> String {
        let fields = format!("strides: &{strides:?}, offsets: &{offsets:?}, places: &{places:?}");
        self.declare("const", format!("rt::rules::Grid<'static> = rt::rules::Grid {{ {fields} }}"))
    }

    fn programs(&mut self, programs: &ProgramsTables) -> String {
        let ProgramsTables { filters, program, bounds, weights, merges, and, or, .. } = programs;
        let words = (bounds.len() - 1).div_ceil(u32::BITS as usize);
        let (program, bounds) = (self.words(program), self.words(bounds));
        let filters = list(filters.iter().map_vec(|filter| {
            let (starts, live) = (self.numbers(&filter.starts), &filter.live);
            let live =
                self.declare("static", format!("[[u32; {words}]; {}] = {live:?}", live.len()));
            format!("rt::rules::Filter {{ starts: &{starts}, live: &{live} }}")
        }));
        let merges = list(merges.iter().map_vec(|&merge| s_norm(merge)));
        let (weights, and, or) = (self.numbers(weights), t_norm(*and), s_norm(*or));
        let fields = format!(
            "filters: &[{filters}], program: &{program}, bounds: &{bounds}, weights: &{weights}, \
             merges: &[{merges}], and: {and}, or: {or}"
        );
        self.declare_struct("rules::Programs", &format!(", {words}"), &fields)
    }

    fn panels(&mut self, panels: &PanelTables) -> String {
        let PanelTables { splines, terms, aggregation, range, limits, .. } = panels;
        let SplineTables { pieces, bows, starts } = splines;
        let splines = format!(
            "Splines {{ pieces: &{}, bows: &{}, starts: &{starts:?} }}",
            self.rows(pieces.as_flattened(), 5),
            self.rows(bows.as_flattened(), NODES - 1),
        );
        let terms = list(
            terms
                .iter()
                .map_vec(|(spline, norm, count)| format!("({spline}, TNorm::{norm:?}, {count})")),
        );
        let (aggregation, range) = (s_norm(*aggregation), self.numbers(&[range.low, range.high]));
        let value = format!(
            "{{ use rt::defuzzify::panels::{{PanelLimits, Panels, Splines}}; use rt::math::norm::TNorm; \
             Panels {{ splines: {splines}, terms: &[{terms}], aggregation: {aggregation}, \
             range: {range}, limits: {limits:?} }} }}"
        );
        self.declare("static", format!("rt::defuzzify::panels::Panels<'static, F> = {value}"))
    }

    fn dense(
        &mut self,
        DenseTables { shapes, layers, aggregation, keeps_ties }: &DenseTables,
    ) -> String {
        let degrees = shapes.iter().map_vec(|shape| self.groups(&shape.groups));
        let layers = list(layers.iter().map_vec(|&(shape, implication)| {
            let (skipped, degrees, implication) =
                (shapes[shape].skipped, &degrees[shape], t_norm(implication));
            let fields =
                format!("skipped: {skipped}, degrees: &{degrees}, implication: {implication}");
            self.declare_struct("defuzzify::DenseLayer", "", &fields)
        }));
        let aggregation = s_norm(*aggregation);
        format!(
            "rt::defuzzify::Dense {{ layers: &[{layers}], aggregation: {aggregation}, \
             keeps_ties: {keeps_ties} }}"
        )
    }

    fn slices(
        &mut self,
        SlicesTables { dense, widths, centres, range, .. }: &SlicesTables,
    ) -> String {
        let fields = format!(
            "dense: {}, widths: &{}, centres: &{}, range: {}",
            self.dense(dense),
            self.groups(widths),
            self.groups(centres),
            self.numbers(&[range.low, range.high]),
        );
        self.declare_struct("defuzzify::Slices", &window(widths.len()), &fields)
    }

    fn sample(&mut self, SampleTables { dense, grid, .. }: &SampleTables) -> String {
        let SampleGrid { first, step, count } = *grid;
        let (first, step) = (number(self.precision, first), number(self.precision, step));
        let fields =
            format!("dense: {}, first: {first}, step: {step}, count: {count}", self.dense(dense));
        self.declare_struct("defuzzify::Samples", &window(count.div_ceil(GROUP)), &fields)
    }
}

/// The const argument `WINDOW` for so many groups. It depends on the target, so the runtime finds it.
fn window(groups: usize) -> String {
    format!(", {{ rt::defuzzify::window({groups}) }}")
}

/// The path of a t-norm in generated code.
pub fn t_norm(norm: TNorm) -> String {
    format!("rt::math::norm::TNorm::{norm:?}")
}

/// The path of an s-norm in generated code.
pub fn s_norm(norm: SNorm) -> String {
    format!("rt::math::norm::SNorm::{norm:?}")
}

fn activation_value(activation: Activation) -> String {
    let double = |value: f64| number(Precision::Double, value);
    let value = match activation {
        Activation::Threshold(comparison, value) => {
            format!("Threshold(rt::rules::Comparison::{comparison:?}, {})", double(value))
        }
        Activation::First(count, value) => format!("First({count}, {})", double(value)),
        Activation::Last(count, value) => format!("Last({count}, {})", double(value)),
        Activation::All
        | Activation::Proportional
        | Activation::Highest(_)
        | Activation::Lowest(_) => format!("{activation:?}"),
    };
    format!("rt::rules::Activation::{value}")
}
