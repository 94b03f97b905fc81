//! What a search is asked, and what it answers.

use std::time::Duration;

use ggp_merge::Mailbox;
use go_core::{Color, Game, KoRule, Komi, Move, PointSet, Scoring};

use crate::endgame::passing;
use crate::evaluate::sign;
use crate::search::Restrictions;
use crate::search::uct::Sharing;
use crate::{Analysis, Candidate, Settings};

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) game: &'a Game,
    pub(crate) color: Color,
    /// With any points for a handicap.
    pub(crate) komi: Komi,
    pub(crate) time: Option<Duration>,
    /// Whether the game is late enough for the engine to consider a pass.
    pub(crate) may_pass: bool,
    pub(crate) purpose: Purpose,
    pub(crate) monitor: Option<Monitor<'a>>,
    /// Where a search with an evaluator sends leaves to its team's workers.
    pub(crate) jobs: Option<&'a Mailbox>,
    pub(crate) restrictions: &'a Restrictions,
    /// Whether each variation of an analysis gets an ownership of its own.
    pub(crate) wants_moves_ownership: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Only the best move matters, so the search ends once that cannot change.
    Move,
    /// Every move's totals matter, to a reader or to a team.
    Totals,
    /// The search has no limits, and runs in short rounds until the monitor stops it. A second search of
    /// the same position goes on with the first one's tree.
    Pondering,
}

/// Sees the root after each round, and says whether to go on.
pub(crate) type Monitor<'a> = &'a (dyn Fn(&RootView<'_>) -> bool + Sync);

/// Gets a function that gives the analysis so far, and says whether to go on.
pub(crate) type Observer<'a> = &'a (dyn Fn(&dyn Fn() -> Analysis) -> bool + Sync);

/// The root of a running search. Its parts are functions, so they cost nothing until they are called.
pub(crate) struct RootView<'a> {
    /// In no order.
    pub(crate) candidates: &'a dyn Fn() -> Vec<Candidate>,
    pub(crate) analysis: &'a dyn Fn() -> Analysis,
    /// The playout search's tree, for a team to share.
    pub(crate) sharing: Option<Sharing<'a>>,
}

impl<'a> Request<'a> {
    pub(crate) fn new(game: &'a Game, color: Color, komi: Komi, purpose: Purpose) -> Self {
        let may_pass = passing::may_pass(game, color);
        let (restrictions, wants_moves_ownership) = (Restrictions::NONE, false);
        Self {
            game,
            color,
            komi,
            time: None,
            may_pass,
            purpose,
            monitor: None,
            jobs: None,
            restrictions,
            wants_moves_ownership,
        }
    }

    pub(crate) fn restricted(self, restrictions: &'a Restrictions) -> Self {
        let allows_pass = restrictions.allows(self.game.size(), self.color, Move::Pass, 0);
        Self { restrictions, may_pass: self.may_pass && allows_pass, ..self }
    }

    /// The komi for playouts, which count by area.
    ///
    /// A territory count is the area count less Black's surplus of stones at the end. The side to move adds
    /// one stone to its surplus if it takes the last neutral point, and none otherwise. So the komi gets the
    /// surplus so far and half a stone, and a playout whose winner hangs on that stone is a draw.
    pub(crate) fn area_komi(&self) -> Komi {
        if self.game.rules().scoring == Scoring::Area {
            return self.komi;
        }
        let surplus = f64::from(self.game.stone_surplus()) + f64::from(sign(self.color)) / 2.0;
        // A komi near its limit decides the game without them.
        Komi::new(self.komi.get() + surplus).unwrap_or(self.komi)
    }

    /// Calls `search` with a copy of this request that reports its analysis to `observer`.
    pub(crate) fn observed<T>(
        self,
        observer: Observer<'_>,
        search: impl FnOnce(Request<'_>) -> T,
    ) -> T {
        let monitor = |root: &RootView<'_>| observer(root.analysis);
        search(Request { monitor: Some(&monitor), ..self })
    }

    /// Whether the monitor, if there is one, still wants the search.
    pub(crate) fn should_continue(&self, root: &RootView<'_>) -> bool {
        self.monitor.is_none_or(|monitor| monitor(root))
    }

    /// Every legal move that the restrictions allow, with the pass last.
    pub(crate) fn moves(&self) -> Vec<Move> {
        let points = self.unrepeating_points();
        self.allowed(self.color, 0, points.iter().map(Move::Play).chain([Move::Pass]), |&play| play)
    }

    /// The engine never repeats a position, even where the rules allow it, since a game may be void if it does.
    fn unrepeating_points(&self) -> PointSet {
        let mut rules = self.game.rules();
        if rules.ko != KoRule::Simple {
            return self.game.legal_points(self.color);
        }
        rules.ko = KoRule::Positional;
        self.game.clone().with_rules(rules).legal_points(self.color)
    }

    /// Those of `moves` that `color` may search at `depth`. If the restrictions leave none, the pass stays.
    pub(crate) fn allowed<T>(
        &self,
        color: Color,
        depth: usize,
        moves: impl Iterator<Item = T>,
        play: impl Fn(&T) -> Move,
    ) -> Vec<T> {
        let allows = |one: &T| self.restrictions.allows(self.game.size(), color, play(one), depth);
        let (mut allowed, forbidden): (Vec<_>, Vec<_>) = moves.partition(allows);
        if allowed.is_empty() {
            allowed.extend(forbidden.into_iter().find(|one| play(one) == Move::Pass));
        }
        allowed
    }

    /// The most playouts for a search among so many `candidates`.
    pub(crate) fn playout_limit(&self, settings: &Settings, candidates: usize) -> u64 {
        if self.purpose == Purpose::Pondering {
            return u64::MAX;
        }
        let for_all =
            settings.playouts_per_candidate.map(|each| each.saturating_mul(candidates as u64));
        let unlimited = settings.unlimited_playouts(self.time);
        [settings.playouts, for_all].into_iter().flatten().min().unwrap_or(unlimited).max(1)
    }
}

pub(crate) struct SearchResult {
    /// Every legal move and the pass, best first.
    pub(crate) candidates: Vec<Candidate>,
    /// How many of their playouts an earlier search made.
    pub(crate) reused: u64,
    pub(crate) is_evaluated: bool,
    /// An evaluator's, by [`Point::index`](go_core::Point::index).
    pub(crate) ownership: Option<Vec<f32>>,
    /// The workers that evaluated leaves for it.
    pub(crate) workers: usize,
}

impl SearchResult {
    pub(crate) fn of_playouts(mut candidates: Vec<Candidate>, color: Color, reused: u64) -> Self {
        Candidate::rank(&mut candidates, color);
        Self { candidates, reused, is_evaluated: false, ownership: None, workers: 0 }
    }
}
