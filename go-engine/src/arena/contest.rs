//! One game, from the first move to the result.

use std::time::{Duration, Instant};

use go_core::{Color, Game, IllegalMove, Scoring};

use super::remote::Remote;
use super::{Ending, Foul, Outcome, Terms};
use crate::gtp::{Client, ClientError};
use crate::{Choice, Clock, Engine, EngineError, Overtime};

/// Our moves are timed in this process, so they lag only by what a search may overrun.
const OWN_LAG: Duration = Duration::from_millis(20);

/// Plays one game with our `engine` as `color`.
///
/// The opponent's moves are held to simple ko, since its rules may allow a longer repetition. The
/// `referee` scores the game, or without one [our engine](Engine::final_count) does. A referee may
/// count an area as it stands, so under area scoring our engine captures dead stones.
pub fn play_game(
    engine: &mut Engine,
    color: Color,
    opponent: &mut Client,
    referee: Option<&mut Client>,
    terms: &Terms,
) -> Result<Outcome, ArenaError> {
    let opponent = Remote { client: opponent, terms };
    let (game, clocks) = (Game::new(terms.size).with_rules(terms.rules), [terms.clock; 2]);
    engine.forget();
    engine.warm_up(terms.size)?;
    let (usual, settings) = (engine.settings().clone(), engine.settings_mut());
    settings.captures_dead_stones = terms.rules.scoring == Scoring::Area;
    settings.lag = usual.lag.min(OWN_LAG);
    let mut contest =
        Contest { engine, color, opponent, terms, game, clocks, opponent_started: None };
    let stop = contest.play().err();
    let Contest { engine, game, opponent, opponent_started, .. } = contest;
    let cpu_times = opponent.client.cpu_time().zip(opponent_started);
    let opponent_cpu_time = cpu_times.map(|(now, started)| now.saturating_sub(started));
    let mut own_count = None;
    *engine.settings_mut() = usual;
    let ending = match (stop, referee) {
        (Some(Stop::Ended(ending)), _) => ending,
        (Some(Stop::Failed(error)), _) => return Err(error),
        (None, Some(client)) => {
            own_count = Some(engine.final_count(&game, terms.komi)?.score);
            Ending::Scored(Remote { client, terms }.score(&game).map_err(ArenaError::Referee)?)
        }
        (None, None) => Ending::Scored(engine.final_count(&game, terms.komi)?.score),
    };
    Ok(Outcome { color, game, ending, own_count, opponent_cpu_time })
}

/// Why a game has no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ArenaError {
    /// Our engine's search failed.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// Our engine chose an illegal move, which is a fault in this crate.
    #[error("our engine chose an illegal move: {0}")]
    OwnIllegalMove(IllegalMove),
    /// The referee gave no score.
    #[error("the referee {0}")]
    Referee(ClientError),
}

/// What stops a game before it can be scored.
enum Stop {
    Ended(Ending),
    Failed(ArenaError),
}

impl<T: Into<Foul>> From<T> for Stop {
    fn from(foul: T) -> Self {
        Self::Ended(Ending::Forfeited(foul.into()))
    }
}

struct Contest<'a> {
    engine: &'a mut Engine,
    color: Color,
    opponent: Remote<'a>,
    terms: &'a Terms,
    game: Game,
    clocks: [Option<Duration>; 2],
    /// The opponent's CPU time once it was ready to play.
    opponent_started: Option<Duration>,
}

impl Contest<'_> {
    fn play(&mut self) -> Result<(), Stop> {
        self.opponent.start_game()?;
        if let Some(clock) = self.terms.clock {
            self.opponent.start_clock(clock)?;
        }
        self.opponent_started = self.opponent.client.cpu_time();
        let move_limit = self.terms.size.move_limit() as usize;
        while !self.game.is_over() && self.game.move_count() < move_limit {
            if self.game.position().to_move() == self.color {
                self.own_turn()?;
            } else {
                self.opponents_turn()?;
            }
        }
        Ok(())
    }

    fn own_turn(&mut self) -> Result<(), Stop> {
        let (color, komi) = (self.color, self.terms.komi);
        let decision = match self.clocks[color.index()].map(|left| Clock::new(left, Overtime::None))
        {
            Some(clock) => self.engine.choose_on_clock(&self.game, color, komi, &clock),
            None => self.engine.choose(&self.game, color, komi),
        };
        let decision = decision.map_err(|error| Stop::Failed(error.into()))?;
        if let Some(left) = &mut self.clocks[color.index()] {
            *left = left.checked_sub(decision.elapsed).ok_or(Stop::Ended(Ending::OutOfTime))?;
        }
        let Choice::Move(chosen) = decision.choice else {
            return Err(Stop::Ended(Ending::Resigned(color)));
        };
        self.game
            .play(color, chosen)
            .map_err(|why| Stop::Failed(ArenaError::OwnIllegalMove(why)))?;
        Ok(self.opponent.tell(color, chosen)?)
    }

    fn opponents_turn(&mut self) -> Result<(), Stop> {
        let color = !self.color;
        let clock = &mut self.clocks[color.index()];
        if let Some(left) = *clock {
            self.opponent.tell_time(color, left)?;
        }
        let started = Instant::now();
        let choice = self.opponent.choose(color, clock.unwrap_or(self.terms.patience))?;
        *clock = clock.map(|left| left.saturating_sub(started.elapsed()));

        let Choice::Move(chosen) = choice else { return Err(Stop::Ended(Ending::Resigned(color))) };
        self.game
            .play_allowing_repetition(color, chosen)
            .map_err(|why| Foul::Illegal(chosen, why))?;
        Ok(())
    }
}
