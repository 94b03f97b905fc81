//! AlphaGo Zero's planes, as pgx lays them out.

use go_core::lanes::LanePosition;
use go_core::{Color, Game, Move, Size};

use crate::shard::flip_bit;

/// The planes of a Go observation.
pub const GO_PLANES: usize = 17;

const COLOR_PLANE: usize = GO_PLANES - 1;
const MAX_WORDS: usize = (19 * 19 * GO_PLANES).div_ceil(64);

/// Writes what the side to move sees in `game`, as `[N, N, GO_PLANES]` from the top left. Plane `2 * k` has its own
/// stones as they were `k` moves ago, and plane `2 * k + 1` its opponent's. The last plane is set if it is White.
///
/// # Panics
///
/// If `observation` has another length.
pub fn observe_go(game: &Game, observation: &mut [bool]) {
    let (size, color) = (game.size(), game.position().to_move());
    assert_eq!(
        observation.len(),
        size.area() * GO_PLANES,
        "the observation does not fit the board"
    );
    observation.fill(false);
    let stones = game
        .positions()
        .rev()
        .flat_map(|then| [color, !color].map(|side| then.board().stones(side)));
    for (plane, stones) in stones.take(COLOR_PLANE).enumerate() {
        stones.iter().for_each(|point| observation[point.index(size) * GO_PLANES + plane] = true);
    }
    observation
        .chunks_exact_mut(GO_PLANES)
        .for_each(|planes| planes[COLOR_PLANE] = color == Color::White);
}

/// For each word of an observation, the bits that belong to `planes`.
const fn mask(planes: u32) -> [u64; MAX_WORDS] {
    let (mut words, mut bit) = ([0; MAX_WORDS], 0);
    while bit < 64 * MAX_WORDS {
        words[bit / 64] |= ((planes >> (bit % GO_PLANES) & 1) as u64) << (bit % 64);
        bit += 1;
    }
    words
}

/// A move ages each board and swaps the sides, so every plane comes from a near neighbour:
///
/// ```text
/// plane   0  1  2  3  4  5  …  14  15  16
/// from    1  0  1  0  3  2  …  13  12  not 16
/// ```
static FROM_NEXT: [u64; MAX_WORDS] = mask(0x0001);
static FROM_ONE_BACK: [u64; MAX_WORDS] = mask(0x5556);
static FROM_THREE_BACK: [u64; MAX_WORDS] = mask(0xaaa8);
static FLIPPED: [u64; MAX_WORDS] = mask(1 << COLOR_PLANE);

/// Each game's observation as bits, in the order in which it is written out. It is also the game's only history.
pub(super) struct Observations {
    words: Vec<u64>,
    /// A copy of one game's words, with a spare one at each end.
    old: [u64; MAX_WORDS + 2],
}

#[inline(always)]
const fn words_per_game(size: Size) -> usize {
    (size.area() * GO_PLANES).div_ceil(64)
}

impl Observations {
    pub(super) fn new(size: Size, games: usize) -> Self {
        Self { words: vec![0; games * words_per_game(size)], old: [0; _] }
    }

    pub(super) fn words(&self) -> &[u64] {
        &self.words
    }

    pub(super) fn clear(&mut self, size: Size, game: usize) {
        self.words[game * words_per_game(size)..][..words_per_game(size)].fill(0);
    }

    /// `position` is the one after the move.
    #[inline(always)]
    pub(super) fn play(&mut self, size: Size, game: usize, played: Move, position: &LanePosition) {
        let words = &mut self.words[game * words_per_game(size)..][..words_per_game(size)];
        self.old[1..][..words.len()].copy_from_slice(words);
        age(&self.old, words);
        if let Move::Play(point) = played {
            flip_bit(words, point.index(size) * GO_PLANES + 1);
            position.for_each_capture(|point| flip_bit(words, point.index(size) * GO_PLANES));
        }
    }
}

/// Makes the observation that follows a pass.
#[inline(always)]
fn age(old: &[u64; MAX_WORDS + 2], words: &mut [u64]) {
    for i in 0..words.len().min(MAX_WORDS) {
        let (before, word, after) = (old[i], old[i + 1], old[i + 2]);
        words[i] = (word >> 1 | after << 63) & FROM_NEXT[i]
            | (word << 1 | before >> 63) & FROM_ONE_BACK[i]
            | (word << 3 | before >> 61) & FROM_THREE_BACK[i]
            | !word & FLIPPED[i];
    }
}
