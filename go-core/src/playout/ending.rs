//! A finished playout: its board, its score and its digest.

use core::fmt;

use super::queue::Ticket;
use super::step::Games;
use crate::lanes::{Lanes, Layout, Planes, each_word, planes};
use crate::random::mix;
use crate::{Board, Color, Komi, PointSet, PointTotals, Score, Size, Totals};

/// A game taken out of its lane. The pairs are Black's, then White's.
pub(super) struct Ending<const W: usize> {
    ticket: Ticket,
    size: Size,
    komi: Komi,
    moves: u32,
    stones: [[u64; W]; 2],
    first_plays: [[u64; W]; 2],
}

impl<const W: usize> Ending<W> {
    #[inline(always)]
    pub(super) fn new<V: Lanes>(
        games: &Games<V, W>,
        lane: usize,
        size: Size,
        komi: Komi,
        ticket: Ticket,
    ) -> Self {
        let moves = size.move_limit() - games.moves_left.lane(lane) as u32;
        let own_first = games.own_first.lane(lane);
        let mut enemy_first = games.played.lane(lane);
        each_word!(|i| enemy_first[i] ^= own_first[i]);
        let mover = (usize::from(ticket.white_starts) + moves as usize) % 2;
        let (mut stones, mut first_plays) = ([games.own.lane(lane); 2], [own_first; 2]);
        (stones[1 - mover], first_plays[1 - mover]) = (games.enemy.lane(lane), enemy_first);
        Self { ticket, size, komi, moves, stones, first_plays }
    }

    #[inline(always)]
    pub(super) fn view<V: Lanes>(&self, points: &[u64; W]) -> Playout<'_> {
        let balance = self.balance::<V>(points);
        let [black, white] = &self.stones;
        // Two chains, so that the CPU can work on both at once.
        let (mut of_black, mut of_white) = (mix(self.ticket.index), u64::MAX);
        each_word!(|i| (of_black, of_white) = (mix(of_black ^ black[i]), mix(of_white ^ white[i])));
        let digest = mix(of_black.wrapping_add(of_white));
        Playout {
            ticket: self.ticket,
            size: self.size,
            moves: self.moves,
            balance,
            score: Score::new(balance, self.komi),
            digest,
            stones: [black, white],
            first_plays: [&self.first_plays[0], &self.first_plays[1]],
        }
    }

    /// Points that both colours reach cancel out.
    #[inline(always)]
    fn balance<V: Lanes>(&self, points: &[u64; W]) -> i32 {
        let mut black = Planes::<V, W>::splat(&self.stones[0]);
        let mut white = Planes::<V, W>::splat(&self.stones[1]);
        let empty = planes!(|i| V::splat(points[i]) ^ black[i] ^ white[i]);
        while (black.grow(&empty) & white.grow(&empty)).to_bits() == 0 {}
        black.ranks().1.minus(white.ranks().1).lane(0) as i32
    }
}

/// One finished playout, as a [`Runner`](crate::Runner) shows it.
#[derive(Clone, Copy)]
pub struct Playout<'a> {
    ticket: Ticket,
    size: Size,
    moves: u32,
    balance: i32,
    score: Score,
    digest: u64,
    /// Still packed, since most callers never ask for the board.
    stones: [&'a [u64]; 2],
    first_plays: [&'a [u64]; 2],
}

impl Playout<'_> {
    /// The place of its job in the batch.
    #[inline]
    pub const fn job(&self) -> usize {
        self.ticket.job
    }

    /// The index that keyed its [`Generator`](crate::Generator).
    #[inline]
    pub const fn index(&self) -> u64 {
        self.ticket.index
    }

    /// The number of moves, passes included.
    #[inline]
    pub const fn moves(&self) -> u32 {
        self.moves
    }

    /// Black's area minus White's, before komi.
    #[inline]
    pub const fn balance(&self) -> i32 {
        self.balance
    }

    /// The winner after komi, or `None` for a draw.
    #[inline]
    pub fn winner(&self) -> Option<Color> {
        self.score.winner()
    }

    /// A hash of the index and the final board. A later release may change it.
    #[inline]
    pub const fn digest(&self) -> u64 {
        self.digest
    }

    /// The final board.
    pub fn board(&self) -> Board {
        Board::from_legal_stones(self.stones.map(|words| self.unpack(words)))
    }

    /// The points where `color` played before its opponent did. The set is empty unless the batch
    /// [asked](crate::Batch::with_first_plays).
    pub fn first_plays(&self, color: Color) -> PointSet {
        self.unpack(self.first_plays[color.index()])
    }

    /// Adds the playout at its job's place in each of the two slices that has such a place.
    #[inline]
    pub fn add_to(&self, totals: &mut [Totals], points: &mut [PointTotals]) {
        if let Some(totals) = totals.get_mut(self.job()) {
            totals.record(self);
        }
        if let Some(points) = points.get_mut(self.job()) {
            points.record(self);
        }
    }

    fn unpack(&self, words: &[u64]) -> PointSet {
        Layout::of(self.size).unpack(self.size, words)
    }
}

impl fmt::Debug for Playout<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playout")
            .field("job", &self.job())
            .field("index", &self.index())
            .field("moves", &self.moves)
            .field("score", &self.score)
            .field("board", &self.board())
            .finish_non_exhaustive()
    }
}
