//! The games that positions come from: the teacher's own, mixed with the kinds that users play.
//!
//! Moves are drawn from the teacher's policy, so one evaluation gives both a label and the next move.

use fastrand::Rng;
use go_core::{Color, Game, Komi, Move, Ruleset, Scoring, Size, Symmetry};
use go_net::{Prediction, Query, Session};

use crate::shard::Shard;

/// The games that are played at once, as one batch.
const BATCH: usize = 8;

/// The shares of games with a handicap, with an unusual komi, and between weak players.
const HANDICAP_GAMES: f32 = 0.12;
const ODD_KOMI_GAMES: f32 = 0.15;
const WEAK_GAMES: f32 = 0.15;

/// The share of moves that are a pass, whatever the board.
const STRAY_PASSES: f32 = 0.004;

/// Labels whole games until it has `wanted` positions.
pub(crate) fn label(
    session: &mut Session,
    size: Size,
    wanted: usize,
    rng: &mut Rng,
) -> anyhow::Result<Shard> {
    let (mut shard, mut games, mut labels) = (Shard::new(size), Vec::new(), Vec::new());
    loop {
        // A game has about as many moves as the board has points.
        while games.len() < BATCH && shard.positions() + games.len() * size.area() / 2 < wanted {
            games.push(SelfPlay::new(size, rng)?);
        }
        if games.is_empty() {
            return Ok(shard);
        }
        let queries = Vec::from_iter(games.iter().map(|game| game.query(rng)));
        labels.resize_with(games.len(), Prediction::default);
        session.evaluate(&queries, &mut labels)?;
        queries.iter().zip(&labels).for_each(|(&query, label)| shard.push(query, label));
        for (game, label) in games.iter_mut().zip(&labels) {
            game.play(label, rng)?;
        }
        games.retain(|one| !one.game.is_over() && one.game.move_count() < 2 * size.area());
    }
}

struct SelfPlay {
    game: Game,
    komi: Komi,
    /// Black's moves in a row at the start.
    handicap: usize,
    temperature: f32,
    /// The share of moves that are drawn evenly from all legal ones.
    blunders: f32,
}

impl SelfPlay {
    fn new(size: Size, rng: &mut Rng) -> anyhow::Result<Self> {
        let rules = match rng.u32(..20) {
            0..8 => Ruleset::CHINESE,
            8..16 => Ruleset::JAPANESE,
            16 => Ruleset::AGA,
            17 => Ruleset::NEW_ZEALAND,
            _ => Ruleset::TROMP_TAYLOR,
        };
        let has_handicap = rng.f32() < HANDICAP_GAMES;
        let handicap = if has_handicap { rng.usize(2..=(size.get() / 2).max(2)) } else { 0 };
        let usual = match (has_handicap, rules.scoring) {
            (true, _) => 0.5 + rules.handicap.points(handicap) as f64,
            (false, Scoring::Territory) => 6.5,
            (false, _) => 7.0,
        };
        let half_points = if rng.f32() < ODD_KOMI_GAMES { 4 * size.get() as i32 } else { 3 };
        let offset = rng.i32(0..=half_points) - rng.i32(0..=half_points);
        let komi = Komi::new(usual + f64::from(offset) / 2.0)?;
        let (temperature, blunders) = if rng.f32() < WEAK_GAMES {
            (1.0 + rng.f32(), 0.15 * rng.f32())
        } else {
            (0.7 + 0.4 * rng.f32(), 0.01)
        };
        Ok(Self { game: Game::new(size).with_rules(rules), komi, handicap, temperature, blunders })
    }

    /// As the engine's search would ask.
    fn query(&self, rng: &mut Rng) -> Query<'_> {
        Query::new(&self.game, self.komi)
            .with_symmetry(Symmetry::ALL[rng.usize(..Symmetry::ALL.len())])
            .with_conservative_pass(self.game.rules().friendly_pass)
    }

    fn play(&mut self, label: &Prediction, rng: &mut Rng) -> anyhow::Result<()> {
        let (size, color) = (self.game.size(), self.game.position().to_move());
        let points = self.game.legal_points(color);
        let moves = Vec::from_iter(points.iter().map(Move::Play).chain([Move::Pass]));
        // The side that is ahead plays more loosely. Games then stay close, where a search needs the value.
        let win_rate = if color == Color::Black { label.win_rate } else { 1.0 - label.win_rate };
        let temperature = self.temperature * (0.7 + 0.6 * win_rate);
        let luck = rng.f32();
        let next = if luck < STRAY_PASSES {
            Move::Pass
        } else if luck < STRAY_PASSES + self.blunders * 2.0 * win_rate {
            moves[rng.usize(..moves.len())]
        } else {
            let weight =
                |next: &Move| libm::powf(label.policy[next.index(size)], 1.0 / temperature);
            let weights = Vec::from_iter(moves.iter().map(weight));
            let mut left = rng.f32() * weights.iter().sum::<f32>();
            let drawn = weights.iter().position(|weight| {
                left -= weight;
                left < 0.0
            });
            drawn.map_or(Move::Pass, |index| moves[index])
        };
        self.game.play(color, next)?;
        if self.game.move_count() < self.handicap {
            self.game.set_to_move(Color::Black);
        }
        Ok(())
    }
}
