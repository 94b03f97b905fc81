//! The search of a cluster's worker, which learns each game from the tasks that it gets.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use ggp_merge::{Child, Progress, Search, SearchError, Task, Team};

use crate::position::Position;
use crate::searcher::Searcher;
use crate::signals::Signals;
use crate::{Game, Settings, root_stats};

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
    own: Searcher,
    team: Team,
    signals: Arc<Signals>,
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
        let prepared =
            match self.games.iter().position(|prepared| prepared.game.rules().text() == rules) {
                Some(index) => self.games.remove(index),
                None => {
                    let rules = rules.parse()?;
                    self.games.drain(..self.games.len().saturating_sub(MAX_GAMES - 1));
                    let (game, signals) = (Game::new(rules, &self.settings), Arc::default());
                    let searcher = || Searcher::new(&game, &signals, self.settings.tree_bytes());
                    let team = Team::new()
                        .with_helpers((1..self.settings.threads.get()).map(|_| searcher()));
                    PreparedGame { own: searcher(), game, team, signals }
                }
            };
        Ok(self.games.push_mut(prepared))
    }
}

impl Search for Helper {
    fn search(&mut self, task: &Task, progress: &Progress<'_>) -> Result<Vec<Child>, SearchError> {
        let (started, position, mut own_task) =
            (Instant::now(), Position::read(&task.position)?, task.clone());
        own_task.visits = self.settings.playouts_per_thread().or(task.visits);
        let time = task.time.into_iter().chain(self.settings.time).min();
        let PreparedGame { game, own, team, signals } = self.prepare(position.rules)?;
        game.check()?;
        let legal = own.legal_moves(&position, time.and_then(|time| started.checked_add(time)))?;
        own_task.time = time.map(|time| time.saturating_sub(started.elapsed()));
        // Interim snapshots hold only the first thread's tree. The final one merges all the
        // threads.
        let mut lead = |task: &Task, _: &Progress<'_>| {
            own.run(task, |children| {
                let is_wanted = progress.go_on(children);
                signals.is_done.fetch_or(!is_wanted, Relaxed);
                is_wanted
            })
        };
        let level = team.search(&mut lead, &own_task, root_stats::keys(&legal));
        signals.reset();
        Ok(root_stats::combine(&level?))
    }
}

impl fmt::Debug for Helper {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Helper").field("settings", &self.settings).finish_non_exhaustive()
    }
}
