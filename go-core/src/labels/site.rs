//! The rules as one point of the label grid sees them.

use core::cell::Cell;

use super::LabelGrid;
use crate::lanes::Lanes;
use crate::{Color, Generator, Point, Policy, Size};

/// A label grid, wherever it is kept.
pub trait Labels {
    /// The label in a cell, which may be one of the border.
    fn label_at(&self, index: usize) -> i16;

    /// The number of liberties of a group, which is named by its label without the sign.
    fn liberties_of(&self, group: usize) -> u32;
}

/// The sign of a colour's labels: -1 for Black, and 1 for White.
#[inline]
pub const fn sign(color: Color) -> i16 {
    2 * color.index() as i16 - 1
}

/// A point's place in the label grid.
///
/// ```
/// use go_core::labels::{LabelGrid, Site};
/// use go_core::{Board, Color, Policy};
///
/// let board: Board = ". X .
///                     X X .
///                     . . O".parse()?;
/// let (labels, corner) = (LabelGrid::new(&board), Site::new(board.size(), "A3".parse()?));
/// assert!(corner.is_eye(&labels, Color::Black));
/// assert!(corner.allows(&labels, Color::Black, Policy::Liberty));
/// assert!(!corner.allows(&labels, Color::White, Policy::Liberty));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Site {
    index: u32,
    stride: u32,
    side: u32,
}

/// Runs `$body` for the four sites around one, without a loop or an array to keep in memory.
macro_rules! around {
    ($center:expr, |$site:ident| $body:expr) => {{
        let at = |$site: Site| $body;
        let up = $center.stride as i32;
        [at($center.step(-up)), at($center.step(-1)), at($center.step(1)), at($center.step(up))]
    }};
}

impl Site {
    /// The site of a point that lies on a board of `size`.
    #[inline]
    pub const fn new(size: Size, point: Point) -> Self {
        let index = LabelGrid::index(size, point) as u32;
        Self { index, stride: size.stride() as u32, side: size.get() as u32 }
    }

    /// Its [index](LabelGrid::index) in the grid.
    #[inline]
    pub const fn index(self) -> usize {
        self.index as usize
    }

    /// The label of a stone here, before it has looked at its neighbours.
    #[inline]
    pub const fn first_label(self, color: Color) -> i16 {
        sign(color) * self.index as i16
    }

    /// The least of its own label and those of the friendly stones beside it.
    #[inline]
    pub fn least_label(self, grid: &impl Labels) -> i16 {
        let own = self.label(grid);
        let sign = i32::from(own.signum());
        // As a `u32`, `label * sign - 1` wraps for empty points and enemy stones, so they rank last.
        let rank = |site: Self| (i32::from(site.label(grid)) * sign - 1) as u32;
        let [a, b, c, d] = around!(self, |site| rank(site));
        ((rank(self).min(a).min(b).min(c).min(d) as i32 + 1) * sign) as i16
    }

    /// The name of [`for_each_adjacent_group`](Self::for_each_adjacent_group) in earlier releases.
    #[inline]
    pub fn for_each_group_served(self, grid: &impl Labels, visit: impl FnMut(usize)) {
        self.for_each_adjacent_group(grid, visit);
    }

    /// Visits each group that has a liberty here, once however many of its stones the point touches.
    #[inline]
    pub fn for_each_adjacent_group(self, grid: &impl Labels, mut visit: impl FnMut(usize)) {
        if self.label(grid) != 0 {
            return;
        }
        let [a, b, c, d] = around!(self, |site| site.label(grid));
        let mut visit_once = |label: i16, is_new: bool| {
            if label != 0 && is_new {
                visit(label.unsigned_abs().into());
            }
        };
        visit_once(a, true);
        visit_once(b, b != a);
        visit_once(c, c != a && c != b);
        visit_once(d, d != a && d != b && d != c);
    }

    /// The name of [`is_captured`](Self::is_captured) in earlier releases.
    #[inline]
    pub fn is_smothered(self, grid: &impl Labels, color: Color) -> bool {
        self.is_captured(grid, color)
    }

    /// Whether it holds a stone of `color` whose group has no liberty.
    #[inline]
    pub fn is_captured(self, grid: &impl Labels, color: Color) -> bool {
        self.holds(grid, color) && self.liberties(grid) == 0
    }

    /// Whether all its neighbours are `color`'s. Capturing one stone from such a point makes a ko.
    #[inline]
    pub fn is_surrounded_by(self, grid: &impl Labels, color: Color) -> bool {
        count(around!(self, |site| site.is_on_board() && !site.holds(grid, color))) == 0
    }

    /// Whether it is an [eye](crate::Board::eyes) of `color`'s.
    #[inline]
    pub fn is_eye(self, grid: &impl Labels, color: Color) -> bool {
        let up = self.stride as i32;
        let is_enemy = |offset| self.step(offset).holds(grid, !color);
        let enemies =
            || count([is_enemy(-up - 1), is_enemy(1 - up), is_enemy(up - 1), is_enemy(up + 1)]);
        self.label(grid) == 0
            && self.is_surrounded_by(grid, color)
            && enemies() <= count(around!(self, |site| site.is_on_board())) / 4
    }

    /// Whether it is one of `mover`'s [candidates](Policy#candidates-and-draws), ko aside.
    /// `was_enemy_eye` tells whether it was the opponent's eye at the start of the opponent's last turn.
    #[inline]
    pub fn is_candidate(
        self,
        grid: &impl Labels,
        mover: Color,
        policy: Policy,
        was_enemy_eye: bool,
    ) -> bool {
        let has_other_liberty = |stone: Self| {
            stone.holds(grid, !mover)
                && count(around!(stone, |site| site != self && site.is_empty_point(grid))) > 0
        };
        let shows_other_liberty = |stone: Self| {
            stone.is_on_board()
                && (has_other_liberty(stone)
                    || count(around!(stone, |next| has_other_liberty(next))) > 0)
        };
        self.label(grid) == 0
            && !(policy != Policy::Liberty && self.is_eye(grid, mover))
            && !(was_enemy_eye && count(around!(self, |stone| shows_other_liberty(stone))) > 0)
    }

    /// Whether `policy` lets `mover` play here, ko aside. `Pattern` needs more than labels, so this
    /// and [`is_candidate`](Self::is_candidate) treat it as `Uniform`.
    #[inline]
    pub fn allows(self, grid: &impl Labels, mover: Color, policy: Policy) -> bool {
        let any = |tests| count(tests) > 0;
        let is_open = || any(around!(self, |site| site.is_empty_point(grid)));
        let captures =
            || any(around!(self, |site| site.holds(grid, !mover) && site.liberties(grid) == 1));
        let joins_with = |liberties| {
            any(around!(self, |site| site.holds(grid, mover) && site.liberties(grid) >= liberties))
        };
        self.label(grid) == 0
            && match policy {
                Policy::Uniform | Policy::Pattern => is_open() || captures() || joins_with(2),
                Policy::Liberty => {
                    is_open()
                        || captures()
                        || joins_with(3)
                        || self.joins_two_liberties(grid, mover)
                }
            }
            && !(policy != Policy::Liberty && self.is_eye(grid, mover))
    }

    /// Whether a stone here would join groups that have two liberties each into one that still has two.
    /// Counts cannot tell whether their other liberties are the same point, so this rare case scans the
    /// board.
    fn joins_two_liberties(self, grid: &impl Labels, mover: Color) -> bool {
        let has_two_liberties = |site: Self| site.holds(grid, mover) && site.liberties(grid) == 2;
        let [a, b, c, d] =
            around!(self, |site| if has_two_liberties(site) { site.label(grid) } else { 0 });
        let most = a.abs().max(b.abs()).max(c.abs()).max(d.abs()) * sign(mover);
        if count([a, b, c, d].map(|label| label != 0 && label != most)) == 0 {
            return false;
        }
        let is_joined = |label| label != 0 && count([a, b, c, d].map(|joined| joined == label)) > 0;
        let is_liberty = |&site: &Self| {
            site != self
                && site.is_empty_point(grid)
                && count(around!(site, |stone| is_joined(stone.label(grid)))) > 0
        };
        let first = self.stride * super::BORDER_ROWS as u32;
        let indices = first..first + self.stride * self.side;
        indices.map(|index| Self { index, ..self }).filter(is_liberty).nth(1).is_some()
    }

    #[inline]
    fn step(self, offset: i32) -> Self {
        Self { index: self.index.wrapping_add_signed(offset), ..self }
    }

    #[inline]
    fn is_on_board(self) -> bool {
        let (stride, side) = (self.stride, self.side);
        let from_corner = self.index.wrapping_sub(stride * super::BORDER_ROWS as u32);
        from_corner < stride * side && from_corner & (stride - 1) < side
    }

    #[inline]
    fn is_empty_point(self, grid: &impl Labels) -> bool {
        self.is_on_board() && self.label(grid) == 0
    }

    #[inline]
    fn label(self, grid: &impl Labels) -> i16 {
        grid.label_at(self.index())
    }

    #[inline]
    fn holds(self, grid: &impl Labels, color: Color) -> bool {
        self.label(grid) * sign(color) > 0
    }

    #[inline]
    fn liberties(self, grid: &impl Labels) -> u32 {
        grid.liberties_of(self.label(grid).unsigned_abs().into())
    }
}

#[inline]
fn count(tests: [bool; 4]) -> u32 {
    tests.into_iter().map(u32::from).sum()
}

/// Makes a turn's [draws](Policy#candidates-and-draws) where the allowed moves are already known.
///
/// Bit `i % 32` of word `i / 32` stands for the `i`-th point in [draw order](crate::lanes::draw_order).
/// Candidates that are drawn and not allowed are removed from `candidates`. It returns the `i` of the move, or
/// `None` for a pass.
pub fn draw_among(
    candidates: &[Cell<u32>],
    allowed: &[Cell<u32>],
    generator: &mut Generator,
) -> Option<usize> {
    let count: u32 = candidates.iter().map(|word| word.get().ones()).sum();
    for left in (1..=count).rev() {
        let (mut rank, mut word) = (generator.below(left), 0);
        while rank >= candidates[word].get().ones() {
            rank -= candidates[word].get().ones();
            word += 1;
        }
        let bit = candidates[word].get().nth_one(rank);
        if allowed.get(word).is_some_and(|allowed| allowed.get() & bit != 0) {
            return Some(32 * word + bit.trailing_zeros() as usize);
        }
        candidates[word].set(candidates[word].get() ^ bit);
    }
    None
}
