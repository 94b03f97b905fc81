//! Every instruction set gives the plain code's bits, whatever the batch, the thread and the memory limit.

use go_net::go_core::{Game, Komi, Size};
use go_net::random::{Block, Recipe};
use go_net::{Features, Isa, Network, Query, RawOutput, ReadError, Session};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

fn recipes() -> impl Strategy<Value = Recipe> {
    let block = select(vec![Block::Ordinary, Block::Pooling]).prop_recursive(2, 3, 2, |inner| {
        prop::collection::vec(inner, 1..3).prop_map(Block::Nested)
    });
    let channels = (1..40_usize, 1..36_usize, 1..20_usize);
    let sides = (select(&[1, 3, 5, 7][..]), select(&[3, 3, 3, 1][..]), select(&[1, 1, 1, 3][..]));
    let activation = select(&["ACTIVATION_RELU", "ACTIVATION_MISH", "ACTIVATION_IDENTITY"][..]);
    (any::<u64>(), 8..=16_u32, channels, sides, prop::collection::vec(block, 1..3), activation)
        .prop_map(
            |(
                seed,
                version,
                (trunk, inner, pooled),
                (first_side, block_side, head_side),
                blocks,
                activation,
            )| Recipe {
                seed,
                version,
                trunk,
                inner,
                pooled,
                first_side,
                block_side,
                head_side,
                blocks,
                activation,
                text: false,
            },
        )
}

/// Mostly zeros and ones as in real positions, but any number may be anywhere.
fn positions(seed: u64, size: Size, count: usize) -> Vec<Features> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let position = |_| {
        let is_usual = rng.bool();
        let feature = |index| match rng.u8(..20) {
            _ if is_usual && index % Features::SPATIAL == 0 => 1.0,
            0 => 1.0,
            1 => 4.0 * rng.f32() - 2.0,
            _ => 0.0,
        };
        let spatial = (0..size.area() * Features::SPATIAL).map(feature).collect();
        Features { spatial, global: std::array::from_fn(|_| rng.f32() - 0.5) }
    };
    (0..count).map(position).collect()
}

fn bits(session: &mut Session, size: Size, inputs: &[Features], batch: usize) -> Vec<Vec<u32>> {
    let mut outputs = vec![RawOutput::default(); inputs.len()];
    for (inputs, outputs) in inputs.chunks(batch).zip(outputs.chunks_mut(batch)) {
        session.run(size, inputs, outputs).unwrap();
    }
    let numbers = |output: &RawOutput| {
        [&output.policy[..], &output.value, &output.misc, &output.ownership].concat()
    };
    outputs.iter().map(|output| numbers(output).into_iter().map(f32::to_bits).collect()).collect()
}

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
        let inputs = positions(recipe.seed, size, count);
        let expected = bits(&mut Session::plain(&networks[0]), size, &inputs, 1);
        std::thread::scope(|scope| {
            let (inputs, expected) = (&inputs, &expected);
            for session in &mut sessions {
                scope.spawn(move || {
                    assert!(
                        bits(session, size, inputs, batch) == *expected,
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
    #![proptest_config(Config { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn random_networks_give_the_same_bits(
        recipe in recipes(),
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
        let outputs = bits(&mut session, size, &positions(1, size, 1), 1).concat();
        outputs.into_iter().fold(0_u32, |digest, bits| digest.wrapping_mul(31).wrapping_add(bits))
    });
    assert_eq!(digests, [2_291_772_790, 221_851_977]);
}
