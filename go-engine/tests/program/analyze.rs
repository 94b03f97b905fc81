//! The `analyze` command, and the files that it writes.

use std::fs;

use go_sgf::{Collection, Replay};
use serde_json::json;
use tempfile::TempDir;

use crate::{command, files, finish, run_in};

/// Whoever captures first wins. Black should take at G5, but passes, and White takes at D2.
///
/// ```text
/// X . X . X . X
/// X X X X X X X
/// O O O O O O .
/// O O O O O O O
/// X X X X X X X
/// O O O . O O O
/// . O . O O . O
/// ```
const RACE: &str = "(;SZ[7]KM[0.5]PB[<b>A&B\\]\\\\\u{1b}[2J\u{ffff}]PW[</text>]XY[kept]\
    AB[aa:gb][ae:ge]AW[ac:gd][af:gg]AE[ba][da][fa][gc][df][ag][cg][fg]\
    ;B[]C[mine](;W[df];B[];W[])(;W[gc]C[other]))(;SZ[9]GN[second])";

const ANALYZE: &str = "analyze game.sgf --backend simd --threads 1 --seed 1 --playouts 2000";

fn folder_with(record: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.sgf"), record).unwrap();
    folder
}

/// All the text of a picture, which must be well-formed.
fn text_of(folder: &TempDir, name: &str) -> String {
    let picture = fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(!picture.contains("NaN") && !picture.contains("inf"));
    let picture = roxmltree::Document::parse(&picture).unwrap();
    picture.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect()
}

fn copy_in(folder: &TempDir) -> Collection {
    Collection::read(&fs::read(folder.path().join("copy.sgf")).unwrap()).unwrap()
}

fn main_line(record: &Collection) -> go_core::Game {
    let mut replay = Replay::new(record.first()).unwrap();
    replay.advance_to(usize::MAX).unwrap();
    replay.into_game()
}

#[test]
fn a_review_finds_the_blunder_and_its_cure() {
    let folder = &folder_with(RACE);
    let rows =
        run_in(folder, &format!("{ANALYZE} --json --svg game.svg --annotate copy.sgf"), &[]).json();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["move"])), [1, 2, 3, 4]);
    assert!(
        rows.iter()
            .all(|row| row["winrate"].as_f64() < Some(0.1) && row["score"].as_f64() < Some(0.0))
    );
    assert_eq!([&rows[0]["vertex"], &rows[0]["mistake"]["better"]], ["pass", "G5"]);
    assert!(rows[0]["mistake"]["loss"].as_f64() > Some(0.8));
    assert_eq!(
        [&rows[0]["candidates"][0]["vertex"], &rows[1]["mistake"]],
        [&json!("D2"), &json!(null)]
    );

    let (record, copy) = (Collection::read(RACE.as_bytes()).unwrap(), copy_in(folder));
    assert_eq!(main_line(&copy), main_line(&record));
    let [played, better] = Vec::from_iter(copy.first().children())[..] else { panic!("{copy}") };
    assert!(played.text("C").unwrap().starts_with("mine\n\nPlayout: Black wins"));
    assert_eq!([played.text("BM").unwrap(), better.text("B").unwrap()], ["1", "gc"]);
    assert_eq!(copy.first().text("PB"), record.first().text("PB"));
    assert!(
        ["XY[kept]", "C[other]", "GN[second]"].iter().all(|part| copy.to_string().contains(part))
    );

    let (picture, table) = (text_of(folder, "game.svg"), run_in(folder, ANALYZE, &[]).stdout);
    assert!(picture.contains("<b>A&B]\\ [2J\u{fffd} (Black) against </text> (White)"), "{picture}");
    assert!(picture.contains("Move 1, Black pass, loses") && table.contains("Better: G5"));
    assert!(!table.contains('\u{1b}'));
    assert_eq!(fs::read_to_string(folder.path().join("game.sgf")).unwrap(), RACE);
    assert_eq!(files(folder), ["copy.sgf", "game.sgf", "game.svg"]);
}

#[test]
fn one_position_gets_a_board_and_leaves_the_main_line() {
    let folder = &folder_with(RACE);
    for (number, side) in [(0, "Black"), (4, "Black"), (1, "White")] {
        let words = format!("{ANALYZE} --json --move {number} --svg board.svg --annotate copy.sgf");
        let [row] = &run_in(folder, &words, &[]).json()[..] else { panic!() };
        assert_eq!(
            (&row["move"], row["winrate"].as_f64() > Some(0.5)),
            (&json!(number), number == 0)
        );
        assert!(text_of(folder, "board.svg").contains(&format!("move {number}, {side} to play")));
        assert_eq!(
            main_line(&copy_in(folder)),
            main_line(&Collection::read(RACE.as_bytes()).unwrap())
        );
    }
}

#[test]
fn komi_comes_from_the_option_the_record_or_custom() {
    // Black owns all 25 points.
    for (properties, option, score) in [
        ("", "", 17.5),
        ("KM[2]", "", 23.0),
        ("KM[2]", "--komi -3", 28.0),
        ("HA[4]", "", 20.5),
        ("KM[5 1/2]", "--komi 5.5", 19.5),
        (";HA[4]KM[0]RU[AGA]", "", 22.0),
        // Three points of territory. Playouts give the side to move half a point for the last neutral point.
        (";HA[4]KM[0]RU[Japanese]", "", 3.5),
        (";HA[4]KM[0]RU[Japanese]", "--rules new-zealand", 25.0),
    ] {
        let folder = &folder_with(&format!("(;SZ[5]{properties}AB[aa:ee]AE[bb][dd][bd]PL[W])"));
        assert_eq!(
            run_in(folder, &format!("{ANALYZE} --json {option}"), &[]).json()[0]["score"],
            score
        );
    }
}

#[test]
fn a_refusal_comes_before_any_search_and_writes_nothing() {
    for (record, options, cause) in [
        ("(;B[aa];W[a", "--svg out.svg", "cut short at byte 11"),
        ("(;B[aa];W[bb];B[aa])", "--annotate out.sgf", "move 3, black A19, is illegal"),
        ("(;B[aa])", "--move 2 --svg out.svg", "past the game's last move, 1"),
        ("(;B[aa])", "--annotate ./game.sgf", "it is the record itself"),
        ("(;B[aa])", "--svg linked", "it is the record itself"),
        ("(;B[aa])", "--svg out --annotate ./out", "also the file for --svg"),
        (
            "(;B[aa])",
            "--svg out.svg --annotate missing/out.sgf",
            "cannot write \"missing/out.sgf\"",
        ),
        ("(;B[aa])", "--html .", "it is a folder"),
        ("(;B[aa])", "--annotate .", "it is the record itself"),
    ] {
        let folder = &folder_with(record);
        fs::hard_link(folder.path().join("game.sgf"), folder.path().join("linked")).unwrap();
        let run = run_in(folder, &format!("{ANALYZE} {options}"), &[]);
        assert!(
            run.code == Some(1) && run.stdout.is_empty() && run.stderr.contains(cause),
            "{run:?}"
        );
        assert_eq!(files(folder), ["game.sgf", "linked"]);
        assert_eq!(fs::read_to_string(folder.path().join("game.sgf")).unwrap(), record);
    }
}

#[test]
fn files_are_written_though_the_reader_has_left() {
    let folder = &folder_with(RACE);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = command(&format!("{ANALYZE} --svg game.svg"), &[]);
    assert_eq!(finish(command.current_dir(folder).stdout(writer).spawn().unwrap()).code, Some(0));
    assert!(text_of(folder, "game.svg").contains("Black's win rate"));
}

#[test]
#[cfg(unix)]
fn a_picture_sent_to_stdout_joins_what_is_there() {
    let folder = &folder_with("(;SZ[5])");
    let log = folder.path().join("log");
    fs::write(&log, "earlier\n").unwrap();
    let mut command = command(&format!("{ANALYZE} --svg /dev/stdout"), &[]);
    command.current_dir(folder).stdout(fs::File::options().append(true).open(&log).unwrap());
    assert_eq!(finish(command.spawn().unwrap()).code, Some(0));
    let text = fs::read_to_string(log).unwrap();
    assert!(text.starts_with("earlier\nBlack against") && text.ends_with("</svg>\n"), "{text}");
}

#[test]
fn a_second_review_replaces_the_first() {
    let folder = &folder_with(RACE);
    let words = format!("{ANALYZE} --annotate copy.sgf");
    run_in(folder, &words, &[]);
    let once = copy_in(folder);
    let again = words.replace("game.sgf", "-");
    let mut command = command(&again, &[]);
    command.current_dir(folder);
    fs::remove_file(folder.path().join("copy.sgf")).unwrap();
    crate::feed(command, once.to_string().as_bytes());
    assert_eq!(copy_in(folder), once);
}

#[test]
#[cfg(target_os = "linux")]
fn a_record_on_stdin_is_not_overwritten_either() {
    let folder = &folder_with("(;SZ[5])");
    let mut command = command("analyze - --annotate game.sgf", &[]);
    command.current_dir(folder).stdin(fs::File::open(folder.path().join("game.sgf")).unwrap());
    assert!(finish(command.spawn().unwrap()).stderr.contains("it is the record itself"));
}

#[test]
fn a_bad_record_among_several_is_reported_and_the_rest_are_done() {
    let folder = &folder_with(RACE);
    for (name, record) in [
        ("cut.sgf", "(;B[aa];W[a"),
        ("illegal.sgf", "(;B[aa];W[aa])"),
        ("last.sgf", "(;SZ[5]PB[Last];B[cc])"),
    ] {
        fs::write(folder.path().join(name), record).unwrap();
    }
    fs::create_dir(folder.path().join("out")).unwrap();
    let words = format!(
        "{ANALYZE} cut.sgf missing.sgf illegal.sgf last.sgf --html page.html --annotate out --svg out --json"
    );
    let run = run_in(folder, &words, &[]);
    let causes = ["\"cut.sgf\"", "\"missing.sgf\"", "move 2, white A19", "3 of 5 records"];
    assert!(
        run.code == Some(1) && causes.iter().all(|cause| run.stderr.contains(cause)),
        "{run:?}"
    );
    let named = Vec::from_iter(
        crate::Run { code: Some(0), ..run }.json().iter().map(|row| row["file"].clone()),
    );
    assert_eq!(named, ["game.sgf", "game.sgf", "game.sgf", "game.sgf", "last.sgf"]);
    assert_eq!(files(folder.path().join("out")), ["game.sgf", "game.svg", "last.sgf", "last.svg"]);
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert!(page.contains("Last") && !page.contains("</text>") && !page.contains("<b>A"));

    for (more, cause) in [
        ("last.sgf --annotate .", "one of the records"),
        ("out/game.sgf --svg out", "the same file"),
        ("last.sgf --svg one.svg", "names a folder"),
        ("--html last.sgf", "it is a game record"),
    ] {
        let run = run_in(folder, &format!("{ANALYZE} {more}"), &[]);
        assert!(
            run.code == Some(1) && run.stdout.is_empty() && run.stderr.contains(cause),
            "{run:?}"
        );
    }
    assert_eq!(fs::read_to_string(folder.path().join("game.sgf")).unwrap(), RACE);
}

#[test]
fn a_finished_game_ends_on_its_count_and_says_where_it_turned() {
    let folder = &folder_with(RACE);
    let rows = run_in(folder, &format!("{ANALYZE} --json"), &[]).json();
    let column = |name: &str| Vec::from_iter(rows.iter().map(|row| row[name].clone()));
    assert_eq!(column("counted"), [false, false, false, true]);
    assert_eq!(column("turning_point"), [true, false, false, false]);
    assert_eq!(
        (&rows[3]["score"], &rows[3]["winrate"], &rows[0]["finding"]),
        (&json!(-20.5), &json!(0.0), &json!(1))
    );
    assert!(rows[0]["points_lost"].as_f64() > Some(20.0) && rows[1]["points_lost"] == 0.0);
    let told = run_in(folder, &format!("{ANALYZE} --player white"), &[]).stdout;
    assert!(
        ["turned for White at move 1", "The count is W+20.5", "No clear mistake"]
            .iter()
            .all(|part| told.contains(part)),
        "{told}"
    );
}
