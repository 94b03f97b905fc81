//! A whole game's review: a quick look at every position, and then a harder one at those around the suspects.

use go_core::{Color, Komi, Size};
use go_sgf::Replay;

use super::{ReviewError, Reviewed, mistakes, position};
use crate::{Count, Engine, PredictedOwnership};

/// The quick and the hard look get `max(a move's default visits / divisor, least)` visits: `(divisor, least)`.
const QUICK_VISITS: (u64, u64) = (16, 32);
const HARD_VISITS: (u64, u64) = (2, 256);

/// With playouts the quick look gets `QUICK_PLAYOUTS / area`, since both a playout and a game grow longer with
/// the board's area. The hard look gets `HARD_FACTOR` times as many.
const QUICK_PLAYOUTS: u64 = 2_000_000;
const HARD_FACTOR: u64 = 4;

/// One position in this many gets the hard look, so the time grows in step with the game.
const MOVES_PER_HARD_LOOK: usize = 4;

/// The hard looks come in this many rounds, since each may change who the suspects are.
const ROUNDS: usize = 3;

/// For each suspect by win rate, this many are taken by points.
const SUSPECTS_BY_POINTS: usize = 4;

/// A record that gives a score but has no passes is counted only if the search is this close to the count.
const MAX_COUNT_GAP: f64 = 10.0;

/// How hard a review looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// A quick look at every position, and a hard one at a quarter of them. It sets its own limits.
    #[default]
    QuickThenHard,
    /// One search of each position, within the engine's limits.
    Even,
}

impl Effort {
    /// The most positions that a game of so many `moves` has searched.
    pub fn searches(self, moves: usize) -> usize {
        moves + 1 + self.hard_looks(moves)
    }

    fn hard_looks(self, moves: usize) -> usize {
        if self == Self::Even { 0 } else { (moves + 1).div_ceil(MOVES_PER_HARD_LOOK) }
    }
}

/// Reviews the position that `replay` has come to, and the one after each move that is left. It calls
/// `on_search` after each of [`Effort::searches`]. `komi` includes any points for a handicap.
///
/// A game that was played to the end gets its [count](Reviewed::count) in place of the last search's values.
pub fn whole_game(
    engine: &mut Engine,
    replay: &Replay<'_>,
    komi: Komi,
    effort: Effort,
    mut on_search: impl FnMut(),
) -> Result<Vec<Reviewed>, ReviewError> {
    let settings = engine.settings().clone();
    let outcome = Review { engine, start: replay, komi, on_search: &mut on_search }.run(effort);
    *engine.settings_mut() = settings;
    outcome
}

struct Review<'a, 'r> {
    engine: &'a mut Engine,
    start: &'a Replay<'r>,
    komi: Komi,
    on_search: &'a mut dyn FnMut(),
}

impl Review<'_, '_> {
    fn run(&mut self, effort: Effort) -> Result<Vec<Reviewed>, ReviewError> {
        let size = self.start.game().size();
        self.engine.forget();
        if effort == Effort::QuickThenHard {
            self.set_limits(size, QUICK_VISITS, 1);
        }
        let mut replay = self.start.clone();
        let mut game = vec![self.search(&replay)?];
        while let Some(played) = super::advance(&mut replay)? {
            game.push(Reviewed { played: Some(played), ..self.search(&replay)? });
        }

        let (mut is_hard, mut left) = (vec![false; game.len()], effort.hard_looks(game.len() - 1));
        if left > 0 {
            self.set_limits(size, HARD_VISITS, HARD_FACTOR);
        }
        for rounds in (1..=ROUNDS).rev() {
            mistakes::measure(&mut game);
            // The first round takes half, and the others share the rest.
            let places = suspects(&game, &mut is_hard, left.div_ceil(rounds.min(2)));
            left -= places.len();
            self.visit(&mut game, places, |review, replay, game, place| {
                game[place].analysis = review.search(replay)?.analysis;
                Ok(())
            })?;
        }
        mistakes::measure(&mut game);
        if self.engine.evaluator_on(size).is_some() {
            mistakes::judge(&mut game);
        } else {
            let places = Vec::from_iter(1..game.len());
            self.visit(&mut game, places, |review, replay, game, place| {
                // The better move gets the search that the move played got.
                match (effort, is_hard[place]) {
                    (Effort::Even, _) => {}
                    (_, true) => review.set_limits(size, HARD_VISITS, HARD_FACTOR),
                    (_, false) => review.set_limits(size, QUICK_VISITS, 1),
                }
                mistakes::confirm(review.engine, replay, game, place)
            })?;
        }
        let last = game.last_mut().expect("it has the start");
        self.count(&replay, last)?;
        Ok(game)
    }

    fn set_limits(&mut self, size: Size, (divisor, least): (u64, u64), factor: u64) {
        let visits = self.engine.evaluator_on(size).map(|evaluator| evaluator.default_visits(size));
        let settings = self.engine.settings_mut();
        settings.visits = visits.map(|visits| (visits / divisor).max(least));
        settings.playouts = Some(factor * QUICK_PLAYOUTS / size.max(Size::NINE).area() as u64);
        (settings.time, settings.playouts_per_candidate) = (None, None);
    }

    fn search(&mut self, replay: &Replay<'_>) -> Result<Reviewed, ReviewError> {
        let reviewed = position(self.engine, replay, self.komi)?;
        (self.on_search)();
        Ok(reviewed)
    }

    /// Plays through the record again, and calls `work` at each of the rising `places`.
    fn visit(
        &mut self,
        game: &mut [Reviewed],
        places: Vec<usize>,
        work: impl Fn(&mut Self, &Replay<'_>, &mut [Reviewed], usize) -> Result<(), ReviewError>,
    ) -> Result<(), ReviewError> {
        let mut replay = self.start.clone();
        places.into_iter().try_for_each(|place| {
            replay.advance_to(game[place].number)?;
            work(self, &replay, game, place)
        })
    }

    /// Gives the `last` position its count, if both sides have passed or the record's result is a score.
    fn count(&mut self, end: &Replay<'_>, last: &mut Reviewed) -> Result<(), ReviewError> {
        let (game, nodes) =
            (end.game(), std::iter::successors(Some(end.node()), |node| node.parent()));
        let root = nodes.last().unwrap_or(end.node());
        let result = root.text("RE").unwrap_or_default();
        let is_scored = result.split_once('+').is_some_and(|(_, lead)| {
            lead.trim_start().starts_with(|first: char| first.is_ascii_digit())
        });
        if !game.is_over() && !is_scored {
            return Ok(());
        }
        let count = self.engine.final_count(game, self.komi)?;
        let lead = count.score.lead(Color::Black);
        if game.is_over() || (lead - last.analysis.score()).abs() <= MAX_COUNT_GAP {
            (last.analysis.result, last.analysis.ownership) =
                (Some(lead), Some(ownership(&count, game.size())));
            last.count = Some(Box::new(count));
        }
        Ok(())
    }
}

fn ownership(count: &Count, size: Size) -> PredictedOwnership {
    let mut mean = vec![0.0; size.area()];
    for point in size.points() {
        mean[point.index(size)] = count.ownership.owner(point).map_or(0.0, crate::evaluate::sign);
    }
    PredictedOwnership { mean, stdev: vec![0.0; size.area()] }
}

/// Up to `count` more places to look hard at, in order: those before and after the moves that lose most.
fn suspects(game: &[Reviewed], is_hard: &mut [bool], count: usize) -> Vec<usize> {
    let worst_first = |loss: fn(&super::Played) -> f64| {
        let mut moves = Vec::from_iter(
            (0..).zip(game).filter_map(|(place, one)| Some((place, loss(one.played.as_ref()?)))),
        );
        moves.sort_by(|one, other| other.1.total_cmp(&one.1));
        moves.into_iter().map(|(place, _): (usize, _)| place)
    };
    let (mut by_points, mut by_rate) =
        (worst_first(|one| one.points_lost), worst_first(|one| one.win_rate_lost));
    let turns = (1..).map_while(|turn| {
        if turn % (SUSPECTS_BY_POINTS + 1) == 0 { by_rate.next() } else { by_points.next() }
    });
    let around = turns.flat_map(|place| [place - 1, place]);
    let mut places = Vec::from_iter(
        around.filter(|&place| !std::mem::replace(&mut is_hard[place], true)).take(count),
    );
    places.sort_unstable();
    places
}
