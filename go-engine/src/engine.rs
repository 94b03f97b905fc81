//! The player: a backend, settings, and the searches that run on them.

use std::{fmt, time::Instant};

use go_core::{
    Backend, BackendError, Batch, BatchError, Board, Color, Game, Job, Komi, Position, Score, Size,
};

use crate::failover::Failover;
use crate::outlook::Outlook;
use crate::turn::Turn;
use crate::{Decision, Search, Settings, flat};

/// Chooses moves and scores games, on any backend. It keeps no game of its own.
pub struct Engine {
    backend: Failover,
    settings: Settings,
}

impl Engine {
    /// An engine whose playouts run on `backend`.
    pub fn new(backend: impl Backend + Send + 'static, settings: Settings) -> Self {
        Self::from_boxed(Box::new(backend), settings)
    }

    /// The same, for a backend chosen at run time.
    pub fn from_boxed(backend: Box<dyn Backend + Send>, settings: Settings) -> Self {
        Self { backend: Failover::new(backend, None), settings }
    }

    /// If the backend's device ever fails, the engine calls `warn`, and goes on with `spare` from the
    /// playouts that it already has.
    #[must_use]
    pub fn with_fallback(
        mut self,
        spare: Box<dyn Backend + Send>,
        warn: impl FnOnce(&BackendError) + Send + 'static,
    ) -> Self {
        self.backend.spare = Some((spare, Box::new(warn)));
        self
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
            Search::Flat => flat::search(&mut self.backend, &self.settings, game, color, komi)?,
        };
        let turn = Turn { game, color, komi, candidates: &candidates };
        let (choice, win_rate) = turn.decide(&mut self.backend, self.settings.resign_below)?;
        Ok(Decision { color, choice, win_rate, candidates, elapsed: started.elapsed() })
    }

    /// The area score of a finished board, without the stones that playouts show to be dead.
    pub fn final_score(&mut self, board: &Board, komi: Komi) -> Result<Score, EngineError> {
        Ok(Outlook::new(&mut self.backend, board)?.cleared().score(komi))
    }

    /// Says why not, if the backend cannot play on a board of `size`.
    pub fn check_size(&mut self, size: Size) -> Result<(), EngineError> {
        let jobs = [Job::new(Position::new(size), 0)];
        self.backend.run_one(&Batch::new(&jobs)?.with_policy(self.settings.policy))?;
        Ok(())
    }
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
