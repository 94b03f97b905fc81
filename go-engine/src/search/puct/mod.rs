//! The search with an evaluator: PUCT, as in AlphaZero, with several of KataGo's refinements.
//!
//! Start with `work` in [`threads`], which selects, evaluates and backs up. [`select`] and [`back_up`] have
//! the formulas, [`parameters`] their numbers, and [`report`] chooses the move.

mod back_up;
mod bias;
mod dispatch;
pub(crate) mod jobs;
mod parameters;
mod report;
mod root;
mod round;
mod schedule;
mod select;
mod threads;
mod tree;
mod utility;

use std::mem;
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use fastrand::Rng;
use go_core::{Game, Komi, Move, Size};

use crate::evaluate::cache::{Cache, mix};
use crate::search::{Purpose, Request, Restrictions, SearchResult, threads_for_device};
use crate::{Analysis, EngineError, Evaluation, Evaluator, Leaf, Level, Settings};
pub use parameters::{Puct, PuctError};
use schedule::{Pace, Schedule};
use threads::{Shared, State};
use tree::{ROOT, Tree};
use utility::Utility;

/// The cache gets `memory / CACHE_DIVISOR`, up to `MAX_CACHE_BYTES`, and the tree the rest.
const CACHE_DIVISOR: u64 = 4;
const MAX_CACHE_BYTES: u64 = 32 << 20;

/// An evaluator, and what is kept from its earlier searches.
pub(crate) struct PuctSearch {
    pub(crate) evaluator: Box<dyn Evaluator>,
    /// For each side of the board.
    paces: [Pace; Size::MAX.get() + 1],
    last: Option<LastSearch>,
}

struct LastSearch {
    tree: Tree,
    cache: Cache,
    /// With the root's colour to move.
    game: Game,
    /// The komi, the seed and the memory.
    terms: (Komi, u64, u64),
    restrictions: Restrictions,
    purpose: Purpose,
}

impl PuctSearch {
    pub(crate) fn new(evaluator: Box<dyn Evaluator>) -> Self {
        Self { evaluator, paces: Default::default(), last: None }
    }

    pub(crate) fn forget(&mut self) {
        self.last = None;
    }

    /// Times the evaluator on a board of `size`, unless that has been done.
    pub(crate) fn warm_up(&mut self, size: Size) -> Result<(), EngineError> {
        let (game, pace) = (Game::new(size), &mut self.paces[size.get()]);
        while !pace.is_known() {
            let started = Instant::now();
            evaluate(&*self.evaluator, &[Leaf::new(&game, Komi::default())])?;
            pace.record(1, started.elapsed());
        }
        Ok(())
    }

    /// Whether one evaluation on a board of `size` is known to take longer than `time`.
    pub(crate) fn is_too_slow(&self, size: Size, time: Duration) -> bool {
        self.paces[size.get()].exceeds(time)
    }

    /// The analysis of the last search, unless it has been forgotten.
    pub(crate) fn analysis(&self, request: &Request<'_>) -> Option<Analysis> {
        self.last.as_ref().map(|last| last.tree.analysis(request))
    }

    /// The last search's moves at the root, and their priors.
    pub(crate) fn priors(&self) -> &[(Move, f32)] {
        self.last.as_ref().map_or(&[], |last| last.tree[ROOT].moves())
    }

    pub(crate) fn search(
        &mut self,
        cores: NonZeroUsize,
        settings: &Settings,
        request: &Request<'_>,
    ) -> Result<SearchResult, EngineError> {
        let (started, size, puct) = (Instant::now(), request.game.size(), settings.puct);
        puct.check()?;
        // After an error the tree has virtual losses in it, so it is put back only at the end.
        let mut search = self.take_last(settings, request);
        let LastSearch { tree, cache, game, .. } = &mut search;
        let reused = tree[ROOT].visits;
        let threads = threads_on(&*self.evaluator, cores);
        let first = schedule(&*self.evaluator, threads, settings, request, started, reused);
        let pace = &mut self.paces[size.get()];
        let state = State { tree, pace, in_flight: 0, is_over: false, was_declined: false };
        let mut shared = Shared {
            evaluator: &*self.evaluator,
            request,
            game,
            seed: settings.seed,
            schedule: first,
            state: Mutex::new(state),
            cache: Mutex::new(cache),
            has_backed_up: Condvar::new(),
        };
        shared.expand_root()?;

        let mut rng = Rng::with_seed(mix(
            mix(settings.seed, game.position().key()),
            game.move_count() as u64,
        ));
        {
            let tree = &mut *shared.lock().tree;
            tree.set_utility(Utility::new(puct, size, tree[ROOT].means.score));
            // Self-play learns from the visits of every move, and an analysis shows them.
            if puct.root_noise > 0.0 && request.purpose != Purpose::Pondering {
                tree.add_noise(&mut rng);
            } else if request.purpose == Purpose::Move && request.restrictions.is_empty() {
                tree.merge_symmetric_moves(game);
            }
        }
        let mut workers = shared.run(threads)?;
        while mem::take(&mut shared.lock().was_declined) {
            let threads = threads_on(shared.evaluator, cores);
            shared.schedule =
                schedule(shared.evaluator, threads, settings, request, started, reused);
            let mut state = shared.lock();
            (*state.pace, state.is_over) = (Pace::default(), false);
            drop(state);
            workers = workers.max(shared.run(threads)?);
        }

        let mut candidates = search.tree.candidates(request);
        let is_drawn =
            puct.temperature > 0.0 && (search.game.move_count() as f32) < puct.temperature_moves;
        if is_drawn && request.purpose == Purpose::Move {
            root::draw(&mut candidates, puct.temperature, &mut rng);
        }
        let ownership = search.tree.ownership(ROOT).map(|ownership| ownership.mean);
        self.last = Some(search);
        // The root's own visit is no candidate's.
        Ok(SearchResult {
            candidates,
            reused: reused.saturating_sub(1),
            is_evaluated: true,
            ownership,
            workers,
        })
    }

    /// The last search's cache, and the part of its tree that the game has come to, if they still apply.
    fn take_last(&mut self, settings: &Settings, request: &Request<'_>) -> LastSearch {
        let mut game = request.game.clone();
        game.set_to_move(request.color);
        let (size, terms) = (game.size(), (request.komi, settings.seed, settings.memory));
        let last = self.last.take().filter(|last| {
            (last.terms, last.game.size(), last.game.rules()) == (terms, size, game.rules())
        });
        // The tree of an analysis would give a weak level more visits than it should have.
        let is_weak = request.purpose == Purpose::Move && settings.level < Level::FULL;
        let root = last.as_ref().filter(|_| !is_weak).and_then(|last| last.find(&game, request));
        let new_tree = || Tree::new(request.color, Utility::new(settings.puct, size, 0.0));
        let (tree, cache) = match (last, root) {
            (Some(LastSearch { mut tree, cache, .. }), Some(root)) => {
                tree.keep_subtree(root, request.color);
                (tree, cache)
            }
            (Some(last), None) => (new_tree(), last.cache),
            (None, _) => (new_tree(), Cache::new(size.area(), cache_bytes(settings) as usize)),
        };
        let (restrictions, purpose) = (request.restrictions.clone(), request.purpose);
        LastSearch { tree, cache, game, terms, restrictions, purpose }
    }
}

impl LastSearch {
    /// The node that `game` has come to. The same position gets a new tree, so that asking twice gives the
    /// same answer, unless the engine was pondering it.
    fn find(&self, game: &Game, request: &Request<'_>) -> Option<tree::NodeId> {
        if self.game == *game {
            let goes_on =
                self.purpose == Purpose::Pondering && self.restrictions == *request.restrictions;
            return goes_on.then_some(ROOT);
        }
        // Restrictions count their depth from the root. After a pass, the root's own pass is special.
        let follows_pass = game.moves().next_back().is_some_and(|(_, play)| play == Move::Pass);
        if follows_pass || !self.restrictions.is_empty() || !request.restrictions.is_empty() {
            return None;
        }
        let (mut followed, mut id) = (self.game.clone(), ROOT);
        for (color, play) in game.moves().skip(self.game.move_count()) {
            id = self.tree.child(id, play).filter(|_| color == followed.position().to_move())?;
            followed.play_allowing_repetition(color, play).ok()?;
        }
        let is_same = followed.position() == game.position() && followed.moves().eq(game.moves());
        (is_same && id != ROOT && followed.start().board() == game.start().board()).then_some(id)
    }
}

pub(crate) fn threads_on(evaluator: &dyn Evaluator, cores: NonZeroUsize) -> NonZeroUsize {
    if evaluator.is_on_device() { threads_for_device(cores) } else { cores }
}

fn schedule(
    evaluator: &dyn Evaluator,
    threads: NonZeroUsize,
    settings: &Settings,
    &Request { game, time, purpose, .. }: &Request<'_>,
    started: Instant,
    reused: u64,
) -> Schedule {
    let visits = match (purpose, settings.visits, time) {
        (Purpose::Pondering, ..) | (_, None, Some(_)) => u64::MAX,
        (_, Some(visits), _) => visits,
        (_, None, None) => evaluator.default_visits(game.size()),
    };
    let visits =
        if purpose == Purpose::Move { visits.min(settings.level.visits()) } else { visits };
    let batch =
        settings.batch.map_or_else(|| evaluator.batch_size(game.size()), |batch| batch as usize);
    let node_bytes = Tree::bytes_per_node(game.size().area()) as u64;
    let max_nodes = (settings.memory - cache_bytes(settings)) / node_bytes;
    Schedule {
        purpose,
        visits,
        time,
        started,
        reused,
        batch: batch.clamp(1, Settings::MAX_BATCH as usize),
        threads: threads.get() as u64,
        max_nodes: max_nodes.min(u32::MAX.into()) as usize,
    }
}

fn cache_bytes(settings: &Settings) -> u64 {
    (settings.memory / CACHE_DIVISOR).min(MAX_CACHE_BYTES)
}

/// Asks `evaluator` about some leaves of one size, and checks its answers.
pub(crate) fn evaluate(
    evaluator: &dyn Evaluator,
    leaves: &[Leaf<'_>],
) -> Result<Vec<Evaluation>, EngineError> {
    Ok(ask(evaluator, leaves, false)?.unwrap_or_default())
}

/// The checked evaluations of some leaves of one size, or `None` if the evaluator declines, as it may `on_clock`.
fn ask(
    evaluator: &dyn Evaluator,
    leaves: &[Leaf<'_>],
    on_clock: bool,
) -> Result<Option<Vec<Evaluation>>, EngineError> {
    let size = leaves[0].game.size();
    let mut evaluations = vec![Evaluation::new(size); leaves.len()];
    let answer = match on_clock {
        true => evaluator.evaluate_on_clock(leaves, &mut evaluations),
        false => evaluator.evaluate(leaves, &mut evaluations).map(|()| true),
    };
    let is_answered = answer.map_err(EngineError::Evaluator)?;
    evaluations.iter().try_for_each(|one| one.check(size)).map_err(EngineError::BadEvaluation)?;
    Ok(is_answered.then_some(evaluations))
}
