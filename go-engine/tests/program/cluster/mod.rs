//! Real engines, workers and servers, some of which fail. Nothing costs a move.

#[cfg(target_os = "linux")]
mod across_a_network;
mod faults;
mod servers;

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{ChildStdout, Command};
use std::time::{Duration, Instant};

use go_core::{Game, Move, Size};
use test_redis::{Process, Server, eventually, redis};

use crate::{command, run};

const PREFIX: &str = "ggp-merge:go:";
const FAST: &str = "--threads 1 --resign-below 0";

/// With the first, workers share the tops of their trees. With the second, they evaluate the engine's leaves.
const EVALUATORS: [&str; 2] = ["--evaluator playouts", "--evaluator network"];

/// A move has 0.3 s. This leaves room for a busy machine, but not for a socket's timeout of a second.
const HUNG: Duration = Duration::from_millis(950);

/// An engine that is asked for moves over GTP, with the game so far and the warnings that it has logged.
struct Leader {
    process: Process,
    replies: Lines<BufReader<ChildStdout>>,
    log: Lines<BufReader<std::process::ChildStderr>>,
    game: Game,
    warnings: Vec<String>,
    late: Duration,
}

impl Leader {
    fn on(server: &Server) -> Self {
        Self::with(EVALUATORS[0], &server.url())
    }

    fn with(options: &str, url: &str) -> Self {
        Self::start(command(&format!("{FAST} {options} --seconds 0.3 --cluster"), &[url]))
    }

    fn start(mut command: Command) -> Self {
        let mut child = command.spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap()).lines();
        let log = BufReader::new(child.stderr.take().unwrap()).lines();
        let mut leader = Self {
            process: Process(child),
            replies,
            log,
            game: Game::new(Size::NINE),
            warnings: Vec::new(),
            late: HUNG,
        };
        leader.ask("boardsize 9", || ());
        leader
    }

    fn ask(&mut self, line: &str, meanwhile: impl FnOnce()) -> String {
        writeln!(self.process.0.stdin.as_mut().unwrap(), "{line}").unwrap();
        meanwhile();
        let reply = self.replies.find(|line| !line.as_ref().unwrap().is_empty()).unwrap().unwrap();
        reply.strip_prefix("= ").expect(&reply).into()
    }

    fn clear_board(&mut self) {
        self.game = Game::new(Size::NINE);
        self.ask("clear_board", || ());
    }

    /// Has it make a legal move on time, and returns the workers and the playouts that it merged.
    fn play_while(&mut self, meanwhile: impl FnOnce()) -> (u64, u64) {
        if self.game.move_count() == 30 {
            self.clear_board();
        }
        let (color, start) = (self.game.position().to_move(), Instant::now());
        let reply = self.ask(&format!("genmove {color}"), meanwhile);
        assert!(start.elapsed() < self.late, "the move waited for something");
        self.game.play(color, reply.parse::<Move>().unwrap()).unwrap();
        for line in self.log.by_ref().map(Result::unwrap) {
            let Some((_, merged)) = line.split_once("merged ") else {
                self.warnings.push(line);
                continue;
            };
            let (workers, playouts) =
                merged.strip_suffix(" playouts").unwrap().split_once(" workers, ").unwrap();
            return (workers.parse().unwrap(), playouts.parse().unwrap());
        }
        panic!("the engine ended: {:?}", self.warnings)
    }

    fn play(&mut self) -> u64 {
        self.play_while(|| ()).0
    }

    /// Plays until two moves in a row have these workers and no warning.
    fn settle_at(&mut self, workers: u64) {
        eventually(|| {
            self.warnings.clear();
            ([self.play(), self.play()] == [workers; 2] && self.warnings.is_empty()).then_some(())
        });
    }

    /// It plays on alone, and has warned just once, with one of `causes`.
    fn assert_one_warning(&mut self, causes: &[&str]) {
        eventually(|| (self.play(), self.warnings.first().map(drop)).1);
        assert_eq!([self.play(), self.play()], [1, 1]);
        let is_right = |line: &String| {
            line.starts_with("warning: ") && causes.iter().any(|cause| line.contains(cause))
        };
        assert!(matches!(&self.warnings[..], [line] if is_right(line)), "{:?}", self.warnings);
    }
}

fn worker(url: &str, options: &str) -> Process {
    Process(command(&format!("worker {FAST} {options} --cluster"), &[url]).spawn().unwrap())
}

/// These tests have deadlines, so they leave each other the cores.
fn alone() -> std::sync::MutexGuard<'static, ()> {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    TURN.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

#[test]
#[ignore = "needs Redis"]
fn any_mix_of_backends_and_searches_is_merged() {
    let (_turn, server) = (alone(), Server::start(&[]).unwrap());
    let options = [
        "--backend scalar --policy uniform",
        "--playouts-per-candidate 10 --weight 0.5",
        "--playouts 300",
    ];
    let _workers = options.map(|options| worker(&server.url(), options));
    server.await_workers(PREFIX, 3);
    for rule in ["visits", "mean", "vote"] {
        let words = format!("{FAST} --playouts 500 --merge {rule} --cluster");
        let merged = eventually(|| {
            Some(Leader::start(command(&words, &[&server.url()])).play_while(|| ()))
                .filter(|merged| merged.0 == 4)
        });
        assert_eq!(merged.1, 500 + 500 + 82 * 10 + 300);
    }
}

#[test]
#[ignore = "needs Redis"]
fn workers_share_the_tops_of_their_trees_unless_the_engine_says_not_to() {
    let (_turn, server) = (alone(), Server::start(&[]).unwrap());
    let _worker = worker(&server.url(), "");
    let count = |command: &str, key: &str| {
        redis::cmd(command).arg(key).query::<usize>(&mut server.connect().unwrap()).unwrap()
    };
    for (share, expected) in [("--share root", 0), ("--share top", 3)] {
        let mut leader = Leader::with(share, &server.url());
        leader.settle_at(2);
        eventually(|| {
            let mut fields = 0;
            leader.play_while(|| {
                std::thread::sleep(Duration::from_millis(180));
                let keys: Vec<String> = redis::cmd("KEYS")
                    .arg("*:top:*")
                    .query(&mut server.connect().unwrap())
                    .unwrap();
                fields = keys.iter().map(|key| count("HLEN", key)).sum();
            });
            // The mark that the task is shared, and two shares.
            assert!(fields <= expected);
            (fields == expected).then_some(())
        });
    }
}

#[test]
#[ignore = "needs Redis"]
fn a_worker_with_another_network_says_so_and_is_left_out() {
    let (_turn, server, file) =
        (alone(), Server::start(&[]).unwrap(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, go_engine::go_net::random::file(1)).unwrap();
    let file = file.path().display();
    for (options, has) in [
        (format!("--network {file}"), "this worker has"),
        ("--evaluator playouts".into(), "this worker has none"),
    ] {
        let (mut other, mut leader) =
            (worker(&server.url(), &options), Leader::with("--visits 30", &server.url()));
        leader.assert_one_warning(&["could not search"]);
        let log = BufReader::new(other.0.stderr.take().unwrap()).lines().nth(1).unwrap().unwrap();
        assert!(log.contains("the engine has the network") && log.contains(has), "{log}");
    }
}

#[test]
fn bad_cluster_options_name_the_cause_and_not_the_password() {
    for (words, cause) in [
        ("worker", "needs --cluster"),
        ("--merge vote", "go with --cluster"),
        ("worker --weight 0", "from 0.001"),
        ("--merge best", "visits, mean, vote"),
        ("--cluster http://:sesame@localhost", "redis://"),
        ("worker --cluster redis://:open/sesame@localhost", "%2F"),
        ("playouts --merge vote", "cluster"),
    ] {
        let run = run(words);
        assert!(
            matches!(run.code, Some(1 | 2))
                && run.stderr.contains(cause)
                && !run.stderr.contains("sesame"),
            "{run:?}"
        );
    }
}
