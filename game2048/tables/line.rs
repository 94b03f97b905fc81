//! Unpacks and slides one line, which is four ranks in a `u16`.

/// The rank of 32768. Four bits hold nothing larger, so two of these do not merge.
const TOP_RANK: u16 = 15;

/// Unpacks a line. Its first cell is in the highest bits.
pub(crate) fn ranks(line: u16) -> [u8; 4] {
    [(line >> 12) as u8, (line >> 8) as u8 & 15, (line >> 4) as u8 & 15, line as u8 & 15]
}

/// Spreads a line down a board's last column: `abcd` becomes `000a_000b_000c_000d`.
pub(crate) fn upright(line: u16) -> u64 {
    let pairs = (line as u64 | (line as u64) << 24) & 0x0000_00ff_0000_00ff;
    (pairs | pairs << 12) & 0x000f_000f_000f_000f
}

/// The line slid towards its first cell, and towards its last.
pub(crate) fn both_ways(line: u16) -> [u16; 2] {
    [slide(line), reverse(slide(reverse(line)))]
}

fn reverse(line: u16) -> u16 {
    line << 12 | (line & 0x00f0) << 4 | line >> 4 & 0x00f0 | line >> 12
}

fn slide(mut line: u16) -> u16 {
    // `mergeable` is the rank of the last tile placed, or 0 once that tile has merged.
    let (mut slid, mut shift, mut mergeable) = (0, 16, 0);
    while line != 0 {
        let rank = line >> 12;
        line <<= 4;
        if rank == 0 {
        } else if rank == mergeable && rank < TOP_RANK {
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
