//! The numbers that shape the search. They were chosen on games of self-play.
//! The priors' numbers are in `evaluate/priors.rs`.

/// `k` in RAVE's schedule: a move's own mean and its RAVE mean count equally after about `k` playouts.
pub(super) const RAVE_EQUIVALENCE: f32 = 3500.0;

/// UCT's constant `c`. RAVE and the priors do most of the exploring, so it is small.
pub(super) const EXPLORATION: f32 = 0.01;

/// How much of a loss a playout counts as while it is in flight.
pub(super) const VIRTUAL_LOSS: f32 = 0.25;

/// A move gets a node after this many playouts.
pub(super) const EXPAND_AFTER: u32 = 6;

/// `reward = (1 - SCORE_SHARE) * win + SCORE_SHARE * margin`. The margin keeps play sensible once the
/// result is certain.
pub(super) const SCORE_SHARE: f32 = 0.04;

/// The leaves in a thread's batch. A device without a queue needs more.
pub(super) const BATCH: u32 = 32;
pub(super) const LARGE_BATCH: u32 = 8192;

/// A batch lasts as long as its longest playout. On small boards AVX-512 plays all of `BATCH` at once, and a third
/// of its lanes would idle, so there a batch grows to this in a large tree.
pub(super) const GROWN_BATCH: u32 = 256;

/// A prior of `n` playouts starts RAVE with `RAVE_PRIOR_SHARE * n` of them.
pub(super) const RAVE_PRIOR_SHARE: f32 = 0.4;

/// A worker publishes this many nodes, and at each the moves that have more than `1 / SHARED_DIVISOR` of its playouts.
pub(super) const SHARED_NODES: usize = 64;
pub(super) const SHARED_DIVISOR: u64 = 512;

/// How much a worker favours the moves that it has searched more than the others have, and the playouts below which
/// that fades.
pub(super) const AFFINITY: f32 = 0.04;
pub(super) const AFFINITY_PLAYOUTS: f32 = 100.0;
