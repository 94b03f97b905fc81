//! The rules, the playout and their text.

mod batches;
mod bitboards;
mod contract;
mod counts;
mod custom;
mod keys;
mod lanes;
mod oracle;
mod pass_alive;
mod rules;
mod rulesets;
mod sets;
mod sites;
mod symmetries;
mod text;

use go_core::Size;

/// The smallest sizes, and those on each side of a change of stride or packing.
fn boundary_sizes() -> [Size; 10] {
    [2, 4, 9, 10, 12, 13, 14, 15, 16, 19].map(|side| Size::new(side).unwrap())
}
