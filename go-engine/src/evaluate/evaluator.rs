//! The trait through which a network, or anything else, gives a search its knowledge.

use go_core::{Game, Komi, Size, Symmetry};

/// Gives priors and values for positions. [`Engine::with_evaluator`](crate::Engine::with_evaluator)
/// searches with one.
///
/// Each of the search's threads calls it with a batch of its own, so several batches may be in flight.
/// The engine caches answers by position, and may not ask again when other moves lead to the same one.
pub trait Evaluator: Send + Sync {
    /// Writes each leaf's answer at the same place in `evaluations`. There is at least one leaf, and all
    /// have one size. Each evaluation comes with equal priors, an even game and no ownership, so write only
    /// what you know. An error ends the search.
    fn evaluate(
        &self,
        leaves: &[Leaf<'_>],
        evaluations: &mut [Evaluation],
    ) -> Result<(), EvaluatorError>;

    /// What a search on a clock calls in place of [`evaluate`](Self::evaluate). An evaluator that has just lost
    /// its device may return `false` without answering, since a batch that was sized for the device would make the
    /// move late. The search then takes the leaves back, and goes on with the evaluator's new sizes.
    fn evaluate_on_clock(
        &self,
        leaves: &[Leaf<'_>],
        evaluations: &mut [Evaluation],
    ) -> Result<bool, EvaluatorError> {
        self.evaluate(leaves, evaluations).map(|()| true)
    }

    /// A short name for logs.
    fn name(&self) -> &str {
        "evaluator"
    }

    /// A number that only evaluators with the same answers share. A team's workers evaluate for an engine only if
    /// theirs is equal, so an engine whose evaluator has none cannot lead a team.
    fn fingerprint(&self) -> Option<u64> {
        None
    }

    /// Whether it plays better than playouts on a board of `size`. Where it does not, the engine takes those.
    fn suits(&self, _size: Size) -> bool {
        true
    }

    /// The smallest batch that is evaluated efficiently. Larger batches make the search a little worse,
    /// since their leaves are selected before any result is known.
    fn batch_size(&self, _size: Size) -> usize {
        1
    }

    /// Whether a thread mostly sleeps while its batch is evaluated, as on a GPU. A search on several cores then
    /// starts more threads than it has cores.
    fn is_on_device(&self) -> bool {
        false
    }

    /// The visits for a move when the settings have no limit.
    fn default_visits(&self, _size: Size) -> u64 {
        800
    }
}

/// Why an [`Evaluator`] has no answer.
pub type EvaluatorError = Box<dyn std::error::Error + Send + Sync>;

/// A position to evaluate.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Leaf<'a> {
    /// The game that leads to it, with its rules. `game.position()` has the board and the side to move,
    /// and `game.positions().rev()` the recent boards.
    pub game: &'a Game,
    /// The komi, with any points for a handicap.
    pub komi: Komi,
    /// A random symmetry. A network that is shown the board turned this way averages its errors out over
    /// a search. The answer is always for the board as it is.
    pub symmetry: Symmetry,
}

impl<'a> Leaf<'a> {
    /// The position that `game` has reached, unturned.
    pub fn new(game: &'a Game, komi: Komi) -> Self {
        Self { game, komi, symmetry: Symmetry::IDENTITY }
    }
}

/// An [`Evaluator`]'s answer. Every number must be finite, and all but the priors are from Black's side.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// A weight of 0 or more for each move of the side to move, by [`Move::index`](go_core::Move::index).
    /// The search ignores those of illegal moves, and scales the rest to a sum of 1.
    pub priors: Vec<f32>,
    /// The chance that Black wins, from 0 to 1. A draw counts half.
    pub win_rate: f32,
    /// Black's lead in points, after komi.
    pub score: f32,
    /// The standard deviation of the final score.
    pub score_stdev: f32,
    /// Empty, or who will own each point, by [`Point::index`](go_core::Point::index): from 1 for Black
    /// to -1 for White. Without it, the engine finds dead stones by playouts.
    pub ownership: Vec<f32>,
}

impl Evaluation {
    /// Equal priors, an even game, and no ownership.
    pub fn new(size: Size) -> Self {
        let priors = vec![1.0; size.area() + 1];
        Self { priors, win_rate: 0.5, score: 0.0, score_stdev: 0.0, ownership: Vec::new() }
    }

    /// Names the first field that breaks its contract on a board of `size`.
    pub(crate) fn check(&self, size: Size) -> Result<(), String> {
        let (area, priors, points) = (size.area(), self.priors.len(), self.ownership.len());
        if priors != area + 1 {
            return Err(format!("it has {priors} priors, and this board has {} moves", area + 1));
        }
        if points != 0 && points != area {
            return Err(format!("it has ownership for {points} points, and this board has {area}"));
        }
        // A sigmoid or a tanh may overshoot by a rounding error.
        let (slack, any) = (1e-3, f32::MAX);
        let fields: [(_, &[f32], _, _); 5] = [
            ("a prior", &self.priors, 0.0..=any, "0 or more"),
            ("the win rate", &[self.win_rate], -slack..=1.0 + slack, "from 0 to 1"),
            ("the score", &[self.score], -1e6..=1e6, "within a million points"),
            ("the score's deviation", &[self.score_stdev], 0.0..=1e6, "from 0 to a million"),
            ("an ownership", &self.ownership, -1.0 - slack..=1.0 + slack, "from -1 to 1"),
        ];
        for (name, values, range, expected) in fields {
            match values.iter().find(|value| !range.contains(value)) {
                Some(value) if value.is_finite() => {
                    return Err(format!("{name} is {value}, and not {expected}"));
                }
                Some(value) => return Err(format!("{name} is {value}, which is not finite")),
                None => {}
            }
        }
        Ok(())
    }
}
