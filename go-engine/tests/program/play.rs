//! The `play` command.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use go_core::{Game, Move, Size};
use go_sgf::{Collection, Replay};

use crate::{Run, command, feed, files, run, run_with_input};

#[test]
fn it_plays_itself_through_a_legal_game_that_a_seed_repeats() {
    let words =
        "play --size 7 --playouts 1000 --seed 5 --threads 1 --capture-dead --resign-below 0 --json";
    let lines = run(words).json();
    let (result, moves) = lines.split_last().unwrap();
    let mut game = Game::new(Size::new(7).unwrap());
    for line in moves {
        let text = |key: &str| line[key].as_str().unwrap();
        game.play(text("color").parse().unwrap(), text("vertex").parse::<Move>().unwrap()).unwrap();
    }
    assert!(game.is_over() && game.move_count() > 20);
    assert_eq!(result["result"], game.board().score(Default::default()).to_string());
    assert_eq!(run(&format!("{words} --backend scalar")).json(), lines);
}

#[test]
fn a_person_is_asked_again_after_a_slip() {
    let input = b"undo\nhello\n\xff\nj9\nC3\r\nc3\nundo\n\na1\nresign\n";
    let run = run_with_input("play --size 5 --human black --playouts 500 --seed 1", input);
    for message in ["no move to take back", "that is no move", "off the board", "is occupied"] {
        assert!(run.stderr.contains(message), "{run:?}");
    }
    assert!(run.stdout.contains("  1 black C3") && run.stdout.contains("  1 black A1"));
    assert!(run.stdout.ends_with("W+R: black resigns after 2 moves\n"), "{run:?}");
    assert!(!run.stdout.contains('\x1b'));
}

#[test]
fn the_end_of_input_ends_the_game() {
    assert_eq!(run("play --size 5 --human white --playouts 500 --json").json().len(), 1);
}

fn play_in(folder: impl AsRef<Path>, options: &str, input: &str) -> Run {
    let mut command = command(&format!("play --seed 1 --threads 1 {options}"), &[]);
    command.current_dir(&folder).env("TMPDIR", folder.as_ref());
    feed(command, input.as_bytes())
}

fn moves_in(file: impl AsRef<Path>) -> Vec<String> {
    let record = Collection::read(&fs::read(file).unwrap()).unwrap();
    let mut replay = Replay::new(record.first()).unwrap();
    replay.advance_to(usize::MAX).unwrap();
    replay.game().moves().map(|(color, play)| format!("{color} {play}")).collect()
}

#[test]
fn a_handicap_game_survives_a_kill_and_goes_on_with_its_sides_and_level() {
    let folder = tempfile::tempdir().unwrap();
    let (file, options) = (
        folder.path().join("a game.sgf"),
        "play --human black --handicap 3 --level 1 --rules japanese",
    );
    let mut child = command(options, &["--sgf", file.to_str().unwrap()]).spawn().unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "pass").unwrap();
    let shown = BufReader::new(child.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    let board = Vec::from_iter(shown.take_while(|line| !line.starts_with("  3 white")));
    assert!(board.contains(&" 7 . . X . . . X . . 7".to_owned()), "{board:?}");
    assert!(board.contains(&" 3 . . X . . . + . . 3".to_owned()), "{board:?}");
    child.kill().unwrap();
    child.wait().unwrap();
    let (before, text) = (moves_in(&file), fs::read_to_string(&file).unwrap());
    assert_eq!((before.len(), &*before[1]), (3, "black pass"));
    assert!(
        ["HA[3]", "KM[0.5]", "RU[Japanese]", "PW[Playout level 1]"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );

    let run = feed(command("play", &["--sgf", file.to_str().unwrap()]), b"undo\npass\nresign\n");
    assert!(
        run.stderr.contains("cannot be taken back") && run.stderr.ends_with("a game.sgf'\n"),
        "{run:?}"
    );
    assert_eq!(moves_in(&file)[..4], [&before[..], &["black pass".into()]].concat());
    assert!(fs::read_to_string(&file).unwrap().contains("RE[W+R]"));
}

#[test]
#[cfg(unix)]
fn ctrl_c_while_the_engine_thinks_keeps_the_persons_last_move() {
    let folder = tempfile::tempdir().unwrap();
    let (file, options) =
        (folder.path().join("g.sgf"), "play --human black --threads 1 --seconds 600 --sgf");
    let mut child = command(options, &[file.to_str().unwrap()]).spawn().unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "E5").unwrap();
    let mut shown = BufReader::new(child.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    assert!(shown.any(|line| line.starts_with("  1 black")));
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -s INT {}", child.id())])
        .status()
        .unwrap();
    assert!(!child.wait().unwrap().success());
    assert_eq!(
        (moves_in(&file), crate::files(&folder)),
        (vec!["black E5".into()], vec!["g.sgf".into()])
    );
}

#[test]
fn a_resumed_record_keeps_its_notes_and_ends_on_a_count_that_adds_up() {
    let folder = tempfile::tempdir().unwrap();
    let record = "(;SZ[5]KM[0.5]RU[Japanese]C[mine]AB[ca:ce]AW[da:de]PL[W](;W[ac];B[]C[done])(;W[aa]C[other]))";
    fs::write(folder.path().join("g.sgf"), record).unwrap();
    let run = play_in(&folder, "--sgf g.sgf --human white --playouts 500", "pass\n");
    let count = "black: territory 10 + prisoners 1 = 11\nwhite: territory 5 + prisoners 0 + komi 0.5 = 5.5\nB+5.5: ";
    assert!(run.stdout.contains(" 3 o b X O w 3") && run.stdout.contains(count), "{run:?}");
    assert!(run.stderr.ends_with("To review the game: go-engine analyze g.sgf\n"), "{run:?}");
    let saved = fs::read_to_string(folder.path().join("g.sgf")).unwrap();
    assert!(
        ["C[mine]", "C[done]", "C[other]", "RE[B+5.5]"].iter().all(|part| saved.contains(part)),
        "{saved}"
    );
}

#[test]
fn a_file_that_cannot_be_resumed_is_left_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    for (text, options, cause) in [
        ("my notes", "--human black", "cannot read"),
        ("(;SZ[5]RE[B+R];B[cc])", "--human black", "is over"),
        ("(;SZ[5];B[cc])", "", "--human"),
        ("(;SZ[5];B[cc])", "--human black --size 9", "--size differs"),
        ("(;SZ[5]KM[some];B[cc])", "--human white", "give the komi with --komi"),
        ("(;SZ[5];B[cc];W[cc])", "--human black", "cannot play"),
    ] {
        fs::write(folder.path().join("g.sgf"), text).unwrap();
        let run = play_in(&folder, &format!("--sgf g.sgf {options}"), "");
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{run:?}");
        assert_eq!(fs::read_to_string(folder.path().join("g.sgf")).unwrap(), text);
    }
    assert!(play_in(&folder, "--size 7 --handicap 5", "").stderr.contains("no fixed places"));
}

#[test]
fn a_resumed_record_whose_komi_is_missing_or_unreadable_takes_the_one_given() {
    let folder = tempfile::tempdir().unwrap();
    for komi in ["", "KM[some]"] {
        fs::write(folder.path().join("g.sgf"), format!("(;SZ[5]{komi};B[cc])")).unwrap();
        let run = play_in(&folder, "--sgf g.sgf --human white --komi 4 --playouts 1", "");
        let saved = fs::read_to_string(folder.path().join("g.sgf")).unwrap();
        assert!(run.code == Some(0) && saved.contains("KM[4.0]"), "{run:?} {saved}");
    }
}

#[test]
fn a_person_gets_advice_and_can_save_without_losing_a_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Taken"), "mine").unwrap();
    let options = "--size 5 --human black --playouts 2000";
    let run = play_in(&folder, options, "help\nhint\nscore\nsave Taken\nsave My Game.sgf\nc3\n");
    for message in
        ["save [FILE]", "try C3", "Black wins ", "cannot save there", "play --sgf 'My Game.sgf'"]
    {
        assert!(run.stderr.contains(message), "{message} {run:?}");
    }
    assert_eq!(moves_in(folder.path().join("My Game.sgf")).len(), 2);
    // A game that was never saved can still be reviewed.
    assert!(play_in(&folder, options, "c3\nresign\n").stderr.ends_with("go-game-1.sgf\n"));
    assert_eq!(files(&folder), ["My Game.sgf", "Taken", "go-game-1.sgf"]);
    assert_eq!(fs::read_to_string(folder.path().join("Taken")).unwrap(), "mine");
}
