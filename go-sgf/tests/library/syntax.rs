//! What the reader forgives, and what it refuses.

use std::io;

use go_sgf::{Collection, ReadError};

use crate::{clean, read};

#[test]
fn careless_syntax_is_mended() {
    for (written, meant) in [
        ("(;SiZe[9]AddBlack[aa];Black[bb];w[cc])", "(;SZ[9]AB[aa];B[bb];W[cc])"),
        ("(;FileFormat[1]GaMe[1]CA[Latin1])", "(;GM[1])"),
        ("(;AB[aa]AW[cc]AB[bb] [dd])", "(;AB[aa][bb][dd]AW[cc])"),
        ("(;C[one]N[x]C[two];C[a][b])", "(;C[one\n\ntwo]N[x];C[a\n\nb])"),
        ("(;XYZZY[a\\:b:c]T1[]GN[];B[])", "(;XYZZY[a\\:b:c]T1[]GN[];B[])"),
        ("(;SZ[]KM[]AB[]VW[];;)", "(;VW[];;)"),
        ("(SZ[9];B[aa](W[bb])()(;W[cc]))", "(;SZ[9];B[aa](;W[bb])(;W[cc]))"),
        ("(\r\nTE[x]\r\n;B[aa])", "(;TE[x];B[aa])"),
        ("( ;\tB \n[aa]\u{a0};\u{3000}W[bb] )", "(;B[aa];W[bb])"),
        ("(;B[aa](;W[bb](;B[cc])))", "(;B[aa];W[bb];B[cc])"),
        ("(;US[Name[3d]]SZ[9])", "(;US[Name[3d\\]]SZ[9])"),
        ("(;PB[[club]Ann (2k)];B[aa])", "(;PB[[club\\]Ann (2k)];B[aa])"),
        ("(;PB[Ann [2k] (KR)];B[aa])", "(;PB[Ann [2k\\] (KR)];B[aa])"),
        (
            "(;C[a [1k]: hi b [2k] or c [3k\\]];B[aa])",
            "(;C[a [1k\\]: hi b [2k\\] or c [3k\\]];B[aa])",
        ),
        ("(;PB[Lee (AI [9d])];B[aa])", "(;PB[Lee (AI [9d\\])];B[aa])"),
        ("(;C[fine :] thanks])", "(;C[fine :\\] thanks])"),
        ("(;C[a [b]Black[aa]C[\\\\])", "(;C[a [b\n\n\\\\]B[aa])"),
    ] {
        assert_eq!(clean(written), meant, "{written}");
    }
}

#[test]
fn text_around_the_games_is_skipped() {
    let header = "From: Ann (Club[3d]) <a@example.org>\nSubject: (game 2) (;-) [Go]\n\n";
    for before in
        ["", header, "Here: ", "\u{feff}\n", "<pre>", "Try (;B[dd])(;W[ee]) here\n", "Re: [Go]\n"]
    {
        for after in
            ["", ")", "\n-- \nBye (really) [ok] (;-)\n(Ann[2k])", "\x1a\0\0", "Try ;B[dd] :)"]
        {
            for game in ["(;SZ[9];B[aa])", "(SZ[9];B[aa])"] {
                assert_eq!(clean(format!("{before}{game}{after}")), "(;SZ[9];B[aa])");
            }
        }
    }
    assert_eq!(clean("<p>(GaMe[1];B[aa](;W[bb])(;W[cc]))"), "(;GM[1];B[aa](;W[bb])(;W[cc]))");
    assert_eq!(clean("Here: (;B[aa])(;B[bb])"), "(;B[aa])(;B[bb])");
    assert_eq!(clean("(;B[aa])\nand then\n(;B[bb])(SZ[9])"), "(;B[aa])(;B[bb])(;SZ[9])");
}

#[test]
fn text_loses_its_escapes() {
    let record = read("(;C[a\\]b\\\\c\\:d\\\r\ne\r\nf\rg\n\nh]LB[aa:x\\:y:z])");
    assert_eq!(record.first().text("C").unwrap(), "a]b\\c:de\nf\ng\n\nh");
    let (point, label) = record.first().values("LB").next().unwrap().split().unwrap();
    assert_eq!([point.text(), label.text()], ["aa", "x:y:z"]);
}

#[test]
fn a_fault_is_named_with_its_byte() {
    for (written, message) in [
        ("", "there is no game in the file's 0 bytes"),
        ("just (a) letter", "there is no game in the file's 15 bytes"),
        ("(;B[aa]\n;W[b", "cut short at byte 12 (line 2), where it needs the \"]\""),
        ("(;B[aa];W", "cut short at byte 9 (line 1), where it needs a value"),
        ("(;B[aa](;W[bb])", "cut short at byte 15 (line 1), where it needs a closing"),
        ("(;B[aa])(;W[bb]", "cut short at byte 15"),
        ("(;B;W[aa])", "byte 3 (line 1) is ';', where the record needs a value"),
        ("(;?)", "byte 2 (line 1) is '?'"),
        ("(;PB[é]* SZ[9])", "byte 8 (line 1) is '*'"),
        ("(;C[a [b] !;B[aa])", "byte 10 (line 1) is '!'"),
        ("(;B[aa](;W[bb]);B[cc])", "byte 15 (line 1) is ';'"),
        ("(;B[aa]);W[bb];B[cc])", "byte 7 (line 1) is ')', where the record needs to stay open"),
        (";B[aa](;W[bb])(;W[cc]))", "byte 0 (line 1) is ';', where the record needs its opening"),
        ("(;B[aa]);W[bb]\nBye", "byte 7 (line 1) is ')'"),
        ("(;B[aa]) oops ;W[bb])\nBye", "byte 7 (line 1) is ')'"),
        ("Hello\nGM[1]SZ[9](;B[bb])(;B[cc]))", "needs its opening"),
        (&format!("(;{}[])", "X".repeat(256)), "at most 255 letters"),
        ("(;\x1b[2J)", "is '\\u{1b}'"),
    ] {
        let error = Collection::read(written.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(message), "{written}: {error}");
    }
}

#[test]
fn every_start_of_a_game_is_refused() {
    let whole = "(;SZ[9]C[a\\]b 碁];B[aa](;W[bb]AB[cc][dd])(;W[cc];B[]))".as_bytes();
    for length in 2..whole.len() {
        let error = Collection::read(&whole[..length]).unwrap_err();
        assert!(matches!(error, ReadError::Truncated { byte, .. } if byte == length), "{error}");
    }
}

#[test]
fn a_file_may_fill_the_limit_and_no_more() {
    let mut bytes = vec![b'x'; Collection::MAX_BYTES];
    bytes[..4].copy_from_slice(b"(;C[");
    bytes[Collection::MAX_BYTES - 2..].copy_from_slice(b"])");
    assert_eq!(read(&bytes).games().count(), 1);
    let error = Collection::read_from(io::repeat(b' ')).unwrap_err();
    assert_eq!(error.to_string(), "the file is over the limit of 64 MiB");
}

#[test]
fn any_depth_is_read_written_played_and_dropped_on_a_small_stack() {
    const DEPTH: usize = 100_000;
    let work = || {
        // As OGS nests, and with a variation at every level, which cannot be written flat.
        for end in [")", ")(;C[x])"] {
            let record = read(format!("(;SZ[9]{}{})", "(;B[]".repeat(DEPTH), end.repeat(DEPTH)));
            assert_eq!(crate::play(&record).moves_played(), DEPTH);
            let written = record.to_string();
            assert_eq!(written.matches('(').count(), if end == ")" { 1 } else { 2 * DEPTH + 1 });
            assert!(read(written) == record.clone());
        }
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}
