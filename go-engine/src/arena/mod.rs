//! Games between our engine and another that speaks GTP.

mod contest;
mod outcome;
mod remote;
mod tally;

use std::time::Duration;

use go_core::{Komi, Ruleset, Size};

pub use contest::{ArenaError, play_game};
pub use outcome::{Ending, Foul, Outcome};
pub use tally::Tally;

/// The terms of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Terms {
    /// The size of the board.
    pub size: Size,
    /// The komi.
    pub komi: Komi,
    /// The rules. Other engines are told of any but the default, if they know a command for that.
    pub rules: Ruleset,
    /// Each side's time for the whole game, if there is a clock.
    pub clock: Option<Duration>,
    /// How long another engine may take over a command that no clock covers. After that it counts as
    /// hung.
    pub patience: Duration,
}

impl Terms {
    /// A game on a board of `size`, with Chinese rules, a komi of 7.5, no clock and a minute's patience.
    pub fn new(size: Size) -> Self {
        Self {
            size,
            komi: Komi::default(),
            rules: Ruleset::default(),
            clock: None,
            patience: Duration::from_secs(60),
        }
    }
}
