//! `lz-analyze` and `lz-genmove_analyze`.

use std::io::{self, BufRead, BufReader, Write};
use std::thread;

use go_core::{Color, Game, Move};
use go_engine::gtp::Server;
use go_engine::{Engine, Search, Settings};
use go_simd::Threaded;

use crate::{ask, refusal, send, server, state};

/// Checks a line's form, and that its variations are legal. It returns each move and its visits.
fn read_infos(line: &str, game: &Game, color: Color) -> Vec<(Move, u64)> {
    let infos = line.strip_prefix("info ").unwrap_or_else(|| panic!("{line:?}")).split(" info ");
    let read = |(place, info): (usize, &str)| {
        let words = Vec::from_iter(info.split(' '));
        let [
            "move",
            play,
            "visits",
            visits,
            "winrate",
            rate,
            "prior",
            prior,
            "lcb",
            least,
            "order",
            order,
            "pv",
            ref line @ ..,
        ] = words[..]
        else {
            panic!("{info}")
        };
        let [visits, rate, prior, least, order] =
            [visits, rate, prior, least, order].map(|word| word.parse::<u64>().unwrap());
        assert!(visits > 0 && least <= rate && rate <= 10_000 && prior <= 10_000, "{info}");
        assert_eq!((order, line[0]), (place as u64, play));
        let mut position = game.position().with_to_move(color);
        line.iter().for_each(|play| _ = position.play(play.parse::<Move>().unwrap()).unwrap());
        (play.parse().unwrap(), visits)
    };
    let moves: Vec<_> = infos.enumerate().map(read).collect();
    assert!(moves.is_sorted_by(|one, next| one.1 >= next.1), "{line}");
    moves
}

#[test]
fn lines_come_until_any_input_and_a_second_request_goes_on_from_the_first() {
    for search in [Search::Mcts, Search::Flat] {
        let mut settings = Settings::default();
        (settings.search, settings.playouts) = (search, Some(10));
        let mut server = Server::new(Engine::new(Threaded::default(), settings));
        send(&mut server, "boardsize 7\nplay b d4");
        let before = state(&server);
        let ((commands, mut input), (replies, output)) = (io::pipe().unwrap(), io::pipe().unwrap());
        let serving = thread::spawn(move || {
            server.serve(BufReader::new(commands), output, io::sink()).map(|()| server)
        });
        let mut lines = BufReader::new(replies).lines().map(Result::unwrap);
        let visits = |line: String| -> u64 {
            read_infos(&line, &before.0, Color::White).iter().map(|info| info.1).sum()
        };
        let mut most = 0;
        for (form, stop) in [("W 1", "\n"), ("1", "# why\n"), ("interval 1", "9 name\n")] {
            writeln!(input, "7 lz-analyze {form}").unwrap();
            assert_eq!(lines.next().unwrap(), "=7");
            // A tree that goes on loses only the few visits of moves that have no node yet.
            let first = visits(lines.next().unwrap());
            assert!(search == Search::Flat || first + 1000 > most, "{first} after {most}");
            // The limit of ten playouts does not end it.
            most = lines.by_ref().map(visits).find(|&now| now > first + 10_000).unwrap();
            write!(input, "{stop}").unwrap();
            lines.by_ref().take_while(|line| !line.is_empty()).for_each(|line| _ = visits(line));
        }
        drop(input);
        assert_eq!(Vec::from_iter(lines), ["=9 Playout", ""]);
        assert_eq!(state(&serving.join().unwrap().unwrap()), before);
    }
}

#[test]
fn the_end_of_input_ends_it_too_and_rates_are_for_the_side_asked() {
    let server = &mut server("boardsize 5\nkomi 100");
    for (command, rate) in [("lz-analyze", 0), ("lz-analyze white minmoves 0", 10_000)] {
        let reply = send(server, command);
        let [first, info, ""] = Vec::from_iter(reply.lines())[..] else { panic!("{reply}") };
        assert!(first == "=" && info.contains(&format!(" winrate {rate} ")), "{reply}");
    }
    let reply = send(server, "lz-genmove_analyze w 100000 maxmoves 2");
    assert_eq!(reply.matches("info").count(), 2);
}

#[test]
fn a_move_with_analysis_is_the_move_of_genmove() {
    let (server, twin) = (&mut server("boardsize 7"), &mut server("boardsize 7"));
    let (before, reply) = (server.game().clone(), send(server, "3 lz-genmove_analyze b 1\nname"));
    let ["=3", ref infos @ .., play, "", "= Playout", ""] = Vec::from_iter(reply.lines())[..]
    else {
        panic!("{reply}")
    };
    let best = infos.iter().map(|line| read_infos(line, &before, Color::Black)[0].0);
    assert_eq!(play, format!("play {}", Vec::from_iter(best).pop().unwrap()));
    assert_eq!(play, format!("play {}", ask(twin, "genmove b")));
    assert_eq!(state(server), state(twin));
}

#[test]
fn other_arguments_are_refused() {
    for command in [
        "lz-analyze -1",
        "lz-analyze interval",
        "lz-analyze ownership true",
        "kata-analyze ownership 1",
        "kata-analyze avoid b d4",
        "lz-genmove_analyze b allow d4 1",
    ] {
        assert!(refusal(&mut server(""), command).starts_with("syntax error"));
    }
}

#[test]
fn the_version_can_be_set_for_lizzie() {
    assert_eq!(ask(&mut server("").with_version("0.17\n"), "version"), "0.17");
}
