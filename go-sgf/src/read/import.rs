//! Writes a game from Tygem or WBaduk as SGF text, for the parser to read like any other.

use std::fmt::Write;

use go_core::{Color, Komi, Move, Point, Size};

use super::ReadError;
use super::format::Line;
use crate::edit::letter;
use crate::game_error::quote;
use crate::value::escape;
use crate::{Value, handicap, points};

/// A game's root and moves, which may be filled in any order.
pub(super) struct Import {
    size: Size,
    root: String,
    moves: String,
    /// The side that a pass without a colour belongs to.
    pub(super) to_move: Color,
}

impl Import {
    pub(super) fn new(size: Size) -> Self {
        let root = format!("(;GM[1]SZ[{size}]");
        Self { size, root, moves: String::new(), to_move: Color::Black }
    }

    /// Adds a property to the root, unless `text` is blank.
    pub(super) fn set(&mut self, name: &str, text: &str) {
        if !text.trim().is_empty() {
            let _ = write!(self.root, "{name}[{}]", escape(text.trim()));
        }
    }

    pub(super) fn set_player(&mut self, color: Color, name: &str, rank: &str) {
        self.set(&format!("P{}", letter(color)), name);
        self.set(&format!("{}R", letter(color)), rank);
    }

    /// Sets the date from its year, month and day, if those are one.
    pub(super) fn set_date<'a>(&mut self, parts: impl IntoIterator<Item = &'a str>) {
        let mut numbers = parts.into_iter().map(|part| part.trim().parse::<u16>().ok());
        if let [Some(year @ 1000..), Some(month @ 1..=12), Some(day @ 1..=31)] =
            [(); 3].map(|()| numbers.next().flatten())
        {
            self.set("DT", &format!("{year}-{month:02}-{day:02}"));
        }
    }

    /// Sets the komi, and the rules, which neither format names. Both servers count territory, but also
    /// relay games under Chinese rules, which have a komi of 7.5.
    pub(super) fn set_komi(&mut self, komi: Option<Komi>) {
        let points = komi.map(Komi::get);
        self.set("KM", &points.map_or(String::new(), |points| format!("{points:?}")));
        self.set("RU", if points == Some(7.5) { "Chinese" } else { "Korean" });
    }

    /// Places a fixed handicap, or returns `None` if the board has no points for it.
    pub(super) fn set_handicap(&mut self, stones: usize) -> Option<()> {
        if stones >= 2 {
            let points = handicap::fixed_handicap(self.size, stones)?;
            let _ = write!(self.root, "HA[{stones}]AB");
            for point in points.iter() {
                let _ = write!(self.root, "[{}]", points::name(point.into(), self.size));
            }
            self.to_move = Color::White;
        }
        Some(())
    }

    /// The move at a column from the left and a row from the top, both from 0, if that is on the board.
    pub(super) fn point(&self, column: usize, row: usize) -> Option<Move> {
        let point = Point::new(column, (self.size.get() - 1).checked_sub(row)?)?;
        self.size.contains(point).then_some(point.into())
    }

    pub(super) fn play(&mut self, color: Color, play: Move) {
        let _ = write!(self.moves, ";{}[{}]", letter(color), points::name(play, self.size));
        self.to_move = !color;
    }

    pub(super) fn write_to(self, sgf: &mut String) {
        sgf.extend([&self.root, &self.moves, ")\n"]);
    }
}

/// The error for a line that is not what `format` needs there.
pub(super) fn bad_line(format: &'static str, line: Line<'_>, expected: &'static str) -> ReadError {
    ReadError::BadLine { format, line: line.0, found: quote(Value(line.1)), expected }
}
