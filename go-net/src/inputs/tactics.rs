//! The groups of a board that are short of liberties, and those among them that a ladder catches.

use go_core::{Bitboard, Color, PointSet, Position};

use super::ladder::Chase;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tactics {
    /// The stones of the groups with exactly one, two and three liberties.
    pub(super) liberties: [PointSet; 3],
    /// The stones that are in atari and cannot escape, or have two liberties and can be laddered.
    pub(super) laddered: PointSet,
    /// Where the side to move starts a working ladder on a group with two liberties.
    pub(super) ladder_moves: PointSet,
}

impl Tactics {
    pub(super) fn new(position: &Position) -> Self {
        match position.size().get() {
            ..=10 => Self::read::<2>(position),
            11..=13 => Self::read::<3>(position),
            _ => Self::read::<6>(position),
        }
    }

    fn read<const W: usize>(position: &Position) -> Self {
        let (board, size) = (position.board(), position.size());
        let stones = Color::BOTH.map(|color| Bitboard::<W>::new(&board.stones(color)));
        let empty = Bitboard::new(&board.empty_points());
        // KataGo keeps both sides off a ko's point, whichever of them is to move.
        let ko = position.ko().map_or(Bitboard::EMPTY, Bitboard::point);
        let [.., three, four] = empty.neighbor_counts();
        let (mut by_liberties, mut laddered, mut ladder_moves) =
            ([Bitboard::EMPTY; 3], Bitboard::EMPTY, Bitboard::EMPTY);

        for color in Color::BOTH {
            let (defenders, attackers) = (stones[color.index()], stones[(!color).index()]);
            // Lone stones with room to spare are many, and need no look of their own.
            let roomy = (defenders - defenders.neighbors()) & three;
            by_liberties[2] = by_liberties[2] | (roomy - four);
            let mut rest = defenders - roomy;
            while !rest.is_empty() {
                let prey = rest.first().fill(rest);
                rest = rest - prey;
                let liberties = prey.neighbors() & empty;
                let count = liberties.count_up_to(4);
                if let Some(class) = by_liberties.get_mut(count - 1) {
                    *class = *class | prey;
                }
                let chase = Chase { prey, defenders, attackers, empty };
                if count == 1 && chase.is_caught(size.area()) {
                    laddered = laddered | prey;
                } else if count == 2 {
                    for liberty in (liberties - ko).singles() {
                        if chase.is_caught_by(liberty, size.area()) {
                            laddered = laddered | prey;
                            if color == position.to_move() {
                                break;
                            }
                            ladder_moves = ladder_moves | liberty;
                        }
                    }
                }
            }
        }
        Self {
            liberties: by_liberties.map(|stones| stones.to_set(size)),
            laddered: laddered.to_set(size),
            ladder_moves: ladder_moves.to_set(size),
        }
    }
}
