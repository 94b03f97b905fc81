//! The 3x3 shapes in which a move is usually good. They may change in a later release.
//!
//! ```
//! use go_core::{Board, Color, shapes};
//!
//! let board: Board = ". . . . .
//!                     . X O X .
//!                     . . . . .
//!                     . . . . .
//!                     . . . . .".parse()?;
//! assert!(shapes::points(&board, Color::Black).contains("C3".parse()?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod formula;

pub(crate) use formula::Surroundings;

use crate::{Board, Color, PointSet};

/// Each shape also matches when rotated or mirrored, and with either colour as `X`. They follow the
/// ideas of MoGo (Gelly, Wang, Munos and Teytaud, 2006).
///
/// | Mark | Means | Mark | Means |
/// | --- | --- | --- | --- |
/// | `*` | The move, for either side | `+` | The move, for `X` alone |
/// | `X`, `O` | A stone | `x`, `o` | Anything but that stone |
/// | `.` | An empty point | `#` | Off the board |
/// | `?` | Anything | | |
#[rustfmt::skip]
pub const PICTURES: &[[&str; 3]] = &[
    // A hane that encloses.
    ["X O X",
     ". * .",
     "? ? ?"],
    // A hane that cannot be cut.
    ["X O .",
     ". * .",
     "? . ?"],
    // A bend.
    ["X O ?",
     "X * .",
     "? . ?"],
    // A hane at the head of two stones.
    ["X O O",
     ". + .",
     "? . ?"],
    // A cut that is not protected.
    ["X O ?",
     "O * o",
     "? o ?"],
    // A cut that has been peeped at.
    ["X O ?",
     "O * X",
     "? ? ?"],
    // A push through a one-point jump.
    ["? X ?",
     "O * O",
     "o o o"],
    // A chase along the edge.
    ["X . ?",
     "O * ?",
     "# # #"],
    // A block of a cut on the edge.
    ["? X ?",
     "x * O",
     "# # #"],
    // A diagonal attachment.
    [". O .",
     "X * .",
     ". . ."],
];

/// The empty points where a move of `mover`'s fits one of the [`PICTURES`], legal or not.
pub fn points(board: &Board, mover: Color) -> PointSet {
    let (own, enemy, empty) = (board.stones(mover), board.stones(!mover), board.empty_points());
    empty.keep_words(|word| {
        let [own, enemy, empty] = [&own, &enemy, &empty].map(|set| set.surroundings(word));
        Surroundings { x: own, o: enemy, empty }.fit(u64::MAX)
            | Surroundings { x: enemy, o: own, empty }.fit(0)
    })
}
