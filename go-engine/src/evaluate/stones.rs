//! A board as bitboards, for the priors' many small flood fills.

use go_core::{Bitboard, Board, Color};

/// The words for boards up to 10x10, and for any board.
pub(super) const FEW_WORDS: usize = 2;
pub(super) const ALL_WORDS: usize = 6;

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
    use go_core::Size;
    use go_oracle::arbitrary::{for_all, position};

    use super::*;

    fn check<const N: usize>(board: &Board, color: Color) {
        let (size, stones) = (board.size(), Stones::<N>::new(board, color));
        let set = |bits: Bitboard<N>| bits.to_set(size);
        let empty = board.empty_points();
        assert_eq!(stones.empty.singles().count(), empty.len());
        for (stone, point) in stones.empty.singles().zip(empty) {
            let mut after = *board;
            let expected = after.place(color, point).ok().map(|_| {
                let sets = [after.stones(color), after.stones(!color), after.group(point)];
                (sets, after.liberties(point).len().min(3))
            });
            let found = stones.place(stone).map(|(after, group)| {
                ([after.own, after.enemy, group].map(set), after.liberties(group).count_up_to(3))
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
