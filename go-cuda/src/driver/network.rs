//! A network on a GPU.

use std::fmt;
use std::sync::Arc;

use cust::error::CudaResult;
use cust::event::Event;
use cust::stream::{Stream, StreamFlags};
use go_core::Size;
use go_net::{Features, Network, RawOutput, RunError};

use super::context::Owned;
use super::error::{CudaError, failure};
use super::gpu::{Gpu, sleep_until_done, sleeping_event};
use super::memory::{Mirror, OnDevice, arguments};
use crate::device::network::{
    BLOCK_THREADS, Group, Launch, Quad, ROWS, Step, input_words, output_numbers,
};
use crate::host::network::{Device, Positions};
use crate::host::program::Program;
use crate::host::queue::{Failure, SLOTS};

const PTX: &str = include_str!("../../ptx/network.ptx");
const ENTRY: &str = "evaluate_network";

/// The most memory for the activations of one launch. Beyond it, blocks take more boards in turn.
const MAX_MEMORY: usize = 256 << 20;

/// A network on one NVIDIA GPU, which gives the very bits that go-net gives on a CPU. Any number of threads can
/// share it, each through [a session](go_net::Session::on_device), and their batches then share launches.
pub struct CudaNetwork {
    positions: Positions<Evaluator>,
    device_name: String,
}

impl CudaNetwork {
    /// Opens GPU number `device`, counting from 0, and copies the network to it.
    pub fn new(device: u32, network: &Network) -> Result<Self, CudaError> {
        let gpu = Gpu::open(device, PTX)?;
        let device_name = gpu.name.clone();
        let handles = Loaded::new(gpu, &Program::new(network))
            .and_then(|loaded| (0..SLOTS).map(|_| Evaluator::new(&loaded)).collect());
        let handles: Vec<_> = handles.map_err(CudaError::from_driver)?;
        Ok(Self { positions: Positions::new(network, handles), device_name })
    }

    /// The GPU's name.
    pub fn device_name(&self) -> &str {
        &self.device_name
    }
}

impl go_net::Device for CudaNetwork {
    fn network(&self) -> &Network {
        self.positions.network()
    }

    fn run(
        &self,
        size: Size,
        inputs: &[Features],
        outputs: &mut [RawOutput],
    ) -> Result<(), RunError> {
        self.positions.run(size, inputs, outputs)
    }

    fn best_batch(&self, size: Size) -> usize {
        self.positions.best_batch(size)
    }
}

impl fmt::Debug for CudaNetwork {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (device, network) = (self.device_name(), go_net::Device::network(self));
        f.debug_struct("CudaNetwork").field("device", &device).field("network", network).finish()
    }
}

/// What the queue's slots share.
struct Loaded {
    program: Owned<(OnDevice<Step>, OnDevice<Quad>)>,
    gpu: Gpu,
    /// Without boards, and with the most blocks.
    launch: Launch,
}

impl Loaded {
    fn new(gpu: Gpu, program: &Program) -> CudaResult<Arc<Self>> {
        let context = &gpu.module.context;
        let resident = context.enter(|| {
            gpu.resident_blocks(&gpu.module.get().get_function(ENTRY)?, BLOCK_THREADS, 0)
        })?;
        let affordable = MAX_MEMORY / size_of::<Group>() / program.memory as usize;
        let launch = program.launch(resident.min(affordable as u32).max(1));
        let copy =
            || Ok((OnDevice::from_slice(&program.steps)?, OnDevice::from_slice(&program.weights)?));
        Ok(Arc::new(Self { program: Owned::new(context, copy)?, gpu, launch }))
    }
}

/// A handle of the GPU, with a stream and memory of its own.
struct Evaluator {
    slot: Owned<Slot>,
    loaded: Arc<Loaded>,
}

struct Slot {
    stream: Stream,
    copied: Event,
    memory: Option<OnDevice<[Quad; ROWS as usize]>>,
    inputs: Option<Mirror<u32>>,
    outputs: Option<Mirror<f32>>,
}

impl Evaluator {
    fn new(loaded: &Arc<Loaded>) -> CudaResult<Self> {
        let slot = Owned::new(&loaded.program.context, || {
            let stream = Stream::new(StreamFlags::NON_BLOCKING, None)?;
            Ok(Slot {
                stream,
                copied: sleeping_event()?,
                memory: None,
                inputs: None,
                outputs: None,
            })
        })?;
        Ok(Self { slot, loaded: Arc::clone(loaded) })
    }
}

impl Device for Evaluator {
    fn evaluate(&mut self, side: usize, inputs: &[u32]) -> Result<&[f32], Failure> {
        self.slot.with(|slot| slot.evaluate(&self.loaded, side, inputs)).map_err(failure)
    }
}

impl Slot {
    fn evaluate(&mut self, loaded: &Loaded, side: usize, words: &[u32]) -> CudaResult<&[f32]> {
        // A launch that failed may have left work running.
        self.stream.synchronize()?;
        let boards = words.len() / input_words(side);
        let launch = loaded.launch.of(side, boards);
        let memory =
            OnDevice::reserve(&mut self.memory, launch.blocks as usize * launch.memory as usize)?;
        let inputs = Mirror::resize(&mut self.inputs, words.len())?;
        let outputs = Mirror::resize(&mut self.outputs, boards * output_numbers(side))?;
        inputs.items().copy_from_slice(words);

        let (steps, weights) = loaded.program.get();
        let (input, output) = (inputs.device.address(0), outputs.device.address(0));
        let pointers = [steps.address(0), weights.address(0), memory.address(0), input, output];
        let arguments = arguments(&launch, &pointers);
        let function = loaded.gpu.module.get().get_function(ENTRY)?;
        // SAFETY: the arguments and blocks are as the entry point in `kernels/` asks, and the buffers have just
        // been sized. This function and `drop` wait for the stream before they touch the slot's memory.
        unsafe {
            inputs.upload(&self.stream)?;
            self.stream.launch(&function, launch.blocks, BLOCK_THREADS, 0, &arguments)?;
            outputs.download(&self.stream)?;
        }
        sleep_until_done(&self.stream, &self.copied)?;
        Ok(outputs.items())
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        // It fails only on a device that has already stopped.
        let _ = self.stream.synchronize();
    }
}
