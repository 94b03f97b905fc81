//! The keys of a game that a person plays.

use std::io::{self, IsTerminal, Read};

use console::{Key, Term};
use game2048::Direction;

pub(crate) const HELP: &str =
    "arrows or WASD slide, H hints, space plays the hint, U undoes, Q quits";

pub(crate) enum Action {
    Slide(Direction),
    Hint,
    PlayBest,
    Undo,
    Quit,
}

/// Waits for a key that means something. The end of the input quits.
pub(crate) fn next_action() -> io::Result<Action> {
    loop {
        let letter = match read_key()? {
            Key::ArrowUp => 'w',
            Key::ArrowDown => 's',
            Key::ArrowLeft => 'a',
            Key::ArrowRight => 'd',
            Key::CtrlC | Key::Char('\u{4}') => 'q',
            Key::Char(letter) => letter.to_ascii_lowercase(),
            _ => continue,
        };
        return Ok(match letter {
            'w' => Action::Slide(Direction::Up),
            's' => Action::Slide(Direction::Down),
            'a' => Action::Slide(Direction::Left),
            'd' => Action::Slide(Direction::Right),
            'h' | '?' => Action::Hint,
            ' ' => Action::PlayBest,
            'u' => Action::Undo,
            'q' => Action::Quit,
            _ => continue,
        });
    }
}

fn read_key() -> io::Result<Key> {
    if io::stdin().is_terminal() {
        // `Term` reads keys only if its own stream is a terminal.
        let screen = [Term::stdout(), Term::stderr()].into_iter().find(Term::is_term);
        return screen
            .ok_or_else(|| io::Error::other("--human needs stdout or stderr on the terminal"))?
            .read_key_raw();
    }
    // A script sends what a terminal would.
    let mut bytes = io::stdin().lock().bytes();
    Ok(match bytes.next().transpose()? {
        None => Key::CtrlC,
        Some(0x1b) => match bytes.nth(1).transpose()? {
            Some(b'A') => Key::ArrowUp,
            Some(b'B') => Key::ArrowDown,
            Some(b'C') => Key::ArrowRight,
            Some(b'D') => Key::ArrowLeft,
            _ => Key::Unknown,
        },
        Some(byte) => Key::Char(byte.into()),
    })
}
