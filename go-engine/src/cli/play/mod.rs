//! The `play` command.

use std::io::{self, BufRead};

use clap::Args;
use go_core::{Color, Game, Komi, Size};
use go_engine::Choice;
use go_engine::gtp::{Line, Lines};

use crate::log;
use crate::options::{self, Options};
use crate::screen::Screen;

#[derive(Args)]
pub(crate) struct Play {
    /// The size of the board, from 2 to 19
    #[arg(long, value_name = "N", default_value_t = Size::NINE)]
    size: Size,
    /// White's compensation, in points
    #[arg(long, value_name = "K", default_value_t)]
    komi: Komi,
    /// Your colour, black or white [default: the engine plays both]
    #[arg(long, value_name = "COLOR")]
    human: Option<Color>,
}

/// What a person did with a turn.
enum Turn {
    Chose(Choice),
    Undid,
    Left,
}

impl Play {
    pub(crate) fn run(&self, options: &Options) -> anyhow::Result<()> {
        let mut engine = options.engine()?;
        let (backend, seed) = (options::describe(&engine, self.size), engine.settings().seed);
        let Self { size, komi, human } = *self;
        log(format_args!("{size}x{size}, komi {komi}, on {backend} with seed {seed}"));
        let mut screen = Screen::new(options.json, human.is_some());
        let mut input = Lines::new(io::stdin().lock());
        let mut game = Game::new(size).with_rules(options.rules.unwrap_or_default());
        screen.show_board(&game)?;

        while !game.is_over() {
            let color = game.position().to_move();
            let (choice, decision) = if human == Some(color) {
                match ask(&mut input, &mut game)? {
                    Turn::Chose(choice) => (choice, None),
                    Turn::Undid => {
                        screen.show_board(&game)?;
                        continue;
                    }
                    Turn::Left => return Ok(()),
                }
            } else {
                let decision = engine.choose(&game, color, komi)?;
                (decision.choice, Some(decision))
            };
            let Choice::Move(chosen) = choice else {
                let result = if color == Color::Black { "W+R" } else { "B+R" };
                return Ok(screen.show_result(&game, result, &format!("{color} resigns"))?);
            };
            game.play(color, chosen)?;
            screen.show_move(&game, color, chosen, decision.as_ref())?;
        }
        let score = engine.final_count(&game, komi)?.score.to_string();
        Ok(screen.show_result(&game, &score, "both sides passed")?)
    }
}

/// Asks until the person gives a legal move, takes a move back, or leaves.
fn ask(input: &mut Lines<impl BufRead>, game: &mut Game) -> io::Result<Turn> {
    let color = game.position().to_move();
    loop {
        log(format_args!("{color} to move: a point such as D4, or pass, undo, resign or quit"));
        let word = match input.next().transpose()? {
            Some(Line::Whole(bytes)) => String::from_utf8_lossy(&bytes).trim().to_lowercase(),
            Some(Line::TooLong(_)) => {
                log("the line is over the limit of 1 MiB");
                continue;
            }
            None => return Ok(Turn::Left),
        };
        match (word.trim_start_matches('\u{feff}'), game.move_count()) {
            ("", _) => {}
            ("quit", _) => return Ok(Turn::Left),
            ("resign", _) => return Ok(Turn::Chose(Choice::Resign)),
            ("undo", 0 | 1) => log("you have made no move to take back"),
            ("undo", _) => {
                // The engine's answer, and then the person's move.
                game.undo();
                game.undo();
                return Ok(Turn::Undid);
            }
            (word, _) => match word.parse().map(|chosen| (chosen, game.after(color, chosen))) {
                Ok((chosen, Ok(_))) => return Ok(Turn::Chose(Choice::Move(chosen))),
                Ok((chosen, Err(why))) => log(format_args!("{chosen} is illegal: {why}")),
                Err(why) => log(format_args!("that is no move: {why}")),
            },
        }
    }
}
