//! Positions for a network, on their way through the queue.

use go_core::Size;
use go_net::{Features, Network, RawOutput, RunError, Session};

use super::queue::{Failure, Queue, Slot};
use crate::device::network::{
    GLOBAL_WORDS, SCALAR_OUTPUTS, SPATIAL_FEATURES, boards_in_block, input_words, output_numbers,
};

const _: () = assert!(SPATIAL_FEATURES == Features::SPATIAL && GLOBAL_WORDS >= Features::GLOBAL);

/// A thread's batch fills this many blocks. With three threads on each of 16 cores, that is about twice
/// what an H200 holds at once.
const BLOCKS_IN_BATCH: usize = 16;

/// The most positions in a launch. On 19x19 their inputs and outputs take 9 MiB.
const MAX_BOARDS: usize = 2048;

/// Something that runs the network kernel.
pub trait Device {
    /// Evaluates the `inputs` of some boards as one launch, and returns their outputs.
    fn evaluate(&mut self, side: usize, inputs: &[u32]) -> Result<&[f32], Failure>;
}

/// Evaluates positions on a device, which each of the queue's slots has a handle of.
pub struct Positions<D: Device> {
    network: Network,
    queue: Queue<Launcher<D>>,
}

struct Launcher<D> {
    device: D,
    inputs: Vec<u32>,
}

struct Request {
    side: usize,
    boards: usize,
    inputs: Vec<u32>,
    outputs: Vec<f32>,
}

impl<D: Device> Positions<D> {
    pub fn new(network: &Network, handles: impl IntoIterator<Item = D>) -> Self {
        let slots = handles.into_iter().map(|device| Launcher { device, inputs: Vec::new() });
        Self { network: network.clone(), queue: Queue::new(slots.collect()) }
    }
}

impl<D: Device + Send> go_net::Device for Positions<D> {
    fn network(&self) -> &Network {
        &self.network
    }

    fn run(
        &self,
        size: Size,
        inputs: &[Features],
        outputs: &mut [RawOutput],
    ) -> Result<(), RunError> {
        let packed = inputs.chunks(MAX_BOARDS).map(|inputs| pack(size, inputs));
        // No game gives such features, so the kernel spends nothing on them.
        let Some(requests) = packed.collect::<Option<Vec<_>>>() else {
            return Session::new(&self.network).run(size, inputs, outputs);
        };
        for (request, outputs) in requests.into_iter().zip(outputs.chunks_mut(MAX_BOARDS)) {
            let served = self.queue.run(request).map_err(RunError::Device)?;
            let numbers = served.outputs.chunks(output_numbers(size.get()));
            numbers.zip(outputs).for_each(|(numbers, output)| unpack(numbers, output));
        }
        Ok(())
    }

    fn best_batch(&self, size: Size) -> usize {
        BLOCKS_IN_BATCH * boards_in_block(size.get())
    }
}

/// The request for `inputs`, if each spatial feature is 0 or 1.
fn pack(size: Size, inputs: &[Features]) -> Option<Request> {
    let mut words = Vec::with_capacity(inputs.len() * input_words(size.get()));
    let mut is_binary = true;
    for Features { spatial, global } in inputs {
        words.extend(global.map(f32::to_bits));
        words.extend([0; GLOBAL_WORDS - Features::GLOBAL]);
        // Without an early exit, the loop is vectorised.
        is_binary = spatial.iter().fold(is_binary, |all, &one| all & ((one == 0.0) | (one == 1.0)));
        let bits = |point: &[f32; SPATIAL_FEATURES]| {
            (0..SPATIAL_FEATURES)
                .fold(0, |bits, index| bits | u32::from(point[index] != 0.0) << index)
        };
        words.extend(spatial.as_chunks().0.iter().map(bits));
    }
    is_binary.then(|| Request {
        side: size.get(),
        boards: inputs.len(),
        inputs: words,
        outputs: Vec::new(),
    })
}

fn unpack(numbers: &[f32], output: &mut RawOutput) {
    let (scalars, planes) = numbers.split_at(SCALAR_OUTPUTS);
    let (policy, ownership) = planes.split_at(planes.len() / 2);
    policy.clone_into(&mut output.policy);
    output.policy.push(scalars[0]);
    output.value.copy_from_slice(&scalars[1..4]);
    output.misc.copy_from_slice(&scalars[4..]);
    ownership.clone_into(&mut output.ownership);
}

impl<D: Device> Slot for Launcher<D> {
    type Request = Request;

    fn can_join(others: &[Request], next: &Request) -> bool {
        let boards: usize = others.iter().map(|request| request.boards).sum();
        next.side == others[0].side && boards + next.boards <= MAX_BOARDS
    }

    fn serve(&mut self, requests: &mut [Request]) -> Result<(), Failure> {
        let side = requests[0].side;
        self.inputs.clear();
        requests.iter().for_each(|request| self.inputs.extend_from_slice(&request.inputs));
        let mut outputs = self.device.evaluate(side, &self.inputs)?;
        for request in requests {
            let (own, rest) = outputs.split_at(request.boards * output_numbers(side));
            (request.outputs, outputs) = (own.to_vec(), rest);
        }
        Ok(())
    }
}
