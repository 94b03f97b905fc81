//! Each line of any bytes gets at most one well-formed reply, and a refusal changes nothing.

#![no_main]

use std::io;

use go_engine::{Engine, Settings, gtp::Server};
use go_simd::Simd;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut settings = Settings::default();
    settings.playouts_per_candidate = Some(1);
    let mut server = Server::new(Engine::new(Simd::widest(), settings));
    // A small board keeps searches quick, and makes captures and kos easy to reach.
    server.serve(&b"boardsize 3"[..], io::sink(), io::sink()).unwrap();

    for line in input.split_inclusive(|&byte| byte == b'\n') {
        // It would open whatever file the bytes happen to name.
        let letters = line.iter().filter(|byte| !byte.is_ascii_control());
        if String::from_iter(letters.map(|&byte| char::from(byte))).contains("loadsgf") {
            continue;
        }
        let before = (server.game().clone(), server.komi());
        let mut reply = Vec::new();
        server.serve(line, &mut reply, io::sink()).unwrap();
        let reply = String::from_utf8(reply).unwrap();
        if !reply.is_empty() {
            assert!(reply.starts_with(['=', '?']));
            assert_eq!(reply.find("\n\n"), Some(reply.len() - 2));
            assert!(!reply.contains(|symbol: char| symbol.is_control() && symbol != '\n'));
        }
        if !reply.starts_with('=') {
            assert_eq!((server.game().clone(), server.komi()), before);
        }
        assert!(!reply.contains("search failed"));
    }
});
