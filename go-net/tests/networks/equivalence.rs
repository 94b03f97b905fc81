//! Every instruction set gives the plain code's bits, whatever the batch, the thread and the memory limit.

use go_net::go_core::{Game, Komi, Size};
use go_net::random::{Block, Recipe, bits, positions};
use go_net::{Isa, Network, Query, ReadError, Session};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Loads with the least limit that will do, which leaves no room for transformed weights.
fn with_least_memory(file: &[u8]) -> Network {
    let mut limit = 0;
    loop {
        match Network::from_bytes_with_limit(file, limit) {
            Err(ReadError::TooLarge { claimed, .. }) => limit = claimed as usize * 9 / 8,
            result => return result.unwrap(),
        }
    }
}

/// Runs `count` positions for each board's side in turn, on the same sessions.
fn check(recipe: &Recipe, boards: &[(usize, usize)], batch: usize, isas: &[Isa]) {
    let file = recipe.file();
    let networks = [Network::from_bytes(&file).unwrap(), with_least_memory(&file)];
    let sessions = |network| isas.iter().map(move |&isa| Session::with_isa(network, isa).unwrap());
    let mut sessions: Vec<_> = networks.iter().flat_map(sessions).collect();
    for &(side, count) in boards {
        let size = Size::new(side).unwrap();
        let inputs = positions(recipe.seed, size, count, false);
        let expected = bits(&mut Session::plain(&networks[0]), size, &inputs, 1).unwrap();
        std::thread::scope(|scope| {
            let (inputs, expected) = (&inputs, &expected);
            for session in &mut sessions {
                scope.spawn(move || {
                    assert!(
                        bits(session, size, inputs, batch).unwrap() == *expected,
                        "{session:?} on {size}"
                    )
                });
            }
        });
    }
}

fn all_isas() -> Vec<Isa> {
    Isa::available().collect()
}

proptest! {
    #![proptest_config(Config { cases: 20, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn random_networks_give_the_same_bits(
        recipe in any::<u64>().prop_map(Recipe::any),
        sides in [2..=19_usize, 2..=9_usize],
        count in 1..20_usize,
        batch in 1..20_usize,
    ) {
        check(&recipe, &sides.map(|side| (side, count.min(800 / (side * side)))), batch, &all_isas());
    }
}

#[test]
fn every_board_gives_the_same_bits() {
    let boards = Vec::from_iter((2..=19).map(|side| (side, if side == 19 { 5 } else { 2 })));
    check(&Recipe::default(), &boards, 5, &all_isas());
}

/// It reaches each shape of the matrix product, and is small enough for an emulated CPU.
#[test]
fn the_widest_instruction_set_gives_the_same_bits() {
    let isa = [Isa::widest()];
    let wide = Recipe { trunk: 97, inner: 17, blocks: vec![], ..Recipe::default() };
    for (trunk, side) in [(97, 2), (90, 3)] {
        check(&Recipe { trunk, ..wide.clone() }, &[(side, 1)], 1, &isa);
    }
    let mish = Recipe {
        trunk: 33,
        inner: 17,
        activation: "ACTIVATION_MISH",
        blocks: vec![Block::Pooling],
        ..wide
    };
    check(
        &mish,
        &[(2, 9), (2, 8), (2, 7), (2, 6), (2, 5), (2, 4), (2, 3), (2, 2), (9, 1), (13, 1)],
        9,
        &isa,
    );
}

/// The softmax and `tanh` are vectorised too.
#[test]
fn every_instruction_set_gives_the_same_prediction() {
    for (seed, side) in [(1, 2), (2, 5), (3, 9)] {
        let file = Recipe { seed, blocks: vec![], ..Recipe::default() }.file();
        let network = Network::from_bytes(&file).unwrap();
        let game = Game::new(Size::new(side).unwrap());
        let predict = |mut session: Session| session.predict(Query::new(&game, Komi::default()));
        let expected = predict(Session::plain(&network)).unwrap();
        for isa in Isa::available() {
            assert_eq!(predict(Session::with_isa(&network, isa).unwrap()).unwrap(), expected);
        }
    }
}

/// The value was computed on x86-64. Any other machine must reach it too.
#[test]
fn the_bits_are_those_of_other_machines() {
    let file = Recipe { activation: "ACTIVATION_MISH", ..Recipe::default() }.file();
    let mut session = Session::new(&Network::from_bytes(&file).unwrap());
    let digests = [Size::NINE, Size::NINETEEN].map(|size| {
        let outputs = bits(&mut session, size, &positions(1, size, 1, false), 1).unwrap().concat();
        outputs.into_iter().fold(0_u32, |digest, bits| digest.wrapping_mul(31).wrapping_add(bits))
    });
    assert_eq!(digests, [2_291_772_790, 221_851_977]);
}

/// The kernels' padding turns an infinity into NaN, so no activation may hide one from the plain code.
#[test]
fn an_overflow_is_an_error_on_all_or_on_none() {
    let (size, mut errors) = (Size::new(4).unwrap(), 0);
    for seed in 0..200 {
        let thin = Recipe { seed, trunk: 1, inner: 1, pooled: 1, ..Recipe::default() };
        let network = Network::from_bytes(&thin.file()).unwrap();
        let mut inputs = positions(seed, size, 1, true);
        inputs[0].global.fill(f32::MAX);
        let expected = bits(&mut Session::plain(&network), size, &inputs, 1);
        errors += usize::from(expected.is_err());
        for isa in Isa::available() {
            let mut session = Session::with_isa(&network, isa).unwrap();
            assert_eq!(bits(&mut session, size, &inputs, 1), expected, "seed {seed} on {isa}");
        }
    }
    assert!((20..=180).contains(&errors), "{errors} of 200 overflow");
}
