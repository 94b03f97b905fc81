//! Cores that steal work as rayon's do, in simulated time.
//!
//! Each core is a future, and the one whose clock is earliest runs next. So a strategy's model
//! reads like the strategy.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, VecDeque};
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use super::Costs;

pub(super) type Work = Pin<Box<dyn Future<Output = ()>>>;

/// Set when a task has ended and its result has reached the core that spawned it.
pub(super) type Latch = Rc<Cell<bool>>;

#[derive(Default)]
struct Core {
    tasks: VecDeque<(Work, Latch)>,
    /// When the latest steal from this core ends. Steals from one core are serialised.
    stealing_until: u64,
}

#[derive(Default)]
struct State {
    cores: Vec<Core>,
    /// The event queue: when each busy core resumes.
    events: BinaryHeap<Reverse<(u64, usize)>>,
    idle: BTreeSet<usize>,
    steals: usize,
}

pub(super) struct Machine {
    costs: Costs,
    now: Cell<u64>,
    core: Cell<usize>,
    state: RefCell<State>,
}

impl Machine {
    pub(super) fn new(cores: usize, costs: Costs) -> Rc<Self> {
        let state =
            State { cores: (0..cores).map(|_| Core::default()).collect(), ..State::default() };
        Rc::new(Self { costs, now: Cell::new(0), core: Cell::new(0), state: state.into() })
    }

    pub(super) fn now(&self) -> u64 {
        self.now.get()
    }

    /// The core that is running.
    pub(super) fn core(&self) -> usize {
        self.core.get()
    }

    /// Runs `work` on the first core while the others look for tasks, and returns when it ends.
    pub(super) fn run(self: Rc<Self>, work: Work) -> u64 {
        let count = self.state.borrow().cores.len();
        let helper = |_| -> Work {
            let machine = self.clone();
            Box::pin(async move { machine.wait(&Latch::default()).await })
        };
        let mut cores: Vec<_> = [work].into_iter().chain((1..count).map(helper)).collect();
        self.state.borrow_mut().idle.extend(1..count);
        while cores[self.core()].as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending()
        {
            let next = self.state.borrow_mut().events.pop();
            let Reverse((time, core)) =
                next.expect("some core has the work that the rest wait for");
            self.now.set(time);
            self.core.set(core);
        }
        self.now()
    }

    pub(super) async fn spend(&self, time: u64) {
        self.state.borrow_mut().events.push(Reverse((self.now() + time, self.core())));
        pause().await;
    }

    /// Offers a task to the other cores.
    pub(super) async fn spawn(&self, work: Work) -> Latch {
        self.spend(self.costs.task).await;
        let (mut state, latch) = (self.state.borrow_mut(), Latch::default());
        state.cores[self.core()].tasks.push_back((work, latch.clone()));
        if let Some(thief) = state.idle.pop_first() {
            state.events.push(Reverse((self.now(), thief)));
        }
        latch
    }

    /// Until the latch is set, runs this core's newest task, or else another core's oldest.
    pub(super) async fn wait(&self, latch: &Latch) {
        while !latch.get() {
            let own = self.state.borrow_mut().cores[self.core()].tasks.pop_back();
            if let Some((work, done)) = own {
                work.await;
                done.set(true);
            } else if let Some((victim, arrival, (work, done))) = self.steal() {
                self.spend(arrival - self.now()).await;
                work.await;
                self.spend(self.costs.handover).await;
                done.set(true);
                let mut state = self.state.borrow_mut();
                if state.idle.remove(&victim) {
                    state.events.push(Reverse((self.now(), victim)));
                }
            } else {
                self.state.borrow_mut().idle.insert(self.core());
                pause().await;
            }
        }
    }

    fn steal(&self) -> Option<(usize, u64, (Work, Latch))> {
        let mut state = self.state.borrow_mut();
        state.steals += 1;
        // Rayon starts looking for a victim at a random core. An odd stride spreads steals as well,
        // and is repeatable.
        let (count, start) = (state.cores.len(), 37 * state.steals);
        (start..start + count).map(|core| core % count).find_map(|victim| {
            let core = &mut state.cores[victim];
            let task = core.tasks.pop_front()?;
            core.stealing_until = core.stealing_until.max(self.now()) + self.costs.handover;
            Some((victim, core.stealing_until, task))
        })
    }
}

/// Yields to other cores until this one is next in the event queue.
async fn pause() {
    let mut has_paused = false;
    poll_fn(
        |_| if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending },
    )
    .await;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schedule_worked_out_on_paper() {
        let time_on = |cores| {
            let costs = Costs { last_slide: 0, inner_slide: 0, search: 0, task: 1, handover: 10 };
            let machine = Machine::new(cores, costs);
            let (maker, thief) = (machine.clone(), machine.clone());
            machine.run(Box::pin(async move {
                let latch = maker.spawn(Box::pin(async move { thief.spend(500).await })).await;
                maker.spend(300).await;
                maker.wait(&latch).await;
            }))
        };
        assert_eq!([1, 2, 3].map(time_on), [1 + 300 + 500, 1 + 10 + 500 + 10, 521]);
    }
}
