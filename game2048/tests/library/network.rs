//! The built-in network, and files of weights.

use std::sync::{Arc, LazyLock};

use game2048::{
    Board, Depth, Evaluator, FourOdds, Game, Network, Settings, Solver, Strategy, Trainer,
};
use proptest::prelude::*;

use crate::{arbitrary, naive};

pub(crate) fn built_in() -> Arc<Network> {
    static NETWORK: LazyLock<Arc<Network>> =
        LazyLock::new(|| Arc::new(Network::built_in().unwrap()));
    NETWORK.clone()
}

/// A small file of weights, and a checkpoint of the same network.
fn files() -> [Vec<u8>; 2] {
    let memory = 256 << 10;
    let mut trainer =
        Trainer::new(Network::untrained(FourOdds::default(), memory).unwrap(), memory, 1).unwrap();
    trainer.learn_batch();
    let [mut weights, mut checkpoint] = [Vec::new(), Vec::new()];
    trainer.network().unwrap().write(&mut weights).unwrap();
    trainer.write(&mut checkpoint).unwrap();
    [weights, checkpoint]
}

/// Why both readers refuse it.
fn refusals(file: &[u8]) -> [String; 2] {
    [Network::read(file, 1 << 20).unwrap_err(), Trainer::read(file, 1 << 20, 0).unwrap_err()]
        .map(|error| error.to_string())
}

proptest! {
    #![proptest_config(arbitrary::seeded(300))]

    #[test]
    fn a_value_is_a_chance_and_the_same_in_a_batch_and_turned(boards in prop::collection::vec(arbitrary::board(), 1..70)) {
        let (network, mut values) = (built_in(), vec![0.0; boards.len()]);
        network.values(&boards, &mut values);
        for (board, value) in boards.into_iter().zip(values) {
            let cells = board.ranks();
            let turned = naive::pack(std::array::from_fn(|cell| cells[4 * (3 - cell % 4) + cell / 4]));
            let mirrored = naive::pack(std::array::from_fn(|cell| cells[cell ^ 3]));
            prop_assert_eq!([board, turned, mirrored].map(|board| network.value(board)), [value; 3]);
            prop_assert!((0.0..=1.0).contains(&value));
            prop_assert!(network.downgrade(board).legal_moves().eq(board.legal_moves()));
        }
    }
}

#[test]
fn the_built_in_network_is_at_most_8_mib() {
    let mut file = Vec::new();
    built_in().write(&mut file).unwrap();
    assert!(file.len() <= 8 << 20 && file == include_bytes!("../../networks/built-in.weights"));
}

/// The heuristic scores about 10,000 at this depth.
#[test]
fn the_built_in_network_plays_well_without_a_search() {
    let mut settings = Settings::default();
    (settings.depth, settings.strategy) = (Depth::new(0), Strategy::Sequential);
    let solver = Solver::with_evaluator(settings, built_in()).unwrap();
    let score = |seed| {
        let mut game = Game::new(seed);
        while let Some((direction, _)) = solver.choose(game.board()) {
            game.play(direction).unwrap();
        }
        game.score()
    };
    assert!((0..10).map(score).sum::<u64>() > 10 * 150_000);
}

#[test]
fn a_board_with_a_32768_is_valued_as_its_downgraded_form() {
    let (network, board) = (built_in(), Board::from_bits(0xfca8_1237_0012_0001));
    assert_eq!(network.downgrade(board), Board::from_bits(0xeca8_1237_0012_0001));
    assert_eq!(network.value(board), network.value(network.downgrade(board)));
}

#[test]
fn a_checkpoint_holds_the_same_network_as_the_file_of_weights() {
    let [weights, checkpoint] = files();
    let mut written = Vec::new();
    Network::read(&checkpoint[..], 1 << 20).unwrap().write(&mut written).unwrap();
    assert!(written == weights);
}

#[test]
fn a_cut_file_is_refused_wherever_it_ends() {
    for file in files() {
        for length in
            (0..200).chain((200..file.len()).step_by(4999)).chain(file.len() - 40..file.len())
        {
            assert_eq!(refusals(&file[..length]), ["it is cut short"; 2], "{length}");
        }
    }
}

#[test]
fn a_file_with_any_byte_changed_is_refused() {
    for mut file in files() {
        for at in
            (0..200).chain((200..file.len()).step_by(4999)).chain(file.len() - 400..file.len())
        {
            file[at] ^= 0x10;
            assert!(refusals(&file).iter().all(|refusal| refusal.starts_with("it ")), "{at}");
            file[at] ^= 0x10;
        }
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let [file, _] = files();
    let changed = |at: usize, byte| [&file[..at], &[byte], &file[at + 1..]].concat();
    for (file, cause) in [
        (b"\x1f\x8b some other file".into(), "not a file of 2048 weights"),
        (changed(8, 2), "version 2 of the format"),
        (changed(1000, !file[1000]), "its checksum is wrong"),
        ([&file[..], b"\n"].concat(), "goes on after its checksum"),
        // The first table would have 2^24 weights.
        (changed(45, 24), "and the limit is 1 MiB"),
    ] {
        assert!(refusals(&file).iter().all(|refusal| refusal.contains(cause)), "{cause}");
    }
}

#[test]
fn a_risky_board_is_searched_deeper_and_a_choice_skips_clearly_worse_moves() {
    let [open, crowded] = [0x1000_0000_0022_1346, 0x5354_7843_ab50_7569].map(Board::from_bits);
    assert_eq!([open, crowded].map(|board| built_in().depth(board).get()), [3, 8]);
    let mut settings = Settings::default();
    (settings.strategy, settings.memory) = (Strategy::Sequential, 0);
    let solver = Solver::with_evaluator(settings, built_in()).unwrap();
    let ((direction, nodes), found) = (solver.choose(crowded).unwrap(), solver.evaluate(crowded));
    assert!(Some(direction) == found.best() && 2 * nodes < found.nodes);
}
