//! The start and the end of a playout as plain words, which can be copied to and from a device.

use super::finished::Playout;
use super::grid::Grid;
use super::pattern::stones_in_atari;
use crate::lanes::{Lanes, Layout, Planes, Words};
use crate::{Color, Komi, Move, PointSet, Position, Size};

/// A position, packed for a lane.
///
/// It holds only integers, has no padding, and is laid out alike by every compiler. The meaning of its
/// bytes holds within a release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct PackedPosition {
    pub(super) own: Words,
    pub(super) enemy: Words,
    pub(super) ko: Words,
    pub(super) last: Words,
    pub(super) atari: Words,
    pub(super) move_limit: u32,
    white_to_move: u32,
}

impl PackedPosition {
    /// Packs `position`.
    pub fn new(position: &Position) -> Self {
        let (board, mover) = (position.board(), position.to_move());
        let [own, enemy] = [mover, !mover].map(|color| Layout::pack(&board.stones(color)));
        let find_atari = match Layout::of(board.size()) {
            Layout::SMALL => find_atari::<u32, { Layout::SMALL.words }>,
            Layout::MEDIUM => find_atari::<u32, { Layout::MEDIUM.words }>,
            _ => find_atari::<u64, { Layout::LARGE.words }>,
        };
        Self {
            own,
            enemy,
            ko: Layout::pack_point(board.size(), position.ko()),
            last: Layout::pack_point(board.size(), position.last_move().and_then(Move::point)),
            atari: find_atari(board.size(), &own, &enemy),
            move_limit: board.size().move_limit(),
            white_to_move: (mover == Color::White).into(),
        }
    }

    /// The side to move.
    #[inline]
    pub const fn to_move(&self) -> Color {
        if self.white_to_move() { Color::White } else { Color::Black }
    }

    /// The stones of `color`, given the size of the board that was packed.
    pub fn stones(&self, size: Size, color: Color) -> PointSet {
        Layout::unpack(size, if color == self.to_move() { &self.own } else { &self.enemy })
    }

    /// The ko point, or no point, given the size of the board that was packed.
    pub fn ko(&self, size: Size) -> PointSet {
        Layout::unpack(size, &self.ko)
    }

    #[inline]
    pub(super) const fn white_to_move(&self) -> bool {
        self.white_to_move != 0
    }
}

/// The stones in atari.
fn find_atari<V: Lanes, const W: usize>(size: Size, own: &Words, enemy: &Words) -> Words {
    let [own, enemy] = [own, enemy].map(Planes::<V, W>::splat);
    stones_in_atari(&Grid::new(size), &own, &enemy).lane(0)
}

/// The end of a playout, packed. It holds only integers and has no padding, so it can be copied from a
/// device as bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct PackedEnding {
    /// Black's, then White's.
    pub(super) stones: [Words; 2],
    pub(super) first_plays: [Words; 2],
    pub(super) moves: u64,
}

impl PackedEnding {
    /// Packs the final stones, and the points that each colour played first. Black's come first.
    pub fn new(stones: &[PointSet; 2], first_plays: &[PointSet; 2], moves: u32) -> Self {
        let pack = |[black, white]: &[PointSet; 2]| [Layout::pack(black), Layout::pack(white)];
        Self { stones: pack(stones), first_plays: pack(first_plays), moves: moves.into() }
    }

    /// Scores the ending as playout `index` of `job`, on a board of `size`.
    pub fn playout(&self, size: Size, komi: Komi, job: usize, index: u64) -> Playout<'_> {
        match Layout::of(size) {
            Layout::SMALL => {
                Playout::new::<u32, { Layout::SMALL.words }>(self, size, komi, job, index)
            }
            Layout::MEDIUM => {
                Playout::new::<u32, { Layout::MEDIUM.words }>(self, size, komi, job, index)
            }
            _ => Playout::new::<u64, { Layout::LARGE.words }>(self, size, komi, job, index),
        }
    }
}
