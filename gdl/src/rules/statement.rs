//! Reads one expression as a fact or a rule.

use std::collections::HashMap;

use super::syntax::{Literal, RESERVED, RelationId, Sentence, Statement};
use super::vocabulary::{Arity, Vocabulary};
use crate::kif::{self, Expression};
use crate::pattern::Pattern;
use crate::terms::Symbol;
use crate::{Fault, RulesError, Warning};

const OPERATORS: [&str; 4] = ["<=", "not", "or", "distinct"];

pub(super) fn read<'a>(
    vocabulary: &mut Vocabulary<'a>,
    expression: &Expression<'a>,
) -> Result<Statement<'a>, RulesError> {
    let line = expression.line();
    if expression.depth() > kif::MAX_DEPTH {
        return Err(kif::too_deep(line));
    }
    let mut reader = Reader { vocabulary, names: Vec::new(), numbers: HashMap::new() };
    let (head, body) = match operands(expression, "<=") {
        Some(parts) => parts.split_first().ok_or(Fault::Syntax.at(line, "a rule has no head"))?,
        None => (expression, &[][..]),
    };
    let head = reader.sentence(head)?;
    let clauses = body.iter().map(|literal| {
        let mut clause = Vec::with_capacity(1);
        reader.alternatives(literal, &mut clause).map(|()| clause)
    });
    let clauses = clauses.collect::<Result<_, _>>()?;
    Ok(Statement { line, head, clauses, variables: reader.names })
}

struct Reader<'a, 'b> {
    vocabulary: &'b mut Vocabulary<'a>,
    names: Vec<&'a str>,
    numbers: HashMap<&'a str, u32>,
}

impl<'a> Reader<'a, '_> {
    fn alternatives(
        &mut self,
        expression: &Expression<'a>,
        clause: &mut Vec<Literal>,
    ) -> Result<(), RulesError> {
        if let Some(alternatives) = operands(expression, "or") {
            return alternatives.iter().try_for_each(|one| self.alternatives(one, clause));
        }
        let (inner, is_negated) = match operands(expression, "not") {
            Some([inner]) => (inner, true),
            Some(_) => return Err(misuse(expression, "`not` takes one sentence")),
            None => (expression, false),
        };
        clause.push(match operands(inner, "distinct") {
            Some([one, other]) => {
                let message = "`(not (distinct ...))` is not standard, and is read as equality";
                let warning = is_negated.then(|| Warning::at(expression.line(), message));
                self.vocabulary.warnings.extend(warning);
                let terms = Box::new([self.term(one)?, self.term(other)?]);
                Literal::Compare { terms, are_equal: is_negated }
            }
            Some(_) => return Err(misuse(inner, "`distinct` takes two terms")),
            None if is_negated => Literal::Not(self.sentence(inner)?),
            None => Literal::Holds(self.sentence(inner)?),
        });
        Ok(())
    }

    fn sentence(&mut self, expression: &Expression<'a>) -> Result<Sentence, RulesError> {
        let (name, arity, arguments) = split(expression)?;
        if OPERATORS.iter().any(|operator| operator.eq_ignore_ascii_case(name)) {
            return Err(misuse(expression, format!("`{name}` cannot stand for a sentence")));
        }
        let relation = match RelationId::reserved(name) {
            None => self.vocabulary.relation(name, arity, expression.line()),
            Some(relation) => match RESERVED[relation.index()] {
                (_, wanted) if wanted == arguments.len() => relation,
                (name, wanted) => {
                    let wanted = ["no argument", "one argument", "two arguments"][wanted];
                    return Err(misuse(expression, format!("`{name}` takes {wanted}")));
                }
            },
        };
        let symbol = self.vocabulary.relations[relation.index()].symbol;
        Ok(Sentence { relation, pattern: self.apply(symbol, arguments, expression.line())? })
    }

    fn term(&mut self, expression: &Expression<'a>) -> Result<Pattern, RulesError> {
        if let Some(name) = expression.word().filter(|word| word.starts_with('?')) {
            return Ok(Pattern::Variable(*self.numbers.entry(name).or_insert_with(|| {
                self.names.push(name);
                self.names.len() as u32 - 1
            })));
        }
        let (name, arity, arguments) = split(expression)?;
        if name == "<=" {
            return Err(misuse(expression, "a rule is inside a term; a `)` may be missing"));
        }
        let symbol = self.vocabulary.symbol(name, arity, expression.line());
        self.apply(symbol, arguments, expression.line())
    }

    fn apply(
        &mut self,
        symbol: Symbol,
        arguments: &[Expression<'a>],
        line: u32,
    ) -> Result<Pattern, RulesError> {
        let arguments: Box<[_]> =
            arguments.iter().map(|argument| self.term(argument)).collect::<Result<_, _>>()?;
        let ground = |argument: &Pattern| match argument {
            Pattern::Ground(term) => Some(*term),
            _ => None,
        };
        match arguments.iter().map(ground).collect::<Option<Vec<_>>>() {
            Some(terms) => match self.vocabulary.terms.add(symbol, &terms) {
                Ok(term) => Ok(Pattern::Ground(term)),
                Err(error) => Err(Fault::Limit.at(line, error.to_string())),
            },
            None => Ok(Pattern::Compound(symbol, arguments)),
        }
    }
}

/// What follows `operator`, if the expression is a list that starts with it.
fn operands<'a, 'b>(
    expression: &'b Expression<'a>,
    operator: &str,
) -> Option<&'b [Expression<'a>]> {
    let (first, rest) = expression.items()?.split_first()?;
    first.word()?.eq_ignore_ascii_case(operator).then_some(rest)
}

/// Splits an expression into a name, its arity and its arguments.
pub(super) fn split<'a, 'b>(
    expression: &'b Expression<'a>,
) -> Result<(&'a str, Arity, &'b [Expression<'a>]), RulesError> {
    let (name, arity, arguments) = match expression.items() {
        None => (expression.word(), None, &[][..]),
        Some([]) => (None, None, &[][..]),
        Some([first, rest @ ..]) => (first.word(), Some(rest.len()), rest),
    };
    match name.filter(|name| !name.starts_with('?')) {
        Some(name) => Ok((name, arity, arguments)),
        None => {
            let message = format!("`{}` does not start with a name", expression.excerpt());
            Err(Fault::Syntax.at(expression.line(), message))
        }
    }
}

fn misuse(expression: &Expression<'_>, message: impl std::fmt::Display) -> RulesError {
    Fault::Reserved.at(expression.line(), format!("{message}, in `{}`", expression.excerpt()))
}
