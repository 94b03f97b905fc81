//! A player: its own threads and any cluster's workers search, and their roots are merged.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use gdl::{Budget, StateMachine};
use ggp_merge::{Task, Team};

use crate::position::Position;
use crate::searcher::Searcher;
use crate::signals::Signals;
use crate::{Decision, Game, PlayError, Settings, root_stats};

/// The time for a move that has no other limit.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

/// A search ends `MERGE_TIME_PER_MOVE * legal moves * threads` before its deadline, to leave time
/// for merging.
const MERGE_TIME_PER_MOVE: Duration = Duration::from_micros(6);

/// The deadlines for an answer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Deadlines {
    /// When to stop searching.
    pub(crate) soft: Instant,
    /// When to give up even on finding a legal move.
    pub(crate) hard: Instant,
}

/// Plays one game, in any role. It keeps its trees from move to move.
pub struct Player {
    game: Game,
    settings: Settings,
    machine: Box<dyn StateMachine>,
    own: Searcher,
    team: Team,
    signals: Arc<Signals>,
    seeds: fastrand::Rng,
}

impl Player {
    /// A player that searches on its own threads.
    pub fn new(game: &Game, settings: &Settings) -> Self {
        Self::with_team(game, settings, Team::new())
    }

    /// A player that adds its threads to `team`, which may have a cluster of
    /// [`Helper`](crate::Helper)s.
    pub fn with_team(game: &Game, settings: &Settings, team: Team) -> Self {
        let signals = Arc::default();
        let searcher = || Searcher::new(game, &signals, settings.tree_bytes());
        let team = (1..settings.threads.get())
            .fold(team.with_weight(settings.weight), |team, _| {
                team.with_helper(searcher(), settings.weight)
            });
        let (own, seeds) = (searcher(), fastrand::Rng::with_seed(settings.seed));
        Self {
            game: game.clone(),
            settings: settings.clone(),
            machine: game.machine(),
            own,
            team,
            signals,
            seeds,
        }
    }

    /// The best move of `role` in the state that has these facts, by `deadline` at the latest. A
    /// forced move is returned without a search.
    pub fn choose(
        &mut self,
        facts: &[String],
        role: usize,
        deadline: Option<Instant>,
    ) -> Result<Decision, PlayError> {
        self.decide(facts, role, deadline.map(|hard| Deadlines { soft: hard, hard }), |own, _| {
            own > 1
        })
    }

    /// Chooses a move, and searches first if
    /// `should_search(this role's legal moves, the most that any role has)`. A search on a forced
    /// move still grows the tree for later moves.
    pub(crate) fn decide(
        &mut self,
        facts: &[String],
        role: usize,
        clock: Option<Deadlines>,
        should_search: impl FnOnce(usize, usize) -> bool,
    ) -> Result<Decision, PlayError> {
        let (started, Settings { time, playouts, rule, .. }) =
            (Instant::now(), self.settings.clone());
        let (mut spellings, most) = match self.legal_moves(facts, role, clock) {
            Err(PlayError::Reasoner(error))
                if self.may_try_again(&error, clock.map(|clock| clock.hard)) =>
            {
                self.legal_moves(facts, role, clock)?
            }
            moves => moves?,
        };
        if !should_search(spellings.len(), most) {
            return Ok(Decision { choice: spellings.swap_remove(0), ..Decision::default() });
        }
        let merging = MERGE_TIME_PER_MOVE
            .mul_f64(spellings.len() as f64 * self.settings.threads.get() as f64);
        let clock = clock.map(|clock| clock.soft.saturating_duration_since(started + merging));
        let time =
            time.into_iter().chain(clock).min().or(playouts.is_none().then_some(DEFAULT_TIME));
        let position = Position { role, facts: facts.to_vec(), rules: self.game.rules().text() };
        let mut task = Task::new(position.write()).with_seed(self.seeds.u64(..));
        task.time = time.map(|time| time.saturating_sub(started.elapsed()));
        task.visits = self.settings.playouts_per_thread();
        let level = self.team.search(&mut self.own, &task, root_stats::keys(&spellings));
        let report = self.signals.reset();
        let level = level.map_err(|error| PlayError::Search(error.to_string()))?;

        let chosen =
            root_stats::decide(&level, rule, &spellings, self.game.rules().roles().len() == 1);
        let limit = report.limit.map(|limit| format!("the search ended early: {limit}"));
        Ok(Decision {
            mean_goal: chosen.mean.filter(|_| spellings.len() > 1),
            proven: chosen.proven,
            choice: spellings.swap_remove(chosen.index),
            workers: level.workers(),
            visits: level.visits().try_into().unwrap_or(u64::MAX),
            playouts: report.totals.as_ref().map_or(0, |totals| totals.playouts),
            warnings: report
                .totals
                .iter()
                .flat_map(|totals| totals.warnings())
                .chain(limit)
                .collect(),
        })
    }

    /// The role's legal moves, of which there is at least one, and the greatest number that any
    /// role has.
    fn legal_moves(
        &mut self,
        facts: &[String],
        role: usize,
        clock: Option<Deadlines>,
    ) -> Result<(Vec<String>, usize), PlayError> {
        let (later, machine) = (
            self.budget(clock.map(|clock| clock.soft)),
            self.machine(clock.map(|clock| clock.hard)),
        );
        let state = machine.state_of(facts)?;
        let moves = machine.legal_moves(&state, role)?;
        // Only the legal moves were worth the hard deadline. The remaining queries get the soft
        // one.
        machine.set_budget(later);
        if machine.is_terminal(&state) == Ok(true) {
            return Err(PlayError::Over);
        }
        if moves.is_empty() {
            return Err(PlayError::Stuck(machine.rules().roles()[role].clone()));
        }
        let counts =
            (0..machine.rules().roles().len()).flat_map(|role| machine.legal_moves(&state, role));
        let most = counts.map(|moves| moves.len()).fold(moves.len(), usize::max);
        Ok((moves.into_iter().map(|played| machine.spell(played)).collect(), most))
    }

    /// The fastest reasoner that is ready, for queries until `deadline`. Its states are valid until
    /// the next call.
    pub(crate) fn machine(&mut self, deadline: Option<Instant>) -> &mut dyn StateMachine {
        if self.game.has_better_than(&*self.machine) {
            self.machine = self.game.machine();
        }
        self.machine.set_budget(self.budget(deadline));
        &mut *self.machine
    }

    /// Whether a query that the interpreter gave up on can be retried, because the network is ready
    /// by `deadline`.
    pub(crate) fn may_try_again(&self, error: &gdl::Error, deadline: Option<Instant>) -> bool {
        !matches!(error, gdl::Error::Foreign(_))
            && self.game.wait(&self.budget(deadline)).is_ok()
            && self.game.has_better_than(&*self.machine)
    }

    fn budget(&self, deadline: Option<Instant>) -> Budget {
        self.game.budget().with_deadline(deadline).with_stop(self.stop())
    }

    /// A flag that ends its search, and every later one.
    pub(crate) fn stop(&self) -> Arc<AtomicBool> {
        self.signals.stop.clone()
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Player").field("settings", &self.settings).finish_non_exhaustive()
    }
}
