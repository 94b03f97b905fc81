//! The live board, on a pseudo-terminal.

use std::fs::File;
use std::io::Read;
use std::os::unix::process::ExitStatusExt;

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::tcgetattr;

use crate::program;

#[test]
fn ctrl_c_in_a_live_game_leaves_the_terminal_as_it_was() {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let mut screen = File::from(pty::openpt(flags).unwrap());
    pty::unlockpt(&screen).unwrap();
    let terminal = pty::ioctl_tiocgptpeer(&screen, flags).unwrap();
    let modes = |screen: &File| format!("{:?}", tcgetattr(screen).unwrap());
    let before = modes(&screen);
    let mut command = program(&["play", "--seed", "1"]);
    command.env("TERM", "xterm").env_remove("NO_COLOR").env_remove("CLICOLOR");
    let mut child = command.stdin(terminal.try_clone().unwrap()).stdout(terminal).spawn().unwrap();
    drop(command);

    let mut shown = Vec::new();
    while String::from_utf8_lossy(&shown).matches("score").count() < 3 {
        let mut bytes = [0; 8192];
        let count = screen.read(&mut bytes).unwrap();
        shown.extend(&bytes[..count]);
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::INT.as_raw()));
    // The end of a pseudo-terminal reads as an error.
    let _ = screen.read_to_end(&mut shown);

    let shown = String::from_utf8(shown).unwrap();
    assert!(
        shown.contains("\x1b[48;5;") && shown.contains("\x1b[13A"),
        "it is coloured and redrawn"
    );
    assert!(!shown.contains("\x1b[?"), "no private mode, such as a hidden cursor, is set");
    assert!(shown.ends_with("\r\n\x1b[0m\r\n"), "the colours are reset after the last frame");
    assert_eq!(modes(&screen), before);
}
