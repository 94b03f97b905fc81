//! A worker that leaves is named in one warning, however the searches are timed.

use std::num::NonZeroUsize;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use ggp_merge::{Progress, Returned, Search, Task, Team, Warning, Worker, WorkerId};
use test_redis::{Server, eventually};

use super::{KEYS, Running, cluster, echo};

/// Longer than the 250 ms after which a coordinator reads the workers' snapshots unasked.
const TIME: Duration = Duration::from_millis(300);

/// A team on a server of its own, and its warnings.
struct Watched {
    team: Team,
    warnings: mpsc::Receiver<Warning>,
    server: Server,
}

impl Watched {
    fn new() -> Self {
        let (server, (sender, warnings)) = (Server::start(&[]).unwrap(), mpsc::channel());
        let team = Team::new().with_warnings(move |warning| _ = sender.send(warning.clone()));
        Self { team: team.with_cluster(cluster(&server)), warnings, server }
    }

    fn start(&self, search: impl Search + Send + 'static) -> (WorkerId, Running) {
        let worker = Worker::new(cluster(&self.server));
        (worker.id(), Running::new(worker, search))
    }

    /// Returns how many searches were merged.
    fn search(&mut self, own: &mut impl Search) -> usize {
        self.team.search(own, &Task::new([0]).with_time(TIME), KEYS).unwrap().workers()
    }

    /// Searches until there are warnings about workers, and returns who has left.
    fn await_departures(&mut self, own: &mut impl Search) -> Vec<WorkerId> {
        eventually(|| {
            self.search(own);
            let left = self.warnings.try_iter().filter_map(|warning| match warning {
                Warning::Left(worker) => Some(worker),
                _ => None,
            });
            Some(Vec::from_iter(left)).filter(|left| !left.is_empty())
        })
    }
}

#[test]
#[ignore = "needs Redis"]
fn a_worker_is_missed_by_a_coordinator_that_overruns_its_time() {
    let mut watched = Watched::new();
    let (id, worker) = watched.start(echo);
    let mut own = |task: &Task, progress: &Progress| (thread::sleep(TIME), echo(task, progress)).1;
    eventually(|| (watched.search(&mut own) == 2).then_some(()));
    drop(worker);
    assert_eq!(watched.await_departures(&mut own), [id]);
}

#[test]
#[ignore = "needs Redis"]
fn a_worker_is_missed_that_did_jobs_in_short_searches_only() {
    let mut watched = Watched::new();
    let (id, worker) = watched.start(|_: &Task, progress: &Progress| {
        progress.serve_jobs(NonZeroUsize::MIN, |job| Ok(job.to_vec())).map(|()| vec![])
    });
    let (answered, answers) = mpsc::channel();
    let mut own = |_: &Task, progress: &Progress| {
        let (mut dispatcher, started) = (progress.jobs().dispatcher(), Instant::now());
        while dispatcher.workers() == 0 && started.elapsed() < TIME / 2 {
            dispatcher.send(None, || Some((vec![], ())));
            if dispatcher.receive(TIME / 30, |(), _| Ok(())) == Some(Returned::Answered(())) {
                answered.send(())?;
            }
        }
        dispatcher.finish();
        Ok(vec![])
    };
    eventually(|| (watched.search(&mut own), answers.try_recv().ok()).1);
    drop(worker);
    assert_eq!(watched.await_departures(&mut own), [id]);
}

#[test]
#[ignore = "needs Redis"]
fn a_late_worker_is_not_taken_for_one_that_has_left() {
    let mut watched = Watched::new();
    let (late_id, late) = watched.start(|task: &Task, progress: &Progress| {
        while progress.go_on(|| vec![(0, 1, 1).into()]) {
            thread::sleep(Duration::from_millis(1));
        }
        thread::sleep(TIME / 4);
        echo(task, progress)
    });
    let (id, worker) = watched.start(echo);
    eventually(|| (watched.search(&mut echo) == 3).then_some(()));
    drop(worker);
    assert_eq!(watched.await_departures(&mut echo), [id]);
    drop(late);
    assert_eq!(watched.await_departures(&mut echo), [late_id]);
}
