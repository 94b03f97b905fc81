//! A real device, through `cust`.

use std::time::Duration;

use cust::context::{Context, CurrentContext};
use cust::device::DeviceAttribute;
use cust::error::CudaResult;
use cust::event::{Event, EventFlags};
use cust::function::Function;
use cust::module::Module;
use cust::stream::{Stream, StreamFlags, StreamWaitEventFlags};
use go_core::lanes::{PackedEnding, SizeClass};
use go_core::{BackendError, Policy, Size};

use super::error::{CudaError, failure};
use super::memory::{Mirror, OnDevice, argument};
use super::pipeline::{Collected, Device, SLOTS};
use crate::Kernel;
use crate::device::{GameResult, JobSums, Launch, LaunchJob, block, reduce, thread};

const PTX: &str = include_str!("../../ptx/kernels.ptx");

/// The compute capability that the PTX is built for.
const MIN_CAPABILITY: (i32, i32) = (7, 5);

/// The fields drop in this order, so the context outlives all that belongs to it.
pub(super) struct Gpu {
    slots: [Slot; SLOTS],
    /// All kernels share one stream. On two, a launch would fill the device before the last one's
    /// reduction could start, and hold up its copies.
    kernels: Stream,
    module: Module,
    context: Context,
    kernel: Kernel,
    multiprocessors: u32,
    pub(super) name: String,
}

/// The memory of one launch in flight, and the stream for its copies.
struct Slot {
    stream: Stream,
    started: Event,
    ended: Event,
    jobs: Option<Mirror<LaunchJob>>,
    results: Option<OnDevice<GameResult>>,
    /// One item for each job, and a last one that counts the games taken.
    sums: Option<Mirror<JobSums>>,
    endings: Option<Mirror<PackedEnding>>,
}

/// A playout kernel, and the size and number of its blocks.
struct LaunchConfig<'a> {
    function: Function<'a>,
    threads: u32,
    shared_bytes: usize,
    games_in_block: u32,
    /// The blocks that the device holds at once.
    resident_blocks: u32,
}

impl Gpu {
    pub(super) fn open(number: u32, kernel: Kernel) -> Result<Self, CudaError> {
        Self::try_open(number, kernel).map_err(CudaError::from_driver)?
    }

    fn try_open(number: u32, kernel: Kernel) -> CudaResult<Result<Self, CudaError>> {
        cust::init(cust::CudaFlags::empty())?;
        let count = cust::device::Device::num_devices()?;
        if number >= count {
            return Ok(Err(CudaError::NoSuchDevice { number, count }));
        }
        let device = cust::device::Device::get_device(number)?;
        let name = device.name()?;
        let major = device.get_attribute(DeviceAttribute::ComputeCapabilityMajor)?;
        let minor = device.get_attribute(DeviceAttribute::ComputeCapabilityMinor)?;
        if (major, minor) < MIN_CAPABILITY {
            return Ok(Err(CudaError::TooOld { name, major, minor }));
        }
        let multiprocessors = device.get_attribute(DeviceAttribute::MultiprocessorCount)? as u32;
        let context = Context::new(device)?;
        let module = Module::from_ptx(PTX, &[])?;
        let kernels = Stream::new(StreamFlags::NON_BLOCKING, None)?;
        let slots = [Slot::new()?, Slot::new()?];
        Ok(Ok(Self { slots, kernels, module, context, kernel, multiprocessors, name }))
    }

    fn start(
        &mut self,
        slot: usize,
        launch: Launch,
        policy: Policy,
        jobs: &[LaunchJob],
    ) -> CudaResult<()> {
        CurrentContext::set_current(&self.context)?;
        let config = LaunchConfig::new(
            &self.module,
            self.kernel,
            self.multiprocessors,
            launch.size,
            policy,
        )?;
        let reduction = self.module.get_function("sum_results")?;
        let Slot { stream, started, ended, jobs: job_memory, results, sums, endings } =
            &mut self.slots[slot];
        // A batch that failed may have left a launch running in this slot.
        stream.synchronize()?;

        let games = launch.games as usize;
        let job_memory = Mirror::resize(job_memory, jobs.len())?;
        let results = OnDevice::reserve(results, games)?.address(0);
        let sums = Mirror::resize(sums, jobs.len() + 1)?;
        let endings = Mirror::resize(endings, if launch.keeps_endings { games } else { 0 })?;
        job_memory.items().copy_from_slice(jobs);
        sums.items().fill(JobSums::default());

        let next_game = sums.device.address(jobs.len());
        let pointers =
            [job_memory.device.address(0), next_game, results, endings.device.address(0)];
        let [first, second, third, fourth] = pointers.each_ref().map(argument);
        let playing = [argument(&launch), first, second, third, fourth];
        let sums_address = sums.device.address(0);
        let reduce_arguments = [argument(&launch), argument(&results), argument(&sums_address)];
        let blocks = launch.games.div_ceil(config.games_in_block).min(config.resident_blocks);
        let (tile, tile_bytes) = (reduce::TILE as u32, size_of::<reduce::Shared>() as u32);

        // SAFETY: the arguments, blocks and shared memory are as the entry points in `kernels/` ask,
        // and the buffers have just been sized. `start`, `finish` and `drop` all wait for the stream
        // before they touch this slot's memory.
        unsafe {
            job_memory.upload(stream)?;
            sums.upload(stream)?;
            order_streams(stream, &self.kernels)?;
            started.record(&self.kernels)?;
            self.kernels.launch(
                &config.function,
                blocks,
                config.threads,
                config.shared_bytes as u32,
                &playing,
            )?;
            ended.record(&self.kernels)?;
            self.kernels.launch(
                &reduction,
                launch.games.div_ceil(tile),
                tile,
                tile_bytes,
                &reduce_arguments,
            )?;
            order_streams(&self.kernels, stream)?;
            sums.download(stream)?;
            if launch.keeps_endings {
                endings.download(stream)?;
            }
        }
        Ok(())
    }

    fn finish(&mut self, slot: usize) -> CudaResult<Collected<'_>> {
        let Slot { stream, started, ended, sums, endings, .. } = &mut self.slots[slot];
        stream.synchronize()?;
        let seconds = f64::from(ended.elapsed_time_f32(started)?) / 1000.0;
        Ok(Collected {
            sums: sums.as_mut().map_or(&[], |sums| sums.items()),
            endings: endings.as_mut().map_or(&[], |endings| endings.items()),
            elapsed: Duration::try_from_secs_f64(seconds).unwrap_or_default(),
        })
    }
}

impl Device for Gpu {
    fn games_at_once(&mut self, size: Size, policy: Policy) -> Result<u32, BackendError> {
        CurrentContext::set_current(&self.context).map_err(failure)?;
        let config =
            LaunchConfig::new(&self.module, self.kernel, self.multiprocessors, size, policy);
        config.map(|config| config.resident_blocks * config.games_in_block).map_err(failure)
    }

    fn submit(
        &mut self,
        slot: usize,
        launch: Launch,
        policy: Policy,
        jobs: &[LaunchJob],
    ) -> Result<(), BackendError> {
        self.start(slot, launch, policy, jobs).map_err(|error| {
            // A kernel may have started that the slot's stream does not wait for.
            let _ = self.kernels.synchronize();
            failure(error)
        })
    }

    fn collect(&mut self, slot: usize) -> Result<Collected<'_>, BackendError> {
        self.finish(slot).map_err(failure)
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // These fail only on a device that has already stopped.
        let _ = CurrentContext::set_current(&self.context);
        for slot in &self.slots {
            let _ = slot.stream.synchronize();
        }
    }
}

/// Makes later work on the stream `next` wait for the work already on `first`.
fn order_streams(first: &Stream, next: &Stream) -> CudaResult<()> {
    let event = Event::new(EventFlags::DISABLE_TIMING)?;
    event.record(first)?;
    // This destroys the event, which the driver keeps until it has happened.
    next.wait_event(event, StreamWaitEventFlags::DEFAULT)
}

impl Slot {
    fn new() -> CudaResult<Self> {
        Ok(Self {
            stream: Stream::new(StreamFlags::NON_BLOCKING, None)?,
            started: Event::new(EventFlags::DEFAULT)?,
            ended: Event::new(EventFlags::DEFAULT)?,
            jobs: None,
            results: None,
            sums: None,
            endings: None,
        })
    }
}

impl<'a> LaunchConfig<'a> {
    fn new(
        module: &'a Module,
        kernel: Kernel,
        multiprocessors: u32,
        size: Size,
        policy: Policy,
    ) -> CudaResult<Self> {
        let per_thread = |name| (name, thread::BLOCK_THREADS, 0, thread::BLOCK_THREADS);
        let (name, threads, shared_bytes, games_in_block) = match (kernel, SizeClass::of(size)) {
            (Kernel::Block, _) => {
                ("block", block::threads_for(size), size_of::<block::Shared>(), 1)
            }
            (Kernel::Thread, SizeClass::Small) => per_thread("thread_small"),
            (Kernel::Thread, SizeClass::Medium) => per_thread("thread_medium"),
            (Kernel::Thread, SizeClass::Large) => per_thread("thread_large"),
        };
        let function = module.get_function(format!("{name}_{policy}"))?;
        let each = function.max_active_blocks_per_multiprocessor(threads.into(), shared_bytes)?;
        let resident_blocks = each.max(1) * multiprocessors;
        Ok(Self { function, threads, shared_bytes, games_in_block, resident_blocks })
    }
}
