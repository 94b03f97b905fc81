//! A row or a column as four ranks in a `u16`.

/// A mask of the cells in a board's last column.
pub(crate) const COLUMN: u64 = 0x000f_000f_000f_000f;

/// A board's rows, from the lowest bits up, which is from the bottom.
#[inline(always)]
pub(crate) const fn rows(bits: u64) -> [u16; 4] {
    [bits as u16, (bits >> 16) as u16, (bits >> 32) as u16, (bits >> 48) as u16]
}

/// Mirrors a board in its main diagonal: first within each 2x2 block, then the blocks.
///
/// ```text
/// a b c d    a e c g    a e i m
/// e f g h    b f d h    b f j n
/// i j k l    i m k o    c g k o
/// m n o p    j n l p    d h l p
/// ```
#[inline(always)]
pub(crate) const fn transpose(bits: u64) -> u64 {
    let swap = (bits ^ bits >> 12) & 0x0000_f0f0_0000_f0f0;
    let bits = bits ^ swap ^ swap << 12;
    let swap = (bits ^ bits >> 24) & 0x0000_0000_ff00_ff00;
    bits ^ swap ^ swap << 24
}

/// The lowest bit of each empty cell.
#[inline(always)]
pub(crate) const fn empties(bits: u64) -> u64 {
    let pairs = bits | bits >> 1;
    !(pairs | pairs >> 2) & 0x1111_1111_1111_1111
}

/// The score for making a tile out of 2s. The tile 2^r takes `(r - 1) * 2^r`.
pub(crate) const fn earned(rank: u8) -> u32 {
    (rank.saturating_sub(1) as u32) << rank
}
