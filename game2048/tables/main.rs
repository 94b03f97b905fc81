//! The build script. It writes the tables of all 65,536 lines, which as constants would take the compiler 20 s.

mod heuristic;
mod line;
#[path = "../src/heuristic/weights.rs"]
mod weights;

use std::path::Path;
use std::{env, fs, io};

use weights::{MAX_VALUE, MOVED_BITS};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=tables");
    let value = |line| heuristic::value(line::ranks(line));
    write("slid", |line| line::both_ways(line).map(|slid| (slid.into(), 2)))?;
    write("values", |line| [(value(line).into(), 4)])?;
    // `Slides`, in `src/search/slides.rs`.
    write("slides", |line| {
        let [first, last] = line::both_ways(line);
        let changes = line::upright(line ^ first) | line::upright(line ^ last) << 4;
        [(changes as i64, 8), (value(first).into(), 4), (value(last).into(), 4)]
    })?;
    // `Entry`, in `src/search/leaves/avx2.rs`.
    write("entries", |line| {
        let ranks = |slid| (u32::from_be_bytes(line::ranks(slid)).into(), 4);
        let packed_value = |slid| {
            // Clamped so that sums cannot overflow. A line this bad makes the whole board negative anyway.
            let value = (value(slid) + heuristic::cells_value(line::ranks(slid))).max(-MAX_VALUE);
            ((value << MOVED_BITS | i32::from(slid != line)).into(), 4)
        };
        let [first, last] = line::both_ways(line);
        [ranks(first), ranks(last), packed_value(first), packed_value(last)]
    })
}

/// `entry` gives each field's value and its size in bytes. They are written in the target's byte order.
fn write<const N: usize>(name: &str, entry: impl Fn(u16) -> [(i64, usize); N]) -> io::Result<()> {
    let is_big_endian = env::var("CARGO_CFG_TARGET_ENDIAN").is_ok_and(|order| order == "big");
    let mut bytes = Vec::new();
    for (field, size) in (0..=u16::MAX).flat_map(entry) {
        let (big, little) = (field.to_be_bytes(), field.to_le_bytes());
        bytes.extend_from_slice(if is_big_endian { &big[8 - size..] } else { &little[..size] });
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join(name), bytes)
}
