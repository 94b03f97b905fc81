//! The first convolution, which visits only the inputs that are not zero: about one in twenty.

use super::vector::{Line, Simd};
use crate::{Features, number::Number};

/// An input that is not zero.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry {
    /// `x * Features::SPATIAL + feature`
    pub index: u32,
    pub value: f32,
}

pub(crate) struct SparseConv<'a> {
    pub board_side: usize,
    pub side: usize,
    pub groups: usize,
    /// Indexed `[y][x][feature][output group]`.
    pub weights: &'a [Line],
    /// In reading order.
    pub entries: &'a [Entry],
    /// Where each point's entries start, and where the last one's end.
    pub starts: &'a [u32],
}

/// Sums on from `start`, indexed `[group][point]`, into `output`, whose groups are `stride` apart.
#[inline(always)]
pub(super) fn sparse_conv<S: Simd>(
    simd: S,
    conv: &SparseConv,
    start: &[Line],
    output: &mut [Line],
    stride: usize,
) {
    let mut group = 0;
    while group < conv.groups {
        let (start, output) =
            (&start[group * conv.board_side.pow(2)..], &mut output[group * stride..]);
        group += match conv.groups - group {
            1 => some_groups::<S, 1>(simd, conv, group, start, output, stride),
            2 => some_groups::<S, 2>(simd, conv, group, start, output, stride),
            3 | 5 => some_groups::<S, 3>(simd, conv, group, start, output, stride),
            4 | 7 | 8 => some_groups::<S, 4>(simd, conv, group, start, output, stride),
            _ => some_groups::<S, 6>(simd, conv, group, start, output, stride),
        };
    }
}

/// Does `WIDTH` groups of outputs from `first` on, and returns `WIDTH`.
#[inline(always)]
fn some_groups<S: Simd, const WIDTH: usize>(
    simd: S,
    conv: &SparseConv,
    first: usize,
    start: &[Line],
    output: &mut [Line],
    stride: usize,
) -> usize {
    let (side, reach) = (conv.board_side, conv.side / 2);
    for y in 0..side {
        for x in 0..side {
            let mut sums = [[simd.splat(0.0); 2]; WIDTH];
            for group in 0..WIDTH {
                for part in 0..S::PARTS {
                    sums[group][part] = simd.load(&start[(group * side + y) * side + x], part);
                }
            }
            let (left, right) = (x.saturating_sub(reach), side.min(x + reach + 1));
            for row in y.saturating_sub(reach)..side.min(y + reach + 1) {
                // An entry's own x, which its index holds, makes this the tap.
                let tap = ((row + reach - y) * conv.side + reach).wrapping_sub(x);
                let (from, to) = (conv.starts[row * side + left], conv.starts[row * side + right]);
                for entry in &conv.entries[from as usize..to as usize] {
                    let index =
                        tap.wrapping_mul(Features::SPATIAL).wrapping_add(entry.index as usize);
                    let weights = &conv.weights[index * conv.groups + first..][..WIDTH];
                    let value = simd.splat(entry.value);
                    for group in 0..WIDTH {
                        for part in 0..S::PARTS {
                            sums[group][part] =
                                value.fma(simd.load(&weights[group], part), sums[group][part]);
                        }
                    }
                }
            }
            for group in 0..WIDTH {
                for part in 0..S::PARTS {
                    simd.store(&mut output[group * stride + y * side + x], part, sums[group][part]);
                }
            }
        }
    }
    WIDTH
}
