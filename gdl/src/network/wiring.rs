//! Gives every ground sentence that play depends on a wire of the circuit.

use super::circuit::{Circuit, Node, Wire, product};
use super::factor;
use crate::budget::bytes_of;
use crate::graph::AdjacencyLists;
use crate::ground::Grounding;
use crate::rules::{RelationId, Scope, Sheet};
use crate::terms::Term;
use crate::{Budget, Error};

/// The bytes that a ground rule takes while its sentence is factored.
const PRODUCT_BYTES: usize = 128;

/// The wire of each sentence, by its number. `inputs` are the `true` and `does` sentences, in the
/// circuit's order.
pub(super) fn wires(
    circuit: &mut Circuit,
    sheet: &Sheet,
    Grounding { terms, rows, instances }: &Grounding,
    inputs: impl Iterator<Item = Term>,
    budget: &Budget,
) -> Result<Vec<Wire>, Error> {
    let bytes_held = terms.bytes() + instances.bytes();
    // The two lists below are no larger than the instances, and finding components takes 40 bytes a
    // sentence.
    let bytes_held = bytes_held + instances.bytes() + 40 * terms.len();
    budget.check(bytes_held)?;

    let mut wires = vec![Wire::FALSE; terms.len()];
    inputs.zip(1..).for_each(|(sentence, node)| wires[sentence.index()] = Wire::from(node));
    let outputs = [RelationId::TERMINAL, RelationId::LEGAL, RelationId::GOAL, RelationId::NEXT];
    for relation in outputs.into_iter().filter(|&one| sheet.relation(one).scope == Scope::Game) {
        rows[relation.index()].iter().for_each(|sentence| wires[sentence.index()] = Wire::TRUE);
    }
    let heads = instances.heads.iter().map(|&(head, _)| head.0).zip(0..);
    let rules = AdjacencyLists::new(terms.len(), heads.clone());
    let uses =
        heads.flat_map(|(head, rule)| instances.body(rule).map(move |(used, _)| (head, used.0)));
    let uses = AdjacencyLists::new(terms.len(), uses);
    budget.check(bytes_held)?;
    let roots = outputs.iter().flat_map(|relation| &rows[relation.index()]);
    let components = uses.components(roots.map(|sentence| sentence.0));

    let mut is_waiting = vec![false; terms.len()];
    let bytes_held =
        bytes_held.max(rules.bytes() + uses.bytes() + components.bytes() + bytes_of(&wires));
    for members in components.iter().filter(|members| !rules.get(members[0]).is_empty()) {
        let (first, mut feedbacks) = (circuit.nodes.len(), Vec::new());
        members.iter().for_each(|&member| is_waiting[member as usize] = true);
        for &member in members {
            budget.check(bytes_held + circuit.bytes() + PRODUCT_BYTES * rules.get(member).len())?;
            // A sentence of the same cycle that has no wire yet is read from the pass before.
            for &used in uses.get(member) {
                if std::mem::take(&mut is_waiting[used as usize]) {
                    wires[used as usize] = circuit.push(Node::Feedback(Wire::FALSE));
                    feedbacks.push((used as usize, wires[used as usize]));
                }
            }
            let products = rules.get(member).iter().filter_map(|&rule| {
                let body = instances.body(rule);
                product(body.map(|(used, is_negated)| wires[used.index()].negated_if(is_negated)))
            });
            wires[member as usize] = factor::sum(circuit, products.collect(), budget)?;
            is_waiting[member as usize] = false;
        }
        for &(sentence, feedback) in &feedbacks {
            circuit.nodes[feedback.node()] = Node::Feedback(wires[sentence]);
        }
        circuit.loops.extend((!feedbacks.is_empty()).then_some(first..circuit.nodes.len()));
    }
    Ok(wires)
}
