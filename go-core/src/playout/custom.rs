//! Playouts whose moves come from the caller's closure.

use core::{fmt, ops::Range};

use super::finished::Playout;
use super::packed::PackedEnding;
use super::queue::Queue;
use crate::{Batch, Color, Generator, Move, PointSet, Position, Runner};

/// A backend that asks a closure for each move of a playout.
///
/// The closure gets the position and the playout's random numbers, and suggests a move. If it
/// suggests none, or an illegal one, a move is drawn evenly from the legal ones that do not fill the
/// mover's own [eye](crate::Board::eyes), and with none of those the side passes. The batch's
/// [`Policy`](crate::Policy) is ignored.
///
/// All else is as on any backend: a playout ends after two passes or at the
/// [move limit](crate::Size::move_limit), every stone then counts as alive, and ownership and RAVE's
/// first plays are recorded. So a closure should not suggest a pass while dead stones stand, nor a
/// move in its own eye. If it draws only from the generator that it is given, its playouts repeat
/// from the seed, on any number of threads.
///
/// It plays one game at a time on a [`Position`], far slower than the built-in policies. For all
/// cores, wrap it in go-simd's `Threaded`.
///
/// ```
/// use go_core::{Backend, Batch, CustomPolicy, Job, Move, Position, Size};
///
/// // Capture the last stone if it is in atari.
/// let mut backend = CustomPolicy::new(|position, _random| {
///     let liberties = position.board().liberties(position.last_move()?.point()?);
///     liberties.iter().next().filter(|_| liberties.len() == 1).map(Move::Play)
/// });
/// let jobs = [Job::new(Position::new(Size::NINE), 20)];
/// assert_eq!(backend.run_one(&Batch::new(&jobs)?)?.playouts, 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct CustomPolicy<F>(F);

type Suggest<'a> = &'a dyn Fn(&Position, &mut Generator) -> Option<Move>;

impl<F: Fn(&Position, &mut Generator) -> Option<Move>> CustomPolicy<F> {
    /// The backend that plays what `suggest` returns.
    pub const fn new(suggest: F) -> Self {
        Self(suggest)
    }
}

impl<F: Fn(&Position, &mut Generator) -> Option<Move>> Runner for CustomPolicy<F> {
    fn runner_name(&self) -> &'static str {
        "custom"
    }

    fn for_each_in(
        &self,
        batch: &Batch<'_>,
        parts: &mut dyn Iterator<Item = Range<u64>>,
        visit: &mut dyn FnMut(&Playout<'_>),
    ) {
        let Some(size) = batch.size() else { return };
        let mut queue = Queue::new(batch, parts);
        while let Some((id, _)) = queue.next() {
            let start = batch.jobs()[id.job].position;
            let random = Generator::new(batch.seed(), id.index);
            let ending = play_out(start, &self.0, random, batch.records_first_plays());
            visit(&ending.playout(size, batch.komi(), id.job, id.index));
        }
    }
}

impl<F> fmt::Debug for CustomPolicy<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CustomPolicy").finish_non_exhaustive()
    }
}

fn play_out(
    mut position: Position,
    suggest: Suggest<'_>,
    mut random: Generator,
    records_first_plays: bool,
) -> PackedEnding {
    let mut first_plays = [PointSet::empty(position.size()); 2];
    let (mut moves, mut passes) = (0, 0);
    while passes < 2 && moves < position.size().move_limit() {
        let mover = position.to_move();
        let suggested = suggest(&position, &mut random).and_then(|next| position.after(next).ok());
        position = suggested.unwrap_or_else(|| after_uniform_move(&position, &mut random));
        moves += 1;
        let Some(Move::Play(point)) = position.last_move() else {
            passes += 1;
            continue;
        };
        passes = 0;
        if records_first_plays && !first_plays[(!mover).index()].contains(point) {
            first_plays[mover.index()].insert(point);
        }
    }
    let stones = Color::BOTH.map(|color| position.board().stones(color));
    PackedEnding::new(&stones, &first_plays, moves)
}

fn after_uniform_move(position: &Position, random: &mut Generator) -> Position {
    let board = position.board();
    let mut candidates = board.empty_points() - board.eyes(position.to_move());
    loop {
        let next = random.choose(candidates).map_or(Move::Pass, Move::Play);
        match (position.after(next), next) {
            (Ok(after), _) => return after,
            (Err(_), Move::Play(point)) => candidates.remove(point),
            (Err(_), Move::Pass) => unreachable!("a pass is always legal"),
        }
    }
}
