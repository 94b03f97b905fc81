//! Runs a model on the kernels: [`pack`] lays out its weights once, and [`forward`] goes through its layers.

mod conv;
mod forward;
mod layout;
mod memory;
mod pack;
mod sparse;

pub(crate) use forward::Runner;
pub(crate) use pack::Packed;
