//! Lanes in an x86 register.

use core::marker::PhantomData;
use core::ops::{BitAnd, BitOr, BitXor, Not};

use go_core::lanes::Lanes;

use super::Register;

/// The register `R`, seen as lanes of `Word`. With `COUNTS` they use an instruction that counts the bits of 64-bit words.
#[derive(Clone, Copy)]
pub(super) struct Vector<R, Word, const COUNTS: bool = false>(R, PhantomData<Word>);

/// A lookup table: each nibble with its `dropped` lowest set bits cleared. With `lowest_only`, just the
/// lowest of the set bits that remain.
const fn nibble_table(dropped: u32, lowest_only: bool) -> [u8; 16] {
    let mut table = [0; 16];
    let mut nibble = 0;
    while nibble < 16 {
        let mut rest = nibble as u8;
        let mut count = 0;
        while count < dropped {
            rest &= rest.wrapping_sub(1);
            count += 1;
        }
        table[nibble] = if lowest_only { rest & rest.wrapping_neg() } else { rest };
        nibble += 1;
    }
    table
}

const ONES: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
const FOUR_PLUS_ONES: [u8; 16] = [4, 5, 5, 6, 5, 6, 6, 7, 5, 6, 6, 7, 6, 7, 7, 8];
const ZEROS: [u8; 16] = [4, 3, 3, 2, 3, 2, 2, 1, 3, 2, 2, 1, 2, 1, 1, 0];
const FIRST_ONE: [u8; 16] = nibble_table(0, true);
const SECOND_ONE: [u8; 16] = nibble_table(1, true);
const AFTER_TWO_ONES: [u8; 16] = nibble_table(2, false);
/// Byte 3 of a 64-bit word in its high half. An index with its top bit set gives 0.
const LOW_SUM_TO_HIGH: [u8; 16] =
    [128, 128, 128, 128, 3, 3, 3, 3, 128, 128, 128, 128, 11, 11, 11, 11];
const LOW_BYTE_OF_32: [u8; 16] = [0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12];
const LOW_BYTE_OF_64: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 8, 8, 8, 8, 8, 8, 8, 8];

/// The first expression for 32-bit words, and the second for 64-bit ones.
macro_rules! by_width {
    ($narrow:expr, $wide:expr) => {
        if const { size_of::<Word>() == 4 } { $narrow } else { $wide }
    };
}

impl<R: Register, Word: Lanes<Word = Word>, const COUNTS: bool> Vector<R, Word, COUNTS> {
    #[inline(always)]
    fn new(register: R) -> Self {
        Self(register, PhantomData)
    }

    #[inline(always)]
    fn each_byte(byte: u8) -> Self {
        Self::new(R::splat_32(u32::from_ne_bytes([byte; 4])))
    }

    /// The low and the high nibble of each byte.
    #[inline(always)]
    fn nibbles(self) -> (Self, Self) {
        (self & Self::each_byte(0x0f), self.shift_right(4) & Self::each_byte(0x0f))
    }

    #[inline(always)]
    fn look_up(self, table: [u8; 16]) -> Self {
        Self::new(R::splat_128(table).shuffle_8(self.0))
    }

    #[inline(always)]
    fn minus_by_byte(self, other: Self) -> Self {
        Self::new(self.0.sub_8(other.0))
    }

    /// Byte by byte: `set` where the top bit is set, and `clear` elsewhere.
    #[inline(always)]
    fn select_by_byte(self, set: Self, clear: Self) -> Self {
        Self::new(self.0.select_8(set.0, clear.0))
    }

    /// In each byte, the sum of the lower bytes of its word.
    #[inline(always)]
    fn sums_of_lower_bytes(self) -> Self {
        by_width!(self.times(Self::splat(0x0101_0100)), {
            let in_halves = Self::new(self.0.mul_32(R::splat_32(0x0101_0101)));
            in_halves
                .plus(Self::new(in_halves.0.shuffle_8(R::splat_128(LOW_SUM_TO_HIGH))))
                .shift_left(8)
        })
    }
}

impl<R: Register, Word: Lanes<Word = Word>, const COUNTS: bool> Lanes for Vector<R, Word, COUNTS> {
    type Word = Word;
    const COUNT: usize = size_of::<R>() / size_of::<Word>();

    #[inline(always)]
    fn enter(work: impl FnOnce()) {
        if const { COUNTS } { R::enter_counting(work) } else { R::enter(work) }
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self::new(by_width!(R::splat_32(word as u32), R::splat_64(word)))
    }

    #[inline(always)]
    fn lane(&self, index: usize) -> u64 {
        let elements = self.0.elements().as_ref();
        by_width!(
            elements[index].into(),
            u64::from(elements[2 * index]) | u64::from(elements[2 * index + 1]) << 32
        )
    }

    #[inline(always)]
    fn set_lane(&mut self, index: usize, word: u64) {
        let elements = self.0.elements_mut().as_mut();
        by_width!(elements[index] = word as u32, {
            elements[2 * index] = word as u32;
            elements[2 * index + 1] = (word >> 32) as u32;
        });
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self::new(by_width!(self.0.add_32(other.0), self.0.add_64(other.0)))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self::new(by_width!(self.0.sub_32(other.0), self.0.sub_64(other.0)))
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self::new(by_width!(self.0.mul_32(other.0), self.0.mul_64(other.0)))
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        self.shift_left_by(Self::splat(bits.into()))
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        self.shift_right_by(Self::splat(bits.into()))
    }

    #[inline(always)]
    fn shift_left_by(self, bits: Self) -> Self {
        Self::new(by_width!(self.0.shl_32(bits.0), self.0.shl_64(bits.0)))
    }

    #[inline(always)]
    fn shift_right_by(self, bits: Self) -> Self {
        Self::new(by_width!(self.0.shr_32(bits.0), self.0.shr_64(bits.0)))
    }

    #[inline(always)]
    fn is_zero(self) -> Self {
        let zero = Self::splat(0).0;
        Self::new(by_width!(self.0.eq_32(zero), self.0.eq_64(zero)))
    }

    #[inline(always)]
    fn less_than(self, other: Self) -> Self {
        Self::new(by_width!(other.0.gt_32(self.0), other.0.gt_64(self.0)))
    }

    #[inline(always)]
    fn to_bits(self) -> u32 {
        by_width!(self.0.signs_32(), self.0.signs_64())
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        Self::new(by_width!(self.0.select_32(set.0, clear.0), self.0.select_64(set.0, clear.0)))
    }

    #[inline(always)]
    fn majority(self, second: Self, third: Self) -> Self {
        Self::new(self.0.majority(second.0, third.0))
    }

    #[inline(always)]
    fn or_and(self, first: Self, second: Self) -> Self {
        Self::new(self.0.or_and(first.0, second.0))
    }

    #[inline(always)]
    fn ones(self) -> Self {
        if const { COUNTS && size_of::<Word>() == 8 } {
            return Self::new(self.0.ones_64());
        }
        let (low, high) = self.nibbles();
        by_width!(
            low.look_up(ONES)
                .plus(high.look_up(ONES))
                .times(Self::splat(0x0101_0101))
                .shift_right(24),
            // (4 + low) - (4 - high) adds the nibbles' counts in the instruction that adds the bytes.
            Self::new(low.look_up(FOUR_PLUS_ONES).0.byte_distance_64(high.look_up(ZEROS).0))
        )
    }

    /// Every byte searches as if it held the wanted bit, and only the byte that does keeps its
    /// answer. For the set bit of rank 3, with bit 0 on the left:
    ///
    /// ```text
    /// word                   0110 0000    1001 0100
    /// bits set before nibble 0    2       2    4
    /// rank minus those       3    1       1    -1
    /// nibble searched             ^       ^
    /// its bit of that rank   0000 0000    0001 0000
    /// ```
    #[inline(always)]
    fn nth_one(self, rank: Self) -> Self {
        let (low, high) = self.nibbles();
        let in_low = low.look_up(ONES);
        let before = in_low.plus(high.look_up(ONES)).sums_of_lower_bytes();
        let spread = R::splat_128(by_width!(LOW_BYTE_OF_32, LOW_BYTE_OF_64));
        let rank_in_low = Self::new(rank.0.shuffle_8(spread)).minus_by_byte(before);
        // This is negative, so its top bit is set, in the bytes whose wanted bit is in the low nibble.
        let rank_in_high = rank_in_low.minus_by_byte(in_low);
        let rank = rank_in_high.select_by_byte(rank_in_low, rank_in_high);
        let nibble = rank_in_high.select_by_byte(low, high);

        // The shifts bring bit 1 of the rank, and then bit 0, to the top of its byte.
        let nibble = rank.shift_left(6).select_by_byte(nibble.look_up(AFTER_TWO_ONES), nibble);
        let (first, second) = (nibble.look_up(FIRST_ONE), nibble.look_up(SECOND_ONE));
        let one = rank.shift_left(7).select_by_byte(second, first);
        let rank_fits = Self::new((rank & Self::each_byte(!3)).0.eq_8(Self::splat(0).0));
        rank_in_high.select_by_byte(one, one.shift_left(4)) & rank_fits
    }
}

macro_rules! bitwise {
    ($($Operator:ident::$method:ident => $instruction:ident),*) => {$(
        impl<R: Register, Word, const COUNTS: bool> $Operator for Vector<R, Word, COUNTS> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$instruction(other.0), PhantomData)
            }
        }
    )*};
}

bitwise!(BitAnd::bitand => and, BitOr::bitor => or, BitXor::bitxor => xor);

impl<R: Register, Word, const COUNTS: bool> Not for Vector<R, Word, COUNTS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.xor(R::splat_32(u32::MAX)), PhantomData)
    }
}
