//! The `ggp matches` command: our player against another, under a game manager, on loopback.

use std::fs;
use std::io::{self, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::{Args, value_parser};
use go_engine::arena::Tally;
use serde_json::{Value, json};
use test_redis::Process;

/// How long a player may take to listen. Some first compile every game that they know.
const STARTUP_TIME: Duration = Duration::from_secs(600);

/// The unit of CPU times in `/proc`, which Linux fixes for programs.
const TICKS_PER_SECOND: f64 = 100.0;

#[derive(Args)]
pub(crate) struct Matches {
    /// The rule sheets, each for two roles
    #[arg(value_name = "GAME.kif", required = true)]
    sheets: Vec<PathBuf>,
    /// Our ggp-player, which gets one thread
    #[arg(long, value_name = "PATH")]
    ours: PathBuf,
    /// A program that becomes the other player, on the port that is its argument
    #[arg(long, value_name = "PATH")]
    opponent: PathBuf,
    /// A program that plays a match and prints ggp-base's JSON record of it. It gets the sheet, the
    /// start clock, the play clock, and each role's port
    #[arg(long, value_name = "PATH")]
    manager: PathBuf,
    /// The matches of each game. The roles alternate
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    matches: u32,
    /// In whole seconds
    #[arg(long, value_name = "S", default_value_t = 1)]
    start_clock: u32,
    /// In whole seconds
    #[arg(long, value_name = "S", default_value_t = 1)]
    play_clock: u32,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl Matches {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let ours =
            Player::start(Command::new(&self.ours).args(["serve", "--threads", "1", "--port"]))?;
        let players = [ours, Player::start(&mut Command::new(&self.opponent))?];
        self.sheets.iter().try_for_each(|sheet| self.play_game(sheet, &players))
    }

    fn play_game(&self, sheet: &Path, players: &[Player; 2]) -> anyhow::Result<()> {
        let (game, before) =
            (super::name(sheet), [players[0].cpu_seconds()?, players[1].cpu_seconds()?]);
        let (mut tally, mut goals, mut errors, mut moves) = (Tally::default(), [0; 2], [0; 2], 0);
        for number in 0..self.matches as usize {
            // Each player's role, which is also each role's player.
            let roles = [number % 2, 1 - number % 2];
            let record = self.play_match(sheet, roles.map(|player| players[player].port))?;
            let [own, other] = roles.map(|role| record["goalValues"][role].as_u64());
            let (own, other) = own.zip(other).context("the match did not end")?;
            tally.wins += u64::from(own > other);
            tally.draws += u64::from(own == other);
            tally.losses += u64::from(own < other);
            goals = [goals[0] + own, goals[1] + other];
            let turns = record["errors"].as_array().context("the record lists no errors")?;
            for (errors, role) in errors.iter_mut().zip(roles) {
                *errors += turns.iter().filter(|turn| turn[role] != "").count();
            }
            moves += record["moves"].as_array().map_or(0, Vec::len);
            crate::log(format_args!("{game}, match {}: {own} to {other}", number + 1));
        }
        let Tally { wins, draws, losses, .. } = tally;
        let (points, [low, high]) =
            ((wins as f64 + draws as f64 / 2.0) / f64::from(self.matches), tally.interval());
        let cpu = [players[0].cpu_seconds()? - before[0], players[1].cpu_seconds()? - before[1]];
        let row = match self.json {
            true => json!({
                "game": game, "matches": self.matches, "wins": wins, "draws": draws, "losses": losses,
                "points": points, "interval": [low, high], "moves": moves, "cpu_seconds": cpu, "errors": errors,
                "mean_goals": goals.map(|sum| sum as f64 / f64::from(self.matches)),
            }).to_string(),
            false => format!(
                "{game}: won {wins}, drew {draws} and lost {losses}, {points:.2} of the points ({low:.2} to {high:.2}); \
                 CPU seconds {cpu:.0?}; late or illegal {errors:?}"
            ),
        };
        Ok(writeln!(io::stdout(), "{row}")?)
    }

    fn play_match(&self, sheet: &Path, ports: [u16; 2]) -> anyhow::Result<Value> {
        let mut command = Command::new(&self.manager);
        let numbers = [self.start_clock, self.play_clock, ports[0].into(), ports[1].into()];
        command.arg(sheet).args(numbers.map(|number| number.to_string())).stderr(Stdio::inherit());
        let output = command.output().with_context(|| format!("cannot run {:?}", self.manager))?;
        ensure!(output.status.success(), "{command:?} ended with {}", output.status);
        serde_json::from_slice(&output.stdout).context("the manager printed no record")
    }
}

struct Player {
    process: Process,
    port: u16,
}

impl Player {
    /// Adds a free port to the command's arguments, and waits until the player listens there.
    fn start(command: &mut Command) -> anyhow::Result<Self> {
        let (port, began) =
            (TcpListener::bind("127.0.0.1:0")?.local_addr()?.port(), Instant::now());
        let child =
            command.arg(port.to_string()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let mut process = Process(child.with_context(|| format!("cannot run {command:?}"))?);
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            let is_starting = process.0.try_wait()?.is_none() && began.elapsed() < STARTUP_TIME;
            ensure!(is_starting, "{command:?} does not listen");
            std::thread::sleep(Duration::from_millis(50));
        }
        Ok(Self { process, port })
    }

    /// The time of all its threads, those that have ended too.
    fn cpu_seconds(&self) -> anyhow::Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/stat", self.process.0.id()));
        let status = status.context("this needs Linux's /proc")?;
        // The program's name may hold spaces. `utime` and `stime` are the 12th and 13th fields after it.
        let fields = status.rsplit(')').next().unwrap_or_default().split_whitespace();
        let ticks: Result<u64, _> = fields.skip(11).take(2).map(str::parse::<u64>).sum();
        Ok(ticks? as f64 / TICKS_PER_SECOND)
    }
}
