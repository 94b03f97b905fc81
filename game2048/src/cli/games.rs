//! Plays seeded games, one or many at a time.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use game2048::{FourOdds, Settings, Solver, Strategy, WideBoard, WideGame};

use crate::evaluator::Evaluator;

/// What the games of one command share.
#[derive(Clone, Copy)]
pub(crate) struct Setup {
    pub(crate) board: WideBoard,
    pub(crate) four_odds: FourOdds,
    /// A game stops after so many.
    pub(crate) moves: u64,
}

impl Setup {
    pub(crate) fn start(self, seed: u64) -> Record {
        let game = WideGame::from_board(self.board, self.four_odds, seed);
        Record { seed, game, nodes: 0, time: Duration::ZERO }
    }
}

pub(crate) struct Record {
    pub(crate) seed: u64,
    pub(crate) game: WideGame,
    pub(crate) nodes: u64,
    /// Spent on choosing moves.
    pub(crate) time: Duration,
}

/// Plays until the game is over or has had its moves. `watch` sees the game after each move.
pub(crate) fn play_one(
    solver: &Solver,
    seed: u64,
    setup: Setup,
    mut watch: impl FnMut(&WideGame) -> io::Result<()> + Send,
) -> anyhow::Result<Record> {
    solver.run(|| {
        let mut record = setup.start(seed);
        while record.game.moves() < setup.moves {
            let start = Instant::now();
            let Some((direction, nodes)) = solver.choose_wide(record.game.board()) else { break };
            record.time += start.elapsed();
            record.nodes += nodes;
            record.game.play(direction)?;
            watch(&record.game)?;
        }
        Ok(record)
    })
}

/// Plays a game from each of `count` seeds. `finished` is called as soon as a game ends, and
/// `report` gets the games in the order of their seeds.
pub(crate) fn play_many(
    evaluator: &Evaluator,
    mut settings: Settings,
    (first_seed, count): (u64, u64),
    setup: Setup,
    mut finished: impl FnMut(),
    mut report: impl FnMut(Record) -> io::Result<()>,
) -> anyhow::Result<()> {
    // Playing games side by side scales better than parallel search does. The games are the same,
    // unless a clock decides their depth.
    let mut games_at_once = 1;
    if settings.strategy == Strategy::Auto && settings.time.is_none() {
        games_at_once = settings.threads.get().min(count.try_into().unwrap_or(usize::MAX));
        settings.threads =
            NonZeroUsize::new(settings.threads.get() / games_at_once).unwrap_or(NonZeroUsize::MIN);
        settings.memory /= games_at_once;
    }
    let solvers = (0..games_at_once)
        .map(|_| evaluator.solver(settings.clone()))
        .collect::<Result<Vec<_>, _>>()?;
    let (next, is_abandoned) = (&AtomicU64::new(0), &AtomicBool::new(false));
    let watch = |_: &WideGame| match is_abandoned.load(Relaxed) {
        true => Err(io::ErrorKind::Interrupted.into()),
        false => Ok(()),
    };
    thread::scope(|scope| {
        let mut collect = || {
            let (sender, receiver) = mpsc::channel();
            for solver in &solvers {
                let sender = sender.clone();
                thread::Builder::new().spawn_scoped(scope, move || {
                    let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                    indices.take_while(|&index| index < count).try_for_each(|index| {
                        let record = play_one(solver, first_seed.wrapping_add(index), setup, watch);
                        sender.send((index, record)).ok()
                    })
                })?;
            }
            drop(sender);
            let (mut waiting, mut reported) = (BTreeMap::new(), 0);
            for (index, record) in receiver {
                finished();
                waiting.insert(index, record?);
                while let Some(record) = waiting.remove(&reported) {
                    report(record)?;
                    reported += 1;
                }
            }
            Ok(())
        };
        collect().inspect_err(|_| is_abandoned.store(true, Relaxed))
    })
}
