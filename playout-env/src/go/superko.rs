//! Superko from a log of a game's changes, which takes a few bytes a move where its boards would take a hundred.
//!
//! A move can repeat only a board that has the mover's present stones and exactly one more. The log is read backwards
//! to find such boards. It ends at a *novel* stone that the mover still has: one on a point where its colour had never
//! been, and which so no earlier board holds. Whole boards are compared, so no hash can collide.

use go_core::lanes::LanePosition;
use go_core::{Color, KoRule, Move, Point, Size};

use crate::shard::{flip_bit, has_bit};

/// A bit for each point, by its index.
type Points = [u64; (19 * 19_usize).div_ceil(64)];

/// A move's captures come after it.
#[derive(Clone, Copy)]
enum Change {
    Pass,
    Stone { index: u16, is_novel: bool },
    Capture { index: u16 },
}

pub(super) struct MoveLog {
    changes: Vec<Change>,
    to_move: Color,
    stones: [Points; 2],
    ever_occupied: [Points; 2],
}

impl MoveLog {
    pub(super) fn new(max_moves: u16) -> Self {
        // No more stones are captured than are played.
        Self::empty(Vec::with_capacity(2 * usize::from(max_moves)))
    }

    fn empty(changes: Vec<Change>) -> Self {
        Self {
            changes,
            to_move: Color::Black,
            stones: Default::default(),
            ever_occupied: Default::default(),
        }
    }

    pub(super) fn bytes(max_moves: u16) -> usize {
        size_of::<Self>() + 2 * usize::from(max_moves) * size_of::<Change>()
    }

    pub(super) fn clear(&mut self) {
        self.changes.clear();
        *self = Self::empty(std::mem::take(&mut self.changes));
    }

    /// `position` is the one after the move.
    pub(super) fn record(&mut self, size: Size, played: Move, position: &LanePosition) {
        let mover = self.to_move.index();
        self.to_move = !self.to_move;
        let Move::Play(point) = played else { return self.changes.push(Change::Pass) };
        let index = point.index(size);
        let is_novel = !has_bit(&self.ever_occupied[mover], index);
        if is_novel {
            flip_bit(&mut self.ever_occupied[mover], index);
        }
        flip_bit(&mut self.stones[mover], index);
        self.changes.push(Change::Stone { index: index as u16, is_novel });
        position.for_each_capture(|point| {
            flip_bit(&mut self.stones[1 - mover], point.index(size));
            self.changes.push(Change::Capture { index: point.index(size) as u16 });
        });
    }

    /// Takes out of `legal` the moves that would repeat a board.
    pub(super) fn forbid_repetitions(
        &self,
        ko: KoRule,
        size: Size,
        position: &LanePosition,
        legal: &mut [u64],
    ) {
        let (color, own) = (self.to_move, self.to_move.index());
        // The board before the change in hand, and the count of the mover's stones in which it differs from today's.
        let (mut earlier, mut differences, mut mover) = (self.stones, 0, !color);
        for &change in self.changes.iter().rev() {
            let changed = match change {
                Change::Pass => None,
                Change::Stone { index, is_novel: true }
                    if mover == color && has_bit(&self.stones[own], index.into()) =>
                {
                    return;
                }
                Change::Stone { index, .. } => Some((mover.index(), index.into())),
                Change::Capture { index } => Some(((!mover).index(), index.into())),
            };
            if let Some((side, index)) = changed {
                if side == own {
                    differences +=
                        if has_bit(&earlier[own], index) == has_bit(&self.stones[own], index) {
                            1
                        } else {
                            -1
                        };
                }
                flip_bit(&mut earlier[side], index);
            }
            if !matches!(change, Change::Capture { .. }) {
                if differences == 1 && (ko == KoRule::Positional || mover != color) {
                    self.forbid_return_to(&earlier, size, position, legal);
                }
                mover = !mover;
            }
        }
    }

    /// `earlier` differs from today's board in one stone of the side to move.
    fn forbid_return_to(
        &self,
        earlier: &[Points; 2],
        size: Size,
        position: &LanePosition,
        legal: &mut [u64],
    ) {
        let (color, own) = (self.to_move, self.to_move.index());
        let words =
            earlier[own].iter().zip(&self.stones[own]).map(|(then, now)| then ^ now).enumerate();
        let index = words
            .filter(|&(_, word)| word != 0)
            .map(|(i, word)| 64 * i + word.trailing_zeros() as usize)
            .sum();
        let Some(point) = Point::from_index(index, size).filter(|_| has_bit(legal, index)) else {
            return;
        };
        // A move only takes enemy stones away, and this settles most cases without playing it.
        let (then, mut enemy) = (&earlier[1 - own], self.stones[1 - own]);
        if then.iter().zip(&enemy).any(|(then, now)| then & !now != 0) {
            return;
        }
        let captured = position.board(color).place(color, point).expect("the point is legal");
        captured.iter().for_each(|stone| flip_bit(&mut enemy, stone.index(size)));
        if enemy == *then {
            flip_bit(legal, index);
        }
    }
}
