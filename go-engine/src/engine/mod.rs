//! The engine: it takes a game and a clock, runs a search, and decides on a move.

pub(crate) mod analysis;
pub(crate) mod builder;
pub(crate) mod clock;
pub(crate) mod decision;
pub(crate) mod level;
pub(crate) mod settings;

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Instant;

use ggp_merge::{Child, Progress, Rule, SearchError, Task, Team};
use go_core::{
    Backend, BackendError, Batch, BatchError, Board, Color, Game, Job, Komi, Move, PointTotals,
    Position, Score, Size, Totals,
};

use crate::endgame::evaluated;
use crate::endgame::ownership::OwnershipEstimate;
use crate::endgame::passing::MoveChooser;
use crate::evaluate::Failover;
use crate::search::merging::{self, TeamResult};
use crate::search::puct::PuctSearch;
use crate::search::{Observer, Purpose, Request, SearchResult, Searcher};
use crate::{
    Analysis, Candidate, Choice, Clock, Count, Decision, Evaluator, EvaluatorError, Level,
    PuctError, Settings, Status,
};
use level::Alternatives;

/// When the playout search may pass, `time / PASS_TIME_DIVISOR` is kept from the search for deciding whether to.
const PASS_TIME_DIVISOR: u32 = 5;

/// Chooses moves and scores games, on any backend. It keeps no game of its own, only the tree of its last
/// search, which it goes on with if the next game it is shown has followed that tree.
///
/// It plays and counts under each game's own [rules](Game::rules). A `komi` that it is given
/// [includes any points for a handicap](crate::full_komi).
pub struct Engine {
    searcher: Searcher,
    settings: Settings,
    team: Option<(Team, Rule)>,
}

impl Engine {
    /// The game's name in a `ggp_merge::Cluster`.
    pub const GAME: &str = "go";

    /// An engine whose playouts run on `backend`. A [`Builder`](crate::Builder) chooses one by name.
    pub fn new(backend: impl Backend + Send + 'static, settings: Settings) -> Self {
        Self::from_boxed(Box::new(backend), settings)
    }

    /// An engine whose playouts run on a `backend` that was chosen at run time.
    pub fn from_boxed(backend: Box<dyn Backend + Send>, settings: Settings) -> Self {
        Self { searcher: Searcher::new(Failover::new(backend, None)), settings, team: None }
    }

    /// Searches with `evaluator`'s priors and values, in place of playouts, on the backend's threads. A
    /// [team](Self::with_team) then evaluates leaves for this engine's tree.
    #[must_use]
    pub fn with_evaluator(mut self, evaluator: impl Evaluator + 'static) -> Self {
        self.set_evaluator(Some(Box::new(evaluator)));
        self
    }

    /// Changes the evaluator between moves. With `None` the engine goes back to playouts.
    pub fn set_evaluator(&mut self, evaluator: Option<Box<dyn Evaluator>>) {
        self.searcher.forget();
        self.searcher.puct = evaluator.map(PuctSearch::new);
    }

    /// The evaluator, if the engine has one.
    pub fn evaluator(&self) -> Option<&dyn Evaluator> {
        self.searcher.puct.as_ref().map(|puct| &*puct.evaluator)
    }

    /// The evaluator, if the engine searches with it on a board of `size`. One that does not
    /// [suit](Evaluator::suits) the board gives way to playouts, unless a weak level needs it.
    pub fn evaluator_on(&self, size: Size) -> Option<&dyn Evaluator> {
        self.searcher.evaluator_on(size, &self.settings)
    }

    /// Times the evaluator on a board of `size`, unless that has been done. Call it before a clock starts:
    /// a move that has no time for even one evaluation is then chosen by playouts.
    pub fn warm_up(&mut self, size: Size) -> Result<(), EngineError> {
        let is_used = self.evaluator_on(size).is_some();
        self.searcher.puct.as_mut().filter(|_| is_used).map_or(Ok(()), |puct| puct.warm_up(size))
    }

    /// If the backend's device ever fails, the engine calls `warn`, and goes on with `spare` from the
    /// playouts that it already has.
    #[must_use]
    pub fn with_fallback(
        mut self,
        spare: Box<dyn Backend + Send>,
        warn: impl FnOnce(&BackendError) + Send + 'static,
    ) -> Self {
        self.searcher.backend.spare = Some((spare, Box::new(warn)));
        self
    }

    /// Has `team` search each move beside this engine, and chooses by `rule` from what all find. An
    /// engine is itself a [`ggp_merge::Search`], and so can be another's helper or a cluster's worker.
    #[must_use]
    pub fn with_team(self, team: Team, rule: Rule) -> Self {
        Self { team: Some((team, rule)), ..self }
    }

    /// The backend's name.
    pub fn backend_name(&self) -> &str {
        self.searcher.backend.name()
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The settings, to change between moves.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.settings
    }

    /// Searches for `color`'s best move, which is legal and repeats no position.
    ///
    /// The engine passes when the game is settled, and resigns when it is hopeless.
    pub fn choose(
        &mut self,
        game: &Game,
        color: Color,
        komi: Komi,
    ) -> Result<Decision, EngineError> {
        self.decide(Request::new(game, color, komi, Purpose::Move), None)
    }

    /// As [`choose`](Self::choose), in no more time than `color`'s `clock` allows.
    pub fn choose_on_clock(
        &mut self,
        game: &Game,
        color: Color,
        komi: Komi,
        clock: &Clock,
    ) -> Result<Decision, EngineError> {
        self.decide(Request::new(game, color, komi, Purpose::Move), Some(clock))
    }

    /// Chooses a move within the settings' limits, or from what it has found when `go_on` returns false. That is called
    /// as in [`ponder`](Self::ponder).
    pub fn choose_while(
        &mut self,
        game: &Game,
        color: Color,
        komi: Komi,
        go_on: impl Fn(&dyn Fn() -> Analysis) -> bool + Sync,
    ) -> Result<Decision, EngineError> {
        Request::new(game, color, komi, Purpose::Move)
            .observed(&go_on, |request| self.decide(request, None))
    }

    /// Searches for as long as the clock and the settings allow, and chooses a stone, a pass or to resign.
    pub(crate) fn decide(
        &mut self,
        request: Request<'_>,
        clock: Option<&Clock>,
    ) -> Result<Decision, EngineError> {
        let (started, Request { game, color, may_pass, .. }) = (Instant::now(), request);
        if self.settings.level < Level::FULL && self.evaluator().is_none() {
            return Err(EngineError::LevelWithoutEvaluator);
        }
        let allowed = clock.map(|clock| clock.allowance(game.board(), self.settings.lag));
        let most = self.settings.time.or(allowed.map(|_| Settings::MAX_TIME_ON_CLOCK));
        let time = allowed.into_iter().chain(most).min();
        let deadline = time.and_then(|time| started.checked_add(time));
        // An evaluator's ownership comes with its search, and playouts' takes time of its own.
        let keeps_time = may_pass && self.evaluator_on(game.size()).is_none();
        let time = time.map(|time| if keeps_time { time - time / PASS_TIME_DIVISOR } else { time });
        let request = &Request { time, ..request };
        let (result, merged) = self.search_with_team(request)?;
        let candidates = merged.as_ref().map_or(&result.candidates, |merged| &merged.candidates);
        let chooser = MoveChooser {
            request,
            settings: &self.settings,
            result: &result,
            candidates,
            deadline,
        };
        let (mut choice, mut best, mut win_rate) = chooser.decide(&mut self.searcher.backend)?;
        if let (Some(attention), Move::Play(point)) = (self.settings.level.attention(), best) {
            let (priors, ownership) = (self.searcher.priors(), result.ownership.as_deref());
            let alternatives = Alternatives { request, candidates, priors, ownership };
            best = alternatives.notice(point, attention, self.settings.seed).into();
            // The evaluator expects good play, so against a beginner no game is as lost as it says.
            choice = Choice::Move(best);
            let searched =
                candidates.iter().find(|one| one.play == best && one.totals.playouts > 0);
            win_rate = searched.map_or(win_rate, |one| one.win_rate(color));
        }
        let (elapsed, teamwork) = (started.elapsed(), merged.map(|merged| merged.teamwork));
        let SearchResult { candidates, reused, is_evaluated, .. } = result;
        Ok(Decision {
            color,
            choice,
            best,
            win_rate,
            candidates,
            reused,
            is_evaluated,
            elapsed,
            teamwork,
        })
    }

    fn search_with_team(
        &mut self,
        request: &Request<'_>,
    ) -> Result<(SearchResult, Option<TeamResult>), EngineError> {
        let Self { searcher, settings, team } = self;
        let Some((team, rule)) = team else {
            return Ok((searcher.search(settings, request)?, None));
        };
        let (result, merged) = merging::lead(team, *rule, searcher, settings, request)?;
        Ok((result, Some(merged)))
    }

    /// Searches to the settings' limits, and says how the game stands with `color` to move. With a team,
    /// the variations come in the team's order, with this engine's own totals.
    pub fn analyze(
        &mut self,
        game: &Game,
        color: Color,
        komi: Komi,
    ) -> Result<Analysis, EngineError> {
        self.analyze_on(Request::new(game, color, komi, Purpose::Totals))
    }

    /// Analyses within the settings' limits, or until `go_on` returns false. That is called as in
    /// [`ponder`](Self::ponder).
    pub fn analyze_while(
        &mut self,
        game: &Game,
        color: Color,
        komi: Komi,
        go_on: impl Fn(&dyn Fn() -> Analysis) -> bool + Sync,
    ) -> Result<Analysis, EngineError> {
        Request::new(game, color, komi, Purpose::Totals)
            .observed(&go_on, |request| self.analyze_on(request))
    }

    fn analyze_on(&mut self, request: Request<'_>) -> Result<Analysis, EngineError> {
        let request = &Request { time: self.settings.time, ..request };
        let (result, _) = self.search_with_team(request)?;
        Ok(self.explain(request, &result.candidates))
    }

    /// Searches without limits and without a team, until `go_on` returns false. The search's threads
    /// call it every few milliseconds, with a function that gives the analysis so far. To ponder the
    /// same game again goes on with the same tree.
    pub fn ponder(
        &mut self,
        game: &Game,
        color: Color,
        komi: Komi,
        go_on: impl Fn(&dyn Fn() -> Analysis) -> bool + Sync,
    ) -> Result<Analysis, EngineError> {
        self.ponder_on(Request::new(game, color, komi, Purpose::Pondering), &go_on)
    }

    pub(crate) fn ponder_on(
        &mut self,
        request: Request<'_>,
        go_on: Observer<'_>,
    ) -> Result<Analysis, EngineError> {
        let Self { searcher, settings, .. } = self;
        let result = request.observed(go_on, |request| searcher.search(settings, &request))?;
        Ok(self.explain(&request, &result.candidates))
    }

    /// The analysis of the last search, which found `candidates`.
    pub(crate) fn explain(&self, request: &Request<'_>, candidates: &[Candidate]) -> Analysis {
        self.searcher.analysis(&self.settings, request, candidates)
    }

    /// Who owns each point at the end of so many `playouts` from `position`.
    pub fn ownership(
        &mut self,
        position: Position,
        playouts: u64,
    ) -> Result<PointTotals, EngineError> {
        let jobs = [Job::new(position, playouts)];
        let batch =
            Batch::new(&jobs)?.with_policy(self.settings.policy).with_seed(self.settings.seed);
        let (mut totals, mut points) = ([Totals::default()], [PointTotals::default()]);
        self.searcher.backend.run_with_points(&batch, &mut totals, &mut points)?;
        BackendError::check_results(&batch, &totals, &points)?;
        let [points] = points;
        Ok(points)
    }

    /// Drops the tree, so that the next search does not depend on earlier ones.
    pub fn forget(&mut self) {
        self.searcher.forget();
    }

    /// Counts a finished game under its rules, without its dead stones. They are found from the
    /// evaluator's ownership if it gives any, and otherwise from playouts.
    pub fn final_count(&mut self, game: &Game, komi: Komi) -> Result<Count, EngineError> {
        let evaluated = self
            .evaluator_on(game.size())
            .map(|evaluator| evaluated::estimate(evaluator, game.board()));
        let estimate = match evaluated.transpose()?.flatten() {
            Some(estimate) => estimate,
            None => OwnershipEstimate::new(&mut self.searcher.backend, game.board(), None)?,
        };
        Ok(estimate.count(game, komi))
    }

    /// The area score of a finished board, without its dead stones.
    pub fn final_score(&mut self, board: &Board, komi: Komi) -> Result<Score, EngineError> {
        let game = Game::from_position(Position::from_board(*board, Color::Black));
        Ok(self.final_count(&game, komi)?.score)
    }

    /// Which stones of a finished board are alive, dead or in seki. It agrees with
    /// [`final_score`](Self::final_score).
    pub fn final_status(&mut self, board: &Board) -> Result<Status, EngineError> {
        let game = Game::from_position(Position::from_board(*board, Color::Black));
        Ok(self.final_count(&game, Komi::default())?.status)
    }

    /// Checks that the backend can play on a board of `size`.
    pub fn check_size(&mut self, size: Size) -> Result<(), EngineError> {
        let jobs = [Job::new(Position::new(size), 0)];
        self.searcher.backend.run_one(&Batch::new(&jobs)?.with_policy(self.settings.policy))?;
        Ok(())
    }
}

/// As another engine's worker, an engine keeps its own search, policy and backend. Its limit on playouts,
/// if it has one, replaces the task's. Its time is the shorter of its own and the task's. For an engine that
/// searches with an evaluator it only evaluates, and must have the same one.
impl ggp_merge::Search for Engine {
    fn search(&mut self, task: &Task, progress: &Progress<'_>) -> Result<Vec<Child>, SearchError> {
        merging::follow(task, progress, &mut self.searcher, &self.settings)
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
    /// The evaluator returned an error.
    #[error("the evaluator failed: {0}")]
    Evaluator(EvaluatorError),
    /// The evaluator's answer breaks the contract of [`Evaluation`](crate::Evaluation).
    #[error("the evaluator's answer is wrong: {0}")]
    BadEvaluation(String),
    /// A number in [`Settings::puct`] is out of its range.
    #[error(transparent)]
    Puct(#[from] PuctError),
    /// Without [a fingerprint](Evaluator::fingerprint), a team cannot know that its workers have the same evaluator.
    #[error("an evaluator without a fingerprint cannot search in a team")]
    EvaluatorInTeam,
    /// Weak levels choose by an evaluator's priors.
    #[error("a level below 10 needs a network")]
    LevelWithoutEvaluator,
}

// An evaluator's boxed error would take these away. It is only ever read, so no panic leaves it half changed.
impl UnwindSafe for EngineError {}
impl RefUnwindSafe for EngineError {}
