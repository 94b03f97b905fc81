//! Grounds, wires and compiles a sheet, in whichever form gives the fewest gates.

use rustc_hash::FxHashMap;

use super::circuit::{Circuit, Wire};
use super::compile::Compiler;
use super::{Gates, Role, wiring};
use crate::ground::{Form, Grounding};
use crate::lanes::Word;
use crate::rules::{RelationId, Sheet};
use crate::terms::Term;
use crate::{Budget, Error, Rules};

/// The bytes that a node takes, during compilation and as a gate.
const NODE_BYTES: usize = 96;

/// The steps and the memory that the plain rules may take once there is a network. That is up to about
/// three seconds.
const MAX_PLAIN_WORK: usize = 40_000_000;
const MAX_PLAIN_BYTES: usize = 32 << 20;

/// A game that needs more gates when it is rewritten is not tried plain.
const MAX_PLAIN_GATES: usize = 100_000;

/// Rewritten rules are far quicker to ground. But plain ones keep whole moves in their frame rules,
/// which the circuit simplifies better. Steps and not seconds decide, so a sheet always gets the
/// same network if the budget allows.
pub(super) fn smallest(rules: &Rules, budget: &Budget) -> Result<Gates, Error> {
    match gates(rules, Form::Rewritten, budget, usize::MAX) {
        Ok(rewritten) if rewritten.count() > MAX_PLAIN_GATES => Ok(rewritten),
        Ok(rewritten) => {
            let budget = budget.clone().with_memory(budget.memory().min(MAX_PLAIN_BYTES));
            let plain = gates(rules, Form::Plain, &budget, MAX_PLAIN_WORK).ok();
            Ok(plain.filter(|plain| plain.count() <= rewritten.count()).unwrap_or(rewritten))
        }
        Err(error) => gates(rules, Form::Plain, budget, usize::MAX).or(Err(error)),
    }
}

pub(super) fn gates(
    rules: &Rules,
    form: Form,
    budget: &Budget,
    max_work: usize,
) -> Result<Gates, Error> {
    let sheet = &*rules.0;
    let mut grounding = Grounding::new(sheet, form, budget, max_work)?;
    let [made, goals] =
        [RelationId::DOES, RelationId::GOAL].map(|one| by_role(sheet, &grounding, one));
    let mut circuit =
        Circuit::new(grounding.rows(RelationId::TRUE).len(), made.iter().map(Vec::len));
    let inputs = [grounding.rows(RelationId::TRUE), &made.concat()].concat();
    let wires = wiring::wires(&mut circuit, sheet, &mut grounding, &inputs, budget)?;

    let (terms, row) = (grounding.terms(), |relation| grounding.rows(relation).iter().copied());
    let last = |sentence| terms.arguments(sentence).last().copied().unwrap_or(sentence);
    let mut facts = Vec::from_iter(row(RelationId::TRUE).map(last));
    let wire = |relation, arguments: &[Term]| {
        let sentence = terms.find(sheet.relation(relation).symbol, arguments);
        sentence.map_or(Wire::FALSE, |sentence| wires[sentence.index()])
    };

    let mut roles = Vec::new();
    for (number, (made, goals)) in made.iter().zip(goals).enumerate() {
        let moves =
            made.iter().map(|&one| (last(one), wire(RelationId::LEGAL, terms.arguments(one))));
        let values = goals
            .iter()
            .filter_map(|&one| Some((terms.goal_value(last(one))?, wires[one.index()])));
        let first_move = circuit.moves[number].start;
        roles.push(Role::new(&mut circuit, first_move, moves.collect(), values.collect()));
    }
    let mut terminal = wire(RelationId::TERMINAL, &[]);
    let mut next = Vec::from_iter(facts.iter().zip(1..).map(|(&fact, slot)| {
        let next = wire(RelationId::NEXT, &[fact]);
        let is_other_fact = (1..=facts.len()).contains(&next.node()) && next.node() != slot;
        if is_other_fact { circuit.copy(next) } else { next }
    }));
    let numbers = FxHashMap::from_iter(facts.iter().copied().zip(0..));
    let initial = row(RelationId::INIT).map(|sentence| numbers[&last(sentence)]).collect();

    // Only the facts and the moves are spelt from now on.
    let mut kept =
        Vec::from_iter(facts.iter().chain(roles.iter().flat_map(|role| &role.moves)).copied());
    let terms = terms.shrunk_to(&sheet.terms, &mut kept)?;
    let old = facts.iter_mut().chain(roles.iter_mut().flat_map(|role| &mut role.moves));
    old.zip(kept).for_each(|(old, new)| *old = new);
    let fact_numbers = FxHashMap::from_iter(facts.iter().copied().zip(0..));
    drop((grounding, wires));
    let bytes_held = terms.bytes() + NODE_BYTES * circuit.nodes.len();
    budget.check(bytes_held)?;
    let (mut legal_outputs, mut goal_outputs) = (vec![&mut terminal], Vec::new());
    for Role { legal, goals, goal_index, has_bad_goal, .. } in &mut roles {
        legal_outputs.extend(legal);
        goal_outputs
            .extend(goals.iter_mut().map(|(_, wire)| wire).chain(goal_index).chain([has_bad_goal]));
    }
    let mut compiler = Compiler::new(&circuit);
    let [legal_program, goal_program, next_program] =
        compiler.programs(&mut legal_outputs, [&mut goal_outputs, &mut Vec::from_iter(&mut next)]);
    let (rules, slots) = (rules.clone(), compiler.slot_count);
    budget.check(bytes_held.max(slots * size_of::<Word>()))?;
    Ok(Gates {
        rules,
        terms,
        facts,
        fact_numbers,
        initial,
        roles,
        terminal,
        next,
        legal_program,
        goal_program,
        next_program,
        slots,
    })
}

/// The rows of a relation whose first argument is a role, for each role.
fn by_role(sheet: &Sheet, grounding: &Grounding<'_>, relation: RelationId) -> Vec<Vec<Term>> {
    let numbers = FxHashMap::from_iter(sheet.roles.iter().copied().zip(0_usize..));
    let mut lists = vec![Vec::new(); sheet.roles.len()];
    for &sentence in grounding.rows(relation) {
        let role = numbers.get(&grounding.terms().arguments(sentence)[0]);
        role.inspect(|&&role| lists[role].push(sentence));
    }
    lists
}
