//! Gives an `or` of sentences a relation of its own, so that the rest of its rule is joined once.
//!
//! ```text
//! (<= (safe ?a ?x) (rook ?x ?y) (far ?a ?y))       (<= (piece ?x ?y) (rook ?x ?y))
//! (<= (safe ?a ?x) (queen ?x ?y) (far ?a ?y))  →   (<= (piece ?x ?y) (queen ?x ?y))
//!                                                  (<= (safe ?a ?x) (piece ?x ?y) (far ?a ?y))
//! ```

use crate::ground::program::Program;
use crate::ground::store::Store;
use crate::pattern::Pattern;
use crate::rules::{Literal, Rule};

pub(in crate::ground) fn apply(program: &mut Program, store: &mut Store) {
    for relation in program.ids() {
        let rules = program.take_rules(relation);
        let mut rest = &rules[..];
        while let [first, later @ ..] = rest {
            let mut body = first.body.to_vec();
            let position = later.first().and_then(|second| alternative(program, first, second));
            let is_alike = |other: &&Rule| {
                position.is_some() && alternative(program, first, other) == position
            };
            let group = rest.split_off(..=later.iter().take_while(is_alike).count());
            if let (Some(position), Some(group)) = (position, group) {
                let union = program.add_relation(store, true);
                let head = program
                    .sentence(union, body[position].variables().into_iter().map(Pattern::Variable));
                group.iter().for_each(|rule| {
                    program.add_rule(&head, &rule.body[position..=position], rule.line)
                });
                body[position] = Literal::Holds(head);
            }
            program.add_rule(&first.head, &body, first.line);
        }
    }
}

/// The one position at which two rules differ, if both have a wired sentence of the same variables
/// there, and the rest has more variables.
fn alternative(program: &Program, one: &Rule, other: &Rule) -> Option<usize> {
    if one.head != other.head || one.body.len() != other.body.len() {
        return None;
    }
    let position = one.body.iter().zip(&other.body).position(|(own, other)| own != other)?;
    let (own, others) = (&one.body[position], &other.body[position]);
    let is_fit = |literal: &Literal| literal.positive().is_some() && program.has_wire(literal);
    let is_alternative = one.body[position + 1..] == other.body[position + 1..]
        && is_fit(own)
        && is_fit(others)
        && own.variables() == others.variables()
        && (1..one.variables as usize).contains(&own.variables().len());
    is_alternative.then_some(position)
}
