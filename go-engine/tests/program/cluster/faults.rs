//! Workers and servers that fail, and snapshots that are wrong.

use std::time::Duration;

use go_engine::ggp_merge::{Snapshot, Stamp, WorkerId};
use test_redis::{Server, eventually, redis};

use super::{EVALUATORS, Leader, alone, worker};

#[test]
#[ignore = "needs Redis"]
fn a_worker_that_is_killed_or_frozen_costs_one_warning() {
    let (_turn, server) = (alone(), Server::start(&[]).unwrap());
    let cases = [(true, true), (true, false), (false, true), (false, false)]
        .map(|case| (EVALUATORS[0], case));
    let with_network = [(true, true), (false, true)].map(|case| (EVALUATORS[1], case));
    for (evaluator, (is_killed, in_mid_search)) in cases.into_iter().chain(with_network) {
        let mut leader = Leader::with(evaluator, &server.url());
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
