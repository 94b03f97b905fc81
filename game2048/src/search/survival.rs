//! The chance to survive a few spawns, which decides among moves that all look lost.

use super::chance_node::Afterstate;
use super::replies::Replies;
use crate::{FourOdds, Spawn};

/// It has no cache, so it looks no further than this.
const MAX_SPAWNS: u8 = 5;

const CERTAIN: u32 = 1 << 30;

/// The chance, out of 2^30, that the best play survives as many spawns as the node has depth, and at least one.
pub(super) fn chance(node: Afterstate, four_odds: FourOdds) -> u32 {
    survives(Afterstate { depth: node.depth.clamp(1, MAX_SPAWNS), ..node }, four_odds)
}

fn survives(node: Afterstate, four_odds: FourOdds) -> u32 {
    let cells = node.empty_cells();
    // Only a full board is lost.
    if cells > node.depth.into() {
        return CERTAIN;
    }
    let mut sum = 0;
    for spawn in [Spawn::Two, Spawn::Four] {
        for slides in Replies::new(node.board, spawn as u16) {
            let mut best = 0;
            for board in slides {
                if board != 0 && best < CERTAIN {
                    best =
                        best.max(survives(Afterstate { board, depth: node.depth - 1 }, four_odds));
                }
            }
            sum += u64::from(best) * u64::from(four_odds.weight(spawn));
        }
    }
    (sum / u64::from(FourOdds::CERTAIN * cells)) as u32
}
