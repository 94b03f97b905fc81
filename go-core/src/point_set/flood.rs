//! Neighbours and flood fills, compiled for three ranges of size so that their words stay in registers.

use super::PointSet;

/// Calls a function of this module with the stride and the most words that a board of `$size` uses.
macro_rules! by_size {
    ($size:expr, $function:ident($($argument:expr),*)) => {
        match $size.get() {
            ..=12 => flood::$function::<16, 3>($($argument),*),
            13..=15 => flood::$function::<16, 4>($($argument),*),
            _ => flood::$function::<32, WORDS>($($argument),*),
        }
    };
}

pub(super) use by_size;

#[inline]
pub(super) fn neighbors<const STRIDE: usize, const USED: usize>(set: &PointSet) -> PointSet {
    let (mut near, words) = (PointSet::full(set.size), used::<USED>(set));
    (0..USED).for_each(|word| near.words[word] &= beside::<STRIDE>(&words, word));
    near
}

pub(super) fn fill<const STRIDE: usize, const USED: usize>(
    seeds: &PointSet,
    within: &PointSet,
) -> PointSet {
    let (mut filled, mut words) = (*seeds, used::<USED>(seeds));
    while grow::<STRIDE, USED>(&mut words, within) {}
    filled.words[..USED].copy_from_slice(&words);
    filled
}

pub(super) fn reaches<const STRIDE: usize, const USED: usize>(
    seeds: &PointSet,
    within: &PointSet,
    goal: &PointSet,
) -> bool {
    let mut words = used::<USED>(seeds);
    while (0..USED).fold(0, |met, word| met | beside::<STRIDE>(&words, word) & goal.words[word])
        == 0
    {
        if !grow::<STRIDE, USED>(&mut words, within) {
            return false;
        }
    }
    true
}

#[inline(always)]
fn used<const USED: usize>(set: &PointSet) -> [u64; USED] {
    core::array::from_fn(|word| set.words[word])
}

/// Spreads at least one step through `within`, and says whether anything was added.
#[inline(always)]
fn grow<const STRIDE: usize, const USED: usize>(
    words: &mut [u64; USED],
    within: &PointSet,
) -> bool {
    let mut added = 0;
    for word in 0..USED {
        let new = beside::<STRIDE>(words, word) & within.words[word] & !words[word];
        words[word] |= new;
        added |= new;
    }
    added != 0
}

/// One word of the points beside a set, with stray bits off the board.
#[inline(always)]
fn beside<const STRIDE: usize>(words: &[u64], word: usize) -> u64 {
    let at = |word: usize| words.get(word).copied().unwrap_or(0);
    let (lower, here, upper) = (at(word.wrapping_sub(1)), at(word), at(word + 1));
    let sideways = here << 1 | here >> 1;
    sideways | here << STRIDE | here >> STRIDE | lower >> (64 - STRIDE) | upper << (64 - STRIDE)
}
