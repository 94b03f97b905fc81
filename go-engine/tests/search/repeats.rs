//! A search repeats exactly, and a game never repeats a board.

use std::num::NonZeroUsize;

use go_core::{Backend, BackendError, Batch, Game, Komi, Move, PointTotals, Scalar, Size, Totals};
use go_engine::{Choice, Engine, Search};
use go_oracle::arbitrary::{self, for_all};
use go_simd::{Isa, Simd, Threaded};

use crate::{SEARCHES, engine, komi, settings};

/// A backend with only the methods that the trait requires.
struct Bare;

impl Backend for Bare {
    fn name(&self) -> &str {
        "bare"
    }

    fn run_with_points(
        &mut self,
        batch: &Batch<'_>,
        totals: &mut [Totals],
        points: &mut [PointTotals],
    ) -> Result<(), BackendError> {
        Scalar.run_with_points(batch, totals, points)
    }
}

/// The second move may go on with the first one's tree.
#[test]
fn two_moves_repeat_on_any_backend_and_are_legal() {
    for (search, threads) in [(Search::Mcts, 1), (Search::Flat, 3)] {
        for side in [2, 3, 5, 9, 15] {
            let cases = (arbitrary::position(Size::new(side).unwrap()), 1..80u32, 1..600u64);
            for_all(1, 20 / side as u32, cases, |(position, batch, playouts)| {
                let two_moves = |backend| {
                    let settings = settings(|s| {
                        (s.search, s.batch, s.playouts) = (search, Some(batch), Some(playouts))
                    });
                    let (mut engine, mut game) =
                        (Engine::from_boxed(backend, settings), Game::from_position(position));
                    [position.to_move(), !position.to_move()].map(|color| {
                        let decision = engine.choose(&game, color, Komi::default()).unwrap();
                        if let Choice::Move(chosen) = decision.choice {
                            game.play(color, chosen).unwrap();
                        }
                        (decision.choice, decision.candidates)
                    })
                };
                let expected = two_moves(Box::new(Bare));
                for simd in Isa::available().flat_map(Simd::new) {
                    assert_eq!(two_moves(Box::new(simd)), expected);
                }
                let team = Threaded::new(Simd::widest(), NonZeroUsize::new(threads).unwrap());
                assert_eq!(two_moves(Box::new(team)), expected);
            });
        }
    }
}

/// On tiny boards nearly every line of play comes back to an earlier board.
#[test]
fn whole_games_never_repeat_a_board() {
    let mut forbidden = 0;
    for (side, seed) in (0..30).flat_map(|seed| [(2, seed), (3, seed)]) {
        let (mut engine, mut game) =
            (engine(SEARCHES[seed as usize % 2], 10), Game::new(Size::new(side).unwrap()));
        engine.settings_mut().seed = seed;
        while !game.is_over() {
            let color = game.position().to_move();
            forbidden += (game.position().legal_points() - game.legal_points(color)).len();
            match engine.choose(&game, color, komi(0.5)).unwrap().choice {
                Choice::Move(chosen) => game.play(color, chosen).unwrap(),
                Choice::Resign => game.play(color, Move::Pass).unwrap(),
            };
        }
    }
    assert!(forbidden > 0);
}
