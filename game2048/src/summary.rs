//! The statistics of many games.

use std::collections::BTreeMap;
use std::vec::Vec;

use crate::{Game, WideGame};

/// The scores and largest tiles of some games.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    scores: Vec<u64>,
    games_by_max_tile: BTreeMap<u32, usize>,
}

impl Summary {
    /// Counts a game as it stands.
    pub fn add(&mut self, game: &Game) {
        self.add_result(game.score(), game.board().max_tile());
    }

    /// Counts a wide game as it stands.
    pub fn add_wide(&mut self, game: &WideGame) {
        self.add_result(game.score(), game.board().max_tile());
    }

    /// Counts a game from its score and its largest tile.
    pub fn add_result(&mut self, score: u64, max_tile: u32) {
        self.scores.push(score);
        *self.games_by_max_tile.entry(max_tile).or_default() += 1;
    }

    /// How many games it counts.
    pub fn games(&self) -> usize {
        self.scores.len()
    }

    /// The mean score, or NaN without games.
    pub fn mean(&self) -> f64 {
        self.scores.iter().sum::<u64>() as f64 / self.games() as f64
    }

    /// The median score, or NaN without games.
    pub fn median(&self) -> f64 {
        let mut scores = self.scores.clone();
        scores.sort_unstable();
        let at = |index: usize| scores.get(index).map_or(f64::NAN, |&score| score as f64);
        (at(self.games().saturating_sub(1) / 2) + at(self.games() / 2)) / 2.0
    }

    /// The mean's 95% interval, `mean ± 1.96 * sqrt(variance / games)`. It is too narrow with fewer
    /// than about 30 games, and NaN with fewer than two.
    pub fn interval(&self) -> [f64; 2] {
        let (mean, games) = (self.mean(), self.games() as f64);
        let squares: f64 = self.scores.iter().map(|&score| (score as f64 - mean).powi(2)).sum();
        let margin = 1.96 * (squares / (games - 1.0) / games).sqrt();
        [mean - margin, mean + margin]
    }

    /// The share of games that reached each tile, from the largest that all reached upwards.
    pub fn reached(&self) -> Vec<(u32, f64)> {
        let tiles = &self.games_by_max_tile;
        let first = tiles.keys().next().copied();
        let share = |tile| {
            let games: usize = tiles.range(tile..).map(|(_, games)| games).sum();
            (games > 0).then(|| (tile, games as f64 / self.games() as f64))
        };
        core::iter::successors(first, |tile| tile.checked_mul(2).map(|next| next.max(2)))
            .map_while(share)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_games_worked_out_on_paper() {
        let summary = Summary {
            scores: [700, 100, 200, 200].into(),
            games_by_max_tile: [(16, 3), (64, 1)].into(),
        };
        assert_eq!((summary.mean(), summary.median()), (300.0, 200.0));
        // The squares add up to 220,000, so the standard error is 135.4.
        assert_eq!(summary.interval().map(f64::round), [35.0, 565.0]);
        assert_eq!(summary.reached(), [(16, 1.0), (32, 0.25), (64, 0.25)]);
        assert!(Summary::default().median().is_nan() && Summary::default().reached().is_empty());
    }
}
