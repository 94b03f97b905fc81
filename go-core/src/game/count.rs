//! Counting a finished game by area or by territory.

use super::Game;
use crate::{Color, Komi, Ownership, PointSet, Score, Scoring};

/// Which stones are dead, and which points are in a seki, is for the caller to judge. Each function
/// here panics if given a set from a board of another size.
impl Game {
    /// The result under the game's rules, with the komi and White's bonus for a `handicap` of that
    /// many stones.
    ///
    /// Stones on the points of `dead` are taken off first. Without
    /// [`friendly_pass`](crate::Ruleset::friendly_pass) the board is counted as it stands, so give an
    /// empty set. `seki` matters only [to a territory count](Self::territory_balance).
    ///
    /// ```
    /// use go_core::{Board, Color, Game, Komi, PointSet, Position, Ruleset};
    ///
    /// let board: Board = ". . X O .
    ///                     O . X O .
    ///                     . . X O .
    ///                     . X X O .
    ///                     . . X O .".parse()?;
    /// let game = Game::from_position(Position::from_board(board, Color::Black));
    /// let (dead, seki) = (board.group("A4".parse()?), PointSet::empty(board.size()));
    /// let komi = Komi::new(4.5)?;
    ///
    /// // 15 points of area against 10.
    /// assert_eq!(game.score(komi, 0, dead, seki).to_string(), "B+0.5");
    /// assert_eq!(game.score(komi, 2, dead, seki).to_string(), "W+1.5");
    /// // 9 points of territory and a prisoner against 5.
    /// let game = game.with_rules(Ruleset::JAPANESE);
    /// assert_eq!(game.score(komi, 2, dead, seki).to_string(), "B+0.5");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn score(&self, komi: Komi, handicap: usize, dead: PointSet, seki: PointSet) -> Score {
        let balance = match self.rules.scoring {
            Scoring::Area => self.area_balance(dead),
            Scoring::Territory => self.territory_balance(dead, seki),
        };
        let bonus = i32::try_from(self.rules.handicap.points(handicap)).unwrap_or(i32::MAX);
        Score::new(balance.saturating_sub(bonus), komi)
    }

    /// Black's area minus White's, once the stones on `dead` are off the board. Komi and handicap are
    /// not in it.
    pub fn area_balance(&self, dead: PointSet) -> i32 {
        self.ownership_without(dead).balance()
    }

    /// Black's territory and prisoners minus White's. Komi and handicap are not in it.
    ///
    /// The stones on `dead` come off the board and join the prisoners. A colour's territory is then
    /// the empty regions that touch only its stones, less the points of `seki`. So `seki` must hold
    /// the eyes of the groups in seki. It may hold their stones and shared liberties too, which
    /// changes nothing.
    ///
    /// Every stone that was put down is now either alive or a prisoner. So the two counts always obey
    ///
    /// ```text
    /// territory_balance = area_balance - stone_surplus - (black_seki_eyes - white_seki_eyes)
    /// ```
    ///
    /// where a colour's `seki_eyes` are the empty points of `seki` in its area.
    pub fn territory_balance(&self, dead: PointSet, seki: PointSet) -> i32 {
        let (board, ownership) = (self.board(), self.ownership_without(dead));
        let countable = (board.empty_points() | dead) - seki;
        difference(|color| {
            let territory = ownership.area(color) & countable;
            territory.len() + self.captures(color) + (board.stones(!color) & dead).len()
        })
    }

    /// The stones that Black has put on the board minus those that White has, with set-up stones and
    /// prisoners included. Outside a seki, it is what an area count gives Black over
    /// [a territory count](Self::territory_balance).
    ///
    /// A search that counts by area can therefore play for territory, by adding the surplus to the komi
    /// once only neutral points are left to fill.
    ///
    /// ```
    /// use go_core::{Color, Game, Move, PointSet, Size};
    ///
    /// let mut game = Game::new(Size::NINE);
    /// game.play(Color::Black, "E5".parse::<Move>()?)?;
    /// let none = PointSet::empty(Size::NINE);
    /// assert_eq!((game.area_balance(none), game.territory_balance(none, none)), (81, 80));
    /// assert_eq!(game.stone_surplus(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn stone_surplus(&self) -> i32 {
        difference(|color| self.board().stones(color).len() + self.captures(!color))
    }

    fn ownership_without(&self, dead: PointSet) -> Ownership {
        let mut board = *self.board();
        board.remove(dead);
        board.ownership()
    }
}

/// Black's count minus White's.
fn difference(count: impl Fn(Color) -> usize) -> i32 {
    (count(Color::Black) as i64 - count(Color::White) as i64) as i32
}
