//! Shows a game as it is played.

use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use go_core::{Color, Game, Komi, Move, Scoring};
use go_engine::{Count, Decision};
use serde_json::json;

use super::diagram;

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

pub(super) struct Screen {
    out: AutoStream<io::Stdout>,
    mode: Mode,
    has_color: bool,
    /// The height of the last frame, to draw over.
    lines_drawn: usize,
}

impl Screen {
    pub(super) fn new(as_json: bool, has_player: bool) -> Self {
        let has_color = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        let mode = match (as_json, has_player) {
            (true, _) => Mode::Json,
            (_, true) => Mode::Boards,
            _ if has_color && io::stdout().is_terminal() => Mode::Live,
            _ => Mode::Moves,
        };
        Self { out: anstream::stdout(), mode, has_color, lines_drawn: 0 }
    }

    pub(super) fn show_board(&mut self, game: &Game) -> io::Result<()> {
        match self.mode {
            Mode::Json | Mode::Moves => Ok(()),
            Mode::Boards | Mode::Live => self.draw(game, None, ""),
        }
    }

    /// Shows the move that `game` has just had. `decision` is the engine's, if it moved.
    pub(super) fn show_move(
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
            Mode::Boards | Mode::Live => self.draw(game, None, &format!("{number:3} {text}")),
        }
    }

    pub(super) fn show_result(
        &mut self,
        game: &Game,
        count: Option<(&Count, Komi)>,
        result: &str,
        reason: &str,
    ) -> io::Result<()> {
        let moves = game.move_count();
        if self.mode == Mode::Json {
            return writeln!(self.out, "{}", json!({ "result": result, "moves": moves }));
        }
        if let Some((count, komi)) = count {
            self.draw(game, Some(count), diagram::legend(self.has_color))?;
            for color in Color::BOTH {
                writeln!(self.out, "{}", sum(game, count, color, komi))?;
            }
        } else if self.mode == Mode::Moves {
            self.draw(game, None, "")?;
        }
        writeln!(self.out, "{result}: {reason} after {moves} moves")
    }

    fn draw(&mut self, game: &Game, count: Option<&Count>, caption: &str) -> io::Result<()> {
        let board = diagram::draw(game, count, self.has_color);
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

/// How one side's points add up.
fn sum(game: &Game, count: &Count, color: Color, komi: Komi) -> String {
    let (territory, prisoners) = (count.territory(color).len(), count.prisoners(color));
    let stones = game.board().stones(color) - count.status.dead;
    let (points, name, aside) = match game.rules().scoring {
        Scoring::Area => {
            (stones.len(), "stones", format!("; prisoners, which do not count: {prisoners}"))
        }
        Scoring::Territory => (prisoners, "prisoners", String::new()),
    };
    let (bonus, komi) = match color {
        Color::Black => (0.0, String::new()),
        Color::White => (komi.get(), format!(" + komi {komi}")),
    };
    let total = (territory + points) as f64 + bonus;
    format!("{color}: territory {territory} + {name} {points}{komi} = {total}{aside}")
}
