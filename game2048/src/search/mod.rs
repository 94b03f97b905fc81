//! Expectimax, as a pure function of the board, the depth and the mode.

pub(crate) mod cache;
pub(crate) mod chance_node;
mod depth;
pub(crate) mod depth_first;
pub(crate) mod leaves;
mod replies;
mod slides;

pub use cache::Slot;
pub use depth::{Depth, Mode};

use crate::{Board, Direction, Value};
use cache::Cache;
use chance_node::Afterstate;
use depth_first::{Searcher, TimeUp};

/// The search on one thread, with a cache that the caller owns.
///
/// ```
/// use game2048::{Board, Depth, Direction, Expectimax, Mode, Slot};
///
/// let mut slots: Vec<_> = (0..1 << 18).map(|_| Slot::new()).collect();
/// let search = Expectimax::new(Mode::Budget, &mut slots);
/// let board = Board::from_bits(0x1212_2121_1212_3345);
/// let evaluation = search.evaluate(board, Depth::for_board(board));
/// assert_eq!(evaluation.value(Direction::Up), None);
///
/// // The cache saves time, and changes nothing else.
/// let uncached = Expectimax::new(Mode::Budget, &mut []).evaluate(board, evaluation.depth);
/// assert_eq!(uncached.values, evaluation.values);
/// ```
#[derive(Clone, Copy)]
pub struct Expectimax<'a> {
    mode: Mode,
    slots: &'a [Slot],
}

impl<'a> Expectimax<'a> {
    /// Empties `slots`, and keeps values there. Threads that share the search share them.
    pub fn new(mode: Mode, slots: &'a mut [Slot]) -> Self {
        slots.fill_with(Slot::new);
        Self { mode, slots }
    }

    /// Values the four moves.
    pub fn evaluate(&self, board: Board, depth: Depth) -> Evaluation {
        let cache = Cache::new(self.slots, depth);
        let searcher =
            Searcher { mode: self.mode, cache: &cache, is_time_up: &|| false, slides: 0 };
        Evaluation::search(board, depth, searcher).expect("there is no time limit")
    }
}

impl core::fmt::Debug for Expectimax<'_> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(formatter, "Expectimax({:?}, {} slots)", self.mode, self.slots.len())
    }
}

/// What a search found.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// Each move's value in the order of [`Direction::ALL`], or `None` if it is illegal.
    pub values: [Option<Value>; 4],
    /// The depth that gave them.
    pub depth: Depth,
    /// The slides tried below the root, illegal ones too. This is the only field that depends on
    /// the threads and the cache.
    pub nodes: u64,
}

impl Evaluation {
    /// The value of one move, if it is legal.
    pub fn value(&self, direction: Direction) -> Option<Value> {
        self.values[direction as usize]
    }

    /// The first of the most valuable moves, or `None` if the game is over.
    pub fn best(&self) -> Option<Direction> {
        let legal = Direction::ALL.into_iter().filter(|&direction| self.value(direction).is_some());
        legal.min_by_key(|&direction| core::cmp::Reverse(self.value(direction)))
    }

    pub(crate) fn search(
        board: Board,
        depth: Depth,
        mut searcher: Searcher<'_>,
    ) -> Result<Self, TimeUp> {
        let mut values = [None; 4];
        for (value, node) in values.iter_mut().zip(roots(board, depth)) {
            *value = node.map(|node| searcher.value(node)).transpose()?.map(Value);
        }
        Ok(Self { values, depth, nodes: searcher.slides })
    }
}

/// The afterstate of each legal move.
pub(crate) fn roots(board: Board, depth: Depth) -> [Option<Afterstate>; 4] {
    Direction::ALL
        .map(|direction| Some(Afterstate { board: board.slide(direction)?.bits(), depth: depth.0 }))
}
