//! Where the searches of one process leave their shares and find the others', and when they do.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::vec;
use std::vec::Vec;

use crate::{Share, SharedTree, Shares, Stamp, TreeTop, WorkerId};

/// After an exchange, a search works for `max(WORK_PER_EXCHANGE * the time that took, MIN_INTERVAL)`.
const WORK_PER_EXCHANGE: u32 = 60;
const MIN_INTERVAL: Duration = Duration::from_millis(25);

/// The exchanges in a search that is limited only by its visits. A move of a second on Redis has no fewer.
const COUNTED_EXCHANGES: u64 = 32;

/// Tells the thread that talks to a cluster's server that there is something to send.
pub(crate) type Wake = Arc<dyn Fn() + Send + Sync>;

pub(crate) struct Exchange {
    stamp: Stamp,
    state: Mutex<State>,
    /// How often the cluster's sum has been renewed.
    renewals: AtomicU64,
    turn_has_passed: Condvar,
    /// `None` without a cluster.
    wake: Option<Wake>,
}

struct State {
    /// The shares of this process's threads.
    local: Shares,
    /// Whether the first thread has published since the cluster last took them.
    is_unsent: bool,
    /// The sum of the other processes' shares.
    remote: Arc<TreeTop>,
    /// The time that the last exchange with the server took, without the wait for its reply.
    remote_cost: Duration,
    /// For each thread, how many exchanges it has made, or `None` once its search has ended.
    made: Vec<Option<u64>>,
}

impl Exchange {
    pub(crate) fn new(stamp: Stamp, wake: Option<Wake>) -> Arc<Self> {
        let (is_unsent, remote, remote_cost, made) = Default::default();
        let state =
            Mutex::new(State { local: Shares::new(stamp), is_unsent, remote, remote_cost, made });
        let (renewals, turn_has_passed) = Default::default();
        Arc::new(Self { stamp, state, renewals, turn_has_passed, wake })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A seat for each of so many `threads`. With a count of `visits` and no cluster, they take turns at fixed
    /// counts, so that their searches repeat.
    pub(crate) fn seats(self: &Arc<Self>, threads: usize, visits: Option<u64>) -> Vec<Seat> {
        let mut state = self.state();
        let first = state.made.len();
        state.made.extend(vec![Some(0); threads]);
        let visits = visits.filter(|_| self.wake.is_none());
        let seat = |thread| Seat {
            exchange: self.clone(),
            thread,
            pace: match visits {
                Some(visits) => Pace::Counted { visits, threads: threads as u64 },
                None => Pace::Timed { due: Instant::now() + MIN_INTERVAL },
            },
            made: 0,
            awaited: None,
            cost: Duration::ZERO,
            spent: Duration::ZERO,
        };
        (first..first + threads).map(seat).collect()
    }

    /// The sum of this process's shares, if it is time to send it.
    #[cfg(feature = "cluster")]
    pub(crate) fn take_unsent(&self) -> Option<TreeTop> {
        let mut state = self.state();
        let local = std::mem::take(&mut state.is_unsent).then(|| state.local.clone());
        drop(state);
        local.map(|local| local.sum(None))
    }

    /// Tells the seats that the server has answered. Without a new `sum`, the last one stands.
    #[cfg(feature = "cluster")]
    pub(crate) fn set_remote(&self, sum: Option<TreeTop>, cost: Duration) {
        let mut state = self.state();
        state.remote_cost = cost;
        // The old sum is freed outside the lock.
        let _old = sum.map(|sum| std::mem::replace(&mut state.remote, Arc::new(sum)));
        drop(state);
        self.renewals.fetch_add(1, Relaxed);
    }
}

enum Pace {
    Timed { due: Instant },
    Counted { visits: u64, threads: u64 },
}

/// One search's place at an exchange. Dropping it tells the others not to wait for that search.
pub(crate) struct Seat {
    exchange: Arc<Exchange>,
    thread: usize,
    pace: Pace,
    /// How many exchanges it has made. Unlike the exchange's count, it needs no lock and outlasts the search.
    pub(crate) made: u64,
    /// The count of renewals when it published, until it has taken the others' totals.
    awaited: Option<u64>,
    /// The time that the last exchange took, and that all have taken.
    cost: Duration,
    pub(crate) spent: Duration,
}

impl Seat {
    /// Publishes if that is due, and gives `tree` the others' totals once they have come. `visits` are those of
    /// this search so far.
    pub(crate) fn share(&mut self, visits: u64, tree: &mut impl SharedTree) {
        let is_due = match self.pace {
            Pace::Timed { due } => Instant::now() >= due,
            // The threads' turns are spread evenly, as they would be by the clock.
            Pace::Counted { visits: limit, threads } => {
                let turn = self.made * threads + self.thread as u64 + 1;
                let turns = COUNTED_EXCHANGES * threads;
                turn < turns
                    && u128::from(visits) * u128::from(turns)
                        >= u128::from(limit) * u128::from(turn)
            }
        };
        let renewals = self.exchange.renewals.load(Relaxed);
        // If the server is slow, the threads of this process still hear from each other.
        if self.awaited.is_some_and(|awaited| is_due || awaited != renewals) {
            let (started, shares) = (Instant::now(), self.exchange.state().local.clone());
            self.take(&shares, tree, started);
        }
        if is_due {
            self.publish(tree, renewals);
        }
    }

    fn publish(&mut self, tree: &mut impl SharedTree, renewals: u64) {
        let (started, exchange) = (Instant::now(), &*self.exchange);
        let share = Share::new(exchange.stamp, self.id(), self.made, TreeTop::of(tree));
        let (own_cost, mut state) = (started.elapsed(), exchange.state());
        match &mut self.pace {
            Pace::Timed { due } => {
                let cost = self.cost.max(own_cost) + state.remote_cost;
                *due = started + (WORK_PER_EXCHANGE * cost).max(MIN_INTERVAL);
            }
            Pace::Counted { .. } => {
                let own = (self.made, self.thread);
                let is_early = |state: &mut State| {
                    state
                        .made
                        .iter()
                        .zip(0..)
                        .any(|(made, thread)| made.is_some_and(|made| (made, thread) < own))
                };
                state = exchange
                    .turn_has_passed
                    .wait_while(state, is_early)
                    .unwrap_or_else(PoisonError::into_inner);
            }
        }
        state.local.insert(share).expect("it has the exchange's stamp");
        (self.made, self.cost, self.spent) = (self.made + 1, own_cost, self.spent + own_cost);
        state.made[self.thread] = Some(self.made);
        let is_first = state.made.iter().position(Option::is_some) == Some(self.thread);
        state.is_unsent |= is_first;
        let shares = state.local.clone();
        drop(state);
        exchange.turn_has_passed.notify_all();
        match &exchange.wake {
            Some(wake) => {
                self.awaited = Some(renewals);
                is_first.then(&**wake);
            }
            None => self.take(&shares, tree, Instant::now()),
        }
    }

    fn take(&mut self, local: &Shares, tree: &mut impl SharedTree, started: Instant) {
        let (mut others, remote) =
            (local.sum(Some(self.id())), self.exchange.state().remote.clone());
        if !others.is_empty() {
            others.add(&remote);
            others.apply_to(tree);
        } else if !remote.is_empty() {
            remote.apply_to(tree);
        }
        drop(others);
        let cost = started.elapsed();
        (self.awaited, self.cost, self.spent) = (None, self.cost + cost, self.spent + cost);
    }

    fn id(&self) -> WorkerId {
        WorkerId(self.thread as u64)
    }

    /// Tells the others not to wait for this search, and returns their exchange.
    pub(crate) fn leave(&self) -> Arc<Exchange> {
        self.exchange.state().made[self.thread] = None;
        self.exchange.turn_has_passed.notify_all();
        self.exchange.clone()
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.leave();
    }
}
