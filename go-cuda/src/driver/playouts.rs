//! Launches the kernels that play games and add up their results.

use std::sync::Arc;
use std::time::Duration;

use cust::context::CurrentContext;
use cust::error::CudaResult;
use cust::event::{Event, EventFlags};
use cust::function::Function;
use cust::stream::{Stream, StreamFlags, StreamWaitEventFlags};
use go_core::lanes::{PackedEnding, SizeClass};
use go_core::{PointCounts, Policy, Size};

use super::context::Owned;
use super::error::failure;
use super::gpu::{Gpu, sleep_until_done, sleeping_event};
use super::memory::{Mirror, OnDevice, arguments};
use crate::Kernel;
use crate::device::{GameResult, JobSums, Launch, LaunchJob, block, points, reduce, thread};
use crate::host::pipeline::{Collected, Device, Wanted};
use crate::host::queue::Failure;

/// A handle of a GPU, with streams and memory of its own.
pub(super) struct Player {
    streams: Owned<Streams>,
    pub(super) gpu: Arc<Gpu>,
    kernel: Kernel,
}

struct Streams {
    slots: Vec<Slot>,
    playing: Stream,
}

/// The memory of one launch in flight, and the stream for its copies.
struct Slot {
    stream: Stream,
    started: Event,
    ended: Event,
    copied: Event,
    wanted: Wanted,
    jobs: Option<Mirror<LaunchJob>>,
    results: Option<OnDevice<GameResult>>,
    /// One item for each job, and a last one that counts the games taken.
    sums: Option<Mirror<JobSums>>,
    counts: Option<Mirror<PointCounts>>,
    /// The final boards, if they come back, and otherwise if their points are counted.
    endings: Option<Mirror<PackedEnding>>,
    kept_endings: Option<OnDevice<PackedEnding>>,
}

/// A playout kernel, and the size and number of its blocks.
struct LaunchConfig<'a> {
    function: Function<'a>,
    threads: u32,
    shared_bytes: usize,
    games_in_block: u32,
    resident_blocks: u32,
}

impl Player {
    /// A handle that can have a launch in flight in each of so many `slots`.
    pub(super) fn new(gpu: &Arc<Gpu>, kernel: Kernel, slots: usize) -> CudaResult<Self> {
        let streams = Owned::new(&gpu.module.context, || {
            let slots = (0..slots).map(|_| Slot::new()).collect::<CudaResult<_>>()?;
            Ok(Streams { slots, playing: Stream::new(StreamFlags::NON_BLOCKING, None)? })
        })?;
        Ok(Self { streams, gpu: Arc::clone(gpu), kernel })
    }
}

impl Device for Player {
    fn games_at_once(&mut self, size: Size, policy: Policy) -> Result<u32, Failure> {
        let config = self.streams.with(|_| LaunchConfig::new(&self.gpu, self.kernel, size, policy));
        config.map(|config| config.resident_blocks * config.games_in_block).map_err(failure)
    }

    fn submit(
        &mut self,
        slot: usize,
        launch: Launch,
        policy: Policy,
        wanted: Wanted,
        jobs: &[LaunchJob],
    ) -> Result<(), Failure> {
        let started = self.streams.with(|Streams { slots, playing }| {
            let config = LaunchConfig::new(&self.gpu, self.kernel, launch.size, policy)?;
            // With several slots, the next long launch would fill the device before a reduction on another stream
            // could start. With one, the launches of other handles are short, and it goes before their blocks.
            let reduces_in_turn = slots.len() > 1;
            let slot = &mut slots[slot];
            slot.prepare(launch, wanted, jobs)?;
            slot.start(&self.gpu, &config, launch, playing, reduces_in_turn).inspect_err(|_| {
                // A kernel may have started that the slot's stream does not wait for.
                let _ = playing.synchronize();
            })
        });
        started.map_err(failure)
    }

    fn collect(&mut self, slot: usize) -> Result<Collected<'_>, Failure> {
        self.streams.with(|streams| streams.slots[slot].finish()).map_err(failure)
    }
}

impl Slot {
    fn new() -> CudaResult<Self> {
        let priority = CurrentContext::get_stream_priority_range()?.greatest;
        Ok(Self {
            stream: Stream::new(StreamFlags::NON_BLOCKING, Some(priority))?,
            started: Event::new(EventFlags::DEFAULT)?,
            ended: Event::new(EventFlags::DEFAULT)?,
            copied: sleeping_event()?,
            wanted: Wanted::Totals,
            jobs: None,
            results: None,
            sums: None,
            counts: None,
            endings: None,
            kept_endings: None,
        })
    }

    fn prepare(&mut self, launch: Launch, wanted: Wanted, jobs: &[LaunchJob]) -> CudaResult<()> {
        // A batch that failed may have left a launch running in this slot.
        self.stream.synchronize()?;
        self.wanted = wanted;
        Mirror::resize(&mut self.jobs, launch.jobs as usize)?.items().copy_from_slice(jobs);
        Ok(())
    }

    fn start(
        &mut self,
        gpu: &Gpu,
        config: &LaunchConfig<'_>,
        launch: Launch,
        playing: &Stream,
        reduces_in_turn: bool,
    ) -> CudaResult<()> {
        let (games, job_count, stream) =
            (launch.games as usize, launch.jobs as usize, &self.stream);
        let only_for = |wanted, len| if self.wanted == wanted { len } else { 0 };
        let places = only_for(Wanted::Counts, job_count * PointCounts::for_each_job(launch.size));
        let jobs = Mirror::resize(&mut self.jobs, job_count)?;
        let results = OnDevice::reserve(&mut self.results, games)?.address(0);
        let sums = Mirror::resize(&mut self.sums, job_count + 1)?;
        let counts = Mirror::resize(&mut self.counts, places)?;
        let endings = Mirror::resize(&mut self.endings, only_for(Wanted::Endings, games))?;
        let boards = match self.wanted {
            Wanted::Counts => OnDevice::reserve(&mut self.kept_endings, games)?.address(0),
            Wanted::Totals | Wanted::Endings => endings.device.address(0),
        };

        let reducing = if reduces_in_turn { playing } else { stream };
        let run =
            |on: &Stream, function: &Function<'_>, shape: (u32, u32, usize), pointers: &[u64]| {
                let arguments = arguments(&launch, pointers);
                // SAFETY: each call below has the arguments, blocks and shared memory that its entry point in
                // `kernels/` asks for, and the buffers have just been sized. They outlive the kernel, since the
                // slot's stream waits for it, or `submit` does after an error.
                unsafe { on.launch(function, shape.0, shape.1, shape.2 as u32, &arguments) }
            };
        let tiled = |name, tile: usize, shared_bytes, pointers: &[u64]| {
            let shape = (games.div_ceil(tile) as u32, tile as u32, shared_bytes);
            run(reducing, &gpu.module.get().get_function(name)?, shape, pointers)
        };

        // SAFETY: `prepare`, `finish` and `drop` all wait for the stream before they touch this slot's memory.
        unsafe {
            jobs.upload(stream)?;
            sums.clear(stream)?;
            if places > 0 {
                counts.clear(stream)?;
            }
        }
        order_streams(stream, playing)?;
        self.started.record(playing)?;
        let blocks = launch.games.div_ceil(config.games_in_block).min(config.resident_blocks);
        let pointers = [jobs.device.address(0), sums.device.address(job_count), results, boards];
        run(playing, &config.function, (blocks, config.threads, config.shared_bytes), &pointers)?;
        self.ended.record(playing)?;
        if !reduces_in_turn {
            order_streams(playing, stream)?;
        }
        tiled(
            "sum_results",
            reduce::TILE,
            size_of::<reduce::Shared>(),
            &[results, sums.device.address(0)],
        )?;
        if places > 0 {
            let pointers = [results, boards, counts.device.address(0)];
            tiled("count_points", points::TILE, size_of::<points::Shared>(), &pointers)?;
        }
        if reduces_in_turn {
            order_streams(playing, stream)?;
        }
        // SAFETY: the host touches these buffers again only after it has waited for the stream.
        unsafe {
            sums.download(stream)?;
            match self.wanted {
                Wanted::Totals => Ok(()),
                Wanted::Counts => counts.download(stream),
                Wanted::Endings => endings.download(stream),
            }
        }
    }

    fn finish(&mut self) -> CudaResult<Collected<'_>> {
        sleep_until_done(&self.stream, &self.copied)?;
        let seconds = f64::from(self.ended.elapsed_time_f32(&self.started)?) / 1000.0;
        Ok(Collected {
            sums: self.sums.as_mut().map_or(&[], |sums| sums.items()),
            counts: self.counts.as_mut().map_or(&[], |counts| counts.items()),
            endings: self.endings.as_mut().map_or(&[], |endings| endings.items()),
            elapsed: Duration::try_from_secs_f64(seconds).unwrap_or_default(),
        })
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        // It fails only on a device that has already stopped.
        let _ = self.stream.synchronize();
    }
}

/// Makes later work on the stream `next` wait for the work already on `first`.
fn order_streams(first: &Stream, next: &Stream) -> CudaResult<()> {
    let event = Event::new(EventFlags::DISABLE_TIMING)?;
    event.record(first)?;
    // This destroys the event, which the driver keeps until it has happened.
    next.wait_event(event, StreamWaitEventFlags::DEFAULT)
}

impl<'a> LaunchConfig<'a> {
    fn new(gpu: &'a Gpu, kernel: Kernel, size: Size, policy: Policy) -> CudaResult<Self> {
        let per_thread = |name| (name, thread::BLOCK_THREADS, 0, thread::BLOCK_THREADS);
        let (name, threads, shared_bytes, games_in_block) = match (kernel, SizeClass::of(size)) {
            (Kernel::Block, _) => {
                ("block", block::threads_for(size), size_of::<block::Shared>(), 1)
            }
            (Kernel::Thread, SizeClass::Small) => per_thread("thread_small"),
            (Kernel::Thread, SizeClass::Medium) => per_thread("thread_medium"),
            (Kernel::Thread, SizeClass::Large) => per_thread("thread_large"),
        };
        let function = gpu.module.get().get_function(format!("{name}_{policy}"))?;
        let resident_blocks = gpu.resident_blocks(&function, threads, shared_bytes)?;
        Ok(Self { function, threads, shared_bytes, games_in_block, resident_blocks })
    }
}
