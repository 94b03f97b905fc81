//! A player: its own threads and any cluster's workers search, and their roots are merged.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use gdl::{Budget, StateMachine};
use ggp_merge::Team;

use crate::position::Position;
use crate::searchers::{Searchers, Turn};
use crate::{Decision, Game, PlayError, Settings};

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
    machine: Box<dyn StateMachine>,
    searchers: Searchers<Game>,
}

impl Player {
    /// A player that searches on its own threads.
    pub fn new(game: &Game, settings: &Settings) -> Self {
        Self::with_team(game, settings, Team::new())
    }

    /// A player that adds its threads to `team`, which may have a cluster of
    /// [`Helper`](crate::Helper)s.
    pub fn with_team(game: &Game, settings: &Settings, team: Team) -> Self {
        let searchers = Searchers::new(game, settings, team);
        Self { game: game.clone(), machine: game.machine(), searchers }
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
        let started = Instant::now();
        // Without a clock, the settings' time still limits the search for a legal move.
        let limit =
            self.searchers.settings.query_deadline().map(|hard| Deadlines { soft: hard, hard });
        let (deadline, clock) = (clock.map(|clock| clock.soft), clock.or(limit));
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
        let rules = self.game.rules();
        let position = Position { role, facts: facts.to_vec(), rules: rules.text() };
        let is_puzzle = rules.roles().len() == 1;
        let turn = Turn { position, spellings: &spellings, is_puzzle, started, deadline };
        Ok(self.searchers.decide(&turn)?.1)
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
        if self.game.has_better_reasoner(&*self.machine) {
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
            && self.game.has_better_reasoner(&*self.machine)
    }

    fn budget(&self, deadline: Option<Instant>) -> Budget {
        self.game.budget().with_deadline(deadline).with_stop(self.stop())
    }

    /// A flag that ends its search, and every later one.
    pub(crate) fn stop(&self) -> Arc<AtomicBool> {
        self.searchers.stop()
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Player")
            .field("settings", &self.searchers.settings)
            .finish_non_exhaustive()
    }
}
