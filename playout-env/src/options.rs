//! What every environment is told, whatever its game.

use std::num::NonZeroUsize;

use go_simd::Isa;

/// When a game that has ended starts again. The names are Gymnasium's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Autoreset {
    /// The step that ends a game shows the start of the next.
    #[default]
    SameStep,
    /// The step that ends a game shows its end, with every action legal. The next step ignores that game's actions,
    /// gives no reward, and shows the start of a new game.
    NextStep,
}

/// How many games to step, and on what.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// From 1 to [`MAX_GAMES`](Self::MAX_GAMES).
    pub games: usize,
    /// Seeds the tiles of 2048, and [`Env::sample`](crate::Env::sample).
    pub seed: u64,
    /// The most threads for a step, the caller's included.
    pub threads: NonZeroUsize,
    /// The vector instructions.
    pub isa: Isa,
    /// When a game that has ended starts again.
    pub autoreset: Autoreset,
}

impl Options {
    /// The most games in one environment.
    pub const MAX_GAMES: usize = 1 << 22;

    /// So many `games` on one thread, with the widest vectors and the seed 0.
    pub fn new(games: usize) -> Self {
        Self {
            games,
            seed: 0,
            threads: NonZeroUsize::MIN,
            isa: Isa::widest(),
            autoreset: Autoreset::default(),
        }
    }
}
