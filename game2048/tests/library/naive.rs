//! The rules, the heuristic and expectimax as their definitions read: no tables, and no cache.

use game2048::{Board, Direction, Mode};

pub(crate) type Cells = [u8; 16];

pub(crate) fn pack(cells: Cells) -> Board {
    Board::from_bits(cells.iter().fold(0, |bits, &rank| bits << 4 | u64::from(rank)))
}

/// A line's cells, from the edge that tiles slide to.
fn line(direction: Direction, index: usize) -> [usize; 4] {
    [0, 1, 2, 3].map(|step| match direction {
        Direction::Up => 4 * step + index,
        Direction::Down => 4 * (3 - step) + index,
        Direction::Left => 4 * index + step,
        Direction::Right => 4 * index + 3 - step,
    })
}

/// The cells afterwards, and the points.
pub(crate) fn slide(cells: Cells, direction: Direction) -> (Cells, u32) {
    slide_up_to(15, cells, direction)
}

/// A slide on a board where tiles of the rank `top` do not merge.
pub(crate) fn slide_up_to(top: u8, cells: Cells, direction: Direction) -> (Cells, u32) {
    let (mut slid, mut points) = ([0; 16], 0);
    for line in (0..4).map(|index| line(direction, index)) {
        let mut tiles = line.iter().map(|&cell| cells[cell]).filter(|&rank| rank > 0).peekable();
        for cell in line {
            slid[cell] = tiles.next().unwrap_or(0);
            if slid[cell] < top && tiles.next_if_eq(&slid[cell]).is_some() {
                slid[cell] += 1;
                points += 1 << slid[cell];
            }
        }
    }
    (slid, points)
}

pub(crate) fn heuristic(cells: Cells) -> f64 {
    let lines = (0..4).flat_map(|index| [line(Direction::Left, index), line(Direction::Up, index)]);
    let value = |line: [usize; 4]| {
        let ranks = line.map(|cell| f64::from(cells[cell]));
        let tiles: Vec<_> = ranks.into_iter().filter(|&rank| rank > 0.0).collect();
        let merges: usize =
            tiles.chunk_by(|a, b| a == b).map(<[_]>::len).filter(|&run| run > 1).sum();
        let steps = || ranks.windows(2).map(|pair| pair[1].powi(4) - pair[0].powi(4));
        let rises: f64 = steps().filter(|&step| step > 0.0).sum();
        let falls: f64 = -steps().filter(|&step| step < 0.0).sum::<f64>();
        let sum_penalty: f64 = ranks.iter().map(|rank| rank.powf(3.5)).sum();
        let empties = (4 - tiles.len()) as f64;
        200_000.0 + 270.0 * empties + 700.0 * merges as f64
            - 47.0 * rises.min(falls)
            - 11.0 * sum_penalty
    };
    lines.map(value).sum()
}

/// Expectimax for values in 32nds. It rounds each mean, as `Value` says, and so can be compared exactly.
pub(crate) struct Search<'a> {
    pub(crate) mode: Mode,
    /// In hundredths.
    pub(crate) four_odds: u8,
    pub(crate) leaf: &'a dyn Fn(Board) -> f64,
    /// The least that a live board is worth after a spawn.
    pub(crate) floor: f64,
    pub(crate) lost: f64,
    pub(crate) rewards_merges: bool,
    /// Whether the rarer tile spawns with less depth left than it costs.
    pub(crate) always_spawns_both: bool,
    /// A slide is pruned if its own value is more than this below the best.
    pub(crate) margin: f64,
}

impl Search<'_> {
    pub(crate) fn with_heuristic(mode: Mode, four_odds: u8) -> Self {
        let floor = if mode == Mode::Exact { 0.0 } else { 50_000.0 };
        Self {
            mode,
            four_odds,
            leaf: &|board| board.heuristic().to_f64(),
            floor,
            lost: 0.0,
            rewards_merges: false,
            always_spawns_both: false,
            margin: f64::INFINITY,
        }
    }

    pub(crate) fn values(&self, cells: Cells, depth: u8) -> [Option<f64>; 4] {
        Direction::ALL.map(|direction| {
            let (slid, points) = slide(cells, direction);
            let reward = if self.rewards_merges { points.into() } else { 0.0 };
            (slid != cells).then(|| reward + self.chance(slid, depth))
        })
    }

    fn chance(&self, cells: Cells, depth: u8) -> f64 {
        if depth == 0 {
            return (self.leaf)(pack(cells));
        }
        let likelier = if self.four_odds > 50 { 2 } else { 1 };
        let (mut sum, mut weight) = (0.0, 0.0);
        for cell in (0..16).filter(|&cell| cells[cell] == 0) {
            for (rank, odds) in [(1, 100 - self.four_odds), (2, self.four_odds)] {
                let cost = if self.mode == Mode::Exact || rank == likelier { 1 } else { 2 };
                if cost > depth && !self.always_spawns_both {
                    continue;
                }
                let left = depth.saturating_sub(cost);
                let mut spawned = cells;
                spawned[cell] = rank;
                let least = if left == 0 { self.floor } else { self.lost };
                let own =
                    if self.margin.is_finite() { self.values(spawned, 0) } else { [Some(0.0); 4] };
                let enough = own.into_iter().flatten().fold(f64::MIN, f64::max) - self.margin;
                let values = self
                    .values(spawned, left)
                    .into_iter()
                    .zip(own)
                    .filter(|&(_, own)| own >= Some(enough))
                    .filter_map(|(value, _)| value);
                sum += f64::from(odds)
                    * (values.map(|value| value.max(least)).fold(self.lost, f64::max) - self.lost);
                weight += f64::from(odds);
            }
        }
        self.lost + (32.0 * sum / weight).round() / 32.0
    }
}
