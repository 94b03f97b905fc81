//! Which groups have room for two eyes. The others can live only in seki, or by connecting.

use go_core::{Board, Color, PointSet};

use crate::endgame::sacrifice::is_killing_shape;

/// The groups of one colour, on a board without dead stones. Here a group is all the stones that its
/// own eye spaces join together, with those spaces.
pub(super) struct Groups {
    /// The groups that have two eyes, or a space too large to be reduced to one.
    pub(super) two_eyed: PointSet,
    /// All the others.
    pub(super) eye_poor: PointSet,
}

impl Groups {
    /// With only enclosed regions as eye spaces.
    pub(super) fn enclosed(cleared: &Board, color: Color) -> Self {
        Self::new(cleared, color, PointSet::empty(cleared.size()))
    }

    /// An eye space is an enclosed region, or the part of `likely` that touches no enemy stone.
    pub(super) fn new(cleared: &Board, color: Color, likely: PointSet) -> Self {
        let (own, empty) = (cleared.stones(color), cleared.empty_points());
        let open = likely - cleared.stones(!color).neighbors();
        let spaces = empty & (cleared.ownership().area(color) | open);
        let mut eyes = [PointSet::empty(cleared.size()); 2];
        let single_eyes = cleared.eyes(color);
        let spaces_with_eyes = spaces.components().filter_map(|space| match space.len() {
            1 => (!(space & single_eyes).is_empty()).then_some((space, false)),
            _ => Some((space, space.len() > 6 || !is_killing_shape(space))),
        });
        for (space, holds_two) in spaces_with_eyes {
            let group = space.fill(own | spaces);
            eyes[1] |= if holds_two { group } else { group & eyes[0] };
            eyes[0] |= group;
        }
        // A ring of stones can live with eyes that look false.
        let two_eyed = eyes[1] | cleared.pass_alive(color, false).stones.fill(own | spaces);
        Self { two_eyed, eye_poor: (own - two_eyed).fill(own | spaces) }
    }
}
