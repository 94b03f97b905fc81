//! The live board, on a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::tcgetattr;

use crate::program;

/// The program on a new terminal, and that terminal's modes before it started.
fn start(arguments: &[&str]) -> (Child, File, String) {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let screen = File::from(pty::openpt(flags).unwrap());
    pty::unlockpt(&screen).unwrap();
    let terminal = pty::ioctl_tiocgptpeer(&screen, flags).unwrap();
    let before = modes(&screen);
    let mut command = program(arguments);
    command.env("TERM", "xterm").env_remove("NO_COLOR").env_remove("CLICOLOR");
    (command.stdin(terminal.try_clone().unwrap()).stdout(terminal).spawn().unwrap(), screen, before)
}

fn modes(screen: &File) -> String {
    format!("{:?}", tcgetattr(screen).unwrap())
}

/// Reads until `text` has been shown so many times.
fn wait_for(screen: &mut File, text: &str, times: usize) -> Vec<u8> {
    let mut shown = Vec::new();
    while String::from_utf8_lossy(&shown).matches(text).count() < times {
        let mut bytes = [0; 8192];
        let count = screen.read(&mut bytes).unwrap();
        shown.extend(&bytes[..count]);
    }
    shown
}

#[test]
fn a_person_plays_with_the_arrow_keys_and_gets_the_terminal_back() {
    let (mut child, mut screen, before) =
        start(&["play", "--human", "--board", "1100000000000000"]);
    wait_for(&mut screen, "score 0, move 0", 1);
    for (key, shown) in [
        ("\x1b[D", "score 4, move 1"),
        ("h", "Hint: "),
        ("\x03", "score 4, largest tile 4, 1 moves"),
    ] {
        // The terminal is raw only while the program waits for a key.
        while modes(&screen) == before {
            std::thread::yield_now();
        }
        screen.write_all(key.as_bytes()).unwrap();
        wait_for(&mut screen, shown, 1);
    }
    assert!(child.wait().unwrap().success());
    assert_eq!(modes(&screen), before);
}

#[test]
fn ctrl_c_in_a_live_game_leaves_the_terminal_as_it_was() {
    let (mut child, mut screen, before) = start(&["play", "--seed", "1"]);
    let mut shown = wait_for(&mut screen, "score", 3);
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
