//! Boards as text.

use core::{fmt, str::FromStr};

use crate::point::COLUMN_LETTERS;
use crate::{Board, Color, Point, PointSet, SetupError, Size};

/// Draws `X` for Black, `O` for White and `.` for an empty point, top row first. `{:#}` adds
/// coordinates on every side.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = self.size().get();
        let coordinates = f.alternate();
        let write_letters = |f: &mut fmt::Formatter<'_>| {
            f.write_str("  ")?;
            COLUMN_LETTERS[..side].iter().try_for_each(|&l| write!(f, " {}", char::from(l)))
        };
        if coordinates {
            write_letters(f)?;
            writeln!(f)?;
        }
        for row in (0..side).rev() {
            if coordinates {
                write!(f, "{:2} ", row + 1)?;
            }
            for column in 0..side {
                let symbol = match self.stone(Point::at(column, row)) {
                    Some(Color::Black) => 'X',
                    Some(Color::White) => 'O',
                    None => '.',
                };
                write!(f, "{}{symbol}", if column == 0 { "" } else { " " })?;
            }
            if coordinates {
                writeln!(f, " {}", row + 1)?;
            } else if row > 0 {
                writeln!(f)?;
            }
        }
        if coordinates { write_letters(f) } else { Ok(()) }
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self:#}\n")
    }
}

impl FromStr for Board {
    type Err = DiagramError;

    /// Reads a diagram without coordinates: `X` for Black and `O` for White in either case, and `.`
    /// or `+` for an empty point. Spaces and blank lines do not count.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim_start_matches('\u{feff}');
        let lines = text.lines().zip(1..).filter(|(content, _)| !content.trim().is_empty());
        let rows = lines.clone().count();
        let size = Size::new(rows).map_err(|_| DiagramError::RowCount(rows))?;
        let (mut black, mut white) = (PointSet::empty(size), PointSet::empty(size));
        for ((content, line), row) in lines.zip((0..rows).rev()) {
            let symbols = content.chars().filter(|symbol| !symbol.is_whitespace());
            let points = symbols.clone().count();
            if points != rows {
                return Err(DiagramError::NotSquare { line, points, rows });
            }
            for (column, symbol) in symbols.enumerate() {
                match symbol {
                    'X' | 'x' => black.insert(Point::at(column, row)),
                    'O' | 'o' => white.insert(Point::at(column, row)),
                    '.' | '+' => {}
                    _ => return Err(DiagramError::Symbol { line, symbol }),
                }
            }
        }
        Self::from_stones(black, white).map_err(DiagramError::Setup)
    }
}

/// Why a diagram is not a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DiagramError {
    /// No board has this many rows.
    RowCount(usize),
    /// A row has the wrong number of points.
    NotSquare {
        /// The line of the text, from 1.
        line: usize,
        /// The points on that line.
        points: usize,
        /// The rows in the diagram.
        rows: usize,
    },
    /// A symbol is neither a stone nor an empty point.
    Symbol {
        /// The line of the text, from 1.
        line: usize,
        /// The symbol.
        symbol: char,
    },
    /// The stones could not stand on a board.
    Setup(SetupError),
}

impl fmt::Display for DiagramError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RowCount(rows) => write!(f, "a diagram has 2 to 19 rows, not {rows}"),
            Self::NotSquare { line, points, rows } => {
                write!(f, "line {line} has {points} points, but the diagram has {rows} rows")
            }
            Self::Symbol { line, symbol } => {
                write!(f, "line {line} has {symbol:?}, which is not X, O or a dot")
            }
            Self::Setup(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for DiagramError {}
