//! Version 7 of KataGo's input features, from a game. docs/go-net.md lists them.

mod history;
mod ladder;
mod tactics;

use go_core::{Board, Color, Game, KoRule, Komi, Move, PointSet, Scoring};

use crate::{Features, Query};
use history::History;
use tactics::Tactics;

/// The first of each group of spatial features. The others are for clean-up phases, and stay 0.
mod spatial {
    pub(super) const ON_BOARD: usize = 0;
    pub(super) const STONES: usize = 1;
    pub(super) const LIBERTIES: usize = 3;
    pub(super) const KO: usize = 6;
    pub(super) const LAST_MOVES: usize = 9;
    pub(super) const LADDERED: usize = 14;
    pub(super) const LADDER_MOVES: usize = 17;
    pub(super) const AREA: usize = 18;
}

/// The first of each group of global features. The others are for rules that we lack, and stay 0.
mod global {
    pub(super) const LAST_PASSES: usize = 0;
    pub(super) const KOMI: usize = 5;
    pub(super) const KO_RULE: usize = 6;
    pub(super) const SUICIDE: usize = 8;
    pub(super) const TERRITORY_SCORING: usize = 9;
    pub(super) const NO_POINTS_IN_SEKI: usize = 10;
    pub(super) const PASS_ENDS_GAME: usize = 14;
    pub(super) const KOMI_PARITY: usize = 18;
}

/// Komi is given in units of this many points, and cut off one unit beyond the board's area.
const KOMI_UNIT: f32 = 20.0;

/// Fills in `features`, and returns the legal points, which the answer is narrowed to.
pub(crate) fn encode(query: &Query<'_>, features: &mut Features) -> PointSet {
    let game = query.game();
    let (board, size, mover) = (game.board(), game.size(), game.position().to_move());
    let history = History::new(game, query.has_conservative_pass());
    let tactics = Tactics::new(game.position());
    let legal = game.legal_points(mover);

    features.global = global_features(game, query.komi(), history);
    features.spatial.clear();
    features.spatial.resize(size.area() * Features::SPATIAL, 0.0);
    let (points, _) = features.spatial.as_chunks_mut::<{ Features::SPATIAL }>();
    points.iter_mut().for_each(|point| point[spatial::ON_BOARD] = 1.0);
    let mut mark = |first: usize, sets: &[PointSet]| {
        for (feature, set) in (first..).zip(sets) {
            set.iter().for_each(|point| points[query.network_index(point)][feature] = 1.0);
        }
    };

    mark(spatial::STONES, &[board.stones(mover), board.stones(!mover)]);
    mark(spatial::LIBERTIES, &tactics.liberties);
    mark(spatial::KO, &[playable_but_for_ko(game, tactics.liberties[0]) - legal]);
    for (age, (_, played)) in game.moves().rev().take(history.shown).enumerate() {
        mark(spatial::LAST_MOVES + age, &[PointSet::from_points(size, played.point())]);
    }
    mark(spatial::LADDERED, &recent_ladders(game, history, tactics.laddered));
    mark(spatial::LADDER_MOVES, &[tactics.ladder_moves]);
    if game.rules().scoring == Scoring::Area {
        mark(spatial::AREA, &areas(board, mover, game.rules().suicide));
    }
    legal
}

/// The points where the side to move could play if there were no ko rule.
fn playable_but_for_ko(game: &Game, in_atari: PointSet) -> PointSet {
    let (board, mover) = (game.board(), game.position().to_move());
    let (own, empty) = (board.stones(mover), board.empty_points());
    let joinable = if game.rules().suicide { own } else { own - in_atari };
    empty & (empty | joinable | board.stones(!mover) & in_atari).neighbors()
}

/// The laddered stones now, one move ago and two moves ago. A hidden board repeats the one after it.
fn recent_ladders(game: &Game, history: History, now: PointSet) -> [PointSet; 3] {
    let mut ladders = [now; 3];
    let earlier = game.positions().rev().skip(1).zip(game.moves().rev());
    for (age, (position, (color, _))) in (1..3).zip(earlier.take(history.shown)) {
        ladders[age..].fill(Tactics::new(&position.with_to_move(color)).laddered);
    }
    ladders
}

/// The areas of `mover` and its opponent, once the stones in pass-alive territory are taken as dead.
fn areas(board: &Board, mover: Color, may_suicide: bool) -> [PointSet; 2] {
    let [own, other] = [mover, !mover].map(|color| board.pass_alive(color, may_suicide).area());
    let ownership = board.ownership();
    [own | (ownership.area(mover) - other), other | (ownership.area(!mover) - own)]
}

fn global_features(game: &Game, komi: Komi, history: History) -> [f32; Features::GLOBAL] {
    let (rules, komi) = (game.rules(), own_komi(game, komi));
    let mut features = [0.0; Features::GLOBAL];
    for (age, (_, played)) in game.moves().rev().take(history.shown).enumerate() {
        features[global::LAST_PASSES + age] = f32::from(played == Move::Pass);
    }
    features[global::KOMI] = komi / KOMI_UNIT;
    features[global::KO_RULE..][..2].copy_from_slice(&match rules.ko {
        KoRule::Simple => [0.0, 0.0],
        KoRule::Positional => [1.0, 0.5],
        KoRule::Situational => [1.0, -0.5],
    });
    features[global::SUICIDE] = f32::from(rules.suicide);
    features[global::PASS_ENDS_GAME] = f32::from(history.pass_ends_game);
    match rules.scoring {
        Scoring::Area => features[global::KOMI_PARITY] = parity_wave(komi, game.size().area()),
        Scoring::Territory => {
            features[global::TERRITORY_SCORING] = 1.0;
            features[global::NO_POINTS_IN_SEKI] = 1.0;
        }
    }
    features
}

/// The komi in favour of the side to move. The network counts territory as area less a point for
/// each stone played, and finds the stones played so far in the komi.
fn own_komi(game: &Game, komi: Komi) -> f32 {
    let played = |color| (game.board().stones(color).len() + game.captures(!color)) as f32;
    let for_white = match game.rules().scoring {
        Scoring::Area => komi.get() as f32,
        Scoring::Territory => komi.get() as f32 + (played(Color::Black) - played(Color::White)),
    };
    let limit = game.size().area() as f32 + KOMI_UNIT;
    let own = if game.position().to_move() == Color::White { for_white } else { -for_white };
    own.clamp(-limit, limit)
}

/// An area score moves in steps of two, so only every second point of komi changes results. This
/// triangle wave rises through 0 at each komi that allows a draw, and peaks half a point later.
fn parity_wave(komi: f32, area: usize) -> f32 {
    match (komi - (area % 2) as f32).rem_euclid(2.0) {
        past_draw @ ..0.5 => past_draw,
        past_draw @ ..1.5 => 1.0 - past_draw,
        past_draw => past_draw - 2.0,
    }
}
