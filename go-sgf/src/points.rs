//! SGF's names for points: a letter for the column, and one for the row from the top.

use go_core::{Move, Point, PointSet, Size};

use crate::Value;

pub(crate) fn name(play: Move, size: Size) -> String {
    let Move::Play(point) = play else { return String::new() };
    assert!(size.contains(point), "{point} is off a board of size {size}");
    let indices = [point.column(), size.get() - 1 - point.row()];
    indices.into_iter().map(|index| char::from(b'a' + index as u8)).collect()
}

/// A value's letters without white space, since mail may have broken the line inside it.
fn letters(value: Value<'_>) -> Vec<u8> {
    value.text().bytes().filter(|byte| !byte.is_ascii_whitespace()).collect()
}

fn point(letters: &[u8], size: Size) -> Option<Point> {
    let &[column, row] = letters else { return None };
    let index = |letter: u8| Some(letter.checked_sub(b'a')?.into()).filter(|&at| at < size.get());
    Point::new(index(column)?, size.get() - 1 - index(row)?)
}

pub(crate) fn read_move(value: Value<'_>, size: Size) -> Option<Move> {
    match &letters(value)[..] {
        b"" | b"tt" => Some(Move::Pass),
        word if word.eq_ignore_ascii_case(b"pass") => Some(Move::Pass),
        letters => point(letters, size).map(Move::Play),
    }
}

/// A point, or the rectangle between two corners.
pub(crate) fn read_area(value: Value<'_>, size: Size) -> Option<PointSet> {
    let (one, other) = value.split().unwrap_or((value, value));
    let (one, other) = (point(&letters(one), size)?, point(&letters(other), size)?);
    let rows = one.row().min(other.row())..=one.row().max(other.row());
    let (left, right) = (one.column().min(other.column()), one.column().max(other.column()));
    let columns = (2 << right) - (1 << left);
    Some(PointSet::from_rows(size, |row| if rows.contains(&row) { columns } else { 0 }))
}
