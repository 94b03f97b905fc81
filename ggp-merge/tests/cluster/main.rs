//! Teams and workers on a real server.

#[path = "../arbitrary/mod.rs"]
mod arbitrary;
mod departures;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use ggp_merge::{
    Child, Cluster, ClusterError, Key, Progress, Rule, Search, SearchError, Task, Team, Worker,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use test_redis::{Server, eventually, redis};

const PREFIX: &str = "ggp-merge:test:";
const KEYS: [Key; 6] = [Key(0), Key(1), Key(2), Key(3), Key(4), Key(5)];

/// A worker on a thread, until it is dropped.
struct Running(Arc<AtomicBool>, Option<JoinHandle<()>>);

impl Running {
    fn new(mut worker: Worker, mut search: impl Search + Send + 'static) -> Self {
        let stop = Arc::new(AtomicBool::new(false));
        Self(stop.clone(), Some(thread::spawn(move || worker.serve_until(&mut search, &stop))))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
        self.1.take().unwrap().join().unwrap();
    }
}

fn cluster(server: &Server) -> Cluster {
    Cluster::new(&server.url(), "test").unwrap()
}

/// Names the move that is the position's first byte.
fn echo(task: &Task, _: &Progress) -> Result<Vec<Child>, SearchError> {
    Ok(vec![(task.position[0].into(), 1, 1).into()])
}

#[test]
#[ignore = "needs Redis"]
fn threads_and_redis_decide_alike() {
    let check = |snapshots: Vec<_>| {
        let server = Server::start(&[]).unwrap();
        let level = arbitrary::level_of(snapshots);
        let (mut threads, mut workers) = (Team::new(), Vec::new());
        for snapshot in level.snapshots() {
            let children = snapshot.children().to_vec();
            let search = move |_: &Task, _: &Progress| Ok(children.clone());
            threads = threads.with_helper(search.clone(), snapshot.weight);
            workers.push(Running::new(
                Worker::new(cluster(&server)).with_weight(snapshot.weight),
                search,
            ));
        }
        server.await_workers(PREFIX, workers.len());
        for mut team in [threads, Team::new().with_cluster(cluster(&server))] {
            let mut search = || {
                team.search(&mut |_: &Task, _: &Progress| Ok(vec![]), &Task::new([]), KEYS).unwrap()
            };
            let found = eventually(|| {
                Some(search()).filter(|found| found.snapshots().len() == 1 + workers.len())
            });
            for &rule in Rule::ALL {
                prop_assert_eq!(found.ranking(rule), level.ranking(rule));
            }
        }
        workers.iter().for_each(|worker| worker.0.store(true, Relaxed));
        Ok(())
    };
    TestRunner::new(arbitrary::seeded(20))
        .run(&vec(arbitrary::snapshot(u64::MAX), 1..8), check)
        .unwrap();
}

#[test]
#[ignore = "needs Redis"]
fn matches_share_a_server_and_its_workers_without_mixing() {
    let server = Server::start(&[]).unwrap();
    let stranger = |_: &Task, _: &Progress| Ok(vec![(5, 1, 1).into()]);
    let other_group = Cluster::new(&format!("{}?group=other", server.url()), "test").unwrap();
    let _strangers = [other_group, Cluster::new(&server.url(), "chess").unwrap()]
        .map(|cluster| Running::new(Worker::new(cluster), stranger));
    let _workers = [(); 2].map(|()| Running::new(Worker::new(cluster(&server)), echo));
    server.await_workers(PREFIX, 2);
    thread::scope(|scope| {
        for name in 0..3 {
            let mut team = Team::new().with_cluster(cluster(&server));
            scope.spawn(move || {
                let mut helped = 0;
                eventually(|| {
                    let level = team.search(&mut echo, &Task::new([name]), KEYS).unwrap();
                    assert_eq!(
                        Vec::from_iter(level.ranking(Rule::Visits).iter().map(|one| one.key().0)),
                        [name.into()]
                    );
                    helped += u32::from(level.workers() == 3);
                    (helped == 20).then_some(())
                });
            });
        }
    });
}

#[test]
#[ignore = "needs Redis"]
fn a_worker_joins_in_mid_search_gets_the_time_left_and_every_key_expires() {
    let (server, (sender, heard)) = (Server::start(&[]).unwrap(), mpsc::channel());
    let time = Duration::from_secs(100);
    let mut joined = None;
    let mut own = |_: &Task, _: &Progress| {
        server.await_key("*:task:*");
        thread::sleep(Duration::from_millis(400));
        let sender = sender.clone();
        let search = move |task: &Task, progress: &Progress| {
            // It ends once it has published twice.
            let mut reports = 0;
            while reports < 2 && progress.go_on(|| (reports += 1, vec![(1, 1, 1).into()]).1) {}
            sender.send(task.time.unwrap())?;
            Ok(vec![(1, 9, 1).into()])
        };
        joined = Some(Running::new(Worker::new(cluster(&server)), search));
        assert!(heard.recv()? <= time - Duration::from_millis(590));

        let mut connection = server.connect()?;
        let keys: Vec<String> = redis::cmd("KEYS").arg("*").query(&mut connection)?;
        assert_eq!(keys.len(), 5);
        for key in keys {
            assert!(
                (1..=5000).contains(&redis::cmd("PTTL").arg(key).query::<i64>(&mut connection)?)
            );
        }
        Ok(vec![])
    };
    let mut team = Team::new().with_cluster(cluster(&server));
    assert_eq!(team.search(&mut own, &Task::new([]).with_time(time), KEYS).unwrap().visits(), 9);
}

#[test]
#[ignore = "needs Redis"]
fn a_worker_that_never_ends_is_counted_so_far_and_then_called_off() {
    let (server, (sender, ended)) = (Server::start(&[]).unwrap(), mpsc::channel());
    let endless = move |_: &Task, progress: &Progress| {
        while progress.go_on(|| vec![(1, 7, 1).into()]) {}
        Ok(sender.send(()).map(|()| vec![])?)
    };
    let _worker = Running::new(Worker::new(cluster(&server)), endless);
    let mut own = |_: &Task, _: &Progress| Ok((server.await_key("*:level:*"), vec![]).1);
    let level =
        Team::new().with_cluster(cluster(&server)).search(&mut own, &Task::new([]), KEYS).unwrap();
    assert_eq!(level.visits(), 7);
    ended.recv_timeout(Duration::from_secs(30)).unwrap();
}

#[test]
#[ignore = "needs Redis"]
fn a_server_that_quotes_the_password_does_not_get_it_printed() {
    let (server, (sender, warnings)) =
        (Server::start(&["--rename-command", "AUTH", ""]).unwrap(), mpsc::channel());
    let team = Team::new()
        .with_warnings(move |warning| sender.send(format!("{warning} {warning:?}")).unwrap());
    team.with_cluster(cluster(&server).with_password(&"sesame".repeat(30)))
        .search(&mut echo, &Task::new([0]), KEYS)
        .unwrap();
    assert!(!warnings.recv().unwrap().contains("sesame"));
}

#[test]
#[ignore = "needs Redis"]
fn a_worker_that_loses_its_connection_searches_on_and_keeps_what_it_had_found() {
    let (server, (sender, searches)) = (Server::start(&[]).unwrap(), mpsc::channel());
    let (was_cut, cut) = mpsc::channel();
    let search = move |_: &Task, progress: &Progress| {
        sender.send(())?;
        while cut.try_recv().is_err() {
            assert!(progress.go_on(|| vec![(1, 1, 0).into()]));
        }
        Ok(vec![(1, 50, 0).into()])
    };
    let _worker = Running::new(Worker::new(cluster(&server)), search);
    let mut team = Team::new().with_cluster(cluster(&server));
    let mut own = |_: &Task, _: &Progress| {
        searches.recv()?;
        redis::cmd("CLIENT").arg(&["KILL", "TYPE", "normal"]).exec(&mut server.connect()?)?;
        thread::sleep(Duration::from_millis(200));
        was_cut.send(())?;
        // The coordinator lost its connection too.
        thread::sleep(Duration::from_secs(1));
        Ok(vec![])
    };
    assert_eq!(team.search(&mut own, &Task::new([]), KEYS).unwrap().visits(), 50);
    assert!(searches.try_recv().is_err());
}

#[test]
#[ignore = "needs Redis"]
fn a_worker_that_cannot_search_is_warned_of_and_one_that_is_busy_is_not() {
    let (server, (sender, warnings)) = (Server::start(&[]).unwrap(), mpsc::channel());
    let (started, has_started) = mpsc::channel();
    let search = move |task: &Task, progress: &Progress| match task.position[..] {
        [0] => echo(task, progress),
        [1] => {
            started.send(())?;
            while progress.go_on(Vec::new) {}
            Ok(vec![])
        }
        _ => Err("no such position".into()),
    };
    let _worker = Running::new(Worker::new(cluster(&server)), search);
    let team = Team::new().with_warnings(move |warning| sender.send(warning.to_string()).unwrap());
    let mut team = team.with_cluster(cluster(&server));
    let mut workers =
        |position| team.search(&mut echo, &Task::new([position]), KEYS).unwrap().workers();
    eventually(|| (workers(0) == 2).then_some(()));
    let mut other_match = |_: &Task, _: &Progress| {
        has_started.recv()?;
        assert_eq!([workers(0), workers(0)], [1, 1]);
        Ok(vec![])
    };
    Team::new()
        .with_cluster(cluster(&server))
        .search(&mut other_match, &Task::new([1]), KEYS)
        .unwrap();
    assert_eq!(warnings.try_recv().ok(), None);
    assert!(eventually(|| (workers(2), warnings.try_recv().ok()).1).contains("could not search"));
}

#[test]
#[ignore = "needs Redis"]
fn a_worker_that_may_not_read_tasks_says_so_once() {
    let (server, (sender, warnings)) = (Server::start(&[]).unwrap(), mpsc::channel());
    let acl = |words: &str| {
        let (words, mut connection) = (Vec::from_iter(words.split(' ')), server.connect().unwrap());
        redis::cmd("ACL").arg(words).query::<redis::Value>(&mut connection).unwrap()
    };
    acl("SETUSER default -get");
    let worker = Worker::new(cluster(&server))
        .with_warnings(move |warning| sender.send(warning.to_string()).unwrap());
    let (worker, mut team) =
        (Running::new(worker, echo), Team::new().with_cluster(cluster(&server)));
    let mut until_refused = |_: &Task, _: &Progress| {
        eventually(|| (acl("LOG") != redis::Value::Array(Vec::new())).then_some(()));
        Ok(vec![])
    };
    for _ in 0..2 {
        // Between tasks, the server answers all that the worker asks.
        server.await_workers(PREFIX, 1);
        acl("LOG RESET");
        team.search(&mut until_refused, &Task::new([]), KEYS).unwrap();
    }
    drop(worker);
    let warnings = Vec::from_iter(warnings.try_iter());
    assert!(matches!(&warnings[..], [only] if only.contains("NOPERM")), "{warnings:?}");
}

#[test]
fn a_url_is_checked_and_never_quoted() {
    for (url, error) in [
        ("sesame", ClusterError::Url),
        ("http://:sesame@localhost", ClusterError::Url),
        ("redis://:sesame@localhost:99999", ClusterError::Url),
        ("redis://sesame#x@localhost", ClusterError::Unescaped),
        ("redis://:se/same@localhost", ClusterError::Unescaped),
        ("redis://localhost?password=sesame", ClusterError::Option),
        ("rediss://localhost#insecure", ClusterError::Option),
    ] {
        assert_eq!(Cluster::new(url, "test").unwrap_err(), error, "{url}");
    }
    let cluster = Cluster::new("redis://me:sesame@localhost:1/3", "test").unwrap();
    assert!(
        !format!("{cluster} {cluster:?} {:?}", Worker::new(cluster.clone())).contains("sesame")
    );
}
