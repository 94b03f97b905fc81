//! The playout one step at a time, for a caller that has a thread for each game.

use core::{array, fmt};

use super::finished::Playout;
use super::games::Games;
use super::grid::Grid;
use super::packed::{PackedEnding, PackedPosition};
use super::step::{Attempt, step};
use crate::lanes::{Lanes, Layout};
use crate::{Generator, Komi, Policy, Size};

/// A range of board sizes that share one packing, and so one compiled playout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SizeClass {
    /// Up to 9x9, played by [`SingleLane::small`].
    Small,
    /// 10x10 to 14x14, played by [`SingleLane::medium`].
    Medium,
    /// From 15x15, played by [`SingleLane::large`].
    Large,
}

impl SizeClass {
    /// The class of `size`.
    pub const fn of(size: Size) -> Self {
        match Layout::of(size) {
            Layout::SMALL => Self::Small,
            Layout::MEDIUM => Self::Medium,
            _ => Self::Large,
        }
    }
}

/// One lane that its caller steps. It holds nothing but words, so it can stay in a GPU's registers.
///
/// Its type parameters are the packing, which may change: leave them to be inferred.
///
/// ```
/// use go_core::lanes::{PackedPosition, SingleLane};
/// use go_core::{Generator, Komi, Policy, Position, Size};
///
/// let mut lane = SingleLane::small(Size::NINE).unwrap();
/// lane.start(&PackedPosition::new(&Position::new(Size::NINE)), &Generator::new(7, 0));
/// while !lane.step(Policy::Uniform, false) {}
/// assert!(lane.playout(&lane.ending(), Komi::default(), 0, 0).moves() > 50);
/// ```
pub struct SingleLane<V, const W: usize> {
    size: Size,
    grid: Grid<V, W>,
    game: Games<V, W>,
    white_started: bool,
}

impl SingleLane<u32, { Layout::SMALL.words }> {
    /// A lane for `size`, if its [class](SizeClass) is `Small`.
    #[inline(always)]
    pub fn small(size: Size) -> Option<Self> {
        Self::new(size, SizeClass::Small)
    }
}

impl SingleLane<u32, { Layout::MEDIUM.words }> {
    /// A lane for `size`, if its [class](SizeClass) is `Medium`.
    #[inline(always)]
    pub fn medium(size: Size) -> Option<Self> {
        Self::new(size, SizeClass::Medium)
    }
}

impl SingleLane<u64, { Layout::LARGE.words }> {
    /// A lane for `size`, if its [class](SizeClass) is `Large`.
    #[inline(always)]
    pub fn large(size: Size) -> Option<Self> {
        Self::new(size, SizeClass::Large)
    }
}

impl<V: Lanes, const W: usize> SingleLane<V, W> {
    #[inline(always)]
    fn new(size: Size, class: SizeClass) -> Option<Self> {
        let lane = Self { size, grid: Grid::new(size), game: Games::new(), white_started: false };
        (SizeClass::of(size) == class).then_some(lane)
    }

    /// Starts a playout from a position of the lane's size.
    #[inline(always)]
    pub fn start(&mut self, position: &PackedPosition, generator: &Generator) {
        self.game.start(0, position, generator);
        self.white_started = position.white_to_move();
    }

    /// Takes one step, which makes at most one move, and says whether the playout has ended. Both
    /// arguments stay the same through a playout.
    // A GPU keeps the lane in registers only if this is inlined. On a CPU each copy would cost seconds to compile.
    #[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), inline(always))]
    pub fn step(&mut self, policy: Policy, records_first_plays: bool) -> bool {
        let (game, grid) = (&mut self.game, &self.grid);
        if policy == Policy::Pattern {
            return game.pattern_step(grid, records_first_plays).to_bits() != 0;
        }
        step((array::from_mut(game), &mut [Attempt::new()]), 1, grid, policy, records_first_plays)
            != 0
    }

    /// The playout that has just ended.
    #[inline(always)]
    pub fn ending(&self) -> PackedEnding {
        self.game.ending(0, self.size, self.white_started)
    }

    /// Scores `ending` as playout `index` of `job`. Unlike [`PackedEnding::playout`], it compiles no code
    /// for other classes of size.
    #[inline(always)]
    pub fn playout<'a>(
        &self,
        ending: &'a PackedEnding,
        komi: Komi,
        job: usize,
        index: u64,
    ) -> Playout<'a> {
        Playout::new::<V, W>(ending, self.size, komi, job, index)
    }
}

impl<V, const W: usize> fmt::Debug for SingleLane<V, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SingleLane").field("size", &self.size).finish_non_exhaustive()
    }
}
