//! A question for a network: a game, its komi, and how to show them.

use go_core::{Game, Komi, Point, Symmetry};

use crate::{Features, inputs};

/// A game's present position, to be evaluated for the side to move under the game's rules.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    game: &'a Game,
    komi: Komi,
    symmetry: Symmetry,
    conservative_pass: bool,
}

impl<'a> Query<'a> {
    /// The position that `game` has reached. `komi` includes any points for a handicap.
    pub fn new(game: &'a Game, komi: Komi) -> Self {
        Self { game, komi, symmetry: Symmetry::IDENTITY, conservative_pass: false }
    }

    /// Shows the network the board turned by `symmetry`. The prediction is turned back.
    #[must_use]
    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// If `true`, the network is not told when a pass would end the game under area scoring, so it
    /// does not pass merely because the board as it stands would win. A search wants this at its
    /// root. It is KataGo's `conservativePass`.
    #[must_use]
    pub fn with_conservative_pass(self, conservative_pass: bool) -> Self {
        Self { conservative_pass, ..self }
    }

    /// The game.
    pub fn game(&self) -> &'a Game {
        self.game
    }

    /// The komi.
    pub fn komi(&self) -> Komi {
        self.komi
    }

    /// The symmetry.
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// Whether [`with_conservative_pass`](Self::with_conservative_pass) is set.
    pub fn has_conservative_pass(&self) -> bool {
        self.conservative_pass
    }

    /// Writes the network's inputs, turned by the symmetry, for [`Session::run`](crate::Session::run)
    /// or for training. It reuses the memory that `features` has.
    pub fn write_features(&self, features: &mut Features) {
        inputs::encode(self, features);
    }

    /// Where the network's inputs and outputs have `point`.
    #[inline]
    pub(crate) fn network_index(&self, point: Point) -> usize {
        let size = self.game.size();
        point.transformed(self.symmetry, size).index(size)
    }
}
