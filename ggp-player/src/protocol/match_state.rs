//! The state of one match, as the manager has reported it, and the player that takes part.

use std::collections::{BTreeSet, VecDeque};
use std::time::Instant;

use gdl::{Error, State, StateMachine};

use super::{Log, Refusal};
use crate::player::Deadlines;
use crate::{Decision, Game, PlayError, Player, arena};

#[derive(Debug)]
pub(super) struct MatchState {
    pub(super) game: Game,
    player: Player,
    role: usize,
    /// `None` until the initial state has been worked out.
    facts: Option<Vec<String>>,
    /// Reported joint moves after that state, which there has been no time to apply.
    backlog: VecDeque<Vec<String>>,
    /// What has been logged, and need not be again.
    logged: BTreeSet<String>,
}

enum FollowError {
    Illegal(Refusal),
    Reasoner(Error),
}

impl From<Error> for FollowError {
    fn from(error: Error) -> Self {
        Self::Reasoner(error)
    }
}

impl MatchState {
    pub(super) fn new(game: Game, player: Player, role: usize) -> Self {
        Self { game, player, role, facts: None, backlog: VecDeque::new(), logged: BTreeSet::new() }
    }

    /// Applies the joint move, if there is one, and returns the facts after it. An illegal move
    /// changes nothing. A move that the reasoner cannot apply in time stays in the backlog.
    pub(super) fn follow(
        &mut self,
        moves: Vec<String>,
        deadline: Instant,
    ) -> Result<Vec<String>, Refusal> {
        let (count, roles) = (moves.len(), self.game.rules().roles().len());
        if count != roles && count != 0 {
            return Err(Refusal::new(format!(
                "the game has {roles} roles, and the request {count} moves"
            )));
        }
        self.backlog.extend((count > 0).then_some(moves));
        let outcome = match self.catch_up(deadline) {
            Err(FollowError::Reasoner(error))
                if self.player.may_try_again(&error, Some(deadline)) =>
            {
                self.catch_up(deadline)
            }
            outcome => outcome,
        };
        outcome.map_err(|failure| match failure {
            FollowError::Illegal(refusal) => refusal,
            FollowError::Reasoner(error) => PlayError::from(error).into(),
        })
    }

    /// Works through the backlog.
    fn catch_up(&mut self, deadline: Instant) -> Result<Vec<String>, FollowError> {
        let machine = self.player.machine(Some(deadline));
        let mut state = match &self.facts {
            Some(facts) => machine.state_of(facts)?,
            None => machine.initial_state()?,
        };
        let mut outcome = Ok(());
        while let Some(moves) = self.backlog.pop_front() {
            match apply(machine, &state, &moves) {
                Ok(next) => state = next,
                Err(illegal @ FollowError::Illegal(_)) => outcome = Err(illegal),
                Err(failure) => {
                    self.backlog.push_front(moves);
                    outcome = Err(failure);
                    break;
                }
            }
        }
        let facts = self.facts.insert(machine.facts(&state));
        outcome.map(|()| facts.clone())
    }

    /// Chooses a move with [`Player::decide`], and logs each warning the first time that it
    /// appears.
    pub(super) fn choose_move(
        &mut self,
        facts: &[String],
        clock: Deadlines,
        should_search: impl FnOnce(usize, usize) -> bool,
        log: &Log,
    ) -> Result<Decision, PlayError> {
        let decision = self.player.decide(facts, self.role, Some(clock), should_search)?;
        let grounding = self.game.grounding().map(|outcome| match outcome {
            Ok(network) => format!("playing on a network of {} gates", network.gates()),
            Err(error) => {
                format!("warning: playing on the interpreter, since grounding failed: {error}")
            }
        });
        let warnings = decision.warnings.iter().map(|warning| format!("warning: {warning}"));
        for line in grounding.into_iter().chain(warnings) {
            if self.logged.insert(line.clone()) {
                log(&line);
            }
        }
        Ok(decision)
    }

    /// Logs how the match ended.
    pub(super) fn report(
        &mut self,
        moves: Vec<String>,
        deadline: Instant,
        log: &Log,
    ) -> Result<(), Refusal> {
        let (facts, mut warnings) = (self.follow(moves, deadline)?, Vec::new());
        let machine = self.player.machine(Some(deadline));
        let goals =
            machine.state_of(&facts).and_then(|state| arena::score(machine, &state, &mut warnings));
        let goals = goals.map_err(PlayError::from)?;
        warnings.iter().for_each(|warning| log(&format!("warning: {warning}")));
        let goals = self
            .game
            .rules()
            .roles()
            .iter()
            .zip(goals)
            .map(|(role, goal)| format!("{role} {goal}"));
        log(&format!("goals: {}", Vec::from_iter(goals).join(", ")));
        Ok(())
    }
}

fn apply(
    machine: &mut dyn StateMachine,
    state: &State,
    spellings: &[String],
) -> Result<State, FollowError> {
    let mut moves = Vec::new();
    for (role, spelling) in spellings.iter().enumerate() {
        moves.push(gdl::find_move(machine, state, role, spelling)?.ok_or_else(|| {
            let (role, shown) =
                (&machine.rules().roles()[role], String::from_iter(spelling.chars().take(60)));
            FollowError::Illegal(Refusal::new(format!("`{shown}` is not a legal move of `{role}`")))
        })?);
    }
    Ok(machine.next_state(state, &moves)?)
}
