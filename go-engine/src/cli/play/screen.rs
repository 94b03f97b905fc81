//! Shows a game as it is played.

use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use go_core::{Color, Game, Move};
use go_engine::Decision;
use serde_json::json;

const WOOD: &str = "\x1b[48;5;179m";
const LAST_MOVE: &str = "\x1b[48;5;173m";
const BLACK_STONE: &str = "\x1b[38;5;16m●";
const WHITE_STONE: &str = "\x1b[38;5;231m●";
const EMPTY_POINT: &str = "\x1b[38;5;94m·";
const RESET: &str = "\x1b[0m";

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Json,
    /// A line for each move, and the board at the end.
    Moves,
    /// A board after each move, for a person who is playing.
    Boards,
    /// One board, redrawn in place.
    Live,
}

pub(crate) struct Screen {
    out: AutoStream<io::Stdout>,
    mode: Mode,
    has_color: bool,
    /// The height of the last frame, to draw over.
    lines_drawn: usize,
}

impl Screen {
    pub(crate) fn new(as_json: bool, has_player: bool) -> Self {
        let has_color = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        let mode = match (as_json, has_player) {
            (true, _) => Mode::Json,
            (_, true) => Mode::Boards,
            _ if has_color && io::stdout().is_terminal() => Mode::Live,
            _ => Mode::Moves,
        };
        Self { out: anstream::stdout(), mode, has_color, lines_drawn: 0 }
    }

    pub(crate) fn show_board(&mut self, game: &Game) -> io::Result<()> {
        match self.mode {
            Mode::Json | Mode::Moves => Ok(()),
            Mode::Boards | Mode::Live => self.draw(game, ""),
        }
    }

    /// Shows the move that `game` has just had. `decision` is the engine's, if it moved.
    pub(crate) fn show_move(
        &mut self,
        game: &Game,
        color: Color,
        played: Move,
        decision: Option<&Decision>,
    ) -> io::Result<()> {
        let number = game.move_count();
        let text = decision.map_or(format!("{color} {played}"), Decision::to_string);
        match self.mode {
            Mode::Json => {
                let report = json!({
                    "move": number,
                    "color": color.to_string(),
                    "vertex": played.to_string(),
                    "winrate": decision.map(|decision| decision.win_rate),
                    "playouts": decision.map(Decision::playouts),
                });
                if let Some(teamwork) = decision.and_then(|decision| decision.teamwork) {
                    crate::log(teamwork);
                }
                writeln!(self.out, "{report}")
            }
            Mode::Moves => writeln!(self.out, "{number:3} {text}"),
            Mode::Boards | Mode::Live => self.draw(game, &format!("{number:3} {text}")),
        }
    }

    pub(crate) fn show_result(
        &mut self,
        game: &Game,
        result: &str,
        reason: &str,
    ) -> io::Result<()> {
        let moves = game.move_count();
        if self.mode == Mode::Json {
            return writeln!(self.out, "{}", json!({ "result": result, "moves": moves }));
        }
        if self.mode == Mode::Moves {
            self.draw(game, "")?;
        }
        writeln!(self.out, "{result}: {reason} after {moves} moves")
    }

    fn draw(&mut self, game: &Game, caption: &str) -> io::Result<()> {
        let diagram = format!("{:#}", game.board());
        let board = if self.has_color { paint(game, &diagram) } else { diagram };
        let frame = format!("\n{}\n{caption}\n", board.trim_end());
        if self.mode == Mode::Live && self.lines_drawn > 0 {
            // Up to the top of the last frame, then clear from there down.
            write!(self.out, "\x1b[{}A\x1b[J", self.lines_drawn)?;
        }
        self.lines_drawn = frame.lines().count();
        self.out.write_all(frame.as_bytes())?;
        self.out.flush()
    }
}

/// The board as stones on wood, between the lines of letters that its plain `diagram` has.
fn paint(game: &Game, diagram: &str) -> String {
    let letters = diagram.lines().next().unwrap_or_default();
    let points: Vec<_> = game.size().points().collect();
    let mut text = format!("{letters}\n");
    for (row, points) in points.chunks(game.size().get()).enumerate().rev() {
        text += &format!("{:2}{WOOD} ", row + 1);
        for &point in points {
            let is_last = game.position().last_move() == Some(Move::Play(point));
            let symbol = match game.board().stone(point) {
                Some(Color::Black) => BLACK_STONE,
                Some(Color::White) => WHITE_STONE,
                None => EMPTY_POINT,
            };
            text.extend([if is_last { LAST_MOVE } else { WOOD }, symbol, WOOD, " "]);
        }
        text += &format!("{RESET}{}\n", row + 1);
    }
    text + letters
}
