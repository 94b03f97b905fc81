//! Moves that a caller has chosen, played on the lanes, with the legal points after each.

use super::grid::Grid;
use super::pattern::Placed;
use crate::lanes::{Lanes, Layout, Planes, Words, each_word, planes};
use crate::{Board, Color, Move, Point, PointSet, Size};

/// A position as the lanes pack it, seen from its side to move. It has simple ko, and no suicide.
///
/// ```
/// use go_core::lanes::{LanePosition, play_moves};
/// use go_core::{Color, Size};
///
/// let mut positions = [LanePosition::new(Size::NINE); 2];
/// play_moves::<u32, u64>(&mut positions, &["E5".parse()?, "pass".parse()?]);
/// assert_eq!(positions.map(|position| position.legal_points().len()), [80, 81]);
/// assert_eq!(positions[0].board(Color::White).stone("E5".parse()?), Some(Color::Black));
/// # Ok::<(), go_core::ParsePointError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LanePosition {
    own: Words,
    enemy: Words,
    /// The stones of both colours whose groups have one liberty.
    atari: Words,
    legal: Words,
    captured: Words,
    size: Size,
}

impl LanePosition {
    /// An empty board.
    pub fn new(size: Size) -> Self {
        let (own, enemy, atari, captured) = Default::default();
        Self { own, enemy, atari, legal: Layout::pack(&PointSet::full(size)), captured, size }
    }

    /// The stones, if it is `to_move`'s turn.
    pub fn board(&self, to_move: Color) -> Board {
        let mut stones = [self.own, self.enemy].map(|words| Layout::unpack(self.size, &words));
        stones.rotate_left(to_move.index());
        Board::from_legal_stones(stones)
    }

    /// Where the side to move may play.
    pub fn legal_points(&self) -> PointSet {
        Layout::unpack(self.size, &self.legal)
    }

    /// The size of the board.
    #[inline]
    pub const fn size(&self) -> Size {
        self.size
    }

    /// The legal moves, with a bit for each [`Move::index`].
    #[inline(always)]
    pub fn legal_moves(&self) -> [u64; 6] {
        let (side, mut bits) = (self.size.get(), [0; 6]);
        // Unrolled here, since the optimiser gives up on 19 rows. Where the size is known, every shift is a constant.
        macro_rules! rows {
            ($($row:literal)*) => {$(if $row < side {
                let (word, shift) = Layout::with(self.size, #[inline(always)] |layout| layout.place($row));
                let (row, first) = (self.legal[word] >> shift & ((1 << side) - 1), (side - 1 - $row) * side);
                bits[first / 64] |= row << (first % 64);
                if first % 64 + side > 64 {
                    bits[first / 64 + 1] |= row >> (64 - first % 64);
                }
            })*};
        }
        rows!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18);
        bits[side * side / 64] |= 1 << (side * side % 64);
        bits
    }

    /// Calls `visit` with each stone that the last move captured.
    #[inline(always)]
    pub fn for_each_capture(&self, mut visit: impl FnMut(Point)) {
        if self.captured.iter().fold(0, |any, word| any | word) == 0 {
            return;
        }
        Layout::with(
            self.size,
            #[inline(always)]
            |layout| {
                for (word, mut bits) in self.captured.into_iter().take(layout.words).enumerate() {
                    while bits != 0 {
                        let (bit, stride) =
                            (bits.trailing_zeros() as usize, layout.stride() as usize);
                        visit(Point::at(bit % stride, word + bit / stride * layout.words));
                        bits &= bits - 1;
                    }
                }
            },
        );
    }
}

/// Plays `moves[i]` in `positions[i]`, on the lanes of `Narrow` or, for large boards, of `Wide`. It allocates nothing.
///
/// # Panics
///
/// If the slices differ in length, the boards differ in size, or a move is not among its position's
/// [legal points](LanePosition::legal_points).
pub fn play_moves<Narrow: Lanes<Word = u32>, Wide: Lanes<Word = u64>>(
    positions: &mut [LanePosition],
    moves: &[Move],
) {
    assert_eq!(positions.len(), moves.len(), "each position needs a move");
    let Some(&LanePosition { size, .. }) = positions.first() else { return };
    let play = match Layout::of(size) {
        Layout::SMALL => play_packed::<Narrow, { Layout::SMALL.words }>,
        Layout::MEDIUM => play_packed::<Narrow, { Layout::MEDIUM.words }>,
        _ => play_packed::<Wide, { Layout::LARGE.words }>,
    };
    play(size, positions, moves);
}

fn play_packed<V: Lanes, const W: usize>(
    size: Size,
    positions: &mut [LanePosition],
    moves: &[Move],
) {
    V::enter(
        #[inline(always)]
        || {
            let grid = Grid::<V, W>::new(size);
            for (positions, moves) in positions.chunks_mut(V::COUNT).zip(moves.chunks(V::COUNT)) {
                play_vector(size, &grid, positions, moves);
            }
        },
    );
}

#[inline(always)]
fn play_vector<V: Lanes, const W: usize>(
    size: Size,
    grid: &Grid<V, W>,
    positions: &mut [LanePosition],
    moves: &[Move],
) {
    let [mut own, mut enemy, mut atari, mut stone] = [Planes::<V, W>::empty(); 4];
    for (lane, (position, played)) in positions.iter().zip(moves).enumerate() {
        assert!(position.size == size, "the boards differ in size");
        own.set_lane(lane, &position.own);
        enemy.set_lane(lane, &position.enemy);
        atari.set_lane(lane, &position.atari);
        if let Move::Play(point) = *played {
            let (word, shift) = Planes::<V, W>::LAYOUT.place(point.row());
            let bit = if size.contains(point) { 1 << (shift + point.column() as u32) } else { 0 };
            assert!(position.legal[word] & bit != 0, "{point} is not legal");
            stone[word].set_lane(lane, bit);
        }
    }

    let Placed { own_after, enemy_after, captured, own_touched, new_atari, own_in_atari } =
        Placed::new(grid, &stone, &own, &enemy, &atari);
    let atari = planes!(|i| (atari[i] ^ captured[i] ^ own_touched[i]) | new_atari[i]);
    let is_ko =
        own_in_atari.is_at_most_one() & !own_in_atari.is_empty() & captured.is_at_most_one();
    let empty = planes!(|i| grid.points[i] ^ own_after[i] ^ enemy_after[i]);
    // A reply has a liberty beside an empty point, a friend with a second liberty, or a stone that it captures.
    let support = planes!(|i| empty[i] | (enemy_after[i] & !atari[i]) | (own_after[i] & atari[i]));
    let legal = planes!(|i| empty[i] & support.beside(i) & !(captured[i] & is_ko));

    for (lane, position) in positions.iter_mut().enumerate() {
        each_word!(|i| {
            (position.own[i], position.enemy[i]) =
                (enemy_after[i].lane(lane), own_after[i].lane(lane));
            (position.atari[i], position.legal[i]) = (atari[i].lane(lane), legal[i].lane(lane));
            position.captured[i] = captured[i].lane(lane);
        });
    }
}
