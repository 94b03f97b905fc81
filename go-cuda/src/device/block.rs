//! The `block` kernel, as in Zachary Clifford's report: a block for each game, and a thread for each
//! point of the label grid.

use core::cell::Cell;

use go_core::labels::{self, LabelGrid, Labels, Site};
use go_core::lanes::{PackedEnding, PackedPosition, draw_order};
use go_core::{Color, Generator, PointSet, Policy, Size};

use super::{Threads, WARP, Work};

/// The largest board with a stride of 16.
pub const MAX_SIDE: usize = 15;
const MAX_THREADS: usize = (MAX_SIDE * MAX_SIDE).next_multiple_of(WARP);

/// A power of two that holds the largest grid, so that masking an index replaces a bounds check.
const CELLS: usize = 512;

/// The threads in a block: one for each point, padded to whole warps.
pub const fn threads_for(size: Size) -> u32 {
    size.area().next_multiple_of(WARP) as u32
}

/// A block's shared memory. It holds only integers, so it may start with any bytes.
#[derive(Debug)]
pub struct Shared {
    labels: [Cell<i16>; CELLS],
    liberties: [Cell<u32>; CELLS],
    points: [PointState; MAX_THREADS],
    candidates: [Cell<u32>; MAX_THREADS / WARP],
    allowed: [Cell<u32>; MAX_THREADS / WARP],
    game: Cell<u32>,
    captures: Cell<u32>,
    /// Whether the last stone was placed among enemies alone.
    was_surrounded: Cell<u32>,
}

/// What a thread keeps from phase to phase. Thread `i` has the `i`-th point in draw order.
#[derive(Debug, Default)]
struct PointState {
    site: Cell<Site>,
    next_label: Cell<i16>,
    /// The sign of the colour that played here first, or 0.
    first_play: Cell<i16>,
    /// Whether it was an eye of the side that last had the turn.
    was_eye: Cell<u8>,
    /// Whether the last move captured a stone here. At the start, whether it is the ko.
    was_captured: Cell<u8>,
}

impl Default for Shared {
    fn default() -> Self {
        Self {
            labels: [const { Cell::new(0) }; CELLS],
            liberties: [const { Cell::new(0) }; CELLS],
            points: core::array::from_fn(|_| PointState::default()),
            candidates: Default::default(),
            allowed: Default::default(),
            game: Cell::new(0),
            captures: Cell::new(0),
            was_surrounded: Cell::new(0),
        }
    }
}

impl Labels for Shared {
    #[inline(always)]
    fn label_at(&self, index: usize) -> i16 {
        self.labels[index % CELLS].get()
    }

    #[inline(always)]
    fn liberties_of(&self, group: usize) -> u32 {
        self.liberties[group % CELLS].get()
    }
}

/// One block's part: plays games until none is left.
#[inline(always)]
pub fn play(threads: &impl Threads, shared: &Shared, work: &Work<'_>, policy: Policy) {
    let block = Block { threads, shared, size: work.launch.size, policy };
    block.lay_out_grid();
    loop {
        block.on_first_thread(|| shared.game.set(work.take_game(threads)));
        let mut game = 0;
        threads.each(|_| game = shared.game.get());
        if game >= work.launch.games {
            return;
        }
        let job = work.job_of(game);
        let moves = block.play_out(&work.jobs[job].position, work.generator_of(job, game));
        block.on_first_thread(|| {
            let ending = block.ending(moves, work.launch.records_first_plays);
            let playout =
                ending.playout(block.size, work.launch.komi, job, work.index_of(job, game));
            work.report(game, &ending, &playout);
        });
    }
}

struct Block<'a, T> {
    threads: &'a T,
    shared: &'a Shared,
    size: Size,
    policy: Policy,
}

impl<T: Threads> Block<'_, T> {
    #[inline(always)]
    fn lay_out_grid(&self) {
        self.threads.each(|thread| {
            let cells = self.shared.labels.iter().skip(thread);
            cells.step_by(threads_for(self.size) as usize).for_each(|label| label.set(0));
            if let Some(point) = draw_order(self.size).nth(thread) {
                self.shared.points[thread].site.set(Site::new(self.size, point));
            }
        });
    }

    /// Plays one game to its end, and returns the number of moves.
    #[inline(always)]
    fn play_out(&self, start: &PackedPosition, mut generator: Generator) -> u32 {
        self.on_first_thread(|| self.set_up(start));
        self.label_groups();
        self.count_liberties();
        let (mut mover, mut moves, mut passes) = (start.to_move(), 0, 0);
        while passes < 2 && moves < self.size.move_limit() {
            self.find_moves(mover);
            if self.threads.any(|thread| thread == 0 && self.draw_and_place(mover, &mut generator))
            {
                self.label_groups();
                self.count_liberties();
                if self.remove_captured(!mover) {
                    self.count_liberties();
                }
                passes = 0;
            } else {
                passes += 1;
            }
            (mover, moves) = (!mover, moves + 1);
        }
        moves
    }

    fn set_up(&self, start: &PackedPosition) {
        let stones = Color::BOTH.map(|color| start.stones(self.size, color));
        let ko = start.ko(self.size);
        for (point, state) in draw_order(self.size).zip(&self.shared.points) {
            let site = state.site.get();
            let stone = Color::BOTH.into_iter().find(|color| stones[color.index()].contains(point));
            self.label(site).set(stone.map_or(0, |color| site.first_label(color)));
            state.first_play.set(0);
            state.was_eye.set(0);
            state.was_captured.set(ko.contains(point).into());
        }
        self.shared.captures.set(1);
        self.shared.was_surrounded.set(1);
    }

    /// Connected-component labelling: each stone takes the least label among its neighbours, until none
    /// changes.
    #[inline(always)]
    fn label_groups(&self) {
        while self.any_point(|site, state| {
            state.next_label.set(site.least_label(self.shared));
            state.next_label.get() != self.label(site).get()
        }) {
            self.each_point(|site, state| self.label(site).set(state.next_label.get()));
        }
    }

    /// Each empty point adds one liberty to each adjacent group.
    #[inline(always)]
    fn count_liberties(&self) {
        let liberties = &self.shared.liberties;
        self.each_point(|site, _| liberties[site.index() % CELLS].set(0));
        self.each_point(|site, _| {
            site.for_each_adjacent_group(self.shared, |group| {
                self.threads.atomic_add_32(&liberties[group % CELLS], 1);
            });
        });
    }

    /// Finds all the candidates, and all the moves that the policy allows, at once.
    #[inline(always)]
    fn find_moves(&self, mover: Color) {
        let Self { shared, policy, .. } = *self;
        self.threads.ballot(
            [&shared.candidates, &shared.allowed],
            #[inline(always)]
            |thread| {
                let Some(state) = self.point(thread) else { return [false; 2] };
                let site = state.site.get();
                let was_enemy_eye = state.was_eye.replace(site.is_eye(shared, mover).into()) != 0;
                let is_ko = state.was_captured.replace(0) != 0
                    && shared.captures.get() == 1
                    && shared.was_surrounded.get() != 0;
                let is_candidate =
                    !is_ko && site.is_candidate(shared, mover, policy, was_enemy_eye);
                [is_candidate, is_candidate && site.allows(shared, mover, policy)]
            },
        );
    }

    /// Returns whether a stone was placed.
    #[inline(always)]
    fn draw_and_place(&self, mover: Color, generator: &mut Generator) -> bool {
        let shared = self.shared;
        let candidates = &shared.candidates[..self.size.area().div_ceil(WARP)];
        let Some(drawn) = labels::draw_among(candidates, &shared.allowed, generator) else {
            return false;
        };
        let (state, site) = (&shared.points[drawn], shared.points[drawn].site.get());
        shared.was_surrounded.set(site.is_surrounded_by(shared, !mover).into());
        shared.captures.set(0);
        self.label(site).set(site.first_label(mover));
        if state.first_play.get() == 0 {
            state.first_play.set(labels::sign(mover));
        }
        true
    }

    /// Returns whether any stone was taken.
    #[inline(always)]
    fn remove_captured(&self, color: Color) -> bool {
        self.any_point(|site, state| {
            let is_captured = site.is_captured(self.shared, color);
            if is_captured {
                self.label(site).set(0);
                state.was_captured.set(1);
                self.threads.atomic_add_32(&self.shared.captures, 1);
            }
            is_captured
        })
    }

    fn ending(&self, moves: u32, records_first_plays: bool) -> PackedEnding {
        let [mut stones, mut first_plays] = [[PointSet::empty(self.size); 2]; 2];
        for (point, state) in draw_order(self.size).zip(&self.shared.points) {
            let label = self.shared.label_at(LabelGrid::index(self.size, point));
            for color in Color::BOTH {
                if label.signum() == labels::sign(color) {
                    stones[color.index()].insert(point);
                }
                if records_first_plays && state.first_play.get() == labels::sign(color) {
                    first_plays[color.index()].insert(point);
                }
            }
        }
        PackedEnding::new(&stones, &first_plays, moves)
    }

    #[inline(always)]
    fn label(&self, site: Site) -> &Cell<i16> {
        &self.shared.labels[site.index() % CELLS]
    }

    /// `None` for the threads that only pad the block.
    #[inline(always)]
    fn point(&self, thread: usize) -> Option<&PointState> {
        self.shared.points.get(thread).filter(|_| thread < self.size.area())
    }

    #[inline(always)]
    fn any_point(&self, phase: impl Fn(Site, &PointState) -> bool) -> bool {
        self.threads
            .any(|thread| self.point(thread).is_some_and(|state| phase(state.site.get(), state)))
    }

    #[inline(always)]
    fn each_point(&self, phase: impl Fn(Site, &PointState)) {
        self.threads.each(|thread| {
            self.point(thread).into_iter().for_each(|state| phase(state.site.get(), state))
        });
    }

    #[inline(always)]
    fn on_first_thread(&self, mut phase: impl FnMut()) {
        self.threads.each(|thread| {
            if thread == 0 {
                phase()
            }
        });
    }
}
