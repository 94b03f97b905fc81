//! The searches of one process, on a thread each, and the merging of their roots.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use ggp_merge::{Child, Progress, SearchError, Task, Team};

use crate::machine::Searchable;
use crate::position::Position;
use crate::searcher::Searcher;
use crate::signals::Signals;
use crate::{Decision, PlayError, Settings, root_stats};

/// The time for a move that has no other limit.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

/// A search ends `MERGE_TIME_PER_MOVE * legal moves * threads` before its deadline, to leave time
/// for merging.
const MERGE_TIME_PER_MOVE: Duration = Duration::from_micros(6);

pub(crate) struct Searchers<G: Searchable> {
    pub(crate) settings: Settings,
    own: Searcher<G>,
    team: Team,
    signals: Arc<Signals>,
    seeds: fastrand::Rng,
}

/// A move that is to be chosen.
pub(crate) struct Turn<'a> {
    pub(crate) position: Position<'a>,
    /// The legal moves, of which there is at least one.
    pub(crate) spellings: &'a [String],
    pub(crate) is_puzzle: bool,
    /// When the settings' time began, and when the search must end in any case.
    pub(crate) started: Instant,
    pub(crate) deadline: Option<Instant>,
}

impl<G: Searchable> Searchers<G> {
    /// Adds the settings' threads to `team`.
    pub(crate) fn new(game: &G, settings: &Settings, team: Team) -> Self {
        let signals = Arc::default();
        let searcher = || Searcher::new(game, &signals, settings.tree_bytes());
        let team = (1..settings.threads.get()).fold(
            if settings.shares_trees { team } else { team.with_sharing(false) }
                .with_weight(settings.weight),
            |team, _| team.with_helper(searcher(), settings.weight),
        );
        let (own, seeds) = (searcher(), fastrand::Rng::with_seed(settings.seed));
        Self { settings: settings.clone(), own, team, signals, seeds }
    }

    /// A flag that ends its search, and every later one.
    pub(crate) fn stop(&self) -> Arc<AtomicBool> {
        self.signals.stop.clone()
    }

    /// Searches, and returns the index of the best move with what is known of it.
    pub(crate) fn decide(&mut self, turn: &Turn<'_>) -> Result<(usize, Decision), PlayError> {
        let (Settings { time, playouts, rule, threads, .. }, spellings) =
            (self.settings.clone(), turn.spellings);
        let merging = MERGE_TIME_PER_MOVE.mul_f64(spellings.len() as f64 * threads.get() as f64);
        let clock = turn.deadline.map(|end| end.saturating_duration_since(turn.started + merging));
        let time =
            time.into_iter().chain(clock).min().or(playouts.is_none().then_some(DEFAULT_TIME));
        let mut task = Task::new(turn.position.write()).with_seed(self.seeds.u64(..));
        task.time = time.map(|time| time.saturating_sub(turn.started.elapsed()));
        task.visits = self.settings.playouts_per_thread();
        let level = self.team.search(&mut self.own, &task, root_stats::keys(spellings));
        let report = self.signals.reset();
        let level = level.map_err(|error| PlayError::Search(error.to_string()))?;

        let chosen = root_stats::decide(&level, rule, spellings, turn.is_puzzle);
        let limit = report.limit.map(|limit| format!("the search ended early: {limit}"));
        let decision = Decision {
            mean_goal: chosen.mean.filter(|_| spellings.len() > 1),
            proven: chosen.proven,
            choice: spellings[chosen.index].clone(),
            workers: level.workers(),
            visits: level.visits().try_into().unwrap_or(u64::MAX),
            playouts: report.totals.as_ref().map_or(0, |totals| totals.playouts),
            warnings: report
                .totals
                .iter()
                .flat_map(|totals| totals.warnings())
                .chain(limit)
                .collect(),
        };
        Ok((chosen.index, decision))
    }

    /// Searches another player's task, which arrived at `started`, and answers as one worker.
    pub(crate) fn help(
        &mut self,
        task: &Task,
        progress: &Progress<'_>,
        started: Instant,
    ) -> Result<Vec<Child>, SearchError> {
        let (Self { settings, own, team, signals, .. }, mut own_task) = (self, task.clone());
        own_task.visits = settings.playouts_per_thread().or(task.visits);
        let time = task.time.into_iter().chain(settings.time).min();
        let deadline = time.and_then(|time| started.checked_add(time));
        let legal = own.legal_moves(&Position::read(&task.position)?, deadline)?;
        own_task.time = time.map(|time| time.saturating_sub(started.elapsed()));
        // Interim snapshots hold only the first thread's tree. The final one merges all the
        // threads.
        let mut lead = |task: &Task, inner: &Progress<'_>| {
            own.run(task, inner, |children| {
                let is_wanted = progress.go_on(children);
                signals.is_done.fetch_or(!is_wanted, Relaxed);
                is_wanted
            })
        };
        let level = team.search_within(progress, &mut lead, &own_task, root_stats::keys(&legal));
        signals.reset();
        Ok(root_stats::combine(&level?))
    }
}
