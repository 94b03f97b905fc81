//! Expectimax, as a pure function of the board, the depth, the mode, the odds and the evaluator.

pub(crate) mod cache;
pub(crate) mod chance_node;
mod depth;
pub(crate) mod depth_first;
mod evaluation;
pub(crate) mod leaves;
pub(crate) mod model;
mod replies;
mod slides;
mod survival;

pub use cache::Slot;
pub use depth::{Depth, Mode};
pub use evaluation::Evaluation;

use core::panic::{RefUnwindSafe, UnwindSafe};

use crate::{Board, Evaluator, FourOdds, Heuristic, WideBoard};
use cache::Cache;
use depth_first::Searcher;
pub(crate) use evaluation::Root;
use model::Model;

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
    model: Model<'a>,
    slots: &'a [Slot],
}

// An evaluator that panics leaves only finished values in the cache.
impl<'a> UnwindSafe for Expectimax<'a> {}
impl<'a> RefUnwindSafe for Expectimax<'a> {}

impl<'a> Expectimax<'a> {
    /// A search with the [`Heuristic`]. It empties `slots`, and keeps values there. Threads that share the search
    /// share them.
    pub fn new(mode: Mode, slots: &'a mut [Slot]) -> Self {
        Self::with_evaluator(mode, FourOdds::default(), &Heuristic, slots)
    }

    /// A search with any evaluator and any odds. It empties `slots`, and keeps values there.
    ///
    /// # Panics
    ///
    /// If the evaluator's [range](Evaluator::range) is not finite, or does not end above its start.
    pub fn with_evaluator(
        mode: Mode,
        four_odds: FourOdds,
        evaluator: &'a dyn Evaluator,
        slots: &'a mut [Slot],
    ) -> Self {
        let model = Model::new(mode, four_odds, evaluator)
            .expect("an evaluator's range is finite and not empty");
        slots.fill_with(Slot::new);
        Self { model, slots }
    }

    /// Values the four moves.
    pub fn evaluate(&self, board: Board, depth: Depth) -> Evaluation {
        self.search(Root::new(board, &self.model), depth)
    }

    /// Values the four moves of a wide board, by searching its [narrow form](WideBoard::narrow).
    pub fn evaluate_wide(&self, board: WideBoard, depth: Depth) -> Evaluation {
        self.search(Root::wide(board, &self.model), depth)
    }

    fn search(&self, root: Root, depth: Depth) -> Evaluation {
        let cache = Cache::new(self.slots, self.model.first_cached_depth(), depth);
        let searcher =
            Searcher { model: &self.model, cache: &cache, is_time_up: &|| false, slides: 0 };
        root.search(depth, searcher).expect("there is no time limit")
    }
}

impl core::fmt::Debug for Expectimax<'_> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(formatter, "Expectimax({:?}, {} slots)", self.model.mode, self.slots.len())
    }
}
