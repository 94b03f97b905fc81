//! One game of Go.

use go_core::{Board, Color, Game, Komi, Move, PointSet, Position, Ruleset, Size};
use go_sgf::Collection;
use numpy::prelude::*;
use playout_env::{GO_PLANES, observe_go};
use pyo3::prelude::*;

use crate::arguments::{self, choice, value_error};
use crate::arrays::{self, Array, INTEGERS};
use crate::envs::IllegalActionError;

const COLORS: [(&str, Color); 2] = [("black", Color::Black), ("white", Color::White)];

/// One game of Go, with its history, its komi and its rules.
///
/// `rules` is "chinese", "japanese", "korean", "aga", "new-zealand" or "tromp-taylor". A move is an action, as in GoEnv,
/// or a vertex such as "D4" or "pass". Arrays go from the top left.
#[pyclass(module = "playout", from_py_object)]
#[derive(Clone)]
pub(crate) struct GoGame {
    pub(super) game: Game,
    pub(super) komi: Komi,
    pub(super) handicap: usize,
}

pub(super) fn ruleset(name: &str) -> PyResult<Ruleset> {
    name.parse().map_err(|cause| value_error(format_args!("{name:?}: {cause}")))
}

/// 1 at Black's points, -1 at White's, and otherwise 0.
pub(super) fn signs(py: Python<'_>, [black, white]: [PointSet; 2]) -> PyResult<Array<'_, i8>> {
    let (size, mut signs) = (black.size(), vec![0; black.size().area()]);
    black.iter().for_each(|point| signs[point.index(size)] = 1);
    white.iter().for_each(|point| signs[point.index(size)] = -1);
    arrays::array(py, signs, &[size.get(); 2])
}

impl GoGame {
    pub(super) fn color(&self) -> Color {
        self.game.position().to_move()
    }

    /// The komi with any points for a handicap, which is what the engine takes.
    pub(super) fn full_komi(&self) -> Komi {
        go_engine::full_komi(self.game.rules(), self.komi, self.handicap)
    }

    fn read_move(&self, given: &Bound<'_, PyAny>) -> PyResult<Move> {
        let size = self.game.size();
        let refusal = |cause: String| IllegalActionError::new_err(format!("GoGame: {cause}"));
        if let Ok(text) = given.extract::<String>() {
            let play =
                text.trim().parse().map_err(|cause| refusal(format!("{text:?}: {cause}")))?;
            let is_on_board = Move::point(play).is_none_or(|point| size.contains(point));
            return if is_on_board {
                Ok(play)
            } else {
                Err(refusal(format!("{play} is off the {size}x{size} board")))
            };
        }
        let action: i128 = given.extract()?;
        let play = usize::try_from(action).ok().and_then(|action| Move::from_index(action, size));
        play.ok_or_else(|| {
            refusal(format!("action {action} is illegal: actions go from 0 to {}", size.area()))
        })
    }
}

#[pymethods]
impl GoGame {
    #[new]
    #[pyo3(signature = (size=9, komi=7.5, rules="chinese"))]
    fn new(size: i128, komi: f64, rules: &str) -> PyResult<Self> {
        let game = Game::new(arguments::size(size)?).with_rules(ruleset(rules)?);
        Ok(Self { game, komi: arguments::komi(komi)?, handicap: 0 })
    }

    /// A game that starts from a square array with 1 for Black, -1 for White and 0 for an empty point.
    #[staticmethod]
    #[pyo3(signature = (board, to_move="black", komi=7.5, rules="chinese"))]
    fn from_board(
        board: &Bound<'_, PyAny>,
        to_move: &str,
        komi: f64,
        rules: &str,
    ) -> PyResult<Self> {
        let board = arrays::read::<i64>("GoGame: the board", board, INTEGERS)?;
        let size: Size = match *board.shape() {
            [rows, columns] if rows == columns => arguments::size(rows as i128)?,
            ref shape => {
                return Err(value_error(format_args!(
                    "GoGame: the board must be square, and not {shape:?}"
                )));
            }
        };
        let cells = board.as_slice()?;
        if let Some(cell) = cells.iter().find(|cell| !(-1..=1).contains(*cell)) {
            return Err(value_error(format_args!("GoGame: a point is 1, -1 or 0, and not {cell}")));
        }
        let stones = |sign| {
            PointSet::from_points(
                size,
                size.points().filter(|point| cells[point.index(size)] == sign),
            )
        };
        let board = Board::from_stones(stones(1), stones(-1))
            .map_err(|cause| value_error(format_args!("GoGame: {cause}")))?;
        let game =
            Game::from_position(Position::from_board(board, choice("to_move", to_move, &COLORS)?));
        Ok(Self {
            game: game.with_rules(ruleset(rules)?),
            komi: arguments::komi(komi)?,
            handicap: 0,
        })
    }

    /// Plays a move for the side to move. An illegal one raises IllegalActionError, and changes nothing.
    #[pyo3(signature = (action, /))]
    fn play(&mut self, action: &Bound<'_, PyAny>) -> PyResult<()> {
        let (play, color) = (self.read_move(action)?, self.color());
        let refusal = |cause| {
            IllegalActionError::new_err(format!("GoGame: {color} cannot play {play}: {cause}"))
        };
        self.game.play(color, play).map(drop).map_err(refusal)
    }

    /// Takes back the last move.
    fn undo(&mut self) -> PyResult<()> {
        self.game
            .undo()
            .map(drop)
            .ok_or_else(|| value_error("GoGame: there is no move to take back"))
    }

    /// The action for a vertex such as "D4".
    #[pyo3(signature = (vertex, /))]
    fn action(&self, vertex: &Bound<'_, PyAny>) -> PyResult<usize> {
        Ok(self.read_move(vertex)?.index(self.game.size()))
    }

    /// The vertex of an action.
    #[pyo3(signature = (action, /))]
    fn vertex(&self, action: &Bound<'_, PyAny>) -> PyResult<String> {
        Ok(self.read_move(action)?.to_string())
    }

    /// The side of the board.
    #[getter]
    fn size(&self) -> usize {
        self.game.size().get()
    }

    /// White's points for moving second.
    #[getter]
    fn komi(&self) -> f64 {
        self.komi.get()
    }

    /// The name of the rules.
    #[getter]
    fn rules(&self) -> String {
        self.game.rules().to_string()
    }

    /// "black" or "white".
    #[getter]
    fn to_move(&self) -> &'static str {
        COLORS[self.color().index()].0
    }

    /// The colour and the action of each move so far.
    #[getter]
    fn moves(&self) -> Vec<(&'static str, usize)> {
        self.game
            .moves()
            .map(|(color, play)| (COLORS[color.index()].0, play.index(self.game.size())))
            .collect()
    }

    /// Whether the last two moves were passes.
    #[getter]
    fn is_over(&self) -> bool {
        self.game.is_over()
    }

    /// A [size, size] array with 1 for Black, -1 for White and 0 for an empty point.
    fn board<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, i8>> {
        signs(py, Color::BOTH.map(|color| self.game.board().stones(color)))
    }

    /// A [size² + 1] mask of the legal actions.
    fn legal<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, bool>> {
        let (size, mut legal) = (self.game.size(), vec![false; self.game.size().area()]);
        self.game
            .legal_points(self.color())
            .iter()
            .for_each(|point| legal[point.index(size)] = true);
        legal.push(true);
        arrays::array(py, legal, &[size.area() + 1])
    }

    /// The [size, size, 17] observation that GoEnv would give.
    fn observation<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, bool>> {
        let mut observation = vec![false; self.game.size().area() * GO_PLANES];
        observe_go(&self.game, &mut observation);
        arrays::array(py, observation, &[self.size(), self.size(), GO_PLANES])
    }

    /// Black's lead under the game's rules, with every stone alive. GoEngine.count takes dead stones off first.
    fn score(&self) -> f64 {
        let none = PointSet::empty(self.game.size());
        self.game.score(self.komi, self.handicap, none, none).lead(Color::Black)
    }

    /// The game as an SGF record.
    fn to_sgf(&self) -> String {
        let mut record = Collection::from_game(&self.game, self.komi);
        if self.handicap > 0 {
            record.set(record.first().id(), "HA", [self.handicap.to_string()]);
        }
        record.to_string()
    }

    /// An independent copy.
    fn copy(&self) -> Self {
        self.clone()
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }

    fn __str__(&self) -> String {
        format!("{:#}", self.game.board())
    }

    fn __repr__(&self) -> String {
        format!("<GoGame of size {} after {} moves>", self.size(), self.game.move_count())
    }
}
