//! What is written reads back, here and in `sgf-parse`.

use go_core::{Color, Game, Komi, Move, Size};
use go_oracle::arbitrary::{for_all, position};
use go_sgf::{Collection, Node};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use sgf_parse::{SgfNode, go::Prop};

use crate::{play, read};

/// Both readers must find the same tree, the same names, and the same moves and comments.
pub(crate) fn assert_agrees_with_peer(record: &Collection, text: &str) {
    let theirs = sgf_parse::go::parse(text).unwrap_or_else(|error| panic!("{error}: {text}"));
    assert_eq!(theirs.len(), record.games().count());
    let mut pairs: Vec<(Node<'_>, &SgfNode<Prop>)> = record.games().zip(&theirs).collect();
    while let Some((ours, theirs)) = pairs.pop() {
        use sgf_parse::SgfProp;
        let names = theirs.properties().map(SgfProp::identifier);
        let names: Vec<_> = names.filter(|name| name != "FF" && name != "CA").collect();
        assert_eq!(Vec::from_iter(ours.properties().map(|property| property.name())), names);
        for property in theirs.properties() {
            let expected = match property {
                Prop::C(comment) => comment.text.replace("\r\n", "\n"),
                Prop::B(sgf_parse::go::Move::Move(at)) | Prop::W(sgf_parse::go::Move::Move(at)) => {
                    [at.x, at.y].iter().map(|place| char::from(b'a' + place)).collect()
                }
                Prop::Unknown(_, values) => values[0].clone(),
                _ => continue,
            };
            assert_eq!(ours.text(&property.identifier()).unwrap(), expected);
        }
        assert_eq!(ours.children().count(), theirs.children().count());
        pairs.extend(ours.children().zip(theirs.children()));
    }
}

fn awkward_text() -> impl Strategy<Value = String> {
    let pieces =
        ["]", "[", "\\", ":", ";", "(", ")", "B", "aa", " ", "\n", "é", "碁", "<&", "];W["];
    vec(select(pieces.to_vec()), 0..8).prop_map(|pieces| pieces.concat())
}

#[test]
fn any_tree_with_any_text_reads_back() {
    let nodes = vec((any::<usize>(), select(&["C", "XY"]), awkward_text()), 0..30);
    for_all(1, 300, nodes, |nodes| {
        let mut record = Collection::from_game(&Game::new(Size::NINE), Komi::default());
        let mut ids = vec![record.first().id()];
        for (pick, name, text) in &nodes {
            let id = record.add_child(ids[pick % ids.len()]);
            record.set(id, name, [text]);
            assert_eq!(record.node(id).text(name).unwrap(), *text);
            ids.push(id);
        }
        for (index, &id) in ids.iter().enumerate() {
            let is_child = |&child: &usize| nodes[child - 1].0 % child == index;
            let children = Vec::from_iter((1..ids.len()).filter(is_child).map(|child| ids[child]));
            assert_eq!(Vec::from_iter(record.node(id).children().map(Node::id)), children);
            assert!(children.iter().all(|&child| record.node(child).parent().unwrap().id() == id));
        }
        let written = record.to_string();
        assert_eq!(read(&written), record);
        assert_agrees_with_peer(&record, &written);
    });
}

#[test]
fn any_game_reads_back_and_is_valid_ff4() {
    let start = (2..=19_usize).prop_flat_map(|side| position(Size::new(side).unwrap()));
    let games = (start, vec(any::<(bool, usize)>(), 1..40), -1000..=1000_i32);
    for_all(2, 200, games, |(start, moves, komi)| {
        // SGF has no way to state a ko.
        let mut game =
            Game::from_position(go_core::Position::from_board(*start.board(), start.to_move()));
        for (is_white, pick) in moves {
            let play = start.size().points().nth(pick % (start.size().area() + 1));
            let color = Color::BOTH[usize::from(is_white)];
            let _ = game.play_allowing_repetition(color, play.map_or(Move::Pass, Move::Play));
        }
        let komi = Komi::new(f64::from(komi) * if komi % 2 == 0 { 0.25 } else { 1.0 }).unwrap();
        let written = Collection::from_game(&game, komi).to_string();
        let record = read(&written);
        let replay = play(&record);
        assert!(replay.game().moves().eq(game.moves()));
        assert_eq!((replay.game().position(), replay.komi()), (game.position(), Ok(Some(komi))));
        assert_agrees_with_peer(&record, &written);
        sgf_parse::go::parse(&written).unwrap()[0].validate().unwrap();
    });
}

#[test]
fn whatever_is_read_is_written_and_read_back_the_same() {
    let pieces: Vec<&[u8]> = vec![
        b"(;", b";", b"(", b")", b")", b"B[aa]", b"W[", b"C[", b"C[x]", b"KM[", b"375", b"]", b"]",
        b"[", b"\\", b" ", b"\r\n", b"SiZe[9]", b"AB[]", b"x", b"\x83", b"\xe9", b"CA[GBK]",
    ];
    let read_count = std::cell::Cell::new(0);
    for_all(3, 20_000, vec(select(pieces), 0..10), |pieces| {
        let bytes = [b"(;", &pieces.concat()[..], b")"].concat();
        if let Ok(record) = Collection::read(&bytes) {
            assert_eq!(read(record.to_string()), record);
            // A space keeps a move off the parser's shortcut.
            if !bytes.contains(&b'\\') && !record.to_string().contains("\\]") {
                let spaced = record.to_string().replace("[aa];", "[aa] ;");
                assert_eq!(read(spaced), record);
            }
            read_count.set(read_count.get() + 1);
        }
    });
    assert!(read_count.get() > 0);
}

#[test]
fn an_edit_keeps_its_place_and_the_rest() {
    let mut record = read("(;N[a]C[old]XY[1][2];B[aa])");
    let root = record.first().id();
    record.add_comment(root, "new]");
    record.set(root, "N", [""; 0]);
    record.set(root, "CA", ["Latin1"]);
    record.set(root, "LB", ["aa:1", "bb:2"]);
    let expected = "(;FF[4]CA[UTF-8]C[old\n\nnew\\]]XY[1][2]LB[aa:1][bb:2]\n;B[aa])\n";
    assert_eq!(record.to_string(), expected);
}
