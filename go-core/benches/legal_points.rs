//! Times `Game::legal_points` against `Position::legal_points`, through random games of 19x19.
//!
//! `cargo bench -p go-core --bench legal_points`

use std::hint::black_box;
use std::time::Instant;

use go_core::{Game, Generator, Move, PointSet, Ruleset, Size};

const GAMES: u64 = 32;
const CALLS: u32 = 50;

/// Each time is the least of this many rounds, so that a busy machine disturbs it little.
const ROUNDS: usize = 200;

fn main() {
    println!("{:14}{:>6}{:>14}{:>10}{:>8}", "Rules", "Move", "Position, ns", "Game, ns", "Ratio");
    for rules in [Ruleset::CHINESE, Ruleset::JAPANESE, Ruleset::AGA, Ruleset::TROMP_TAYLOR] {
        for moves in [50, 150, 250, 350] {
            let games = Vec::from_iter((0..GAMES).map(|seed| random_game(rules, moves, seed)));
            let (mut position, mut game) = (f64::INFINITY, f64::INFINITY);
            for _ in 0..ROUNDS {
                position = position.min(time(&games, |game| game.position().legal_points()));
                game = game.min(time(&games, |game| game.legal_points(game.position().to_move())));
            }
            let (rules, ratio) = (rules.to_string(), game / position);
            println!("{rules:14}{moves:6}{position:14.0}{game:10.0}{ratio:8.2}");
        }
    }
}

fn random_game(rules: Ruleset, moves: usize, seed: u64) -> Game {
    let (mut game, mut random) =
        (Game::new(Size::NINETEEN).with_rules(rules), Generator::new(seed, 0));
    for _ in 0..moves {
        let color = game.position().to_move();
        let point = random.choose(game.legal_points(color) - game.board().eyes(color));
        game.play(color, point.map_or(Move::Pass, Move::from)).expect("the move is legal");
    }
    game
}

/// The mean time of a call, in nanoseconds.
fn time(games: &[Game], legal_points: impl Fn(&Game) -> PointSet) -> f64 {
    let start = Instant::now();
    for _ in 0..CALLS {
        for game in games {
            black_box(legal_points(black_box(game)));
        }
    }
    start.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS) / games.len() as f64
}
