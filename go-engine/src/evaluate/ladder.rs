//! Reads ladders: chases in which every move is an atari.

use go_core::Bitboard;

use super::stones::Stones;

/// A ladder that takes more ataris than this to read counts as an escape. One across 19x19 takes about
/// 70, failed branches included.
const MAX_ATARIS: u32 = 100;

/// Whether the friendly `group`, which is in atari, is still caught if it extends.
pub(super) fn extension_fails<const N: usize>(stones: Stones<N>, group: Bitboard<N>) -> bool {
    Ladder { ataris_left: MAX_ATARIS }.is_caught_after_extending(stones, group)
}

/// Whether the enemy `group`, which has two liberties, is caught by an `atari` on one of them.
pub(super) fn works<const N: usize>(
    stones: Stones<N>,
    group: Bitboard<N>,
    atari: Bitboard<N>,
) -> bool {
    Ladder { ataris_left: MAX_ATARIS }.is_caught_by(stones, group, atari)
}

struct Ladder {
    ataris_left: u32,
}

impl Ladder {
    /// `stones` are seen from the side that chases.
    fn is_caught_by<const N: usize>(
        &mut self,
        stones: Stones<N>,
        prey: Bitboard<N>,
        atari: Bitboard<N>,
    ) -> bool {
        let Some(left) = self.ataris_left.checked_sub(1) else { return false };
        self.ataris_left = left;
        stones.place(atari).is_some_and(|(after, _)| {
            after.liberties(prey).count_up_to(3) == 1
                && self.is_caught_after_extending(after.turned(), prey)
                && !has_attacker_in_atari(after, prey)
        })
    }

    /// `stones` are seen from the side that runs.
    fn is_caught_after_extending<const N: usize>(
        &mut self,
        stones: Stones<N>,
        prey: Bitboard<N>,
    ) -> bool {
        let Some((after, prey)) = stones.place(stones.liberties(prey)) else { return true };
        let liberties = after.liberties(prey);
        match liberties.count_up_to(3) {
            1 => true,
            2 => liberties.singles().any(|atari| self.is_caught_by(after.turned(), prey, atari)),
            _ => false,
        }
    }
}

fn has_attacker_in_atari<const N: usize>(stones: Stones<N>, prey: Bitboard<N>) -> bool {
    let mut attackers = (prey.neighbors() & stones.own).singles();
    attackers.any(|stone| stones.liberties(stone.fill(stones.own)).count_up_to(3) == 1)
}

#[cfg(test)]
mod tests {
    use go_core::{Board, Color, Point};

    use super::super::stones::FEW_WORDS;
    use super::*;

    #[test]
    fn a_ladder_works_until_a_stone_stands_in_its_way() {
        let mut board: Board = ". . . . . . .
                                . . X . . . .
                                . X O . . . .
                                . X . . . . .
                                . . . . . . .
                                . . . . . . .
                                . . . . . . ."
            .parse()
            .unwrap();
        let point = |name: &str| name.parse::<Point>().unwrap();
        let only = |name| Bitboard::<FEW_WORDS>::point(point(name));
        let catches = |atari| works(Stones::new(&board, Color::Black), only("C5"), only(atari));
        assert_eq!(["D5", "C4"].map(catches), [true, false]);
        board.place(Color::Black, point("D5")).unwrap();
        assert!(extension_fails(Stones::new(&board, Color::White), only("C5")));
        board.place(Color::White, point("E2")).unwrap();
        assert!(!extension_fails(Stones::new(&board, Color::White), only("C5")));
    }
}
