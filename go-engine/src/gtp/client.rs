//! Drives another GTP engine.

use std::ffi::OsStr;
use std::io;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use super::process::Process;
use super::{Line, MAX_LINE, excerpt};

/// Another engine, running as a child process. Dropping the client ends it.
///
/// ```no_run
/// use std::time::Duration;
/// use go_engine::gtp::Client;
///
/// let mut gnugo = Client::start("gnugo", &["--mode", "gtp"])?;
/// assert_eq!(gnugo.ask("name", Duration::from_secs(10))?, "GNU Go");
/// # Ok::<(), go_engine::gtp::ClientError>(())
/// ```
#[derive(Debug)]
pub struct Client {
    process: Process,
    /// False after a reply that was late or broken. What comes next could be the rest of it.
    is_in_step: bool,
}

impl Client {
    /// Starts `program`, with no shell.
    pub fn start(
        program: impl AsRef<OsStr>,
        arguments: &[impl AsRef<OsStr>],
    ) -> Result<Self, ClientError> {
        let program = program.as_ref();
        let process = Process::start(program, arguments).map_err(|cause| ClientError::Start {
            program: program.display().to_string(),
            cause,
        })?;
        Ok(Self { process, is_in_step: true })
    }

    /// The engine's process id. On Unix it leads a process group of its own, so a terminal's Ctrl-C
    /// does not reach it.
    pub fn process_id(&self) -> u32 {
        self.process.id()
    }

    /// The CPU time that the engine and its child processes have used. Only Linux says.
    pub fn cpu_time(&self) -> Option<Duration> {
        super::cpu_time::of_group(self.process.id())
    }

    /// Sends one command, and returns the text of the reply. After any error but
    /// [`Refused`](ClientError::Refused), the engine is of no more use.
    pub fn ask(&mut self, command: &str, timeout: Duration) -> Result<String, ClientError> {
        let command = command.replace(['\r', '\n'], " ");
        if !self.is_in_step {
            return Err(ClientError::Ended { command, how: "it had already failed".to_owned() });
        }
        self.is_in_step = false;
        self.process.write_line(&command);
        let reply = self.read_reply(&command, timeout)?;
        self.is_in_step = true;
        let text = reply[1..].trim().to_owned();
        if reply.starts_with('=') { Ok(text) } else { Err(ClientError::Refused { command, text }) }
    }

    /// Reads from a line that starts with `=` or `?` up to the next empty one.
    fn read_reply(&mut self, command: &str, timeout: Duration) -> Result<String, ClientError> {
        let (started, command) = (Instant::now(), || command.to_owned());
        let mut reply = String::new();
        loop {
            let time_left = timeout.checked_sub(started.elapsed()).ok_or(RecvTimeoutError::Timeout);
            let bytes = match time_left.and_then(|time| self.process.read_line(time)) {
                Ok(Line::Whole(bytes) | Line::TooLong(bytes)) => bytes,
                Err(RecvTimeoutError::Timeout) => {
                    return Err(ClientError::Late { command: command(), timeout });
                }
                Err(RecvTimeoutError::Disconnected) => {
                    let how = self.process.describe_end();
                    return Err(ClientError::Ended { command: command(), how });
                }
            };
            let line = String::from_utf8_lossy(&bytes);
            match (reply.is_empty(), line.trim().is_empty()) {
                (true, true) => continue,
                (false, true) => return Ok(reply),
                (_, false) => reply.extend([&line, "\n"]),
            }
            if !reply.starts_with(['=', '?']) || reply.len() > MAX_LINE {
                return Err(ClientError::nonsense(&command(), reply.trim_end()));
            }
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if self.is_in_step && self.ask("quit", Duration::from_secs(1)).is_ok() {
            self.process.await_exit();
        }
    }
}

/// How another engine failed. Each message reads on from the engine's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// Its program did not start.
    #[error("could not be started as {program:?}: {cause}")]
    Start {
        /// The program.
        program: String,
        /// What the system said.
        cause: io::Error,
    },
    /// It died, or closed its output.
    #[error("ended before it answered {command:?} ({how})")]
    Ended {
        /// The command that it left unanswered.
        command: String,
        /// Its exit status, and the last line of its log.
        how: String,
    },
    /// It did not answer in time.
    #[error("did not answer {command:?} within {:.1} s", timeout.as_secs_f64())]
    Late {
        /// The command that it left unanswered.
        command: String,
        /// The time that it had.
        timeout: Duration,
    },
    /// It answered with `?`.
    #[error("refused {command:?}: {}", excerpt(text))]
    Refused {
        /// The command.
        command: String,
        /// Its reason.
        text: String,
    },
    /// What it wrote is no answer to the command.
    #[error("answered {command:?} with {}", excerpt(text))]
    Nonsense {
        /// The command.
        command: String,
        /// What it wrote.
        text: String,
    },
}

impl ClientError {
    pub(crate) fn nonsense(command: &str, text: &str) -> Self {
        Self::Nonsense { command: command.to_owned(), text: text.to_owned() }
    }
}
