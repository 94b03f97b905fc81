//! The games that the lanes hold.

use super::grid::Grid;
use super::packed::{PackedEnding, PackedPosition};
use super::pattern::PatternState;
use crate::lanes::{Lanes, Planes, Words, each_word, planes};
use crate::random::Streams;
use crate::{Generator, Size};

/// A game in each lane, seen from its side to move.
#[derive(Clone, Copy)]
pub(super) struct Games<V, const W: usize> {
    pub(super) own: Planes<V, W>,
    pub(super) enemy: Planes<V, W>,
    /// The ko point, and the candidates rejected in this turn.
    pub(super) rejected: Planes<V, W>,
    /// Each side's eyes at the start of its last turn. Any of the opponent's that is still empty is still an eye.
    pub(super) eyes: Planes<V, W>,
    /// The points that are known to reach a liberty. They count only in the lanes that are `undecided`.
    pub(super) has_liberty: Planes<V, W>,
    pub(super) undecided: V,
    /// Every point played on, and those of them that the side to move played first.
    played: Planes<V, W>,
    own_first: Planes<V, W>,
    pub(super) pattern: PatternState<V, W>,
    pub(super) random: Streams<V>,
    moves_left: V,
    /// The mask of lanes whose last move was a pass.
    passed: V,
}

impl<V: Lanes, const W: usize> Games<V, W> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        let (none, zero) = (Planes::empty(), V::splat(0));
        Self {
            own: none,
            enemy: none,
            rejected: none,
            eyes: none,
            undecided: zero,
            has_liberty: none,
            played: none,
            own_first: none,
            pattern: PatternState::new(),
            random: Streams { counter: zero, key: zero },
            moves_left: zero,
            passed: zero,
        }
    }

    /// Puts a new game in `lane`.
    #[inline(always)]
    pub(super) fn start(&mut self, lane: usize, start: &PackedPosition, generator: &Generator) {
        let none = Words::default();
        self.own.set_lane(lane, &start.own);
        self.enemy.set_lane(lane, &start.enemy);
        self.rejected.set_lane(lane, &start.ko);
        self.eyes.set_lane(lane, &none);
        self.undecided.set_lane(lane, 0);
        self.played.set_lane(lane, &none);
        self.own_first.set_lane(lane, &none);
        self.pattern.start(lane, start);
        self.random.counter.set_lane(lane, generator.0.counter.into());
        self.random.key.set_lane(lane, generator.0.key.into());
        self.moves_left.set_lane(lane, start.move_limit.into());
        self.passed.set_lane(lane, 0);
    }

    /// Takes out the game in `lane`, which has ended.
    #[inline(always)]
    pub(super) fn ending(&self, lane: usize, size: Size, white_started: bool) -> PackedEnding {
        let moves = size.move_limit() - self.moves_left.lane(lane) as u32;
        let (own, enemy) = (self.own.lane(lane), self.enemy.lane(lane));
        let (own_first, mut enemy_first) = (self.own_first.lane(lane), self.played.lane(lane));
        each_word!(|i| enemy_first[i] ^= own_first[i]);
        let (stones, first_plays) = if white_started == (moves % 2 == 1) {
            ([own, enemy], [own_first, enemy_first])
        } else {
            ([enemy, own], [enemy_first, own_first])
        };
        PackedEnding { stones, first_plays, moves: moves.into() }
    }

    /// Records `stone` as played in the lanes of `moves`. There `own_first` becomes the opponent's first
    /// plays, since the opponent moves next.
    #[inline(always)]
    pub(super) fn record_first_play(&mut self, stone: &Planes<V, W>, moves: V) {
        each_word!(|i| {
            let enemy_first = self.played[i] ^ self.own_first[i];
            self.own_first[i] = moves.select(enemy_first, self.own_first[i]);
            self.played[i] = self.played[i] | (stone[i] & moves);
        });
    }

    /// Counts a move in the lanes of `moves`, and returns the mask of lanes whose game has just ended.
    #[inline(always)]
    pub(super) fn count_move(&mut self, moves: V, passes: V) -> V {
        // A mask of all ones is -1 as an integer, so adding it subtracts one.
        self.moves_left = self.moves_left.plus(moves);
        let ended = (passes & self.passed) | self.moves_left.is_zero();
        self.passed = moves.select(passes, self.passed);
        ended
    }

    #[inline(always)]
    pub(super) fn empty_points(&self, grid: &Grid<V, W>) -> Planes<V, W> {
        planes!(|i| grid.points[i] ^ self.own[i] ^ self.enemy[i])
    }
}
