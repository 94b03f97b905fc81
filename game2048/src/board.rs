//! The board: sixteen ranks in a `u64`.

use core::fmt;

use crate::Direction;
use crate::line;
use crate::tables::SLID;

/// A 4x4 board. A cell holds a rank: 0 when empty, and `r` for the tile 2^`r`.
///
/// The largest tile is 32768, and two of them do not merge. [`WideBoard`](crate::WideBoard) goes further.
///
/// ```
/// use game2048::{Board, Direction};
///
/// let board: Board = "2 2 4 . / . . . . / . . . . / . . . 8".parse()?;
/// assert_eq!(board, Board::from_bits(0x1120_0000_0000_0003));
/// assert_eq!(board.slide(Direction::Left).unwrap().to_string(), "2200000000003000");
/// assert_eq!(board.points(Direction::Left), 4);
/// # Ok::<(), game2048::ParseBoardError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board(u64);

/// A tile that the game adds after a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spawn {
    /// A 2, with probability 0.9 in the usual game.
    Two = 1,
    /// A 4, with probability 0.1 in the usual game.
    Four = 2,
}

impl Board {
    /// The board without tiles.
    pub const EMPTY: Self = Self(0);

    /// The board whose ranks are the hex digits of `bits`, in reading order.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The board with these ranks in reading order, each under 16.
    pub(crate) fn from_ranks(ranks: [u8; 16]) -> Self {
        Self(ranks.into_iter().fold(0, |bits, rank| bits << 4 | u64::from(rank)))
    }

    /// The inverse of [`Self::from_bits`].
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The ranks in reading order.
    pub fn ranks(self) -> [u8; 16] {
        core::array::from_fn(|cell| (self.0 >> (60 - 4 * cell)) as u8 & 15)
    }

    /// The tiles in reading order, with 0 for an empty cell.
    pub fn tiles(self) -> [u32; 16] {
        self.ranks().map(|rank| 1 << rank & !1)
    }

    /// The largest tile, or 0 if there is none.
    pub fn max_tile(self) -> u32 {
        self.tiles().into_iter().fold(0, u32::max)
    }

    /// How many different tiles it holds.
    pub fn distinct_tiles(self) -> u32 {
        self.tiles().into_iter().fold(0, |seen, tile| seen | tile).count_ones()
    }

    /// The empty cells, numbered from 0 to 15 in reading order.
    pub fn empty_cells(self) -> impl Iterator<Item = usize> + Clone {
        let ranks = self.ranks();
        (0..16).filter(move |&cell| ranks[cell] == 0)
    }

    /// The board with a new tile, or `None` if `cell` is not an empty cell.
    #[inline]
    pub fn with_spawn(self, cell: usize, spawn: Spawn) -> Option<Self> {
        let shift = 4 * 15_usize.checked_sub(cell)?;
        (self.0 >> shift & 15 == 0).then_some(Self(self.0 | (spawn as u64) << shift))
    }

    /// The board after a slide and before a spawn, or `None` if nothing would move.
    #[inline(always)]
    pub fn slide(self, direction: Direction) -> Option<Self> {
        // A player's directions are too random to branch on.
        let is_vertical = matches!(direction, Direction::Up | Direction::Down);
        let turn =
            |bits| core::hint::select_unpredictable(is_vertical, line::transpose(bits), bits);
        let side = usize::from(matches!(direction, Direction::Down | Direction::Right));
        let rows = line::rows(turn(self.0)).map(|row| u64::from(SLID[usize::from(row)][side]));
        let slid = turn(rows[0] | rows[1] << 16 | rows[2] << 32 | rows[3] << 48);
        (slid != self.0).then_some(Self(slid))
    }

    /// What a slide adds to the score: the sum of the tiles that it makes.
    pub fn points(self, direction: Direction) -> u32 {
        self.slide(direction).map_or(0, |slid| slid.earned() - self.earned())
    }

    /// The score for making all its tiles out of 2s.
    #[inline]
    pub(crate) fn earned(self) -> u32 {
        const OF_TWO_CELLS: [u32; 256] = {
            let (mut table, mut byte) = ([0; 256], 0);
            while byte < 256 {
                table[byte] = line::earned(byte as u8 >> 4) + line::earned(byte as u8 & 15);
                byte += 1;
            }
            table
        };
        self.0.to_le_bytes().into_iter().map(|byte| OF_TWO_CELLS[usize::from(byte)]).sum()
    }

    /// Whether a slide would move something: whether some tile has an empty cell or its match just ahead.
    #[inline]
    pub const fn can_slide(self, direction: Direction) -> bool {
        // Cells are paired with the cell `shift` bits higher, which is the one above or to the left.
        let (shift, pairs) = match direction {
            Direction::Up | Direction::Down => (16, 0x0000_1111_1111_1111),
            Direction::Left | Direction::Right => (4, 0x0111_0111_0111_0111),
        };
        let (tile, ahead) = match direction {
            Direction::Up | Direction::Left => (self.0, self.0 >> shift),
            Direction::Down | Direction::Right => (self.0 >> shift, self.0),
        };
        // Tiles of the top rank, whose bits are all set, do not merge.
        let merges = line::empties(tile ^ ahead) & !line::empties(!tile);
        (line::empties(ahead) | merges) & !line::empties(tile) & pairs != 0
    }

    /// The directions in which something would move.
    pub fn legal_moves(self) -> impl Iterator<Item = Direction> + Clone {
        Direction::ALL.into_iter().filter(move |&direction| self.can_slide(direction))
    }

    /// Whether no move is legal.
    pub fn is_over(self) -> bool {
        self.legal_moves().next().is_none()
    }
}

/// Sixteen hex digits: the ranks in reading order.
impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Board({self})")
    }
}
