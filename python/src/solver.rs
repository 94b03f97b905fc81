//! The 2048 solver.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use game2048::{
    Board, Depth, Evaluation, Evaluator, Heuristic, Network, Settings, Solver, Value, WeightsError,
};
use numpy::prelude::*;
use playout_env::{DIRECTIONS, TILE_PLANES};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::arguments::{self, choice, in_range, value_error};
use crate::arrays::{self, Array};
use crate::interrupt::interruptible;

/// Plays 2048 by expectimax. Ctrl-C stops a search.
///
/// It searches to `depth`, or deeper and deeper for `seconds`. Without either, the depth follows the board.
///
/// `evaluator` is "learned", the built-in network or the file `weights` that `game2048 train` made, or "heuristic".
///
/// A board is a [4, 4] array of tiles with 0 for an empty cell, one observation of Game2048Env, or text such as
/// "2 . . . / . . . . / . . 4 4 / 2 8 16 64". Actions are Game2048Env's: left, up, right and down.
#[pyclass(frozen, module = "playout")]
pub(crate) struct Game2048Solver(Solver);

fn read_board(board: &Bound<'_, PyAny>) -> PyResult<Board> {
    let refusal =
        |cause: &dyn std::fmt::Display| value_error(format_args!("Game2048Solver: {cause}"));
    if let Ok(text) = board.extract::<String>() {
        return text.parse().map_err(|cause| refusal(&cause));
    }
    let array = arrays::read::<i64>("Game2048Solver: the board", board, ("iub", "integers"))?;
    let tiles = match (array.shape(), array.as_slice()?) {
        ([4, 4] | [16], tiles) => tiles.to_vec(),
        ([4, 4, TILE_PLANES], planes) => {
            let tile = |cell: &[i64]| match Vec::from_iter(
                (0..TILE_PLANES).filter(|&plane| cell[plane] != 0),
            )[..]
            {
                [rank] => Ok(1 << rank & !1),
                _ => Err(refusal(&"each cell of an observation must have one plane set")),
            };
            planes.chunks(TILE_PLANES).map(tile).collect::<PyResult<_>>()?
        }
        (shape, _) => {
            return Err(refusal(&format_args!(
                "a board has the shape [4, 4] or [4, 4, 31], and not {shape:?}"
            )));
        }
    };
    let add = |bits: u64, &tile: &i64| match (0..16).find(|rank| tile == 1 << rank & !1) {
        Some(rank) => Ok(bits << 4 | rank),
        None => Err(refusal(&format_args!(
            "a tile is 0 or a power of two from 2 to 32768, and not {tile}"
        ))),
    };
    tiles.iter().try_fold(0, add).map(Board::from_bits)
}

/// The network in a file, or else the built-in one.
fn read_network(path: Option<&Path>) -> PyResult<Network> {
    let Some(path) = path else { return Network::built_in().map_err(value_error) };
    Network::open(path).map_err(|cause| match cause {
        WeightsError::Io(error) => arguments::os_error(&error, path),
        cause => value_error(format_args!("Game2048Solver: {path:?}: {cause}")),
    })
}

impl Game2048Solver {
    fn evaluate(&self, board: &Bound<'_, PyAny>) -> PyResult<Evaluation> {
        let (py, board) = (board.py(), read_board(board)?);
        let evaluation =
            interruptible(py, |stop| self.0.evaluate_while(board, || !stop.load(Relaxed)))?;
        Ok(evaluation.expect("only an exception stops a search"))
    }
}

#[pymethods]
impl Game2048Solver {
    #[new]
    #[pyo3(signature = (*, depth=None, seconds=None, threads=1, evaluator="learned", weights=None))]
    fn new(
        depth: Option<i128>,
        seconds: Option<f64>,
        threads: i128,
        evaluator: &str,
        weights: Option<PathBuf>,
    ) -> PyResult<Self> {
        let is_learned =
            choice("evaluator", evaluator, &[("learned", true), ("heuristic", false)])?;
        let evaluator: Arc<dyn Evaluator + Send> = match (is_learned, weights.as_deref()) {
            (true, weights) => Arc::new(read_network(weights)?),
            (false, None) => Arc::new(Heuristic),
            (false, Some(_)) => {
                return Err(value_error("Game2048Solver: the heuristic takes no weights"));
            }
        };
        let mut settings = Settings::default();
        settings.depth = depth
            .map(|depth| in_range("depth", depth, 0..=Depth::MAX.get()))
            .transpose()?
            .and_then(Depth::new);
        (settings.time, settings.threads) =
            (seconds.map(arguments::seconds).transpose()?, arguments::threads(threads)?);
        Solver::with_evaluator(settings, evaluator)
            .map(Self)
            .map_err(|cause| PyRuntimeError::new_err(format!("Game2048Solver: {cause}")))
    }

    /// The best action, or None if the game is over.
    fn choose(&self, board: &Bound<'_, PyAny>) -> PyResult<Option<usize>> {
        let best = self.evaluate(board)?.best();
        Ok(DIRECTIONS.iter().position(|&direction| Some(direction) == best))
    }

    /// The value of each action, or NaN if it is illegal. A network's is the chance to survive about 1000 moves.
    fn values<'py>(&self, board: &Bound<'py, PyAny>) -> PyResult<Array<'py, f64>> {
        let evaluation = self.evaluate(board)?;
        let values =
            DIRECTIONS.map(|direction| evaluation.value(direction).map_or(f64::NAN, Value::to_f64));
        arrays::array(board.py(), values.into(), &[4])
    }
}
