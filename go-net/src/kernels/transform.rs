//! Winograd's transforms of one board's group of channels, with the norm before and the residual sum after.
//!
//! Each goes over the board a strip of tiles at a time. Whole rows are transformed along x, so that tiles
//! which overlap share that work, and then each *column*, one node of one tile, is transformed along y.

use super::{
    pointwise::{GroupNorm, normalise},
    vector::{Line, Simd},
};
use crate::winograd::{self, NODES, OUTPUTS, Tiling};

/// Four tiles cover the largest board.
const COLUMNS: usize = 4 * NODES;
const RING: usize = NODES + 1;

/// Room for a strip between its two transforms, small enough to stay in the first-level cache.
pub(crate) struct Rows {
    ring: [[Line; COLUMNS]; RING],
    /// A row of the board, with the zeros around it.
    padded: [Line; COLUMNS],
}

impl Rows {
    pub(crate) const ZERO: Self = Self { ring: [ZERO_ROW; RING], padded: ZERO_ROW };
}

const ZERO_ROW: [Line; COLUMNS] = [Line::ZERO; COLUMNS];

/// Where one board's transformed values lie.
pub(crate) struct Tiles<'a> {
    pub tiling: Tiling,
    /// For each strip and each needed column, the line of each node along y.
    pub places: &'a [[u32; NODES]],
}

#[inline(always)]
pub(super) fn transform_weights<S: Simd>(
    simd: S,
    node: usize,
    [a, b, c]: [&[Line]; 3],
    output: &mut [Line],
) {
    for (((a, b), c), output) in a.iter().zip(b).zip(c).zip(output) {
        for part in 0..S::PARTS {
            let taps = [simd.load(a, part), simd.load(b, part), simd.load(c, part)];
            simd.store(output, part, winograd::weight(node, taps));
        }
    }
}

#[inline(always)]
pub(super) fn transform_input<S: Simd>(
    simd: S,
    tiles: &Tiles,
    norm: &GroupNorm,
    board: &[Line],
    nodes: &mut [Line],
    Rows { ring, padded }: &mut Rows,
) {
    let Tiling { side, tiles: count, overhang } = tiles.tiling;
    let (margin, columns) = (overhang + 1, tiles.tiling.needed());
    assert!(count * NODES <= COLUMNS && columns.end <= COLUMNS);
    padded[..margin].fill(Line::ZERO);
    padded[margin + side..count * OUTPUTS + 2].fill(Line::ZERO);
    let mut next_row = 0;
    for (strip, places) in tiles.places.chunks_exact(columns.len()).enumerate() {
        while next_row < side.min(strip * OUTPUTS + NODES - margin) {
            normalise(simd, norm, &board[next_row * side..][..side], &mut padded[margin..]);
            for tile in 0..count {
                let (from, to) = (
                    &padded[tile * OUTPUTS..][..NODES],
                    &mut ring[next_row % RING][tile * NODES..][..NODES],
                );
                for part in 0..S::PARTS {
                    let values = winograd::input(load(simd, from, part));
                    for j in 0..NODES {
                        simd.store(&mut to[j], part, values[j]);
                    }
                }
            }
            next_row += 1;
        }
        let mut rows = [&ZERO_ROW; NODES];
        for i in 0..NODES {
            let y = (strip * OUTPUTS + i).wrapping_sub(margin);
            if y < side {
                rows[i] = &ring[y % RING];
            }
        }
        for (column, places) in columns.clone().zip(places) {
            for part in 0..S::PARTS {
                let mut values = [simd.splat(0.0); NODES];
                for i in 0..NODES {
                    values[i] = simd.load(&rows[i][column], part);
                }
                let values = winograd::input(values);
                for i in 0..NODES {
                    simd.store(&mut nodes[places[i] as usize], part, values[i]);
                }
            }
        }
    }
}

#[inline(always)]
pub(super) fn transform_output<S: Simd>(
    simd: S,
    tiles: &Tiles,
    adds: bool,
    nodes: &[Line],
    board: &mut [Line],
    Rows { ring, .. }: &mut Rows,
) {
    let Tiling { side, tiles: count, overhang } = tiles.tiling;
    let columns = tiles.tiling.needed();
    assert!(count * NODES <= COLUMNS && columns.end <= COLUMNS);
    // A node that is not needed holds any old value, which reaches only outputs off the board.
    for (strip, places) in tiles.places.chunks_exact(columns.len()).enumerate() {
        for (column, places) in columns.clone().zip(places) {
            for part in 0..S::PARTS {
                let mut values = [simd.splat(0.0); NODES];
                for i in 0..NODES {
                    values[i] = simd.load(&nodes[places[i] as usize], part);
                }
                let values = winograd::output(values);
                for y in 0..OUTPUTS {
                    simd.store(&mut ring[y][column], part, values[y]);
                }
            }
        }
        for (y, row) in ring[..OUTPUTS].iter().enumerate() {
            let y = (strip * OUTPUTS + y).wrapping_sub(overhang);
            if y >= side {
                continue;
            }
            let points = &mut board[y * side..][..side];
            for tile in 0..count {
                for part in 0..S::PARTS {
                    let values = winograd::output(load(simd, &row[tile * NODES..][..NODES], part));
                    for x in 0..OUTPUTS {
                        if let Some(point) =
                            points.get_mut((tile * OUTPUTS + x).wrapping_sub(overhang))
                        {
                            let value =
                                if adds { simd.load(point, part) + values[x] } else { values[x] };
                            simd.store(point, part, value);
                        }
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, lines: &[Line], part: usize) -> [S::Vector; NODES] {
    let mut values = [simd.splat(0.0); NODES];
    for index in 0..NODES {
        values[index] = simd.load(&lines[index], part);
    }
    values
}
