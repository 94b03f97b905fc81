//! The checks that give a sheet one finite meaning: safety and the recursion restriction.

use std::collections::HashSet;

use super::syntax::{Literal, Sentence, Statement, bound_by, variables};
use super::vocabulary::Vocabulary;
use crate::kif::excerpt;
use crate::{Fault, RulesError, Warning};

pub(super) fn check(
    vocabulary: &mut Vocabulary<'_>,
    statements: &[Statement<'_>],
) -> Result<(), RulesError> {
    let stratum = |sentence: &Sentence| vocabulary.relations[sentence.relation.index()].stratum;
    let mut builds_terms = vec![false; vocabulary.relations.len()];
    for statement in statements {
        let own = stratum(&statement.head);
        let mut cycle = statement.sentences().filter(|one| stratum(one) == own).peekable();
        if cycle.peek().is_some() {
            builds_terms[own as usize] |=
                cycle.chain([&statement.head]).any(|one| one.pattern.has_open_function());
        }
    }
    let mut warnings = Vec::new();
    for statement in statements {
        let (line, own) = (statement.line, stratum(&statement.head));
        let head = || vocabulary.name(statement.head.relation);
        let in_cycle = |sentence: &Sentence| stratum(sentence) == own;
        check_safety(statement)?;
        if let Some(variable) = unrestricted(statement, in_cycle) {
            let message = format!(
                "the recursion restriction is broken: `{}` is not an argument of `{}`, nor bound \
                 outside the recursion",
                excerpt(statement.variables[variable as usize]),
                head()
            );
            if builds_terms[own as usize] {
                return Err(Fault::Recursion.at(line, message));
            }
            warnings.push(Warning::at(line, format!("{message}; it builds no terms, so it ends")));
        }
    }
    vocabulary.warnings.extend(warnings);
    Ok(())
}

/// For each variable, whether a sentence for which `counts` is true binds it.
fn bound(statement: &Statement<'_>, counts: impl Fn(&Sentence) -> bool) -> Vec<bool> {
    let mut is_bound = vec![false; statement.variables.len()];
    let found = statement.clauses.iter().flat_map(|clause| bound_by(clause, &counts));
    found.for_each(|variable| is_bound[variable as usize] = true);
    is_bound
}

fn check_safety(statement: &Statement<'_>) -> Result<(), RulesError> {
    let is_bound = bound(statement, |_| true);
    let tests = statement.literals().filter_map(|literal| match literal {
        Literal::Holds(_) => None,
        Literal::Not(_) => Some(("a `not`", literal.variables())),
        Literal::Compare { .. } => Some(("a `distinct`", literal.variables())),
    });
    for (position, used) in
        [("the head", variables([&statement.head.pattern]))].into_iter().chain(tests)
    {
        if let Some(&variable) = used.iter().find(|&&variable| !is_bound[variable as usize]) {
            let name = excerpt(statement.variables[variable as usize]);
            let message = format!(
                "the rule is unsafe: `{name}` is in {position}, and no positive literal binds it"
            );
            return Err(Fault::Unsafe.at(statement.line, message));
        }
    }
    Ok(())
}

/// A variable that breaks the recursion restriction. That requires each argument of a recursive
/// literal to be an argument of the head, or to have only variables that are bound outside the
/// cycle.
fn unrestricted(statement: &Statement<'_>, in_cycle: impl Fn(&Sentence) -> bool) -> Option<u32> {
    let mut cycle = statement.sentences().filter(|sentence| in_cycle(sentence)).peekable();
    cycle.peek()?;
    let is_bound = bound(statement, |sentence| !in_cycle(sentence));
    let heads = HashSet::<_>::from_iter(statement.head.pattern.open_arguments());
    let arguments = cycle.flat_map(|sentence| sentence.pattern.open_arguments());
    let loose = variables(arguments.filter(|argument| !heads.contains(argument)));
    loose.into_iter().find(|&variable| !is_bound[variable as usize])
}
