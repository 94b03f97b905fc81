//! Replays one recorded search under each strategy.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use game2048::trace::{self, Trace, Vertex};
use game2048::{Depth, Strategy};

use super::Costs;
use super::machine::{Machine, Work};

pub(super) struct Replayed {
    pub(super) time: u64,
    /// The time that all cores together spent on nodes.
    pub(super) work: u64,
}

pub(super) fn run(trace: &Rc<Trace>, costs: Costs, strategy: Strategy, cores: usize) -> Replayed {
    let roots = || trace.roots.iter().map(|&root| &trace.vertices[root as usize]);
    let depth = roots().find_map(|root| Depth::new(root.depth));
    let min_shared_depth = match strategy {
        Strategy::Auto => {
            1 + u8::from(depth.is_some_and(|depth| trace::owns_last_ply(depth, cores)))
        }
        _ => u8::MAX,
    };
    let machine = Machine::new(cores, costs);
    let replay = Rc::new(Replay {
        machine: machine.clone(),
        trace: trace.clone(),
        costs,
        cores,
        grain: trace::grain(roots().map(|root| root.size).sum(), cores),
        min_shared_depth,
        cache_states: vec![
            CacheState { cores: 0, time: u64::MAX, is_claimed: false };
            trace.vertices.len()
        ]
        .into(),
        live: Cell::new(0),
        work: Cell::new(0),
    });
    let (own, tasks) = (replay.clone(), trace.roots.clone());
    let time = machine.run(match strategy {
        Strategy::Naive => own.task_each(tasks),
        Strategy::Dynamic => own.dynamic(tasks),
        Strategy::Static => own.first_level(tasks),
        Strategy::Auto => own.auto(tasks),
        _ => Box::pin(async move { own.search_serially(&tasks).await }),
    });
    Replayed { time, work: replay.work.get() }
}

/// What the caches hold of one vertex.
#[derive(Clone)]
struct CacheState {
    /// A bit for each core that has valued it.
    cores: u128,
    /// When the first of them finished.
    time: u64,
    is_claimed: bool,
}

struct Replay {
    machine: Rc<Machine>,
    trace: Rc<Trace>,
    costs: Costs,
    cores: usize,
    grain: u64,
    min_shared_depth: u8,
    cache_states: RefCell<Vec<CacheState>>,
    /// The tasks that `dynamic` has made and that have not ended.
    live: Cell<usize>,
    work: Cell<u64>,
}

impl Replay {
    fn vertex(&self, at: u32) -> &Vertex {
        &self.trace.vertices[at as usize]
    }

    fn is_cached(&self, at: u32, time: u64) -> bool {
        let state = &self.cache_states.borrow()[at as usize];
        let is_shared = self.vertex(at).depth >= self.min_shared_depth;
        state.cores >> self.machine.core() & 1 == 1 || is_shared && state.time <= time
    }

    fn store(&self, at: u32, time: u64) {
        let state = &mut self.cache_states.borrow_mut()[at as usize];
        state.cores |= 1 << self.machine.core();
        state.time = state.time.min(time);
    }

    /// Counts the work of expanding a vertex, and returns its time.
    fn charge(&self, at: u32) -> u64 {
        let cost = self.costs.of(self.vertex(at));
        self.work.update(|work| work + cost);
        cost
    }

    /// Searches depth first on this core. It is simulated in one step, so it gains nothing from
    /// searches that start later, which overestimates duplicated work.
    async fn search_serially(&self, tasks: &[u32]) {
        let now = self.machine.now();
        self.machine.spend(self.serial_end_time(tasks, now) - now).await;
    }

    fn serial_end_time(&self, tasks: &[u32], mut time: u64) -> u64 {
        for &at in tasks {
            if !self.is_cached(at, time) {
                time = self.serial_end_time(&self.vertex(at).children, time + self.charge(at));
                self.store(at, time);
            }
        }
        time
    }

    /// Expands a vertex, and has `run` search the children that this core has not cached.
    async fn search_split(self: &Rc<Self>, at: u32, run: fn(Rc<Self>, Vec<u32>) -> Work) {
        if !self.is_cached(at, self.machine.now()) {
            self.machine.spend(self.charge(at)).await;
            let children = self.vertex(at).children.iter().copied();
            run(
                self.clone(),
                children.filter(|&child| !self.is_cached(child, self.machine.now())).collect(),
            )
            .await;
            self.store(at, self.machine.now());
        }
    }

    async fn halve(self: &Rc<Self>, mut tasks: Vec<u32>, run: fn(Rc<Self>, Vec<u32>) -> Work) {
        let second = tasks.split_off(tasks.len() / 2);
        let latch = self.machine.spawn(run(self.clone(), second)).await;
        run(self.clone(), tasks).await;
        self.machine.wait(&latch).await;
    }

    fn task_each(self: Rc<Self>, tasks: Vec<u32>) -> Work {
        Box::pin(async move {
            match tasks.len() {
                0 | 1 => self.search_serially(&tasks).await,
                _ => self.halve(tasks, Self::task_each).await,
            }
        })
    }

    fn first_level(self: Rc<Self>, roots: Vec<u32>) -> Work {
        Box::pin(async move {
            self.machine.spend(roots.iter().map(|&root| self.charge(root)).sum()).await;
            let branches = roots.iter().flat_map(|&root| &self.vertex(root).children);
            self.clone().task_each(branches.copied().collect()).await;
        })
    }

    fn dynamic(self: Rc<Self>, tasks: Vec<u32>) -> Work {
        Box::pin(async move {
            let mut latches = Vec::new();
            for at in tasks {
                let (own, is_spawned) = (self.clone(), self.live.get() < 2 * self.cores);
                self.live.update(|live| live + usize::from(is_spawned));
                let work = async move {
                    match own.vertex(at).depth < trace::LEAST_DYNAMIC_DEPTH {
                        true => own.search_serially(&[at]).await,
                        false => own.search_split(at, Self::dynamic).await,
                    }
                    own.live.update(|live| live - usize::from(is_spawned));
                };
                match is_spawned {
                    true => latches.push(self.machine.spawn(Box::pin(work)).await),
                    false => work.await,
                }
            }
            for latch in &latches {
                self.machine.wait(latch).await;
            }
        })
    }

    fn auto(self: Rc<Self>, tasks: Vec<u32>) -> Work {
        Box::pin(async move {
            self.clone().share(tasks.clone()).await;
            // Only the tasks that were deferred, and are still not done, cost anything here.
            for at in tasks {
                if self.vertex(at).depth >= trace::LEAST_CLAIMED_DEPTH {
                    self.value(at).await;
                }
            }
        })
    }

    fn share(self: Rc<Self>, tasks: Vec<u32>) -> Work {
        Box::pin(async move {
            if tasks.len() > 1
                && tasks.iter().map(|&at| self.vertex(at).size).sum::<u64>() > self.grain
            {
                return self.halve(tasks, Self::share).await;
            }
            for at in tasks {
                let was_claimed = std::mem::replace(
                    &mut self.cache_states.borrow_mut()[at as usize].is_claimed,
                    true,
                );
                if !was_claimed || self.vertex(at).depth < trace::LEAST_CLAIMED_DEPTH {
                    self.value(at).await;
                }
            }
        })
    }

    async fn value(self: &Rc<Self>, at: u32) {
        match self.vertex(at).size > self.grain {
            true => self.search_split(at, Self::auto).await,
            false => self.search_serially(&[at]).await,
        }
    }
}
