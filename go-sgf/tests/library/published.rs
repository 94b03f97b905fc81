//! The public records in `../shared/sgf`.

use std::fs;

use go_core::Komi;

use crate::round_trip::assert_agrees_with_peer;
use crate::{play, read, stones};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/sgf");

#[test]
#[ignore = "needs ../shared/sgf"]
fn every_record_ends_on_its_position_however_it_is_saved() {
    let table = fs::read_to_string(format!("{FOLDER}/expected.tsv")).unwrap();
    let is_record = |entry: &fs::DirEntry| entry.path().extension().is_some_and(|end| end == "sgf");
    let records = fs::read_dir(FOLDER).unwrap().map(Result::unwrap).filter(is_record).count();
    assert_eq!(table.lines().count(), records + 1);
    for row in table.lines().skip(1) {
        let [file, size, komi, moves, black, white, ..] = Vec::from_iter(row.split('\t'))[..]
        else {
            panic!("{row}")
        };
        let bytes = fs::read(format!("{FOLDER}/{file}")).unwrap();
        let text = read(&bytes).to_string();
        let saved = [
            bytes,
            text.clone().into(),
            format!("\u{feff}Subject: (a game)\n\n{text}\nBye :-)").replace('\n', "\r\n").into(),
            text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            encoding_rs::GB18030.encode(&text).0.into(),
            encoding_rs::SHIFT_JIS.encode(&text).0.into(),
            encoding_rs::BIG5.encode(&text).0.into(),
        ];
        for bytes in saved {
            let record = read(bytes);
            let replay = play(&record);
            assert_eq!(stones(replay.game()), [black, white], "{file}");
            assert_eq!(replay.game().size().to_string(), size, "{file}");
            assert_eq!(replay.komi().unwrap(), komi.parse::<Komi>().ok(), "{file}");
            assert_eq!(replay.moves_played().to_string(), moves, "{file}");
        }
        assert_agrees_with_peer(&read(&text), &text);
    }
}

#[test]
#[ignore = "needs ../shared/sgf"]
fn names_are_decoded() {
    for (file, property, start) in [
        ("gb2312-names", "PB", "古力"),
        ("shift-jis-names", "PB", "井山"),
        ("shift-jis-nihon-kiin", "TE", "第1回ソパルコサノル"),
        ("gb-problem-no-charset", "C", "【第三型】"),
        ("fox-game", "BR", "15级"),
    ] {
        let record = read(fs::read(format!("{FOLDER}/{file}.sgf")).unwrap());
        let text = record.first().text(property).unwrap();
        assert!(text.starts_with(start), "{file}: {text}");
    }
}
