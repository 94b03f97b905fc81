//! Real engines, workers and servers, some of which fail. Nothing costs a move.

use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::process::{ChildStdout, Command};
use std::time::{Duration, Instant};

use go_core::{Game, Move, Size};
use go_engine::ggp_merge::{Snapshot, Stamp, WorkerId};
use test_redis::{Process, Server, eventually, redis};

use crate::{command, run};

const PREFIX: &str = "ggp-merge:go:";
const FAST: &str = "--threads 1 --resign-below 0";

/// A move has 0.3 s. This leaves room for a busy machine, but not for a socket's timeout of a second.
const HUNG: Duration = Duration::from_millis(950);

/// An engine that is asked for moves over GTP, with the game so far and the warnings that it has logged.
struct Leader {
    process: Process,
    replies: Lines<BufReader<ChildStdout>>,
    log: Lines<BufReader<std::process::ChildStderr>>,
    game: Game,
    warnings: Vec<String>,
}

impl Leader {
    fn on(server: &Server) -> Self {
        Self::start(command(&format!("{FAST} --seconds 0.3 --cluster"), &[&server.url()]))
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

    /// Has it make a legal move on time, and returns the workers and the playouts that it merged.
    fn play_while(&mut self, meanwhile: impl FnOnce()) -> (u64, u64) {
        if self.game.move_count() == 30 {
            self.game = Game::new(Size::NINE);
            self.ask("clear_board", || ());
        }
        let (color, start) = (self.game.position().to_move(), Instant::now());
        let reply = self.ask(&format!("genmove {color}"), meanwhile);
        assert!(start.elapsed() < HUNG, "the move waited for something");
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
fn a_worker_that_is_killed_or_frozen_costs_one_warning() {
    let (_turn, server) = (alone(), Server::start(&[]).unwrap());
    let mut leader = Leader::on(&server);
    for (is_killed, in_mid_search) in [(true, true), (true, false), (false, true), (false, false)] {
        let mut worker = worker(&server.url(), "");
        leader.settle_at(2);
        let mut strike = || if is_killed { worker.kill() } else { worker.freeze() };
        match in_mid_search {
            true => drop(
                leader.play_while(|| (std::thread::sleep(Duration::from_millis(120)), strike()).1),
            ),
            false => strike(),
        }
        leader.assert_one_warning(&["has left"]);
        if !is_killed {
            worker.thaw();
            leader.settle_at(2);
            drop(worker);
            leader.settle_at(1);
        }
    }
}

#[test]
#[ignore = "needs Redis"]
fn a_server_that_is_killed_or_frozen_costs_one_warning_and_workers_rejoin() {
    let (_turn, mut server) = (alone(), Server::start(&[]).unwrap());
    let (mut leader, _worker) = (Leader::on(&server), worker(&server.url(), ""));
    for (is_killed, in_mid_search) in [(true, true), (true, false), (false, true), (false, false)] {
        leader.settle_at(2);
        let mut strike = || if is_killed { server.process.kill() } else { server.process.freeze() };
        match in_mid_search {
            true => drop(
                leader.play_while(|| (std::thread::sleep(Duration::from_millis(120)), strike()).1),
            ),
            false => strike(),
        }
        leader.play();
        leader.assert_one_warning(&["no cluster at 127.0.0.1"]);
        if is_killed { server.restart().unwrap() } else { server.process.thaw() }
    }
    leader.settle_at(2);

    leader.play_while(|| (server.await_key("*:level:*"), server.restart().unwrap()).1);
    eventually(|| (leader.play() == 2).then_some(()));
    assert_eq!(
        leader.warnings.iter().filter(|line| line.contains("no cluster")).count(),
        1,
        "{:?}",
        leader.warnings
    );
}

#[test]
#[ignore = "needs Redis"]
fn a_bad_snapshot_costs_one_warning() {
    let (_turn, server) = (alone(), Server::start(&[]).unwrap());
    const WORKER: WorkerId = WorkerId(1 << 40);
    fn naming(stamp: u64, key: u64) -> Vec<u8> {
        Snapshot::new(Stamp(stamp), WORKER, 1, [(key, u64::MAX, u64::MAX).into()]).to_bytes()
    }
    type ForStamp = fn(u64) -> Vec<u8>;
    let bad: [(ForStamp, _); 4] = [
        (|stamp| naming(stamp ^ 1, 0), "stale"),
        (|stamp| naming(stamp, 0)[..20].into(), "corrupt"),
        (|stamp| [b"GGPM\x02", &naming(stamp, 0)[5..]].concat(), "version 2"),
        (|stamp| naming(stamp, 9), "illegal move"),
    ];
    for (bytes, cause) in bad {
        redis::cmd("FLUSHALL").exec(&mut server.connect().unwrap()).unwrap();
        let mut leader = Leader::on(&server);
        let mut last = String::new();
        for _ in 0..2 {
            let (workers, _) = leader.play_while(|| {
                last = eventually(|| Some(server.await_key("*:task:*")).filter(|key| *key != last));
                let stamp = u64::from_str_radix(last.rsplit(':').next().unwrap(), 16).unwrap();
                let mut command = redis::cmd("HSET");
                command
                    .arg(last.replace("task", "level"))
                    .arg(WORKER.to_string())
                    .arg(bytes(stamp));
                command.exec(&mut server.connect().unwrap()).unwrap();
            });
            assert_eq!(workers, 1);
        }
        leader.assert_one_warning(&[cause]);
    }
}

#[test]
#[ignore = "needs Redis and OpenSSL"]
fn tls_and_passwords_work_and_no_password_is_printed() {
    let _turn = alone();
    let [key, certificate] = ["key", "certificate"]
        .map(|name| format!("{}/redis-{name}.pem", env!("CARGO_TARGET_TMPDIR")));
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test \
                   -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    let made = Command::new("openssl")
        .args(request.split_whitespace())
        .args(["-keyout", &key, "-out", &certificate])
        .output();
    assert!(made.unwrap().status.success());
    let tls = [
        "--port",
        "0",
        "--tls-port",
        "PORT",
        "--tls-auth-clients",
        "no",
        "--requirepass",
        "open/sesame",
    ];
    let server = Server::start(
        &[&tls[..], &["--tls-key-file", &key, "--tls-cert-file", &certificate]].concat(),
    )
    .unwrap();
    let program = |words: &str, in_url: &str, in_environment: &str, is_trusted: bool| {
        let mut command = command(
            &format!("{words} {FAST} --cluster rediss://{in_url}127.0.0.1:{}", server.port),
            &[],
        );
        command
            .env("REDIS_PASSWORD", in_environment)
            .envs(is_trusted.then_some(("SSL_CERT_FILE", &certificate)));
        command
    };
    let mut worker = Process(program("worker", "", "open/sesame", true).spawn().unwrap());
    Leader::start(program("--seconds 0.3", ":open%2Fsesame@", "", true)).settle_at(2);
    for (password, is_trusted, cause) in
        [("wrong-sesame", true, "WRONGPASS"), ("open/sesame", false, "certificate")]
    {
        let mut leader = Leader::start(program("--seconds 0.3", "", password, is_trusted));
        leader.assert_one_warning(&[cause]);
        assert!(!leader.warnings[0].contains("sesame"));
    }
    worker.kill();
    let mut log = String::new();
    worker.0.stderr.take().unwrap().read_to_string(&mut log).unwrap();
    assert!(log.starts_with("worker ") && !log.contains("sesame"), "{log}");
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
