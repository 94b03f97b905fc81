//! Which cells a network looks at, and where it keeps their weights.

use std::vec::Vec;

/// In [`View::Small`], this rank stands for every larger one.
pub(crate) const WALL: u8 = 10;
/// In [`View::Large`], this rank stands for every smaller one, and for an empty cell.
pub(super) const SMALL: u8 = 7;

pub(crate) const MAX_TUPLES: usize = 16;
pub(super) const MAX_BITS: u8 = 24;

/// How a tuple sees a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum View {
    /// Tiles from 1024 up are all alike, so what is learned beside one wall serves beside any.
    Small,
    /// Tiles up to 128 are all alike, so only the arrangement of the large ones is left.
    Large,
}

/// Some cells, and a hash table with a weight for what they hold. It is read in all eight symmetries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tuple {
    /// All four bits of each of its cells.
    pub(super) mask: u64,
    pub(super) view: View,
    /// The table has 2^`bits` weights.
    pub(super) bits: u8,
}

/// A network's tuples. Their tables lie end to end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout(pub(super) Vec<Tuple>);

impl Layout {
    /// The built-in network's. Each group of four digits in a mask is a row of the board.
    pub(crate) fn standard() -> Self {
        let tuple = |mask, view, bits| Tuple { mask, view, bits };
        Self(Vec::from([
            tuple(0x0000_0000_00ff_ffff, View::Small, 19),
            tuple(0x0000_00ff_ffff_0000, View::Small, 19),
            tuple(0x0000_0000_0fff_0fff, View::Small, 19),
            tuple(0x0000_0fff_0fff_0000, View::Small, 19),
            tuple(0x0000_00f0_0fff_ff00, View::Small, 19),
            tuple(0x0000_0ff0_00f0_0fff, View::Small, 19),
            tuple(0x0000_0000_00ff_ffff, View::Large, 18),
            tuple(0x0000_0000_0fff_0fff, View::Large, 18),
            tuple(0x0000_0000_0000_ffff, View::Small, 17),
            tuple(0x0000_0000_0ff0_0ff0, View::Small, 17),
        ]))
    }

    /// The same tuples with tables of 2^`change` times the size, as far as a table can be.
    pub(crate) fn resized(&self, change: i8) -> Self {
        let bits = |tuple: &Tuple| tuple.bits.saturating_add_signed(change).clamp(1, MAX_BITS);
        Self(self.0.iter().map(|tuple| Tuple { bits: bits(tuple), ..*tuple }).collect())
    }

    /// The number of weights in each table.
    pub(crate) fn tables(&self) -> impl ExactSizeIterator<Item = usize> {
        self.0.iter().map(|tuple| 1 << tuple.bits)
    }

    pub(crate) fn weights(&self) -> usize {
        self.tables().sum()
    }
}
