//! Gives every search the same task, lets them share as they go, and merges their roots.

use std::boxed::Box;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::string::ToString;
use std::sync::Arc;
use std::time::Instant;
use std::vec::Vec;
use std::{fmt, format, panic, thread};

#[cfg(feature = "cluster")]
use crate::cluster::{Cluster, Coordinator, OpenTask};
use crate::exchange::Exchange;
use crate::warning::Warner;
use crate::{
    Child, Key, Level, Mailbox, Progress, Search, SearchError, Snapshot, Stamp, Task, Warning,
    Weight, WorkerId,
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
    merges_only_roots: bool,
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

    /// Sets whether searches that call [`Progress::share`] share the tops of their trees, as they do by default.
    /// If not, each searches alone, and only their roots are merged.
    #[must_use]
    pub fn with_sharing(self, is_sharing: bool) -> Self {
        Self { merges_only_roots: !is_sharing, ..self }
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
        self.run(None, own, task, legal)
    }

    /// Does what [`search`](Self::search) does, for a team that is itself one worker of a larger one. Its searches
    /// share with that team, whose `progress` this is.
    pub fn search_within(
        &mut self,
        progress: &Progress<'_>,
        own: &mut (impl Search + ?Sized),
        task: &Task,
        legal: impl IntoIterator<Item = Key>,
    ) -> Result<Level, SearchError> {
        self.run(Some(progress), own, task, legal)
    }

    fn run(
        &mut self,
        outer: Option<&Progress<'_>>,
        own: &mut (impl Search + ?Sized),
        task: &Task,
        legal: impl IntoIterator<Item = Key>,
    ) -> Result<Level, SearchError> {
        let (started, stamp, legal) = (Instant::now(), Stamp(random()), BTreeSet::from_iter(legal));
        #[cfg(feature = "cluster")]
        let wake = self.coordinator.as_ref().map(Coordinator::wake);
        #[cfg(not(feature = "cluster"))]
        let wake = None;
        let mailbox = Mailbox::new(wake.clone(), self.warner.clone());
        let exchange = match outer {
            Some(outer) => outer.hand_over(),
            None if self.merges_only_roots || self.helpers.is_empty() && wake.is_none() => None,
            None => Some(Exchange::new(stamp, wake)),
        };
        #[cfg(feature = "cluster")]
        let posted = self.coordinator.as_mut().map(|coordinator| {
            let (task, legal, mailbox) = (task.clone(), legal.clone(), mailbox.clone());
            coordinator.post(OpenTask {
                stamp,
                task,
                legal,
                started,
                exchange: exchange.clone(),
                mailbox,
            })
        });
        #[cfg(feature = "cluster")]
        let task = &posted.as_ref().map_or_else(|| task.clone(), |posted| posted.task().clone());

        let deadline = task.time.and_then(|time| started.checked_add(time));
        let counted = task.visits.filter(|_| task.time.is_none() && outer.is_none());
        let mut seats = exchange
            .iter()
            .flat_map(|exchange| exchange.seats(1 + self.helpers.len(), counted))
            .collect::<Vec<_>>()
            .into_iter();
        let mut progress = |worker| Progress::new(worker, deadline, seats.next(), mailbox.clone());
        let finish = |worker, weight, found: Result<Vec<Child>, SearchError>| {
            let snapshot =
                Snapshot { is_final: true, weight, ..Snapshot::new(stamp, worker, 0, found?) };
            check_moves(&snapshot, &legal).map(|()| snapshot)
        };
        let (mut level, warner) = (Level::new(stamp), &self.warner);
        thread::scope(|scope| {
            // Helpers that do jobs end with the own search, even if that panics.
            let (own_progress, closing) = (progress(WorkerId(0)), CloseOnDrop(mailbox.clone()));
            let helpers = self.helpers.iter_mut().zip((1..).map(WorkerId)).map(
                |((search, weight), worker)| {
                    let progress = progress(worker);
                    let help = move || search.search(&task.for_worker(worker), &progress);
                    (worker, *weight, thread::Builder::new().spawn_scoped(scope, help))
                },
            );
            let helpers = Vec::from_iter(helpers);
            let own = finish(WorkerId(0), self.weight, own.search(task, &own_progress));
            outer.inspect(|outer| outer.take_over(&own_progress));
            drop((own_progress, closing));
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

struct CloseOnDrop(Arc<Mailbox>);

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        self.0.close();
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
