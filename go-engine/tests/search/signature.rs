//! The search signature: the moves and counts of a few fixed searches.
//!
//! A change that should only be faster or tidier leaves it as it is. One that changes how the engine
//! plays updates it, and gives the result of a match.

use go_core::{Game, Komi, Policy, Size};
use go_engine::{Engine, Search};
use go_simd::Simd;

use crate::settings;

/// Plays up to `moves` moves against itself. Returns them, and a hash of every candidate's totals.
fn signature(search: Search, policy: Policy, side: usize, playouts: u64, moves: usize) -> String {
    let settings = settings(|s| {
        (s.search, s.policy, s.playouts) = (search, policy, Some(playouts));
        (s.seed, s.resign_below) = (1, 0.0);
    });
    let mut engine = Engine::new(Simd::widest(), settings);
    let mut game = Game::new(Size::new(side).unwrap());
    let (mut played, mut reused, mut hash) = (String::new(), 0, 0_u64);
    while game.move_count() < moves && !game.is_over() {
        let color = game.position().to_move();
        let decision = engine.choose(&game, color, Komi::default()).unwrap();
        for totals in decision.candidates.iter().map(|candidate| candidate.totals) {
            for count in [totals.playouts, totals.black_wins, totals.moves, totals.digest] {
                hash = (hash ^ count).wrapping_mul(0x100_0000_01b3);
            }
        }
        reused += decision.reused;
        played += &format!("{} ", decision.best);
        game.play(color, decision.best).unwrap();
    }
    format!("{played}reused {reused} hash {hash:016x}")
}

#[test]
fn fixed_searches_give_the_same_moves_and_counts() {
    let found = [
        signature(Search::Mcts, Policy::Pattern, 9, 3000, 8),
        signature(Search::Mcts, Policy::Uniform, 13, 1500, 4),
        signature(Search::Mcts, Policy::Liberty, 19, 500, 3),
        signature(Search::Flat, Policy::Uniform, 9, 3000, 4),
        // A whole game, so that passing is pinned too.
        signature(Search::Mcts, Policy::Pattern, 5, 1000, 75),
    ];
    let expected = [
        "D3 F7 E6 F6 F5 G5 E7 F4 reused 14895 hash 3dc09a8b3e12d39d",
        "L4 L6 E3 D6 reused 492 hash 9bcda49b0e7ef90a",
        "C14 R10 D3 reused 60 hash 637e7b0e30500e10",
        "D6 F4 G4 F5 reused 0 hash 3a2e7c60a01b5fa7",
        "C3 D2 B2 D4 D3 C4 B4 E3 E2 E1 C2 C1 B1 B5 A4 E4 D5 C5 A3 pass pass reused 26251 hash a596b5e4bb7c4cbd",
    ];
    assert_eq!(found, expected);
}
