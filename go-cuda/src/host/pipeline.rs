//! Cuts a batch into launches, and keeps two in flight so that one's copies overlap the other's work.

use std::collections::VecDeque;
use std::num::NonZeroU32;
use std::time::Duration;

use go_core::lanes::{PackedEnding, PackedPosition};
use go_core::{BackendError, Batch, Playout, PointCounts, PointTotals, Policy, Size, Totals};

use super::queue::Failure;
use crate::Kernel;
use crate::device::{JobSums, Launch, LaunchJob};

/// The launches in flight. Each has its own buffers.
pub const SLOTS: usize = 2;

/// How long a launch should last. A display's watchdog kills one that takes seconds.
const LAUNCH_TIME: Duration = Duration::from_millis(100);

/// Threads idle while a launch's last games end, so each gets at least the work of this many uniform
/// games on 9x9.
const MIN_GAMES_PER_THREAD: usize = 16;

/// The most games in a launch, without and with final boards. They keep each buffer to at most 64 MiB.
const MAX_GAMES: u32 = 1 << 22;
pub(super) const MAX_GAMES_WITH_ENDINGS: u32 = 1 << 18;

/// The most jobs in a launch that counts points, for the same reason.
pub(super) const MAX_JOBS_WITH_COUNTS: usize = 1 << 13;

/// What a launch brings back, beside each job's totals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Totals,
    /// Each job's ownership and first plays.
    Counts,
    /// Each game's final board.
    Endings,
}

/// Something that runs launches.
pub trait Device {
    /// How many games it plays at the same time.
    fn games_at_once(&mut self, size: Size, policy: Policy) -> Result<u32, Failure>;

    /// Starts a launch, and does not wait for it.
    fn submit(
        &mut self,
        slot: usize,
        launch: Launch,
        policy: Policy,
        wanted: Wanted,
        jobs: &[LaunchJob],
    ) -> Result<(), Failure>;

    /// Waits for the launch in `slot`.
    fn collect(&mut self, slot: usize) -> Result<Collected<'_>, Failure>;
}

pub struct Collected<'a> {
    pub sums: &'a [JobSums],
    pub counts: &'a [PointCounts],
    pub endings: &'a [PackedEnding],
    pub elapsed: Duration,
}

/// Where a batch's results go, beside each job's totals.
pub enum Sink<'a> {
    Nothing,
    Points(&'a mut [PointTotals]),
    Visitor(&'a mut dyn FnMut(&Playout<'_>)),
}

pub struct Pipeline<D> {
    pub device: D,
    pub kernel: Kernel,
    /// Overrides the measured size of a launch.
    pub games_per_launch: Option<NonZeroU32>,
    launch_size: Option<LaunchSize>,
}

/// The number of games that a launch plays in [`LAUNCH_TIME`], as last measured.
struct LaunchSize {
    measured_for: (Size, Policy),
    min_games: u32,
    games: u32,
}

/// A launch in flight, and the part of its batch that it plays.
struct InFlight {
    slot: usize,
    first_index: u64,
    first_job: usize,
    /// The games of each job in turn.
    counts: Vec<u32>,
}

impl<D: Device> Pipeline<D> {
    pub fn new(device: D, kernel: Kernel) -> Self {
        Self { device, kernel, games_per_launch: None, launch_size: None }
    }

    /// The body of [`go_core::Backend::run_with_points`].
    pub fn run(
        &mut self,
        batch: &Batch<'_>,
        totals: &mut [Totals],
        points: &mut [PointTotals],
    ) -> Result<(), BackendError> {
        BackendError::check_lengths(batch.jobs(), totals, points)?;
        // A later launch may fail, so the caller's totals change only after the last has finished.
        let mut new_points = vec![PointTotals::default(); points.len()];
        let sink = if points.is_empty() { Sink::Nothing } else { Sink::Points(&mut new_points) };
        let new_totals = self.play(batch, sink)?;
        totals.iter_mut().zip(new_totals).for_each(|(sum, part)| *sum += part);
        points.iter_mut().zip(&new_points).for_each(|(sum, part)| *sum += part);
        Ok(())
    }

    /// Returns each job's totals. Final boards leave the device only if there is a visitor.
    pub fn play(
        &mut self,
        batch: &Batch<'_>,
        mut sink: Sink<'_>,
    ) -> Result<Vec<Totals>, BackendError> {
        let mut totals = vec![Totals::default(); batch.jobs().len()];
        let Some(size) = batch.size() else { return Ok(totals) };
        self.kernel.check(size, batch.policy())?;
        let mut launch_size = self.take_launch_size(size, batch.policy())?;
        let (wanted, most_games, most_jobs) = match sink {
            Sink::Nothing => (Wanted::Totals, MAX_GAMES, usize::MAX),
            Sink::Points(_) => (Wanted::Counts, MAX_GAMES_WITH_ENDINGS, MAX_JOBS_WITH_COUNTS),
            Sink::Visitor(_) => (Wanted::Endings, MAX_GAMES_WITH_ENDINGS, usize::MAX),
        };

        let (mut cursor, mut in_flight) = (Cursor::default(), VecDeque::new());
        let mut slots = (0..SLOTS).cycle();
        loop {
            while in_flight.len() < SLOTS && cursor.next < batch.playouts() {
                let games = self.games_per_launch.map_or(launch_size.games, NonZeroU32::get);
                let (first_index, first_job) =
                    (batch.first_index().wrapping_add(cursor.next), cursor.job);
                let (jobs, counts) = cursor.take(batch, games.min(most_games), most_jobs);
                let (launch, slot) = (terms(batch, size, wanted), slots.next().unwrap_or(0));
                let launch =
                    Launch { games: counts.iter().sum(), jobs: jobs.len() as u32, ..launch };
                let submitted = self.device.submit(slot, launch, batch.policy(), wanted, &jobs);
                submitted.map_err(BackendError::Failed)?;
                in_flight.push_back(InFlight { slot, first_index, first_job, counts });
            }
            let Some(part) = in_flight.pop_front() else { break };
            let collected = self.device.collect(part.slot).map_err(BackendError::Failed)?;
            launch_size.adapt(part.counts.iter().sum(), collected.elapsed);
            part.add(&collected, &mut totals);
            match &mut sink {
                Sink::Nothing => {}
                Sink::Points(points) => part.add_counts(collected.counts, size, points),
                Sink::Visitor(visit) => part.visit_playouts(collected.endings, batch, size, visit),
            }
        }
        self.launch_size = Some(launch_size);
        Ok(totals)
    }

    fn take_launch_size(&mut self, size: Size, policy: Policy) -> Result<LaunchSize, BackendError> {
        if let Some(launch_size) =
            self.launch_size.take().filter(|launch_size| launch_size.measured_for == (size, policy))
        {
            return Ok(launch_size);
        }
        let min_games = self
            .device
            .games_at_once(size, policy)
            .map_err(BackendError::Failed)?
            .saturating_mul(games_per_thread(size, policy));
        Ok(LaunchSize { measured_for: (size, policy), min_games, games: min_games })
    }
}

/// A launch for `batch`, without any games yet.
pub(super) fn terms(batch: &Batch<'_>, size: Size, wanted: Wanted) -> Launch {
    Launch {
        seed: batch.seed(),
        games: 0,
        jobs: 0,
        komi: batch.komi(),
        size,
        records_first_plays: batch.records_first_plays(),
        keeps_endings: wanted != Wanted::Totals,
    }
}

/// The totals of a job's `playouts`.
pub(super) fn totals(
    playouts: u64,
    [black_wins, white_wins, moves, balance, digest]: JobSums,
) -> Totals {
    let mut totals = Totals::default();
    (totals.playouts, totals.black_wins, totals.white_wins) = (playouts, black_wins, white_wins);
    (totals.moves, totals.balance, totals.digest) = (moves, balance as i64, digest);
    totals
}

/// The fewest games that a launch gives each thread:
///
/// ```text
/// games = max(1, 16 / cost)
/// cost  = (max(points, 81) / 81)^2 * (1 under Uniform, and otherwise 4)
/// ```
///
/// A game's length and the work of a move both grow with the points. The other policies need a second
/// flood fill.
fn games_per_thread(size: Size, policy: Policy) -> u32 {
    let cost = size.max(Size::NINE).area().pow(2) * if policy == Policy::Uniform { 1 } else { 4 };
    (MIN_GAMES_PER_THREAD * Size::NINE.area().pow(2) / cost).max(1) as u32
}

impl LaunchSize {
    /// A launch too small to fill the device says nothing of its speed. Growth is gradual, because
    /// games from a nearly full board are much shorter than the next batch's may be.
    fn adapt(&mut self, games: u32, elapsed: Duration) {
        if games >= self.min_games {
            let growth = LAUNCH_TIME.div_duration_f64(elapsed).min(2.0);
            let most = self.min_games.saturating_mul(4);
            self.games = ((f64::from(games) * growth) as u32).clamp(self.min_games, most);
        }
    }
}

impl InFlight {
    fn add(&self, collected: &Collected<'_>, totals: &mut [Totals]) {
        let jobs = self.counts.iter().zip(collected.sums).zip(&mut totals[self.first_job..]);
        jobs.for_each(|((&count, &sums), sum)| *sum += self::totals(count.into(), sums));
    }

    fn add_counts(&self, counts: &[PointCounts], size: Size, points: &mut [PointTotals]) {
        let jobs = self.counts.iter().zip(counts.chunks(PointCounts::for_each_job(size)));
        for ((&playouts, counts), points) in jobs.zip(&mut points[self.first_job..]) {
            points.add_counts(size, playouts.into(), counts);
        }
    }

    fn visit_playouts(
        &self,
        endings: &[PackedEnding],
        batch: &Batch<'_>,
        size: Size,
        visit: &mut dyn FnMut(&Playout<'_>),
    ) {
        let jobs = (self.first_job..)
            .zip(&self.counts)
            .flat_map(|(job, &count)| (0..count).map(move |_| job));
        for ((ending, job), game) in endings.iter().zip(jobs).zip(0..) {
            visit(&ending.playout(size, batch.komi(), job, self.first_index.wrapping_add(game)));
        }
    }
}

/// The first playout of a batch that no launch has taken.
#[derive(Default)]
struct Cursor {
    next: u64,
    job: usize,
    taken_from_job: u64,
}

impl Cursor {
    /// Takes up to `wanted` playouts of at most `most_jobs`, and returns those jobs with the count from each.
    fn take(
        &mut self,
        batch: &Batch<'_>,
        wanted: u32,
        most_jobs: usize,
    ) -> (Vec<LaunchJob>, Vec<u32>) {
        let (mut jobs, mut counts) = (Vec::new(), Vec::new());
        let (start, end) = (self.next, batch.playouts().min(self.next + u64::from(wanted)));
        while self.next < end && jobs.len() < most_jobs {
            let job = &batch.jobs()[self.job];
            let count = (job.count - self.taken_from_job).min(end - self.next);
            self.next += count;
            self.taken_from_job += count;
            jobs.push(LaunchJob {
                position: PackedPosition::new(&job.position),
                end: self.next - start,
                index_offset: batch.first_index().wrapping_add(start),
            });
            counts.push(count as u32);
            if self.taken_from_job == job.count {
                (self.job, self.taken_from_job) = (self.job + 1, 0);
            }
        }
        (jobs, counts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn costly_games_make_short_launches() {
        let sizes = [Size::MIN, Size::NINE, Size::THIRTEEN, Size::NINETEEN];
        assert_eq!(sizes.map(|size| games_per_thread(size, Policy::Uniform)), [16, 16, 3, 1]);
        assert_eq!(sizes.map(|size| games_per_thread(size, Policy::Liberty)), [4, 4, 1, 1]);
    }

    #[test]
    fn launches_grow_towards_their_time_and_shrink_at_once() {
        let mut launch_size = LaunchSize {
            measured_for: (Size::NINE, Policy::Uniform),
            min_games: 1000,
            games: 1000,
        };
        let mut after = |games, millis| {
            launch_size.adapt(games, Duration::from_millis(millis));
            launch_size.games
        };
        assert_eq!(
            [after(1000, 0), after(2000, 80), after(10, 900), after(2500, 1)],
            [2000, 2500, 2500, 4000]
        );
        assert_eq!([after(4000, 200), after(2000, 5000)], [2000, 1000]);
    }
}
