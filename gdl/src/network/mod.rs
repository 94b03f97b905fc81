//! The propositional network: the ground rules as three programs of gates.

mod circuit;
mod compile;
mod factor;
mod machine;
mod program;
mod role;
mod wiring;

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use circuit::Wire;
pub use machine::NetworkMachine;
pub(crate) use machine::true_facts;
pub(crate) use program::Bits;
pub(crate) use role::Role;

use crate::ground::{Grounding, ground};
use crate::lanes::Word;
use crate::rules::RelationId;
use crate::terms::{Term, Terms};
use crate::{Budget, Error, Isa, Numbering, Rules};
use circuit::Circuit;
use compile::Compiler;
use program::Program;

/// The bytes that a node takes, during compilation and as a gate.
const NODE_BYTES: usize = 96;

/// A game as gates. Clones share their memory, and each thread plays on a machine of its own.
#[derive(Clone)]
pub struct Network(pub(crate) Arc<Gates>);

/// Slot 0 is always true. The facts come next, and then each role's moves.
pub(crate) struct Gates {
    pub(crate) rules: Rules,
    pub(crate) terms: Terms,
    /// Every fact that could be true.
    pub(crate) facts: Vec<Term>,
    pub(crate) fact_numbers: FxHashMap<Term, usize>,
    pub(crate) initial: Vec<usize>,
    pub(crate) roles: Vec<Role>,
    pub(crate) terminal: Wire,
    /// Each fact's next value. None of these wires is another fact's slot, so they can be copied in
    /// place.
    pub(crate) next: Vec<Wire>,
    /// Computes `terminal` and the legal moves from the facts. The other two programs run after it.
    pub(crate) legal_program: Program,
    /// Computes the goals.
    pub(crate) goal_program: Program,
    /// Computes `next` from the facts and the moves.
    pub(crate) next_program: Program,
    pub(crate) slots: usize,
}

impl Network {
    /// Grounds and compiles the rules. It fails if that exceeds the budget, or if the game can
    /// build terms without bound.
    pub fn ground(rules: &Rules, budget: &Budget) -> Result<Self, Error> {
        let sheet = &*rules.0;
        let grounding = ground(sheet, budget)?;
        let Grounding { terms, rows, .. } = &grounding;
        let row = |relation: RelationId| rows[relation.index()].iter().copied();
        let last = |sentence| terms.arguments(sentence).last().copied().unwrap_or(sentence);
        let numbers = FxHashMap::from_iter(sheet.roles.iter().copied().zip(0_usize..));
        let by_role = |relation| {
            let mut lists = vec![Vec::new(); sheet.roles.len()];
            for sentence in row(relation) {
                let role = numbers.get(&terms.arguments(sentence)[0]);
                role.inspect(|&&role| lists[role].push(sentence));
            }
            lists
        };
        let (facts, made) =
            (Vec::from_iter(row(RelationId::TRUE).map(last)), by_role(RelationId::DOES));
        let mut circuit = Circuit::new(facts.len(), made.iter().map(Vec::len));
        let inputs = row(RelationId::TRUE).chain(made.iter().flatten().copied());
        let wires = wiring::wires(&mut circuit, sheet, &grounding, inputs, budget)?;
        let wire = |relation, arguments: &[Term]| {
            let sentence = terms.find(sheet.relation(relation).symbol, arguments);
            sentence.map_or(Wire::FALSE, |sentence| wires[sentence.index()])
        };

        let mut roles = Vec::new();
        for (number, (made, goals)) in made.iter().zip(by_role(RelationId::GOAL)).enumerate() {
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
        let fact_numbers = FxHashMap::from_iter(facts.iter().copied().zip(0..));
        let initial = row(RelationId::INIT).map(|sentence| fact_numbers[&last(sentence)]).collect();

        let terms = grounding.terms;
        drop((grounding.instances, grounding.rows, wires));
        let bytes_held = terms.bytes() + NODE_BYTES * circuit.nodes.len();
        budget.check(bytes_held)?;
        let (mut legal_outputs, mut goal_outputs) = (vec![&mut terminal], Vec::new());
        for Role { legal, goals, goal_index, has_bad_goal, .. } in &mut roles {
            legal_outputs.extend(legal);
            goal_outputs.extend(
                goals.iter_mut().map(|(_, wire)| wire).chain(goal_index).chain([has_bad_goal]),
            );
        }
        let mut compiler = Compiler::new(&circuit);
        let [legal_program, goal_program, next_program] = compiler
            .programs(&mut legal_outputs, [&mut goal_outputs, &mut Vec::from_iter(&mut next)]);
        let (rules, slots) = (rules.clone(), compiler.slot_count);
        budget.check(bytes_held.max(slots * size_of::<Word>()))?;
        let gates = Gates {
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
        };
        Ok(Self(Arc::new(gates)))
    }

    /// A machine on the widest vectors that this CPU has.
    pub fn machine(&self) -> NetworkMachine {
        NetworkMachine::new(self.clone(), Isa::widest())
    }

    /// A machine on the given instructions, if this CPU has them.
    pub fn machine_on(&self, isa: Isa) -> Option<NetworkMachine> {
        isa.is_available().then(|| NetworkMachine::new(self.clone(), isa))
    }

    /// Numbers for its facts and moves, as a [`Lockstep`](crate::Lockstep) uses them.
    pub fn numbering(&self) -> Numbering {
        Numbering::new(&self.0)
    }

    /// How many facts could ever be true.
    pub fn facts(&self) -> usize {
        self.0.facts.len()
    }

    /// How many moves could ever be legal, over all roles.
    pub fn moves(&self) -> usize {
        self.0.roles.iter().map(|role| role.moves.len()).sum()
    }

    /// How many gates it has, of up to four inputs each.
    pub fn gates(&self) -> usize {
        self.0.legal_program.gates() + self.0.goal_program.gates() + self.0.next_program.gates()
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Network({} facts, {} gates)", self.facts(), self.gates())
    }
}
