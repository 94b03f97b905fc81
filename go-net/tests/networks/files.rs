//! A sound file reads the same however it is saved, and any other gets an error that names the cause.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use go_net::go_core::Size;
use go_net::random::Recipe;
use go_net::{Features, Network, RawOutput, ReadError, RunError, Session};

fn tiny() -> Recipe {
    Recipe { trunk: 3, inner: 2, pooled: 1, first_side: 1, ..Recipe::default() }
}

fn text() -> String {
    String::from_utf8(Recipe { text: true, ..tiny() }.file()).unwrap()
}

/// The text file, with the first `from` changed. A space stands for a line's end.
fn edited(from: &str, to: &str) -> Vec<u8> {
    let [from, to] = [from, to].map(|words| words.replace(' ', "\n"));
    assert!(text().contains(&from), "{from:?}");
    text().replacen(&from, &to, 1).into_bytes()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn position() -> Features {
    Features { spatial: vec![1.0; 4 * Features::SPATIAL], global: [0.5; Features::GLOBAL] }
}

fn answer(file: &[u8]) -> Result<RawOutput, RunError> {
    let mut output = [RawOutput::default()];
    Session::new(&Network::from_bytes(file).unwrap()).run(Size::MIN, &[position()], &mut output)?;
    Ok(output[0].clone())
}

#[track_caller]
fn assert_refused(file: &[u8], cause: &str) {
    for file in [file, &gzip(file)] {
        let message = Network::from_bytes(file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn every_form_of_every_version_gives_the_same_answer() {
    for version in 8..=16 {
        let binary = Recipe { version, ..tiny() }.file();
        let text = Recipe { version, text: true, ..tiny() }.file();
        let from_windows =
            format!("\u{feff}{}", str::from_utf8(&text).unwrap().replace('\n', "\r\n"));
        let in_two_members = [gzip(&binary[..700]), gzip(&binary[700..])].concat();
        let expected = answer(&binary).unwrap();
        for file in [gzip(&binary), gzip(&text), text, from_windows.into_bytes(), in_two_members] {
            assert_eq!(answer(&file).unwrap(), expected);
        }
        assert_eq!(expected.misc[4..] == [0.0; 2], version == 8);
        let network = Network::from_bytes(&binary).unwrap();
        assert_eq!((network.name(), network.version()), ("random-0", version));
        assert_eq!(
            network.multipliers().shortterm_score_error,
            if version >= 13 { 150.0 } else { 30.0 }
        );
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let (binary, text) = (tiny().file(), text().into_bytes());
    // The last line's end carries nothing, and the first bytes are not yet a network's.
    for file in [&gzip(&binary), &binary[..binary.len() - 1], &text[..text.len() - 1]] {
        for length in (12..file.len()).rev().step_by(3) {
            let error = Network::from_bytes(&file[..length]).unwrap_err();
            assert!(matches!(error, ReadError::Truncated), "{length}: {error}");
        }
    }
}

#[test]
fn damage_to_a_packed_file_is_found() {
    let file = gzip(&tiny().file());
    // The first ten bytes are gzip's header, which the checksum does not cover.
    for place in (10..file.len()).rev().step_by(3) {
        let mut damaged = file.clone();
        damaged[place] ^= 1;
        let error = Network::from_bytes(&damaged).unwrap_err();
        assert!(matches!(error, ReadError::Corrupt(_) | ReadError::Truncated), "{place}: {error}");
    }
}

#[test]
fn foreign_files_are_named() {
    assert_refused(b"", "an empty file");
    assert_refused(b"1\n0.0123 -0.456 0.7\n", "Leela Zero");
    assert_refused(b"\x08\x07\x12\x07pytorch\x1a\x032.1", "ONNX");
    assert_refused(b"PK\x03\x04\0\0", "PyTorch checkpoint");
    assert_refused(b"\n<!DOCTYPE html>\n<html>", "a web page");
    assert_refused(b"(;GM[1]SZ[19])", "SGF");
    assert_refused(b"version https://git-lfs.github.com/spec/v1\n", "Git LFS");
    assert_refused(&[0xff; 600], "some other kind of file");
    assert!(matches!(Network::open("no such file"), Err(ReadError::Io(_))));
}

#[test]
fn what_we_lack_is_refused_by_name() {
    assert_refused(&edited("random-0 15", "random-0 7"), "model version 7");
    assert_refused(&edited("random-0 15", "random-0 17"), "model version 17");
    assert_refused(&edited("150 0", "150 1"), "human-style");
    assert_refused(&edited("150 0 0", "150 0 1"), "pass-alive");
    assert_refused(&edited("0 0 trunk", "0 5 trunk"), "a later KataGo");
    assert_refused(&edited("0 0 0 0 0 0 conv", "1 0 0 0 0 0 conv"), "RMS");
    assert_refused(&edited("gpool_block", "transformer_ffn_block"), "transformer_ffn_block");
    assert_refused(&edited("RELU", "SILU"), "ACTIVATION_SILU");
    assert_refused(&edited("conv 3 3", "conv 5 5"), "5x5 convolution");
    assert_refused(&edited("22 3 1 1", "22 3 2 2"), "dilated");
    let deep = (0..5).fold(vec![], |inner, _| vec![go_net::random::Block::Nested(inner)]);
    assert_refused(&Recipe { blocks: deep, ..tiny() }.file(), "nested over 4 deep");
}

#[test]
fn layers_that_do_not_fit_are_refused() {
    assert_refused(&edited("dense 19 3", "dense 19 4"), "4 channels where 3 are needed");
    assert_refused(&edited("conv 3 3 3 2", "conv 3 3 3 0"), "no channels");
    assert_refused(&edited("conv 3 3 3 2", "conv 3 3 3 -2"), "\"-2\" is not a count of channels");
    assert_refused(&edited("0.25 150", "0.25 0"), "multiplier 0");
    assert_refused(&[tiny().file(), tiny().file()].concat(), "more follows");
}

#[test]
fn a_header_may_not_claim_more_than_the_limit() {
    // No weights follow, so a reader that believed the header would find the file cut short.
    let header = b"big 8 22 19 trunk 1 2048 1 1 1 1 conv 7 7 22 2048 1 1 ";
    let error = Network::from_bytes_with_limit(header, 1 << 20).unwrap_err();
    assert!(
        matches!(error, ReadError::TooLarge { claimed: 12_845_056, limit: 1_048_576 }),
        "{error}"
    );
    assert_refused(&edited("conv 3 3 3 2", "conv 3 3 3 4000000000"), "4000000000 channels");
    assert_refused(&edited("trunk 2", "trunk 4000000000"), "not a kind of block");
}

#[test]
fn weights_must_be_finite() {
    for weight in ["nan", "inf", "-inf", "1e39"] {
        assert_refused(
            &edited("dense 19 3 ", &format!("dense 19 3 {weight} ")),
            "\"dense\" has a weight that is not finite",
        );
    }
    let mut binary = tiny().file();
    let first = binary.windows(5).position(|bytes| bytes == b"@BIN@").unwrap() + 5;
    binary[first..][..4].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_refused(&binary, "\"conv\" has a weight that is not finite");
    // The norm would take the root of a negative number.
    assert_refused(&edited("0.001", "-9"), "\"norm\" has a weight that is not finite");
}

#[test]
fn a_bad_batch_is_refused_and_leaves_no_trace() {
    let file = Recipe::default().file();
    let network = Network::from_bytes(&file).unwrap();
    for mut session in [Session::new(&network), Session::plain(&network)] {
        let mut outputs = vec![RawOutput::default(); 2];
        let mut after = |second| session.run(Size::MIN, &[position(), second], &mut outputs);
        let filled = |number| Features { spatial: vec![number; 88], ..position() };
        assert_eq!(
            after(Features::default()),
            Err(RunError::Shape { index: 1, found: 0, expected: 88 })
        );
        assert_eq!(after(filled(f32::NAN)), Err(RunError::InputNotFinite(1)));
        assert_eq!(after(filled(f32::MAX)), Err(RunError::OutputNotFinite(1)));
        assert_eq!(after(position()), Ok(()));
        assert_eq!(outputs[1], answer(&file).unwrap());
        assert_eq!(
            session.run(Size::MIN, &[], &mut outputs),
            Err(RunError::Counts { inputs: 0, outputs: 2 })
        );
        assert_eq!(session.run(Size::MIN, &[], &mut []), Ok(()));
    }
}

#[test]
fn multiply_adds_are_counted_as_the_kernels_do_them() {
    let recipe = Recipe { blocks: vec![go_net::random::Block::Ordinary], version: 8, ..tiny() };
    let network = Network::from_bytes(&recipe.file()).unwrap();
    // The block has 12 pairs of channels and the heads 15. 19x19 takes 27 products along each axis.
    assert_eq!(network.multiply_adds(Size::NINETEEN), 12 * 27 * 27 + 15 * 361);
}
