//! Counts and picks among eight moves, in registers. Octets are the leaves of the [chooser](super::choice)'s
//! tree, whose three lowest levels would otherwise be most of its memory.

use super::word::Word;

/// The binary digits of an index within an octet.
pub(super) const OCTET_DIGITS: usize = 3;
pub(super) const OCTET: usize = 1 << OCTET_DIGITS;

/// A full adder: the sum and the carry.
#[inline(always)]
pub(super) fn add(one: Word, other: Word, carry: Word) -> (Word, Word) {
    let differs = one ^ other;
    (differs ^ carry, one & other | carry & differs)
}

/// For each lane, how many of `legal(0)` to `legal(7)` are set, in binary.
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

/// Clears all but the legal move of `rank`, counted from 0, and returns its index.
///
/// Each legal move subtracts 1 from the rank, and the one that borrows is chosen. The rank then
/// wraps to 7, which the remaining moves cannot count down.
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
