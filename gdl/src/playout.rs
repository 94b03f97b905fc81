//! Requests for random playouts, and their results.

use std::time::Instant;

use crate::{Error, Move, State, StateMachine};

/// A playout that has not ended after this many joint moves is scored as it stands.
pub const MAX_MOVES: u32 = 10_000;

/// Some playouts from one state.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Job {
    /// The state that they start from.
    pub state: State,
    /// How many to play.
    pub playouts: u32,
    /// Any number, which comes back in the [`Outcome`].
    pub ticket: usize,
    /// If set, asks for the best [`Line`] among the playouts that give the first role at least this
    /// goal.
    pub line_from: Option<u8>,
}

impl Job {
    /// A job with the ticket 0, which asks for no line.
    pub fn new(state: State, playouts: u32) -> Self {
        Self { state, playouts, ticket: 0, line_from: None }
    }
}

/// A [`Job`] that has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The job's ticket.
    pub ticket: usize,
    /// The sums over all its playouts.
    pub totals: Totals,
    /// The line that it asked for.
    pub line: Option<Line>,
}

impl Outcome {
    pub(crate) fn new(job: &Job, roles: usize) -> Self {
        Self { ticket: job.ticket, totals: Totals::new(roles), line: None }
    }

    /// Whether a playout that reached a terminal state with this goal should become the line.
    pub(crate) fn wants_line(&self, job: &Job, goal: u8) -> bool {
        job.line_from.is_some_and(|least| goal >= least)
            && self.line.as_ref().is_none_or(|line| goal > line.goal)
    }
}

/// A playout that reached a terminal state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The first role's goal.
    pub goal: u8,
    /// Every role's first move, then every role's second, and so on.
    pub moves: Vec<Move>,
}

/// Sums over playouts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// The number of playouts.
    pub playouts: u64,
    /// The number of joint moves in them.
    pub moves: u64,
    /// For each role, the sum of its [`goal`](crate::goal)s.
    pub goals: Vec<u64>,
    /// The playouts that reached [`MAX_MOVES`], or a state in which a role has no legal move.
    pub unfinished: u64,
    /// The playouts that reached a terminal state in which a role has no goal, or several.
    pub bad_goals: u64,
}

impl Totals {
    /// The totals of no playouts.
    pub fn new(roles: usize) -> Self {
        Self { playouts: 0, moves: 0, goals: vec![0; roles], unfinished: 0, bad_goals: 0 }
    }

    /// Adds the playouts of `other`.
    pub fn add(&mut self, other: &Self) {
        self.playouts += other.playouts;
        self.moves += other.moves;
        self.goals.iter_mut().zip(&other.goals).for_each(|(sum, goals)| *sum += goals);
        self.unfinished += other.unfinished;
        self.bad_goals += other.bad_goals;
    }

    /// What the playouts have shown to be wrong with the game.
    pub fn warnings(&self) -> Vec<String> {
        let unfinished = format!(
            "some games reach {MAX_MOVES} moves or leave a role without a move, and are scored there"
        );
        let bad_goals =
            "some games end with no goal for a role, or with several; it gets the lowest, or 0";
        let warnings = [(self.unfinished, unfinished), (self.bad_goals, bad_goals.to_owned())];
        warnings.into_iter().filter(|&(count, _)| count > 0).map(|(_, warning)| warning).collect()
    }

    /// Each role's mean goal, or 0 if there are no playouts.
    pub fn mean_goals(&self) -> Vec<f64> {
        self.goals.iter().map(|&sum| sum as f64 / self.playouts.max(1) as f64).collect()
    }
}

/// Plays `playouts` random games from `state`, on a machine that has no other jobs. After `until` it
/// starts no more, but ends those that it has begun, so that short games are not favoured.
pub fn play_out(
    machine: &mut (impl StateMachine + ?Sized),
    state: &State,
    mut playouts: u64,
    until: Option<Instant>,
) -> Result<Totals, Error> {
    let (mut totals, mut outcomes) = (Totals::new(machine.rules().roles().len()), Vec::new());
    loop {
        while playouts > 0 && machine.vacancies() > 0 {
            let count = playouts.min(machine.lanes().into());
            machine.submit(Job::new(state.clone(), count as u32))?;
            let is_late = until.is_some_and(|until| Instant::now() >= until);
            playouts = if is_late { 0 } else { playouts - count };
        }
        let has_jobs = machine.advance(&mut outcomes)?;
        outcomes.drain(..).for_each(|outcome| totals.add(&outcome.totals));
        if playouts == 0 && !has_jobs {
            return Ok(totals);
        }
    }
}
