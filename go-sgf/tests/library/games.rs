//! From a record to a position.

use go_core::{Color, Ruleset};
use go_sgf::Replay;

use crate::{play, read, stones};

#[test]
fn stones_come_from_set_up_and_moves() {
    use Color::{Black, White};
    for (nodes, black, white, to_move, moves) in [
        (";HA[2]", "", "", Black, 0),
        (";HA[2]AB[aa][ss]", "A19 T1", "", White, 0),
        (";SZ[5]HA[2];AB[ba];AB[cc]", "B5 C3", "", White, 0),
        (";SZ[5]HA[2]AB[aa][bb]PL[B]", "A5 B4", "", Black, 0),
        (";SZ[5]HA[2];B[aa];B[bb]", "A5 B4", "", White, 2),
        (";AB[aa]AW[bb]SZ[5:5]", "A5", "B4", Black, 0),
        (";SZ[5]AB[aa]AW[bb]PL[2]", "A5", "B4", White, 0),
        (";SZ[5]AB[aa:bb][ee:de];AE[ab:bb]AW[de]", "A5 B5 E1", "D1", Black, 0),
        (";SZ[5]B[aa];W[];B[tt];W[b\nb];AE[aa]", "", "B4", Black, 4),
        (";SZ[5]B[ba]W[aa];B[ab]", "A4 B5", "", White, 3),
        (";SZ[5]W[aa]AB[ba];B[ab]", "A4 B5", "", White, 2),
        (";SZ[2]AB[aa:bb];AE[aa]", "A1 B1 B2", "", White, 0),
        (";SZ[5](;B[aa](;W[bb])(;W[cc]))(;B[dd]))(;B[ee]", "A5", "B4", Black, 2),
    ] {
        let record = read(format!("({nodes})"));
        let (replay, expected) = (play(&record), [black, white]);
        assert_eq!(stones(replay.game()), expected, "{nodes}");
        assert_eq!(replay.game().position().to_move(), to_move, "{nodes}");
        assert_eq!(replay.moves_played(), moves, "{nodes}");
    }
}

#[test]
fn a_replay_stands_just_before_each_move() {
    let record = read("(;SZ[5];W[aa]N[1];C[x];W[bb]N[2];AB[cc]N[set];B[dd]N[3])");
    let mut replay = Replay::new(record.first()).unwrap();
    for (node, next, color, black) in [
        ("", "1", Color::White, ""),
        ("1", "2", Color::White, ""),
        ("set", "3", Color::Black, "C3"),
        ("3", "", Color::White, "C3 D2"),
    ] {
        let name = |node: Option<go_sgf::Node<'_>>| {
            node.and_then(|node| node.text("N")).unwrap_or_default().into_owned()
        };
        assert_eq!([name(Some(replay.node())), name(replay.next_node())], [node, next]);
        assert_eq!(replay.game().position().to_move(), color);
        assert_eq!(stones(replay.game())[0], black);
        assert_eq!(replay.advance().unwrap().is_some(), !next.is_empty());
    }
}

#[test]
fn prisoners_and_rules_outlast_a_set_up() {
    let record = read("(;SZ[5]RU[Japanese]AB[ba]AW[aa];B[ab];AW[ee]AB[de];B[ed])");
    let mut game = play(&record).into_game();
    assert_eq!((game.move_count(), game.captures(Color::Black)), (1, 2));
    game.undo();
    assert_eq!((game.rules(), game.captures(Color::Black)), (Ruleset::JAPANESE, 1));
}

#[test]
fn what_cannot_be_played_is_named_and_changes_nothing() {
    const KO: &str = ";SZ[4]AB[ba][ab][bc]AW[ca][bb][db][cc];B[cb]";
    for (nodes, message) in [
        (";GM[3]", "GM is \"3\", so the game is not Go"),
        (";SZ[9:13]", "the board is not square: SZ is \"9:13\""),
        (";SZ[25]", "size must be from 2 to 19, and SZ is \"25\""),
        (";SZ[big\x1b]", "SZ is \"big\\u{1b}\""),
        (";B[aa];W[];B[aa]", "move 3, black A19, is illegal: the point is occupied"),
        (";AB[ab][ba];W[aa]", "move 1, white A19, is illegal: the move is suicide"),
        (&format!("{KO};W[bb]"), "move 2, white B3, is illegal: the move retakes a ko"),
        (";SZ[9];B[aa];W[jj]", "move 2 is at \"jj\", which is no point of the 9x9 board"),
        (";B[D4]", "move 1 is at \"D4\""),
        (";B[aa];AW[aa:zz]", "the set-up before move 2 has \"aa:zz\""),
        (";B[aa];AW[ab][ba]", "before move 2 is illegal: the group at A19 has no liberty"),
    ] {
        let record = read(format!("({nodes})"));
        let error = Replay::new(record.first()).map_or_else(
            |error| error,
            |mut replay| {
                let error = replay.advance_to(usize::MAX).unwrap_err();
                let before = format!("{replay:?}");
                assert_eq!(replay.advance(), Err(error.clone()));
                assert_eq!(format!("{replay:?}"), before);
                error
            },
        );
        assert!(error.to_string().contains(message), "{nodes}: {error}");
    }
    // Passes lift the ban, though the board repeats.
    assert_eq!(play(&read(format!("({KO};W[];B[];W[bb])"))).moves_played(), 4);
}
