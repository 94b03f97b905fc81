//! How a game ended.

use std::fmt;
use std::time::Duration;

use go_core::{Color, Game, IllegalMove, Move, Score};

use crate::gtp::ClientError;

/// A finished game.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Our engine's colour.
    pub color: Color,
    /// The moves that were played.
    pub game: Game,
    /// How it ended.
    pub ending: Ending,
    /// Our engine's count, if a referee scored the game.
    pub own_count: Option<Score>,
    /// The CPU time that the opponent used for the game, where [the system says](crate::gtp::Client::cpu_time).
    pub opponent_cpu_time: Option<Duration>,
}

impl Outcome {
    /// The winner, or `None` for a draw.
    pub fn winner(&self) -> Option<Color> {
        match self.ending {
            Ending::Scored(score) => score.winner(),
            Ending::Resigned(loser) => Some(!loser),
            Ending::OutOfTime => Some(!self.color),
            Ending::Forfeited(_) => Some(self.color),
        }
    }
}

/// One line for a log, from our engine's side.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match (&self.ending, self.winner()) {
            (Ending::Forfeited(_), _) => "forfeit",
            (_, Some(winner)) if winner == self.color => "won",
            (_, Some(_)) => "lost",
            (_, None) => "drawn",
        };
        write!(f, "{verdict} as {} after {} moves: ", self.color, self.game.move_count())?;
        match &self.ending {
            Ending::Scored(score) => {
                match self.own_count.filter(|own| own.to_string() != score.to_string()) {
                    Some(own) => write!(f, "{score}, which we count as {own}"),
                    None => write!(f, "{score}"),
                }
            }
            Ending::Resigned(loser) => write!(f, "{loser} resigned"),
            Ending::OutOfTime => f.write_str("our clock ran out"),
            Ending::Forfeited(foul) => write!(f, "the opponent {foul}"),
        }
    }
}

/// How a game ended.
#[derive(Debug)]
#[non_exhaustive]
pub enum Ending {
    /// Both sides passed, or the game reached the [move limit](go_core::Size::move_limit).
    Scored(Score),
    /// This side resigned.
    Resigned(Color),
    /// Our engine's clock ran out.
    OutOfTime,
    /// The opponent could not finish the game. It may be of no more use.
    Forfeited(Foul),
}

/// What makes an opponent forfeit.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Foul {
    /// It died, hung, ran out of time, or did not keep to GTP.
    #[error(transparent)]
    Protocol(#[from] ClientError),
    /// It made an illegal move.
    #[error("made the illegal move {0}: {1}")]
    Illegal(Move, IllegalMove),
}
