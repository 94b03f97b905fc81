//! What a player answers: a move, or why there is none.

use std::fmt;

/// Why there is no move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// The state is terminal.
    #[error("the game is over")]
    Over,
    /// The rules give this role no legal move.
    #[error("`{0}` has no legal move, though the game is not over")]
    Stuck(String),
    /// The settings require a network, and grounding failed.
    #[error("cannot ground the rules: {0}")]
    Grounding(gdl::Error),
    /// The reasoner could not even find the legal moves.
    #[error(transparent)]
    Reasoner(#[from] gdl::Error),
    /// The search failed, for this reason.
    #[error("cannot search: {0}")]
    Search(String),
    /// These moves are not a legal joint move.
    #[error("`{0}` is not a legal move for each role that has one")]
    Illegal(String),
}

/// A move, and what the search knew.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The move, as the rules spell it.
    pub choice: String,
    /// The mean goal of the playouts after the move, or `None` if it was the only one.
    pub mean_goal: Option<f64>,
    /// The goal that the move is proven to get if every role maximises its own. In a puzzle, the
    /// goal of the best line found.
    pub proven: Option<u8>,
    /// How many searches were merged: one for each of the player's threads, and each worker that
    /// answered.
    pub workers: usize,
    /// The visits of those searches' roots, including visits kept from earlier moves and those that
    /// ended at a proven node.
    pub visits: u64,
    /// The random games that its own threads played to the end for this move.
    pub playouts: u64,
    /// What was wrong with the game, or cut the search short.
    pub warnings: Vec<String>,
}

impl fmt::Display for Decision {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { choice, workers, visits, .. } = self;
        match (self.proven, self.mean_goal) {
            (Some(goal), _) => write!(formatter, "{choice}, sure of {goal}")?,
            (None, Some(mean)) => write!(formatter, "{choice}, expecting {mean:.1}")?,
            (None, None) => formatter.write_str(choice)?,
        }
        let plural = if *workers == 1 { "" } else { "s" };
        write!(formatter, "; merged {workers} worker{plural}, {visits} playouts")
    }
}
