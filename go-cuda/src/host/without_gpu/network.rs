//! The network kernel.

use std::array;
use std::cell::Cell;
use std::sync::Arc;

use go_core::Size;
use go_net::random::{Block, Recipe, agrees, bits, positions};
use go_net::{Network, Session};
use go_oracle::arbitrary::for_all;

use super::Loop;
use crate::device::network::{self, BLOCK_THREADS, Quad, Work, input_words, output_numbers};
use crate::host::network::{Device, Positions};
use crate::host::program::Program;
use crate::host::queue::Failure;

impl network::QuadThreads for Loop {}

struct HostDevice {
    program: Program,
    is_reversed: bool,
    outputs: Vec<f32>,
}

impl Device for HostDevice {
    fn evaluate(&mut self, side: usize, inputs: &[u32]) -> Result<&[f32], Failure> {
        let (Program { steps, weights, .. }, boards) =
            (&self.program, inputs.len() / input_words(side));
        let launch = self.program.launch(2).of(side, boards);
        self.outputs = vec![f32::NAN; boards * output_numbers(side)];
        let outputs = Cell::from_mut(&mut self.outputs[..]).as_slice_of_cells();
        let threads = Loop { threads: BLOCK_THREADS as usize, is_reversed: self.is_reversed };
        for block in 0..launch.blocks {
            // A number that is read before it is written spoils the answer.
            let memory = &vec![
                array::from_fn(|_| Quad(array::from_fn(|_| Cell::new(f32::NAN))));
                launch.memory as usize
            ];
            network::evaluate(
                &threads,
                &Work { launch, steps, weights, memory, inputs, outputs },
                block,
            );
        }
        Ok(&self.outputs)
    }
}

fn device(network: &Network, is_reversed: bool) -> Arc<dyn go_net::Device> {
    let device = HostDevice { program: Program::new(network), is_reversed, outputs: Vec::new() };
    Arc::new(Positions::new(network, [device]))
}

fn session(network: &Network, is_reversed: bool) -> Session {
    Session::on_device(device(network, is_reversed))
}

#[test]
fn any_network_gives_the_bits_of_the_cpu() {
    for_all(1, 12, (0..u64::MAX, 2..=19_usize, 1..4_usize), |(seed, side, count)| {
        let network = Network::from_bytes(&Recipe::any(seed).file()).unwrap();
        let (size, count) = (Size::new(side).unwrap(), count.min(400 / (side * side)));
        assert_eq!(agrees(&mut session(&network, seed % 2 == 0), seed, size, count), Ok(true));
    });
}

/// A block then takes a second group of boards, and the last group is not full.
#[test]
fn every_board_gives_them_in_a_batch_that_outnumbers_the_blocks() {
    let recipe = Recipe { trunk: 5, inner: 3, pooled: 2, ..Default::default() };
    let network = Network::from_bytes(&recipe.file()).unwrap();
    for (side, is_reversed) in (2..=19).zip([false, true].into_iter().cycle()) {
        let count = if side % 5 == 4 { 2 * network::boards_in_block(side) + 1 } else { 1 };
        let size = Size::new(side).unwrap();
        assert_eq!(agrees(&mut session(&network, is_reversed), 1, size, count), Ok(true), "{side}");
    }
}

/// Some of these overflow only in a norm that is fused into a transform.
#[test]
fn an_overflow_is_an_error_just_where_it_is_one_on_the_cpu() {
    let size = Size::new(4).unwrap();
    for seed in 0..700 {
        let blocks = vec![Block::Ordinary];
        let thin = Recipe { seed, trunk: 1, inner: 1, pooled: 1, blocks, ..Recipe::default() };
        let network = Network::from_bytes(&thin.file()).unwrap();
        let mut inputs = positions(seed, size, 1, true);
        inputs[0].global.fill(f32::MAX);
        let [ours, plain] = [session(&network, false), Session::plain(&network)]
            .map(|mut session| bits(&mut session, size, &inputs, 1));
        assert_eq!(ours, plain, "seed {seed}");
    }
}

/// The threads outnumber the slots, so launches hold several batches.
#[test]
fn each_thread_gets_its_own_answers_and_features_need_not_be_binary() {
    let network = &Network::from_bytes(&go_net::random::file(1)).unwrap();
    let device = &device(network, false);
    std::thread::scope(|scope| {
        for seed in 0..7 {
            scope.spawn(move || {
                let size = Size::new(if seed == 3 { 4 } else { 3 }).unwrap();
                let inputs = positions(seed, size, 1 + seed as usize % 3, seed != 6);
                let [ours, plain] = [Session::on_device(device.clone()), Session::plain(network)]
                    .map(|mut session| bits(&mut session, size, &inputs, 3).unwrap());
                assert!(ours == plain, "{seed}");
            });
        }
    });
}
