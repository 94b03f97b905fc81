//! Counting and selecting bits with shifts and adds, for lanes that have nothing better.

use super::{Lanes, word_bits};

/// Entry `k` holds the population count of each field of `2^k` bits, in that field's low bits.
#[inline(always)]
fn ones_in_fields<V: Lanes>(word: V) -> [V; 7] {
    let twos = word.minus(word.shift_right(1) & V::splat(0x5555_5555_5555_5555));
    let low_twos = V::splat(0x3333_3333_3333_3333);
    let fours = (twos & low_twos).plus(twos.shift_right(2) & low_twos);
    let bytes = fours.plus(fours.shift_right(4)) & V::splat(0x0f0f_0f0f_0f0f_0f0f);
    let shorts = bytes.plus(bytes.shift_right(8));
    let halves = shorts.plus(shorts.shift_right(16));
    let whole = if word_bits::<V>() > 32 { halves.plus(halves.shift_right(32)) } else { halves };
    [word, twos, fours, bytes, shorts, halves, whole]
}

#[inline(always)]
pub(super) fn ones<V: Lanes>(word: V) -> V {
    ones_in_fields(word)[6] & V::splat(0xff)
}

/// A binary search: it halves the field that holds the wanted bit until only that bit is left.
#[inline(always)]
pub(super) fn nth_one<V: Lanes>(word: V, mut rank: V) -> V {
    let mut counts = ones_in_fields(word);
    let mut field_start = V::splat(1);
    for level in (0..word_bits::<V>().ilog2() as usize).rev() {
        let half = 1 << level;
        let in_lower_half = counts[level] & V::splat((1 << half.min(8)) - 1);
        let lower = rank.less_than(in_lower_half);
        rank = rank.minus(in_lower_half & !lower);
        field_start = lower.select(field_start, field_start.shift_left(half));
        for finer in &mut counts[..level] {
            *finer = lower.select(*finer, finer.shift_right(half));
        }
    }
    word & field_start
}
