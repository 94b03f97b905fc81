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
    let (mut slid, mut points) = ([0; 16], 0);
    for line in (0..4).map(|index| line(direction, index)) {
        let mut tiles = line.iter().map(|&cell| cells[cell]).filter(|&rank| rank > 0).peekable();
        for cell in line {
            slid[cell] = tiles.next().unwrap_or(0);
            if slid[cell] < 15 && tiles.next_if_eq(&slid[cell]).is_some() {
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

/// Each move's value. It rounds each mean to a 32nd, as `Value` says, and so can be compared exactly.
pub(crate) fn values(cells: Cells, depth: u8, mode: Mode) -> [Option<f64>; 4] {
    Direction::ALL.map(|direction| {
        let (slid, _) = slide(cells, direction);
        (slid != cells).then(|| chance(slid, depth, mode))
    })
}

fn chance(cells: Cells, depth: u8, mode: Mode) -> f64 {
    // Each spawn's rank, chance in tenths, and cost.
    let spawns: &[(u8, f64, u8)] = match (mode, depth) {
        (_, 0) => return pack(cells).heuristic().to_f64(),
        (Mode::Exact, _) => &[(1, 9.0, 1), (2, 1.0, 1)],
        (_, 1) => &[(1, 10.0, 1)],
        _ => &[(1, 9.0, 1), (2, 1.0, 2)],
    };
    let (mut sum, mut weight) = (0.0, 0.0);
    for cell in (0..16).filter(|&cell| cells[cell] == 0) {
        for &(rank, tenths, cost) in spawns {
            let mut spawned = cells;
            spawned[cell] = rank;
            sum += tenths
                * values(spawned, depth - cost, mode).into_iter().flatten().fold(0.0, f64::max);
            weight += tenths;
        }
    }
    (32.0 * sum / weight).round() / 32.0
}
