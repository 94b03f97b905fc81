//! The search of a cluster's worker, which learns each game from the tasks that it gets.

use std::fmt;
use std::time::Instant;

use ggp_merge::{Child, Progress, Search, SearchError, Task, Team};

use crate::position::Position;
use crate::searchers::Searchers;
use crate::{Game, Settings};

/// How many games it keeps grounded, so that it can serve two matches without grounding at every
/// move.
const MAX_GAMES: usize = 2;

/// Searches any [`Player`](crate::Player)'s tasks on its own threads, and answers as one worker.
///
/// A limit of playouts in its settings replaces the task's. A limit of time applies if it is
/// shorter than the task's.
pub struct Helper {
    settings: Settings,
    /// The most recently used is last.
    games: Vec<PreparedGame>,
}

struct PreparedGame {
    game: Game,
    searchers: Searchers<Game>,
}

impl Helper {
    /// The name that keeps this player's keys apart from other games' on a cluster's server.
    pub const GAME: &str = "gdl";

    /// A helper that knows no game yet. The games that it keeps share the settings' memory.
    pub fn new(settings: &Settings) -> Self {
        let settings = Settings { memory: settings.memory / MAX_GAMES, ..settings.clone() };
        Self { settings, games: Vec::new() }
    }

    fn prepare(&mut self, rules: &str) -> Result<&mut PreparedGame, SearchError> {
        let prepared = match self
            .games
            .iter()
            .position(|prepared| prepared.game.rules().text() == rules)
        {
            Some(index) => self.games.remove(index),
            None => {
                let rules = rules.parse()?;
                self.games.drain(..self.games.len().saturating_sub(MAX_GAMES - 1));
                let game = Game::new(rules, &self.settings);
                PreparedGame { searchers: Searchers::new(&game, &self.settings, Team::new()), game }
            }
        };
        Ok(self.games.push_mut(prepared))
    }
}

impl Search for Helper {
    fn search(&mut self, task: &Task, progress: &Progress<'_>) -> Result<Vec<Child>, SearchError> {
        let started = Instant::now();
        let PreparedGame { game, searchers } =
            self.prepare(Position::read(&task.position)?.rules)?;
        game.check()?;
        searchers.help(task, progress, started)
    }
}

impl fmt::Debug for Helper {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Helper").field("settings", &self.settings).finish_non_exhaustive()
    }
}
