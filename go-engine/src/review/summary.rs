//! The course of a game: where it turned, and how each player did in each phase.

use go_core::{Color, Size};

use super::Reviewed;

/// A side that wins this often has the game in hand.
const DECIDED: f64 = 0.8;

/// A part of a game, by the count of moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Up to `area / 7` moves: 51 on 19x19.
    Opening,
    /// Up to `area * 4 / 9` moves: 160 on 19x19.
    MiddleGame,
    /// The rest.
    Endgame,
}

impl Phase {
    /// In their order.
    pub const ALL: [Self; 3] = [Self::Opening, Self::MiddleGame, Self::Endgame];

    /// The phase of the move with this `number`.
    pub fn of(number: usize, size: Size) -> Self {
        match number {
            _ if number <= size.area() / 7 => Self::Opening,
            _ if number <= size.area() * 4 / 9 => Self::MiddleGame,
            _ => Self::Endgame,
        }
    }

    /// Its name, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Opening => "opening",
            Self::MiddleGame => "middle game",
            Self::Endgame => "endgame",
        }
    }
}

/// One player's moves in one phase.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// How many there were.
    pub moves: usize,
    /// How many were the engine's first choice.
    pub best_moves: usize,
    /// How many were mistakes.
    pub mistakes: usize,
    /// The points that they lost together.
    pub points_lost: f64,
}

impl Summary {
    /// Of `color`'s moves in that `phase` of a reviewed `game`.
    pub fn of(game: &[Reviewed], color: Color, phase: Phase) -> Self {
        let mut summary = Self::default();
        for [before, after] in game.array_windows() {
            let is_counted = Phase::of(after.number, after.board.size()) == phase;
            let Some(played) = after.played.as_ref().filter(|one| is_counted && one.color == color)
            else {
                continue;
            };
            summary.moves += 1;
            summary.best_moves += usize::from(
                before.analysis.variations.first().is_some_and(|best| best.play == played.play),
            );
            summary.mistakes += usize::from(played.mistake.is_some());
            summary.points_lost += played.points_lost;
        }
        summary
    }
}

/// How the side that leads at the end came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Course {
    /// Neither side has the game in hand at the end.
    Close,
    /// This side was never behind.
    LedThroughout(Color),
    /// The `winner` got the game in hand for good through the other side's move with this `number`.
    Turned {
        /// The side that leads at the end.
        winner: Color,
        /// The loser's worst move from the last position that was not the winner's, to the first after it that
        /// the winner had in hand.
        number: usize,
    },
}

impl Course {
    /// Of a reviewed `game`.
    pub fn of(game: &[Reviewed]) -> Self {
        let rate = |one: &Reviewed, color| one.analysis.win_rate(color);
        // A count is certain, however close it is. So the search must have seen the win too.
        let searched = game
            .split_last()
            .filter(|(last, _)| last.count.is_some())
            .map_or(game, |(_, rest)| rest);
        let has_won = |&color: &Color| {
            [game, searched]
                .iter()
                .all(|part| part.last().is_some_and(|last| rate(last, color) >= DECIDED))
        };
        let Some(winner) = Color::BOTH.into_iter().find(has_won) else { return Self::Close };
        // In an even game the first position is no one's, though one side has a little more than half.
        let level = game
            .iter()
            .rposition(|one| rate(one, winner) <= 0.5)
            .or((rate(&game[0], winner) < DECIDED).then_some(0));
        let Some(level) = level else { return Self::LedThroughout(winner) };
        let rest = &game[level + 1..];
        let slide =
            rest.split_inclusive(|one| rate(one, winner) >= DECIDED).next().unwrap_or_default();
        let losses = slide.iter().filter_map(|one| {
            Some((one.number, one.played.as_ref().filter(|played| played.color != winner)?))
        });
        let worst =
            losses.max_by(|one, other| one.1.win_rate_lost.total_cmp(&other.1.win_rate_lost));
        // If no move of the loser's lies there, the search saw too late what the move before had done.
        let before = || {
            game[..=level]
                .iter()
                .rfind(|one| one.played.as_ref().is_some_and(|played| played.color != winner))
        };
        match worst.map(|worst| worst.0).or_else(|| Some(before()?.number)) {
            Some(number) => Self::Turned { winner, number },
            None => Self::LedThroughout(winner),
        }
    }
}
