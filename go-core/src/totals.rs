//! Sums over playouts. All are integers, so the order of adding does not matter.

use core::{fmt, iter::Sum, ops::AddAssign};

use crate::{Color, Playout, Point, PointCounts, Size};

/// The results of some playouts, added up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// The number of playouts.
    pub playouts: u64,
    /// Those that Black won, after komi.
    pub black_wins: u64,
    /// Those that White won, after komi.
    pub white_wins: u64,
    /// The sum of Black's area minus White's, before komi.
    pub balance: i64,
    /// The number of moves, passes included.
    pub moves: u64,
    /// The wrapping sum of each playout's [digest](Playout::digest). Equal digests mean the same
    /// final boards under the same indices.
    pub digest: u64,
}

impl Totals {
    /// Adds one playout.
    #[inline]
    pub fn record(&mut self, playout: &Playout<'_>) {
        let winner = playout.winner();
        *self += Self {
            playouts: 1,
            black_wins: (winner == Some(Color::Black)).into(),
            white_wins: (winner == Some(Color::White)).into(),
            balance: playout.balance().into(),
            moves: playout.moves().into(),
            digest: playout.digest(),
        };
    }

    /// The playouts that `color` won.
    pub const fn wins(&self, color: Color) -> u64 {
        [self.black_wins, self.white_wins][color.index()]
    }

    /// The playouts that neither side won.
    pub const fn draws(&self) -> u64 {
        self.playouts - self.black_wins - self.white_wins
    }

    /// `color`'s share of wins, with a draw as half of one. It is 0 without playouts.
    pub fn win_rate(&self, color: Color) -> f64 {
        self.mean(self.wins(color) as f64 + self.draws() as f64 / 2.0)
    }

    /// The mean of Black's area minus White's, before komi. It is 0 without playouts.
    pub fn mean_balance(&self) -> f64 {
        self.mean(self.balance as f64)
    }

    /// The mean number of moves, passes included. It is 0 without playouts.
    pub fn mean_moves(&self) -> f64 {
        self.mean(self.moves as f64)
    }

    fn mean(&self, sum: f64) -> f64 {
        sum / self.playouts.max(1) as f64
    }
}

impl AddAssign for Totals {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.playouts += other.playouts;
        self.black_wins += other.black_wins;
        self.white_wins += other.white_wins;
        self.balance += other.balance;
        self.moves += other.moves;
        self.digest = self.digest.wrapping_add(other.digest);
    }
}

impl Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut sum = Self::default();
        parts.for_each(|part| sum += part);
        sum
    }
}

/// What happened on each point over some playouts: who owned it at the end, and who played there
/// first.
///
/// ```
/// use go_core::{Backend, Batch, Board, Color, Job, PointTotals, Position, Scalar, Totals};
///
/// let board: Board = ". X .
///                     X X X
///                     . X .".parse()?;
/// let jobs = [Job::new(Position::from_board(board, Color::White), 10)];
/// let (mut totals, mut points) = ([Totals::default()], [PointTotals::default()]);
/// Scalar.run_with_points(&Batch::new(&jobs)?, &mut totals, &mut points)?;
/// assert_eq!(points[0].owned(Color::Black, "A1".parse()?), 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct PointTotals {
    playouts: u64,
    cells: [[Cell; Size::MAX.area()]; 2],
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Cell {
    owned: u64,
    first_plays: u64,
    first_play_wins: u64,
}

impl PointTotals {
    /// Adds one playout.
    pub fn record(&mut self, playout: &Playout<'_>) {
        self.playouts += 1;
        let ownership = playout.board().ownership();
        for (color, cells) in Color::BOTH.into_iter().zip(&mut self.cells) {
            for point in ownership.area(color) {
                cells[slot(point)].owned += 1;
            }
            let won = u64::from(playout.winner() == Some(color));
            for point in playout.first_plays(color) {
                cells[slot(point)].first_plays += 1;
                cells[slot(point)].first_play_wins += won;
            }
        }
    }

    /// Adds so many `playouts` on a board of `size`, from a job's `counts`.
    pub fn add_counts(&mut self, size: Size, playouts: u64, counts: &[PointCounts]) {
        self.playouts += playouts;
        for (cells, counts) in self.cells.iter_mut().zip(counts.chunks(size.area())) {
            for (point, counts) in size.points().zip(counts) {
                let cell = &mut cells[slot(point)];
                cell.owned += u64::from(counts.owned());
                cell.first_plays += u64::from(counts.first_plays());
                cell.first_play_wins += u64::from(counts.first_play_wins());
            }
        }
    }

    /// The number of playouts.
    pub const fn playouts(&self) -> u64 {
        self.playouts
    }

    /// The playouts at whose end `color` owned `point`.
    pub const fn owned(&self, color: Color, point: Point) -> u64 {
        self.cells[color.index()][slot(point)].owned
    }

    /// The playouts in which `color` was the first to play on `point`. It is 0 unless the batch
    /// [asked](crate::Batch::with_first_plays).
    pub const fn first_plays(&self, color: Color, point: Point) -> u64 {
        self.cells[color.index()][slot(point)].first_plays
    }

    /// Those of the [first plays](Self::first_plays) that `color` went on to win.
    pub const fn first_play_wins(&self, color: Color, point: Point) -> u64 {
        self.cells[color.index()][slot(point)].first_play_wins
    }
}

const fn slot(point: Point) -> usize {
    point.row() * Size::MAX.get() + point.column()
}

impl Default for PointTotals {
    fn default() -> Self {
        Self { playouts: 0, cells: [[Cell::default(); Size::MAX.area()]; 2] }
    }
}

impl AddAssign<&Self> for PointTotals {
    fn add_assign(&mut self, other: &Self) {
        self.playouts += other.playouts;
        for (sum, part) in self.cells.as_flattened_mut().iter_mut().zip(other.cells.as_flattened())
        {
            sum.owned += part.owned;
            sum.first_plays += part.first_plays;
            sum.first_play_wins += part.first_play_wins;
        }
    }
}

impl fmt::Debug for PointTotals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PointTotals").field("playouts", &self.playouts).finish_non_exhaustive()
    }
}
