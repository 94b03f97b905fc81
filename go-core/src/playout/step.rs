//! One step of a playout in every lane: draw a candidate, then play it or reject it.

use super::fill::Links;
use super::grid::Grid;
use super::neighborhood::{self, Liberties};
use super::packed::{PackedEnding, PackedPosition};
use super::pattern::PatternState;
use crate::lanes::{Lanes, Planes, Words, each_word, planes};
use crate::random::Streams;
use crate::{Generator, Policy, Size};

/// A game in each lane, seen from its side to move.
#[derive(Clone, Copy)]
pub(super) struct Games<V, const W: usize> {
    pub(super) own: Planes<V, W>,
    pub(super) enemy: Planes<V, W>,
    /// The ko point, and the candidates rejected in this turn.
    pub(super) rejected: Planes<V, W>,
    /// The opponent's eyes at the start of its last turn. Any that is still empty is still an eye.
    enemy_eyes: Planes<V, W>,
    /// The points that an unfinished fill has shown to reach a liberty.
    has_liberty: Planes<V, W>,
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
            enemy_eyes: none,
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
        self.enemy_eyes.set_lane(lane, &none);
        self.has_liberty.set_lane(lane, &none);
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

    /// The first half of a step under `Uniform` or `Liberty`: draws a candidate in each lane.
    #[inline(always)]
    pub(super) fn draw(&self, grid: &Grid<V, W>, policy: Policy) -> Draw<V, W> {
        let empty = self.empty_points(grid);
        let open = neighborhood::outside_eyes(grid, &self.own, &self.enemy, &empty);
        let eyes = planes!(|i| empty[i] ^ open[i]);
        let liberties = Liberties::new(&self.enemy, &empty);
        let suicide = planes!(|i| self.enemy_eyes[i] & liberties.two.beside(i));
        let candidates = planes!(|i| match policy {
            // `rejected` and `suicide` are disjoint subsets of `open` here, so `^` subtracts them.
            Policy::Uniform => open[i] ^ self.rejected[i] ^ suicide[i],
            _ => empty[i] & !(self.rejected[i] | suicide[i]),
        });
        let (before, count) = candidates.ranks();
        let stone = candidates.nth(&before, self.random.peek_below(count));
        Draw { stone, passes: count.is_zero(), eyes, liberties }
    }

    /// The second half of a step. Returns the mask of lanes whose game has just ended.
    ///
    /// Each lane plays its candidate, rejects it, or stays undecided because the flood fill has not
    /// come far enough to tell. An undecided lane keeps its fill and draws the same candidate in the
    /// next step. So no lane waits for another's fill, and there is no loop to mispredict.
    #[inline(always)]
    pub(super) fn play(
        &mut self,
        draw: &Draw<V, W>,
        grid: &Grid<V, W>,
        policy: Policy,
        records_first_plays: bool,
    ) -> V {
        let Draw { stone, passes, eyes, liberties } = draw;
        let near = planes!(|i| stone.beside(i));
        let own_after = planes!(|i| self.own[i] | stone[i]);
        let links = Links::new(grid, &own_after);
        // `liberties.one` was found before the move, so a neighbour of the new stone may be in it only
        // for the liberty that has just been filled. `^` removes all those neighbours, and the fill
        // finds the ones that still have a liberty.
        let mut has_liberty =
            planes!(|i| self.has_liberty[i] | liberties.two[i] | (liberties.one[i] ^ near[i]));
        links.spread(&mut has_liberty);

        // Only the groups around the new stone can have lost their last liberty.
        let no_liberty = planes!(|i| self.enemy[i] & !has_liberty[i]);
        let captures_nothing = planes!(|i| no_liberty[i] & near[i]).is_empty();
        let stone_has_liberty = planes!(|i| stone[i] & !has_liberty[i]).is_empty();
        let fill_is_complete = links.is_complete(&has_liberty);
        let decided = fill_is_complete | (captures_nothing & stone_has_liberty);
        let mut rejects = fill_is_complete & captures_nothing & !stone_has_liberty;
        if policy == Policy::Liberty {
            let enclosed = planes!(|i| stone[i] & liberties.one[i]).is_empty();
            let may_be_self_atari = enclosed & captures_nothing & stone_has_liberty & !*passes;
            rejects = rejects
                | self_atari(stone, &own_after, &self.empty_points(grid), may_be_self_atari);
        }
        let moves = decided & !rejects;
        let captured = planes!(|i| no_liberty[i] & fill_is_complete);
        // A stone with no liberty and no friendly neighbour makes a ko if it captures exactly one stone.
        // The test is skipped only with one lane: among many, some lane nearly always needs it.
        let mut ko = moves & !stone_has_liberty;
        if V::COUNT > 1 || ko.to_bits() != 0 {
            ko = ko & planes!(|i| near[i] & self.own[i]).is_empty() & captured.is_at_most_one();
        }

        if records_first_plays {
            self.record_first_play(stone, moves);
        }
        each_word!(|i| {
            self.own[i] = moves.select(self.enemy[i] ^ captured[i], self.own[i]);
            self.enemy[i] = moves.select(own_after[i], self.enemy[i]);
            self.rejected[i] =
                moves.select(captured[i] & ko, self.rejected[i] | (stone[i] & rejects));
            self.enemy_eyes[i] = moves.select(eyes[i], self.enemy_eyes[i]);
            self.has_liberty[i] = has_liberty[i] & !decided;
        });
        self.random.advance(decided & !*passes);
        self.count_move(moves, *passes)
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

/// A candidate in each lane, with the eyes and liberties that were found on the way.
pub(super) struct Draw<V, const W: usize> {
    /// One point, or none in the lanes that pass.
    stone: Planes<V, W>,
    passes: V,
    eyes: Planes<V, W>,
    liberties: Liberties<V, W>,
}

/// The mask of lanes, among `asked`, where the group of `stone` has fewer than two liberties.
#[inline(always)]
fn self_atari<V: Lanes, const W: usize>(
    stone: &Planes<V, W>,
    own_after: &Planes<V, W>,
    empty: &Planes<V, W>,
    asked: V,
) -> V {
    let (mut group, mut in_atari) = (*stone, asked);
    let mut growing = asked;
    while growing.to_bits() != 0 {
        let whole = group.grow(own_after);
        in_atari = in_atari & planes!(|i| group.beside(i) & (empty[i] ^ stone[i])).is_at_most_one();
        growing = in_atari & !whole;
    }
    in_atari
}
