//! How far a search looks.

use core::fmt;

use crate::Board;

/// How deep a search goes: a budget from which each spawn takes what [`Mode`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Depth(pub(crate) u8);

/// What a spawn takes from a search's [`Depth`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// A 2 costs 1 and a 4 costs 2, so unlikely lines end sooner. With 1 left, the heuristic sees only 2s,
    /// and other evaluators see both. Where 4s are the likelier tile, the two change places.
    #[default]
    Budget,
    /// Either tile costs 1: plain expectimax, with no pruning.
    Exact,
}

impl Depth {
    /// The deepest search.
    pub const MAX: Self = Self(30);

    /// `None` if `depth` is over [`Self::MAX`]. At 0 a move is worth the evaluation of its slide.
    pub const fn new(depth: u8) -> Option<Self> {
        if depth <= Self::MAX.0 { Some(Self(depth)) } else { None }
    }

    /// The heuristic's default: deeper as the board holds more kinds of tile, and mistakes cost more.
    pub fn for_board(board: Board) -> Self {
        Self((board.distinct_tiles() as u8).saturating_sub(2).max(3))
    }

    /// The depth as a number.
    pub const fn get(self) -> u8 {
        self.0
    }
}

impl fmt::Display for Depth {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
