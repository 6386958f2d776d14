//! Rules, and the order in which they run.

use super::Resolver;
use super::arithmetic::NameReach;
use super::settings::OptionHome;
use crate::grammar::attributes::Preamble;
use crate::grammar::item::BlockSyntax;
use crate::grammar::rule::{ConditionSyntax, Proposition, RuleSyntax};
use crate::grammar::variable::Role;
use fuzzy_model::diagnostic::suggest;
use fuzzy_model::lists::Collect;
use fuzzy_model::{
    Atom, BlockId, Conclusion, Condition, Hedge, MAX_RULES, OutputId, OutputKind, Rule, Term,
    TermId, Terms, Value, Variable, schedule, words,
};
use fuzzy_tokens::Word;

impl Resolver {
    pub(super) fn read_blocks(&mut self, blocks: &[(Preamble, BlockSyntax)]) {
        for (preamble, block) in blocks {
            let settings = self.settings(&preamble.options, OptionHome::Block);
            let index = BlockId::push(&mut self.system.blocks, settings.block);
            match block {
                BlockSyntax::Table(table) => self.read_table(index, table),
                BlockSyntax::Rules(rules) => {
                    for rule in rules {
                        if let Some(rule) = self.rule(index, rule) {
                            self.system.rules.push(rule);
                        }
                    }
                }
            }
            if let Some(extra) = self.system.rules.get(MAX_RULES) {
                let message = format!("a system can have at most {MAX_RULES} rules; split it");
                self.error_at(extra.place, message);
                self.system.rules.clear();
                return;
            }
        }
    }

    pub(super) fn schedule(&mut self) {
        let schedule::Cycle(steps) = match schedule::by_dependency(&self.system) {
            Ok(stages) => return self.system.stages = stages,
            Err(cycle) => cycle,
        };
        for step in 0..steps.len() {
            let ((read, rule), (next, _)) = (steps[step], steps[(step + 1) % steps.len()]);
            let (read, concluded) =
                (&self.system.outputs[read].name, &self.system.outputs[next].name);
            let rule = &self.system.rules[rule];
            let message = if !rule.concludes(next) {
                format!(
                    "this rule reads `{read}`, and its block's `activation` weighs it against \
                     rules that `{read}` depends on; move it to a block of its own"
                )
            } else if steps.len() == 1 {
                format!(
                    "`{read}` depends on itself in this rule; read the inputs behind it instead"
                )
            } else {
                format!(
                    "outputs form a cycle: `{concluded}` depends on `{read}` here, \
                     and `{read}` in turn on `{concluded}`; remove one of these conditions"
                )
            };
            self.error_at(rule.place, message);
        }
        self.system.stages = schedule::in_source_order(&self.system);
    }

    fn rule(&mut self, block: BlockId, rule: &RuleSyntax) -> Option<Rule> {
        self.settings(&rule.preamble.options, OptionHome::Nowhere);
        let condition = self.condition(&rule.condition);
        let conclusions = self.all(&rule.conclusions, &mut Self::conclusion);
        let weight = match &rule.weight {
            Some(weight) => self.degree(weight, "the weight", NameReach::Moving(None)),
            None => Some(1.0.into()),
        };
        let (condition, conclusions, weight) = (condition?, conclusions?, weight?);
        Some(Rule { block, condition, conclusions, weight, place: self.place_id(rule.place) })
    }

    fn condition(&mut self, condition: &ConditionSyntax) -> Option<Condition> {
        match condition {
            ConditionSyntax::Not(inner) => Some(self.condition(inner)?.hedged(Hedge::Not)),
            ConditionSyntax::List(connective, parts) => {
                Some(connective(self.all(parts, &mut Self::condition)?))
            }
            ConditionSyntax::Proposition(proposition) => {
                let (atom, hedges) = self.proposition(proposition, Self::readable)?;
                let mut condition = Condition::Atom(atom);
                for &hedge in &hedges {
                    condition = condition.hedged(hedge);
                }
                Some(condition)
            }
        }
    }

    fn conclusion(&mut self, proposition: &Proposition) -> Option<Conclusion> {
        let output =
            |resolver: &mut Self, name: &Word| Some(Variable::Output(resolver.concludable(name)?));
        let (atom, shape_hedges) = self.proposition(proposition, output)?;
        let output = atom.variable.output()?;
        let own = &self.system.outputs[output];
        let is_point =
            matches!(own.values().get(atom.term.0), Some(Term { meaning: Value::Point(..), .. }));
        if let [hedge, ..] = &proposition.hedges[..]
            && !own.is_aggregate()
            && !is_point
        {
            if self.scope.is_doubtful(atom.variable) {
                return None;
            }
            let message = format!(
                "`{hedge}` in a conclusion changes the term's shape, and `{}` takes no point of a \
                 shape; put `{hedge}` in the condition instead",
                proposition.variable
            );

            return self.fail(&hedge.place(), message);
        }
        Some(Conclusion { shape_hedges, ..Conclusion::new(output, atom.term) })
    }

    /// A variable that a condition may ask about.
    pub(super) fn readable(&mut self, name: &Word) -> Option<Variable> {
        let variable = self.variable(name, None)?;
        self.for_rules(variable, name, false)
    }

    /// An output that a rule may set.
    pub(super) fn concludable(&mut self, name: &Word) -> Option<OutputId> {
        let variable = self.variable(name, Some(Role::Output))?;
        if let Variable::Output(output) = self.for_rules(variable, name, true)? {
            return Some(output);
        }
        let message = format!("`{name}` is an input, which no rule can set; name an output");
        self.fail(&name.place(), message)
    }

    /// The variable, unless it is an output that rules cannot use in this way.
    fn for_rules(
        &mut self,
        variable: Variable,
        name: &Word,
        is_concluded: bool,
    ) -> Option<Variable> {
        if let Variable::Output(output) = variable
            && let Some(message) = self.formula_in_rule(output, is_concluded)
        {
            return self.fail(&name.place(), message);
        }
        if let Variable::Output(output) = variable
            && let OutputKind::Bands { source, .. } = self.system.outputs[output].kind
        {
            let source = self.system.name_of(source);
            let message = format!(
                "`{name}` only names bands of `{source}`, and has no part in rules; \
                 write the rule about `{source}`"
            );
            return self.fail(&name.place(), message);
        }
        Some(variable)
    }

    /// The term of a proposition, and its hedges in the order that they apply. `find` looks up its variable.
    fn proposition(
        &mut self,
        proposition: &Proposition,
        find: fn(&mut Self, &Word) -> Option<Variable>,
    ) -> Option<(Atom, Vec<Hedge>)> {
        let Proposition { variable: name, hedges, term } = proposition;
        let known = self.hedges(self.scope.variable(name), hedges);
        // In `heat hot`, the last word was never meant as the variable.
        let variable = if known.is_some() || term.is_some() { find(self, name) } else { None };
        let (variable, known) = (variable?, known?);
        let message = match (term, self.scope.has_terms(variable)) {
            (None, false) => return Some((Atom { variable, term: TermId(0) }, known)),
            (Some(term), true) => {
                return Some((Atom { variable, term: self.term(variable, term)? }, known));
            }
            _ if self.scope.is_doubtful(variable) => return None,
            (Some(_), false) => format!(
                "`{name}` is a degree or a `bool`, and has no terms; write `{name}` alone, \
                 or in a condition `not {name}`"
            ),
            (None, true) => match self.system.terms_of(variable) {
                Terms::Named(terms) if !terms.is_empty() => {
                    format!("`{name}` needs a term; write `{name} is {}`", terms[0])
                }
                _ => format!("`{name}` has no terms to ask about; declare some in braces"),
            },
        };
        self.fail(&term.as_ref().unwrap_or(name).place(), message)
    }

    /// The hedges, with the innermost first. Only the first wrong one is reported, since the words
    /// after it were probably meant otherwise.
    fn hedges(&mut self, variable: Option<Variable>, written: &[Word]) -> Option<Vec<Hedge>> {
        let mut hedges = Vec::new();
        for word in written {
            let Some(hedge) = words::meaning(&words::HEDGES, word.keyword()) else {
                if !self.scope.admits_unknown(variable, word) {
                    return None;
                }
                let is_term =
                    matches!(variable, Some(owner) if self.scope.term(owner, word).is_some());
                let follow =
                    |what, remedy| format!("more words follow the {what} `{word}`; {remedy}");
                let message = if is_term {
                    follow("term", "join conditions with `and` or `or`")
                } else if self.scope.variable(word).is_some() {
                    follow("variable", "put `is`, `and` or `or` after it")
                } else {
                    let known = words::HEDGES.iter().map_vec(|hedge| hedge.0);
                    format!("unknown hedge `{word}`; {}", suggest(&word.text, known))
                };
                return self.fail(&word.place(), message);
            };
            hedges.push(hedge);
        }
        hedges.reverse();
        Some(hedges)
    }
}
