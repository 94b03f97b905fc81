//! A board with a byte for each cell.

use core::fmt::{self, Write};

use crate::{Board, Direction, Spawn, line};

/// A 4x4 board that holds every tile that a game can make, up to 131072. A cell holds a rank, as in a [`Board`].
///
/// No game makes two tiles of 131072, and on a board that is given with two, they do not merge.
///
/// ```
/// use game2048::{Direction, WideBoard};
///
/// let board: WideBoard = "32768 32768 . . / . . . . / . . . . / . . . 2".parse()?;
/// assert_eq!(board.slide(Direction::Left).unwrap().to_string(), "g000000000001000");
/// assert_eq!(board.points(Direction::Left), 65536);
/// # Ok::<(), game2048::ParseBoardError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WideBoard([u8; 16]);

impl WideBoard {
    /// The board without tiles.
    pub const EMPTY: Self = Self([0; 16]);

    /// The rank of 131072.
    pub const MAX_RANK: u8 = 17;

    /// The board with these ranks in reading order, or `None` if one is over [`Self::MAX_RANK`].
    pub fn from_ranks(ranks: [u8; 16]) -> Option<Self> {
        ranks.iter().all(|&rank| rank <= Self::MAX_RANK).then_some(Self(ranks))
    }

    /// The ranks in reading order.
    pub const fn ranks(self) -> [u8; 16] {
        self.0
    }

    /// The tiles in reading order, with 0 for an empty cell.
    pub fn tiles(self) -> [u32; 16] {
        self.0.map(|rank| 1 << rank & !1)
    }

    /// The largest tile, or 0 if there is none.
    pub fn max_tile(self) -> u32 {
        self.tiles().into_iter().fold(0, u32::max)
    }

    /// The board with a new tile, or `None` if `cell`, from 0 to 15 in reading order, is not an empty cell.
    pub fn with_spawn(mut self, cell: usize, spawn: Spawn) -> Option<Self> {
        *self.0.get_mut(cell).filter(|rank| **rank == 0)? = spawn as u8;
        Some(self)
    }

    /// The board after a slide and before a spawn, or `None` if nothing would move.
    pub fn slide(self, direction: Direction) -> Option<Self> {
        // The first cell of the first line, the step to the next line, and the step along a line.
        let (corner, across, along): (i8, i8, i8) = match direction {
            Direction::Up => (0, 1, 4),
            Direction::Down => (12, 1, -4),
            Direction::Left => (0, 4, 1),
            Direction::Right => (3, 4, -1),
        };
        let mut slid = Self::EMPTY;
        for line in 0..4 {
            let cell = |step| (corner + line * across + step * along) as usize;
            // `mergeable` is the rank of the last tile placed, or 0 once that tile has merged.
            let (mut placed, mut mergeable) = (0, 0);
            for rank in (0..4).map(|step| self.0[cell(step)]).filter(|&rank| rank != 0) {
                if rank == mergeable && rank < Self::MAX_RANK {
                    slid.0[cell(placed - 1)] += 1;
                    mergeable = 0;
                } else {
                    slid.0[cell(placed)] = rank;
                    (placed, mergeable) = (placed + 1, rank);
                }
            }
        }
        (slid != self).then_some(slid)
    }

    /// What a slide adds to the score: the sum of the tiles that it makes.
    pub fn points(self, direction: Direction) -> u32 {
        let earned = |board: Self| board.0.into_iter().map(line::earned).sum::<u32>();
        self.slide(direction).map_or(0, |slid| earned(slid) - earned(self))
    }

    /// The directions in which something would move.
    pub fn legal_moves(self) -> impl Iterator<Item = Direction> + Clone {
        Direction::ALL.into_iter().filter(move |&direction| self.slide(direction).is_some())
    }

    /// Whether no move is legal.
    pub fn is_over(self) -> bool {
        self.legal_moves().next().is_none()
    }

    /// A [`Board`] that plays like this one, for a search. It is the same board unless that has a tile over 32768,
    /// or two of 32768.
    ///
    /// Until it fits, the tiles above the largest missing tile are halved. That keeps the order of the tiles, and
    /// which are equal. If every tile is present, 4s become 2s, and the result may have more legal moves.
    pub fn narrow(mut self) -> Board {
        loop {
            let top = self.0.into_iter().fold(0, u8::max);
            if top < 15 || (top == 15 && self.0.iter().filter(|&&rank| rank == top).count() == 1) {
                return Board::from_ranks(self.0);
            }
            let gap = (1..top).rfind(|rank| !self.0.contains(rank)).unwrap_or(1);
            self.0 = halve_above(gap, self.0);
        }
    }

    /// A board with a 2 wherever this one has a tile.
    pub(super) fn occupied(self) -> Board {
        Board::from_ranks(self.0.map(|rank| rank.min(1)))
    }
}

/// Halves the tiles whose rank is above `gap`.
pub(crate) fn halve_above(gap: u8, ranks: [u8; 16]) -> [u8; 16] {
    ranks.map(|rank| rank - u8::from(rank > gap))
}

impl From<Board> for WideBoard {
    fn from(board: Board) -> Self {
        Self(board.ranks())
    }
}

/// A character for each rank in reading order: a hex digit, `g` for 65536, or `h` for 131072.
impl fmt::Display for WideBoard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digit = |rank: u8| char::from(b"0123456789abcdefgh"[usize::from(rank)]);
        self.0.into_iter().try_for_each(|rank| formatter.write_char(digit(rank)))
    }
}

impl fmt::Debug for WideBoard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "WideBoard({self})")
    }
}
