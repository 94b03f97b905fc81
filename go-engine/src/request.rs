//! What a search is asked, and what it answers.

use std::time::Duration;

use go_core::{Batch, BatchError, Color, Game, Job, Komi};

use crate::{Candidate, Settings};

pub(crate) struct Request<'a> {
    pub(crate) game: &'a Game,
    pub(crate) color: Color,
    pub(crate) komi: Komi,
    pub(crate) time: Option<Duration>,
    /// Whether the game is so far on that a pass is in question.
    pub(crate) may_pass: bool,
}

impl Request<'_> {
    /// The batch of `jobs` that follows the search's first `done` playouts.
    pub(crate) fn batch<'j>(
        &self,
        jobs: &'j [Job],
        settings: &Settings,
        done: u64,
    ) -> Result<Batch<'j>, BatchError> {
        // Each move of a game gets other random numbers.
        let first_index = ((self.game.move_count() as u64) << 40).wrapping_add(done);
        let batch = Batch::new(jobs)?.with_policy(settings.policy).with_komi(self.komi);
        Ok(batch.with_seed(settings.seed).with_first_index(first_index))
    }
}

pub(crate) struct Findings {
    /// Every legal move and the pass, best first.
    pub(crate) candidates: Vec<Candidate>,
    /// How many of their playouts an earlier search made.
    pub(crate) reused: u64,
}
