//! Whatever reads as a snapshot, a task or a share is written back as the same bytes, and can be merged.

#![no_main]

use ggp_merge::{Key, Level, Rule, Share, Snapshot, Task};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // The second has the right checksum, which a fuzzer would never find.
    let mut sealed = [b"GGPM\x01", input].concat();
    sealed.extend(Key::of(&sealed).0.to_le_bytes());
    for bytes in [input, &sealed] {
        if let Ok(task) = Task::from_bytes(bytes) {
            assert_eq!(task.to_bytes(), bytes);
        }
        if let Ok(mut share) = Share::from_bytes(bytes) {
            assert_eq!(share.to_bytes(), bytes);
            share.top.add(&share.top.clone());
            assert_eq!(Share::from_bytes(&share.to_bytes()), Ok(share));
        }
        if let Ok(snapshot) = Snapshot::from_bytes(bytes) {
            assert_eq!(snapshot.to_bytes(), bytes);
            let (mut level, moves) = (Level::new(snapshot.stamp), snapshot.children().len());
            level.insert(snapshot).unwrap();
            assert!(Rule::ALL.iter().all(|&rule| level.ranking(rule).len() == moves));
        }
    }
});
