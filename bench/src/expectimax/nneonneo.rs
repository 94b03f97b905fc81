//! nneonneo's 2048-ai, loaded from its own shared library.

use std::ffi::c_int;
use std::path::{Path, PathBuf};

use anyhow::Context;
use game2048::{Board, Direction};
use libloading::Library;

pub(super) fn path(text: &str) -> Result<PathBuf, String> {
    crate::peer_path("nneonneo", text)
}

pub(super) struct Nneonneo {
    score_move: extern "C" fn(u64, c_int) -> f32,
    /// Keeps `score_move` in memory.
    _library: Library,
}

impl Nneonneo {
    #[allow(unsafe_code)]
    pub(super) fn load(path: &Path) -> anyhow::Result<Self> {
        let load = || -> anyhow::Result<Self> {
            // SAFETY: the user vouches that this is the peer's library, whose header declares both
            // functions so. After `init_tables`, a search writes only to its own memory.
            unsafe {
                let library = Library::new(std::path::absolute(path)?)?;
                library.get::<extern "C" fn()>("init_tables")?();
                Ok(Self { score_move: *library.get("score_toplevel_move")?, _library: library })
            }
        };
        load().with_context(|| format!("cannot load nneonneo's library from {}", path.display()))
    }

    /// As its `find_best_move` chooses, without the printing.
    pub(super) fn choose(&self, board: Board) -> Option<Direction> {
        // Its first cell is in the lowest bits, and its moves are in our order.
        let bits = board.ranks().iter().rfold(0, |bits, &rank| bits << 4 | u64::from(rank));
        let mut best = (None, 0.0);
        for direction in board.legal_moves() {
            let score = (self.score_move)(bits, direction as c_int);
            if best.0.is_none() || score > best.1 {
                best = (Some(direction), score);
            }
        }
        best.0
    }
}
