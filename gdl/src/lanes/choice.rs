//! Picks one legal move in every lane, exactly evenly, without looking at any lane by itself.
//!
//! A number is a word for each binary digit, lowest first. Adders count the legal moves up a binary
//! tree; a rank below the total is drawn; and the walk down goes right, less the left count,
//! wherever the rank is not below that count.
//!
//! ```text
//!            3              rank 2 >= 1: right, with 1
//!        1       2          rank 1 >= 1: right, with 0
//!      0   1   1   1        the fourth move, which is the third that is legal
//! ```

use super::random::Random;
use super::word::Word;
use crate::network::{Bits, Wire};

#[derive(Debug)]
pub(super) struct Chooser {
    /// The counts at each height, with one digit more than that. A last one without a twin gets a 0.
    counts: Vec<Vec<Word>>,
    /// The nodes at each height.
    widths: Vec<usize>,
    rank: Vec<Word>,
    /// The highest rank while one is drawn, and then the left count at each step down.
    other: Vec<Word>,
    masks: Vec<Word>,
    /// The place of the chosen move among all the role's, in binary.
    pub(super) place: Vec<Word>,
}

impl Chooser {
    pub(super) fn new(moves: usize) -> Self {
        let height = moves.next_power_of_two().ilog2() as usize;
        let widths = Vec::from_iter((0..=height).map(|level| moves.div_ceil(1 << level)));
        let level = |(width, digits): (&usize, usize)| vec![Word::NONE; (width + 1) * digits];
        let (counts, digits) =
            (widths.iter().zip(1..).map(level).collect(), vec![Word::NONE; height + 1]);
        let place = vec![Word::NONE; height];
        Self { counts, widths, rank: digits.clone(), other: digits.clone(), masks: digits, place }
    }

    /// Returns the lanes that have a legal move.
    #[inline(always)]
    pub(super) fn count(&mut self, slots: &[Word], legal: &[Wire]) -> Word {
        for (leaf, &wire) in self.counts[0].iter_mut().zip(legal) {
            *leaf = Word::read(slots, wire);
        }
        for digits in 1..self.counts.len() {
            let (below, above) = self.counts.split_at_mut(digits);
            // Most nodes are low, and their loops unroll once the count of digits is a constant.
            match digits {
                1 => add_pairs(&below[0], &mut above[0], 1),
                2 => add_pairs(&below[1], &mut above[0], 2),
                _ => add_pairs(&below[digits - 1], &mut above[0], digits),
            }
        }
        let mut any = Word::NONE;
        for &digit in &self.counts[self.place.len()][..self.rank.len()] {
            any = any | digit;
        }
        any
    }

    /// Draws a rank below the count in these lanes, which all have a move. A rank that is too high
    /// is drawn again, and with only the digits that it needs, more than half are not.
    #[inline(always)]
    pub(super) fn draw(&mut self, lanes: Word, random: &mut Random) {
        let mut borrow = Word::ALL;
        for (highest, &count) in self.other.iter_mut().zip(&self.counts[self.place.len()]) {
            *highest = (count ^ borrow) & lanes;
            borrow = borrow & !count;
        }
        let (mut above, mut digits) = (Word::NONE, 0);
        for digit in (0..self.rank.len()).rev() {
            above = above | self.other[digit];
            (self.masks[digit], self.rank[digit]) = (above, Word::NONE);
            digits += usize::from(!above.is_empty());
        }
        let mut pending = above;
        while !pending.is_empty() {
            let mut is_over = Word::NONE;
            for digit in 0..digits {
                let (rank, highest) = (&mut self.rank[digit], self.other[digit]);
                *rank = pending.pick(random.next() & self.masks[digit], *rank);
                is_over = (*rank ^ highest).pick(*rank, is_over);
            }
            pending = is_over;
        }
    }

    /// Sets in each of these lanes just the move of its rank.
    #[inline(always)]
    pub(super) fn select(&mut self, lanes: Word, moves: &mut [Word]) {
        let Some(root) = moves.first_mut() else { return };
        *root = lanes;
        for level in (0..self.place.len()).rev() {
            let (digits, parents) = (level + 1, self.widths[level + 1]);
            let mut borrow = Word::NONE;
            for digit in 0..digits {
                let mut left = Word::NONE;
                for (&chosen, pair) in
                    moves[..parents].iter().zip(self.counts[level].chunks(2 * digits))
                {
                    left = left | chosen & pair[digit];
                }
                let differs = self.rank[digit] ^ left;
                self.other[digit] = differs ^ borrow;
                borrow = differs.pick(left, borrow);
            }
            // The rank is below the parent's count, which is at most 2^digits.
            let goes_right = !borrow;
            self.place[level] = goes_right;
            for digit in 0..digits {
                self.rank[digit] = goes_right.pick(self.other[digit], self.rank[digit]);
            }
            for parent in (0..parents).rev() {
                let chosen = moves[parent];
                moves[2 * parent] = chosen & !goes_right;
                if let Some(right) = moves.get_mut(2 * parent + 1) {
                    *right = chosen & goes_right;
                }
            }
        }
    }
}

#[inline(always)]
fn add_pairs(counts: &[Word], sums: &mut [Word], digits: usize) {
    for (pair, sum) in counts.chunks_exact(2 * digits).zip(sums.chunks_exact_mut(digits + 1)) {
        let mut carry = Word::NONE;
        for digit in 0..digits {
            let (left, right) = (pair[digit], pair[digits + digit]);
            sum[digit] = left ^ right ^ carry;
            carry = left & right | carry & (left ^ right);
        }
        sum[digits] = carry;
    }
}

/// One lane's number.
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
            let wires = Vec::from_iter((0..count).map(Wire::from));
            let mut chooser = Chooser::new(count);
            for density in 0..3 {
                let mut word =
                    || [Word::ALL, random.next(), random.next() & random.next()][density];
                let legal = Vec::from_iter((0..count).map(|_| word()));
                let (lanes, mut moves) = (chooser.count(&legal, &wires), vec![Word::ALL; count]);
                chooser.draw(lanes, &mut random);
                let ranks = chooser.rank.clone();
                chooser.select(lanes, &mut moves);
                for lane in Word::ALL.lanes() {
                    let set = |words: &[Word]| {
                        Vec::from_iter((0..count).filter(|&one| words[one].has(lane)))
                    };
                    let (legal, chosen) = (set(&legal), set(&moves));
                    assert_eq!(lanes.has(lane), !legal.is_empty());
                    if lanes.has(lane) {
                        assert_eq!(chosen, [legal[number(&ranks, lane)]], "of {count}");
                        assert_eq!(chosen, [number(&chooser.place, lane)]);
                    }
                }
            }
        }
    }

    #[test]
    fn ranks_are_even() {
        let mut random = Random::new(2);
        for count in [2, 3, 5, 8, 9, 33] {
            let (mut chooser, mut seen) = (Chooser::new(count), vec![0.0; count]);
            chooser.count(&[Word::ALL], &vec![Wire::TRUE; count]);
            for _ in 0..400 {
                chooser.draw(Word::ALL, &mut random);
                Word::ALL.lanes().for_each(|lane| seen[number(&chooser.rank, lane)] += 1.0);
            }
            let expected = 400.0 * 512.0 / count as f64;
            let is_even = |seen: &f64| (seen - expected).abs() < 4.0 * expected.sqrt();
            assert!(seen.iter().all(is_even), "{seen:?}");
        }
    }
}
