//! The numbers that shape the search. They were chosen on games of self-play.

/// The playouts at which a move's own mean counts as much as RAVE's, when RAVE has many.
pub(super) const RAVE_EQUIVALENCE: f32 = 3500.0;

/// UCT's constant. RAVE and the priors do most of the exploring, so it is small.
pub(super) const EXPLORATION: f32 = 0.01;

/// How much of a loss a playout counts as while it is in flight.
pub(super) const VIRTUAL_LOSS: f32 = 0.25;

/// The playouts after which a move gets a node.
pub(super) const EXPAND_AFTER: u32 = 6;

/// The share of a reward that is for the margin, which keeps play sensible once the result is certain.
pub(super) const SCORE_SHARE: f32 = 0.04;

/// The leaves in a thread's batch: enough to keep its lanes full. A GPU needs more.
pub(super) const BATCH: u32 = 32;
pub(super) const LARGE_BATCH: u32 = 8192;

/// Priors, as playouts that a move is taken to have won or lost already.
pub(super) mod prior {
    /// Wins, and as many losses, for every stone.
    pub(crate) const EVEN: f32 = 6.0;
    /// Wins and losses for the pass.
    pub(crate) const PASS: (f32, f32) = (2.0, 22.0);
    /// Wins for a 3x3 shape.
    pub(crate) const SHAPE: f32 = 20.0;
    /// Wins at one, two and three steps from the last move.
    pub(crate) const NEAR: [f32; 3] = [7.0, 7.0, 4.0];
    /// Losses for a self-atari.
    pub(crate) const SELF_ATARI: f32 = 16.0;
    /// Wins for taking or saving one stone, and more than one. Running in a ladder loses as many.
    pub(crate) const ATARI: [f32; 2] = [20.0, 40.0];
    /// The share of those for starting a ladder that works.
    pub(crate) const LADDER_SHARE: f32 = 0.6;
    /// With no stone within `OPEN_STEPS`: losses on the first two lines, and wins on the third.
    pub(crate) const OPEN_EDGE: f32 = 12.0;
    pub(crate) const OPEN_STEPS: usize = 3;
    /// The share of its weight with which a prior starts RAVE too.
    pub(crate) const RAVE_SHARE: f32 = 0.4;
}
