//! Measures by self-play what each number of the search is worth.
//!
//! ```sh
//! cargo run --release --example tune -- b6c96.bin.gz 9 64 1000 exploration=0.7:1.4 playouts=0:0.2
//! ```
//!
//! The arguments are the network, the size, the visits a move, the games, and any number of factors. In each
//! game one side gets each factor's first value and the other its second, by a coin's toss. So every game
//! counts towards every factor. A factor is a field of `Puct`, `batch`, or `playouts`: the share of a leaf's
//! win rate that comes from playouts.

use std::error::Error;

use go_core::{Backend, Batch, Color, Game, Job, Komi, Policy, Size};
use go_engine::go_net::Network;
use go_engine::{Engine, Evaluation, Evaluator, EvaluatorError, Leaf, NetworkEvaluator, Settings};
use go_simd::Simd;

/// The moves that are drawn at random by their visits, so that games differ.
const OPENING_MOVES: f32 = 6.0;

/// A game ends once both sides in turn give one of them this chance to win.
const DECIDED: f64 = 0.97;

const PLAYOUTS_PER_LEAF: u64 = 16;

/// A network whose win rate is mixed with that of playouts.
struct Mixed {
    network: NetworkEvaluator,
    share: f32,
}

impl Evaluator for Mixed {
    fn evaluate(&self, leaves: &[Leaf<'_>], out: &mut [Evaluation]) -> Result<(), EvaluatorError> {
        self.network.evaluate(leaves, out)?;
        for (leaf, evaluation) in leaves.iter().zip(out).filter(|_| self.share > 0.0) {
            let jobs = [Job::new(*leaf.game.position(), PLAYOUTS_PER_LEAF)];
            let batch = Batch::new(&jobs)?.with_policy(Policy::Pattern).with_komi(leaf.komi);
            let totals = Simd::widest().run_one(&batch.with_seed(leaf.game.position().key()))?;
            evaluation.win_rate +=
                self.share * (totals.win_rate(Color::Black) as f32 - evaluation.win_rate);
        }
        Ok(())
    }

    fn batch_size(&self, size: Size) -> usize {
        self.network.batch_size(size)
    }
}

struct Factor<'a> {
    name: &'a str,
    values: [f32; 2],
    /// What the side with the second value has scored.
    points: f64,
}

fn factor(text: &str) -> Option<Factor<'_>> {
    let (name, values) = text.split_once('=')?;
    let (first, second) = values.split_once(':')?;
    Some(Factor { name, values: [first.parse().ok()?, second.parse().ok()?], points: 0.0 })
}

fn engine<'a>(
    network: &Network,
    mut settings: Settings,
    values: impl Iterator<Item = (&'a str, f32)>,
) -> Result<Engine, Box<dyn Error>> {
    let mut evaluator = Mixed { network: NetworkEvaluator::new(network.clone()), share: 0.0 };
    (settings.puct.temperature, settings.puct.temperature_moves) = (1.0, OPENING_MOVES);
    for (name, value) in values {
        match name {
            "playouts" => evaluator.share = value,
            "batch" => settings.batch = Some(value as u32),
            _ => settings.puct.set(name, value)?,
        }
    }
    Ok(Engine::new(Simd::widest(), settings).with_evaluator(evaluator))
}

/// Black's points: 1, a half or 0.
fn play(engines: &mut [Engine; 2], size: Size) -> Result<f64, Box<dyn Error>> {
    let (mut game, komi, mut last_rate) = (Game::new(size), Komi::new(7.0)?, 0.5);
    while !game.is_over() && game.move_count() < 2 * size.area() {
        let color = game.position().to_move();
        let decision = engines[color.index()].choose(&game, color, komi)?;
        let rate = decision.candidates[0].win_rate(Color::Black);
        if rate.min(last_rate) > DECIDED || rate.max(last_rate) < 1.0 - DECIDED {
            return Ok(rate.round());
        }
        last_rate = rate;
        game.play(color, decision.best)?;
    }
    let winner = engines[0].final_count(&game, komi)?.score.winner();
    Ok(winner.map_or(0.5, |winner| f64::from(winner == Color::Black)))
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let usage = "the arguments are NETWORK SIZE VISITS GAMES NAME=FIRST:SECOND...";
    let [network, size, visits, games, factors @ ..] = &arguments[..] else {
        return Err(usage.into());
    };
    let (network, size, games) = (Network::open(network)?, size.parse()?, games.parse::<u32>()?);
    let mut factors =
        factors.iter().map(|text| factor(text)).collect::<Option<Vec<_>>>().ok_or(usage)?;
    let mut settings = Settings::default();
    settings.visits = Some(visits.parse()?);

    for number in 1..=games {
        settings.seed = fastrand::u64(..);
        let blacks = Vec::from_iter(factors.iter().map(|_| fastrand::usize(..2)));
        let side = |flip: usize| {
            let values = factors
                .iter()
                .zip(&blacks)
                .map(|(one, black)| (one.name, one.values[black ^ flip]));
            engine(&network, settings.clone(), values)
        };
        let black_points = play(&mut [side(0)?, side(1)?], size)?;
        for (factor, black) in factors.iter_mut().zip(blacks) {
            factor.points += if black == 1 { black_points } else { 1.0 - black_points };
        }
        if number % 50 == 0 || number == games {
            // Near an even score, a share of wins is worth 695 Elo, and its standard error is 0.5 / sqrt(games).
            println!(
                "after {number} games, in Elo, each within {:.0} (95%)",
                1.96 * 347.5 / f64::from(number).sqrt()
            );
            for Factor { name, values: [first, second], points } in &factors {
                let elo = 400.0 * (points / (f64::from(number) - points)).log10();
                println!("  {name}: {second} over {first}: {elo:+.0}");
            }
        }
    }
    Ok(())
}
