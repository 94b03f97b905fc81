//! Moves that an analysis is told to leave out.

use go_core::{Color, Move, Size};

/// What GTP's `avoid` and `allow` ask for. The default forbids nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Restrictions {
    /// For each colour and [`Move::index`], the first depth at which the move may be searched. The root's
    /// moves have depth 0. It is empty if nothing is forbidden.
    until_depth: Vec<[u32; 2]>,
}

impl Restrictions {
    pub(crate) const NONE: &Self = &Self { until_depth: Vec::new() };

    pub(crate) fn forbid(&mut self, size: Size, color: Color, play: Move, until_depth: u32) {
        self.until_depth.resize(size.area() + 1, [0; 2]);
        let depth = &mut self.until_depth[play.index(size)][color.index()];
        *depth = until_depth.max(*depth);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.until_depth.is_empty()
    }

    pub(crate) fn allows(&self, size: Size, color: Color, play: Move, depth: usize) -> bool {
        self.until_depth
            .get(play.index(size))
            .is_none_or(|until| depth >= until[color.index()] as usize)
    }
}
