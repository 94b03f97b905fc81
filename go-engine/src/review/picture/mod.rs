//! A review's pictures, as SVG.

mod board;
mod graph;
mod svg;

pub use board::board;
pub use graph::{graph, graph_with};
