//! The checks that make a sheet a game: where the reserved words may stand.

use std::collections::HashSet;

use super::syntax::{RelationId as Id, Scope, Sentence, Statement};
use super::vocabulary::Vocabulary;
use crate::kif::excerpt;
use crate::pattern::Pattern;
use crate::terms::{Term, Terms};
use crate::{Fault, RulesError, Warning};

/// Returns the roles, in order.
pub(super) fn check(
    vocabulary: &mut Vocabulary<'_>,
    statements: &[Statement<'_>],
) -> Result<Vec<Term>, RulesError> {
    refuse_gdl_ii(vocabulary, statements)?;
    let mut is_defined = vec![false; vocabulary.relations.len()];
    let (mut roles, mut declared) = (Vec::new(), HashSet::new());
    for statement in statements {
        check_places(vocabulary, statement)
            .map_err(|why| Fault::Reserved.at(statement.line, why))?;
        is_defined[statement.head.relation.index()] = true;
        if let (Id::ROLE, &Pattern::Ground(fact)) =
            (statement.head.relation, &statement.head.pattern)
        {
            let role = vocabulary.terms.arguments(fact)[0];
            if !declared.insert(role) {
                let role = excerpt(&vocabulary.terms.spell(role));
                let message = format!("the role `{role}` is declared twice");
                return Err(Fault::Reserved.at(statement.line, message));
            }
            if vocabulary.terms.spell(role).eq_ignore_ascii_case("random") {
                let message = "`random` is a role like any other here, and not GDL-II's chance";
                vocabulary.warnings.push(Warning::at(statement.line, message));
            }
            roles.push(role);
        }
    }
    let missing = |relation| format!("the rules never define `{}`", vocabulary.name(relation));
    for relation in [Id::ROLE, Id::LEGAL, Id::TERMINAL] {
        if !is_defined[relation.index()] {
            return Err(Fault::Reserved.anywhere(missing(relation)));
        }
    }
    if !is_defined[Id::GOAL.index()] {
        let message = format!("{}, so every role gets 0", missing(Id::GOAL));
        vocabulary.warnings.push(Warning { line: None, message });
    }
    [Id::TRUE, Id::DOES].into_iter().for_each(|given| is_defined[given.index()] = true);
    for statement in statements {
        for sentence in statement.sentences() {
            let message = match sentence.relation {
                Id::INIT => "`init` in a rule's body is not standard".to_owned(),
                used if !std::mem::replace(&mut is_defined[used.index()], true) => {
                    format!("`{}` is never defined, so it never holds", vocabulary.name(used))
                }
                _ => continue,
            };
            vocabulary.warnings.push(Warning::at(statement.line, message));
        }
    }
    Ok(roles)
}

/// In GDL-II, `sees` has two arguments and stands only in heads. A sheet that reads it in a body
/// has a relation of its own by that name.
fn refuse_gdl_ii(
    vocabulary: &Vocabulary<'_>,
    statements: &[Statement<'_>],
) -> Result<(), RulesError> {
    let is_sees = |sentence: &Sentence| {
        let Vocabulary { terms, relations, .. } = vocabulary;
        terms
            .spelling(relations[sentence.relation.index()].symbol)
            .name
            .eq_ignore_ascii_case("sees")
            && sentence.pattern.arguments(terms).len() == 2
    };
    match statements.iter().find(|statement| is_sees(&statement.head)) {
        Some(first) if !statements.iter().flat_map(Statement::sentences).any(is_sees) => {
            let message =
                "`sees` makes this GDL-II, and games with hidden information are not supported";
            Err(Fault::GdlII.at(first.line, message))
        }
        _ => Ok(()),
    }
}

fn check_places(vocabulary: &Vocabulary<'_>, statement: &Statement<'_>) -> Result<(), String> {
    let (head, name) = (&statement.head, || vocabulary.name(statement.head.relation));
    let widest = match head.relation {
        Id::TRUE | Id::DOES => return Err(format!("`{}` may stand only in a rule's body", name())),
        Id::ROLE if !statement.clauses.is_empty() => {
            return Err("`role` must be a fact, and not the head of a rule".into());
        }
        Id::INIT | Id::BASE | Id::INPUT => Scope::Game,
        Id::LEGAL | Id::GOAL | Id::TERMINAL => Scope::State,
        _ => Scope::Move,
    };
    for used in statement.sentences().map(|sentence| sentence.relation) {
        let scope = vocabulary.relations[used.index()].scope;
        if used == Id::NEXT {
            return Err("`next` may stand only in a rule's head".into());
        }
        if scope > widest {
            let (given, word) =
                if scope == Scope::Move { (Id::DOES, "does") } else { (Id::TRUE, "true") };
            let route = (used != given).then(|| format!(", through `{}`", vocabulary.name(used)));
            return Err(format!(
                "`{}` must not depend on `{word}`{}",
                name(),
                route.unwrap_or_default()
            ));
        }
    }
    if head.relation == Id::GOAL && !may_be_goal(&vocabulary.terms, &head.pattern) {
        return Err("a goal's value must be a whole number from 0 to 100".into());
    }
    Ok(())
}

fn may_be_goal(terms: &Terms, sentence: &Pattern) -> bool {
    match (sentence, sentence.open_arguments()) {
        (&Pattern::Ground(fact), _) => terms.goal_value(terms.arguments(fact)[1]).is_some(),
        (_, &[_, Pattern::Ground(value)]) => terms.goal_value(value).is_some(),
        (_, arguments) => matches!(arguments, [_, Pattern::Variable(_)]),
    }
}
