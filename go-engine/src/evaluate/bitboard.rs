//! Boards in as few words as their size needs, for the priors' many small flood fills.
//!
//! go-core's `PointSet` has ten words at every size. On 9x9 these have two, which stay in registers.

use std::array;
use std::ops::{BitAnd, BitOr, Sub};

use go_core::{Board, Color, Point, PointSet, Size};

/// The words for boards up to 10x10, and for any board.
pub(super) const FEW_WORDS: usize = 2;
pub(super) const ALL_WORDS: usize = 6;

/// A set of points, row after row, with at least one unused bit after each row.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Bitboard<const N: usize>([u64; N]);

impl<const N: usize> Bitboard<N> {
    const STRIDE: usize = if N == FEW_WORDS { 11 } else { 20 };
    const EMPTY: Self = Self([0; N]);

    pub(super) const fn holds(size: Size) -> bool {
        size.get() < Self::STRIDE
    }

    /// The set must be from a board that this [holds](Self::holds).
    pub(super) fn new(set: &PointSet) -> Self {
        let mut words = [0; N];
        for row in 0..Self::STRIDE - 1 {
            let (bits, first) = (u64::from(set.row(row)), row * Self::STRIDE);
            words[first / 64] |= bits << (first % 64);
            if first % 64 + Self::STRIDE > 64 {
                words[first / 64 + 1] |= bits >> (64 - first % 64);
            }
        }
        Self(words)
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// The set of just the first point, if there is one.
    #[inline]
    pub(super) fn first(self) -> Self {
        let mut earlier = 0;
        Self(self.0.map(|word| {
            let lowest = if earlier == 0 { word & word.wrapping_neg() } else { 0 };
            earlier |= word;
            lowest
        }))
    }

    /// The number of points, or 3 if there are more.
    #[inline]
    pub(super) fn count_to_three(self) -> usize {
        self.each().take(3).count()
    }

    /// A set for each point, row by row from A1.
    #[inline]
    pub(super) fn each(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let first = Some(self.first()).filter(|_| !self.is_empty())?;
            self = self - first;
            Some(first)
        })
    }

    /// Calls `visit` with each point, row by row from A1.
    #[inline]
    pub(super) fn for_each(self, mut visit: impl FnMut(Point)) {
        for (word, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                let bit = 64 * word + bits.trailing_zeros() as usize;
                visit(Point::new(bit % Self::STRIDE, bit / Self::STRIDE).expect("on the board"));
                bits &= bits - 1;
            }
        }
    }

    /// The set moved left, right, down and up, with stray bits off the board.
    #[inline]
    fn shifts(self) -> [Self; 4] {
        let at = |word: usize| self.0.get(word).copied().unwrap_or(0);
        let lower = |by: usize| Self(array::from_fn(|i| at(i) >> by | at(i + 1) << (64 - by)));
        let higher =
            |by: usize| Self(array::from_fn(|i| at(i) << by | at(i.wrapping_sub(1)) >> (64 - by)));
        [lower(1), higher(1), lower(Self::STRIDE), higher(Self::STRIDE)]
    }

    /// The points beside a member, with stray bits off the board.
    #[inline]
    pub(super) fn neighbors(self) -> Self {
        let [left, right, down, up] = self.shifts();
        left | right | down | up
    }

    /// The points beside two or more members.
    #[inline]
    pub(super) fn neighbors_of_two(self) -> Self {
        let [left, right, down, up] = self.shifts();
        (left & right) | (down & up) | ((left | right) & (down | up))
    }

    /// The points of `within` that are joined, through `within`, to a member.
    #[inline]
    pub(super) fn fill(self, within: Self) -> Self {
        let (mut filled, mut before) = (self & within, Self::EMPTY);
        while !(filled - before).is_empty() {
            (filled, before) = (filled | (filled.neighbors() & within), filled);
        }
        filled
    }
}

macro_rules! set_operator {
    ($Operator:ident::$method:ident, |$a:ident, $b:ident| $bits:expr) => {
        impl<const N: usize> $Operator for Bitboard<N> {
            type Output = Self;

            #[inline]
            fn $method(mut self, other: Self) -> Self {
                for (word, $b) in self.0.iter_mut().zip(other.0) {
                    let $a = *word;
                    *word = $bits;
                }
                self
            }
        }
    };
}

set_operator!(BitAnd::bitand, |a, b| a & b);
set_operator!(BitOr::bitor, |a, b| a | b);
set_operator!(Sub::sub, |a, b| a & !b);

/// A board, seen from one side.
#[derive(Clone, Copy)]
pub(super) struct Stones<const N: usize> {
    pub(super) own: Bitboard<N>,
    pub(super) enemy: Bitboard<N>,
    pub(super) empty: Bitboard<N>,
}

impl<const N: usize> Stones<N> {
    pub(super) fn new(board: &Board, color: Color) -> Self {
        let sets = [board.stones(color), board.stones(!color), board.empty_points()];
        let [own, enemy, empty] = sets.each_ref().map(Bitboard::new);
        Self { own, enemy, empty }
    }

    /// The same board, seen from the other side.
    #[inline]
    pub(super) fn turned(self) -> Self {
        Self { own: self.enemy, enemy: self.own, ..self }
    }

    #[inline]
    pub(super) fn liberties(&self, group: Bitboard<N>) -> Bitboard<N> {
        group.neighbors() & self.empty
    }

    /// The board after a friendly `stone` on an empty point, and the stone's group, unless the move is suicide.
    pub(super) fn place(self, stone: Bitboard<N>) -> Option<(Self, Bitboard<N>)> {
        let (own, empty) = (self.own | stone, self.empty - stone);
        let beside_empty = empty.neighbors();
        let touched = ((stone.neighbors() & self.enemy) - beside_empty).fill(self.enemy);
        let captured = touched - beside_empty.fill(touched);
        let (after, group) =
            (Self { own, enemy: self.enemy - captured, empty: empty | captured }, stone.fill(own));
        (!after.liberties(group).is_empty()).then_some((after, group))
    }
}

#[cfg(test)]
mod tests {
    use go_oracle::arbitrary::{for_all, position};

    use super::*;

    fn check<const N: usize>(board: &Board, color: Color) {
        let (size, stones) = (board.size(), Stones::<N>::new(board, color));
        let set = |bits: Bitboard<N>| {
            let mut set = PointSet::empty(size);
            bits.for_each(|point| set.insert(point));
            set
        };
        let empty = board.empty_points();
        assert_eq!(stones.empty.each().count(), empty.len());
        for (stone, point) in stones.empty.each().zip(empty) {
            let beside = point.neighbors(size).filter(|&next| empty.contains(next)).count();
            assert_eq!(!(stone & stones.empty.neighbors_of_two()).is_empty(), beside >= 2);
            let mut after = *board;
            let expected = after.place(color, point).ok().map(|_| {
                let sets = [after.stones(color), after.stones(!color), after.group(point)];
                (sets, after.liberties(point).len().min(3))
            });
            let found = stones.place(stone).map(|(after, group)| {
                ([after.own, after.enemy, group].map(set), after.liberties(group).count_to_three())
            });
            assert_eq!(found, expected, "{point}");
        }
    }

    #[test]
    fn a_stone_does_what_it_does_on_a_board() {
        for side in [2, 5, 6, 9, 10, 11, 16, 19] {
            let size = Size::new(side).unwrap();
            for_all(1, 6, position(size), |position| {
                check::<ALL_WORDS>(position.board(), position.to_move());
                if Bitboard::<FEW_WORDS>::holds(size) {
                    check::<FEW_WORDS>(position.board(), position.to_move());
                }
            });
        }
    }
}
