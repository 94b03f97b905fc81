//! The rules, the score and whole games, checked against GNU Go.

use std::time::Duration;

use go_core::{Color, Game, Generator, Move, Position, Size};
use go_engine::gtp::Client;

use crate::{PROGRAM, finish, start};

const GNUGO: &str = "--mode gtp --chinese-rules --capture-all-dead --level 1";

/// Debian installs it outside the usual `PATH`.
fn gnugo_path() -> &'static str {
    let debian = "/usr/games/gnugo";
    if std::fs::exists(debian).unwrap_or(false) { debian } else { "gnugo" }
}

/// Our engine and GNU Go, sent the same commands.
struct Twins([Client; 2]);

impl Twins {
    fn start() -> Self {
        Self::start_with(GNUGO)
    }

    fn start_with(options: &str) -> Self {
        let ours = Client::start(PROGRAM, &["gtp", "--backend", "simd"]).unwrap();
        Self([ours, Client::start(gnugo_path(), &options.split(' ').collect::<Vec<_>>()).unwrap()])
    }

    /// The reply, which must be the same from both.
    fn ask(&mut self, command: &str) -> String {
        let ask = |client: &mut Client| client.ask(command, Duration::from_secs(60)).unwrap();
        let [ours, theirs] = self.0.each_mut().map(ask);
        assert_eq!(ours, theirs, "{command}");
        ours
    }

    /// Plays moves that GNU Go calls legal, until neither side has one outside its own eyes.
    fn play_random_game(
        &mut self,
        size: Size,
        seed: u64,
        mut check: impl FnMut(&mut Self),
    ) -> Position {
        self.ask(&format!("boardsize {size}"));
        self.ask("clear_board");
        let (mut position, mut random) = (Position::new(size), Generator::new(seed, 0));
        let mut passes = 0;
        for _ in 0..size.move_limit() {
            let (color, eyes) = (position.to_move(), position.board().eyes(position.to_move()));
            let legal = self.ask(&format!("all_legal {color}"));
            let points = legal.split_whitespace().map(|point| point.parse().unwrap());
            let moves: Vec<_> =
                points.filter(|&point| !eyes.contains(point)).map(Move::Play).collect();
            let chosen =
                *moves.get(random.below(moves.len() as u32) as usize).unwrap_or(&Move::Pass);
            self.ask(&format!("play {color} {chosen}"));
            position.play(chosen).unwrap();
            check(self);
            passes = if chosen == Move::Pass { passes + 1 } else { 0 };
            if passes == 2 {
                break;
            }
        }
        position
    }
}

#[test]
#[ignore = "needs GNU Go"]
fn legal_moves_stones_and_captures_agree_at_every_move() {
    let mut twins = Twins::start();
    for size in Size::all() {
        for seed in 0..(1500 / size.area() as u64).min(30) {
            twins.play_random_game(size, seed, |twins| {
                for color in Color::BOTH {
                    for query in ["all_legal", "list_stones", "captures"] {
                        twins.ask(&format!("{query} {color}"));
                    }
                }
            });
        }
    }
}

#[test]
#[ignore = "needs GNU Go"]
fn finished_boards_get_the_same_score() {
    let mut twins = Twins::start();
    twins.ask("komi 7.5");
    for seed in 0..40 {
        let end = twins.play_random_game(Size::NINE, seed, |_| {});
        assert_eq!(twins.ask("final_score"), end.board().score(Default::default()).to_string());
    }
}

/// GNU Go passes with dead stones on the board. Telling them is an estimate on both sides, so one
/// board in twenty may differ.
#[test]
#[ignore = "needs GNU Go"]
fn boards_with_dead_stones_get_the_same_score() {
    let ask =
        |client: &mut Client, command: &str| client.ask(command, Duration::from_secs(60)).unwrap();
    let (mut with_dead_stones, mut differing) = (0, Vec::new());
    for seed in 5001..=5020 {
        let options = format!("--mode gtp --chinese-rules --never-resign --level 1 --seed {seed}");
        let Twins([ours, gnugo]) = &mut Twins::start_with(&options);
        for client in [&mut *ours, gnugo] {
            ask(client, "boardsize 9");
            ask(client, "komi 7.5");
        }
        let mut game = Game::new(Size::NINE);
        while !game.is_over() {
            let color = game.position().to_move();
            let chosen: Move = ask(gnugo, &format!("genmove {color}")).parse().unwrap();
            ask(ours, &format!("play {color} {chosen}"));
            game.play_allowing_repetition(color, chosen).unwrap();
        }
        let expected = ask(gnugo, "final_score");
        with_dead_stones +=
            u32::from(game.board().score(Default::default()).to_string() != expected);
        if ask(ours, "final_score") != expected {
            differing.push(*game.board());
        }
    }
    assert!(with_dead_stones >= 5 && differing.len() <= 1, "{with_dead_stones}, {differing:?}");
}

#[test]
#[ignore = "needs GNU Go"]
fn twenty_whole_games_end_without_a_fault() {
    let gnugo = format!("{} {GNUGO} --never-resign", gnugo_path());
    let words = "match --games 20 --size 9 --backend simd --playouts 2000 --threads 1 --resign-below 0 --json";
    let run = finish(start(words, &["--seed", "1", "--opponent", &gnugo, "--referee", &gnugo]));
    let report = run.json().remove(0);
    assert_eq!((&report["games"], &report["forfeits"]), (&20.into(), &0.into()), "{run:?}");
    // The referee's score follows the colon. Ours follows that, if it differs.
    let scored = run.stderr.matches(": B+").count() + run.stderr.matches(": W+").count();
    assert_eq!(scored, 20, "{run:?}");
}

#[test]
#[ignore = "needs GNU Go"]
fn fixed_handicaps_and_their_points_equal_gnugos() {
    let twins = &mut Twins::start();
    // On 12x12 GNU Go uses the fourth line, and GTP asks for the third.
    for side in (7..=19).filter(|&side| side != 12) {
        for stones in 2..=if side == 7 || side % 2 == 0 { 4 } else { 9 } {
            twins.ask(&format!("boardsize {side}"));
            twins.ask("clear_board");
            twins.ask(&format!("fixed_handicap {stones}"));
        }
    }
    for command in ["boardsize 5", "clear_board", "komi 0.5", "set_free_handicap c1 c2 c3 c4 c5"] {
        twins.ask(command);
    }
    assert_eq!(twins.ask("final_score"), "B+19.5");
}
