//! The interface that both reasoners implement.

use crate::{Budget, Error, Job, Outcome, Rules, kif};

/// The facts that are true. A state is valid only for the machine that made it, or for another
/// machine of the same [`Network`](crate::Network). To move it to any other, use
/// [`StateMachine::facts`] and [`StateMachine::state_of`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State(pub(crate) Box<[u32]>);

impl State {
    /// The memory that it has allocated.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }
}

/// One role's move. Like a [`State`], it belongs to its machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(pub(crate) u32);

/// A reasoner for one game. A role is given by its index in [`Rules::roles`].
///
/// Random playouts are a stream, so that a search can keep every lane busy: [`submit`](Self::submit)
/// jobs while there are [`vacancies`](Self::vacancies), then [`advance`](Self::advance).
/// [`play_out`](crate::play_out) does that for one state.
///
/// Only this crate implements it.
pub trait StateMachine: Send + sealed::Sealed {
    /// The rules of its game.
    fn rules(&self) -> &Rules;

    /// `interpreter` or `network`.
    fn name(&self) -> &'static str;

    /// Limits all later calls. The network reads its clock only in long loops of gates, since its
    /// other answers take bounded time.
    fn set_budget(&mut self, _budget: Budget) {}

    /// The state in which a match starts.
    fn initial_state(&mut self) -> Result<State, Error>;

    /// Whether the match is over.
    fn is_terminal(&mut self, state: &State) -> Result<bool, Error>;

    /// A role's legal moves, each once. Their order differs between machines.
    fn legal_moves(&mut self, state: &State, role: usize) -> Result<Vec<Move>, Error>;

    /// The state after a joint move, which is a legal move for each role in order.
    fn next_state(&mut self, state: &State, moves: &[Move]) -> Result<State, Error>;

    /// The values from 0 to 100 that the rules give a role, lowest first. A well-formed game gives
    /// exactly one in a terminal state. [`goal`] decides what counts when it does not.
    fn goal_values(&mut self, state: &State, role: usize) -> Result<Vec<u8>, Error>;

    /// A move as the rules spell it, such as `(mark 1 1)`. For another machine's move it may be
    /// empty.
    fn spell(&self, played: Move) -> String;

    /// A state's facts as the rules spell them, sorted.
    fn facts(&self, state: &State) -> Vec<String>;

    /// The state in which just these facts are true.
    fn state_of(&mut self, facts: &[String]) -> Result<State, Error>;

    /// How many playouts it runs side by side.
    fn lanes(&self) -> u32;

    /// Drops all jobs, and seeds the playouts that follow. The same calls then play the same games,
    /// on any instruction set.
    fn reset_playouts(&mut self, seed: u64);

    /// How many more playouts it could start at the next [`advance`](Self::advance).
    fn vacancies(&self) -> u32;

    /// Queues playouts, in which each role picks uniformly among its legal moves.
    fn submit(&mut self, job: Job) -> Result<(), Error>;

    /// Advances the playouts briefly, and adds the jobs that have ended to `outcomes`. Returns
    /// whether any jobs are left. An error drops them all.
    fn advance(&mut self, outcomes: &mut Vec<Outcome>) -> Result<bool, Error>;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for crate::Interpreter {}
    impl Sealed for crate::NetworkMachine {}
}

/// The value that counts among a role's [`goal_values`](StateMachine::goal_values): the lowest, or 0.
pub fn goal(values: &[u8]) -> u8 {
    values.iter().copied().min().unwrap_or(0)
}

/// Finds the legal move that is spelt as `text`, with any spacing. If none matches exactly, case is
/// ignored.
pub fn find_move(
    machine: &mut (impl StateMachine + ?Sized),
    state: &State,
    role: usize,
    text: &str,
) -> Result<Option<Move>, Error> {
    let moves = machine.legal_moves(state, role)?;
    let spellings = Vec::from_iter(moves.iter().map(|&one| machine.spell(one)));
    Ok(find_spelling(&spellings, text).map(|index| moves[index]))
}

pub(crate) fn find_spelling(spellings: &[String], text: &str) -> Option<usize> {
    let read = kif::read(text).ok()?;
    let [expression] = &read[..] else { return None };
    let text = expression.to_string();
    spellings.iter().position(|one| *one == text).or_else(|| {
        let text = text.to_lowercase();
        spellings.iter().position(|one| one.to_lowercase() == text)
    })
}

pub(crate) fn check_joint_move(rules: &Rules, moves: &[Move]) -> Result<(), Error> {
    match moves.len() == rules.roles().len() {
        true => Ok(()),
        false => Err(Error::Foreign(format!("a joint move of {} moves", moves.len()))),
    }
}
