//! Heuristic priors for the playout search: each move starts with some playouts won and lost.

use go_core::{Bitboard, Move, Point, Position, Size, shapes};

use super::ladder;
use super::stones::{ALL_WORDS, FEW_WORDS, Stones};

/// The priors' weights, in playouts. They were chosen on games of self-play.
mod prior {
    /// Wins, and as many losses, for every stone.
    pub(super) const EVEN: f32 = 6.0;
    /// Wins and losses for the pass.
    pub(super) const PASS: (f32, f32) = (2.0, 22.0);
    /// Wins for a 3x3 shape.
    pub(super) const SHAPE: f32 = 20.0;
    /// Wins at one, two and three steps from the last move.
    pub(super) const NEAR: [f32; 3] = [7.0, 7.0, 4.0];
    /// Losses for a self-atari.
    pub(super) const SELF_ATARI: f32 = 16.0;
    /// Wins for capturing or saving one stone, and several. Running in a lost ladder gets as many losses.
    pub(super) const ATARI: [f32; 2] = [20.0, 40.0];
    /// Starting a ladder that works gets `LADDER_SHARE * ATARI` wins.
    pub(super) const LADDER_SHARE: f32 = 0.6;
    /// With no stone within `OPEN_STEPS`: losses on the first two lines, and wins on the third.
    pub(super) const OPEN_EDGE: f32 = 12.0;
    pub(super) const OPEN_STEPS: usize = 3;
}

/// Calls `visit(move, wins, playouts)` for every legal move that does not fill an eye, and the pass.
#[inline]
pub(crate) fn for_each(position: &Position, mut visit: impl FnMut(Move, f32, f32)) {
    if Bitboard::<FEW_WORDS>::holds(position.size()) {
        Priors::<FEW_WORDS>::for_each(position, &mut visit);
    } else {
        Priors::<ALL_WORDS>::for_each(position, &mut visit);
    }
    visit(Move::Pass, prior::PASS.0, prior::PASS.0 + prior::PASS.1);
}

/// The priors as a distribution: each move's odds, `wins / losses`, over the sum of all moves' odds.
pub(crate) fn probabilities(position: Position) -> impl Fn(Move) -> f64 {
    let size = position.size();
    let mut odds = vec![0.0; size.area() + 1];
    for_each(&position, |play, wins, playouts| {
        let mean = wins / playouts;
        odds[play.index(size)] = f64::from(mean / (1.0 - mean));
    });
    let sum: f64 = odds.iter().sum();
    move |play| odds[play.index(size)] / sum
}

/// The line that `point` is on, from 1 at the edge of a board with `side` lines.
pub(crate) fn line_of(point: Point, side: usize) -> usize {
    let (column, row) = (point.column(), point.row());
    (column.min(row) + 1).min(side - column.max(row))
}

/// The wins and losses that each point has beyond [`prior::EVEN`], at its [`Point::index`].
struct Priors<const N: usize> {
    size: Size,
    wins: [f32; Size::MAX.area()],
    losses: [f32; Size::MAX.area()],
}

impl<const N: usize> Priors<N> {
    #[inline]
    fn for_each(position: &Position, visit: &mut impl FnMut(Move, f32, f32)) {
        let (board, color, size) = (position.board(), position.to_move(), position.size());
        let only = |point: Option<Point>| point.map_or(Bitboard::EMPTY, Bitboard::point);
        let stones = Stones::<N>::new(board, color);
        let mut priors = Self { size, wins: [0.0; _], losses: [0.0; _] };

        priors.add_wins(Bitboard::new(&shapes::points(board, color)), prior::SHAPE);
        priors.weigh_nearness(stones, only(position.last_move().and_then(Move::point)));
        priors.weigh_groups(stones);
        priors.weigh_open_edges(stones);
        let open = stones.empty - Bitboard::new(&board.eyes(color)) - only(position.ko());
        priors.weigh_self_ataris(stones, open).for_each(|point| {
            let index = point.index(size);
            let wins = prior::EVEN + priors.wins[index];
            visit(point.into(), wins, wins + prior::EVEN + priors.losses[index]);
        });
    }

    fn add_wins(&mut self, points: Bitboard<N>, wins: f32) {
        points.for_each(|point| self.wins[point.index(self.size)] += wins);
    }

    fn add_losses(&mut self, points: Bitboard<N>, losses: f32) {
        points.for_each(|point| self.losses[point.index(self.size)] += losses);
    }

    /// This is the common fate graph distance from the `last` move: each group counts as one point.
    fn weigh_nearness(&mut self, Stones { own, enemy, empty }: Stones<N>, last: Bitboard<N>) {
        let mut reached = last.fill(own) | last.fill(enemy);
        for wins in prior::NEAR {
            let ring = reached.neighbors() - reached;
            self.add_wins(ring & empty, wins);
            reached = reached | (ring & empty) | ring.fill(own) | ring.fill(enemy);
        }
    }

    /// Captures, escapes and ladders.
    fn weigh_groups(&mut self, stones: Stones<N>) {
        for (mut rest, is_own) in [(stones.own, true), (stones.enemy, false)] {
            while !rest.is_empty() {
                let group = rest.first().fill(rest);
                rest = rest - group;
                let liberties = stones.liberties(group);
                let stake = prior::ATARI[usize::from(group != group.first())];
                match (liberties.count_up_to(3), is_own) {
                    (1, true) if ladder::extension_fails(stones, group) => {
                        self.add_losses(liberties, stake)
                    }
                    (1, _) => self.add_wins(liberties, stake),
                    (2, false) => {
                        for atari in
                            liberties.singles().filter(|&atari| ladder::works(stones, group, atari))
                        {
                            self.add_wins(atari, stake * prior::LADDER_SHARE);
                        }
                    }
                    _ => {}
                }
            }
        }
    }

    /// Far from any stone, the first two lines are too low and the third is right.
    fn weigh_open_edges(&mut self, stones: Stones<N>) {
        let (side, mut near) = (self.size.get(), stones.own | stones.enemy);
        for _ in 0..prior::OPEN_STEPS {
            near = near | (near.neighbors() & stones.empty);
        }
        (stones.empty - near).for_each(|point| match line_of(point, side) {
            1 | 2 if side >= 7 => self.losses[point.index(self.size)] += prior::OPEN_EDGE,
            3 => self.wins[point.index(self.size)] += prior::OPEN_EDGE,
            _ => {}
        });
    }

    /// Taking a ko is no self-atari. Returns the `open` points that are not suicide.
    fn weigh_self_ataris(&mut self, stones: Stones<N>, mut open: Bitboard<N>) -> Bitboard<N> {
        for stone in (open - stones.empty.neighbor_counts()[1]).singles() {
            match stones.place(stone) {
                None => open = open - stone,
                Some((after, group)) => {
                    let takes_ko =
                        group == stone && (stones.enemy - after.enemy).count_up_to(3) == 1;
                    if after.liberties(group).count_up_to(3) == 1 && !takes_ko {
                        self.add_losses(stone, prior::SELF_ATARI);
                    }
                }
            }
        }
        open
    }
}
