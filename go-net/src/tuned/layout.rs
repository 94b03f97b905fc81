//! Where a batch's tiles lie between Winograd's transforms.
//!
//! Each pair of nodes, one along y and one along x, has a matrix product of its own, with a row for each tile
//! that needs the pair. A group of channels has all the pairs' rows in one run, and the products work in
//! place. Each writes a little before where it reads, over lines that are used up but still in the cache:
//!
//! ```text
//! inputs    | shift | pair 0 | pair 1 | pair 2 | ... | spare |
//! outputs   | pair 0 | pair 1 | pair 2 | ... |
//! ```

use std::ops::Range;

use crate::{
    kernels::Tiles,
    winograd::{NODES, Tiling},
};

/// A pair of nodes that some tile needs.
pub(super) struct Pair {
    pub nodes: [usize; 2],
    pub rows: Range<usize>,
}

pub(super) struct Layout {
    pub tiling: Tiling,
    pub boards: usize,
    pub pairs: Vec<Pair>,
    /// How far the inputs lie behind the outputs.
    pub shift: usize,
    /// The lines of one group of channels.
    pub stride: usize,
    places: Vec<[u32; NODES]>,
}

impl Layout {
    pub(super) fn new(side: usize, boards: usize) -> Self {
        let tiling = Tiling::new(side);
        let needed = tiling.needed();
        let (mut pairs, mut end) = (Vec::new(), 0);
        let mut places = vec![[u32::MAX; NODES]; boards * tiling.tiles * needed.len()];
        for [i, j] in (0..NODES * NODES).map(|pair| [pair / NODES, pair % NODES]) {
            let start = end;
            for strip in 0..boards * tiling.tiles {
                if needed.contains(&(strip % tiling.tiles * NODES + i)) {
                    for column in
                        (j..needed.end).step_by(NODES).filter(|column| needed.contains(column))
                    {
                        places[strip * needed.len() + column - needed.start][i] = end as u32;
                        end += 1;
                    }
                }
            }
            if end > start {
                pairs.push(Pair { nodes: [i, j], rows: start..end });
            }
        }
        // What no product needs goes to the spare line.
        places.as_flattened_mut().iter_mut().for_each(|place| *place = (*place).min(end as u32));
        let shift = boards * tiling.tiles.pow(2);
        Self { tiling, boards, pairs, shift, stride: (shift + end + 1) | 1, places }
    }

    pub(super) fn tiles(&self, board: usize) -> Tiles<'_> {
        let length = self.tiling.tiles * self.tiling.needed().len();
        Tiles { tiling: self.tiling, places: &self.places[board * length..][..length] }
    }
}
