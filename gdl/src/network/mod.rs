//! The propositional network: the ground rules as three programs of gates.

mod build;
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

use crate::terms::{Term, Terms};
use crate::{Budget, Error, Form, Isa, Numbering, Rules};
use program::Program;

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

impl Gates {
    fn count(&self) -> usize {
        self.legal_program.gates() + self.goal_program.gates() + self.next_program.gates()
    }
}

impl Network {
    /// Grounds and compiles the rules. It fails if that exceeds the budget, or if the game can
    /// build terms without bound.
    pub fn ground(rules: &Rules, budget: &Budget) -> Result<Self, Error> {
        Ok(Self(Arc::new(build::smallest(rules, budget)?)))
    }

    /// Grounds the rules in one form. [`Self::ground`] tries both, and keeps the smaller network.
    pub fn ground_as(rules: &Rules, form: Form, budget: &Budget) -> Result<Self, Error> {
        Ok(Self(Arc::new(build::gates(rules, form, budget, usize::MAX)?)))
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
        self.0.count()
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Network({} facts, {} gates)", self.facts(), self.gates())
    }
}
