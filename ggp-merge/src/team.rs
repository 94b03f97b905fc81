//! Root parallelisation: gives every search the same task, and merges their roots.

use std::boxed::Box;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::string::ToString;
use std::time::Instant;
use std::vec::Vec;
use std::{fmt, format, panic, thread};

#[cfg(feature = "cluster")]
use crate::cluster::{Cluster, Coordinator};
use crate::warning::Warner;
use crate::{
    Child, Key, Level, Progress, Search, SearchError, Snapshot, Stamp, Task, Warning, Weight,
    WorkerId,
};

/// A coordinator's own search, its helpers on other threads, and perhaps a cluster.
///
/// ```
/// use ggp_merge::{Child, Key, Progress, Rule, Task, Team};
///
/// let search = |task: &Task, _: &Progress| Ok(vec![Child { key: Key(7), visits: task.visits.unwrap(), reward: 1 }]);
/// let mut team = Team::new().with_helpers([search; 3]);
/// let level = team.search(&mut { search }, &Task::new("start").with_visits(10), [Key(7), Key(8)])?;
/// assert_eq!((level.workers(), level.visits(), level.decide(Rule::Vote)), (4, 40, Some(Key(7))));
/// # Ok::<(), ggp_merge::SearchError>(())
/// ```
#[derive(Default)]
pub struct Team {
    weight: Weight,
    helpers: Vec<(Box<dyn Search + Send>, Weight)>,
    warner: Warner,
    #[cfg(feature = "cluster")]
    coordinator: Option<Coordinator>,
}

impl Team {
    /// A team without helpers or a cluster.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds searches, each of which gets a thread.
    #[must_use]
    pub fn with_helpers<S: Search + Send + 'static>(
        self,
        searches: impl IntoIterator<Item = S>,
    ) -> Self {
        searches.into_iter().fold(self, |team, search| team.with_helper(search, Weight::default()))
    }

    /// Adds one search, whose visits and vote count `weight` times.
    #[must_use]
    pub fn with_helper(mut self, search: impl Search + Send + 'static, weight: Weight) -> Self {
        self.helpers.push((Box::new(search), weight));
        self
    }

    /// Sets the weight of the coordinator's own search.
    #[must_use]
    pub fn with_weight(self, weight: Weight) -> Self {
        Self { weight, ..self }
    }

    /// Has `warn` called for what goes wrong, perhaps from another thread.
    #[must_use]
    pub fn with_warnings(self, warn: impl Fn(&Warning) + Send + Sync + 'static) -> Self {
        self.warner.send_to(warn);
        self
    }

    /// Adds whichever [`Worker`](crate::Worker)s serve `cluster`. The server need not be up, and no
    /// search ever waits for it past the task's time.
    #[cfg(feature = "cluster")]
    #[must_use]
    pub fn with_cluster(self, cluster: Cluster) -> Self {
        Self { coordinator: Some(Coordinator::new(cluster, self.warner.clone())), ..self }
    }

    /// Runs `own` on this thread while the helpers and workers search too. The result holds only
    /// `legal` moves. It is an error only if `own` fails.
    pub fn search(
        &mut self,
        own: &mut (impl Search + ?Sized),
        task: &Task,
        legal: impl IntoIterator<Item = Key>,
    ) -> Result<Level, SearchError> {
        let (started, stamp, legal) = (Instant::now(), Stamp(random()), BTreeSet::from_iter(legal));
        #[cfg(feature = "cluster")]
        let posted = self
            .coordinator
            .as_mut()
            .map(|coordinator| coordinator.post(stamp, task, &legal, started));
        #[cfg(feature = "cluster")]
        let task = &posted.as_ref().map_or_else(|| task.clone(), |posted| posted.task().clone());

        let progress = &Progress::new(task.time.and_then(|time| started.checked_add(time)), None);
        let finish = |worker, weight, found: Result<Vec<Child>, SearchError>| {
            let snapshot =
                Snapshot { is_final: true, weight, ..Snapshot::new(stamp, worker, 0, found?) };
            check_moves(&snapshot, &legal).map(|()| snapshot)
        };
        let (mut level, warner) = (Level::new(stamp), &self.warner);
        thread::scope(|scope| {
            let helpers = self.helpers.iter_mut().zip((1..).map(WorkerId)).map(
                |((search, weight), worker)| {
                    let help = move || search.search(&task.for_worker(worker), progress);
                    (worker, *weight, thread::Builder::new().spawn_scoped(scope, help))
                },
            );
            let helpers = Vec::from_iter(helpers);
            let own = finish(WorkerId(0), self.weight, own.search(task, progress));
            for (worker, weight, thread) in helpers {
                let found = match thread {
                    Ok(thread) => thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
                    Err(error) => Err(error.into()),
                };
                match finish(worker, weight, found) {
                    Ok(snapshot) => {
                        warner.mark_recovered(Some(worker));
                        level.insert(snapshot)?;
                    }
                    Err(cause) => warner.warn(Warning::Search { worker, cause: cause.to_string() }),
                }
            }
            Ok::<_, SearchError>(level.insert(own?)?)
        })?;
        #[cfg(feature = "cluster")]
        if let Some(posted) = posted {
            level.merge(posted.collect())?;
        }
        Ok(level)
    }
}

impl fmt::Debug for Team {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Team").field("helpers", &self.helpers.len()).finish_non_exhaustive()
    }
}

/// A search that names one illegal move had the wrong rules or position, so none of it counts.
pub(crate) fn check_moves(snapshot: &Snapshot, legal: &BTreeSet<Key>) -> Result<(), SearchError> {
    match snapshot.children().iter().find(|child| !legal.contains(&child.key)) {
        Some(child) => {
            Err(format!("it names an illegal move, with the key {}", child.key.0).into())
        }
        None => Ok(()),
    }
}

/// A number that differs in every call and every process.
pub(crate) fn random() -> u64 {
    RandomState::new().hash_one(std::process::id())
}
