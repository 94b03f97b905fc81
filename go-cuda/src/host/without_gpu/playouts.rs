//! The kernels that play games and add up their results.

use std::array;
use std::cell::Cell;
use std::num::NonZeroU32;
use std::time::Duration;

use go_core::lanes::{Lanes, PackedEnding, SingleLane, SizeClass};
use go_core::{
    Backend, BackendError, Batch, Job, PointCounts, PointTotals, Policy, Position, Scalar, Size,
    Totals,
};
use go_oracle::arbitrary::{self, for_all, for_all_batches_in_parallel};
use go_oracle::conformance::{Expected, check_backends, check_queue};

use super::Loop;
use crate::Kernel;
use crate::device::{GameResult, JobSums, Launch, LaunchJob, Work, block, points, reduce, thread};
use crate::host::leaves::Leaves;
use crate::host::pipeline::{Collected, Device, Pipeline, SLOTS, Sink, Wanted};
use crate::host::queue::Failure;

#[derive(Default)]
struct HostDevice {
    kernel: Kernel,
    is_reversed: bool,
    /// Kept between launches, so that each starts with stale contents, as on a real device.
    shared: Box<block::Shared>,
    slots: [(Vec<JobSums>, Vec<PointCounts>, Vec<PackedEnding>); SLOTS],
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
    fn games_at_once(&mut self, _: Size, _: Policy) -> Result<u32, Failure> {
        Ok(64)
    }

    fn submit(
        &mut self,
        slot: usize,
        launch: Launch,
        policy: Policy,
        wanted: Wanted,
        jobs: &[LaunchJob],
    ) -> Result<(), Failure> {
        if let Some(left) = &mut self.launches_before_failure {
            *left = left.checked_sub(1).ok_or("on purpose")?;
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
        let counts = vec![Cell::new(0); jobs.len() * PointCounts::for_each_job(launch.size)];
        if wanted == Wanted::Counts {
            let (threads, shared) = (self.block_of(points::TILE), points::Shared::default());
            for tile in results.chunks(points::TILE).zip(endings.chunks(points::TILE)) {
                points::count(&threads, &shared, launch, tile, &counts);
            }
            endings.clear();
        }
        let sums = sums.into_iter().map(|job| job.map(Cell::into_inner)).collect();
        let counts = counts.iter().map(|word| PointCounts::from_bits(word.get())).collect();
        self.slots[slot] = (sums, counts, endings);
        Ok(())
    }

    fn collect(&mut self, slot: usize) -> Result<Collected<'_>, Failure> {
        let (sums, counts, endings) = &self.slots[slot];
        Ok(Collected { sums, counts, endings, elapsed: Duration::ZERO })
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
    for_all_batches_in_parallel(4, 3, |batch| {
        let expected = Expected::new(batch);
        for (kernel, is_reversed) in
            [(Kernel::Thread, false), (Kernel::Block, false), (Kernel::Block, true)]
        {
            let plays = batch.size().unwrap().get() <= 15 && batch.policy() != Policy::Pattern;
            if kernel == Kernel::Thread || plays {
                let mut pipeline = pipeline(kernel, is_reversed, 5);
                let name = pipeline.name().to_owned();
                expected.check(&name, |visit| {
                    drop(pipeline.play(batch, Sink::Visitor(visit)).unwrap())
                });
            }
        }
    });
}

/// Jobs start and end anywhere in a tile and in a launch, and may span several of each.
#[test]
fn any_cut_into_launches_gives_the_scalar_totals() {
    for (side, policy) in [(3, Policy::Liberty), (5, Policy::Uniform)] {
        for_all(1, 8, arbitrary::case(Size::new(side).unwrap(), policy, 700), |case| {
            let cuts = [
                (Kernel::Thread, 0),
                (Kernel::Thread, 13),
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
fn a_leafs_counts_are_the_sums_of_its_playouts_on_every_board() {
    for_all_batches_in_parallel(2, 3, |batch| {
        check_queue(&Scalar, batch);
        for is_reversed in [false, true] {
            let device = HostDevice { is_reversed, ..Default::default() };
            check_queue(&Leaves::new([device], Kernel::Thread), batch);
        }
    });
}

/// The threads outnumber the slots, so most launches hold several batches.
#[test]
fn batches_that_share_a_launch_get_their_own_results() {
    let queue = &Leaves::new([HostDevice::default()], Kernel::Thread);
    for_all(1, 6, arbitrary::case(Size::new(4).unwrap(), Policy::Uniform, 200), |case| {
        std::thread::scope(|scope| {
            for thread in 0..6_u64 {
                let batch =
                    case.batch().with_first_plays().with_first_index(u64::MAX - 77 * thread);
                scope.spawn(move || check_queue(queue, &batch.with_seed(thread / 5)));
            }
        });
    });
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
