//! The tables that the build script, `tables/main.rs`, makes. Each has an entry for every line.

macro_rules! table {
    ($name:literal) => {
        bytemuck::must_cast(*include_bytes!(concat!(env!("OUT_DIR"), "/", $name)))
    };
}
pub(crate) use table;

/// Each line slid towards its first cell, and towards its last.
pub(crate) static SLID: [[u16; 2]; 1 << 16] = table!("slid");
