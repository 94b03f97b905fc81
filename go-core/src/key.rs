//! 64-bit keys of boards and positions, for transposition tables, caches and opening books.

use crate::random::mix;
use crate::{Board, Color, Position};

impl Board {
    /// A 64-bit hash of the size and the stones. It is the same on every machine and in every
    /// release, so it may be stored. Different boards can share a key, though by chance only about
    /// one pair in 2^64 does. It is no defence against boards that are built to collide.
    ///
    /// ```text
    /// key = mix(side)
    /// for each row, from the bottom:
    ///     key = mix(key ^ black ^ (white << 32))
    /// ```
    ///
    /// `black` and `white` are the row's stones, with column A in bit 0. `mix` is the finaliser of
    /// SplitMix64, in wrapping 64-bit arithmetic:
    ///
    /// ```text
    /// x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9
    /// x = (x ^ (x >> 27)) * 0x94d049bb133111eb
    /// x =  x ^ (x >> 31)
    /// ```
    ///
    /// ```
    /// use go_core::{Board, Size};
    ///
    /// assert_ne!(Board::new(Size::NINE).key(), Board::new(Size::NINETEEN).key());
    /// ```
    pub fn key(&self) -> u64 {
        let side = self.size().get();
        let [black, white] = Color::BOTH.map(|color| self.stones(color));
        (0..side).fold(mix(side as u64), |key, row| {
            mix(key ^ u64::from(black.row(row)) ^ u64::from(white.row(row)) << 32)
        })
    }
}

impl Position {
    /// A 64-bit hash of the size, the stones, the side to move and the ko. Unlike `==` it ignores
    /// the last move, so transpositions have equal keys. It is the same on every machine and in
    /// every release. Komi, rules, prisoners and the history that superko looks at are not in it.
    ///
    /// ```text
    /// key = mix(board_key ^ (1 + to_move + 2 * ko))
    /// ```
    ///
    /// [`Board::key`] defines `board_key` and `mix`. `to_move` is 0 for Black and 1 for White. `ko`
    /// is 0 without a ko, and otherwise 1 plus [the index](crate::Point::index) of its point.
    ///
    /// ```
    /// use go_core::{Move, Position, Size};
    ///
    /// let play = |moves: [&str; 3]| {
    ///     let moves = moves.map(|name| name.parse::<Move>().unwrap());
    ///     moves.into_iter().try_fold(Position::new(Size::NINE), |now, next| now.after(next))
    /// };
    /// let (one, other) = (play(["C3", "E5", "G7"])?, play(["G7", "E5", "C3"])?);
    /// assert_ne!(one, other);
    /// assert_eq!(one.key(), other.key());
    /// # Ok::<(), go_core::IllegalMove>(())
    /// ```
    pub fn key(&self) -> u64 {
        let ko = self.ko().map_or(0, |point| 1 + point.index(self.size()));
        mix(self.board().key() ^ (1 + self.to_move().index() + 2 * ko) as u64)
    }
}
