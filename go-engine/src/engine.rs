//! The player: a backend, settings, and the searches that run on them.

use std::{fmt, time::Instant};

use go_core::{Backend, BackendError, BatchError, Board, Color, Game, Komi, Score};

use crate::outlook::Outlook;
use crate::turn::Turn;
use crate::{Decision, Search, Settings, flat};

/// A spare backend, and whom to tell when it takes over.
type Fallback = (Box<dyn Backend + Send>, Box<dyn FnOnce(&BackendError) + Send>);

/// Chooses moves and scores games, on any backend. It keeps no game of its own.
pub struct Engine {
    backend: Box<dyn Backend + Send>,
    fallback: Option<Fallback>,
    settings: Settings,
}

impl Engine {
    /// An engine whose playouts run on `backend`.
    pub fn new(backend: impl Backend + Send + 'static, settings: Settings) -> Self {
        Self::from_boxed(Box::new(backend), settings)
    }

    /// The same, for a backend chosen at run time.
    pub fn from_boxed(backend: Box<dyn Backend + Send>, settings: Settings) -> Self {
        Self { backend, fallback: None, settings }
    }

    /// If the backend's device ever fails, the engine calls `warn`, and does that search and all later
    /// ones on `spare`.
    #[must_use]
    pub fn with_fallback(
        self,
        spare: Box<dyn Backend + Send>,
        warn: impl FnOnce(&BackendError) + Send + 'static,
    ) -> Self {
        Self { fallback: Some((spare, Box::new(warn))), ..self }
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
        let (started, settings) = (Instant::now(), self.settings.clone());
        self.with_backend(|backend| {
            // A backend that failed has used some of the time.
            let time = settings.time.map(|time| time.saturating_sub(started.elapsed()));
            let settings = Settings { time, ..settings };
            let candidates = match settings.search {
                Search::Flat => flat::search(backend, &settings, game, color, komi)?,
            };
            let turn = Turn { game, color, komi, candidates: &candidates };
            let (choice, win_rate) = turn.decide(backend, settings.resign_below)?;
            Ok(Decision { color, choice, win_rate, candidates, elapsed: started.elapsed() })
        })
    }

    /// The area score of a finished board, without the stones that playouts show to be dead.
    pub fn final_score(&mut self, board: &Board, komi: Komi) -> Result<Score, EngineError> {
        self.with_backend(|backend| Ok(Outlook::new(backend, board)?.cleared().score(komi)))
    }

    /// Does `work`, and again on the fallback if the backend's device fails.
    fn with_backend<T>(
        &mut self,
        work: impl Fn(&mut dyn Backend) -> Result<T, EngineError>,
    ) -> Result<T, EngineError> {
        let outcome = work(self.backend.as_mut());
        if let Err(EngineError::Backend(error @ BackendError::Failed(_))) = &outcome
            && let Some((spare, warn)) = self.fallback.take()
        {
            warn(error);
            self.backend = spare;
            return work(self.backend.as_mut());
        }
        outcome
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
