//! Any bytes are refused, or are a 2048 network that plays, trains, and writes the file that it came from.

#![no_main]

use game2048::{Board, Evaluator, Network, Trainer};

const MEMORY: usize = 1 << 20;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check(input);
    // A random file would never get past the checksum, nor often past the first line of the header.
    let body = [b"2048NTUP\x01\0\0\0", input].concat();
    check(&[&body[..], &crc32fast::hash(&body).to_le_bytes()].concat());
});

fn check(file: &[u8]) {
    let trainer = Trainer::read(file, MEMORY, 0);
    let Ok(network) = Network::read(file, MEMORY) else { return assert!(trainer.is_err()) };
    for bits in [1, 0x1000_0000_0022_1346, 0xfedc_ba98_7654_3210] {
        assert!((0.0..=1.0).contains(&network.value(Board::from_bits(bits))));
    }
    let has_state = file[24..32] != [0; 8];
    let mut written = Vec::new();
    network.write(&mut written).unwrap();
    assert!(has_state || written == file);
    if let Ok(mut trainer) = trainer {
        trainer.learn_batch();
        written.clear();
        trainer.write(&mut written).unwrap();
        assert!(Trainer::read(&written[..], MEMORY, 0).is_ok() || trainer.moves() >= 1 << 62);
    }
}
