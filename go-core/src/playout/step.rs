//! One step of `Uniform` or `Liberty` in every lane: draw a candidate, then play it or reject it.

use super::fill::{Links, Unfilled};
use super::games::Games;
use super::grid::Grid;
use super::neighborhood::{self, Liberties};
use crate::Policy;
use crate::lanes::{
    Interleaved, Lanes, Layout, Planes, each_vector, each_word, interleave, planes,
};
use crate::random::Streams;

/// Takes a step in the first `in_use` of `N` vectors of games, and returns a bit for each game that has just ended.
///
/// The parts that work on whole boards take one vector at a time, so that its words stay in registers. The parts
/// between them are long chains of instructions on a single word, and take all the vectors at once.
#[inline(always)]
pub(super) fn step<V: Lanes, const W: usize, const N: usize>(
    (vectors, attempts): (&mut [Games<V, W>; N], &mut [Attempt<V, W>; N]),
    in_use: usize,
    grid: &Grid<V, W>,
    policy: Policy,
    records_first_plays: bool,
) -> u64 {
    let (in_use, mut ended) = (in_use.clamp(1, N), 0);
    for k in 0..in_use {
        attempts[k].find_candidates(&mut vectors[k], grid, policy);
    }
    draw(vectors, attempts);
    for k in 0..in_use {
        attempts[k].fill(&mut vectors[k], grid, policy);
    }
    decide(vectors, attempts, policy);
    for k in 0..in_use {
        ended |= u64::from(attempts[k].play(&mut vectors[k], records_first_plays).to_bits())
            << (k * V::COUNT);
    }
    ended
}

/// What the parts of a step hand on to each other. Nothing in it is needed in the next step. A vector that is
/// not in use keeps an old one, and no one looks at what comes of that.
#[derive(Clone, Copy)]
pub(super) struct Attempt<V, const W: usize> {
    candidates: Planes<V, W>,
    /// How many candidates come before each word, and how many there are.
    before: Planes<V, W>,
    count: V,
    /// The points with an empty neighbour, before the move.
    beside_empty: Planes<V, W>,

    /// The word and the bit of the candidate that is drawn. A lane that passes has no bit.
    word: V,
    bit: V,

    /// The [strips](Planes::strips) of its enemy neighbours that have reached no liberty, and its own if it has not.
    threatened: V,
    stranded: V,

    unfilled: Unfilled<V>,
    /// The mask of lanes where the candidate is not allowed. `fill` finds the self-ataris that `Liberty` avoids, and
    /// `decide` adds the suicides.
    rejects: V,

    /// The strips in which a stone that has reached no liberty has none.
    settled: V,
}

impl<V: Lanes, const W: usize> Attempt<V, W> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        let (none, zero) = (Planes::empty(), V::splat(0));
        Self {
            candidates: none,
            before: none,
            count: zero,
            beside_empty: none,
            word: zero,
            bit: zero,
            threatened: zero,
            stranded: zero,
            unfilled: Unfilled { frontier: zero, right: zero, up: zero },
            rejects: zero,
            settled: zero,
        }
    }

    #[inline(always)]
    fn find_candidates(&mut self, games: &mut Games<V, W>, grid: &Grid<V, W>, policy: Policy) {
        let (enemy, empty) = (games.enemy, games.empty_points(grid));
        let Liberties { one, two } = Liberties::new(&enemy, &empty);
        let open = neighborhood::outside_eyes(grid, &enemy, &empty, &one);
        self.beside_empty = one;
        self.candidates = planes!(|i| {
            let enemy_eyes = games.eyes[i] & (enemy.above(i) | enemy.below(i));
            let suicide = enemy_eyes & two.beside(i);
            games.eyes[i] = enemy_eyes | (empty[i] ^ open[i]);
            games.has_liberty[i] = two[i].or_and(games.has_liberty[i], games.undecided);
            match policy {
                // `rejected` and `suicide` are disjoint subsets of `open` here, so `^` subtracts them.
                Policy::Uniform => open[i] ^ games.rejected[i] ^ suicide,
                _ => empty[i] & !(games.rejected[i] | suicide),
            }
        });
        (self.before, self.count) = self.candidates.ranks();
    }

    /// Spreads from the liberties, on the board with the candidate.
    #[inline(always)]
    fn fill(&mut self, games: &mut Games<V, W>, grid: &Grid<V, W>, policy: Policy) {
        let stone = Planes::in_word(self.word, self.bit);
        let sides =
            Planes::<V, W>::in_word(self.word, self.bit.shift_left(1) | self.bit.shift_right(1));
        let near = planes!(|i| sides[i] | stone.above(i) | stone.below(i));
        let enemies_near = planes!(|i| near[i] & games.enemy[i]);

        let links = Links::new(grid, &games.enemy);
        // `beside_empty` was found before the move, so a neighbour of the new stone may be in it only
        // for the liberty that has just been filled. `^` removes all those neighbours, and the fill
        // finds the ones that still have a liberty.
        let mut has_liberty = planes!(|i| games.has_liberty[i] | (self.beside_empty[i] ^ near[i]));
        links.spread(&mut has_liberty);
        games.has_liberty = has_liberty;
        self.unfilled = links.unfilled(&has_liberty);

        // Only the groups around the new stone can have lost their last liberty.
        self.threatened = planes!(|i| enemies_near[i] & !has_liberty[i]).strips();
        self.stranded = self.bit & !has_liberty.word_at(self.word);
        if policy == Policy::Liberty {
            let is_enclosed = (self.bit & self.beside_empty.word_at(self.word)).is_zero();
            let is_quiet = (self.threatened | self.stranded).is_zero() & !self.count.is_zero();
            let (own_after, empty) =
                (planes!(|i| games.own[i] | stone[i]), games.empty_points(grid));
            self.rejects = self_atari(&stone, &own_after, &empty, is_enclosed & is_quiet);
        }
    }

    /// Plays the candidate, or rejects it. Returns the mask of lanes whose game has just ended.
    #[inline(always)]
    fn play(&self, games: &mut Games<V, W>, records_first_plays: bool) -> V {
        let (stone, rejects) = (Planes::in_word(self.word, self.bit), self.rejects);
        let (moves, passes) = (!(games.undecided | rejects), self.count.is_zero());
        let captured = planes!(|i| {
            let (own, enemy) = (games.own[i], games.enemy[i]);
            let captured = enemy & !games.has_liberty[i] & self.settled;
            games.own[i] = moves.select(enemy ^ captured, own);
            games.enemy[i] = moves.select(own | stone[i], enemy);
            captured
        });
        // A stone with no liberty and no friendly neighbour makes a ko if it captures exactly one stone.
        // Only among many lanes on a small board is the test needed too often for a branch to pay.
        let mut ko = moves & !self.stranded.is_zero();
        if const { V::COUNT > 1 && W == Layout::SMALL.words } || ko.to_bits() != 0 {
            let is_alone = planes!(|i| stone.beside(i)).common_strips(&games.enemy).is_zero();
            ko = ko & is_alone & captured.is_at_most_one();
        }
        each_word!(|i| {
            let rejected = games.rejected[i].or_and(stone[i], rejects);
            games.rejected[i] = moves.select(captured[i] & ko, rejected);
        });
        if records_first_plays {
            games.record_first_play(&stone, moves);
        }
        games.random.advance(!(games.undecided | passes));
        games.count_move(moves, passes)
    }
}

/// Draws one of the candidates.
#[inline(always)]
fn draw<V: Lanes, const W: usize, const N: usize>(
    vectors: &[Games<V, W>; N],
    attempts: &mut [Attempt<V, W>; N],
) {
    let random = Streams {
        counter: interleave!(|k| vectors[k].random.counter),
        key: interleave!(|k| vectors[k].random.key),
    };
    let rank = random.peek_below(interleave!(|k| attempts[k].count));
    let (word, bit) = Planes::<_, W>::find_nth(
        rank,
        #[inline(always)]
        |i| (interleave!(|k| attempts[k].candidates[i]), interleave!(|k| attempts[k].before[i])),
    );
    each_vector!(|k| (attempts[k].word, attempts[k].bit) = (word.0[k], bit.0[k]));
}

/// Finds whether each candidate is allowed.
///
/// A lane stays undecided if its fill has not come far enough to tell. It keeps the fill, and draws the same
/// candidate in the next step. So no lane waits for another's fill, and there is no loop to mispredict.
#[inline(always)]
fn decide<V: Lanes, const W: usize, const N: usize>(
    vectors: &mut [Games<V, W>; N],
    attempts: &mut [Attempt<V, W>; N],
    policy: Policy,
) {
    let unfilled = Unfilled {
        frontier: interleave!(|k| attempts[k].unfilled.frontier),
        right: interleave!(|k| attempts[k].unfilled.right),
        up: interleave!(|k| attempts[k].unfilled.up),
    };
    let threatened = interleave!(|k| attempts[k].threatened);
    let stranded = interleave!(|k| attempts[k].stranded);
    let settled = unfilled.settled::<W>(threatened | stranded);
    let undecided = !((threatened | stranded) & !settled).is_zero();
    let is_suicide = threatened.is_zero() & !(stranded & settled).is_zero();
    each_vector!(|k| {
        vectors[k].undecided = undecided.0[k];
        let is_self_atari =
            if policy == Policy::Liberty { attempts[k].rejects } else { V::splat(0) };
        attempts[k].rejects = is_self_atari | is_suicide.0[k];
        attempts[k].settled = settled.0[k];
    });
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
