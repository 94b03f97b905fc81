//! The numbers that shape the search.

/// UCB1's constant, for goals from 0 to 1 and counts of leaves.
pub(super) const EXPLORATION: f32 = 0.25;

/// The share of a role's choices that are random, where several roles choose at once.
pub(super) const RANDOM_MOVES: f32 = 0.2;

/// A leaf gets playouts of about this many moves in all, so that they take a little longer than adding it.
pub(super) const MOVES_PER_LEAF: u64 = 384;

/// The most playouts for a leaf.
pub(super) const MOST_PER_LEAF: u64 = 64;

/// A limit of playouts is spread over at least this many leaves, if it has that many playouts...
pub(super) const LEAST_LEAVES: u64 = 4096;

/// ...and over at least this many rounds, each of which learns from those before.
pub(super) const LEAST_ROUNDS: u64 = 64;

/// The nodes nearest to the old root, among which the new one is looked for.
pub(super) const NEAR_NODES: usize = 50_000;
