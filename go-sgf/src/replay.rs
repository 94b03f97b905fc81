//! Plays a record's main line.

use go_core::{Board, Color, Game, Komi, Move, PointSet, Position};

use crate::game_error::quote;
use crate::header::Header;
use crate::{GameError, Node, Value, points};

/// A game's main line, played a move at a time.
///
/// It always stands just before a move or at the end, with every stone that is set up until there, and
/// with the turn given to the side that really moves next. Moves are held to simple ko alone, since the
/// record's rules may allow a longer repetition.
#[derive(Clone, Debug)]
pub struct Replay<'a> {
    header: Header,
    game: Game,
    played: usize,
    /// The last node that has had an effect.
    node: Node<'a>,
    /// The node that was read last, and its moves that are still to come, last first. There should be
    /// only one to a node.
    ahead: (Node<'a>, Vec<(Color, Value<'a>)>),
}

impl<'a> Replay<'a> {
    /// The game that starts at `root`, before its first move.
    pub fn new(root: Node<'a>) -> Result<Self, GameError> {
        let header = Header::read(root)?;
        let game = Game::new(header.size);
        let mut replay = Self { header, game, played: 0, node: root, ahead: (root, Vec::new()) };
        let stop = replay.look_ahead(Some(root))?;
        replay.stop_at(stop);
        Ok(replay)
    }

    /// The game so far. Its history starts at the last place where stones were set up.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The game so far, to keep.
    pub fn into_game(self) -> Game {
        self.game
    }

    /// The komi, if the record gives one. One that cannot be read does not stop the replay.
    pub fn komi(&self) -> Result<Option<Komi>, GameError> {
        self.header.komi.clone()
    }

    /// The number of handicap stones by `HA`, which is 0 or at least 2. It places none.
    pub fn handicap(&self) -> usize {
        self.header.handicap
    }

    /// The name of the rules, if the record gives one.
    pub fn rules(&self) -> Option<&str> {
        self.header.rules.as_deref()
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
        (!self.ahead.1.is_empty()).then_some(self.ahead.0)
    }

    /// Plays the next move and returns it, or `None` at the end. An error changes nothing.
    pub fn advance(&mut self) -> Result<Option<(Color, Move)>, GameError> {
        let Some(&(color, value)) = self.ahead.1.last() else { return Ok(None) };
        let (number, size) = (self.played + 1, self.header.size);
        let no_point = || GameError::NoPoint { number, value: quote(value), size };
        let play = points::read_move(value, size).ok_or_else(no_point)?;
        let illegal = |cause| GameError::Illegal { number, color, play, cause };
        self.game.play_allowing_repetition(color, play).map_err(illegal)?;
        self.played += 1;

        if let [.., (next_color, _), _] = self.ahead.1[..] {
            self.node = self.ahead.0;
            self.ahead.1.pop();
            self.game.set_to_move(next_color);
            return Ok(Some((color, play)));
        }
        let stop = self.look_ahead(self.ahead.0.first_child()).inspect_err(|_| {
            self.game.undo();
            self.played -= 1;
        })?;
        self.node = self.ahead.0;
        self.stop_at(stop);
        Ok(Some((color, play)))
    }

    /// Plays on until `moves` have been played, or the line ends.
    pub fn advance_to(&mut self, moves: usize) -> Result<(), GameError> {
        while self.played < moves && self.advance()?.is_some() {}
        Ok(())
    }

    /// Reads from `first` to the next node that has a move.
    fn look_ahead(&self, first: Option<Node<'a>>) -> Result<Stop<'a>, GameError> {
        let (number, size) = (self.played + 1, self.header.size);
        let mut stones = Color::BOTH.map(|color| self.game.board().stones(color));
        let (mut set_up_in, mut player, mut ahead) = (None, None, None);
        for node in first.into_iter().flat_map(Node::main_line) {
            let mut moves = Vec::new();
            for property in node.properties() {
                let name = property.name();
                for value in property.values() {
                    let mut set_up = |owner| {
                        let no_point =
                            || GameError::NoSetupPoint { number, value: quote(value), size };
                        let area = points::read_area(value, size).ok_or_else(no_point)?;
                        set_up_in = Some(node);
                        stones = with_area(stones, area, owner);
                        Ok(())
                    };
                    match name {
                        "B" => moves.push((Color::Black, value)),
                        "W" => moves.push((Color::White, value)),
                        "AB" => set_up(Some(Color::Black))?,
                        "AW" => set_up(Some(Color::White))?,
                        "AE" => set_up(None)?,
                        "PL" => player = read_player(value).or(player),
                        _ => {}
                    }
                }
            }
            if !moves.is_empty() {
                moves.reverse();
                ahead = Some((node, moves));
                break;
            }
        }
        let board = |node| Board::from_stones(stones[0], stones[1]).map(|board| (node, board));
        let set_up = set_up_in.map(board).transpose();
        Ok(Stop {
            set_up: set_up.map_err(|cause| GameError::Setup { number, cause })?,
            player,
            ahead,
        })
    }

    fn stop_at(&mut self, Stop { set_up, player, ahead }: Stop<'a>) {
        let mut to_move = self.game.position().to_move();
        if let Some((node, board)) = set_up {
            let [black, white] = Color::BOTH.map(|color| board.stones(color).len());
            if self.played == 0 && black > 0 && (white == 0 || self.header.handicap > 0) {
                to_move = Color::White;
            }
            (self.node, self.game) =
                (node, Game::from_position(Position::from_board(board, to_move)));
        }
        self.ahead = ahead.unwrap_or((self.node, Vec::new()));
        let next = self.ahead.1.last().map(|&(color, _)| color);
        self.game.set_to_move(next.or(player).unwrap_or(to_move));
    }
}

/// What lies between two moves.
struct Stop<'a> {
    /// The last node that sets up stones, and the board after it.
    set_up: Option<(Node<'a>, Board)>,
    player: Option<Color>,
    ahead: Option<(Node<'a>, Vec<(Color, Value<'a>)>)>,
}

fn with_area(stones: [PointSet; 2], area: PointSet, owner: Option<Color>) -> [PointSet; 2] {
    Color::BOTH.map(|color| match stones[color.index()] {
        own if owner == Some(color) => own | area,
        own => own - area,
    })
}

/// Old files number the colours.
fn read_player(value: Value<'_>) -> Option<Color> {
    match value.text().trim() {
        "1" => Some(Color::Black),
        "2" => Some(Color::White),
        name => name.parse().ok(),
    }
}
