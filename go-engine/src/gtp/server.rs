//! Reads GTP commands and writes replies.

use std::io::{self, BufRead, Write};

use go_core::{Game, Komi, Ruleset};

use super::arguments::Failure;
use super::session::Session;
use super::{Line, Lines};
use crate::Engine;

/// An [`Engine`] that speaks GTP. It starts on an empty 19x19 board, with Chinese rules and a komi of 7.5.
/// `loadsgf` lets its controller open any file that the process may read.
///
/// ```
/// use go_core::Scalar;
/// use go_engine::{Engine, Settings, gtp::Server};
///
/// let mut server = Server::new(Engine::new(Scalar, Settings::default()));
/// let mut replies = Vec::new();
/// server.serve(&b"1 play b d4\n2 play w d4\n"[..], &mut replies, std::io::sink())?;
/// assert_eq!(replies, b"=1 \n\n?2 illegal move\n\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Server {
    session: Session,
}

impl Server {
    /// A server for `engine`.
    pub fn new(engine: Engine) -> Self {
        Self { session: Session::new(engine) }
    }

    /// Answers `version` with these words, for a GUI that wants a certain one.
    #[must_use]
    pub fn with_version(mut self, version: &str) -> Self {
        self.session.version = version.replace(char::is_control, " ");
        self
    }

    /// Plays under `rules` until the controller sets others. They replace a loaded record's.
    #[must_use]
    pub fn with_rules(mut self, rules: Ruleset) -> Self {
        (self.session.rules, self.session.overrides_records) = (rules, true);
        self.session.game.set_rules(rules);
        self
    }

    /// Whether to search on the opponent's time, for up to a minute after each move.
    #[must_use]
    pub fn with_pondering(mut self, ponders: bool) -> Self {
        self.session.ponders = ponders;
        self
    }

    /// The game so far.
    pub fn game(&self) -> &Game {
        &self.session.game
    }

    /// The komi.
    pub fn komi(&self) -> Komi {
        self.session.komi
    }

    /// Answers commands until `quit` or the end of `input`. Each reply is flushed. `log` gets a line
    /// for each search, and the cause of each failure whose words GTP fixes.
    pub fn serve(
        &mut self,
        input: impl BufRead + Send,
        mut output: impl Write + Send,
        mut log: impl Write + Send,
    ) -> io::Result<()> {
        self.session.has_quit = false;
        let mut lines = Lines::new(input);
        while let Some(line) = lines.next() {
            let Some((id, reply)) = self.answer(&line?) else { continue };
            let (text, note) = match (reply, self.session.stream.take()) {
                (Ok(text), None) => (format!("={id} {text}\n\n"), None),
                (Ok(_), Some(stream)) => {
                    output.write_all(format!("={id}\n").as_bytes())?;
                    output.flush()?;
                    let outcome = self.session.run_stream(&stream, &mut output, || lines.wait())?;
                    ("\n".to_owned(), outcome.err().map(|failure| failure.message))
                }
                (Err(Failure { message, cause }), _) => (
                    format!("?{id} {message}\n\n"),
                    cause.map(|cause| format!("{message}: {cause}")),
                ),
            };
            let decision = self.session.decision.take().map(|decision| decision.to_string());
            for line in decision.into_iter().chain(note).chain(self.session.warning.take()) {
                // A broken log is no reason to leave the game.
                let _ = log.write_all(format!("{line}\n").as_bytes());
            }
            output.write_all(text.as_bytes())?;
            output.flush()?;
            if self.session.has_quit {
                break;
            }
            self.session.ponder(|| lines.wait())?;
        }
        Ok(())
    }

    /// The id and the reply, or `None` for a line without a command.
    fn answer(&mut self, line: &Line) -> Option<(String, Result<String, Failure>)> {
        let (Line::Whole(bytes) | Line::TooLong(bytes)) = line;
        let command = preprocess(bytes);
        let text = String::from_utf8_lossy(&command);
        let mut words = text.split_ascii_whitespace().peekable();
        let is_id =
            |word: &&str| word.len() <= 20 && word.bytes().all(|byte| byte.is_ascii_digit());
        let id = words.next_if(is_id).unwrap_or_default();
        let words: Vec<_> = words.collect();
        let reply = match (line, words.split_first()) {
            (Line::TooLong(_), _) => Err(Failure::new("the line is over the limit of 1 MiB")),
            _ if str::from_utf8(&command).is_err() => Err(Failure::new("the line is not UTF-8")),
            (_, Some((name, arguments))) => self.session.run(name, arguments),
            (_, None) if id.is_empty() => return None,
            (_, None) => Err(Failure::standard("unknown command", "the line has only an id")),
        };
        Some((id.to_owned(), reply))
    }
}

/// Drops a comment and every control character but the tab, as GTP asks, and the byte order mark that
/// starts a file of commands saved on Windows.
fn preprocess(line: &[u8]) -> Vec<u8> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let command = line.iter().copied().take_while(|&byte| byte != b'#');
    command.filter(|&byte| byte == b'\t' || !byte.is_ascii_control()).collect()
}
