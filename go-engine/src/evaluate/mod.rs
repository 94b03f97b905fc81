//! What a search learns about a leaf: from [`priors`] and [`playouts`], or from an [`evaluator`] such as a
//! [`network`].

pub(crate) mod cache;
pub(crate) mod evaluator;
mod expansion;
mod failover;
mod ladder;
pub(crate) mod network;
pub(crate) mod playouts;
pub(crate) mod priors;
mod stones;

use go_core::Color;

pub(crate) use expansion::Expansion;
pub use failover::Failover;

/// Multiplying by this turns a value from Black's side to `color`'s, or back.
pub(crate) fn sign(color: Color) -> f32 {
    if color == Color::Black { 1.0 } else { -1.0 }
}
