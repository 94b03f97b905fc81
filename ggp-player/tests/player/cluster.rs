//! The program with workers on a real server.

use ggp_merge::{Cluster, Team, Worker};
use ggp_player::{NativeHelper, NativePlayer};
use test_redis::Server;

use crate::native::Nim;
use crate::{Running, manage, post, settings, sheet};

#[test]
#[ignore = "needs redis-server"]
fn workers_get_the_rules_from_the_server_and_may_fail() {
    let mut redis = Server::start(&[]).unwrap();
    let options = format!("--cluster {} --threads 1", redis.url());
    let mut workers = [1, 2].map(|_| Running::start(&format!("worker {options}")));
    redis.await_workers("ggp-merge:gdl:", 2);
    let (player, address) = Running::server(&format!("{options} --playouts 3000"));
    // A worker that is slow to start is not waited for, so the first move is asked for until all are in.
    let await_merge = |name: &str, words: &str| {
        test_redis::eventually(|| {
            manage(&sheet(name), "600 600", 1, |message| post(&address, message).body);
            player.logged("ready to open with ").contains(words).then_some(())
        });
    };
    await_merge("four-in-a-row", "merged 3 workers, ");
    await_merge("hex", "merged 3 workers, ");
    redis.restart().unwrap();
    await_merge("pond", "merged 3 workers, ");

    let mut turn = 0;
    let goal = manage(&sheet("four-in-a-row"), "600 600", 42, |message| {
        turn += 1;
        match turn {
            3 => workers[0].process.kill(),
            5 => redis.process.kill(),
            _ => {}
        }
        post(&address, message).body
    });
    assert!(goal.is_some());
    player.logged("warning: no cluster at ");
}

#[test]
#[ignore = "needs redis-server"]
fn a_game_in_rust_gets_workers_too() {
    let redis = Server::start(&[]).unwrap();
    let (cluster, start) =
        (Cluster::new(&redis.url(), "nim").unwrap(), Nim { heaps: [30, 31], turn: 0 });
    let (mut worker, mut helper) =
        (Worker::new(cluster.clone()), NativeHelper::new(start.clone(), &settings(500, 1)));
    std::thread::spawn(move || worker.serve(&mut helper));
    redis.await_workers("ggp-merge:nim:", 1);
    let mut player =
        NativePlayer::with_team(start, &settings(500, 1), Team::new().with_cluster(cluster));
    player.play(&[12]).unwrap();
    test_redis::eventually(|| (player.choose(1, None).unwrap().1.workers == 2).then_some(()));
}
