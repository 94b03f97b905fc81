//! The search of a cluster's worker, which learns each game from the tasks that it gets.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use ggp_merge::{Child, Progress, Search, SearchError, Task, Team};

use crate::position::Position;
use crate::searcher::Searcher;
use crate::signals::Signals;
use crate::{Game, Settings, findings};

/// The games that it keeps ready, so that it can serve two matches without grounding for each move.
const GAMES: usize = 2;

/// Searches any [`Player`](crate::Player)'s tasks on its own threads, and answers as one worker.
///
/// Its settings' playouts replace a task's, and its time can shorten a task's.
pub struct Helper {
    settings: Settings,
    /// The latest is the last.
    crews: Vec<Crew>,
}

struct Crew {
    game: Game,
    own: Searcher,
    team: Team,
    signals: Arc<Signals>,
}

impl Helper {
    /// The name that keeps this player's keys apart from other games' on a cluster's server.
    pub const GAME: &str = "gdl";

    /// One that knows no game yet. The games that it keeps share the settings' memory.
    pub fn new(settings: &Settings) -> Self {
        let settings = Settings { memory: settings.memory / GAMES, ..settings.clone() };
        Self { settings, crews: Vec::new() }
    }

    fn crew(&mut self, rules: &str) -> Result<&mut Crew, SearchError> {
        let crew = match self.crews.iter().position(|crew| crew.game.rules().text() == rules) {
            Some(place) => self.crews.remove(place),
            None => {
                let rules = rules.parse()?;
                self.crews.drain(..self.crews.len().saturating_sub(GAMES - 1));
                let (game, signals) = (Game::new(rules, &self.settings), Arc::default());
                let searcher = || Searcher::new(&game, &signals, self.settings.tree_bytes());
                let team =
                    Team::new().with_helpers((1..self.settings.threads.get()).map(|_| searcher()));
                Crew { own: searcher(), game, team, signals }
            }
        };
        Ok(self.crews.push_mut(crew))
    }
}

impl Search for Helper {
    fn search(&mut self, task: &Task, progress: &Progress<'_>) -> Result<Vec<Child>, SearchError> {
        let (started, position, mut own_task) =
            (Instant::now(), Position::read(&task.position)?, task.clone());
        own_task.visits = self.settings.playouts_per_thread().or(task.visits);
        let time = task.time.into_iter().chain(self.settings.time).min();
        let Crew { game, own, team, signals } = self.crew(position.rules)?;
        game.check()?;
        let legal = own.legal_moves(&position, time.and_then(|time| started.checked_add(time)))?;
        own_task.time = time.map(|time| time.saturating_sub(started.elapsed()));
        // Until the end, snapshots have the first thread's tree alone.
        let mut lead = |task: &Task, _: &Progress<'_>| {
            own.run(task, |children| {
                let is_wanted = progress.go_on(children);
                signals.is_enough.fetch_or(!is_wanted, Relaxed);
                is_wanted
            })
        };
        let level = team.search(&mut lead, &own_task, findings::keys(&legal));
        signals.reset();
        Ok(findings::combine(&level?))
    }
}

impl fmt::Debug for Helper {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Helper").field("settings", &self.settings).finish_non_exhaustive()
    }
}
