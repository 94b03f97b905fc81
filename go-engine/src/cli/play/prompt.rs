//! Reads what a person types at their turn.

use std::io::{self, BufRead};
use std::path::PathBuf;

use go_core::Game;
use go_engine::Choice;
use go_engine::gtp::{Line, Lines};

use crate::log;

const HELP: &str = "\
D4           Play at that point
pass         Pass. The game is counted after a pass by each side
undo         Take back your last move, and the answer to it
hint         Show the engine's choice for you, at its full strength
score        Show who is ahead, and by how much
save [FILE]  Save the game now and after every move. play --sgf FILE goes on with it
resign       Give up
quit         Leave the game unfinished";

pub(super) enum Request {
    Choose(Choice),
    Undo,
    Hint,
    Score,
    Save(Option<PathBuf>),
    Quit,
}

/// Asks until the person gives a legal move or a command.
pub(super) fn ask(input: &mut Lines<impl BufRead>, game: &Game) -> io::Result<Request> {
    let color = game.position().to_move();
    loop {
        log(format_args!("{color} to move: a point such as D4, or pass, undo, hint, help or quit"));
        let line = match input.next().transpose()? {
            Some(Line::Whole(bytes)) => String::from_utf8_lossy(&bytes).into_owned(),
            Some(Line::TooLong(_)) => {
                log("the line is over the limit of 1 MiB");
                continue;
            }
            None => return Ok(Request::Quit),
        };
        let line = line.trim_start_matches('\u{feff}').trim();
        if let Some((command, path)) = line.split_once(char::is_whitespace)
            && command.eq_ignore_ascii_case("save")
        {
            return Ok(Request::Save(Some(path.trim().into())));
        }
        match &*line.to_lowercase() {
            "" => {}
            "help" | "?" => log(HELP),
            "quit" => return Ok(Request::Quit),
            "resign" => return Ok(Request::Choose(Choice::Resign)),
            "undo" => return Ok(Request::Undo),
            "hint" => return Ok(Request::Hint),
            "score" => return Ok(Request::Score),
            "save" => return Ok(Request::Save(None)),
            word => match word.parse().map(|chosen| (chosen, game.after(color, chosen))) {
                Ok((chosen, Ok(_))) => return Ok(Request::Choose(Choice::Move(chosen))),
                Ok((chosen, Err(why))) => log(format_args!("{chosen} is illegal: {why}")),
                Err(why) => log(format_args!("that is no move: {why}")),
            },
        }
    }
}
