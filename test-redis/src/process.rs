//! A process to kill or freeze.

use std::process::{Child, Command};

/// A process that is killed when this is dropped.
#[derive(Debug)]
pub struct Process(pub Child);

impl Process {
    /// Stops it where it is, with its sockets open.
    pub fn freeze(&self) {
        self.signal("STOP");
    }

    /// Resumes it after [`Self::freeze`].
    pub fn thaw(&self) {
        self.signal("CONT");
    }

    /// Ends it at once, and waits until it has gone.
    pub fn kill(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }

    fn signal(&self, name: &str) {
        let status =
            Command::new("sh").arg("-c").arg(format!("kill -s {name} {}", self.0.id())).status();
        assert!(status.is_ok_and(|status| status.success()), "cannot send {name}");
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
