//! How much of a game's past the network is shown, and whether a pass would end the game.

use go_core::{Game, KoRule, Move, Position, Scoring};

/// The most recent moves that the inputs can hold.
const MOST_MOVES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct History {
    /// How many of the last moves are shown.
    pub(super) shown: usize,
    /// Whether the network is told that a pass would end the game, or its main phase.
    pub(super) pass_ends_game: bool,
}

impl History {
    pub(super) fn new(game: &Game, is_conservative: bool) -> Self {
        let (run, rules) = (Run::new(game), game.rules());
        let passes = (0..run.moves.min(2)).take_while(|&age| run.is_pass(age)).count();
        let repeats_pass = run.has_passed_at(0);
        let pass_ends_game = passes > 0 || repeats_pass;

        // Under territory scoring the network expects a clean-up phase, so a pass is never final.
        let is_friendly = rules.friendly_pass && passes == 1 && !repeats_pass;
        if pass_ends_game && rules.scoring == Scoring::Area && (is_conservative || is_friendly) {
            return Self { shown: 0, pass_ends_game: false };
        }
        // No network has seen play go on after the end, so history starts at the move that ended it.
        let available = run.moves.min(MOST_MOVES);
        let end = (0..available).find(|&age| run.ended_game(age));
        Self { shown: end.map_or(available, |age| age + 1), pass_ends_game }
    }
}

/// The moves since a side last moved out of turn. The last of them has age 0, and so has the position
/// that it led to.
struct Run<'a> {
    game: &'a Game,
    moves: usize,
}

impl<'a> Run<'a> {
    fn new(game: &'a Game) -> Self {
        let to_move = game.position().to_move();
        let turns = [!to_move, to_move].into_iter().cycle();
        let moves = game.moves().rev().zip(turns).take_while(|((color, _), turn)| color == turn);
        Self { game, moves: moves.count() }
    }

    /// The positions from the one of this `age` back to the start of the run.
    fn positions(&self, age: usize) -> impl Iterator<Item = &'a Position> + Clone + use<'a> {
        self.game.positions().rev().take(self.moves + 1).skip(age)
    }

    fn is_pass(&self, age: usize) -> bool {
        age < self.moves && self.game.moves().nth_back(age).is_some_and(|(_, m)| m == Move::Pass)
    }

    /// Whether the move of this `age` was a second pass, or closed a cycle that simple ko allows.
    fn ended_game(&self, age: usize) -> bool {
        if self.is_pass(age) {
            self.is_pass(age + 1) || self.has_passed_at(age + 1)
        } else {
            self.is_third_occurrence(age)
        }
    }

    /// Under simple ko, a game ends when a side passes a second time on the same board.
    fn has_passed_at(&self, age: usize) -> bool {
        let mut positions = self.positions(age);
        let Some(now) = positions.next().filter(|_| self.game.rules().ko == KoRule::Simple) else {
            return false;
        };
        // The side's own moves led to every second position before this one.
        let own_turns = positions.take(self.moves.saturating_sub(age + 1)).step_by(2);
        own_turns
            .filter(|after| after.last_move() == Some(Move::Pass))
            .any(|after| after.board() == now.board())
    }

    /// Under simple ko, a game has no result once a position comes three times with no pass between.
    fn is_third_occurrence(&self, age: usize) -> bool {
        let mut positions = self.positions(age);
        let Some(now) = positions.next().filter(|_| self.game.rules().ko == KoRule::Simple) else {
            return false;
        };
        let Some(Move::Play(stone)) = now.last_move() else { return false };
        let mut repeats = 0;
        for (earlier, distance) in positions.zip(1..) {
            // One point tells most boards apart, and is quicker to compare than all.
            let (then, now) = (earlier.board(), now.board());
            repeats += u32::from(
                distance % 2 == 0 && then.stone(stone) == now.stone(stone) && then == now,
            );
            if earlier.last_move() == Some(Move::Pass) {
                break;
            }
        }
        repeats >= 2
    }
}
