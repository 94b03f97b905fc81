//! Shares that go through a real server.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use ggp_merge::{Cluster, Key, Progress, Task, Team, Worker};
use test_redis::{Server, redis};

use crate::toy::Toy;

#[test]
#[ignore = "needs Redis"]
fn everyone_hears_each_other_worker_once_across_a_restart_and_a_bad_share() {
    // More than are read at once.
    const WORKERS: usize = 20;
    let (mut server, stop) = (Server::start(&[]).unwrap(), AtomicBool::new(false));
    let (cluster, content) =
        (Cluster::new(&server.url(), "test").unwrap(), [0; 2].map(AtomicUsize::new));
    let (phase, (sender, warnings)) = (AtomicUsize::new(0), mpsc::channel());
    // Each makes one playout in each phase, and is content once it has heard of everyone else's.
    let search = |_: &Task, progress: &Progress| {
        let (mut tree, mut made, mut heard) = (Toy::<10>::default(), 0, 0);
        while progress.go_on(Vec::new) && content[1].load(Relaxed) <= WORKERS {
            if made <= phase.load(Relaxed) {
                (made, ()) = (made + 1, tree.play(&[1, 2], 1));
            }
            progress.share(0, &mut tree);
            let others = tree.others.get(&vec![1, 2]).map_or(0, |totals| totals.0 as usize);
            assert!(others <= WORKERS * (1 + phase.load(Relaxed)));
            if heard < 2 && others >= WORKERS * (heard + 1) {
                (_, heard) = (content[heard].fetch_add(1, Relaxed), heard + 1);
            }
            thread::sleep(Duration::from_millis(2));
        }
        Ok(Vec::new())
    };
    thread::scope(|scope| {
        for _ in 0..WORKERS {
            scope.spawn(|| Worker::new(cluster.clone()).serve_until(&mut { search }, &stop));
        }
        scope.spawn(|| {
            let top = server.await_key("*:top:*");
            redis::cmd("HSET")
                .arg(top)
                .arg("bad")
                .arg("bytes")
                .exec(&mut server.connect().unwrap())
                .unwrap();
            test_redis::eventually(|| (content[0].load(Relaxed) > WORKERS).then_some(()));
            server.restart().unwrap();
            phase.store(1, Relaxed);
        });
        let team =
            Team::new().with_warnings(move |warning| sender.send(warning.to_string()).unwrap());
        let task = Task::new([]).with_time(Duration::from_secs(30));
        team.with_cluster(cluster.clone()).search(&mut { search }, &task, [Key(1)]).unwrap();
        stop.store(true, Relaxed);
    });
    assert_eq!(content[1].load(Relaxed), WORKERS + 1);
    assert_eq!(warnings.try_iter().filter(|line| line.contains("0000000000000bad")).count(), 1);
}
