//! Takes other engines down with us when a signal ends the program.

use std::io;

/// From now on, a signal that ends this program first kills the process group `id`. It takes the place
/// of the last one with the same `role`.
#[cfg(unix)]
pub(crate) fn watch(role: &'static str, id: u32) -> io::Result<()> {
    use std::collections::BTreeMap;
    use std::sync::{Mutex, PoisonError};

    use rustix::process::{Pid, Signal, kill_process_group};
    use signal_hook::consts::{SIGINT, SIGTERM};

    static GROUPS: Mutex<BTreeMap<&str, u32>> = Mutex::new(BTreeMap::new());
    let groups = || GROUPS.lock().unwrap_or_else(PoisonError::into_inner);

    if groups().is_empty() {
        // Catching SIGHUP too would defeat nohup.
        let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
        std::thread::Builder::new().spawn(move || {
            for signal in signals.forever() {
                for pid in groups().values().filter_map(|&id| Pid::from_raw(id as i32)) {
                    let _ = kill_process_group(pid, Signal::KILL);
                }
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        })?;
    }
    groups().insert(role, id);
    Ok(())
}

/// Elsewhere, a console's Ctrl-C reaches the other engines itself.
#[cfg(not(unix))]
pub(crate) fn watch(_role: &'static str, _id: u32) -> io::Result<()> {
    Ok(())
}
