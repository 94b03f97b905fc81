//! The playout search: UCT with RAVE and priors, many leaves at a time.
//!
//! Start with `run_round` in [`threads`], which selects, evaluates and backs up. [`round`] walks the tree,
//! [`node`] values the moves, and [`schedule`] says when to stop.

mod amaf;
mod load;
mod node;
mod pool;
mod rewards;
mod round;
mod schedule;
mod sharing;
mod threads;
mod tuning;

use std::time::Instant;

use go_core::{Game, Komi, Move, Policy, Size, Totals};

use crate::evaluate::Failover;
use crate::search::{Purpose, Request, Restrictions, SearchResult};
use crate::{Candidate, EngineError, Settings};
use node::{Link, edge_of};
use pool::{NodeId, Pool};
use schedule::Schedule;
pub(crate) use sharing::Sharing;

/// The tree of the last search, kept for the next.
pub(crate) struct Tree {
    pool: Pool,
    /// The board size and the memory limit that the pool was made for.
    shape: (Size, u64),
    last: Option<LastSearch>,
}

/// A root, and all that its statistics depend on.
struct LastSearch {
    root: NodeId,
    game: Game,
    /// The komi, the policy and the seed.
    terms: (Komi, Policy, u64),
    restrictions: Restrictions,
}

impl Tree {
    pub(crate) fn new() -> Self {
        Self { pool: Pool::new(Size::MIN, 0), shape: (Size::MIN, 0), last: None }
    }

    pub(crate) fn forget(&mut self) {
        if let Some(last) = self.last.take() {
            self.pool.release(last.root);
        }
    }

    /// Searches, and finds every legal move and the pass, the most searched first.
    pub(crate) fn search(
        &mut self,
        backend: &mut Failover,
        settings: &Settings,
        request: &Request<'_>,
    ) -> Result<SearchResult, EngineError> {
        let (started, size) = (Instant::now(), request.game.size());
        let (moves, mut is_open) = (request.moves(), vec![false; size.area() + 1]);
        moves.iter().for_each(|&play| is_open[edge_of(size, play)] = true);
        let root = self.take_root(settings, request);
        let mut by_edge = vec![Totals::default(); size.area() + 1];
        let mut node = self.pool.lock(root);
        for (edge, totals) in by_edge.iter_mut().enumerate() {
            if !is_open[edge] {
                node.forbid(edge);
            } else if let Some(child) = node.links[edge].node() {
                *totals = self.pool.lock(child).totals;
            }
        }
        drop(node);

        let limit = request.playout_limit(settings, moves.len());
        let mut schedule = Schedule::new(by_edge, limit, request.time, request.may_pass, started);
        schedule.purpose = request.purpose;
        let outcome = threads::run(backend, &self.pool, root, settings, request, schedule);
        let terms = (request.area_komi(), settings.policy, settings.seed);
        let (game, restrictions) = (request.game.clone(), request.restrictions.clone());
        self.last = Some(LastSearch { root, game, terms, restrictions });
        // After an error, the tree may hold what a faulty backend gave.
        let Schedule { by_edge, reused, .. } = outcome.inspect_err(|_| self.forget())?;

        Ok(SearchResult::of_playouts(candidates(request, &by_edge), request.color, reused))
    }

    /// The most searched line after `first`, in the last search.
    pub(crate) fn follow_up(&self, first: Move) -> Vec<(Move, u64)> {
        self.last.as_ref().map_or(Vec::new(), |last| follow_up(&self.pool, last.root, first))
    }

    /// The node of the last tree that the game has since come to, or else a new one. The rest is released.
    fn take_root(&mut self, settings: &Settings, request: &Request<'_>) -> NodeId {
        let position = request.game.position().with_to_move(request.color);
        let shape = (position.size(), settings.memory);
        if shape != self.shape {
            *self = Self { pool: Pool::new(shape.0, shape.1), shape, last: None };
        }
        let terms = (request.area_komi(), settings.policy, settings.seed);
        let last = self
            .last
            .as_ref()
            .filter(|last| last.terms == terms && last.restrictions == *request.restrictions);
        if let Some(&LastSearch { root, .. }) = last.filter(|last| last.game == *request.game)
            && request.purpose == Purpose::Pondering
            && self.pool.lock(root).position == position
        {
            self.last = None;
            return root;
        }
        // Restrictions count their depth from the root.
        let found = last
            .filter(|_| request.restrictions.is_empty())
            .and_then(|last| self.find(last, request.game));
        let kept = found.filter(|&(_, _, id)| self.pool.lock(id).position == position);
        if let Some((parent, edge, _)) = kept {
            self.pool.lock(parent).links[edge] = Link::default();
        }
        self.forget();
        kept.map(|(_, _, id)| id).unwrap_or_else(|| {
            let (id, mut root) = self.pool.take(position).expect("the whole pool is free");
            root.expand();
            id
        })
    }

    /// Follows the moves made since the last search, and returns `(parent, edge, node)` for where they
    /// lead. If none were made it finds nothing, so that asking twice gives the same answer.
    fn find(&self, last: &LastSearch, game: &Game) -> Option<(NodeId, usize, NodeId)> {
        let mut moves = game.moves();
        if !moves.by_ref().take(last.game.move_count()).eq(last.game.moves()) {
            return None;
        }
        let mut found = None;
        for (color, play) in moves {
            let (parent, edge) =
                (found.map_or(last.root, |(_, _, id)| id), edge_of(game.size(), play));
            let node = self.pool.lock(parent);
            let child = node.links[edge].node().filter(|_| node.position.to_move() == color)?;
            found = Some((parent, edge, child));
        }
        found
    }
}

fn candidates(request: &Request<'_>, by_edge: &[Totals]) -> Vec<Candidate> {
    let (size, komi) = (request.game.size(), request.area_komi());
    let candidate = |play| Candidate::played_out(play, by_edge[edge_of(size, play)], komi);
    request.moves().into_iter().map(candidate).collect()
}

/// The most searched line after the root's move `first`, with the playouts after each move.
fn follow_up(pool: &Pool, root: NodeId, first: Move) -> Vec<(Move, u64)> {
    let size = pool.lock(root).position.size();
    let (mut moves, mut next) = (Vec::new(), pool.lock(root).links[edge_of(size, first)].node());
    while let Some(id) = next {
        let node = pool.lock(id);
        let children =
            node.links.iter().enumerate().filter_map(|(edge, link)| Some((edge, link.node()?)));
        let best = children.max_by_key(|&(_, child)| pool.lock(child).totals.playouts);
        moves.extend(
            best.map(|(edge, child)| (node::move_of(size, edge), pool.lock(child).totals.playouts)),
        );
        next = best.map(|(_, child)| child);
    }
    moves
}
