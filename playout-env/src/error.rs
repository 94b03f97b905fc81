//! Why an environment was not made, or did not step.

use go_simd::MissingIsa;

use crate::Options;

/// A call that fails changes no game, and writes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The first action of the batch that its game does not allow.
    #[error("game {game}: action {action} is illegal: {cause}")]
    IllegalAction {
        /// The game's place in the batch.
        game: usize,
        /// The action.
        action: u32,
        /// The move that it stands for, and the rule that it breaks.
        cause: String,
    },
    /// A slice does not fit the environment's [`Shape`](crate::Shape).
    #[error("`{name}` has {found} elements, and needs {expected}")]
    Length {
        /// The argument or field.
        name: &'static str,
        /// Its length.
        found: usize,
        /// The length that it must have.
        expected: usize,
    },
    /// The count of games is out of range.
    #[error("an environment has from 1 to {max} games, and not {0}", max = Options::MAX_GAMES)]
    Games(usize),
    /// The system refused this many bytes.
    #[error("cannot get {} MiB of memory for the games", .0 >> 20)]
    Memory(usize),
    /// The CPU lacks the instruction set.
    #[error(transparent)]
    Isa(#[from] MissingIsa),
    /// The rules leave no move to make.
    #[error("the game is over before its first move")]
    NoMoves,
    /// The rules have nothing to observe.
    #[error("the game has no facts, so there is nothing to observe")]
    NoFacts,
}
