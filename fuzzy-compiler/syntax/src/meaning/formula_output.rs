//! `output y = formula;`, which becomes an output with one rule that always fires.

use super::Resolver;
use super::arithmetic::NameReach;
use crate::grammar::expr::Expression;
use crate::grammar::variable::{Declaration, TypeSyntax, WrittenClause};
use fuzzy_model::formula::Expr;
use fuzzy_model::{
    Block, BlockId, Combine, Conclusion, Condition, InputId, Name, OutputId, OutputKind, Rule,
    Term, TermId, Value, Variable,
};

impl Resolver {
    pub(super) fn formula_kind(
        &mut self,
        name: &Name,
        declared: &Declaration,
        formula: &WrittenClause<Expression>,
    ) -> OutputKind {
        let message = "an output is a formula or has terms, not both; remove this";
        self.refuse(&declared.method, message);
        self.refuse(&declared.evenly, message);
        if let Some(shared) = &declared.shared {
            self.found.error(&shared.place(), message);
        } else if declared.members.is_some() {
            self.found.error(&formula.place, message);
        }
        match &declared.type_ {
            None => {}
            Some(WrittenClause { value: TypeSyntax::Degree, .. }) => {
                self.refuse(&declared.range, "a degree is always in `0..=1`; remove this");
                return OutputKind::Degree;
            }
            Some(other) => self.found.error(
                &other.place,
                "a formula gives a number; write `degree`, an integer type or no type",
            ),
        }
        let read = |&input: &InputId| Expr::Leaf(Variable::Input(input));
        let value =
            self.formula(&formula.value, NameReach::Inputs).unwrap_or(0.0.into()).map(&read);
        // The term has the output's name, so that what the checks say of it reads right.
        let term = Term {
            name: Name { docs: String::new(), ..name.clone() },
            meaning: Value::Expr(value),
        };
        OutputKind::Weighted {
            range: self.range(declared),
            combine: Combine::Blend,
            per_rule: false,
            terms: vec![term],
        }
    }

    /// Adds the rule of each such output, in a block that no option reaches.
    pub(super) fn add_formula_rules(&mut self, variables: &[Declaration]) {
        for declared in variables {
            let Some(formula) = &declared.formula else { continue };
            let Some(Variable::Output(output)) = self.scope.variable(&declared.name) else {
                continue;
            };
            let weight = match self.system.outputs[output].kind {
                // This declaration repeats the name of another.
                _ if !self.system.outputs[output].is_formula => continue,
                OutputKind::Degree => self.degree(&formula.value, "a degree", NameReach::Inputs),
                _ => None,
            };
            let (block, place) = (
                BlockId::push(&mut self.system.blocks, Block::default()),
                self.place_id(formula.place),
            );
            let (condition, weight) = (Condition::Constant(1.0), weight.unwrap_or(1.0.into()));
            let conclusions = vec![Conclusion::new(output, TermId(0))];
            self.system.rules.push(Rule { block, condition, conclusions, weight, place });
        }
    }

    /// Why a rule cannot set this output, or else read it, if it is a formula.
    pub(super) fn formula_in_rule(&self, output: OutputId, is_concluded: bool) -> Option<String> {
        let (output, name) = (&self.system.outputs[output], &self.system.outputs[output].name);
        match output.kind {
            _ if !output.is_formula => None,
            _ if is_concluded => {
                Some(format!("`{name}` is a formula, which no rule can set; name another output"))
            }
            OutputKind::Degree => None,
            _ => Some(format!(
                "`{name}` is a formula, and has no terms; to read it in a rule, declare it as `output {name}: degree = ...`"
            )),
        }
    }
}
