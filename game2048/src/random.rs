//! SplitMix64, whose whole state is one number.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Random(pub(crate) u64);

impl Random {
    /// Mixes the seed, so that neighbouring seeds are unrelated.
    pub(crate) fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    /// Another generator, unrelated to this one.
    #[cfg(feature = "learned")]
    pub(crate) fn split(&mut self) -> Self {
        self.below(1);
        Self::new(!self.0)
    }

    /// A random number below `bound`.
    #[inline]
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        ((u128::from(mix(self.0)) * bound as u128) >> 64) as usize
    }
}

#[inline]
fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generator_is_splitmix64() {
        let mut random = Random(0);
        random.below(1);
        // Its first number from the seed 0.
        assert_eq!(mix(random.0), 0xe220_a839_7b1d_cdaf);
    }
}
