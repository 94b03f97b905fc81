//! The last ply of a whole board at once, on AVX2, without a branch.
//!
//! Tiles that fall into the same gap of a line slide to the same place, and a line has at most two
//! gaps. So its lowest and its highest empty cell stand for all, and a board has at most 32 leaves:
//! 2 axes x 4 lines x 2 gaps x 2 sides. A table slides each line and values it along its length.
//! The lanes add what runs across the lines, which no table of one line can know.
//!
//! A vector's low half is for the rows, and its high half for the columns. In a half:
//!
//! ```text
//!            low gap, side 0 | low gap, side 1 | high gap, side 0 | high gap, side 1
//! ranks:        4 bytes      |     4 bytes     |     4 bytes      |     4 bytes
//! worths:       an i32       |     an i32      |     an i32       |     an i32
//! ```

use core::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, must_cast};

use crate::heuristic::{self, WORTH};
use crate::line::{self, SLID, table};

/// `None` if the CPU lacks AVX2, or without `std` if the build does not assume it.
#[inline(always)]
pub(super) fn try_sum_of_best(board: u64, rank: u16) -> Option<i32> {
    #[cfg(feature = "std")]
    let has_avx2 = std::is_x86_feature_detected!("avx2");
    #[cfg(not(feature = "std"))]
    let has_avx2 = cfg!(target_feature = "avx2");
    // SAFETY: the CPU has AVX2, which is all that the function needs.
    has_avx2.then(|| unsafe { sum_of_best(board, rank) })
}

/// One line, slid to each side.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
struct Entry {
    ranks: [u32; 2],
    /// The line's worth, and its cells' part in the lines across it. Below that are `MOVED_BITS`,
    /// which hold 1 if the slide moved anything, and so have room for the sum of four.
    worths: [i32; 2],
}

const MOVED_BITS: i32 = 3;

#[allow(long_running_const_eval)]
static ENTRIES: [Entry; 1 << 16] = table!(|line| {
    let [first, last] = SLID[line as usize];
    Entry {
        ranks: [u32::from_be_bytes(line::ranks(first)), u32::from_be_bytes(line::ranks(last))],
        worths: [packed_worth(line, first), packed_worth(line, last)],
    }
});

const fn packed_worth(line: u16, slid: u16) -> i32 {
    let worth = WORTH[slid as usize] + heuristic::cells_worth(line::ranks(slid));
    // Any less than this makes the board negative as well, and might not fit.
    let worth = if worth < -heuristic::MOST { -heuristic::MOST } else { worth };
    worth << MOVED_BITS | (slid != line) as i32
}

/// The low and the high byte of each rank's height, for both halves.
const HEIGHT_BYTES: [[u8; 32]; 2] = {
    let (mut bytes, mut lane) = ([[0; 32]; 2], 0);
    while lane < 32 {
        [bytes[0][lane], bytes[1][lane]] = heuristic::height(lane as u8 % 16).to_le_bytes();
        lane += 1;
    }
    bytes
};

/// For each set of empty cells in a line, the shuffle that gives each cell its value from those of
/// `[lowest, highest, inside the low gap, inside the high gap]`. A tile gets 0.
const PICKS: [[u32; 4]; 16] = {
    let (mut picks, mut index) = ([[0x8080_8080; 4]; 16], 0_usize);
    while index < 64 {
        let (empties, cell) = (index / 4, index % 4);
        let below = empties & ((1 << cell) - 1);
        let pick = match (below, empties >> cell) {
            (0, _) => 0,
            (_, 1) => 1,
            _ if below >> (cell - 1) == 1 => 2,
            _ => 3,
        };
        if empties >> cell & 1 == 1 {
            picks[empties][cell] = 0x0302_0100 + pick * 0x0404_0404;
        }
        index += 1;
    }
    picks
};

/// An array with `$item` for each of four lines. `array::map` is not always inlined.
macro_rules! each_line {
    (|$line:ident| $item:expr) => {
        each_line!($line, $item, 0 1 2 3)
    };
    ($line:ident, $item:expr, $($index:literal)*) => {
        [$({
            let $line: usize = $index;
            $item
        }),*]
    };
}

/// A board's rows along one axis.
struct Axis {
    plain: [u16; 4],
    /// With the spawn in each row's lowest empty cell, and in its highest.
    low: [u16; 4],
    high: [u16; 4],
    /// A bit for each empty cell.
    empties: [u16; 4],
}

impl Axis {
    #[inline(always)]
    fn new(bits: u64, rank: u16) -> Self {
        const ROWS: u64 = 0x0001_0001_0001_0001;
        let empties = line::empties(bits);
        let lowest = empties & !((empties | ROWS << 15) - ROWS);
        let above =
            empties >> 4 & (0x111 * ROWS) | empties >> 8 & (0x11 * ROWS) | empties >> 12 & ROWS;
        let pairs = empties | empties >> 3;
        Self {
            plain: line::rows(bits),
            low: line::rows(bits | (lowest * u64::from(rank))),
            high: line::rows(bits | ((empties & !above) * u64::from(rank))),
            empties: line::rows((pairs | pairs >> 6) & line::COLUMN),
        }
    }
}

#[target_feature(enable = "avx2")]
fn sum_of_best(board: u64, rank: u16) -> i32 {
    let (rows, columns) = (Axis::new(board, rank), Axis::new(line::transpose(board), rank));
    let plain = each_line!(|at| entries(rows.plain[at], columns.plain[at]));
    let low = each_line!(|at| entries(rows.low[at], columns.low[at]));
    let high = each_line!(|at| entries(rows.high[at], columns.high[at]));

    let ranks = each_line!(|at| _mm256_unpacklo_epi64(plain[at], plain[at]));
    let worths = each_line!(|at| _mm256_unpackhi_epi64(plain[at], plain[at]));
    let all_worths = add(add(worths[0], worths[1]), add(worths[2], worths[3]));
    let plain_heights = each_line!(|at| heights(ranks[at])[0]);

    let best = each_line!(|at| {
        let spawned = _mm256_unpacklo_epi64(low[at], high[at]);
        let [low_heights, high_heights] = heights(spawned);
        let disorder = _mm256_hadd_epi32(
            disorder(replace(plain_heights, at, low_heights)),
            disorder(replace(plain_heights, at, high_heights)),
        );
        let across = add(disorder, merges(replace(ranks, at, spawned)));
        let others = _mm256_sub_epi32(all_worths, worths[at]);
        let along = add(others, _mm256_unpackhi_epi64(low[at], high[at]));
        best_for_each_cell(along, across, rows.empties[at], columns.empties[at])
    });
    sum_over_cells(best)
}

#[inline]
#[target_feature(enable = "avx2")]
fn entries(row: u16, column: u16) -> __m256i {
    _mm256_set_m128i(must_cast(ENTRIES[usize::from(column)]), must_cast(ENTRIES[usize::from(row)]))
}

#[inline]
#[target_feature(enable = "avx2")]
fn add(left: __m256i, right: __m256i) -> __m256i {
    _mm256_add_epi32(left, right)
}

#[inline(always)]
fn replace(mut lines: [__m256i; 4], at: usize, line: __m256i) -> [__m256i; 4] {
    lines[at] = line;
    lines
}

/// The heights of the low gap's ranks and of the high gap's, in 16 bits each.
#[inline]
#[target_feature(enable = "avx2")]
fn heights(ranks: __m256i) -> [__m256i; 2] {
    let low = _mm256_shuffle_epi8(must_cast(HEIGHT_BYTES[0]), ranks);
    let high = _mm256_shuffle_epi8(must_cast(HEIGHT_BYTES[1]), ranks);
    [_mm256_unpacklo_epi8(low, high), _mm256_unpackhi_epi8(low, high)]
}

/// The worth of the disorder across four lines of heights, with neighbouring lanes added.
///
/// A fall from `a` to `b` is `max(a, b) - b`, and falls less rises is `a - d`. So the lesser of the
/// two is `max(a, b) + max(b, c) + max(c, d) - max(a, d) - b - c`, which fits 16 unsigned bits.
#[inline]
#[target_feature(enable = "avx2")]
fn disorder([a, b, c, d]: [__m256i; 4]) -> __m256i {
    let (max, plus, minus) = (_mm256_max_epu16, _mm256_add_epi16, _mm256_sub_epi16);
    let peaks = plus(plus(max(a, b), max(b, c)), max(c, d));
    let disorder = minus(minus(peaks, max(a, d)), plus(b, c));
    // The multiplication is signed, so it gets the disorder less 2^15. `ACROSS` gives that back.
    let signed = plus(disorder, _mm256_set1_epi16(i16::MIN));
    _mm256_madd_epi16(signed, _mm256_set1_epi16(heuristic::PER_DISORDER as i16))
}

/// What the four lines across are worth beside their cells, their merges and their disorder.
const ACROSS: i32 = 4 * (heuristic::ALIVE + (heuristic::PER_DISORDER << 15));

/// The worth of the tiles that could merge across four lines of ranks.
#[inline]
#[target_feature(enable = "avx2")]
fn merges([a, b, c, d]: [__m256i; 4]) -> __m256i {
    let (same, and, or) = (_mm256_cmpeq_epi8, _mm256_and_si256, _mm256_or_si256);
    let blank = |line| same(line, _mm256_setzero_si256());
    let (ab, bc, cd) = (same(a, b), same(b, c), same(c, d));
    let (ac, bd) = (and(same(a, c), blank(b)), and(same(b, d), blank(c)));
    let ad = and(same(a, d), and(blank(b), blank(c)));
    // All ones, which is -1, for each tile that meets its like.
    let meets = |line, x, y, z| _mm256_andnot_si256(blank(line), or(or(x, y), z));
    let count = _mm256_add_epi8(
        _mm256_add_epi8(meets(a, ab, ac, ad), meets(b, ab, bc, bd)),
        _mm256_add_epi8(meets(c, ac, bc, cd), meets(d, ad, bd, cd)),
    );
    let pairs = _mm256_maddubs_epi16(_mm256_set1_epi8(1), count);
    _mm256_madd_epi16(pairs, _mm256_set1_epi16(-heuristic::PER_MERGING_TILE as i16))
}

/// From one line's four leaves, the better legal side for a spawn in each of its cells.
#[inline]
#[target_feature(enable = "avx2")]
fn best_for_each_cell(along: __m256i, across: __m256i, row: u16, column: u16) -> __m256i {
    let worths =
        add(add(_mm256_srai_epi32::<MOVED_BITS>(along), across), _mm256_set1_epi32(ACROSS));
    let moved = _mm256_and_si256(along, _mm256_set1_epi32((1 << MOVED_BITS) - 1));
    // A spawn between the lowest and the highest empty cell can always slide both ways.
    let legal = _mm256_castsi256_ps(_mm256_sign_epi32(worths, moved));
    let worths = _mm256_castsi256_ps(worths);
    let best = _mm256_max_epi32(
        _mm256_castps_si256(_mm256_shuffle_ps::<0b10_00_10_00>(legal, worths)),
        _mm256_castps_si256(_mm256_shuffle_ps::<0b11_01_11_01>(legal, worths)),
    );
    let pick = |empties: u16| must_cast(PICKS[usize::from(empties)]);
    _mm256_shuffle_epi8(best, _mm256_set_m128i(pick(column), pick(row)))
}

/// Takes each cell's best of its row's value, its column's and 0, and adds the sixteen.
#[inline]
#[target_feature(enable = "avx2")]
fn sum_over_cells(best: [__m256i; 4]) -> i32 {
    let [a, b, c, d] = each_line!(|at| _mm256_extracti128_si256::<1>(best[at]));
    let (ab, cd) = (_mm_unpacklo_epi32(a, b), _mm_unpacklo_epi32(c, d));
    let (far_ab, far_cd) = (_mm_unpackhi_epi32(a, b), _mm_unpackhi_epi32(c, d));
    let columns = [
        _mm_unpacklo_epi64(ab, cd),
        _mm_unpackhi_epi64(ab, cd),
        _mm_unpacklo_epi64(far_ab, far_cd),
        _mm_unpackhi_epi64(far_ab, far_cd),
    ];
    let [a, b, c, d] = each_line!(|at| {
        let best = _mm_max_epi32(_mm256_castsi256_si128(best[at]), columns[at]);
        _mm_max_epi32(best, _mm_setzero_si128())
    });
    let sums: [i32; 4] = must_cast(_mm_add_epi32(_mm_add_epi32(a, b), _mm_add_epi32(c, d)));
    sums[0] + sums[1] + sums[2] + sums[3]
}
