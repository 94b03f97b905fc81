//! The engine's answers, as Python sees them.

use go_core::{Color, Size};
use go_engine::{Analysis, Count};
use numpy::PyArrayDyn;
use pyo3::prelude::*;

use super::game::signs;
use crate::arrays::array;

/// What a search found. `win_rate`, `score` and `win_rates` are for the side to move.
#[pyclass(frozen, get_all, module = "playout")]
pub(crate) struct GoAnalysis {
    /// The best action.
    action: usize,
    /// The chance to win after it.
    win_rate: f64,
    /// The lead in points after it. An evaluator in Python has no score, so then it means nothing.
    score: f64,
    /// The actions that the search expects, starting with the best.
    variation: Vec<usize>,
    /// The visits or the playouts of each action.
    visits: Py<PyArrayDyn<i64>>,
    /// The chance to win after each action, or NaN if it had no visit.
    win_rates: Py<PyArrayDyn<f32>>,
    /// [size, size], from 1 for Black to -1 for White. None unless a network gave it.
    ownership: Option<Py<PyArrayDyn<f32>>>,
}

impl GoAnalysis {
    pub(super) fn new(py: Python<'_>, size: Size, analysis: Analysis) -> PyResult<Self> {
        let (color, actions) = (analysis.color, size.area() + 1);
        let (mut visits, mut win_rates) = (vec![0; actions], vec![f32::NAN; actions]);
        for variation in &analysis.variations {
            visits[variation.play.index(size)] = variation.totals.playouts as i64;
            win_rates[variation.play.index(size)] = variation.win_rate(color) as f32;
        }
        let best = analysis.variations.first().into_iter().flat_map(|best| best.moves());
        let variation = Vec::from_iter(best.map(|play| play.index(size)));
        Ok(Self {
            action: variation.first().copied().unwrap_or(size.area()),
            win_rate: analysis.win_rate(color),
            score: if color == Color::Black { analysis.score() } else { -analysis.score() },
            variation,
            visits: array(py, visits, &[actions])?.unbind(),
            win_rates: array(py, win_rates, &[actions])?.unbind(),
            ownership: analysis
                .ownership
                .map(|owned| array(py, owned.mean, &[size.get(); 2]).map(Bound::unbind))
                .transpose()?,
        })
    }
}

#[pymethods]
impl GoAnalysis {
    fn __repr__(&self) -> String {
        format!(
            "<GoAnalysis: action {}, win rate {:.3}, score {:+.1}>",
            self.action, self.win_rate, self.score
        )
    }
}

/// The count of a finished game, without its dead stones.
#[pyclass(frozen, get_all, module = "playout")]
pub(crate) struct GoCount {
    /// Black's lead.
    score: f64,
    /// The result as a record has it, such as "B+3.5".
    result: String,
    /// The actions that stand for the dead stones' points.
    dead: Vec<usize>,
    /// [size, size], with 1 in Black's area, -1 in White's, and otherwise 0.
    ownership: Py<PyArrayDyn<i8>>,
}

impl GoCount {
    pub(super) fn new(py: Python<'_>, count: &Count) -> PyResult<Self> {
        let mut dead = Vec::from_iter(
            count.status.dead.iter().map(|point| point.index(count.status.dead.size())),
        );
        dead.sort_unstable();
        let ownership = signs(py, Color::BOTH.map(|color| count.ownership.area(color)))?.unbind();
        Ok(Self {
            score: count.score.lead(Color::Black),
            result: count.score.to_string(),
            dead,
            ownership,
        })
    }
}
