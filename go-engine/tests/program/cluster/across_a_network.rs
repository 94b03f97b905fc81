//! An engine, its workers and the server, each on a host of its own.

use std::process::{Command, Stdio};
use std::time::Duration;

use test_redis::{Network, Process, Server, eventually};

use super::{EVALUATORS, FAST, Leader, alone};

const SERVER: usize = 0;
const ENGINE: usize = 1;
const WORKERS: [usize; 2] = [2, 3];

/// What a clock allows by default.
const LAG: Duration = Duration::from_millis(250);

impl Leader {
    /// No first move is clear, so the search takes most of its time.
    fn play_first_move(&mut self) -> u64 {
        self.clear_board();
        self.play()
    }
}

#[test]
#[ignore = "needs Redis, socat and network namespaces"]
fn delay_loss_and_a_partition_cost_no_move_and_workers_rejoin() {
    let (_turn, network) = (alone(), Network::start(4).unwrap());
    let server = Server::start_on(&network, SERVER).unwrap();
    network.conditions().delay = Duration::from_millis(20);
    let program = |host, words: &str| {
        let (before, words) =
            (network.on(host), format!("{words} {FAST} --cluster {}", server.url()));
        let mut command = Command::new(&before[0]);
        command.args(&before[1..]).arg(crate::PROGRAM).args(words.split_whitespace());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    };
    let _workers = WORKERS.map(|host| Process(program(host, "worker").spawn().unwrap()));
    // A network's search ends once its move is clear, and its workers need about ten round trips to start.
    for (evaluator, seconds) in EVALUATORS.into_iter().zip([1, 2]) {
        let mut leader = Leader {
            late: Duration::from_secs(seconds) + LAG,
            ..Leader::start(program(ENGINE, &format!("--seconds {seconds} {evaluator}")))
        };
        let rejoin =
            |leader: &mut Leader| eventually(|| (leader.play_first_move() == 3).then_some(()));
        rejoin(&mut leader);

        let dropped = network.conditions().dropped;
        network.conditions().loss = 0.05;
        eventually(|| {
            (leader.play_first_move() > 1 && network.conditions().dropped > dropped).then_some(())
        });
        network.conditions().loss = 0.0;

        for (host, left) in [(WORKERS[0], 2), (ENGINE, 1)] {
            rejoin(&mut leader);
            leader.play_while(|| {
                std::thread::sleep(Duration::from_millis(400));
                network.conditions().cut_off = vec![host];
            });
            // That outlasts a socket's timeout, however soon the moves come.
            let cut = std::time::Instant::now();
            while cut.elapsed() < Duration::from_millis(1500) {
                assert!(leader.play() <= left, "{evaluator}");
            }
            network.conditions().cut_off.clear();
        }
        rejoin(&mut leader);
    }
}
