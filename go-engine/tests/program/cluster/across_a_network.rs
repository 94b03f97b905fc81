//! An engine, its workers and the server, each on a host of its own.

use std::process::{Command, Stdio};
use std::time::Duration;

use test_redis::{Network, Process, Server, eventually};

use super::{EVALUATORS, FAST, Leader, alone};

const SERVER: usize = 0;
const ENGINE: usize = 1;
const WORKERS: [usize; 2] = [2, 3];

/// A move has a second, and a clock allows 0.25 s of lag.
const LATE: Duration = Duration::from_millis(1250);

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
    for evaluator in EVALUATORS {
        let mut leader = Leader {
            late: LATE,
            ..Leader::start(program(ENGINE, &format!("--seconds 1 {evaluator}")))
        };
        let rejoin = |leader: &mut Leader| eventually(|| (leader.play() == 3).then_some(()));
        rejoin(&mut leader);

        let dropped = network.conditions().dropped;
        network.conditions().loss = 0.05;
        eventually(|| ([leader.play(), leader.play()] != [1, 1]).then_some(()));
        assert!(network.conditions().dropped > dropped);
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
