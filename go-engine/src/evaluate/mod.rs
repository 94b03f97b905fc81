//! What a search learns about a leaf: [`priors`] for its moves, and a value from [`playouts`].

mod failover;
mod ladder;
pub(crate) mod playouts;
pub(crate) mod priors;

pub use failover::Failover;
