//! Picks a uniformly random legal move in every lane at once, by bit-sliced arithmetic.
//!
//! A number is a word for each binary digit, lowest first. Adders count the legal moves up a binary
//! tree, and a random rank below the total is drawn. Then, from the root down: if
//! `rank >= left count`, go right and subtract the left count; otherwise go left. The real tree's
//! leaves are [octets](super::octet).
//!
//! ```text
//!            3              rank 2 >= 1: right, with 1
//!        1       2          rank 1 >= 1: right, with 0
//!      0   1   1   1        the fourth move, which is the third that is legal
//! ```

use std::array;
use std::ops::Range;

use super::octet::{self, OCTET, OCTET_DIGITS};
use super::random::Random;
use super::word::{Word, keep_words_whole};
use crate::network::{Bits, Wire};

#[derive(Debug)]
pub(super) struct MoveSampler {
    /// The wires that say which moves are legal, padded with false ones.
    legal: Vec<[Wire; OCTET]>,
    /// The counts at each level, from the octets up. A level of odd width is padded with a 0.
    counts: Vec<Vec<Word>>,
    /// The number of nodes at each level.
    widths: Vec<usize>,
    rank: Vec<Word>,
    /// Scratch: `count - 1` while a rank is drawn, and then `rank - left count` at each step down.
    scratch: Vec<Word>,
    masks: Vec<Word>,
    /// For each node of the current level, the lanes that have descended to it.
    chosen: Vec<Word>,
    /// The index of the chosen move among all the role's moves, in binary.
    pub(super) index: Vec<Word>,
}

impl MoveSampler {
    pub(super) fn new(legal: &[Wire]) -> Self {
        let octets = legal.len().div_ceil(OCTET).max(1);
        let wire = |index: usize| legal.get(index).copied().unwrap_or(Wire::FALSE);
        let height = octets.next_power_of_two().ilog2() as usize;
        let widths = Vec::from_iter((0..=height).map(|level| octets.div_ceil(1 << level)));
        let none = |words: usize| vec![Word::NONE; words];
        let digits = digits_at(height);
        Self {
            legal: (0..octets).map(|octet| array::from_fn(|i| wire(octet * OCTET + i))).collect(),
            counts: (0..=height)
                .map(|level| none((widths[level] + 1) * digits_at(level)))
                .collect(),
            widths,
            rank: none(digits),
            scratch: none(digits),
            masks: none(digits),
            chosen: none(octets + 1),
            index: none(digits - 1),
        }
    }

    /// Returns the lanes that have a legal move.
    #[inline(always)]
    pub(super) fn count(&mut self, slots: &[Word]) -> Word {
        for (count, wires) in self.counts[0].as_chunks_mut().0.iter_mut().zip(&self.legal) {
            *count = octet::count(
                #[inline(always)]
                |index| Word::read(slots, wires[index]),
            );
        }
        for level in 0..self.counts.len() - 1 {
            let (below, above) = self.counts.split_at_mut(level + 1);
            // Most nodes are low, and their loops unroll once the count of digits is a constant.
            match level {
                0 => add_pairs(&below[0], &mut above[0], digits_at(0)),
                _ => add_pairs(&below[level], &mut above[0], digits_at(level)),
            }
        }
        let mut any = Word::NONE;
        for &digit in &self.counts[self.widths.len() - 1][..self.rank.len()] {
            keep_words_whole();
            any = any | digit;
        }
        any
    }

    /// Draws a rank below the count in these lanes, which all have a move, by rejection sampling.
    /// Each lane draws only as many bits as `count - 1` has, so more than half of the draws are
    /// accepted.
    #[inline(always)]
    pub(super) fn draw(&mut self, lanes: Word, random: &mut Random) {
        let mut borrow = Word::ALL;
        for (highest, &count) in self.scratch.iter_mut().zip(&self.counts[self.widths.len() - 1]) {
            *highest = (count ^ borrow) & lanes;
            borrow = borrow & !count;
        }
        let (mut above, mut digits) = (Word::NONE, 0);
        for digit in (0..self.rank.len()).rev() {
            above = above | self.scratch[digit];
            (self.masks[digit], self.rank[digit]) = (above, Word::NONE);
            digits += usize::from(!above.is_empty());
        }
        let mut pending = above;
        while !pending.is_empty() {
            let mut is_over = Word::NONE;
            for digit in 0..digits {
                let (rank, highest) = (&mut self.rank[digit], self.scratch[digit]);
                *rank = pending.blend(random.next() & self.masks[digit], *rank);
                is_over = (*rank ^ highest).blend(*rank, is_over);
            }
            pending = is_over;
        }
    }

    /// In each of these lanes, sets the legal move of the drawn rank and clears the other slots of
    /// `moves`.
    #[inline(always)]
    pub(super) fn select(&mut self, lanes: Word, slots: &mut [Word], moves: Range<usize>) {
        self.walk_down(lanes);
        let mut inside = [Word::NONE; OCTET];
        for (&chosen, wires) in self.chosen.iter().zip(&self.legal) {
            keep_words_whole();
            for index in 0..OCTET {
                inside[index] = inside[index] | chosen & Word::read(slots, wires[index]);
            }
        }
        let index = octet::keep_one(&mut inside, [self.rank[0], self.rank[1], self.rank[2]]);
        self.index[..OCTET_DIGITS].copy_from_slice(&index);
        for (&chosen, octet) in self.chosen.iter().zip(slots[moves].chunks_mut(OCTET)) {
            for (slot, &is_there) in octet.iter_mut().zip(&inside) {
                *slot = chosen & is_there;
            }
        }
    }

    /// Finds each lane's octet, and its rank there.
    #[inline(always)]
    fn walk_down(&mut self, lanes: Word) {
        self.chosen[0] = lanes;
        for level in (0..self.widths.len() - 1).rev() {
            let (digits, parents) = (digits_at(level), self.widths[level + 1]);
            let mut borrow = Word::NONE;
            for digit in 0..digits {
                let mut left = Word::NONE;
                for (&chosen, pair) in
                    self.chosen[..parents].iter().zip(self.counts[level].chunks(2 * digits))
                {
                    keep_words_whole();
                    left = left | chosen & pair[digit];
                }
                let differs = self.rank[digit] ^ left;
                self.scratch[digit] = differs ^ borrow;
                borrow = differs.blend(left, borrow);
            }
            // The rank is below the parent's count, which is at most 2^digits.
            let goes_right = !borrow;
            self.index[digits - 1] = goes_right;
            for digit in 0..digits {
                self.rank[digit] = goes_right.blend(self.scratch[digit], self.rank[digit]);
            }
            for parent in (0..parents).rev() {
                let chosen = self.chosen[parent];
                self.chosen[2 * parent] = chosen & !goes_right;
                self.chosen[2 * parent + 1] = chosen & goes_right;
            }
        }
    }
}

/// The digits of a count at `level`.
const fn digits_at(level: usize) -> usize {
    OCTET_DIGITS + 1 + level
}

#[inline(always)]
fn add_pairs(counts: &[Word], sums: &mut [Word], digits: usize) {
    for (pair, sum) in counts.chunks_exact(2 * digits).zip(sums.chunks_exact_mut(digits + 1)) {
        let mut carry = Word::NONE;
        for digit in 0..digits {
            keep_words_whole();
            (sum[digit], carry) = octet::add(pair[digit], pair[digits + digit], carry);
        }
        sum[digits] = carry;
    }
}

/// Reads one lane of a bit-sliced number.
#[inline(always)]
pub(super) fn number(digits: &[Word], lane: usize) -> usize {
    digits.iter().rev().fold(0, |number, digit| number << 1 | usize::from(digit.has(lane)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_lane_gets_the_legal_move_of_its_rank() {
        let mut random = Random::new(1);
        for count in (0..=35).chain([63, 64, 65, 300]) {
            let wires = Vec::from_iter((1..=count).map(Wire::from));
            let mut sampler = MoveSampler::new(&wires);
            for density in 0..3 {
                let mut word =
                    || [Word::ALL, random.next(), random.next() & random.next()][density];
                let legal = Vec::from_iter((0..count).map(|_| word()));
                let mut slots = [&[Word::ALL], &legal[..], &vec![Word::ALL; count]].concat();
                let lanes = sampler.count(&slots);
                sampler.draw(lanes, &mut random);
                let ranks = sampler.rank.clone();
                sampler.select(lanes, &mut slots, 1 + count..1 + 2 * count);
                for lane in Word::ALL.lanes() {
                    let set = |words: &[Word]| {
                        Vec::from_iter((0..count).filter(|&one| words[one].has(lane)))
                    };
                    let (legal, chosen) = (set(&legal), set(&slots[1 + count..]));
                    assert_eq!(lanes.has(lane), !legal.is_empty());
                    if lanes.has(lane) {
                        assert_eq!(chosen, [legal[number(&ranks, lane)]], "of {count}");
                        assert_eq!(chosen, [number(&sampler.index, lane)]);
                    }
                }
            }
        }
    }

    #[test]
    fn ranks_are_even() {
        let mut random = Random::new(2);
        for count in [2, 3, 5, 8, 9, 33] {
            let (mut sampler, mut seen) =
                (MoveSampler::new(&vec![Wire::TRUE; count]), vec![0.0; count]);
            sampler.count(&[Word::ALL]);
            for _ in 0..400 {
                sampler.draw(Word::ALL, &mut random);
                Word::ALL.lanes().for_each(|lane| seen[number(&sampler.rank, lane)] += 1.0);
            }
            let expected = 400.0 * 512.0 / count as f64;
            let is_even = |seen: &f64| (seen - expected).abs() < 4.0 * expected.sqrt();
            assert!(seen.iter().all(is_even), "{seen:?}");
        }
    }
}
