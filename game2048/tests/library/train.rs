//! Training gives the same file however it is run.

use game2048::{Board, Evaluator, FourOdds, Network, Trainer};
use proptest::prelude::*;

use crate::arbitrary;

const MEMORY: usize = 256 << 10;

fn untrained(four_odds: FourOdds, memory: usize, seed: u64) -> Trainer {
    Trainer::new(Network::untrained(four_odds, memory).unwrap(), memory, seed).unwrap()
}

/// The checkpoint after so many more batches.
fn train(mut trainer: Trainer, batches: usize, threads: usize) -> Vec<u8> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| (0..batches).for_each(|_| trainer.learn_batch()));
    let mut file = Vec::new();
    trainer.write(&mut file).unwrap();
    file
}

proptest! {
    #![proptest_config(arbitrary::seeded(12))]

    /// With more threads than tuples, each table is cut into parts.
    #[test]
    fn the_file_depends_neither_on_the_threads_nor_on_a_stop(
        seed: u64, (odds, _) in arbitrary::four_odds(), [before, after] in [0..25_usize, 1..25], threads in [1..5_usize, 1..25],
    ) {
        let wanted = train(untrained(odds, MEMORY, seed), before + after, 1);
        let stopped = train(untrained(odds, MEMORY, seed), before, threads[0]);
        prop_assert!(stopped != wanted);
        prop_assert!(train(Trainer::read(&stopped[..], MEMORY, !seed).unwrap(), after, threads[1]) == wanted);
    }
}

/// The same on every CPU. A change to the method records the new checksum.
#[test]
fn the_training_signature() {
    let file = train(untrained(FourOdds::default(), MEMORY, 1), 200, 1);
    assert_eq!(file[file.len() - 4..], [213, 162, 50, 129]);
}

#[test]
fn it_learns_to_play() {
    let (mut trainer, pool) = (
        untrained(FourOdds::default(), 16 << 20, 1),
        rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap(),
    );
    let mut mean_score = |moves| {
        pool.install(|| {
            while trainer.moves() < moves {
                trainer.learn_batch();
            }
        });
        let network = trainer.network().unwrap();
        let score = |seed| {
            let mut game = game2048::Game::new(seed);
            let value = |board: Board, direction| network.value(board.slide(direction).unwrap());
            while let board = game.board()
                && let Some(best) =
                    board.legal_moves().max_by(|&a, &b| value(board, a).total_cmp(&value(board, b)))
            {
                game.play(best).unwrap();
            }
            game.score()
        };
        (0..50).map(score).sum::<u64>() / 50
    };
    let (before, after) = (mean_score(0), mean_score(500_000));
    assert!(after > 2 * before, "{before} {after}");
}

#[test]
fn going_on_from_weights_enlarges_the_tables_and_keeps_every_value() {
    let small = Network::read(&train(untrained(FourOdds::default(), MEMORY, 1), 50, 1)[..], MEMORY)
        .unwrap();
    let boards = (1..500_u64).map(|index| {
        Board::from_bits(index.wrapping_mul(0x9e37_79b9_7f4a_7c15) & 0x3333_3333_3333_3333)
    });
    let values =
        |network: &Network| Vec::from_iter(boards.clone().map(|board| network.value(board)));
    let wanted = values(&small);
    // The first batches only measure the gradients.
    let file = train(Trainer::new(small, 4 * MEMORY, 2).unwrap(), 10, 2);
    assert!((2 * MEMORY..4 * MEMORY).contains(&file.len()));
    assert_eq!(values(&Network::read(&file[..], MEMORY).unwrap()), wanted);
    assert!(wanted.iter().any(|&value| value != wanted[0]));
}
