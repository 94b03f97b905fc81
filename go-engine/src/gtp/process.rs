//! A child process that cannot block its parent, and is killed when dropped.

use std::ffi::OsStr;
use std::io::{self, BufReader, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::{Line, Lines, excerpt};

/// How long a process that is ending gets to do so by itself.
const TIME_TO_EXIT: Duration = Duration::from_secs(1);

/// Each pipe has a thread, so a child that neither reads nor writes holds up only those.
#[derive(Debug)]
pub(super) struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<Line>,
    last_complaint: Arc<Mutex<String>>,
    listener: JoinHandle<()>,
}

impl Process {
    pub(super) fn start(program: &OsStr, arguments: &[impl AsRef<OsStr>]) -> io::Result<Self> {
        let ((stdin, mut to_child), (from_child, stdout)) = (io::pipe()?, io::pipe()?);
        let (complaints, stderr) = io::pipe()?;
        let (input, unwritten) = mpsc::channel::<String>();
        thread::Builder::new().spawn(move || {
            unwritten.iter().try_for_each(|text| to_child.write_all(text.as_bytes()))
        })?;
        // The channel holds nothing, so a child that floods its output waits for us.
        let (read, output) = mpsc::sync_channel(0);
        thread::Builder::new().spawn(move || {
            let lines = Lines::new(BufReader::new(from_child));
            lines.map_while(Result::ok).all(|line| read.send(line).is_ok())
        })?;
        let last_complaint = Arc::default();
        let slot = Arc::clone(&last_complaint);
        let listener = thread::Builder::new().spawn(move || keep_last_line(complaints, &slot))?;

        let mut command = Command::new(program);
        command.args(arguments).stdin(stdin).stdout(stdout).stderr(Stdio::from(stderr));
        // In a group of its own, an engine that a script started can be killed with the script.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Ok(Self { child: command.spawn()?, input, output, last_complaint, listener })
    }

    pub(super) fn id(&self) -> u32 {
        self.child.id()
    }

    /// A child that no longer reads shows as one that ends or does not answer.
    pub(super) fn write_line(&self, line: &str) {
        let _ = self.input.send(format!("{line}\n"));
    }

    pub(super) fn read_line(&self, timeout: Duration) -> Result<Line, RecvTimeoutError> {
        self.output.recv_timeout(timeout)
    }

    /// Gives the child a moment to end, and returns its status if it does.
    pub(super) fn await_exit(&mut self) -> Option<ExitStatus> {
        let started = Instant::now();
        loop {
            let status = self.child.try_wait().ok().flatten();
            if (status.is_some() && self.listener.is_finished()) || started.elapsed() > TIME_TO_EXIT
            {
                return status;
            }
            thread::sleep(Duration::from_millis(2));
        }
    }

    /// How a child that closed its output ended, in words.
    pub(super) fn describe_end(&mut self) -> String {
        let status = self.await_exit();
        let status = status.map_or("it closed its output".to_owned(), |status| status.to_string());
        match self.last_complaint.lock() {
            Ok(line) if !line.is_empty() => format!("{status}, after writing {}", excerpt(&line)),
            _ => status,
        }
    }
}

fn keep_last_line(pipe: io::PipeReader, slot: &Mutex<String>) {
    for line in Lines::new(BufReader::new(pipe)).map_while(Result::ok) {
        let (Line::Whole(bytes) | Line::TooLong(bytes)) = line;
        if let (Ok(mut last), text @ [_, ..]) = (slot.lock(), bytes.trim_ascii()) {
            *last = String::from_utf8_lossy(text).into_owned();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Each of these fails only if there is nothing left to kill.
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
