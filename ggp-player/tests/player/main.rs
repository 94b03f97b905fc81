//! The library and the program.

#[cfg(feature = "cluster")]
mod cluster;
mod http;
mod native;
mod program;
mod proofs;
mod protocol;
mod reference;
mod search;
mod signature;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use gdl::Budget;
use ggp_player::{Game, Settings};
use test_redis::Process;

/// Far longer than anything should take, however loaded the machine is.
const AGES: Duration = Duration::from_secs(60);

fn path(game: &str) -> String {
    format!("{}/../gdl/games/{game}.kif", env!("CARGO_MANIFEST_DIR"))
}

fn sheet(game: &str) -> String {
    std::fs::read_to_string(path(game)).unwrap()
}

fn settings(playouts: u64, seed: u64) -> Settings {
    let mut settings = Settings::default();
    (settings.playouts, settings.seed) = (Some(playouts), seed);
    settings
}

/// With its grounding ended.
fn game(text: &str, settings: &Settings) -> Game {
    let game = Game::new(text.parse().unwrap(), settings);
    game.wait(&Budget::default()).unwrap();
    game
}

fn initial_facts(game: &Game) -> Vec<String> {
    let mut machine = game.machine();
    machine.initial_state().map(|state| machine.facts(&state)).unwrap()
}

fn program(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ggp-player"));
    command.args(arguments.split_whitespace()).env_remove("REDIS_PASSWORD");
    command
}

/// The program, left running.
struct Running {
    process: Process,
    log: Receiver<String>,
}

impl Running {
    fn start(arguments: &str) -> Self {
        let mut child = program(arguments).stderr(Stdio::piped()).spawn().unwrap();
        let (lines, (sender, log)) =
            (BufReader::new(child.stderr.take().unwrap()).lines(), mpsc::channel());
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { process: Process(child), log }
    }

    /// With the address that it listens on.
    fn server(options: &str) -> (Self, String) {
        let server = Self::start(&format!("serve --port 0 {options}"));
        let address = server.logged("listening on ");
        (server, address)
    }

    /// The rest of the next line that starts so.
    fn logged(&self, start: &str) -> String {
        loop {
            if let Some(rest) = self.log.recv_timeout(AGES).expect(start).strip_prefix(start) {
                return rest.to_owned();
            }
        }
    }
}

#[derive(Debug)]
struct Reply {
    status: u16,
    /// In lower case.
    head: String,
    body: String,
}

impl Reply {
    /// Every reply must state its length.
    fn read(mut stream: TcpStream) -> Self {
        let mut text = String::new();
        stream.set_read_timeout(Some(AGES)).unwrap();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").expect(&text);
        let head = head.to_lowercase() + "\r\n";
        assert!(head.contains(&format!("\r\ncontent-length: {}\r\n", body.len())), "{text}");
        Self { status: head[9..12].parse().unwrap(), head, body: body.to_owned() }
    }
}

fn send(address: &str, bytes: impl AsRef<[u8]>) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.write_all(bytes.as_ref()).unwrap();
    stream
}

fn request(body: &str) -> String {
    format!(
        "POST / HTTP/1.0\r\nContent-Type: text/acl\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

fn post(address: &str, body: &str) -> Reply {
    Reply::read(send(address, request(body)))
}

/// Acts as the manager of a match in which `ask` has the first role and the others are random, for at
/// most `turns`. Returns the first role's goal, if the match ended.
fn manage(
    rules: &str,
    clocks: &str,
    turns: usize,
    mut ask: impl FnMut(&str) -> String,
) -> Option<u8> {
    use gdl::StateMachine;
    let mut referee = gdl::Interpreter::new(&rules.parse().unwrap());
    let (mut state, mut random) = (referee.initial_state().unwrap(), fastrand::Rng::with_seed(1));
    let (roles, mut last) = (referee.rules().roles().to_vec(), "NIL".to_owned());
    assert_eq!(ask(&format!("(START m {} ({rules}\n) {clocks})", roles[0])), "ready");
    for _ in 0..turns {
        let reply = ask(&format!("(PLAY m {last})"));
        let mut moves =
            vec![gdl::find_move(&mut referee, &state, 0, &reply).unwrap().expect(&reply)];
        moves.extend(
            (1..roles.len())
                .flat_map(|role| random.choice(referee.legal_moves(&state, role).unwrap())),
        );
        last =
            format!("({})", Vec::from_iter(moves.iter().map(|&one| referee.spell(one))).join(" "));
        state = referee.next_state(&state, &moves).unwrap();
        if referee.is_terminal(&state).unwrap() {
            assert_eq!(ask(&format!("(STOP m {last})")), "done");
            return Some(gdl::goal(&referee.goal_values(&state, 0).unwrap()));
        }
    }
    assert_eq!(ask("(ABORT m)"), "aborted");
    None
}
