//! Keeps a relation to the values that its callers ask about.
//!
//! These are magic sets (Bancilhon, Maier, Sagiv and Ullman, 1986), but with one set for each argument.
//! Sets of whole tuples would be exact, and are often larger than the relations that they narrow.
//!
//! ```text
//! (<= (go ?x) (true (at ?y)) (near ?y ?x))       (<= (asked ?y) (true (at ?y)))
//! (<= (near ?a ?b) ...)                     →    (<= (near ?a ?b) (asked ?a) ...)
//! ```
//!
//! Values pass from literal to literal in the [order](passing_order) that a prover would best take them.

use crate::ground::program::Program;
use crate::ground::store::Store;
use crate::pattern::Pattern;
use crate::rules::{Literal, RelationId, Rule, variables};
use crate::terms::Terms;
use crate::{Budget, Error};

/// The relations in `roots` keep all their rows.
pub(in crate::ground) fn apply(
    program: &mut Program,
    store: &mut Store,
    roots: &[RelationId],
    budget: &Budget,
) -> Result<(), Error> {
    let given = given_arguments(program, &store.terms, roots, budget)?;
    // For each relation, the position of each given argument, and the relation of its values.
    let asked = Vec::from_iter(given.iter().map(|given| {
        let positions = (0..given.len()).filter(|&position| given[position]);
        Vec::from_iter(positions.map(|position| (position, program.add_relation(store, false))))
    }));
    program.guards.extend(asked.iter().flatten().map(|&(_, values)| values));
    for relation in (0..given.len() as u32).map(RelationId) {
        for rule in program.take_rules(relation) {
            let order = passing_order(&rule, &given[relation.index()]);
            let Rule { head, variables: count, line, .. } = rule;
            let arguments = head.pattern.arguments(&store.terms);
            let guards = asked[relation.index()].iter().map(|&(position, values)| {
                Literal::Holds(program.sentence(values, [arguments[position].clone()]))
            });
            let body = Vec::from_iter(
                guards.chain(order.into_iter().map(|position| rule.body[position].clone())),
            );
            let mut binders: Vec<Option<&Literal>> = vec![None; count as usize];
            for literal in &body {
                if let Some(sentence) = literal.sentence()
                    && let Some(asked) = asked.get(sentence.relation.index())
                {
                    let arguments = sentence.pattern.arguments(&store.terms);
                    for &(position, values) in asked {
                        budget.check(program.bytes)?;
                        let argument = &arguments[position];
                        let binder =
                            variables([argument]).pop().and_then(|one| binders[one as usize]);
                        let head = program.sentence(values, [argument.clone()]);
                        program.add_rule(&head, binder.cloned().as_slice(), line);
                    }
                }
                for variable in literal.positive().map_or(Vec::new(), |_| literal.variables()) {
                    binders[variable as usize].get_or_insert(literal);
                }
            }
            program.add_rule(&head, &body, line);
        }
    }
    Ok(())
}

/// For each relation, whether every call gives each argument as a constant or a bound variable. A
/// function around a variable does not count, so no demand builds ever larger terms.
fn given_arguments(
    program: &Program,
    terms: &Terms,
    roots: &[RelationId],
    budget: &Budget,
) -> Result<Vec<Vec<bool>>, Error> {
    // The initial state and static negations need whole relations before play is followed.
    let negated =
        program.all_rules().flat_map(|rule| &rule.body).filter_map(|literal| match literal {
            Literal::Not(sentence) if !program.has_wire(literal) => Some(sentence.relation),
            _ => None,
        });
    let mut is_whole = program.needed_by(negated.chain([RelationId::INIT]));
    roots.iter().for_each(|root| is_whole[root.index()] = true);
    let mut given = Vec::from_iter(program.ids().map(|id| match program.rules(id).first() {
        Some(rule) if !is_whole[id.index()] && !id.is_reserved() => {
            vec![true; rule.head.pattern.arguments(terms).len()]
        }
        _ => Vec::new(),
    }));
    let mut waiting = Vec::from_iter(program.ids());
    while let Some(relation) = waiting.pop() {
        for rule in program.rules(relation) {
            budget.check(0)?;
            let mut is_bound = bound_by_head(rule, &given[relation.index()]);
            for position in passing_order(rule, &given[relation.index()]) {
                let literal = &rule.body[position];
                let Some(sentence) = literal.sentence() else { continue };
                let (own, mut has_changed) = (&mut given[sentence.relation.index()], false);
                for (argument, is_given) in sentence.pattern.open_arguments().iter().zip(own) {
                    let is_known = match argument {
                        Pattern::Ground(_) => true,
                        Pattern::Variable(variable) => is_bound[*variable as usize],
                        Pattern::Compound(..) => false,
                    };
                    has_changed |= !is_known && std::mem::take(is_given);
                }
                waiting.extend(has_changed.then_some(sentence.relation));
                if literal.positive().is_some() {
                    sentence.pattern.visit(&mut |variable| is_bound[variable as usize] = true);
                }
            }
        }
    }
    Ok(given)
}

/// Whether each variable is in a given argument of the head.
fn bound_by_head(rule: &Rule, given: &[bool]) -> Vec<bool> {
    let mut is_bound = vec![false; rule.variables as usize];
    for (argument, &is_given) in rule.head.pattern.open_arguments().iter().zip(given) {
        argument.visit(&mut |variable| is_bound[variable as usize] |= is_given);
    }
    is_bound
}

/// The positions of a rule's literals: `true` and `does`, then always the positive literal with the
/// smallest share of free variables, and last the tests. Ties keep the author's order.
fn passing_order(rule: &Rule, given: &[bool]) -> Vec<usize> {
    let (mut is_bound, mut order) = (bound_by_head(rule, given), Vec::new());
    let literals = rule.body.iter().zip(0..);
    let mut waiting = Vec::from_iter(literals.clone().filter_map(|(literal, position)| {
        let is_input = matches!(literal.positive()?.relation, RelationId::TRUE | RelationId::DOES);
        Some((position, is_input, literal.variables()))
    }));
    while let Some(next) = (0..waiting.len()).min_by_key(|&index| {
        let (_, is_input, variables) = &waiting[index];
        let free = variables.iter().filter(|&&one| !is_bound[one as usize]).count();
        (!is_input, 1024 * free / variables.len().max(1))
    }) {
        let (position, _, variables) = waiting.remove(next);
        variables.into_iter().for_each(|variable| is_bound[variable as usize] = true);
        order.push(position);
    }
    order.extend(
        literals.filter(|(literal, _)| literal.positive().is_none()).map(|(_, position)| position),
    );
    order
}
