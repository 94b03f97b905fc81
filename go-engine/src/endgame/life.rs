//! Exact life and death in a small enclosed space, by trying every move there.
//!
//! Nobody has a ko threat: the side that cannot retake a ko passes. That is how the Japanese rules
//! decide life and death, and it is why bent four in the corner is dead.

use std::collections::HashMap;
use std::time::Instant;

use go_core::{Color, Point, PointSet};

/// A space with more empty points than this is not searched.
const MAX_EMPTY_POINTS: u32 = 14;

/// A search gives up after this many positions, or in a line of this many moves.
const MAX_POSITIONS: usize = 100_000;
const MAX_DEPTH: usize = 100;

/// All the searches of one board together give up after this many positions.
const MAX_POSITIONS_OF_BOARD: usize = 600_000;

/// Capturing this many stones at once gives room for two eyes.
const TWO_EYES: u32 = 7;

/// Whether a group can be captured.
pub(super) struct Problem {
    /// Where stones may be played and captured.
    pub(super) arena: PointSet,
    /// Black's stones and White's. Those outside the arena are never captured, and neither are those
    /// that connect to them.
    pub(super) stones: [PointSet; 2],
    pub(super) defender: Color,
    /// A stone of the group.
    pub(super) target: Point,
    /// A stone of the attacker's that must outlive the capture for it to count. Stones that are
    /// given up inside an eye, to kill it, are not dead just because they can be captured.
    pub(super) captor: Option<Point>,
}

pub(super) struct Solver {
    positions_left: usize,
    deadline: Option<Instant>,
}

impl Solver {
    pub(super) fn new(deadline: Option<Instant>) -> Self {
        Self { positions_left: MAX_POSITIONS_OF_BOARD, deadline }
    }

    /// Whether the group is captured if `first` moves first. `None` if that is not known.
    pub(super) fn is_captured(&mut self, problem: &Problem, first: Color) -> Option<bool> {
        let points = Vec::from_iter(problem.arena);
        if points.len() > Bits::BITS as usize {
            return None;
        }
        let bits = |set: PointSet| {
            points.iter().rev().fold(0, |bits, &point| bits << 1 | Bits::from(set.contains(point)))
        };
        let only = |point| PointSet::from_points(problem.arena.size(), [point]);
        let mut search = Search {
            neighbors: points.iter().map(|&point| bits(only(point).neighbors())).collect(),
            arena: bits(problem.arena),
            beside_wall: problem.stones.map(|stones| bits((stones - problem.arena).neighbors())),
            known: HashMap::new(),
            max_positions: MAX_POSITIONS.min(self.positions_left),
            deadline: self.deadline,
            captor: problem.captor.map_or(0, |point| bits(only(point))),
        };
        let state = State {
            stones: problem.stones.map(bits),
            to_move: first,
            ko: None,
            target: points.binary_search(&problem.target).ok()? as u8,
            defender: problem.defender,
        };
        if search.empty(&state).count_ones() > MAX_EMPTY_POINTS {
            return None;
        }
        let is_captured = search.is_captured(state, 0);
        self.positions_left -= search.known.len();
        is_captured
    }
}

/// A set of the arena's points, numbered in order.
type Bits = u128;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    stones: [Bits; 2],
    to_move: Color,
    ko: Option<u8>,
    target: u8,
    defender: Color,
}

struct Search {
    neighbors: Vec<Bits>,
    arena: Bits,
    /// For each colour, the points that connect to its stones outside the arena.
    beside_wall: [Bits; 2],
    captor: Bits,
    known: HashMap<State, bool>,
    max_positions: usize,
    deadline: Option<Instant>,
}

impl Search {
    fn is_captured(&mut self, state: State, depth: usize) -> Option<bool> {
        if state.stones[state.defender.index()] >> state.target & 1 == 0 {
            return self.capture_holds(state, depth);
        }
        if let Some(&is_captured) = self.known.get(&state) {
            return Some(is_captured);
        }
        let is_late = || self.deadline.is_some_and(|end| Instant::now() >= end);
        let count = self.known.len();
        if count >= self.max_positions
            || depth >= MAX_DEPTH
            || count.is_multiple_of(256) && is_late()
        {
            return None;
        }
        // A cycle that comes back here captures nothing.
        self.known.insert(state, false);

        let attacks = state.to_move != state.defender;
        let (empty, target) =
            (self.empty(&state), self.group(&state, state.defender, state.target));
        let liberties = self.around(target) & empty;
        let eyes = members(liberties).filter(|&point| {
            self.neighbors[usize::from(point)] & !target == 0
                && self.beside_wall[(!state.defender).index()] >> point & 1 == 0
        });
        if target & self.beside_wall[state.defender.index()] != 0 || eyes.count() >= 2 {
            return Some(false);
        }
        let pass = (!attacks || state.ko.is_some()).then_some(None);
        let points = members(empty).filter(|&point| state.ko != Some(point)).map(Some);
        let mut moves = Vec::from_iter(points.chain(pass).filter_map(|point| {
            let next = self.after(&state, point)?;
            Some((self.promise(&state, point, &next), next))
        }));
        moves.sort_by_key(|&(promise, _)| -promise);

        let mut is_captured = !attacks;
        for (_, next) in moves {
            let taken = state.stones[next.to_move.index()] & !next.stones[next.to_move.index()];
            let frees =
                !attacks && taken.count_ones() >= TWO_EYES && self.around(target) & taken != 0;
            if attacks && taken >> state.target & 1 == 1 && taken.count_ones() >= TWO_EYES {
                is_captured = true;
                break;
            }
            if (!frees && self.is_captured(next, depth + 1)?) == attacks {
                is_captured = attacks;
                break;
            }
        }
        self.known.insert(state, is_captured);
        Some(is_captured)
    }

    fn promise(&self, state: &State, point: Option<u8>, next: &State) -> i32 {
        let Some(point) = point else { return 0 };
        let other = next.to_move.index();
        let taken = state.stones[other] & !next.stones[other];
        if taken >> state.target & 1 == 1 {
            return i32::MAX;
        }
        let empty = self.empty(next);
        let group = self.group(next, state.to_move, point);
        let is_safe = group & self.beside_wall[state.to_move.index()] != 0;
        let room = (self.neighbors[usize::from(point)] & empty).count_ones() as i32;
        if taken == 0 && !is_safe && (self.around(group) & empty).count_ones() == 1 {
            return -(group.count_ones() as i32);
        }
        let base = if state.to_move == state.defender { -1 } else { 1 + 8 * i32::from(is_safe) };
        base + 2 * room + 4 * taken.count_ones() as i32
    }

    fn around(&self, points: Bits) -> Bits {
        members(points).fold(0, |all, point| all | self.neighbors[usize::from(point)])
    }

    fn group(&self, state: &State, color: Color, stone: u8) -> Bits {
        let (mut group, mut added) = (0, 1 << stone);
        while added != 0 {
            group |= added;
            added = self.around(added) & state.stones[color.index()] & !group;
        }
        group
    }

    /// The target has just been captured. If its captor must survive, the sides now swap roles.
    fn capture_holds(&mut self, state: State, depth: usize) -> Option<bool> {
        match members(self.captor).next().filter(|&captor| captor != state.target) {
            Some(target) => {
                let revenge = State { target, defender: !state.defender, ..state };
                self.is_captured(revenge, depth).map(|is_avenged| !is_avenged)
            }
            None => Some(true),
        }
    }

    fn empty(&self, state: &State) -> Bits {
        self.arena & !state.stones[0] & !state.stones[1]
    }

    /// The state after a stone or a pass. `None` is for suicide.
    fn after(&self, state: &State, point: Option<u8>) -> Option<State> {
        let mut next = State { to_move: !state.to_move, ko: None, ..*state };
        let Some(point) = point else { return Some(next) };
        let (mover, other) = (state.to_move.index(), next.to_move.index());
        next.stones[mover] |= 1 << point;
        let beside = self.neighbors[usize::from(point)];
        let captured = members(beside & next.stones[other])
            .fold(0, |captured, stone| captured | self.smothered(&next, other, stone));
        let is_alone =
            beside & !next.stones[other] == 0 && self.beside_wall[mover] >> point & 1 == 0;
        next.stones[other] &= !captured;
        next.ko = members(captured).next().filter(|_| is_alone && captured.is_power_of_two());
        (self.smothered(&next, mover, point) == 0).then_some(next)
    }

    /// The group on `stone` if it has no liberty, and otherwise nothing.
    fn smothered(&self, state: &State, side: usize, stone: u8) -> Bits {
        let (empty, mut group, mut unseen) = (self.empty(state), 1 << stone, 1 << stone);
        while let Some(next) = members(unseen).next() {
            let beside = self.neighbors[usize::from(next)];
            if beside & empty != 0 || group & self.beside_wall[side] != 0 {
                return 0;
            }
            let joined = beside & state.stones[side] & !group;
            (group, unseen) = (group | joined, unseen & (unseen - 1) | joined);
        }
        group
    }
}

fn members(mut bits: Bits) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let first = (bits != 0).then(|| bits.trailing_zeros() as u8)?;
        bits &= bits - 1;
        Some(first)
    })
}
