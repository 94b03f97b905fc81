//! What a match prints at its end.

use std::io::{self, Write};
use std::time::Duration;

use go_engine::arena::{Ending, Outcome, Tally};
use serde_json::json;

/// The sums over a match's games.
#[derive(Default)]
pub(crate) struct MatchReport {
    pub(crate) tally: Tally,
    /// The moves and the CPU time of our side, and of the opponent's.
    moves: [u64; 2],
    cpu_times: [Option<Duration>; 2],
    /// The games that a referee scored, and those in which our own count has the same winner.
    refereed: u64,
    same_winner: u64,
}

impl MatchReport {
    pub(crate) fn record(&mut self, outcome: &Outcome) {
        self.tally.record(outcome);
        outcome
            .game
            .moves()
            .for_each(|(color, _)| self.moves[usize::from(color != outcome.color)] += 1);
        if let Some(time) = outcome.opponent_cpu_time {
            *self.cpu_times[1].get_or_insert_default() += time;
        }
        if let (Ending::Scored(score), Some(own)) = (&outcome.ending, outcome.own_count) {
            self.refereed += 1;
            self.same_winner += u64::from(score.winner() == own.winner());
        }
    }

    pub(crate) fn set_own_cpu_time(&mut self, time: Option<Duration>) {
        self.cpu_times[0] = time;
    }

    /// JSON that `must_repeat` for its seed leaves out the CPU times.
    pub(crate) fn print(&self, seed: u64, as_json: bool, must_repeat: bool) -> io::Result<()> {
        let per_move = [0, 1].map(|side| {
            let time = self.cpu_times[side].filter(|_| self.moves[side] > 0);
            time.map(|time| time.as_secs_f64() / self.moves[side] as f64)
        });
        let Self { tally, refereed, same_winner, .. } = self;
        let Tally { wins, losses, draws, forfeits, .. } = tally;
        let (games, interval, mut out) = (tally.games(), tally.interval(), io::stdout().lock());
        if as_json {
            // An infinite number becomes null.
            let mut report = json!({
                "games": games,
                "wins": wins,
                "losses": losses,
                "draws": draws,
                "forfeits": forfeits,
                "interval": interval,
                "elo": tally.elo(),
                "elo_interval": tally.elo_interval(),
                "seed": seed,
                "refereed": refereed,
                "same_winner": same_winner,
            });
            if !must_repeat {
                report["cpu_seconds_per_move"] =
                    json!({ "ours": per_move[0], "opponent": per_move[1] });
            }
            return writeln!(out, "{report}");
        }
        let [low, high] = interval.map(|share| 100.0 * share);
        writeln!(
            out,
            "games {games}: won {wins}, lost {losses}, drawn {draws}, forfeited to us {forfeits}"
        )?;
        writeln!(out, "share of wins without forfeits: {low:.1}% to {high:.1}% (95% interval)")?;
        if let ([low, high], Some(elo)) = (tally.elo_interval(), tally.elo()) {
            writeln!(out, "Elo difference: {elo:+.0}, from {low:+.0} to {high:+.0}")?;
        }
        let [ours, theirs] =
            per_move.map(|time| time.map_or("unknown".to_owned(), |time| format!("{time:.4}")));
        writeln!(out, "CPU seconds a move: ours {ours}, the opponent's {theirs}")?;
        if *refereed > 0 {
            writeln!(
                out,
                "our count has the referee's winner in {same_winner} of {refereed} games"
            )?;
        }
        Ok(())
    }
}
