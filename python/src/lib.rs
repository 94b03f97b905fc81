//! The native part of the Python package. Doc comments on what Python sees are its docstrings.

#![cfg(feature = "python")]

mod arguments;
mod arrays;
mod envs;
mod go;
mod interrupt;
mod solver;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::envs::{Env, Game2048Env, GdlEnv, GoEnv, IllegalActionError};
    #[pymodule_export]
    use crate::go::{GoAnalysis, GoCount, GoEngine, GoGame, GoPlayouts, GoRecord, playouts};
    #[pymodule_export]
    use crate::solver::Game2048Solver;
    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "Python's name")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
