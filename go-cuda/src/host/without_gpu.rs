//! Tests that need no GPU: the kernels' own functions run on the host, a phase at a time.

use std::array;
use std::cell::Cell;
use std::num::NonZeroU32;
use std::time::Duration;

use go_core::lanes::{Lanes, PackedEnding, SingleLane, SizeClass};
use go_core::{Backend, BackendError, Batch, Job, PointTotals, Policy, Position, Size, Totals};
use go_oracle::arbitrary::{self, for_all, for_all_batches};
use go_oracle::conformance::{Expected, check_backends};

use super::pipeline::{Collected, Device, Pipeline, SLOTS};
use crate::Kernel;
use crate::device::{
    GameResult, JobSums, Launch, LaunchJob, Threads, WARP, Work, block, reduce, thread,
};

/// A block whose threads take turns. A phase that depends on their order has a race.
struct Loop {
    threads: usize,
    is_reversed: bool,
}

impl Threads for Loop {
    fn any(&self, mut phase: impl FnMut(usize) -> bool) -> bool {
        let mut any = false;
        self.each(|thread| any |= phase(thread));
        any
    }

    fn each(&self, phase: impl FnMut(usize)) {
        let threads = 0..self.threads;
        if self.is_reversed { threads.rev().for_each(phase) } else { threads.for_each(phase) }
    }

    fn ballot(&self, masks: [&[Cell<u32>]; 2], mut phase: impl FnMut(usize) -> [bool; 2]) {
        self.each(|thread| {
            for (mask, vote) in masks.iter().zip(phase(thread)) {
                let (word, bit) = (&mask[thread / WARP], thread % WARP);
                word.set(word.get() & !(1 << bit) | u32::from(vote) << bit);
            }
        });
    }

    /// The thread kernel has no barrier, so each of its threads runs as a warp of one.
    fn any_in_warp(&self, vote: bool) -> bool {
        vote
    }

    fn atomic_add_32(&self, cell: &Cell<u32>, amount: u32) -> u32 {
        cell.replace(cell.get() + amount)
    }

    fn atomic_add_64(&self, cell: &Cell<u64>, amount: u64) {
        cell.set(cell.get().wrapping_add(amount));
    }
}

#[derive(Default)]
struct HostDevice {
    kernel: Kernel,
    is_reversed: bool,
    /// Kept between launches, so that each starts with stale contents, as on a real device.
    shared: Box<block::Shared>,
    slots: [(Vec<JobSums>, Vec<PackedEnding>); SLOTS],
    launches_before_failure: Option<u32>,
}

impl HostDevice {
    fn block_of(&self, threads: usize) -> Loop {
        Loop { threads, is_reversed: self.is_reversed }
    }

    fn play(&self, work: &Work<'_>, policy: Policy) {
        let size = work.launch.size;
        let threads = self.block_of(block::threads_for(size) as usize);
        match (self.kernel, SizeClass::of(size)) {
            (Kernel::Block, _) => block::play(&threads, &self.shared, work, policy),
            (_, SizeClass::Small) => play_alone(&threads, work, SingleLane::small(size), policy),
            (_, SizeClass::Medium) => play_alone(&threads, work, SingleLane::medium(size), policy),
            (_, SizeClass::Large) => play_alone(&threads, work, SingleLane::large(size), policy),
        }
    }
}

fn play_alone<V: Lanes, const W: usize>(
    threads: &Loop,
    work: &Work<'_>,
    lane: Option<SingleLane<V, W>>,
    policy: Policy,
) {
    thread::play(threads, work, lane.unwrap(), policy);
}

impl Device for HostDevice {
    fn games_at_once(&mut self, _: Size, _: Policy) -> Result<u32, BackendError> {
        Ok(64)
    }

    fn submit(
        &mut self,
        slot: usize,
        launch: Launch,
        policy: Policy,
        jobs: &[LaunchJob],
    ) -> Result<(), BackendError> {
        if let Some(left) = &mut self.launches_before_failure {
            *left = left.checked_sub(1).ok_or(BackendError::Failed("on purpose"))?;
        }
        let games = launch.games as usize;
        let mut results = vec![GameResult::default(); games];
        let mut endings = vec![PackedEnding::default(); games * usize::from(launch.keeps_endings)];
        let work = Work {
            launch,
            jobs,
            next_game: &Cell::new(0),
            results: Cell::from_mut(&mut results[..]).as_slice_of_cells(),
            endings: Cell::from_mut(&mut endings[..]).as_slice_of_cells(),
        };
        self.play(&work, policy);

        let sums = vec![JobSums::<Cell<u64>>::default(); jobs.len()];
        let shared = reduce::Shared(array::from_fn(|_| array::from_fn(|_| Cell::new([!0; 2]))));
        for tile in results.chunks(reduce::TILE) {
            reduce::reduce(&self.block_of(reduce::TILE), &shared, tile, launch.komi, &sums);
        }
        self.slots[slot] =
            (sums.into_iter().map(|job| job.map(Cell::into_inner)).collect(), endings);
        Ok(())
    }

    fn collect(&mut self, slot: usize) -> Result<Collected<'_>, BackendError> {
        let (sums, endings) = &self.slots[slot];
        Ok(Collected { sums, endings, elapsed: Duration::ZERO })
    }
}

impl Backend for Pipeline<HostDevice> {
    fn name(&self) -> &str {
        if self.kernel == Kernel::Block { "block" } else { "thread" }
    }

    fn run_with_points(
        &mut self,
        batch: &Batch<'_>,
        totals: &mut [Totals],
        points: &mut [PointTotals],
    ) -> Result<(), BackendError> {
        Pipeline::run(self, batch, totals, points)
    }
}

fn pipeline(kernel: Kernel, is_reversed: bool, games_per_launch: u32) -> Pipeline<HostDevice> {
    let mut pipeline =
        Pipeline::new(HostDevice { kernel, is_reversed, ..Default::default() }, kernel);
    pipeline.games_per_launch = NonZeroU32::new(games_per_launch);
    pipeline
}

#[test]
fn both_kernels_end_every_playout_as_the_oracle_does() {
    for_all_batches(6, 3, |batch| {
        let expected = Expected::new(batch);
        for (kernel, is_reversed) in
            [(Kernel::Thread, false), (Kernel::Block, false), (Kernel::Block, true)]
        {
            let plays = batch.size().unwrap().get() <= 15 && batch.policy() != Policy::Pattern;
            if kernel == Kernel::Thread || plays {
                let mut pipeline = pipeline(kernel, is_reversed, 5);
                let name = pipeline.name().to_owned();
                expected.check(&name, |visit| drop(pipeline.play(batch, Some(visit)).unwrap()));
            }
        }
    });
}

/// Jobs start and end anywhere in a tile and in a launch, and may span several of each.
#[test]
fn any_cut_into_launches_gives_the_scalar_totals() {
    for (side, policy) in [(3, Policy::Liberty), (5, Policy::Uniform)] {
        for_all(1, 12, arbitrary::case(Size::new(side).unwrap(), policy, 700), |case| {
            let cuts = [
                (Kernel::Thread, 0),
                (Kernel::Thread, 1),
                (Kernel::Thread, 256),
                (Kernel::Block, 777),
            ];
            let boxed = |(kernel, games)| {
                Box::new(pipeline(kernel, games % 2 == 1, games)) as Box<dyn Backend>
            };
            check_backends(&mut cuts.map(boxed), &case.batch());
        });
    }
}

#[test]
fn a_tile_of_the_largest_results_does_not_overflow() {
    for (balance, wins) in [(361, [256, 0]), (-361, [0, 256])] {
        let tile = [GameResult { digest: u64::MAX, job: 0, moves: 1083, balance }; reduce::TILE];
        let sums = [JobSums::<Cell<u64>>::default()];
        let shared = reduce::Shared(array::from_fn(|_| array::from_fn(|_| Cell::default())));
        let threads = Loop { threads: reduce::TILE, is_reversed: false };
        reduce::reduce(&threads, &shared, &tile, Default::default(), &sums);
        let expected = [wins[0], wins[1], 256 * 1083, 256 * i64::from(balance), -256];
        assert_eq!(sums[0].each_ref().map(|sum| sum.get() as i64), expected);
    }
}

#[test]
fn a_failure_or_a_refusal_leaves_the_totals_as_they_were() {
    let mut failing = pipeline(Kernel::Thread, false, 10);
    failing.device.launches_before_failure = Some(4);
    let too_large = Kernel::Block.check(Size::NINETEEN, Policy::Uniform).unwrap_err();
    for (mut pipeline, size, error) in [
        (failing, Size::NINE, BackendError::Failed("on purpose")),
        (pipeline(Kernel::Block, false, 10), Size::new(16).unwrap(), too_large),
    ] {
        let jobs = [Job::new(Position::new(size), 100)];
        let (mut totals, mut points) = ([Totals::default()], [PointTotals::default()]);
        assert_eq!(
            pipeline.run_with_points(&Batch::new(&jobs).unwrap(), &mut totals, &mut points),
            Err(error)
        );
        assert_eq!((totals, points), Default::default());
    }
}
