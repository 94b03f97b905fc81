//! A record of any shape is read and replayed in under 15 times its size.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use go_core::Color;
use go_sgf::{Collection, Replay};

use crate::{play, read};

thread_local! {
    /// The bytes that this thread holds, and the most that it has held.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

/// Counts a block that grows only once, since the system moves a large one without copying it.
struct Counting;

fn count(change: isize) {
    HELD.with(|held| held.update(|(now, most)| (now + change, most.max(now + change))));
}

#[allow(unsafe_code)]
// SAFETY: every call goes to the system's allocator unchanged, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.realloc(block, layout, size) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// A power of two, like the limit, so that vectors have as much spare room as they do there.
const SIZE: usize = 1 << 18;

#[test]
fn the_densest_files_of_each_shape_stay_within_the_bound() {
    let names = (0..SIZE / 6).map(|number| format!("X{number:03X}[]"));
    let names = &String::from_iter(names)[..SIZE / 2];
    let names = &names.as_bytes()[..=names.rfind(']').unwrap()];
    let shapes: [[&[u8]; 4]; 13] = [
        [b"(", b";", b"", b")"],
        [b"(;C[\x80[]", b";", b"", b")"],
        [b"(;", b"(;", b")", b")"],
        [b"(;", b"(;)", b"", b")"],
        [b"(;", b"(;)(;;", b")", b")"],
        [b"", b"(;;)", b"", b""],
        [b"(;B", b"[]", b"", b")"],
        [b"(;C", b"[]", b"", b")"],
        [b"(;C[a]C[", b"\x80]", b"", b"])"],
        [b"(;", b"a[]b[]", b"", b")"],
        [b"(;", b";B[]", b"", b")"],
        [b"(;", names, b"", b")"],
        [b"\\GS\n", b"SKI\n", b"", b"\\GE"],
    ];
    for [start, opening, closing, end] in shapes {
        let times = ((SIZE - 16) / (opening.len() + closing.len())).max(1);
        let file = [start, &opening.repeat(times), &closing.repeat(times), end].concat();
        HELD.set((0, 0));
        let record = Collection::read_from(&file[..]).unwrap();
        Replay::new(record.first()).unwrap();
        let ratio = HELD.get().1 as f64 / file.len() as f64;
        assert!(ratio < 15.0, "{ratio:.1} times {}", file[..16].escape_ascii());
    }
}

#[test]
fn a_very_long_game_keeps_a_short_history_and_all_its_prisoners() {
    // A ko that is taken back and forth, with a pass by each side for a threat.
    const ROUNDS: usize = 25_000;
    let round = "B[cb];W[];B[];W[bb];B[];W[];".repeat(ROUNDS);
    let record = read(format!("(;SZ[4]AB[ba][ab][bc]AW[ca][bb][db][cc];{round})"));
    let replay = play(&record);
    assert_eq!(replay.moves_played(), 6 * ROUNDS);
    assert!((1024..6 * ROUNDS / 2).contains(&replay.game().move_count()));
    assert_eq!(Color::BOTH.map(|color| replay.captures(color)), [ROUNDS; 2]);
    assert_eq!(replay.game().board(), Replay::new(record.first()).unwrap().game().board());
    assert!(replay.game().is_over());
}
