//! Weaker opponents for people.
//!
//! A network that searches less is still far stronger than a beginner. So the low levels also overlook moves, as
//! people do, and play the best one that they notice.

use std::fmt;
use std::str::FromStr;

use fastrand::Rng;
use go_core::{Move, Point};

use crate::Candidate;
use crate::endgame::sacrifice::is_sound;
use crate::evaluate::cache::mix;
use crate::search::Request;

/// The visits and the attention of each level but the last. A move is noticed with a chance of
/// `attention + (1 - attention) * prior^2`, so that even the lowest level sees what is obvious.
const WEAK_LEVELS: [(u64, f32); 9] = [
    (12, 0.06),
    (12, 0.12),
    (12, 0.2),
    (12, 0.3),
    (12, 0.45),
    (12, 0.65),
    (12, 1.0),
    (40, 1.0),
    (160, 1.0),
];

/// A move with a lower prior would look absurd.
const MIN_PRIOR: f32 = 0.002;

/// A point with such an ownership is settled. Idle stones there would drag a game out.
const SETTLED: f32 = 0.9;

/// How well an engine with an [`Evaluator`](crate::Evaluator) plays, from 1 for a beginner to 10 for full
/// strength. It changes the moves that the engine chooses, and not its analysis or its count.
///
/// ```
/// use go_engine::{Builder, Level, NetworkEvaluator};
///
/// let mut engine = Builder::default().build()?.with_evaluator(NetworkEvaluator::built_in());
/// engine.settings_mut().level = Level::new(3)?;
/// assert!(Level::new(11).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u8);

impl Level {
    /// Level 10, the default.
    pub const FULL: Self = Self(10);

    /// The level `number`, from 1 to 10.
    pub fn new(number: u8) -> Result<Self, LevelError> {
        (1..=Self::FULL.0).contains(&number).then_some(Self(number)).ok_or(LevelError)
    }

    /// The level's number.
    pub fn get(self) -> u8 {
        self.0
    }

    fn weakness(self) -> Option<(u64, f32)> {
        WEAK_LEVELS.get(usize::from(self.0) - 1).copied()
    }

    /// The most visits for a move.
    pub(crate) fn visits(self) -> u64 {
        self.weakness().map_or(u64::MAX, |(visits, _)| visits)
    }

    /// The chance of noticing a move that is far from obvious, if this level overlooks any.
    pub(crate) fn attention(self) -> Option<f32> {
        self.weakness().map(|(_, attention)| attention).filter(|&attention| attention < 1.0)
    }
}

impl Default for Level {
    fn default() -> Self {
        Self::FULL
    }
}

impl FromStr for Level {
    type Err = LevelError;

    fn from_str(text: &str) -> Result<Self, LevelError> {
        Self::new(text.parse().map_err(|_| LevelError)?)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A number or a text is no [`Level`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a level is a whole number from 1 to 10")]
#[non_exhaustive]
pub struct LevelError;

/// What a weak level has to choose from.
pub(crate) struct Alternatives<'a> {
    pub(crate) request: &'a Request<'a>,
    /// Best first.
    pub(crate) candidates: &'a [Candidate],
    pub(crate) priors: &'a [(Move, f32)],
    pub(crate) ownership: Option<&'a [f32]>,
}

impl Alternatives<'_> {
    /// The stone to play in place of `best`: the first plausible one that is noticed.
    pub(crate) fn notice(&self, best: Point, attention: f32, seed: u64) -> Point {
        let Request { game, color, .. } = *self.request;
        let (board, eyes) = (game.board(), game.board().eyes(color));
        let prior = |point: Point| {
            self.priors.iter().find(|edge| edge.0 == point.into()).map_or(0.0, |edge| edge.1)
        };
        let is_plausible = |&point: &Point| {
            point != best
                && prior(point) >= MIN_PRIOR
                && self.ownership.is_none_or(|all| all[point.index(game.size())].abs() < SETTLED)
                && !eyes.contains(point)
                && is_sound(board, color, point)
        };
        let others = self.candidates.iter().filter_map(|one| one.play.point()).filter(is_plausible);
        let stones = Vec::from_iter([best].into_iter().chain(others));
        let mut rng = Rng::with_seed(mix(seed, game.position().key()));
        let is_noticed =
            |&point: &Point| rng.f32() < attention + (1.0 - attention) * prior(point).powi(2);
        let noticed = stones.iter().copied().find(is_noticed);
        noticed.unwrap_or_else(|| stones[rng.u32(..stones.len() as u32) as usize])
    }
}
