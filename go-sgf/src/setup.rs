//! Reads what lies between two moves: stones that are set up, and whose turn it is.

use go_core::{Board, Color, PointSet};

use crate::cursor::Cursor;
use crate::game_error::quote;
use crate::{GameError, Node, Value, points};

pub(crate) struct Setup<'a> {
    /// The last node that sets up stones, and the board after it.
    pub(crate) stones: Option<(Node<'a>, Board)>,
    /// The side that `PL` names.
    pub(crate) player: Option<Color>,
    pub(crate) next_move: Option<Cursor<'a>>,
}

impl<'a> Setup<'a> {
    /// Reads from `first` to the next node that has a move, which will be move `number`.
    pub(crate) fn read(
        first: Option<Node<'a>>,
        board: &Board,
        number: usize,
    ) -> Result<Self, GameError> {
        let (size, mut stones) = (board.size(), Color::BOTH.map(|color| board.stones(color)));
        let (mut last_node, mut player, mut next_move) = (None, None, None);
        for node in first.into_iter().flat_map(Node::main_line) {
            for property in node.properties() {
                let owner = match property.name() {
                    "AB" => Some(Color::Black),
                    "AW" => Some(Color::White),
                    "AE" => None,
                    "PL" => {
                        player = property.values().filter_map(read_player).last().or(player);
                        continue;
                    }
                    _ => continue,
                };
                for value in property.values() {
                    let no_point = || GameError::NoSetupPoint { number, value: quote(value), size };
                    let area = points::read_area(value, size).ok_or_else(no_point)?;
                    stones = with_area(stones, area, owner);
                }
                last_node = Some(node);
            }
            next_move = Cursor::first_in(node);
            if next_move.is_some() {
                break;
            }
        }
        let board = |node| Board::from_stones(stones[0], stones[1]).map(|board| (node, board));
        let stones = last_node.map(board).transpose();
        let stones = stones.map_err(|cause| GameError::Setup { number, cause })?;
        Ok(Self { stones, player, next_move })
    }

    /// The side of the next move, or else the one that `PL` names.
    pub(crate) fn to_move(&self) -> Option<Color> {
        self.next_move.map(|cursor| cursor.color).or(self.player)
    }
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
