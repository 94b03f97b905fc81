//! What a search is asked, and what it answers.

use std::time::Duration;

use go_core::{Batch, BatchError, Color, Game, Job, Komi, Move};

use crate::{Candidate, Settings};

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) game: &'a Game,
    pub(crate) color: Color,
    pub(crate) komi: Komi,
    pub(crate) time: Option<Duration>,
    /// Whether the game is so far on that a pass is in question.
    pub(crate) may_pass: bool,
    /// In a team: shows it the root, and hears whether to go on.
    pub(crate) watch: Option<Watch<'a>>,
}

/// Its argument lists the candidates, which is done only when they are wanted.
pub(crate) type Watch<'a> = &'a (dyn Fn(&dyn Fn() -> Vec<Candidate>) -> bool + Sync);

impl Request<'_> {
    /// Whether the team, if there is one, still wants the search.
    pub(crate) fn is_wanted(&self, candidates: impl Fn() -> Vec<Candidate>) -> bool {
        self.watch.is_none_or(|watch| watch(&candidates))
    }

    /// Every legal move, and then the pass.
    pub(crate) fn moves(&self) -> Vec<Move> {
        self.game.legal_points(self.color).iter().map(Move::Play).chain([Move::Pass]).collect()
    }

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
