//! Outputs: their methods and defaults.

use super::Resolver;
use super::arithmetic::NameReach;
use super::settings::OptionHome;
use super::term::{ListedTerm, is_surely_shape, style};
use crate::commons::TermStyle;
use crate::grammar::expr::{Expression, ExpressionForm};

use crate::grammar::variable::{Declaration, TypeSyntax, WrittenClause};
use fuzzy_model::diagnostic::suggest;
use fuzzy_model::file::ImportSampling;
use fuzzy_model::formula;
use fuzzy_model::lists::Collect;
use fuzzy_model::{
    Combine, Fallback, InputId, Name, Output, OutputId, OutputKind, Point, Range, Sampling, Term,
    Value, Variable, words,
};
use fuzzy_tokens::{Word, options};

/// What follows `by`.
#[derive(Clone, Copy)]
enum OutputMethod {
    /// `centroid`, or another point of the aggregate.
    Aggregate(Point),
    /// `blend(centroid)` or the like, which combines one point of each shape.
    Points(Combine, Point),
    /// `blend(inverse)`, which is Tsukamoto's method.
    Inverse(Combine),
    /// `blend` or the like alone, which combines plain values.
    Values(Combine),
}

/// What other tools call the methods.
const FOREIGN_METHODS: [(&str, &str); 9] = [
    ("cog", "centroid"),
    ("coa", "bisector"),
    ("som", "smallest_of_max"),
    ("mom", "mean_of_max"),
    ("lom", "largest_of_max"),
    ("wtaver", "blend"),
    ("weighted_average", "blend"),
    ("sugeno", "blend"),
    ("tsukamoto", "blend(inverse)"),
];

impl Resolver {
    pub(super) fn output(
        &mut self,
        variable: Variable,
        name: Name,
        declared: &Declaration,
    ) -> Output {
        let options = &declared.preamble.options;
        let settings = self.settings(options, OptionHome::Output);
        let type_ = declared.type_.as_ref();
        if !matches!(type_, Some(WrittenClause { value: TypeSyntax::Bool, .. })) {
            self.refuse(&declared.above, "only a `bool` output has a threshold; remove this");
        }
        if !matches!(type_, Some(WrittenClause { value: TypeSyntax::Enum(_), .. })) {
            self.refuse(&declared.from, "only an enum output has bands; remove this");
        }
        let sampling = match settings.sampling {
            Some(ImportSampling::Fixed(sampling)) => sampling,
            _ => Sampling::Exact,
        };
        let kind = match (&declared.formula, type_) {
            (Some(formula), _) => self.formula_kind(&name, declared, formula),
            (None, Some(type_)) => self.typed_kind(variable, declared, type_),
            (None, None) => self.with_terms_of(variable, declared, &|resolver| {
                resolver.number_kind(variable, declared, sampling)
            }),
        };
        if let Some(entry) = options::find(options, "sampling")
            && !matches!(kind, OutputKind::Aggregate { .. })
            && !self.scope.is_doubtful(variable)
        {
            let message = "this output is never sampled; \
                           `sampling` is for `by centroid`, `bisector` and the three maxima";
            self.found.error(&entry.name.place(), message);
        }
        let mut output = Output::new(name, kind);
        output.is_formula = declared.formula.is_some();
        if !output.is_formula {
            output.aggregation = settings.aggregation.unwrap_or(output.aggregation);
        } else if let Some(entry) = options::find(options, "aggregation") {
            self.found
                .error(&entry.name.place(), "a formula has no rules to aggregate; remove this");
        }
        output
    }

    fn typed_kind(
        &mut self,
        variable: Variable,
        declared: &Declaration,
        type_: &WrittenClause<TypeSyntax>,
    ) -> OutputKind {
        self.refuse_number_clauses(variable, declared, type_);
        if declared.range.is_none() {
            self.refuse(&declared.method, "an output with a type needs no method; remove this");
        }
        match (&type_.value, &declared.above) {
            (TypeSyntax::Degree, _) => OutputKind::Degree,
            (TypeSyntax::Bool, Some(above)) => {
                let threshold = self.fraction(&above.value, "the threshold");
                OutputKind::Flag { threshold: threshold.unwrap_or(0.5) }
            }
            (TypeSyntax::Bool, None) => {
                if declared.range.is_none() {
                    self.lacks(declared, "threshold", "write `bool above 0.5`");
                }
                OutputKind::Flag { threshold: 0.5 }
            }
            // Bands wait until every variable has its range.
            (TypeSyntax::Enum(path), _) => match self.user_enum(variable, declared, path) {
                Some(choice) => OutputKind::Choice(choice),
                None => OutputKind::Degree,
            },
        }
    }

    fn number_kind(
        &mut self,
        variable: Variable,
        declared: &Declaration,
        sampling: Sampling,
    ) -> OutputKind {
        let listed = self.listed(declared);
        let is_numbered = self.scope.numbered.contains(&declared.name.text);
        if declared.members().is_empty() && !declared.has_lost_members() && !is_numbered {
            self.scope.doubt(variable);
            self.lacks(declared, "terms", declared.role.example());
            self.range(declared);
            return OutputKind::Degree;
        }
        // Without terms, what it has is a table's numbers.
        let style =
            if declared.members.is_none() { TermStyle::Values } else { style(declared, &listed) };
        let method = self.suitable_method(declared, style);
        // After an error what the method needs is unknown, so a missing range is no mistake yet.
        let range = match method {
            Some(OutputMethod::Values(_)) | None => self.range(declared),
            Some(_) => Some(self.required_range(declared)),
        };
        if method.is_none() {
            self.scope.doubt(variable);
        }
        let method = method.unwrap_or(match style {
            TermStyle::Values => OutputMethod::Values(Combine::Blend),
            TermStyle::Shapes | TermStyle::Unclear => OutputMethod::Aggregate(Point::Centroid),
        });
        let within = range.unwrap_or(Range::UNIT);
        let (combine, terms) = match method {
            OutputMethod::Aggregate(point) => {
                let terms = self.shapes(declared, within, listed);
                return OutputKind::Aggregate { range: within, point, sampling, terms };
            }
            OutputMethod::Points(combine, point) => {
                let value = |shape| Value::Point(shape, point);
                (combine, Term::convert(self.shapes(declared, within, listed), value))
            }
            OutputMethod::Inverse(combine) => {
                let value = |shape| Value::Inverse { shape, within: range };
                (combine, Term::convert(self.shapes(declared, within, listed), value))
            }
            OutputMethod::Values(combine) => (combine, self.values(declared, listed)),
        };
        OutputKind::Weighted {
            range,
            combine,
            per_rule: matches!(method, OutputMethod::Inverse(_)),
            terms,
        }
    }

    /// The output's method, if it has one that suits the style of its terms.
    fn suitable_method(
        &mut self,
        declared: &Declaration,
        style: TermStyle,
    ) -> Option<OutputMethod> {
        let Some(WrittenClause { value: written, .. }) = &declared.method else {
            let remedy = match style {
                TermStyle::Values => "write `by blend` before its terms",
                TermStyle::Shapes | TermStyle::Unclear => "write `by centroid` after its range",
            };
            self.lacks(declared, "method", remedy);
            return None;
        };
        let method = self.method(written)?;
        let (word, _) = written.as_call()?;
        let message = match (method, style) {
            (OutputMethod::Values(_), TermStyle::Shapes) => format!(
                "`{word}` alone takes plain values, and these terms are shapes; \
                 say which point of each counts, as in `{word}(centroid)`"
            ),
            (OutputMethod::Aggregate(_), TermStyle::Values) => {
                format!("`{word}` takes shapes, and these terms are plain values; write `by blend`")
            }
            (OutputMethod::Points(..) | OutputMethod::Inverse(_), TermStyle::Values) => {
                format!("plain values have no such point; write `by {word}` alone")
            }
            _ => return Some(method),
        };
        self.fail(&written.place, message)
    }

    fn method(&mut self, written: &Expression) -> Option<OutputMethod> {
        let Some((word, arguments)) = written.as_call() else {
            return self.fail(&written.place, "expected a method; write `by centroid`");
        };
        if let Some(point) = words::meaning(&words::POINTS, &word.text) {
            let Some(extra) = arguments.first() else {
                return Some(OutputMethod::Aggregate(point));
            };
            let message = format!(
                "`{word}` takes no arguments; it is exact, \
                 and `#[options(sampling = points(101))]` makes it sample"
            );
            return self.fail(&extra.place, message);
        }
        let mut known = words::POINTS.iter().map_vec(|point| point.0);
        let Some(combine) = words::meaning(&words::COMBINATIONS, &word.text) else {
            for (combination, _) in &words::COMBINATIONS {
                known.push(combination);
            }
            return self.unknown_method(word, "method", known);
        };
        match arguments {
            [] => Some(OutputMethod::Values(combine)),
            [only] if only.keyword() == "inverse" => Some(OutputMethod::Inverse(combine)),
            [Expression { form: ExpressionForm::Name(point), .. }] => {
                match words::meaning(&words::POINTS, &point.text) {
                    Some(point) => Some(OutputMethod::Points(combine, point)),
                    None => {
                        known.push("inverse");
                        self.unknown_method(point, "point", known)
                    }
                }
            }
            [.., last] => {
                let message = format!("`{word}` takes one point; write `{word}(centroid)`");
                self.fail(&last.place, message)
            }
        }
    }

    fn unknown_method(
        &mut self,
        word: &Word,
        what: &str,
        known: Vec<&str>,
    ) -> Option<OutputMethod> {
        let remedy = match words::meaning(&FOREIGN_METHODS, &word.text.to_lowercase()) {
            Some(ours) => format!("did you mean `{ours}`?"),
            None if word.keyword() == "inverse" => "write `blend(inverse)`".to_owned(),
            None => suggest(&word.text, known),
        };
        self.fail(&word.place(), format!("unknown {what} `{word}`; {remedy}"))
    }

    /// The terms of an output whose method takes plain values.
    pub(super) fn values(
        &mut self,
        declared: &Declaration,
        listed: Vec<ListedTerm>,
    ) -> Vec<Term<Value>> {
        const MIXED: &str =
            "this is a shape among plain values; write a number, or make every term a shape";
        let mut terms = Vec::new();
        for ListedTerm { name, value } in listed {
            let formula = match value {
                Some(value) if is_surely_shape(value) => self.fail(&value.place, MIXED),
                Some(value) => self.formula(value, NameReach::Inputs),
                None => self.lacks_meaning(declared, &name, "value", "1"),
            };
            let read = |&input: &InputId| formula::Expr::Leaf(Variable::Input(input));
            terms.push(Term {
                name,
                meaning: Value::Expr(formula.unwrap_or(0.0.into()).map(&read)),
            });
        }
        terms
    }

    pub(super) fn finish_on_nan(&mut self, index: OutputId, declared: &Declaration) {
        let Some(WrittenClause { value: written, .. }) = &declared.on_nan else { return };
        let output = Variable::Output(index);
        self.system.outputs[index].on_nan = match written.as_call() {
            Some((word, _))
                if ["none", "None", "previous"].contains(&word.keyword())
                    && !self.is_constant(word)
                    && self.scope.term(output, word).is_none() =>
            {
                let form = if word.keyword() == "previous" { "previous(0)" } else { "none" };
                let message = format!(
                    "`on_nan` takes a plain value; write one, or write `default {form}`, \
                     which a NaN input gives too"
                );
                self.fail(&written.place, message)
            }
            _ => self.value_of(output, written),
        };
    }

    pub(super) fn finish_default(&mut self, index: OutputId, declared: &Declaration) {
        let Some(WrittenClause { value: written, .. }) = &declared.default else { return };
        let output = Variable::Output(index);
        let default = match written.as_call() {
            _ if written.keyword() == "none" => Some(Fallback::None),
            Some((word, arguments)) if word.keyword() == "previous" => match arguments {
                [first] => self.value_of(output, first).map(Fallback::Previous),
                _ => self.fail(
                    &written.place,
                    "`previous` needs a value for when there is none yet; write `previous(0)`",
                ),
            },
            _ => self.value_of(output, written).map(Fallback::Value),
        };
        let stand_in =
            if written.keyword() == "None" { Fallback::None } else { Fallback::Value(0.0) };
        self.system.outputs[index].default = Some(default.unwrap_or(stand_in));
    }
}
