//! What the model charges, measured on this machine.

use std::fmt;
use std::hint::black_box;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use game2048::trace::{Trace, Vertex};
use game2048::{Depth, Game, Settings, Solver};
use rayon::ThreadPoolBuilder;

use crate::race::Spread;

/// The cost of each operation, in picoseconds.
#[derive(Clone, Copy)]
pub(crate) struct Costs {
    /// A slide at the last ply, and a slide above it, which includes a cache probe.
    pub(super) last_slide: u64,
    pub(super) inner_slide: u64,
    /// The part of a search that no other core can take: its set-up, and playing the move.
    pub(super) search: u64,
    /// Making a task and running it on the same core.
    pub(super) task: u64,
    /// Getting a task to another core, or its result back.
    pub(super) handover: u64,
}

impl Costs {
    /// `seconds` is what the traced searches really took on one thread.
    pub(crate) fn measure(traces: &[Rc<Trace>], seconds: f64) -> anyhow::Result<Self> {
        let vertices = traces.iter().flat_map(|trace| &trace.vertices);
        let (last, inner): (Vec<_>, Vec<_>) = vertices.partition(|vertex| vertex.depth == 1);
        let slides =
            |vertices: &[&Vertex]| vertices.iter().map(|vertex| vertex.slides).sum::<u64>().max(1);
        let boards: Vec<_> = last.iter().map(|vertex| vertex.board).collect();
        let last_time = median(1, || _ = black_box(Trace::sum_of_last_ply(&boards)));
        let mut settings = Settings::default();
        settings.depth = Depth::new(0);
        let (solver, game) = (Solver::new(settings)?, Game::new(0));
        let search = median(1000, || {
            _ = black_box(
                solver.choose(game.board()).map(|(direction, _)| game.clone().play(direction)),
            )
        });
        let inner_time =
            ((1e12 * seconds) as u64).saturating_sub(last_time + search * traces.len() as u64);
        let last_slide = last_time / slides(&last);

        let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build();
        let task = pool(1)?
            .install(|| median(10_000, || _ = rayon::join(|| black_box(0), || black_box(0))));
        let there_and_back = pool(2)?.install(|| median(1000, steal));
        Ok(Self {
            last_slide,
            // Noise can make the remainder too small, but a slide with a cache probe never costs
            // less than one without.
            inner_slide: last_slide.max(inner_time / slides(&inner)),
            search,
            task,
            handover: there_and_back / 2,
        })
    }

    /// The cost of expanding a vertex, without its children.
    pub(super) fn of(&self, vertex: &Vertex) -> u64 {
        vertex.slides * if vertex.depth == 1 { self.last_slide } else { self.inner_slide }
    }
}

/// Forces one steal: the spawning thread waits until the task has run, so it cannot run the task
/// itself.
fn steal() {
    let has_run = AtomicBool::new(false);
    let wait = || {
        while !has_run.load(Relaxed) {
            // On one core, the other thread could not run otherwise.
            std::thread::yield_now();
        }
    };
    rayon::join(wait, || has_run.store(true, Relaxed));
}

/// The median time of one call, in picoseconds.
fn median(calls: u32, call: impl Fn()) -> u64 {
    let batch = |_| {
        let start = Instant::now();
        (0..calls).for_each(|_| call());
        1e12 * start.elapsed().as_secs_f64() / f64::from(calls)
    };
    Spread::of((0..15).map(batch)).median as u64
}

impl fmt::Display for Costs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [last, inner, search, task, handover] =
            [self.last_slide, self.inner_slide, self.search, self.task, self.handover]
                .map(|cost| cost as f64 / 1e3);
        write!(
            formatter,
            "Measured costs: {last:.1} ns a slide at the last ply and {inner:.1} above, {search:.0} a search, \
             {task:.0} a task, and {handover:.0} each way between cores"
        )
    }
}
