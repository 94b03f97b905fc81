//! The results of a match, and how far they can be trusted.

use super::{Ending, Outcome};

/// The normal distribution has 95% of its weight within this many standard deviations.
const Z_95: f64 = 1.959_964;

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
        let games = (self.games() - self.forfeits) as f64;
        let points = self.wins as f64 + self.draws as f64 / 2.0;
        let z_squared = Z_95 * Z_95;
        let center = points + z_squared / 2.0;
        let spread = Z_95 * (points * (games - points) / games.max(1.0) + z_squared / 4.0).sqrt();
        [center - spread, center + spread].map(|end| (end / (games + z_squared)).clamp(0.0, 1.0))
    }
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
}
