//! What a search found.

use std::{cmp::Reverse, fmt, time::Duration};

use go_core::{Color, Komi, Move, Totals};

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

/// A legal move, with the results of its playouts or visits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The move.
    pub play: Move,
    /// The playouts that began with it. A tree search may give it none. With an evaluator they are its
    /// visits, and the wins and the balance are rounded.
    pub totals: Totals,
    /// An evaluator's mean, which whole wins would round too coarsely.
    black_win_rate: Option<f64>,
    /// Black's lead, after komi.
    score: f64,
}

/// Its numbers are never NaN.
impl Eq for Candidate {}

impl Candidate {
    pub(crate) fn played_out(play: Move, totals: Totals, area_komi: Komi) -> Self {
        Self { play, totals, black_win_rate: None, score: totals.mean_balance() - area_komi.get() }
    }

    pub(crate) fn evaluated(
        play: Move,
        visits: u64,
        black_win_rate: f64,
        score: f64,
        komi: Komi,
    ) -> Self {
        let mut totals = Totals::default();
        totals.playouts = visits;
        totals.black_wins = ((black_win_rate * visits as f64).round() as u64).min(visits);
        totals.white_wins = visits - totals.black_wins;
        totals.balance = ((score + komi.get()) * visits as f64).round() as i64;
        Self { play, totals, black_win_rate: Some(black_win_rate), score }
    }

    pub(crate) fn unvisited(play: Move) -> Self {
        Self { play, totals: Totals::default(), black_win_rate: None, score: 0.0 }
    }

    /// `color`'s chance to win after the move, with a draw as half a win. It is 0 if the move had no visit.
    pub fn win_rate(&self, color: Color) -> f64 {
        match (self.black_win_rate, color) {
            (Some(black), Color::Black) => black,
            (Some(black), Color::White) => 1.0 - black,
            (None, _) => self.totals.win_rate(color),
        }
    }

    /// `color`'s mean lead after the move, in points and with komi. It means nothing if the move had no visit.
    pub fn lead(&self, color: Color) -> f64 {
        if color == Color::Black { self.score } else { -self.score }
    }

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
    /// Whether an [`Evaluator`](crate::Evaluator) valued the leaves, so that the playouts are visits.
    pub is_evaluated: bool,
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
    /// The playouts or visits that this search made.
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
        let unit = if self.is_evaluated { "visits" } else { "playouts" };
        write!(f, "{color} {choice:<4} wins {percent:5.1}% ({playouts} {unit} in {seconds:.2} s)")?;
        self.teamwork.map_or(Ok(()), |teamwork| write!(f, "; {teamwork}"))
    }
}

/// It always says "workers", so that a script has one form to read.
impl fmt::Display for Teamwork {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "merged {} workers, {} playouts", self.workers, self.playouts)
    }
}
