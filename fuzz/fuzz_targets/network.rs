//! Any bytes give a one-line error or a network, on which the kernels and the plain code agree.

#![no_main]

use go_net::go_core::Size;
use go_net::random::{Block, Recipe};
use go_net::{Features, Network, RawOutput, Session};

const LIMIT: usize = 1 << 20;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check(bytes);
    // Few inputs would get past the header by themselves, so each is also a list of edits to a sound file.
    let Some((&choice, edits)) = bytes.split_first() else { return };
    let (version, text) = (8 + u32::from(choice % 9), choice >= 128);
    let blocks = vec![Block::Nested(vec![Block::Pooling])];
    let small =
        Recipe { trunk: 2, inner: 1, pooled: 1, first_side: 1, blocks, ..Recipe::default() };
    let mut file = Recipe { version, text, activation: "ACTIVATION_MISH", ..small }.file();
    for &[kind, high, low, byte] in edits.as_chunks().0.iter().take(8) {
        let place = usize::from(u16::from_be_bytes([high, low])) % file.len();
        match kind % 4 {
            0 => file.insert(place, byte),
            1 => _ = file.remove(place),
            _ => file[place] = byte,
        }
    }
    check(&file);
});

fn check(file: &[u8]) {
    let network = match Network::from_bytes_with_limit(file, LIMIT) {
        Ok(network) => network,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    let size = Size::new(4).unwrap();
    let spatial =
        (0..size.area() * Features::SPATIAL).map(|index| f32::from(index % 11 == 0)).collect();
    let inputs = [Features { spatial, global: [0.5; Features::GLOBAL] }];
    let answers = [Session::new(&network), Session::plain(&network)].map(|mut session| {
        let mut outputs = [RawOutput::default()];
        session.run(size, &inputs, &mut outputs).map(|()| outputs)
    });
    assert_eq!(answers[0], answers[1]);
}
