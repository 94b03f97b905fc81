//! A rule sheet that has been read and found valid.

mod logic;
mod lower;
mod negation;
mod reserved;
mod statement;
mod strata;
mod syntax;
mod vocabulary;

use std::fmt::{self, Write};
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

pub(crate) use strata::assign_by_rules;
pub(crate) use syntax::{Literal, Relation, RelationId, Rule, Scope, Sentence, variables};

use crate::graph::AdjacencyLists;
use crate::interpreter::FactIndex;
use crate::kif::{self, Expression};
use crate::terms::{Symbol, Term, Terms};
use crate::{Error, RulesError, Warning};
use vocabulary::{Symbols, Vocabulary};

/// A valid rule sheet. Make one with `parse`. Clones share their memory.
#[derive(Clone)]
pub struct Rules(pub(crate) Arc<Sheet>);

pub(crate) struct Sheet {
    pub(crate) terms: Terms,
    pub(crate) relations: Vec<Relation>,
    /// The relations of each stratum.
    pub(crate) strata: AdjacencyLists,
    pub(crate) roles: Vec<Term>,
    /// Built by the first interpreter, and shared by the rest.
    pub(crate) fact_index: OnceLock<Arc<FactIndex>>,
    symbols: Symbols,
    role_names: Vec<String>,
    warnings: Vec<Warning>,
    text: String,
}

impl Rules {
    /// Validates a sheet's facts and rules, such as the list in a game manager's `START`.
    pub fn new(expressions: &[Expression<'_>]) -> Result<Self, RulesError> {
        let mut vocabulary = Vocabulary::new();
        let statements = expressions.iter().map(|one| statement::read(&mut vocabulary, one));
        let statements = statements.collect::<Result<Vec<_>, _>>()?;
        let needs = statements.iter().flat_map(|statement| {
            statement.sentences().map(|sentence| (statement.head.relation, sentence.relation))
        });
        strata::assign(&mut vocabulary.relations, needs);
        logic::check(&mut vocabulary, &statements)?;
        let roles = reserved::check(&mut vocabulary, &statements)?;
        let mut lowering = lower::Lowering::new(&mut vocabulary);
        statements.into_iter().try_for_each(|statement| lowering.add(statement))?;

        let Vocabulary { terms, symbols, mut relations, mut warnings, .. } = vocabulary;
        let strata = assign_by_rules(&mut relations);
        warnings.sort();
        warnings.dedup();
        let role_names = roles.iter().map(|&role| terms.spell(role)).collect();
        let (text, fact_index) = (compact(expressions), OnceLock::new());
        let sheet = Sheet {
            terms,
            relations,
            strata,
            roles,
            fact_index,
            symbols,
            role_names,
            warnings,
            text,
        };
        negation::check(&sheet)?;
        Ok(Self(Arc::new(sheet)))
    }

    /// The roles, in the order that the sheet declares them. Everywhere else, a role is its index
    /// here.
    pub fn roles(&self) -> &[String] {
        &self.0.role_names
    }

    /// Finds the role with this name. If none matches exactly, case is ignored.
    pub fn find_role(&self, name: &str) -> Option<usize> {
        crate::machine::find_spelling(self.roles(), name)
    }

    /// The warnings about the sheet, in the order of its lines.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    /// The sheet without its comments and needless spaces, so that it is never longer than it was.
    pub fn text(&self) -> &str {
        &self.0.text
    }
}

fn compact(expressions: &[Expression<'_>]) -> String {
    let mut text = String::new();
    for expression in expressions {
        let _ = write!(text, "{expression} ");
    }
    text.pop();
    text.replace(" (", "(").replace(") ", ")")
}

impl Sheet {
    pub(crate) fn relation(&self, relation: RelationId) -> &Relation {
        &self.relations[relation.index()]
    }

    /// A relation's facts. One that rewriting has added has none.
    pub(crate) fn facts(&self, relation: RelationId) -> &[Term] {
        self.relations.get(relation.index()).map_or(&[], |relation| &relation.facts)
    }

    /// Whether a sentence in the body of `rule` is of the head's own stratum.
    fn is_recursive(&self, rule: &Rule, sentence: &Sentence) -> bool {
        self.relation(sentence.relation).stratum == self.relation(rule.head.relation).stratum
    }

    /// The relations of each stratum that has negation inside it, and so is stratified only fact by
    /// fact.
    pub(crate) fn strata_with_negation(&self) -> impl Iterator<Item = &[u32]> {
        self.strata.iter().filter(|members| {
            let mut rules = members.iter().flat_map(|&one| &self.relations[one as usize].rules);
            rules.any(|rule| {
                rule.body.iter().any(
                    |one| matches!(one, Literal::Not(negated) if self.is_recursive(rule, negated)),
                )
            })
        })
    }

    pub(crate) fn role(&self, role: usize) -> Result<Term, Error> {
        self.roles.get(role).copied().ok_or_else(|| Error::Foreign(format!("role {role}")))
    }

    /// Reads a fact as `facts` writes it, with `make` to find or add each term.
    pub(crate) fn read_term(
        &self,
        text: &str,
        make: &mut impl FnMut(Symbol, &[Term]) -> Option<Term>,
    ) -> Result<Term, Error> {
        let term = match kif::read(text).as_deref() {
            Ok([expression]) => self.term(expression, make),
            _ => None,
        };
        term.ok_or_else(|| Error::Foreign(format!("the fact {:?}", kif::excerpt(text))))
    }

    fn term(
        &self,
        expression: &Expression<'_>,
        make: &mut impl FnMut(Symbol, &[Term]) -> Option<Term>,
    ) -> Option<Term> {
        let (name, arity, arguments) = statement::split(expression).ok()?;
        let symbol = *self.symbols[usize::from(arity.is_some())].get(vocabulary::key(name))?;
        let arguments: Option<Vec<_>> = arguments.iter().map(|one| self.term(one, make)).collect();
        make(symbol, &arguments?)
    }
}

/// The sheet may be inside one more pair of brackets, as a game manager sends it.
impl FromStr for Rules {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Self, RulesError> {
        let expressions = kif::read(text)?;
        if let [only] = &expressions[..]
            && let Some(sheet @ [first, ..]) = only.items()
            && first.items().is_some()
        {
            return Self::new(sheet);
        }
        Self::new(&expressions)
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Rules").field("roles", &self.roles()).finish_non_exhaustive()
    }
}
