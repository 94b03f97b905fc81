//! What the host and the kernels hand each other. Two targets compile it, so its types are `repr(C)`.

use core::cell::Cell;

use go_core::lanes::{PackedEnding, PackedPosition};
use go_core::{Generator, Komi, Playout, Size};

use super::Threads;

/// What a launch plays. Its games are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Launch {
    pub seed: u64,
    pub games: u32,
    pub jobs: u32,
    pub komi: Komi,
    pub size: Size,
    pub records_first_plays: bool,
    pub keeps_endings: bool,
}

/// A job's share of a launch.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct LaunchJob {
    pub position: PackedPosition,
    /// The number of the first game that belongs to a later job.
    pub end: u64,
    /// A game's playout index, less its number. A launch may hold jobs from several batches.
    pub index_offset: u64,
}

/// One game, as the reduction needs it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
pub struct GameResult {
    pub digest: u64,
    pub job: u32,
    pub moves: u16,
    pub balance: i16,
}

/// A job's black wins, white wins, moves, balance and digest.
pub type JobSums<Word = u64> = [Word; 5];

/// A launch with its memory, as a playing kernel sees it.
#[derive(Debug)]
pub struct Work<'a> {
    pub launch: Launch,
    pub jobs: &'a [LaunchJob],
    /// The next game that nobody has taken. Whoever takes a game owns its place in the slices below.
    pub next_game: &'a Cell<u32>,
    pub results: &'a [Cell<GameResult>],
    /// Empty unless the launch keeps endings.
    pub endings: &'a [Cell<PackedEnding>],
}

impl Work<'_> {
    /// Takes a game and returns its number, which is `games` or more if none is left.
    #[inline(always)]
    pub(super) fn take_game(&self, threads: &impl Threads) -> u32 {
        threads.atomic_add_32(self.next_game, 1)
    }

    #[inline(always)]
    pub(super) fn job_of(&self, game: u32) -> usize {
        self.jobs.partition_point(|job| job.end <= game.into())
    }

    #[inline(always)]
    pub(super) fn index_of(&self, job: usize, game: u32) -> u64 {
        self.jobs[job].index_offset.wrapping_add(game.into())
    }

    #[inline(always)]
    pub(super) fn generator_of(&self, job: usize, game: u32) -> Generator {
        Generator::new(self.launch.seed, self.index_of(job, game))
    }

    #[inline(always)]
    pub(super) fn report(&self, game: u32, ending: &PackedEnding, playout: &Playout<'_>) {
        self.results[game as usize].set(GameResult {
            digest: playout.digest(),
            job: playout.job() as u32,
            moves: playout.moves() as u16,
            balance: playout.balance() as i16,
        });
        if let Some(place) = self.endings.get(game as usize) {
            place.set(*ending);
        }
    }
}
