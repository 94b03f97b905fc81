//! Where handicap stones go, and what White gets for them.

use std::str::FromStr;

use go_core::{Komi, Point, PointSet, Size};

/// A set of rules. The engine always counts by area, where each handicap stone is a point for Black, and
/// rules differ in how many of those points they give back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rules {
    /// White gets a point for each stone.
    #[default]
    Chinese,
    /// A point for each stone but the first.
    Aga,
    /// The same, which brings a count of area within a point of a count of territory.
    Japanese,
    /// Nothing.
    NewZealand,
}

impl Rules {
    /// Those that a game's `root` names, if they are known.
    pub fn of_record(root: go_sgf::Node<'_>) -> Option<Self> {
        root.text("RU")?.parse().ok()
    }

    /// The komi for a count of area, in a game with `komi` and so many handicap `stones`.
    pub fn area_komi(self, komi: Komi, stones: usize) -> Komi {
        let points = match self {
            Self::Chinese => stones,
            Self::Aga | Self::Japanese => stones.saturating_sub(1),
            Self::NewZealand => 0,
        };
        // A komi near its limit decides the game without them.
        Komi::new(komi.get() + points as f64).unwrap_or(komi)
    }
}

/// The name of no known rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rules are chinese, japanese, aga or new_zealand")]
#[non_exhaustive]
pub struct ParseRulesError;

/// Reads the names that KGS and SGF use, in any case.
impl FromStr for Rules {
    type Err = ParseRulesError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match &*name.trim().to_ascii_lowercase() {
            "chinese" | "goe" | "ing" => Ok(Self::Chinese),
            "aga" => Ok(Self::Aga),
            "japanese" | "korean" => Ok(Self::Japanese),
            "new_zealand" | "nz" => Ok(Self::NewZealand),
            _ => Err(ParseRulesError),
        }
    }
}

/// The most stones that GTP gives a fixed place on a board of `size`.
pub(crate) fn most_fixed(size: Size) -> usize {
    match size.get() {
        ..7 => 0,
        side if side == 7 || side % 2 == 0 => 4,
        _ => 9,
    }
}

/// GTP's places for so many stones, unless it has none.
pub(crate) fn fixed(size: Size, stones: usize) -> Option<PointSet> {
    if !(2..=most_fixed(size)).contains(&stones) {
        return None;
    }
    let low = if size.get() < 13 { 2 } else { 3 };
    let (mid, high) = (size.get() / 2, size.get() - 1 - low);
    let ring = [
        (low, low),
        (high, high),
        (low, high),
        (high, low),
        (low, mid),
        (high, mid),
        (mid, low),
        (mid, high),
    ];
    let center = (stones > 4 && stones % 2 == 1).then_some((mid, mid));
    let places = center.into_iter().chain(ring).take(stones);
    Some(PointSet::from_points(size, places.filter_map(|(column, row)| Point::new(column, row))))
}

/// The fixed places as far as they go, and then each stone where it has most room. `stones` is less than
/// the board's area.
pub(crate) fn free(size: Size, stones: usize) -> PointSet {
    let mut placed = fixed(size, stones.min(most_fixed(size))).unwrap_or(PointSet::empty(size));
    while placed.len() < stones {
        let room = |point: &Point| {
            let (column, row) = (point.column(), point.row());
            // With this weight, the third line is as good as a gap of three.
            let line = (column.min(row) + 1).min(size.get() - column.max(row));
            let gap = |stone: Point| {
                column.abs_diff(stone.column()).pow(2) + row.abs_diff(stone.row()).pow(2)
            };
            placed.iter().map(gap).fold(line * line, usize::min)
        };
        placed.insert((!placed).iter().max_by_key(room).expect("a point is empty"));
    }
    placed
}
