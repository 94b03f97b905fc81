//! Turns tail recursion into a walk forwards: the factoring of right-linear rules (Naughton,
//! Ramakrishnan, Sagiv and Ullman, 1989).
//!
//! Sheets count pieces with an accumulator. Ground as it stands, such a relation pairs every step of
//! the loop with every result. A walk from the one call lists the steps and the results apart.
//!
//! ```text
//! (<= (count ?n) (loop first 0 ?n))                  (reached first 0)
//! (<= (loop ?at ?sum ?n) ... (loop ?to ?more ?n))  →  (<= (reached ?to ?more) (reached ?at ?sum) ...)
//! (<= (loop last ?sum ?sum) ...)                     (<= (result ?sum) (reached last ?sum) ...)
//! ```

use crate::graph::AdjacencyLists;
use crate::ground::program::Program;
use crate::ground::store::Store;
use crate::pattern::Pattern;
use crate::rules::{Literal, RelationId, Rule, Sentence, Sheet, assign_by_rules, variables};
use crate::terms::Terms;

/// Each call gets its own copy of the rules, so a relation with more calls is left alone.
const MAX_CALLS: usize = 4;

pub(in crate::ground) fn apply(program: &mut Program, store: &mut Store, sheet: &Sheet) {
    let strata = assign_by_rules(&mut program.relations);
    // Each literal that calls another relation: its rule's relation and number, and its position.
    let mut calls = Vec::new();
    for caller in program.ids() {
        for (number, rule) in program.rules(caller).iter().enumerate() {
            for (position, literal) in rule.body.iter().enumerate() {
                let called = literal.sentence().filter(|one| one.relation != caller);
                calls.extend(called.map(|one| (one.relation.0, (caller, number, position))));
            }
        }
    }
    let callers =
        AdjacencyLists::new(program.relations.len(), calls.iter().map(|call| call.0).zip(0..));
    for members in strata.iter() {
        let &[member] = members else { continue };
        let (relation, own_calls) = (RelationId(member), callers.get(member));
        let has_facts = !sheet.facts(relation).is_empty();
        if relation.is_reserved() || has_facts || own_calls.len() > MAX_CALLS {
            continue;
        }
        let Some(is_result) = results(program.rules(relation), &store.terms) else { continue };
        for &call in own_calls {
            let (_, (caller, number, position)) = calls[call as usize];
            let &Rule { ref body, line, .. } = &program.rules(caller)[number];
            let Some(called) = body[position].sentence() else { continue };
            let (start, wanted) = divide(called, &is_result, &store.terms);
            if variables(&start).is_empty() {
                let result = walk(program, store, relation, &is_result, start, line);
                let result = program.sentence(result, wanted);
                let literal = &mut program.relations[caller.index()].rules[number].body[position];
                if let Literal::Holds(called) | Literal::Not(called) = literal {
                    *called = result;
                }
            }
        }
    }
}

/// A sentence's inputs and its results.
fn divide(sentence: &Sentence, is_result: &[bool], terms: &Terms) -> (Vec<Pattern>, Vec<Pattern>) {
    let mut is_result = is_result.iter();
    sentence.pattern.arguments(terms).into_iter().partition(|_| is_result.next() == Some(&false))
}

/// A rule's calls of its own relation, and its other literals.
fn recursion(rule: &Rule) -> (Vec<&Literal>, Vec<&Literal>) {
    let is_own = |sentence: &Sentence| sentence.relation == rule.head.relation;
    rule.body.iter().partition(|literal| literal.sentence().is_some_and(is_own))
}

/// If the relation is tail recursive, whether each argument is a result: a variable that every
/// recursive rule takes from its call, and does not otherwise use.
fn results(rules: &[Rule], terms: &Terms) -> Option<Vec<bool>> {
    let (mut is_result, mut loops) =
        (vec![true; rules.first()?.head.pattern.arguments(terms).len()], Vec::new());
    for rule in rules {
        let (call, rest) = match recursion(rule) {
            (calls, _) if calls.is_empty() => continue,
            (calls, rest) if calls.len() == 1 => (calls[0].positive()?, rest),
            _ => return None,
        };
        let mut uses = vec![0; rule.variables as usize];
        let patterns = rule.body.iter().flat_map(Literal::patterns).chain([&rule.head.pattern]);
        patterns.for_each(|pattern| pattern.visit(&mut |variable| uses[variable as usize] += 1));
        let pairs =
            rule.head.pattern.arguments(terms).into_iter().zip(call.pattern.arguments(terms));
        for (is_result, (own, passed)) in is_result.iter_mut().zip(pairs) {
            *is_result &=
                own == passed && matches!(own, Pattern::Variable(one) if uses[one as usize] == 2);
        }
        loops.push((rule, call, rest));
    }
    // Each step must follow from the one before, without the call, and build no terms.
    let is_safe = |(rule, call, rest): &(&Rule, &Sentence, Vec<&Literal>)| {
        let (from, to) =
            (divide(&rule.head, &is_result, terms).0, divide(call, &is_result, terms).0);
        let positive = rest.iter().filter_map(|literal| literal.positive());
        let bound = variables(positive.map(|sentence| &sentence.pattern).chain(&from));
        let used = variables(rest.iter().flat_map(|literal| literal.patterns()).chain(&to));
        !call.pattern.has_open_function() && used.iter().all(|one| bound.binary_search(one).is_ok())
    };
    (!loops.is_empty() && is_result.contains(&true) && loops.iter().all(is_safe))
        .then_some(is_result)
}

/// Adds the rules of a walk from `start`, and returns the relation of its results.
fn walk(
    program: &mut Program,
    store: &mut Store,
    relation: RelationId,
    is_result: &[bool],
    start: Vec<Pattern>,
    line: u32,
) -> RelationId {
    let is_wired = program.is_wired[relation.index()];
    let [reached, result] = [(); 2].map(|()| program.add_relation(store, is_wired));
    program.add_rule(&program.sentence(reached, start), &[], line);
    for rule in program.rules(relation).to_owned() {
        let ((from, results), (calls, rest)) =
            (divide(&rule.head, is_result, &store.terms), recursion(&rule));
        let head = match calls.first().and_then(|call| call.positive()) {
            Some(call) => program.sentence(reached, divide(call, is_result, &store.terms).0),
            None => program.sentence(result, results),
        };
        let from = Literal::Holds(program.sentence(reached, from));
        let body = Vec::from_iter([from].into_iter().chain(rest.into_iter().cloned()));
        program.add_rule(&head, &body, rule.line);
    }
    result
}
