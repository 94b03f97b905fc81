//! Files and kernels, on random networks.

mod equivalence;
mod files;
