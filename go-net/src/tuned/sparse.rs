//! Lists a position's features that are not zero, for the first convolution.

use super::pack::FirstLayer;
use crate::{
    Features,
    kernels::{Entry, Kernels, Line, SparseConv},
};

#[derive(Default)]
pub(super) struct SparseInput {
    entries: Vec<Entry>,
    starts: Vec<u32>,
    /// Feature 0 of the last position. It marks the board, so it changes only with the board's size.
    board: Vec<f32>,
    /// What that feature gives, indexed `[group][point]`.
    board_sums: Vec<Line>,
}

impl SparseInput {
    /// Convolves one position's features into `output`, whose groups are `stride` apart.
    pub(super) fn convolve(
        &mut self,
        kernels: Kernels,
        layer: &FirstLayer,
        side: usize,
        spatial: &[f32],
        output: &mut [Line],
        stride: usize,
    ) {
        let points = spatial.as_chunks::<{ Features::SPATIAL }>().0;
        let board = points.iter().map(|features| features[0]);
        if !board.clone().eq(self.board.iter().copied()) {
            self.board = board.collect();
            self.list(side, points, 1);
            let zeros = vec![Line::ZERO; layer.groups * points.len()];
            let mut sums = zeros.clone();
            kernels.sparse_conv(&self.conv(layer, side), &zeros, &mut sums, points.len());
            self.board_sums = sums;
        }
        self.list(side, points, !1);
        kernels.sparse_conv(&self.conv(layer, side), &self.board_sums, output, stride);
    }

    /// Lists the features whose bits are set in `wanted`.
    fn list(&mut self, side: usize, points: &[[f32; Features::SPATIAL]], wanted: u32) {
        self.entries.clear();
        self.starts.clear();
        for (features, x) in points.iter().zip((0..side).cycle()) {
            self.starts.push(self.entries.len() as u32);
            let mut present = wanted
                & (0..Features::SPATIAL)
                    .fold(0, |bits, feature| bits | u32::from(features[feature] != 0.0) << feature);
            while present != 0 {
                let feature = present.trailing_zeros() as usize;
                self.entries.push(Entry {
                    index: (x * Features::SPATIAL + feature) as u32,
                    value: features[feature],
                });
                present &= present - 1;
            }
        }
        self.starts.push(self.entries.len() as u32);
    }

    fn conv<'a>(&'a self, layer: &'a FirstLayer, board_side: usize) -> SparseConv<'a> {
        let FirstLayer { side, groups, ref weights } = *layer;
        SparseConv {
            board_side,
            side,
            groups,
            weights,
            entries: &self.entries,
            starts: &self.starts,
        }
    }
}
