//! A Redis server of a test's or a benchmark's own, other processes to kill or freeze, and a network of
//! hosts to put them on.

#[cfg(target_os = "linux")]
mod network;
mod process;

use std::io::{self, BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

#[cfg(target_os = "linux")]
pub use network::{Conditions, Network};
pub use process::Process;
pub use redis;

/// A `redis-server`, or whatever `REDIS_SERVER` names. It saves nothing.
#[derive(Debug)]
pub struct Server {
    /// The server itself.
    pub process: Process,
    /// Where it listens.
    pub port: u16,
    host: String,
    /// The program, and its arguments.
    command: Vec<String>,
}

impl Server {
    /// Starts a server on a free port, with extra `arguments`, in which `PORT` stands for that
    /// port.
    pub fn start(arguments: &[&str]) -> io::Result<Self> {
        let attempt = || {
            let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
            let usual = ["--bind", "127.0.0.1", "--port", "PORT", "--save", ""];
            let filled = |argument: &&str| {
                if *argument == "PORT" { port.to_string() } else { (*argument).into() }
            };
            let command = Vec::from_iter(
                [program()].into_iter().chain(usual.iter().chain(arguments).map(filled)),
            );
            Ok(Self { process: launch(&command)?, port, host: "127.0.0.1".into(), command })
        };
        // Something else may take the port first.
        attempt().or_else(|_: io::Error| attempt())
    }

    /// Starts a server on a `host` of the `network`. Only that network's hosts can reach it.
    #[cfg(target_os = "linux")]
    pub fn start_on(network: &Network, host: usize) -> io::Result<Self> {
        let (mut command, host) = (network.on(host), Network::address(host));
        command.extend(
            [&program(), "--bind", &host, "--protected-mode", "no", "--save", ""].map(Into::into),
        );
        Ok(Self { process: launch(&command)?, port: 6379, host, command })
    }

    /// Kills it if need be, and starts it again on the same port, empty.
    pub fn restart(&mut self) -> io::Result<()> {
        self.process.kill();
        self.process = launch(&self.command)?;
        Ok(())
    }

    /// Its URL, without a password.
    pub fn url(&self) -> String {
        format!("redis://{}:{}", self.host, self.port)
    }

    /// A plain connection.
    pub fn connect(&self) -> redis::RedisResult<redis::Connection> {
        redis::Client::open(self.url())?.get_connection()
    }

    /// Waits until exactly `count` workers are subscribed and have sent a heartbeat, under keys
    /// with `prefix`.
    ///
    /// # Panics
    ///
    /// If they never do.
    pub fn await_workers(&self, prefix: &str, count: usize) {
        let mut commands = redis::pipe();
        commands.cmd("PUBSUB").arg("NUMSUB").arg(format!("{prefix}:bell"));
        commands.cmd("ZCARD").arg(format!("{prefix}:workers"));
        let counts = || commands.query::<((String, usize), usize)>(&mut self.connect()?);
        eventually(|| {
            counts().ok().filter(|&((_, listeners), alive)| listeners == count && alive >= count)
        });
    }

    /// Waits for a key that fits `pattern`, and returns it.
    ///
    /// # Panics
    ///
    /// If none comes.
    pub fn await_key(&self, pattern: &str) -> String {
        let keys = || redis::cmd("KEYS").arg(pattern).query::<Vec<String>>(&mut self.connect()?);
        eventually(|| keys().ok()?.pop())
    }
}

/// Tries until there is an answer.
///
/// # Panics
///
/// After 30 seconds.
#[track_caller]
pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = attempt() {
            return answer;
        }
        assert!(start.elapsed() < Duration::from_secs(30), "it never happened");
        thread::sleep(Duration::from_millis(5));
    }
}

fn program() -> String {
    env::var("REDIS_SERVER").unwrap_or("redis-server".into())
}

/// Starts a server, and returns when its own log says that it is listening.
fn launch(command: &[String]) -> io::Result<Process> {
    let program = &command[0];
    let child = Command::new(program).args(&command[1..]).stdout(Stdio::piped()).spawn();
    let mut process =
        Process(child.map_err(|error| io::Error::other(format!("cannot run {program}: {error}")))?);
    let mut log = BufReader::new(process.0.stdout.take().expect("it is piped")).lines();
    let mut last = String::new();
    while !last.contains("Ready to accept connections") {
        last = log.next().ok_or_else(|| io::Error::other(format!("{program} ended: {last}")))??;
    }
    thread::spawn(|| log.count());
    Ok(process)
}
