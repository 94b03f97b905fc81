//! A random bit for every lane: Blackman and Vigna's xoshiro256++, eight times side by side.

use super::word::Word;

#[derive(Debug)]
pub(super) struct Random([Word; 4]);

impl Random {
    pub(super) fn new(seed: u64) -> Self {
        let mut seeds = fastrand::Rng::with_seed(seed);
        Self(std::array::from_fn(|_| Word(std::array::from_fn(|_| seeds.u64(..)))))
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> Word {
        let [a, b, c, d] = self.0;
        let bits = a.zip(d, |a, d| a.wrapping_add(d).rotate_left(23).wrapping_add(a));
        self.0 = [
            a ^ b ^ d,
            a ^ b ^ c,
            (a ^ c).zip(b, |mixed, b| mixed ^ b << 17),
            b.zip(d, |b, d| (b ^ d).rotate_left(45)),
        ];
        bits
    }
}
