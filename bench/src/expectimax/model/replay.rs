//! Each strategy's way through one recorded search.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use game2048::trace::{self, Trace, Vertex};
use game2048::{Depth, Strategy};

use super::Costs;
use super::machine::{Machine, Work};

pub(super) struct Replayed {
    pub(super) time: u64,
    /// Spent on nodes, by all cores.
    pub(super) work: u64,
}

pub(super) fn run(trace: &Rc<Trace>, costs: Costs, strategy: Strategy, cores: usize) -> Replayed {
    let roots = || trace.roots.iter().map(|&root| &trace.vertices[root as usize]);
    let depth = roots().find_map(|root| Depth::new(root.depth));
    let least_shared_depth = match strategy {
        Strategy::Auto => {
            1 + u8::from(depth.is_some_and(|depth| trace::owns_last_ply(depth, cores)))
        }
        _ => u8::MAX,
    };
    let machine = Machine::new(cores, costs);
    let search = Rc::new(Search {
        machine: machine.clone(),
        trace: trace.clone(),
        costs,
        cores,
        grain: trace::grain(roots().map(|root| root.size).sum(), cores),
        least_shared_depth,
        marks: vec![Mark { cores: 0, time: u64::MAX, is_claimed: false }; trace.vertices.len()]
            .into(),
        live: Cell::new(0),
        work: Cell::new(0),
    });
    let (own, tasks) = (search.clone(), trace.roots.clone());
    let time = machine.run(match strategy {
        Strategy::Naive => own.task_each(tasks),
        Strategy::Dynamic => own.dynamic(tasks),
        Strategy::Static => own.first_level(tasks),
        Strategy::Auto => own.auto(tasks),
        _ => Box::pin(async move { own.walk(&tasks).await }),
    });
    Replayed { time, work: search.work.get() }
}

/// What the caches hold of one vertex.
#[derive(Clone)]
struct Mark {
    /// A bit for each core that has valued it.
    cores: u128,
    /// When the first of them finished.
    time: u64,
    is_claimed: bool,
}

struct Search {
    machine: Rc<Machine>,
    trace: Rc<Trace>,
    costs: Costs,
    cores: usize,
    grain: u64,
    least_shared_depth: u8,
    marks: RefCell<Vec<Mark>>,
    /// The tasks that `dynamic` has made and that have not ended.
    live: Cell<usize>,
    work: Cell<u64>,
}

impl Search {
    fn vertex(&self, at: u32) -> &Vertex {
        &self.trace.vertices[at as usize]
    }

    fn knows(&self, at: u32, time: u64) -> bool {
        let mark = &self.marks.borrow()[at as usize];
        let is_shared = self.vertex(at).depth >= self.least_shared_depth;
        mark.cores >> self.machine.core() & 1 == 1 || is_shared && mark.time <= time
    }

    fn learn(&self, at: u32, time: u64) {
        let mark = &mut self.marks.borrow_mut()[at as usize];
        mark.cores |= 1 << self.machine.core();
        mark.time = mark.time.min(time);
    }

    /// Counts the work of opening a vertex, and returns its time.
    fn charge(&self, at: u32) -> u64 {
        let cost = self.costs.of(self.vertex(at));
        self.work.update(|work| work + cost);
        cost
    }

    /// Depth first on this core. It is simulated in one go, so it gains nothing from walks that
    /// start later, which errs towards duplicated work.
    async fn walk(&self, tasks: &[u32]) {
        let now = self.machine.now();
        self.machine.spend(self.end_of_walk(tasks, now) - now).await;
    }

    fn end_of_walk(&self, tasks: &[u32], mut time: u64) -> u64 {
        for &at in tasks {
            if !self.knows(at, time) {
                time = self.end_of_walk(&self.vertex(at).children, time + self.charge(at));
                self.learn(at, time);
            }
        }
        time
    }

    /// Opens a vertex, and has `run` do the children that this core does not know.
    async fn divide(self: &Rc<Self>, at: u32, run: fn(Rc<Self>, Vec<u32>) -> Work) {
        if !self.knows(at, self.machine.now()) {
            self.machine.spend(self.charge(at)).await;
            let children = self.vertex(at).children.iter().copied();
            run(
                self.clone(),
                children.filter(|&child| !self.knows(child, self.machine.now())).collect(),
            )
            .await;
            self.learn(at, self.machine.now());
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
                0 | 1 => self.walk(&tasks).await,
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
                        true => own.walk(&[at]).await,
                        false => own.divide(at, Self::dynamic).await,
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
            // Only those that were put off, and are still not done, cost anything.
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
                let was_claimed =
                    std::mem::replace(&mut self.marks.borrow_mut()[at as usize].is_claimed, true);
                if !was_claimed || self.vertex(at).depth < trace::LEAST_CLAIMED_DEPTH {
                    self.value(at).await;
                }
            }
        })
    }

    async fn value(self: &Rc<Self>, at: u32) {
        match self.vertex(at).size > self.grain {
            true => self.divide(at, Self::auto).await,
            false => self.walk(&[at]).await,
        }
    }
}
