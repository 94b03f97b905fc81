//! The rules, one point at a time.

use go_core::{Board, Color, IllegalMove, Move, Point, PointSet, Position, Size};

const SIDES: [(isize, isize); 4] = [(0, -1), (-1, 0), (1, 0), (0, 1)];
const DIAGONALS: [(isize, isize); 4] = [(-1, -1), (1, -1), (-1, 1), (1, 1)];

/// Stones in an array, with the side to move and the ko.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NaivePosition {
    /// The size of the board.
    pub size: Size,
    /// The stones, row by row from A1.
    pub cells: Vec<Option<Color>>,
    /// The side to move.
    pub to_move: Color,
    /// Where the side to move may not retake.
    pub ko: Option<Point>,
}

impl NaivePosition {
    /// A copy of `position`.
    pub fn new(position: &Position) -> Self {
        let size = position.size();
        let cells = size.points().map(|point| position.board().stone(point)).collect();
        Self { size, cells, to_move: position.to_move(), ko: position.ko() }
    }

    /// The stones as `go-core`'s type.
    pub fn board(&self) -> Board {
        let stones = |color| self.points_where(|point| self.stone(point) == Some(color));
        Board::from_stones(stones(Color::Black), stones(Color::White)).expect("a legal board")
    }

    /// The points that pass a test, as `go-core`'s type.
    pub fn points_where(&self, test: impl Fn(Point) -> bool) -> PointSet {
        PointSet::from_points(self.size, self.size.points().filter(|&point| test(point)))
    }

    /// The stone on a point of the board.
    pub fn stone(&self, point: Point) -> Option<Color> {
        self.cells[self.cell(point)]
    }

    /// The points beside, above and below.
    pub fn neighbors(&self, point: Point) -> impl Iterator<Item = Point> + use<> {
        self.around(point, SIDES)
    }

    /// The points joined to `start` that hold what it holds: a group, or an empty region.
    pub fn region(&self, start: Point) -> impl Iterator<Item = Point> {
        let (mut seen, mut stack) = (vec![false; self.cells.len()], vec![start]);
        std::iter::from_fn(move || {
            while let Some(point) = stack.pop() {
                if self.stone(point) == self.stone(start) && !seen[self.cell(point)] {
                    seen[self.cell(point)] = true;
                    stack.extend(self.neighbors(point));
                    return Some(point);
                }
            }
            None
        })
    }

    /// The liberties of the group on `point`, each as often as it touches a stone.
    pub fn liberties(&self, point: Point) -> impl Iterator<Item = Point> {
        let around = self.region(point).flat_map(|stone| self.neighbors(stone));
        around.filter(|&point| self.stone(point).is_none())
    }

    /// Whether the group on `point` has at least two liberties.
    pub fn has_two_liberties(&self, point: Point) -> bool {
        let mut liberties = self.liberties(point);
        liberties.next().is_some_and(|first| liberties.any(|other| other != first))
    }

    /// Whether `point` is an eye of `color`'s.
    pub fn is_eye(&self, point: Point, color: Color) -> bool {
        let diagonals = || self.around(point, DIAGONALS);
        let enemies = || diagonals().filter(|&point| self.stone(point) == Some(!color)).count();
        self.stone(point).is_none()
            && self.neighbors(point).all(|point| self.stone(point) == Some(color))
            && enemies() <= if diagonals().count() == 4 { 1 } else { 0 }
    }

    /// Takes the group on `point` off the board if it has no liberty, and returns what it took.
    pub fn remove_if_no_liberty(&mut self, point: Point) -> Vec<Point> {
        if self.stone(point).is_none() || self.liberties(point).next().is_some() {
            return Vec::new();
        }
        let group: Vec<_> = self.region(point).collect();
        for &stone in &group {
            self.put(stone, None);
        }
        group
    }

    /// The position with `color` to move. A ko binds only the side that was to move.
    pub fn with_to_move(&self, color: Color) -> Self {
        Self { to_move: color, ko: self.ko.filter(|_| color == self.to_move), ..self.clone() }
    }

    /// The position with no stones on `points`.
    pub fn without(&self, points: PointSet) -> Self {
        let mut rest = self.clone();
        points.iter().for_each(|point| rest.put(point, None));
        rest
    }

    /// The number of `color`'s stones.
    pub fn stone_count(&self, color: Color) -> usize {
        self.cells.iter().filter(|&&cell| cell == Some(color)).count()
    }

    /// The position after a move that may not be suicide, with the stones captured.
    pub fn after(&self, next: Move) -> Result<(Self, Vec<Point>), IllegalMove> {
        self.after_with_suicide(next, false)
    }

    /// The position after a move, with the stones removed. If `allows_suicide`, those may be two or more
    /// of the mover's own.
    pub fn after_with_suicide(
        &self,
        next: Move,
        allows_suicide: bool,
    ) -> Result<(Self, Vec<Point>), IllegalMove> {
        let mut after = Self { to_move: !self.to_move, ko: None, ..self.clone() };
        let mut captured = Vec::new();
        let Move::Play(point) = next else { return Ok((after, captured)) };
        if point.column().max(point.row()) >= self.size.get() {
            return Err(IllegalMove::OffBoard);
        } else if self.stone(point).is_some() {
            return Err(IllegalMove::Occupied);
        } else if self.ko == Some(point) {
            return Err(IllegalMove::Ko);
        }
        after.put(point, Some(self.to_move));
        for neighbor in self.neighbors(point) {
            if self.stone(neighbor) == Some(!self.to_move) {
                captured.extend(after.remove_if_no_liberty(neighbor));
            }
        }
        match after.remove_if_no_liberty(point) {
            own if own.is_empty() => {}
            own if allows_suicide && own.len() > 1 => return Ok((after, own)),
            _ => return Err(IllegalMove::Suicide),
        }
        if captured.len() == 1
            && after.region(point).count() == 1
            && !after.has_two_liberties(point)
        {
            after.ko = Some(captured[0]);
        }
        Ok((after, captured))
    }

    /// Who owns `point` under area scoring.
    pub fn owner(&self, point: Point) -> Option<Color> {
        self.stone(point).or_else(|| {
            let border = self.region(point).flat_map(|point| self.neighbors(point));
            let colors: Vec<_> = border.filter_map(|point| self.stone(point)).collect();
            colors.first().copied().filter(|first| colors.iter().all(|color| color == first))
        })
    }

    /// The owner of each point, row by row from A1.
    pub fn owners(&self) -> Vec<Option<Color>> {
        let mut owners = vec![None; self.cells.len()];
        for first in self.size.points() {
            if owners[self.cell(first)].is_none() {
                let owner = self.owner(first);
                self.region(first).for_each(|point| owners[self.cell(point)] = Some(owner));
            }
        }
        owners.into_iter().flatten().collect()
    }

    /// Black's area minus White's.
    pub fn balance(&self) -> i32 {
        let value = |color| if color == Color::Black { 1 } else { -1 };
        self.owners().into_iter().flatten().map(value).sum()
    }

    fn cell(&self, point: Point) -> usize {
        point.row() * self.size.get() + point.column()
    }

    fn put(&mut self, point: Point, stone: Option<Color>) {
        let cell = self.cell(point);
        self.cells[cell] = stone;
    }

    fn around(
        &self,
        point: Point,
        steps: [(isize, isize); 4],
    ) -> impl Iterator<Item = Point> + use<> {
        let lines = 0..self.size.get() as isize;
        steps.into_iter().filter_map(move |(right, up)| {
            let (column, row) = (point.column() as isize + right, point.row() as isize + up);
            let on_board = lines.contains(&column) && lines.contains(&row);
            Point::new(column as usize, row as usize).filter(|_| on_board)
        })
    }
}
