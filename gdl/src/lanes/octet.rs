//! Counts and picks among eight moves, in registers. Octets are the leaves of the [chooser](super::choice)'s
//! tree, whose three lowest levels would otherwise be most of its memory.

use super::word::Word;

/// The binary digits of a place in an octet.
pub(super) const OCTET_DIGITS: usize = 3;
pub(super) const OCTET: usize = 1 << OCTET_DIGITS;

/// The sum and the carry.
#[inline(always)]
pub(super) fn add(one: Word, other: Word, carry: Word) -> (Word, Word) {
    let differs = one ^ other;
    (differs ^ carry, one & other | carry & differs)
}

/// How many of the words that `legal` gives for each place are set.
#[inline(always)]
pub(super) fn count(legal: impl Fn(usize) -> Word) -> [Word; OCTET_DIGITS + 1] {
    let (ones, first_two) = add(legal(0), legal(1), legal(2));
    let (ones, second_two) = add(ones, legal(3), legal(4));
    let (ones, third_two) = add(ones, legal(5), legal(6));
    let (twos, first_four) = add(first_two, second_two, third_two);
    let (ones, last_two) = add(ones, legal(7), Word::NONE);
    let (twos, last_four) = add(twos, last_two, Word::NONE);
    [ones, twos, first_four ^ last_four, first_four & last_four]
}

/// Leaves just the `rank`-th of the `legal` moves, and returns its place.
///
/// Each legal move counts the rank down, and the one that takes it below 0 is chosen. It then wraps to 7,
/// which is more than the moves that are left.
#[inline(always)]
pub(super) fn keep_one(
    legal: &mut [Word; OCTET],
    mut rank: [Word; OCTET_DIGITS],
) -> [Word; OCTET_DIGITS] {
    for borrow in &mut *legal {
        for digit in &mut rank {
            *digit = *digit ^ *borrow;
            *borrow = *borrow & *digit;
        }
    }
    let [_, b, c, d, e, f, g, h] = *legal;
    [b | d | f | h, c | d | g | h, e | f | g | h]
}
