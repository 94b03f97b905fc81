//! Replaces the variables of the rules with every value that they could have in play.
//!
//! Static relations are computed exactly, a stratum at a time. The rest are over-approximated by a
//! fixed point from the initial state: whatever could be `next` could be `true`, whatever could be
//! `legal` could be done, and any negation could hold unless it denies an invariant. So `base` and
//! `input`, which may be absent or wrong, are never read.

mod join;
mod plan;
mod store;

use rustc_hash::FxHashMap;

use crate::pattern::Pattern;
use crate::rules::{Literal, RelationId, Rule, Scope, Sentence, Sheet};
use crate::terms::{Term, Terms};
use crate::{Budget, Error};
pub(crate) use join::Instances;
use join::{Joiner, Trigger};
use plan::{JoinStep, plan};

pub(crate) struct Grounding {
    pub(crate) terms: Terms,
    /// For each relation, the sentences that could hold. For a static relation they all do.
    pub(crate) rows: Vec<Vec<Term>>,
    /// The ground rules of the relations that are not static.
    pub(crate) instances: Instances,
}

/// A positive literal of a relation that is growing, and the plan for the rest of its rule.
struct Watch<'a> {
    rule: &'a Rule,
    literal: usize,
    steps: Option<Vec<JoinStep>>,
}

pub(crate) fn ground(sheet: &Sheet, budget: &Budget) -> Result<Grounding, Error> {
    let (mut joiner, is_needed) = (Joiner::new(sheet, budget), needed(sheet));
    let mut varying = Vec::new();
    for members in sheet.strata.iter().filter(|members| is_needed[members[0] as usize]) {
        let members = Vec::from_iter(members.iter().copied().map(RelationId));
        let first = sheet.relation(members[0]);
        match first.scope {
            Scope::Game => saturate(&mut joiner, &members, &[], |one| {
                sheet.relation(one).stratum == first.stratum
            })?,
            _ => varying.extend(members),
        }
    }
    find_invariants(&mut joiner)?;
    saturate(&mut joiner, &varying, &turns(sheet), |one| sheet.relation(one).scope > Scope::Game)?;
    Ok(Grounding {
        terms: joiner.store.terms,
        rows: joiner.store.rows,
        instances: joiner.instances,
    })
}

/// Whether play depends on each relation.
fn needed(sheet: &Sheet) -> Vec<bool> {
    let mut is_needed = vec![false; sheet.relations.len()];
    let mut waiting = Vec::from_iter((0..=RelationId::TERMINAL.0).map(RelationId));
    while let Some(relation) = waiting.pop() {
        if !std::mem::replace(&mut is_needed[relation.index()], true) {
            let literals = sheet.relation(relation).rules.iter().flat_map(|rule| &rule.body);
            waiting.extend(literals.filter_map(Literal::sentence).map(|one| one.relation));
        }
    }
    is_needed
}

/// Finds the invariants: initial facts that a rule `(<= (next X) (true X))` keeps for ever. They
/// are often walls, without which a piece would seem able to go anywhere.
fn find_invariants(joiner: &mut Joiner<'_>) -> Result<(), Error> {
    let (sheet, initial) = (joiner.sheet, joiner.store.rows[RelationId::INIT.index()].clone());
    for rule in &sheet.relation(RelationId::NEXT).rules {
        let [Literal::Holds(Sentence { relation: RelationId::TRUE, pattern })] = &rule.body[..]
        else {
            continue;
        };
        for &init in &initial {
            joiner.spend(1)?;
            let (terms, bindings) = (&mut joiner.store.terms, &mut joiner.bindings);
            let fact = [terms.arguments(init)[0]];
            let now = terms.add(sheet.relation(RelationId::TRUE).symbol, &fact)?;
            let next = terms.add(sheet.relation(RelationId::NEXT).symbol, &fact)?;
            bindings.clear(rule.variables);
            if bindings.matches_term(terms, pattern, now)
                && bindings.matches_term(terms, &rule.head.pattern, next)
            {
                joiner.invariants.insert(now);
            }
        }
    }
    Ok(())
}

/// The rules that lead from one turn to the next.
fn turns(sheet: &Sheet) -> [Rule; 3] {
    let sentence = |relation, arity| {
        let arguments = (0..arity).map(Pattern::Variable).collect();
        Sentence {
            relation,
            pattern: Pattern::Compound(sheet.relation(relation).symbol, arguments),
        }
    };
    let rule = |head, arity, body: &[(RelationId, u32)]| Rule {
        head: sentence(head, arity),
        body: body.iter().map(|&(used, arity)| Literal::Holds(sentence(used, arity))).collect(),
        variables: arity,
    };
    [
        rule(RelationId::TRUE, 1, &[(RelationId::INIT, 1)]),
        rule(RelationId::TRUE, 1, &[(RelationId::NEXT, 1)]),
        rule(RelationId::DOES, 2, &[(RelationId::LEGAL, 2), (RelationId::ROLE, 1)]),
    ]
}

/// Applies the rules of some relations up to a fixed point. It is semi-naive: each new sentence is
/// joined once with those found before it.
fn saturate(
    joiner: &mut Joiner<'_>,
    relations: &[RelationId],
    more_rules: &[Rule],
    is_growing: impl Fn(RelationId) -> bool,
) -> Result<(), Error> {
    let (sheet, budget, mut age) = (joiner.sheet, joiner.budget, joiner.store.found.len());
    for &id in relations {
        for &fact in &sheet.relation(id).facts {
            joiner.store.add(id, fact);
            if sheet.relation(id).scope > Scope::Game {
                joiner.instances.close(fact);
            }
        }
    }
    // A ground literal is watched under its sentence, and any other under `Term::ANY`.
    let mut watches = FxHashMap::<_, Vec<_>>::default();
    for rule in relations.iter().flat_map(|&id| &sheet.relation(id).rules).chain(more_rules) {
        let mut is_watched = false;
        for (literal, sentence) in rule.body.iter().map(Literal::positive).enumerate() {
            let Some(sentence) = sentence.filter(|one| is_growing(one.relation)) else { continue };
            let term = if let Pattern::Ground(term) = sentence.pattern { term } else { Term::ANY };
            watches.entry((sentence.relation, term)).or_default().push(Watch {
                rule,
                literal,
                steps: None,
            });
            is_watched = true;
        }
        if !is_watched {
            let steps = plan(sheet, &mut joiner.store, rule, None, budget)?;
            joiner.bindings.clear(rule.variables);
            joiner.join(rule, &steps, None)?;
        }
    }
    while let Some(&(relation, sentence)) = joiner.store.found.get(age) {
        for term in [sentence, Term::ANY] {
            for Watch { rule, literal, steps } in
                watches.get_mut(&(relation, term)).into_iter().flatten()
            {
                joiner.spend(1)?;
                joiner.bindings.clear(rule.variables);
                if !joiner.bindings.matches_term(
                    &joiner.store.terms,
                    &rule.body[*literal].patterns()[0],
                    sentence,
                ) {
                    continue;
                }
                let steps = match steps {
                    Some(steps) => steps,
                    None => {
                        joiner.other_bytes += 2 * rule.body.len() * size_of::<JoinStep>();
                        steps.insert(plan(sheet, &mut joiner.store, rule, Some(*literal), budget)?)
                    }
                };
                joiner.join(rule, steps, Some(Trigger { literal: *literal, age: age as u32 }))?;
            }
        }
        age += 1;
    }
    Ok(())
}
