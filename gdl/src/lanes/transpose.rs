//! Turns a word for each wire into a row of bits for each game.

use super::word::{Word, keep_words_whole};
use crate::network::{Bits, Wire};

/// Writes wire `i` of game `g` as bit `i` of the row that starts at `rows[g * stride]`, for as many games as fit.
#[inline(always)]
pub(super) fn write_rows(
    slots: &[Word],
    mut wires: impl ExactSizeIterator<Item = Wire>,
    rows: &mut [u64],
    stride: usize,
) {
    for column in 0..wires.len().div_ceil(64) {
        let mut block = [Word::NONE; 64];
        for (word, wire) in block.iter_mut().zip(&mut wires) {
            keep_words_whole();
            *word = Word::read(slots, wire);
        }
        transpose(&mut block);
        for (game, row) in rows.chunks_mut(stride).enumerate() {
            keep_words_whole();
            row[column] = block[game % 64].0[game / 64];
        }
    }
}

/// Transposes a matrix of 64 by 64 bits in each part of the words. It swaps the two quarters that are off the
/// diagonal, and then does the same within each quarter.
#[inline(always)]
fn transpose(block: &mut [Word; 64]) {
    let mut low_halves = u64::MAX;
    for half in [32, 16, 8, 4, 2, 1] {
        low_halves ^= low_halves << half;
        for square in block.chunks_exact_mut(2 * half) {
            let (upper, lower) = square.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                keep_words_whole();
                let change = upper.zip(*lower, |upper, lower| (upper >> half ^ lower) & low_halves);
                *upper = upper.zip(change, |upper, change| upper ^ change << half);
                *lower = *lower ^ change;
            }
        }
    }
}
