//! Plays a record's main line.

use go_core::{Board, Color, Game, Komi, Move, PointSet, Position, Ruleset};

use crate::cursor::Cursor;
use crate::game_error::quote;
use crate::header::Header;
use crate::setup::Setup;
use crate::{GameError, Node, UnknownRules, handicap, points};

/// A game keeps a position for each move, 50 times what the move can take in a file. So once its history
/// is this long, all but the last [`KEPT_HISTORY`] moves are forgotten.
const MAX_HISTORY: usize = 1 << 17;
const KEPT_HISTORY: usize = 1 << 10;

/// A game's main line, played a move at a time under the record's rules.
///
/// It always stands just before a move or at the end, with every stone that is set up until there, and
/// with the turn given to the side that really moves next. Moves are held to simple ko alone, since a
/// server may allow a longer repetition whatever `RU` says.
#[derive(Clone, Debug)]
pub struct Replay<'a> {
    header: Header,
    game: Game,
    played: usize,
    handicap_stones: usize,
    /// The last node that has had an effect.
    node: Node<'a>,
    next_move: Option<Cursor<'a>>,
}

impl<'a> Replay<'a> {
    /// The game that starts at `root`, before its first move.
    ///
    /// If `HA` is 2 or more, no stone is set up and White moves first, the handicap stones stand on
    /// their fixed points.
    pub fn new(root: Node<'a>) -> Result<Self, GameError> {
        let header = Header::read(root)?;
        let (size, rules) = (header.size, header.rules.clone().ok().flatten());
        let game = Game::new(size).with_rules(rules.unwrap_or_default());
        let mut setup = Setup::read(Some(root), game.board(), 1)?;
        if header.handicap > 0 && setup.stones.is_none() && setup.to_move() == Some(Color::White) {
            let board = Board::from_stones(header.fixed_handicap()?, PointSet::empty(size));
            setup.stones = Some((root, board.expect("star points have liberties")));
        }
        let mut replay =
            Self { header, game, played: 0, handicap_stones: 0, node: root, next_move: None };
        replay.apply(setup);

        let (start, cursors) = (replay.game.position(), replay.next_move.map(Cursor::onwards));
        let moves = cursors.into_iter().flatten();
        let moves = moves.map(|cursor| (cursor.color, points::read_move(cursor.value(), size)));
        replay.handicap_stones =
            handicap::count(replay.header.handicap, start.board(), start.to_move(), moves);
        Ok(replay)
    }

    /// Plays the moves to come under `rules`, in place of the record's.
    ///
    /// ```
    /// use go_core::Ruleset;
    /// use go_sgf::{Collection, Replay};
    ///
    /// let record = Collection::read(b"(;RU[jp];B[dd])")?;
    /// let replay = Replay::new(record.first())?;
    /// assert_eq!(replay.game().rules(), Ruleset::JAPANESE);
    /// assert_eq!(replay.with_rules(Ruleset::AGA).game().rules(), Ruleset::AGA);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_rules(mut self, rules: Ruleset) -> Self {
        self.game.set_rules(rules);
        self
    }

    /// The game so far. It has the record's rules, or the default ones if the record names none that
    /// are known.
    ///
    /// It has the prisoners of all the moves, but its history starts at the last place where stones were
    /// set up. In a game of over 131,072 moves it starts later, but at least 1,024 moves back.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The [game](Self::game) so far, to keep.
    pub fn into_game(self) -> Game {
        self.game
    }

    /// The prisoners that `color` has taken since the first move.
    pub fn captures(&self, color: Color) -> usize {
        self.game.captures(color)
    }

    /// The komi, if the record gives one. One that cannot be read is an error here, but does not stop
    /// the replay, since the caller may have another.
    pub fn komi(&self) -> Result<Option<Komi>, GameError> {
        self.header.komi.clone()
    }

    /// The handicap that `HA` declares, which is 0 or at least 2. For a count, use
    /// [`handicap_stones`](Self::handicap_stones).
    pub fn handicap(&self) -> usize {
        self.header.handicap
    }

    /// The handicap stones that Black really gets, which is 0 or at least 2, wherever the replay stands.
    ///
    /// With `HA`, they are the stones that are set up, implied, or played as Black's first moves.
    /// Without it, they are black stones that are set up apart from each other with White to move, or
    /// Black's opening run of moves unless a run of White's follows. A problem's stones are no handicap.
    pub fn handicap_stones(&self) -> usize {
        self.handicap_stones
    }

    /// The komi to assume if the record gives none: 0.5 with handicap stones, and otherwise the default.
    pub fn usual_komi(&self) -> Komi {
        Komi::new(0.5).ok().filter(|_| self.handicap_stones > 0).unwrap_or_default()
    }

    /// The text of `RU`, if the record has one.
    pub fn rules(&self) -> Option<&str> {
        self.header.rules_name.as_deref()
    }

    /// The rules that `RU` names, if the record has one. An unknown name is an error to warn of, and
    /// does not stop the replay.
    pub fn ruleset(&self) -> Result<Option<Ruleset>, UnknownRules> {
        self.header.rules.clone()
    }

    /// How many moves have been played, passes included.
    pub fn moves_played(&self) -> usize {
        self.played
    }

    /// The node of the last move, or a later one that set up stones. At first it may be the root.
    pub fn node(&self) -> Node<'a> {
        self.node
    }

    /// The node of the next move, unless the line has ended.
    pub fn next_node(&self) -> Option<Node<'a>> {
        self.next_move.map(|cursor| cursor.node)
    }

    /// Plays the next move and returns it, or `None` at the end. An error changes nothing.
    pub fn advance(&mut self) -> Result<Option<(Color, Move)>, GameError> {
        let Some(cursor @ Cursor { node, color, .. }) = self.next_move else { return Ok(None) };
        let (number, size) = (self.played + 1, self.header.size);
        let no_point = || GameError::NoPoint { number, value: quote(cursor.value()), size };
        let play = points::read_move(cursor.value(), size).ok_or_else(no_point)?;
        let illegal = |cause| GameError::Illegal { number, color, play, cause };
        self.game.play_allowing_repetition(color, play).map_err(illegal)?;

        let setup = match cursor.next_in_node() {
            None => Setup::read(node.first_child(), self.game.board(), number + 1)
                .inspect_err(|_| _ = self.game.undo())?,
            next_move => Setup { stones: None, player: None, next_move },
        };
        (self.played, self.node) = (number, node);
        if self.game.move_count() == MAX_HISTORY && setup.next_move.is_some() {
            self.game = self.game.recent(KEPT_HISTORY);
        }
        self.apply(setup);
        Ok(Some((color, play)))
    }

    /// Plays on until `moves` have been played, or the line ends.
    pub fn advance_to(&mut self, moves: usize) -> Result<(), GameError> {
        while self.played < moves && self.advance()?.is_some() {}
        Ok(())
    }

    fn apply(&mut self, setup: Setup<'a>) {
        let mut to_move = self.game.position().to_move();
        if let Some((node, board)) = setup.stones {
            let [black, white] = Color::BOTH.map(|color| board.stones(color).len());
            if self.played == 0 && black > 0 && (white == 0 || self.header.handicap > 0) {
                to_move = Color::White;
            }
            self.node = node;
            self.game.restart_from(Position::from_board(board, to_move));
        }
        self.game.set_to_move(setup.to_move().unwrap_or(to_move));
        self.next_move = setup.next_move;
    }
}
