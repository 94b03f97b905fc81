//! The weights that the search shares with the build script, which makes the tables.

/// Values and weights are fixed-point numbers, in which this stands for 1.
pub(crate) const UNIT: i32 = 32;
pub(crate) const ALIVE_BONUS: i32 = 200_000 * UNIT;
pub(crate) const MERGE_WEIGHT: i32 = 700 * UNIT;
pub(crate) const MONOTONICITY_WEIGHT: i32 = -47 * UNIT;

/// An upper bound on the value of any board.
pub(crate) const MAX_VALUE: i32 = 8 * (ALIVE_BONUS + 4 * MERGE_WEIGHT);

/// The low bits of a value in the vector kernel's table, which count the lines that moved.
pub(crate) const MOVED_BITS: i32 = 3;

/// `rank^4`, in which monotonicity is measured.
pub(crate) const fn fourth_power(rank: u8) -> u16 {
    (rank as u16).pow(4)
}
