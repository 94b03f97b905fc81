//! What a search is asked, and what it answers.

use std::time::Duration;

use go_core::{Color, Game, Komi};

use crate::Candidate;

pub(crate) struct Request<'a> {
    pub(crate) game: &'a Game,
    pub(crate) color: Color,
    pub(crate) komi: Komi,
    pub(crate) time: Option<Duration>,
    /// Whether the game is so far on that a pass is in question.
    pub(crate) may_pass: bool,
}

impl Request<'_> {
    /// Each move of a game gets other random numbers.
    pub(crate) fn first_index(&self) -> u64 {
        (self.game.move_count() as u64) << 40
    }
}

pub(crate) struct Findings {
    /// Every legal move and the pass, best first.
    pub(crate) candidates: Vec<Candidate>,
    /// How many of their playouts an earlier search made.
    pub(crate) reused: u64,
}
