//! What a search found.

use std::{cmp::Reverse, fmt, time::Duration};

use go_core::{Color, Move, Totals};

/// A move, or giving up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// A stone or a pass.
    Move(Move),
    /// The game is hopeless.
    Resign,
}

/// As GTP writes it: `D4`, `pass` or `resign`.
impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(chosen) => chosen.fmt(f),
            Self::Resign => f.pad("resign"),
        }
    }
}

/// A legal move, with the results of its playouts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Candidate {
    /// The move.
    pub play: Move,
    /// The playouts that began with it. A tree search may give it none.
    pub totals: Totals,
}

impl Candidate {
    /// `(2 * wins + draws, summed lead)`, which orders candidates that have equal playouts. The lead keeps
    /// play sensible once the result is certain.
    pub(crate) fn merit(&self, color: Color) -> (u64, i64) {
        let totals = &self.totals;
        let lead = if color == Color::Black { totals.balance } else { -totals.balance };
        (2 * totals.wins(color) + totals.draws(), lead)
    }

    /// Puts `color`'s best first.
    pub(crate) fn rank(candidates: &mut [Self], color: Color) {
        candidates.sort_by_key(|one| Reverse((one.totals.playouts, one.merit(color))));
    }
}

/// The engine's choice, and the evidence for it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decision {
    /// The side that moves.
    pub color: Color,
    /// What it does.
    pub choice: Choice,
    /// The move that it chose, or would have if it had not resigned.
    pub best: Move,
    /// Its share of wins after that move.
    pub win_rate: f64,
    /// Every legal move and the pass, best first.
    pub candidates: Vec<Candidate>,
    /// How many of the candidates' playouts came with the tree from earlier moves.
    pub reused: u64,
    /// How long the search took.
    pub elapsed: Duration,
    /// What went into the choice, if the engine has a team. The candidates are then in the team's
    /// order, but their totals are still this engine's own.
    pub teamwork: Option<Teamwork>,
}

/// The searches that were merged for a move, the engine's own included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Teamwork {
    /// Those that made any playout.
    pub workers: usize,
    /// The playouts at their roots, with any that came with a tree from earlier moves.
    pub playouts: u64,
}

impl Decision {
    /// The playouts that this search made.
    pub fn playouts(&self) -> u64 {
        let all: u64 = self.candidates.iter().map(|candidate| candidate.totals.playouts).sum();
        all.saturating_sub(self.reused)
    }
}

/// One line for a log.
impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { color, choice, win_rate, elapsed, .. } = self;
        let (percent, playouts, seconds) =
            (100.0 * win_rate, self.playouts(), elapsed.as_secs_f64());
        write!(
            f,
            "{color} {choice:<4} wins {percent:5.1}% ({playouts} playouts in {seconds:.2} s)"
        )?;
        self.teamwork.map_or(Ok(()), |teamwork| write!(f, "; {teamwork}"))
    }
}

/// It always says "workers", so that a script has one form to read.
impl fmt::Display for Teamwork {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "merged {} workers, {} playouts", self.workers, self.playouts)
    }
}
