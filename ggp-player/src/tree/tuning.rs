//! The numbers that shape the search.

/// UCB1's exploration constant, for goals from 0 to 1 and counts of descents.
pub(super) const EXPLORATION: f32 = 0.25;

/// The share of a role's choices that are random, where several roles choose at once.
pub(super) const RANDOM_MOVES: f32 = 0.2;

/// A leaf gets `MOVES_PER_LEAF / mean playout length` playouts, so that they take a little longer
/// than adding the leaf does.
pub(super) const MOVES_PER_LEAF: u64 = 384;

/// The most playouts for a leaf.
pub(super) const MAX_PER_LEAF: u64 = 64;

/// With a limit of playouts, a leaf gets at most `limit / MIN_LEAVES` of them, and at least 1.
pub(super) const MIN_LEAVES: u64 = 4096;

/// With a limit of playouts, at most `limit / MIN_ROUNDS` are in flight, so that later descents
/// learn from earlier ones.
pub(super) const MIN_ROUNDS: u64 = 64;

/// How many nodes are searched, breadth first from the old root, to find the new root.
pub(super) const MAX_REUSE_SEARCH: usize = 50_000;
