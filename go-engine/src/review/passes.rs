//! A whole game's review: a quick look at every position, and then a harder one at those around the suspects.

use go_core::{Color, Komi, Size};
use go_sgf::Replay;

use super::{Played, ReviewError, Reviewed, advance, mistakes, position};
use crate::evaluate::sign;
use crate::{Count, Engine, PredictedOwnership};

/// The size of one position's search.
#[derive(Clone, Copy)]
struct Look {
    /// An evaluator gets `max(a move's default visits / visits_divisor, min_visits)` visits.
    visits_divisor: u64,
    min_visits: u64,
    /// Playouts number `playouts_times_area / area`, since both a playout and a game grow longer with the area.
    playouts_times_area: u64,
}

const QUICK: Look = Look { visits_divisor: 16, min_visits: 32, playouts_times_area: 2_000_000 };
const HARD: Look = Look { visits_divisor: 2, min_visits: 256, playouts_times_area: 8_000_000 };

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
    let outcome = Review { engine, start: replay, komi, effort, on_search: &mut on_search }.run();
    *engine.settings_mut() = settings;
    outcome
}

struct Review<'a, 'r> {
    engine: &'a mut Engine,
    start: &'a Replay<'r>,
    komi: Komi,
    effort: Effort,
    on_search: &'a mut dyn FnMut(),
}

impl Review<'_, '_> {
    fn run(&mut self) -> Result<Vec<Reviewed>, ReviewError> {
        self.engine.forget();
        self.set_limits(QUICK);
        let mut replay = self.start.clone();
        let mut game = vec![self.search(&replay)?];
        while let Some(played) = advance(&mut replay)? {
            game.push(Reviewed { played: Some(played), ..self.search(&replay)? });
        }
        let is_hard = self.look_hard(&mut game)?;
        mistakes::measure(&mut game);
        if self.engine.evaluator_on(replay.game().size()).is_some() {
            mistakes::judge(&mut game);
        } else {
            self.confirm_mistakes(&mut game, &is_hard)?;
        }
        self.count(&replay, game.last_mut().expect("it has the start"))?;
        Ok(game)
    }

    /// Searches the positions around the suspects again, and returns for each position whether it was one.
    fn look_hard(&mut self, game: &mut [Reviewed]) -> Result<Vec<bool>, ReviewError> {
        let (mut is_hard, mut left) =
            (vec![false; game.len()], self.effort.hard_looks(game.len() - 1));
        self.set_limits(HARD);
        for rounds in (1..=ROUNDS).rev() {
            mistakes::measure(game);
            // The first round takes half, and the others share the rest.
            let places = suspects(game, &mut is_hard, left.div_ceil(rounds.min(2)));
            left -= places.len();
            let mut replay = self.start.clone();
            for place in places {
                replay.advance_to(game[place].number)?;
                game[place].analysis = self.search(&replay)?.analysis;
            }
        }
        Ok(is_hard)
    }

    /// Marks the mistakes of a playout review. A better move gets the look that the move played got.
    fn confirm_mistakes(
        &mut self,
        game: &mut [Reviewed],
        is_hard: &[bool],
    ) -> Result<(), ReviewError> {
        let mut replay = self.start.clone();
        for place in mistakes::to_confirm(game) {
            if let [before, Reviewed { played: Some(played), analysis, number, .. }] =
                &mut game[place - 1..=place]
            {
                replay.advance_to(*number)?;
                self.set_limits(if is_hard[place] { HARD } else { QUICK });
                played.mistake =
                    mistakes::find(self.engine, replay.game(), played, &before.analysis, analysis)?;
            }
        }
        Ok(())
    }

    /// An even effort keeps the engine's own limits.
    fn set_limits(&mut self, look: Look) {
        if self.effort == Effort::Even {
            return;
        }
        let size = self.start.game().size();
        let visits = self.engine.evaluator_on(size).map(|evaluator| evaluator.default_visits(size));
        let settings = self.engine.settings_mut();
        settings.visits = visits.map(|visits| (visits / look.visits_divisor).max(look.min_visits));
        settings.playouts = Some(look.playouts_times_area / size.max(Size::NINE).area() as u64);
        (settings.time, settings.playouts_per_candidate) = (None, None);
    }

    fn search(&mut self, replay: &Replay<'_>) -> Result<Reviewed, ReviewError> {
        let reviewed = position(self.engine, replay, self.komi)?;
        (self.on_search)();
        Ok(reviewed)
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
        mean[point.index(size)] = count.ownership.owner(point).map_or(0.0, sign);
    }
    PredictedOwnership { mean, stdev: vec![0.0; size.area()] }
}

/// Up to `count` more places to look hard at, in order: those before and after the moves that lose most.
fn suspects(game: &[Reviewed], is_hard: &mut [bool], count: usize) -> Vec<usize> {
    let worst_first = |loss: fn(&Played) -> f64| {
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
