//! The last ply of a whole board at once, on AVX2, without a branch.
//!
//! A gap is a run of empty cells in a line. Spawns anywhere in one gap slide to the same place, and
//! a line has at most two gaps, so only its lowest and highest empty cells need trying. A board
//! therefore has at most 32 distinct leaves: 2 axes x 4 lines x 2 gaps x 2 sides.
//!
//! A table slides each line and gives its value. The vector code adds the values of the four
//! perpendicular lines, which depend on all four slid lines together.
//!
//! A vector's low half is for the rows, and its high half for the columns. In a half:
//!
//! ```text
//!            low gap, side 0 | low gap, side 1 | high gap, side 0 | high gap, side 1
//! ranks:        4 bytes      |     4 bytes     |     4 bytes      |     4 bytes
//! values:       an i32       |     an i32      |     an i32       |     an i32
//! ```

use core::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, must_cast};

use crate::heuristic::{self, MOVED_BITS};
use crate::line;
use crate::tables::table;

/// `None` if the CPU lacks AVX2, or without `std` if the build does not assume it.
#[inline(always)]
pub(super) fn try_sum_of_best(board: u64, rank: u16, floor: i32) -> Option<i32> {
    #[cfg(feature = "std")]
    let has_avx2 = std::is_x86_feature_detected!("avx2");
    #[cfg(not(feature = "std"))]
    let has_avx2 = cfg!(target_feature = "avx2");
    // SAFETY: the CPU has AVX2, which is all that the function needs.
    has_avx2.then(|| unsafe { sum_of_best(board, rank, floor) })
}

/// One line, slid to each side.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
struct Entry {
    ranks: [u32; 2],
    /// `value << MOVED_BITS | moved`. `value` is the line's own, plus its cells' order-independent
    /// part of the perpendicular lines. `moved` is 1 if the slide moved anything, and has room for
    /// a sum of four.
    values: [i32; 2],
}

static ENTRIES: [Entry; 1 << 16] = table!("entries");

/// The low and high bytes of `rank^4`, as shuffle tables for both halves of a vector.
const POWER_BYTES: [[u8; 32]; 2] = {
    let (mut bytes, mut lane) = ([[0; 32]; 2], 0);
    while lane < 32 {
        [bytes[0][lane], bytes[1][lane]] = heuristic::fourth_power(lane as u8 % 16).to_le_bytes();
        lane += 1;
    }
    bytes
};

/// For each mask of empty cells in a line, a shuffle that gives each empty cell its value out of
/// `[lowest, highest, inside the low gap, inside the high gap]`. An occupied cell gets 0.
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
fn sum_of_best(board: u64, rank: u16, floor: i32) -> i32 {
    let (rows, columns) = (Axis::new(board, rank), Axis::new(line::transpose(board), rank));
    let plain = each_line!(|at| entries(rows.plain[at], columns.plain[at]));
    let low = each_line!(|at| entries(rows.low[at], columns.low[at]));
    let high = each_line!(|at| entries(rows.high[at], columns.high[at]));

    let ranks = each_line!(|at| _mm256_unpacklo_epi64(plain[at], plain[at]));
    let values = each_line!(|at| _mm256_unpackhi_epi64(plain[at], plain[at]));
    let all_values = add(add(values[0], values[1]), add(values[2], values[3]));
    let plain_powers = each_line!(|at| powers(ranks[at])[0]);

    let best = each_line!(|at| {
        let spawned = _mm256_unpacklo_epi64(low[at], high[at]);
        let [low_powers, high_powers] = powers(spawned);
        let monotonicity = _mm256_hadd_epi32(
            monotonicity(replace(plain_powers, at, low_powers)),
            monotonicity(replace(plain_powers, at, high_powers)),
        );
        let across = add(monotonicity, merges(replace(ranks, at, spawned)));
        let others = _mm256_sub_epi32(all_values, values[at]);
        let along = add(others, _mm256_unpackhi_epi64(low[at], high[at]));
        best_for_each_cell(along, across, floor, rows.empties[at], columns.empties[at])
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

/// `rank^4` in 16 bits, for the low gap's ranks and for the high gap's.
#[inline]
#[target_feature(enable = "avx2")]
fn powers(ranks: __m256i) -> [__m256i; 2] {
    let low = _mm256_shuffle_epi8(must_cast(POWER_BYTES[0]), ranks);
    let high = _mm256_shuffle_epi8(must_cast(POWER_BYTES[1]), ranks);
    [_mm256_unpacklo_epi8(low, high), _mm256_unpackhi_epi8(low, high)]
}

/// The monotonicity terms of the perpendicular lines, from four lines of `rank^4`. Neighbouring
/// lanes are added in pairs.
///
/// `falls = (max(a, b) - b) + (max(b, c) - c) + (max(c, d) - d)` and `rises = falls - (a - d)`. So
/// `min(falls, rises) = max(a, b) + max(b, c) + max(c, d) - max(a, d) - b - c`, which fits in 16
/// unsigned bits.
#[inline]
#[target_feature(enable = "avx2")]
fn monotonicity([a, b, c, d]: [__m256i; 4]) -> __m256i {
    let (max, plus, minus) = (_mm256_max_epu16, _mm256_add_epi16, _mm256_sub_epi16);
    let peaks = plus(plus(max(a, b), max(b, c)), max(c, d));
    let monotonicity = minus(minus(peaks, max(a, d)), plus(b, c));
    // The multiplication is signed, so it takes `monotonicity - 2^15`. `ACROSS` adds that back.
    let signed = plus(monotonicity, _mm256_set1_epi16(i16::MIN));
    _mm256_madd_epi16(signed, _mm256_set1_epi16(heuristic::MONOTONICITY_WEIGHT as i16))
}

/// The constant part of the values of the four perpendicular lines.
const ACROSS: i32 = 4 * (heuristic::ALIVE_BONUS + (heuristic::MONOTONICITY_WEIGHT << 15));

/// The merge terms of the perpendicular lines, from four lines of ranks.
#[inline]
#[target_feature(enable = "avx2")]
fn merges([a, b, c, d]: [__m256i; 4]) -> __m256i {
    let (same, and, or) = (_mm256_cmpeq_epi8, _mm256_and_si256, _mm256_or_si256);
    let blank = |line| same(line, _mm256_setzero_si256());
    let (ab, bc, cd) = (same(a, b), same(b, c), same(c, d));
    let (ac, bd) = (and(same(a, c), blank(b)), and(same(b, d), blank(c)));
    let ad = and(same(a, d), and(blank(b), blank(c)));
    // All ones, which is -1, for each tile whose nearest tile on either side is equal to it.
    let meets = |line, x, y, z| _mm256_andnot_si256(blank(line), or(or(x, y), z));
    let count = _mm256_add_epi8(
        _mm256_add_epi8(meets(a, ab, ac, ad), meets(b, ab, bc, bd)),
        _mm256_add_epi8(meets(c, ac, bc, cd), meets(d, ad, bd, cd)),
    );
    let pairs = _mm256_maddubs_epi16(_mm256_set1_epi8(1), count);
    _mm256_madd_epi16(pairs, _mm256_set1_epi16(-heuristic::MERGE_WEIGHT as i16))
}

/// From one line's four leaves, the better legal side for a spawn in each of its cells.
#[inline]
#[target_feature(enable = "avx2")]
fn best_for_each_cell(
    along: __m256i,
    across: __m256i,
    floor: i32,
    row: u16,
    column: u16,
) -> __m256i {
    let values =
        add(add(_mm256_srai_epi32::<MOVED_BITS>(along), across), _mm256_set1_epi32(ACROSS));
    let values = _mm256_max_epi32(values, _mm256_set1_epi32(floor));
    let moved = _mm256_and_si256(along, _mm256_set1_epi32((1 << MOVED_BITS) - 1));
    // A spawn between the lowest and the highest empty cell can always slide both ways.
    let legal = _mm256_castsi256_ps(_mm256_sign_epi32(values, moved));
    let values = _mm256_castsi256_ps(values);
    let best = _mm256_max_epi32(
        _mm256_castps_si256(_mm256_shuffle_ps::<0b10_00_10_00>(legal, values)),
        _mm256_castps_si256(_mm256_shuffle_ps::<0b11_01_11_01>(legal, values)),
    );
    let pick = |empties: u16| must_cast(PICKS[usize::from(empties)]);
    _mm256_shuffle_epi8(best, _mm256_set_m128i(pick(column), pick(row)))
}

/// The sum over the sixteen cells of `max(best along its row, best along its column)`.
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
    let [a, b, c, d] =
        each_line!(|at| _mm_max_epi32(_mm256_castsi256_si128(best[at]), columns[at]));
    let sums: [i32; 4] = must_cast(_mm_add_epi32(_mm_add_epi32(a, b), _mm_add_epi32(c, d)));
    sums[0] + sums[1] + sums[2] + sums[3]
}
