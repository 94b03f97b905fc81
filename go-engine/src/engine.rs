//! The player: it searches, then decides whether to move, pass or resign.

use std::{fmt, time::Instant};

use go_core::{Backend, BackendError, BatchError, Board, Color, Game, Komi, Move, Score};

use crate::outlook::Outlook;
use crate::{Candidate, Choice, Decision, Search, Settings, flat};

/// In a settled game the engine passes, unless that costs more than this share of wins.
const PASS_TOLERANCE: f64 = 0.02;

/// A share of wins too large to be chance. Filling an eye must beat a pass by this much, and so must
/// a pass in an unsettled game beat the best stone.
const CLEAR_MARGIN: f64 = 0.1;

/// Wins credited to the best move before a resignation, so that a few unlucky playouts do not cause
/// one. By the rule of three, no wins in n playouts leaves a share of up to 3/n.
const BENEFIT_OF_DOUBT: f64 = 3.0;

/// Chooses moves and scores games, on any backend. It keeps no game of its own.
pub struct Engine {
    backend: Box<dyn Backend + Send>,
    settings: Settings,
}

impl Engine {
    /// An engine whose playouts run on `backend`.
    pub fn new(backend: impl Backend + Send + 'static, settings: Settings) -> Self {
        Self::from_boxed(Box::new(backend), settings)
    }

    /// The same, for a backend chosen at run time.
    pub fn from_boxed(backend: Box<dyn Backend + Send>, settings: Settings) -> Self {
        Self { backend, settings }
    }

    /// The backend's name.
    pub fn backend_name(&self) -> &str {
        self.backend.name()
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The settings, to change between moves.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.settings
    }

    /// Searches for `color`'s best move, which is legal under positional superko.
    ///
    /// The engine passes when the game is settled, having captured the opponent's dead stones, and
    /// resigns when the game is hopeless.
    pub fn choose(
        &mut self,
        game: &Game,
        color: Color,
        komi: Komi,
    ) -> Result<Decision, EngineError> {
        let started = Instant::now();
        let candidates = match self.settings.search {
            Search::Flat => flat::search(self.backend.as_mut(), &self.settings, game, color, komi)?,
        };
        let rate = |candidate: &Candidate| candidate.totals.win_rate(color);
        let pass = candidates.iter().find(|candidate| candidate.play == Move::Pass);
        let pass_rate = pass.map_or(0.0, rate);
        let eyes = game.board().eyes(color);
        let best_stone = candidates.iter().find(|candidate| match candidate.play {
            Move::Play(point) => {
                !eyes.contains(point) || rate(candidate) > pass_rate + CLEAR_MARGIN
            }
            Move::Pass => false,
        });

        let (choice, win_rate) = match best_stone {
            Some(best) if !self.prefers_pass(game.board(), color, pass_rate - rate(best))? => {
                let hope =
                    rate(best).max(pass_rate) + BENEFIT_OF_DOUBT / best.totals.playouts as f64;
                let is_hopeless = hope < self.settings.resign_below;
                (if is_hopeless { Choice::Resign } else { Choice::Move(best.play) }, rate(best))
            }
            _ => (Choice::Move(Move::Pass), pass_rate),
        };
        Ok(Decision { color, choice, win_rate, candidates, elapsed: started.elapsed() })
    }

    /// The area score of a finished board, without the stones that playouts show to be dead.
    pub fn final_score(&mut self, board: &Board, komi: Komi) -> Result<Score, EngineError> {
        let mut cleared = *board;
        cleared.remove(Outlook::new(self.backend.as_mut(), board)?.dead_stones());
        Ok(cleared.score(komi))
    }

    /// `gain` is the pass's share of wins less the best stone's.
    fn prefers_pass(
        &mut self,
        board: &Board,
        color: Color,
        gain: f64,
    ) -> Result<bool, EngineError> {
        Ok(gain > CLEAR_MARGIN
            || (gain >= -PASS_TOLERANCE
                && is_nearly_divided(board)
                && Outlook::new(self.backend.as_mut(), board)?.is_settled_for(color)))
    }
}

/// Spares the playouts of an outlook in the opening and the middle game, where it is never settled.
fn is_nearly_divided(board: &Board) -> bool {
    let [black, white] = Color::BOTH.map(|color| board.ownership().area(color));
    2 * (black | white).len() > board.size().area()
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (backend, settings) = (self.backend_name(), &self.settings);
        f.debug_struct("Engine").field("backend", &backend).field("settings", settings).finish()
    }
}

/// Why the engine has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// The playouts could not be asked for.
    #[error(transparent)]
    Batch(#[from] BatchError),
    /// The backend did not play them.
    #[error(transparent)]
    Backend(#[from] BackendError),
}
