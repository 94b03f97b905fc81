//! What is special about the root: symmetric moves, noise, a share for the pass, and the temperature.

use std::sync::Arc;

use fastrand::Rng;
use go_core::{Game, Move, Symmetry};

use super::tree::{ROOT, Tree};
use crate::Candidate;
use crate::evaluate::Expansion;

/// When the engine may pass, the pass gets at least `visits / PASS_DIVISOR`, so that it can be compared.
const PASS_DIVISOR: u64 = 32;

impl Tree {
    /// On a symmetric board, searches only one of each set of equivalent moves, with the sum of their priors.
    pub(super) fn merge_symmetric_moves(&mut self, game: &Game) {
        // The history must be symmetric too, or superko could tell two such moves apart.
        let is_kept = |symmetry: &Symmetry| {
            game.positions().all(|position| position.transformed(*symmetry).key() == position.key())
        };
        let symmetries = Vec::from_iter(Symmetry::ALL.into_iter().filter(is_kept));
        if symmetries.len() == 1 || !self[ROOT].children.is_empty() {
            return;
        }
        let mut merged: Vec<(Move, f32)> = Vec::new();
        for &(play, prior) in self[ROOT].moves() {
            let is_twin =
                |other: Move| symmetries.iter().any(|&s| play.transformed(s, game.size()) == other);
            match merged.iter_mut().find(|(other, _)| is_twin(*other)) {
                Some((_, sum)) => *sum += prior,
                None => merged.push((play, prior)),
            }
        }
        self.set_root_moves(merged);
    }

    /// Mixes Dirichlet noise into the priors, as AlphaZero does.
    pub(super) fn add_noise(&mut self, rng: &mut Rng) {
        let (puct, mut moves) = (self.utility.puct, self[ROOT].moves().to_vec());
        let alpha = f64::from(puct.noise_concentration) / moves.len() as f64;
        let noise = Vec::from_iter(moves.iter().map(|_| gamma(alpha, rng)));
        let sum = noise.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        for ((_, prior), noise) in moves.iter_mut().zip(noise) {
            *prior += puct.root_noise * ((noise / sum) as f32 - *prior);
        }
        self.set_root_moves(moves);
    }

    /// The place of the pass among the root's moves, if it is owed a visit. It is moved up to be the next
    /// to try if need be.
    pub(super) fn owed_pass(&mut self) -> Option<usize> {
        let root = &self[ROOT];
        let (place, tried) =
            (root.moves().iter().position(|edge| edge.0 == Move::Pass)?, root.children.len());
        let has = root
            .children
            .get(place)
            .map_or(0, |&pass| self[pass].visits + u64::from(self[pass].in_flight));
        // The first visit below the root is always for its best prior.
        if tried == 0 || has * PASS_DIVISOR >= root.visits {
            return None;
        }
        if place > tried {
            self.root_expansion()?.moves[tried..=place].rotate_right(1);
        }
        Some(place.min(tried))
    }

    /// Gives the root new priors. `moves` starts with the tried ones, in their order.
    fn set_root_moves(&mut self, mut moves: Vec<(Move, f32)>) {
        moves[self[ROOT].children.len()..].sort_by(|one, other| other.1.total_cmp(&one.1));
        if let Some(expansion) = self.root_expansion() {
            expansion.moves = moves.into();
        }
    }

    /// The root's own copy, so that a change does not reach the cache.
    fn root_expansion(&mut self) -> Option<&mut Expansion> {
        self[ROOT].expansion.as_mut().map(Arc::make_mut)
    }
}

/// Draws a candidate in proportion to `visits ^ (1 / temperature)`, and puts it first.
pub(super) fn draw(candidates: &mut [Candidate], temperature: f32, rng: &mut Rng) {
    let visits = |candidate: &Candidate| candidate.totals.playouts as f64;
    let most = candidates.iter().map(visits).fold(1.0, f64::max);
    let weight = |one: &Candidate| libm::pow(visits(one) / most, 1.0 / f64::from(temperature));
    let mut left = rng.f64() * candidates.iter().map(weight).sum::<f64>();
    let is_drawn = |candidate: &Candidate| {
        left -= weight(candidate);
        left < 0.0
    };
    let drawn = candidates.iter().position(is_drawn).unwrap_or(0);
    candidates[..=drawn].rotate_right(1);
}

/// A sample of Gamma(`alpha`, 1), by the method of Marsaglia and Tsang (2000).
fn gamma(alpha: f64, rng: &mut Rng) -> f64 {
    let mut uniform = || 1.0 - rng.f64();
    // The method needs alpha >= 1, and Gamma(alpha) = Gamma(alpha + 1) * U ^ (1 / alpha).
    let (d, factor) = (alpha + 2.0 / 3.0, libm::pow(uniform(), 1.0 / alpha));
    loop {
        let normal =
            (-2.0 * libm::log(uniform())).sqrt() * libm::cos(std::f64::consts::TAU * uniform());
        let v = (1.0 + normal / (9.0 * d).sqrt()).powi(3);
        if v > 0.0 && libm::log(uniform()) < normal * normal / 2.0 + d * (1.0 - v + libm::log(v)) {
            return d * v * factor;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gamma_samples_have_a_mean_and_a_variance_of_alpha() {
        let mut rng = Rng::with_seed(1);
        for alpha in [0.03, 0.5, 4.0] {
            let samples = Vec::from_iter((0..100_000).map(|_| gamma(alpha, &mut rng)));
            let mean = samples.iter().sum::<f64>() / 1e5;
            let variance = samples.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / 1e5;
            assert!((mean / alpha - 1.0).abs() < 0.06, "{alpha}: {mean}");
            assert!((variance / alpha - 1.0).abs() < 0.15, "{alpha}: {variance}");
        }
    }
}
