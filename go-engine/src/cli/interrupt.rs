//! Takes other engines down with us when a signal ends the program.

use std::collections::BTreeSet;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The process groups to kill, or `None` until something listens for signals.
static GROUPS: Mutex<Option<BTreeSet<u32>>> = Mutex::new(None);

fn groups() -> MutexGuard<'static, Option<BTreeSet<u32>>> {
    GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While it lives, a signal that ends this program first kills a process group.
pub(crate) struct Watch(u32);

impl Watch {
    pub(crate) fn new(group: u32) -> io::Result<Self> {
        let mut groups = groups();
        if groups.is_none() {
            listen()?;
        }
        groups.get_or_insert_default().insert(group);
        Ok(Self(group))
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        groups().get_or_insert_default().remove(&self.0);
    }
}

#[cfg(unix)]
fn listen() -> io::Result<()> {
    use rustix::process::{Pid, Signal, kill_process_group};
    use signal_hook::consts::{SIGINT, SIGTERM};

    // Catching SIGHUP too would defeat nohup.
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    std::thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            // Holding the lock to the end stops a match that would replace its dead opponents.
            let groups = groups();
            for pid in groups.iter().flatten().filter_map(|&id| Pid::from_raw(id as i32)) {
                let _ = kill_process_group(pid, Signal::KILL);
            }
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

/// Elsewhere, a console's Ctrl-C reaches the other engines itself.
#[cfg(not(unix))]
fn listen() -> io::Result<()> {
    Ok(())
}
