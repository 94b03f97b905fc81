//! What the search needs of a game, whether its rules are in GDL or in Rust.

use std::hash::Hash;

use gdl::{Budget, Error, Totals};

/// A game, from which each thread gets a machine.
pub(crate) trait Searchable: Clone + Send + 'static {
    type Machine: Machine;

    /// A new machine, of the fastest kind that is ready.
    fn new_machine(&self) -> Self::Machine;

    /// Whether a faster kind of machine has become ready.
    fn has_better_than(&self, _: &Self::Machine) -> bool {
        false
    }

    /// The budget that each of its machines starts with.
    fn machine_budget(&self) -> Budget {
        Budget::default()
    }
}

/// The methods mean what those of [`gdl::StateMachine`] do.
pub(crate) trait Machine: Send + 'static {
    type State: Clone + Eq + Hash + Send;
    type Move: Copy + Send;

    fn roles(&self) -> usize;
    fn set_budget(&mut self, _: Budget) {}
    /// The memory that a state has allocated.
    fn bytes(state: &Self::State) -> usize;
    /// The state that a [`Position`](crate::position::Position)'s lines describe.
    fn state_of(&mut self, lines: &[String]) -> Result<Self::State, Error>;
    fn is_terminal(&mut self, state: &Self::State) -> Result<bool, Error>;
    fn goal(&mut self, state: &Self::State, role: usize) -> Result<u8, Error>;
    fn legal_moves(&mut self, state: &Self::State, role: usize) -> Result<Vec<Self::Move>, Error>;
    fn next_state(
        &mut self,
        state: &Self::State,
        moves: &[Self::Move],
    ) -> Result<Self::State, Error>;
    fn spell(&self, played: Self::Move) -> String;

    fn lanes(&self) -> u32;
    fn reset_playouts(&mut self, seed: u64);
    fn vacancies(&self) -> u32;
    fn submit(&mut self, job: Job<Self::State>) -> Result<(), Error>;
    fn advance(&mut self, outcomes: &mut Vec<Outcome<Self::Move>>) -> Result<(), Error>;
}

/// A [`gdl::Job`] for any machine.
pub(crate) struct Job<State> {
    pub(crate) state: State,
    pub(crate) playouts: u32,
    pub(crate) ticket: usize,
    pub(crate) line_from: Option<u8>,
}

/// A [`gdl::Outcome`] for any machine.
pub(crate) struct Outcome<Move> {
    pub(crate) ticket: usize,
    pub(crate) totals: Totals,
    /// A goal, and the moves that get it.
    pub(crate) line: Option<(u8, Vec<Move>)>,
}
