//! Why a record that reads as SGF is not a game that can be played.

use go_core::{Color, IllegalMove, Move, SetupError, Size};

use crate::Value;

/// Why a record cannot be played. Moves are numbered from 1, and text from the record is quoted, cut
/// short and free of control characters.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// `GM` names another game.
    #[error("GM is {0}, so the game is not Go")]
    NotGo(String),
    /// `SZ` has two different sides.
    #[error("the board is not square: SZ is {0}")]
    NotSquare(String),
    /// `SZ` is not from 2 to 19.
    #[error("the board's size must be from 2 to 19, and SZ is {0}")]
    Size(String),
    /// `KM` is not a komi in any known form, or is not from -1000 to 1000.
    #[error("komi must be a number from -1000 to 1000, and KM is {0}")]
    Komi(String),
    /// `HA` declares stones that the record does not place, and that have no fixed points.
    #[error(
        "HA is {stones}, but no stones are placed, and a {size}x{size} board has no fixed points for that many"
    )]
    #[non_exhaustive]
    Handicap {
        /// The value of `HA`.
        stones: usize,
        /// The board's size.
        size: Size,
    },
    /// A move's value names no point of the board.
    #[error("move {number} is at {value}, which is no point of the {size}x{size} board")]
    #[non_exhaustive]
    NoPoint {
        /// The move's number.
        number: usize,
        /// Its value.
        value: String,
        /// The board's size.
        size: Size,
    },
    /// A move breaks the rules.
    #[error("move {number}, {color} {play}, is illegal: {cause}")]
    #[non_exhaustive]
    Illegal {
        /// The move's number.
        number: usize,
        /// Who makes it.
        color: Color,
        /// The move.
        play: Move,
        /// The rule that it breaks.
        cause: IllegalMove,
    },
    /// `AB`, `AW` or `AE` names no point of the board.
    #[error(
        "the set-up before move {number} has {value}, which is no point of the {size}x{size} board"
    )]
    #[non_exhaustive]
    NoSetupPoint {
        /// The number that the next move has, or would have.
        number: usize,
        /// The value.
        value: String,
        /// The board's size.
        size: Size,
    },
    /// The stones that were set up could not stand on a board.
    #[error("the set-up before move {number} is illegal: {cause}")]
    #[non_exhaustive]
    Setup {
        /// The number that the next move has, or would have.
        number: usize,
        /// What is wrong.
        cause: SetupError,
    },
}

/// `RU` names no known rules. The record can still be played, so this is for a warning.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("RU is {0}, which names no known rules")]
pub struct UnknownRules(pub(crate) String);

/// Text from a record for a message: in quotes, cut short, and with control characters escaped.
pub(crate) fn quote(value: Value<'_>) -> String {
    const MAX_CHARS: usize = 24;
    let text = value.escaped();
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
