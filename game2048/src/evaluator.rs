//! The knowledge that a search takes from outside.

use core::fmt;
use core::ops::RangeInclusive;

use crate::{Board, Depth, Heuristic};

/// Values the *afterstates* at the leaves of a search: boards after a slide and before its spawn.
///
/// Each method must always give the same answer to the same question, since values are cached and threads meet
/// boards in any order. [`FromFn`] makes an evaluator from a closure.
pub trait Evaluator: Sync {
    /// What an afterstate is worth. More is better.
    fn value(&self, afterstate: Board) -> f64;

    /// A lost game is worth the start of this range, and nothing is worth more than its end, rewards included.
    ///
    /// The search rounds values to between 2^25 and 2^26 steps of the range, which is finer than an `f32`. A live
    /// board is kept at least one step above the start, whatever [`Self::value`] says, and also if it says NaN.
    fn range(&self) -> RangeInclusive<f64>;

    /// Whether the search adds the points of each slide. It should if a value is the score that is still to come.
    fn rewards_merges(&self) -> bool {
        false
    }

    /// [`Self::value`] for each of up to 64 afterstates. Override it if a batch is faster.
    fn values(&self, afterstates: &[Board], values: &mut [f64]) {
        for (value, &afterstate) in values.iter_mut().zip(afterstates) {
            *value = self.value(afterstate);
        }
    }

    /// Forward pruning, in [`Mode::Budget`](crate::Mode::Budget). Below the root, a slide is searched only if its
    /// own value, with its reward, is at least this, given the `best` value of the slides beside it.
    ///
    /// `Solver::choose` also applies it to the values of the moves at the root.
    /// The search asks only if the answer for the end of the range is finite, which by default it is not.
    fn least_worth_searching(&self, _best: f64) -> f64 {
        f64::NEG_INFINITY
    }

    /// The depth for a search of `board` that was given neither a depth nor a time.
    fn depth(&self, _board: Board) -> Depth {
        Depth(3)
    }

    /// The board to search in place of `board`, such as one with smaller tiles that the evaluator knows better.
    /// It must have the same legal moves.
    fn downgrade(&self, board: Board) -> Board {
        board
    }

    /// Lets the search use the heuristic's vector kernel. It is no part of the stable API.
    #[doc(hidden)]
    fn kernel(&self) -> Option<Heuristic> {
        None
    }
}

/// An [`Evaluator`] made from a closure.
///
/// ```
/// use game2048::{Board, Depth, Direction, Expectimax, FourOdds, FromFn, Mode};
///
/// let empty_cells = FromFn::new(0.0..=16.0, |board: Board| board.empty_cells().count() as f64);
/// let search = Expectimax::with_evaluator(Mode::Exact, FourOdds::default(), &empty_cells, &mut []);
/// let board = "2 2 4 4 / . . . . / . . . . / . . . .".parse()?;
/// let evaluation = search.evaluate(board, Depth::new(0).unwrap());
/// assert_eq!(evaluation.value(Direction::Left).unwrap().to_f64(), 14.0);
/// # Ok::<(), game2048::ParseBoardError>(())
/// ```
#[derive(Clone)]
pub struct FromFn<F> {
    range: RangeInclusive<f64>,
    rewards_merges: bool,
    value: F,
}

impl<F: Fn(Board) -> f64 + Sync> FromFn<F> {
    /// See [`Evaluator::range`] and [`Evaluator::value`].
    pub fn new(range: RangeInclusive<f64>, value: F) -> Self {
        Self { range, rewards_merges: false, value }
    }

    /// Has the search add the points of each slide.
    #[must_use]
    pub fn with_rewards(self) -> Self {
        Self { rewards_merges: true, ..self }
    }
}

impl<F: Fn(Board) -> f64 + Sync> Evaluator for FromFn<F> {
    fn value(&self, afterstate: Board) -> f64 {
        (self.value)(afterstate)
    }

    fn range(&self) -> RangeInclusive<f64> {
        self.range.clone()
    }

    fn rewards_merges(&self) -> bool {
        self.rewards_merges
    }
}

impl<F> fmt::Debug for FromFn<F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("FromFn").field("range", &self.range).finish_non_exhaustive()
    }
}
