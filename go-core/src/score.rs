//! Area scoring: who owns each point, komi, and the result.

use core::{cmp::Ordering, fmt, str::FromStr};

use crate::{Board, Color, Point, PointSet};

/// Komi and scores are whole thousandths of a point, so they compare and print exactly.
const PARTS: i32 = 1000;
const MAX_KOMI: f64 = 1000.0;

/// Who owns each point of a board as it stands. A colour owns its stones, and every empty region
/// that touches no other colour.
///
/// ```
/// use go_core::{Board, Color, Komi};
///
/// let board: Board = ". X O .
///                     . X O .
///                     . X . O
///                     . X O .".parse()?;
/// assert_eq!(board.ownership().owner("A1".parse()?), Some(Color::Black));
/// assert_eq!(board.ownership().owner("C2".parse()?), None);
/// assert_eq!(board.score(Komi::new(7.5)?).to_string(), "W+6.5");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ownership {
    areas: [PointSet; 2],
}

impl Ownership {
    /// The points that `color` owns.
    pub const fn area(&self, color: Color) -> PointSet {
        self.areas[color.index()]
    }

    /// The owner of `point`, or `None` if it is neutral.
    pub fn owner(&self, point: Point) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.area(color).contains(point))
    }

    /// Black's area minus White's, before komi.
    pub fn balance(&self) -> i32 {
        self.area(Color::Black).len() as i32 - self.area(Color::White).len() as i32
    }
}

impl Board {
    /// Who owns each point. Every stone counts as alive.
    pub fn ownership(&self) -> Ownership {
        let empty = self.empty_points();
        let reach = |color| self.stones(color) | self.stones(color).neighbors().fill(empty);
        let [black, white] = Color::BOTH.map(reach);
        Ownership { areas: [black - white, white - black] }
    }

    /// The area score. Every stone counts as alive.
    pub fn score(&self, komi: Komi) -> Score {
        Score::new(self.ownership().balance(), komi)
    }
}

/// The points that White gets for moving second: from -1000 to 1000, to the nearest thousandth.
/// The default is 7.5.
///
/// ```
/// use go_core::Komi;
///
/// assert_eq!("6.5".parse::<Komi>()?.get(), 6.5);
/// assert!(Komi::new(f64::NAN).is_err());
/// # Ok::<(), go_core::KomiError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Komi(i32);

impl Komi {
    /// A komi of `points`.
    pub const fn new(points: f64) -> Result<Self, KomiError> {
        if points.abs() <= MAX_KOMI {
            Ok(Self((points * PARTS as f64 + 0.5f64.copysign(points)) as i32))
        } else {
            Err(KomiError)
        }
    }

    /// The komi in points.
    pub const fn get(self) -> f64 {
        self.0 as f64 / PARTS as f64
    }
}

impl Default for Komi {
    fn default() -> Self {
        Self(15 * PARTS / 2)
    }
}

impl fmt::Display for Komi {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

impl fmt::Debug for Komi {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Komi({self})")
    }
}

impl FromStr for Komi {
    type Err = KomiError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::new(text.parse().map_err(|_| KomiError)?)
    }
}

/// The komi is not a number from -1000 to 1000.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KomiError;

impl fmt::Display for KomiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "komi is a number from -{MAX_KOMI} to {MAX_KOMI}")
    }
}

impl core::error::Error for KomiError {}

/// A result after komi. It prints as `B+3.5`, `W+2` or `0`, and a greater one is better for Black.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Score(i64);

impl Score {
    /// The result when Black's area exceeds White's by `balance`.
    #[inline]
    pub const fn new(balance: i32, komi: Komi) -> Self {
        Self(balance as i64 * PARTS as i64 - komi.0 as i64)
    }

    /// The winner, or `None` for a draw.
    #[inline]
    pub fn winner(self) -> Option<Color> {
        match self.0.cmp(&0) {
            Ordering::Greater => Some(Color::Black),
            Ordering::Less => Some(Color::White),
            Ordering::Equal => None,
        }
    }

    /// The points by which `color` leads: negative if it trails.
    pub fn lead(self, color: Color) -> f64 {
        let parts = if color == Color::Black { self.0 } else { -self.0 };
        parts as f64 / f64::from(PARTS)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner() {
            Some(Color::Black) => write!(f, "B+{}", self.lead(Color::Black)),
            Some(Color::White) => write!(f, "W+{}", self.lead(Color::White)),
            None => f.write_str("0"),
        }
    }
}

impl fmt::Debug for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
