//! Draws a board in the game's own colours.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use anstyle::{Ansi256Color, Style};
use game2048::{WideBoard, WideGame};

/// For each rank, a background from the 256 colours that every current terminal has.
const BACKGROUNDS: [u8; 18] =
    [249, 255, 223, 215, 209, 203, 196, 222, 221, 227, 220, 214, 71, 31, 97, 235, 53, 17];

/// The time between frames.
const FRAME: Duration = Duration::from_millis(30);

/// Four rows, each `height` lines tall. `label` is the text of an empty cell.
pub(crate) fn picture(board: WideBoard, height: usize, label: impl Fn(usize) -> String) -> String {
    let (ranks, tiles) = (board.ranks(), board.tiles());
    let mut picture = String::new();
    for line in 0..4 * height {
        for cell in (0..4).map(|column| line / height * 4 + column) {
            let text = match tiles[cell] {
                _ if line % height != height / 2 => String::new(),
                0 => label(cell),
                tile => tile.to_string(),
            };
            let ink = match ranks[cell] {
                0 => 242,
                4..=6 | 12.. => 231,
                _ => 16,
            };
            let paper = Ansi256Color(BACKGROUNDS[usize::from(ranks[cell])]);
            let style: Style = Ansi256Color(ink).on(paper).bold();
            let _ = write!(picture, "{style}{text:^7}{style:#}");
        }
        picture.push('\n');
    }
    picture
}

/// A game on the terminal, redrawn in place. It changes no mode, and does not hide the cursor.
pub(crate) struct Live {
    drawn: Option<(Instant, usize)>,
}

impl Live {
    /// Whether stdout can show one.
    pub(crate) fn is_possible() -> bool {
        io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
    }

    pub(crate) fn new() -> io::Result<Self> {
        #[cfg(unix)]
        reset_colours_on_signal()?;
        Ok(Self { drawn: None })
    }

    /// Draws, unless the last frame is too new to have been seen.
    pub(crate) fn update(&mut self, game: &WideGame) -> io::Result<()> {
        match self.drawn {
            Some((time, _)) if time.elapsed() < FRAME => Ok(()),
            _ => self.draw(game),
        }
    }

    pub(crate) fn draw(&mut self, game: &WideGame) -> io::Result<()> {
        self.draw_with(game, &[])
    }

    /// Draws the game with some lines under it. Each frame must have as many as the last.
    pub(crate) fn draw_with(&mut self, game: &WideGame, notes: &[&str]) -> io::Result<()> {
        let board = picture(game.board(), 3, |_| ".".into());
        let frame = format!("{board}score {}, move {}", game.score(), game.moves());
        // Colours pass through anstream, which knows NO_COLOR. Cursor moves must not, or it
        // would strip them too.
        let frame = match anstream::AutoStream::choice(&io::stdout()) {
            anstream::ColorChoice::Never => anstream::adapter::strip_str(&frame).to_string(),
            _ => frame,
        };
        // A line is cut to fit, since one that wrapped would spoil the count of lines. `ESC [K` erases what is
        // left of a longer line.
        let width = usize::from(console::Term::stdout().size().1).saturating_sub(1);
        let note = |note: &&str| format!("\x1b[K{}\n", console::truncate_str(note, width, ""));
        let frame = frame + "\x1b[K\n" + &String::from_iter(notes.iter().map(note));
        let rewind = self.drawn.map_or(String::new(), |(_, lines)| format!("\r\x1b[{lines}A"));
        self.drawn = Some((Instant::now(), frame.lines().count()));
        anstream::AutoStream::always(io::stdout()).write_all((rewind + &frame).as_bytes())
    }
}

/// Ctrl-C makes the terminal drop what it has not yet shown, which can leave a frame half drawn.
#[cfg(unix)]
fn reset_colours_on_signal() -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    std::thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            let reset = || {
                // It keeps the lock, so that no frame follows.
                let mut out = std::mem::ManuallyDrop::new(io::stdout().lock());
                let _ = writeln!(out, "{}", anstyle::Reset);
            };
            // A terminal that has stopped reading must not keep the program alive.
            let _ = std::thread::Builder::new().spawn(reset);
            std::thread::sleep(Duration::from_millis(100));
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}
