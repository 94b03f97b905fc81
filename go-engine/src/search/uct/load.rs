//! How much work a search keeps in front of its lanes, or of a device's queue.

use go_core::Size;
use go_core::lanes::SizeClass;

use super::tuning::{BATCH, GROWN_BATCH};
use crate::Settings;

/// The playouts in flight from all threads: three times what fills an H200, so that it has work while results
/// are backed up.
const PLAYOUTS_IN_FLIGHT: usize = 1 << 18;

/// On 9x9, an H200 plays about this many playouts while one core selects and backs up a leaf. On larger boards
/// the ratio falls about as fast as the area grows.
const PLAYOUTS_FOR_A_CORES_LEAF: usize = 1024;

/// A leaf gets from a warp of playouts to four blocks of them.
const PLAYOUTS_PER_LEAF: (usize, usize) = (32, 512);

/// A search that may make only so many playouts still gets this many leaves, with fewer playouts each.
const MIN_LEAVES: u64 = 4096;

/// The size of a thread's rounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Load {
    pub(super) leaves: u32,
    /// The leaves once the tree is large.
    pub(super) grown_leaves: u32,
    pub(super) playouts_per_leaf: u32,
}

impl Load {
    /// Rounds of so many `leaves` with a playout each, unless the settings say otherwise.
    pub(super) fn new(settings: &Settings, leaves: u32) -> Self {
        let playouts_per_leaf =
            settings.playouts_per_leaf.unwrap_or(1).clamp(1, Settings::MAX_PLAYOUTS_PER_LEAF);
        let most = Settings::MAX_BATCH.min(PLAYOUTS_IN_FLIGHT as u32 / playouts_per_leaf);
        let leaves = settings.batch.unwrap_or(leaves).clamp(1, most);
        Self { leaves, grown_leaves: leaves, playouts_per_leaf }
    }

    /// For a thread that plays on its own lanes. It is the same for any number of lanes, so that a search repeats.
    pub(super) fn on_lanes(settings: &Settings, size: Size) -> Self {
        let load = Self::new(settings, BATCH);
        let grows = SizeClass::of(size) == SizeClass::Small
            && settings.batch.is_none()
            && load.playouts_per_leaf == 1;
        Self { grown_leaves: if grows { GROWN_BATCH } else { load.leaves }, ..load }
    }

    /// For each of the `threads` that share some `cores`, in a search of at most `limit` playouts. More leaves are
    /// worth more than larger ones, so a leaf gets only as many playouts as the cores need to keep up.
    pub(super) fn on_queue(
        settings: &Settings,
        size: Size,
        limit: u64,
        (cores, threads): (usize, usize),
    ) -> Self {
        let needed = PLAYOUTS_FOR_A_CORES_LEAF * Size::NINE.area() / size.area() / cores;
        let usual = needed.next_power_of_two().clamp(PLAYOUTS_PER_LEAF.0, PLAYOUTS_PER_LEAF.1);
        let affordable = 1 << (limit / MIN_LEAVES).max(1).ilog2();
        let each = settings.playouts_per_leaf.unwrap_or(affordable.min(usual as u64) as u32).max(1);
        let settings = Settings { playouts_per_leaf: Some(each), ..settings.clone() };
        Self::new(&settings, (PLAYOUTS_IN_FLIGHT / each as usize / threads) as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_cores_larger_boards_and_low_limits_make_smaller_leaves() {
        let load = |size, limit, cores| {
            let load = Load::on_queue(&Settings::default(), size, limit, (cores, 4 * cores));
            (load.leaves, load.playouts_per_leaf)
        };
        assert_eq!(load(Size::NINE, u64::MAX, 2), (64, 512));
        assert_eq!(load(Size::NINE, u64::MAX, 16), (64, 64));
        assert_eq!(load(Size::NINETEEN, u64::MAX, 16), (128, 32));
        assert_eq!([100_000, 8000].map(|limit| load(Size::NINE, limit, 2).1), [16, 1]);
    }
}
