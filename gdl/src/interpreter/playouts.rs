//! Random games, a move at a time: the plain twin of the lanes.

use std::collections::VecDeque;

use fastrand::Rng;

use crate::{Error, Job, Line, MAX_MOVES, Move, Outcome, State, StateMachine, goal};

#[derive(Debug)]
pub(super) struct Playouts {
    random: Rng,
    jobs: VecDeque<(Job, Outcome)>,
    /// The first job's game in progress, and its moves so far.
    game: Option<(State, Vec<Move>)>,
    /// Set when a line is recorded. Its moves will reach the caller, and so must stay pinned.
    pub(super) has_new_line: bool,
}

impl Default for Playouts {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Playouts {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            random: Rng::with_seed(seed),
            jobs: VecDeque::new(),
            game: None,
            has_new_line: false,
        }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.jobs.is_empty()
    }

    pub(super) fn is_between_games(&self) -> bool {
        self.game.is_none()
    }

    pub(super) fn submit(&mut self, job: Job, roles: usize) {
        let outcome = Outcome::new(&job, roles);
        self.jobs.push_back((job, outcome));
    }

    pub(super) fn advance(
        &mut self,
        machine: &mut impl StateMachine,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<(), Error> {
        let is_done =
            |(job, outcome): &mut (Job, Outcome)| outcome.totals.playouts == job.playouts.into();
        if self.jobs.front_mut().is_some_and(|first| !is_done(first)) {
            self.step(machine).inspect_err(|_| self.jobs.clear())?;
        }
        outcomes.extend(self.jobs.pop_front_if(is_done).map(|(_, outcome)| outcome));
        Ok(())
    }

    fn step(&mut self, machine: &mut impl StateMachine) -> Result<(), Error> {
        let (job, outcome) = &mut self.jobs[0];
        let (state, mut moves) =
            self.game.take().unwrap_or_else(|| (job.state.clone(), Vec::new()));
        let roles = outcome.totals.goals.len();
        let (played, is_terminal) = (moves.len() / roles, machine.is_terminal(&state)?);
        if !is_terminal && played < MAX_MOVES as usize {
            for role in 0..roles {
                moves.extend(self.random.choice(machine.legal_moves(&state, role)?));
            }
            if let Some(joint_move) = moves.get(played * roles..(played + 1) * roles) {
                self.game = Some((machine.next_state(&state, joint_move)?, moves));
                return Ok(());
            }
        }
        let values = (0..roles).map(|role| machine.goal_values(&state, role));
        let (values, totals) = (values.collect::<Result<Vec<_>, _>>()?, &mut outcome.totals);
        totals.playouts += 1;
        totals.moves += played as u64;
        totals.goals.iter_mut().zip(&values).for_each(|(sum, own)| *sum += u64::from(goal(own)));
        totals.unfinished += u64::from(!is_terminal);
        totals.bad_goals += u64::from(is_terminal && values.iter().any(|own| own.len() != 1));
        if is_terminal && outcome.wants_line(job, goal(&values[0])) {
            outcome.line = Some(Line { goal: goal(&values[0]), moves });
            self.has_new_line = true;
        }
        Ok(())
    }
}
