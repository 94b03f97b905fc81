//! A row or a column as four ranks in a `u16`, and the table of its slides.

/// The rank of 32768. Four bits hold nothing larger, so two of these do not merge.
pub(crate) const TOP_RANK: u8 = 15;

/// A mask of the cells in a board's last column.
pub(crate) const COLUMN: u64 = 0x000f_000f_000f_000f;

/// A table with `$entry` for each `$line`.
macro_rules! table {
    (|$line:ident| $entry:expr) => {{
        let mut table = [{
            let $line = 0;
            $entry
        }; 1 << 16];
        let mut index = 0;
        while index < table.len() {
            let $line = index as u16;
            table[index] = $entry;
            index += 1;
        }
        table
    }};
}
pub(crate) use table;

/// Each line slid towards its first cell, and towards its last.
#[allow(long_running_const_eval)]
pub(crate) static SLID: [[u16; 2]; 1 << 16] =
    table!(|line| [slide(line), reverse(slide(reverse(line)))]);

/// Unpacks a line. Its first cell is in the highest bits.
pub(crate) const fn ranks(line: u16) -> [u8; 4] {
    [(line >> 12) as u8, (line >> 8) as u8 & 15, (line >> 4) as u8 & 15, line as u8 & 15]
}

const fn reverse(line: u16) -> u16 {
    line << 12 | (line & 0x00f0) << 4 | line >> 4 & 0x00f0 | line >> 12
}

const fn slide(mut line: u16) -> u16 {
    // `mergeable` is the rank of the last tile placed, or 0 once that tile has merged.
    let (mut slid, mut shift, mut mergeable) = (0, 16, 0);
    while line != 0 {
        let rank = line >> 12;
        line <<= 4;
        if rank == 0 {
        } else if rank == mergeable && rank < TOP_RANK as u16 {
            slid += 1 << shift;
            mergeable = 0;
        } else {
            shift -= 4;
            slid |= rank << shift;
            mergeable = rank;
        }
    }
    slid
}

/// Spreads a line down a board's last column: `abcd` becomes `000a_000b_000c_000d`.
#[inline(always)]
pub(crate) const fn upright(line: u16) -> u64 {
    let pairs = (line as u64 | (line as u64) << 24) & 0x0000_00ff_0000_00ff;
    (pairs | pairs << 12) & COLUMN
}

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
