//! Cuts a long rule into a chain of short ones. Semi-naive evaluation plans a join for each positive
//! literal, which for a rule of N literals would take memory in N².

use std::collections::BTreeSet;

use crate::ground::program::Program;
use crate::ground::store::Store;
use crate::rules::{Literal, Rule};
use crate::{Budget, Error};

/// The literals in a link, beside the one that stands for the links before it.
const LINK_LITERALS: usize = 32;

pub(in crate::ground) fn apply(
    program: &mut Program,
    store: &mut Store,
    budget: &Budget,
) -> Result<(), Error> {
    for relation in program.ids() {
        for rule in program.take_rules(relation) {
            if rule.body.iter().filter_map(Literal::positive).count() <= LINK_LITERALS {
                program.relations[relation.index()].rules.push(rule);
                continue;
            }
            let Rule { head, body, variables, line } = rule;
            let links = Vec::from_iter(body.chunks(LINK_LITERALS));
            let mut last_link = vec![0; variables as usize];
            for (number, link) in links.iter().enumerate() {
                let used = link.iter().flat_map(Literal::variables);
                used.for_each(|variable| last_link[variable as usize] = number);
            }
            head.pattern.visit(&mut |variable| last_link[variable as usize] = links.len());

            // Each test comes after the literals that bind it, so every link is safe.
            let (mut live, mut body) = (BTreeSet::new(), Vec::new());
            for (number, link) in links.iter().enumerate() {
                body.extend_from_slice(link);
                if number + 1 < links.len() {
                    live.extend(link.iter().flat_map(Literal::variables));
                    live.retain(|&variable| last_link[variable as usize] > number);
                    budget.check(program.bytes)?;
                    let is_wired = body.iter().any(|literal| program.has_wire(literal));
                    body = vec![program.define(store, live.iter().copied(), &body, is_wired, line)];
                }
            }
            program.add_rule(&head, &body, line);
        }
    }
    Ok(())
}
