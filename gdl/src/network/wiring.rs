//! Gives every ground sentence that play depends on a wire of the circuit.

use rustc_hash::{FxHashMap, FxHashSet};

use super::circuit::{Circuit, Node, Wire, product};
use super::factor;
use crate::budget::bytes_of;
use crate::graph::{Graph, find_components};
use crate::ground::{Bodies, Grounding};
use crate::rules::{RelationId, Scope, Sheet};
use crate::terms::Term;
use crate::{Budget, Error};

/// The bytes that a ground rule takes while its sentence is factored.
const PRODUCT_BYTES: usize = 128;

/// The bytes that an open sentence takes beside its bodies, here and on the search's stack.
const OPEN_BYTES: usize = 160;

/// The wire of each sentence, by its number. `inputs` are the `true` and `does` sentences, in the
/// circuit's order.
pub(super) fn wires(
    circuit: &mut Circuit,
    sheet: &Sheet,
    grounding: &mut Grounding<'_>,
    inputs: &[Term],
    budget: &Budget,
) -> Result<Vec<Wire>, Error> {
    let mut wires = vec![Wire::FALSE; grounding.terms().len()];
    inputs.iter().zip(1..).for_each(|(sentence, node)| wires[sentence.index()] = Wire::from(node));
    let mut roots = Vec::new();
    for output in [RelationId::TERMINAL, RelationId::LEGAL, RelationId::GOAL, RelationId::NEXT] {
        let rows = grounding.rows(output).iter();
        match sheet.relation(output).scope {
            Scope::Game => rows.for_each(|sentence| wires[sentence.index()] = Wire::TRUE),
            _ => roots.extend(rows.map(|sentence| sentence.0)),
        }
    }
    let mut wiring =
        Wiring { circuit, grounding, budget, wires, open: FxHashMap::default(), open_bytes: 0 };
    find_components(&mut wiring, roots)?;
    Ok(wiring.wires)
}

/// The graph of which sentence needs which. A component is wired as it is closed.
struct Wiring<'a, 'b> {
    circuit: &'a mut Circuit,
    grounding: &'a mut Grounding<'b>,
    budget: &'a Budget,
    wires: Vec<Wire>,
    /// The bodies of the sentences that have rules, and no wire yet.
    open: FxHashMap<Term, Bodies>,
    open_bytes: usize,
}

impl Wiring<'_, '_> {
    fn check(&self, more_bytes: usize) -> Result<(), Error> {
        // The search keeps a number for each sentence, and a copy of the open bodies.
        let own = 2 * (bytes_of(&self.wires) + self.open_bytes) + OPEN_BYTES * self.open.len();
        self.budget.check(self.grounding.bytes() + self.circuit.bytes() + own + more_bytes)
    }
}

impl Graph for Wiring<'_, '_> {
    type Error = Error;

    fn open(&mut self, sentence: u32, targets: &mut Vec<u32>) -> Result<(), Error> {
        let bodies = self.grounding.bodies(Term(sentence), |_, _| {})?;
        if bodies.is_empty() {
            return Ok(());
        }
        self.wires.resize(self.grounding.terms().len(), Wire::FALSE);
        self.open_bytes += bodies.bytes();
        self.check(PRODUCT_BYTES * bodies.iter().count())?;
        targets.extend(bodies.iter().flatten().map(|(used, _)| used.0));
        self.open.insert(Term(sentence), bodies);
        Ok(())
    }

    fn close(&mut self, members: &[u32]) -> Result<(), Error> {
        let (first, mut feedbacks) = (self.circuit.nodes.len(), Vec::new());
        let mut waiting = FxHashSet::from_iter(members.iter().copied().map(Term));
        for member in members.iter().copied().map(Term) {
            let Some(bodies) = self.open.remove(&member) else { continue };
            self.open_bytes -= bodies.bytes();
            self.check(0)?;
            // A sentence of the same cycle that has no wire yet is read from the pass before.
            for (used, _) in bodies.iter().flatten() {
                if waiting.remove(&used) {
                    self.wires[used.index()] = self.circuit.push(Node::Feedback(Wire::FALSE));
                    feedbacks.push((used, self.wires[used.index()]));
                }
            }
            let wire =
                |(used, is_negated): (Term, bool)| self.wires[used.index()].negated_if(is_negated);
            // Most rules of a large game have one literal left, and nothing to factor.
            self.wires[member.index()] = if bodies.iter().all(|body| body.len() == 1) {
                self.circuit.or(bodies.iter().flatten().map(wire))
            } else {
                let products = bodies.iter().filter_map(|body| product(body.map(wire))).collect();
                factor::sum(self.circuit, products, self.budget)?
            };
            waiting.remove(&member);
        }
        for &(sentence, feedback) in &feedbacks {
            self.circuit.nodes[feedback.node()] = Node::Feedback(self.wires[sentence.index()]);
        }
        self.circuit
            .loops
            .extend((!feedbacks.is_empty()).then_some(first..self.circuit.nodes.len()));
        Ok(())
    }
}
