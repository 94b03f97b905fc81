//! The results of a match, and how far they can be trusted.

use super::{Ending, Outcome};
use crate::interval;

/// Our engine's results. Each game counts in exactly one field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Games won on the board or by resignation.
    pub wins: u64,
    /// Games lost on the board, by resignation or on time.
    pub losses: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games that the opponent forfeited. They say nothing of strength, so they are not wins.
    pub forfeits: u64,
}

impl Tally {
    /// Adds a game.
    pub fn record(&mut self, outcome: &Outcome) {
        *match (&outcome.ending, outcome.winner()) {
            (Ending::Forfeited(_), _) => &mut self.forfeits,
            (_, Some(winner)) if winner == outcome.color => &mut self.wins,
            (_, Some(_)) => &mut self.losses,
            (_, None) => &mut self.draws,
        } += 1;
    }

    /// The number of games.
    pub fn games(&self) -> u64 {
        self.wins + self.losses + self.draws + self.forfeits
    }

    /// Wilson's 95% interval for our share of wins, without forfeits and with a draw as half a win.
    pub fn interval(&self) -> [f64; 2] {
        let (points, games) = self.points_and_games();
        interval::wilson(points, games)
    }

    /// By how many Elo points our share of wins puts us ahead, unless no game counts. It is infinite if
    /// we won or lost them all.
    pub fn elo(&self) -> Option<f64> {
        let (points, games) = self.points_and_games();
        (games > 0.0).then(|| elo_of(points / games))
    }

    /// The [interval](Self::interval) in Elo points.
    pub fn elo_interval(&self) -> [f64; 2] {
        self.interval().map(elo_of)
    }

    fn points_and_games(&self) -> (f64, f64) {
        (self.wins as f64 + self.draws as f64 / 2.0, (self.games() - self.forfeits) as f64)
    }
}

/// Odds of ten to one are 400 points.
fn elo_of(share: f64) -> f64 {
    400.0 * (share / (1.0 - share)).log10()
}

#[cfg(test)]
mod tests {
    use super::Tally;

    #[test]
    fn intervals_match_wilsons_formula() {
        for (wins, losses, draws, expected) in [
            (0, 0, 0, [0.0, 1.0]),
            (0, 20, 0, [0.0, 0.1611]),
            (90, 10, 0, [0.8256, 0.9448]),
            (4, 4, 2, [0.2366, 0.7634]),
        ] {
            let interval = Tally { wins, losses, draws, forfeits: 7 }.interval();
            assert_eq!(interval.map(|end| (end * 1e4).round() / 1e4), expected);
        }
    }

    #[test]
    fn elo_follows_the_odds_and_is_unbounded_only_after_a_sweep() {
        let tally = |wins, losses, draws| Tally { wins, losses, draws, forfeits: 3 };
        assert_eq!(tally(10, 1, 0).elo().map(f64::round), Some(400.0));
        assert_eq!(tally(0, 2, 2).elo().map(f64::round), Some(-191.0));
        assert_eq!(tally(0, 0, 0).elo(), None);
        assert_eq!(tally(90, 10, 0).elo_interval().map(f64::round), [270.0, 493.0]);
        for games in 1..200 {
            let ([low, high], [other_low, _]) =
                (tally(games, 0, 0).elo_interval(), tally(0, games, 0).elo_interval());
            assert!(low.is_finite() && high == f64::INFINITY && other_low == f64::NEG_INFINITY);
        }
    }
}
